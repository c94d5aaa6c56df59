//! Shaded vertices, projected and stored for the tiles to read.
//!
//! A vertex is a few [`Quad`]s: first its window x and y in 1/256 pixel, its depth and 1/w, then the values
//! that it carries. Sixteen vertices' first quads lie together, then their second, and so on, so that they
//! are written by whole rows, and one load reads four values of one vertex.

use crate::grid::{Grid, SUBPIXELS};
use crate::pipeline::{FIRST_CARRIED, POINT_SIZE, Pipeline};
use fearless_simd::prelude::*;
use glam::Vec4;
use shadelab_vm::inlined;
use shadelab_vm::lanes::{Bits, Floats, Ints, store_quads};
use shadelab_vm::{LANES, vectorized};

pub(crate) type Quad = [u32; 4];

/// Pixels from the surface's centre within which nothing needs clipping. Up to here, the edge functions
/// of a tile fit 32 bits.
const GUARD_BAND: f32 = 12_000.0;
/// The x of a vertex that has to be clipped.
const OUTSIDE: u32 = 1 << 31;

/// What only clipping and wide points need.
#[derive(Default)]
pub(crate) struct Scratch {
    clip: Vec<Quad>,
    sizes: Vec<u32>,
}

/// The vertices of one piece.
pub(crate) struct Vertices<'a> {
    pub store: &'a mut Vec<Quad>,
    pub pipeline: &'a Pipeline,
    pub grid: Grid,
    pub any_outside: bool,
    scratch: &'a mut Scratch,
    start: usize,
    /// Quads per vertex.
    stride: usize,
    count: usize,
}

/// The depth in a vertex's first quad.
pub(super) fn depth(window: Quad) -> f32 {
    f32::from_bits(window[2])
}

/// Clip coordinates to a vertex's first quad.
#[inline(always)]
fn project<S: Simd>(grid: Grid, [x, y, z, w]: [Floats<S>; 4]) -> [Bits<S>; 4] {
    let scale = Floats::splat(w.simd, 1.0) / w;
    let snap = inlined!(|clip: Floats<S>, side: u32| {
        let half = side as f32 * 0.5;
        let centred = clip * scale * half;
        let limit = GUARD_BAND * 1.25;
        let window = centred.simd_gt(-limit).select(centred, Floats::splat(w.simd, -limit)).min(limit) + half;
        (window * SUBPIXELS as f32).round_ties_even().to_int::<Ints<S>>().bitcast()
    });
    [snap(x, grid.size[0]), snap(y, grid.size[1]), (z * scale).mul_add_precise(0.5, 0.5).bitcast(), scale.bitcast()]
}

impl<'a> Vertices<'a> {
    pub fn new(
        store: &'a mut Vec<Quad>,
        start: usize,
        scratch: &'a mut Scratch,
        pipeline: &'a Pipeline,
        grid: Grid,
    ) -> Self {
        Self {
            store,
            pipeline,
            grid,
            any_outside: false,
            scratch,
            start,
            stride: 1 + pipeline.carried.values.len().div_ceil(4),
            count: 0,
        }
    }

    /// How far x and y may be from 0, in units of w, before a vertex is clipped.
    pub fn guard(&self) -> [f32; 2] {
        self.grid.size.map(|side| GUARD_BAND * 2.0 / side as f32)
    }

    /// Where the store's free space starts.
    pub fn end(&self) -> usize {
        self.start + self.count.next_multiple_of(LANES) * self.stride
    }

    /// Where each of sixteen vertices starts in the store.
    #[inline(always)]
    pub fn addresses<S: Simd>(&self, vertex: Bits<S>) -> Bits<S> {
        (vertex & !15) * self.stride as u32 + (vertex & 15) + self.start as u32
    }

    fn address(&self, vertex: u32) -> usize {
        (vertex as usize & !15) * self.stride + (vertex as usize & 15) + self.start
    }

