//! Which parts of a scene's TOML document change, and how each is best said.

use super::{layout, patch};
use shadelab_scene::value::{Setting, Value};
use shadelab_scene::{Light, LightType, Material, Object, Scene};
use toml::Table;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item};

fn table_of(setting: &impl Setting) -> Table {
    if let Some(Value::Table(table)) = setting.value() { table } else { Table::new() }
}

/// The text of `base`, changed to mean `scene`.
pub(super) fn text(scene: &Scene, base: &Scene) -> String {
    let mut document: DocumentMut = base.origin.text.parse().expect("it was read before");
    let before = document.to_string();
    patch::table(document.as_item_mut(), &top_table(base), &top_table(scene));
    patch_list(&mut document, "light", &base.lights, &scene.lights, |light| light.in_file, patch_light);
    patch_list(&mut document, "object", &base.objects, &scene.objects, |object| object.in_file, patch_object);
    for (index, (old, new)) in base.passes.iter().zip(&scene.passes).enumerate().filter(|(_, (old, new))| old != new) {
        patch::table(&mut document["pass"][index], &table_of(old), &table_of(new));
    }
    for ((name, old), new) in base.targets.iter().zip(scene.targets.values()) {
        patch::table(&mut document["target"][name], &table_of(old), &table_of(new));
    }
    layout::restored(&base.origin.text, &before, &document.to_string())
}

fn top_table(scene: &Scene) -> Table {
    let keys = scene.keys.iter().map(|(key, action)| (key.clone(), action.text.as_str().into()));
    let mut table = table_of(&scene.settings);
    table.insert("uniforms".into(), table_of(&scene.uniforms).into());
    table.insert("keys".into(), Table::from_iter(keys).into());
    table
}

/// Patches the lights or the objects, whether each has a header or all are in one array.
fn patch_list<T: Default + PartialEq>(
    document: &mut DocumentMut,
    key: &str,
    old: &[T],
    new: &[T],
    in_file: impl Fn(&T) -> Option<usize>,
    patch_entry: impl Fn(&mut Item, &T, &T),
) {
    if new == old {
        return;
    }
    let list = document.entry(key).or_insert(ArrayOfTables::new().into());
    let mut is_kept = vec![false; old.len()];
    let mut length = old.len();
    for entry in new {
        match in_file(entry) {
            Some(index) => {
                is_kept[index] = true;
                if old[index] != *entry {
                    patch_entry(&mut list[index], &old[index], entry);
                }
            }
            None => {
                match list {
                    Item::ArrayOfTables(tables) => tables.push(toml_edit::Table::new()),
                    _ => list.as_array_mut().expect("it was read as a list").push(InlineTable::new()),
                }
                patch_entry(&mut list[length], &T::default(), entry);
                length += 1;
            }
        }
    }
    for index in (0..old.len()).rev().filter(|&index| !is_kept[index]) {
        match list {
            Item::ArrayOfTables(tables) => drop(tables.remove(index)),
            _ => drop(list.as_array_mut().expect("it was read as a list").remove(index)),
        }
    }
}

fn patch_light(written: &mut Item, old: &Light, new: &Light) {
    patch::table(written, &table_of(old), &table_of(new));
    // Without a type, it would be taken for whatever its keys now suggest.
    if LightType::suggested(|key| written.get(key).is_some()) != new.r#type && written.get("type").is_none() {
        patch::key(written, "type", None, &table_of(new)["type"]);
    }
}

fn patch_object(written: &mut Item, old: &Object, new: &Object) {
    let [before, after] = [old, new].map(|object| {
        let mut table = table_of(object);
        table.remove("material");
        // One factor stays three where the file has three.
        if written.get("scale").is_some_and(Item::is_array) {
            table.extend(object.scale.0.value().map(|factors| ("scale".to_owned(), factors)));
        }
        table
    });
    patch::table(written, &before, &after);
    if old.material != new.material {
        patch_material(written, &old.material, &new.material);
    }
}

fn patch_material(object: &mut Item, old: &Material, new: &Material) {
    let Some(Value::Table(essential)) = new.essential() else { return };
    if !object.get("material").is_some_and(Item::is_table_like) {
        let name = essential.get("preset").filter(|_| essential.len() == 1).cloned();
        patch::key(object, "material", None, &name.unwrap_or(essential.into()));
    } else if old.preset == new.preset {
        patch::table(&mut object["material"], &table_of(old), &table_of(new));
    } else {
        // What the file says beside the old preset would adjust the new one too.
        let mut written = table_of(old);
        written.retain(|key, _| object["material"].get(key).is_some());
        patch::table(&mut object["material"], &written, &essential);
    }
}
