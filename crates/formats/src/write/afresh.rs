//! A scene as a new TOML document, which says only what differs from the defaults.

use super::patch::spelled;
use shadelab_scene::value::Setting;
use shadelab_scene::{LightType, Scene, Value};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

/// A table with a header, whose own tables are written inline.
fn table(setting: &impl Setting) -> Table {
    let Some(Value::Table(entries)) = setting.essential() else { return Table::new() };
    let mut table = Table::from_iter(entries.iter().map(|(key, value)| (key, spelled(value))));
    // These grow too long for one line.
    for key in ["camera", "uniforms"] {
        if let Some(item) = table.get_mut(key) {
            *item = std::mem::take(item).into_table().map_or_else(|item| item, Item::Table);
        }
    }
    if let Some(units) = table.get_mut("texture_units").and_then(Item::as_array_mut) {
        for unit in units.iter_mut() {
            unit.decor_mut().set_prefix("\n    ");
        }
        units.set_trailing_comma(true);
        units.set_trailing("\n");
    }
    table
}

pub(crate) fn afresh(scene: &Scene) -> String {
    let mut document = DocumentMut::from(table(&scene.settings));
    if scene.uniforms.iter().len() > 0 {
        document["uniforms"] = table(&scene.uniforms).into();
    }
    if !scene.keys.is_empty() {
        document["keys"] = Table::from_iter(scene.keys.iter().map(|(key, action)| (key, &action.text))).into();
    }
    let mut targets = Table::new();
    targets.set_implicit(true);
    targets.extend(scene.targets.iter().map(|(name, target)| (name, Item::Table(table(target)))));
    document["target"] = targets.into();
    let mut lights = ArrayOfTables::new();
    for light in &scene.lights {
        let mut keys = table(light);
        if LightType::suggested(|key| keys.contains_key(key)) != light.r#type {
            keys["type"] = light.r#type.word().into();
        }
        lights.push(keys);
    }
    document["light"] = lights.into();
    document["object"] = ArrayOfTables::from_iter(scene.objects.iter().map(table)).into();
    document["pass"] = ArrayOfTables::from_iter(scene.passes.iter().map(table)).into();
    document.to_string()
}
