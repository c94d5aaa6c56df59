//! What happens round a shader: clipping, where in a pixel it runs, and what becomes of its outputs.

use crate::common::{Folder, assert_match, cpu, gl};
use crate::language::{Bench, PLAIN_VERTEX, sketch, white_if};
use shadelab::{Image, Scene, Tolerance};

const WHITE_FRAGMENT: &str = "void main() { gl_FragColor = vec4(1); }";

#[test]
fn a_local_is_zero_again_on_each_round() {
    let bench = Bench::new();
    for body in [
        "float s; s += 0.1; sum += s;",
        "vec2 a, b = a + 0.1, c; a = c = b; sum += b.x;",
        "for (int j; j < 2; j++) sum += 0.05;",
        "float many[20]; many[int(st.x * 8.0)] += 0.1; sum += many[int(st.x * 8.0)];",
        "if (st.x < 2.0) { mat2 m; m[1][0] += 0.1; sum += m[1][0]; }",
    ] {
        for rounds in ["4", "int(st.x + 4.0)"] {
            let fragment = format!(
                "in vec2 st; void main() {{ float sum = 0.0; for (int i = 0; i < {rounds}; i++) {{ {body} }} gl_FragColor = vec4(vec3(sum), 1); }}"
            );
            bench.shades(body, &fragment, "", |_, _| [0.4; 3]);
        }
    }
}

#[test]
fn on_cpu_so_are_a_struct_and_an_out_parameter_and_check_tells_of_each_round() {
    let fragment = "struct S { float x; }; void add(out float x) { x += 0.1; }
        void main() {
            float sum = 0.0;
            for (int i = 0; i < 3; i++) { S s; s.x += 0.1; float t; add(t); sum += s.x + t; }
            for (int i = 0; i < 2; i++) { float late; if (i == 0) late = 1.0; else sum += late; }
            gl_FragColor = vec4(vec3(sum), 1);
        }";
    let folder = sketch("#version 330", &[("Vertex", PLAIN_VERTEX), ("Fragment", fragment)], "Program p\nQuadXY");
    let mut scene = folder.scene("scene.glib");
    assert_eq!(scene.render().unwrap().pixel(4, 4), [153; 3]);
    assert!(scene.check().unwrap().iter().any(|finding| finding.message == "`late` is read before it is written"));
}

#[test]
fn mix_reaches_both_its_ends() {
    let fragment = "in vec2 st; void main() { float one = ceil(st.x), big = 1e8 * one;
        gl_FragColor = vec4(mix(big, 0.5, one), mix(0.25, big, one - 1.0), 0, 1); }";
    // Mesa 22 takes the shorter formula, so only `cpu` is held to this.
    let folder = sketch("#version 330", &[("Vertex", PLAIN_VERTEX), ("Fragment", fragment)], "Program p\nQuadXY");
    assert_eq!(folder.scene("scene.glib").render().unwrap().pixel(4, 4), [128, 64, 0]);
}

#[test]
fn a_macro_takes_an_empty_argument() {
    let fragment =
        "#define G(x) x 0.25\n#define H(x) G(x)\n#define NOTHING\n#define JOIN(x) re##x##d\n#define TWO(a, b) a b 0.5
        void main() { float red = G() + H( ) + G(NOTHING); gl_FragColor = vec4(JOIN(), G(+) + TWO(,), G(0.5 +), 1); }";
    Bench::new().shades("macros", fragment, "", |_, _| [0.75; 3]);
}

