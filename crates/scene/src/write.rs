//! Writes a changed scene back into the text that it came from, touching only what changed.

use crate::settings::{Setting, Value};
use crate::{Colors, Format, Light, MATERIALS, Material, Object, Scene, Uniform, embedded, glib};
use shadelab_base::{Error, Result, files};
use std::path::{Path, PathBuf};
use toml::Table;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, TableLike};

fn table_of(setting: &impl Setting) -> Table {
    if let Some(Value::Table(table)) = setting.value() { table } else { Table::new() }
}

/// A material in as few words as say it.
fn shortest(material: &Material) -> Value {
    let preset = MATERIALS.iter().find(|(name, _)| Some(*name) == material.preset);
    let start = preset.map_or_else(|| table_of(&Colors::default()), |(_, colors)| table_of(colors));
    let table = Table::from_iter(table_of(material).into_iter().filter(|(key, value)| start.get(key) != Some(value)));
    table.get("preset").filter(|_| table.len() == 1).cloned().unwrap_or(table.into())
}

fn object_table(object: &Object) -> Table {
    let mut table = table_of(object);
    table.remove("material");
    table.extend(object.material.given.then(|| ("material".to_owned(), shortest(&object.material))));
    table
}

/// Makes `written` say `new`, where it now means `old`.
fn patch(written: &mut dyn TableLike, old: &Table, new: &Table) {
    // The names of keys are read in any letter case.
    let is_gone = |key: &String| {
        [key.clone(), key.to_lowercase()].iter().any(|key| old.contains_key(key) && !new.contains_key(key))
    };
    Vec::from_iter(written.iter().map(|(key, _)| key.to_owned()).filter(is_gone))
        .iter()
        .for_each(|key| drop(written.remove(key)));
    for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
        patch_key(written, key, old.get(key), value);
    }
}

fn patch_key(written: &mut dyn TableLike, key: &str, old: Option<&Value>, new: &Value) {
    // A uniform such as `light.color` may be written as a table in a table.
    if let Some((outer, inner)) = key.split_once('.')
        && let Some(nested) = written.get_mut(outer).and_then(Item::as_table_like_mut)
    {
        return patch_key(nested, inner, old, new);
    }
    match (old.and_then(Value::as_table), new) {
        (old, Value::Table(new)) if written.get(key).is_none_or(|item| item.is_table_like() && old.is_some()) => {
            let is_material = key == "material" && !written.contains_key(key);
            let item = written.entry(key).or_insert(toml_edit::value(InlineTable::new()));
            patch(
                item.as_table_like_mut().expect("it is a table"),
                old.filter(|_| !is_material).unwrap_or(&Table::new()),
                new,
            );
            item.as_inline_table_mut()
                .filter(|table| !table.to_string().contains('\n'))
                .into_iter()
                .for_each(InlineTable::fmt);
        }
        _ => {
            let mut value: toml_edit::Value = new.to_string().parse().expect("a value's text is TOML");
            match written.get_mut(key) {
                Some(item) => {
                    item.as_value().into_iter().for_each(|before| *value.decor_mut() = before.decor().clone());
                    *item = Item::Value(value);
                }
                None => drop(written.insert(key, Item::Value(value))),
            }
        }
    }
}

/// Patches `[[light]]` or `[[object]]`. Each new entry comes with its index among the old, if it was there.
fn patch_list(document: &mut DocumentMut, key: &str, old: &[Table], new: Vec<(Option<usize>, Table)>, blank: &Table) {
    if new.len() == old.len() && new.iter().zip(old).all(|((_, new), old)| new == old) {
        return;
    }
    let written = document.get(key).cloned().and_then(|item| item.into_array_of_tables().ok()).unwrap_or_default();
    let entry = |(index, table): (Option<usize>, Table)| {
        let kept = index.and_then(|index| written.get(index).cloned().zip(old.get(index)));
        let (mut entry, old) = kept.unwrap_or((toml_edit::Table::new(), blank));
        patch(&mut entry, old, &table);
        // A light without a type would be taken for whatever its keys now suggest.
        table
            .get("type")
            .filter(|_| *old != table)
            .into_iter()
            .for_each(|kind| patch_key(&mut entry, "type", None, kind));
        entry
    };
    if document.get(key).is_some_and(Item::is_value) {
        document.remove(key);
    }
    document[key] = Item::ArrayOfTables(ArrayOfTables::from_iter(new.into_iter().map(entry)));
}

