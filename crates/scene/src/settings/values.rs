//! Numbers, vectors, colours and text as settings.

use super::{Fault, Outcome, Setting, Value};
use crate::Color;
use glam::Vec3;

/// What is typed after `=` on a command line: TOML, or else a bare string.
pub fn parse_value(text: &str) -> Value {
    let text = text.trim();
    let toml = text.parse().ok().filter(|value: &Value| !value.is_datetime());
    toml.or_else(|| text.parse().ok().map(Value::Float)).unwrap_or_else(|| text.into())
}

/// Changes that are each written `PATH=VALUE`.
pub fn parse_changes(changes: &[impl AsRef<str>]) -> shadelab_base::Result<Vec<(String, Value)>> {
    let parse = |change: &str| match change.split_once('=') {
        Some((path, value)) => Ok((path.trim().to_owned(), parse_value(value))),
        None => Err(shadelab_base::Error::input(format!("`{change}` has to be PATH=VALUE"))),
    };
    changes.iter().map(|change| parse(change.as_ref())).collect()
}

/// A number that a 32-bit float can hold.
pub(crate) fn number(value: &Value) -> Outcome<f64> {
    let number = value
        .as_float()
        .or(value.as_integer().map(|integer| integer as f64))
        .ok_or_else(|| Fault::expected("a number", value))?;
    if (number as f32).is_finite() { Ok(number) } else { Err(Fault::expected("a finite number", value)) }
}

impl Setting for f64 {
    fn value(&self) -> Option<Value> {
        Some(if self.fract() == 0.0 && self.abs() < 1e15 { Value::Integer(*self as i64) } else { Value::Float(*self) })
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        number(value).map(|number| *self = number)
    }
}

impl Setting for f32 {
    /// The shortest decimal that reads back as this, so that 0.1 stays 0.1.
    fn value(&self) -> Option<Value> {
        self.to_string().parse::<f64>().ok()?.value()
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        number(value).map(|number| *self = number as f32)
    }
}

impl Setting for u32 {
    fn value(&self) -> Option<Value> {
        Some(Value::Integer((*self).into()))
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        let whole = Some(number(value)?).filter(|number| number.fract() == 0.0 && *number >= 0.0);
        whole
            .map(|whole| *self = whole as u32)
            .ok_or_else(|| Fault::expected("a whole number that is not negative", value))
    }
}

impl Setting for bool {
    fn value(&self) -> Option<Value> {
        Some(Value::Boolean(*self))
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        value.as_bool().map(|flag| *self = flag).ok_or_else(|| Fault::expected("true or false", value))
    }

    fn choices(path: &[&str]) -> Outcome<Vec<Value>> {
        f64::choices(path).map(|_| vec![true.into(), false.into()])
    }
}

impl Setting for String {
    fn value(&self) -> Option<Value> {
        Some(self.as_str().into())
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        value.as_str().map(|text| text.clone_into(self)).ok_or_else(|| Fault::expected("text in quotes", value))
    }
}

/// One name, or several.
impl Setting for Vec<String> {
    fn value(&self) -> Option<Value> {
        if let [only] = &self[..] { only.value() } else { Some(self.clone().into()) }
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        *self = vec![String::new(); items.len()];
        self.iter_mut().zip(items).try_for_each(|(name, item)| name.assign(item))
    }
}

impl<T: Setting, const N: usize> Setting for [T; N] {
    fn value(&self) -> Option<Value> {
        self.iter().map(T::value).collect::<Option<_>>().map(Value::Array)
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        let items = value
            .as_array()
            .filter(|items| items.len() == N)
            .ok_or_else(|| Fault::expected(&format!("{N} numbers in brackets"), value))?;
        self.iter_mut().zip(items).try_for_each(|(entry, item)| entry.assign(item))
    }
}

impl Setting for Vec3 {
    fn value(&self) -> Option<Value> {
        self.to_array().value()
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        AsMut::<[f32; 3]>::as_mut(self).assign(value)
    }
}

/// `"none"` leaves it out again.
impl<T: Setting + Default> Setting for Option<T> {
    fn value(&self) -> Option<Value> {
        self.as_ref()?.value()
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        if value.as_str() == Some("none") {
            *self = None;
            return Ok(());
        }
        self.get_or_insert_default().assign(value)
    }

    fn choices(path: &[&str]) -> Outcome<Vec<Value>> {
        T::choices(path)
    }
}

impl Color {
    /// A colour, or else which of `words` stands in its place.
    pub(crate) fn or_word(value: &Value, words: &[&str]) -> Outcome<Result<Self, usize>> {
        if value.as_str().is_some_and(|text| !text.starts_with('#')) {
            return super::word(value, &[words, &["#rrggbb"]].concat()).map(Err);
        }
        let mut color = Self::BLACK;
        color.assign(value).map(|()| Ok(color))
    }
}

impl Setting for Color {
    fn value(&self) -> Option<Value> {
        self.0.value()
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        let not_a_color = || Fault::expected("a colour, as [r, g, b] from 0 to 1 or \"#rrggbb\"", value);
        match value {
            Value::Array(items) if items.len() == 3 => self.0.assign(value)?,
            Value::Integer(_) | Value::Float(_) => self.0 = Vec3::splat(number(value)? as f32),
            Value::String(text) => {
                let digits = text
                    .strip_prefix('#')
                    .filter(|digits| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
                let [_, rgb @ ..] = digits
                    .and_then(|digits| u32::from_str_radix(digits, 16).ok())
                    .ok_or_else(not_a_color)?
                    .to_be_bytes();
                self.0 = Vec3::from(rgb.map(f32::from)) / 255.0;
            }
            _ => return Err(not_a_color()),
        }
        Ok(())
    }
}
