//! GLSL and the pipeline round it, on both back ends. Expected values come from the specifications' formulas.

use crate::common::{Folder, backends};
use shadelab::{Renderer, Result, Scene};
use std::cell::RefCell;

/// Passes a square from -1 to 1 through to the whole picture.
pub const PLAIN_VERTEX: &str = "out vec2 st; void main() { st = gl_MultiTexCoord0.st; gl_Position = gl_Vertex; }";
pub const BLACK: [f32; 3] = [0.0; 3];
pub const WHITE: [f32; 3] = [1.0; 3];

/// Draws small scenes on each back end, and fails at its end with all that went wrong.
pub struct Bench {
    renderers: RefCell<Vec<Renderer>>,
    faults: RefCell<Vec<String>>,
}

impl Bench {
    pub fn new() -> Self {
        Self { renderers: backends().into(), faults: RefCell::default() }
    }

    /// Checks each pixel to within 1 of 255. `expected` takes a pixel's centre, from the bottom left.
    pub fn check(&self, what: &str, scene: Result<Scene>, expected: impl Fn(f32, f32) -> [f32; 3]) {
        let mut faults = self.faults.borrow_mut();
        let Ok(mut scene) = scene.map_err(|error| faults.push(format!("{what}: {error}"))) else { return };
        for renderer in self.renderers.borrow_mut().iter_mut() {
            let fault = renderer.render(&mut scene).map_or_else(
                |error| Some(error.to_string()),
                |image| {
                    let [width, height] = image.size();
                    (0..width * height).map(|index| (index % width, index / width)).find_map(|(x, y)| {
                        let wanted = expected(x as f32 + 0.5, y as f32 + 0.5);
                        let wanted = wanted.map(|channel| (channel.clamp(0.0, 1.0) * 255.0).round() as u8);
                        let drawn = image.pixel(x, height - 1 - y);
                        let differs = drawn.iter().zip(wanted).any(|(drawn, wanted)| drawn.abs_diff(wanted) > 1);
                        differs.then(|| format!("pixel {x},{y} is {drawn:?}, not {wanted:?}"))
                    })
                },
            );
            faults.extend(fault.map(|fault| format!("{what}, on {}: {fault}", renderer.device())));
        }
    }

    /// Checks the GLIB scene `commands` with these stages, which are `#version 330 compatibility`.
    pub fn draws(&self, what: &str, stages: &[(&str, &str)], commands: &str, expected: impl Fn(f32, f32) -> [f32; 3]) {
        let folder = sketch("#version 330 compatibility", stages, commands);
        self.check(what, Scene::open(folder.path("scene.glib")), expected);
    }

    /// Checks a fragment shader over the whole picture.
    pub fn shades(&self, what: &str, fragment: &str, uniforms: &str, expected: impl Fn(f32, f32) -> [f32; 3]) {
        let stages = [("Vertex", PLAIN_VERTEX), ("Fragment", fragment)];
        self.draws(what, &stages, &format!("Program p {uniforms}\nQuadXY"), expected);
    }
}

impl Drop for Bench {
    fn drop(&mut self) {
        let faults = self.faults.get_mut();
        assert!(faults.is_empty() || std::thread::panicking(), "\n{}", faults.join("\n"));
    }
}

/// A folder with `scene.glib`: 8x8 pixels of black that show -1 to 1, the stages, and then `commands`.
pub fn sketch(version: &str, stages: &[(&str, &str)], commands: &str) -> Folder {
    let folder = Folder::with(&[]);
    let mut scene = String::from("WindowSize 8 8\nBackground 0 0 0\nOrtho -1 1 -1 1\n");
    for (stage, text) in stages {
        folder.write(&format!("{stage}.glsl"), format!("{version}\n{text}"));
        scene += &format!("{stage} {stage}.glsl\n");
    }
    folder.write("scene.glib", scene + commands);
    folder
}

pub fn white_if(lit: bool) -> [f32; 3] {
    if lit { WHITE } else { BLACK }
}

