//! OBJ as exporters write it. Where a kind of file means the same as a clean one, the meshes must be equal.

use crate::{DEFAULTS, SQUARE, at_corners, mesh, parse};
use glam::{Vec3, Vec4, vec3, vec4};
use shadelab_frame::Topology;

#[track_caller]
fn assert_is_the_square(text: impl AsRef<[u8]>) {
    let read = mesh(text);
    assert_eq!(read.positions, [Vec3::ZERO, Vec3::X, vec3(1.0, 1.0, 0.0), Vec3::Y]);
    assert_eq!((read.indices, read.normals), (vec![0, 1, 2, 0, 2, 3], vec![Vec3::Z; 4]));
}

#[test]
fn negative_indices_count_back_from_their_line() {
    assert_is_the_square("v 0 0 0\nv 1 0 0\nv 1 1 0\nf -3 -2 -1\nv 0 1 0\nf -4 -2 -1\nv 9 9 9");
}

#[test]
fn faces_before_their_vertices() {
    assert_is_the_square(format!("f 1 2 3 4\n{SQUARE}"));
}

#[test]
fn degenerate_faces() {
    assert_is_the_square(format!("{SQUARE}v 9 0 0\nf 1 1 2\nf 1 2 5\nf 5 5 5 5\nf 1 2 3 4"));
}

#[test]
fn continued_lines() {
    assert_is_the_square("v 0 0\\\n0\nv 1 \\ \r\n0 0\ng a \\\nv b\nv 1 1 0 # c:\\\nv 0 1 0\nf 1 2\\\n\\\n3 4 \\");
}

#[test]
fn tabs_and_any_line_ends() {
    for end in ["\r\n", "\r", " \n\n\t"] {
        assert_is_the_square(format!("{SQUARE}f 1  2 3 4\n\x1a").replace(' ', "\t").replace('\n', end));
    }
}

#[test]
fn byte_order_marks() {
    let text = format!("\u{feff}{SQUARE}f 1 2 3 4");
    assert_is_the_square(&text);
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_is_the_square(text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>());
    }
}

#[test]
fn comments_that_are_not_utf8() {
    assert_is_the_square([b"# caf\xe9\n", SQUARE.as_bytes(), b"f 1 2 3 4#\xff\xfe"].concat());
}

#[test]
fn forms_of_numbers_and_unknown_statements() {
    assert_is_the_square("o a\nv 0. -0 .0 1\nv +1 0 0\nvp 3\nv 1e0 10E-1 0\nv 0 1.000 0\ng\nf 1/ 2// 03 4");
}

#[test]
fn only_some_faces_with_uvs() {
    let read = mesh(format!("{SQUARE}vt 0.5\nvt 0.25 1 2\nf 1 2 3\nf 1/1 3/2 4/-1\nf 1 2 4"));
    let none = [Vec3::ZERO; 3];
    let first = vec3(0.5, 0.0, 0.0);
    let second = vec3(0.25, 1.0, 2.0);
    assert_eq!(at_corners(&read, &read.uvs), [none, [first, second, second], none].concat());
}

#[test]
fn vertex_colors_as_fractions_or_bytes() {
    for (red, faint) in [("1 0 0", "0 0.2 1 0.2"), ("255 0 0", "0 51 255 51")] {
        let read = mesh(format!("v 0 0 0\nv 1 0 0 {faint}\nv 0 1 0\nf 1 2 3"));
        assert_eq!(read.colors, [Vec4::ONE, vec4(0.0, 0.2, 1.0, 0.2), Vec4::ONE]);
        assert_eq!(mesh(format!("v 0 0 0 {red}")).colors, [vec4(1.0, 0.0, 0.0, 1.0)]);
    }
    assert_eq!(mesh("v 0 0 0 255 0 0\nv 1 0 0 0 0 255 255").colors.iter().map(|c| c.w).collect::<Vec<_>>(), [1.0; 2]);
}

#[test]
fn lines_and_points_are_parts_with_only_their_own_vertices() {
    let mut model = parse(format!("{SQUARE}v 4 0 0\np 5 1\nl 2 3 4\nf 1 2 3"), DEFAULTS).unwrap();
    let parts: Vec<_> =
        model.parts.iter().map(|p| (p.mesh.topology, &p.mesh.indices[..], p.mesh.positions.len())).collect();
    assert_eq!(
        parts,
        [(Topology::Triangles, &[0, 1, 2][..], 3), (Topology::Lines, &[0, 1, 1, 2], 3), (Topology::Points, &[0, 1], 2)]
    );
    model.fit();
    assert_eq!(model.parts[2].mesh.positions, [vec3(1.0, -0.25, 0.0), vec3(-1.0, -0.25, 0.0)]);
}

#[test]
fn vertices_alone_are_points() {
    let read = mesh("v 1 0 0\nvn 2 0 0\nv 0 1 0\nvn 0 2 0");
    assert_eq!((read.topology, read.indices, read.normals), (Topology::Points, vec![0, 1], vec![Vec3::X, Vec3::Y]));
}

#[test]
fn free_form_surfaces_earn_one_warning() {
    let model = parse(format!("{SQUARE}surf 0 1 0 1 1 2 3 4\nsurf 0 1 0 1 1 2 3 4"), DEFAULTS).unwrap();
    assert_eq!(model.warnings.iter().map(|warning| warning.place().unwrap().line).collect::<Vec<_>>(), [Some(5)]);
}

#[test]
fn statements_and_state_carry_across_chunks() {
    const COUNT: usize = 40_000;
    let triangle =
        |x| format!("v {x} 0 0\r\nv {x} \\\r\n1 0\r\nv {x} 0 1\r\nvt {x}\r\nf -3/-1 \\ \r\n-2/-1 \\\r\n-1/-1\r\n");
    let read = mesh((0..COUNT).map(triangle).collect::<String>());
    assert_eq!(read.primitives(), COUNT);
    for (corner, (position, uv)) in
        at_corners(&read, &read.positions).iter().zip(at_corners(&read, &read.uvs)).enumerate()
    {
        assert_eq!([position.x, uv.x], [(corner / 3) as f32; 2]);
    }
}

#[test]
fn pasted_spaces_are_blanks_and_keywords_have_any_case() {
    for space in ["\u{a0}", "\u{2003}", "\u{3000}", " \u{200b}", "\u{feff} "] {
        assert_is_the_square(format!("{SQUARE} f 1 2 \\ \n 3 4 ").replace('\n', "\n ").replace(' ', space));
    }
    assert_is_the_square(format!("{SQUARE}f 1 2 3 4").to_uppercase());
}

#[test]
fn a_line_that_is_left_out_earns_a_warning() {
    for (line, warning) in [
        (&b"face 1 3 4\nface 1 3 4"[..], "`face` is not understood"),
        (b"\xa0f 1 3 4", "not UTF-8"),
        (b"f 1 2", "fewer than three corners"),
    ] {
        let model = parse([SQUARE.as_bytes(), b"f 1 2 3\n", line].concat(), DEFAULTS).unwrap();
        let [only] = &model.warnings[..] else { panic!("{:?}", model.warnings) };
        assert!(only.place().unwrap().line == Some(6) && only.message().contains(warning), "{only}");
    }
}
