//! Turns points and lines into two triangles each, which cover the samples that OpenGL's rules give them.

use super::clip;
use super::vertices::{Quad, Vertices};
use crate::grid::SUBPIXELS;
use crate::prepared::Prepared;
use glam::DVec2;

/// Pixels. Drivers stop here too.
const WIDEST: f32 = 255.0;

fn position(window: Quad) -> DVec2 {
    DVec2::new(f64::from(window[0] as i32), f64::from(window[1] as i32)) / f64::from(SUBPIXELS)
}

/// A copy of a vertex at another place in the window.
fn moved(vertices: &mut Vertices, vertex: u32, to: DVec2) -> u32 {
    let [_, _, depth, scale] = vertices.window(vertex);
    let to = (to * f64::from(SUBPIXELS)).round().as_ivec2();
    vertices.copy(vertex, [to.x as u32, to.y as u32, depth, scale])
}

pub(super) fn point(vertices: &mut Vertices, vertex: u32, draw: &Prepared, emit: &mut impl FnMut([u32; 3])) {
    if !vertices.is_inside(vertex) {
        return;
    }
    let size = Some(vertices.point_size(vertex)).filter(|&size| size > 0.0).unwrap_or(draw.draw.state.point_size);
    let centre = position(vertices.window(vertex));
    let size = f64::from(size.clamp(1.0, WIDEST));
    let [a, b, c, d] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|[x, y]| {
        let corner = moved(vertices, vertex, centre + DVec2::new(x - 0.5, y - 0.5) * size);
        // gl_PointCoord starts at the top left.
        for (index, value) in draw.pipeline.carried.point_coord.into_iter().zip([x, 1.0 - y]) {
            if let Some(index) = index {
                *vertices.carried(corner, index) = (value as f32).to_bits();
            }
        }
        corner
    });
    emit([a, b, c]);
    emit([a, c, d]);
}

pub(super) fn line(vertices: &mut Vertices, ends: [u32; 2], draw: &Prepared, emit: &mut impl FnMut([u32; 3])) {
    let Some(ends) = clip::line(vertices, ends) else { return };
    let mut points = ends.map(|end| position(vertices.window(end)));
    let along = points[1] - points[0];
    let width = f64::from(draw.draw.state.line_width.clamp(1.0, WIDEST));
    let Some(direction) = along.try_normalize() else { return };
    let mut left = direction.perp() * width / 2.0;
    if vertices.grid.samples == 1 {
        // Without multisampling, a line is as thick along the minor axis as its width says, and it draws
        // the pixels whose diamond it leaves. So an end inside a diamond moves back to before its centre.
        let major =
            if along.x.abs() >= along.y.abs() { DVec2::X * along.x.signum() } else { DVec2::Y * along.y.signum() };
        left = major.perp() * width.round() / 2.0;
        for point in &mut points {
            let from_centre = *point - (point.floor() + 0.5);
            if from_centre.abs().element_sum() < 0.5 && from_centre.dot(major) >= 0.0 {
                *point -= along * (from_centre.dot(major) + 1.0 / 64.0) / along.dot(major);
            }
        }
    }
    let [a, b, c, d] = [(0, -left), (1, -left), (1, left), (0, left)]
        .map(|(end, side)| moved(vertices, ends[end], points[end] + side));
    // Both triangles end on the line's last vertex, which gives the values that are not interpolated.
    emit([d, a, b]);
    emit([d, b, c]);
}
