//! What a scene holds. The manual describes every key; each field here is the key of that name.

mod camera;
mod files;
mod geometry;
mod light;
mod live;
mod material;
mod motion;
mod object;
mod origin;
mod pass;
mod shader;
mod state;
mod target;
mod texture;
mod uniform;

pub use camera::{Anchor, Camera, Control, PassCamera};
pub use geometry::{DrawAs, Facing, Instances, MeshSource, Primitive, Shape, TypedMesh};
pub use light::{Follow, Light, LightType};
pub use live::{Drag, KEYBOARD, Keyboard, Live};
pub use material::{Colors, Diffuse, MATERIALS, Material};
pub use motion::Motion;
pub use object::{NormalsRule, Object, Scale, Tint};
pub use origin::{Format, Origin};
pub use pass::{Each, Pass, SCREEN};
pub use shader::{Attribute, Shader};
pub use state::{Blending, DrawState};
pub use target::{Levels, Size, Target, TargetFormat, TargetKind};
pub use texture::{Filter, Texels, Texture, TypedTexels, Unit, UnitKind};
pub use uniform::{Binding, Look, Uniform, Uniforms};

use crate::value::{Color, Value, choices, table};
use indexmap::IndexMap;
use shadelab_base::Error;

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
        timer_period: f64 = 10.0,
        noise_size: [u32; 2] = [64, 64],
        texture_units: Vec<Unit> = Vec::new(),
    }
}

/// Moves a setting on to the next of some values. `set` has one value; `toggle` has all the setting's choices.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    /// As it was written.
    pub text: String,
    pub path: String,
    pub values: Vec<Value>,
}

/// A scene, whatever it was read from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub settings: Settings,
    pub lights: Vec<Light>,
    pub objects: Vec<Object>,
    pub uniforms: Uniforms,
    pub targets: IndexMap<String, Target>,
    /// With none, one pass draws all objects to the screen.
    pub passes: Vec<Pass>,
    /// Each key's name in lower case, and what it does.
    pub keys: Vec<(String, Action)>,
    pub live: Live,
    pub origin: Origin,
    /// What was odd about its file, short of an error.
    pub warnings: Vec<Error>,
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

    /// What paths and messages call a pass.
    pub fn pass_name(&self, index: usize) -> String {
        self.passes.get(index).and_then(|pass| pass.name.clone()).unwrap_or_else(|| format!("pass.{index}"))
    }

    /// Whether full-screen passes draw all of it, so that it has no use for a camera or for lights.
    pub fn is_flat(&self) -> bool {
        self.objects.is_empty() && self.passes.iter().any(|pass| pass.fullscreen.is_some())
    }

    /// Whether a frame depends on those before it.
    pub fn has_history(&self) -> bool {
        self.targets.values().any(|target| target.history)
    }

    /// Whether the scene itself moves. A shader may still use the time.
    pub fn has_motion(&self) -> bool {
        let motions = self
            .lights
            .iter()
            .map(|light| &light.orbit)
            .chain(self.objects.iter().flat_map(|object| [&object.spin, &object.orbit]));
        self.has_history() || motions.flatten().any(|motion| motion.on)
    }
}
