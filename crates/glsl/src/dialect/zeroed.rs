//! Gives a driver's variables the zeros that the `cpu` back end reads where nothing was written.
//!
//! Only the driver's text gets them: the SPIR-V keeps the gaps, so that `check` can report them.

use super::Unit;
use super::declarations::Item;
use super::names::is_numeric_type;
use crate::Stage;
use crate::token::{Token, closing, comma_separated, find_outside_brackets, text_at};

pub(super) fn items(unit: &Unit, clip_distances: impl Iterator<Item = usize>) -> Vec<Item> {
    let mut start = starting_outputs(unit);
    if unit.stage != Stage::TessControl {
        start.extend(clip_distances.map(|index| format!("gl_ClipDistance[{index}] = 0.0; ")));
    }
    let zeroed = |item: &Item| match item {
        Item::Variable(input) if input.orphan && !input.kind.is_empty() => {
            let mut tokens =
                [&input.kind[..], std::slice::from_ref(&input.name), &input.rest, &[input.name.beside(";")]].concat();
            if let Some(open) = tokens.windows(2).position(|pair| pair[0].text == "[" && pair[1].text == "]") {
                tokens.insert(open + 1, input.name.beside("gl_in.length()"));
            }
            Item::Other(initialised(tokens, &mut start))
        }
        Item::Other(tokens) if tokens.iter().all(|token| token.text != "struct" && token.text != "uniform") => {
            Item::Other(initialised(tokens.clone(), &mut start))
        }
        _ => item.clone(),
    };
    unit.items.iter().map(zeroed).collect()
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

/// Adds `= type(0)` to the scalars, vectors and matrices declared without a value, and `start` to `main`.
///
/// An array is filled by a loop: a local one after its declaration, a global one as part of `start`.
fn initialised(mut tokens: Vec<Token>, start: &mut String) -> Vec<Token> {
    let mut loops = Vec::new();
    for index in 0..tokens.len() {
        let in_for = text_at(&tokens, index.wrapping_sub(2)) == "for";
        let begins_statement = in_for || matches!(text_at(&tokens, index.wrapping_sub(1)), "" | ";" | "{" | "}");
        if begins_statement
            && is_numeric_type(&tokens[index].text)
            && matches!(text_at(&tokens, index + 2), ";" | "," | "=" | "[")
        {
            let zero = format!(" = {}(0)", tokens[index].text);
            let end = find_outside_brackets(&tokens, index, &[";"]);
            for part in comma_separated(&tokens, index + 1..end) {
                let is_array = part.len() > 3 && closing(&tokens, part.start + 1) == part.end - 1;
                if part.len() == 1 {
                    tokens[part.start].text += &zero;
                } else if is_array && tokens[part.start + 1].text == "[" && !in_for {
                    let name = &tokens[part.start].text;
                    let fill = format!(" for (int sl_i = 0; sl_i < {name}.length(); sl_i++) {name}[sl_i]{zero};");
                    if index == 0 { *start += &fill } else { loops.push((end, fill)) }
                }
            }
        }
    }
    for (end, fill) in loops {
        tokens[end].text += &fill;
    }
    if text_at(&tokens, 1) == "main"
        && let Some(body) = tokens.iter_mut().find(|token| token.text == "{")
    {
        body.text += start;
    }
    tokens
}
