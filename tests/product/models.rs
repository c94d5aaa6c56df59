//! Model files that are drawn without a scene.

use crate::common::{Folder, assert_match};
use glam::DVec3;
use shadelab::{Image, Tolerance};

const TETRAHEDRON: [[f64; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
const OUTWARD: [[usize; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
const SQUARE: &str = "mtllib a.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";

fn render(folder: &Folder, name: &str) -> Image {
    folder.prints(&format!("render {name} --size 64x64 -o out.png"), 0);
    Image::open(folder.path("out.png")).unwrap()
}

/// The tetrahedron, scaled and moved, as a file of that format. Only glTF moves it by a node.
fn tetrahedron(format: &str, scale: f64, offset: f64, faces: [[usize; 3]; 4]) -> Image {
    let points = TETRAHEDRON
        .map(|point| DVec3::from(point) * scale + offset)
        .map(|p| format!("{:e} {:e} {:e}\n", p.x, p.y, p.z));
    let folder = Folder::with(&[]);
    let text = match format {
        "obj" => {
            points.map(|point| format!("v {point}")).concat()
                + &faces.map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1)).concat()
        }
        "stl" => faces.map(|face| face.map(|at| format!("vertex {}", points[at])).concat() + "endfacet\n").concat(),
        "ply" => format!(
            "ply\nformat ascii 1.0\nelement vertex 4\nproperty double x\nproperty double y\nproperty double z\n\
             element face 4\nproperty list uchar int vertex_indices\nend_header\n{}{}",
            points.concat(),
            faces.map(|[a, b, c]| format!("3 {a} {b} {c}\n")).concat()
        ),
        _ => {
            let numbers = faces.as_flattened().iter().flat_map(|&at| TETRAHEDRON[at]);
            folder.write("a.bin", Vec::from_iter(numbers.flat_map(|number| (number as f32).to_le_bytes())));
            gltf(12, serde_json::json!({"mesh": 0, "scale": vec![scale; 3], "translation": vec![offset; 3]}), None)
        }
    };
    folder.write(&format!("a.{format}"), text);
    render(&folder, &format!("a.{format}"))
}

/// A file whose triangles' corners are in `a.bin`. Their x and y are their texture coordinates too.
fn gltf(corners: usize, node: serde_json::Value, material: Option<serde_json::Value>) -> String {
    let accessor = |kind| serde_json::json!({"bufferView": 0, "componentType": 5126, "count": corners, "type": kind});
    let primitive =
        serde_json::json!({"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": material.as_ref().map(|_| 0)});
    let document = serde_json::json!({
        "nodes": [node],
        "meshes": [{"primitives": [primitive]}],
        "accessors": [accessor("VEC3"), accessor("VEC2")],
        "bufferViews": [{"buffer": 0, "byteLength": 12 * corners, "byteStride": 12}],
        "buffers": [{"uri": "a.bin"}],
        "materials": Vec::from_iter(material),
        "textures": [{"source": 0}],
        "images": [{"uri": "map.png"}],
    });
    document.to_string()
}

/// Writes `map.png`, whose upper half and lower half have these colours.
fn write_map(folder: &Folder, halves: [[u8; 4]; 2]) {
    image::RgbaImage::from_fn(16, 16, |_, y| halves[y as usize / 8].into()).save(folder.path("map.png")).unwrap();
}

/// Which of red, green and blue are bright.
fn bright(image: &Image, x: u32, y: u32) -> [bool; 3] {
    image.pixel(x, y).map(|part| part > 150)
}

#[test]
fn framed_and_lit_whatever_the_format_size_offset_and_winding() {
    let clean = tetrahedron("obj", 1.0, 0.0, OUTWARD);
    let background = clean.pixel(0, 0);
    assert!(
        (0..64).all(|at| [(at, 0), (at, 63), (0, at), (63, at)].iter().all(|&(x, y)| clean.pixel(x, y) == background))
    );
    assert!(clean.pixels().iter().filter(|pixel| pixel[0] > 150).count() > 300);
    let inward = OUTWARD.map(|[a, b, c]| [a, c, b]);
    for format in ["obj", "stl", "ply", "gltf"] {
        for (scale, offset, faces) in [
            (1e-20, 0.0, OUTWARD),
            (1e30, 0.0, OUTWARD),
            (0.3, 6_400_000.1, OUTWARD),
            (1.0, -1e15, OUTWARD),
            (1.0, 0.0, inward),
            (1.0, 0.0, [OUTWARD[0], inward[1], OUTWARD[2], inward[3]]),
        ] {
            let what = format!("{format}, {scale} at {offset}, {faces:?}");
            assert_match(&tetrahedron(format, scale, offset, faces), &clean, Tolerance::default(), &what);
        }
    }
}

#[test]
fn a_material_keeps_its_colour_whatever_ambient_an_exporter_wrote() {
    let draw = |ambient: &str| {
        let model = format!("{SQUARE}usemtl m\nf 1 2 3 4");
        let library = format!("newmtl m\nKd 1 0 0\n{ambient}");
        render(&Folder::with(&[("a.obj", &model), ("a.mtl", &library)]), "a.obj").pixel(32, 32)
    };
    for ambient in ["", "Ka 0 0 0", "Ka 1 1 1"] {
        assert!(matches!(draw(ambient), [150..=255, 0, 0]), "{ambient}: {:?}", draw(ambient));
    }
}

#[test]
fn a_texture_stands_upright_even_on_a_black_material() {
    let model = format!("{SQUARE}usemtl m\nf 1/1 2/2 3/3 4/4");
    let folder = Folder::with(&[("a.obj", &model), ("a.mtl", "newmtl m\nKd 0 0 0\nmap_Kd map.png")]);
    write_map(&folder, [[255, 0, 0, 255], [0, 0, 255, 255]]);
    let image = render(&folder, "a.obj");
    assert_eq!([bright(&image, 32, 22), bright(&image, 32, 42)], [[true, false, false], [false, false, true]]);
}

#[test]
fn vertex_colors() {
    let folder = Folder::with(&[("a.obj", "v -1 -1 0 0 1 0\nv 1 -1 0 0 1 0\nv 0 1 0 0 1 0\nf 1 2 3")]);
    assert_eq!(bright(&render(&folder, "a.obj"), 32, 32), [false, true, false]);
}

#[test]
fn translucent_faces_blend_back_to_front_in_any_order() {
    let faces = ["usemtl near\nf 5 6 7 8\n", "usemtl far\nf 1 2 3 4\n"];
    let [first, second] = [[0, 1], [1, 0]].map(|[a, b]| {
        let model = format!("{SQUARE}v -1 -1 0.2\nv 1 -1 0.2\nv 1 1 0.2\nv -1 1 0.2\n{}{}", faces[a], faces[b]);
        let library = "newmtl near\nKd 1 0 0\nd 0.5\nnewmtl far\nKd 0 1 0\nd 0.5";
        render(&Folder::with(&[("a.obj", &model), ("a.mtl", library)]), "a.obj")
    });
    assert_eq!(first.pixels(), second.pixels());
    let [red, green, _] = first.pixel(32, 32);
    assert!(green > 55 && red > green + 35, "{red} {green}");
}

#[test]
fn an_unlit_gltf_material_blends_by_its_textures_alpha() {
    let material = serde_json::json!({
        "alphaMode": "BLEND",
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
        "extensions": {"KHR_materials_unlit": {}},
    });
    let folder = Folder::with(&[("a.gltf", &gltf(3, serde_json::json!({"mesh": 0}), Some(material)))]);
    folder.write("a.bin", [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.5, 1.0, 0.0f32].map(f32::to_le_bytes).concat());
    write_map(&folder, [[200, 100, 0, 255], [0, 0, 255, 0]]);
    let image = render(&folder, "a.gltf");
    assert_eq!([image.pixel(32, 41), image.pixel(32, 25)], [[200, 100, 0], image.pixel(0, 0)]);
}

#[test]
fn a_header_that_promises_too_much_is_refused() {
    let folder = Folder::with(&[("a.ply", "ply\nelement vertex 4000000000\nproperty float x\nend_header\n")]);
    folder.write("a.stl", [&[0; 80][..], &[255; 4]].concat());
    assert!(folder.refuses("render a.ply").contains("a.ply:2: 4000000000 rows cannot be in"));
    assert!(folder.refuses("render a.stl").contains("a.stl: the header says 4294967295 triangles"));
}

#[test]
fn a_map_on_a_mesh_without_texture_coordinates_earns_a_warning() {
    let scene = "[[object]]\nmesh = 'a.obj'\nmaterial.diffuse_map = 'a.png'";
    let folder = Folder::with(&[("a.toml", scene), ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")]);
    folder.write("a.png", shadelab::Image::new([1, 1], vec![[9; 3]]).to_png());
    let warnings = folder.scene("a.toml").warnings().unwrap();
    assert!(warnings[0].to_string().contains("a.toml:3: this mesh has no texture coordinates"), "{warnings:?}");
}
