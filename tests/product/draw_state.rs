//! Depth, stencil, blending and culling, against chapter 4 of the OpenGL 3.3 specification.

use crate::rig::{Rig, sheet};
use glam::Vec4;

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const BLACK: [f32; 4] = [0.0, 0.0, 0.0, 1.0];
const PAINT_RED: &str = "uniforms.paint = [1, 0, 0, 1]";

/// Each test, and whether it passes for a value that is less than, equal to and greater than the stored one.
const TESTS: [(&str, [bool; 3]); 8] = [
    ("never", [false, false, false]),
    ("less", [true, false, false]),
    ("equal", [false, true, false]),
    ("lequal", [true, true, false]),
    ("greater", [false, false, true]),
    ("notequal", [true, false, true]),
    ("gequal", [false, true, true]),
    ("always", [true, true, true]),
];

fn red_if(is_drawn: bool) -> [f32; 4] {
    if is_drawn { RED } else { BLACK }
}

#[test]
fn each_depth_and_stencil_test_compares_as_it_is_named() {
    let mut rig = Rig::new();
    for (test, passes) in TESTS {
        for (step, passes) in (1..).zip(passes) {
            let first = sheet(0.5, "color_write = false\nstencil = { ref = 2, pass = 'replace' }");
            let by_depth = sheet(0.25 * step as f32, &format!("{PAINT_RED}\ndepth_test = '{test}'"));
            rig.check(&format!("depth {test} {step}"), &(first.clone() + &by_depth), "screen", |_, _| red_if(passes));
            let stencil = format!("stencil = {{ test = '{test}', ref = {}, mask = 3 }}", 64 + step);
            let by_stencil = sheet(0.1, &format!("{PAINT_RED}\n{stencil}"));
            rig.check(&stencil, &(first + &by_stencil), "screen", |_, _| red_if(passes));
        }
    }
}

#[test]
fn each_stencil_operation_acts_in_each_of_its_three_cases() {
    let mut rig = Rig::new();
    type Operation = fn(u8) -> u8;
    let operations: [(&str, Operation); 8] = [
        ("keep", |old| old),
        ("zero", |_| 0),
        ("replace", |_| 77),
        ("incr", |old| old.saturating_add(1)),
        ("incr_wrap", |old| old.wrapping_add(1)),
        ("decr", |old| old.saturating_sub(1)),
        ("decr_wrap", |old| old.wrapping_sub(1)),
        ("invert", |old| !old),
    ];
    let cases = [("fail", "never", 0.1), ("depth_fail", "always", 0.9), ("pass", "always", 0.1)];
    for (name, operation) in operations {
        for (case, test, depth) in cases {
            for (old, mask) in [(0, 255), (255, 255), (0x5a, 0x0f)] {
                let new = operation(old) & mask | old & !mask;
                let keys = format!("stencil = {{ test = '{test}', ref = 77, write_mask = {mask}, {case} = '{name}' }}");
                let scene = [
                    sheet(0.5, &format!("color_write = false\nstencil = {{ ref = {old}, pass = 'replace' }}")),
                    sheet(depth, &format!("color_write = false\n{keys}")),
                    sheet(0.0, &format!("{PAINT_RED}\nstencil = {{ test = 'equal', ref = {new} }}")),
                ];
                rig.check(&format!("{keys} on {old}"), &scene.concat(), "screen", |_, _| RED);
            }
        }
    }
}

#[test]
fn each_blend_factor_and_equation_follows_its_formula() {
    let mut rig = Rig::new();
    let source = Vec4::new(0.8, 0.4, 0.2, 0.6);
    let stored = Vec4::new(0.2, 1.0, 0.6, 0.8);
    let constant = Vec4::new(0.4, 0.2, 1.0, 0.2);
    let mut factors = vec![
        ("zero".to_owned(), Vec4::ZERO),
        ("one".to_owned(), Vec4::ONE),
        ("src_alpha_saturate".to_owned(), glam::Vec3::splat(source.w.min(1.0 - stored.w)).extend(1.0)),
    ];
    for (name, color) in [("src", source), ("dst", stored), ("constant", constant)] {
        for (part, factor) in [("color", color), ("alpha", Vec4::splat(color.w))] {
            factors.push((format!("{name}_{part}"), factor));
            factors.push((format!("one_minus_{name}_{part}"), 1.0 - factor));
        }
    }
    let mut cases =
        vec![("true".to_owned(), source * source.w + stored * (1.0 - source.w)), ("'add'".to_owned(), source + stored)];
    for (name, factor) in factors {
        cases.push((
            format!("{{ source = '{name}', destination = 'one', color = {constant} }}"),
            source * factor + stored,
        ));
        cases.push((format!("{{ source = 'zero', destination = '{name}', color = {constant} }}"), stored * factor));
    }
    for (equation, result) in [
        ("subtract", source * source.w - stored),
        ("reverse_subtract", stored - source * source.w),
        ("min", source.min(stored)),
        ("max", source.max(stored)),
    ] {
        cases.push((format!("{{ source = 'src_alpha', destination = 'one', equation = '{equation}' }}"), result));
    }
    for (format, tolerance) in [("rgba32f", 1e-6), ("rgba8", 1.01 / 255.0)] {
        rig.tolerance = tolerance;
        for (blend, result) in &cases {
            let object = sheet(0.5, &format!("uniforms.paint = {source}\nblend = {blend}"));
            let scene =
                format!("target.t = {{ format = '{format}', clear = {stored} }}\npass = [{{ color = 't' }}]\n{object}");
            let result = if format == "rgba8" { result.clamp(Vec4::ZERO, Vec4::ONE) } else { *result };
            rig.check(&format!("{format} {blend}"), &scene, "t", |_, _| result.into());
        }
    }
}

