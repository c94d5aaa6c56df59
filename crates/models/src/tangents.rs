//! Tangents and bitangents, by Morten Mikkelsen's MikkTSpace, which is what bakers of normal maps assume.

use bevy_mikktspace::{Geometry, Ops, TangentSpace, generate_tangents};
use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;
use shadelab_frame::{Mesh, Topology};

/// The same bits on every machine.
struct Portable;

impl Ops for Portable {
    fn sqrt(x: f32) -> f32 {
        x.sqrt()
    }

    fn acos(x: f32) -> f32 {
        libm::acosf(x)
    }
}

struct Triangles<'a> {
    mesh: &'a Mesh,
    /// For each corner of each triangle; zero where there is none.
    tangents: Vec<Vec4>,
}

impl Triangles<'_> {
    fn vertex(&self, triangle: usize, corner: usize) -> usize {
        self.mesh.indices[3 * triangle + corner] as usize
    }
}

impl Geometry<Portable> for Triangles<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.primitives()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, triangle: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertex(triangle, corner)].into()
    }

    fn normal(&self, triangle: usize, corner: usize) -> [f32; 3] {
        self.mesh.normals[self.vertex(triangle, corner)].normalize_or_zero().into()
    }

    fn tex_coord(&self, triangle: usize, corner: usize) -> [f32; 2] {
        self.mesh.uvs[self.vertex(triangle, corner)].truncate().into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, triangle: usize, corner: usize) {
        let Some(space) = space else { return };
        // The handedness is taken from the vectors, so that it is right however the triangle is wound.
        let tangent = Vec3::from(space.tangent());
        let across = Vec3::from(self.normal(triangle, corner)).cross(tangent);
        self.tangents[3 * triangle + corner] = tangent.extend(across.dot(space.bi_tangent().into()).signum());
    }
}

/// The mesh with a vertex for each tangent that its triangles give one of its vertices.
fn with_computed_tangents(mesh: &Mesh) -> Mesh {
    let mut triangles = Triangles { mesh, tangents: vec![Vec4::ZERO; 3 * mesh.primitives()] };
    generate_tangents(&mut triangles).expect("its error type has no values");
    let mut known = FxHashMap::default();
    let mut sources = Vec::new();
    let mut tangents = Vec::new();
    let mut indices = Vec::new();
    for (&source, tangent) in mesh.indices.iter().zip(triangles.tangents) {
        let index = known.entry((source, tangent.to_array().map(f32::to_bits))).or_insert_with(|| {
            sources.push(source);
            tangents.push(tangent);
            sources.len() as u32 - 1
        });
        indices.push(*index);
    }
    Mesh { tangents, ..mesh.remade(&sources, indices) }
}

/// `mesh` with tangents and bitangents: its own where it has them. Without texture coordinates they are any two
/// directions along the surface, and without normals there are none.
pub fn with_tangents(mesh: Mesh) -> Mesh {
    if mesh.normals.is_empty() || !mesh.bitangents.is_empty() {
        return mesh;
    }
    let has_own = mesh.tangents.iter().any(|&tangent| tangent != Vec4::ZERO);
    let can_compute = mesh.topology == Topology::Triangles && !mesh.uvs.is_empty();
    let mut mesh = if !has_own && can_compute { with_computed_tangents(&mesh) } else { mesh };
    mesh.tangents.resize(mesh.normals.len(), Vec4::ZERO);
    for (tangent, normal) in mesh.tangents.iter_mut().zip(&mesh.normals) {
        let normal = normal.normalize_or(Vec3::Z);
        if normal.cross(tangent.truncate()).try_normalize().is_none() {
            *tangent = normal.any_orthonormal_vector().extend(1.0);
        }
        mesh.bitangents.push(normal.cross(tangent.truncate()) * tangent.w);
    }
    mesh
}
