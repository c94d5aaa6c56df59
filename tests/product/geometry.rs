//! Typed-in meshes, instances, tangents and tessellation.

use crate::common::{Folder, assert_match, backends};
use crate::rig::Rig;
use shadelab::Tolerance;

const INTO_FLOATS: &str = "target.t.format = 'rgba32f'\npass = [{ color = 't' }]\n[[object]]\nshader = { vertex = 'a.vert', fragment = 'a.frag' }\n";

fn rig_with(declarations: &str, position: &str, value: &str) -> Rig {
    let rig = Rig::new();
    let main = format!("void main() {{ gl_Position = {position}; value = vec4({value}); }}");
    rig.folder.write("a.vert", format!("in vec4 position; {declarations} flat out vec4 value; {main}"));
    rig.folder.write("a.frag", "flat in vec4 value; out vec4 color; void main() { color = value; }");
    rig
}

#[test]
fn strips_and_fans_keep_their_winding_and_their_last_vertex() {
    let mut rig = rig_with("in int label;", "position", "gl_VertexID, label, 0, 1");
    let corners = "position = [[-1, -1], [1.1, -1], [-1, 1.1], [1.1, 1.1]], label = [10, 11, 12, 13]";
    for keys in ["primitive = 'triangle_strip'", "indices = [0, 1, 2, 2, 1, 3]", "indices = [[0, 1, 2], [2, 1, 3]]"] {
        let scene = format!("{INTO_FLOATS}cull = 'back'\nmesh = {{ {corners}, {keys} }}");
        rig.check(keys, &scene, "t", |x, y| if x + y <= 3 { [2.0, 12.0, 0.0, 1.0] } else { [3.0, 13.0, 0.0, 1.0] });
    }
    let fan = format!(
        "{INTO_FLOATS}cull = 'back'\nmesh = {{ {corners}, primitive = 'triangle_fan', indices = [1, 3, 2, 0] }}"
    );
    rig.check("fan", &fan, "t", |x, y| if x + y <= 3 { [0.0, 10.0, 0.0, 1.0] } else { [2.0, 12.0, 0.0, 1.0] });
}

#[test]
fn each_instance_gets_its_number_and_its_values() {
    let declarations = "in mat2 squeeze; in vec2 offset; in uint mask;";
    let mut rig =
        rig_with(declarations, "vec4(squeeze * position.xy + offset, 0, 1)", "gl_InstanceID, mask & 255u, 0, 1");
    // Past 2^24, a float would lose the mask's last bit.
    let typed =
        "{ squeeze = [[[0.5, 0], [0, 1]], [[0.5, 0], [0, 1]]], offset = [[-0.5, 0], [0.5, 0]], mask = [16777217, 4] }";
    let csv = "\u{feff}offset.X, offset.y ,mask,squeeze.0,squeeze.1,squeeze.2,squeeze.3\r\n-0.5,0,16777217,.5,0,0,1\r\n\r\n0.5, 0 ,4,0.5,0,0,1\r\n";
    rig.folder.write("a.csv", csv);
    for instances in [typed, "'a.csv'"] {
        let scene = format!("{INTO_FLOATS}shape = 'quad'\ninstances = {instances}");
        rig.check(instances, &scene, "t", |x, _| if x < 2 { [0.0, 1.0, 0.0, 1.0] } else { [1.0, 4.0, 0.0, 1.0] });
    }
    let scene = format!("{INTO_FLOATS}shape = 'quad'\ninstances = 'a.csv'");
    for (text, words, blamed) in [
        ("offset.x,offset.y\n1,2\n\n3,four\n", "offset.y: expected a number", "3,four"),
        ("offset.x;offset.y\n1;2\n", "commas", "offset.x"),
        ("offset.x,offset.z\n1,2\n", "no column `offset.1`", "offset.x"),
        ("1,2\n3,4\n", "name the columns", "1,2"),
    ] {
        rig.folder.write("a.csv", text);
        rig.refuses(&scene, words, blamed);
    }
}

#[test]
fn senseless_meshes_are_refused_at_their_lines() {
    let mut rig = Rig::new();
    for (line, words) in [
        ("indices = [0, 1, 3]", "no vertex 3"),
        ("indices = [0, 1, 2, 0]", "no whole triangles"),
        ("uv = [[0, 0], [1, 0]]", "has 2 values"),
        ("color = [[1, 0, 0], [1, 0], [1, 0, 0]]", "item 2 has 2"),
        ("primitve = 'lines'", "did you mean `primitive`?"),
    ] {
        rig.refuses(
            &format!("[[object]]\n[object.mesh]\nposition = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]\n{line}"),
            words,
            line,
        );
    }
}

#[test]
fn tangents_follow_increasing_u_and_v() {
    let mut rig =
        rig_with("in vec4 aTangent; in vec3 aBitangent;", "position", "aTangent.xy, aBitangent.x, aTangent.w");
    let corners = "position = [[-1, -1], [3, -1], [-1, 3]]";
    for (uv, expected) in [
        ("[[0, 0], [1, 0], [0, 1]]", [1.0, 0.0, 0.0, 1.0]),
        ("[[0, 0], [0, -1], [1, 0]]", [0.0, 1.0, -1.0, 1.0]),
        ("[[0, 0], [0, 1], [1, 0]]", [0.0, 1.0, 1.0, -1.0]),
    ] {
        rig.check(uv, &format!("{INTO_FLOATS}mesh = {{ {corners}, uv = {uv} }}"), "t", |_, _| expected);
    }
}

