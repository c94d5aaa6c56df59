//! Targets and passes. Expected values follow from the OpenGL 3.3 specification and from the manual's rules.

use crate::rig::{Rig, sheet};
use glam::Vec3;
use shadelab::Image;

const COUNT: &str =
    "uniform sampler2D old; out vec4 color; void main() { color = texelFetch(old, ivec2(gl_FragCoord.xy), 0) + 1.0; }";

#[test]
fn each_format_clamps_and_rounds_what_is_written() {
    let mut rig = Rig::new();
    // 0.31 lies just above a half float, so rounding to the nearest and towards zero agree.
    let written = [0.310_06, -2.5, 70.0, 0.4];
    let kept = [
        ("8", [79.0 / 255.0, 0.0, 1.0, 102.0 / 255.0]),
        ("16f", [1270.0 / 4096.0, -2.5, 70.0, 1638.0 / 4096.0]),
        ("32f", written),
    ];
    rig.tolerance = 1e-7;
    for (size, values) in kept {
        for (channels, name) in (1..).zip(["r", "rg", "rgb", "rgba"]) {
            let expected = std::array::from_fn(|at| if at < channels { values[at] } else { [0.0, 0.0, 0.0, 1.0][at] });
            let passes = format!(
                "target.t.format = '{name}{size}'\nuniforms = {{ paint = {written:?}, t.target = 't' }}\n\
                 [[pass]]\ncolor = 't'\nfullscreen = 'paint.frag'"
            );
            rig.check(&format!("{name}{size}"), &passes, "t", |_, _| expected);
            rig.reads(&passes, "uniform sampler2D t;", "texelFetch(t, pixel, 0)", |_, _| expected);
        }
    }
}

#[test]
fn an_srgb_target_is_encoded_on_writing_and_blends_in_linear_light() {
    let mut rig = Rig::new();
    let scene = "target.t = { format = 'srgba8', clear = 0.25 }\n\
        pass = [{ color = 't', fullscreen = 'paint.frag', blend = 'add', uniforms.paint = [0.25, 0.25, 0.25, 0.25] }]";
    rig.tolerance = 0.006;
    rig.check("srgba8", scene, "t", |_, _| [0.5; 4]);
    for renderer in &mut rig.renderers {
        let mut scene = shadelab::Scene::from_toml(scene, rig.folder.path("")).unwrap();
        // 1.055 * 0.5^(1 / 2.4) - 0.055 is 187.5 of 255.
        assert!(matches!(renderer.render_target_at(&mut scene, 0.0, "t").unwrap().pixel(0, 0)[0], 187 | 188));
    }
}

#[test]
fn a_target_is_cleared_by_its_first_pass_unless_a_pass_says_otherwise() {
    let mut rig = Rig::new();
    for (first, second, expected) in [
        ("", "", 12.0),
        ("", "clear = true", 11.0),
        ("clear = false", "repeat = 3", 14.0),
        ("repeat = 2", "on = false", 12.0),
        ("background = 20", "", 22.0),
    ] {
        let pass = "[[pass]]\ncolor = 't'\nfullscreen = 'paint.frag'\nblend = 'add'";
        let scene = format!(
            "target.t = {{ format = 'rgba32f', clear = 10 }}\nuniforms.paint = [1, 1, 1, 1]\n{pass}\n{first}\n{pass}\n{second}"
        );
        rig.check(&format!("{first}, {second}"), &scene, "t", |_, _| [expected; 4]);
    }
}

#[test]
fn a_pass_that_reads_its_own_target_sees_it_as_it_was_before_the_run() {
    let mut rig = Rig::new();
    let shift = "texelFetch(old, (pixel + ivec2(3, 0)) % 4, 0) + float(pixel.x == 0) * vec4(1, index, even, 0)";
    rig.shader("shift.frag", "uniform sampler2D old; uniform int index; uniform bool even;", shift);
    let scene = "target.t.format = 'rgba32f'\n[[pass]]\ncolor = 't'\nfullscreen = 'shift.frag'\nrepeat = 3\n\
        uniforms = { old.target = 't', index.bind = 'pass.index', even.bind = 'pass.even' }";
    let columns = [[1.0, 2.0, 1.0, 0.0], [1.0, 1.0, 0.0, 0.0], [1.0, 0.0, 1.0, 0.0], [0.0; 4]];
    rig.check("shift", scene, "t", |x, _| columns[x as usize]);
}

