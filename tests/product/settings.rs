//! Settings by path, and what a user is told about a mistake.

use crate::common::Folder;
use shadelab::{Image, Scene, Value};

fn get(scene: &Scene, path: &str) -> Option<String> {
    scene.get(path).unwrap().as_ref().map(Value::to_string)
}

fn picture(text: &str) -> Image {
    Scene::from_toml(&format!("size = [48, 36]\n{text}"), ".").unwrap().render().unwrap()
}

#[track_caller]
fn assert_says(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "expected {parts:?} in:\n{message}");
}

#[test]
fn a_path_goes_by_name_or_by_number() {
    for (lesson, change, path, expected) in [
        ("lights", "shading=flat", "shading", "\"flat\""),
        ("lights", "camera.fov=60", "camera.fov", "60"),
        ("lights", "terms.ambient=false", "terms.ambient", "false"),
        ("lights", "spot.cutoff=12.5", "light.2.cutoff", "12.5"),
        ("lights", "object.1.material.shininess=7", "cube.material.shininess", "7"),
        ("lights", "sphere.spin.axis=[1, 0, 0]", "object.0.spin.axis", "[1, 0, 0]"),
        ("lights", "cube.material=gold", "cube.material.shininess", "51.2"),
        ("lights", "background=#ff00ff", "background", "[1, 0, 1]"),
        ("lights", "bulb.diffuse=0.5", "bulb.diffuse", "[0.5, 0.5, 0.5]"),
        ("disco", "facets=20", "uniforms.facets", "20"),
    ] {
        let mut scene = Scene::open(lesson).unwrap();
        assert_ne!(get(&scene, path).as_deref(), Some(expected), "{change}");
        scene.apply(&[change]).unwrap();
        assert_eq!(get(&scene, path).as_deref(), Some(expected), "{change}");
    }
}

#[test]
fn a_change_keeps_the_rest_of_its_table_and_none_unsets() {
    let mut scene = Scene::open("lights").unwrap();
    scene.apply(&["cube.material.shininess=7", "cube.spin.on=false", "bulb.marker=none"]).unwrap();
    assert_eq!(get(&scene, "cube.material.diffuse").unwrap(), "[0.5, 0, 0]");
    assert_eq!(get(&scene, "cube.spin.period").unwrap(), "8");
    assert_eq!(get(&scene, "bulb.marker"), None);
}

#[test]
fn changes_are_judged_together_and_a_refusal_changes_nothing() {
    let mut scene = Scene::open("lights").unwrap();
    assert!(scene.apply(&["spot.exponent=1", "spot.inner=50"]).is_err());
    assert_eq!((get(&scene, "spot.exponent").unwrap(), get(&scene, "spot.inner")), ("30".into(), None));
    scene.apply(&["spot.inner=50", "spot.cutoff=60"]).unwrap();
    assert_eq!(get(&scene, "spot.inner").unwrap(), "50");
}

#[test]
fn a_light_without_a_type_is_what_its_keys_suggest() {
    for (keys, expected) in [
        ("", "point"),
        ("position = [1, 2, 3]", "point"),
        ("direction = [1, 0, 0]", "directional"),
        ("position = [1, 2, 3], direction = [1, 0, 0]", "spot"),
        ("cutoff = 20", "spot"),
    ] {
        let scene = Scene::from_toml(&format!("light = [{{ {keys} }}]"), ".").unwrap();
        assert_eq!(scene.get("light.0.type").unwrap(), Some(expected.into()), "{keys}");
    }
}

#[test]
fn spin_and_orbit_turn_counter_clockwise_from_their_phase() {
    let pyramid = |time: f64, keys: &str| {
        picture(&format!(
            "time = {time}\nshading = 'unlit'\ncamera.position = [1, 3, 6]\n\
             object = [{{ shape = 'pyramid', tint = 'vertex', {keys} }}]"
        ))
    };
    let turned = pyramid(0.0, "rotation = [0, 90, 0]");
    assert_eq!(pyramid(2.0, "spin = { period = 8 }"), turned);
    assert_eq!(pyramid(1.0, "spin = { period = 8, phase = 45 }"), turned);
    assert_ne!(pyramid(2.0, "spin = { period = -8 }"), turned);
    assert_eq!(pyramid(2.0, "spin = { period = 8, on = false }"), pyramid(0.0, "scale = 1"));
    let orbit = "position = [2, 0, 0], orbit = { period = 8, center = [1, 0, 0] }";
    assert_eq!(pyramid(2.0, orbit), pyramid(0.0, "position = [1, 0, -1]"));
}

