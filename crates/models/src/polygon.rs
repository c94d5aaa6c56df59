//! Cutting a polygon into triangles: a fan if it is convex, else by clipping ears.
//!
//! The `earcut` crate does the same, but takes quadratic time or worse on an outline that crosses itself.
//! Here a polygon has an allowance of work in proportion to its corners, and what is left after that is fanned.

use glam::{DVec2, DVec3, Vec3};

/// Tests of a point against an ear, for each corner. It is enough for any outline of some thousand corners, and
/// for far longer ones unless they are spirals or the like.
const WORK_PER_CORNER: usize = 2000;

/// Cuts polygons, reusing its lists from one to the next.
#[derive(Default)]
pub struct Cutter {
    /// The corners in the polygon's plane, counter-clockwise.
    points: Vec<DVec2>,
    /// The corners before and after each one, among those not yet clipped. A clipped corner has itself.
    neighbours: Vec<[usize; 2]>,
    /// The corners that are not convex, by x and by y. Only they can lie in an ear.
    dents: [Vec<usize>; 2],
    work_left: usize,
    triangles: Vec<[usize; 3]>,
}

impl Cutter {
    /// Triangles that cover the polygon and turn as it does, as places in `outline`, which has three or more.
    pub fn cut(&mut self, outline: impl Iterator<Item = Vec3> + Clone) -> &[[usize; 3]] {
        self.flatten(outline.map(Vec3::as_dvec3));
        let count = self.points.len();
        self.neighbours.clear();
        self.neighbours.push([count - 1, 1]);
        self.neighbours.extend((1..count - 1).map(|corner| [corner - 1, corner + 1]));
        self.neighbours.push([count - 2, 0]);
        self.triangles.clear();
        self.work_left = WORK_PER_CORNER * count;
        let convex = (0..count).all(|corner| self.turn(corner) > 0.0);
        let hub = if convex { 0 } else { self.clip_ears() };
        let mut corner = self.neighbours[hub][1];
        while self.neighbours[corner][1] != hub {
            self.triangles.push([hub, corner, self.neighbours[corner][1]]);
            corner = self.neighbours[corner][1];
        }
        &self.triangles
    }

    /// Whether the last polygon used up its allowance, so that its triangles may stray outside it.
    pub fn gave_up(&self) -> bool {
        self.work_left == 0
    }

    /// Drops the coordinate along which the polygon faces most. That is exact, so straight runs stay straight.
    fn flatten(&mut self, outline: impl Iterator<Item = DVec3> + Clone) {
        let origin = outline.clone().next().unwrap_or_default();
        let spokes = outline.map(|point| point - origin);
        let normal: DVec3 = spokes.clone().zip(spokes.clone().skip(1)).map(|(a, b)| a.cross(b)).sum();
        let axis = normal.abs().max_position();
        let mirror = normal[axis].signum();
        self.points.clear();
        self.points.extend(spokes.map(|spoke| DVec2::new(spoke[(axis + 1) % 3] * mirror, spoke[(axis + 2) % 3])));
    }

    /// The corner between its neighbours.
    fn ear(&self, corner: usize) -> [usize; 3] {
        [self.neighbours[corner][0], corner, self.neighbours[corner][1]]
    }

    /// Positive where the outline turns left.
    fn turn(&self, corner: usize) -> f64 {
        let [a, b, c] = self.ear(corner).map(|corner| self.points[corner]);
        (b - a).perp_dot(c - b)
    }

    /// Clips ears until a triangle is left, or no ear, or no allowance. Returns a corner of what is left.
    fn clip_ears(&mut self) -> usize {
        let mut left = self.points.len();
        for axis in 0..2 {
            let mut dents = std::mem::take(&mut self.dents[axis]);
            dents.clear();
            dents.extend((0..left).filter(|&corner| self.turn(corner) <= 0.0));
            dents.sort_by(|&a, &b| self.points[a][axis].total_cmp(&self.points[b][axis]));
            self.dents[axis] = dents;
        }
        let mut corner = 1;
        let mut misses = 0;
        while left > 3 && misses < left && self.work_left > 0 {
            self.work_left -= 1;
            let [before, _, after] = self.ear(corner);
            if self.is_needless(corner) || self.is_ear(corner) {
                self.triangles.push(self.ear(corner));
                self.neighbours[before][1] = after;
                self.neighbours[after][0] = before;
                self.neighbours[corner] = [corner; 2];
                left -= 1;
                misses = 0;
                // Skipping a corner keeps the ears small, where going straight on would fan out from `before`.
                corner = self.neighbours[after][1];
            } else {
                corner = after;
                misses += 1;
            }
        }
        corner
    }

    /// Whether the corner repeats a neighbour, or is the tip of a spike without width.
    fn is_needless(&self, corner: usize) -> bool {
        let [a, b, c] = self.ear(corner).map(|corner| self.points[corner]);
        self.turn(corner) == 0.0 && (b - a).dot(c - b) <= 0.0
    }

    fn is_ear(&mut self, corner: usize) -> bool {
        if self.turn(corner) <= 0.0 {
            return false;
        }
        let [a, b, c] = self.ear(corner).map(|corner| self.points[corner]);
        let low = a.min(b).min(c);
        let high = a.max(b).max(c);
        let [by_x, by_y] = [0, 1].map(|axis| {
            let dents = &self.dents[axis];
            let start = dents.partition_point(|&dent| self.points[dent][axis] < low[axis]);
            &dents[start..dents.partition_point(|&dent| self.points[dent][axis] <= high[axis])]
        });
        let near = if by_x.len() < by_y.len() { by_x } else { by_y };
        let blocker = near.iter().position(|&dent| {
            let point = self.points[dent];
            let left_of = |from: DVec2, to: DVec2| (to - from).perp_dot(point - from) >= 0.0;
            // An outline that bridges to a hole passes the ear's own corners twice.
            left_of(c, a)
                && left_of(a, b)
                && left_of(b, c)
                && self.neighbours[dent][0] != dent
                && ![a, b, c].contains(&point)
        });
        self.work_left = self.work_left.saturating_sub(blocker.unwrap_or(near.len()));
        blocker.is_none()
    }
}
