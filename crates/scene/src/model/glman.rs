//! What only a GLIB file can say. The rest of it becomes ordinary settings and objects.

use crate::assets::{Form, Outline, TextureSource};
use glam::{Mat4, Vec4};
use shadelab_glsl::spirv::SamplerKind;
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Glman {
    /// The file's `LookAt`. It stays the modelview matrix; moving the camera changes the projection instead.
    pub view_from_world: Mat4,
    /// The sides of `Ortho`, relative to the middle of the view and in units of its height.
    pub window: Option<[f32; 4]>,
    pub timer_period: f64,
    pub gstap: bool,
    /// The sides of the 2D and the 3D noise texture.
    pub noise: [u32; 2],
    pub targets: Vec<[u32; 2]>,
    pub target_texels: usize,
    pub passes: Vec<GlmanPass>,
    pub values: Vec<Written>,
}

/// Where in the file an object's value for a uniform is. The span is empty for a slider that has only its two ends.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Written {
    pub object: usize,
    pub name: String,
    pub span: Range<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct GlmanPass {
    /// The targets of the fragment shader's outputs in order; none for the screen.
    pub targets: Vec<usize>,
    /// Whether it starts with `Clear`, and the `Background` at that line.
    pub clears: bool,
    pub background: Option<Vec4>,
}

/// What a texture unit holds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Slot {
    /// With where in the file it is loaded.
    Texture(TextureSource, Option<usize>),
    Target(usize),
}

/// The state at the line of a shape.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GlmanState {
    pub form: Form,
    pub outline: Outline,
    pub matrix: Mat4,
    pub color: Vec4,
    pub line_width: f32,
    pub point_size: f32,
    pub pass: usize,
    /// Each unit's texture of each kind, the latest last.
    pub units: Vec<(u32, SamplerKind, Slot)>,
}
