use super::{
    DrawAs, DrawState, Facing, Instances, Material, MeshSource, Motion, Shader, Shading, Shape, Uniforms, Unit,
};
use crate::value::{Color, Outcome, Rgba, Setting, Value, choices, number, table};
use glam::{Mat3, Mat4, Vec3};

choices!(NormalsRule { Smooth = "smooth", Flat = "flat" });

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale(pub Vec3);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tint {
    Color(Color),
    Vertex,
}

table! {
    pub struct Object {
        name: Option<String> = None,
        shape: Option<Shape> = None,
        mesh: Option<MeshSource> = None,
        dimensions: Option<Vec<f32>> = None,
        segments: Option<Vec<u32>> = None,
        facing: Facing = Facing::Z,
        draw_as: DrawAs = DrawAs::Solid,
        instances: Option<Instances> = None,
        fit: bool = false,
        normals: Option<NormalsRule> = None,
        matrix: Option<Mat4> = None,
        position: Vec3 = Vec3::ZERO,
        rotation: Vec3 = Vec3::ZERO,
        scale: Scale = Scale(Vec3::ONE),
        spin: Option<Motion> = None,
        orbit: Option<Motion> = None,
        material: Material = Material::default(),
        tint: Tint = Tint::Color(Color::WHITE),
        shading: Option<Shading> = None,
        two_sided: bool = false,
        vertex_color: Option<Rgba> = None,
        shader: Option<Shader> = None,
        uniforms: Uniforms = Uniforms::default(),
        texture_units: Vec<Unit> = Vec::new(),
        ..state: DrawState,
        ;
        /// Which of the file's objects it is, whatever has been added or removed since.
        pub in_file: Option<usize>,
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
        self.matrix.map_or(placed, |matrix| placed * matrix)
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
