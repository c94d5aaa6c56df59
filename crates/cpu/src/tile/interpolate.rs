//! A fragment shader's inputs at the pixel centres of a block.

use super::raster::pixels;
use crate::geometry::Triangle;
use crate::geometry::vertices::{Quad, SUBPIXELS};
use crate::pipeline::Source;
use fearless_simd::prelude::*;
use shadelab_glsl::Interpolation;
use shadelab_vm::inlined;
use shadelab_vm::lanes::{Bits, Floats, Mask};
use shadelab_vm::{LANES, Machine};

/// What interpolation needs of a triangle.
#[derive(Clone, Copy, Default)]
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

    /// Writes the inputs of a block's `shaded` pixels to the machine's lanes from `at` on.
    #[inline(always)]
    #[allow(clippy::too_many_arguments, reason = "a struct for one call would only hide them")]
    pub fn write<S: Simd>(
        &self,
        store: &[Quad],
        sources: &[Source],
        origin: [i32; 2],
        block: usize,
        shaded: Mask<S>,
        machine: &mut Machine,
        at: usize,
    ) {
        let simd = shaded.token();
        let (x, y) = pixels(simd, block);
        let (x, y) = (x.compress(shaded).to_float::<Floats<S>>(), y.compress(shaded).to_float::<Floats<S>>());
        let (right, up) = (x - self.first[0], y - self.first[1]);
        let on_screen = [
            right * self.weights[0][0] + up * self.weights[0][1],
            right * self.weights[1][0] + up * self.weights[1][1],
        ];
        let scale = blend(self.scale, on_screen);
        let w = Floats::splat(simd, 1.0) / scale;
        let in_space = [on_screen[0] * self.scale[1] * w, on_screen[1] * self.scale[2] * w];
        let [a, b, c] = self.triangle.vertices;
        let carried = inlined!(|index: usize| {
            let at =
                inlined!(|vertex: u32| f32::from_bits(store[vertex as usize + (1 + index / 4) * LANES][index % 4]));
            [at(a), at(b), at(c)]
        });
        for (input, source) in sources.iter().enumerate() {
            let out = &mut machine.input(input)[at..at + LANES];
            if let Source::Carried(index, Interpolation::Smooth) = *source {
                blend(carried(index), in_space).bitcast::<Bits<S>>().store_slice(out);
                continue;
            }
            let row: Bits<S> = match *source {
                Source::Carried(index, Interpolation::Flat) => Bits::splat(simd, carried(index)[2].to_bits()),
                Source::Carried(index, _) => blend(carried(index), on_screen).bitcast(),
                Source::FragCoord(0) => (x + (origin[0] as f32 + 0.5)).bitcast(),
                Source::FragCoord(1) => (y + (origin[1] as f32 + 0.5)).bitcast(),
                Source::FragCoord(2) => blend(self.depth, on_screen).bitcast(),
                Source::FragCoord(_) => scale.bitcast(),
                Source::FrontFacing => Bits::splat(simd, u32::from(self.front).wrapping_neg()),
                Source::PrimitiveId => Bits::splat(simd, self.triangle.primitive),
                _ => Bits::splat(simd, 0),
            };
            row.store_slice(out);
        }
    }
}
