//! A fragment shader's inputs at pixel centres, centroids or samples, a triangle's run of lanes at a time.

use super::setup::depth_offset;
use crate::geometry::{Quad, Triangle};
use crate::grid::SUBPIXELS;
use crate::pipeline::Source;
use crate::prepared::Prepared;
use fearless_simd::prelude::*;
use shadelab_glsl::{Interpolation, PointInPixel};
use shadelab_vm::inlined;
use shadelab_vm::lanes::{Bits, Floats, Ints, Mask, sample_position};
use shadelab_vm::{BATCH, LANES, Machine, ROWS, Row};
use std::ops::Range;

/// The lanes that are being filled.
pub(super) struct Batch {
    pub machine: Machine,
    /// Each lane's pixel, and a spare row.
    pub pixels: [u32; BATCH + LANES],
    /// The tile's bottom left pixel.
    pub origin: [i32; 2],
    /// That of the whole surface.
    pub height: u32,
    /// The sample that the shader is running for, if it runs for each.
    pub sample: Option<usize>,
    /// The second and the third vertex's weights in each row of the run at hand.
    weights: [[Row; 2]; ROWS],
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            machine: Machine::default(),
            pixels: [0; BATCH + LANES],
            origin: [0; 2],
            height: 0,
            sample: None,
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
        let x1 = side(b, 0);
        let y1 = side(b, 1);
        let x2 = side(c, 0);
        let y2 = side(c, 1);
        let area = i64::from(x1) * i64::from(y2) - i64::from(x2) * i64::from(y1);
        let per_pixel = SUBPIXELS as f32 / area as f32;
        let first = |axis: usize| (a[axis] as i32 - origin[axis] * SUBPIXELS - SUBPIXELS / 2) as f32 / SUBPIXELS as f32;
        let each = |index: usize| [f32::from_bits(a[index]), f32::from_bits(b[index]), f32::from_bits(c[index])];
        let weights =
            [[y2 as f32 * per_pixel, -x2 as f32 * per_pixel], [-y1 as f32 * per_pixel, x1 as f32 * per_pixel]];
        Self { triangle, first: [first(0), first(1)], weights, depth: each(2), scale: each(3), front: area > 0 }
    }

    /// Weights on the screen as weights on the triangle itself.
    #[inline(always)]
    fn in_perspective<S: Simd>(&self, on_screen: [Floats<S>; 2]) -> [Floats<S>; 2] {
        let w = Floats::splat(on_screen[0].simd, 1.0) / blend(self.scale, on_screen);
        [on_screen[0] * self.scale[1] * w, on_screen[1] * self.scale[2] * w]
    }

    /// The weights at pixels' centres as those at another point in each, given from its bottom left.
    #[inline(always)]
    fn moved<S: Simd>(&self, centre: [Floats<S>; 2], [x, y]: [f32; 2]) -> [Floats<S>; 2] {
        let [second, third] = self.weights.map(|[per_x, per_y]| per_x * (x - 0.5) + per_y * (y - 0.5));
        [centre[0] + second, centre[1] + third]
    }

    /// The weights at a sample, and the lanes in which the triangle covers it.
    #[inline(always)]
    fn at_sample<S: Simd, const N: usize>(&self, centre: [Floats<S>; 2], sample: usize) -> ([Floats<S>; 2], Mask<S>) {
        // A sample on an edge may be covered, and yet a rounding error outside.
        const LEAST: f32 = -1e-6;
        let [second, third] = self.moved(centre, sample_position(N, sample).map(|eighths| eighths as f32 / 8.0));
        ([second, third], second.simd_ge(LEAST) & third.simd_ge(LEAST) & (second + third).simd_le(1.0 - LEAST))
    }

    /// The weights at the first sample that the triangle covers, where it does not cover all.
    #[inline(always)]
    fn at_centroid<S: Simd, const N: usize>(&self, centre: [Floats<S>; 2]) -> [Floats<S>; 2] {
        let mut first = centre;
        let mut covers_all = Mask::splat(centre[0].simd, true);
        for sample in (0..N).rev() {
            let ([second, third], covered) = self.at_sample::<S, N>(centre, sample);
            first = [covered.select(second, first[0]), covered.select(third, first[1])];
            covers_all &= covered;
        }
        [covers_all.select(centre[0], first[0]), covers_all.select(centre[1], first[1])]
    }

    /// The samples that the triangle covers, a bit each.
    #[inline(always)]
    fn coverage<S: Simd, const N: usize>(&self, centre: [Floats<S>; 2]) -> Bits<S> {
        let mut bits = Bits::splat(centre[0].simd, 0);
        for sample in 0..N {
            bits = self.at_sample::<S, N>(centre, sample).1.select(bits | (1 << sample), bits);
        }
        bits
    }

    /// The greater of the depth's changes per pixel.
    fn depth_slope(&self) -> f32 {
        let [a, b, c] = self.depth;
        let along = |axis: usize| (self.weights[0][axis] * (b - a) + self.weights[1][axis] * (c - a)).abs();
        along(0).max(along(1))
    }

    /// Writes the inputs of a run of the batch's lanes, whose pixels are given as `x | y << 16` in the tile.
    /// It may write past the run's end, where the next run will write again.
    #[inline(always)]
    pub fn write<S: Simd, const N: usize>(
        &self,
        simd: S,
        store: &[Quad],
        draw: &Prepared,
        batch: &mut Batch,
        lanes: Range<usize>,
    ) {
        let Batch { machine, pixels, weights, origin, height, sample } = batch;
        let fragment = &draw.pipeline.fragment;
        let in_pixel = sample.map_or([0.5; 2], |sample| sample_position(N, sample).map(|eighths| eighths as f32 / 8.0));
        let starts = || lanes.clone().step_by(LANES).take(ROWS).map(|start| start % BATCH).enumerate();
        let place = inlined!(|start: usize| {
            let packed = Bits::from_slice(simd, &pixels[start..start + LANES]).bitcast::<Ints<S>>();
            [(packed & 0xffff).to_float::<Floats<S>>(), (packed >> 16).to_float()]
        });
        let on_screen = inlined!(|start: usize| {
            let [x, y] = place(start);
            let right = x - self.first[0];
            let up = y - self.first[1];
            [right * self.weights[0][0] + up * self.weights[0][1], right * self.weights[1][0] + up * self.weights[1][1]]
        });
        for (row, start) in starts() {
            let [second, third] = self.in_perspective(on_screen(start));
            weights[row % ROWS] = [Row::of(second), Row::of(third)];
        }
        let [a, b, c] = self.triangle.vertices;
        let words = store.as_flattened();
        let carried = inlined!(|index: usize| {
            let offset = (4 + (index & !3)) * LANES + index % 4;
            let at = inlined!(|vertex: u32| f32::from_bits(words[vertex as usize * 4 + offset]));
            [at(a), at(b), at(c)]
        });
        for (input, &source) in fragment.linked.sources.iter().enumerate() {
            let out = machine.input(input);
            if let Source::Carried(index, Interpolation::Smooth, PointInPixel::Centre) = source {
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
                    Source::Carried(index, Interpolation::Flat, _) => Bits::splat(simd, carried(index)[2].to_bits()),
                    Source::Carried(index, interpolation, point) => {
                        let weights = match (point, *sample) {
                            (PointInPixel::Centre, _) => on_screen(start),
                            (_, Some(_)) => self.moved(on_screen(start), in_pixel),
                            (_, None) => self.at_centroid::<S, N>(on_screen(start)),
                        };
                        let is_smooth = interpolation == Interpolation::Smooth;
                        blend(carried(index), if is_smooth { self.in_perspective(weights) } else { weights }).bitcast()
                    }
                    Source::FragCoord(axis @ (0 | 1)) => {
                        let mut at = place(start)[axis] + (origin[axis] as f32 + in_pixel[axis]);
                        if axis == 1 && fragment.origin_upper_left {
                            at = -at + *height as f32;
                        }
                        if fragment.pixel_center_integer { at - 0.5 } else { at }.bitcast()
                    }
                    Source::FragCoord(2) => {
                        let offset = depth_offset(draw.depth_bias, Floats::splat(simd, self.depth_slope()));
                        (blend(self.depth, self.moved(on_screen(start), in_pixel)) + offset).bitcast()
                    }
                    Source::SampleMask => {
                        self.coverage::<S, N>(on_screen(start)) & sample.map_or(!0, |sample| 1 << sample)
                    }
                    Source::IsHelper => self.coverage::<S, N>(on_screen(start)).simd_eq(0).to_vector().bitcast(),
                    Source::FragCoord(_) => blend(self.scale, self.moved(on_screen(start), in_pixel)).bitcast(),
                    Source::SampleId => Bits::splat(simd, sample.unwrap_or(0) as u32),
                    Source::SamplePosition(axis) => Bits::splat(simd, in_pixel[axis].to_bits()),
                    Source::FrontFacing => Bits::splat(simd, u32::from(self.front).wrapping_neg()),
                    Source::PrimitiveId => Bits::splat(simd, self.triangle.primitive),
                    _ => Bits::splat(simd, 0),
                };
                row.store_slice(&mut out[start..start + LANES]);
            }
        }
    }
}
