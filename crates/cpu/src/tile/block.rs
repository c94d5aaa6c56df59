//! A tile is 16x16 *blocks* of 4x4 pixels, and a block is one row of SIMD lanes: four 2x2 quads.

use crate::grid::TILE;
use fearless_simd::prelude::*;
use shadelab_vm::lanes::Ints;
use shadelab_vm::{LANES, Row};

pub(super) const BLOCKS: usize = TILE * TILE / LANES;
/// Each lane's pixel in its block.
pub(super) const LANE_X: [i32; LANES] = [0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1, 2, 3, 2, 3];
pub(super) const LANE_Y: [i32; LANES] = [0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3];

/// A tile's samples. Each attachment has a *plane* for each word of its texels, and a plane has a row for each
/// block and sample.
#[derive(Default)]
pub(super) struct Samples {
    /// By location.
    pub colors: Vec<Vec<Row>>,
    /// A plane of depths, and then any of stencil values.
    pub depth: Vec<Row>,
}

/// The block and the lane of a tile's pixel.
pub(super) fn locate([x, y]: [usize; 2]) -> (usize, usize) {
    (y / 4 * 16 + x / 4, x % 2 + y % 2 * 2 + x % 4 / 2 * 4 + y % 4 / 2 * 8)
}

/// A block's pixels in the tile.
#[inline(always)]
pub(super) fn pixels<S: Simd>(simd: S, block: usize) -> (Ints<S>, Ints<S>) {
    (Ints::simd_from(simd, LANE_X) + (block % 16 * 4) as i32, Ints::simd_from(simd, LANE_Y) + (block / 16 * 4) as i32)
}
