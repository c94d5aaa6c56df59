//! Settings: one mechanism behind scene files, `--set`, keys, bound uniforms and the window's panel.
//!
//! Every part of a scene can show itself as a TOML value, and take one. Reading a file assigns its whole
//! table; setting a path assigns a table with that one key. So each key is parsed and checked in one place.

mod color;
mod fault;
mod macros;
mod plain;
mod rows;

pub use color::{Color, Rgba};
pub use fault::{Fault, Outcome};
pub(crate) use macros::{choices, key, table, words};
pub(crate) use plain::word;
pub use plain::{number, parse_changes, parse_value};
pub use rows::Rows;
pub(crate) use rows::flatten;
pub use toml::Value;

pub trait Setting {
    /// Its value; none if it is left out.
    fn value(&self) -> Option<Value>;

    /// Its value without the keys that have their defaults.
    fn essential(&self) -> Option<Value> {
        self.value()
    }

    /// Takes a value. A table changes only the keys that it has.
    fn assign(&mut self, value: &Value) -> Outcome;

    /// Checks that a path leads somewhere inside it, and lists the values there, if they are few.
    fn choices(path: &[&str]) -> Outcome<Vec<Value>> {
        path.first().map_or(Ok(Vec::new()), |key| Err(Fault::unknown_key(key, &[])))
    }
}

/// A table with one key.
pub fn entry(key: &str, value: Value) -> Value {
    Value::Table(toml::Table::from_iter([(key.to_owned(), value)]))
}

pub(crate) fn as_table(value: &Value) -> Outcome<&toml::Table> {
    value.as_table().ok_or_else(|| Fault::expected("a table", value))
}

/// An array's items, or else the value alone.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}