#[test]
fn a_misspelling_on_the_command_line_gets_the_nearest_match() {
    let folder = Folder::with(&[]);
    for (arguments, meant) in [
        ("render ligths", "lights"),
        ("new dicso mine", "disco"),
        ("render lights --set spto.on=false", "spot"),
        ("render lights --set spot.cutof=20", "cutoff"),
        ("render lights --set camera.fvo=20", "fov"),
        ("render lights --set shading=goraud", "gouraud"),
        ("render lights --set cube.material=bras", "brass"),
        ("render lights --set cube.material.shinyness=3", "shininess"),
        ("render disco --set facet=9", "facets"),
    ] {
        assert_says(&folder.refuses(arguments), &[&format!("did you mean `{meant}`?")]);
    }
    assert_says(&folder.refuses("render lights --set shading"), &["PATH=VALUE"]);
}

#[test]
fn a_number_past_the_last_light_is_told_how_many_there_are() {
    assert_says(&Folder::with(&[]).refuses("render lights --set light.3.on=false"), &["`light.3`", "has 3"]);
}

/// Renders a scene whose last line is at fault, and checks that the message shows that line and says `parts`.
#[track_caller]
fn assert_last_line_refused(text: &str, parts: &[&str]) {
    let folder = Folder::with(&[("bad.toml", &format!("# A comment.\n\n{text}\n\n# Another.\n"))]);
    let message = folder.refuses("render bad.toml");
    let place = format!("bad.toml:{}: ", text.lines().count() + 2);
    let (said, shown) = message.split_once('\n').unwrap();
    assert_says(said, &[&[place.as_str()], parts].concat());
    assert_says(shown, &[text.lines().last().unwrap()]);
}

#[test]
fn a_misspelling_in_a_file_gets_its_line_and_the_nearest_match() {
    for (text, meant) in [
        ("backgroud = 0.5", "background"),
        ("[camera]\nfov = 30\npostion = [1, 2, 3]", "position"),
        ("[[light]]\n[[light]]\ntype = 'spott'", "spot"),
        ("[[object]]\nshape = 'shpere'", "sphere"),
        ("[[object]]\nshape = 'cube'\nmaterial = 'emrald'", "emerald"),
        ("[[object]]\nshape = 'cube'\nspin = { peroid = 3 }", "period"),
        ("[keys]\ng = 'cycle shadng'", "shading"),
    ] {
        assert_last_line_refused(text, &[&format!("did you mean `{meant}`?")]);
    }
}

#[test]
fn a_senseless_value_is_named_with_its_line() {
    for (text, parts) in [
        ("samples = 3", ["samples", "1 or 4"]),
        ("size = [0, 10]", ["size", "zero"]),
        ("size = [100000, 10]", ["size", "limit"]),
        ("background = '#12'", ["background", "colour"]),
        ("[camera]\nposition = [1, nan, 0]", ["camera.position", "finite"]),
        ("[camera]\ntarget = [1, 2, 3]\nposition = [1, 2, 3]", ["camera.position", "own target"]),
        ("[camera]\nposition = [0, 0, 3]\nup = [0, 0, 1]", ["camera.up", "line of sight"]),
        ("[camera]\nfov = 180", ["camera.fov", "between"]),
        ("[camera]\nnear = 5\nfar = 2", ["camera.far", "more than"]),
        ("[[light]]\nname = 'sun'\ndirection = [0, 0, 0]", ["sun.direction", "zero"]),
        ("[[light]]\n[[light]]\nattenuation = [0, 0, 0]", ["light.1.attenuation", "zero"]),
        ("[[light]]\ncutoff = 91", ["cutoff", "90"]),
        ("[[light]]\ncutoff = 20\ninner = 30", ["inner", "cutoff"]),
        ("[[light]]\nrange = inf", ["range", "finite"]),
        ("[[object]]\nshape = 'cube'\nspin = { period = 0 }", ["spin.period", "zero"]),
        ("[[object]]\nshape = 'cube'\nscale = [1, 0, 1]", ["scale", "zero"]),
        ("[[object]]\nshape = 'sphere'\nsegments = [2, 2]", ["segments", "at least"]),
        ("[[object]]\nname = 'a'\nmesh = 'absent.obj'", ["absent.obj", "cannot"]),
    ] {
        assert_last_line_refused(text, &parts);
    }
}

