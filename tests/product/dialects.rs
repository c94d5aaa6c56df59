//! GLSL as people write it: old, new, for OpenGL ES, and as loose as NVIDIA's driver allows.

use crate::common::{Folder, cpu};
use crate::language::{Bench, PLAIN_VERTEX, sketch};
use shadelab::Scene;

/// What every shader here has to draw.
const COLOR: [f32; 3] = [0.2, 0.4, 0.6];
const COMPATIBILITY: &str = "#version 330 compatibility";

/// Each row is a version line, a vertex shader and a fragment shader.
fn assert_programs(rows: &[(&str, &str, &str)]) {
    let bench = Bench::new();
    for (version, vertex, fragment) in rows {
        let commands = "Color .2 .4 .6\nProgram p one 1\nQuadXY";
        let folder = sketch(version, &[("Vertex", vertex), ("Fragment", fragment)], commands);
        bench.check(&format!("{version} {vertex} {fragment}"), Scene::open(folder.path("scene.glib")), |_, _| COLOR);
    }
}

/// Each row is a fragment shader's top level, and statements that leave `k` at 1.
fn assert_fragments(version: &str, rows: &[(&str, &str)]) {
    let fragment = |(top, body): &(&str, &str)| {
        format!(
            "uniform float one;\n{top}\nvoid main() {{ float k = 0.;\n{body}\ngl_FragColor = vec4(.2 * k, .4, .6, 1); }}"
        )
    };
    let fragments = Vec::from_iter(rows.iter().map(fragment));
    assert_programs(&Vec::from_iter(fragments.iter().map(|fragment| (version, PLAIN_VERTEX, &**fragment))));
}

#[test]
fn every_version_runs() {
    let old_vertex =
        "attribute vec4 position, color; varying vec4 v; void main() { v = color; gl_Position = position; }";
    let old_fragment = "varying vec4 v; void main() { gl_FragColor = v; }";
    let vertex = "in vec4 position, color; out vec4 v; void main() { v = color; gl_Position = position; }";
    let fragment = "in vec4 v; out vec4 result; void main() { result = v; }";
    let es_100 = "#ifdef GL_ES\nprecision mediump float; varying lowp vec4 v;\n#endif
        void main() { highp vec4 c = v; gl_FragData[0] = __VERSION__ == 100 ? c : vec4(0); }";
    let es_300 = "precision highp float; precision lowp sampler3D; in mediump vec4 v;
        layout(location = 0) out lowp vec4 result; void main() { result = v; }";
    let mut rows = vec![("#version 100", old_vertex, es_100), ("#version 300 es", vertex, es_300)];
    rows.extend(["", "#version 110", "#version 120", "#version 330 core"].map(|line| (line, old_vertex, old_fragment)));
    let new = ["", "#version 130", "#version 150", "\u{feff}#version 330", "#version 410 core", "#version 460"];
    rows.extend(new.map(|line| (line, vertex, fragment)));
    assert_programs(&rows);
}

#[test]
fn the_old_built_ins_are_there() {
    assert_programs(&[
        (
            "",
            "void main() { gl_FrontColor = gl_Color * vec4(1, 1, 1, 9); gl_Position = ftransform(); }",
            "void main() { gl_FragColor = vec4(gl_Color.rgb * gl_Color.a, 1); }",
        ),
        (
            "#version 120",
            "varying vec4 gl_TexCoord[2]; void main() {
                gl_TexCoord[1] = gl_TextureMatrix[0] * gl_Color; gl_FogFragCoord = (gl_NormalMatrix * gl_Normal).z;
                gl_ClipVertex = gl_ModelViewMatrix * gl_Vertex; gl_Position = gl_ProjectionMatrix * gl_ClipVertex; }",
            "void main() { gl_FragColor = gl_TexCoord[1] * gl_FogFragCoord; }",
        ),
        (
            COMPATIBILITY,
            "out vec4 gl_Position; void main() {
                gl_Position = gl_ModelViewProjectionMatrix * gl_ModelViewMatrixInverse * gl_Vertex; }",
            "layout(location = 0) out vec4 gl_FragColor; void main() { gl_FragColor = vec4(.2, .4, .6, 1); }",
        ),
    ]);
    let geometry = "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; void main() {
        for (int i = 0; i < 3; i++) {
            gl_FrontColor = (gl_FrontColorIn[i] + gl_in[i].gl_FrontColor) / 2.; gl_TexCoord[0] = gl_TexCoordIn[i][0];
            gl_Position = gl_PositionIn[i]; EmitVertex(); } }";
    Bench::new().draws("old varyings", &[("Geometry", geometry)], "Color .2 .4 .6\nProgram p\nQuadXY", |_, _| COLOR);
}

