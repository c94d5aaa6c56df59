//! Spells out for a driver what glslang lets through and Mesa refuses.

use super::declarations::Item;
use super::names::is_numeric_type;
use crate::token::{Token, find_outside_brackets, text_at};

pub(super) fn spell_out(item: &mut Item) {
    match item {
        // Every uniform is sent to the driver, so stages need not agree on its initialiser.
        Item::Variable(uniform) if uniform.kind.len() == 1 && text_at(&uniform.rest, 0) == "=" => uniform.rest.clear(),
        Item::Other(tokens) if is_numeric_type(text_at(tokens, 0)) && text_at(tokens, 2) == "(" => {
            convert_results(tokens)
        }
        _ => {}
    }
}

/// Before GLSL 420, `return 0;` is no float. A function that runs off its end gives 0, as on `cpu`.
fn convert_results(function: &mut [Token]) {
    let kind = function[0].text.clone();
    for index in 0..function.len() {
        if function[index].text == "return" {
            let end = find_outside_brackets(function, index, &[";"]);
            function[index].text += &format!(" {kind}((");
            function[end - 1].text += "))";
        }
    }
    if let Some(end) = function.last_mut().filter(|end| end.text == "}") {
        end.text = format!("return {kind}(0); }}");
    }
}
