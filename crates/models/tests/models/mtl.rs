//! Material libraries as exporters write them, in a folder of their own.

use crate::{DEFAULTS, SQUARE, assert_near};
use glam::{Vec3, vec3};
use shadelab_models::{Model, Picture, ReadOptions, Surface};
use std::fs;
use tempfile::TempDir;

/// Reads the square's vertices and `statements`, with `files` beside them.
fn read(statements: &str, files: &[(&str, &str)], options: ReadOptions) -> (Model, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let text = format!("{SQUARE}{statements}");
    (Model::parse(&folder.path().join("a.obj"), text.as_bytes(), options).unwrap(), folder)
}

/// Reads a triangle whose material has these `statements`. The picture `maps/Old Wood.png` exists.
fn with_material(statements: &str) -> (Model, TempDir) {
    let files = [("a.mtl", &*format!("newmtl m\n{statements}")), ("maps/Old Wood.png", "")];
    read("mtllib a.mtl\nusemtl m\nvt 0 0\nf 1/1 2/1 3/1", &files, DEFAULTS)
}

fn surface(statements: &str) -> Surface {
    with_material(statements).0.parts.remove(0).material.unwrap()
}

fn diffuses(model: &Model) -> Vec<Option<Vec3>> {
    model.parts.iter().map(|part| part.material.as_ref().and_then(|surface| surface.diffuse)).collect()
}

const TWO: &str = "newmtl red\nKd 1 0 0\nnewmtl green\nKd 0 1 0";

#[test]
fn what_is_left_out_stays_unset() {
    let ambient = Some(Vec3::splat(0.25));
    let diffuse = Some(vec3(1.0, 0.5, 0.0));
    let expected = Surface { ambient, diffuse, shininess: Some(10.0), ..Surface::default() };
    assert_eq!(surface("Ka 0.25\n\tkd 1 0.5 0\r\nNs 10\nillum 2\nPr 0.5"), expected);
}

#[test]
fn one_part_for_each_material_with_normals_from_all() {
    let statements = "v 0.5 -1 -0.25\nusemtl red\nf 1 2 3\nusemtl green\nf 2 1 5\nusemtl red\nf 1 3 4\nmtllib a.mtl";
    let (model, folder) = read(statements, &[("a.mtl", TWO)], DEFAULTS);
    assert_eq!(diffuses(&model), [Some(Vec3::X), Some(Vec3::Y)]);
    assert_eq!(model.files, [folder.path().join("a.mtl")]);
    let [red, green] = [0, 1].map(|part| &model.parts[part].mesh);
    assert_eq!([red.positions.len(), green.positions.len()], [4, 3]);
    assert_near(green.normals[0], (Vec3::Z + vec3(0.0, -0.25, 1.0).normalize()).normalize());
    assert_eq!(red.normals[1], green.normals[0]);

    let (plain, _) = read(statements, &[], ReadOptions { materials: false, ..DEFAULTS });
    assert_eq!((diffuses(&plain), plain.warnings), (vec![None], vec![]));
}

#[test]
fn a_missing_library_is_one_warning() {
    let (model, folder) = read("mtllib a b.mtl\nusemtl red\nf 1 2 3\nusemtl green\nf 1 3 4", &[], DEFAULTS);
    assert_eq!((diffuses(&model), model.files), (vec![None], vec![folder.path().join("a b.mtl")]));
    assert_eq!((model.warnings.len(), model.warnings[0].place().unwrap().line), (1, Some(5)));
}

#[test]
fn unknown_materials_are_warnings_but_not_without_end() {
    let statements: String = (0..1000).map(|number| format!("usemtl m{number}\nf 1 2 3\n")).collect();
    let (model, _) = read(&statements, &[], DEFAULTS);
    assert_eq!((diffuses(&model), model.warnings.len()), (vec![None], 20));
}

#[test]
fn spaces_and_quotes_in_names() {
    let files = [("my a.mtl", "newmtl \"dark red\"\nKd 1 0 0"), ("b.mtl", "newmtl Material #2 \nKd 0 1 0")];
    for libraries in ["my a.mtl\nmtllib b.mtl", "\"my a.mtl\" \"b.mtl\"", "MY A.MTL .\\b.mtl"] {
        let statements = format!("mtllib {libraries}\nusemtl dark red # wall\nf 1 2 3\nusemtl Material #2\nf 1 3 4");
        assert_eq!(diffuses(&read(&statements, &files, DEFAULTS).0), [Some(Vec3::X), Some(Vec3::Y)]);
    }
}

