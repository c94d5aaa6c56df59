//! An animation as a looping animated PNG.

use super::{Clip, output, pipeline};
use shadelab::{Error, Image, Result};
use std::io::Write;
use std::sync::{Condvar, Mutex};

/// Browsers take a delay in whole milliseconds, and play one of 10 or less as 100.
const FASTEST_IN_BROWSERS: f64 = 1000.0 / 11.0;

/// A frame's delay in seconds, as the nearest fraction of two 16-bit numbers.
fn delay(fps: f64) -> Option<(u16, u16)> {
    let fraction = |numerator: u16| {
        let denominator = (f64::from(numerator) * fps).round();
        (1.0..=f64::from(u16::MAX)).contains(&denominator).then_some((numerator, denominator as u16))
    };
    let error = |&(numerator, denominator): &(u16, u16)| (f64::from(denominator) / f64::from(numerator) - fps).abs();
    (1..=u16::MAX).filter_map(fraction).min_by(|a, b| error(a).total_cmp(&error(b)))
}

pub(super) fn encode(
    clip: &Clip,
    draw: &mut dyn FnMut(usize) -> Result<Image>,
    out: &mut (dyn Write + Send),
) -> Result<()> {
    let (numerator, denominator) = delay(clip.fps)
        .ok_or_else(|| clip.failed(format!("an animated PNG cannot have {} frames a second", clip.fps)))?;
    if clip.fps > FASTEST_IN_BROWSERS {
        output::warning(&Error::input(
            "web browsers play an animated PNG of more than 90 frames a second at 10; for them, use --fps 90 or less",
        ));
    }
    let mut encoder = shadelab_frame::png_encoder(clip.size, out);
    encoder.set_animated(clip.frames.len() as u32, 0).map_err(|cause| clip.failed(cause))?;
    encoder.set_frame_delay(numerator, denominator).map_err(|cause| clip.failed(cause))?;
    let writer = encoder.write_header().map_err(|cause| clip.failed(cause))?;
    // One writer holds the whole file's state, so frames take turns at it.
    let shared = Mutex::new((clip.frames.start, writer));
    let changed = Condvar::new();
    let compress = |frame: usize, image: Image| {
        let waiting = shared.lock().expect("no encoder panics");
        let mut turn = changed.wait_while(waiting, |(next, _)| *next != frame).expect("no encoder panics");
        let (next, writer) = &mut *turn;
        *next += 1;
        changed.notify_all();
        writer.write_image_data(image.pixels().as_flattened())
    };
    pipeline(clip.frames.clone(), draw, compress, |written| written.map_err(|cause| clip.failed(cause)))?;
    let (_, writer) = shared.into_inner().expect("no encoder panics");
    writer.finish().map_err(|cause| clip.failed(cause))
}

#[cfg(test)]
mod tests {
    use super::delay;

    #[test]
    fn a_delay_is_the_exact_fraction_in_its_lowest_terms() {
        assert_eq!([120.0, 29.97, 0.0002].map(delay), [(1, 120), (100, 2997), (5000, 1)].map(Some));
        assert_eq!(delay(1e6), None);
    }
}
