//! What a key of `[keys]` does.

use crate::value::{Fault, Outcome, Value, parse_value, word};
use crate::{Action, Scene};
use shadelab_base::{Error, Result, unknown};

/// The keys that have no character of their own.
const NAMED_KEYS: &str = "space tab enter backspace delete insert home end pageup pagedown up down left right \
    f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12";

impl Action {
    pub fn parse(key: &str, value: &Value) -> Outcome<(String, Self)> {
        let key = if key == " " { "space".into() } else { key.to_lowercase() };
        if key.chars().count() != 1 && !NAMED_KEYS.split_whitespace().any(|name| name == key) {
            return Err(Fault::new(unknown("key name", &key, NAMED_KEYS.split_whitespace())));
        }
        let usage = || Fault::expected("\"toggle PATH\", \"set PATH VALUE\" or \"cycle PATH [VALUE...]\"", value);
        let text = value.as_str().ok_or_else(usage)?;
        let mut depth = 0;
        let mut quoted = false;
        let parts_words = |character: char| {
            quoted ^= character == '"';
            depth += i32::from("[{".contains(character)) - i32::from("]}".contains(character));
            character.is_whitespace() && depth <= 0 && !quoted
        };
        let words = Vec::from_iter(text.split(parts_words).filter(|word| !word.is_empty()));
        let [verb, path, ref values @ ..] = words[..] else { return Err(usage()) };
        let verbs = ["toggle", "set", "cycle"];
        if !matches!((verbs[word(&verb.into(), &verbs)?], values.len()), ("toggle", 0) | ("set", 1) | ("cycle", _)) {
            return Err(usage());
        }
        let values = values.iter().map(|text| parse_value(text)).collect();
        Ok((key, Self { text: text.into(), path: path.into(), values }))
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
    pub fn check(&self, scene: &Scene) -> Result<()> {
        let mut scene = scene.clone();
        self.values(&scene)?.into_iter().try_for_each(|value| scene.assign(&self.path, &value))
    }

    /// The value that a press of the key gives to the path.
    pub fn next_value(&self, scene: &Scene) -> Result<Value> {
        // The current value is the one that would change nothing, however it is spelt.
        let values = self.values(scene)?;
        let now = scene.get(&self.path)?;
        let mut trial = scene.clone();
        let current = values.iter().position(|value| {
            trial.assign(&self.path, value).is_ok() && trial.get(&self.path).is_ok_and(|after| after == now)
        });
        Ok(values[current.map_or(0, |index| (index + 1) % values.len())].clone())
    }
}
