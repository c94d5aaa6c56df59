//! Animations: GIF, animated PNG and numbered frames.
//!
//! Frames are encoded on other threads while the next ones are drawn, and only a few are in memory at once.

mod apng;
mod gif;

use super::input::positive;
use super::output;
use super::painter::{Painter, Picture};
use shadelab::{Error, Result};
use shadelab_base::outputs::Outputs;
use shadelab_base::{files, limits};
use shadelab_frame::PictureFile;
use std::collections::VecDeque;
use std::io::{BufWriter, Seek, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// What an encoder is asked for.
struct Clip<'a> {
    path: &'a Path,
    size: [u32; 2],
    fps: f64,
    frames: Range<usize>,
}

impl Clip<'_> {
    fn failed(&self, cause: impl std::fmt::Display) -> Error {
        files::failed("write", self.path, cause)
    }
}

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

/// Draws each frame on this thread, encodes it on another, and passes the results on in order.
fn pipeline<P: Send, T: Send>(
    frames: Range<usize>,
    mut draw: impl FnMut(usize) -> Result<P>,
    encode: impl Fn(usize, P) -> T + Sync,
    mut write: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let bar = output::progress(frames.len(), "frames");
    let encode = &encode;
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

    /// Writes the animation.
    pub fn export(&self, outputs: &mut Outputs, path: &Path, painter: &mut Painter) -> Result<()> {
        let mut clip = Clip { path, size: [0; 2], fps: self.fps, frames: self.frames()? };
        if numbered(path, 0).is_some() {
            return export_numbered(outputs, &clip, painter);
        }
        let is_standard_output = path.as_os_str() == "-";
        let encode = match files::extension(path).as_str() {
            "gif" => gif::encode,
            "png" | "apng" => apng::encode,
            _ if is_standard_output => apng::encode,
            _ => {
                return Err(clip
                    .failed("an animation's name ends in .gif or .png, or holds a number, as in frame-{frame:4}.png"));
            }
        };
        let file = if is_standard_output { None } else { Some(outputs.claim(path)?) };
        let mut scratch = match &file {
            Some(file) => file.scratch()?,
            None => tempfile::tempfile().map_err(|cause| clip.failed(cause))?,
        };
        // Only a picture tells the size of a target or a pass.
        let first = painter.image(clip.frames.start as f64 / self.fps)?;
        clip.size = first.size();
        let mut first = Some(first);
        let mut draw = |frame: usize| first.take().map_or_else(|| painter.image(frame as f64 / self.fps), Ok);
        let mut out = BufWriter::new(&scratch);
        encode(&clip, &mut draw, &mut out)?;
        out.into_inner().map_err(|cause| clip.failed(cause))?;
        let mut copy = |out: &mut dyn Write| scratch.rewind().and_then(|()| std::io::copy(&mut scratch, out)).map(drop);
        match file {
            Some(file) => file.write_with(copy).map(|()| output::wrote(path.display())),
            None => copy(&mut std::io::stdout().lock()).map_err(|cause| clip.failed(cause)),
        }
    }
}

fn export_numbered(outputs: &mut Outputs, clip: &Clip, painter: &mut Painter) -> Result<()> {
    let claim = |frame| PictureFile::claim(outputs, &numbered(clip.path, frame).expect("the name holds a number"));
    let files = clip.frames.clone().map(claim).collect::<Result<Vec<_>>>()?;
    let file = |frame: usize| &files[frame - clip.frames.start];
    let draw = |frame: usize| painter.picture_for(file(frame), frame as f64 / clip.fps);
    let save = |frame: usize, picture: Picture| picture.write(file(frame));
    pipeline(clip.frames.clone(), draw, save, |saved| saved)?;
    output::wrote(format!("{} to {}", files[0].path().display(), files[files.len() - 1].path().display()));
    Ok(())
}