#[test]
fn clip_distances_cut_triangles_lines_and_points() {
    let bench = Bench::new();
    let vertex = "void main() { gl_Position = gl_Vertex; gl_ClipDistance[0] = gl_Vertex.x + 0.5; gl_ClipDistance[2] = -gl_Vertex.y; }";
    let stages = [("Vertex", vertex), ("Fragment", WHITE_FRAGMENT)];
    bench.draws("triangles", &stages, "Program p\nQuadXY", |x, y| white_if(x > 2.0 && y < 4.0));
    let lines = "Program p\nglBegin gl_lines\nglVertex -1 -.625 0\nglVertex 1 -.625 0\nglEnd";
    bench.draws("lines", &stages, lines, |x, y| white_if(x > 2.0 && y == 1.5));
    let points = "Program p\nglBegin gl_points\nglVertex -.625 -.625 0\nglVertex .125 -.625 0\nglEnd";
    bench.draws("points", &stages, points, |x, y| white_if(x == 4.5 && y == 1.5));
    let geometry = "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; gl_ClipDistance[0] = gl_Position.y; EmitVertex(); } }";
    let stages = [("Vertex", PLAIN_VERTEX), ("Geometry", geometry), ("Fragment", WHITE_FRAGMENT)];
    bench.draws("a geometry shader", &stages, "Program p\nQuadXY", |_, y| white_if(y > 4.0));
}

#[test]
fn channels_that_an_output_lacks_are_0_and_its_alpha_is_1() {
    // A GLIB scene always blends.
    let bench = Bench::new();
    bench.shades("vec3", "out vec3 c; void main() { c = vec3(1, 0.5, 0.25); }", "", |_, _| [1.0, 0.5, 0.25]);
    bench.shades("vec2", "out vec2 c[2]; void main() { c[0] = vec2(0.5); return; }", "", |_, _| [0.5, 0.5, 0.0]);
    bench.shades("float", "out float c; void main() { c = 0.5; }", "", |_, _| [0.5, 0.0, 0.0]);
    let stages = [("Vertex", PLAIN_VERTEX), ("Fragment", "void main() {}")];
    bench.draws("none", &stages, "Background 1 1 1\nProgram p\nQuadXY", |_, _| [0.0; 3]);
}

#[test]
fn a_geometry_shader_may_use_all_the_outputs_that_opengl_promises() {
    // 128 vertices of 8 numbers are the 1,024 that every driver allows.
    let geometry = "layout(triangles) in; layout(triangle_strip, max_vertices = 128) out; out vec4 c;
        void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; c = vec4(1); EmitVertex(); } }";
    let stages = [
        ("Vertex", PLAIN_VERTEX),
        ("Geometry", geometry),
        ("Fragment", "in vec4 c; void main() { gl_FragColor = c; }"),
    ];
    Bench::new().draws("128 vertices", &stages, "Program p\nQuadXY", |_, _| [1.0; 3]);
}

/// With 4 samples, a triangle whose left edge cuts the pixels of column 2 at 0.75, so that it has only their
/// sample at 0.875. `x` is the distance from that edge, in pixels.
fn cut_triangle(qualifier: &str, color: &str) -> Folder {
    let vertex = format!(
        "{qualifier} out float x; void main() {{ gl_Position = gl_Vertex; gl_Position.x += 0.6875; x = 4.0 * gl_Vertex.x + 4.0; }}"
    );
    let fragment = format!("{qualifier} in float x; void main() {{ gl_FragColor = vec4(vec3({color}), 1); }}");
    let stages = [("Vertex", &*vertex), ("Fragment", &*fragment)];
    sketch(
        "#version 400 compatibility",
        &stages,
        "Program p\nTriangles [-1 -9 0] [30 0 0] [-1 9 0]\n##shadelab set samples=4",
    )
}

#[test]
fn centroid_and_sample_choose_where_an_input_is_worked_out() {
    let bench = Bench::new();
    // Pixel 3 has samples at 0.375, 0.625, 0.875 and 1.125 from the edge.
    for (qualifier, color, at_edge, next, rest) in [
        ("", "x < 0.0", 0.25, 0.0, 0.0),
        ("centroid", "x < 0.0", 0.0, 0.0, 0.0),
        ("centroid", "x > 0.0 && x < 0.2", 0.25, 0.0, 0.0),
        ("sample", "x > 0.0 && x < 1.0", 0.25, 0.75, 0.0),
        ("sample", "fract(gl_FragCoord.x) == gl_SamplePosition.x && gl_SampleID == 1", 0.25, 0.25, 0.25),
    ] {
        let folder = cut_triangle(qualifier, color);
        let expected = |x: f32, _| {
            [if x < 2.0 {
                0.0
            } else if x < 3.0 {
                at_edge
            } else if x < 4.0 {
                next
            } else {
                rest
            }; 3]
        };
        bench.check(&format!("{qualifier}: {color}"), Scene::open(folder.path("scene.glib")), expected);
    }
}

