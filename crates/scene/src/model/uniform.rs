//! Values for users' shaders. They have no type here: the shader's declaration gives it.

use super::{Texels, Texture};
use crate::value::{Fault, Outcome, Setting, Value, as_table, flatten, items, number, table};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// How numbers were written, which is how a panel shows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Plain,
    Flag,
    Color,
}

table! {
    /// Follows the setting at a path.
    pub struct Binding {
        bind: String = String::new(),
        inverse: bool = false,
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
    Texture(Texture),
    Bind(Binding),
}

const SLIDER_KEYS: &[&str] = &["value", "min", "max"];

/// The keys that make a table one uniform, and not a struct's members.
const LEADING_KEYS: [&str; 3] = ["value", "bind", "texture"];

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
            Uniform::Texture(texture) => texture.files_mut(),
            _ => &mut [],
        })
    }

    /// Assigns one uniform. TOML reads `light.color = ...` as a table, so tables and arrays of them are
    /// taken apart into the names that GLSL would use.
    fn assign_named(&mut self, name: &str, value: &Value) -> Outcome {
        let old = self.get(name);
        let adjusts =
            |table: &toml::Table| old.is_some_and(|old| table.keys().all(|key| old.keys().contains(&key.as_str())));
        let leads = |table: &toml::Table| {
            LEADING_KEYS.iter().any(|&key| table.contains_key(key)) || table.get("target").is_some_and(is_name)
        };
        match value {
            Value::Table(members) if !leads(members) && !adjusts(members) => {
                for (key, member) in members {
                    let mut keys = LEADING_KEYS.into_iter().chain(is_name(member).then_some("target"));
                    if let Some(meant) = keys.find(|&meant| is_slip(key, meant)) {
                        return Err(Fault::unknown_key(key, &[meant]));
                    }
                    self.assign_named(&format!("{name}.{key}"), member).map_err(|fault| fault.under(key))?;
                }
            }
            Value::Array(items) if items.iter().any(Value::is_table) => {
                for (index, item) in items.iter().enumerate() {
                    self.assign_named(&format!("{name}[{index}]"), item).map_err(|fault| fault.under(index))?;
                }
            }
            _ => self.insert(name, Uniform::read(value, old)?),
        }
        Ok(())
    }
}

/// Whether it is text that is not a colour. A struct can have a member called `target`, but not of such a value.
fn is_name(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.starts_with('#'))
}

/// Whether `key` is `meant` with two letters swapped or one missing, and so no struct's member.
fn is_slip(key: &str, meant: &str) -> bool {
    key.len() <= meant.len()
        && key.len() + 1 >= meant.len()
        && key.chars().all(|letter| meant.contains(letter))
        && key.starts_with(&meant[..1])
}

fn look_of(value: &Value) -> Option<Look> {
    match items(value).last()? {
        Value::Boolean(_) => Some(Look::Flag),
        Value::String(_) => Some(Look::Color),
        inner @ Value::Array(_) => look_of(inner),
        _ => None,
    }
}

impl Uniform {
    /// The keys that it has as a table.
    pub(crate) fn keys(&self) -> &'static [&'static str] {
        match self {
            Self::Numbers { .. } => SLIDER_KEYS,
            Self::Texture(_) => Texture::KEYS,
            Self::Bind(_) => Binding::KEYS,
        }
    }

    /// A new value keeps what it does not mention of the `old` one, such as a slider's range.
    fn read(value: &Value, old: Option<&Self>) -> Outcome<Self> {
        let has = |key: &str| value.get(key).is_some();
        let adjusts = value.is_table() && !LEADING_KEYS.into_iter().any(has) && !has("target");
        match old {
            Some(Self::Bind(old)) if adjusts || has("bind") => Self::read_binding(value, old.clone()),
            _ if has("bind") => Self::read_binding(value, Binding::default()),
            Some(Self::Texture(old)) if adjusts || has("texture") || has("target") || value.is_str() => {
                Self::read_texture(value, old.clone())
            }
            _ if has("texture") || has("target") => Self::read_texture(value, Texture::default()),
            _ => Self::read_numbers(value, old),
        }
    }

    fn read_binding(value: &Value, mut binding: Binding) -> Outcome<Self> {
        binding.assign(value)?;
        Ok(Self::Bind(binding))
    }

    fn read_texture(value: &Value, mut texture: Texture) -> Outcome<Self> {
        match (value.as_str(), value.get("texture"), value.get("target")) {
            (Some(name), ..) if texture.target.is_some() => texture.target = Some(name.into()),
            (Some(name), ..) => texture.texture = Some(Texels::Files(vec![name.into()])),
            // One of these takes the other's place.
            (_, Some(_), None) => texture.target = None,
            (_, None, Some(_)) => texture.texture = None,
            _ => {}
        }
        if value.is_table() {
            texture.assign(value)?;
        }
        Ok(Self::Texture(texture))
    }

    fn read_numbers(value: &Value, old: Option<&Self>) -> Outcome<Self> {
        let (mut values, mut range, mut look) = match old {
            Some(Self::Numbers { values, range, look }) => (values.clone(), *range, *look),
            _ => (Vec::new(), None, Look::Plain),
        };
        let mut numbers = Some(value);
        if let Value::Table(table) = value {
            if let Some(key) = table.keys().find(|key| !SLIDER_KEYS.contains(&key.as_str())) {
                return Err(Fault::unknown_key(key, SLIDER_KEYS));
            }
            let end = |key: &str| table.get(key).map(number).transpose().map_err(|fault| fault.under(key));
            range = match (end("min")?.or(range.map(|[min, _]| min)), end("max")?.or(range.map(|[_, max]| max))) {
                (Some(min), Some(max)) if min <= max => Some([min, max]),
                (None, None) => None,
                _ => return Err(Fault::new("a slider needs a `min`, and a `max` that is no less")),
            };
            numbers = table.get("value");
        }
        if let Some(numbers) = numbers {
            values.clear();
            flatten(numbers, &mut values)
                .map_err(|fault| if value.is_table() { fault.under("value") } else { fault })?;
            look = look_of(numbers).unwrap_or(look);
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
        match self {
            Self::Numbers { range: Some([min, max]), .. } => {
                let values = [self.plain_value()?, min.value()?, max.value()?];
                Some(Value::Table(SLIDER_KEYS.iter().map(|key| key.to_string()).zip(values).collect()))
            }
            Self::Numbers { .. } => self.plain_value(),
            Self::Texture(texture) => {
                Texture { filter: Some(texture.filter()), wrap: Some(texture.wrap()), ..texture.clone() }.value()
            }
            Self::Bind(binding) => binding.value(),
        }
    }
}

impl Setting for Uniforms {
    fn value(&self) -> Option<Value> {
        let entries = self.0.iter().filter_map(|(name, uniform)| Some((name.clone(), uniform.value()?)));
        (!self.0.is_empty()).then(|| Value::Table(entries.collect()))
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        let table = as_table(value)?;
        table.iter().try_for_each(|(name, value)| self.assign_named(name, value).map_err(|fault| fault.under(name)))
    }

    fn choices(_: &[&str]) -> Outcome<Vec<Value>> {
        Ok(Vec::new())
    }
}
