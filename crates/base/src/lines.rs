//! Finding many places in one text, without counting its lines again for each.

use crate::Place;
use std::fmt::Display;

/// Where each line of a text starts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LineIndex {
    /// Of all lines but the first.
    starts: Vec<usize>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let line_end = if text.contains('\n') { '\n' } else { '\r' };
        Self { starts: text.match_indices(line_end).map(|(end, _)| end + 1).collect() }
    }

    /// As [`Place::line`], for the `text` that was indexed.
    pub fn line(&self, file: impl Display, text: &str, line: u32) -> Place {
        let start_of = |line: u32| match line.checked_sub(2) {
            Some(index) => self.starts.get(index as usize).copied().unwrap_or(text.len()),
            None => 0,
        };
        Place::quoting(file, line, &text[start_of(line)..start_of(line + 1)])
    }

    /// As [`Place::offset`], for the `text` that was indexed.
    pub fn offset(&self, file: impl Display, text: &str, offset: usize) -> Place {
        self.line(file, text, 1 + self.starts.partition_point(|&start| start <= offset) as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_places_that_counting_finds() {
        let text = "one\r\n\n  three\nfour";
        for offset in 0..=text.len() {
            assert_eq!(LineIndex::new(text).offset("a", text, offset), Place::offset("a", text, offset));
        }
    }
}
