use crate::settings::{choices, table};
use glam::Vec3;

choices!(Control { Orbit = "orbit", Fly = "fly" });

table! {
    /// What is left out is chosen to frame the objects: see [`crate::View`].
    pub struct Camera {
        position: Option<Vec3> = None,
        target: Option<Vec3> = None,
        up: Option<Vec3> = None,
        fov: f32 = 45.0,
        near: Option<f32> = None,
        far: Option<f32> = None,
        ortho: Option<f32> = None,
        control: Control = Control::Orbit,
    }
}