#[test]
fn each_target_can_blend_in_its_own_way() {
    let mut rig = Rig::new();
    rig.folder
        .write("three.frag", "layout(location = 0) out vec4 o[3]; void main() { o[0] = o[1] = o[2] = vec4(0.25); }");
    let target = "{ format = 'rgba32f', clear = 2 }";
    let scene = format!(
        "target = {{ a = {target}, b = {target}, c = {target} }}\n\
         [[pass]]\ncolor = ['a', 'b', 'c']\nfullscreen = 'three.frag'\nblend = ['add', false, true]"
    );
    for (name, value) in [("a", 2.25), ("b", 0.25), ("c", 0.25 * 0.25 + 2.0 * 0.75)] {
        rig.check(name, &scene, name, |_, _| [value; 4]);
    }
}

#[test]
fn culling_goes_by_the_winding_and_the_objects_state_wins() {
    let mut rig = Rig::new();
    for (of_pass, of_object, is_drawn) in
        [("back", "", true), ("front", "", false), ("front", "cull = 'none'", true), ("none", "cull = 'front'", false)]
    {
        let scene = format!("pass = [{{ cull = '{of_pass}' }}]\n{}", sheet(0.5, &format!("{PAINT_RED}\n{of_object}")));
        rig.check(&scene, &scene, "screen", |_, _| red_if(is_drawn));
    }
}

#[test]
fn depth_is_written_only_where_asked_and_with_its_bias() {
    let mut rig = Rig::new();
    let unwritten = sheet(0.1, "depth_write = false") + &sheet(0.5, PAINT_RED);
    rig.check("depth_write", &unwritten, "screen", |_, _| RED);
    // The size of a unit is the driver's choice, but it always tells two depths apart.
    for (units, is_drawn) in [(-1, true), (1, false)] {
        let biased = sheet(0.5, "") + &sheet(0.5, &format!("{PAINT_RED}\ndepth_bias = [0, {units}]"));
        rig.check("units", &biased, "screen", |_, _| if is_drawn { RED } else { [0.0; 4] });
    }
    // Depth climbs by 1/8 from one pixel to the next.
    let slope = "mesh.position = [[-1, -1, -1], [3, -1, 1], [-1, 3, -1]]\nshader = { vertex = 'clip.vert', fragment = 'paint.frag' }";
    let scene = format!(
        "target.z.format = 'depth'\npass = [{{ color = [], depth = 'z', depth_bias = [2, 0] }}]\n[[object]]\n{slope}"
    );
    rig.tolerance = 1e-6;
    rig.check("depth_bias", &scene, "z", |x, _| {
        let depth = (x as f32 + 0.5) / 8.0 + 2.0 / 8.0;
        [depth, depth, depth, 1.0]
    });
}

#[test]
fn a_sky_box_on_the_far_plane_needs_lequal() {
    let mut rig = Rig::new();
    let vertex = "uniform mat4 view, projection; in vec3 position;
        void main() { gl_Position = (projection * view * vec4(position, 1)).xyww; }";
    rig.folder.write("sky.vert", vertex);
    for (test, is_drawn) in [("less", false), ("lequal", true)] {
        let scene = format!(
            "camera = {{ position = [3, 2, 5], fov = 100 }}\n[[object]]\nshape = 'cube'\ndepth_test = '{test}'\n{PAINT_RED}\n\
             shader = {{ vertex = 'sky.vert', fragment = 'paint.frag' }}\nuniforms.view = {{ bind = 'camera.rotation' }}"
        );
        rig.check(test, &scene, "screen", |_, _| red_if(is_drawn));
    }
}
