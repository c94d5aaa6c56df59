//! Marks where a local without a value is declared in a loop, since it has to be zero again on each round.
//!
//! SPIR-V moves all locals to their function's start, and forgets where they were declared. So `float s;` becomes
//! `float slf_s, s = slf_s;`, which works for any type, and [`crate::lifetimes`] finds that copy again.

use super::declarations::Item;
use super::names::FRESH;
use crate::token::{Token, closing, comma_separated, find_outside_brackets, text_at};
use std::ops::Range;

/// Words that a name can follow at a statement's start, without being declared by it.
const NOT_TYPES: [&str; 6] = ["return", "else", "do", "case", "const", "struct"];

pub(super) fn marked(item: &Item) -> Item {
    let Item::Other(tokens) = item else { return item.clone() };
    let Some(first_loop) = tokens.iter().position(|token| matches!(token.text.as_str(), "for" | "while" | "do")) else {
        return item.clone();
    };
    let mut marked = Vec::new();
    let mut copied = 0;
    let mut index = first_loop;
    while index < tokens.len() {
        if tokens[index].text == "struct" {
            index = find_outside_brackets(tokens, index, &[";"]);
        }
        for declarator in bare_declarators(tokens, index) {
            if declarator.start < copied {
                continue;
            }
            let name = &tokens[declarator.start];
            let fresh = name.beside(format!("{FRESH}{}", name.text));
            marked.extend_from_slice(&tokens[copied..declarator.start]);
            marked.push(fresh.clone());
            marked.extend(tokens[declarator.start + 1..declarator.end].iter().map(|size| name.beside(&size.text)));
            marked.push(name.beside(","));
            marked.extend_from_slice(&tokens[declarator.clone()]);
            marked.extend([name.beside("="), fresh]);
            copied = declarator.end;
        }
        index += 1;
    }
    marked.extend_from_slice(&tokens[copied..]);
    Item::Other(marked)
}

/// The names, with any array sizes, that a declaration at `start` gives no value.
fn bare_declarators(tokens: &[Token], start: usize) -> Vec<Range<usize>> {
    let starts_statement = matches!(text_at(tokens, start.wrapping_sub(1)), ";" | "{" | "}" | ":")
        || text_at(tokens, start.wrapping_sub(2)) == "for";
    let is_type = tokens.get(start).is_some_and(|token| token.is_word() && !NOT_TYPES.contains(&token.text.as_str()));
    if !starts_statement || !is_type {
        return Vec::new();
    }
    let names = if text_at(tokens, start + 1) == "[" { closing(tokens, start + 1) + 1 } else { start + 1 };
    if !tokens.get(names).is_some_and(Token::is_word) {
        return Vec::new();
    }
    // An array without a size takes it from its uses, and cannot be copied.
    let is_unsized = |range: Range<usize>| tokens[range].array_windows().any(|[a, b]| a.text == "[" && b.text == "]");
    let is_bare = |part: &Range<usize>| {
        let is_array = text_at(tokens, part.start + 1) == "["
            && find_outside_brackets(&tokens[..part.end], part.start, &["="]) == part.end;
        !part.is_empty() && tokens[part.start].is_word() && (part.len() == 1 || is_array) && !is_unsized(part.clone())
    };
    let mut parts = comma_separated(tokens, names..find_outside_brackets(tokens, names, &[";"]));
    parts.retain(|part| is_bare(part) && !is_unsized(start..names));
    parts
}
