//! Makes the stages' interfaces link on a strict driver as they do on a lenient one.

use super::Unit;
use super::declarations::{Item, Variable};
use crate::Stage;
use crate::token::Token;

const INTERPOLATION: [&str; 4] = ["flat", "smooth", "noperspective", "centroid"];

fn variables<'a>(unit: &'a mut Unit, qualifier: &str) -> Vec<&'a mut Variable> {
    unit.items.iter_mut().filter_map(Item::variable_mut).filter(|variable| variable.is(qualifier)).collect()
}

/// Uniforms are fed by name, as floats, and laid out as std140, so the rest would only raise the version needed.
pub(super) fn simplify_uniforms(unit: &mut Unit) {
    // A shader may declare a uniform that a file it includes declares too.
    let mut seen = rustc_hash::FxHashSet::default();
    let spelling = |uniform: &Variable| {
        Vec::from_iter(uniform.kind.iter().chain([&uniform.name]).chain(&uniform.rest).map(|token| token.text.clone()))
    };
    unit.items.retain(|item| {
        item.variable().filter(|variable| variable.is("uniform")).is_none_or(|uniform| seen.insert(spelling(uniform)))
    });
    let mut bindings = Vec::new();
    for uniform in variables(unit, "uniform") {
        bindings.extend(uniform.layout_value("binding").map(|binding| (super::user_name(&uniform.name.text), binding)));
        uniform.drop_layout(&["binding", "location", "set", "shared", "packed"]);
        for kind in uniform
            .kind
            .iter_mut()
            .filter(|kind| kind.text.starts_with('d') && super::names::is_numeric_type(&kind.text))
        {
            kind.text = if kind.text == "double" { "float" } else { &kind.text[1..] }.to_owned();
        }
    }
    unit.bindings = bindings;
}

/// Pairs each stage's inputs with the outputs before it, and numbers the colour outputs.
pub(super) fn connect(units: &mut [Unit]) {
    for index in 1..units.len() {
        let [earlier, later] = &mut units[index - 1..=index] else { unreachable!("the range holds two") };
        let (mut outputs, mut inputs) = (variables(earlier, "out"), variables(later, "in"));
        let location = |variable: &Variable| variable.layout_value("location");
        let by_location = outputs.iter().chain(&inputs).all(|variable| location(variable).is_some());
        for input in inputs.iter_mut().filter(|input| !input.name.text.starts_with("gl_")) {
            let feeds = |output: &Variable| {
                if by_location { location(output) == location(input) } else { output.name.text == input.name.text }
            };
            match outputs.iter_mut().find(|output| feeds(output)) {
                Some(output) => {
                    // As since GLSL 430, the reader decides how a varying is interpolated.
                    let is_interpolation = |token: &Token| INTERPOLATION.contains(&token.text.as_str());
                    let wanted = input.qualifiers.iter().filter(|token| is_interpolation(token));
                    let line = output.qualifiers[0].line;
                    output.qualifiers.retain(|token| !is_interpolation(token));
                    output.qualifiers.extend(wanted.map(|token| Token { text: token.text.clone(), line }));
                }
                None => input.orphan = true,
            }
        }
        if !by_location {
            outputs.iter_mut().chain(&mut inputs).for_each(|variable| variable.drop_layout(&["location"]));
        }
    }
    for unit in units.iter_mut().filter(|unit| unit.stage == Stage::Fragment) {
        let old_outputs =
            if unit.prelude.contains("sl_FragData") { 8 } else { usize::from(unit.prelude.contains("sl_FragColor")) };
        let mut outputs = variables(unit, "out");
        let taken: Vec<u32> = outputs.iter().filter_map(|output| output.layout_value("location")).collect();
        let free = (old_outputs as u32..).filter(|location| !taken.contains(location));
        let unplaced =
            outputs.iter_mut().filter(|output| output.layout.is_empty() && !output.name.text.starts_with("gl_"));
        for (output, location) in unplaced.zip(free) {
            output
                .layout
                .push(["location", "=", &location.to_string()].map(|text| output.qualifiers[0].beside(text)).to_vec());
        }
    }
}
