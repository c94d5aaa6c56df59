//! The uniforms of a `Program` line.

use super::lines::Word;
use crate::{Look, Uniform};
use std::ops::Range;

/// A uniform as the file gives it.
#[derive(Clone, Debug)]
pub(super) struct Given {
    pub name: String,
    pub uniform: Uniform,
    /// Where its value is written: a slider's start, or all that is inside the brackets.
    pub span: Range<usize>,
}

/// Reads pairs of a name and a value. What cannot be read goes to `odd`, with the reason.
pub(super) fn uniforms(mut words: &[Word], odd: &mut dyn FnMut(&Word, String)) -> Vec<Given> {
    let mut given = Vec::new();
    while let [name, rest @ ..] = words {
        // A backslash in the middle of a line is left from joining two.
        if name.is_bracket() || name.number().is_some() || name.text == "\\" {
            odd(name, format!("`{}` stands where a uniform's name should, and is ignored", name.text));
            words = rest;
            continue;
        }
        let number = |word: &Word| {
            word.number().or_else(|| {
                ["false", "true"].iter().position(|flag| flag.eq_ignore_ascii_case(word.text)).map(|flag| flag as f64)
            })
        };
        let bracket = rest.first().map(|word| word.text).filter(|text| ["<", "{", "["].contains(text));
        let rest = &rest[usize::from(bracket.is_some())..];
        let (inside, after) = rest.split_at(rest.iter().take_while(|word| number(word).is_some()).count());
        words = &after[usize::from(bracket.is_some() && after.first().is_some_and(Word::is_bracket))..];
        let mut values = Vec::from_iter(inside.iter().filter_map(number));
        let Some((first, last)) = inside.first().zip(inside.last()) else {
            odd(name, format!("the uniform `{}` has no value, and is ignored", name.text));
            continue;
        };
        let (mut span, mut range, mut look) = (first.span.start..last.span.end, None, Look::Plain);
        match (bracket, &values[..]) {
            (Some("<"), &[min, start, max, ..]) => {
                (values, range, span) =
                    (vec![start], Some([min.min(max).min(start), max.max(min).max(start)]), inside[1].span.clone())
            }
            (Some("<"), &[min, max]) => {
                (values, range, span) = (vec![min], Some([min.min(max), max.max(min)]), first.span.end..first.span.end)
            }
            (Some("<"), &[only]) if first.number().is_none() || only == 0.0 || only == 1.0 => look = Look::Flag,
            (Some("{"), [_, _, _, ..]) => look = Look::Color,
            _ => {}
        }
        given.push(Given { name: name.text.into(), uniform: Uniform::Numbers { values, range, look }, span });
    }
    given
}