    fn grow(&mut self, more: usize) {
        self.count += more;
        let end = self.end();
        let count = self.count.next_multiple_of(LANES);
        self.store.resize(self.store.len().max(end), [0; 4]);
        self.scratch.clip.resize(self.scratch.clip.len().max(count), [0; 4]);
        self.scratch.sizes.resize(self.scratch.sizes.len().max(count), 0);
    }

    /// Adds vertices after a whole number of rows of them. `value` gives a row of one of the stage's results.
    #[inline(always)]
    pub fn append<S: Simd>(&mut self, simd: S, count: usize, value: impl Fn(usize, usize) -> Bits<S>) {
        let first = self.count;
        let [guard_x, guard_y] = self.guard();
        let last = POINT_SIZE + self.pipeline.carried.values.len();
        self.grow(count);
        for row in 0..count.div_ceil(LANES) {
            let vertex = first + row * LANES;
            let clip = [value(0, row), value(1, row), value(2, row), value(3, row)];
            store_quads(clip, &mut self.scratch.clip[vertex..]);
            value(POINT_SIZE, row).store_slice(&mut self.scratch.sizes[vertex..vertex + LANES]);
            let [x, y, z, w]: [Floats<S>; 4] =
                [clip[0].bitcast(), clip[1].bitcast(), clip[2].bitcast(), clip[3].bitcast()];
            let mut inside = x.abs().simd_le(w * guard_x)
                & y.abs().simd_le(w * guard_y)
                & z.abs().simd_le(w)
                & w.simd_gt(0.0)
                & w.is_finite();
            for &distance in &self.pipeline.carried.clip_distances {
                inside &= value(FIRST_CARRIED + distance, row).bitcast::<Floats<S>>().simd_ge(0.0);
            }
            self.any_outside |= inside.any_false();
            let mut window = project(self.grid, [x, y, z, w]);
            window[0] = inside.select(window[0], Bits::splat(simd, OUTSIDE));
            let address = self.address(vertex as u32);
            store_quads(window, &mut self.store[address..]);
            for quad in 1..self.stride {
                let at = FIRST_CARRIED + 4 * (quad - 1);
                let carried = [
                    value(at, row),
                    value(last.min(at + 1), row),
                    value(last.min(at + 2), row),
                    value(last.min(at + 3), row),
                ];
                store_quads(carried, &mut self.store[address + quad * LANES..]);
            }
        }
    }

    pub fn is_inside(&self, vertex: u32) -> bool {
        self.window(vertex)[0] != OUTSIDE
    }

    pub fn window(&self, vertex: u32) -> Quad {
        self.store[self.address(vertex)]
    }

    pub fn clip(&self, vertex: u32) -> Vec4 {
        self.scratch.clip[vertex as usize].map(f32::from_bits).into()
    }

    pub fn point_size(&self, vertex: u32) -> f32 {
        f32::from_bits(self.scratch.sizes[vertex as usize])
    }

    pub fn carried(&mut self, vertex: u32, index: usize) -> &mut u32 {
        let address = self.address(vertex);
        &mut self.store[address + (1 + index / 4) * LANES][index % 4]
    }

    pub fn carried_by(&self, vertex: u32, index: usize) -> u32 {
        self.store[self.address(vertex) + (1 + index / 4) * LANES][index % 4]
    }

    /// Adds a vertex at `window` that carries what `like` does.
    pub fn copy(&mut self, like: u32, window: Quad) -> u32 {
        self.grow(1);
        let from = self.address(like);
        let to = self.address(self.count as u32 - 1);
        for quad in 1..self.stride {
            self.store[to + quad * LANES] = self.store[from + quad * LANES];
        }
        self.store[to] = window;
        self.count as u32 - 1
    }

    /// Adds a vertex at clip coordinates that carries what `like` does.
    pub fn copy_to(&mut self, like: u32, clip: Vec4) -> u32 {
        let window = vectorized!(simd => {
            let splat = inlined!(|value| Floats::splat(simd, value));
            let [x, y, depth, scale] = project(self.grid, [splat(clip.x), splat(clip.y), splat(clip.z), splat(clip.w)]);
            [x[0], y[0], depth[0], scale[0]]
        });
        self.copy(like, window)
    }
}
