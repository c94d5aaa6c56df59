use super::{Color, GlmanState, Material, Motion, Shading, Uniforms};
use crate::settings::{Outcome, Setting, Value, choices, number, table};
use glam::{Mat3, Mat4, Vec3};
use shadelab_glsl::Stage;
use std::collections::BTreeMap;
use std::sync::Arc;

choices!(Shape { Pyramid = "pyramid", Cube = "cube", Sphere = "sphere", Plane = "plane", Quad = "quad", Teapot = "teapot", Torus = "torus", Cylinder = "cylinder", Cone = "cone" });
choices!(NormalsRule { Smooth = "smooth", Flat = "flat" });
choices!(Attribute { Position = "position", Normal = "normal", Color = "color", Uv = "uv", Tangent = "tangent", NormalColor = "normal_color" });

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale(pub Vec3);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tint {
    Color(Color),
    Vertex,
}

table! {
    /// A user's shader files, and what its oddly named attributes mean.
    #[derive(Eq, Hash)]
    pub struct Shader {
        vertex: Option<String> = None,
        tess_control: Option<String> = None,
        tess_evaluation: Option<String> = None,
        geometry: Option<String> = None,
        fragment: Option<String> = None,
        attributes: BTreeMap<String, Attribute> = BTreeMap::new(),
    }
}

impl Shader {
    pub(crate) fn file(&self, stage: Stage) -> &Option<String> {
        [&self.vertex, &self.tess_control, &self.tess_evaluation, &self.geometry, &self.fragment][stage as usize]
    }

    /// Each stage's file, in pipeline order.
    pub(crate) fn files_mut(&mut self) -> [&mut Option<String>; 5] {
        [&mut self.vertex, &mut self.tess_control, &mut self.tess_evaluation, &mut self.geometry, &mut self.fragment]
    }
}

table! {
    pub struct Object {
        name: Option<String> = None,
        shape: Option<Shape> = None,
        mesh: Option<String> = None,
        segments: Option<[u32; 2]> = None,
        fit: bool = false,
        normals: Option<NormalsRule> = None,
        position: Vec3 = Vec3::ZERO,
        rotation: Vec3 = Vec3::ZERO,
        scale: Scale = Scale(Vec3::ONE),
        spin: Option<Motion> = None,
        orbit: Option<Motion> = None,
        material: Material = Material::default(),
        tint: Tint = Tint::Color(Color::WHITE),
        shading: Option<Shading> = None,
        two_sided: bool = false,
        blend: bool = false,
        shader: Option<Shader> = None,
        uniforms: Uniforms = Uniforms::default(),
        ;
        /// Which of the file's objects it is, whatever has been added or removed since.
        pub in_file: Option<usize>,
        pub(crate) glman: Option<Arc<GlmanState>>,
    }
}

impl Object {
    pub fn of(shape: Shape) -> Self {
        Self { shape: Some(shape), ..Self::default() }
    }

    pub fn position_at(&self, time: f64) -> Vec3 {
        Motion::carry(&self.orbit, self.position, time)
    }

    /// Its spin after its fixed rotation.
    pub fn turn_at(&self, time: f64) -> Mat3 {
        let [x, y, z] = self.rotation.to_array().map(f32::to_radians);
        Motion::turn(&self.spin, time) * Mat3::from_rotation_z(z) * Mat3::from_rotation_y(y) * Mat3::from_rotation_x(x)
    }

    pub fn world_from_model(&self, time: f64) -> Mat4 {
        let placed =
            Mat4::from_mat3_translation(self.turn_at(time) * Mat3::from_diagonal(self.scale.0), self.position_at(time));
        self.glman.as_ref().map_or(placed, |state| placed * state.matrix)
    }
}

impl Setting for Scale {
    fn value(&self) -> Option<Value> {
        if self.0 == Vec3::splat(self.0.x) { self.0.x.value() } else { self.0.value() }
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        if value.is_array() {
            self.0.assign(value)
        } else {
            number(value).map(|factor| self.0 = Vec3::splat(factor as f32))
        }
    }
}

impl Setting for Tint {
    fn value(&self) -> Option<Value> {
        if let Self::Color(color) = self { color.value() } else { Some("vertex".into()) }
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        Color::or_word(value, &["vertex"]).map(|found| *self = found.map_or(Self::Vertex, Self::Color))
    }
}
