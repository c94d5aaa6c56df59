//! Vertices and primitives on their way from one stage to the next.

use fearless_simd::prelude::*;
use shadelab_vm::lanes::{Bits, gather};
use shadelab_vm::{LANES, Lanes, Machine};

/// Up to sixteen words, the last repeated to fill the row.
#[inline(always)]
pub(super) fn padded<S: Simd>(simd: S, words: &[u32]) -> Bits<S> {
    match words.first_chunk::<LANES>() {
        Some(row) => Bits::simd_from(simd, *row),
        None => gather(words, Bits::from_fn(simd, |lane| lane as u32)),
    }
}

/// Fills the first `lanes` of a machine's input. `row` gives the sixteen from a lane on.
#[inline(always)]
pub(super) fn fill_input<S: Simd>(machine: &mut Machine, input: usize, lanes: usize, row: impl Fn(usize) -> Bits<S>) {
    for (out, lane) in machine.input(input).as_chunks_mut::<LANES>().0.iter_mut().zip((0..lanes).step_by(LANES)) {
        row(lane).store_slice(out);
    }
}

/// Each of a stage's results, for each vertex or patch.
#[derive(Default)]
pub(super) struct Results(pub Vec<Vec<u32>>);

impl Results {
    pub fn begin(&mut self, results: usize) {
        self.0.resize_with(results, Vec::new);
        for values in &mut self.0 {
            values.clear();
        }
    }

    /// Adds a batch. All but the last have to be whole rows.
    #[inline(always)]
    pub fn append<'a, S: Simd>(&mut self, simd: S, results: impl Fn(usize) -> Lanes<'a>, count: usize) {
        for (index, values) in self.0.iter_mut().enumerate() {
            for row in 0..count.div_ceil(LANES) {
                values.extend_from_slice(results(index).row(simd, row).as_slice());
            }
        }
    }
}

/// Primitives as lists of corners, which index the vertices at hand.
#[derive(Default)]
pub(super) struct PrimitiveList {
    corners: [Vec<u32>; 3],
    sources: Vec<u32>,
}

impl PrimitiveList {
    pub fn clear(&mut self) {
        for list in self.corners.iter_mut().chain([&mut self.sources]) {
            list.clear();
        }
    }

    pub fn push(&mut self, corners: &[u32], source: u32) {
        for (list, &corner) in self.corners.iter_mut().zip(corners) {
            list.push(corner);
        }
        self.sources.push(source);
    }

    pub fn view(&self, corners: usize) -> Primitives<'_> {
        Primitives {
            corners: self.corners[..corners].iter().map(Vec::as_slice).collect(),
            sources: Some(&self.sources),
            first: 0,
        }
    }
}

pub(super) struct Primitives<'a> {
    /// For each corner of a primitive, each primitive's vertex.
    pub corners: Vec<&'a [u32]>,
    /// The mesh's primitive that each came from. Without that list, they are the mesh's own from `first` on.
    pub sources: Option<&'a [u32]>,
    pub first: u32,
}

impl Primitives<'_> {
    pub fn len(&self) -> usize {
        self.corners[0].len()
    }

    #[inline(always)]
    pub fn source(&self, index: usize) -> u32 {
        self.sources.map_or(self.first + index as u32, |sources| sources[index])
    }
}
