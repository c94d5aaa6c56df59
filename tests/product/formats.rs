//! Files that a release saved keep opening. `tests/formats/1` holds files of format 1, and beside each the picture
//! that version 0.1.0 drew of it. Nothing in that folder is ever edited.

use crate::common::{Folder, assert_match};
use shadelab::{Image, Scene, Tolerance};
use std::path::{Path, PathBuf};

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1").join(name)
}

#[test]
fn scenes_of_format_1_draw_as_they_did() {
    for (file, picture) in [
        ("scene/scene.toml", "scene.png"),
        ("glib/scene.glib", "glib.png"),
        ("shaders/lights.toml", "shaders.png"),
        ("exercise/scene.toml", "exercise.png"),
    ] {
        let mut scene = Scene::open(stored(file)).unwrap();
        if file.starts_with("shaders") || file.starts_with("exercise") {
            scene.set("size", vec![160, 120]).unwrap();
        }
        let expected = Image::open(stored(picture)).unwrap();
        assert_match(&scene.render().unwrap(), &expected, Tolerance { channel: 1, differing: 0.0 }, file);
    }
}

#[test]
fn a_copy_of_format_1s_lighting_is_explained_light_by_light() {
    let why = Scene::open(stored("shaders/lights.toml")).unwrap().explain(290, 420).unwrap();
    let names = Vec::from_iter(why.lights.iter().map(|light| light.name.as_str()));
    assert_eq!(names, ["sun", "bulb", "spot"]);
}

#[test]
fn an_exercise_of_format_1_marks_and_names_a_mistake() {
    let folder = Folder::with(&[]);
    for name in ["phong.vert", "phong.frag"] {
        let solution = std::fs::read_to_string(stored("exercise").join(name)).unwrap();
        folder.write(&format!("right/{name}"), &solution);
        folder.write(&format!("wrong/{name}"), solution.replace("reflect(-L, N)", "reflect(L, N)"));
    }
    let output = folder.command("grade").arg(stored("exercise")).args(["right", "wrong"]).output().unwrap();
    let table = String::from_utf8(output.stdout).unwrap();
    assert!(table.contains("4/4") && table.contains("0/4  reflect-sign"), "{table}");
}
