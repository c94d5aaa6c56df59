//! Each kind of sampler and texture, against section 3.8 of the OpenGL 3.3 specification.

use crate::rig::{Rig, sheet};

/// Red counts the texels from the bottom left.
const FOUR: &str = "texture = { size = [2, 2], pixels = [[1], [2], [3], [4]] }";

fn red(value: f32) -> [f32; 4] {
    [value, 0.0, 0.0, 1.0]
}

#[test]
fn typed_texels_are_filtered_in_one_two_and_three_dimensions() {
    let mut rig = Rig::new();
    for (size, kind, at, expected) in [
        ("[8]", "1D", "0.25", 1.5),
        ("[4, 2]", "2D", "vec2(0.25, 0.5)", 2.5),
        ("[2, 2, 2]", "3D", "vec3(0.25, 0.75, 0.5)", 4.0),
        ("[2, 2, 2]", "2DArray", "vec3(0.5, 0.25, 0.6)", 4.5),
        ("[2, 2, 2]", "2DArray", "vec3(0.5, 0.25, -7)", 0.5),
    ] {
        let uniform = format!("uniforms.t = {{ texture = {{ size = {size}, pixels = [0, 1, 2, 3, 4, 5, 6, 7] }} }}");
        rig.reads(&uniform, &format!("uniform sampler{kind} t;"), &format!("texture(t, {at})"), |_, _| red(expected));
    }
}

#[test]
fn the_border_is_a_texel_outside() {
    let mut rig = Rig::new();
    let uniform = format!("uniforms.t = {{ {FOUR}, wrap = 'border', border = [9, 0, 0] }}");
    for (at, expected) in [("-1, 0.25", 9.0), ("0, 0.25", 5.0), ("1, 1", 7.75)] {
        rig.reads(&uniform, "uniform sampler2D t;", &format!("texture(t, vec2({at}))"), |_, _| red(expected));
    }
}

#[test]
fn a_cube_map_is_filtered_across_its_edges() {
    let mut rig = Rig::new();
    let faces = Vec::from_iter((0..24).map(|texel| 1 << (texel / 4)));
    let uniform = format!("uniforms.t = {{ texture = {{ size = [2, 2, 6], pixels = {faces:?} }}, filter = 'linear' }}");
    rig.tolerance = 1e-2;
    for (direction, expected) in [("1, 0, 0", 1.0), ("1, 1, 0", 2.5), ("0, -1, -1", 20.0), ("-1, 0, 0.75", 5.5)] {
        rig.reads(&uniform, "uniform samplerCube t;", &format!("texture(t, vec3({direction}))"), |_, _| red(expected));
    }
}

#[test]
fn a_shadow_sampler_filters_the_results_of_its_comparisons() {
    let mut rig = Rig::new();
    let left_half =
        sheet(0.5, "").replace("[3, -1, 0], [-1, 3, 0]", "[0, -9, 0], [0, 9, 0]").replace("[-1, -1, 0]", "[-9, 0, 0]");
    let before =
        format!("target.z.format = 'depth'\nuniforms.t.target = 'z'\n{left_half}[[pass]]\ncolor = []\ndepth = 'z'");
    for (at, expected) in
        [("0.2, 0.5, 0.4", 1.0), ("0.2, 0.5, 0.6", 0.0), ("0.5625, 0.5, 0.6", 0.75), ("0.9, 0.5, 1", 1.0)]
    {
        rig.reads(&before, "uniform sampler2DShadow t;", &format!("texture(t, vec3({at}))"), |_, _| [expected; 4]);
    }
    for (keys, kind, at) in
        [("kind = 'cube'", "Cube", "vec4(uv, 1, uv.x)"), ("kind = 'array', layers = 2", "2DArray", "vec4(uv, 1, uv.x)")]
    {
        let before = format!("target.z = {{ format = 'depth', clear = 0.5, {keys} }}\nuniforms.t.target = 'z'");
        rig.reads(&before, &format!("uniform sampler{kind}Shadow t;"), &format!("texture(t, {at})"), |x, _| {
            [f32::from(x < 2); 4]
        });
    }
    let row = "uniforms.t = { texture = { size = [1], pixels = [0.5] } }";
    rig.reads(row, "uniform sampler1DShadow t;", "texture(t, vec3(0.5, 0, uv.x))", |x, _| [f32::from(x < 2); 4]);
}

