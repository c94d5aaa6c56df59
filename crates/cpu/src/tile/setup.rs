//! Sets sixteen triangles up for a tile at once: edge functions, a depth plane and a box of blocks.
//!
//! Coverage is exact. An edge function is a whole number in 1/256 pixel squared; divided by 256 and rounded
//! down it keeps its sign, steps by a whole number from pixel to pixel, and fits 32 bits inside a tile.

use super::sample_position;
use crate::geometry::Triangle;
use crate::geometry::vertices::{Quad, SUBPIXELS, load_quads};
use fearless_simd::prelude::*;
use shadelab_vm::LANES;
use shadelab_vm::inlined;
use shadelab_vm::lanes::{Floats, Ints};

type Each<T> = [T; LANES];

pub(super) struct Setup<const N: usize> {
    pub count: usize,
    /// The triangles that may cover a sample, a bit each.
    pub live: u64,
    /// A sample of pixel x, y is inside where `step_x x + step_y y >= least` for all three edges.
    pub step_x: [Each<i32>; 3],
    pub step_y: [Each<i32>; 3],
    pub least: [[Each<i32>; N]; 3],
    /// The first vertex's depth; the change from there to the tile's corner; the change per pixel in x and y.
    pub depth: [Each<f32>; 4],
    /// The first block, and how many there are across and up.
    pub first: Each<i32>,
    pub across: Each<i32>,
    pub up: Each<i32>,
}

/// The first and last of `side` pixels along an axis with a sample between three coordinates.
#[inline(always)]
pub(crate) fn pixel_range<S: Simd>([a, b, c]: [Ints<S>; 3], samples: usize, side: i32) -> (Ints<S>, Ints<S>) {
    let inset = if samples == 1 { SUBPIXELS / 2 } else { SUBPIXELS / 8 };
    (((a.min(b).min(c) + (inset - 1)) >> 8).max(0), ((a.max(b).max(c) - inset) >> 8).min(side - 1))
}

/// `a b - c d` in 64 bits, as two halves.
#[inline(always)]
fn cross<S: Simd>(a: Ints<S>, b: Ints<S>, c: Ints<S>, d: Ints<S>) -> [fearless_simd::i64x8<S>; 2] {
    let (first, second) = (a.widening_mul(b), c.widening_mul(d));
    [first.0 - second.0, first.1 - second.1]
}

impl<const N: usize> Setup<N> {
    pub fn new<S: Simd>(simd: S, store: &[Quad], triangles: &[Triangle], origin: [i32; 2], size: [i32; 2]) -> Self {
        simd.vectorize(
            #[inline(always)]
            || {
                let (mut x, mut y, mut z) =
                    ([Ints::splat(simd, 0); 3], [Ints::splat(simd, 0); 3], [Floats::splat(simd, 0.0); 3]);
                for corner in 0..3 {
                    let mut addresses = [triangles[0].vertices[corner]; LANES];
                    addresses
                        .iter_mut()
                        .zip(triangles)
                        .for_each(|(address, triangle)| *address = triangle.vertices[corner]);
                    let window = load_quads(simd, store, addresses);
                    x[corner] = window[0].bitcast::<Ints<S>>() - origin[0] * SUBPIXELS;
                    y[corner] = window[1].bitcast::<Ints<S>>() - origin[1] * SUBPIXELS;
                    z[corner] = window[2].bitcast();
                }
                Self::from_corners(x, y, z, triangles.len(), size)
            },
        )
    }

    #[inline(always)]
    fn from_corners<S: Simd>(
        x: [Ints<S>; 3],
        y: [Ints<S>; 3],
        z: [Floats<S>; 3],
        count: usize,
        size: [i32; 2],
    ) -> Self {
        let simd = x[0].simd;
        let (x1, y1, x2, y2) = (x[1] - x[0], y[1] - y[0], x[2] - x[0], y[2] - y[0]);
        let [low, high] = cross(x1, y2, x2, y1);
        let area: Floats<S> = low.to_float::<fearless_simd::f64x8<S>>().narrow(high.to_float());
        let ((left, right), (bottom, top)) = (pixel_range(x, N, size[0]), pixel_range(y, N, size[1]));
        let mut live = area.simd_ne(0.0) & left.simd_le(right) & bottom.simd_le(top);

        let (mut step_x, mut step_y, mut least) = ([[0; LANES]; 3], [[0; LANES]; 3], [[[0; LANES]; N]; 3]);
        for edge in 0..3 {
            let (from, to, backwards) = (edge, (edge + 1) % 3, area.simd_lt(0.0));
            let a = backwards.select(y[to] - y[from], y[from] - y[to]);
            let b = backwards.select(x[from] - x[to], x[to] - x[from]);
            // A sample exactly on an edge belongs to the triangle on its right, or above a level edge.
            let owns = a.simd_gt(0) | (a.simd_eq(0) & b.simd_gt(0));
            let (bias, [low, high]) =
                (owns.select(Ints::splat(simd, 0), Ints::splat(simd, -1)).widen(), cross(-a, x[from], b, y[from]));
            let (low, high) = (low + bias.0, high + bias.1);
            let whole = (low >> 8).saturating_narrow(high >> 8).max(-(1 << 30)).min(1 << 30);
            let eighths = (low.narrow(high) & 255) >> 5;
            for (sample, least) in least[edge].iter_mut().enumerate() {
                let [right, up] = sample_position(N, sample);
                *least = (-(whole + ((eighths + a * right + b * up) >> 3))).to_array();
            }
            // Most tiles in a long, thin triangle's box lie wholly outside one of its edges.
            live &= (whole + a.simd_gt(0).select(right + 1, left) * a + b.simd_gt(0).select(top + 1, bottom) * b)
                .simd_ge(-1);
            (step_x[edge], step_y[edge]) = (a.to_array(), b.to_array());
        }

        let float = inlined!(|ints: Ints<S>| ints.to_float::<Floats<S>>());
        let (z1, z2, scale) = (z[1] - z[0], z[2] - z[0], Floats::splat(simd, SUBPIXELS as f32) / area);
        let (per_x, per_y) = ((z1 * float(y2) - z2 * float(y1)) * scale, (z2 * float(x1) - z1 * float(x2)) * scale);
        let to_corner = (per_x * float(x[0]) + per_y * float(y[0])) * (-1.0 / SUBPIXELS as f32);
        let across = (right >> 2) - (left >> 2) + 1;
        Self {
            count,
            live: live.to_bitmask() & ((1 << count) - 1),
            step_x,
            step_y,
            least,
            depth: [z[0].to_array(), to_corner.to_array(), per_x.to_array(), per_y.to_array()],
            first: (((bottom >> 2) << 4) + (left >> 2)).to_array(),
            across: across.to_array(),
            up: ((top >> 2) - (bottom >> 2) + 1).to_array(),
        }
    }
}
