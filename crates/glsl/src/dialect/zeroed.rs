//! Gives a driver's variables the zeros that the `cpu` back end reads where nothing was written.
//!
//! Only the driver's text gets them: the SPIR-V keeps the gaps, so that `check` can report them.

use super::Unit;
use super::declarations::Item;
use super::names::is_numeric_type;
use crate::Stage;
use crate::token::{Token, closing, comma_separated, find_outside_brackets, is_word, text_at};
use rustc_hash::FxHashSet;

pub(super) fn items(unit: &Unit, clip_distances: impl Iterator<Item = usize>) -> Vec<Item> {
    let mut start = starting_outputs(unit);
    if unit.stage != Stage::TessControl {
        start.extend(clip_distances.map(|index| format!("gl_ClipDistance[{index}] = 0.0; ")));
    }
    let mut zeros = Zeros { structs: FxHashSet::default(), start };
    let mut items = Vec::new();
    for item in &unit.items {
        match item {
            Item::Variable(input) if input.orphan && !input.kind.is_empty() => {
                let mut tokens =
                    [&input.kind[..], std::slice::from_ref(&input.name), &input.rest, &[input.name.beside(";")]]
                        .concat();
                if let Some(open) = tokens.windows(2).position(|pair| pair[0].text == "[" && pair[1].text == "]") {
                    tokens.insert(open + 1, input.name.beside("gl_in.length()"));
                }
                items.push(Item::Other(zeros.initialised(tokens)));
            }
            Item::Other(tokens) if text_at(tokens, 0) == "struct" => {
                items.push(item.clone());
                items.extend(zeros.add_struct(tokens).map(Item::Other));
            }
            Item::Other(tokens) if tokens.iter().all(|token| token.text != "struct" && token.text != "uniform") => {
                items.push(Item::Other(zeros.initialised(tokens.clone())))
            }
            _ => items.push(item.clone()),
        }
    }
    items
}

/// Statements that give the stage's outputs their first values. A colour starts as opaque black.
fn starting_outputs(unit: &Unit) -> String {
    let is_main = |item: &&Item| matches!(item, Item::Other(tokens) if text_at(tokens, 1) == "main");
    let outputs = unit
        .items
        .iter()
        .take_while(|item| !is_main(item))
        .filter_map(Item::variable)
        .filter(|variable| variable.is("out"));
    let plain = outputs
        .filter(|output| output.rest.is_empty() && output.kind.len() == 1 && is_numeric_type(&output.kind[0].text));
    let mut outputs: Vec<_> = plain.map(|output| (output.kind[0].text.as_str(), output.name.text.as_str())).collect();
    outputs.extend([("vec4", "sl_FragColor")].into_iter().filter(|(_, name)| unit.prelude.contains(name)));
    let start = |(kind, name)| match (unit.stage, kind) {
        (Stage::TessControl, _) => String::new(),
        (Stage::Fragment, "vec4") => format!("{name} = vec4(0, 0, 0, 1); "),
        _ => format!("{name} = {kind}(0); "),
    };
    outputs.into_iter().map(start).collect()
}

struct Zeros {
    /// The structs that have a function which returns their zero.
    structs: FxHashSet<String>,
    /// Statements for the start of `main`.
    start: String,
}

/// A variable that is declared without a value.
struct Bare {
    /// Its name's index.
    at: usize,
    is_array: bool,
}

/// The zero of a type, and the variables that a declaration of it leaves without a value.
struct Declaration {
    zero: String,
    bare: Vec<Bare>,
    /// The index of its semicolon.
    end: usize,
}

fn clearing(name: &str, is_array: bool, zero: &str) -> String {
    match is_array {
        true => format!(" for (int sl_i = 0; sl_i < {name}.length(); sl_i++) {name}[sl_i] = {zero};"),
        false => format!(" {name} = {zero};"),
    }
}

