//! The uniforms of a `Program` line.

use super::lines::Word;
use shadelab_scene::{Look, Uniform};
use std::ops::Range;

/// A uniform as the file gives it.
#[derive(Clone, Debug)]
pub(super) struct Given {
    pub name: String,
    pub uniform: Uniform,
    /// Where its value is written: a slider's start, or all that is inside the brackets.
    pub span: Range<usize>,
}

/// Where in the file an object's value for a uniform is. The span is empty for a slider that has only its two ends.
pub(super) struct Written {
    pub object: usize,
    pub name: String,
    pub span: Range<usize>,
}

fn number(word: &Word) -> Option<f64> {
    let flag = || ["false", "true"].iter().position(|flag| flag.eq_ignore_ascii_case(word.text));
    word.number().or_else(|| flag().map(|flag| flag as f64))
}

fn opens(word: &Word) -> bool {
    ["<", "{", "["].contains(&word.text)
}

/// Takes a name such as `uLights[0].color`. In `uSize[2]` with no value after it, the brackets hold the value.
fn take_name(words: &mut &[Word]) -> String {
    let mut last = &words[0];
    let mut name = last.text.to_owned();
    *words = &words[1..];
    while let [open, index, close, next, ..] = *words {
        let is_index = open.span.start == last.span.end
            && [open.text, close.text] == ["[", "]"]
            && index.text.bytes().all(|digit| digit.is_ascii_digit());
        let is_member = next.span.start == close.span.end && next.text.starts_with('.') && number(next).is_none();
        if !is_index || !(is_member || opens(next) || number(next).is_some()) {
            break;
        }
        name += &format!("[{}]{}", index.text, if is_member { next.text } else { "" });
        last = if is_member { next } else { close };
        *words = &words[3 + usize::from(is_member)..];
    }
    name
}

/// The uniform that some numbers make inside that kind of bracket.
fn given(name: String, bracket: Option<&str>, inside: &[Word]) -> Option<Given> {
    let first = inside.first()?;
    let mut values = Vec::from_iter(inside.iter().filter_map(number));
    let mut span = first.span.start..inside.last()?.span.end;
    let mut range = None;
    let mut look = Look::Plain;
    match (bracket, &values[..]) {
        (Some("<"), &[min, start, max, ..]) => {
            values = vec![start];
            range = Some([min.min(max).min(start), max.max(min).max(start)]);
            span = inside[1].span.clone();
        }
        (Some("<"), &[min, max]) => {
            values = vec![min];
            range = Some([min.min(max), max.max(min)]);
            span = first.span.end..first.span.end;
        }
        (Some("<"), &[only]) if first.number().is_none() || only == 0.0 || only == 1.0 => look = Look::Flag,
        (Some("{"), [_, _, _, ..]) => look = Look::Color,
        _ => {}
    }
    Some(Given { name, uniform: Uniform::Numbers { values, range, look }, span })
}

/// Reads pairs of a name and a value. What cannot be read goes to `odd`, with the reason.
pub(super) fn uniforms(mut words: &[Word], odd: &mut dyn FnMut(&Word, String)) -> Vec<Given> {
    let mut all = Vec::new();
    while let [first, rest @ ..] = words {
        // A backslash in the middle of a line is left from joining two.
        if first.is_bracket() || first.number().is_some() || first.text == "\\" {
            odd(first, format!("`{}` stands where a uniform's name should, and is ignored", first.text));
            words = rest;
            continue;
        }
        let name = take_name(&mut words);
        let bracket = words.first().filter(|word| opens(word)).map(|word| word.text);
        let rest = &words[usize::from(bracket.is_some())..];
        let (inside, after) = rest.split_at(rest.iter().take_while(|word| number(word).is_some()).count());
        words = &after[usize::from(bracket.is_some() && after.first().is_some_and(Word::is_bracket))..];
        match given(name.clone(), bracket, inside) {
            Some(given) => all.push(given),
            None => odd(first, format!("the uniform `{name}` has no value, and is ignored")),
        }
    }
    all
}
