//! The one error type, and how it is shown.

use std::fmt::{self, Write};

/// The result of anything in shadelab that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written.
    File,
    /// A scene, setting, model, picture or exercise is malformed or makes no sense.
    Input,
    /// A shader does not compile or link.
    Shader,
    /// The input is past one of the documented limits.
    Limit,
    /// The input is valid, but this back end cannot draw it.
    Unsupported,
    /// OpenGL or the display is missing, or failed.
    Device,
}

/// A file, and perhaps a line of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    /// The file's name, as it is shown to the user.
    pub file: String,
    /// The line, counted from 1.
    pub line: Option<u32>,
    /// That line's text; empty if there is none to show.
    pub text: String,
}

impl Place {
    /// A whole file.
    pub fn file(file: impl fmt::Display) -> Self {
        Self { file: file.to_string(), ..Self::default() }
    }

    /// Line `line`, counted from 1, of a file whose contents are `source`.
    pub fn line(file: impl fmt::Display, source: &str, line: u32) -> Self {
        Self::quoting(file, line, source.lines().nth((line as usize).saturating_sub(1)).unwrap_or_default())
    }

    pub(crate) fn quoting(file: impl fmt::Display, line: u32, text: &str) -> Self {
        Self { file: file.to_string(), line: Some(line), text: text.trim().chars().take(160).collect() }
    }

    /// The line that holds byte `offset` of `source`.
    pub fn offset(file: impl fmt::Display, source: &str, offset: usize) -> Self {
        Self::line(file, source, 1 + source.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u32)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&printable(&self.file))?;
        self.line.map_or(Ok(()), |line| write!(out, ":{line}"))
    }
}

/// A failure, or a warning. It is displayed as `FILE:LINE: message`, with the line's text below.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    place: Option<Box<Place>>,
}

impl Error {
    /// An error that has no place yet.
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string(), place: None }
    }

    /// An error of kind [`ErrorKind::Input`].
    pub fn input(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// Gives the error a place, unless it has one: the code nearest the fault knows best.
    #[must_use]
    pub fn at(mut self, place: impl Into<Option<Place>>) -> Self {
        self.place = self.place.or_else(|| place.into().map(Box::new));
        self
    }

    /// Puts `context: ` before the message.
    #[must_use]
    pub fn within(self, context: impl fmt::Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What went wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where it went wrong, if that is in a file.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(out, "{place}: ")?;
        }
        out.write_str(&printable(&self.message))?;
        match self.place() {
            Some(Place { line: Some(line), text, .. }) if !text.is_empty() => {
                write!(out, "\n{line:>5} | {}", printable(text))
            }
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

/// `text` with its control characters escaped, so that printing a user's file cannot drive the terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => shown.push(' '),
            _ if character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') => {
                write!(shown, "{}", character.escape_default()).expect("a string takes any text")
            }
            _ => shown.push(character),
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_file_line_and_text_with_control_characters_escaped() {
        let error = Error::input("bad \u{1b}[2J").at(Place::offset("a.toml", "x = 1\r\n  y = \u{7}\n", 9));
        assert_eq!(error.to_string(), "a.toml:2: bad \\u{1b}[2J\n    2 | y = \\u{7}");
    }
}
