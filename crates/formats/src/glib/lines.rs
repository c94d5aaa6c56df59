//! A GLIB file as commands and their words, read as leniently as glman does.

use shadelab_base::{Error, Result, is_odd_space, pasted};
use shadelab_scene::Origin;
use std::ops::Range;

/// A word, or one of the brackets `<>{}[]`.
#[derive(Clone, Debug)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    /// Where it is in the file.
    pub span: Range<usize>,
}

impl Word<'_> {
    /// The longest number that it starts with, so that a typo like `0.1.` is 0.1.
    pub fn number(&self) -> Option<f64> {
        let text = self.text;
        let length = text.find(|c: char| !c.is_ascii_digit() && !"+-.eE".contains(c)).unwrap_or(text.len()).min(64);
        (1..=length).rev().find_map(|end| text[..end].parse().ok()).filter(|number: &f64| (*number as f32).is_finite())
    }

    pub fn is_bracket(&self) -> bool {
        matches!(self.text, "<" | ">" | "{" | "}" | "[" | "]")
    }
}

/// Each command's words. A line that ends in `\` goes on in the next, unless that is blank.
pub(super) fn commands(origin: &Origin) -> Result<Vec<Vec<Word<'_>>>> {
    let text = &*origin.text;
    let mut commands = Vec::<Vec<Word>>::new();
    let mut start = 0;
    let mut goes_on = false;
    for line in text.split_inclusive(if text.contains('\n') { '\n' } else { '\r' }) {
        let code =
            line[..[line.find('#'), line.find("//")].into_iter().flatten().min().unwrap_or(line.len())].trim_end();
        let words = words(code.strip_suffix('\\').unwrap_or(code), start);
        // A file's name, or a message, may hold any character.
        let is_number_like =
            |word: &&Word| !word.text.contains(char::is_alphabetic) || word.text.contains(['\u{201c}', '\u{201d}']);
        let is_message = words.first().is_some_and(|word| word.text.eq_ignore_ascii_case("MessageBox"));
        if let Some(message) = words
            .iter()
            .filter(is_number_like)
            .find_map(|word| word.text.chars().filter(|&c| !is_odd_space(c)).find_map(pasted))
            .filter(|_| !is_message)
        {
            return Err(Error::input(message).at(origin.at(start)));
        }
        // A line that is all comment neither ends a command nor adds to it.
        let is_comment = code.is_empty() && !line.trim().is_empty();
        let next_goes_on = code.ends_with('\\') || (is_comment && goes_on && line.trim_end().ends_with('\\'));
        match commands.last_mut() {
            Some(command) if goes_on => command.extend(words),
            _ => commands.push(words),
        }
        goes_on = next_goes_on;
        start += line.len();
    }
    commands.retain(|words| !words.is_empty());
    Ok(commands)
}

fn words(code: &str, start: usize) -> Vec<Word<'_>> {
    let is_gap = |c: char| c.is_whitespace() || is_odd_space(c) || matches!(c, ',' | '\0' | '\u{1a}');
    let mut words = Vec::new();
    let mut rest = code.trim_start_matches(is_gap);
    while !rest.is_empty() {
        let at = start + code.len() - rest.len();
        let quoted = rest.strip_prefix('"').and_then(|inside| inside.split_once('"'));
        let (text, after) = quoted.unwrap_or_else(|| {
            rest.split_at(rest.find(|c| is_gap(c) || "<>{}[]".contains(c)).unwrap_or(rest.len()).max(1))
        });
        words.push(Word { text, span: at..start + code.len() - after.len() });
        rest = after.trim_start_matches(is_gap);
    }
    words
}
