//! Sets sixteen triangles up for a tile at once: edge functions, a depth plane and a box of blocks.
//!
//! Coverage is exact. An edge function is a whole number in 1/256 pixel squared; divided by 256 and rounded
//! down it keeps its sign, steps by a whole number from pixel to pixel, and fits 32 bits inside a tile.

use crate::geometry::{Quad, Triangle};
use crate::grid::{SUBPIXELS, area, cross, pixel_range};
use fearless_simd::prelude::*;
use shadelab_frame::Format;
use shadelab_vm::lanes::{Bits, Floats, Ints, gather_quads, sample_position};
use shadelab_vm::{LANES, inlined};

/// Where a tile is: its bottom left pixel, and how many pixels of the surface it has.
#[derive(Clone, Copy, Default)]
pub(crate) struct Window {
    pub origin: [i32; 2],
    pub size: [i32; 2],
}

/// What `depth_bias` adds to a depth, given the greater of its changes per pixel.
#[inline(always)]
pub(super) fn depth_offset<S: Simd>([factor, units]: [f32; 2], slope: Floats<S>) -> Floats<S> {
    slope * factor + units / Format::DEPTH_STEPS
}

type Each<T> = [T; LANES];

pub(super) struct Setup<const N: usize> {
    pub count: usize,
    /// The triangles that may cover a sample, a bit each.
    pub live: u64,
    /// Those that show their front.
    pub fronts: u64,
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

impl<const N: usize> Setup<N> {
    pub fn new<S: Simd>(simd: S, store: &[Quad], triangles: &[Triangle], window: Window, depth_bias: [f32; 2]) -> Self {
        let Window { origin, size } = window;
        simd.vectorize(
            #[inline(always)]
            || {
                let mut x = [Ints::splat(simd, 0); 3];
                let mut y = [Ints::splat(simd, 0); 3];
                let mut z = [Floats::splat(simd, 0.0); 3];
                for corner in 0..3 {
                    let mut addresses = [triangles[0].vertices[corner]; LANES];
                    for (address, triangle) in addresses.iter_mut().zip(triangles) {
                        *address = triangle.vertices[corner];
                    }
                    let window = gather_quads(store, Bits::simd_from(simd, addresses));
                    x[corner] = window[0].bitcast::<Ints<S>>() - origin[0] * SUBPIXELS;
                    y[corner] = window[1].bitcast::<Ints<S>>() - origin[1] * SUBPIXELS;
                    z[corner] = window[2].bitcast();
                }
                Self::from_corners(x, y, z, triangles.len(), size, depth_bias)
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
        depth_bias: [f32; 2],
    ) -> Self {
        let simd = x[0].simd;
        let x1 = x[1] - x[0];
        let y1 = y[1] - y[0];
        let x2 = x[2] - x[0];
        let y2 = y[2] - y[0];
        let area = area(x, y);
        let (left, right) = pixel_range(x, N, size[0]);
        let (bottom, top) = pixel_range(y, N, size[1]);
        let mut live = area.simd_ne(0.0) & left.simd_le(right) & bottom.simd_le(top);

        let mut step_x = [[0; LANES]; 3];
        let mut step_y = [[0; LANES]; 3];
        let mut least = [[[0; LANES]; N]; 3];
        for edge in 0..3 {
            let from = edge;
            let to = (edge + 1) % 3;
            let backwards = area.simd_lt(0.0);
            let a = backwards.select(y[to] - y[from], y[from] - y[to]);
            let b = backwards.select(x[from] - x[to], x[to] - x[from]);
            // A sample exactly on an edge belongs to the triangle on its right, or above a level edge.
            let owns = a.simd_gt(0) | (a.simd_eq(0) & b.simd_gt(0));
            let bias = owns.select(Ints::splat(simd, 0), Ints::splat(simd, -1)).widen();
            let [low, high] = cross(-a, x[from], b, y[from]);
            let low = low + bias.0;
            let high = high + bias.1;
            let whole = (low >> 8).saturating_narrow(high >> 8).max(-(1 << 30)).min(1 << 30);
            let eighths = (low.narrow(high) & 255) >> 5;
            for (sample, least) in least[edge].iter_mut().enumerate() {
                let [right, up] = sample_position(N, sample);
                *least = (-(whole + ((eighths + a * right + b * up) >> 3))).to_array();
            }
            // Most tiles in a long, thin triangle's box lie wholly outside one of its edges.
            live &= (whole + a.simd_gt(0).select(right + 1, left) * a + b.simd_gt(0).select(top + 1, bottom) * b)
                .simd_ge(-1);
            step_x[edge] = a.to_array();
            step_y[edge] = b.to_array();
        }

        let float = inlined!(|ints: Ints<S>| ints.to_float::<Floats<S>>());
        let z1 = z[1] - z[0];
        let z2 = z[2] - z[0];
        let scale = Floats::splat(simd, SUBPIXELS as f32) / area;
        let per_x = (z1 * float(y2) - z2 * float(y1)) * scale;
        let per_y = (z2 * float(x1) - z1 * float(x2)) * scale;
        let mut to_corner = (per_x * float(x[0]) + per_y * float(y[0])) * (-1.0 / SUBPIXELS as f32);
        if depth_bias != [0.0; 2] {
            to_corner += depth_offset(depth_bias, per_x.abs().max(per_y.abs()));
        }
        let across = (right >> 2) - (left >> 2) + 1;
        Self {
            count,
            live: live.to_bitmask() & ((1 << count) - 1),
            fronts: area.simd_gt(0.0).to_bitmask(),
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