/// Checks that each expression has those components, per vertex (red) and per pixel (green).
fn assert_values(rows: &[(&str, &[f64])]) {
    let bench = Bench::new();
    for (expression, values) in rows {
        let wanted = Vec::from_iter(values.iter().map(|value| format!("{value:.8}"))).join(", ");
        let kind = ["float", "vec2", "vec3", "vec4"][values.len() - 1];
        // `one` comes from the vertices, so nothing can be worked out ahead.
        let test = format!(
            "float passes(float one) {{
                float x = 0.3 * one, y = -1.7 * one, z = 2.5 * one, zero = one - 1.0;
                int i = int(7.5 * one), j = -int(3.5 * one);
                uint u = uint(i);
                vec3 a = vec3(1, 2, 2) * one, b = vec3(-2, 0, 1) * one, n = vec3(0, 1, 0) * one;
                mat2 m = mat2(1, 2, 3, 4) * one;
                mat3 m3 = mat3(2, 0, 1, 1, 3, 0, 0, 1, 4) * one;
                mat4 m4 = mat4(2, 0, 0, 0, 0, 4, 0, 0, 0, 0, 5, 0, 1, 2, 3, 1) * one;
                return float(distance({kind}({expression}), {kind}({wanted})) < 0.001);
            }}\n"
        );
        let vertex = test.clone()
            + "flat out vec2 v; void main() { v = vec2(passes(gl_Vertex.w), gl_Vertex.w); gl_Position = gl_Vertex; }";
        let fragment = test + "flat in vec2 v; void main() { gl_FragColor = vec4(v.x, passes(v.y), 0, 1); }";
        let stages = [("Vertex", &*vertex), ("Fragment", &*fragment)];
        bench.draws(expression, &stages, "Program p\nQuadXY", |_, _| [1.0, 1.0, 0.0]);
    }
}

const X: f64 = 0.3;
const Y: f64 = -1.7;
const Z: f64 = 2.5;

#[test]
fn angles_and_exponentials() {
    assert_values(&[
        ("radians(z), degrees(x)", &[Z.to_radians(), X.to_degrees()]),
        ("sin(y), cos(z), tan(x), sin(40.0 * z)", &[Y.sin(), Z.cos(), X.tan(), 100f64.sin()]),
        ("asin(x), acos(-x), atan(y)", &[X.asin(), (-X).acos(), Y.atan()]),
        ("atan(x, y), atan(y, y), atan(y, z), atan(x, zero)", &[X.atan2(Y), Y.atan2(Y), Y.atan2(Z), X.atan2(0.0)]),
        ("sinh(y), cosh(y), tanh(y)", &[Y.sinh(), Y.cosh(), Y.tanh()]),
        ("asinh(y), acosh(z), atanh(x)", &[Y.asinh(), Z.acosh(), X.atanh()]),
        ("pow(z, y), pow(zero, z), exp(y), log(z)", &[Z.powf(Y), 0.0, Y.exp(), Z.ln()]),
        ("exp2(y), log2(x), sqrt(z), inversesqrt(z)", &[Y.exp2(), X.log2(), Z.sqrt(), 1.0 / Z.sqrt()]),
    ]);
}

#[test]
fn common_functions() {
    assert_values(&[
        ("abs(y), sign(y), sign(zero), sign(x)", &[1.7, -1.0, 0.0, 1.0]),
        ("abs(j), sign(j), min(i, j), max(i, j)", &[3.0, -1.0, -3.0, 7.0]),
        ("floor(y), ceil(y), trunc(y), fract(y)", &[-2.0, -1.0, -1.0, 0.3]),
        ("round(y), roundEven(z), roundEven(z + 1.0)", &[-2.0, 2.0, 4.0]),
        ("mod(y, z), mod(z, y), mod(a.xy, 1.5)", &[0.8, -0.9, 1.0, 0.5]),
        ("modf(y, z), z", &[-0.7, -1.0]),
        ("min(x, y), max(x, y), clamp(z, y, x), clamp(j, 0, i)", &[Y, X, X, 0.0]),
        ("min(u, 9u), max(u, 0x80000000u) >> 28, clamp(u, 1u, 4u)", &[7.0, 8.0, 4.0]),
        ("mix(y, z, x), mix(a, b, bvec3(x > y, x < y, true))", &[Y + (Z - Y) * X, -2.0, 2.0, 1.0]),
        ("step(x, y), step(x, x), smoothstep(0.0, 1.0, x), smoothstep(y, x, z)", &[0.0, 1.0, 0.216, 1.0]),
        ("isnan(intBitsToFloat(0x7fc00000 + i)), isnan(x), isinf(x / zero), isinf(x)", &[1.0, 0.0, 1.0, 0.0]),
        ("floatBitsToInt(z) >> 20, floatBitsToUint(y) >> 31, uintBitsToFloat(u << 27) * 8192.0", &[1026.0, 1.0, 0.25]),
    ]);
}

