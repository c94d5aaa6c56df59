//! What a pass draws into, cut into tiles that threads fill independently.

use crate::geometry::{Job, Run};
use crate::grid::{Grid, TILE};
use crate::pool::{Pool, first_error};
use crate::prepared::Prepared;
use crate::store::{Store, grid_of, lives_in_tiles};
use crate::tile::{Attachments, Kept, Layout, Start, Tile, TileAttachment, Work};
use rayon::prelude::*;
use shadelab_base::{Error, Result};
use shadelab_frame::{Attachment, Frame, Texture, Usage};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// An attachment, whose memory has been taken out of its store for the time of the pass.
struct Taken {
    attachment: Attachment,
    layout: Layout,
    /// Whether a later pass, or a shader, needs its tiles.
    is_needed_later: bool,
    texture: Option<Texture>,
    tiles: Vec<Kept>,
}

/// One row of an attachment's tiles.
struct Band<'a> {
    layout: Layout,
    /// Empty if the texture is not written.
    words: &'a mut [u32],
    tiles: &'a mut [Kept],
}

pub(crate) struct Surface {
    pub grid: Grid,
    pub interrupt: Arc<AtomicBool>,
    /// The colours by location, and then the depth.
    taken: Vec<Option<Taken>>,
    /// The one pixel that matters, if only one does.
    focus: Option<[u32; 3]>,
}

impl Taken {
    /// Its rows of tiles, layer after layer.
    fn bands(&mut self, grid: Grid) -> Vec<Band<'_>> {
        let [width, height] = grid.size.map(|side| side as usize);
        let row = width * self.layout.format.words();
        let first = self.attachment.layer.unwrap_or(0) as usize;
        let level = self.texture.as_mut().map(|texture| &mut texture.levels[self.attachment.level as usize]);
        let layers = level.into_iter().flat_map(|level| level.words.chunks_mut(row * height)).skip(first);
        let mut bands = layers.flat_map(|layer| layer.chunks_mut(row * TILE));
        let tiles = &mut self.tiles[first * grid.tiles_per_layer()..][..grid.layers * grid.tiles_per_layer()];
        let band = |tiles| Band { layout: self.layout, words: bands.next().unwrap_or_default(), tiles };
        tiles.chunks_mut(grid.tiles()[0]).map(band).collect()
    }
}

impl<'a> Band<'a> {
    fn into_tiles(self, width: usize) -> Vec<TileAttachment<'a>> {
        let Self { layout, words, tiles } = self;
        let rows = words.len() / (width * layout.format.words());
        let mut tiles = Vec::from_iter(tiles.iter_mut().map(|kept| TileAttachment {
            layout,
            rows: Vec::with_capacity(rows),
            kept,
        }));
        for row in words.chunks_mut(width * layout.format.words()) {
            for (tile, row) in tiles.iter_mut().zip(row.chunks_mut(TILE * layout.format.words())) {
                tile.rows.push(row);
            }
        }
        tiles
    }
}

impl Surface {
    /// Takes the attachments of the frame's pass at `index` out of their stores.
    pub fn take(frame: &Frame, index: usize, usage: &[Usage], stores: &mut [Store], focus: Option<[u32; 3]>) -> Self {
        let pass = &frame.passes[index];
        let mut take = |attachment: Attachment| {
            let target = &frame.targets[attachment.target];
            let usage = usage[attachment.target];
            let store = &mut stores[attachment.target];
            let replaces = pass.replaces(&attachment, target);
            let is_read = usage.is_read && pass.sampled_targets().any(|target| target == attachment.target);
            let start = attachment.clear.map_or(if replaces { Start::Anything } else { Start::Load }, Start::Clear);
            let planes = target.format.words() + usize::from(usage.has_stencil);
            Taken {
                attachment,
                layout: Layout {
                    format: target.format,
                    planes,
                    lives_in_tiles: lives_in_tiles(target),
                    start,
                    keeps: true,
                },
                is_needed_later: usage.last_continued > index || usage.is_read_by_sample,
                texture: store.take_texture(target, usage, is_read, replaces && attachment.is_all_of(target)),
                tiles: std::mem::take(&mut store.content.tiles[attachment.level as usize]),
            }
        };
        let taken = pass.colors.iter().chain([&pass.depth]).map(|attachment| attachment.map(&mut take)).collect();
        let first = pass.first_attachment();
        let mut grid = grid_of(&frame.targets[first.target], first.level);
        if first.layer.is_some() {
            grid.layers = 1;
        }
        Self { grid, interrupt: Arc::default(), taken, focus }
    }

