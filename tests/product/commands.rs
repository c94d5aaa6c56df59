//! `render`, `new`, `list`, `bench` and `completions`, as a user runs them.

use crate::common::{Folder, assert_match, cpu};
use shadelab::{Image, LESSONS, Scene, Tolerance};
use std::fs;

/// A lesson at 80x60, from the library.
fn small(lesson: &str, changes: &[&str]) -> Image {
    let mut scene = Scene::open(lesson).unwrap();
    scene.apply(&[&["size=[80, 60]"], changes].concat()).unwrap();
    cpu().render(&mut scene).unwrap()
}

fn rendered(folder: &Folder, input: &str) -> Image {
    folder.prints(&format!("render {input} --size 80x60 -o out.png"), 0);
    Image::open(folder.path("out.png")).unwrap()
}

fn names(folder: &Folder, inside: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(inside)).unwrap();
    let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn render_names_the_picture_after_its_input() {
    let folder = Folder::with(&[("scenes/blue.toml", "size = [3, 2]\nbackground = '#1020f0'")]);
    assert_eq!(folder.prints("render lights", 0), "");
    assert_eq!(Image::open(folder.path("lights.png")).unwrap().size(), [800, 600]);
    folder.prints("render scenes/blue.toml", 0);
    assert_eq!(Image::open(folder.path("blue.png")).unwrap().pixels(), [[0x10, 0x20, 0xf0]; 6]);
}

#[test]
fn each_option_changes_its_setting() {
    let folder = Folder::with(&[]);
    let plain = small("lights", &[]);
    assert_eq!(rendered(&folder, "lights"), plain);
    for (options, changes) in [
        ("--time -1.5", &["time=-1.5"][..]),
        ("--samples 1", &["samples=1"]),
        ("--set spot.on=false --set shading=flat", &["spot.on=false", "shading='flat'"]),
    ] {
        let image = rendered(&folder, &format!("lights {options}"));
        assert_eq!(image, small("lights", changes), "{options}");
        assert_ne!(image, plain, "{options}");
    }
}

#[test]
fn render_frames_and_lights_a_model_file() {
    let folder = Folder::with(&[("far.obj", "v 100 0 0\nv 140 0 0\nv 140 40 0\nv 100 40 0\nf 1 2 3 4\n")]);
    let image = rendered(&folder, "far.obj");
    let background = image.pixel(0, 0);
    assert!(image.pixel(40, 30)[0] > 2 * background[0]);
    assert!((0..80).all(|x| [image.pixel(x, 0), image.pixel(x, 59)] == [background; 2]));
}

#[test]
fn a_dash_sends_only_the_png_to_standard_output() {
    let folder = Folder::with(&[]);
    let output = folder.run("render pyramid --size 80x60 -o -");
    assert!(output.status.success() && output.stdout == small("pyramid", &[]).to_png());
    assert_eq!(names(&folder, "."), [""; 0]);
}

#[test]
fn the_extension_chooses_jpeg() {
    let folder = Folder::with(&[("flat.toml", "size = [32, 16]\nbackground = '#c86432'")]);
    for name in ["a.jpg", "b.JPEG"] {
        folder.prints(&format!("render flat.toml -o {name}"), 0);
        assert!(fs::read(folder.path(name)).unwrap().starts_with(&[0xff, 0xd8, 0xff]));
        let expected = Image::new([32, 16], vec![[200, 100, 50]; 512]);
        assert_match(&Image::open(folder.path(name)).unwrap(), &expected, Tolerance::default(), name);
    }
    assert!(folder.refuses("render flat.toml -o a.txt").contains(".png, .jpg, .exr or .hdr"));
    assert!(!folder.path("a.txt").exists());
}

#[test]
fn an_existing_output_stays_after_an_error() {
    let folder = Folder::with(&[
        ("out.png", "precious"),
        ("syntax.toml", "size = [1,"),
        ("mesh.toml", "[[object]]\nmesh = 'absent.obj'"),
        ("shader.toml", "[[object]]\nshape = 'cube'\nshader = { vertex = 'bad.glsl', fragment = 'bad.glsl' }"),
        ("bad.glsl", "#version 330 core\nvoid main() { oops; }"),
    ]);
    let before = names(&folder, ".");
    for input in ["syntax.toml", "mesh.toml", "shader.toml", "absent.toml", "lights --size 0x5", "lights --samples 3"] {
        assert!(folder.refuses(&format!("render {input} -o out.png")).starts_with("error:"), "{input}");
        assert_eq!(fs::read(folder.path("out.png")).unwrap(), b"precious", "{input}");
    }
    assert_eq!(names(&folder, "."), before);
    assert_eq!(rendered(&folder, "basics"), small("basics", &[]));
}

