//! Settings: one mechanism behind scene files, `--set`, keys, bound uniforms and the window's panel.
//!
//! Every part of a scene can show itself as a TOML value, and take one. Reading a file assigns its whole
//! table; setting a path assigns a table with that one key. So each key is parsed and checked in one place.

mod action;
mod declared;
mod lists;
mod paths;
mod resolve;
mod validate;
mod values;

pub use action::Action;
pub(crate) use resolve::{Owner, Resolver};
pub use toml::Value;
pub(crate) use values::number;
pub use values::{parse_changes, parse_value};

use shadelab_base::{Error, ErrorKind, pasted, unknown};

pub(crate) type Outcome<T = ()> = Result<T, Fault>;

/// What is wrong with a value, and the keys that lead to it.
#[derive(Debug)]
pub(crate) struct Fault {
    pub path: String,
    kind: ErrorKind,
    message: String,
    /// Whether the message names the key itself.
    names_key: bool,
}

impl Fault {
    pub fn new(message: impl std::fmt::Display) -> Self {
        Self { path: String::new(), kind: ErrorKind::Input, message: message.to_string(), names_key: false }
    }

    pub fn expected(what: &str, found: &Value) -> Self {
        let cause = found.as_str().and_then(|text| text.chars().find_map(pasted));
        let cause = cause.map_or(String::new(), |cause| format!(": {cause}"));
        Self::new(format!("expected {what}, but found {:.60}{cause}", found.to_string()))
    }

    pub fn unknown_key(key: &str, known: &[&str]) -> Self {
        Self { names_key: true, ..Self::new(unknown("key", key, known)).under(key) }
    }

    pub fn under(self, key: impl std::fmt::Display) -> Self {
        Self { path: if self.path.is_empty() { key.to_string() } else { format!("{key}.{}", self.path) }, ..self }
    }

    /// The error, with `path` as the user would write this fault's.
    pub fn error(&self, path: &str) -> Error {
        let holder = if self.names_key { path.rsplit_once('.').map_or("", |(holder, _)| holder) } else { path };
        let error = Error::new(self.kind, &self.message);
        if holder.is_empty() { error } else { error.within(holder) }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { kind: error.kind(), ..Self::new(error.message()) }
    }
}

pub(crate) trait Setting {
    /// Its value; none if it is left out.
    fn value(&self) -> Option<Value>;

    /// Takes a value. A table changes only the keys that it has.
    fn assign(&mut self, value: &Value) -> Outcome;

    /// Checks that a path leads somewhere inside it, and lists the values there, if they are few.
    fn choices(path: &[&str]) -> Outcome<Vec<Value>> {
        path.first().map_or(Ok(Vec::new()), |key| Err(Fault::unknown_key(key, &[])))
    }
}

/// Declares a struct whose fields are keys with defaults. Fields after a `;` are not keys.
macro_rules! table {
    (
        $(#[$meta:meta])* pub struct $name:ident {
            $($field:ident: $kind:ty = $default:expr,)*
            $(; $($(#[$extra_meta:meta])* $visibility:vis $extra:ident: $extra_kind:ty,)*)?
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {
            $(pub $field: $kind,)*
            $($($(#[$extra_meta])* $visibility $extra: $extra_kind,)*)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* $($($extra: Default::default(),)*)? }
            }
        }

        impl $name {
            pub(crate) const KEYS: &[&str] = &[$($crate::settings::key(stringify!($field))),*];
        }

        impl $crate::settings::Setting for $name {
            fn value(&self) -> Option<toml::Value> {
                let entries = Self::KEYS.iter().zip([$($crate::settings::Setting::value(&self.$field)),*]);
                Some(toml::Value::Table(entries.filter_map(|(key, value)| Some((key.to_string(), value?))).collect()))
            }

            fn assign(&mut self, value: &toml::Value) -> $crate::settings::Outcome {
                use $crate::settings::{Fault, Setting, key};
                for (name, entry) in value.as_table().ok_or_else(|| Fault::expected("a table", value))? {
                    match name.as_str() {
                        $(name if name == key(stringify!($field)) => Setting::assign(&mut self.$field, entry).map_err(|fault| fault.under(name))?,)*
                        _ => return Err(Fault::unknown_key(name, Self::KEYS)),
                    }
                }
                Ok(())
            }

            fn choices(path: &[&str]) -> $crate::settings::Outcome<Vec<toml::Value>> {
                use $crate::settings::{Fault, Setting, key};
                match path {
                    [] => Ok(Vec::new()),
                    $([name, rest @ ..] if *name == key(stringify!($field)) => <$kind as Setting>::choices(rest).map_err(|fault| fault.under(name)),)*
                    [name, ..] => Err(Fault::unknown_key(name, Self::KEYS)),
                }
            }
        }
    };
}
pub(crate) use table;

/// A field's name without the `r#` of a keyword.
pub(crate) const fn key(field: &str) -> &str {
    if let [b'r', b'#', ..] = field.as_bytes() { field.split_at(2).1 } else { field }
}

/// Declares an enum that is written as one of a few words. The first is its default.
macro_rules! choices {
    ($name:ident { $first:ident = $first_word:literal $(, $variant:ident = $word:literal)* }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub enum $name { #[default] $first, $($variant),* }

        impl $name {
            /// Its values, and the words for them.
            pub const ALL: &[Self] = &[Self::$first, $(Self::$variant),*];
            pub const WORDS: &[&str] = &[$first_word, $($word),*];
        }

        impl $crate::settings::Setting for $name {
            fn value(&self) -> Option<toml::Value> {
                Some(Self::WORDS[*self as usize].into())
            }

            fn assign(&mut self, value: &toml::Value) -> $crate::settings::Outcome {
                $crate::settings::word(value, Self::WORDS).map(|index| *self = Self::ALL[index])
            }

            fn choices(path: &[&str]) -> $crate::settings::Outcome<Vec<toml::Value>> {
                <f64 as $crate::settings::Setting>::choices(path).map(|_| Self::WORDS.iter().map(|&word| word.into()).collect())
            }
        }
    };
}
pub(crate) use choices;

/// Which of `words` a value is, in any letter case.
pub(crate) fn word(value: &Value, words: &[&str]) -> Outcome<usize> {
    let text = value.as_str().ok_or_else(|| Fault::expected(&format!("one of {}", words.join(", ")), value))?;
    words
        .iter()
        .position(|word| word.eq_ignore_ascii_case(text.trim()))
        .ok_or_else(|| Fault::new(unknown("value", text, words)))
}
