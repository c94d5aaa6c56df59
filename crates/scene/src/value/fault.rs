//! What is wrong with a setting.

use shadelab_base::{Error, ErrorKind, pasted, unknown};
use toml::Value;

pub type Outcome<T = ()> = Result<T, Fault>;

/// What is wrong with a value, and the keys that lead to it.
#[derive(Debug)]
pub struct Fault {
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
