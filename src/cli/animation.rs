//! Animations: GIF, animated PNG and numbered frames.
//!
//! Frames are encoded on other threads while the next ones are drawn, and only a few are in memory at once.

use super::input::positive;
use super::output;
use shadelab::{Error, Image, Result};
use shadelab_base::{files, limits};
use std::collections::VecDeque;
use std::io::{BufWriter, Seek, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Viewers slow a GIF down if a frame lasts less than two hundredths of a second.
const FASTEST_GIF: f64 = 50.0;
/// The palette of a large picture is trained on one pixel in this many.
const GIF_SAMPLING: i32 = 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Animation")]
pub struct Timing {
    /// Render this long an animation, to a .gif, a .png, or numbered files like frame-{frame:4}.png
    #[arg(long, value_name = "SECONDS", value_parser = positive)]
    duration: Option<f64>,
    /// Frames per second
    #[arg(long, default_value_t = 30.0, value_parser = positive, requires = "duration")]
    fps: f64,
    /// Render only frames A up to but not including B, counted from 0; A..=B includes it
    #[arg(long, value_name = "A..B", value_parser = range, requires = "duration")]
    frames: Option<Range<usize>>,
}

fn range(text: &str) -> Result<Range<usize>, &'static str> {
    let read = |(start, end): (&str, &str)| {
        let end = match end.strip_prefix('=') {
            Some(last) => last.parse::<usize>().ok()?.checked_add(1)?,
            None => {
                if end.is_empty() {
                    usize::MAX
                } else {
                    end.parse().ok()?
                }
            }
        };
        Some(if start.is_empty() { 0 } else { start.parse().ok()? }..end)
    };
    text.split_once("..")
        .and_then(read)
        .filter(|range| !range.is_empty())
        .ok_or("expected a first frame and a later end, as in 0..30")
}

/// A frame's own file, if `pattern` holds `{frame}` or `{frame:DIGITS}`.
fn numbered(pattern: &Path, frame: usize) -> Option<PathBuf> {
    let (before, rest) = pattern.to_str()?.split_once("{frame")?;
    let (width, after) = rest.split_once('}')?;
    let width = if width.is_empty() { 0 } else { width.strip_prefix(':')?.parse::<u8>().ok()?.into() };
    Some(format!("{before}{frame:0width$}{after}").into())
}

/// A picture in 256 colours. Finding the nearest is slow, and a rendered picture repeats its colours, so each is found once.
fn with_palette(image: &Image) -> gif::Frame<'static> {
    let rgba = Vec::from_iter(image.pixels().iter().map(|&[red, green, blue]| [red, green, blue, 255]));
    let (mut nearest, [width, height]) = (rustc_hash::FxHashMap::default(), image.size().map(|side| side as u16));
    let sampling = (rgba.len() as i32 / 20_000).clamp(1, GIF_SAMPLING);
    let palette = color_quant::NeuQuant::new(sampling, 256, rgba.as_flattened());
    let indices = Vec::from_iter(
        rgba.iter()
            .map(|color| *nearest.entry(u32::from_le_bytes(*color)).or_insert_with(|| palette.index_of(color) as u8)),
    );
    gif::Frame::from_palette_pixels(width, height, indices, palette.color_map_rgb(), None)
}

/// Draws each frame on this thread, encodes it on another, and passes the results on in order.
fn pipeline<T: Send>(
    frames: Range<usize>,
    mut draw: impl FnMut(usize) -> Result<Image>,
    encode: impl Fn(usize, Image) -> T + Sync,
    mut write: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let (bar, encode) = (output::progress(frames.len(), "frames"), &encode);
    std::thread::scope(|scope| {
        let mut pending = VecDeque::new();
        for frame in frames.clone() {
            let image = draw(frame)?;
            pending.push_back(scope.spawn(move || encode(frame, image)));
            let keep = if frame + 1 == frames.end { 0 } else { rayon::current_num_threads().min(8) };
            for encoding in pending.drain(..pending.len().saturating_sub(keep)) {
                write(encoding.join().expect("an encoder does not panic"))?;
                bar.inc(1);
            }
        }
        Ok(())
    })
}

impl Timing {
    pub fn is_animation(&self) -> bool {
        self.duration.is_some()
    }

    fn frames(&self) -> Result<Range<usize>> {
        let count = ((self.duration.unwrap_or(0.0) * self.fps).round() as usize).max(1);
        limits::FRAMES.check(count)?;
        let part = self.frames.clone().unwrap_or(0..count);
        if part.start >= count {
            return Err(Error::input(format!(
                "the animation has {count} frames, counted from 0, so none is number {}",
                part.start
            )));
        }
        Ok(part.start..part.end.min(count))
    }

