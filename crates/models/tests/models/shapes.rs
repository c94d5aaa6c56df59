//! Shapes against the formulas for their volumes, and the documented layout of their textures.

use crate::{area, assert_near, at_corners, triangles};
use glam::{Vec3, Vec4, vec3};
use shadelab_frame::{Mesh, Topology};
use shadelab_models::shapes::*;
use std::f32::consts::{PI, SQRT_2, TAU};

fn assert_faces_outward(mesh: &Mesh) {
    assert_eq!([mesh.normals.len(), mesh.uvs.len()], [mesh.positions.len(); 2]);
    assert!(mesh.normals.iter().all(|normal| normal.is_normalized()));
    for (triangle, normals) in triangles(mesh).into_iter().zip(at_corners(mesh, &mesh.normals).chunks(3)) {
        let face = area(triangle);
        assert!(face == Vec3::ZERO || normals.iter().all(|normal| normal.dot(face) > 0.0), "{triangle:?}");
    }
}

#[test]
fn solids_face_outward_and_have_their_volumes() {
    for (mesh, expected) in [
        (pyramid(), 4.0 * SQRT_2 / 3.0),
        (cube(vec3(1.0, 2.0, 3.0)), 6.0),
        (sphere(2.0, [127, 64]), 32.0 * PI / 3.0),
        (torus(2.0, 0.5, [96, 128]), PI * PI),
        (cylinder(2.0, 3.0, [128, 2]), 12.0 * PI),
        (cone(2.0, 3.0, [128, 2]), 4.0 * PI),
    ] {
        assert_faces_outward(&mesh);
        let volume: f32 = triangles(&mesh).into_iter().map(|corners| area(corners).dot(corners[0]) / 3.0).sum();
        assert!((volume / expected - 1.0).abs() < 0.002, "{volume} is not {expected}");
    }
}

#[test]
fn shapes_fill_their_boxes() {
    for (mesh, [low, high]) in [
        (disk(), [vec3(-1.0, -1.0, 0.0), vec3(1.0, 1.0, 0.0)]),
        (arrow(10), [vec3(0.0, -0.1, -0.1), vec3(1.0, 0.1, 0.1)]),
        (quad_box(3), [Vec3::NEG_ONE, Vec3::ONE]),
        (torus(2.0, 0.5, [4, 8]), [vec3(-2.5, -0.5, -2.5), vec3(2.5, 0.5, 2.5)]),
        (cone(2.0, 3.0, [4, 1]), [vec3(-2.0, 0.0, -2.0), vec3(2.0, 3.0, 2.0)]),
    ] {
        assert_faces_outward(&mesh);
        assert_eq!(mesh.bounds(), [low, high]);
    }
}

#[test]
fn the_pyramid_has_a_red_apex_and_a_base_split_along_x() {
    let mesh = pyramid();
    assert_eq!((mesh.positions[0], mesh.colors[0]), (Vec3::Y * SQRT_2, Vec4::new(1.0, 0.0, 0.0, 1.0)));
    assert_eq!(triangles(&mesh)[4], [Vec3::X, Vec3::Z, Vec3::NEG_X].map(|corner| corner * SQRT_2));
}

#[test]
fn the_sphere_starts_its_cells_at_minus_z_and_its_texture_at_minus_x() {
    for slices in [3, 8, 50] {
        let mesh = sphere(1.0, [slices, 4]);
        let point = |slice: u32, stack: u32| {
            let lon = TAU * slice as f32 / slices as f32 - PI;
            let lat = PI * (stack as f32 / 4.0 - 0.5);
            vec3(lat.cos() * lon.sin(), lat.sin(), lat.cos() * lon.cos())
        };
        for (cell, corners) in (0..).zip(at_corners(&mesh, &mesh.positions).chunks(6)) {
            for (&corner, (right, up)) in corners.iter().zip([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)]) {
                assert_near(corner, point(cell % slices + right, cell / slices + up));
            }
        }
        for (index, (&position, uv)) in mesh.positions.iter().zip(&mesh.uvs).enumerate() {
            let level = vec3(-(TAU * uv.x).cos(), 0.0, (TAU * uv.x).sin());
            let lat = PI * (uv.y - 0.5);
            assert_near(position, level * lat.cos() + Vec3::Y * lat.sin());
            assert_near(mesh.bitangents[index], Vec3::Y * lat.cos() - level * lat.sin());
            assert_near(mesh.tangents[index].truncate(), Vec3::Y.cross(level));
        }
    }
}

#[test]
fn a_quads_texture_depends_on_the_sign_of_its_offset() {
    let [x, y, z] = Vec3::AXES;
    for (facing, normal, offset, s, t) in [
        (Facing::Z, z, 0.0, x, y),
        (Facing::Z, z, -5.0, -x, y),
        (Facing::X, x, 5.0, -z, y),
        (Facing::X, x, -5.0, z, y),
        (Facing::Y, y, 5.0, x, -z),
        (Facing::Y, y, -5.0, x, z),
    ] {
        let mesh = quad(facing, offset, 3.0, [2, 3]);
        assert_faces_outward(&mesh);
        assert_eq!(mesh.normals, [normal; 12]);
        for (&position, uv) in mesh.positions.iter().zip(&mesh.uvs) {
            assert_near(position, normal * offset + s * (6.0 * uv.x - 3.0) + t * (6.0 * uv.y - 3.0));
        }
    }
}

#[test]
fn a_quads_segments_follow_the_axes_in_order() {
    let first_cell = |facing| triangles(&quad(facing, 0.0, 1.0, [2, 4]))[0];
    assert_eq!(first_cell(Facing::Y), [vec3(-1.0, 0.0, 1.0), vec3(0.0, 0.0, 1.0), vec3(0.0, 0.0, 0.5)]);
    assert_eq!(first_cell(Facing::X), [vec3(0.0, -1.0, 1.0), vec3(0.0, -1.0, 0.5), vec3(0.0, 0.0, 0.5)]);
}

#[test]
fn the_teapot_stands_as_gluts_does_with_level_poles() {
    let mesh = teapot([24, 20]);
    assert_faces_outward(&mesh);
    assert_eq!(mesh.primitives(), 32 * 2 * 24 * 20);
    let [low, high] = mesh.bounds();
    assert_near(low, vec3(-1.5, -0.75, -1.0));
    assert_near(high.with_x(0.0), vec3(0.0, 0.825, 1.0));
    let poles: Vec<_> = mesh.positions.iter().zip(&mesh.normals).filter(|(p, _)| p.x == 0.0 && p.z == 0.0).collect();
    assert_eq!(poles.len(), 8 * 25);
    for (position, &normal) in poles {
        assert_near(normal, Vec3::Y * position.y.signum());
    }
}

#[test]
fn jitter_moves_points_by_up_to_half_the_spacing() {
    let plain = point_cloud([5, 3, 2], false);
    let jittered = point_cloud([5, 3, 2], true);
    assert_eq!((plain.topology, plain.primitives()), (Topology::Points, 30));
    assert_eq!(plain.bounds(), [Vec3::NEG_ONE, Vec3::ONE]);
    assert_eq!((plain.positions[1], plain.uvs[1]), (vec3(-0.5, -1.0, -1.0), vec3(0.25, 0.0, 0.0)));
    for (&from, &to) in plain.positions.iter().zip(&jittered.positions) {
        assert!(from != to && (to - from).abs().cmple(vec3(0.25, 0.5, 1.0)).all() && to.abs().max_element() <= 1.0);
    }
    assert_eq!(point_cloud([1; 3], false).positions, [Vec3::ZERO]);
}
