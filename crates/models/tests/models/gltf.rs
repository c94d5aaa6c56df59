//! glTF and GLB. Each test changes one file: a unit square whose corners are in the order of a fan.

use crate::{DEFAULTS, area, assert_near, assert_refused, at_corners, mesh_as, parse_as, triangles};
use base64::Engine;
use glam::{Vec3, vec3};
use serde_json::{Value, json};
use shadelab_frame::{Mesh, Topology};
use shadelab_models::{Model, Picture, Surface};

const SQUARE: [Vec3; 4] = [Vec3::ZERO, Vec3::X, vec3(1.0, 1.0, 0.0), Vec3::Y];
const PRIMITIVE: &str = "/meshes/0/primitives/0";

/// The positions, a normal for each, and the indices of a strip.
fn buffer() -> Vec<u8> {
    let vectors = SQUARE.into_iter().chain([vec3(1.0, 0.0, 1.0).normalize(); 4]);
    vectors.flat_map(|vector| vector.to_array()).flat_map(f32::to_le_bytes).chain([0, 1, 3, 2]).collect()
}

/// The file, with values set at JSON pointers.
fn file(changes: &[(&str, Value)]) -> String {
    let uri = format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(buffer()));
    let mut document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 6}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 96, "componentType": 5121, "count": 4, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 100}],
        "buffers": [{"uri": uri, "byteLength": 100}],
        "textures": [{"source": 0}],
        "images": [{"uri": "data:image/png,a%20b"}],
    });
    for (pointer, value) in changes {
        let pointer = pointer.replace('@', PRIMITIVE);
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        document.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    serde_json::to_string_pretty(&document).unwrap()
}

/// `@` in a pointer stands for the primitive.
fn mesh(changes: &[(&str, Value)]) -> Mesh {
    mesh_as("gltf", file(changes))
}

fn with_material(material: Value, changes: &[(&str, Value)]) -> Model {
    parse_as("gltf", file(&[&[("/materials", json!([material])), ("@/material", json!(0))], changes].concat())).unwrap()
}

fn surface(material: Value) -> Surface {
    with_material(material, &[]).parts.remove(0).material.unwrap()
}

fn corners(mesh: &Mesh) -> Vec<Vec3> {
    at_corners(mesh, &mesh.positions)
}

#[test]
fn every_primitive_mode() {
    for (mode, topology, expected) in [
        (0, Topology::Points, &[0, 1, 3, 2][..]),
        (1, Topology::Lines, &[0, 1, 3, 2]),
        (2, Topology::Lines, &[0, 1, 1, 3, 3, 2, 2, 0]),
        (3, Topology::Lines, &[0, 1, 1, 3, 3, 2]),
        (4, Topology::Triangles, &[0, 1, 3]),
        (5, Topology::Triangles, &[0, 1, 3, 1, 2, 3]),
        (6, Topology::Triangles, &[0, 1, 3, 0, 3, 2]),
    ] {
        let mesh = mesh(&[("@/mode", json!(mode)), ("@/indices", json!(2))]);
        assert_eq!((mesh.topology, corners(&mesh)), (topology, expected.iter().map(|&at| SQUARE[at]).collect()));
    }
}

#[test]
fn a_primitive_that_uses_few_of_its_vertices() {
    let mesh = mesh(&[("@/indices", json!(2)), ("/accessors/2/count", json!(3))]);
    assert_eq!(corners(&mesh), [Vec3::ZERO, Vec3::X, Vec3::Y]);
}