#[test]
fn history_gives_the_result_of_all_frames_so_far_in_whatever_order_times_are_asked_for() {
    let rig = &mut Rig::new();
    let sum = "texelFetch(old, pixel, 0) + vec4(1, u_frame, 60.0 * u_time, 0)";
    rig.shader("sum.frag", "uniform sampler2D old; uniform int u_frame; uniform float u_time;", sum);
    let text = "target.t = { format = 'rgba32f', history = true, clear = [5, 0, 0, 1] }\n\
        pass = [{ color = 't', fullscreen = 'sum.frag', uniforms.old.target = 't' }]";
    let mut scenes = [rig.scene(text).unwrap(), rig.scene(text).unwrap()];
    scenes[1].set("target.t.clear", vec![6, 0, 0, 1]).unwrap();
    for renderer in &mut rig.renderers {
        for (which, time, last) in
            [(0, 0.0, 0.0), (0, 0.1, 6.0), (0, 0.104, 6.0), (1, 0.2, 12.0), (0, 0.5, 30.0), (0, 0.05, 3.0)]
        {
            let found = renderer.floats_at(&mut scenes[which], time, "t").unwrap().pixels[0];
            let total = last * (last + 1.0) / 2.0;
            assert_eq!(
                found.map(f32::round),
                [6.0 + which as f32 + last, total, total, 1.0],
                "{time} on {}",
                renderer.device()
            );
        }
    }
}

#[test]
fn a_kept_target_is_drawn_again_when_anything_that_it_depends_on_changes() {
    let rig = &mut Rig::new();
    rig.folder.write("count.frag", COUNT);
    let text = "target = { a.format = 'r32f', b.format = 'r32f' }\nuniforms.paint = [1, 0, 0, 0]\npass = [\
        { name = 'first', color = 'a', fullscreen = 'paint.frag' },\
        { name = 'second', color = 'b', fullscreen = 'count.frag', uniforms.old.target = 'a' },\
        { name = 'third', color = 'a', fullscreen = 'count.frag', uniforms.old.target = 'b' }]";
    let changes = [
        ("time=1", 3.0),
        ("time=2", 3.0),
        ("paint=[5, 0, 0, 0]", 7.0),
        ("third.on=false", 5.0),
        ("third.on=true", 7.0),
        ("second.uniforms.old.target=b", 2.0),
        ("second.repeat=4", 5.0),
        ("target.b.clear=10", 15.0),
        ("size=[9, 9]", 15.0),
    ];
    for index in 0..rig.renderers.len() {
        let mut scene = rig.scene(text).unwrap();
        for (change, expected) in changes {
            scene.apply(&[change]).unwrap();
            assert_eq!(
                rig.renderers[index].floats_at(&mut scene, 0.0, "a").unwrap().pixels[0][0],
                expected,
                "{change}"
            );
        }
    }
}

#[test]
fn a_cube_that_is_drawn_face_by_face_or_all_at_once_holds_what_lies_in_each_direction() {
    let mut rig = Rig::new();
    let vertex = "uniform mat4 u_view_projection; in vec3 position; out vec3 P;
        void main() { P = position; gl_Position = u_view_projection * vec4(position, 1); }";
    let geometry = "layout(triangles) in; layout(triangle_strip, max_vertices = 18) out;
        uniform mat4 faces[6]; out vec3 P;
        void main() {
            for (int face = 0; face < 6; face++) {
                for (int i = 0; i < 3; i++) {
                    gl_Layer = face; P = gl_in[i].gl_Position.xyz; gl_Position = faces[face] * vec4(P, 1); EmitVertex();
                }
                EndPrimitive();
            }
        }";
    rig.folder.write("room.vert", vertex);
    rig.folder.write("room.geom", geometry);
    rig.folder.write("room.frag", "in vec3 P; out vec4 color; void main() { color = vec4(P, 1); }");
    let ways = [
        "each = 'face'\nshader = { vertex = 'room.vert', fragment = 'room.frag' }",
        "shader = { vertex = 'clip.vert', geometry = 'room.geom', fragment = 'room.frag' }\nuniforms.faces.bind = 'all.faces'",
    ];
    rig.tolerance = 1e-3;
    for (way, samples) in ways.into_iter().flat_map(|way| [(way, 1), (way, 4)]) {
        let before = format!(
            "target.room = {{ kind = 'cube', size = 8, format = 'rgba32f', samples = {samples} }}\nuniforms.room.target = 'room'\n\
             object = [{{ shape = 'cube' }}]\n[[pass]]\nname = 'all'\ncolor = 'room'\ncamera.position = [0, 0, 0]\n{way}"
        );
        let direction =
            "vec3 way(int i) { vec3 v = vec3(0.3, -0.2, 0.1); v[i % 3] = i % 2 == 0 ? 0.5 : -0.5; return v; }";
        let declarations = format!("uniform samplerCube room; {direction}");
        rig.reads(&before, &declarations, "texture(room, way(pixel.x + 4 * pixel.y))", |x, y| {
            let index = (x + 4 * y) as usize;
            let mut point = Vec3::new(0.3, -0.2, 0.1);
            point[index % 3] = if index.is_multiple_of(2) { 0.5 } else { -0.5 };
            point.extend(1.0).into()
        });
    }
}

