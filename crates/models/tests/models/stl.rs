//! STL as exporters write it.

use crate::{assert_refused, mesh_as, parse_as, triangles};
use glam::Vec3;

const TRIANGLE: [Vec3; 3] = [Vec3::ZERO, Vec3::X, Vec3::Y];
const SOLID: &str = "solid a\n facet normal 0 0 1\n  outer loop\n   vertex 0 0 0\n   vertex 1 0 0\n   vertex 0 1 0\n  endloop\n endfacet\nendsolid a\n";

fn binary(header: &str, count: u32, facets: &[[Vec3; 3]]) -> Vec<u8> {
    let mut bytes = [format!("{header:80}").as_bytes(), &count.to_le_bytes()].concat();
    for facet in facets {
        bytes.extend([Vec3::ZERO].iter().chain(facet).flat_map(Vec3::to_array).flat_map(f32::to_le_bytes));
        bytes.extend([0, 0]);
    }
    bytes
}

#[track_caller]
fn assert_has_triangles(bytes: impl AsRef<[u8]>, count: usize) {
    let mesh = mesh_as("stl", bytes);
    assert_eq!(triangles(&mesh), vec![TRIANGLE; count]);
    assert_eq!(mesh.normals, vec![Vec3::Z; 3 * count]);
}

#[test]
fn a_binary_header_may_start_with_solid() {
    assert_has_triangles(binary("solid part\nfacet normal", 2, &[TRIANGLE; 2]), 2);
}

#[test]
fn several_solids_across_chunks() {
    assert_has_triangles(format!("{SOLID}solid empty\nendsolid\n").repeat(3000), 3000);
}

#[test]
fn zero_and_broken_normals() {
    for normal in ["0 0 0", "nan nan nan", "-1.#IND 0 0", "0 0 -1"] {
        assert_has_triangles(SOLID.replace("0 0 1", normal), 1);
    }
}

#[test]
fn upper_case_crlf_and_utf16() {
    assert_has_triangles(SOLID.to_uppercase().replace('\n', "\r\n"), 1);
    assert_has_triangles(Vec::from_iter(format!("\u{feff}{SOLID}").encode_utf16().flat_map(u16::to_le_bytes)), 1);
}

#[test]
fn facets_without_area_are_left_out() {
    assert_has_triangles(binary("", 3, &[TRIANGLE, [Vec3::splat(9.0); 3], TRIANGLE]), 2);
}

#[test]
fn a_count_that_is_zero_or_short() {
    assert_has_triangles(binary("", 0, &[TRIANGLE; 2]), 2);
    let model = parse_as("stl", binary("", 1, &[TRIANGLE; 2])).unwrap();
    assert_eq!(model.warnings[0].to_string(), "test.stl: the header says 1 triangles; what follows them is left out");
}

#[test]
fn refusals() {
    assert_refused("stl", binary("", u32::MAX, &[TRIANGLE]), "4294967295 triangles, but the file has room for only 1");
    assert_refused("stl", binary("", 2, &[TRIANGLE, [Vec3::NAN; 3]]), "triangle 2 has a corner that is not finite");
    assert_refused("stl", SOLID.replace("1 0 0", "1 x 0"), ":5: `x` is not a finite number");
    assert_refused("stl", SOLID.replace("vertex 1 0 0", ""), ":7: a facet has 2 vertices");
    assert_refused("stl", &SOLID[..SOLID.find("vertex 1").unwrap()], ":4: a facet has 1 vertices");
    assert_refused("stl", "solid\nendsolid", "no geometry");
}

#[test]
fn no_break_spaces_are_read_and_an_unknown_line_is_named() {
    assert_has_triangles(SOLID.replace(' ', "\u{a0}"), 1);
    let model = parse_as("stl", format!("{SOLID}vertx 0 0 0")).unwrap();
    assert!(model.warnings[0].to_string().starts_with("test.stl:10: `vertx` is not understood"));
}
