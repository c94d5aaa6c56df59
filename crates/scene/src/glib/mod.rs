//! Reads glman's GLIB files into the same [`Scene`] as TOML. `docs/glib.md` describes the format.
//!
//! A file is a list of commands that change OpenGL-like state. Each shape becomes an object that holds the
//! state at its line.

mod lines;
mod marks;
mod programs;
mod shapes;
mod state;
mod write;

pub(crate) use write::write;

use crate::assets::Size;
use crate::{Origin, Scene};
use lines::Word;
use shadelab_base::Result;

/// What is left of a command's words.
struct Arguments<'a>(&'a [Word<'a>]);

impl Arguments<'_> {
    fn skip_brackets(&mut self) {
        self.0 = &self.0[self.0.iter().take_while(|word| word.is_bracket()).count()..];
    }

    fn has_number(&mut self) -> bool {
        self.skip_brackets();
        self.0.first().is_some_and(|word| word.number().is_some())
    }

    fn word(&mut self) -> Option<&str> {
        self.0.split_off_first().map(|word| word.text)
    }

    /// The next numbers, as far as there are any.
    fn numbers<const N: usize>(&mut self, defaults: [f32; N]) -> [f32; N] {
        defaults.map(|default| {
            if self.has_number() {
                self.0.split_off_first().and_then(Word::number).unwrap_or_default() as f32
            } else {
                default
            }
        })
    }

    /// `[x y z]`, or `x y z w`.
    fn vertex(&mut self) -> [Size; 4] {
        let [x, y, z] = self.numbers([0.0; 3]);
        let [w] = if self.0.len() == 1 { self.numbers([1.0]) } else { [1.0] };
        [x, y, z, w].map(Size::from)
    }

    /// A file's name, which runs to the word with its extension, and so may hold spaces.
    fn file(&mut self) -> Option<String> {
        let count = self.0.iter().position(|word| word.text.contains('.')).map_or(1, |last| last + 1);
        let words = self.0.split_off(..count)?;
        Some(Vec::from_iter(words.iter().map(|word| word.text)).join(" "))
    }
}

/// The scene that the file's commands make, as glman would.
fn read_commands(origin: &Origin) -> Result<Scene> {
    let mut state = state::State::new(origin);
    for words in lines::commands(origin)? {
        state.run(&words).map_err(|error| error.at(origin.at(words[0].span.start)))?;
    }
    state.finish()
}

pub(crate) fn read(origin: Origin) -> Result<Scene> {
    let mut scene = read_commands(&origin)?;
    marks::apply(&mut scene)?;
    Ok(scene)
}