#[test]
fn geometric_matrix_and_relational_functions() {
    assert_values(&[
        ("length(a), distance(a, b), dot(a, a + b), length(y)", &[3.0, 14f64.sqrt(), 9.0, 1.7]),
        ("cross(a, b)", &[2.0, -5.0, 4.0]),
        ("normalize(a) * 3.0", &[1.0, 2.0, 2.0]),
        ("faceforward(b, a, n).xz, faceforward(b, -a, n).xz", &[2.0, -1.0, -2.0, 1.0]),
        ("reflect(a, n)", &[1.0, -2.0, 2.0]),
        ("refract(vec3(0.6, -0.8, 0), n, 0.5)", &[0.3, -(0.91f64.sqrt()), 0.0]),
        ("refract(vec3(0.6, -0.8, 0), n, z)", &[0.0, 0.0, 0.0]),
        ("m * a.xy, a.xy * m", &[7.0, 10.0, 5.0, 11.0]),
        ("m * m", &[7.0, 10.0, 15.0, 22.0]),
        ("matrixCompMult(m, m)", &[1.0, 4.0, 9.0, 16.0]),
        ("transpose(m)", &[1.0, 3.0, 2.0, 4.0]),
        ("outerProduct(a, b.xz)[0], transpose(mat2x3(a, b))[2].y", &[-2.0, -4.0, -4.0, 1.0]),
        ("determinant(m), determinant(m3), determinant(m4)", &[-2.0, 25.0, 40.0]),
        ("inverse(m)", &[-2.0, 1.0, 1.5, -0.5]),
        ("inverse(m3) * (m3 * a)", &[1.0, 2.0, 2.0]),
        ("inverse(m4)[3]", &[-0.5, -0.5, -0.6, 1.0]),
        ("mat3(m4)[2].z, mat3(m)[2]", &[5.0, 0.0, 0.0, 1.0]),
        ("lessThan(a.xy, vec2(2)), lessThanEqual(a.xy, vec2(2))", &[1.0, 0.0, 1.0, 1.0]),
        ("greaterThan(ivec2(i, j), ivec2(j)), greaterThanEqual(uvec2(u, 1), uvec2(7))", &[1.0, 0.0, 1.0, 0.0]),
        ("any(equal(a, vec3(1))), all(equal(a, vec3(2))), not(notEqual(a.xy, vec2(1)))", &[1.0, 0.0, 1.0, 0.0]),
    ]);
}

#[test]
fn operators() {
    assert_values(&[
        ("i / 2, i % 4, i * j, u / 2u", &[3.0, 3.0, -21.0, 3.0]),
        ("i & 5, i | 8, i ^ 2, ~i", &[5.0, 15.0, 5.0, -8.0]),
        ("i << 2, j >> 1, uint(j) >> 30, int(y)", &[28.0, -2.0, 3.0, -1.0]),
        ("a == a, a != b, m == m * 2.0, (x > y) ^^ (z > y)", &[1.0, 1.0, 0.0, 0.0]),
        ("x < y && ++i > 0, i, x < y ? z : y", &[0.0, 7.0, Y]),
        ("a[i - 7], m3[i - 5][i - 6], b.zx", &[1.0, 1.0, 1.0, -2.0]),
        ("pow(y, 2.0), pow(y, 4.0)", &[Y * Y, Y.powi(4)]),
    ]);
}

