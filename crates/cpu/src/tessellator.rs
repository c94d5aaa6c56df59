//! Cuts a patch's domain into primitives, by section 11.2.2 of the OpenGL 4.6 specification.
//!
//! That leaves the diagonals open, and where fractional spacing puts its two short segments. Both are as in
//! Direct3D 11, which GPUs and Mesa follow.

use shadelab_glsl::spirv::{ExecutionMode, Module};

const MOST_SEGMENTS: f32 = 64.0;

#[derive(Clone, Copy, PartialEq)]
enum Domain {
    Triangles,
    Quads,
    Isolines,
}

#[derive(Clone, Copy, PartialEq)]
enum Spacing {
    Equal,
    FractionalEven,
    FractionalOdd,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Tessellator {
    domain: Domain,
    spacing: Spacing,
    is_clockwise: bool,
    makes_points: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Levels {
    pub outer: [f32; 4],
    pub inner: [f32; 2],
}

/// A patch's vertices as `gl_TessCoord`, and its primitives as indices among them.
#[derive(Default)]
pub(crate) struct Pattern {
    pub points: Vec<[f32; 3]>,
    pub indices: Vec<u32>,
}

/// The way from 0 to 1, cut into segments.
#[derive(Clone, Copy)]
struct Cut {
    level: f32,
    segments: usize,
}

impl Cut {
    fn new(level: f32, spacing: Spacing) -> Self {
        let within = |least: f32, most: f32| if level > least { level.min(most) } else { least };
        match spacing {
            Spacing::Equal => {
                let level = within(1.0, MOST_SEGMENTS).ceil();
                Self { level, segments: level as usize }
            }
            Spacing::FractionalEven => {
                let level = within(2.0, MOST_SEGMENTS);
                Self { level, segments: (level.ceil() as usize).next_multiple_of(2) }
            }
            Spacing::FractionalOdd => {
                let level = within(1.0, MOST_SEGMENTS - 1.0);
                Self { level, segments: level.ceil() as usize | 1 }
            }
        }
    }

    /// Where a point is. It has 16 bits, so that an edge is cut alike from both its ends.
    fn at(self, point: usize) -> f32 {
        let Self { level, segments } = self;
        if 2 * point >= segments {
            return if 2 * point == segments { 0.5 } else { 1.0 - self.at(segments - point) };
        }
        let mut place = point as f32 / segments as f32;
        if level < segments as f32 {
            // The points slide from where they are with two segments fewer, when two pairs of them coincide.
            let fewer = segments - 2;
            let half = fewer / 2;
            let split = if half == 0 { 0 } else { 2 * (half - (1 << half.ilog2())) + 1 };
            let before = (point - usize::from(point > split)) as f32 / fewer as f32;
            place = before + (place - before) * (level - fewer as f32) / 2.0;
        }
        (place * 65536.0).round() / 65536.0
    }
}

/// One side of a ring: each vertex's index, and how far along the side it is.
type Side = Vec<(u32, f32)>;

impl Pattern {
    fn add(&mut self, point: [f32; 3]) -> u32 {
        self.points.push(point);
        self.points.len() as u32 - 1
    }

    /// Adds a ring that runs counter-clockwise, `inset` points in from the ends of each cut.
    fn ring<const SIDES: usize>(
        &mut self,
        cuts: [Cut; SIDES],
        inset: usize,
        place: impl Fn(usize, f32) -> [f32; 3],
    ) -> [Side; SIDES] {
        let first = self.points.len() as u32;
        std::array::from_fn(|side| {
            let cut = cuts[side];
            let last = cut.segments - inset;
            let mut vertices =
                Side::from_iter((inset..last).map(|point| (self.add(place(side, cut.at(point))), cut.at(point))));
            vertices.push((if side + 1 == SIDES { first } else { self.points.len() as u32 }, cut.at(last)));
            vertices
        })
    }

    /// Fills the strip between a side and the one inside it.
    fn stitch(&mut self, mut outer: &[(u32, f32)], mut inner: &[(u32, f32)]) {
        let middle = |side: &[(u32, f32)]| side.get(1).map_or(f32::INFINITY, |next| side[0].1.midpoint(next.1));
        while outer.len() > 1 || inner.len() > 1 {
            // Where the two are level, the diagonal points to the patch's centre.
            if middle(outer) < middle(inner) || (middle(outer) == middle(inner) && middle(outer) > 0.5) {
                self.indices.extend([outer[0].0, outer[1].0, inner[0].0]);
                outer = &outer[1..];
            } else {
                self.indices.extend([outer[0].0, inner[1].0, inner[0].0]);
                inner = &inner[1..];
            }
        }
    }

    fn triangles(&mut self, outer: [Cut; 4], inner: Cut) {
        let place = |side: usize, along: f32, depth: f32| {
            let mut point = [1.0 - along - depth / 2.0, along - depth / 2.0, depth];
            point.rotate_right(side);
            point
        };
        let mut sides = self.ring([outer[2], outer[0], outer[1]], 0, |side, along| place(side, along, 0.0));
        for inset in 1..=inner.segments / 2 {
            let next = if 2 * inset == inner.segments {
                let centre = self.add([1.0 / 3.0; 3]);
                std::array::from_fn(|_| vec![(centre, 0.5)])
            } else {
                self.ring([inner; 3], inset, |side, along| place(side, along, inner.at(inset) * (2.0 / 3.0)))
            };
            for (outer, inner) in sides.iter().zip(&next) {
                self.stitch(outer, inner);
            }
            sides = next;
        }
        if inner.segments % 2 == 1 {
            self.indices.extend(sides.map(|side| side[0].0));
        }
    }

    fn quads(&mut self, outer: [Cut; 4], [across, up]: [Cut; 2]) {
        let place = |side: usize, along: f32| {
            [[along, 0.0, 0.0], [1.0, along, 0.0], [1.0 - along, 1.0, 0.0], [0.0, 1.0 - along, 0.0]][side]
        };
        let sides = self.ring([outer[1], outer[2], outer[3], outer[0]], 0, place);
        if across.segments == 1 {
            return self.indices.extend([0, 1, 2, 0, 2, 3]);
        }
        let first = self.points.len();
        let [columns, rows] = [across.segments - 1, up.segments - 1];
        let index = |column: usize, row: usize| (first + (row - 1) * columns + column - 1) as u32;
        for row in 1..=rows {
            for column in 1..=columns {
                self.add([across.at(column), up.at(row), 0.0]);
                if row < rows && column < columns {
                    let [a, b, c, d] = [
                        index(column, row),
                        index(column + 1, row),
                        index(column + 1, row + 1),
                        index(column, row + 1),
                    ];
                    let rises = (2 * column <= columns) == (2 * row <= rows);
                    self.indices.extend(if rises { [a, b, c, a, c, d] } else { [a, b, d, b, c, d] });
                }
            }
        }
        let inside: [Side; 4] = [
            (1..=columns).map(|step| (index(step, 1), across.at(step))).collect(),
            (1..=rows).map(|step| (index(columns, step), up.at(step))).collect(),
            (1..=columns).map(|step| (index(columns + 1 - step, rows), across.at(step))).collect(),
            (1..=rows).map(|step| (index(1, rows + 1 - step), up.at(step))).collect(),
        ];
        for (outer, inner) in sides.iter().zip(&inside) {
            self.stitch(outer, inner);
        }
    }

    fn isolines(&mut self, lines: Cut, along: Cut) {
        for line in 0..lines.segments {
            for point in 0..=along.segments {
                let index = self.add([along.at(point), lines.at(line), 0.0]);
                if point > 0 {
                    self.indices.extend([index - 1, index]);
                }
            }
        }
    }
}

impl Tessellator {
    /// What an evaluation shader's `layout` asks for.
    pub fn of(module: &Module) -> Self {
        let has = |mode| module.mode(mode).is_some();
        let domains = [(ExecutionMode::Quads, Domain::Quads), (ExecutionMode::Isolines, Domain::Isolines)];
        let spacings = [
            (ExecutionMode::SpacingFractionalEven, Spacing::FractionalEven),
            (ExecutionMode::SpacingFractionalOdd, Spacing::FractionalOdd),
        ];
        Self {
            domain: domains.into_iter().find(|&(mode, _)| has(mode)).map_or(Domain::Triangles, |(_, domain)| domain),
            spacing: spacings.into_iter().find(|&(mode, _)| has(mode)).map_or(Spacing::Equal, |(_, spacing)| spacing),
            is_clockwise: has(ExecutionMode::VertexOrderCw),
            makes_points: has(ExecutionMode::PointMode),
        }
    }

    /// The corners of the primitives that it makes.
    pub fn corners(self) -> usize {
        match self.domain {
            _ if self.makes_points => 1,
            Domain::Isolines => 2,
            _ => 3,
        }
    }

    pub fn run(self, levels: Levels) -> Pattern {
        let mut pattern = Pattern::default();
        let (outer_count, inner_count) = match self.domain {
            Domain::Triangles => (3, 1),
            Domain::Quads => (4, 2),
            Domain::Isolines => (2, 0),
        };
        if !levels.outer[..outer_count].iter().all(|&level| level > 0.0) {
            return pattern;
        }
        let outer = levels.outer.map(|level| Cut::new(level, self.spacing));
        let mut inner = levels.inner.map(|level| Cut::new(level, self.spacing));
        // Once anything is cut there has to be an inside, so an inner level of 1 counts as a little more.
        if outer[..outer_count].iter().chain(&inner[..inner_count]).any(|cut| cut.segments > 1) {
            inner = inner.map(|cut| if cut.segments == 1 { Cut::new(1f32.next_up(), self.spacing) } else { cut });
        }
        match self.domain {
            Domain::Triangles => pattern.triangles(outer, inner[0]),
            Domain::Quads => pattern.quads(outer, inner),
            Domain::Isolines => pattern.isolines(Cut::new(levels.outer[0], Spacing::Equal), outer[1]),
        }
        if self.makes_points {
            pattern.indices = (0..pattern.points.len() as u32).collect();
        } else if self.is_clockwise && self.domain != Domain::Isolines {
            for triangle in pattern.indices.as_chunks_mut::<3>().0 {
                triangle.swap(1, 2);
            }
        }
        pattern
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(domain: Domain, spacing: Spacing, outer: [f32; 4], inner: [f32; 2]) -> Pattern {
        Tessellator { domain, spacing, is_clockwise: false, makes_points: false }.run(Levels { outer, inner })
    }

    #[test]
    fn triangles_run_counter_clockwise_and_fill_the_domain_once() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..600 {
            let mut level = || if random.u8(..4) == 0 { 1.0 } else { 0.5 + random.f32() * 12.0 };
            let (domain, whole) = [(Domain::Triangles, 0.5), (Domain::Quads, 1.0)][round % 2];
            let spacing = [Spacing::Equal, Spacing::FractionalEven, Spacing::FractionalOdd][round % 3];
            let Pattern { points, indices } =
                pattern(domain, spacing, [(); 4].map(|()| level()), [(); 2].map(|()| level()));
            let mut sum = 0.0;
            for triangle in indices.as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|index| glam::Vec2::from_slice(&points[index as usize]));
                let area = (b - a).perp_dot(c - a) / 2.0;
                assert!(area > -1e-6, "round {round}");
                sum += area;
            }
            assert!((sum - whole).abs() < 1e-4, "round {round}: {sum}");
        }
    }

    #[test]
    fn each_outer_level_cuts_its_own_edge() {
        let count = |pattern: &Pattern, axis: usize, at: f32| {
            pattern.points.iter().filter(|point| point[axis] == at).count() - 1
        };
        let triangles = pattern(Domain::Triangles, Spacing::Equal, [2.0, 2.1, 5.0, 0.0], [3.0, 0.0]);
        assert_eq!([0, 1, 2].map(|axis| count(&triangles, axis, 0.0)), [2, 3, 5]);
        let quads = pattern(Domain::Quads, Spacing::FractionalOdd, [1.0, 2.0, 4.5, 99.0], [3.0, 3.0]);
        assert_eq!([(0, 0.0), (1, 0.0), (0, 1.0), (1, 1.0)].map(|(axis, at)| count(&quads, axis, at)), [1, 3, 5, 63]);
        assert_eq!(
            pattern(Domain::Isolines, Spacing::FractionalEven, [3.0, 3.0, 0.0, 0.0], [0.0; 2]).indices.len(),
            3 * 4 * 2
        );
        assert!(pattern(Domain::Quads, Spacing::Equal, [1.0, 1.0, 1.0, f32::NAN], [1.0; 2]).points.is_empty());
    }
}
