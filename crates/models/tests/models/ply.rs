//! PLY as exporters write it.

use crate::{area, assert_refused, at_corners, mesh_as, triangles};
use glam::{Vec3, Vec4, vec3};
use shadelab_frame::Topology;

const XYZ: &str = "property float x\nproperty float y\nproperty float z\n";
const RGB: &str = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
const FACE: &str = "element face 1\nproperty list uchar int vertex_indices\n";
const CORNERS: &str = "0 0 0\n1 0 0\n0 1 0\n";

/// A text file with three vertices. `more` goes on from their x, y and z.
fn text(more: &str, rows: &str) -> String {
    format!("ply\nformat ascii 1.0\nelement vertex 3\n{XYZ}{more}end_header\n{rows}")
}

fn triangle() -> String {
    text(FACE, &format!("{CORNERS}3 0 1 2\n"))
}

/// The same triangle in binary, with all its numbers of one type.
fn binary(name: &str, order: &str, line_end: &str) -> Vec<u8> {
    let header = text(FACE, "").replace("ascii", &format!("binary_{order}_endian")).replace('\n', line_end);
    let header = header.replace("float", name).replace("uchar int", &format!("{name} {name}"));
    let numbers = [0, 0, 0, 1, 0, 0, 0, 1, 0, 3, 0, 1, 2].into_iter().flat_map(|number: u8| {
        let mut bytes = match name {
            "char" | "uint8" => vec![number],
            "short" | "uint16" => vec![number, 0],
            "int32" | "uint" => vec![number, 0, 0, 0],
            "float" => f32::from(number).to_le_bytes().into(),
            "double" => f64::from(number).to_le_bytes().into(),
            _ => u64::from(number).to_le_bytes().into(),
        };
        if order == "big" {
            bytes.reverse();
        }
        bytes
    });
    header.bytes().chain(numbers).collect()
}

#[track_caller]
fn assert_is_the_triangle(bytes: impl AsRef<[u8]>) {
    assert_eq!(triangles(&mesh_as("ply", bytes)), [[Vec3::ZERO, Vec3::X, Vec3::Y]]);
}

#[test]
fn any_count_and_number_types_in_both_byte_orders() {
    for name in ["char", "uint8", "short", "uint16", "int32", "uint", "int64", "uint64", "float", "double"] {
        assert_is_the_triangle(binary(name, "little", "\n"));
        assert_is_the_triangle(binary(name, "big", "\n"));
    }
}

#[test]
fn a_crlf_header_on_binary_data() {
    assert_is_the_triangle(binary("float", "little", "\r\n"));
}

#[test]
fn binary_data_that_starts_with_a_line_feed() {
    for line_end in ["\n", "\r", "\r\n"] {
        let mut bytes = binary("char", "little", line_end);
        let first = bytes.len() - 13;
        bytes[first] = b'\n';
        assert_eq!(mesh_as("ply", bytes).positions[0], vec3(10.0, 0.0, 0.0));
    }
}

#[test]
fn vertex_index() {
    assert_is_the_triangle(triangle().replace("vertex_indices", "vertex_index"));
}

#[test]
fn empty_and_odd_comments() {
    assert_is_the_triangle(triangle().replace("1.0\n", "1.0\ncomment\ncomment \n\ncomment end_header\nobj_info a\n"));
}

#[test]
fn no_break_spaces() {
    assert_is_the_triangle(triangle().replace('\n', " \n ").replace(' ', "\u{a0}"));
}

#[test]
fn lines_that_are_left_out_earn_a_warning() {
    for (file, warning) in [
        (triangle().replace("1.0\n", "1.0\nMade by us\n"), "test.ply:3: `Made` is not understood"),
        (triangle() + "3 2 1 0", "test.ply:14: the file has more rows"),
    ] {
        let model = crate::parse_as("ply", file).unwrap();
        assert!(model.warnings[0].to_string().starts_with(warning), "{:?}", model.warnings);
    }
}

#[test]
fn unknown_elements_and_faces_before_vertices() {
    let before =
        format!("element camera 2\nproperty list int float p\nelement none 99999999999999\n{FACE}element vertex");
    assert_is_the_triangle(text("", &format!("1 5\n0\n3 0 1 2\n{CORNERS}")).replace("element vertex", &before));
}