#[test]
fn node_transforms_compose_and_meshes_repeat() {
    let nodes = json!([
        {"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1], "children": [1], "mesh": 0},
        {"translation": [1, 0, 0], "rotation": [0, 0, 1, 1], "scale": [2, 1, 1], "mesh": 0},
        {"translation": [9, 9, 9], "mesh": 0},
    ]);
    let triangles = triangles(&mesh(&[("/nodes", nodes)]));
    assert_eq!((triangles.len(), triangles[0][1]), (4, vec3(1.0, 0.0, 5.0)));
    assert_near(triangles[2][1], vec3(1.0, 2.0, 5.0));
}

#[test]
fn mirrored_nodes_keep_their_front() {
    let mesh = mesh(&[("/nodes/0/scale", json!([-2, 1, 1])), ("@/attributes/NORMAL", json!(1))]);
    assert_eq!(Vec::from_iter(triangles(&mesh).into_iter().map(area)), [Vec3::Z; 2]);
    assert_near(mesh.normals[0], vec3(-0.5, 0.0, 1.0).normalize());
}

#[test]
fn sparse_accessors_with_and_without_a_view() {
    let sparse = json!({
        "count": 2,
        "indices": {"bufferView": 0, "byteOffset": 97, "componentType": 5121},
        "values": {"bufferView": 0, "byteOffset": 24},
    });
    let mut changes = vec![("@/mode", json!(0)), ("/accessors/0/sparse", sparse)];
    assert_eq!(corners(&mesh(&changes)), [0, 2, 2, 3].map(|at| SQUARE[at]));
    changes.push(("/accessors/0/bufferView", Value::Null));
    assert_eq!(corners(&mesh(&changes)), [0, 2, 0, 3].map(|at| SQUARE[at]));
}

#[test]
fn interleaved_and_quantised_positions() {
    let changes = [("@/mode", json!(0)), ("/accessors/0/count", json!(2)), ("/bufferViews/0/byteStride", json!(24))];
    assert_eq!(corners(&mesh(&changes)), [SQUARE[0], SQUARE[2]]);
    let bytes = json!([{"bufferView": 0, "byteOffset": 97, "componentType": 5120, "normalized": true, "count": 1, "type": "VEC3"}]);
    assert_near(mesh(&[("@/mode", json!(0)), ("/accessors", bytes)]).positions[0], vec3(1.0, 3.0, 2.0) / 127.0);
}

#[test]
fn escaped_uris_and_ones_that_only_look_so() {
    let folder = tempfile::tempdir().unwrap();
    for (name, uri) in [("a b é.bin", "a%20b%20%C3%A9.bin"), ("100%25.bin", "100%25.bin")] {
        std::fs::write(folder.path().join(name), buffer()).unwrap();
        let text = file(&[("/buffers/0/uri", json!(uri))]);
        let model = Model::parse(&folder.path().join("a.gltf"), text.as_bytes(), DEFAULTS).unwrap();
        assert_eq!((&model.parts[0].mesh, model.files), (&mesh(&[]), vec![folder.path().join(name)]));
    }
}

#[test]
fn a_glb_file_whole_and_cut_short() {
    let json = file(&[("/buffers/0/uri", Value::Null)]);
    let word = |length: usize| (length as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(128 + json.len()), word(json.len()), *b"JSON"].concat();
    let bytes = [&header, json.as_bytes(), &word(100), b"BIN\0", &buffer()].concat();
    assert_eq!(mesh_as("glb", &bytes), mesh(&[]));
    assert!((0..bytes.len()).all(|length| parse_as("glb", &bytes[..length]).is_err()));
}

#[test]
fn materials_become_phong() {
    let pbr = |metallic: f32| {
        surface(
            json!({"pbrMetallicRoughness": {"baseColorFactor": [1, 0.2140411, 0, 0.5], "metallicFactor": metallic, "roughnessFactor": 0.5}}),
        )
    };
    assert_near(pbr(0.0).diffuse.unwrap(), vec3(1.0, 0.5, 0.0));
    assert_near(pbr(0.0).specular.unwrap(), Vec3::splat(0.11));
    assert_near(pbr(1.0).specular.unwrap(), vec3(0.5, 0.25, 0.0));
    assert_eq!((pbr(0.0).shininess, pbr(0.0).opacity), (Some(8.0), 1.0));
    let glossy =
        json!({"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0, 1, 0, 1]}, "KHR_materials_unlit": {}});
    let glossy = surface(json!({"extensions": glossy}));
    assert_eq!((glossy.diffuse, glossy.specular, glossy.unlit), (Some(Vec3::Y), Some(Vec3::ONE), true));
}

#[test]
fn alpha_modes() {
    for (mode, expected) in [("OPAQUE", (1.0, false)), ("BLEND", (0.75, true)), ("MASK", (1.0, true))] {
        let pbr = json!({"baseColorFactor": [1, 1, 1, 0.75], "baseColorTexture": {"index": 0}});
        let surface = surface(json!({"alphaMode": mode, "pbrMetallicRoughness": pbr}));
        assert_eq!((surface.opacity, surface.blends), expected);
    }
}

#[test]
fn a_texture_with_its_own_coordinates_and_transform() {
    let map = json!({"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0], "scale": [2, 1]}}});
    let material = json!({"pbrMetallicRoughness": {"baseColorTexture": map}});
    let part = with_material(material, &[("@/attributes/TEXCOORD_1", json!(0))]).parts.remove(0);
    assert_eq!(part.mesh.uvs[..3], [vec3(0.5, 1.0, 0.0), vec3(2.5, 1.0, 0.0), vec3(2.5, 0.0, 0.0)]);
    assert_eq!(part.material.unwrap().diffuse_map, Some(Picture::Embedded(b"a b"[..].into())));
}

#[test]
fn vertex_colors() {
    let mesh = mesh(&[("@/attributes/COLOR_0", json!(0))]);
    assert_eq!(mesh.colors, Vec::from_iter(mesh.positions.iter().map(|position| position.extend(1.0))));
}

#[test]
fn no_uri_opens_a_connection() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let uri = json!(format!("http://{}/a", listener.local_addr().unwrap()));
    assert_refused("gltf", file(&[("/buffers/0/uri", uri.clone())]), "may not open a connection");
    let model =
        with_material(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}), &[("/images/0/uri", uri)]);
    assert!(model.warnings[0].message().ends_with("connection; the texture is left out"));
    assert_eq!(listener.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}

#[test]
fn a_required_extension_is_named() {
    let required = json!(["KHR_materials_unlit", "KHR_draco_mesh_compression"]);
    assert_refused("gltf", file(&[("/extensionsRequired", required)]), "not supported: `KHR_draco_mesh_compression`");
}

#[test]
fn a_deep_tree_is_read_but_cycles_and_bombs_are_not() {
    let chain = |children: fn(usize) -> Value| {
        let nodes = (0..50_000).map(|node| json!({"children": children(node + 1)})).chain([json!({"mesh": 0})]);
        file(&[("/nodes", nodes.collect())])
    };
    assert_eq!(mesh_as("gltf", chain(|next| json!([next]))), mesh(&[]));
    assert_refused("gltf", chain(|next| json!([next % 9])), "node 0 is its own ancestor");
    assert_refused("gltf", chain(|next| json!([next, next])), "two parents");
    let many = |value: Value| Value::from(vec![value; 10_000]);
    let changes = [
        ("/scenes", json!([])),
        ("/nodes", many(json!({"mesh": 0}))),
        ("/meshes/0/primitives", many(json!({"attributes": {"POSITION": 0}}))),
    ];
    assert_refused("gltf", file(&changes), "100000000 is past the limit");
}

#[test]
fn refusals() {
    for (pointer, value, complaint) in [
        ("@/attributes/POSITION", json!(7), "mesh 0: there is no accessor 7"),
        ("@/attributes/NORMAL", json!(2), "the type `SCALAR` does not fit"),
        ("@/material", json!(0), "there is no material 0"),
        ("@/mode", json!(7), "7 is not a primitive mode"),
        ("/accessors/0/count", json!(u64::MAX), "do not fit in the 100 bytes"),
        ("/accessors", json!([{"componentType": 5126, "count": 1 << 24, "type": "VEC3"}]), "no buffer view"),
        ("/bufferViews/0/byteLength", json!(101), "reaches past its buffer"),
        ("/buffers/0/uri", json!("data:;base64,*"), "buffer 0: its data URI is malformed"),
        ("/buffers/0/uri", json!("gone.bin"), "there is no such file"),
        ("/nodes/0/scale", json!([1e300, 1, 1]), "not finite"),
        ("/scenes/0/nodes", json!([]), "no geometry"),
    ] {
        assert_refused("gltf", file(&[(pointer, value)]), complaint);
    }
    assert_refused(
        "gltf",
        file(&[("@/indices", json!(2)), ("/accessors/0/count", json!(3))]),
        "index 3 is out of range",
    );
    assert_refused("gltf", "{\n\"nodes\":\u{a0}[]}", ":2: this is not valid glTF: there is a no-break space");
    assert_refused("gltf", "{\n\"nodes\": 5}", ":2: this is not valid glTF");
    assert_refused("gltf", r#"{"asset": {"version": "1.0"}, "nodes": {}}"#, "this is glTF 1.0");
}
