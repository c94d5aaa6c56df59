//! Culls triangles, and sorts them into the tiles that their bounding boxes touch, sixteen at a time.

use super::primitives::{Primitives, padded};
use super::vertices::Vertices;
use crate::grid::{Grid, TILE, area, pixel_range};
use crate::prepared::Prepared;
use fearless_simd::prelude::*;
use shadelab_frame::Cull;
use shadelab_vm::lanes::gather_quads;
use shadelab_vm::{LANES, inlined};
use std::ops::Range;

/// A triangle that may cover samples of some tile.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Triangle {
    /// Where its vertices start in the job's store. The last gives the values that are not interpolated.
    pub vertices: [u32; 3],
    /// The mesh's primitive that it came from.
    pub primitive: u32,
}

/// A job's triangles of one draw in one tile.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub tile: usize,
    pub draw: usize,
    /// The first instance that they can be of.
    pub instance: u32,
    pub triangles: Range<usize>,
}

#[derive(Default)]
pub(super) struct Bins {
    /// Layer after layer.
    tiles: Vec<Vec<Triangle>>,
    /// The tiles that hold anything.
    touched: Vec<usize>,
}

impl Bins {
    /// Makes room for a grid, and drops what a draw that failed has left.
    pub fn begin(&mut self, grid: Grid) {
        self.tiles.resize_with(self.tiles.len().max(grid.tiles_per_layer() * grid.layers), Vec::new);
        for tile in self.touched.drain(..) {
            self.tiles[tile].clear();
        }
    }

    /// Returns whether any of the triangles was binned.
    #[inline(always)]
    pub fn sort<S: Simd>(&mut self, simd: S, vertices: &Vertices, triangles: &Primitives, draw: &Prepared) -> bool {
        const SHIFT: u32 = TILE.ilog2();
        let grid = vertices.grid;
        let [across, _] = grid.tiles();
        let corners = [triangles.corners[0], triangles.corners[1], triangles.corners[2]];
        // The debugger is told of culled triangles too.
        let cull = if draw.focus.is_some() { Cull::None } else { draw.cull };
        let layer = draw.pipeline.carried.layer.filter(|_| grid.layers > 1);
        let mut any = false;
        for start in (0..triangles.len()).step_by(LANES) {
            let address = inlined!(|corner: usize| vertices.addresses(padded(simd, &corners[corner][start..])));
            let addresses = [address(0), address(1), address(2)];
            let window = inlined!(|corner: usize| gather_quads(vertices.store, addresses[corner]));
            let [a, b, c] = [window(0), window(1), window(2)];
            let x = [a[0].bitcast(), b[0].bitcast(), c[0].bitcast()];
            let y = [a[1].bitcast(), b[1].bitcast(), c[1].bitcast()];
            let (left, right) = pixel_range(x, grid.samples, grid.size[0] as i32);
            let (bottom, top) = pixel_range(y, grid.samples, grid.size[1] as i32);
            let mut is_drawn = left.simd_le(right) & bottom.simd_le(top);
            match cull {
                Cull::None => {}
                Cull::Back => is_drawn &= area(x, y).simd_gt(0.0),
                Cull::Front => is_drawn &= area(x, y).simd_lt(0.0),
            }
            let mut pending = is_drawn.to_bitmask() & ((1 << (triangles.len() - start).min(LANES)) - 1);
            any |= pending != 0;
            let addresses = [addresses[0].to_array(), addresses[1].to_array(), addresses[2].to_array()];
            let first_tiles = ((bottom >> SHIFT) * across as i32 + (left >> SHIFT)).to_array();
            let last_tiles = ((top >> SHIFT) * across as i32 + (right >> SHIFT)).to_array();
            let columns = ((right >> SHIFT) - (left >> SHIFT)).to_array();
            while pending != 0 {
                let lane = pending.trailing_zeros() as usize % LANES;
                pending &= pending - 1;
                let triangle = Triangle {
                    vertices: [addresses[0][lane], addresses[1][lane], addresses[2][lane]],
                    primitive: triangles.source(start + lane),
                };
                let mut first_tile = first_tiles[lane] as usize;
                let mut last_tile = last_tiles[lane] as usize;
                if let Some(index) = layer {
                    let layer = (vertices.carried_by(corners[2][start + lane], index) as usize).min(grid.layers - 1);
                    first_tile += layer * grid.tiles_per_layer();
                    last_tile += layer * grid.tiles_per_layer();
                }
                if first_tile == last_tile {
                    self.add(first_tile, triangle);
                    continue;
                }
                for row in (first_tile..=last_tile).step_by(across) {
                    for tile in row..row + 1 + columns[lane] as usize {
                        self.add(tile, triangle);
                    }
                }
            }
        }
        any
    }

    #[inline(always)]
    fn add(&mut self, tile: usize, triangle: Triangle) {
        let bin = &mut self.tiles[tile];
        if bin.is_empty() {
            self.touched.push(tile);
        }
        bin.push(triangle);
    }

    /// Moves what was binned to the end of a job's lists.
    pub fn drain(&mut self, draw: usize, instance: u32, triangles: &mut Vec<Triangle>, runs: &mut Vec<Run>) {
        for tile in self.touched.drain(..) {
            let start = triangles.len();
            triangles.append(&mut self.tiles[tile]);
            runs.push(Run { tile, draw, instance, triangles: start..triangles.len() });
        }
    }
}
