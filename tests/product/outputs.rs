//! No command writes over a file that its inputs name, and each finds that out before it starts work.

use crate::common::Folder;
use shadelab::Image;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut all = BTreeMap::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            all.extend(contents(&path));
        }
        all.insert(path.clone(), std::fs::read(path).unwrap_or_default());
    }
    all
}

/// Checks that a command is refused for that reason, prints no result, and leaves every file as it was.
#[track_caller]
fn assert_harmless(folder: &Folder, arguments: &str, reason: &str) {
    let before = contents(&folder.path(""));
    let output = folder.run(arguments);
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && message.contains(reason), "{arguments}: {message}");
    assert!(output.stdout.is_empty() && contents(&folder.path("")) == before, "{arguments}");
}

const NAMED: &str = "the input names that file";
const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n";

fn with_picture(name: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write(name, Image::new([1, 1], vec![[1, 2, 3]]).to_png());
    folder
}

#[test]
fn render_spares_pictures_that_are_named_and_never_read() {
    let model = format!("mtllib g.mtl\n{TRIANGLE}");
    let cube = "[[object]]\nshape = 'cube'\n";
    let cases: [&[(&str, &str)]; 9] = [
        &[("g.glib", "Texture2D 5 g.png\nSphere")],
        &[("g.glib", "Texture2D 5 G.PNG\nTexture2D 5 other.png\nSphere")],
        &[("g.glib", "Obj g.obj"), ("g.obj", &model), ("g.mtl", "newmtl m\nmap_Kd g.png")],
        &[("g.obj", &model), ("g.mtl", "newmtl m\nmap_Bump -bm 2 g.png")],
        &[("g.obj", &model), ("g.mtl", "newmtl m\nnewmtl unused\nmap_Kd g.png")],
        &[("g.toml", &format!("uniforms.unread.texture = 'g.png'\n{cube}"))],
        &[("g.toml", &format!("{cube}[keys]\nm = 'set object.0.material.diffuse_map g.png'"))],
        &[(
            "g.ply",
            "ply\nformat ascii 1.0\ncomment TextureFile a.png\ncomment TextureFile g.png\nelement vertex 1\n\
                     property float x\nproperty float y\nproperty float z\nend_header\n0 0 0",
        )],
        &[(
            "g.gltf",
            r#"{"images": [{"uri": "g.png"}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}],
                         "accessors": [{"bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3"}],
                         "bufferViews": [{"byteLength": 12}], "buffers": [{"uri": "data:;base64,AAAAAAAAAAAAAAAA"}]}"#,
        )],
    ];
    for files in cases {
        assert_harmless(&with_picture("g.png", files), &format!("render {}", files[0].0), NAMED);
    }
}

#[test]
fn frames_and_differences_spare_their_inputs() {
    let folder = with_picture("t2.png", &[("a.toml", "[[object]]\nshape = 'cube'\nmaterial.diffuse_map = 't2.png'")]);
    for arguments in [
        "render a.toml --duration 1 -o t{frame}.png",
        "render a.toml --duration 1 -o t2.png",
        "render a.toml --set object.0.material.diffuse_map=none -o t2.png",
        "compare t2.png lights --diff ./t2.png",
        "compare lights a.toml --diff t2.png",
    ] {
        assert_harmless(&folder, arguments, NAMED);
    }
    assert_harmless(&folder, "render lights --duration 1 -o {frame}/a.png", "there is no such folder");
    assert_harmless(&folder, "compare lights lights --diff d.bmp", "must end in .png");
}

#[test]
fn grade_checks_its_files_before_it_marks() {
    let folder = Folder::with(&[("class/ada/notes.html", "mine")]);
    folder.prints("new exercise ex", 0);
    for (options, reason) in [
        ("--csv ex/exercise.toml", NAMED),
        ("--csv ex/scene.toml", NAMED),
        ("--report ex/phong.frag", NAMED),
        ("--csv ex/starter/phong.vert", NAMED),
        ("--report class/ada/notes.html", NAMED),
        ("--csv marks --report ./marks", "another output has that name"),
        ("--csv gone/marks.csv", "there is no such folder"),
        ("--report class", "it is a folder"),
    ] {
        assert_harmless(&folder, &format!("grade ex ex/starter class/ada {options}"), reason);
    }
    for _ in 0..2 {
        folder.prints("grade ex ex --csv ex/marks.csv --report ex/marks.html", 0);
    }
}

#[test]
fn a_new_that_fails_leaves_nothing() {
    assert_harmless(&Folder::with(&[("mine/starter", "a file")]), "new exercise mine", "cannot write");
}
