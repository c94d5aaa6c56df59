//! What `check` reports.

use serde::Serialize;
use shadelab_base::{Error, Place, printable};

/// Something that is wrong with a scene or its shaders.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The file that it is in.
    pub file: String,
    /// The line there, counted from 1.
    pub line: Option<u32>,
    /// What is wrong.
    pub message: String,
    /// In how many pixels it happens; 0 for a finding that is not about pixels.
    pub pixels: usize,
    /// The first of them in reading order, from the top left.
    pub first_pixel: Option<[u32; 2]>,
    /// The pass that this pixel is in; none in a scene without passes.
    pub pass: Option<String>,
    /// For how many vertices or primitives it happens, before the fragment shader.
    pub vertices: usize,
    /// The text of the line.
    #[serde(skip)]
    pub text: String,
    #[serde(skip)]
    pub(crate) marked: Option<Spots>,
}

impl Finding {
    /// The pixels of the picture in which it happens, from the top left.
    pub fn marked_pixels(&self) -> impl Iterator<Item = [u32; 2]> {
        self.marked.iter().flat_map(Spots::pixels)
    }
}

impl From<Error> for Finding {
    fn from(error: Error) -> Self {
        let Place { file, line, text } = error.place().cloned().unwrap_or_default();
        Self {
            file,
            line,
            text,
            message: error.message().into(),
            pixels: 0,
            first_pixel: None,
            pass: None,
            vertices: 0,
            marked: None,
        }
    }
}

impl std::fmt::Display for Finding {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let count = match (self.first_pixel, self.vertices) {
            (Some([x, y]), _) => {
                let pass = self.pass.as_ref().map_or(String::new(), |pass| format!(" in `{}`", printable(pass)));
                format!(" ({} pixel{}, first at {x},{y}{pass})", self.pixels, if self.pixels == 1 { "" } else { "s" })
            }
            (_, 0) => String::new(),
            (_, vertices) => format!(" ({vertices} vert{})", if vertices == 1 { "ex" } else { "ices" }),
        };
        let place = (!self.file.is_empty()).then(|| Place {
            file: self.file.clone(),
            line: self.line,
            text: self.text.clone(),
        });
        Error::input(printable(&self.message) + &count).at(place).fmt(out)
    }
}

/// A set of pixels of a target, or of vertices.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spots {
    bits: Vec<u64>,
    /// The target's.
    size: [u32; 2],
}

impl Spots {
    pub fn new(size: [u32; 2]) -> Self {
        Self { bits: Vec::new(), size }
    }

    pub fn insert(&mut self, spot: u32) {
        self.bits.resize(self.bits.len().max(spot as usize / 64 + 1), 0);
        self.bits[spot as usize / 64] |= 1 << (spot % 64);
    }

    pub fn add(&mut self, other: &Self) {
        self.size = other.size;
        self.bits.resize(self.bits.len().max(other.bits.len()), 0);
        for (bits, other) in self.bits.iter_mut().zip(&other.bits) {
            *bits |= other;
        }
    }

    pub fn count(&self) -> usize {
        self.bits.iter().map(|bits| bits.count_ones() as usize).sum()
    }

    pub fn pixels(&self) -> impl Iterator<Item = [u32; 2]> {
        let words = self.bits.iter().zip((0u32..).step_by(64)).filter(|(bits, _)| **bits != 0);
        let spots = words
            .flat_map(|(&bits, first)| (0..64).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| first + bit));
        spots.map(|spot| [spot % self.size[0], self.size[1] - 1 - spot / self.size[0]])
    }
}
