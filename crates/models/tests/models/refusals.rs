//! Bad input is refused with its file and line, and the first fault is the one shown.

use crate::{DEFAULTS, SQUARE, parse};
use shadelab_base::ErrorKind;
use shadelab_models::Model;

#[test]
fn bad_numbers_and_indices_name_their_line() {
    for (line, complaint) in [
        ("v 0 nan 0", "`nan` is not a finite number"),
        ("v 0 1e39 0", "`1e39` is not a finite number"),
        ("vn 0 0 -1.#IND", "`-1.#IND` is not a finite number"),
        ("vt 0,5 1", "`0,5` is not a finite number"),
        ("v 0 \u{2212}1 0", "is a typographic minus"),
        ("v 1 2", "too few numbers: 2, where 3 are needed"),
        ("f 1 2 5", "`5` has an index out of range: the file has 4 `v` lines"),
        ("f 0 1 2", "`0` has an index out of range"),
        ("f 1 2 -5", "4 `v` lines come before it"),
        ("f 1 2 18446744073709551619", "out of range"),
        ("l 1/2 2/1\nvt 0 0", "the file has 1 `vt` lines"),
        ("f 1 2 3.0", "`3.0` is not an index"),
        ("p /1", "`/1` is not an index"),
    ] {
        let shown = parse(format!("{SQUARE}{line}\n"), DEFAULTS).unwrap_err().to_string();
        assert!(shown.starts_with("test.obj:5: ") && shown.contains(complaint), "{shown}");
    }
}

#[test]
fn the_first_fault_of_a_long_file_is_shown() {
    let text = format!("{SQUARE}{}", ("f 1 2 3\n".repeat(50_000) + "f 1 2 9\n").repeat(4));
    assert_eq!(parse(text, DEFAULTS).unwrap_err().place().unwrap().line, Some(50_005));
}

#[test]
fn no_geometry() {
    for text in ["", "# nothing\n", "v 0 0 0\nf 1 1 1"] {
        assert_eq!(parse(text, DEFAULTS).unwrap_err().to_string(), "test.obj: the model has no geometry");
    }
}

#[test]
fn too_many_corners() {
    let error = parse(format!("{SQUARE}f{}", " 1".repeat(100_007)), DEFAULTS).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.to_string().starts_with("test.obj:5: corners of a polygon: 100007 is past the limit of 100000"));
}

#[test]
fn an_unknown_format() {
    let error = Model::parse("a.FBX".as_ref(), b"", DEFAULTS).unwrap_err();
    assert!(error.to_string().starts_with("a.FBX: unknown model format `fbx`"));
}
