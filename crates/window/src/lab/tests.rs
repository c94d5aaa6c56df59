use super::*;
use glam::Vec2;
use shadelab_compose::Composer;
use shadelab_cpu::Cpu;
use shadelab_frame::{Backend, Image};
use shadelab_scene::{Shading, Shape};

const SIZE: [u32; 2] = [96, 64];

fn lesson(name: &str) -> Lab {
    Lab::new(shadelab_formats::open(name).unwrap(), Vec::new())
}

pub(super) fn picture(scene: &Scene) -> Image {
    let mut cpu = Cpu::new();
    let mut scene = scene.clone();
    scene.settings.size = SIZE;
    cpu.draw(&Composer::default().frame(&scene, scene.settings.time).unwrap()).unwrap();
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
        for key in keys.chars() {
            lab.press(&key.to_string()).unwrap();
        }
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
    let mut slow = lesson("pyramid");
    let mut fast = lesson("pyramid");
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
        let folder = tempfile::tempdir().unwrap();
        let mut lab = lesson(name);
        lab.seek(1.7);
        for (key, _) in lab.scene.keys.clone().iter() {
            lab.press(key).unwrap();
        }
        lab.move_camera(Gesture::Turn(Vec2::new(0.05, 0.02)));
        lab.edit(Edit::set("object.0.material.shininess", 7)).unwrap();
        lab.edit(Edit::AddLight(Box::new(Light { position: Vec3::splat(3.0), ..Light::default() }))).unwrap();
        lab.edit(Edit::AddObject(Box::new(Object::of(Shape::Torus)))).unwrap();
        lab.edit(Edit::set("object.0.tint", "#80ff40")).unwrap();
        drop(lab.edit(Edit::Remove("floor".into())));
        drop(lab.edit(Edit::set("facets", 9)));
        let shown = picture(&lab.scene);
        let path = folder.path().join("mine.toml");
        let comment = lab.base.origin.text.lines().next().unwrap().to_owned();
        assert_eq!(lab.save(&path, false).unwrap(), Saved::Done);
        let mut saved = shadelab_formats::open(&path).unwrap();
        saved.settings.time = lab.time();
        assert!(
            picture(&saved) == shown && saved.origin.text.starts_with(&comment) && !lab.has_unsaved_changes(),
            "{}",
            saved.origin.text
        );
    }
}
