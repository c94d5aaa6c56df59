//! From what an object says of its geometry to meshes.

use crate::reader::Reader;
use crate::typed_mesh::typed_mesh;
use glam::Vec3;
use shadelab_base::{Result, limits};
use shadelab_frame::{Mesh, Topology};
use shadelab_models::{Model, Normals, Part, ReadOptions, Surface, shapes};
use shadelab_scene::{Facing, MeshSource, NormalsRule, Object, Shading, Shape};
use std::sync::{Arc, OnceLock};

/// A shape with its defaults filled in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct SizedShape {
    shape: Shape,
    /// As the bits of floats, so that they can be part of a key.
    dimensions: [u32; 3],
    segments: [u32; 3],
    facing: Facing,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Form {
    Shape(SizedShape),
    Mesh(MeshSource),
}

/// All that decides an object's meshes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recipe {
    form: Form,
    normals: Option<Normals>,
    fit: bool,
    materials: bool,
    /// Whether triangles are turned to face the way their normals do, so that their back is known.
    two_sided: bool,
}

pub struct Geometry {
    pub parts: Vec<(Arc<Mesh>, Option<Surface>)>,
    sphere: OnceLock<(Vec3, f32)>,
}

impl Geometry {
    /// The centre and the radius of a sphere that holds it.
    pub fn sphere(&self) -> (Vec3, f32) {
        *self.sphere.get_or_init(|| {
            let points = || self.parts.iter().flat_map(|(mesh, _)| &mesh.positions);
            let (low, high) = points()
                .fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), &point| (low.min(point), high.max(point)));
            let centre = low.midpoint(high);
            (centre, points().fold(0f32, |most, point| most.max(point.distance_squared(centre))).sqrt())
        })
    }
}

/// `defaults` with its first numbers replaced by those that are `given`.
fn filled<T: Copy>(given: &Option<Vec<T>>, mut defaults: [T; 3]) -> [T; 3] {
    for (slot, &number) in defaults.iter_mut().zip(given.iter().flatten()) {
        *slot = number;
    }
    defaults
}

impl SizedShape {
    fn of(object: &Object) -> Self {
        let shape = object.shape.unwrap_or_default();
        let dimensions = match shape {
            Shape::Plane | Shape::Quad => [1.0, 0.0, 0.0],
            Shape::Torus => [1.0, 0.5, 0.0],
            _ => [1.0; 3],
        };
        let segments = match shape {
            Shape::Sphere => [64, 32, 1],
            Shape::Teapot => [16, 16, 1],
            Shape::Torus => [20, 40, 1],
            Shape::Cylinder => [64, 1, 1],
            Shape::Cone => [64, 16, 1],
            Shape::Arrow => [100, 1, 1],
            Shape::QuadBox | Shape::PointCloud | Shape::JitterCloud => [10; 3],
            _ => [1; 3],
        };
        Self {
            shape,
            dimensions: filled(&object.dimensions, dimensions).map(f32::to_bits),
            segments: filled(&object.segments, segments),
            facing: if shape == Shape::Plane { Facing::Y } else { object.facing },
        }
    }

    fn estimate(&self) -> usize {
        let [across, up, deep] = self.segments.map(|count| count as usize);
        match self.shape {
            Shape::Pyramid | Shape::Cube | Shape::Disk | Shape::Arrow | Shape::QuadBox => 0,
            Shape::Teapot => 64 * across * up,
            Shape::PointCloud | Shape::JitterCloud => across * up * deep,
            _ => 2 * across * up,
        }
    }

    fn mesh(&self) -> Mesh {
        let sides @ [first, second, _] = self.dimensions.map(f32::from_bits);
        let [across, up, _] = self.segments;
        let facing = match self.facing {
            Facing::X => shapes::Facing::X,
            Facing::Y => shapes::Facing::Y,
            Facing::Z => shapes::Facing::Z,
        };
        match self.shape {
            Shape::Pyramid => shapes::pyramid(),
            Shape::Cube => shapes::cube(sides.into()),
            Shape::Sphere => shapes::sphere(first, [across, up]),
            Shape::Plane | Shape::Quad => shapes::quad(facing, second, first, [across, up]),
            Shape::Teapot => shapes::teapot([across, up]),
            Shape::Torus => shapes::torus(first, second, [across, up]),
            Shape::Cylinder => shapes::cylinder(first, second, [across, up]),
            Shape::Cone => shapes::cone(first, second, [across, up]),
            Shape::Disk => shapes::disk(),
            Shape::Arrow => shapes::arrow(across),
            Shape::QuadBox => shapes::quad_box(across),
            Shape::PointCloud => shapes::point_cloud(self.segments, false),
            Shape::JitterCloud => shapes::point_cloud(self.segments, true),
        }
    }
}

fn wind_like_normals(mesh: &mut Mesh) {
    for triangle in mesh.indices.as_chunks_mut::<3>().0 {
        let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
        let normal: Vec3 = triangle.iter().map(|&index| mesh.normals[index as usize]).sum();
        if (b - a).cross(c - a).dot(normal) < 0.0 {
            triangle.swap(0, 1);
        }
    }
}

impl Recipe {
    pub fn of(object: &Object, shading: Shading) -> Self {
        let normals = match (shading, object.normals) {
            (Shading::Flat, _) | (_, Some(NormalsRule::Flat)) => Some(Normals::Flat),
            (_, rule) => rule.map(|_| Normals::Smooth),
        };
        let is_file = matches!(object.mesh, Some(MeshSource::File(_)));
        Self {
            form: object.mesh.clone().map_or_else(|| Form::Shape(SizedShape::of(object)), Form::Mesh),
            normals,
            fit: object.fit,
            materials: !object.material.given && is_file,
            two_sided: object.two_sided && is_file,
        }
    }

    /// How many triangles an object's shape will have, about, before it is made.
    pub fn estimate(object: &Object) -> usize {
        object.shape.map_or(0, |_| SizedShape::of(object).estimate())
    }

    fn model_of(&self, mesh: Mesh) -> Model {
        let mesh = self.normals.map(|normals| shadelab_models::with_normals(&mesh, normals)).unwrap_or(mesh);
        Model { parts: vec![Part { mesh, material: None }], ..Model::default() }
    }

    pub(crate) fn make(&self, reader: &mut Reader) -> Result<Geometry> {
        let mut model = match &self.form {
            Form::Shape(shape) => {
                limits::TRIANGLES.check(shape.estimate())?;
                self.model_of(shape.mesh())
            }
            Form::Mesh(MeshSource::Typed(typed)) => self.model_of(typed_mesh(typed)),
            Form::Mesh(MeshSource::File(name)) => {
                let path = reader.locate(name);
                let options = ReadOptions { normals: self.normals, materials: self.materials };
                Model::parse(&path, &reader.read(&path, limits::FILE_BYTES)?, options)?
            }
        };
        if self.fit {
            model.fit();
        }
        reader.files.append(&mut model.files);
        reader.warnings.append(&mut model.warnings);
        let mut parts = Vec::new();
        for Part { mut mesh, material } in model.parts {
            if self.two_sided && mesh.topology == Topology::Triangles {
                wind_like_normals(&mut mesh);
            }
            parts.push((Arc::new(mesh), material));
        }
        Ok(Geometry { parts, sphere: OnceLock::new() })
    }
}
