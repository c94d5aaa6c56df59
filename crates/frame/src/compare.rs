//! How far two pictures are apart.

use crate::Image;
use shadelab_base::{Error, Result};

/// How much two pictures may differ and still match. The default is 0.5% of the pixels, by more than 2.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    /// A pixel differs when any channel is further apart than this, out of 255.
    pub channel: u8,
    /// The share of the pixels, from 0 to 1, that may differ.
    pub differing: f64,
}

impl Default for Tolerance {
    fn default() -> Self {
        Self { channel: 2, differing: 0.005 }
    }
}

/// What comparing two pictures found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// Whether they match within the tolerance.
    pub matches: bool,
    /// The share of the pixels that differ, from 0 to 1.
    pub differing: f64,
    /// The number of pixels that differ.
    pub differing_pixels: usize,
    /// The greatest difference in any channel of any pixel.
    pub max_difference: u8,
}

impl Image {
    /// Each pixel's greatest difference in any channel.
    fn differences(&self, other: &Self) -> Result<impl Iterator<Item = u8>> {
        if self.size() != other.size() {
            let [a, b] = self.size();
            let [c, d] = other.size();
            return Err(Error::input(format!("the pictures differ in size: {a}x{b} and {c}x{d}")));
        }
        let apart =
            |(a, b): (&[u8; 3], &[u8; 3])| a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]));
        Ok(self.pixels().iter().zip(other.pixels()).map(apart))
    }

    /// Compares with a picture of the same size.
    pub fn compare(&self, other: &Self, tolerance: Tolerance) -> Result<Comparison> {
        let tally =
            |(count, most): (usize, u8), apart: u8| (count + usize::from(apart > tolerance.channel), most.max(apart));
        let (differing_pixels, max_difference) = self.differences(other)?.fold((0, 0), tally);
        let differing = differing_pixels as f64 / self.pixels().len() as f64;
        Ok(Comparison { matches: differing <= tolerance.differing, differing, differing_pixels, max_difference })
    }

    /// For tests: asserts that this picture matches another within the default [`Tolerance`].
    ///
    /// # Panics
    /// If it does not, with the figures.
    #[track_caller]
    pub fn assert_matches(&self, expected: &Self) {
        let found = self.compare(expected, Tolerance::default()).unwrap_or_else(|error| panic!("{error}"));
        assert!(
            found.matches,
            "the pictures differ in {:.2}% of their pixels, by up to {}",
            found.differing * 100.0,
            found.max_difference
        );
    }

    /// This picture in dim grey, with the pixels that differ from red (a little) to yellow (a lot).
    pub fn difference(&self, other: &Self, tolerance: Tolerance) -> Result<Self> {
        let paint = |(apart, pixel): (u8, &[u8; 3])| match apart > tolerance.channel {
            true => [255, apart.saturating_mul(3), 40],
            false => [(pixel.iter().map(|&channel| u32::from(channel)).sum::<u32>() / 8) as u8 + 12; 3],
        };
        Ok(Self::new(self.size(), self.differences(other)?.zip(self.pixels()).map(paint).collect()))
    }
}
