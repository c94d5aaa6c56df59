//! Hides calls from glslang in a shader that has very many, since its time grows with their square.
//!
//! `float f(float x) { ... }` becomes an instruction of an extended set, which is what callers then use, and a
//! function `sld_7_f` that nothing calls. [`crate::calls`] puts the two together again in the SPIR-V.

use super::declarations::Item;
use super::names::{DEFINITION, is_numeric_type};
use crate::token::{Token, closing, comma_separated, find_outside_brackets, text_at};
use rustc_hash::{FxHashMap, FxHashSet};

/// Up to this many distinct calls take glslang no noticeable time.
const FEW_CALLS: usize = 1000;

/// The head of a function or of a prototype.
struct Head<'a> {
    name: &'a str,
    /// Where its name and its closing parenthesis are.
    name_at: usize,
    end: usize,
    types: Vec<&'a str>,
    /// Whether it takes only numbers, vectors and matrices, and only by value, as an instruction does.
    is_plain: bool,
    has_body: bool,
}

impl<'a> Head<'a> {
    fn of(item: &'a Item) -> Option<Self> {
        let Item::Other(tokens) = item else { return None };
        let open = find_outside_brackets(tokens, 0, &["(", "=", "{"]);
        if open < 2 || text_at(tokens, open) != "(" {
            return None;
        }
        let end = closing(tokens, open);
        let mut types = Vec::new();
        let mut is_plain = tokens[open - 1].text != "main";
        for parameter in comma_separated(tokens, open + 1..end) {
            let mut words = tokens[parameter].iter().map(|token| token.text.as_str());
            is_plain &= !words.clone().any(|word| matches!(word, "out" | "inout" | "["));
            types.extend(words.find(|word| !matches!(*word, "const" | "in" | "out" | "inout" | "void")));
        }
        is_plain &= types.iter().all(|kind| is_numeric_type(kind));
        let has_body = text_at(tokens, end + 1) == "{";
        Some(Self { name: &tokens[open - 1].text, name_at: open - 1, end, types, is_plain, has_body })
    }
}

/// How many pairs there are of an item and a function that it calls, among those that `counts`.
fn count_calls(items: &[Item], counts: impl Fn(&Head) -> bool) -> usize {
    let names = FxHashSet::from_iter(items.iter().filter_map(Head::of).filter(counts).map(|head| head.name));
    let mut calls = 0;
    for item in items {
        let Item::Other(tokens) = item else { continue };
        let body = &tokens[Head::of(item).map_or(0, |head| head.end)..];
        let called = body.array_windows().filter(|[name, next]| next.text == "(" && names.contains(&*name.text));
        calls += FxHashSet::from_iter(called.map(|[name, _]| &name.text)).len();
    }
    calls
}

/// How many distinct calls cannot be hidden.
pub(super) fn visible_calls(items: &[Item]) -> usize {
    count_calls(items, |head| !head.is_plain)
}

/// The items with their calls hidden, if they have enough for that to matter.
pub(super) fn hidden(items: &[Item]) -> Option<Vec<Item>> {
    if count_calls(items, |head| head.is_plain) <= FEW_CALLS {
        return None;
    }
    let definitions = items.iter().filter_map(Head::of).filter(|head| head.has_body);
    let numbers: FxHashMap<_, usize> = definitions.map(|head| (head.name, head.types)).zip(0..).collect();
    let mut declared = FxHashSet::default();
    let mut changed = Vec::new();
    for item in items {
        let (Item::Other(tokens), Some(head)) = (item, Head::of(item)) else {
            changed.push(item.clone());
            continue;
        };
        // glslang would miss a call of a function that has no body, so its prototype goes.
        let Some(&number) = numbers.get(&(head.name, head.types.clone())) else { continue };
        if !head.is_plain {
            changed.push(item.clone());
            continue;
        }
        if declared.insert(number) {
            let qualifier = tokens[0].beside(format!("spirv_instruction(set = \"shadelab\", id = {number})"));
            changed.push(Item::Other([&[qualifier], &tokens[..=head.end], &[tokens[head.end].beside(";")]].concat()));
        }
        if head.has_body {
            let mut definition: Vec<Token> = tokens.clone();
            definition[head.name_at].text = format!("{DEFINITION}{number}_{}", head.name);
            changed.push(Item::Other(definition));
        }
    }
    Some(changed)
}
