//! `explain`, `--show`, `check` and `compare`.

use crate::common::Folder;
use serde_json::Value;
use shadelab::{Fate, Image, LESSONS, Scene};

/// A folder whose `scene.toml` fills a 10x10 picture with a fragment shader, in which `x` is the pixel's column.
fn filled(lines: &str) -> Folder {
    let scene = "size = [10, 10]\nsamples = 1\nbackground = [0, 0, 0.4]\n[[object]]\nshape = 'quad'\nshader = { vertex = 'a.vert', fragment = 'a.frag' }";
    let vertex = "in vec3 a_position; out float root;\nvoid main() { gl_Position = vec4(a_position, 1);\nroot = 1.0; }";
    let (globals, body) = lines.rsplit_once('@').unwrap_or(("", lines));
    let fragment = format!(
        "out vec4 color; {globals}\nvoid main() {{ float x = floor(gl_FragCoord.x), y = 0.0;\n{body}\ncolor = vec4(y, 1, 0, 1); }}"
    );
    Folder::with(&[("scene.toml", scene), ("a.vert", vertex), ("a.frag", &fragment)])
}

#[test]
fn the_explained_colour_is_the_rendered_one_and_the_lights_add_up_to_it() {
    let examples = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/scenes"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let examples = examples.flat_map(|path| {
        std::fs::read_dir(&path).map_or(vec![path], |files| files.map(|entry| entry.unwrap().path()).collect())
    });
    let examples =
        examples.filter(|path| path.extension().is_some_and(|extension| extension == "toml" || extension == "glib"));
    let mut random = fastrand::Rng::with_seed(6);
    let mut lit = 0;
    for input in LESSONS.map(Into::into).into_iter().chain(examples) {
        for (shading, samples) in [("phong", 4), ("gouraud", 1)] {
            let mut scene = Scene::open(&input).unwrap();
            scene
                .apply(&[
                    format!("shading={shading}"),
                    format!("samples={samples}"),
                    "size=[320, 240]".into(),
                    format!("time={}", random.f32() * 9.0),
                ])
                .unwrap();
            let picture = scene.render().unwrap();
            for _ in 0..12 {
                let x = random.u32(90..230);
                let y = random.u32(70..200);
                let why = scene.explain(x, y).unwrap();
                assert_eq!(why.color, picture.pixel(x, y), "{input:?} at {x},{y}");
                if !why.lights.is_empty() && why.fragments.iter().any(|fragment| fragment.share == 1.0) {
                    lit += 1;
                    for channel in 0..3 {
                        let sum: f64 = why
                            .lights
                            .iter()
                            .map(|light| light.ambient[channel] + light.diffuse[channel] + light.specular[channel])
                            .sum();
                        assert!(
                            (sum.clamp(0.0, 1.0) * 255.0 - f64::from(why.color[channel])).abs() <= 1.0,
                            "{input:?}: {why}"
                        );
                    }
                }
            }
        }
    }
    assert!(lit > 30, "only {lit} pixels were lit");
}

#[test]
fn the_trace_follows_calls_branches_and_loops() {
    let folder =
        filled("float twice(float v) { return 2.0 * v; }@for (int i = 0; i < int(x); i++)\nif (i == 1) y = twice(x);");
    let json: Value = serde_json::from_str(&folder.prints("explain scene.toml --pixel 2,0 --json", 0)).unwrap();
    let steps =
        json["trace"].as_array().unwrap().iter().filter(|step| step["stage"] == "fragment" && step["line"] != 0);
    let steps = Vec::from_iter(
        steps.map(|step| format!("{}:{}={}", step["line"], step["name"].as_str().unwrap(), step["value"][0])),
    );
    assert_eq!(steps.join(" "), "2:x=2.0 2:y=0.0 3:i=0.0 3:i=1.0 4:v=2.0 1:return=4.0 4:y=4.0 3:i=2.0 5:color=4.0");
    assert_eq!(json["color"], serde_json::json!([255, 255, 0]));
    assert!(folder.refuses("explain scene.toml --pixel 10,0").contains("outside the 10x10 picture"));
}

