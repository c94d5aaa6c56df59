//! From what an object says of its geometry to meshes.

use super::Reader;
use crate::{NormalsRule, Object, Shading, Shape};
use glam::Vec3;
use shadelab_base::{Result, limits};
use shadelab_frame::{Mesh, Topology};
use shadelab_models::shapes::{self, Facing};
use shadelab_models::{Model, Normals, Part, ReadOptions, Surface};
use std::sync::{Arc, OnceLock};

/// A length that can be part of a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Size(u32);

impl From<f32> for Size {
    fn from(size: f32) -> Self {
        Self(size.to_bits())
    }
}

impl Size {
    fn get(self) -> f32 {
        f32::from_bits(self.0)
    }
}

/// A shape with its sizes and segments, or a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    Pyramid,
    Cube([Size; 3]),
    Sphere(Size, [u32; 2]),
    Quad(Facing, [Size; 2], [u32; 2]),
    Teapot([u32; 2]),
    Torus([Size; 2], [u32; 2]),
    Cylinder([Size; 2], [u32; 2]),
    Cone([Size; 2], [u32; 2]),
    Disk,
    Arrow(u32),
    QuadBox(u32),
    Cloud([u32; 3], bool),
    /// Vertices that a scene lists itself.
    Listed(Topology, Arc<[[Size; 4]]>),
    File(String),
}

/// What is made of a form's triangles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Outline {
    Solid,
    Wire,
    Points,
    Adjacency,
    /// Each primitive as a patch.
    Patches,
}

/// All that decides an object's meshes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    form: Form,
    pub outline: Outline,
    normals: Option<Normals>,
    fit: bool,
    materials: bool,
    /// Whether triangles are turned to face the way their normals do, so that their back is known.
    two_sided: bool,
}

pub(crate) struct Geometry {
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

impl Recipe {
    pub fn of(object: &Object, shading: Shading) -> Self {
        let segments = |default| object.segments.unwrap_or(default);
        let sizes = |a: f32, b: f32| [a.into(), b.into()];
        let form = match (&object.mesh, object.shape, &object.glman) {
            (Some(file), ..) => Form::File(file.clone()),
            (_, None, Some(state)) => state.form.clone(),
            (_, shape, _) => match shape.unwrap_or_default() {
                Shape::Pyramid => Form::Pyramid,
                Shape::Cube => Form::Cube([1.0.into(); 3]),
                Shape::Sphere => Form::Sphere(1.0.into(), segments([64, 32])),
                Shape::Plane => Form::Quad(Facing::Y, sizes(0.0, 1.0), segments([1, 1])),
                Shape::Quad => Form::Quad(Facing::Z, sizes(0.0, 1.0), segments([1, 1])),
                Shape::Teapot => Form::Teapot(segments([16, 16])),
                Shape::Torus => Form::Torus(sizes(1.0, 0.5), segments([20, 40])),
                Shape::Cylinder => Form::Cylinder(sizes(1.0, 1.0), segments([64, 1])),
                Shape::Cone => Form::Cone(sizes(1.0, 1.0), segments([64, 16])),
            },
        };
        let normals = match (shading, object.normals) {
            (Shading::Flat, _) | (_, Some(NormalsRule::Flat)) => Some(Normals::Flat),
            (_, rule) => rule.map(|_| Normals::Smooth),
        };
        let (outline, materials) =
            object.glman.as_ref().map_or((Outline::Solid, !object.material.given), |state| (state.outline, false));
        let is_file = matches!(form, Form::File(_));
        Self {
            form,
            outline,
            normals,
            fit: object.fit,
            materials: materials && is_file,
            two_sided: object.two_sided && is_file,
        }
    }

    /// How many triangles a shape will have, about, before it is made.
    pub fn estimate(&self) -> usize {
        match self.form {
            Form::Teapot([a, b]) => 64 * a as usize * b as usize,
            Form::Sphere(_, [a, b])
            | Form::Quad(.., [a, b])
            | Form::Torus(_, [a, b])
            | Form::Cylinder(_, [a, b])
            | Form::Cone(_, [a, b]) => 2 * a as usize * b as usize,
            Form::Cloud(counts, _) => counts.iter().map(|&count| count as usize).product(),
            _ => 0,
        }
    }