#[track_caller]
fn assert_finds_the_wood(argument: &str) {
    let (model, folder) = with_material(&format!("map_Kd {argument}\nmap_Ks {argument}"));
    let surface = model.parts[0].material.clone().unwrap();
    let path = folder.path().join("maps/Old Wood.png");
    let Some(Picture::File(found)) = &surface.diffuse_map else { panic!("{:?}", model.warnings) };
    assert!(shadelab_base::files::is_same(found, &path));
    assert_eq!((&surface.specular_map, &model.files[1..]), (&surface.diffuse_map, std::slice::from_ref(found)));
}

#[test]
fn options_before_a_textures_name() {
    assert_finds_the_wood("-s 1 1 1 -o -0.5 -clamp on -bm 2 -mm 0 1 -imfchan r maps/Old Wood.png");
    assert_finds_the_wood("-blendu off \"maps/Old Wood.png\"");
}

#[test]
fn windows_paths_and_other_letter_case() {
    assert_finds_the_wood("MAPS\\\\old wood.PNG");
    assert_finds_the_wood("C:\\Users\\ann\\model\\Maps\\Old Wood.png");
}

#[test]
fn a_missing_texture_is_a_warning() {
    let (model, folder) = with_material("map_Kd gone.png\nnewmtl unused\nmap_Kd also gone.png");
    assert_eq!(model.parts[0].material, Some(Surface::default()));
    assert!(model.files.contains(&folder.path().join("gone.png")));
    assert!(model.warnings.len() == 1 && model.warnings[0].to_string().contains("a.mtl:2: cannot read"));
}

#[test]
fn d_wins_over_tr() {
    for (statements, opacity) in
        [("d 0.25\nTr 0.5", 0.25), ("Tr 0.5\nd 0.25", 0.25), ("Tr 0.25", 0.75), ("Tr 1", 1.0), ("d -halo 0.5", 0.5)]
    {
        assert_eq!(surface(statements).opacity, opacity, "{statements}");
    }
}

#[test]
fn ns_0_is_matte() {
    assert_eq!(surface("Ns 0\nKs 0.5 0.5 0.5"), Surface { specular: Some(Vec3::ZERO), ..Surface::default() });
}

#[test]
fn a_malformed_statement_costs_only_itself() {
    let (model, _) = with_material("Ka spectral sun.rfl\nKs nan\nKd 1 0 0");
    assert_eq!((diffuses(&model), model.warnings.len()), (vec![Some(Vec3::X)], 2));
}

#[test]
fn every_picture_that_a_library_names_is_among_the_models_files() {
    let library = "newmtl m\nmap_Bump -bm 2 b.png\nnorm c.png\nnewmtl unused\nmap_Kd d.png";
    for materials in [true, false] {
        let options = ReadOptions { materials, ..DEFAULTS };
        let (model, folder) = read("mtllib a.mtl\nusemtl m\nf 1 2 3", &[("a.mtl", library)], options);
        assert_eq!(model.files, ["a.mtl", "b.png", "c.png", "d.png"].map(|name| folder.path().join(name)));
    }
}

#[test]
fn a_line_indented_with_no_break_spaces_is_read() {
    assert_eq!(surface("\u{a0}\u{a0}Kd\u{a0}1 0\u{a0}0").diffuse, Some(Vec3::X));
}

#[test]
fn what_will_not_show_is_said() {
    for (statements, warning) in [
        ("Kdd 1 0 0", "a.mtl:2: `Kdd` is not understood"),
        ("d 0", "the model is invisible"),
        ("map_Kd b.png", "no texture coordinates"),
    ] {
        let files = [("a.mtl", &*format!("newmtl m\n{statements}")), ("b.png", "")];
        let (model, _) = read("mtllib a.mtl\nusemtl m\nf 1 2 3", &files, DEFAULTS);
        assert!(model.warnings.len() == 1 && model.warnings[0].to_string().contains(warning), "{:?}", model.warnings);
    }
}
