//! The memory of a target, which is kept from one frame to the next.

use crate::grid::{Grid, TILE};
use crate::tile::{Kept, cleared};
use rayon::prelude::*;
use shadelab_frame::{Format, Level, Target, Texture, Usage};
use shadelab_glsl::spirv::SamplerKind;
use std::sync::Arc;

/// What a target holds. A copy shares the textures until one is drawn into.
#[derive(Clone)]
pub(crate) struct Content {
    /// It has no levels if nothing reads it, or while a pass has it.
    pub texture: Arc<Texture>,
    /// Each sample as a layer, if a shader reads those.
    pub by_sample: Arc<Texture>,
    /// For each level its tiles, layer after layer.
    pub tiles: Vec<Vec<Kept>>,
}

pub(crate) struct Store {
    pub content: Content,
    /// What it held when the frame began, if it has history.
    saved: Option<Content>,
    /// A texture to draw into while the last one is still needed.
    spare: Option<Texture>,
}

pub(crate) fn grid_of(target: &Target, level: u32) -> Grid {
    Grid { size: target.size_at(level), samples: target.samples as usize, layers: target.layers as usize }
}

/// Whether a target's own content is in its tiles, and its texture only a copy.
pub(crate) fn lives_in_tiles(target: &Target) -> bool {
    target.samples > 1 || target.format == Format::DEPTH
}

fn without_levels(target: &Target) -> Texture {
    Texture { kind: target.kind, format: target.format, levels: Vec::new() }
}

impl Store {
    pub fn new(target: &Target) -> Self {
        let tiles = |level| vec![Kept::default(); grid_of(target, level).tiles_per_layer() * target.layers as usize];
        let empty = Arc::new(without_levels(target));
        let content =
            Content { texture: empty.clone(), by_sample: empty, tiles: (0..target.levels).map(tiles).collect() };
        Self { content, saved: None, spare: None }
    }

    /// Takes out a texture to draw into, if the target needs one. With `is_read`, the old one stays to be read.
    /// Unless it `is_replaced`, the new one starts as the old.
    pub fn take_texture(&mut self, target: &Target, usage: Usage, is_read: bool, is_replaced: bool) -> Option<Texture> {
        if lives_in_tiles(target) && !usage.is_read {
            return None;
        }
        let old = &mut self.content.texture;
        let mut texture = match Arc::get_mut(old).filter(|_| !is_read) {
            Some(own) => std::mem::replace(own, without_levels(target)),
            None => self.spare.take().unwrap_or_else(|| without_levels(target)),
        };
        for level in texture.levels.len() as u32..target.levels {
            let [width, height] = target.size_at(level);
            let words = width as usize * height as usize * target.layers as usize * target.format.words();
            texture.levels.push(Level { size: [width, height, target.layers], words: vec![0; words] });
        }
        for (new, old) in texture.levels.iter_mut().zip(&old.levels).filter(|_| !is_replaced) {
            new.words
                .par_chunks_mut(1 << 16)
                .zip(old.words.par_chunks(1 << 16))
                .for_each(|(new, old)| new.copy_from_slice(old));
        }
        Some(texture)
    }

    pub fn put_texture(&mut self, texture: Texture) {
        let old = std::mem::replace(&mut self.content.texture, Arc::new(texture));
        self.recycle(old);
    }

    fn recycle(&mut self, texture: Arc<Texture>) {
        if let Some(texture) = Arc::into_inner(texture).filter(|texture| !texture.levels.is_empty()) {
            self.spare = Some(texture);
        }
    }

    /// Fills all of it with the target's `clear`.
    pub fn reset(&mut self, target: &Target, usage: Usage) {
        for tile in self.content.tiles.iter_mut().flatten() {
            tile.fill = Some(cleared(target.format, target.clear));
        }
        if let Some(mut texture) = self.take_texture(target, usage, false, true) {
            let texel = &target.format.encode(target.clear)[..target.format.words()];
            for level in &mut texture.levels {
                match *texel {
                    [word] => level.words.fill(word),
                    _ => level.words.as_chunks_mut::<4>().0.fill(texel.try_into().expect("a texel is 1 or 4 words")),
                }
            }
            self.put_texture(texture);
        }
        self.update_samples(target, usage);
    }

    pub fn save(&mut self) {
        if let Some(old) = self.saved.replace(self.content.clone()) {
            self.recycle(old.texture);
        }
    }

    pub fn restore(&mut self) {
        if let Some(saved) = self.saved.clone() {
            self.set(saved);
        }
    }

    pub fn set(&mut self, content: Content) {
        let old = std::mem::replace(&mut self.content, content);
        self.recycle(old.texture);
    }

    /// Copies the tiles' samples to where a `sampler2DMS` reads them.
    pub fn update_samples(&mut self, target: &Target, usage: Usage) {
        if !usage.is_read_by_sample {
            return;
        }
        let [width, height] = target.size.map(|side| side as usize);
        let [across, _] = grid_of(target, 0).tiles();
        let samples = target.samples as usize;
        let each = target.format.words();
        let mut words = vec![0; width * height * samples * each];
        let tiles = &self.content.tiles[0];
        words.par_chunks_mut(width * each).enumerate().for_each(|(row, out)| {
            let y = row % height;
            for (x, texel) in out.chunks_mut(each).enumerate() {
                for (word, out) in texel.iter_mut().enumerate() {
                    *out = tiles[y / TILE * across + x / TILE].word([x % TILE, y % TILE], samples, row / height, word);
                }
            }
        });
        let level = Level { size: [target.size[0], target.size[1], target.samples], words };
        self.content.by_sample = Arc::new(Texture::new(SamplerKind::D2Multisample, target.format, level));
    }
}
