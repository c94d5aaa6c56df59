//! Polygons are covered exactly when their triangles all face the same way and add up to their area.

use crate::{DEFAULTS, area, mesh, parse, triangles};
use glam::{Vec2, Vec3, vec2};
use std::f32::consts::TAU;

fn file(outline: impl Iterator<Item = Vec3>) -> String {
    let vertices: Vec<String> = outline.map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)).collect();
    format!("{}f{}", vertices.concat(), (1..=vertices.len()).map(|index| format!(" {index}")).collect::<String>())
}

/// Checks a counter-clockwise outline, laid along `right` and `up`.
fn assert_covered(outline: &[Vec2], [right, up]: [Vec3; 2]) {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    let expected: f64 = edges.map(|(a, b)| a.as_dvec2().perp_dot(b.as_dvec2()) / 2.0).sum();
    let read = mesh(file(outline.iter().map(|point| right * point.x + up * point.y)));
    let total: f64 = triangles(&read).into_iter().map(|corners| f64::from(area(corners).length())).sum();
    assert!((total / expected - 1.0).abs() < 1e-5, "{total} is not {expected}");
    assert!(read.normals.iter().all(|normal| normal.dot(right.cross(up)) > 0.99));
}

#[test]
fn concave_polygons_from_any_corner_and_facing_any_way() {
    let dart: &[_] = &[(0, 0), (2, 1), (4, 0), (2, 4)];
    let notched = &[(0, 0), (1, 0), (3, 0), (3, 3), (2, 3), (2, 1), (2, 1), (1, 1), (1, 3), (0, 3), (0, 2), (0, 1)];
    let holed = &[(0, 0), (3, 0), (3, 3), (0, 3), (0, 0), (1, 1), (1, 2), (2, 2), (2, 1), (1, 1)];
    for corners in [dart, notched, holed] {
        let mut outline: Vec<Vec2> = corners.iter().map(|&(x, y)| vec2(x as f32, y as f32)).collect();
        for _ in corners {
            outline.rotate_left(1);
            for plane in [[Vec3::X, Vec3::Y], [Vec3::Y, Vec3::X], [Vec3::X, Vec3::Z], [Vec3::Y, Vec3::Z]] {
                assert_covered(&outline, plane);
            }
        }
    }
}

#[test]
fn random_stars() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in (4..200).chain([5000]) {
        let ray = |step| Vec2::from_angle(TAU * step as f32 / count as f32) * (0.1 + random.f32());
        assert_covered(&(0..count).map(ray).collect::<Vec<_>>(), [Vec3::X, Vec3::Y]);
    }
}

#[test]
fn a_convex_polygon_is_a_fan_from_its_first_corner() {
    assert_eq!(mesh(format!("{}f 1 2 3 4", crate::SQUARE)).indices, [0, 1, 2, 0, 2, 3]);
}

#[test]
fn a_tangle_of_the_most_corners_is_cut_somehow() {
    let mut random = fastrand::Rng::with_seed(1);
    let model = parse(file((0..100_000).map(|_| Vec3::new(random.f32(), random.f32(), 0.0))), DEFAULTS).unwrap();
    assert!(model.parts[0].mesh.primitives() > 99_000);
}

#[test]
fn a_polygon_that_takes_too_much_work_earns_a_warning() {
    // The teeth of a slanted comb are so long that each one's box holds much of the rest.
    let teeth = (0..99_998).map(|step| vec2(step as f32, -step as f32) + (step % 2) as f32 * 1e6);
    let outline = teeth.chain([vec2(99_000.0, -101_000.0), Vec2::splat(-1000.0)]);
    let model = parse(file(outline.map(|point| point.extend(0.0))), DEFAULTS).unwrap();
    assert!(model.warnings[0].message().contains("too intricate"));
}
