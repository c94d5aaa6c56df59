//! What is made of a mesh only once a program is known to need it.

use rustc_hash::FxHashMap;
use shadelab_frame::{Mesh, Topology};
use shadelab_models::Normals;
use shadelab_scene::DrawAs;
use std::sync::{Arc, Weak};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    /// Whether triangles without normals get their faces'.
    pub normals: bool,
    pub tangents: bool,
    pub draw_as: DrawAs,
}

struct Made {
    from: Weak<Mesh>,
    mesh: Arc<Mesh>,
}

/// By the original's address.
#[derive(Default)]
pub(crate) struct Variants(FxHashMap<(usize, Variant), Made>);

impl Variant {
    fn make(self, original: &Mesh) -> Mesh {
        let mut mesh = match self.normals {
            true => shadelab_models::with_normals(original, Normals::Flat),
            false => original.clone(),
        };
        if self.tangents {
            mesh = shadelab_models::with_tangents(mesh);
        }
        match (self.draw_as, mesh.topology) {
            (DrawAs::Wire, Topology::Triangles) => shadelab_models::wireframe(&mesh),
            (DrawAs::Adjacency, Topology::Triangles) => shadelab_models::with_adjacency(&mesh),
            (DrawAs::Points, _) => {
                Mesh { topology: Topology::Points, indices: (0..mesh.positions.len() as u32).collect(), ..mesh }
            }
            (DrawAs::Patches, topology) => Mesh { topology: Topology::Patches(topology.corners() as u32), ..mesh },
            _ => mesh,
        }
    }
}

impl Variants {
    pub fn get(&mut self, mesh: &Arc<Mesh>, mut variant: Variant) -> Arc<Mesh> {
        variant.tangents &= mesh.bitangents.is_empty();
        variant.normals =
            (variant.normals || variant.tangents) && mesh.normals.is_empty() && mesh.topology == Topology::Triangles;
        if variant == Variant::default() {
            return mesh.clone();
        }
        let make = || Made { from: Arc::downgrade(mesh), mesh: Arc::new(variant.make(mesh)) };
        self.0.entry((Arc::as_ptr(mesh) as usize, variant)).or_insert_with(make).mesh.clone()
    }

    pub fn forget_unused(&mut self) {
        self.0.retain(|_, made| made.from.strong_count() > 0);
    }
}
