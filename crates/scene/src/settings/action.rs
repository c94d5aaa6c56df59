//! What a key of `[keys]` does.

use super::{Fault, Outcome, Value, parse_value};
use crate::Scene;
use shadelab_base::{Error, Result, unknown};

/// The keys that have no character of their own.
const NAMED_KEYS: &str = "space tab enter backspace delete insert home end pageup pagedown up down left right \
    f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12";

/// Moves a setting on to the next of some values. `set` has one value; `toggle` has all the setting's choices.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    /// As it was written.
    pub text: String,
    pub path: String,
    pub values: Vec<Value>,
}

impl Action {
    pub(crate) fn parse(key: &str, value: &Value) -> Outcome<(String, Self)> {
        let key = if key == " " { "space".into() } else { key.to_lowercase() };
        if key.chars().count() != 1 && !NAMED_KEYS.split_whitespace().any(|name| name == key) {
            return Err(Fault::new(unknown("key name", &key, NAMED_KEYS.split_whitespace())));
        }
        let usage = || Fault::expected("\"toggle PATH\", \"set PATH VALUE\" or \"cycle PATH [VALUE...]\"", value);
        let text = value.as_str().ok_or_else(usage)?;
        let (mut depth, mut quoted) = (0, false);
        let parts_words = |character: char| {
            quoted ^= character == '"';
            depth += i32::from("[{".contains(character)) - i32::from("]}".contains(character));
            character.is_whitespace() && depth <= 0 && !quoted
        };
        match Vec::from_iter(text.split(parts_words).filter(|word| !word.is_empty()))[..] {
            [verb, path, ref values @ ..] => {
                match (super::word(&verb.into(), &["toggle", "set", "cycle"])?, values.len()) {
                    (0, 0) | (1, 1) | (2, _) => Ok((
                        key,
                        Self {
                            text: text.into(),
                            path: path.into(),
                            values: values.iter().map(|text| parse_value(text)).collect(),
                        },
                    )),
                    _ => Err(usage()),
                }
            }
            _ => Err(usage()),
        }
    }

    fn values(&self, scene: &Scene) -> Result<Vec<Value>> {
        let values = if self.values.is_empty() { scene.choices(&self.path)? } else { self.values.clone() };
        if values.is_empty() {
            Err(Error::input(format!("`{}` has no few values to step through; list some after `cycle`", self.path)))
        } else {
            Ok(values)
        }
    }

    /// Checks that each of its values can be given to its path.
    pub(crate) fn check(&self, scene: &Scene) -> Result<()> {
        let mut scene = scene.clone();
        self.values(&scene)?.into_iter().try_for_each(|value| scene.assign(&self.path, &value))
    }

    /// The value that a press of the key gives to the path.
    pub fn next_value(&self, scene: &Scene) -> Result<Value> {
        // The current value is the one that would change nothing, however it is spelt.
        let (values, now, mut trial) = (self.values(scene)?, scene.get(&self.path)?, scene.clone());
        let current = values.iter().position(|value| {
            trial.assign(&self.path, value).is_ok() && trial.get(&self.path).is_ok_and(|after| after == now)
        });
        Ok(values[current.map_or(0, |index| (index + 1) % values.len())].clone())
    }
}
