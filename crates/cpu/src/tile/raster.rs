//! Finds the samples that triangles cover, a block at a time, and which of them stay visible.

use super::block::{BLOCKS, pixels};
use super::depth_stencil;
use super::setup::Setup;
use fearless_simd::prelude::*;
use shadelab_frame::State;
use shadelab_vm::lanes::{Bits, Floats, Ints, Mask, sample_position};
use shadelab_vm::{LANES, Row};
use std::ops::Range;

/// From this many blocks on, a triangle's box has enough empty ones for a branch round them to pay.
const LARGE: usize = 8;
/// Wide triangles are walked in strips of this many blocks, so that a batch is a square: its lanes then
/// take the same branches, and read the same texels, more often than those of a long row.
const STRIP: usize = 4;

/// A triangle's samples in one block.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    /// Its index among the triangles that are being shaded.
    pub triangle: u32,
    pub block: u32,
    /// For each sample of a pixel, the lanes that have it.
    pub covered: [u16; 4],
    /// As [`Setup::depth`], for the draws that test depth after shading.
    pub depth: [f32; 4],
}

/// A triangle's depth at one sample of each of a block's pixels.
#[inline(always)]
pub(super) fn depth_at<S: Simd, const N: usize>(
    [first, to_corner, per_x, per_y]: [f32; 4],
    (x, y): (Ints<S>, Ints<S>),
    sample: usize,
) -> Floats<S> {
    let [right, up] = sample_position(N, sample);
    (x.to_float::<Floats<S>>() * per_x
        + y.to_float::<Floats<S>>() * per_y
        + (to_corner + per_x * (right as f32 / 8.0) + per_y * (up as f32 / 8.0)))
        + first
}

/// Calls `visit` with each block that a triangle may cover, and each sample's covered lanes and depth.
#[inline(always)]
fn walk<S: Simd, const N: usize>(
    simd: S,
    setup: &Setup<N>,
    lane: usize,
    mut visit: impl FnMut(usize, [Mask<S>; N], [Floats<S>; N]),
) {
    let across = setup.across[lane] as usize;
    let up = setup.up[lane] as usize;
    let plane = [setup.depth[0][lane], setup.depth[1][lane], setup.depth[2][lane], setup.depth[3][lane]];
    for column in (0..across).step_by(STRIP) {
        let width = STRIP.min(across - column);
        let mut block = setup.first[lane] as usize + column;
        let mut left_in_row = width;
        // One loop over the whole strip, since each loop's end is a likely misprediction.
        for _ in 0..width * up {
            let here = block % BLOCKS;
            left_in_row -= 1;
            block += std::hint::select_unpredictable(left_in_row == 0, 17 - width, 1);
            left_in_row = std::hint::select_unpredictable(left_in_row == 0, width, left_in_row);
            let (x, y) = pixels(simd, here);
            let mut covered = [Mask::splat(simd, true); N];
            let mut any = Mask::splat(simd, false);
            for edge in 0..3 {
                let value = x * setup.step_x[edge][lane] + y * setup.step_y[edge][lane];
                for (covered, least) in covered.iter_mut().zip(&setup.least[edge]) {
                    *covered &= value.simd_ge(least[lane]);
                }
            }
            if across * up >= LARGE {
                for covered in covered {
                    any |= covered;
                }
                if any.all_false() {
                    continue;
                }
            }
            let mut depths = [Floats::splat(simd, 0.0); N];
            for (sample, depth) in depths.iter_mut().enumerate() {
                *depth = depth_at::<S, N>(plane, (x, y), sample);
            }
            visit(here, covered, depths);
        }
    }
}