#[test]
fn a_bad_value_after_set_does_not_blame_the_file() {
    let message = Folder::with(&[]).refuses("render lights --set spot.cutoff=120");
    assert_says(&message, &["spot.cutoff", "90"]);
    assert!(!message.contains("lights.toml:"), "{message}");
}

/// A square that fills the picture, with a shader that includes `paint`, saved as `spell` would.
fn shaded(paint: &str, spell: fn(&str) -> String) -> Folder {
    let scene = "size = [4, 4]\n[[object]]\nshape = 'quad'\nshader = { vertex = 'a.vert', fragment = 'a.frag' }\n";
    let vertex = "#version 330 core\nin vec3 a_position;\nvoid main() { gl_Position = vec4(a_position, 1.0); }\n";
    let fragment =
        "#version 330 core\n#include \"lib/paint.glsl\"\nout vec4 color;\nvoid main() { color = paint(); }\n";
    let folder = Folder::with(&[]);
    for (name, text) in [("a.toml", scene), ("a.vert", vertex), ("a.frag", fragment), ("lib/paint.glsl", paint)] {
        folder.write(name, spell(text));
    }
    folder
}

fn as_on_windows(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[test]
fn a_shader_error_shows_the_line_of_the_file_that_has_it() {
    for spell in [str::to_owned, as_on_windows] {
        let included = shaded("/* Two\n   lines. */\nvec4 paint() {\n    return vec4(missing);\n}\n", spell);
        assert_says(&included.refuses("render a.toml"), &["paint.glsl:4: ", "missing", "4 | return vec4(missing);\n"]);
        let including = shaded("\n\n\n\n\nvec4 other() { return vec4(1.0); }\n", spell);
        assert_says(&including.refuses("render a.toml"), &["a.frag:4: ", "4 | void main() { color = paint(); }\n"]);
    }
}

#[test]
fn files_may_have_a_byte_order_mark_and_crlf() {
    let folder = shaded("#define GREEN 0.4\nvec4 paint() { return vec4(0.2, GREEN, 1.0, 1.0); }\n", as_on_windows);
    assert_eq!(folder.scene("a.toml").render().unwrap().pixels(), [[51, 102, 255]; 16]);
    folder.write("bad.toml", as_on_windows("title = 'a'\n\nsamples = 3\n"));
    assert_says(&folder.refuses("render bad.toml"), &["bad.toml:3: ", "3 | samples = 3\n"]);
}

#[test]
fn a_pasted_space_is_named() {
    let folder = Folder::with(&[
        ("a.toml", "size = [8,\u{a0}8]"),
        ("b.toml", "\u{a0}\u{a0}time = 1"),
        ("c.toml", "time = 1\u{a0}"),
        ("ex/exercise.toml", "scene\u{a0}= 'a.toml'"),
    ]);
    for arguments in ["render a.toml", "render b.toml", "render c.toml", "grade ex ex"] {
        assert!(folder.refuses(arguments).contains(":1: there is a no-break space (U+00A0)"), "{arguments}");
    }
}

#[test]
fn a_uniform_may_be_named_like_the_light_that_it_is_bound_to() {
    let scene = "uniforms.lamp = { bind = 'lamp' }\nlight = [{ name = 'lamp', diffuse = [1, 0, 1] }]\n\
                 object = [{ shape = 'sphere', shader.fragment = 'a.frag' }]";
    let shader = "struct L { vec3 diffuse; }; uniform L lamp; void main() { gl_FragColor = vec4(lamp.diffuse, 1); }";
    let folder = Folder::with(&[("a.toml", scene), ("a.frag", shader)]);
    assert_eq!(folder.scene("a.toml").render().unwrap().pixel(400, 300), [255, 0, 255]);
}
