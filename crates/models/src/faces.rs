//! From a file's faces to the triangles that are worth drawing.

use crate::corners::{Corner, Corners, POSITION};
use crate::normals::area_normal;
use crate::polygon::Cutter;
use glam::{DVec3, Vec3};

/// Adds a face with any number of corners, and returns the warning that it earns, if any.
#[inline]
pub fn add_face(
    triangles: &mut Corners,
    corners: &[Corner],
    positions: &[Vec3],
    cutter: &mut Cutter,
) -> Option<&'static str> {
    match *corners {
        [] | [_] | [_, _] => return Some("a face with fewer than three corners is left out"),
        [a, b, c] => add_triangle(triangles, [a, b, c], positions),
        _ => {
            for triangle in cutter.cut(corners.iter().map(|corner| positions[corner[POSITION] as usize])) {
                add_triangle(triangles, triangle.map(|place| corners[place]), positions);
            }
            if cutter.gave_up() {
                return Some("this polygon is too intricate to be cut into triangles exactly");
            }
        }
    }
    None
}

/// Adds a strip, in which each corner makes a triangle with the two before it.
pub fn add_strip(triangles: &mut Corners, corners: &[Corner], positions: &[Vec3]) {
    for (place, &[a, b, c]) in corners.array_windows().enumerate() {
        add_triangle(triangles, if place % 2 == 0 { [a, b, c] } else { [a, c, b] }, positions);
    }
}

/// A triangle without area is left out: it would not be seen, yet would widen the model's bounds.
#[inline]
pub fn add_triangle(triangles: &mut Corners, [a, b, c]: [Corner; 3], positions: &[Vec3]) {
    if area_normal(positions, [a[POSITION], b[POSITION], c[POSITION]]) != DVec3::ZERO {
        triangles.push(a);
        triangles.push(b);
        triangles.push(c);
    }
}
