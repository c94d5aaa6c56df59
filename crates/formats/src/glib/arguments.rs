//! A command's arguments, any of which may be left off its end.

use super::lines::Word;

/// What is left of a command's words.
pub(super) struct Arguments<'a>(pub &'a [Word<'a>]);

impl Arguments<'_> {
    pub fn skip_brackets(&mut self) {
        self.0 = &self.0[self.0.iter().take_while(|word| word.is_bracket()).count()..];
    }

    pub fn has_number(&mut self) -> bool {
        self.skip_brackets();
        self.0.first().is_some_and(|word| word.number().is_some())
    }

    pub fn word(&mut self) -> Option<&str> {
        self.0.split_off_first().map(|word| word.text)
    }

    /// The next numbers, as far as there are any.
    pub fn numbers<const N: usize>(&mut self, defaults: [f32; N]) -> [f32; N] {
        defaults.map(|default| {
            if self.has_number() {
                self.0.split_off_first().and_then(Word::number).unwrap_or_default() as f32
            } else {
                default
            }
        })
    }

    /// `[x y z]`, or `x y z w`.
    pub fn vertex(&mut self) -> [f32; 4] {
        let [x, y, z] = self.numbers([0.0; 3]);
        let [w] = if self.0.len() == 1 { self.numbers([1.0]) } else { [1.0] };
        [x, y, z, w]
    }

    /// A file's name, which runs to the word with its extension, and so may hold spaces.
    pub fn file(&mut self) -> Option<String> {
        let count = self.0.iter().position(|word| word.text.contains('.')).map_or(1, |last| last + 1);
        let words = self.0.split_off(..count)?;
        Some(Vec::from_iter(words.iter().map(|word| word.text)).join(" "))
    }
}
