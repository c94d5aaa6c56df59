//! `explain`, `--show`, `check` and `grade` on scenes with passes and draw state.

use crate::common::{Folder, cpu};
use crate::rig::{Rig, sheet};
use shadelab::{Fate, Show};

const RED: &str = "uniforms.paint = [1, 0, 0, 1]";

/// `ramp` writes each texel's place into a target twice the picture's size, and `copy` reads that mirrored.
fn two_passes() -> (Rig, shadelab::Scene) {
    let rig = Rig::new();
    rig.shader("ramp.frag", "vec2 place = gl_FragCoord.xy;", "place, sqrt(place.x - 1.0), 1");
    rig.shader("copy.frag", "uniform sampler2D t;", "texelFetch(t, ivec2(7 - pixel.x, pixel.y), 0) / 10.0");
    let text = "target.t = { format = 'rgba32f', scale = 2 }\npass = [{ name = 'ramp', color = 't', fullscreen = 'ramp.frag' }, \
        { name = 'copy', fullscreen = 'copy.frag', uniforms.t.target = 't' }]";
    let scene = rig.scene(text).unwrap();
    (rig, scene)
}

#[test]
fn a_texture_read_leads_to_the_pass_and_pixel_that_wrote_it() {
    let (_rig, mut scene) = two_passes();
    let last = scene.explain(1, 0).unwrap();
    assert_eq!((last.pass.as_deref(), last.color), (Some("copy"), scene.render().unwrap().pixel(1, 0)));
    let step = last.trace.iter().find(|step| step.read.is_some()).unwrap();
    let read = step.read.as_ref().unwrap();
    assert_eq!((read.target.as_str(), read.texel, read.pass.as_deref()), ("t", [6, 4], Some("ramp")));
    let first = scene.explain_pass("ramp", 6, 4).unwrap();
    assert_eq!((&first.value, &first.value[..2]), (&step.value, &[6.5, 3.5][..]));
    assert!(last.to_string().contains("from `t`: --pass ramp --pixel 6,4"), "{last}");
    assert!(scene.explain_pass("rmap", 0, 0).unwrap_err().message().contains("did you mean `ramp`?"));
}

#[test]
fn a_variable_of_an_earlier_pass_is_shown_at_that_passs_size() {
    let (_rig, mut scene) = two_passes();
    let show = Show { name: "place".into(), range: [0.0, 25.5] };
    let picture = cpu().show_pass_at(&mut scene, 0.0, &show, "ramp").unwrap();
    assert_eq!((picture.size(), &picture.pixel(6, 4)[..2]), ([8, 8], &[65, 35][..]));
    assert!(cpu().show_at(&mut scene, 0.0, &show).unwrap_err().message().contains("--pass ramp"));
}

#[test]
fn check_covers_every_pass() {
    let (_rig, mut scene) = two_passes();
    let findings = scene.check().unwrap();
    let nan = findings.iter().find(|finding| finding.message.contains("NaN")).unwrap();
    assert!(nan.file.ends_with("ramp.frag") && nan.message.contains("the target `t`"), "{nan}");
    assert_eq!((nan.pixels, nan.first_pixel, nan.pass.as_deref()), (8, Some([0, 0]), Some("ramp")));
}

#[test]
fn the_test_that_removes_an_object_is_named() {
    let rig = Rig::new();
    let bystander = sheet(0.5, RED).replace("[3, -1", "[0, -1").replace("[-1, 3", "[-1, 0");
    for (depth, key, words, fate, is_found_among_others) in [
        (1.0, "", "depth test", Fate::Hidden, true),
        (0.2, "depth_test = 'greater'", "depth test", Fate::Hidden, false),
        (0.2, "stencil = { test = 'equal', ref = 1 }", "stencil test", Fate::FailedStencil, true),
        (0.2, "cull = 'front'", "cull", Fate::Culled, true),
        (0.2, "color_write = false", "color_write", Fate::Masked, false),
    ] {
        let object = sheet(depth, &format!("name = 'sky'\n{RED}\n{key}"));
        let mut scene = rig.scene(&object).unwrap();
        let explanation = scene.explain(3, 0).unwrap();
        assert!(explanation.fragments[0].fate == fate && explanation.to_string().contains(words), "{explanation}");
        let findings = scene.check().unwrap();
        assert!(
            matches!(&findings[..], [only] if only.message.contains(words) && only.text.contains(key)),
            "{findings:?}"
        );
        let findings = rig.scene(&(bystander.clone() + &object)).unwrap().check().unwrap();
        assert_eq!(findings.iter().any(|finding| finding.message.contains(words)), is_found_among_others, "{key}");
    }
}

#[test]
fn looking_at_a_frame_leaves_its_history_as_it_was() {
    let rig = Rig::new();
    rig.shader("count.frag", "uniform sampler2D old; float step = 1.0 / 255.0;", "texture(old, uv) + step");
    let text = "time = 0.1\ntarget.t.history = true\nuniforms.old.target = 't'\n\
        pass = [{ name = 'count', color = 't', fullscreen = 'count.frag' }, { fullscreen = 'count.frag' }]";
    let mut scene = rig.scene(text).unwrap();
    assert_eq!(scene.explain(0, 0).unwrap().color, [8; 3]);
    assert_eq!(scene.explain_pass("count", 0, 0).unwrap().color, [7; 3]);
    let mut renderer = cpu();
    renderer.show_pass_at(&mut scene, 0.1, &Show { name: "uv".into(), range: [0.0, 1.0] }, "count").unwrap();
    assert_eq!(renderer.render_at(&mut scene, 0.2).unwrap().pixel(0, 0), [14; 3]);
}

#[test]
fn a_shader_of_an_earlier_pass_with_history_is_graded() {
    let step = |amount| {
        format!(
            "uniform sampler2D old; in vec2 uv; out vec4 color; void main() {{ color = texture(old, uv) + {amount}; }}"
        )
    };
    let folder = Folder::with(&[
        (
            "task/exercise.toml",
            "scene = 'a.toml'\nsubmit = ['step.frag']\n[[view]]\ntime = 1\n[[variant]]\nname = 'half'\nreplace = ['0.01', '0.005']",
        ),
        (
            "task/a.toml",
            "size = [16, 16]\ntarget.t = { format = 'r32f', history = true }\nuniforms.old.target = 't'\n\
            pass = [{ color = 't', fullscreen = 'step.frag' }, { fullscreen = 'show.frag' }]",
        ),
        ("task/step.frag", &step("0.01")),
        ("task/show.frag", &step("0.0")),
        ("ann/step.frag", &step("1e-2")),
        ("bob/step.frag", &step("5e-3")),
    ]);
    let marks: serde_json::Value = serde_json::from_str(&folder.prints("grade task ann bob --json", 0)).unwrap();
    assert_eq!([&marks["submissions"][0]["score"], &marks["submissions"][1]["score"]], [1, 0]);
    assert_eq!(marks["submissions"][1]["mistake"], "half");
}