#[test]
fn stages_link_as_on_a_lenient_driver() {
    let vertex = |top: &str, body: &str| format!("{top} void main() {{ {body} gl_Position = gl_Vertex; }}");
    let fragment = |top: &str, k: &str| format!("{top} void main() {{ gl_FragColor = vec4(.2 * ({k}), .4, .6, 1); }}");
    let rows = [
        (vertex("", ""), fragment("in vec3 unwritten; in float many[2];", "1. + unwritten.x + many[1]")),
        (vertex("out float v;", ""), fragment("in float v;", "1. + v")),
        (vertex("out int v;", "v = 1;"), fragment("in int v;", "v")),
        (vertex("flat out float v;", "v = 1.;"), fragment("in float v;", "v")),
        (vertex("invariant out float v;", "v = 1.;"), fragment("in float v;", "v")),
        (vertex("out vec3 v;", "v = vec3(0);"), fragment("in vec2 v;", "1.")),
        (vertex("uniform int one;", ""), fragment("uniform float one;", "one")),
        (
            vertex("uniform float one = 2.; out float v;", "v = one;"),
            fragment("uniform float one = 3.; in float v;", "v * one"),
        ),
        (vertex("in float wobble; out float v;", "v = wobble + 1.;"), fragment("in float v;", "v")),
        (
            vertex(
                "layout(location = 3) out float a; layout(location = 1) out float b; out float c;",
                "a = 3.; b = 1.; c = 1.;",
            ),
            fragment("layout(location = 1) in float x; layout(location = 3) in float y; in float c;", "y - x - c"),
        ),
        (vertex("layout(location = 2) out float v;", "v = 1.;"), fragment("in float v;", "v")),
        (vertex("", ""), "out vec4 idle; out vec4 color; void main() { color = vec4(.2, .4, .6, 1); }".into()),
    ];
    assert_programs(&Vec::from_iter(rows.iter().map(|(vertex, fragment)| (COMPATIBILITY, &**vertex, &**fragment))));
}

#[test]
fn names_may_be_reserved_or_built_in() {
    assert_fragments(
        COMPATIBILITY,
        &[
            (
                "",
                "float sample = one, filter, input, active = 1.; input = sample; filter = input; k = filter * active;",
            ),
            ("", "float max = max(one, 0.), step = .5; k = max(max, step) * step(step, max);"),
            ("uniform sampler2D texture;", "k = texture2D(texture, vec2(0)).a;"),
            ("struct S { float length; };", "S s = S(one); k = s.length * length(one);"),
            ("float smoothstep(float a, float b, float t) { return b; }", "k = smoothstep(9., one, 0.);"),
            ("float step(float x) { return step(.5, x); }", "k = step(step(.5, one)) * step(vec2(0), vec2(one)).y;"),
            ("int round(float x) { return int(x + .5); }", "k = round(one) % 2;"),
            ("float noise3(vec3 p) { return p.x; }", "k = noise3(vec3(one));"),
            ("mat2 inverse(mat2 m) { return m * 2.; }", "k = inverse(mat2(one))[0].x * inverse(mat3(2. * one))[0].x;"),
            ("float f(float x) { float y = x; float x = 2.; return x - y; }", "k = f(one);"),
            ("", "for (int i = 0; i < 2; i++) { float i = .5; k += i; }"),
        ],
    );
}

#[test]
fn what_nvidia_lets_through_runs() {
    assert_fragments(
        COMPATIBILITY,
        &[
            (";; struct S { float a;; }; float f() { return 1.; };", "k = f();; for (;;) break;"),
            ("#define SUM(a, b) a + \\\n b", "k = SUM(.5, \\\n .5);"),
            ("#define K 2.\n#define K 1.\n#if 0\n#else no\n#endif K", "k = K;"),
            ("#extension GL_NV_unheard_of : require\n#pragma optionNV(unroll all)", "k = one; // caf\u{e9}"),
            ("const float a[2] = { .25, .75, }; vec2 v[] = { { 1., 0. }, { 0., 1. } };", "k = a[0] + a[1] * v[1].y;"),
            ("struct S { vec2 v; float f; }; S s = { { 0., 1. }, 1. };", "k = s.v.y * s.f;"),
            ("uniform float a, b, c; const float K = b + 1.; const float L = K * one;", "k = L;"),
            ("const mat2 M = inverse(mat2(2.)); const int N = 2; float list[N];", "k = M[0].x * N;"),
            ("float f(float x) { if (x < 0.) return 0; return 1; }", "k = f(one);"),
            ("float f(float x) { if (x < 0.) return 5.; }", "k = 1. + f(one);"),
            ("", "float sum; for (int i; i < 2; i++) sum += .5 * one; k = sum;"),
            (
                "const int N = 2; vec2 a[N + 1];",
                "float b[3], c; if (one < 0.) b[int(one)] = 5.; k = 1. + a[1].x + b[2] + c;",
            ),
            ("in vec2 st;", "st.st *= 0.; st.s += one; k = st.s + st.t;"),
            ("", "k = pow(pow(vec2(2. * one), pow(one, 3.)), 2.).y / 4.;"),
            ("", "k = max(0., vec3(one)).z * mix(0., vec2(2.), .5 * one).x;"),
            ("", "k = 1f * one.x * (10000000000 / 1e10);"),
            ("", "k = (float) (int) -vec2(one * 1.5).x * (float) (1 - 2);"),
            ("static const float K = 1.; inline float f(float);\nfloat f(float x) { return x; }", "k = f(K);"),
            ("", "unsigned int n = 1u; uint m = 1; k = n * m;"),
            ("", "float3 v = float3(one); half h = frac(1.5); k = saturate(lerp(0., 4., h)) * v.x;"),
            ("", "if (one > 0. & one < 2. | false) k = 1.;"),
            ("", "switch (int(one)) { case 1: k = 1.; break; default: }"),
        ],
    );
}

