//! Saves changes to a GLIB file so that glman still reads it. A slider's new start goes where the old one
//! was; what GLIB cannot say goes into comments that start with [`MARK`], which only shadelab reads.

use crate::settings::{Setting, Value, parse_changes};
use crate::{Scene, Uniform};
use shadelab_base::Result;
use std::collections::BTreeMap;

const MARK: &str = "##shadelab set ";

/// Applies the file's own comments of that kind.
pub(super) fn apply_marked(scene: &mut Scene) -> Result<()> {
    let origin = scene.origin.clone();
    let changes = Vec::from_iter(origin.text.lines().filter_map(|line| line.strip_prefix(MARK)));
    parse_changes(&changes)
        .and_then(|changes| scene.set_all(&changes))
        .map_err(|error| error.at(origin.text.find(MARK).map(|offset| origin.at(offset))))
}

/// The paths at which `new` differs from `old`, with their values.
fn differences(path: &str, old: Option<&Value>, new: &Value, found: &mut BTreeMap<String, String>) {
    match new {
        _ if old == Some(new) => {}
        Value::Table(table) => table.iter().for_each(|(key, value)| {
            differences(&format!("{path}{key}."), old.and_then(|old| old.get(key)), value, found)
        }),
        _ => drop(found.insert(path.trim_end_matches('.').into(), new.to_string())),
    }
}

pub(crate) fn write(scene: &Scene, base: &Scene) -> String {
    let text = &*base.origin.text;
    let earlier = text.lines().filter_map(|line| line.strip_prefix(MARK)?.split_once('='));
    let mut marked = BTreeMap::from_iter(earlier.map(|(path, value)| (path.to_owned(), value.to_owned())));
    let (mut edits, spans) = (BTreeMap::new(), base.glman.as_ref().map_or(&[][..], |glman| &glman.values));
    differences(
        "",
        base.settings.value().as_ref(),
        &scene.settings.value().expect("settings are a table"),
        &mut marked,
    );
    let own = scene
        .objects
        .iter()
        .zip(&base.objects)
        .enumerate()
        .map(|(index, (new, old))| (Some(index), &new.uniforms, &old.uniforms));
    for (object, new, old) in own.chain([(None, &scene.uniforms, &base.uniforms)]) {
        for (name, uniform) in new.0.iter().filter(|(name, uniform)| old.get(name) != Some(uniform)) {
            let path = object.map_or(format!("uniforms.{name}"), |index| format!("object.{index}.uniforms.{name}"));
            let mut written = spans
                .iter()
                .filter(|(index, known, _)| known == name && object.is_none_or(|object| object == *index))
                .peekable();
            match (uniform, uniform.plain_value()) {
                (Uniform::Numbers { .. }, Some(value)) if written.peek().is_some() && !marked.contains_key(&path) => {
                    edits
                        .extend(written.map(|(.., span)| {
                            (span.start, (span.end, value.to_string().replace(['[', ']', ','], "")))
                        }));
                }
                (_, value) => marked.extend(value.map(|value| (path, value.to_string()))),
            }
        }
    }
    let mut text = text.to_owned();
    edits.into_iter().rev().for_each(|(start, (end, value))| text.replace_range(start..end, &value));
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let kept = String::from_iter(text.split_inclusive('\n').filter(|line| !line.starts_with(MARK)));
    let added = String::from_iter(marked.iter().map(|(path, value)| format!("{MARK}{path}={value}{newline}")));
    if added.is_empty() { kept } else { format!("{}{newline}{newline}{added}", kept.trim_end()) }
}