#[test]
fn the_sign_of_a_nan_shows_nowhere() {
    let fragment = "uniform samplerCube sky; in vec2 st;
        void main() {
            float nan = sqrt(-st.x);
            bool same_face = texture(sky, vec3(nan, 0, 0)) == texture(sky, vec3(-nan, 0, 0));
            gl_FragColor = vec4(same_face, floatBitsToUint(nan) == floatBitsToUint(-nan), 0, 1);
        }";
    let commands = "CubeMap 1 0.png 1.png 2.png 3.png 4.png 5.png\nProgram p sky 1\nQuadXY";
    let folder = sketch("#version 330", &[("Vertex", PLAIN_VERTEX), ("Fragment", fragment)], commands);
    for face in 0..6 {
        folder.write(&format!("{face}.png"), Image::new([1, 1], vec![[40 * face; 3]]).to_png());
    }
    assert_eq!(folder.scene("scene.glib").render().unwrap().pixel(4, 4), [255, 255, 0]);
}

#[test]
fn lines_are_wide_on_a_forward_compatible_context() {
    let Some(driver) = gl() else { return };
    if !driver.device().contains("Mesa") {
        return;
    }
    let vertex = "struct S { vec2 st; }; out S s; flat out int one;
        void main() { s.st = gl_Vertex.xy; one = 1; gl_FrontColor = gl_Color; gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex; }";
    let fragment = "struct S { vec2 st; }; in S s; flat in int one; void main() { gl_FragColor = vec4(abs(s.st), one, 1) * gl_Color; }";
    let outline = "layout(triangles) in; layout(line_strip, max_vertices = 1 + 2) out; out vec3 c;
        void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; c = abs(gl_Position.xyz) / 4.0; EmitVertex(); } }";
    let colored = "in vec3 c; void main() { gl_FragColor = vec4(c, 1); }";
    let through_the_eye = "glBegin gl_lines\nglVertex 0 -1 -5\nglVertex 1 0 9\nglEnd";
    for (stages, shapes) in [
        (&[("Vertex", vertex), ("Fragment", fragment)][..], format!("WireCube\n{through_the_eye}")),
        (&[("Vertex", vertex), ("Geometry", outline), ("Fragment", colored)], "Cube".into()),
    ] {
        let commands = format!(
            "WindowSize 300 300\nPerspective 60\nLookAt 2 1.5 4 0 0 0\nLineWidth 5\nColor 1 1 .5\nProgram p\n{shapes}"
        );
        let folder = sketch("#version 330 compatibility", stages, &commands);
        for samples in [1, 4] {
            let mut command = folder.command(&format!("render scene.glib --backend gl --samples {samples}"));
            let output = command.env("MESA_GL_VERSION_OVERRIDE", "4.1FC").output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            let mut scene = folder.scene("scene.glib");
            scene.set("samples", samples).unwrap();
            let drawn = Image::open(folder.path("scene.png")).unwrap();
            assert_match(&drawn, &cpu().render(&mut scene).unwrap(), Tolerance::default(), &shapes);
        }
    }
}

#[test]
fn only_the_members_that_a_shader_reads_have_to_be_set() {
    let fragment = "struct Lamp { float power, reach, spare; sampler2D mask; }; uniform Lamp a, b;
        float of(Lamp lamp) { return lamp.power; }
        void main() { gl_FragColor = vec4(a.power + a.reach + of(b)); }";
    let scene = "[[object]]\nshape = 'quad'\nshader.fragment = 'a.frag'\nuniforms = { a.power = 1 }";
    let findings = Folder::with(&[("a.toml", scene), ("a.frag", fragment)]).scene("a.toml").check().unwrap();
    let unset = Vec::from_iter(findings.iter().filter_map(|finding| finding.message.split('`').nth(1)));
    assert_eq!(unset, ["a.reach", "b.power"]);
}