#[test]
fn a_shader_without_a_version_converts_between_types() {
    assert_fragments(
        "",
        &[
            ("", "vec3 v = vec4(one); float a = 0.5; int i = 1.5 * one; k = v * i;"),
            ("", "vec2 v = .5; v += vec3(.5 * one); k = v.y;"),
            ("vec2 f() { return vec4(one); }", "k = f().y;"),
            ("", "if (one) k = 1.;"),
        ],
    );
}

#[test]
fn an_error_names_its_file_and_line() {
    for (text, place, words) in [
        ("/* a\nb */\n#define A \\\n 1\nvoid main() {\n gl_FragColor = vec4(nope); }", "Fragment.glsl:7", "nope"),
        ("void main() {\n vec3 v = vec4(1); }", "Fragment.glsl:3", "cannot convert"),
        ("float max(float x) { return x; }\nvoid main() {\n max(1., 2., 3.); }", "Fragment.glsl:4", "'max'"),
        ("void main() {\n float x = \u{2013}1.; }", "Fragment.glsl:3", "en dash"),
        ("void main() {\n gl_FragColor = gl_Vertex; }", "Fragment.glsl:3", "gl_Vertex"),
        ("in vec3 st;\nvoid main() { gl_FragColor.rgb = st; }", "Fragment.glsl:2", "Vertex.glsl:2"),
        ("#include \"part.glsl\"\nvoid main() {}", "part.glsl:2", "oops"),
        ("\n#include \"absent.glsl\"\nvoid main() {}", "Fragment.glsl:3", "absent.glsl"),
        ("#include \"fine.glsl\"\nvoid main() { nope; }", "Fragment.glsl:3", "nope"),
    ] {
        let folder = sketch(COMPATIBILITY, &[("Vertex", PLAIN_VERTEX), ("Fragment", text)], "Program p\nQuadXY");
        folder.write("part.glsl", "\nfloat f() { return oops; }");
        folder.write("fine.glsl", "\n\n\nfloat f() { return 1.; }\n");
        let message = cpu().render(&mut folder.scene("scene.glib")).unwrap_err().to_string();
        assert!(message.contains(place) && message.contains(words), "{text}: {message}");
    }
}

#[test]
fn the_old_lights_and_materials_reflect_the_scene() {
    let bench = Bench::new();
    let scene = r#"
        size = [2, 2]
        camera.position = [0, 0, 1]
        light = [
            { direction = [0, -1, 0], diffuse = [0.5, 1, 1] },
            { position = [0.2, 0.4, 1.6], direction = [1, 0, 0], cutoff = 60, exponent = 4, attenuation = [1, 0.6, 0] },
        ]
        [[object]]
        shape = "quad"
        material = { diffuse = [0.4, 0.4, 0.6], shininess = 20 }
        shader = { vertex = "old.vert", fragment = "old.frag" }"#;
    for color in [
        "gl_LightSource[1].position.xyz * gl_LightSource[1].position.w",
        "gl_LightSource[0].diffuse.rgb * gl_FrontMaterial.diffuse.rgb",
        "gl_FrontLightProduct[0].diffuse.rgb + gl_LightSource[2].diffuse.rgb",
        "gl_FrontMaterial.shininess / 100., gl_LightSource[1].spotExponent / 10., gl_LightSource[1].linearAttenuation",
        "gl_LightSource[0].position.y * .2, gl_LightSource[1].spotCosCutoff * .8, gl_LightSource[0].spotCutoff / 300.",
    ] {
        let fragment = format!("void main() {{ gl_FragColor = vec4({color}, 1); }}");
        let folder =
            Folder::with(&[("old.vert", "void main() { gl_Position = ftransform(); }"), ("old.frag", &fragment)]);
        bench.check(color, Scene::from_toml(scene, folder.path("")), |_, _| COLOR);
    }
}
