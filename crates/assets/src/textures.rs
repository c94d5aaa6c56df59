//! Textures from files, from typed-in numbers, and from nothing.

use crate::generated::Generated;
use crate::noise;
use crate::pictures::{Decoded, decode, is_named_picture};
use crate::reader::Reader;
use shadelab_base::{Error, Result, limits};
use shadelab_frame::{Format, Level, Texture, linear_from_srgb};
use shadelab_glsl::spirv::SamplerKind;
use shadelab_models::Picture;
use shadelab_scene::{Texels, TypedTexels};
use std::path::Path;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    Given(Texels),
    /// A model's map.
    Picture(Picture),
    /// glman's noise, with that many texels on a side.
    Noise(u32),
    /// What a sampler with no texture reads: opaque black.
    Unset,
}

/// All that decides a texture's texels.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextureRequest {
    pub content: Content,
    pub kind: SamplerKind,
    pub mipmaps: bool,
    pub srgb: bool,
    pub flip: bool,
    /// Whether red is taken as a depth, for a shadow sampler.
    pub is_depth: bool,
}

impl TextureRequest {
    pub(crate) fn load(&self, reader: &mut Reader) -> Result<Texture> {
        let kind = self.kind;
        let mut decoded = match &self.content {
            Content::Unset => {
                let format = if self.is_depth { Format::DEPTH } else { Format::RGBA8 };
                return Ok(Texture::solid(kind, format, [0.0, 0.0, 0.0, 1.0]));
            }
            _ if kind == SamplerKind::D2Multisample => {
                return Err(Error::input("a sampler2DMS reads a target with `samples = 4`, not a texture"));
            }
            Content::Noise(side) => noise(reader, kind, *side),
            Content::Picture(picture) => map(reader, picture),
            Content::Given(Texels::Files(names)) if let Some(generated) = Generated::named(names) => {
                Decoded { format: Format::RGBA8, level: generated?.level(kind)? }
            }
            Content::Given(Texels::Files(names)) => from_files(reader, names, kind)?,
            Content::Given(Texels::Typed(typed)) => from_numbers(typed),
        };
        check_shape(decoded.level.size, kind)?;
        if self.flip {
            decoded.flip();
        }
        if self.is_depth {
            decoded = decoded.converted(Format::DEPTH, |color| color);
        } else if self.srgb && decoded.format.is_bytes() {
            decoded.format = Format::SRGBA8;
        } else if self.srgb {
            let linear = |[r, g, b, a]: [f32; 4]| [linear_from_srgb(r), linear_from_srgb(g), linear_from_srgb(b), a];
            decoded = decoded.converted(decoded.format, linear);
        }
        let mut texture = Texture::new(kind, decoded.format, decoded.level);
        if self.mipmaps {
            texture.build_levels(texture.full_levels());
        }
        Ok(texture)
    }
}

/// The kind of sampler that files are most likely meant for.
pub fn kind_of_files(names: &[String]) -> SamplerKind {
    match names {
        _ if let Some(Ok(generated)) = Generated::named(names) => generated.usual_kind(),
        [only] if shadelab_base::files::extension(only.as_ref()) == "bin" => SamplerKind::D3,
        [_, _, _, _, _, _] => SamplerKind::Cube,
        [_, _, ..] => SamplerKind::D3,
        _ => SamplerKind::D2,
    }
}

fn check_shape([width, height, depth]: [u32; 3], kind: SamplerKind) -> Result<()> {
    let needs = match kind {
        SamplerKind::D1 if height > 1 || depth > 1 => "one row of texels",
        SamplerKind::D2 if depth > 1 => "one layer",
        SamplerKind::Cube if width != height || depth != 6 => "six square faces",
        SamplerKind::D2Array => return limits::TARGET_LAYERS.check(depth as usize),
        _ => return Ok(()),
    };
    Err(Error::input(format!("this sampler takes {needs}, but the texture is {width}x{height}x{depth}")))
}

