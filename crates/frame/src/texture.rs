//! Textures. The mipmaps of those from files are made here, so that both back ends sample the same texels.

use crate::format::{Encoding, Format};
use glam::Vec4;
use rayon::prelude::*;
use shadelab_base::{Result, choices, limits};
use shadelab_glsl::spirv::SamplerKind;

choices! {
    /// What lies outside 0 to 1.
    Wrap { Repeat = "repeat", Clamp = "clamp", Mirror = "mirror", Border = "border" }
}

/// How a texture is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampling {
    /// Blend neighbouring texels, or take the nearest.
    pub linear: bool,
    /// Use smaller copies where the texture is seen from afar.
    pub mipmaps: bool,
    /// A cube map has no outside: it goes on into the next face.
    pub wrap: Wrap,
    pub border: [f32; 4],
    /// Whether a point within rounding of a texel's centre reads that texel alone, as on a GPU, whose weights have
    /// 8 bits. Numbers that a pass has stored then come back exactly.
    pub snaps: bool,
}

impl Sampling {
    /// Linear and repeating, without mipmaps.
    pub const PLAIN: Self = Self { linear: true, mipmaps: false, wrap: Wrap::Repeat, border: [0.0; 4], snaps: false };
    /// Trilinear and repeating.
    pub const SMOOTH: Self = Self { mipmaps: true, ..Self::PLAIN };
}

/// A texture at one resolution. A cube map's faces are six layers: +X, -X, +Y, -Y, +Z, -Z. The samples of a
/// multisample texture are layers too.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Level {
    pub size: [u32; 3],
    /// Its texels, with s fastest, from t = 0 up.
    pub words: Vec<u32>,
}

impl Level {
    /// Checks a size against the limits, and returns its number of texels.
    pub fn check_size(size: [u32; 3]) -> Result<usize> {
        for side in size {
            limits::TEXTURE_SIDE.check(side as usize)?;
        }
        let count = size.iter().map(|&side| side as usize).product();
        limits::TEXTURE_TEXELS.check(count).map(|()| count)
    }

    /// A level with one colour in every texel.
    pub fn filled(size: [u32; 3], format: Format, color: [f32; 4]) -> Self {
        let count = size.iter().map(|&side| side as usize).product();
        Self { size, words: format.encode(color)[..format.words()].repeat(count) }
    }

    /// The next mipmap: half the size, each texel the linear sample at its centre.
    fn halved(&self, kind: SamplerKind, format: Format) -> Self {
        if format.encoding == Encoding::Unorm8 {
            let read = |at: usize| self.words[at].to_le_bytes().map(f32::from);
            let write = |sum: [f32; 4]| [u32::from_le_bytes(sum.map(|sum| (sum + 0.5) as u8)), 0, 0, 0];
            return self.halved_with(kind, 1, read, write);
        }
        let read = |at: usize| format.decode(&self.words[at * format.words()..]);
        self.halved_with(kind, format.words(), read, |sum| format.encode(sum))
    }

    fn halved_with(
        &self,
        kind: SamplerKind,
        words_each: usize,
        read: impl Fn(usize) -> [f32; 4] + Sync,
        write: impl Fn([f32; 4]) -> [u32; 4] + Sync,
    ) -> Self {
        let [width, height, depth] = self.size;
        let layers = if kind == SamplerKind::D3 { (depth / 2).max(1) } else { depth };
        let size = [(width / 2).max(1), (height / 2).max(1), layers];
        let taps = |axis: usize, index: u32| {
            let centre = (index as f32 + 0.5) * self.size[axis] as f32 / size[axis] as f32 - 0.5;
            [(centre as u32, 1.0 - centre.fract()), ((centre as u32 + 1).min(self.size[axis] - 1), centre.fract())]
        };
        let columns = Vec::from_iter((0..size[0]).map(|column| taps(0, column)));
        let mut words = vec![0; size.iter().map(|&side| side as usize).product::<usize>() * words_each];
        let rows = words.par_chunks_mut(columns.len() * words_each).enumerate().with_min_len(16);
        rows.for_each(|(row, out)| {
            let deep = taps(2, row as u32 / size[1]);
            let up = taps(1, row as u32 % size[1]);
            for (across, out) in columns.iter().zip(out.chunks_mut(words_each)) {
                let mut sum = Vec4::ZERO;
                for (z, z_weight) in deep.into_iter().filter(|&(_, weight)| weight > 0.0) {
                    for (y, y_weight) in up {
                        for &(x, x_weight) in across {
                            let texel = read(((z * height + y) * width + x) as usize);
                            sum += Vec4::from(texel) * (x_weight * y_weight * z_weight);
                        }
                    }
                }
                for (out, word) in out.iter_mut().zip(write(sum.to_array())) {
                    *out = word;
                }
            }
        });
        Self { size, words }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub kind: SamplerKind,
    pub format: Format,
    /// The full size first; then any mipmaps, each half the last.
    pub levels: Vec<Level>,
}

impl Texture {
    pub fn new(kind: SamplerKind, format: Format, level: Level) -> Self {
        Self { kind, format, levels: vec![level] }
    }

    /// A texture of one colour.
    pub fn solid(kind: SamplerKind, format: Format, color: [f32; 4]) -> Self {
        let layers = if kind == SamplerKind::Cube { 6 } else { 1 };
        Self::new(kind, format, Level::filled([1, 1, layers], format, color))
    }

    /// How many levels there are down to one texel.
    pub fn full_levels(&self) -> usize {
        let axes = if self.kind == SamplerKind::D3 { 3 } else { 2 };
        self.levels[0].size[..axes].iter().map(|side| side.ilog2() as usize + 1).max().unwrap_or(1)
    }

    /// Makes its mipmaps anew from level 0, so that it has `count` levels.
    pub fn build_levels(&mut self, count: usize) {
        self.levels.truncate(1);
        for level in 1..count {
            self.levels.push(self.levels[level - 1].halved(self.kind, self.format));
        }
    }
}
