//! An animation as a looping GIF.

use super::{Clip, pipeline};
use rustc_hash::FxHashMap;
use shadelab::{Image, Result};
use std::io::Write;

/// Viewers slow a GIF down if a frame lasts less than two hundredths of a second.
const FASTEST: f64 = 50.0;
/// The palette of a large picture is trained on one pixel in this many.
const SAMPLING: i32 = 20;

pub(super) fn encode(
    clip: &Clip,
    draw: &mut dyn FnMut(usize) -> Result<Image>,
    out: &mut (dyn Write + Send),
) -> Result<()> {
    if clip.fps > FASTEST {
        return Err(clip.failed(format!("a GIF plays at most {FASTEST} frames a second; an animated .png plays more")));
    }
    let [Ok(width), Ok(height)] = clip.size.map(u16::try_from) else {
        return Err(clip.failed("a GIF is at most 65,535 pixels wide"));
    };
    let mut gif = gif::Encoder::new(out, width, height, &[]).map_err(|cause| clip.failed(cause))?;
    gif.set_repeat(gif::Repeat::Infinite).map_err(|cause| clip.failed(cause))?;
    // Delays are whole hundredths, so each makes up for the rounding of those before.
    let hundredths = |frame: usize| (frame as f64 * 100.0 / clip.fps).round();
    let compress = |frame: usize, image: Image| {
        let mut compressed = with_palette(&image);
        compressed.delay = (hundredths(frame + 1) - hundredths(frame)) as u16;
        compressed.make_lzw_pre_encoded();
        compressed
    };
    let write = |frame| gif.write_lzw_pre_encoded_frame(&frame).map_err(|cause| clip.failed(cause));
    pipeline(clip.frames.clone(), draw, compress, write)?;
    gif.into_inner().map(drop).map_err(|cause| clip.failed(cause))
}

/// A picture in 256 colours. Finding the nearest is slow, and a rendered picture repeats its colours, so each is
/// found once.
fn with_palette(image: &Image) -> gif::Frame<'static> {
    let rgba = Vec::from_iter(image.pixels().iter().map(|&[red, green, blue]| [red, green, blue, 255]));
    let sampling = (rgba.len() as i32 / 20_000).clamp(1, SAMPLING);
    let palette = color_quant::NeuQuant::new(sampling, 256, rgba.as_flattened());
    let mut nearest = FxHashMap::default();
    let index =
        |color: &[u8; 4]| *nearest.entry(u32::from_le_bytes(*color)).or_insert_with(|| palette.index_of(color) as u8);
    let indices = Vec::from_iter(rgba.iter().map(index));
    let [width, height] = image.size().map(|side| side as u16);
    gif::Frame::from_palette_pixels(width, height, indices, palette.color_map_rgb(), None)
}
