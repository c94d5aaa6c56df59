//! glTF 2.0 and GLB. The `gltf` crate is not used because bad input makes it panic: its validation indexes the
//! accessors unchecked, and its readers treat an unexpected component type as unreachable, which also rules out
//! quantised meshes. What is drawn needs only a small part of the format, and `serde` reads that.
//!
//! All nodes are flattened into one soup. Their triangles are counted first, since a small file can ask for many.

mod accessor;
mod buffers;
mod document;
mod materials;
mod nodes;
mod primitive;

use crate::corners::Corners;
use crate::model::Input;
use crate::normals::Group;
use crate::soup::Soup;
use crate::{Model, companions};
use buffers::{Buffers, Target};
use document::{Document, item};
use materials::Materials;
use primitive::Primitive;
use rustc_hash::FxHashMap;
use shadelab_base::{Result, limits};
use std::collections::hash_map::Entry;

/// A mesh's primitives, each with its material, and the sum of their sizes.
struct Mesh<'a> {
    primitives: Vec<(Primitive<'a>, Option<usize>)>,
    size: usize,
}

pub fn read(input: Input, model: &mut Model) -> Result<Soup> {
    let (document, binary) = Document::read(input.path, input.bytes)?;
    let instances = nodes::instances(&document)?;
    let buffers = Buffers::load(&document, binary, input.path, model)?;
    for uri in document.images.iter().filter_map(|image| image.uri.as_deref()) {
        if !uri.starts_with("data:")
            && let Ok(Target::File(name)) = Target::of(input.path, uri)
        {
            model.files.push(companions::find(input.path, &name));
        }
    }
    let mut meshes = FxHashMap::default();
    let mut size = 0usize;
    for &(index, _) in &instances {
        let mesh = match meshes.entry(index) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let mesh = Mesh::open(&buffers, item(&document.meshes, index, "mesh")?);
                entry.insert(mesh.map_err(|error| error.within(format!("mesh {index}")))?)
            }
        };
        size = size.saturating_add(mesh.size);
    }
    limits::TRIANGLES.check(size)?;

    // glTF asks for flat normals where a primitive has none.
    let mut soup = Soup { groups: vec![(0, Group::FLAT)], ..Soup::default() };
    let mut materials = Materials::new(&buffers, input.path);
    let mut surfaces = FxHashMap::default();
    for (index, world_from_mesh) in instances {
        for (primitive, material) in &meshes[&index].primitives {
            let material = material.filter(|_| input.materials);
            if let Some(material) = material
                && let Entry::Vacant(entry) = surfaces.entry(material)
            {
                entry.insert(soup.surfaces.len());
                soup.surfaces.push(materials.surface(&document.materials[material], model)?);
            }
            let surface = material.map(|material| surfaces[&material]);
            if soup.materials.last().is_none_or(|last| last.1 != surface) {
                soup.materials.push((soup.primitives.each_ref().map(Corners::len), surface));
            }
            let placed = primitive.place(world_from_mesh, input.origin, &mut soup);
            placed.map_err(|error| error.within(format!("mesh {index}")))?;
        }
    }
    Ok(soup)
}

impl<'a> Mesh<'a> {
    fn open(buffers: &'a Buffers, mesh: &document::Mesh) -> Result<Self> {
        let mut primitives = Vec::new();
        for primitive in &mesh.primitives {
            let material = primitive.material.map(|index| item(&buffers.document.materials, index, "material"));
            let opened = Primitive::open(buffers, primitive, material.transpose()?)?;
            primitives.extend(opened.map(|opened| (opened, primitive.material)));
        }
        Ok(Self { size: primitives.iter().map(|(primitive, _)| primitive.size()).sum(), primitives })
    }
}