#[test]
fn layers_and_levels_are_drawn_one_by_one_or_built_from_level_0() {
    let mut rig = Rig::new();
    rig.shader(
        "run.frag",
        "uniform float layer, level, share; uniform vec2 u_resolution;",
        "layer, level, share, u_resolution.x",
    );
    let each = "target.t = { format = 'rgba32f', kind = 'array', layers = 4, size = 16, levels = 4 }\nuniforms.t.target = 't'\n\
        [[pass]]\ncolor = 't'\neach = ['layer', 'level']\nfullscreen = 'run.frag'\n\
        uniforms = { layer.bind = 'pass.layer', level.bind = 'pass.level', share.bind = 'pass.level_share' }";
    let read = "textureLod(t, vec3(uv, pixel.x), float(pixel.y))";
    rig.reads(each, "uniform sampler2DArray t;", read, |x, y| [x as f32, y as f32, y as f32 / 3.0, (16 >> y) as f32]);
    rig.shader("ramp.frag", "", "pixel, 0, 1");
    let built = "target.t = { format = 'rgba32f', levels = 'all' }\nuniforms.t.target = 't'\n[[pass]]\ncolor = 't'\nfullscreen = 'ramp.frag'";
    rig.reads(built, "uniform sampler2D t;", "texelFetch(t, pixel / 2, 1)", |x, y| {
        [(x & 2) as f32 + 0.5, (y & 2) as f32 + 0.5, 0.0, 1.0]
    });
    rig.reads(built, "uniform sampler2D t;", "textureLod(t, uv, 2.0)", |_, _| [1.5, 1.5, 0.0, 1.0]);
}

#[test]
fn a_target_with_samples_reads_as_their_mean_or_one_by_one() {
    let mut rig = Rig::new();
    // The left half of the first column holds two of the four samples.
    let before = "target.c = { format = 'rgba16f', samples = 4 }\ntarget.z = { format = 'depth', samples = 4 }\n\
        uniforms = { c.target = 'c', z.target = 'z', paint = [8, 8, 8, 8] }\n\
        [[object]]\nmesh.position = [[-9, -9], [-0.75, -9], [-0.75, 9]]\nshader = { vertex = 'clip.vert', fragment = 'paint.frag' }\n\
        [[pass]]\ncolor = 'c'\ndepth = 'z'";
    let expected = |x, _| if x == 0 { [4.0, 0.75, 0.0, 1.0] } else { [0.0, 1.0, 0.0, 1.0] };
    rig.reads(before, "uniform sampler2D c, z;", "texture(c, uv).r, texture(z, uv).r, 0, 1", expected);
    let mean = "float mean(sampler2DMS s, ivec2 p) { float sum = 0; for (int i = 0; i < 4; i++) sum += texelFetch(s, p, i).r; return sum / 4; }";
    rig.reads(before, &format!("uniform sampler2DMS c, z; {mean}"), "mean(c, pixel), mean(z, pixel), 0, 1", expected);
}

#[test]
fn uniforms_go_from_the_scene_to_the_pass_to_the_object_and_objects_come_in_the_listed_order() {
    let mut rig = Rig::new();
    let objects = sheet(0.5, "name = 'plain'") + &sheet(0.5, "name = 'own'\nuniforms.paint = [0, 0, 1, 1]");
    for (keys, expected) in [
        ("objects = ['plain']", [1.0, 0.0, 0.0, 1.0]),
        ("objects = ['own', 'plain'], uniforms.paint = [0, 1, 0, 1]", [0.0, 1.0, 0.0, 1.0]),
        ("uniforms.paint = [0, 1, 0, 1]", [0.0, 0.0, 1.0, 1.0]),
    ] {
        let scene = format!("uniforms.paint = [1, 0, 0, 1]\npass = [{{ depth_test = 'always', {keys} }}]\n{objects}");
        rig.check(keys, &scene, "screen", |_, _| expected);
    }
}

