//! Martin Newell's teapot, from its Bezier patches. They are evaluated in `f64` and symmetrically, so that two
//! patches agree on the vertices of their common edge whichever way each runs along it.

use super::{Vertex, add_grid, fraction};
use glam::{DVec3, dvec3, vec3};
use shadelab_frame::Mesh;

/// Four rows of four control points.
type Patch = [[DVec3; 4]; 4];

/// The teapot as GLUT places it at size 1: Y up and the spout toward +X. Each of the 32 patches has `segments`
/// cells, and the whole texture.
pub fn teapot(segments: [u32; 2]) -> Mesh {
    let mut mesh = Mesh::default();
    for patch in control_points().as_chunks().0.as_chunks().0 {
        add_grid(&mut mesh, segments, |[column, row]| {
            let u = shares(column, segments[0]);
            let v = shares(row, segments[1]);
            Vertex {
                position: point(patch.map(|row| point(row, u)), v).as_vec3(),
                normal: normal(patch, u, v).as_vec3(),
                uv: vec3(1.0 - fraction(column, segments[0]), 1.0 - fraction(row, segments[1]), 0.0),
            }
        });
    }
    mesh
}

fn control_points() -> Vec<DVec3> {
    let lines = include_str!("../../data/teapot.txt").lines().filter(|line| !line.starts_with('#'));
    let words = lines.flat_map(str::split_whitespace);
    let numbers: Vec<f64> = words.map(|word| word.parse().expect("the teapot's data are numbers")).collect();
    numbers.as_chunks().0.iter().map(|&[x, y, z]| dvec3(x, z - 1.5, -y) / 2.0).collect()
}

/// 1 - t and t, for t = `step / steps`.
fn shares(step: u32, steps: u32) -> [f64; 2] {
    [steps - step, step].map(|share| f64::from(share) / f64::from(steps))
}

/// A point of a cubic Bezier curve.
fn point([a, b, c, d]: [DVec3; 4], [s, t]: [f64; 2]) -> DVec3 {
    (a * (s * s * s) + d * (t * t * t)) + (b * s + c * t) * (3.0 * (s * t))
}

/// A third of the curve's derivative there.
fn slope([a, b, c, d]: [DVec3; 4], [s, t]: [f64; 2]) -> DVec3 {
    (b - a) * (s * s) + (c - b) * (2.0 * s * t) + (d - c) * (t * t)
}

fn normal(patch: &Patch, u: [f64; 2], v: [f64; 2]) -> DVec3 {
    let at = |v| point(patch.map(|row| slope(row, u)), v).cross(slope(patch.map(|row| point(row, u)), v));
    // At the middle of the lid and of the bottom, a patch's first row is one point and has no slope. The normal
    // there is the limit of those nearby.
    at(v).try_normalize().unwrap_or_else(|| at([1.0 - 1e-9, 1e-9]).normalize())
}