#[test]
fn a_concave_face() {
    let file = text(FACE, "0 0 0\n2 1 0\n4 0 0\n2 3 0\n4 0 1 2 3").replace("vertex 3", "vertex 4");
    assert_eq!(Vec::from_iter(triangles(&mesh_as("ply", file)).into_iter().map(area)), [2.0 * Vec3::Z; 2]);
}

#[test]
fn points_without_the_ones_a_scanner_missed() {
    let mesh = mesh_as("ply", text(&FACE.replace('1', "0"), "0 0 0\nnan nan nan\n0 1 0"));
    assert_eq!((mesh.topology, mesh.positions), (Topology::Points, vec![Vec3::ZERO, Vec3::Y]));
}

#[test]
fn vertex_colors_in_any_scale() {
    for (name, full) in [("uchar", 255), ("ushort", 65535), ("float", 1), ("float", 255)] {
        let rows = format!("0 0 0 {full} 0 0\n1 0 0 0 {full} 0\n0 1 0 0 0 {full}");
        assert_eq!(
            mesh_as("ply", text(&RGB.replace("uchar", name), &rows)).colors,
            Vec3::AXES.map(|axis| axis.extend(1.0))
        );
    }
}

#[test]
fn normals_and_texture_coordinates_of_vertices() {
    let more = XYZ.replace("float ", "float n") + "property float s\nproperty float t\n" + FACE;
    let mesh = mesh_as("ply", text(&more, "0 0 0 2 0 0 1 0\n1 0 0 0 0 0 0 1\n0 1 0 nan 0 0 0 0\n3 0 1 2"));
    assert_eq!((mesh.normals, mesh.uvs), (vec![Vec3::X, Vec3::Z, Vec3::Z], vec![Vec3::X, Vec3::Y, Vec3::ZERO]));
}

#[test]
fn colors_and_texture_coordinates_of_faces() {
    let more = format!("{FACE}property list uchar float texcoord\n{RGB}");
    let mesh = mesh_as("ply", text(&more, &format!("{CORNERS}3 0 1 2 6 1 0 0 1 0 0 255 0 0")));
    assert_eq!((mesh.colors, mesh.uvs), (vec![Vec4::X + Vec4::W; 3], vec![Vec3::X, Vec3::Y, Vec3::ZERO]));
}

#[test]
fn strips_and_edges() {
    assert_is_the_triangle(text(&FACE.replace("face", "tristrips"), &format!("{CORNERS}6 0 1 2 -1 2 1")));
    let mesh =
        mesh_as("ply", text("element edge 1\nproperty int vertex1\nproperty int vertex2\n", &format!("{CORNERS}2 1")));
    assert_eq!((mesh.topology, at_corners(&mesh, &mesh.positions)), (Topology::Lines, vec![Vec3::Y, Vec3::X]));
}

#[test]
fn refusals() {
    for (from, to, complaint) in [
        ("vertex 3", "vertex 4000000000", ":3: 4000000000 rows cannot be in"),
        ("vertex 3", "vertex -3", ":3: `-3` is not a count"),
        ("float z", "real z", ":6: `real` is not a type"),
        ("float z", "float w", "x, y and z"),
        ("end_header", "", "no `end_header`"),
        ("ply", "obj", "starts with `ply`"),
        ("1 0 0", "1 0", ":11: vertex 2 of 3: the line has too few numbers"),
        ("1 0 0", "1 O 0", ":11: vertex 2 of 3: `O` is not a number"),
        ("1 0 0", "1 inf 0", ":13: face 1 of 1: the vertex at index 1 is not finite"),
        ("3 0 1 2", "3 0 1 3", ":13: face 1 of 1: the index 3 is out of range"),
        ("3 0 1 2", "3 0 1 -1", "the index -1 is out of range"),
        ("3 0 1 2", "-3 0 1 2", "-3 is not the length of a list"),
        ("3 0 1 2", "4000000000 0 1 2", "too few numbers"),
        ("face 1", "face 2", "face 2 of 2: the file ends too early"),
    ] {
        assert_refused("ply", triangle().replace(from, to), complaint);
    }
    assert_refused("ply", binary("float", "big", "\n").split_last().unwrap().1, "face 1 of 1: the file ends too early");
}
