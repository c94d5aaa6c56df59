//! A fragment shader's inputs at pixel centres, a triangle's run of lanes at a time.

use crate::geometry::Triangle;
use crate::geometry::vertices::{Quad, SUBPIXELS};
use crate::pipeline::Source;
use fearless_simd::prelude::*;
use shadelab_glsl::Interpolation;
use shadelab_vm::inlined;
use shadelab_vm::lanes::{Bits, Floats, Ints};
use shadelab_vm::{BATCH, LANES, Machine, ROWS, Row};
use std::ops::Range;

/// The lanes that are being filled.
pub(super) struct Batch {
    pub machine: Machine,
    /// Each lane's pixel, and a spare row.
    pub pixels: [u32; BATCH + LANES],
    /// The tile's bottom left pixel.
    pub origin: [i32; 2],
    /// The second and the third vertex's weights in each row of the run at hand.
    weights: [[Row; 2]; ROWS],
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            machine: Machine::default(),
            pixels: [0; BATCH + LANES],
            origin: [0; 2],
            weights: [[Row::default(); 2]; ROWS],
        }
    }
}

/// What interpolation needs of a triangle.
#[derive(Clone, Copy)]
pub(super) struct Planes {
    triangle: Triangle,
    /// The first vertex, in pixels from the centre of the tile's first pixel.
    first: [f32; 2],
    /// How the second and the third vertex's weights change per pixel in x and in y.
    weights: [[f32; 2]; 2],
    depth: [f32; 3],
    /// 1/w at each vertex.
    scale: [f32; 3],
    front: bool,
}

/// `a` at the first vertex, and so on, where the second and third weigh `weights`. Equal values stay exact.
#[inline(always)]
fn blend<S: Simd>([a, b, c]: [f32; 3], weights: [Floats<S>; 2]) -> Floats<S> {
    weights[0] * (b - a) + weights[1] * (c - a) + a
}

impl Planes {
    #[inline(always)]
    pub fn new(store: &[Quad], triangle: Triangle, origin: [i32; 2]) -> Self {
        let [a, b, c] = [
            store[triangle.vertices[0] as usize],
            store[triangle.vertices[1] as usize],
            store[triangle.vertices[2] as usize],
        ];
        let side = |to: Quad, axis: usize| (to[axis] as i32).wrapping_sub(a[axis] as i32);
        let (x1, y1, x2, y2) = (side(b, 0), side(b, 1), side(c, 0), side(c, 1));
        let area = i64::from(x1) * i64::from(y2) - i64::from(x2) * i64::from(y1);
        let per_pixel = SUBPIXELS as f32 / area as f32;
        let first = |axis: usize| (a[axis] as i32 - origin[axis] * SUBPIXELS - SUBPIXELS / 2) as f32 / SUBPIXELS as f32;
        let each = |index: usize| [f32::from_bits(a[index]), f32::from_bits(b[index]), f32::from_bits(c[index])];
        let weights =
            [[y2 as f32 * per_pixel, -x2 as f32 * per_pixel], [-y1 as f32 * per_pixel, x1 as f32 * per_pixel]];
        Self { triangle, first: [first(0), first(1)], weights, depth: each(2), scale: each(3), front: area > 0 }
    }

    /// Writes the inputs of a run of the batch's lanes, whose pixels are given as `x | y << 16` in the tile.
    /// It may write past the run's end, where the next run will write again.
    #[inline(always)]
    pub fn write<S: Simd>(&self, simd: S, store: &[Quad], sources: &[Source], batch: &mut Batch, lanes: Range<usize>) {
        let Batch { machine, pixels, weights, origin } = batch;
        let starts = || lanes.clone().step_by(LANES).take(ROWS).map(|start| start % BATCH).enumerate();
        let place = inlined!(|start: usize| {
            let packed = Bits::from_slice(simd, &pixels[start..start + LANES]).bitcast::<Ints<S>>();
            [(packed & 0xffff).to_float::<Floats<S>>(), (packed >> 16).to_float()]
        });
        let on_screen = inlined!(|start: usize| {
            let [x, y] = place(start);
            let (right, up) = (x - self.first[0], y - self.first[1]);
            [right * self.weights[0][0] + up * self.weights[0][1], right * self.weights[1][0] + up * self.weights[1][1]]
        });
        for (row, start) in starts() {
            let on_screen = on_screen(start);
            let w = Floats::splat(simd, 1.0) / blend(self.scale, on_screen);
            weights[row % ROWS] =
                [Row::of(on_screen[0] * self.scale[1] * w), Row::of(on_screen[1] * self.scale[2] * w)];
        }
        let ([a, b, c], words) = (self.triangle.vertices, store.as_flattened());
        let carried = inlined!(|index: usize| {
            let offset = (4 + (index & !3)) * LANES + index % 4;
            let at = inlined!(|vertex: u32| f32::from_bits(words[vertex as usize * 4 + offset]));
            [at(a), at(b), at(c)]
        });
        for (input, &source) in sources.iter().enumerate() {
            let out = machine.input(input);
            if let Source::Carried(index, Interpolation::Smooth) = source {
                let values = carried(index);
                for (row, start) in starts() {
                    let [second, third] = weights[row % ROWS];
                    blend(values, [second.load(simd), third.load(simd)])
                        .bitcast::<Bits<S>>()
                        .store_slice(&mut out[start..start + LANES]);
                }
                continue;
            }
            for (_, start) in starts() {
                let row: Bits<S> = match source {
                    Source::Carried(index, Interpolation::Flat) => Bits::splat(simd, carried(index)[2].to_bits()),
                    Source::Carried(index, _) => blend(carried(index), on_screen(start)).bitcast(),
                    Source::FragCoord(axis @ (0 | 1)) => (place(start)[axis] + (origin[axis] as f32 + 0.5)).bitcast(),
                    Source::FragCoord(2) => blend(self.depth, on_screen(start)).bitcast(),
                    Source::FragCoord(_) => blend(self.scale, on_screen(start)).bitcast(),
                    Source::FrontFacing => Bits::splat(simd, u32::from(self.front).wrapping_neg()),
                    Source::PrimitiveId => Bits::splat(simd, self.triangle.primitive),
                    _ => Bits::splat(simd, 0),
                };
                row.store_slice(&mut out[start..start + LANES]);
            }
        }
    }
}
