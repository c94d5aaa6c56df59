//! Sorts triangles into the tiles that their bounding boxes touch, sixteen at a time.

use super::vertices::{Vertices, load_quads};
use super::{Run, Triangle, padded};
use crate::tile::{TILE, pixel_range};
use fearless_simd::prelude::*;
use shadelab_vm::LANES;
use shadelab_vm::inlined;

#[derive(Default)]
pub(super) struct Bins {
    tiles: Vec<Vec<Triangle>>,
    /// The tiles that hold anything.
    touched: Vec<usize>,
}

impl Bins {
    /// Bins triangles. Each came from the primitive that `sources` gives, or the one at its own index.
    #[inline(always)]
    pub fn sort<S: Simd>(
        &mut self,
        simd: S,
        vertices: &Vertices,
        corners: [&[u32]; 3],
        sources: Option<&[u32]>,
        first: u32,
    ) {
        let (grid, count) = (vertices.grid, corners[0].len());
        let [across, up] = grid.tiles();
        self.tiles.resize_with(self.tiles.len().max(across * up), Vec::new);
        for start in (0..count).step_by(LANES) {
            let address =
                inlined!(|corner: usize| vertices.addresses(padded(simd, &corners[corner][start..])).to_array());
            let addresses = [address(0), address(1), address(2)];
            let window = inlined!(|corner: usize| load_quads(simd, vertices.store, addresses[corner]));
            let (a, b, c) = (window(0), window(1), window(2));
            let (left, right) =
                pixel_range([a[0].bitcast(), b[0].bitcast(), c[0].bitcast()], grid.samples, grid.size[0] as i32);
            let (bottom, top) =
                pixel_range([a[1].bitcast(), b[1].bitcast(), c[1].bitcast()], grid.samples, grid.size[1] as i32);
            let mut pending =
                (left.simd_le(right) & bottom.simd_le(top)).to_bitmask() & ((1 << (count - start).min(LANES)) - 1);
            const SHIFT: u32 = TILE.ilog2();
            let (first_tile, last_tile) = (
                (bottom >> SHIFT) * across as i32 + (left >> SHIFT),
                (top >> SHIFT) * across as i32 + (right >> SHIFT),
            );
            let (first_tile, last_tile, columns) =
                (first_tile.to_array(), last_tile.to_array(), ((right >> SHIFT) - (left >> SHIFT)).to_array());
            while pending != 0 {
                let lane = pending.trailing_zeros() as usize % LANES;
                pending &= pending - 1;
                let primitive = first + sources.map_or((start + lane) as u32, |sources| sources[start + lane]);
                let triangle =
                    Triangle { vertices: [addresses[0][lane], addresses[1][lane], addresses[2][lane]], primitive };
                if first_tile[lane] == last_tile[lane] {
                    self.add(first_tile[lane] as usize, triangle);
                    continue;
                }
                for row in (first_tile[lane] as usize..=last_tile[lane] as usize).step_by(across) {
                    (row..row + 1 + columns[lane] as usize).for_each(|tile| self.add(tile, triangle));
                }
            }
        }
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
    pub fn drain(&mut self, draw: usize, triangles: &mut Vec<Triangle>, runs: &mut Vec<Run>) {
        for tile in self.touched.drain(..) {
            let start = triangles.len();
            triangles.append(&mut self.tiles[tile]);
            runs.push(Run { tile, draw, triangles: start..triangles.len() });
        }
    }
}
