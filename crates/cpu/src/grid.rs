//! The pixels and tiles of what is drawn into.

use fearless_simd::prelude::*;
use shadelab_vm::lanes::{Floats, Ints};

/// Pixels on a tile's side. Its depths, colours and triangle numbers then fit the L2 cache with 4 samples.
pub(crate) const TILE: usize = 64;
/// Steps per pixel that vertices snap to.
pub(crate) const SUBPIXELS: i32 = 256;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Grid {
    pub size: [u32; 2],
    pub samples: usize,
    pub layers: usize,
}

impl Grid {
    /// Tiles across a layer, and up it.
    pub fn tiles(self) -> [usize; 2] {
        self.size.map(|side| (side as usize).div_ceil(TILE))
    }

    pub fn tiles_per_layer(self) -> usize {
        self.tiles().iter().product()
    }
}

/// The first and last of `side` pixels along an axis with a sample between three coordinates.
#[inline(always)]
pub(crate) fn pixel_range<S: Simd>([a, b, c]: [Ints<S>; 3], samples: usize, side: i32) -> (Ints<S>, Ints<S>) {
    let inset = if samples == 1 { SUBPIXELS / 2 } else { SUBPIXELS / 8 };
    (((a.min(b).min(c) + (inset - 1)) >> 8).max(0), ((a.max(b).max(c) - inset) >> 8).min(side - 1))
}

/// `a b - c d` in 64 bits, as two halves.
#[inline(always)]
pub(crate) fn cross<S: Simd>(a: Ints<S>, b: Ints<S>, c: Ints<S>, d: Ints<S>) -> [fearless_simd::i64x8<S>; 2] {
    let first = a.widening_mul(b);
    let second = c.widening_mul(d);
    [first.0 - second.0, first.1 - second.1]
}

/// Twice the area of triangles: above 0 where their corners run counter-clockwise.
#[inline(always)]
pub(crate) fn area<S: Simd>(x: [Ints<S>; 3], y: [Ints<S>; 3]) -> Floats<S> {
    let [low, high] = cross(x[1] - x[0], y[2] - y[0], x[2] - x[0], y[1] - y[0]);
    low.to_float::<fearless_simd::f64x8<S>>().narrow(high.to_float())
}
