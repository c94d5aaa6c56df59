//! One tile's share of a pass's attachment: what the tile starts from, and where it ends up.
//!
//! Colour with one sample per pixel lives in its texture. Depth, stencil and several samples live in tiles that
//! are kept from one pass to the next, and reach a texture only if something reads that.

use super::block::{BLOCKS, locate};
use super::resolve;
use fearless_simd::Simd;
use shadelab_frame::Format;
use shadelab_vm::{LANES, Row};

/// What a tile holds between passes.
#[derive(Clone, Default)]
pub(crate) struct Kept {
    /// The words of every sample, if they are all alike. `planes` is then only spare memory.
    pub fill: Option<[u32; 4]>,
    planes: Vec<Row>,
}

impl Kept {
    /// One word of one sample.
    pub fn word(&self, pixel: [usize; 2], samples: usize, sample: usize, word: usize) -> u32 {
        let (block, lane) = locate(pixel);
        self.fill.map_or_else(|| self.planes[(word * BLOCKS + block) * samples + sample].0[lane], |fill| fill[word])
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Start {
    /// Cleared to a colour.
    Clear([f32; 4]),
    /// As it was.
    Load,
    /// It does not matter, since all of it is drawn over.
    Anything,
}

/// What is the same for all of an attachment's tiles.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub format: Format,
    pub planes: usize,
    pub lives_in_tiles: bool,
    pub start: Start,
    /// Whether its tiles are needed again.
    pub keeps: bool,
}

/// The words of a tile's sample that is cleared to a colour. Depth is not rounded there, and stencil follows it.
pub(crate) fn cleared(format: Format, color: [f32; 4]) -> [u32; 4] {
    if format == Format::DEPTH { [color[0].clamp(0.0, 1.0).to_bits(), 0, 0, 0] } else { format.encode(color) }
}

pub(crate) struct TileAttachment<'a> {
    pub layout: Layout,
    /// Its rows of the texture, if that is written.
    pub rows: Vec<&'a mut [u32]>,
    pub kept: &'a mut Kept,
}

pub(super) fn fill<S: Simd>(simd: S, planes: &mut [Row], samples: usize, words: [u32; 4]) {
    simd.vectorize(
        #[inline(always)]
        move || {
            for (plane, word) in planes.chunks_mut(BLOCKS * samples).zip(words) {
                for row in plane {
                    *row = Row([word; LANES]);
                }
            }
        },
    );
}

impl TileAttachment<'_> {
    /// Does what a pass does to a tile that it draws nothing in.
    pub fn leave_empty(&mut self) {
        let Layout { format, start: Start::Clear(color), .. } = self.layout else { return };
        self.kept.fill = Some(cleared(format, color));
        let texel = format.encode(color);
        for row in &mut self.rows {
            match format.words() {
                1 => row.fill(texel[0]),
                _ => row.as_chunks_mut().0.fill(texel),
            }
        }
    }

    pub(super) fn load<S: Simd, const N: usize>(&mut self, simd: S, planes: &mut Vec<Row>) {
        let Layout { format, lives_in_tiles, start, .. } = self.layout;
        if start == Start::Load && lives_in_tiles && self.kept.fill.is_none() {
            std::mem::swap(planes, &mut self.kept.planes);
        }
        planes.resize(self.layout.planes * BLOCKS * N, Row::default());
        match (start, self.kept.fill) {
            (Start::Clear(color), _) => fill(simd, planes, N, cleared(format, color)),
            (Start::Load, _) if !lives_in_tiles => resolve::load(simd, format.words(), &self.rows, planes),
            (Start::Load, Some(words)) => fill(simd, planes, N, words),
            (Start::Load | Start::Anything, _) => {}
        }
    }

    pub(super) fn store<S: Simd, const N: usize>(&mut self, simd: S, planes: &mut Vec<Row>) {
        let Layout { format, lives_in_tiles, keeps, .. } = self.layout;
        match format.words() {
            _ if self.rows.is_empty() => {}
            1 => resolve::store::<S, N, 1>(simd, format, planes, &mut self.rows),
            _ => resolve::store::<S, N, 4>(simd, format, planes, &mut self.rows),
        }
        if lives_in_tiles && keeps {
            std::mem::swap(planes, &mut self.kept.planes);
            self.kept.fill = None;
        }
    }
}
