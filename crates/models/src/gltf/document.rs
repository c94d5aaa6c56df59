//! The parts of a glTF file's JSON that are drawn, and the GLB container round it. No index is checked here.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use shadelab_base::{Error, Place, Result, files, pasted_at};
use std::path::Path;

/// The extensions that a file may require.
const SUPPORTED: &[&str] =
    &["KHR_materials_pbrSpecularGlossiness", "KHR_materials_unlit", "KHR_mesh_quantization", "KHR_texture_transform"];

/// Structs whose fields may all be left out.
macro_rules! objects {
    ($($name:ident { $($(#[$meta:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "an object")]
        pub struct $name { $($(#[$meta])* pub $field: $type),* }
    )*};
}

objects! {
    Document {
        asset: Asset,
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        images: Vec<Image>,
    }
    Versioned { asset: Asset }
    Asset { version: String }
    Scene { nodes: Vec<usize> }
    Node {
        children: Vec<usize>,
        mesh: Option<usize>,
        matrix: Option<Box<[f64; 16]>>,
        translation: [f64; 3],
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
    }
    Mesh { primitives: Vec<Primitive> }
    Primitive { attributes: FxHashMap<String, usize>, indices: Option<usize>, material: Option<usize>, mode: Option<u32> }
    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        r#type: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: SparseList, values: SparseList }
    SparseList { buffer_view: usize, byte_offset: usize, component_type: u32 }
    View { buffer: usize, byte_offset: usize, byte_length: usize, byte_stride: usize }
    Buffer { uri: Option<String> }
    Material { pbr_metallic_roughness: MetallicRoughness, alpha_mode: String, alpha_cutoff: Option<f32>, extensions: MaterialExtensions }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        specular_glossiness: Option<SpecularGlossiness>,
        #[serde(rename = "KHR_materials_unlit")]
        unlit: Option<Unlit>,
    }
    Unlit {}
    MetallicRoughness {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Option<Map>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
    }
    SpecularGlossiness {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: Option<Map>,
        specular_factor: Option<[f32; 3]>,
        glossiness_factor: Option<f32>,
        specular_glossiness_texture: Option<Map>,
    }
    Map { index: usize, tex_coord: usize, extensions: MapExtensions }
    MapExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: MapTransform,
    }
    MapTransform { offset: [f64; 2], rotation: f64, scale: Option<[f64; 2]>, tex_coord: Option<usize> }
    Texture { source: Option<usize> }
    Image { uri: Option<String>, buffer_view: Option<usize> }
}

/// The item at `index` in a list of some `kind` of thing.
pub fn item<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index).ok_or_else(|| Error::input(format!("there is no {kind} {index}: the file has {}", list.len())))
}

impl Document {
    /// The document in a `.gltf` or `.glb` file, and the binary chunk if there is one.
    pub fn read<'a>(path: &Path, bytes: &'a [u8]) -> Result<(Self, Option<&'a [u8]>)> {
        let is_glb = bytes.starts_with(b"glTF");
        let (json, binary) = if is_glb { chunks(bytes)? } else { (bytes, None) };
        let text = files::text(json);
        let text = text.trim_end_matches('\0');
        let document: Self = serde_json::from_str(text).or_else(|error| {
            // The first version of glTF has objects where the second has lists.
            serde_json::from_str(text).map_or(Ok(()), |Versioned { asset }| check_version(&asset.version))?;
            let place = (!is_glb).then(|| Place::line(path.display(), text, error.line() as u32));
            let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
            let cause = pasted_at(line, error.column().saturating_sub(1)).filter(|_| error.is_syntax());
            let cause = cause.unwrap_or_else(|| error.to_string());
            Err(Error::input(format!("this is not valid glTF: {cause:.200}")).at(place))
        })?;
        check_version(&document.asset.version)?;
        let unsupported = document.extensions_required.iter().filter(|name| !SUPPORTED.contains(&name.as_str()));
        match Vec::from_iter(unsupported.take(8).map(|name| format!("`{name:.60}`"))).join(", ") {
            names if names.is_empty() => Ok((document, binary)),
            names => Err(Error::input(format!("the model requires an extension that is not supported: {names}"))),
        }
    }
}

fn check_version(version: &str) -> Result<()> {
    match version.split('.').next() {
        Some("" | "2") => Ok(()),
        _ => Err(Error::input(format!("this is glTF {version:.20}, and only version 2 is read"))),
    }
}

/// A GLB file's JSON and binary chunks.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let chunk = |at: usize| {
        let contents = word(at).and_then(|length| bytes.get(at + 8..)?.get(..length));
        contents.ok_or_else(|| Error::input("the file ends inside a chunk"))
    };
    check_version(&word(4).unwrap_or(2).to_string())?;
    let json = chunk(12)?;
    let second = 20 + json.len();
    let has_binary = bytes.get(second + 4..second + 8) == Some(b"BIN\0");
    Ok((json, has_binary.then(|| chunk(second)).transpose()?))
}