/// glman keeps its noise beside the scene. Where it has, that is the noise the author saw.
fn noise(reader: &mut Reader, kind: SamplerKind, side: u32) -> Decoded {
    let dimensions = if kind == SamplerKind::D3 { 3 } else { 2 };
    let cached = reader.locate(&format!("noise{dimensions}d.{side:03}.tex"));
    file(reader, &cached, kind)
        .unwrap_or_else(|_| Decoded { format: Format::RGBA8, level: noise::generate(dimensions, side) })
}

/// A model is still worth seeing without a map that cannot be read.
fn map(reader: &mut Reader, picture: &Picture) -> Decoded {
    let decoded = match picture {
        Picture::File(path) => file(reader, path, SamplerKind::D2),
        Picture::Embedded(bytes) => decode(bytes, &reader.origin.path, SamplerKind::D2),
    };
    decoded.unwrap_or_else(|error| {
        reader.warnings.push(error);
        Decoded { format: Format::RGBA8, level: Level::filled([1; 3], Format::RGBA8, [1.0; 4]) }
    })
}

fn file(reader: &mut Reader, path: &Path, kind: SamplerKind) -> Result<Decoded> {
    decode(&reader.read(path, limits::FILE_BYTES)?, path, kind)
}

fn from_numbers(typed: &TypedTexels) -> Decoded {
    let size = [0, 1, 2].map(|axis| typed.size.get(axis).copied().unwrap_or(1));
    let Some(pixels) = &typed.pixels else {
        return Decoded { format: Format::RGBA8, level: Level::filled(size, Format::RGBA8, [0.0; 4]) };
    };
    let channels = pixels.numbers().len() / size.iter().product::<u32>() as usize;
    let mut words = Vec::new();
    for texel in pixels.numbers().chunks(channels) {
        let missing = [0.0, 0.0, 0.0, 1.0];
        words.extend(texel.iter().chain(&missing[channels..]).map(|&number| (number as f32).to_bits()));
    }
    Decoded { format: Format::RGBA32F, level: Level { size, words } }
}

fn from_files(reader: &mut Reader, names: &[String], kind: SamplerKind) -> Result<Decoded> {
    match (kind, names) {
        (SamplerKind::Cube, _) if names.len() != 6 => {
            Err(Error::input("this sampler takes six files: +x, -x, +y, -y, +z, -z"))
        }
        (SamplerKind::Cube, _) => stacked(reader, names, kind),
        (SamplerKind::D3, [only]) if !is_named_picture(only.as_ref()) => file(reader, &reader.locate(only), kind),
        (SamplerKind::D3 | SamplerKind::D2Array, [_, ..]) => stacked(reader, names, SamplerKind::D2),
        (_, [only]) => file(reader, &reader.locate(only), kind),
        _ => Err(Error::input("this sampler takes one file")),
    }
}

/// Pictures of one size as faces or layers. They are floats if any of them is.
fn stacked(reader: &mut Reader, names: &[String], kind: SamplerKind) -> Result<Decoded> {
    let mut all = file(reader, &reader.locate(&names[0]), kind)?;
    let [width, height, _] = all.level.size;
    Level::check_size([width, height, names.len() as u32])?;
    let (parts, rule) =
        if kind == SamplerKind::Cube { ("a cube map's faces", "equal squares") } else { ("layers", "of one size") };
    for name in &names[1..] {
        let mut next = file(reader, &reader.locate(name), kind)?;
        let [next_width, next_height, _] = next.level.size;
        if [next_width, next_height] != [width, height] || (kind == SamplerKind::Cube && width != height) {
            return Err(Error::input(format!(
                "{parts} must be {rule}, but `{name}` is {next_width}x{next_height} and the first is {width}x{height}"
            )));
        }
        if next.format != all.format {
            all = all.converted(Format::RGBA32F, |color| color);
            next = next.converted(Format::RGBA32F, |color| color);
        }
        all.level.words.extend(next.level.words);
        all.level.size[2] += 1;
    }
    Ok(all)
}