#[test]
fn a_copied_lesson_draws_the_same_picture() {
    let folder = Folder::with(&[]);
    for lesson in LESSONS {
        for (copy, option) in [("plain", ""), ("wired", "--shaders")] {
            folder.prints(&format!("new {lesson} {copy}/{lesson} {option}"), 0);
            assert_eq!(folder.path(format!("{copy}/{lesson}/lighting.glsl")).exists(), copy == "wired");
            let input = format!("{copy}/{lesson}/{lesson}.toml");
            assert_eq!(rendered(&folder, &input), small(lesson, &[]), "{input}");
        }
    }
}

#[test]
fn editing_the_copied_lighting_changes_the_picture() {
    let folder = Folder::with(&[]);
    folder.prints("new basics mine --shaders", 0);
    let lighting = fs::read_to_string(folder.path("mine/lighting.glsl")).unwrap();
    folder.write("mine/lighting.glsl", lighting.replace("return max(N_dot_L, 0.0);", "return 0.0;"));
    let edited = rendered(&folder, "mine/basics.toml");
    assert_ne!(edited, small("basics", &[]));
    assert_eq!(edited, small("basics", &["terms.diffuse=false"]));
}

#[test]
fn new_overwrites_nothing() {
    for (taken, option) in [("disco.toml", ""), ("disco.frag", ""), ("lighting.glsl", "--shaders")] {
        let folder = Folder::with(&[(&format!("mine/{taken}"), "my work")]);
        assert!(folder.refuses(&format!("new disco mine {option}")).contains(taken));
        assert_eq!(names(&folder, "mine"), [taken]);
        assert_eq!(fs::read(folder.path("mine").join(taken)).unwrap(), b"my work");
    }
}

#[test]
fn list_names_lessons_shapes_materials_and_back_ends() {
    let list = Folder::with(&[]).prints("list", 0);
    let section = |title: &str| {
        let section = list.split("\n\n").find_map(|section| section.strip_prefix(title));
        Vec::from_iter(section.expect(title).split_whitespace())
    };
    assert!(["pyramid", "basics", "lights", "normals", "disco"].iter().all(|name| section("Lessons").contains(name)));
    assert!(["cpu", "gl"].iter().all(|name| section("Back ends").contains(name)));
    assert_eq!((section("Shapes").len(), section("Materials").len()), (14, 24));
    let mut scene = Scene::open("basics").unwrap();
    for shape in section("Shapes") {
        scene.set("cube.shape", shape).unwrap();
    }
    for material in section("Materials") {
        scene.set("cube.material", material).unwrap();
    }
}

#[test]
fn bench_prints_the_median_and_the_device_as_json() {
    let folder = Folder::with(&[]);
    let json = folder.prints("bench lights --size 80x60 --frames 3 --json", 0);
    let result: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert!(result["median_ms"].as_f64().unwrap() > 0.0, "{json}");
    assert!(result["device"].as_str().unwrap().starts_with("cpu"), "{json}");
    assert!(folder.refuses("bench lights --frames 0").contains("--frames"));
}

#[test]
fn completions_know_the_commands() {
    let script = Folder::with(&[]).prints("completions bash", 0);
    assert!(["render", "bench", "--backend"].iter().all(|word| script.contains(word)));
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_driver_gl_says_so_and_the_rest_works() {
    let folder = Folder::with(&[]);
    let run = |arguments| {
        let mut command = folder.command(arguments);
        command.env("__EGL_VENDOR_LIBRARY_DIRS", folder.path(".")).env_remove("__EGL_VENDOR_LIBRARY_FILENAMES");
        let output = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let (status, message) = run("render lights --backend gl");
    assert!(status == Some(2) && message.contains("no OpenGL 3.3 driver"), "{message}");
    assert!(!folder.path("lights.png").exists());
    let (status, list) = run("list");
    assert!(status == Some(0) && list.contains("not available"), "{list}");
    assert_eq!(run("render lights --size 80x60").0, Some(0));
    assert_eq!(Image::open(folder.path("lights.png")).unwrap(), small("lights", &[]));
}

#[test]
fn a_picture_never_replaces_the_texture_that_shares_its_name() {
    let folder = Folder::with(&[("cat.toml", "[[object]]\nshape = 'quad'\nmaterial.diffuse_map = 'cat.png'")]);
    Image::new([1, 1], vec![[9; 3]]).save(folder.path("cat.png")).unwrap();
    assert!(folder.refuses("render cat.toml").contains("the input names that file"));
    assert_eq!(Image::open(folder.path("cat.png")).unwrap().size(), [1, 1]);
}
