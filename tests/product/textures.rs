//! Textures: their files, their filters and wraps, and the functions that read them.

use crate::common::Folder;
use crate::language::{BLACK, Bench, PLAIN_VERTEX, WHITE, sketch, white_if};
use shadelab::{Image, Scene};

const RED: [f32; 3] = [1.0, 0.0, 0.0];
const GREEN: [f32; 3] = [0.0, 1.0, 0.0];
const BLUE: [f32; 3] = [0.0, 0.0, 1.0];
/// A 2x2 picture, from the bottom left, as OpenGL counts.
const TEXELS: [[u8; 3]; 4] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]];

fn png(texels: [[u8; 3]; 4]) -> Vec<u8> {
    Image::new([2, 2], [&texels[2..], &texels[..2]].concat()).to_png()
}

fn quadrant(x: f32, y: f32) -> [f32; 3] {
    [RED, GREEN, BLUE, WHITE][usize::from(x > 4.0) + 2 * usize::from(y > 4.0)]
}

fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// [`TEXELS`] as a BMP file. At 32 bits, the fourth byte is 0 and no mask claims it.
fn bmp(header: u32, bits: u32, masks: bool, top_down: bool) -> Vec<u8> {
    let row = |row: &[[u8; 3]]| {
        let mut bytes =
            Vec::from_iter(row.iter().flat_map(|&[r, g, b]| [b, g, r, 0].into_iter().take(bits as usize / 8)));
        bytes.resize(8, 0);
        bytes
    };
    let low = row(&TEXELS[..2]);
    let high = row(&TEXELS[2..]);
    let (height, rows) = if top_down { (-2i32 as u32, [high, low]) } else { (2, [low, high]) };
    let mut info = words(&[header, 2, height, 1 | bits << 16, if masks { 3 } else { 0 }, 16, 0, 0, 0, 0]);
    info.extend(words(if masks { &[0xff0000, 0xff00, 0xff] } else { &[] }));
    info.resize(info.len().max(header as usize), 0);
    let start = 14 + info.len() as u32;
    [b"BM".to_vec(), words(&[start + 16, 0, start]), info, rows.concat()].concat()
}

/// Checks a `lookup` in the sampler `t`, over an 8x8 picture. `table` is the sampler's value in the scene.
fn check(
    bench: &Bench,
    folder: &Folder,
    kind: &str,
    table: &str,
    lookup: &str,
    expected: &dyn Fn(f32, f32) -> [f32; 3],
) {
    folder.write("t.vert", PLAIN_VERTEX);
    folder.write("t.frag", format!("uniform {kind} t; in vec2 st; void main() {{ gl_FragColor = {lookup}; }}"));
    let scene = format!(
        "size = [8, 8]\nuniforms.t = {{ {table} }}
        object = [{{ shape = 'quad', shader = {{ vertex = 't.vert', fragment = 't.frag' }} }}]"
    );
    bench.check(&format!("{lookup} with {table}"), Scene::from_toml(&scene, folder.path("")), expected);
}

#[test]
fn every_file_format_is_the_right_way_up_and_opaque() {
    let bench = Bench::new();
    let bytes = TEXELS.map(|[r, g, b]| [r, g, b, 255]).concat();
    let floats = Vec::from_iter(bytes.iter().map(|&byte| (f32::from(byte) / 255.0).to_bits()));
    for (name, contents) in [
        ("a.png", png(TEXELS)),
        ("png-in-disguise.bmp", png(TEXELS)),
        ("24.bmp", bmp(40, 24, false, false)),
        ("top-down.bmp", bmp(40, 24, false, true)),
        ("32.bmp", bmp(40, 32, false, false)),
        ("masks.bmp", bmp(40, 32, true, false)),
        ("v4.bmp", bmp(108, 32, true, false)),
        ("v5.bmp", bmp(124, 32, true, false)),
        ("v5-no-masks.bmp", bmp(124, 32, false, false)),
        ("v5-24.bmp", bmp(124, 24, false, false)),
        ("bytes.tex", [words(&[2, 2]), bytes].concat()),
        ("floats.tex", [words(&[2, 2]), words(&floats)].concat()),
    ] {
        let fragment = "uniform sampler2D t; void main() { gl_FragColor = texelFetch(t, ivec2(gl_FragCoord) / 4, 0); }";
        let folder = sketch("", &[("Fragment", fragment)], &format!("Texture2D 21 {name}\nProgram p t 21\nQuadXY"));
        folder.write(name, contents);
        bench.check(name, Scene::open(folder.path("scene.glib")), quadrant);
    }
}

