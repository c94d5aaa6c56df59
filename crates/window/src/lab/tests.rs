use super::*;
use glam::Vec2;
use shadelab_cpu::Cpu;
use shadelab_frame::{Backend, Image};
use shadelab_scene::{Assets, Shading, Shape, compose};
use std::fs;

const SIZE: [u32; 2] = [96, 64];

fn lesson(name: &str) -> Lab {
    Lab::new(Scene::open(name).unwrap(), Vec::new())
}

fn picture(scene: &Scene) -> Image {
    let (mut cpu, mut scene) = (Cpu::new(), scene.clone());
    scene.settings.size = SIZE;
    cpu.draw(&compose(&scene, &mut Assets::default(), scene.settings.time).unwrap()).unwrap();
    cpu.read()
}

fn position(lab: &Lab) -> Vec3 {
    lab.scene.settings.camera.position.unwrap()
}

#[test]
fn each_lessons_keys_do_what_its_file_says() {
    let cases: [(&str, &str, &str, Value); 9] = [
        ("pyramid", "m", "pyramid.material.preset", "ruby".into()),
        ("pyramid", "cc", "pyramid.tint", "vertex".into()),
        ("basics", "2", "terms.diffuse", false.into()),
        ("basics", "nnnn", "cube.material.shininess", 2.into()),
        ("lights", "x", "spot.exponent", 0.into()),
        ("lights", "ggg", "shading", "gouraud".into()),
        ("lights", "b", "highlight", "phong".into()),
        ("lights", "lpl", "bulb.on", false.into()),
        ("normals", "qq", "shading", "unlit".into()),
    ];
    for (name, keys, path, expected) in cases {
        let mut lab = lesson(name);
        keys.chars().for_each(|key| lab.press(&key.to_string()).unwrap());
        assert_eq!(lab.scene.get(path).unwrap(), Some(expected), "{name} after {keys}");
    }
}

#[test]
fn the_scenes_keys_win_over_the_cameras() {
    let mut lab = lesson("normals");
    lab.edit(Edit::set("camera.control", "fly")).unwrap();
    lab.press("w").unwrap();
    assert_eq!(lab.scene.settings.shading, Shading::Gouraud);
    assert!(!lab.hold(|key| key == "w", 1.0) && lab.hold(|key| key == "s", 1.0));
}

#[test]
fn a_spin_that_is_switched_off_holds_and_resumes_without_a_jump() {
    let mut lab = lesson("normals");
    let degrees = |lab: &Lab| lab.scene.motion("model.spin").unwrap().degrees(lab.time());
    // The period is 9 seconds: 40 degrees a second.
    for (time, expected) in [(2.0, 80.0), (5.0, 80.0), (6.0, 120.0)] {
        lab.seek(time);
        lab.press("r").unwrap();
        assert!((degrees(&lab) - expected).abs() < 1e-9, "{} at {time}", degrees(&lab));
    }
}

#[test]
fn flying_does_not_depend_on_the_frame_rate_and_resets() {
    let (mut slow, mut fast) = (lesson("pyramid"), lesson("pyramid"));
    slow.hold(|key| key == "d", 1.0);
    assert!((0..100).all(|_| fast.hold(|key| key == "d", 0.01)));
    assert!(position(&slow).distance(position(&fast)) < 1e-3 && position(&slow).x > 4.0);
    assert!(fast.edits.len() == 1 && !fast.has_unsaved_changes());
    fast.press("0").unwrap();
    assert_eq!(position(&fast), Vec3::new(2.2, 3.8, 7.2));
}

#[test]
fn orbiting_keeps_the_distance_and_stops_short_of_the_pole() {
    let mut lab = lesson("normals");
    let distance = position(&lab).length();
    lab.move_camera(Gesture::Turn(Vec2::new(0.2, 5.0)));
    assert!(
        (position(&lab).length() - distance).abs() < 1e-4
            && position(&lab).x < 0.0
            && position(&lab).y > 0.999 * distance
    );
}

#[test]
fn a_dragged_light_lands_where_it_is_put_whatever_its_orbit() {
    let mut lab = lesson("pyramid");
    lab.seek(1.3);
    lab.move_light(0, Vec3::new(3.0, 1.0, 2.0)).unwrap();
    assert!(lab.scene.lights[0].position_at(1.3).distance(Vec3::new(3.0, 1.0, 2.0)) < 2e-3);
}