fn lanes_of(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// Which triangle is nearest at each sample, and which blocks each triangle was ever nearest in.
#[derive(Default)]
pub(super) struct Coverage {
    /// Triangles are numbered on from tile to tile, so that these never need clearing.
    nearest: Vec<Row>,
    next_number: u32,
    /// A triangle's number and a block, in draw order. The first `len` count.
    passed: Vec<(u32, u32)>,
    len: usize,
    spans: Vec<Span>,
}

impl Coverage {
    pub fn begin(&mut self, samples: usize) {
        if self.next_number > u32::MAX / 2 || self.nearest.len() != BLOCKS * samples {
            self.nearest = vec![Row::default(); BLOCKS * samples];
            self.next_number = 1;
        }
        self.len = 0;
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn next_number(&self) -> u32 {
        self.next_number
    }

    /// Puts triangles through the stencil and depth tests. If they `show`, it notes where they pass.
    ///
    /// `PLAIN` says that the tests [`depth_stencil::are_plain`].
    pub fn test<S: Simd, const N: usize, const PLAIN: bool>(
        &mut self,
        simd: S,
        setup: &Setup<N>,
        state: &State,
        show: bool,
        planes: &mut [Row],
    ) {
        self.passed.resize(self.passed.len().max(self.len + LANES * BLOCKS + 1), (0, 0));
        assert!(planes.len() >= BLOCKS * N);
        let nearest = &mut self.nearest.as_chunks_mut::<N>().0[..BLOCKS];
        let passed = &mut self.passed[..];
        let first = self.next_number;
        let mut len = self.len;
        self.len = simd.vectorize(
            #[inline(always)]
            move || {
                let planes = if PLAIN { &mut planes[..BLOCKS * N] } else { planes };
                for lane in lanes_of(setup.live) {
                    let number = first + lane as u32;
                    walk(
                        simd,
                        setup,
                        lane,
                        #[inline(always)]
                        |block, covered, depth| {
                            let mut any = Mask::splat(simd, false);
                            for sample in 0..N {
                                let row = block * N + sample;
                                let passes = if PLAIN {
                                    let old: Floats<S> = planes[row].load(simd);
                                    let nearer = covered[sample] & depth[sample].simd_lt(old);
                                    planes[row] = Row::of(nearer.select(depth[sample], old));
                                    nearer
                                } else {
                                    depth_stencil::run(state, covered[sample], depth[sample], planes, row).both
                                };
                                if show {
                                    let old = nearest[block][sample].load(simd);
                                    nearest[block][sample] = Row::of(passes.select(Bits::splat(simd, number), old));
                                    any |= passes;
                                }
                            }
                            passed[len] = (number, block as u32);
                            len += usize::from(any.any_true());
                        },
                    );
                }
                len
            },
        );
        self.next_number += setup.count as u32;
    }

    /// The spans that are still visible, among a range of those that passed the depth test.
    pub fn visible<S: Simd, const N: usize>(&mut self, simd: S, range: Range<usize>, first_number: u32) -> &[Span] {
        self.spans.resize(self.spans.len().max(range.len() + 1), Span::default());
        let nearest = &self.nearest.as_chunks::<N>().0[..BLOCKS];
        let passed = &self.passed[range];
        let spans = &mut self.spans[..];
        let len = simd.vectorize(
            #[inline(always)]
            move || {
                let mut len = 0;
                for &(number, block) in passed {
                    let span = &mut spans[len];
                    let mut any = 0;
                    span.triangle = number - first_number;
                    span.block = block;
                    for (covered, row) in span.covered.iter_mut().zip(&nearest[block as usize % BLOCKS]) {
                        *covered = row.load::<S, Bits<S>>(simd).simd_eq(number).to_bitmask() as u16;
                        any |= *covered;
                    }
                    len += usize::from(any != 0);
                }
                len
            },
        );
        &self.spans[..len]
    }

    /// The spans of triangles that are shaded in order. Those that already fail the depth test of `early` are left out.
    pub fn cover<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        setup: &Setup<N>,
        depths: &[Row],
        early: Option<&State>,
    ) -> &[Span] {
        self.spans.resize(self.spans.len().max(LANES * BLOCKS + 1), Span::default());
        let depths = &depths.as_chunks::<N>().0[..BLOCKS];
        let spans = &mut self.spans[..];
        let len = simd.vectorize(
            #[inline(always)]
            move || {
                let mut len = 0;
                for lane in lanes_of(setup.live) {
                    walk(
                        simd,
                        setup,
                        lane,
                        #[inline(always)]
                        |block, covered, depth| {
                            let mut span = Span {
                                triangle: lane as u32,
                                block: block as u32,
                                covered: [0; 4],
                                depth: setup.depth.each_ref().map(|each| each[lane]),
                            };
                            for sample in 0..N {
                                let mut lanes = covered[sample];
                                if let Some(state) = early {
                                    let depth = depth_stencil::in_range(state, depth[sample]);
                                    lanes &= depth_stencil::compare(
                                        state.depth_test,
                                        depth,
                                        depths[block][sample].load(simd),
                                    );
                                }
                                span.covered[sample] = lanes.to_bitmask() as u16;
                            }
                            spans[len] = span;
                            len += usize::from(span.covered != [0; 4]);
                        },
                    );
                }
                len
            },
        );
        &self.spans[..len]
    }
}
