//! The words of text formats. A cursor over bytes, rather than `lines` and `split`, lets a number be parsed where
//! it lies, and makes a continued line just another blank.

use shadelab_base::{Error, Place, is_odd_space, pasted};
use std::path::Path;

const CHUNK_BYTES: usize = 128 << 10;
/// Chunks that are read in parallel before their results are joined. Joining as it goes keeps the geometry from
/// being held twice, and stops early at an error or a limit.
pub const BATCH: usize = 64;

/// A file's text.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

/// An error and its offset in the text. Counting lines is left until it is known which error is shown.
pub struct Fault(Box<(Error, usize)>);

impl<'a> Source<'a> {
    pub fn place(self, offset: usize) -> Place {
        Place::offset(self.path.display(), self.text, offset)
    }

    pub fn error(self, fault: Fault) -> Error {
        let (error, offset) = *fault.0;
        error.at(self.place(offset))
    }

    pub fn scanner(self) -> Scanner<'a> {
        Scanner { text: self.text, at: 0, in_statement: false }
    }

    /// Scanners for stretches of whole statements, which can be read in parallel.
    pub fn chunks(self) -> Vec<Scanner<'a>> {
        let mut chunks = Vec::new();
        let mut cursor = self.scanner();
        while cursor.at < self.text.len() {
            let start = cursor.at;
            cursor.at = self.text.len().min(start + CHUNK_BYTES);
            loop {
                let end = cursor.line_end();
                cursor.at = cursor.after_line_end(end);
                if end == self.text.len() || !cursor.may_continue(end) {
                    break;
                }
            }
            chunks.push(Scanner { text: &self.text[..cursor.at], at: start, in_statement: false });
        }
        chunks
    }
}

/// A place in a text.
#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    /// From the start of the file, so that offsets are the file's, to the end of the chunk.
    text: &'a str,
    at: usize,
    in_statement: bool,
}

/// Control characters count as blanks, since old files end in NULs or a Ctrl-Z.
#[inline]
fn is_blank(character: char) -> bool {
    (character <= ' ' && character != '\n' && character != '\r') || is_odd_space(character)
}