#[test]
fn filters_wraps_and_lookups_in_2d() {
    let bench = Bench::new();
    let folder = Folder::with(&[]);
    folder.write("a.png", png(TEXELS));
    let check = |options: &str, lookup: &str, expected: &dyn Fn(f32, f32) -> [f32; 3]| {
        check(&bench, &folder, "sampler2D", &format!("texture = 'a.png', {options}"), lookup, expected)
    };
    let nearest = "filter = 'nearest'";
    for lookup in ["texture(t, st)", "texture2D(t, st - 3.)", "texture2DProj(t, vec3(st, 1) * 3.)"] {
        check(nearest, lookup, &quadrant);
    }
    check(nearest, "textureProj(t, vec4(st * 2., 9, 2))", &quadrant);
    check(nearest, "textureOffset(t, st, ivec2(1, 0))", &|x, y| quadrant(8.0 - x, y));
    check(nearest, "texelFetchOffset(t, ivec2(1, 0), 0, ivec2(-1, 1))", &|_, _| BLUE);
    check("filter = 'nearest', wrap = 'mirror'", "texture(t, st + vec2(1, -2))", &|x, y| quadrant(8.0 - x, y));
    check("filter = 'nearest', wrap = 'clamp'", "texture(t, st + vec2(1, -2))", &|_, _| GREEN);
    check("filter = 'linear', wrap = 'clamp'", "texture(t, st)", &|x, y| {
        let [s, t] = [x, y].map(|at| (at / 4.0 - 0.5).clamp(0.0, 1.0));
        [(1.0 - s) * (1.0 - t) + s * t, s, t]
    });
    check("filter = 'linear'", "texture(t, vec2(0, .25))", &|_, _| [0.5, 0.5, 0.0]);

    // The second level is one grey texel.
    let trilinear = "filter = 'trilinear'";
    check(trilinear, "textureLod(t, vec2(.25), 0.)", &|_, _| RED);
    check(trilinear, "textureLod(t, vec2(.25), .5)", &|_, _| [0.75, 0.25, 0.25]);
    for lookup in [
        "texture(t, st * 8. + .25)",
        "texture(t, st, 5.)",
        "textureGrad(t, vec2(.25), vec2(1, 0), vec2(0))",
        "texelFetch(t, ivec2(0), 1)",
        "vec4(textureSize(t, 0) / 4., textureSize(t, 1) / 2.)",
    ] {
        check(trilinear, lookup, &|_, _| [0.5; 3]);
    }
    check("filter = 'linear'", "texture(t, st * 8. + .75)", &|_, _| RED);
}

