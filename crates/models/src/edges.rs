//! Meshes made from the edges of triangles. Edges are matched by position and not by index, because a seam in
//! the normals or texture coordinates doubles the vertices without parting the surface.

use crate::corners::next;
use crate::weld::{Pair, first_at_position};
use rayon::prelude::*;
use shadelab_frame::{Mesh, Topology};

/// A triangle's edge, from one corner to the next.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Side {
    /// The positions at its ends, the lesser first.
    ends: Pair,
    /// Whether the triangle runs from the greater to the lesser.
    reversed: bool,
    corner: u32,
}

/// The sides of all triangles that have three distinct positions, those along the same edge together.
fn sides(mesh: &Mesh) -> Vec<Side> {
    let welded = first_at_position(&mesh.positions);
    let position = |corner: usize| welded[mesh.indices[corner] as usize];
    let side = |corner: usize| {
        let [from, to, across] = [corner, next(corner), next(next(corner))].map(position);
        let side = Side { ends: Pair::new(from.min(to), from.max(to)), reversed: from > to, corner: corner as u32 };
        (from != to && to != across && across != from).then_some(side)
    };
    let mut sides: Vec<Side> = (0..3 * mesh.primitives()).filter_map(side).collect();
    sides.par_sort_unstable();
    sides
}

/// The edges of `mesh` as lines, each once. Anything but plain triangles comes back unchanged.
pub fn wireframe(mesh: &Mesh) -> Mesh {
    if mesh.topology != Topology::Triangles {
        return mesh.clone();
    }
    let sides = sides(mesh);
    let corners = sides.chunk_by(|a, b| a.ends == b.ends).map(|edge| edge[0].corner as usize);
    let indices = corners.flat_map(|corner| [mesh.indices[corner], mesh.indices[next(corner)]]).collect();
    Mesh { topology: Topology::Lines, indices, ..mesh.clone() }
}

/// `mesh` with each corner followed by the far vertex of the triangle across the next edge. At an open edge
/// that is the triangle's own far vertex, so the neighbour faces away and the edge counts as a silhouette.
/// Anything but plain triangles comes back unchanged.
pub fn with_adjacency(mesh: &Mesh) -> Mesh {
    if mesh.topology != Topology::Triangles {
        return mesh.clone();
    }
    let far = |corner: usize| mesh.indices[next(next(corner))];
    let mut indices: Vec<u32> =
        (0..3 * mesh.primitives()).flat_map(|corner| [mesh.indices[corner], far(corner)]).collect();
    for edge in sides(mesh).chunk_by(|a, b| a.ends == b.ends) {
        for (at, side) in edge.iter().enumerate() {
            // Sides are sorted by direction, so the mirror image in the list runs the other way if any can.
            let mirror = edge.len() - 1 - at;
            let neighbour = &edge[if mirror == at { 0 } else { mirror }];
            indices[2 * side.corner as usize + 1] = far(neighbour.corner as usize);
        }
    }
    Mesh { topology: Topology::TrianglesAdjacency, indices, ..mesh.clone() }
}