#[test]
fn control_flow_arrays_and_structs() {
    let fragment = "
        struct Pair { int count; float parts[3]; };
        void bump(inout Pair pair, int index, out float old) { old = pair.parts[index]; pair.parts[index] += 0.5; }
        int steps(int n) {
            for (int count = 0; ; count++) {
                if (n == 1) return count;
                if (n % 2 == 0) { n /= 2; continue; }
                n = 3 * n + 1;
            }
        }
        void main() {
            ivec2 at = ivec2(gl_FragCoord.xy);
            Pair pair = Pair(0, float[](0.1, 0.2, 0.3));
            float old;
            bump(pair, at.y % pair.parts.length(), old);
            switch (at.x) { case 0: pair.count += 1; case 1: pair.count += 2; break; default: pair.count = 8; }
            do { pair.count++; } while (pair.count < at.y);
            gl_FragColor = vec4(steps(at.x + 1) / 16.0, pair.parts[1] + old / 2.0, pair.count / 10.0, 1);
        }";
    Bench::new().shades("flow", fragment, "", |x, y| {
        let x = x as usize;
        let y = y as usize;
        let count = ([4, 3].get(x).copied().unwrap_or(9)).max(y);
        [[0, 1, 7, 2, 5, 8, 16, 3][x] as f32 / 16.0, [0.25, 0.8, 0.35][y % 3], count as f32 / 10.0]
    });
}

#[test]
fn uniforms_of_every_form() {
    let bench = Bench::new();
    for (declarations, color, values) in [
        ("uniform vec3 c = vec3(0.2, 0.4, 0.6);", "c", ""),
        ("uniform float r = 0.9, g = 0.4; uniform int b;", "r, g, b / 10.0", "r 0.2 b <0 6 9>"),
        ("uniform float c[3] = float[](0.2, 0.4, 0.6);", "c[0], c[1], c[2]", ""),
        ("uniform vec3 c[2]; uniform bool on;", "c[int(on)]", "c [0 0 0 .2 .4 .6] on <true>"),
        ("uniform mat2 m;", "m[0], m[1].x", "m [.2 .4 .6 .8]"),
        ("struct S { float a; vec2 b; }; uniform S s;", "s.a, s.b", "s.a .2 s.b [.4 .6]"),
        ("uniform B { float a; vec3 v; float w[2]; };", "a, v.z, w[1]", "a .2 v [0 0 .4] w [0 .6]"),
        ("layout(row_major) uniform B { mat2x3 m; } b;", "b.m[1]", "B.m [0 0 0 .2 .4 .6]"),
    ] {
        let fragment = format!("{declarations} void main() {{ gl_FragColor = vec4({color}, 1); }}");
        bench.shades(declarations, &fragment, values, |_, _| [0.2, 0.4, 0.6]);
    }
}

#[test]
fn derivatives_and_window_coordinates() {
    let bench = Bench::new();
    let shader = |color: &str| format!("in vec2 st; void main() {{ gl_FragColor = vec4({color}, 1); }}");
    let slopes = shader("dFdx(2.0 * st.s), dFdy(3.0 * st.t), fwidth(st.s - 4.0 * st.t)");
    bench.shades("slopes", &slopes, "", |_, _| [0.25, 0.375, 0.625]);
    // A difference is taken across each pair of pixels.
    let curve = shader("dFdx(st.s * st.s) * 4.0, 0, 0");
    bench.shades("curve", &curve, "", |x, _| [((x / 2.0).floor() * 2.0 + 1.0) / 8.0, 0.0, 0.0]);
    bench.shades("gl_FragCoord", &shader("gl_FragCoord.xy / 8.0, gl_FragCoord.z"), "", |x, y| [x / 8.0, y / 8.0, 0.5]);
}

#[test]
fn varyings_are_smooth_flat_or_without_perspective() {
    // The square's right edge has w = 3, and its left w = 1.
    let vertex = "out float a; noperspective out float b; flat out float c;
        void main() { a = b = gl_Vertex.x * 0.5 + 0.5; c = 0.25; gl_Position = gl_Vertex * (gl_Vertex.x + 2.0); }";
    let fragment = "in float a; noperspective in float b; flat in float c;
        void main() { gl_FragColor = vec4(a, b, gl_FragCoord.w - c, 1); }";
    let bench = Bench::new();
    bench.draws("perspective", &[("Vertex", vertex), ("Fragment", fragment)], "Program p\nQuadXY", |x, _| {
        let t = x / 8.0;
        let inverse_w = 1.0 - x / 8.0 + x / 24.0;
        [t / 3.0 / inverse_w, t, inverse_w - 0.25]
    });
    let vertex = "out Block { flat int id; } o; void main() { o.id = gl_VertexID; gl_Position = gl_Vertex; }";
    let fragment = "in Block { flat int id; } i; void main() { gl_FragColor = vec4(vec3(i.id) / 4.0, 1); }";
    let triangle = "Program p\nTriangles [-1 -1 0] [3 -1 0] [-1 3 0]";
    bench.draws("the last vertex provokes", &[("Vertex", vertex), ("Fragment", fragment)], triangle, |_, _| [0.5; 3]);
}

