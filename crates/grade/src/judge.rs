//! Decides whether two pictures of a view show the same answer.
//!
//! Right answers differ by rounding, which moves a colour by a step or two, and now and then puts a pixel on the
//! other side of an edge. So a few pixels may differ. But a share alone would let a missing highlight pass, since
//! that is a few pixels too. What tells them apart is where they are: rounding flips pixels only along edges that
//! both pictures have, in a line one pixel wide.

use shadelab_frame::{Image, Tolerance};

/// A difference past this, out of 255, is plain to see.
const STRONG: u8 = 16;

/// What a view looks like where the student has no part in it.
pub(crate) struct Backdrop {
    pub background: [u8; 3],
    /// The view without what the submitted shaders draw.
    pub picture: Image,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdict {
    pub matches: bool,
    /// The share that differs of the pixels that the submitted shaders draw in either picture.
    pub differing: f64,
}

fn apart(a: [u8; 3], b: [u8; 3]) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

/// The height of the greatest step between a pixel and its neighbours. An even slope, however steep, has none.
fn step_at(picture: &Image, x: u32, y: u32) -> i32 {
    let [width, height] = picture.size();
    let pixel = |right: i32, down: i32| {
        picture.pixel(x.saturating_add_signed(right).min(width - 1), y.saturating_add_signed(down).min(height - 1))
    };
    let mut greatest = 0;
    for (right, down) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
        let line = [pixel(-right, -down), pixel(0, 0), pixel(right, down)];
        for channel in 0..3 {
            let [before, here, after] = line.map(|pixel| i32::from(pixel[channel]));
            greatest = greatest.max((before + after - 2 * here).abs());
        }
    }
    greatest
}

/// Whether both pictures have an edge at a pixel that is high enough to account for their difference there.
fn is_on_edge(a: &Image, b: &Image, x: u32, y: u32) -> bool {
    let difference = apart(a.pixel(x, y), b.pixel(x, y)).max(STRONG);
    2 * step_at(a, x, y).min(step_at(b, x, y)) >= i32::from(difference)
}

/// Whether the two by two pixels from `x`, `y` all differ by twice what is strong. No edge's pixels do.
fn starts_a_blot(a: &Image, b: &Image, x: u32, y: u32) -> bool {
    let [width, height] = a.size();
    let differs = |(x, y): (u32, u32)| x < width && y < height && apart(a.pixel(x, y), b.pixel(x, y)) > 2 * STRONG;
    [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)].into_iter().all(differs)
}

pub(crate) fn judge(a: &Image, b: &Image, backdrop: &Backdrop) -> Verdict {
    let tolerance = Tolerance::default();
    let [width, _] = a.size();
    let mut covered = 0u32;
    let mut drawn = 0u32;
    let mut differing = 0u32;
    let mut differing_off_edges = 0u32;
    let mut is_plain_to_see = false;
    for (((&first, &second), &behind), index) in
        a.pixels().iter().zip(b.pixels()).zip(backdrop.picture.pixels()).zip(0..)
    {
        covered += u32::from(first != backdrop.background || second != backdrop.background);
        drawn += u32::from(first != behind || second != behind);
        let difference = apart(first, second);
        if difference <= tolerance.channel {
            continue;
        }
        differing += 1;
        if !is_plain_to_see {
            let x = index % width;
            let y = index / width;
            let is_on_edge = is_on_edge(a, b, x, y);
            differing_off_edges += u32::from(!is_on_edge);
            is_plain_to_see = (difference > STRONG && !is_on_edge) || starts_a_blot(a, b, x, y);
        }
    }
    let is_few = |count: u32, among: u32| f64::from(count) <= tolerance.differing * f64::from(among);
    Verdict {
        matches: !is_plain_to_see && is_few(differing_off_edges, drawn) && is_few(differing, covered),
        differing: f64::from(differing) / f64::from(drawn.max(1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FLOOR: u8 = 90;

    fn picture(grey: impl Fn(f32, f32) -> u8) -> Image {
        Image::new([200, 200], (0..40_000).map(|index| [grey((index % 200) as f32, (index / 200) as f32); 3]).collect())
    }

    /// A shaded disc on the floor, with its centre at `centre`, 100.
    fn disc(centre: f32, x: f32, y: f32) -> u8 {
        if (x - centre).hypot(y - 100.0) < 10.0 { (x + 80.0) as u8 } else { FLOOR }
    }

    fn passes(answer: impl Fn(f32, f32) -> u8) -> bool {
        let backdrop = Backdrop { background: [0; 3], picture: picture(|_, _| FLOOR) };
        judge(&picture(|x, y| disc(100.0, x, y)), &picture(answer), &backdrop).matches
    }

    #[test]
    fn rounding_and_flipped_edge_pixels_pass() {
        assert!(passes(|x, y| disc(100.0, x, y) + 2));
        assert!(passes(|x, y| disc(100.2, x, y)));
    }

    #[test]
    fn one_bright_pixel_fails() {
        assert!(!passes(|x, y| if (x, y) == (101.0, 99.0) { 255 } else { disc(100.0, x, y) }));
    }

    #[test]
    fn a_faint_difference_is_not_diluted_by_the_floor() {
        assert!(!passes(|x, y| disc(100.0, x, y) + if (x - 100.0).hypot(y - 100.0) < 4.0 { 5 } else { 0 }));
    }
}