    pub fn give_back(self, frame: &Frame, rebuilds_levels: bool, usage: &[Usage], stores: &mut [Store]) {
        for Taken { attachment, texture, tiles, .. } in self.taken.into_iter().flatten() {
            let target = &frame.targets[attachment.target];
            let store = &mut stores[attachment.target];
            store.content.tiles[attachment.level as usize] = tiles;
            if let Some(mut texture) = texture {
                if rebuilds_levels {
                    texture.build_levels(target.levels as usize);
                }
                store.put_texture(texture);
            }
            store.update_samples(target, usage[attachment.target]);
        }
    }

    /// Draws the triangles of one wave of jobs. After the last, tiles are kept only if they are needed later.
    pub fn draw(
        &mut self,
        jobs: &[Job],
        draws: &[Prepared],
        bins: &mut Vec<Vec<(usize, Run)>>,
        pool: &Pool<Tile>,
        is_last: bool,
    ) -> Result<()> {
        let grid = self.grid;
        let [across, up] = grid.tiles();
        bins.resize_with(bins.len().max(across * up * grid.layers), Vec::new);
        let bins = &mut bins[..across * up * grid.layers];
        for bin in bins.iter_mut() {
            bin.clear();
        }
        for (index, job) in jobs.iter().enumerate() {
            for run in &job.runs {
                bins[run.tile].push((index, run.clone()));
            }
        }
        let mut bands = Vec::from_iter((0..up * grid.layers).map(|_| Vec::new()));
        for taken in &mut self.taken {
            let mut own = taken.iter_mut().flat_map(|taken| {
                taken.layout.keeps = taken.is_needed_later || !is_last;
                taken.bands(grid)
            });
            for band in &mut bands {
                band.push(own.next());
            }
        }
        let focus = self.focus.map(|focus| focus.map(|at| at as usize));
        let focus = focus.map(|[x, y, layer]| [x / TILE, layer.min(grid.layers - 1) * up + y / TILE]);
        let bands = bands.into_par_iter().zip(bins.par_chunks(across)).enumerate().with_max_len(1);
        first_error(bands.map(|(row, (band, bins))| {
            let tiles = tiles_of(band, grid).into_par_iter().zip(bins).enumerate().with_max_len(2);
            first_error(tiles.map(|(column, (mut attachments, bin))| {
                if focus.is_some_and(|tile| tile != [column, row]) {
                    return Ok(());
                }
                if self.interrupt.load(Ordering::Relaxed) {
                    return Err(Error::input("the frame was interrupted"));
                }
                if bin.is_empty() {
                    for attachment in attachments.colors.iter_mut().flatten().chain(&mut attachments.depth) {
                        attachment.leave_empty();
                    }
                    return Ok(());
                }
                pool.with(|tile| tile.draw([column, row % up], grid, Work { bin, jobs, draws }, &mut attachments))
            }))
        }))?;
        for taken in self.taken.iter_mut().flatten() {
            taken.layout.start = Start::Load;
        }
        Ok(())
    }
}

/// Cuts a band of each attachment, the depth's last, into tiles.
fn tiles_of(bands: Vec<Option<Band<'_>>>, grid: Grid) -> Vec<Attachments<'_>> {
    let mut tiles = Vec::from_iter((0..grid.tiles()[0]).map(|_| Attachments::default()));
    let colors = bands.len() - 1;
    for (index, band) in bands.into_iter().enumerate() {
        let mut own = band.into_iter().flat_map(|band| band.into_tiles(grid.size[0] as usize));
        for tile in &mut tiles {
            if index < colors {
                tile.colors.push(own.next());
            } else {
                tile.depth = own.next();
            }
        }
    }
    tiles
}