#[test]
fn facing_depth_discard_and_blending() {
    let bench = Bench::new();
    let facing = [("Fragment", "void main() { gl_FragColor = vec4(vec3(gl_FrontFacing), 1); }")];
    let halves = "Program p\nTriangles [0 -9 0] [9 0 0] [0 9 0]\nTriangles [0 -9 0] [-9 0 0] [0 9 0]";
    bench.draws("gl_FrontFacing", &facing, halves, |x, _| white_if(x > 4.0));

    let depth = "uniform float slope; void main() {
        gl_FragDepth = 0.5 + slope * (gl_FragCoord.x - 3.0); gl_FragColor = gl_Color; }";
    let crossing = "Program a slope 0\nColor 1 1 1\nQuadXY\nProgram b slope .01\nColor 0 0 0\nQuadXY 0.5";
    bench.draws("gl_FragDepth", &[("Fragment", depth)], crossing, |x, _| white_if(x > 3.0));

    let holes = "uniform float cut; void main() { if (gl_FragCoord.y < cut) discard; gl_FragColor = gl_Color; }";
    let layers = "Program a cut 5\nColor 0 0 0\nQuadXY 0.5\nProgram b cut 2\nColor 1 1 1\nQuadXY";
    bench.draws("discard", &[("Fragment", holes)], layers, |_, y| white_if(y > 2.0 && y < 5.0));

    // The last square is behind the others, which have written their depth.
    let glass = "Color 1 0 0 .5\nQuadXY .1\nColor 0 1 0 .25\nQuadXY .2\nColor 0 0 1 .5\nQuadXY 0";
    bench.draws("blending", &[], glass, |_, _| [0.375, 0.25, 0.0]);
}

#[test]
fn points_and_lines() {
    let bench = Bench::new();
    let point = |at: &str| format!("glBegin gl_points\nglVertex {at} 0\nglEnd");
    let line = |y: f32| format!("glBegin gl_lines\nglVertex -2 {y} 0\nglVertex 2 {y} 0\nglEnd");
    bench.draws("a point", &[], &point(".125 -.375"), |x, y| white_if((x, y) == (4.5, 2.5)));
    let in_middle = |x: f32, y: f32, half: f32| (x - 4.0).abs() < half && (y - 4.0).abs() < half;
    bench.draws("PointSize", &[], &format!("PointSize 2\n{}", point("0 0")), |x, y| white_if(in_middle(x, y, 1.0)));
    let sprite = [
        ("Vertex", "void main() { gl_Position = gl_Vertex; gl_PointSize = 4.0; }"),
        ("Fragment", "void main() { gl_FragColor = vec4(gl_PointCoord, 1, 1); }"),
    ];
    bench.draws("gl_PointCoord", &sprite, &format!("Program p\n{}", point("0 0")), |x, y| {
        if in_middle(x, y, 2.0) { [(x - 2.0) / 4.0, (6.0 - y) / 4.0, 1.0] } else { BLACK }
    });
    bench.draws("a line", &[], &line(0.125), |_, y| white_if(y == 4.5));
    bench.draws("LineWidth", &[], &format!("LineWidth 3\n{}", line(0.125)), |_, y| white_if(y > 3.0 && y < 6.0));
}

