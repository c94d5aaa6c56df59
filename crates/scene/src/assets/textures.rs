//! Textures from pictures, from glman's raw files, and from nothing.

use super::{Reader, noise};
use shadelab_base::{Error, Place, Result, files, limits};
use shadelab_frame::{Level, Sampling, Texels, Texture, decode_picture};
use shadelab_glsl::spirv::SamplerKind;
use shadelab_models::Picture;
use std::path::Path;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TextureSource {
    /// One file, or a cube map's six.
    Files(SamplerKind, Vec<String>, Sampling),
    /// A model's map.
    Picture(Picture),
    /// glman's noise, with that many texels on a side.
    Noise(SamplerKind, u32),
    /// What a sampler with no texture reads: opaque black.
    Unset(SamplerKind),
    /// Zeros, of that size.
    Empty([u32; 3]),
}

impl TextureSource {
    pub(super) fn load(&self, reader: &mut Reader) -> Result<Texture> {
        let (kind, sampling, level) = match *self {
            Self::Unset(kind) => return Ok(Texture::solid(kind, [0, 0, 0, 255])),
            Self::Empty(size) => (
                SamplerKind::Volume,
                Sampling::PLAIN,
                Level { size, texels: Texels::Bytes(vec![0; Level::check_size(size)?]) },
            ),
            Self::Noise(kind, side) => (kind, Sampling::PLAIN, noise_level(reader, kind, side)),
            Self::Picture(ref picture) => {
                let level = match picture {
                    Picture::File(path) => file(reader, path, SamplerKind::Flat),
                    Picture::Embedded(bytes) => decode(bytes, &reader.origin.path, SamplerKind::Flat),
                };
                // A model is still worth seeing without a map that cannot be read.
                let white = || Level { size: [1; 3], texels: Texels::Bytes(vec![u32::MAX]) };
                (
                    SamplerKind::Flat,
                    Sampling::SMOOTH,
                    level.map_err(|error| reader.warnings.push(error)).unwrap_or_else(|()| white()),
                )
            }
            Self::Files(kind, ref names, sampling) => {
                let wanted = if kind == SamplerKind::Cube { 6 } else { 1 };
                if names.len() != wanted {
                    return Err(Error::input(format!(
                        "this sampler takes {}",
                        if wanted == 1 { "one file" } else { "six files: +x, -x, +y, -y, +z, -z" }
                    )));
                }
                let mut layers =
                    names.iter().map(|name| file(reader, &reader.locate(name), kind)).collect::<Result<Vec<_>>>()?;
                (kind, sampling, if wanted == 1 { layers.remove(0) } else { cube(layers, names)? })
            }
        };
        Ok(Texture::new(kind, sampling, level))
    }
}

/// glman keeps its noise beside the scene. Where it has, that is the noise the author saw.
fn noise_level(reader: &mut Reader, kind: SamplerKind, side: u32) -> Level {
    let dimensions = if kind == SamplerKind::Volume { 3 } else { 2 };
    let cached = reader.locate(&format!("noise{dimensions}d.{side:03}.tex"));
    file(reader, &cached, kind).unwrap_or_else(|_| noise::generate(dimensions, side))
}

fn file(reader: &mut Reader, path: &Path, kind: SamplerKind) -> Result<Level> {
    decode(&reader.read(path, limits::FILE_BYTES)?, path, kind)
}

fn decode(bytes: &[u8], path: &Path, kind: SamplerKind) -> Result<Level> {
    let is_named_picture = ["bmp", "png", "jpg", "jpeg", "tga"].contains(&files::extension(path).as_str());
    match raw(bytes, if kind == SamplerKind::Volume { 3 } else { 2 }) {
        Err(error) if kind == SamplerKind::Volume || (!is_named_picture && bytes.get(2..4) == Some(&[0, 0])) => {
            Err(error.at(Place::file(path.display())))
        }
        Ok(level) => Ok(level),
        Err(_) => {
            let picture = decode_picture(bytes, path)?;
            let rows = picture.as_raw().as_chunks().0.chunks(picture.width() as usize);
            // A picture's top is at t = 1, except on a cube map's face.
            let rows: Vec<&[[u8; 4]]> = if kind == SamplerKind::Cube { rows.collect() } else { rows.rev().collect() };
            let mut texels = Vec::with_capacity(picture.len() / 4);
            rows.into_iter().for_each(|row| texels.extend(row.iter().map(|&rgba| u32::from_le_bytes(rgba))));
            Ok(Level { size: [picture.width(), picture.height(), 1], texels: Texels::Bytes(texels) })
        }
    }
}

/// glman's format: the sizes, then RGBA as bytes or as floats, which only the length tells apart.
fn raw(bytes: &[u8], dimensions: usize) -> Result<Level> {
    let (header, body) = bytes
        .as_chunks::<4>()
        .0
        .split_at_checked(dimensions)
        .ok_or_else(|| Error::input("this is too short for a raw texture"))?;
    let size = [0, 1, 2].map(|axis| header.get(axis).map_or(1, |&side| u32::from_le_bytes(side)));
    let texels = match Level::check_size(size)? {
        count @ 1.. if body.len() / 4 >= count => {
            Texels::Floats(body.as_chunks().0[..count].iter().map(|rgba| rgba.map(f32::from_le_bytes)).collect())
        }
        count @ 1.. if body.len() >= count => {
            Texels::Bytes(body[..count].iter().map(|&rgba| u32::from_le_bytes(rgba)).collect())
        }
        count => {
            return Err(Error::input(format!("a raw texture of {count} texels cannot be in {} bytes", bytes.len())));
        }
    };
    Ok(Level { size, texels })
}

fn cube(faces: Vec<Level>, names: &[String]) -> Result<Level> {
    let side = faces[0].size[0];
    let mut texels = Vec::with_capacity(Level::check_size([side, side, 6])?);
    for (face, name) in faces.iter().zip(names) {
        let [width, height, _] = face.size;
        if [width, height] != [side; 2] {
            return Err(Error::input(format!(
                "a cube map's faces must be equal squares, but `{name}` is {width}x{height} and the first is {side} wide"
            )));
        }
        match &face.texels {
            Texels::Bytes(bytes) => texels.extend(bytes),
            Texels::Floats(floats) => {
                texels.extend(floats.iter().map(|rgba| u32::from_le_bytes(rgba.map(shadelab_frame::to_byte))))
            }
        }
    }
    Ok(Level { size: [side, side, 6], texels: Texels::Bytes(texels) })
}