#[test]
fn pictures_keep_their_precision_and_are_decoded_and_flipped_on_request() {
    let mut rig = Rig::new();
    let bytes = image::RgbImage::from_raw(1, 2, vec![255, 255, 255, 0, 0, 0]).unwrap();
    bytes.save(rig.folder.path("bytes.png")).unwrap();
    let deep = image::ImageBuffer::<image::Rgb<u16>, _>::from_raw(1, 1, vec![1, 32768, 65535]).unwrap();
    deep.save(rig.folder.path("deep.png")).unwrap();
    for name in ["bright.hdr", "bright.exr"] {
        image::Rgb32FImage::from_raw(1, 1, vec![0.5, 8.0, 40.0]).unwrap().save(rig.folder.path(name)).unwrap();
    }
    let grey = |value| [value, value, value, 1.0];
    // On the sRGB curve, a half is ((0.5 + 0.055) / 1.055)^2.4.
    for (keys, t, expected, tolerance) in [
        ("'bytes.png'", 0.25, grey(0.0), 0.0),
        ("'bytes.png', flip = true", 0.25, grey(1.0), 0.0),
        ("'bytes.png', srgb = true", 0.5, grey(0.5), 3e-3),
        ("'deep.png'", 0.5, [1.0 / 65535.0, 32768.0 / 65535.0, 1.0, 1.0], 1e-7),
        ("'deep.png', srgb = true", 0.5, [0.0, 0.214_05, 1.0, 1.0], 1e-5),
        ("'bright.hdr'", 0.5, [0.5, 8.0, 40.0, 1.0], 0.0),
        ("'bright.exr'", 0.5, [0.5, 8.0, 40.0, 1.0], 0.0),
    ] {
        rig.tolerance = tolerance;
        let color = format!("texture(t, vec2(0.5, {t})) /* {keys} */");
        rig.reads(&format!("uniforms.t = {{ texture = {keys} }}"), "uniform sampler2D t;", &color, |_, _| expected);
    }
}

#[test]
fn gathering_queries_and_samplers_chosen_at_run_time_follow_glsl_400() {
    let mut rig = Rig::new();
    let other = "texture = { size = [1, 1], pixels = [7] }";
    let uniforms = format!("uniforms = {{ t = [{{ {FOUR} }}, {{ {other} }}], which = 1 }}");
    for (color, expected) in [
        ("textureGather(t[0], vec2(0.5))", [3.0, 4.0, 2.0, 1.0]),
        ("textureGather(t[0], vec2(0.5), 3)", [1.0; 4]),
        ("textureGatherOffset(t[0], vec2(0.5), ivec2(1, 0))", [4.0, 3.0, 1.0, 2.0]),
        ("textureQueryLod(t[0], uv * 4.0), 0, 0", [1.0, 1.0, 0.0, 0.0]),
        ("texture(t[which], uv)", red(7.0)),
        ("textureSize(t[which], 0), textureSize(t[1 - which], 0)", [1.0, 1.0, 2.0, 2.0]),
    ] {
        rig.reads(&uniforms, "uniform sampler2D t[2]; uniform int which;", color, |_, _| expected);
    }
}

#[test]
fn functions_from_after_glsl_330_follow_their_definitions() {
    let mut rig = Rig::new();
    let helpers = "uniform int one;
        vec2 split(float x) { int e; float m = frexp(x, e); return vec2(m, e); }
        vec2 carry(uint a, uint b) { uint c; uint sum = uaddCarry(a, b, c); return vec2(sum, c); }
        vec2 borrow(uint a, uint b) { uint c; uint rest = usubBorrow(a, b, c); return vec2(~rest, c); }
        vec2 wide(uint a, uint b) { uint high, low; umulExtended(a, b, high, low); return vec2(high, low); }";
    for (color, expected) in [
        ("bitCount(one * 0x2d), findLSB(one * 40), findMSB(one * 40), findMSB(-one)", [4.0, 3.0, 5.0, -1.0]),
        (
            "bitfieldExtract(one * 0xf0, 4, 4), bitfieldInsert(one, 3, 2, 2), bitfieldReverse(uint(one) << 30), 0",
            [-1.0, 13.0, 2.0, 0.0],
        ),
        ("split(12.0 * one), ldexp(1.5, 3 * one), fma(2.0, 3.0, float(one))", [0.75, 4.0, 12.0, 7.0]),
        ("carry(~0u, uint(3 * one)), borrow(1u, uint(3 * one))", [2.0, 1.0, 1.0, 1.0]),
        ("wide(uint(65536 * one), 196608u), unpackUnorm2x16(packUnorm2x16(vec2(0.2, 2) * one))", [3.0, 0.0, 0.2, 1.0]),
        ("unpackSnorm4x8(packSnorm4x8(vec4(-2, 0, 0.5, 1) * one))", [-1.0, 0.0, 64.0 / 127.0, 1.0]),
        ("interpolateAtOffset(uv, vec2(0.25, -0.25) * one) - uv, 0, 0", [0.0625, -0.0625, 0.0, 0.0]),
    ] {
        rig.reads("uniforms.one = 1", helpers, color, |_, _| expected);
    }
    let layout = "layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;";
    rig.reads("", layout, "gl_FragCoord.xy, 0, 0", |x, y| [x as f32, 3.0 - y as f32, 0.0, 0.0]);
}

#[test]
fn images_and_storage_buffers_are_refused_by_name() {
    let mut rig = Rig::new();
    for (declaration, color, words) in [
        ("layout(rgba8) uniform image2D picture;", "imageLoad(picture, pixel)", "image"),
        ("buffer Store { vec4 stored; };", "stored", "storage buffer"),
    ] {
        rig.shader("new.frag", declaration, color);
        rig.refuses("pass = [{ fullscreen = 'new.frag' }]", words, declaration);
    }
}
