//! The shapes that scenes name. Triangles run counter-clockwise seen from outside, and have unit normals and
//! texture coordinates. Callers check counts of segments: at least 1, and within the limits.
//!
//! Nearly every shape is one or more grids of cells, so a shape only says where a grid's vertex lies.

mod flat;
mod round;
mod teapot;

pub use flat::{Facing, cube, point_cloud, pyramid, quad, quad_box};
pub use round::{arrow, cone, cylinder, disk, sphere, torus};
pub use teapot::teapot;

use glam::Vec3;
use shadelab_frame::Mesh;

struct Vertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec3,
}

/// Adds a grid of cells, given its vertex at each column and row. Seen from outside, with the columns running
/// to the right the rows must run upward.
fn add_grid(mesh: &mut Mesh, [columns, rows]: [u32; 2], mut vertex: impl FnMut([u32; 2]) -> Vertex) {
    let first = mesh.positions.len() as u32;
    for row in 0..=rows {
        for column in 0..=columns {
            let Vertex { position, normal, uv } = vertex([column, row]);
            mesh.positions.push(position);
            mesh.normals.push(normal);
            mesh.uvs.push(uv);
            if row < rows && column < columns {
                let here = first + row * (columns + 1) + column;
                let above = here + columns + 1;
                mesh.indices.extend([here, here + 1, above + 1, here, above + 1, above]);
            }
        }
    }
}

/// How far `step` is along `steps`, from 0 to 1.
fn fraction(step: u32, steps: u32) -> f32 {
    step as f32 / steps as f32
}
