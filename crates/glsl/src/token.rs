//! GLSL as tokens that keep their lines, so that translation can edit a shader without moving any.

use std::ops::Range;

/// A word, a number or an operator. One that translation adds may hold any text without a line break.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub text: String,
    pub line: u32,
}

impl Token {
    pub fn is_word(&self) -> bool {
        is_word(&self.text)
    }

    /// Another token for the same line.
    pub fn beside(&self, text: impl Into<String>) -> Self {
        Self { text: text.into(), line: self.line }
    }
}

pub(crate) fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

/// Cuts a line into tokens and single blanks, which joined give the line again.
pub(crate) fn pieces(mut rest: &str) -> impl Iterator<Item = &str> {
    const OPERATORS: &str = "<<= >>= ++ -- << >> <= >= == != && || ^^ += -= *= /= %= &= |= ^= ##";
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let bytes = rest.as_bytes();
        let in_word = |at: usize| bytes[at].is_ascii_alphanumeric() || bytes[at] == b'_';
        let in_exponent =
            |at: usize| b"+-".contains(&bytes[at]) && b"eE".contains(&bytes[at - 1]) && bytes[1] | 32 != b'x';
        let run = |goes_on: &dyn Fn(usize) -> bool| (1..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len());
        let length = if first.is_ascii_digit() || (first == '.' && bytes.get(1).is_some_and(u8::is_ascii_digit)) {
            run(&|at| in_word(at) || bytes[at] == b'.' || in_exponent(at))
        } else if in_word(0) {
            run(&in_word)
        } else if "<>+-=!&|^*/%#".contains(first) {
            OPERATORS.split(' ').find(|operator| rest.starts_with(operator)).map_or(1, str::len)
        } else {
            first.len_utf8()
        };
        let piece;
        (piece, rest) = rest.split_at(length);
        Some(piece)
    })
}

/// The tokens of a preprocessed text.
pub(crate) fn tokenize(text: &str) -> Vec<Token> {
    let lines = text.lines().zip(1..).filter(|(text, _)| !text.trim_start().starts_with('#'));
    let tokens = |(text, line)| {
        pieces(text).filter(|piece| !piece.trim().is_empty()).map(move |text| Token { text: text.into(), line })
    };
    lines.flat_map(tokens).collect()
}

/// The tokens as core GLSL of a version, each on its line.
pub(crate) fn print(version: u32, tokens: &[Token]) -> String {
    let mut text = format!("#version {version} core");
    let mut line = 1;
    for token in tokens {
        text.extend((line..token.line).map(|_| '\n'));
        line = line.max(token.line);
        text.extend([&token.text, " "]);
    }
    text + "\n"
}

/// The text of the token at `index`, or nothing past either end.
pub(crate) fn text_at(tokens: &[Token], index: usize) -> &str {
    tokens.get(index).map_or("", |token| &token.text)
}

/// How a token changes the depth of brackets.
pub(crate) fn nesting(text: &str) -> isize {
    match text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// The first token from `start` on that is one of `stops` outside any brackets, or that closes an outer bracket.
pub(crate) fn find_outside_brackets(tokens: &[Token], start: usize, stops: &[&str]) -> usize {
    let mut depth = 0;
    let ends = |&index: &usize| {
        let text = text_at(tokens, index);
        let stop = depth == 0 && stops.contains(&text);
        depth += nesting(text);
        stop || depth < 0
    };
    (start..tokens.len()).find(ends).unwrap_or(tokens.len())
}

/// The bracket that closes the one at `open`.
pub(crate) fn closing(tokens: &[Token], open: usize) -> usize {
    find_outside_brackets(tokens, open + 1, &[])
}

/// The parts of `range` between its commas.
pub(crate) fn comma_separated(tokens: &[Token], range: Range<usize>) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut start = range.start;
    while start < range.end {
        let end = find_outside_brackets(&tokens[..range.end], start, &[","]);
        parts.push(start..end);
        start = end + 1;
    }
    parts
}
