//! Makes a full-screen pass's vertex shader write whatever `vec2` inputs its fragment shader declares.

use super::Unit;
use super::declarations::{Item, Variable};
use crate::token::{closing, comma_separated, text_at};

/// The names of the `vec2`s that an input is, or has as members of its block.
fn vec2_names(input: &Variable) -> Vec<String> {
    if !input.kind.is_empty() {
        let is_vec2 = input.kind.len() == 1 && input.kind[0].text == "vec2" && input.rest.is_empty();
        return Vec::from_iter(is_vec2.then(|| input.name.text.clone()));
    }
    let end = closing(&input.rest, 0);
    let instance = text_at(&input.rest, end + 1);
    let mut names = Vec::new();
    for member in input.rest[1..end].split(|token| token.text == ";") {
        let Some(kind) = member.iter().position(|token| token.text == "vec2") else { continue };
        for name in comma_separated(member, kind + 1..member.len()).into_iter().filter(|name| name.len() == 1) {
            let name = &member[name.start].text;
            names.push(if instance.is_empty() { name.clone() } else { format!("{instance}.{name}") });
        }
    }
    names
}

pub(super) fn write_inputs(vertex: &mut Unit, fragment: &Unit) {
    let inputs = fragment.items.iter().filter_map(Item::variable);
    for input in inputs.filter(|input| input.is("in") && !input.name.text.starts_with("gl_")) {
        let names = vec2_names(input);
        if names.is_empty() {
            continue;
        }
        let mut output = input.clone();
        let tokens = output.layout.iter_mut().flatten().chain(&mut output.qualifiers).chain(&mut output.kind);
        for token in tokens.chain([&mut output.name]).chain(&mut output.rest) {
            token.line = super::PRELUDE_LINE;
            if token.text == "in" {
                token.text = "out".into();
            }
        }
        vertex.items.push(Item::Variable(output));
        for name in names {
            vertex.epilogue += &format!("{name} = gl_Position.xy * 0.5 + 0.5; ");
        }
    }
}
