//! Edges against Euler's formula, and neighbours against the geometry of a cube.

use crate::{SQUARE, at_corners, mesh};
use glam::Vec3;
use shadelab_frame::Topology;
use shadelab_models::{shapes, wireframe, with_adjacency};

#[test]
fn a_wireframe_has_each_edge_once_across_seams_and_poles() {
    // A closed surface of F triangles has 3F / 2 edges. The sphere's cells at the poles are one triangle each.
    for (mesh, faces) in [
        (shapes::cube(Vec3::ONE), 12),
        (shapes::sphere(1.0, [7, 5]), 2 * 7 * 4),
        (shapes::torus(2.0, 1.0, [5, 7]), 2 * 5 * 7),
        (shapes::cylinder(1.0, 1.0, [7, 1]), 4 * 7),
    ] {
        let lines = wireframe(&mesh);
        assert_eq!((lines.topology, lines.primitives()), (Topology::Lines, 3 * faces / 2));
    }
}

#[test]
fn neighbours_are_found_by_position() {
    let cube = with_adjacency(&shapes::cube(Vec3::ONE));
    assert_eq!((cube.topology, cube.primitives()), (Topology::TrianglesAdjacency, 12));
    let corners = at_corners(&cube, &cube.positions);
    let triangles = crate::triangles(&shapes::cube(Vec3::ONE));
    for six in corners.chunks(6) {
        for edge in [0, 2, 4] {
            let neighbour = [six[edge], six[edge + 1], six[(edge + 2) % 6]];
            let is_it = |own: &[Vec3; 3]| (0..3).any(|turn| (0..3).all(|k| own[(k + turn) % 3] == neighbour[k]));
            assert!(triangles.iter().any(is_it));
        }
    }
}

#[test]
fn an_open_edge_has_its_own_triangle_for_a_neighbour() {
    let square = with_adjacency(&mesh(format!("{SQUARE}f 1 2 3 4")));
    assert_eq!(square.indices, [0, 2, 1, 0, 2, 3, 0, 1, 2, 0, 3, 2]);
}