#[test]
fn it_tells_what_was_hidden_discarded_and_blended_and_the_shares_at_an_edge() {
    let quad = |name: &str, z: f32, more: &str| {
        format!("[[object]]\nname = '{name}'\nshape = 'quad'\nposition = [0.3, 0, {z}]\n{more}\n")
    };
    let objects = [
        quad("far", -1.0, ""),
        quad("near", 0.0, ""),
        quad("hole", 0.2, "shader.fragment = 'hole.frag'"),
        quad("glass", 0.5, "blend = true\nshader.fragment = 'glass.frag'"),
    ];
    let scene = format!(
        "size = [10, 10]\nshading = 'unlit'\ncamera = {{ position = [0, 0, 5], ortho = 2 }}\n{}",
        objects.concat()
    );
    let folder = Folder::with(&[
        ("a.toml", &scene),
        ("hole.frag", "void main() {\ndiscard; }"),
        ("glass.frag", "void main() { gl_FragColor = vec4(1, 0, 0, 0.5); }"),
    ]);
    // The quads' left edge runs down the middle of column 1.
    let why = folder.scene("a.toml").explain(1, 3).unwrap();
    let fates = Vec::from_iter(why.fragments.iter().map(|fragment| (fragment.fate, fragment.share)));
    assert_eq!(fates, [(Fate::Hidden, 0.0), (Fate::Visible, 0.5), (Fate::Discarded, 0.0), (Fate::Blended, 0.5)]);
    assert!(why.background_share == 0.5 && why.to_string().contains("hole.frag:2"), "{why}");
}

#[test]
fn a_term_that_is_zero_gets_a_sentence() {
    let scene = "size = [9, 9]\ncamera.position = [0, 0, 5]\nobject = [{ shape = 'quad' }]\n\
        light = [{ name = 'lamp', position = [0, 0, -1] }, { name = 'spot', position = [1, 0, 1], direction = [0, 0, -1], cutoff = 30 }]";
    let text = Folder::with(&[("a.toml", scene)]).prints("explain a.toml --pixel 4,4", 0);
    assert!(
        text.contains("faces away from `lamp`: N.L = -1.00") && text.contains("outside the cone: 45 > 30 degrees"),
        "{text}"
    );
}

#[test]
fn show_paints_a_variables_last_value() {
    let folder = filled("vec2 v = vec2(9); v.x = x; v.y = 2.0; int n = 3;");
    for (arguments, expected) in [
        ("v --range 0,10", [102, 51, 0]),
        ("v.y --range -2..8", [102; 3]),
        ("n --range 0,5", [153; 3]),
        ("gl_FragCoord.z", [128; 3]),
    ] {
        folder.prints(&format!("render scene.toml --show {arguments}"), 0);
        assert_eq!(Image::open(folder.path("scene.png")).unwrap().pixel(4, 0), expected, "{arguments}");
    }
    assert!(folder.refuses("render scene.toml --show nothing").contains("color, gl_FragCoord, n, v, x, y"));
}

#[test]
fn each_finding_has_its_line_and_count_and_a_guarded_twin_that_is_quiet() {
    // Each column is ten pixels.
    let cases = [
        ("pow of a negative", 30, "y = pow(x - 3.0, 2.0);", "y = pow(abs(x - 3.0), 2.0);"),
        ("pow of 0", 10, "y = pow(x, x);", "y = x > 0.0 ? pow(x, x) : 1.0;"),
        ("sqrt", 20, "y = max(sqrt(x - 2.0), 0.0);", "if (x >= 2.0) y = sqrt(x - 2.0);"),
        ("log", 10, "y = log(x);", "y = log(x + 1.0);"),
        ("asin", 80, "y = min(asin(x), 1.0);", "y = asin(min(x, 1.0));"),
        ("acos", 80, "y = min(acos(x), 1.0);", "if (x <= 1.0 && acos(x) > 0.1) y = 1.0;"),
        (
            "normalize",
            10,
            "y = max(normalize(vec2(x)).x, 0.0);",
            "for (int i = 0; i < int(x); i++) y = normalize(vec2(x)).x;",
        ),
        ("division by zero", 10, "y = 1.0 / (x - 4.0);", "if (x != 4.0) y = 1.0 / (x - 4.0);"),
        ("division by zero", 10, "y = float(7 % int(x));", "if (x == 0.0) discard; y = float(7 % int(x));"),
        ("crossed edges", 40, "y = smoothstep(x, 5.5, 1.0);", "y = smoothstep(x, 15.5, 1.0);"),
        ("index", 60, "y = vec4(1)[int(x)];", "float a[20]; a[int(x)] = 1.0; y = a[int(x)];"),
        (
            "`z` is read before",
            50,
            "float z; if (x < 5.0) z = 1.0; y = z;",
            "void set(out float v) { v = 1.0; }@float z; vec3 v; v.xy = vec2(x); set(z); y = z + length(v.xy);",
        ),
        (
            "`a` is read before",
            90,
            "float a[20]; a[int(x)] = 1.0; y = a[3] + 1.0;",
            "vec2 a; for (int i = 0; i < 2; i++) a[i] = x; y = length(a);",
        ),
        (
            "NaN is born",
            90,
            "float big = 1e30 * x * 1e30, lost = big - big;\nfor (int i = 0; i < int(x); i++) y += lost;",
            "float big = 1e30 * x * 1e30;\ny = max(big - big, 0.0);",
        ),
    ];
    for (message, pixels, wrong, guarded) in cases {
        let findings = filled(wrong).scene("scene.toml").check().unwrap();
        let [finding] = &findings[..] else { panic!("{wrong}: {findings:?}") };
        assert!(
            finding.message.contains(message)
                && finding.file.ends_with("a.frag")
                && (finding.line, finding.pixels) == (Some(3), pixels),
            "{wrong}: {finding}"
        );
        let quiet = filled(guarded).scene("scene.toml").check().unwrap();
        assert!(quiet.is_empty(), "{guarded}: {}", quiet[0]);
    }
}