/// Whether `word` is in a list of keywords, in any letter case.
#[inline]
pub fn is_one_of(word: &str, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// The warning for a line that starts with a word that its format does not have.
pub fn not_understood(word: &str) -> String {
    let cause = word.chars().find_map(pasted).map_or(String::new(), |cause| format!(": {cause}"));
    format!("`{word:.40}` is not understood, so lines that start with it are left out{cause}")
}

impl<'a> Scanner<'a> {
    pub fn offset(&self) -> usize {
        self.at
    }

    /// All that is still to be read.
    #[inline]
    pub fn remaining(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// Goes to the next statement and returns its first word.
    #[inline]
    pub fn statement(&mut self) -> Option<&'a str> {
        if self.next_statement() { self.word() } else { None }
    }

    /// Goes past what is left of this statement, and tells whether there is another.
    #[inline]
    pub fn next_statement(&mut self) -> bool {
        if self.in_statement && self.peek() != b'\n' {
            self.skip_statement();
        }
        self.in_statement = true;
        while !self.has_word() {
            self.at = if self.peek() == b'#' { self.line_end() } else { self.at + 1 };
            if self.at >= self.text.len() {
                self.at = self.text.len();
                return false;
            }
        }
        true
    }

    /// Skips blanks, and tells whether the statement goes on.
    #[inline]
    pub fn has_word(&mut self) -> bool {
        loop {
            match self.peek() {
                b'\n' | b'\r' | b'#' => return false,
                ..=b' ' => self.at += 1,
                b'\\' => match self.continuation() {
                    Some(next_line) => self.at = next_line,
                    None => return true,
                },
                0x80.. => match self.odd_space() {
                    Some(length) => self.at += length,
                    None => return true,
                },
                _ => return true,
            }
        }
    }

    #[inline]
    pub fn at_word_end(&self) -> bool {
        match self.peek() {
            ..=b' ' | b'#' => true,
            b'\\' => self.continuation().is_some(),
            0x80.. => self.odd_space().is_some(),
            _ => false,
        }
    }

    #[inline]
    pub fn word(&mut self) -> Option<&'a str> {
        self.has_word().then(|| {
            let start = self.at;
            while !self.at_word_end() {
                self.at += 1;
            }
            &self.text[start..self.at]
        })
    }

    /// Steps over `byte` if it is next.
    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        self.at += usize::from(found);
        found
    }

    /// Reads digits, if there are any. A value too large for any index comes back as another such value.
    #[inline]
    pub fn digits(&mut self) -> Option<u64> {
        let mut value = 0u64;
        let mut length = 0;
        for digit in self.remaining().iter().map(|byte| byte.wrapping_sub(b'0')).take_while(|&digit| digit < 10) {
            value = value.wrapping_mul(10).wrapping_add(digit.into());
            length += 1;
        }
        self.at += length;
        (length > 0).then_some(if length < 19 { value } else { 1 << 62 })
    }

    /// Reads the word that starts here, if it is a number. That may be NaN or infinite.
    #[inline]
    pub fn number(&mut self) -> Option<f64> {
        let text = self.remaining();
        let (number, length) = fast_float2::parse_partial(text).ok()?;
        self.at += length;
        // Microsoft's C library printed NaN and infinity as `1.#QNAN` and `1.#INF`, which look like comments.
        if self.peek() == b'#' && text[..length].ends_with(b"1.") {
            self.at += text[length..].iter().take_while(|&&byte| byte > b' ').count();
            return Some(f64::NAN);
        }
        self.at_word_end().then_some(number)
    }

    /// Fills `numbers` from the statement, which must have `least` of them, and returns how many it had room for.
    /// They are within the range of an `f32`.
    #[inline]
    pub fn numbers(&mut self, numbers: &mut [f64], least: usize) -> Result<usize, Fault> {
        let mut count = 0;
        while count < numbers.len() && self.has_word() {
            let start = *self;
            let Some(number) = self.number().filter(|&number| (number as f32).is_finite()) else {
                return Err(start.bad_word("is not a finite number"));
            };
            numbers[count] = number;
            count += 1;
        }
        if count < least {
            return Err(self.fault(Error::input(format!("too few numbers: {count}, where {least} are needed"))));
        }
        Ok(count)
    }

    /// The rest of the statement as a name, its words joined by single spaces unless it is all on one line.
    /// A `#` begins a comment only as a word of its own, since names like `Material #25` are common.
    pub fn name(&mut self) -> String {
        let mut name = String::new();
        loop {
            let gap = self.at;
            let is_comment = |rest: &[u8]| rest.get(1).is_none_or(|&byte| byte <= b' ');
            if !self.has_word() && (self.peek() != b'#' || is_comment(self.remaining())) {
                return name;
            }
            let gap = &self.text[gap..self.at];
            if !name.is_empty() {
                name += if gap.contains('\\') { " " } else { gap };
            }
            let start = self.at;
            while self.eat(b'#') || !self.at_word_end() && self.word().is_some() {}
            name += &self.text[start..self.at];
        }
    }

    /// An error on the line being read.
    #[cold]
    pub fn fault(&self, error: Error) -> Fault {
        Fault(Box::new((error, self.at)))
    }

    /// An error that quotes the word that starts here.
    #[cold]
    pub fn bad_word(&self, complaint: &str) -> Fault {
        let word: String = self.text[self.at..].chars().take_while(|&character| character > ' ').take(40).collect();
        let cause = word.chars().filter(|&character| !is_odd_space(character)).find_map(pasted);
        let cause = cause.map_or(String::new(), |cause| format!(": {cause}"));
        self.fault(Error::input(format!("`{word}` {complaint}{cause}")))
    }

    /// The length of the character here, if it is a no-break space or the like.
    #[cold]
    fn odd_space(&self) -> Option<usize> {
        let character = self.text.get(self.at..)?.chars().next()?;
        is_odd_space(character).then(|| character.len_utf8())
    }

    /// The next byte. The text ends as if with a line break.
    #[inline]
    fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(b'\n')
    }

    fn line_end(&self) -> usize {
        memchr::memchr2(b'\n', b'\r', self.remaining()).map_or(self.text.len(), |length| self.at + length)
    }

    fn after_line_end(&self, end: usize) -> usize {
        self.text.len().min(end + 1 + usize::from(self.text.as_bytes()[end..].starts_with(b"\r\n")))
    }

    /// Whether the line that ends at `end` ends in a backslash, though perhaps in a comment.
    fn may_continue(&self, end: usize) -> bool {
        let line = &self.text[..end];
        line.strip_suffix('\r').unwrap_or(line).trim_end_matches(is_blank).ends_with('\\')
    }

    /// Where the next line starts, if the backslash here is the last thing on this one.
    #[cold]
    fn continuation(&self) -> Option<usize> {
        let end = self.text.len() - self.text[self.at + 1..].trim_start_matches(is_blank).len();
        matches!(self.text.as_bytes().get(end), None | Some(b'\n' | b'\r')).then(|| self.after_line_end(end))
    }

    fn skip_statement(&mut self) {
        let end = self.line_end();
        if self.may_continue(end) {
            while self.word().is_some() {}
        } else {
            self.at = end;
        }
    }
}
