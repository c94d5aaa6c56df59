//! One test program, so that the crate is linked once. Each test writes the file it reads, next to what it expects.

mod edges;
mod gltf;
mod mtl;
mod normals;
mod obj;
mod ply;
mod polygons;
mod refusals;
mod shapes;
mod stl;

use glam::Vec3;
use shadelab_base::Result;
use shadelab_frame::Mesh;
use shadelab_models::{Model, ReadOptions};
use std::path::Path;

const DEFAULTS: ReadOptions = ReadOptions { normals: None, materials: true };

/// The corners of the unit square in XY, counter-clockwise.
const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

fn parse(text: impl AsRef<[u8]>, options: ReadOptions) -> Result<Model> {
    Model::parse(Path::new("test.obj"), text.as_ref(), options)
}

/// Reads a file in the format of that extension.
fn parse_as(extension: &str, bytes: impl AsRef<[u8]>) -> Result<Model> {
    Model::parse(&Path::new("test").with_extension(extension), bytes.as_ref(), DEFAULTS)
}

/// The mesh of a file that has one part, and earns no warning.
#[track_caller]
fn mesh_as(extension: &str, bytes: impl AsRef<[u8]>) -> Mesh {
    let mut model = parse_as(extension, bytes).unwrap();
    assert_eq!((model.parts.len(), model.warnings), (1, vec![]));
    model.parts.remove(0).mesh
}

fn mesh(text: impl AsRef<[u8]>) -> Mesh {
    mesh_as("obj", text)
}

#[track_caller]
fn assert_refused(extension: &str, bytes: impl AsRef<[u8]>, complaint: &str) {
    let shown = parse_as(extension, bytes).unwrap_err().to_string();
    assert!(shown.starts_with(&format!("test.{extension}:")) && shown.contains(complaint), "{shown}");
}

/// A list of vertex values, as one for each corner.
fn at_corners<T: Copy>(mesh: &Mesh, values: &[T]) -> Vec<T> {
    mesh.indices.iter().map(|&index| values[index as usize]).collect()
}

fn triangles(mesh: &Mesh) -> Vec<[Vec3; 3]> {
    at_corners(mesh, &mesh.positions).as_chunks().0.to_vec()
}

/// The triangle's normal, as long as its area.
fn area([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a) / 2.0
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 1e-5), "{found} is not {expected}");
}
