use crate::value::{Outcome, Setting, Value, as_table, choices, table};
use glam::Vec3;

choices!(Control { Orbit = "orbit", Fly = "fly" });

table! {
    /// What is left out is chosen to frame the objects.
    pub struct Camera {
        position: Option<Vec3> = None,
        target: Option<Vec3> = None,
        up: Option<Vec3> = None,
        fov: f32 = 45.0,
        near: Option<f32> = None,
        far: Option<f32> = None,
        ortho: Option<f32> = None,
        control: Control = Control::Orbit,
        window: Option<[f32; 4]> = None,
        anchor: Option<Anchor> = None,
    }
}

table! {
    /// A camera that eye space stays with, wherever the real one goes.
    pub struct Anchor {
        position: Vec3 = Vec3::ZERO,
        target: Vec3 = Vec3::NEG_Z,
        up: Vec3 = Vec3::Y,
    }
}

/// A camera whose position and target may each be that of a light or an object.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PassCamera {
    pub camera: Camera,
    pub position_of: Option<String>,
    pub target_of: Option<String>,
}

impl PassCamera {
    /// Each key that names something, and that name.
    pub fn followed(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let names = [("position", &self.position_of), ("target", &self.target_of)];
        names.into_iter().filter_map(|(key, name)| Some((key, name.as_deref()?)))
    }
}

impl Setting for PassCamera {
    fn value(&self) -> Option<Value> {
        let mut value = self.camera.value()?;
        value.as_table_mut()?.extend(self.followed().map(|(key, name)| (key.to_owned(), name.into())));
        Some(value)
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        let mut table = as_table(value)?.clone();
        for (key, name) in [("position", &mut self.position_of), ("target", &mut self.target_of)] {
            let Some(given) = table.get_mut(key) else { continue };
            *name = None;
            if given.is_str() {
                name.assign(given)?;
                *given = "none".into();
            }
        }
        self.camera.assign(&table.into())
    }

    fn choices(path: &[&str]) -> Outcome<Vec<Value>> {
        Camera::choices(path)
    }
}
