//! Opens whatever the user names: a lesson, a TOML or GLIB scene, or a model file.

use crate::settings::{Action, Fault, Outcome, Setting, Value};
use crate::{Color, Format, LESSONS, Light, LightType, Object, Origin, Scene, Settings, embedded, glib};
use glam::Vec3;
use rustc_hash::FxHashMap;
use shadelab_base::{Error, ErrorKind, Place, Result, files, limits, nearest, pasted_at, unknown};
use std::path::Path;
use std::sync::Arc;
use toml::de::{DeTable, DeValue};

impl Scene {
    /// Reads a lesson by its name, or a file by its extension.
    pub fn open(input: impl AsRef<Path>) -> Result<Self> {
        let (path, extension) = (input.as_ref(), files::extension(input.as_ref()));
        let name = path.to_string_lossy();
        if let Some(lesson) = LESSONS.iter().find(|lesson| lesson.eq_ignore_ascii_case(&name)) {
            let file = format!("{lesson}.toml");
            return Self::from_toml(Origin::new(Format::Lesson, file.as_ref(), embedded::lesson_file(&file)?));
        }
        match extension.as_str() {
            "toml" | "glib" => Self::parse(&files::text(&files::read(path, limits::SCENE_BYTES)?), path),
            _ if shadelab_models::EXTENSIONS.contains(&extension.as_str()) => {
                Ok(Self::around_model(Origin::new(Format::Model, path, "")))
            }
            "" if !path.exists() || nearest(&name, LESSONS).is_some() => {
                Err(Error::input(unknown("lesson", &name, LESSONS)))
            }
            _ => {
                let message = format!(
                    "a scene ends in .toml or .glib, and a model in .{}",
                    shadelab_models::EXTENSIONS.join(", .")
                );
                Err(Error::new(ErrorKind::File, message).at(Place::file(name)))
            }
        }
    }

    /// Reads the text of a scene that is, or would be, the file at `path`.
    pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if files::extension(path) == "glib" {
            glib::read(Origin::new(Format::Glib, path, text))
        } else {
            Self::from_toml(Origin::new(Format::Toml, path, text))
        }
    }

    fn from_toml(mut origin: Origin) -> Result<Self> {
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
        let mut scene = Self { origin, ..Self::default() };
        if let Err(fault) =
            table.iter().try_for_each(|(key, value)| scene.read_key(key, value)).and_then(|()| scene.validate())
        {
            let place = scene.origin.place(&fault.path);
            return Err(scene.error_in("", fault).at(place));
        }
        for (key, action) in &scene.keys {
            action.check(&scene).map_err(|error| error.at(scene.origin.place(&format!("keys.{key}"))))?;
        }
        scene.origin.mentioned = scene.mentioned_names().into();
        Ok(scene)
    }

    fn read_key(&mut self, key: &str, value: &Value) -> Outcome {
        let items = || {
            value.as_array().ok_or_else(|| Fault::new(format!("write each one under [[{key}]], with double brackets")))
        };
        match key {
            "light" => items().and_then(|items| {
                items
                    .iter()
                    .enumerate()
                    .try_for_each(|(index, item)| self.read_light(index, item).map_err(|fault| fault.under(index)))
            }),
            "object" => items().and_then(|items| {
                items.iter().enumerate().try_for_each(|(index, item)| {
                    self.objects
                        .push_mut(Object { in_file: Some(index), ..Object::default() })
                        .assign(item)
                        .map_err(|fault| fault.under(index))
                })
            }),
            "uniforms" => self.uniforms.assign(value),
            "keys" => value.as_table().ok_or_else(|| Fault::expected("a table", value)).and_then(|keys| {
                keys.iter().try_for_each(|(key, action)| {
                    Action::parse(key, action).map(|entry| self.keys.push(entry)).map_err(|fault| fault.under(key))
                })
            }),
            _ if Settings::KEYS.contains(&key) => {
                return self.settings.assign(&toml::Table::from_iter([(key.to_owned(), value.clone())]).into());
            }
            _ => {
                return Err(Fault::unknown_key(
                    key,
                    &[Settings::KEYS, &["light", "object", "uniforms", "keys"]].concat(),
                ));
            }
        }
        .map_err(|fault| fault.under(key))
    }

    fn read_light(&mut self, index: usize, item: &Value) -> Outcome {
        let r#type = LightType::suggested(|key| item.get(key).is_some());
        self.lights.push_mut(Light { r#type, in_file: Some(index), ..Light::default() }).assign(item)
    }

    /// A scene that shows a model from both sides, under a key, a fill and a back light.
    fn around_model(origin: Origin) -> Self {
        let light = |name: &str, direction: [f32; 3], ambient: f32, diffuse: f32| {
            let [ambient, diffuse] = [ambient, diffuse].map(|grey| Color(Vec3::splat(grey)));
            Light {
                name: Some(name.into()),
                r#type: LightType::Directional,
                direction: direction.into(),
                ambient,
                diffuse,
                specular: diffuse,
                ..Light::default()
            }
        };
        let file = origin.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self {
            settings: Settings {
                title: file.clone(),
                background: Color(Vec3::new(0.2, 0.22, 0.26)),
                ..Settings::default()
            },
            lights: vec![
                light("key", [0.2, -0.6, -0.85], 0.7, 0.8),
                light("fill", [-1.0, 0.25, -0.25], 0.0, 0.42),
                light("back", [0.4, 0.3, 1.0], 0.0, 0.6),
            ],
            objects: vec![Object {
                name: Some("model".into()),
                mesh: Some(file),
                fit: true,
                two_sided: true,
                ..Object::default()
            }],
            origin,
            ..Self::default()
        }
    }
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
            table.iter().for_each(|(key, value)| note(key.get_ref(), key.span().start, value.get_ref()))
        }
        DeValue::Array(items) => {
            let tables = items.iter().enumerate().filter(|(_, item)| item.get_ref().is_table());
            tables.for_each(|(index, item)| note(&index.to_string(), item.span().start, item.get_ref()));
        }
        _ => {}
    }
}
