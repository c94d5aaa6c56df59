//! Textures that need no file, with names like `shadelab/noise-256` or `shadelab/picture-640x360`.

mod font;

use glam::{UVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use shadelab_base::{Error, Result, choices, unknown};
use shadelab_frame::{Format, Level};
use shadelab_glsl::spirv::SamplerKind;
use shadelab_scene::embedded::LIBRARY;

choices! {
    Pattern {
        Noise = "noise", GreyNoise = "grey-noise", BlueNoise = "blue-noise", Volume = "volume",
        GreyVolume = "grey-volume", Picture = "picture", GreyPicture = "grey-picture", Sky = "sky", Bayer = "bayer",
        Font = "font", Sound = "sound",
    }
}

/// Shadertoy's noise has in green and alpha what red and blue have this far back, so that one lookup gives two
/// layers of a noise in three dimensions.
const NEXT_LAYER: [u32; 2] = [37, 17];

pub(crate) struct Generated {
    pattern: Pattern,
    size: [u32; 2],
}

/// A number from 0 to 1 that looks unrelated to its neighbours'.
fn random(at: UVec3, seed: u32) -> f32 {
    let mut bits = seed;
    for coordinate in at.to_array() {
        bits = (bits ^ coordinate).wrapping_add(0x6d2b_79f5).wrapping_mul(0x9e37_79b1);
        bits = (bits ^ (bits >> 15)).wrapping_mul(0x85eb_ca6b);
        bits ^= bits >> 13;
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Clouds from 0 to 1 that tile, for a point from 0 to 1.
fn clouds(point: Vec2, octaves: u32, seed: u32) -> f32 {
    let mut sum = 0.5;
    let mut weight = 0.6;
    for octave in 0..octaves {
        let cells = 4 << octave;
        let cell = (point * cells as f32).as_uvec2();
        let inside = point * cells as f32 - cell.as_vec2();
        let ease = inside * inside * (3.0 - 2.0 * inside);
        let corner = |x: u32, y: u32| random(UVec3::new((cell.x + x) % cells, (cell.y + y) % cells, octave), seed);
        let row = |y: u32| corner(0, y) + (corner(1, y) - corner(0, y)) * ease.x;
        sum += weight * (row(0) + (row(1) - row(0)) * ease.y - 0.5);
        weight *= 0.62;
    }
    sum
}

/// A blue sky with a sun, over brown ground.
fn sky(face: u32, point: Vec2) -> Vec3 {
    let [s, t] = (2.0 * point - 1.0).to_array();
    let faces = [[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]];
    let direction = Vec3::from(faces[face as usize % 6]).normalize();
    let horizon = Vec3::new(0.85, 0.83, 0.78);
    let far_from_it = if direction.y > 0.0 { Vec3::new(0.2, 0.4, 0.75) } else { Vec3::new(0.2, 0.17, 0.12) };
    let sun = direction.distance_squared(Vec3::new(0.48, 0.6, -0.64));
    horizon.lerp(far_from_it, direction.y.abs().sqrt()) + 0.01 / (0.005 + sun)
}

/// The order in which an 8x8 ordered dither turns its pixels on.
fn bayer(x: u32, y: u32) -> u32 {
    (0..3).map(|bit| (2 * ((x ^ y) >> bit & 1) + (y >> bit & 1)) << (4 - 2 * bit)).sum()
}

impl Generated {
    /// What a texture's files stand for, if they are one built-in name.
    pub fn named(names: &[String]) -> Option<Result<Self>> {
        let [name] = names else { return None };
        let name = name.strip_prefix(LIBRARY).filter(|name| !name.contains('.'))?.to_lowercase();
        let size = |text: &str| {
            let (width, height) = text.split_once('x').unwrap_or((text, text));
            Some([width.parse().ok()?, height.parse().ok()?]).filter(|size| !size.contains(&0))
        };
        let sized = name.rsplit_once('-').and_then(|(word, text)| Some((word, size(text)?)));
        let (word, size) = sized.unwrap_or((&name, [if name.ends_with("volume") { 32 } else { 256 }; 2]));
        let pattern = Pattern::ALL.iter().find(|pattern| pattern.word() == word);
        let missing = || Error::input(unknown("built-in texture", word, Pattern::WORDS));
        Some(pattern.map(|&pattern| Self { pattern, size }).ok_or_else(missing))
    }

    pub fn usual_kind(&self) -> SamplerKind {
        match self.pattern {
            Pattern::Sky => SamplerKind::Cube,
            Pattern::Volume | Pattern::GreyVolume => SamplerKind::D3,
            _ => SamplerKind::D2,
        }
    }

    /// Its texels for a kind of sampler, as bytes.
    pub fn level(&self, kind: SamplerKind) -> Result<Level> {
        let [width, height] = self.size;
        let depth = match kind {
            SamplerKind::Cube => 6,
            SamplerKind::D3 => width,
            _ => 1,
        };
        let size = [width, height, depth];
        let texel = |index: u32| {
            let at = UVec3::new(index % width, index / width % height, index / width / height);
            Format::RGBA8.encode(self.color(at).into())[0]
        };
        Ok(Level { size, words: (0..Level::check_size(size)? as u32).into_par_iter().map(texel).collect() })
    }

    fn color(&self, at: UVec3) -> Vec4 {
        let [width, height] = self.size;
        let point = (at.truncate().as_vec2() + 0.5) / Vec2::new(width as f32, height as f32);
        let grey = |grey: f32| Vec3::splat(grey).extend(1.0);
        let moved = |[right, up]: [u32; 2]| UVec3::new((at.x + right) % width, (at.y + up) % height, at.z);
        match self.pattern {
            Pattern::GreyNoise => grey(random(at, 0)),
            Pattern::GreyVolume => Vec4::new(random(at, 0), 0.0, 0.0, 1.0),
            Pattern::Volume => Vec4::from([0, 1, 2, 3].map(|seed| random(at, seed))),
            Pattern::Noise => {
                // The site's rows run from the top.
                let back = moved([width - NEXT_LAYER[0] % width, NEXT_LAYER[1]]);
                Vec4::new(random(at, 0), random(back, 0), random(at, 1), random(back, 1))
            }
            // Noise less its neighbours' mean has little at low frequencies. The curve evens its spread out again.
            Pattern::BlueNoise => Vec4::from([0, 1, 2, 3].map(|seed| {
                let around = [[1, 0], [width - 1, 0], [0, 1], [0, height - 1]].map(|step| random(moved(step), seed));
                let rest = random(at, seed) - around.iter().sum::<f32>() / 4.0;
                0.5 + rest * (1.0 - 0.45 * rest * rest * rest.abs()).max(0.0) * 0.92
            })),
            Pattern::GreyPicture => grey(clouds(point, 6, 0)),
            Pattern::Picture => {
                let tone = Vec3::new(0.95, 0.66, 0.42).lerp(Vec3::new(0.62, 0.72, 0.6), clouds(point, 2, 1));
                (tone * (0.08 + clouds(point, 6, 0))).extend(1.0)
            }
            Pattern::Sky => sky(at.z, point).extend(1.0),
            Pattern::Bayer => grey(bayer(at.x, height - 1 - at.y) as f32 / 63.0),
            Pattern::Font => font::color(point, width),
            // A spectrum in the first row, and a wave in the second.
            Pattern::Sound if at.y == 0 => {
                Vec4::new((1.0 - point.x) * (0.4 + 0.7 * clouds(point, 6, 0)), 0.0, 0.0, 1.0)
            }
            Pattern::Sound => Vec4::new(clouds(point, 4, 1), 0.0, 0.0, 1.0),
        }
    }
}