#[test]
fn cameras_and_lights_can_be_bound_and_followed() {
    let mut rig = Rig::new();
    let before = "camera = { position = [0, 0, 4] }\ntarget.t.size = [8, 4]\n\
        light = [{ name = 'lamp', position = [2, 0, 0], orbit = { period = 4, phase = 90 } }, \
                 { name = 'torch', follow = 'camera', cutoff = 60, inner = 0 }]\n\
        [[pass]]\nname = 'lamp'\ncolor = 't'\ncamera = { position = 'lamp', ortho = 2, near = 1, far = 3 }\n[uniforms]\n";
    for (bind, declaration, color, expected) in [
        ("'lamp.view_projection'", "mat4 u", "u * vec4(1, 1, 0, 1)", [-0.5, 1.0, 0.0, 1.0]),
        ("'lamp.view', inverse = true", "mat4 u", "u[3]", [0.0, 0.0, -2.0, 1.0]),
        ("'camera.rotation'", "mat4 u", "u[3]", [0.0, 0.0, 0.0, 1.0]),
        ("'camera.direction'", "vec4 u", "u", [0.0, 0.0, -1.0, 0.0]),
        ("'torch.position'", "vec4 u", "u", [0.0, 0.0, 4.0, 1.0]),
        ("'torch.cos_cutoff'", "float u", "u", [0.5; 4]),
        (
            "'torch'",
            "struct { float cutOff, outerCutOff; vec3 direction; } u",
            "u.cutOff, u.outerCutOff, u.direction.yz",
            [1.0, 0.5, 0.0, -1.0],
        ),
    ] {
        rig.reads(&format!("{before}u = {{ bind = {bind} }}"), &format!("uniform {declaration};"), color, |_, _| {
            expected
        });
    }
}

#[test]
fn mistakes_are_refused_at_their_lines() {
    let mut rig = Rig::new();
    rig.shader("cube.frag", "uniform samplerCube t;", "texture(t, vec3(uv, 1))");
    let targets = "[target.small]\nsize = [2, 2]\n[target.light]\n[target.soft]\nsamples = 4\n[target.z]\nformat = 'depth'\n[[pass]]\n";
    for (line, words) in [
        ("color = 'ligth'", "did you mean `light`?"),
        ("color = ['light', 'small']", "`light` (4x4, 1 sample) and `small` (2x2, 1 sample)"),
        ("color = ['light', 'soft']", "4 samples"),
        ("color = ['light', 'light']", "listed twice"),
        ("color = 'z'", "give it as `depth`"),
        ("depth = 'light'", "needs `format = \"depth\"`"),
        ("objects = ['pot']", "unknown object `pot`"),
        ("camera.position = 'sun'", "unknown light or object `sun`"),
        ("each = 'face'", "kind = \"cube\""),
        ("uniforms.t = { target = 'lihgt' }", "did you mean `light`?"),
        ("uniforms.t = { target = 'light' }\nfullscreen = 'cube.frag'", "takes a target with `kind = \"cube\"`"),
        ("stencil.ref = 256", "from 0 to 255"),
        ("blend = { source = 'src_alhpa' }", "did you mean `src_alpha`?"),
        ("depth_tset = 'less'", "did you mean `depth_test`?"),
        ("repeat = 4000000000", "past the limit"),
    ] {
        rig.refuses(&format!("{targets}{line}"), words, line.lines().next().unwrap());
    }
    rig.refuses("[target.big]\nformat = 'rgba32f'\nsize = 16384", "bytes in all targets", "[target.big]");
}

#[test]
fn a_target_is_written_as_a_picture_or_with_its_range() {
    let rig = Rig::new();
    rig.folder.write("a.toml", "target.t = { format = 'rgba32f', scale = 0.01, clear = [0.2, 4, 96] }");
    rig.folder.prints("render a.toml --target t -o t.png", 0);
    let picture = Image::open(rig.folder.path("t.png")).unwrap();
    assert_eq!((picture.size(), picture.pixel(0, 0)), ([8, 6], [51, 255, 255]));
    for name in ["t.exr", "t.hdr"] {
        rig.folder.prints(&format!("render a.toml --target t -o {name}"), 0);
        assert_eq!(image::open(rig.folder.path(name)).unwrap().into_rgb32f().get_pixel(0, 0).0[1..], [4.0, 96.0]);
    }
    assert!(rig.folder.refuses("render a.toml --target u").contains("unknown target `u`"));
}
