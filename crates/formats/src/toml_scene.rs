//! Reads a TOML scene, and notes the line of each of its settings.

use rustc_hash::FxHashMap;
use shadelab_base::{Error, Result, pasted_at};
use shadelab_scene::value::{Fault, Outcome, Setting, entry};
use shadelab_scene::{Action, Light, LightType, Object, Origin, Pass, Scene, Settings, Value};
use std::sync::Arc;
use toml::de::{DeTable, DeValue};

const LISTS_AND_TABLES: &[&str] = &["light", "object", "pass", "target", "uniforms", "keys"];

pub(crate) fn read(mut origin: Origin) -> Result<Scene> {
    let syntax = |error: toml::de::Error| {
        let offset = error.span().map_or(0, |span| span.start);
        let message = pasted_at(&origin.text, offset).unwrap_or_else(|| error.message().trim().replace('\n', "; "));
        Error::input(message).at(origin.at(offset))
    };
    let spanned = DeTable::parse(&origin.text).map_err(syntax)?;
    let table: toml::Table = origin.text.parse().map_err(syntax)?;
    let mut offsets = FxHashMap::default();
    note_offsets("", &DeValue::Table(spanned.into_inner()), &mut offsets);
    origin.offsets = Arc::new(offsets);
    let mut scene = Scene { origin, ..Scene::default() };
    let read = table.iter().try_for_each(|(key, value)| read_key(&mut scene, key, value));
    if let Err(fault) = read.and_then(|()| scene.validate()) {
        let place = scene.origin.place(&fault.path);
        return Err(scene.error_in("", fault).at(place));
    }
    for (key, action) in &scene.keys {
        action.check(&scene).map_err(|error| error.at(scene.origin.place(&format!("keys.{key}"))))?;
    }
    scene.origin.mentioned = scene.mentioned_names().into();
    Ok(scene)
}

fn read_key(scene: &mut Scene, key: &str, value: &Value) -> Outcome {
    let read = match key {
        "light" => read_list(key, value, &mut scene.lights, |index, item| Light {
            r#type: LightType::suggested(|key| item.get(key).is_some()),
            in_file: Some(index),
            ..Light::default()
        }),
        "object" => {
            read_list(key, value, &mut scene.objects, |index, _| Object { in_file: Some(index), ..Object::default() })
        }
        "pass" => read_list(key, value, &mut scene.passes, |_, _| Pass::default()),
        "target" => read_targets(scene, value),
        "uniforms" => scene.uniforms.assign(value),
        "keys" => read_actions(scene, value),
        _ if Settings::KEYS.contains(&key) => return scene.settings.assign(&entry(key, value.clone())),
        _ => return Err(Fault::unknown_key(key, &[Settings::KEYS, LISTS_AND_TABLES].concat())),
    };
    read.map_err(|fault| fault.under(key))
}

fn read_list<T: Setting>(key: &str, value: &Value, list: &mut Vec<T>, start: impl Fn(usize, &Value) -> T) -> Outcome {
    let items = value.as_array();
    let items = items.ok_or_else(|| Fault::new(format!("write each one under [[{key}]], with double brackets")))?;
    for (index, item) in items.iter().enumerate() {
        list.push_mut(start(index, item)).assign(item).map_err(|fault| fault.under(index))?;
    }
    Ok(())
}

fn read_targets(scene: &mut Scene, value: &Value) -> Outcome {
    let targets = value.as_table().filter(|targets| targets.values().all(Value::is_table));
    for (name, keys) in
        targets.ok_or_else(|| Fault::new("write each one under [target.NAME], with a name of its own"))?
    {
        scene.targets.entry(name.clone()).or_default().assign(keys).map_err(|fault| fault.under(name))?;
    }
    Ok(())
}

fn read_actions(scene: &mut Scene, value: &Value) -> Outcome {
    for (key, action) in value.as_table().ok_or_else(|| Fault::expected("a table", value))? {
        scene.keys.push(Action::parse(key, action).map_err(|fault| fault.under(key))?);
    }
    Ok(())
}

fn note_offsets(path: &str, value: &DeValue, offsets: &mut FxHashMap<String, usize>) {
    let mut note = |key: &str, offset, value| {
        let key = if path == "keys" { key.to_lowercase() } else { key.to_owned() };
        let path = if path.is_empty() { key } else { format!("{path}.{key}") };
        note_offsets(&path, value, offsets);
        offsets.insert(path, offset);
    };
    match value {
        DeValue::Table(table) => {
            for (key, value) in table {
                note(key.get_ref(), key.span().start, value.get_ref());
            }
        }
        DeValue::Array(items) => {
            for (index, item) in items.iter().enumerate().filter(|(_, item)| item.get_ref().is_table()) {
                note(&index.to_string(), item.span().start, item.get_ref());
            }
        }
        _ => {}
    }
}
