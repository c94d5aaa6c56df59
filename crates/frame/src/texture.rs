//! Textures. Their mipmaps are made here, so that both back ends sample the same texels.

use rayon::prelude::*;
use shadelab_base::{Result, limits};
use shadelab_glsl::spirv::SamplerKind;

/// How a texture is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampling {
    /// Blend neighbouring texels, or take the nearest.
    pub linear: bool,
    /// Use smaller copies where the texture is seen from afar.
    pub mipmaps: bool,
    /// What lies outside 0 to 1, along s and along t and p. A cube map stops at the edge of each face.
    pub wrap: [Wrap; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    Clamp,
    Mirror,
}

impl Sampling {
    /// Linear and repeating, without mipmaps, as in glman.
    pub const PLAIN: Self = Self { linear: true, mipmaps: false, wrap: [Wrap::Repeat; 2] };
    /// Trilinear and repeating.
    pub const SMOOTH: Self = Self { mipmaps: true, ..Self::PLAIN };
    /// How a texture that was drawn into is read.
    pub const TARGET: Self = Self::PLAIN;
}

/// RGBA texels with s fastest, from t = 0 up.
#[derive(Clone, Debug, PartialEq)]
pub enum Texels {
    /// Four bytes each, red in the lowest.
    Bytes(Vec<u32>),
    Floats(Vec<[f32; 4]>),
}

/// A texture at one resolution. A cube map's faces are six layers: +X, -X, +Y, -Y, +Z, -Z.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub size: [u32; 3],
    pub texels: Texels,
}

impl Level {
    /// Checks a size against the limits, and returns its number of texels.
    pub fn check_size(size: [u32; 3]) -> Result<usize> {
        size.iter().try_for_each(|&side| limits::TEXTURE_SIDE.check(side as usize))?;
        let count = size.iter().map(|&side| side as usize).product();
        limits::TEXTURE_TEXELS.check(count).map(|()| count)
    }

    /// The next mipmap: half the size, each texel the linear sample at its centre.
    fn halved(&self, kind: SamplerKind) -> Self {
        let [width, height, depth] = self.size;
        let size = [
            (width / 2).max(1),
            (height / 2).max(1),
            if kind == SamplerKind::Volume { (depth / 2).max(1) } else { depth },
        ];
        let taps = |axis: usize, index: u32| {
            let centre = (index as f32 + 0.5) * self.size[axis] as f32 / size[axis] as f32 - 0.5;
            [(centre as u32, 1.0 - centre.fract()), ((centre as u32 + 1).min(self.size[axis] - 1), centre.fract())]
        };
        let sample = |index: u32, texel: &(dyn Fn(usize) -> glam::Vec4 + Sync)| {
            let mut sum = glam::Vec4::ZERO;
            for (z, z_weight) in taps(2, index / size[0] / size[1]).into_iter().filter(|tap| tap.1 > 0.0) {
                for (y, y_weight) in taps(1, index / size[0] % size[1]) {
                    for (x, x_weight) in taps(0, index % size[0]) {
                        sum += texel(((z * height + y) * width + x) as usize) * (x_weight * y_weight * z_weight);
                    }
                }
            }
            sum.to_array()
        };
        let indices = (0..size.iter().product()).into_par_iter();
        let texels = match &self.texels {
            Texels::Floats(texels) => {
                Texels::Floats(indices.map(|index| sample(index, &|at| texels[at].into())).collect())
            }
            Texels::Bytes(texels) => {
                let texel = |at: usize| texels[at].to_le_bytes().map(f32::from).into();
                Texels::Bytes(
                    indices
                        .map(|index| u32::from_le_bytes(sample(index, &texel).map(|sum| (sum + 0.5) as u8)))
                        .collect(),
                )
            }
        };
        Self { size, texels }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub kind: SamplerKind,
    pub sampling: Sampling,
    /// The full size first; then, with mipmaps, each half the last, down to one texel.
    pub levels: Vec<Level>,
}

impl Texture {
    pub fn new(kind: SamplerKind, sampling: Sampling, level: Level) -> Self {
        let axes = if kind == SamplerKind::Volume { 3 } else { 2 };
        let next = |level: &Level| {
            (sampling.mipmaps && level.size[..axes].iter().any(|&side| side > 1)).then(|| level.halved(kind))
        };
        Self { kind, sampling, levels: std::iter::successors(Some(level), next).collect() }
    }

    /// A texture of one colour.
    pub fn solid(kind: SamplerKind, rgba: [u8; 4]) -> Self {
        let layers = if kind == SamplerKind::Cube { 6 } else { 1 };
        let texels = Texels::Bytes(vec![u32::from_le_bytes(rgba); layers as usize]);
        Self::new(kind, Sampling::PLAIN, Level { size: [1, 1, layers], texels })
    }
}
