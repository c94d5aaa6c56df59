//! Meshes of the vertices that a scene lists itself.

use glam::{Vec3, Vec4};
use shadelab_frame::{Column, Mesh, Topology};
use shadelab_scene::{Primitive, Rows, TypedMesh};

/// Each row with a missing coordinate 0, and a missing fourth 1.
fn vectors(rows: &Rows) -> impl Iterator<Item = Vec4> {
    rows.iter().map(|row| Vec4::from([0, 1, 2, 3].map(|axis| row.get(axis).map_or(Vec4::W[axis], |&it| it as f32))))
}

/// Strips, fans and loops as separate primitives, each with the winding and the last corner that OpenGL gives it.
fn primitives(typed: &TypedMesh) -> (Topology, Vec<u32>) {
    let order = match &typed.indices {
        Some(indices) => Vec::from_iter(indices.numbers().iter().map(|&index| index as u32)),
        None => Vec::from_iter(0..typed.vertices() as u32),
    };
    let strip = || order.array_windows::<2>().flatten().copied();
    match typed.primitive {
        Primitive::Points => (Topology::Points, order),
        Primitive::Lines => (Topology::Lines, order),
        Primitive::Triangles => (Topology::Triangles, order),
        Primitive::LinesAdjacency => (Topology::LinesAdjacency, order),
        Primitive::TrianglesAdjacency => (Topology::TrianglesAdjacency, order),
        Primitive::Patches => (Topology::Patches(typed.corners() as u32), order),
        Primitive::LineStrip => (Topology::Lines, strip().collect()),
        Primitive::LineLoop => (Topology::Lines, strip().chain([order[order.len() - 1], order[0]]).collect()),
        Primitive::TriangleStrip => {
            let wound = |(index, &[a, b, c]): (usize, &[u32; 3])| if index % 2 == 0 { [a, b, c] } else { [b, a, c] };
            (Topology::Triangles, order.array_windows().enumerate().flat_map(wound).collect())
        }
        Primitive::TriangleFan => {
            (Topology::Triangles, order[1..].array_windows().flat_map(|&[b, c]| [order[0], b, c]).collect())
        }
    }
}

pub(crate) fn typed_mesh(typed: &TypedMesh) -> Mesh {
    let (topology, indices) = primitives(typed);
    let mut mesh = Mesh { topology, indices, positions: vec![Vec3::ZERO; typed.vertices()], ..Mesh::default() };
    for (name, rows) in &typed.attributes {
        let triples = || vectors(rows).map(Vec4::truncate).collect();
        match name.as_str() {
            "position" => {
                mesh.positions = triples();
                mesh.weights = vectors(rows).filter(|_| rows.width() == 4).map(|point| point.w).collect();
            }
            "normal" => mesh.normals = triples(),
            "color" => mesh.colors = vectors(rows).collect(),
            "uv" => mesh.uvs = triples(),
            "tangent" => mesh.tangents = vectors(rows).collect(),
            "bitangent" => mesh.bitangents = triples(),
            _ => mesh.named.push(Column::new(name, rows.width(), rows.numbers())),
        }
    }
    mesh
}
