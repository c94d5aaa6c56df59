//! The two back ends draw the same picture, and `cpu` gives the same bytes however it is run.

use crate::common::{Folder, assert_match, cpu, gl};
use shadelab::{LESSONS, Scene, Tolerance};

/// Compares the back ends in every shading mode, with 1 and 4 samples, at each time.
fn assert_agree(mut scene: Scene, times: &[f64]) {
    let (mut cpu, Some(mut gl)) = (cpu(), gl()) else { return };
    scene.set("size", vec![240, 180]).unwrap();
    for shading in ["phong", "gouraud", "flat", "unlit"] {
        for samples in [1, 4] {
            scene.set("shading", shading).and(scene.set("samples", samples)).unwrap();
            for &time in times {
                let what = format!("{}, {shading}, {samples} samples, {time} s", scene.name());
                let [ours, theirs] = [&mut cpu, &mut gl].map(|renderer| renderer.render_at(&mut scene, time).unwrap());
                let drawn = ours.pixels().iter().filter(|&&pixel| pixel != ours.pixel(0, 0)).count();
                assert!(drawn > ours.pixels().len() / 50, "{what}: the picture is nearly blank");
                assert_match(&ours, &theirs, Tolerance::default(), &what);
            }
        }
    }
}

#[test]
fn the_back_ends_agree_on_the_lessons() {
    for lesson in LESSONS {
        assert_agree(Scene::open(lesson).unwrap(), &[0.0, 2.3]);
    }
}

#[test]
fn the_back_ends_agree_on_mirrored_and_stretched_objects() {
    let text = r#"
        camera.position = [1, 2, 6]
        light = [{ position = [2, 3, 4], ambient = 0.5 }, { direction = [1, -1, 0.5], diffuse = 0.4 }]
        object = [
            { shape = "teapot", position = [-1.5, 0.8, 0], scale = [-0.8, 1.2, 0.5], material = "gold", two_sided = true },
            { shape = "sphere", position = [1.5, 1, 0], scale = [1.2, 0.3, -0.7], material = "jade", spin.period = 5 },
            { shape = "cube", position = [-1, -1, 0], scale = [-2, -0.5, -1], rotation = [20, 30, 40], material = "ruby" },
            { shape = "pyramid", position = [1.3, -0.6, 1], scale = [0.5, -0.8, 1], tint = "vertex" },
        ]"#;
    assert_agree(Scene::from_toml(text, ".").unwrap(), &[0.0, 0.9]);
}

#[test]
fn the_back_ends_agree_on_a_huge_floor_cut_by_the_near_plane() {
    // The floor runs behind the eye and past the far plane. With the greater `near`, the cut is in view.
    for near in [0.1, 2.0] {
        let text = format!(
            r#"
            camera = {{ position = [0.3, 0.5, 4], target = [0, 0.2, 0], near = {near} }}
            light = [{{ position = [0, 1.5, -1], ambient = 0.5 }}]
            object = [
                {{ shape = "plane", scale = 1000, material = "silver" }},
                {{ shape = "cube", position = [0.5, 0.2, 1.7], rotation = [0, 30, 0], material = "copper" }},
            ]"#
        );
        assert_agree(Scene::from_toml(&text, ".").unwrap(), &[0.0]);
    }
}

#[test]
fn the_bytes_are_the_same_on_any_threads_and_instruction_set() {
    let folder = Folder::with(&[]);
    let variables = [
        ("RAYON_NUM_THREADS", "1"),
        ("RAYON_NUM_THREADS", "3"),
        ("SHADELAB_SIMD", "avx2"),
        ("SHADELAB_SIMD", "baseline"),
    ];
    for lesson in LESSONS {
        for samples in [1, 4] {
            let arguments = format!("render {lesson} --size 203x151 --time 1.3 --samples {samples} -o -");
            let usual = folder.run(&arguments).stdout;
            assert!(usual.starts_with(b"\x89PNG"), "{arguments}");
            for (name, value) in variables {
                let bytes = folder.command(&arguments).env(name, value).output().unwrap().stdout;
                assert!(bytes == usual, "{arguments} differs under {name}={value}");
            }
        }
    }
}

/// Without this, the test above could be comparing like with like.
#[test]
fn the_environment_sets_the_threads_and_caps_the_instruction_set() {
    let folder = Folder::with(&[]);
    let device = |name, value| {
        let output = folder.command("bench basics --size 8x8 --frames 1").env(name, value).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    assert!(device("RAYON_NUM_THREADS", "3").contains("3 threads"));
    for (cap, above) in [("avx2", "AVX-512"), ("baseline", "AVX")] {
        let device = device("SHADELAB_SIMD", cap);
        assert!(device.contains("cpu") && !device.contains(above), "{device}");
    }
}