impl Zeros {
    fn zero(&self, kind: &str) -> Option<String> {
        let of_struct = || self.structs.contains(kind).then(|| format!("sl_zero_{kind}()"));
        is_numeric_type(kind).then(|| format!("{kind}(0)")).or_else(of_struct)
    }

    /// The declaration that starts at `start`, if one does.
    fn declaration(&self, tokens: &[Token], start: usize) -> Option<Declaration> {
        let zero = self.zero(text_at(tokens, start))?;
        let is_array_type = text_at(tokens, start + 1) == "[";
        let names = if is_array_type { closing(tokens, start + 1) + 1 } else { start + 1 };
        if !is_word(text_at(tokens, names)) || !matches!(text_at(tokens, names + 1), ";" | "," | "=" | "[" | "") {
            return None;
        }
        let end = find_outside_brackets(tokens, start, &[";"]);
        let mut bare = Vec::new();
        for part in comma_separated(tokens, names..end) {
            let has_size =
                part.len() > 3 && tokens[part.start + 1].text == "[" && closing(tokens, part.start + 1) == part.end - 1;
            if part.len() == 1 || (has_size && !is_array_type) {
                bare.push(Bare { at: part.start, is_array: is_array_type || has_size });
            }
        }
        Some(Declaration { zero, bare, end })
    }

    /// The function that returns a struct's zero; none if a member has none.
    fn add_struct(&mut self, definition: &[Token]) -> Option<Vec<Token>> {
        let name = text_at(definition, 1);
        let end = closing(definition, 2);
        let mut body = String::new();
        for members in definition.get(3..end.checked_sub(1)?)?.split(|token| token.text == ";") {
            let Declaration { zero, bare, .. } = self.declaration(members, 0)?;
            for Bare { at, is_array } in bare {
                body += &clearing(&format!("sl_it.{}", members[at].text), is_array, &zero);
            }
        }
        self.structs.insert(name.into());
        let function = format!("{name} sl_zero_{name}() {{ {name} sl_it;{body} return sl_it; }}");
        Some(vec![definition.last()?.beside(function)])
    }

    /// Statements that clear a function's `out` parameters.
    fn out_parameters(&self, head: &[Token]) -> String {
        let mut statements = String::new();
        for out in (0..head.len()).filter(|&index| head[index].text == "out") {
            let parameter = &head[out + 1..find_outside_brackets(head, out, &[","])];
            if let Some(Declaration { zero, bare, .. }) = self.declaration(parameter, 0) {
                statements.extend(bare.iter().map(|bare| clearing(&parameter[bare.at].text, bare.is_array, &zero)));
            }
        }
        statements
    }

    /// Gives a zero to what an item declares without a value.
    ///
    /// An array is filled by a loop: a local one after its declaration, a global one at the start of `main`.
    fn initialised(&mut self, mut tokens: Vec<Token>) -> Vec<Token> {
        let mut additions = Vec::new();
        for index in 0..tokens.len() {
            let in_for = text_at(&tokens, index.wrapping_sub(2)) == "for";
            let begins = in_for || matches!(text_at(&tokens, index.wrapping_sub(1)), "" | ";" | "{" | "}" | ":");
            let Some(Declaration { zero, bare, end }) = begins.then(|| self.declaration(&tokens, index)).flatten()
            else {
                continue;
            };
            for Bare { at, is_array } in bare {
                match (is_array, index) {
                    (false, _) => additions.push((at, format!(" = {zero}"))),
                    (true, 0) => self.start += &clearing(&tokens[at].text, true, &zero),
                    (true, _) if in_for => {}
                    (true, _) => additions.push((end, clearing(&tokens[at].text, true, &zero))),
                }
            }
        }
        if let Some(body) = tokens.iter().position(|token| token.text == "{") {
            let is_main = text_at(&tokens, 1) == "main";
            additions.push((body, if is_main { self.start.clone() } else { self.out_parameters(&tokens[..body]) }));
        }
        for (index, text) in additions {
            tokens[index].text += &text;
        }
        tokens
    }
}
