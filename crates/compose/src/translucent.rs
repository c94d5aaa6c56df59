//! Orders the triangles of translucent materials from back to front.

use glam::{Mat4, Vec3};
use shadelab_frame::{Draw, Mesh};
use std::sync::Arc;

/// Past this many changes from one draw to another, draws are kept whole and only sorted inside.
const MOST_RUNS: usize = 4096;

/// Cuts draws, each with its matrix into eye space, into runs of primitives in the order that they blend in.
pub(crate) fn back_to_front(draws: &[(Draw, Mat4)]) -> Vec<Draw> {
    let mut order: Vec<(f32, u32, u32)> = Vec::new();
    let mut middles = Vec::new();
    for ((draw, view_from_model), index) in draws.iter().zip(0..) {
        let mesh = &draw.mesh;
        let start = order.len();
        let depth_row = view_from_model.row(2);
        let depth = |corners: &[u32]| {
            depth_row.dot(
                (corners.iter().map(|&corner| mesh.positions[corner as usize]).sum::<Vec3>() / corners.len() as f32)
                    .extend(1.0),
            )
        };
        order.extend(
            mesh.indices
                .chunks_exact(mesh.topology.corners())
                .zip(0..)
                .map(|(corners, primitive)| (depth(corners), index, primitive)),
        );
        middles.push(order[start..].iter().map(|entry| entry.0).sum::<f32>() / (order.len() - start) as f32);
    }
    order.sort_by(|a, b| a.0.total_cmp(&b.0));
    if order.chunk_by(|a, b| a.1 == b.1).count() > MOST_RUNS.max(draws.len()) {
        order.sort_by(|a, b| middles[a.1 as usize].total_cmp(&middles[b.1 as usize]).then(a.1.cmp(&b.1)));
    }
    let run = |run: &[(f32, u32, u32)]| {
        let draw = &draws[run[0].1 as usize].0;
        let corners = draw.mesh.topology.corners();
        let sources = Vec::from_iter(
            run.iter().flat_map(|entry| &draw.mesh.indices[entry.2 as usize * corners..][..corners]).copied(),
        );
        let mesh: Mesh = draw.mesh.remade(&sources, (0..sources.len() as u32).collect());
        Draw { mesh: Arc::new(mesh), ..draw.clone() }
    };
    order.chunk_by(|a, b| a.1 == b.1).map(run).collect()
}