    pub(super) fn make(&self, reader: &mut Reader) -> Result<Geometry> {
        limits::TRIANGLES.check(self.estimate())?;
        let mut model = match &self.form {
            Form::File(name) => {
                let path = reader.locate(name);
                Model::parse(
                    &path,
                    &reader.read(&path, limits::FILE_BYTES)?,
                    ReadOptions { normals: self.normals, materials: self.materials },
                )?
            }
            form => {
                let mesh = form.shape();
                let mesh = self.normals.map(|normals| shadelab_models::with_normals(&mesh, normals)).unwrap_or(mesh);
                Model { parts: vec![Part { mesh, material: None }], ..Model::default() }
            }
        };
        if self.fit {
            model.fit();
        }
        reader.files.append(&mut model.files);
        reader.warnings.append(&mut model.warnings);
        Ok(Geometry {
            parts: model.parts.into_iter().map(|part| (Arc::new(self.outlined(part.mesh)), part.material)).collect(),
            sphere: OnceLock::new(),
        })
    }

    fn outlined(&self, mut mesh: Mesh) -> Mesh {
        match (self.outline, mesh.topology) {
            (Outline::Wire, Topology::Triangles) => return shadelab_models::wireframe(&mesh),
            (Outline::Adjacency, Topology::Triangles) => return shadelab_models::with_adjacency(&mesh),
            (Outline::Points, _) => {
                (mesh.topology, mesh.indices) = (Topology::Points, (0..mesh.positions.len() as u32).collect())
            }
            (Outline::Patches, topology) => mesh.topology = Topology::Patches(topology.corners() as u32),
            (_, Topology::Triangles) if self.two_sided => {
                for triangle in mesh.indices.as_chunks_mut::<3>().0 {
                    let ([a, b, c], normals) = (
                        triangle.map(|index| mesh.positions[index as usize]),
                        triangle.map(|index| mesh.normals[index as usize]),
                    );
                    if (b - a).cross(c - a).dot(normals.iter().sum()) < 0.0 {
                        triangle.swap(0, 1);
                    }
                }
            }
            _ => {}
        }
        mesh
    }
}

impl Form {
    fn shape(&self) -> Mesh {
        match *self {
            Self::Pyramid => shapes::pyramid(),
            Self::Cube(sides) => shapes::cube(sides.map(Size::get).into()),
            Self::Sphere(radius, segments) => shapes::sphere(radius.get(), segments),
            Self::Quad(facing, [offset, half], segments) => shapes::quad(facing, offset.get(), half.get(), segments),
            Self::Teapot(segments) => shapes::teapot(segments),
            Self::Torus([ring, tube], segments) => shapes::torus(ring.get(), tube.get(), segments),
            Self::Cylinder([radius, height], segments) => shapes::cylinder(radius.get(), height.get(), segments),
            Self::Cone([radius, height], segments) => shapes::cone(radius.get(), height.get(), segments),
            Self::Disk => shapes::disk(),
            Self::Arrow(slices) => shapes::arrow(slices),
            Self::QuadBox(count) => shapes::quad_box(count),
            Self::Cloud(counts, jitter) => shapes::point_cloud(counts, jitter),
            Self::Listed(topology, ref vertices) => {
                let (positions, weights) =
                    vertices.iter().map(|&[x, y, z, w]| (Vec3::new(x.get(), y.get(), z.get()), w.get())).unzip();
                let indices = (0..(vertices.len() - vertices.len() % topology.corners()) as u32).collect();
                shadelab_models::with_normals(
                    &Mesh { topology, indices, positions, weights, ..Mesh::default() },
                    Normals::Flat,
                )
            }
            Self::File(_) => unreachable!("a file is read, not made"),
        }
    }
}
