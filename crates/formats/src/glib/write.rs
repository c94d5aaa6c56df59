//! Saves changes to a GLIB file so that glman still reads it. A slider's new start goes where the old one
//! was; what GLIB cannot say goes into [`marks`].

use super::programs::Written;
use super::{marks, read_commands};
use shadelab_base::Result;
use shadelab_scene::value::{Setting, Value};
use shadelab_scene::{Scene, Uniform, Uniforms};
use std::collections::BTreeMap;

/// New text for stretches of the file: by where each starts, its end and what takes its place.
type Splices = BTreeMap<usize, (usize, String)>;

/// Adds the paths at which `new` differs from `old`, with their values.
fn differences(path: &str, old: Option<&Value>, new: Option<&Value>, found: &mut BTreeMap<String, Value>) {
    match new {
        _ if old == new => {}
        Some(Value::Table(table)) => {
            let earlier = old.and_then(Value::as_table).into_iter().flat_map(toml::Table::keys);
            for key in table.keys().chain(earlier) {
                differences(&format!("{path}{key}."), old.and_then(|old| old.get(key)), table.get(key), found);
            }
        }
        _ => _ = found.insert(path.trim_end_matches('.').into(), new.cloned().unwrap_or("none".into())),
    }
}

/// The uniforms whose values have changed, each with its object if it is an object's own.
fn changed_uniforms<'a>(scene: &'a Scene, base: &'a Scene) -> Vec<(Option<usize>, &'a str, &'a Uniform)> {
    let mut changed = Vec::new();
    let mut compare = |object, new: &'a Uniforms, old: &Uniforms| {
        let differing = new.iter().filter(|(name, uniform)| old.get(name) != Some(uniform));
        changed.extend(differing.map(|(name, uniform)| (object, name, uniform)));
    };
    compare(None, &scene.uniforms, &base.uniforms);
    for (index, (new, old)) in scene.objects.iter().zip(&base.objects).enumerate() {
        compare(Some(index), &new.uniforms, &old.uniforms);
    }
    changed
}

/// Writes a uniform's numbers where the old ones stand. None if they stand nowhere, or serve another shape too.
fn in_place(
    scene: &Scene,
    values: &[Written],
    object: Option<usize>,
    name: &str,
    uniform: &Uniform,
) -> Option<Splices> {
    let Uniform::Numbers { .. } = uniform else { return None };
    let numbers = uniform.plain_value()?.to_string().replace(['[', ']', ','], "");
    let places = || values.iter().filter(|written| written.name == name);
    let mut splices = Splices::new();
    for written in places().filter(|written| object.is_none_or(|object| object == written.object)) {
        let gap = if written.span.is_empty() { " " } else { "" };
        splices.insert(written.span.start, (written.span.end, format!("{gap}{numbers}")));
    }
    let agrees = |object: usize| scene.objects[object].uniforms.get(name).is_none_or(|own| own == uniform);
    let suits_all = places().all(|written| !splices.contains_key(&written.span.start) || agrees(written.object));
    (suits_all && !splices.is_empty()).then_some(splices)
}

pub(crate) fn write(scene: &Scene, base: &Scene) -> Result<String> {
    let text = &*base.origin.text;
    let (plain, values) = read_commands(&base.origin)?;
    let marks = marks::all(&plain)?;
    let mut splices = Splices::new();
    let mut changes = BTreeMap::new();
    differences("", base.settings.value().as_ref(), scene.settings.value().as_ref(), &mut changes);
    for (object, name, uniform) in changed_uniforms(scene, base) {
        let path = object.map_or(format!("uniforms.{name}"), |index| format!("object.{index}.uniforms.{name}"));
        let is_marked = marks.iter().any(|mark| mark.path.ends_with(name) && mark.holds(&plain));
        match in_place(scene, &values, object, name, uniform).filter(|_| !is_marked) {
            Some(more) => splices.extend(more),
            None => changes.extend(uniform.plain_value().map(|value| (path, value))),
        }
    }
    for mark in marks.iter().filter(|mark| changes.contains_key(&mark.path) || !mark.holds(&plain)) {
        splices.insert(mark.span.start, (mark.span.end, String::new()));
    }
    let mut saved = text.to_owned();
    for (start, (end, replacement)) in splices.into_iter().rev() {
        saved.replace_range(start..end, &replacement);
    }
    if changes.is_empty() {
        return Ok(saved);
    }
    let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or("\n");
    if !saved.ends_with(line_end) {
        saved += line_end;
    }
    if marks.is_empty() && !saved.ends_with(&line_end.repeat(2)) {
        saved += line_end;
    }
    for (path, value) in &changes {
        saved += &(marks::line(&plain, path, value) + line_end);
    }
    Ok(saved)
}