#[test]
fn geometry_shaders() {
    let bench = Bench::new();
    let check = |takes: &str, gives: &str, body: &str, shape: &str, expected: &dyn Fn(f32, f32) -> [f32; 3]| {
        let geometry = format!(
            "#extension GL_EXT_geometry_shader4 : enable
            #extension GL_EXT_gpu_shader4 : enable
            layout({takes}) in; layout({gives}, max_vertices = 8) out;
            in vec2 st[]; out vec3 tint;
            void put(vec2 at, vec3 color) {{ gl_Position = vec4(at, 0, 1); tint = color; EmitVertex(); }}
            void fill(vec3 color) {{ put(vec2(-1), color); put(vec2(3, -1), color); put(vec2(-1, 3), color); }}
            void main() {{ {body} }}"
        );
        let fragment = "in vec3 tint; void main() { gl_FragColor = vec4(tint, 1); }";
        let stages = [("Vertex", PLAIN_VERTEX), ("Geometry", &geometry), ("Fragment", fragment)];
        bench.draws(body, &stages, &format!("Program p\n{shape}"), expected);
    };
    let copy = "for (int i = 0; i < gl_VerticesIn; i++) put(gl_PositionIn[i].xy, vec3(st[i], 0));";
    check("triangles", "triangle_strip", copy, "QuadXY", &|x, y| [x / 8.0, y / 8.0, 0.0]);
    let point = "glBegin gl_points\nglVertex 0 0 0\nglEnd";
    let strips = "for (int i = 0; i < 12; i++) {
        put(vec2(i % 2 * 2 - 1, -1.0 + i / 2 * 0.25), vec3(1)); if (i == 3) EndPrimitive(); }";
    // Vertices past `max_vertices` are dropped.
    check("points", "triangle_strip", strips, point, &|_, y| white_if(y == 0.5 || y == 2.5));
    let line = "put(vec2(-2, 0.125), vec3(1)); put(vec2(0.1, 0.125), vec3(1)); put(vec2(2, 0.125), vec3(1));";
    check("points", "line_strip", line, point, &|_, y| white_if(y == 4.5));
    let corners = "for (int i = 0; i < gl_in.length(); i++) put(gl_in[i].gl_Position.xy * 0.875, vec3(1));";
    check("triangles", "points", corners, "QuadXY", &|x, y| white_if((x - 4.0).abs() > 3.0 && (y - 4.0).abs() > 3.0));
    let four = "LinesAdjacency [.2 0 0] [0 0 0] [.4 0 0] [.6 0 0]";
    let ends = "fill(vec3(gl_PositionIn[0].x, gl_PositionIn[2].x, gl_PositionIn[3].x));";
    check("lines_adjacency", "triangle_strip", ends, four, &|_, _| [0.2, 0.4, 0.6]);
    // Each face of a closed surface has neighbours that bend away from its plane, or lie in it.
    let bent = "vec3 p[6]; for (int i = 0; i < 6; i++) p[i] = gl_PositionIn[i].xyz;
        vec3 n = normalize(cross(p[2] - p[0], p[4] - p[0]));
        if (gl_PrimitiveIDIn == 5) fill(vec3(-dot(n, p[1] + p[3] + p[5] - 3.0 * p[0]) / 8.0));";
    check("triangles_adjacency", "triangle_strip", bent, "Box", &|_, _| [0.5; 3]);
}

#[test]
fn a_scene_can_draw_into_textures() {
    let fragment = "in vec2 st; uniform sampler2D picture; uniform bool second;
        void main() { gl_FragColor = second ? texture(picture, st.ts) : vec4(st.s, 0.5 * st.t, 0.25, 1); }";
    let passes = "Texture2D 5 8 8\nRenderToTexture 5\nClear\nProgram a picture 6 second <false>\nQuadXY
        RenderToTexture\nClear\nProgram b picture 5 second <true>\nQuadXY";
    let stages = [("Vertex", PLAIN_VERTEX), ("Fragment", fragment)];
    Bench::new().draws("two passes", &stages, passes, |x, y| [y / 8.0, x / 16.0, 0.25]);
}

#[test]
fn a_glib_patch_is_tessellated() {
    let control = "layout(vertices = 1) out; void main() {
        gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position;
        gl_TessLevelOuter = float[](2, 2, 2, 2); gl_TessLevelInner = float[](2, 2); }";
    let evaluation = "layout(quads) in;
        void main() { gl_Position = vec4(gl_in[0].gl_Position.xy + gl_TessCoord.xy, 0, 1); }";
    let stages = [
        ("Vertex", PLAIN_VERTEX),
        ("TessControl", control),
        ("TessEvaluation", evaluation),
        ("Fragment", "void main() { gl_FragColor = vec4(1); }"),
    ];
    let patch = "Program p\nNumPatchVertices 1\nglBegin gl_patches\nglVertex -1 0 0\nglEnd";
    let folder = sketch("#version 400 compatibility", &stages, patch);
    Bench::new().check("a patch", Scene::open(folder.path("scene.glib")), |x, y| white_if(x < 4.0 && y > 4.0));
}
