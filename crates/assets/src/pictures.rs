//! Texels from picture files, glman's raw files and Shadertoy's volumes.

use image::ColorType;
use shadelab_base::{Error, Place, Result, files};
use shadelab_frame::{Format, Level, decode_picture};
use shadelab_glsl::spirv::SamplerKind;
use std::path::Path;

/// A level that is either [`Format::RGBA8`] or [`Format::RGBA32F`].
pub(crate) struct Decoded {
    pub format: Format,
    pub level: Level,
}

impl Decoded {
    pub fn flip(&mut self) {
        let [width, height, _] = self.level.size.map(|side| side as usize);
        let row = width * self.format.words();
        for layer in self.level.words.chunks_mut(row * height) {
            let (low, high) = layer.split_at_mut(height / 2 * row);
            for (low, high) in low.chunks_mut(row).zip(high.rchunks_mut(row)) {
                low.swap_with_slice(high);
            }
        }
    }

    /// The same colours in another format, after a change to each.
    pub fn converted(&self, format: Format, change: impl Fn([f32; 4]) -> [f32; 4]) -> Self {
        let mut words = Vec::new();
        for texel in self.level.words.chunks(self.format.words()) {
            words.extend(&format.encode(change(self.format.decode(texel)))[..format.words()]);
        }
        Self { format, level: Level { size: self.level.size, words } }
    }
}

pub(crate) fn is_named_picture(path: &Path) -> bool {
    shadelab_frame::PICTURE_EXTENSIONS.contains(&files::extension(path).as_str())
}

/// A picture's top is at t = 1, except on a cube map's face.
pub(crate) fn decode(bytes: &[u8], path: &Path, kind: SamplerKind) -> Result<Decoded> {
    if let Some(rest) = bytes.strip_prefix(b"BIN\0") {
        return volume(rest).map_err(|error| error.at(Place::file(path.display())));
    }
    match raw(bytes, if kind == SamplerKind::D3 { 3 } else { 2 }) {
        Ok(decoded) => return Ok(decoded),
        Err(error) if kind == SamplerKind::D3 || (!is_named_picture(path) && bytes.get(2..4) == Some(&[0, 0])) => {
            return Err(error.at(Place::file(path.display())));
        }
        Err(_) => {}
    }
    let picture = decode_picture(bytes, path)?;
    let size = [picture.width(), picture.height(), 1];
    let mut decoded = if matches!(picture.color(), ColorType::L8 | ColorType::La8 | ColorType::Rgb8 | ColorType::Rgba8)
    {
        let words = picture.into_rgba8().as_chunks().0.iter().map(|&rgba| u32::from_le_bytes(rgba)).collect();
        Decoded { format: Format::RGBA8, level: Level { size, words } }
    } else {
        let words = picture.into_rgba32f().into_raw().into_iter().map(f32::to_bits).collect();
        Decoded { format: Format::RGBA32F, level: Level { size, words } }
    };
    if kind != SamplerKind::Cube {
        decoded.flip();
    }
    Ok(decoded)
}

/// glman's format: the sizes, then RGBA as bytes or as floats, which only the length tells apart.
fn raw(bytes: &[u8], dimensions: usize) -> Result<Decoded> {
    let parts = bytes.as_chunks::<4>().0.split_at_checked(dimensions);
    let (header, body) = parts.ok_or_else(|| Error::input("this is too short for a raw texture"))?;
    let size = [0, 1, 2].map(|axis| header.get(axis).map_or(1, |&side| u32::from_le_bytes(side)));
    let count = Level::check_size(size)?;
    let fits = |format: &Format| count > 0 && body.len() / format.words() >= count;
    let too_short = || Error::input(format!("a raw texture of {count} texels cannot be in {} bytes", bytes.len()));
    let format = [Format::RGBA32F, Format::RGBA8].into_iter().find(fits).ok_or_else(too_short)?;
    let words = body[..count * format.words()].iter().map(|&word| u32::from_le_bytes(word)).collect();
    Ok(Decoded { format, level: Level { size, words } })
}

/// Shadertoy's format after its signature: three sizes, a byte for the channels, one for the layout, 16 bits that
/// are 0 for bytes and 10 for floats, and the texels.
fn volume(bytes: &[u8]) -> Result<Decoded> {
    let cut_off = || Error::input("this volume is cut off");
    let (header, body) = bytes.split_first_chunk::<16>().ok_or_else(cut_off)?;
    let words = header.as_chunks::<4>().0;
    let size = [0, 1, 2].map(|axis| u32::from_le_bytes(words[axis]));
    let count = Level::check_size(size)?;
    let (channels, format, width) = match words[3] {
        [channels @ 1..=4, _, 0, 0] if count > 0 => (usize::from(channels), Format::RGBA8, 1),
        [channels @ 1..=4, _, 10, 0] if count > 0 => (usize::from(channels), Format::RGBA32F, 4),
        _ => return Err(Error::input("a volume has to hold texels of 1 to 4 bytes or floats")),
    };
    let mut words = Vec::new();
    for texel in body.get(..count * channels * width).ok_or_else(cut_off)?.chunks(channels * width) {
        let mut color = [0.0, 0.0, 0.0, 1.0];
        for (channel, bytes) in color.iter_mut().zip(texel.chunks(width)) {
            *channel = bytes.try_into().map_or(f32::from(bytes[0]) / 255.0, f32::from_le_bytes);
        }
        words.extend(&format.encode(color)[..format.words()]);
    }
    Ok(Decoded { format, level: Level { size, words } })
}
