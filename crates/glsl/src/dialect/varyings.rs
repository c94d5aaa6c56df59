//! Makes the stages' interfaces link on a strict driver as they do on a lenient one.

use super::Unit;
use super::declarations::{Item, Variable};
use crate::Stage;
use crate::token::{Token, text_at};
use rustc_hash::{FxHashMap, FxHashSet};

const INTERPOLATION: [&str; 6] = ["flat", "smooth", "noperspective", "centroid", "sample", "invariant"];

fn variables<'a>(unit: &'a mut Unit, qualifier: &str) -> Vec<&'a mut Variable> {
    unit.items.iter_mut().filter_map(Item::variable_mut).filter(|variable| variable.is(qualifier)).collect()
}

/// Uniforms are fed by name, as floats, and laid out as std140, so the rest would only raise the version needed.
pub(super) fn simplify_uniforms(unit: &mut Unit) {
    // A shader may declare a uniform that a file it includes declares too.
    let mut seen = FxHashSet::default();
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

/// Drops a declaration that its stage never uses, where another stage gives the name another type.
pub(super) fn drop_idle_clashes(units: &mut [Unit]) {
    let describe = |variable: &Variable| {
        (variable.name.text.clone(), variable.is("uniform"), text_at(&variable.kind, 0).to_owned())
    };
    let all = Vec::from_iter(units.iter().flat_map(|unit| &unit.items).filter_map(Item::variable).map(describe));
    let mut kinds = FxHashMap::<_, FxHashSet<_>>::default();
    for (name, is_uniform, kind) in all {
        kinds.entry((name, is_uniform)).or_default().insert(kind);
    }
    for unit in units {
        let mentions = unit.mentions();
        let is_idle_clash = |(name, is_uniform, kind): (String, bool, String)| {
            !kind.is_empty() && !mentions.contains(&name) && kinds[&(name, is_uniform)].len() > 1
        };
        unit.items.retain(|item| !item.variable().map(describe).is_some_and(is_idle_clash));
    }
}

/// Pairs each stage's inputs with the outputs before it, and numbers the colour outputs.
pub(super) fn connect(units: &mut [Unit]) {
    for index in 1..units.len() {
        let [earlier, later] = &mut units[index - 1..=index] else { unreachable!("the range holds two") };
        let is_fragment = later.stage == Stage::Fragment;
        let mut outputs = variables(earlier, "out");
        let mut inputs = variables(later, "in");
        let location = |variable: &Variable| variable.layout_value("location");
        // A location counts where both stages give it; the rest go by name.
        let given = FxHashSet::from_iter(outputs.iter().filter_map(|output| location(output)));
        let shared =
            FxHashSet::from_iter(inputs.iter().filter_map(|input| location(input)).filter(|at| given.contains(at)));
        for variable in outputs.iter_mut().chain(&mut inputs) {
            if location(variable).is_some_and(|at| !shared.contains(&at)) {
                variable.drop_layout(&["location"]);
            }
        }
        for input in inputs.iter_mut().filter(|input| !input.name.text.starts_with("gl_")) {
            let kind = text_at(&input.kind, 0);
            if is_fragment && kind.starts_with(['i', 'u']) && super::names::is_numeric_type(kind) && !input.is("flat") {
                input.qualifiers.insert(0, input.qualifiers[0].beside("flat"));
            }
            let feeds = |output: &Variable| match location(input) {
                Some(wanted) => location(output) == Some(wanted),
                None => output.name.text == input.name.text,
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
    }
    for unit in units.iter_mut().filter(|unit| unit.stage == Stage::Fragment) {
        let old_outputs =
            if unit.prelude.contains("sl_FragData") { 8 } else { usize::from(unit.prelude.contains("sl_FragColor")) };
        let mentions = unit.mentions();
        let mut outputs = variables(unit, "out");
        // An output that is never written must not take the picture's place.
        outputs.sort_by_key(|output| !mentions.contains(&output.name.text));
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
