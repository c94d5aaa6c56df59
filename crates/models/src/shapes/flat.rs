//! Shapes with flat faces, and clouds of points. Their triangles are spelled out, because with lighting per
//! vertex the choice of diagonal shows in the picture.

use super::{Vertex, add_grid, fraction};
use crate::{Normals, with_normals};
use glam::{Vec3, Vec4, vec3};
use shadelab_frame::{Mesh, Topology};

/// The axis that a square faces along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Facing {
    X,
    Y,
    Z,
}

impl Facing {
    /// Right, up and toward the viewer, for someone who looks at the square from the positive side.
    fn axes(self) -> [Vec3; 3] {
        match self {
            Self::X => [Vec3::NEG_Z, Vec3::Y, Vec3::X],
            Self::Y => [Vec3::X, Vec3::NEG_Z, Vec3::Y],
            Self::Z => [Vec3::X, Vec3::Y, Vec3::Z],
        }
    }

    /// The texture coordinates of `point`, from -1 to 1 on a square at `offset`. As on a cube's faces, a
    /// picture reads the right way round from the side away from the origin.
    fn uv(self, offset: f32, point: Vec3) -> Vec3 {
        let [right, up, _] = self.axes();
        let (right, up) = match self {
            _ if offset >= 0.0 => (right, up),
            Self::Y => (right, -up),
            Self::X | Self::Z => (-right, up),
        };
        vec3((point.dot(right) + 1.0) / 2.0, (point.dot(up) + 1.0) / 2.0, 0.0)
    }
}

/// A square pyramid with all edges 2 and a colour at each of its five corners, which are equally far from the
/// origin. A texture is laid on it from above.
pub fn pyramid() -> Mesh {
    let directions = [Vec3::Y, Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
    let colors = [Vec3::X, Vec3::Y, Vec3::Z, vec3(1.0, 1.0, 0.0), vec3(1.0, 0.0, 1.0)];
    let corners = Mesh {
        indices: [[0, 2, 1], [0, 3, 2], [0, 4, 3], [0, 1, 4], [1, 2, 3], [1, 3, 4]].concat(),
        positions: directions.map(|direction| direction * std::f32::consts::SQRT_2).into(),
        colors: colors.map(|color| Vec4::from((color, 1.0))).into(),
        uvs: directions.map(|direction| Facing::Y.uv(0.0, direction)).into(),
        ..Mesh::default()
    };
    with_normals(&corners, Normals::Flat)
}

/// A box centred on the origin, with the whole texture on each face.
pub fn cube(sides: Vec3) -> Mesh {
    // A corner's bits 4, 2 and 1 tell its side along X, Y and Z.
    const FACES: [[u8; 4]; 6] = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    let mut mesh = Mesh::default();
    for (face, [a, b, c, d]) in FACES.into_iter().enumerate() {
        let facing = [Facing::X, Facing::Y, Facing::Z][face / 2];
        let offset = [-1.0, 1.0][face % 2];
        add_grid(&mut mesh, [1, 1], |[column, row]| {
            let corner = [[a, b], [d, c]][row as usize][column as usize];
            let point = Vec3::from([4, 2, 1].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
            let normal = facing.axes()[2] * offset;
            Vertex { position: point * sides.abs() / 2.0, normal, uv: facing.uv(offset, point) }
        });
    }
    mesh
}

/// A square that faces the positive way along an axis and crosses it at `offset`. `segments` counts the cells
/// along the other two axes, in the order X, Y, Z.
pub fn quad(facing: Facing, offset: f32, half_side: f32, segments: [u32; 2]) -> Mesh {
    let [right, up, normal] = facing.axes();
    let [columns, rows] = if facing == Facing::X { [segments[1], segments[0]] } else { segments };
    let mut mesh = Mesh::default();
    add_grid(&mut mesh, [columns, rows], |[column, row]| {
        let point = right * signed(column, columns) + up * signed(row, rows);
        Vertex { position: point * half_side + normal * offset, normal, uv: facing.uv(offset, point) }
    });
    mesh
}

/// `count` squares parallel to XY that fill -1 to 1, from back to front, with s, t and p from 0 to 1.
pub fn quad_box(count: u32) -> Mesh {
    let mut mesh = Mesh::default();
    for layer in 0..count {
        add_grid(&mut mesh, [1, 1], |[column, row]| {
            let position = vec3(signed(column, 1), signed(row, 1), signed(layer, count - 1));
            Vertex { position, normal: Vec3::Z, uv: (position + 1.0) / 2.0 }
        });
    }
    mesh
}

/// A lattice of points that fills -1 to 1, with s, t and p from 0 to 1. With `jitter`, each point moves by up
/// to half the spacing along each axis, the same way every time, and stays within the box.
pub fn point_cloud(counts: [u32; 3], jitter: bool) -> Mesh {
    let mut mesh = Mesh { topology: Topology::Points, ..Mesh::default() };
    let mut state = 0u64;
    let mut random = || {
        // Knuth's linear congruential generator, whose high bits are good.
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        fraction((state >> 40) as u32, 1 << 24)
    };
    let mut coordinate = |step: u32, count: u32| {
        let exact = signed(step, count - 1);
        let reach = if jitter { 1.0 / (count - 1).max(1) as f32 } else { 0.0 };
        let low = (exact - reach).max(-1.0);
        let high = (exact + reach).min(1.0);
        low + (high - low) * random()
    };
    for z in 0..counts[2] {
        for y in 0..counts[1] {
            for x in 0..counts[0] {
                let position = vec3(coordinate(x, counts[0]), coordinate(y, counts[1]), coordinate(z, counts[2]));
                mesh.indices.push(mesh.positions.len() as u32);
                mesh.positions.push(position);
                mesh.uvs.push((position + 1.0) / 2.0);
            }
        }
    }
    mesh
}

/// How far `step` is along `steps`, from -1 to 1. With no steps, it is in the middle.
fn signed(step: u32, steps: u32) -> f32 {
    (2.0 * step as f32 - steps as f32) / steps.max(1) as f32
}
