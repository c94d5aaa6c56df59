//! What is drawn into: a picture or a texture, cut into tiles that threads fill independently.

use crate::geometry::{Job, Run};
use crate::pipeline::Prepared;
use crate::tile::{Samples, TILE, Tile};
use crate::{Pool, first_error};
use rayon::prelude::*;
use shadelab_base::Result;

/// A surface's dimensions.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Grid {
    pub size: [u32; 2],
    pub samples: usize,
}

impl Grid {
    /// Tiles across, and up.
    pub fn tiles(self) -> [usize; 2] {
        self.size.map(|side| (side as usize).div_ceil(TILE))
    }
}

#[derive(Default)]
pub(crate) struct Surface {
    pub grid: Grid,
    /// RGBA, from the bottom row up.
    pub pixels: Vec<u32>,
    background: u32,
    /// The samples of each tile that has been drawn in and will be drawn in again.
    kept: Vec<Option<Samples>>,
    bins: Vec<Vec<(usize, Run)>>,
}

impl Surface {
    pub fn new(size: [u32; 2]) -> Self {
        let mut surface = Self::default();
        surface.reset(size, 1);
        surface
    }

    pub fn reset(&mut self, size: [u32; 2], samples: u32) {
        self.grid = Grid { size, samples: samples as usize };
        let (pixels, tiles) = (size[0] as usize * size[1] as usize, self.grid.tiles().iter().product());
        if self.pixels.len() != pixels {
            self.pixels = vec![0; pixels];
        }
        self.bins.resize_with(tiles, Vec::new);
        self.clear([0.0; 4]);
    }

    /// Takes effect as the tiles are next drawn.
    pub fn clear(&mut self, color: [f32; 4]) {
        self.background = u32::from_le_bytes(color.map(shadelab_frame::to_byte));
        self.kept.clear();
        self.kept.resize_with(self.bins.len(), || None);
    }

    /// Draws the jobs' triangles, and writes every pixel.
    pub fn draw(&mut self, jobs: &[Job], draws: &[Prepared], pool: &Pool<Tile>, keep: bool) -> Result<()> {
        self.bins.iter_mut().for_each(Vec::clear);
        for (index, job) in jobs.iter().enumerate() {
            job.runs.iter().for_each(|run| self.bins[run.tile].push((index, run.clone())));
        }
        let (grid, background) = (self.grid, self.background);
        let (width, across) = (grid.size[0] as usize, grid.tiles()[0]);
        let focus =
            draws.first().and_then(|draw| draw.watched?.focus()).map(|pixel| pixel.map(|at| at as usize / TILE));
        let bands = self
            .pixels
            .par_chunks_mut(width * TILE)
            .zip(self.kept.par_chunks_mut(across))
            .zip(self.bins.par_chunks(across));
        first_error(bands.enumerate().with_max_len(1).map(|(y, ((band, kept), bins))| {
            let mut rows = Vec::from_iter((0..across).map(|_| Vec::with_capacity(TILE)));
            for row in band.chunks_mut(width) {
                rows.iter_mut().zip(row.chunks_mut(TILE)).for_each(|(rows, row)| rows.push(row));
            }
            first_error(rows.par_iter_mut().zip(kept).zip(bins).enumerate().with_max_len(2).map(
                |(x, ((rows, kept), bin))| {
                    if focus.is_some_and(|tile| tile != [x, y]) {
                        return Ok(());
                    }
                    if bin.is_empty() {
                        // A tile that was kept has its pixels already.
                        rows.iter_mut().filter(|_| kept.is_none()).for_each(|row| row.fill(background));
                        return Ok(());
                    }
                    pool.with(|tile| {
                        tile.begin([x, y], grid, kept.take(), background);
                        tile.draw(bin, jobs, draws, rows)?;
                        *kept = keep.then(|| tile.samples.clone());
                        Ok(())
                    })
                },
            ))
        }))
    }
}