#[test]
fn a_nan_is_followed_from_the_vertex_shader() {
    let folder = filled("in float root;@y = root * 2.0;");
    folder.write("a.vert", "in vec3 a_position; out float root;\nvoid main() { gl_Position = vec4(a_position, 1);\nroot = sqrt(a_position.x); }");
    let text = folder.prints("check scene.toml", 1);
    assert!(
        text.contains(
            "a.vert:3: a NaN is born here and reaches the picture, where it shows as 0 (100 pixels, first at 0,0)"
        ),
        "{text}"
    );
    assert!(text.contains("a.vert:3: sqrt of a negative number is undefined (2 vertices)"), "{text}");
}

#[test]
fn unset_uniforms_and_unwritten_inputs_are_found() {
    let text = filled("uniform float k, unused, given = 1.0; in float root, nobody;@y = k + given + root + nobody;")
        .prints("check scene.toml", 1);
    assert!(
        text.contains("a.frag:1: nothing sets the uniform `k`")
            && text.contains("a.frag:1: no stage writes the input `nobody`")
            && text.lines().count() == 4,
        "{text}"
    );
}

#[test]
fn an_empty_picture_is_explained_and_the_lessons_are_quiet() {
    let folder = filled("discard;");
    folder.prints("check pyramid basics lights normals disco --time 2", 0);
    for (arguments, reason) in [
        ("scene.toml", "a.frag:3: the picture is empty: all fragments are discarded"),
        ("normals --set camera.target=[0,3,9]", "behind the camera"),
        ("normals --set camera.target=[4,0,0]", "outside the view"),
        ("normals --set lamp.on=false", "no light is on"),
    ] {
        assert!(folder.prints(&format!("check {arguments}"), 1).contains(reason), "{arguments}");
    }
}

#[test]
fn one_bad_input_does_not_stop_the_rest() {
    let json: Value =
        serde_json::from_str(&filled("y = oops;").prints("check gone.toml scene.toml basics --json", 2)).unwrap();
    let named = Vec::from_iter(
        json["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|finding| format!("{} {} {}", finding["input"], finding["file"], finding["line"])),
    );
    assert_eq!(named, [r#""gone.toml" "gone.toml" null"#, r#""scene.toml" "a.frag" 3"#]);
}

#[test]
fn compare_counts_pixels_and_sets_the_status() {
    let folder = filled("y = x < 3.0 ? 0.2 : 0.0;");
    Image::new([10, 10], vec![[0, 255, 0]; 100]).save(folder.path("green.png")).unwrap();
    assert_eq!(
        folder.prints("compare scene.toml green.png --json --diff diff.png", 1),
        "{\"differing\":0.3,\"match\":false,\"max_difference\":51}\n"
    );
    assert_eq!(
        Image::open(folder.path("diff.png")).unwrap().pixels().iter().filter(|pixel| pixel[0] == 255).count(),
        30
    );
    folder.prints("compare scene.toml green.png --max-differing 30%", 0);
    folder.prints("compare green.png scene.toml --tolerance 51", 0);
}
