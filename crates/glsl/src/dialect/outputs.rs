//! Gives a driver all four channels of each colour. OpenGL leaves those that a shader does not declare undefined,
//! even the alpha that it blends by. As on `cpu`, green and blue are then 0 and alpha is 1.

use super::Unit;
use super::declarations::{Item, Variable};
use crate::token::text_at;

/// What fills a type up to a `vec4`.
fn missing_channels(output: &Variable) -> Option<&'static str> {
    match text_at(&output.kind, 0) {
        "float" => Some("0, 0, 1"),
        "vec2" => Some("0, 1"),
        "vec3" => Some("1"),
        _ => None,
    }
}

pub(super) fn complete(unit: &mut Unit) {
    let is_color = |variable: &&Variable| variable.is("out") && !variable.name.text.starts_with("gl_");
    if !unit.items.iter().filter_map(Item::variable).any(|variable| is_color(&variable))
        && !unit.prelude.contains(" out ")
    {
        unit.prelude += " layout(location = 0) out vec4 sl_Black;";
        unit.epilogue += "sl_Black = vec4(0, 0, 0, 1); ";
    }
    for item in std::mem::take(&mut unit.items) {
        let Some((output, rest)) =
            item.variable().filter(is_color).and_then(|output| Some((output, missing_channels(output)?)))
        else {
            unit.items.push(item);
            continue;
        };
        // The shader goes on writing to its own name, which is now a plain variable.
        let name = &output.name.text;
        let plain = [&output.kind[..], std::slice::from_ref(&output.name), &output.rest, &[output.name.beside(";")]];
        let mut whole = output.clone();
        whole.kind[0].text = "vec4".into();
        whole.name.text = format!("sl_Whole{name}");
        unit.epilogue += &if output.kind.len() == 1 && output.rest.is_empty() {
            format!("sl_Whole{name} = vec4({name}, {rest}); ")
        } else {
            format!(
                "for (int sl_i = 0; sl_i < {name}.length(); sl_i++) sl_Whole{name}[sl_i] = vec4({name}[sl_i], {rest}); "
            )
        };
        unit.items.extend([Item::Variable(whole), Item::Other(plain.concat())]);
    }
}