    /// Writes the animation. `draw` gives the picture some seconds after the start.
    pub fn export(&self, path: &Path, size: [u32; 2], mut draw: impl FnMut(f64) -> Result<Image>) -> Result<()> {
        let (frames, draw) = (self.frames()?, |frame: usize| draw(frame as f64 / self.fps));
        if let Some((first, last)) = numbered(path, frames.start).zip(numbered(path, frames.end - 1)) {
            pipeline(
                frames,
                draw,
                |frame, image| image.save(numbered(path, frame).unwrap_or_default()),
                |saved| saved,
            )?;
            output::wrote(format!("{} to {}", first.display(), last.display()));
            return Ok(());
        }
        // The file is made without a name, so that not even a killed run leaves anything behind.
        let (to_output, fail) =
            (path.as_os_str() == "-", |cause: &dyn std::fmt::Display| files::failed("write", path, cause));
        let folder = if to_output { std::env::temp_dir() } else { path.parent().unwrap_or(path).join(".") };
        let mut draft = tempfile::tempfile_in(folder).map_err(|cause| files::write_failed(path, &cause))?;
        let mut out = BufWriter::new(&draft);
        match if to_output { "png".into() } else { files::extension(path) }.as_str() {
            "gif" if self.fps > FASTEST_GIF => {
                return Err(fail(&format!(
                    "a GIF plays at most {FASTEST_GIF} frames a second; an animated .png has no such limit"
                )));
            }
            "gif" => {
                let [width, height] = size.map(|side| side as u16);
                let mut gif = gif::Encoder::new(&mut out, width, height, &[]).map_err(|cause| fail(&cause))?;
                gif.set_repeat(gif::Repeat::Infinite).map_err(|cause| fail(&cause))?;
                // Delays are whole hundredths, so each makes up for the rounding of those before.
                let hundredths = |frame: usize| (frame as f64 * 100.0 / self.fps).round();
                let encode = |frame: usize, image: Image| {
                    let mut encoded = with_palette(&image);
                    encoded.delay = (hundredths(frame + 1) - hundredths(frame)) as u16;
                    encoded.make_lzw_pre_encoded();
                    encoded
                };
                pipeline(frames, draw, encode, |frame| {
                    gif.write_lzw_pre_encoded_frame(&frame).map_err(|cause| fail(&cause))
                })?;
                gif.into_inner().map_err(|cause| fail(&cause))?;
            }
            "png" | "apng" => {
                let mut encoder = shadelab_frame::png_encoder(size, &mut out);
                let scale = (f64::from(u16::MAX) / self.fps.max(1.0)).floor().clamp(1.0, 1000.0);
                let timed = encoder
                    .set_animated(frames.len() as u32, 0)
                    .and_then(|()| encoder.set_frame_delay(scale as u16, (self.fps * scale).round().max(1.0) as u16));
                let png =
                    std::sync::Mutex::new(timed.and_then(|()| encoder.write_header()).map_err(|cause| fail(&cause))?);
                // One writer holds the whole file's state, so frames take turns at it.
                let (turn, changed) = (std::sync::Mutex::new(frames.start), std::sync::Condvar::new());
                let encode = |frame: usize, image: Image| {
                    let mut turn = changed
                        .wait_while(turn.lock().expect("no encoder panics"), |turn| *turn != frame)
                        .expect("no encoder panics");
                    *turn += 1;
                    changed.notify_all();
                    png.lock().expect("no encoder panics").write_image_data(image.pixels().as_flattened())
                };
                pipeline(frames, draw, encode, |written| written.map_err(|cause| fail(&cause)))?;
                png.into_inner().expect("no encoder panics").finish().map_err(|cause| fail(&cause))?;
            }
            _ => {
                return Err(fail(
                    &"an animation's name ends in .gif or .png, or holds a number, as in frame-{frame:4}.png",
                ));
            }
        }
        out.into_inner().map_err(|cause| fail(&cause))?;
        let mut copy = |out: &mut dyn Write| {
            draft.rewind().and_then(|()| std::io::copy(&mut draft, out)).map(drop).map_err(|cause| fail(&cause))
        };
        if to_output {
            copy(&mut std::io::stdout().lock())
        } else {
            files::write_with(path, copy).map(|()| output::wrote(path.display()))
        }
    }
}
