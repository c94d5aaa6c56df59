//! Which normals a model gets. Most tests use a roof: two faces that meet at a ridge, whose normals are known.

use crate::{DEFAULTS, assert_near, at_corners, mesh, parse};
use glam::{Vec3, vec3};
use shadelab_frame::Mesh;
use shadelab_models::{Normals, ReadOptions, shapes, with_normals};
use std::fmt::Write;

/// The vertices of faces `1 2 3` and `2 1 4`, whose normals are `degrees` apart; and the first one's normal.
fn roof(degrees: f32) -> (String, Vec3) {
    let (sin, cos) = (degrees / 2.0).to_radians().sin_cos();
    (format!("v 0 0 0\nv 0 0 1\nv {cos} -{sin} 0\nv -{0} -{1} 0\n", 3.0 * cos, 3.0 * sin), vec3(sin, cos, 0.0))
}

/// The normal of the first face's first corner.
fn ridge(mesh: &Mesh) -> Vec3 {
    mesh.normals[mesh.indices[0] as usize]
}

#[test]
fn edges_past_40_degrees_stay_sharp() {
    assert_near(ridge(&mesh(roof(39.0).0 + "f 1 2 3\nf 2 1 4")), Vec3::Y);
    let (vertices, face) = roof(41.0);
    assert_near(ridge(&mesh(vertices + "f 1 2 3\nf 2 1 4")), face);
}

#[test]
fn gentle_edges_join_faces_that_are_far_apart() {
    // The faces at a cone's tip point all ways, but each is near the next. Its base meets them at a sharp edge.
    let cone = shapes::cone(1.0, 2.0, [16, 1]);
    let mut text: String = cone.positions.iter().map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)).collect();
    for t in cone.indices.chunks(3) {
        writeln!(text, "f {} {} {}", t[0] + 1, t[1] + 1, t[2] + 1).unwrap();
    }
    let read = mesh(text);
    for (position, &normal) in read.positions.iter().zip(&read.normals) {
        if position.y > 0.0 {
            assert_near(normal, Vec3::Y);
        } else if normal != Vec3::NEG_Y {
            assert_near(normal.with_y(0.0).normalize(), *position);
        }
    }
}

#[test]
fn smoothing_groups_overrule_angles() {
    let (sharp, sharp_face) = roof(90.0);
    let (gentle, gentle_face) = roof(10.0);
    assert_near(ridge(&mesh(format!("{sharp}s 1\nf 1 2 3\nf 2 1 4"))), Vec3::Y);
    assert_near(ridge(&mesh(format!("{sharp}s 7\nf 1 2 3\ns off\nf 2 3 4\ns 7\nf 2 1 4"))), Vec3::Y);
    assert_near(ridge(&mesh(format!("{sharp}f 1 2 3\ns 1\nf 2 1 4"))), sharp_face);
    for faces in ["s 1\nf 1 2 3\ns 2\nf 2 1 4", "s off\nf 1 2 3\nf 2 1 4", "s 0\nf 1 2 3\ns 0\nf 2 1 4"] {
        assert_near(ridge(&mesh(format!("{gentle}{faces}"))), gentle_face);
    }
}

#[test]
fn the_option_overrules_the_file_and_the_file_overrules_groups() {
    let (vertices, face) = roof(90.0);
    let text = vertices + "vn 0 0 5\ns 1\nf 1//1 2//1 3//1\nf 2//1 1//1 4//1";
    for (normals, expected) in [(None, Vec3::Z), (Some(Normals::Smooth), Vec3::Y), (Some(Normals::Flat), face)] {
        assert_near(ridge(&parse(&text, ReadOptions { normals, ..DEFAULTS }).unwrap().parts[0].mesh), expected);
    }
}

#[test]
fn zero_and_missing_normals_are_computed() {
    let read = mesh(roof(20.0).0 + "vn 0 0 0\nvn 1 0 0\nf 1//1 2 3//2\nf 2 1 4");
    let normals = at_corners(&read, &read.normals);
    for (want, got) in [Vec3::Y, Vec3::Y, Vec3::X, Vec3::Y].into_iter().zip(normals) {
        assert_near(got, want);
    }
    assert_near(ridge(&mesh(roof(20.0).0 + "f 1/1/1 2/2/2 3/3/3\nf 2 1 4")), Vec3::Y);
}

#[test]
fn vertices_at_one_position_share_a_normal() {
    assert_near(ridge(&mesh(roof(20.0).0 + "v -0 0 0\nv 0 0 1\nf 1 2 3\nf 6 5 4")), Vec3::Y);
    let cube = with_normals(&shapes::cube(Vec3::ONE), Normals::Smooth);
    assert!(
        cube.positions.iter().zip(&cube.normals).all(|(p, n)| p.signum() == n.signum() && n.abs().min_element() > 0.3)
    );
}

#[test]
fn the_two_sides_of_a_sheet_keep_their_own_normals() {
    for group in ["", "s 1"] {
        let sheet = mesh(format!("{}{group}\nf 1 2 3\nf 3 2 1", crate::SQUARE));
        assert_eq!(at_corners(&sheet, &sheet.normals), [[Vec3::Z; 3], [Vec3::NEG_Z; 3]].concat());
    }
}

#[test]
fn normals_and_fit_hold_at_any_size() {
    for size in ["1e-40", "3e38"] {
        let mut model = parse(format!("v -{size} 0 0\nv {size} 0 0\nv 0 {size} 0\nf 1 2 3"), DEFAULTS).unwrap();
        model.fit();
        assert_eq!(model.parts[0].mesh.normals, [Vec3::Z; 3]);
        assert_eq!(model.parts[0].mesh.bounds(), [vec3(-1.0, -0.5, 0.0), vec3(1.0, 0.5, 0.0)]);
    }
}

#[test]
fn flat_normals_keep_other_values_and_leave_points_alone() {
    let sphere = shapes::sphere(1.0, [8, 4]);
    let flat = with_normals(&sphere, Normals::Flat);
    assert_eq!(at_corners(&flat, &flat.uvs), at_corners(&sphere, &sphere.uvs));
    assert!(flat.normals.iter().all(|normal| normal.is_normalized()));
    let points = shapes::point_cloud([2; 3], false);
    assert_eq!(with_normals(&points, Normals::Smooth), points);
}

#[test]
fn a_vertex_or_an_edge_can_have_100_000_faces_on_any_number_of_threads() {
    let mut text = String::from("v 0 0 0\nv 0 0 1\n");
    for step in 0..100_001 {
        let (sin, cos) = (step as f32).sin_cos();
        writeln!(text, "v {cos} {sin} {}\nvt {step} 0", step % 3).unwrap();
        if step > 0 {
            writeln!(text, "f 1/-1 -2 -1\nf 1 2 -1").unwrap();
        }
    }
    let [one, three] = [1, 3]
        .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| mesh(&text)));
    assert!(one == three && one.primitives() == 200_000 && one.normals.iter().all(|normal| normal.is_normalized()));
}
