//! Numbers, vectors, text and lists as settings.

use super::{Fault, Outcome, Setting, Value, as_table, items};
use glam::{Mat4, Vec3};
use shadelab_base::unknown;
use std::collections::BTreeMap;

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
pub fn number(value: &Value) -> Outcome<f64> {
    let number = value
        .as_float()
        .or(value.as_integer().map(|integer| integer as f64))
        .ok_or_else(|| Fault::expected("a number", value))?;
    if (number as f32).is_finite() { Ok(number) } else { Err(Fault::expected("a finite number", value)) }
}

impl Setting for f64 {
    fn value(&self) -> Option<Value> {
        // An integer has no negative zero.
        let is_whole = self.abs() < 1e15 && (*self as i64 as f64).to_bits() == self.to_bits();
        Some(if is_whole { Value::Integer(*self as i64) } else { Value::Float(*self) })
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

/// One item, or several in brackets.
impl<T: Setting + Default> Setting for Vec<T> {
    fn value(&self) -> Option<Value> {
        list(self.iter().map(T::value))
    }

    fn essential(&self) -> Option<Value> {
        list(self.iter().map(T::essential))
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        self.clear();
        for (index, item) in items(value).iter().enumerate() {
            let assigned = self.push_mut(T::default()).assign(item);
            assigned.map_err(|fault| if item.is_table() && value.is_array() { fault.under(index) } else { fault })?;
        }
        Ok(())
    }
}

fn list(items: impl Iterator<Item = Option<Value>>) -> Option<Value> {
    let mut items: Vec<Value> = items.collect::<Option<_>>()?;
    if items.len() == 1 && !items[0].is_table() { items.pop() } else { Some(items.into()) }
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

/// `"none"` leaves it out again, unless that is one of its words.
impl<T: Setting + Default> Setting for Option<T> {
    fn value(&self) -> Option<Value> {
        self.as_ref()?.value()
    }

    fn essential(&self) -> Option<Value> {
        self.as_ref()?.essential()
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        let is_a_choice = || T::choices(&[]).is_ok_and(|choices| choices.contains(value));
        if value.as_str() == Some("none") && !is_a_choice() {
            *self = None;
            return Ok(());
        }
        self.get_or_insert_default().assign(value)
    }

    fn choices(path: &[&str]) -> Outcome<Vec<Value>> {
        T::choices(path)
    }
}

/// Column by column.
impl Setting for Mat4 {
    fn value(&self) -> Option<Value> {
        self.to_cols_array_2d().value()
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        let numbers = Vec::from_iter(items(value).iter().flat_map(items).cloned());
        AsMut::<[f32; 16]>::as_mut(self).assign(&numbers.into())
    }
}

impl<T: Setting + Default> Setting for BTreeMap<String, T> {
    fn value(&self) -> Option<Value> {
        let entries = self.iter().filter_map(|(key, entry)| Some((key.clone(), entry.value()?)));
        (!self.is_empty()).then(|| Value::Table(entries.collect()))
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        for (key, entry) in as_table(value)? {
            self.entry(key.clone()).or_default().assign(entry).map_err(|fault| fault.under(key))?;
        }
        Ok(())
    }

    fn choices(path: &[&str]) -> Outcome<Vec<Value>> {
        T::choices(path.get(1..).unwrap_or_default())
    }
}

/// Which of `words` a value is, in any letter case. OpenGL's `GL_FUNC_ADD` is `add`.
pub(crate) fn word(value: &Value, words: &[&str]) -> Outcome<usize> {
    let text = value.as_str().ok_or_else(|| Fault::expected(&format!("one of {}", words.join(", ")), value))?;
    let lower = text.trim().to_lowercase();
    let plain = lower.trim_start_matches("gl_").trim_start_matches("func_");
    words.iter().position(|word| *word == plain).ok_or_else(|| Fault::new(unknown("value", text, words)))
}
