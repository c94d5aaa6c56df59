//! Values for users' shaders. They have no type here: the shader's declaration gives it.

use super::Color;
use crate::settings::{Fault, Outcome, Setting, Value, choices, number, table};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::collections::BTreeMap;

/// How numbers were written, which is how a panel shows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Plain,
    Flag,
    Color,
}

choices!(Filter { Trilinear = "trilinear", Linear = "linear", Nearest = "nearest" });
choices!(Wrap { Repeat = "repeat", Clamp = "clamp", Mirror = "mirror" });

table! {
    #[derive(Eq, Hash)]
    pub struct TextureFile {
        texture: Vec<String> = Vec::new(),
        filter: Filter = Filter::Trilinear,
        wrap: Wrap = Wrap::Repeat,
    }
}

impl TextureFile {
    pub(crate) fn sampling(&self) -> shadelab_frame::Sampling {
        use shadelab_frame::Wrap::*;
        let wrap = [[Repeat, Clamp, Mirror][self.wrap as usize]; 2];
        shadelab_frame::Sampling {
            linear: self.filter != Filter::Nearest,
            mipmaps: self.filter == Filter::Trilinear,
            wrap,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Uniform {
    /// With a range, it is a slider.
    Numbers {
        values: Vec<f64>,
        range: Option<[f64; 2]>,
        look: Look,
    },
    Texture(TextureFile),
    /// It follows the setting at this path.
    Bind(String),
}

/// Uniforms by their names in GLSL, in the order written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Uniforms(IndexMap<String, Uniform, FxBuildHasher>);

impl Uniforms {
    pub fn get(&self, name: &str) -> Option<&Uniform> {
        self.0.get(name)
    }

    pub fn insert(&mut self, name: &str, uniform: Uniform) {
        self.0.insert(name.to_owned(), uniform);
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Uniform)> {
        self.0.iter().map(|(name, uniform)| (name.as_str(), uniform))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The names of its textures' files.
    pub(crate) fn files_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.0.values_mut().flat_map(|uniform| match uniform {
            Uniform::Texture(file) => &mut file.texture[..],
            _ => &mut [],
        })
    }

    /// Assigns one uniform. TOML reads `light.color = ...` as a table, so tables and arrays of them are
    /// taken apart into the names that GLSL would use.
    fn assign_named(&mut self, name: &str, value: &Value) -> Outcome {
        let is_ours = |table: &toml::Table| ["value", "bind", "texture"].iter().any(|&key| table.contains_key(key));
        let is_range = |table: &toml::Table| {
            self.get(name).is_some() && table.keys().all(|key| ["min", "max", "filter", "wrap"].contains(&key.as_str()))
        };
        match value {
            Value::Table(members) if !is_ours(members) && !is_range(members) => {
                if let Some((key, meant)) = members.keys().find_map(|key| {
                    Some((key, ["value", "bind", "texture"].into_iter().find(|&meant| is_slip(key, meant))?))
                }) {
                    return Err(Fault::unknown_key(key, &[meant]));
                }
                members.iter().try_for_each(|(key, member)| {
                    self.assign_named(&format!("{name}.{key}"), member).map_err(|fault| fault.under(key))
                })
            }
            Value::Array(items) if items.iter().any(Value::is_table) => {
                items.iter().enumerate().try_for_each(|(index, item)| {
                    self.assign_named(&format!("{name}[{index}]"), item).map_err(|fault| fault.under(index))
                })
            }
            _ => Uniform::read(value, self.get(name)).map(|uniform| self.insert(name, uniform)),
        }
    }
}

/// Whether `key` is `meant` with two letters swapped or one missing, and so no struct's member.
fn is_slip(key: &str, meant: &str) -> bool {
    key.len() <= meant.len()
        && key.len() + 1 >= meant.len()
        && key.chars().all(|letter| meant.contains(letter))
        && key.starts_with(&meant[..1])
}

fn flatten(value: &Value, numbers: &mut Vec<f64>) -> Outcome<Look> {
    match value {
        Value::Boolean(flag) => numbers.push(u8::from(*flag).into()),
        Value::Array(items) if items.is_empty() => return Err(Fault::expected("at least one number", value)),
        Value::Array(items) => return items.iter().try_fold(Look::Plain, |_, item| flatten(item, numbers)),
        Value::String(_) => {
            let mut color = Color::BLACK;
            color.assign(value)?;
            numbers.extend(color.0.as_dvec3().to_array());
            return Ok(Look::Color);
        }
        _ => numbers.push(number(value)?),
    }
    Ok(if value.is_bool() { Look::Flag } else { Look::Plain })
}

impl Uniform {
    /// A new value keeps what it does not mention of the `old` one, such as a slider's range.
    fn read(value: &Value, old: Option<&Self>) -> Outcome<Self> {
        let (mut values, mut range, mut look) = match old {
            Some(Self::Numbers { values, range, look }) => (values.clone(), *range, *look),
            _ => (Vec::new(), None, Look::Plain),
        };
        let mut read_numbers = |value| {
            values.clear();
            flatten(value, &mut values).map(|written| look = if written == Look::Plain { look } else { written })
        };
        match (value, old) {
            (Value::String(file), Some(Self::Texture(old))) => {
                return Ok(Self::Texture(TextureFile { texture: vec![file.clone()], ..old.clone() }));
            }
            (Value::Table(table), _) if table.contains_key("bind") => {
                table
                    .keys()
                    .find(|key| *key != "bind")
                    .map_or(Ok(()), |key| Err(Fault::unknown_key(key, &["bind"])))?;
                return table["bind"]
                    .as_str()
                    .map(|path| Self::Bind(path.into()))
                    .ok_or_else(|| Fault::expected("a path", &table["bind"]).under("bind"));
            }
            (Value::Table(table), _)
                if table.contains_key("texture")
                    || (matches!(old, Some(Self::Texture(_))) && !table.contains_key("value")) =>
            {
                let mut file = if let Some(Self::Texture(old)) = old { old.clone() } else { TextureFile::default() };
                return file.assign(value).map(|()| Self::Texture(file));
            }
            (Value::Table(table), _) => {
                let mut ends = [range.map(|range| range[0]), range.map(|range| range[1])];
                for (key, entry) in table {
                    match key.as_str() {
                        "value" => read_numbers(entry),
                        "min" | "max" => number(entry).map(|end| ends[usize::from(key == "max")] = Some(end)),
                        _ => return Err(Fault::unknown_key(key, &["value", "min", "max"])),
                    }
                    .map_err(|fault| fault.under(key))?;
                }
                range = match ends {
                    [Some(min), Some(max)] if min <= max => Some([min, max]),
                    [None, None] => None,
                    _ => return Err(Fault::new("a slider needs a `min`, and a `max` that is no less")),
                };
            }
            _ => read_numbers(value)?,
        }
        Ok(Self::Numbers { values, range, look })
    }

    /// Its value alone, without a slider's range.
    pub fn plain_value(&self) -> Option<Value> {
        let Self::Numbers { values, look, .. } = self else { return self.value() };
        let item =
            |number: &f64| if *look == Look::Flag { Some(Value::Boolean(*number != 0.0)) } else { number.value() };
        if let [only] = &values[..] {
            item(only)
        } else {
            values.iter().map(item).collect::<Option<_>>().map(Value::Array)
        }
    }

    pub(crate) fn value(&self) -> Option<Value> {
        let table = |entries: &[(&str, Value)]| {
            Value::Table(entries.iter().map(|(key, value)| (key.to_string(), value.clone())).collect())
        };
        match self {
            Self::Numbers { range: Some([min, max]), .. } => {
                Some(table(&[("value", self.plain_value()?), ("min", min.value()?), ("max", max.value()?)]))
            }
            Self::Numbers { .. } => self.plain_value(),
            Self::Texture(file) => file.value(),
            Self::Bind(path) => Some(table(&[("bind", path.as_str().into())])),
        }
    }
}

impl Setting for Uniforms {
    fn value(&self) -> Option<Value> {
        let entries = self.0.iter().filter_map(|(name, uniform)| Some((name.clone(), uniform.value()?)));
        (!self.0.is_empty()).then(|| Value::Table(entries.collect()))
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        let table = value.as_table().ok_or_else(|| Fault::expected("a table", value))?;
        table.iter().try_for_each(|(name, value)| self.assign_named(name, value).map_err(|fault| fault.under(name)))
    }

    fn choices(_: &[&str]) -> Outcome<Vec<Value>> {
        Ok(Vec::new())
    }
}

impl<T: Setting + Default> Setting for BTreeMap<String, T> {
    fn value(&self) -> Option<Value> {
        (!self.is_empty())
            .then(|| Value::Table(self.iter().filter_map(|(key, entry)| Some((key.clone(), entry.value()?))).collect()))
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        let table = value.as_table().ok_or_else(|| Fault::expected("a table", value))?;
        table.iter().try_for_each(|(key, entry)| {
            self.entry(key.clone()).or_default().assign(entry).map_err(|fault| fault.under(key))
        })
    }

    fn choices(path: &[&str]) -> Outcome<Vec<Value>> {
        T::choices(path.get(1..).unwrap_or_default())
    }
}