#[test]
fn volumes_and_cubes() {
    let bench = Bench::new();
    let folder = Folder::with(&[]);
    let corners = (0..8u8).flat_map(|index| [index & 1, index >> 1 & 1, index >> 2, 1].map(|bit| bit * 255));
    folder.write("v.tex", [words(&[2, 2, 2]), corners.collect()].concat());
    let volume = "texture = 'v.tex', filter = 'linear'";
    check(&bench, &folder, "sampler3D", volume, "texture3D(t, vec3(st, .3) / 2. + .25)", &|x, y| {
        [x / 8.0, y / 8.0, 0.3]
    });
    check(&bench, &folder, "sampler3D", volume, "texelFetch(t, textureSize(t, 0) - ivec3(2, 2, 1), 0)", &|_, _| BLUE);

    // Seen from inside as OpenGL lays them out, with `p` across and up each face's picture.
    let faces = ["1, p.y, -p.x", "-1, p.y, p.x", "p.x, 1, -p.y", "p.x, -1, p.y", "p.x, p.y, 1", "-p.x, p.y, -1"];
    folder.write("a.png", png(TEXELS));
    folder.write("black.png", png([[0; 3]; 4]));
    for (face, direction) in faces.iter().enumerate() {
        let files = Vec::from_iter((0..6).map(|index| if index == face { "a.png" } else { "black.png" }));
        let lookup = format!("textureCube(t, 3. * vec3({}))", direction.replace("p.", "(2. * st - 1.)."));
        check(&bench, &folder, "samplerCube", &format!("texture = {files:?}, filter = 'nearest'"), &lookup, &quadrant);
    }
}

#[test]
fn glib_binds_textures_by_unit() {
    let bench = Bench::new();
    let vertex = "uniform sampler2D flat_map; out vec4 v;
        void main() { v = texture(flat_map, vec2(.25)); gl_Position = gl_Vertex; }";
    let fragment = "layout(binding = 6) uniform samplerCube cube; uniform sampler2D unset; in vec4 v;
        void main() { gl_FragColor = v + texture(cube, vec3(.5, .5, 1)) * .5 + texture(unset, vec2(0)); }";
    let commands = "Texture2D 6 a.png\nCubeMap 6 b.png b.png b.png b.png b.png b.png\nProgram p flat_map 6\nQuadXY";
    let folder = sketch("", &[("Vertex", vertex), ("Fragment", fragment)], commands);
    folder.write("a.png", png(TEXELS));
    folder.write("b.png", png([[0, 0, 255]; 4]));
    bench.check("a shared unit", Scene::open(folder.path("scene.glib")), |_, _| [1.0, 0.0, 0.5]);

    // Noise is centred on a half, and repeats.
    let noise = "uniform sampler2D Noise2; uniform sampler3D Noise3; in vec2 st; void main() {
        vec4 a = texture(Noise2, st), b = texture(Noise3, vec3(st, .4));
        float seam = distance(a, texture(Noise2, st + 1.)) + distance(b, texture(Noise3, vec3(st, 1.4)));
        gl_FragColor = vec4(vec3(seam < .01 && distance(a, vec4(.5)) < .3 && distance(b, vec4(.5)) < .3), 1); }";
    bench.shades("noise", noise, "", |_, _| white_if(true));
}

#[test]
fn maps_multiply_a_material() {
    let bench = Bench::new();
    let folder = Folder::with(&[]);
    // One texel for each pixel, so that filtering changes nothing.
    let texel = |index: usize| TEXELS[index % 8 / 4 + 2 * (1 - index / 32)];
    folder.write("a.png", Image::new([8, 8], (0..64).map(texel).collect()).to_png());
    for (material, share) in [
        ("ambient = 0.2, diffuse = 0.4, diffuse_map = 'a.png'", 0.6),
        ("ambient = 0, diffuse = 0, specular = 0.8, shininess = 0, specular_map = 'a.png'", 0.8),
    ] {
        let scene = format!(
            "size = [8, 8]\ncamera = {{ position = [0, 0, 5], ortho = 2 }}
            light = [{{ direction = [0, 0, -1], ambient = 1 }}]
            object = [{{ shape = 'quad', material = {{ {material} }} }}]"
        );
        bench.check(material, Scene::from_toml(&scene, folder.path("")), |x, y| quadrant(x, y).map(|c| c * share));
    }
    let dark =
        "size = [2, 2]\nobject = [{ shape = 'quad', material = { diffuse_map = 'a.png' } }]\nlight = [{ on = false }]";
    bench.check("no light", Scene::from_toml(dark, folder.path("")), |_, _| BLACK);
}
