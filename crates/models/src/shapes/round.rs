//! Surfaces of revolution. Each is a profile swept about Y, with s = 0 at -X and 0.25 at +Z. Angles are whole
//! fractions of a turn, so that the two sides of a seam, and all vertices at a pole, coincide exactly.

use super::{Vertex, add_grid, fraction};
use glam::{Vec2, Vec3, vec2, vec3};
use shadelab_frame::Mesh;

/// A sphere with its poles on Y, in `segments` slices and stacks. t runs from the south pole to the north.
pub fn sphere(radius: f32, segments: [u32; 2]) -> Mesh {
    let [slices, stacks] = segments;
    // The slices are counted from -Z but the texture starts at -X, so its seam is the meridian nearest there.
    // Unless that is a whole number of slices on, s overshoots 0 or 1 by up to half a slice.
    let seam = (slices + 2) / 4;
    let mut mesh = Mesh::default();
    let mut tangents = Vec::new();
    let mut bitangents = Vec::new();
    add_grid(&mut mesh, segments, |[column, row]| {
        let outward = -meridian(seam + column, slices, Vec3::Z);
        let from_south = circle(row, 2 * stacks);
        let normal = outward * from_south.y - Vec3::Y * from_south.x;
        tangents.push(Vec3::Y.cross(outward).extend(1.0));
        bitangents.push(outward * from_south.x + Vec3::Y * from_south.y);
        let s = fraction(seam + column, slices) - 0.25;
        Vertex { position: normal * radius.abs(), normal, uv: vec3(s, fraction(row, stacks), 0.0) }
    });
    for stack in mesh.indices.chunks_mut(6 * slices as usize) {
        stack.rotate_right(6 * seam as usize);
    }
    Mesh { tangents, bitangents, ..mesh }
}

/// A tube of radius `tube` round a circle of radius `ring` in XZ. `segments` counts the sides of the tube and
/// the rings along it; s runs along it, and t round it from the inside.
pub fn torus(ring: f32, tube: f32, segments: [u32; 2]) -> Mesh {
    let [sides, rings] = segments;
    let mut mesh = Mesh::default();
    sweep(&mut mesh, [rings, sides], |side| {
        let normal = -circle(side, sides);
        [vec2(ring, 0.0) + normal * tube, normal]
    });
    mesh
}

/// A capped cylinder from y = 0 to `height`, in `segments` slices and stacks.
pub fn cylinder(radius: f32, height: f32, segments: [u32; 2]) -> Mesh {
    let mut mesh = Mesh::default();
    add_band(&mut mesh, vec2(radius, 0.0), vec2(radius, height), segments);
    add_cap(&mut mesh, vec2(radius, 0.0), -1.0, segments[0]);
    add_cap(&mut mesh, vec2(radius, height), 1.0, segments[0]);
    mesh
}

/// A cone with its base at y = 0 and its tip at `height`, in `segments` slices and stacks.
pub fn cone(radius: f32, height: f32, segments: [u32; 2]) -> Mesh {
    let mut mesh = Mesh::default();
    add_band(&mut mesh, vec2(radius, 0.0), vec2(0.0, height), segments);
    add_cap(&mut mesh, vec2(radius, 0.0), -1.0, segments[0]);
    mesh
}

/// The unit disk in XY, facing +Z, cut out of the texture.
pub fn disk() -> Mesh {
    let mut mesh = Mesh::default();
    add_cap(&mut mesh, Vec2::X, 1.0, 64);
    turned(mesh, |v| vec3(v.x, -v.z, v.y))
}

/// An arrow along X from 0 to 1, in about `slices` pieces along its length so that a shader can bend it. s is x,
/// and t runs round it.
pub fn arrow(slices: u32) -> Mesh {
    const AROUND: u32 = 24;
    const NECK: f32 = 0.75;
    let shaft = vec2(0.04, NECK);
    let head = vec2(0.1, NECK);
    let head_slices = (slices / 4).max(1);
    let mut mesh = Mesh::default();
    add_cap(&mut mesh, shaft.with_y(0.0), -1.0, AROUND);
    add_band(&mut mesh, shaft.with_y(0.0), shaft, [AROUND, slices.saturating_sub(head_slices).max(1)]);
    add_band(&mut mesh, shaft, head, [AROUND, 1]);
    add_band(&mut mesh, head, Vec2::Y, [AROUND, head_slices]);
    for (uv, position) in mesh.uvs.iter_mut().zip(&mesh.positions) {
        *uv = vec3(position.y, uv.x, 0.0);
    }
    turned(mesh, |v| vec3(v.y, -v.x, v.z))
}

/// The cosine and sine of `step / steps` of a turn, exact at each quarter.
fn circle(step: u32, steps: u32) -> Vec2 {
    let quarters = 4 * u64::from(step);
    let steps = u64::from(steps);
    let (sin, cos) = libm::sincos((quarters % steps) as f64 / steps as f64 * std::f64::consts::FRAC_PI_2);
    (0..quarters / steps % 4).fold(vec2(cos as f32, sin as f32), |point, _| point.perp())
}

/// The level direction `start`, turned counter-clockwise about Y by `step / steps` of a turn.
fn meridian(step: u32, steps: u32, start: Vec3) -> Vec3 {
    let turn = circle(step, steps);
    start * turn.x + Vec3::Y.cross(start) * turn.y
}

/// Sweeps a profile about Y. For each row, `profile` gives the position and the normal as (outward, up).
fn sweep(mesh: &mut Mesh, [columns, rows]: [u32; 2], profile: impl Fn(u32) -> [Vec2; 2]) {
    add_grid(mesh, [columns, rows], |[column, row]| {
        let outward = meridian(column, columns, Vec3::NEG_X);
        let [position, normal] = profile(row).map(|v| outward * v.x + Vec3::Y * v.y);
        Vertex { position, normal, uv: vec3(fraction(column, columns), fraction(row, rows), 0.0) }
    });
}

/// Sweeps a straight line, which has the outside on its right.
fn add_band(mesh: &mut Mesh, from: Vec2, to: Vec2, segments: [u32; 2]) {
    let normal = (from - to).perp().normalize_or(Vec2::X);
    sweep(mesh, segments, |row| {
        let along = fraction(row, segments[1]);
        [if row == segments[1] { to } else { from + (to - from) * along }, normal]
    });
}

/// Adds the level disk whose edge passes through `rim`, facing up if `facing` is 1 and down if it is -1.
fn add_cap(mesh: &mut Mesh, rim: Vec2, facing: f32, slices: u32) {
    let centre = mesh.positions.len() as u32;
    let spokes = (0..slices).map(|slice| meridian(slice, slices, Vec3::NEG_X));
    for spoke in [Vec3::ZERO].into_iter().chain(spokes) {
        mesh.positions.push(spoke * rim.x + Vec3::Y * rim.y);
        mesh.normals.push(Vec3::Y * facing);
        mesh.uvs.push(vec3(1.0 + spoke.x, 1.0 - spoke.z * facing, 0.0) / 2.0);
    }
    for slice in 0..slices {
        let here = centre + 1 + slice;
        let next = centre + 1 + (slice + 1) % slices;
        mesh.indices.extend(if facing > 0.0 { [centre, here, next] } else { [centre, next, here] });
    }
}

fn turned(mut mesh: Mesh, turn: impl Fn(Vec3) -> Vec3) -> Mesh {
    for vector in mesh.positions.iter_mut().chain(&mut mesh.normals) {
        *vector = turn(*vector);
    }
    mesh
}
