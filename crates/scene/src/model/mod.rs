//! What a scene holds. `docs/scenes.md` describes every key; each field here is the key of that name.

mod camera;
mod glman;
mod light;
mod material;
mod motion;
mod object;
mod origin;
mod uniform;

pub use camera::{Camera, Control};
pub(crate) use glman::{Glman, GlmanPass, GlmanState, Slot, Written};
pub use light::{Light, LightType};
pub use material::{Colors, Diffuse, MATERIALS, Material};
pub use motion::Motion;
pub use object::{Attribute, NormalsRule, Object, Scale, Shader, Shape, Tint};
pub use origin::{Format, Origin};
pub use uniform::{Look, TextureFile, Uniform, Uniforms};

use crate::settings::{Action, choices, table};
use glam::Vec3;
use shadelab_base::Error;

/// Red, green and blue from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Color(pub Vec3);

impl Color {
    pub const BLACK: Self = Self(Vec3::ZERO);
    pub const WHITE: Self = Self(Vec3::ONE);
}

choices!(Shading { Phong = "phong", Gouraud = "gouraud", Flat = "flat", Unlit = "unlit" });
choices!(Highlight { Phong = "phong", Blinn = "blinn" });

table! {
    /// Which terms of the lighting are on.
    pub struct Terms {
        ambient: bool = true,
        diffuse: bool = true,
        specular: bool = true,
    }
}

table! {
    /// The keys at the top of a scene.
    pub struct Settings {
        title: String = String::new(),
        size: [u32; 2] = [800, 600],
        samples: u32 = 4,
        time: f64 = 0.0,
        background: Color = Color::BLACK,
        shading: Shading = Shading::Phong,
        highlight: Highlight = Highlight::Phong,
        terms: Terms = Terms::default(),
        camera: Camera = Camera::default(),
    }
}

/// A scene, whatever it was read from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub settings: Settings,
    pub lights: Vec<Light>,
    pub objects: Vec<Object>,
    pub uniforms: Uniforms,
    /// Each key's name in lower case, and what it does.
    pub keys: Vec<(String, Action)>,
    pub origin: Origin,
    /// What was odd about its file, short of an error.
    pub warnings: Vec<Error>,
    pub(crate) glman: Option<Glman>,
}

impl Scene {
    /// What paths and messages call a light.
    pub fn light_name(&self, index: usize) -> String {
        self.lights[index].name.clone().unwrap_or_else(|| format!("light.{index}"))
    }

    /// What paths and messages call an object.
    pub fn object_name(&self, index: usize) -> String {
        self.objects[index].name.clone().unwrap_or_else(|| format!("object.{index}"))
    }

    /// Whether the scene itself moves. A shader may still use the time.
    pub fn has_motion(&self) -> bool {
        let motions = self
            .lights
            .iter()
            .map(|light| &light.orbit)
            .chain(self.objects.iter().flat_map(|object| [&object.spin, &object.orbit]));
        motions.flatten().any(|motion| motion.on)
    }
}
