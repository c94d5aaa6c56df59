//! Cuts meshes into runs of primitives with their own vertices, so that one thread can take a run from
//! vertex shading to binning while it is in that thread's cache.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shadelab_frame::Mesh;
use shadelab_vm::LANES;
use std::sync::{Arc, Weak};

pub(crate) struct Meshlet {
    /// The mesh's index of its first primitive.
    pub first: usize,
    pub primitives: usize,
    /// The mesh's index of each of its vertices.
    pub vertices: Vec<u32>,
    /// For each corner of a primitive, each primitive's index into `vertices`.
    pub corners: Vec<Vec<u32>>,
}

impl Meshlet {
    fn new(first: usize, indices: &[u32], corners: usize) -> Self {
        let (low, high) = indices.iter().fold((u32::MAX, 0), |(low, high), &index| (low.min(index), high.max(index)));
        // Most meshes list their vertices in about the order of their primitives.
        let compact = (high - low) as usize <= indices.len() / 4 + LANES;
        let mut vertices: Vec<u32> = if compact { (low..=high).collect() } else { Vec::new() };
        let mut known =
            FxHashMap::with_capacity_and_hasher(if compact { 0 } else { indices.len() }, Default::default());
        let mut local = |index: u32| match compact {
            true => index - low,
            false => *known.entry(index).or_insert_with(|| {
                vertices.push(index);
                vertices.len() as u32 - 1
            }),
        };
        let mut lists = vec![Vec::with_capacity(indices.len() / corners); corners];
        for primitive in indices.chunks_exact(corners) {
            for (list, &index) in lists.iter_mut().zip(primitive) {
                list.push(local(index));
            }
        }
        Self { first, primitives: indices.len() / corners, vertices, corners: lists }
    }
}

type Cut = (Weak<Mesh>, Arc<[Meshlet]>);

/// The meshlets of each mesh that is still alive, by its address and their size.
#[derive(Default)]
pub(crate) struct Meshlets(FxHashMap<(usize, usize), Cut>);

impl Meshlets {
    pub fn get(&mut self, mesh: &Arc<Mesh>, size: usize) -> Arc<[Meshlet]> {
        let cut = || {
            let corners = mesh.topology.corners();
            let runs = mesh.indices[..mesh.primitives() * corners].par_chunks(size * corners).enumerate();
            (Arc::downgrade(mesh), runs.map(|(index, run)| Meshlet::new(index * size, run, corners)).collect())
        };
        self.0.entry((Arc::as_ptr(mesh) as usize, size)).or_insert_with(cut).1.clone()
    }

    pub fn forget_unused(&mut self) {
        self.0.retain(|_, (mesh, _)| mesh.strong_count() > 0);
    }
}