#[test]
fn tessellation_makes_as_many_primitives_as_the_specification_says() {
    let mut rig = rig_with("", "position", "1");
    // Each primitive adds 1 to the whole picture.
    let count = "layout(triangle_strip, max_vertices = 3) out; void main() {
        for (int i = 0; i < 3; i++) { gl_Position = vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1); EmitVertex(); } }";
    let control = "layout(vertices = 1) out; uniform vec4 outer; uniform vec2 inner; void main() {
        for (int i = 0; i < 4; i++) gl_TessLevelOuter[i] = outer[i];
        gl_TessLevelInner[0] = inner.x; gl_TessLevelInner[1] = inner.y; }";
    rig.folder.write("a.tcs", control);
    for (layout, input, outer, inner, expected) in [
        ("triangles", "triangles", "[1, 1, 1, 1]", "[1, 1]", 1.0),
        ("triangles", "triangles", "[4, 4, 4, 1]", "[4, 1]", 24.0),
        ("triangles", "triangles", "[1, 2, 3, 1]", "[3, 1]", 10.0),
        ("quads", "triangles", "[3, 3, 3, 3]", "[3, 3]", 18.0),
        ("quads, fractional_odd_spacing", "triangles", "[3.2, 3.2, 3.2, 3.2]", "[3.2, 3.2]", 50.0),
        ("quads, fractional_even_spacing", "triangles", "[2.5, 2.5, 2.5, 2.5]", "[2.5, 2.5]", 32.0),
        ("quads, point_mode", "points", "[2, 2, 2, 2]", "[2, 2]", 9.0),
        ("isolines", "lines", "[3, 5, 1, 1]", "[1, 1]", 15.0),
        ("quads", "triangles", "[2, 0, 2, 2]", "[2, 2]", 0.0),
    ] {
        rig.folder
            .write("a.tes", format!("layout({layout}) in; void main() {{ gl_Position = vec4(gl_TessCoord, 1); }}"));
        rig.folder.write("a.geom", format!("layout({input}) in; {count}"));
        let scene = format!(
            "target.t.format = 'rgba32f'\npass = [{{ color = 't', blend = 'add', depth_test = 'always' }}]\n[[object]]\n\
             mesh = {{ primitive = 'patches', patch_size = 1, position = [[0, 0]] }}\n\
             uniforms = {{ outer = {outer}, inner = {inner}, paint = [1, 1, 1, 1] }}\n\
             shader = {{ vertex = 'clip.vert', tess_control = 'a.tcs', tess_evaluation = 'a.tes', geometry = 'a.geom', fragment = 'paint.frag' }}"
        );
        rig.check(&format!("{layout} {outer} {inner}"), &scene, "t", |_, _| [expected; 4]);
    }
}

#[test]
fn a_tessellated_surface_looks_as_it_does_on_opengl() {
    let control = "layout(vertices = 3) out; patch out float lift; void main() {
        gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
        barrier();
        lift = gl_out[(gl_InvocationID * 0 + 1)].gl_Position.x * 0.2;
        gl_TessLevelOuter = float[](2.5, 4.2, 6.0, 1.0); gl_TessLevelInner[0] = 5.3; }";
    let evaluation =
        "layout(triangles, fractional_odd_spacing, cw) in; patch in float lift; out vec3 shade; void main() {
        vec3 t = gl_TessCoord;
        gl_Position = t.x * gl_in[0].gl_Position + t.y * gl_in[1].gl_Position + t.z * gl_in[2].gl_Position;
        gl_Position.y += lift * sin(6.0 * t.y); shade = t; }";
    let scene = "size = [200, 200]\n[[object]]\ncull = 'front'\nmesh.position = [[-0.9, -0.7], [0.9, -0.7], [0, 0.9]]\n\
        shader = { vertex = 'a.vert', tess_control = 'a.tcs', tess_evaluation = 'a.tes', fragment = 'a.frag' }";
    let fragment = "in vec3 shade; out vec4 color; void main() { color = vec4(shade, 1); }";
    let folder = Folder::with(&[
        ("a.toml", scene),
        ("a.vert", crate::rig::CLIP),
        ("a.tcs", control),
        ("a.tes", evaluation),
        ("a.frag", fragment),
    ]);
    let pictures =
        Vec::from_iter(backends().iter_mut().map(|renderer| renderer.render(&mut folder.scene("a.toml")).unwrap()));
    assert_ne!(pictures[0].pixel(100, 100), [0; 3]);
    assert_match(&pictures[0], &pictures[pictures.len() - 1], Tolerance::default(), "tessellation");
    assert_eq!(folder.scene("a.toml").explain(100, 100).unwrap().color, pictures[0].pixel(100, 100));
}