#[test]
fn a_saved_lesson_renders_the_picture_on_screen_and_keeps_its_comments() {
    for name in shadelab_scene::LESSONS {
        let (folder, mut lab) = (tempfile::tempdir().unwrap(), lesson(name));
        lab.seek(1.7);
        lab.scene.keys.clone().iter().for_each(|(key, _)| lab.press(key).unwrap());
        lab.move_camera(Gesture::Turn(Vec2::new(0.05, 0.02)));
        lab.edit(Edit::set("object.0.material.shininess", 7)).unwrap();
        lab.edit(Edit::AddLight(Box::new(Light { position: Vec3::splat(3.0), ..Light::default() }))).unwrap();
        lab.edit(Edit::AddObject(Box::new(Object::of(Shape::Torus)))).unwrap();
        lab.edit(Edit::set("object.0.tint", "#80ff40")).unwrap();
        drop(lab.edit(Edit::Remove("floor".into())));
        drop(lab.edit(Edit::set("facets", 9)));
        let (shown, path, comment) = (
            picture(&lab.scene),
            folder.path().join("mine.toml"),
            lab.base.origin.text.lines().next().unwrap().to_owned(),
        );
        assert_eq!(lab.save(&path, SIZE, false).unwrap(), Saved::Done);
        let saved = Scene::open(&path).unwrap();
        assert!(
            picture(&saved) == shown && saved.origin.text.starts_with(&comment) && !lab.has_unsaved_changes(),
            "{}",
            saved.origin.text
        );
    }
}

#[test]
fn a_reload_keeps_edits_and_a_save_never_overwrites_an_editors_work_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    let text = |background, scale| {
        format!(
            "background = {background}\r\nsize = [96, 64]\r\n\r\n[[object]]\r\nshape = \"cube\"\r\nscale   = {scale}  # big\r\n"
        )
    };
    fs::write(&path, text(0, 2)).unwrap();
    let mut lab = Lab::new(Scene::open(&path).unwrap(), Vec::new());
    lab.edit(Edit::set("object.0.scale", 3)).unwrap();

    fs::write(&path, text(1, 2)).unwrap();
    assert!(matches!(lab.save(&path, SIZE, false).unwrap(), Saved::WouldOverwrite(_)));
    lab.reload(Scene::open(&path).unwrap());
    assert_eq!(lab.save(&path, SIZE, false).unwrap(), Saved::Done);
    assert_eq!(fs::read_to_string(&path).unwrap(), text(1, 3));

    lab.edit(Edit::set("object.0.scale", 4)).unwrap();
    fs::write(&path, text(1, 5)).unwrap();
    lab.seek(2.0);
    lab.reload(Scene::open(&path).unwrap());
    assert_eq!((lab.scene.objects[0].scale.0.x, lab.time()), (4.0, 2.0));
    assert!(matches!(lab.save(&path, SIZE, false).unwrap(), Saved::WouldOverwrite(_)));
    assert_eq!(fs::read_to_string(&path).unwrap(), text(1, 5));
}

#[test]
fn a_saved_glib_file_has_its_sliders_moved_and_renders_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.glib");
    fs::write(
        folder.path().join("a.frag"),
        "uniform float uA; uniform vec4 uC; void main() { gl_FragColor = vec4(uA * uC.rgb, 1); }",
    )
    .unwrap();
    fs::write(&path, "LookAt 0 0 3 0 0 0 0 1 0\nFragment a.frag\nProgram P uA <0. .5 1.> \\\n uC {1 1 1}\nTeapot")
        .unwrap();
    let mut lab = Lab::new(Scene::open(&path).unwrap(), Vec::new());
    lab.edit(Edit::Set(vec![("uA".into(), 0.75.into()), ("uC".into(), vec![1, 0, 1].into())])).unwrap();
    lab.move_camera(Gesture::Turn(Vec2::splat(0.1)));
    let shown = picture(&lab.scene);
    lab.save(&path, SIZE, false).unwrap();
    let saved = Scene::open(&path).unwrap();
    assert!(
        saved.origin.text.contains("uA <0. 0.75 1.> \\\n uC {1 0 1}\nTeapot\n") && picture(&saved) == shown,
        "{}",
        saved.origin.text
    );
}

#[test]
fn a_saved_model_opens_from_another_folder() {
    let (here, there) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    fs::write(here.path().join("a.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3").unwrap();
    let mut lab = Lab::new(Scene::open(here.path().join("a.obj")).unwrap(), Vec::new());
    let (shown, path) = (picture(&lab.scene), there.path().join("a.toml"));
    lab.save(&path, SIZE, false).unwrap();
    assert!(picture(&Scene::open(&path).unwrap()) == shown);
}