impl Scene {
    /// The files to write for this scene to be at `path`: it first, then what a lesson needs beside it.
    /// `base` is the scene as it was read, before any change.
    pub fn files_to_save(&self, base: &Self, path: &Path) -> Result<Vec<(PathBuf, String)>> {
        let (folder, is_glib) = (path.parent().unwrap_or(Path::new("")), self.origin.format == Format::Glib);
        let real = |folder: &Path| folder.join(".").canonicalize().map_err(|cause| files::failed("write", path, cause));
        let (from, to) = (real(self.origin.folder())?, real(folder)?);
        if files::extension(path) != if is_glib { "glib" } else { "toml" } || (is_glib && from != to) {
            return Err(Error::input(if is_glib {
                "a GLIB scene is saved as a .glib file in its own folder"
            } else {
                "a scene's name has to end in .toml"
            }));
        }
        let (mut scene, mut beside) = (self.clone(), Vec::new());
        if self.origin.format == Format::Lesson {
            beside.extend(
                embedded::lesson_files(&self.origin.stem(), false)?
                    .into_iter()
                    .skip(1)
                    .map(|(name, text)| (folder.join(name), text)),
            );
        } else if from != to {
            scene
                .file_names()
                .filter(|name| !name.starts_with(embedded::LIBRARY))
                .for_each(|name| *name = from.join(&*name).display().to_string());
        }
        let text = if is_glib { glib::write(&scene, base) } else { scene.toml_text(base) };
        Ok([(path.to_owned(), text)].into_iter().chain(beside).collect())
    }

    fn file_names(&mut self) -> impl Iterator<Item = &mut String> {
        let mut names = Vec::new();
        let mut tables = vec![&mut self.uniforms];
        for object in &mut self.objects {
            let colors = &mut object.material.colors;
            let stages = object.shader.iter_mut().flat_map(|shader| shader.files_mut());
            names.extend(
                [&mut object.mesh, &mut colors.diffuse_map, &mut colors.specular_map]
                    .into_iter()
                    .chain(stages)
                    .flatten(),
            );
            tables.push(&mut object.uniforms);
        }
        for (_, uniform) in tables.into_iter().flat_map(|uniforms| &mut uniforms.0) {
            if let Uniform::Texture(file) = uniform {
                names.extend(&mut file.texture);
            }
        }
        names.into_iter()
    }

    fn top_table(&self) -> Table {
        let keys = Table::from_iter(self.keys.iter().map(|(key, action)| (key.clone(), action.text.as_str().into())));
        let tables =
            [("uniforms", table_of(&self.uniforms)), ("keys", keys)].map(|(key, table)| (key.to_owned(), table.into()));
        table_of(&self.settings).into_iter().chain(tables).collect()
    }

    fn toml_text(&self, base: &Self) -> String {
        let blank = Self::default();
        let base = if self.origin.format == Format::Model { &blank } else { base };
        let mut document: DocumentMut = base.origin.text.parse().expect("it was read before");
        patch(document.as_table_mut(), &base.top_table(), &self.top_table());
        let lights = self.lights.iter().map(|light| (light.in_file, table_of(light))).collect();
        patch_list(
            &mut document,
            "light",
            &Vec::from_iter(base.lights.iter().map(table_of)),
            lights,
            &table_of(&Light::default()),
        );
        let objects = self.objects.iter().map(|object| (object.in_file, object_table(object))).collect();
        patch_list(
            &mut document,
            "object",
            &Vec::from_iter(base.objects.iter().map(object_table)),
            objects,
            &object_table(&Object::default()),
        );
        let text = document.to_string().replace("\r\n", "\n");
        if base.origin.text.contains("\r\n") { text.replace('\n', "\r\n") } else { text }
    }
}
