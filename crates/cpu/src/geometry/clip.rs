//! Clips primitives to the near and far planes, to the guard band, and by `gl_ClipDistance`.
//!
//! It works in doubles, since a huge floor's corners are many digits away from its part on screen. An edge
//! is always cut from its inside end, so the two triangles that share it get the same new vertex.

use super::vertices::Vertices;
use glam::{DVec3, DVec4};
use shadelab_glsl::Interpolation;

/// A point of the primitive.
#[derive(Clone, Copy)]
struct Point {
    clip: DVec4,
    /// How much of each of the primitive's corners it is.
    weights: DVec3,
}

impl Point {
    fn corner(vertices: &Vertices, corners: &[u32], index: usize) -> Self {
        Self { clip: vertices.clip(corners[index]).as_dvec4(), weights: DVec3::AXES[index] }
    }

    /// Where the way from here, inside the plane, to `outside` crosses it.
    fn cut(self, outside: Self, plane: Plane) -> Self {
        let share = plane.distance(self) / (plane.distance(self) - plane.distance(outside));
        Self {
            clip: self.clip + (outside.clip - self.clip) * share,
            weights: self.weights + (outside.weights - self.weights) * share,
        }
    }

    /// Stores it as a vertex. What is not interpolated comes from the last corner.
    fn store(self, vertices: &mut Vertices, corners: &[u32]) -> u32 {
        let vertex = vertices.copy_to(corners[corners.len() - 1], self.clip.as_vec4());
        for (index, interpolation) in
            vertices.pipeline.carried.values.iter().enumerate().filter(|(_, kind)| **kind != Interpolation::Flat)
        {
            let mut sum = 0.0;
            for (&corner, weight) in corners.iter().zip(self.weights.to_array()).filter(|(_, weight)| *weight != 0.0) {
                let on_screen = if *interpolation == Interpolation::Smooth {
                    1.0
                } else {
                    f64::from(vertices.clip(corner).w) / self.clip.w
                };
                sum += f64::from(f32::from_bits(*vertices.carried(corner, index))) * weight * on_screen;
            }
            *vertices.carried(vertex, index) = (sum as f32).to_bits();
        }
        vertex
    }
}

/// A boundary that is positive on its inside.
#[derive(Clone, Copy)]
enum Plane {
    /// A side of the view, in clip coordinates.
    View(DVec4),
    /// One of the shader's own, as the distance of each of the primitive's corners.
    User(DVec3),
}

impl Plane {
    fn distance(self, point: Point) -> f64 {
        match self {
            Self::View(plane) => plane.dot(point.clip),
            Self::User(distances) => distances.dot(point.weights),
        }
    }
}

fn planes(vertices: &mut Vertices, corners: &[u32]) -> Vec<Plane> {
    let [x, y] = vertices.guard().map(f64::from);
    let sides = [
        [0.0, 0.0, 1.0, 1.0],
        [0.0, 0.0, -1.0, 1.0],
        [1.0, 0.0, 0.0, x],
        [-1.0, 0.0, 0.0, x],
        [0.0, 1.0, 0.0, y],
        [0.0, -1.0, 0.0, y],
    ];
    let mut planes = Vec::from_iter(sides.map(|side| Plane::View(side.into())));
    for &index in &vertices.pipeline.carried.clip_distances {
        let mut distances = DVec3::ZERO;
        for (axis, &corner) in corners.iter().enumerate() {
            distances[axis] = f32::from_bits(*vertices.carried(corner, index)).clamp(f32::MIN, f32::MAX).into();
        }
        planes.push(Plane::User(distances));
    }
    planes
}

/// Whether nothing is left of the points: they are all outside one plane, or one is not a number.
fn is_gone(points: &[Point], planes: &[Plane]) -> bool {
    let is_outside = |plane: &Plane, point: &Point| plane.distance(*point) < 0.0 || plane.distance(*point).is_nan();
    points.iter().any(|point| !point.clip.is_finite())
        || planes.iter().any(|plane| points.iter().all(|point| is_outside(plane, point)))
}

pub(super) fn triangle(vertices: &mut Vertices, corners: [u32; 3], emit: &mut impl FnMut([u32; 3])) {
    if corners.iter().all(|&corner| vertices.is_inside(corner)) {
        return emit(corners);
    }
    let points = [0, 1, 2].map(|index| Point::corner(vertices, &corners, index));
    let planes = planes(vertices, &corners);
    if is_gone(&points, &planes) {
        return;
    }
    let mut polygon = points.to_vec();
    for plane in planes {
        let whole = std::mem::take(&mut polygon);
        for (&from, &to) in whole.iter().zip(whole.iter().cycle().skip(1)) {
            match (plane.distance(from) >= 0.0, plane.distance(to) >= 0.0) {
                (true, true) => polygon.push(from),
                (true, false) => polygon.extend([from, from.cut(to, plane)]),
                (false, true) => polygon.push(to.cut(from, plane)),
                (false, false) => {}
            }
        }
    }
    if polygon.iter().all(|point| point.clip.w > 0.0) {
        let fan = Vec::from_iter(polygon.iter().map(|point| point.store(vertices, &corners)));
        for pair in fan.windows(2).skip(1) {
            emit([fan[0], pair[0], pair[1]]);
        }
    }
}

/// The ends of what is left of a line.
pub(super) fn line(vertices: &mut Vertices, ends: [u32; 2]) -> Option<[u32; 2]> {
    if ends.iter().all(|&end| vertices.is_inside(end)) {
        return Some(ends);
    }
    let mut points = [0, 1].map(|index| Point::corner(vertices, &ends, index));
    for plane in planes(vertices, &ends) {
        if is_gone(&points, &[plane]) {
            return None;
        }
        if let Some(outside) = points.iter().position(|&point| plane.distance(point) < 0.0) {
            points[outside] = points[1 - outside].cut(points[outside], plane);
        }
    }
    points.iter().all(|point| point.clip.w > 0.0).then(|| points.map(|point| point.store(vertices, &ends)))
}
