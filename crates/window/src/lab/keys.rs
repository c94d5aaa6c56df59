//! What keys do. They go by the names that `[keys]` uses, and those win over our own.

use super::{Edit, Gesture, Lab};
use glam::Vec3;
use shadelab_base::Result;
use shadelab_scene::{Action, Value};

const FLYING: [(&str, Vec3); 6] =
    [("w", Vec3::Z), ("a", Vec3::NEG_X), ("s", Vec3::NEG_Z), ("d", Vec3::X), ("q", Vec3::NEG_Y), ("e", Vec3::Y)];

impl Lab {
    fn action(&self, key: &str) -> Option<&Action> {
        self.scene.keys.iter().find(|(name, _)| name == key).map(|(_, action)| action)
    }

    /// Whether a press of the key is ours, and so not the panel's.
    pub fn takes(&self, key: &str) -> bool {
        self.action(key).is_some() || matches!(key, "space" | "0" | "home")
    }

    pub fn press(&mut self, key: &str) -> Result<()> {
        match (self.action(key), key) {
            (Some(action), _) => self.edit(Edit::set(&action.path, action.next_value(&self.scene)?))?,
            (_, "space") => self.paused = !self.paused,
            (_, "0" | "home") if self.scene.is_flat() => self.seek(0.0),
            (_, "0" | "home") => self.reset_view(),
            _ => {}
        }
        Ok(())
    }

    /// Moves the fly camera for some seconds with keys held. Returns whether any of them moves it.
    pub fn hold(&mut self, is_down: impl Fn(&str) -> bool, seconds: f32) -> bool {
        let way: Vec3 = FLYING
            .iter()
            .filter(|(key, _)| self.flies() && is_down(key) && self.action(key).is_none())
            .map(|(_, way)| way)
            .sum();
        if way != Vec3::ZERO {
            self.move_camera(Gesture::Fly(way, seconds));
        }
        way != Vec3::ZERO
    }

    /// Each key that does something now, what it does, and how that stands.
    pub fn key_list(&self) -> Vec<[String; 3]> {
        let shown = |action: &Action| match self.scene.get(&action.path).ok().flatten() {
            _ if action.values.len() == 1 => action.values[0].to_string().replace('"', ""),
            Some(Value::Boolean(on)) => if on { "on" } else { "off" }.into(),
            Some(Value::Table(table)) => table.get("preset").and_then(Value::as_str).unwrap_or_default().into(),
            Some(Value::Array(_)) | None => String::new(),
            Some(value) => value.to_string().replace('"', ""),
        };
        let own = |(key, action): &(String, Action)| {
            [key.to_uppercase(), action.path.trim_end_matches(".on").replace('.', " "), shown(action)]
        };
        let flying = String::from_iter(
            FLYING
                .iter()
                .filter(|(key, _)| self.flies() && self.action(key).is_none())
                .map(|(key, _)| key.to_uppercase()),
        );
        let ours = [
            (flying.as_str(), "fly"),
            ("Space", if self.paused { "play" } else { "pause" }),
            ("Home", if self.scene.is_flat() { "rewind" } else { "reset view" }),
            ("Enter", "explain a pixel"),
        ];
        let free = ours.into_iter().filter(|(key, _)| !key.is_empty() && self.action(&key.to_lowercase()).is_none());
        self.scene.keys.iter().map(own).chain(free.map(|(key, what)| [key, what, ""].map(String::from))).collect()
    }
}
