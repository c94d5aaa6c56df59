//! Every pixel against the lighting formulas, worked out here in `f64` by casting rays.

use crate::common::{Folder, backends};
use glam::{DMat3, DVec2, DVec3, dvec2, dvec3};
use shadelab::{Image, Scene};
use std::f64::consts::{PI, TAU};

const SIZE: [u32; 2] = [64, 48];
const EYE: DVec3 = dvec3(1.0, 4.0, 3.0);
const AMBIENT: DVec3 = dvec3(0.3, 0.2, 0.25);
const DIFFUSE: DVec3 = dvec3(0.7, 0.5, 0.3);
const SPECULAR: DVec3 = dvec3(0.3, 0.5, 0.6);
const FLOOR: &str = "shape = 'plane'\nscale = 6";

/// Checks a picture from a camera with a 45 degree view. `expected` gives the right colours for a ray.
///
/// A channel may be off by one, for rounding. Vertices snap to 1/256 pixel, so an edge that passes that near a
/// pixel's centre may fall on either side of it.
#[track_caller]
fn assert_rays<const N: usize>(image: &Image, ahead: DVec3, what: &str, expected: impl Fn(DVec3) -> [DVec3; N]) {
    let [width, height] = image.size();
    let right = ahead.cross(DVec3::Y).normalize();
    let up = right.cross(ahead).normalize();
    let size = dvec2(width.into(), height.into());
    let ray = |pixel: DVec2| {
        let offset = (2.0 * pixel - size) / size.y * 22.5f64.to_radians().tan();
        ahead.normalize() + offset.x * right - offset.y * up
    };
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let centre = dvec2(x.into(), y.into()) + 0.5;
        let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(|(x, y)| centre + dvec2(x, y) / 256.0);
        let bytes = corners.into_iter().flat_map(|at| expected(ray(at))).map(|color| {
            assert!(color.is_finite(), "{what}: the formula is undefined at {x},{y}");
            (color.clamp(DVec3::ZERO, DVec3::ONE) * 255.0).round()
        });
        let (low, high) =
            bytes.fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(low, high), byte| (low.min(byte), high.max(byte)));
        let found = DVec3::from(image.pixel(x, y).map(f64::from));
        assert!(found.clamp(low - 1.0, high + 1.0) == found, "{what}: {x},{y} is {found}, not {low} to {high}");
    }
}

#[derive(Clone, Copy)]
struct Light {
    kind: &'static str,
    position: DVec3,
    direction: DVec3,
    /// Ambient, diffuse and specular.
    colors: [DVec3; 3],
    attenuation: DVec3,
    range: Option<f64>,
    cutoff: f64,
    exponent: f64,
    inner: Option<f64>,
}

const BULB: Light = Light {
    kind: "point",
    position: dvec3(-0.5, 1.5, -1.0),
    direction: dvec3(0.8, -2.0, 1.2),
    colors: [dvec3(0.3, 0.4, 0.5), dvec3(0.9, 0.8, 1.0), dvec3(1.0, 0.7, 0.8)],
    attenuation: DVec3::X,
    range: None,
    cutoff: 40.0,
    exponent: 0.0,
    inner: None,
};
const SUN: Light = Light { kind: "directional", ..BULB };
const SPOT: Light = Light { kind: "spot", ..BULB };

impl Light {
    fn toml(&self) -> String {
        let Self { kind, position, direction, attenuation, cutoff, exponent, .. } = self;
        let [ambient, diffuse, specular] = self.colors;
        let optional = |key, value: Option<f64>| value.map(|value| format!("{key} = {value}\n")).unwrap_or_default();
        format!(
            "[[light]]\ntype = '{kind}'\nposition = {position}\ndirection = {direction}\nambient = {ambient}\n\
             diffuse = {diffuse}\nspecular = {specular}\nattenuation = {attenuation}\ncutoff = {cutoff}\n\
             exponent = {exponent}\n{}{}",
            optional("range", self.range),
            optional("inner", self.inner),
        )
    }

    /// L, k and s at a point.
    fn reaching(&self, point: DVec3) -> (DVec3, f64, f64) {
        if self.kind == "directional" {
            return (-self.direction.normalize(), 1.0, 1.0);
        }
        let (l, r) = (self.position - point).normalize_and_length();
        let fade = self.range.map_or(1.0, |range| (1.0 - (r / range).powi(4)).max(0.0).powi(2));
        let c = -l.dot(self.direction.normalize());
        let edge = self.cutoff.to_radians().cos();
        let soft = self.inner.map_or(1.0, |inner| ((c - edge) / (inner.to_radians().cos() - edge)).clamp(0.0, 1.0));
        let s = match self.kind {
            "point" => 1.0,
            _ if c >= edge => c.powf(self.exponent) * soft,
            _ => 0.0,
        };
        (l, fade / self.attenuation.dot(dvec3(1.0, r, r * r)), s)
    }
}

/// All that decides the colour of a point with a normal.
struct Lighting {
    lights: Vec<Light>,
    highlight: &'static str,
    terms: [bool; 3],
    shininess: f64,
    tint: DVec3,
}

fn under(lights: &[Light]) -> Lighting {
    Lighting { lights: lights.into(), highlight: "phong", terms: [true; 3], shininess: 12.0, tint: DVec3::ONE }
}

impl Lighting {
    fn color(&self, point: DVec3, normal: DVec3) -> DVec3 {
        let n = normal.normalize();
        let v = (EYE - point).normalize();
        let [ambient, diffuse, specular] = self.terms.map(f64::from);
        let from = |light: &Light| {
            let (l, k, s) = light.reaching(point);
            let x = if self.highlight == "blinn" { n.dot((l + v).normalize()) } else { v.dot((-l).reflect(n)) };
            let shine = if n.dot(l) > 0.0 { x.max(0.0).powf(self.shininess) } else { 0.0 };
            ambient * k * light.colors[0] * AMBIENT
                + diffuse * k * s * light.colors[1] * DIFFUSE * n.dot(l).max(0.0)
                + specular * k * s * light.colors[2] * SPECULAR * shine
        };
        self.tint * self.lights.iter().map(from).sum::<DVec3>()
    }

    /// Draws one object, given by its keys, on each back end. `seen` is the colour on a ray that hits it.
    #[track_caller]
    fn check(&self, object: &str, seen: impl Fn(DVec3) -> Option<DVec3>) {
        let Self { highlight, terms: [ambient, diffuse, specular], shininess, tint, .. } = self;
        let text = format!(
            "size = {SIZE:?}\nsamples = 1\nhighlight = '{highlight}'\ncamera.position = {EYE}\n\
             terms = {{ ambient = {ambient}, diffuse = {diffuse}, specular = {specular} }}\n\
             [[object]]\n{object}\ntint = {tint}\n\
             material = {{ ambient = {AMBIENT}, diffuse = {DIFFUSE}, specular = {SPECULAR}, shininess = {shininess} }}\n{}",
            String::from_iter(self.lights.iter().map(Light::toml)),
        );
        let triangle = String::from_iter(
            TRIANGLE.map(|(p, n)| format!("v {} {} {}\nvn {} {} {}\n", p.x, p.y, p.z, n.x, n.y, n.z)),
        ) + "f 1//1 2//2 3//3\n";
        let folder = Folder::with(&[("scene.toml", &text), ("triangle.obj", &triangle)]);
        for mut renderer in backends() {
            let image = renderer.render(&mut folder.scene("scene.toml")).unwrap();
            let what = format!("{}, {object:?}, {highlight}, {:?}", renderer.device(), self.terms);
            assert_rays(&image, -EYE, &what, |ray| [seen(ray).unwrap_or(DVec3::ZERO)]);
        }
    }

    /// The object fills the view at y = 0, and is lit as if it had that normal.
    #[track_caller]
    fn check_level(&self, object: &str, normal: DVec3) {
        self.check(object, |ray| Some(self.color(on_floor(ray), normal)));
    }

    #[track_caller]
    fn check_floor(&self) {
        self.check_level(FLOOR, DVec3::Y);
    }
}

fn on_floor(ray: DVec3) -> DVec3 {
    EYE - ray * (EYE.y / ray.y)
}

/// The positions and unit normals of `triangle.obj`, which lies at y = 0.
const TRIANGLE: [(DVec3, DVec3); 3] = [
    (dvec3(-2.0, 0.0, 1.5), dvec3(-0.6, 0.8, 0.0)),
    (dvec3(2.0, 0.0, 1.0), dvec3(0.8, 0.6, 0.0)),
    (dvec3(-0.5, 0.0, -2.5), dvec3(0.0, 0.96, 0.28)),
];

/// Blends a value from the triangle's corners, where a ray hits it.
fn across_triangle(ray: DVec3, values: [DVec3; 3]) -> Option<DVec3> {
    let [a, b, c] = TRIANGLE.map(|(corner, _)| corner - on_floor(ray));
    let areas = dvec3(b.cross(c).y, c.cross(a).y, a.cross(b).y);
    let weights = areas / areas.element_sum();
    (weights.min_element() >= 0.0).then(|| values[0] * weights.x + values[1] * weights.y + values[2] * weights.z)
}

#[test]
fn a_directional_light_ignores_distance() {
    under(&[SUN]).check_floor();
    under(&[Light { attenuation: dvec3(2.0, 1.0, 1.0), range: Some(0.5), ..SUN }]).check_floor();
}

#[test]
fn a_point_light_weakens_with_distance_and_ends_at_its_range() {
    let weakening = Light { attenuation: dvec3(0.5, 0.2, 0.15), ..BULB };
    for light in [BULB, weakening, Light { range: Some(3.0), ..weakening }] {
        under(&[light]).check_floor();
    }
}

#[test]
fn a_spot_has_a_cone_an_exponent_and_a_soft_edge() {
    for (exponent, inner) in [(0.0, None), (6.0, None), (0.0, Some(20.0)), (3.0, Some(30.0))] {
        under(&[Light { exponent, inner, attenuation: dvec3(0.7, 0.1, 0.05), ..SPOT }]).check_floor();
    }
}

#[test]
fn both_highlights_follow_their_formulas() {
    for highlight in ["phong", "blinn"] {
        for shininess in [0.5, 2.0, 200.0] {
            Lighting { highlight, shininess, ..under(&[BULB]) }.check_floor();
        }
    }
}

#[test]
fn each_term_can_be_shown_alone() {
    for terms in [[true, false, false], [false, true, false], [false, false, true], [false; 3]] {
        Lighting { terms, ..under(&[SPOT]) }.check_floor();
    }
}

#[test]
fn zero_to_the_zero_is_one() {
    // Low and behind the eye, so that it is mirrored away from the eye everywhere.
    let low = Light { direction: dvec3(-1.0, -0.1, -3.0), ..SUN };
    let lighting = Lighting { shininess: 0.0, terms: [false, false, true], ..under(&[low]) };
    assert!(EYE.dot(low.direction.reflect(DVec3::Y)) < 0.0);
    lighting.check(FLOOR, |_| Some(low.colors[2] * SPECULAR));
}

#[test]
fn a_face_turned_from_the_light_gets_only_ambient() {
    let below = Light { direction: dvec3(1.0, 0.1, 3.0), ..SUN };
    for highlight in ["phong", "blinn"] {
        Lighting { highlight, shininess: 1.0, ..under(&[below]) }.check(FLOOR, |_| Some(below.colors[0] * AMBIENT));
    }
}

#[test]
fn tint_multiplies_the_sum_before_it_is_clamped() {
    let lighting = Lighting { tint: dvec3(0.4, 0.9, 0.2), ..under(&[SUN, BULB, SPOT]) };
    assert!(lighting.color(DVec3::ZERO, DVec3::Y).x > lighting.tint.x, "the sum has to pass 1");
    lighting.check_floor();
}

#[test]
fn unlit_shows_tint_times_diffuse() {
    let lighting = Lighting { tint: dvec3(0.4, 0.9, 0.2), ..under(&[BULB]) };
    lighting.check(&format!("{FLOOR}\nshading = 'unlit'"), |_| Some(lighting.tint * DIFFUSE));
}

#[test]
fn gouraud_blends_the_unclamped_colours_of_the_vertices() {
    let lighting = under(&[Light { attenuation: dvec3(0.0, 0.0, 0.07), ..BULB }]);
    let corners = TRIANGLE.map(|(point, normal)| lighting.color(point, normal));
    assert!(corners[2].x > 1.2 && corners[0].x < 0.8, "one corner has to pass 1: {corners:?}");
    lighting.check("mesh = 'triangle.obj'\nshading = 'gouraud'", |ray| across_triangle(ray, corners));
}

#[test]
fn phong_blends_the_normals_and_flat_takes_the_face() {
    let lighting = under(&[BULB]);
    let normals = TRIANGLE.map(|(_, normal)| normal);
    for (shading, normals) in [("phong", normals), ("flat", [DVec3::Y; 3])] {
        lighting.check(&format!("mesh = 'triangle.obj'\nshading = '{shading}'"), |ray| {
            across_triangle(ray, normals).map(|normal| lighting.color(on_floor(ray), normal))
        });
    }
}

#[test]
fn normals_stay_square_to_a_stretched_and_mirrored_surface() {
    let lighting = under(&[BULB]);
    let scale = dvec3(1.0, 3.0, 1.0);
    for scale in [scale, scale.with_y(-0.5)] {
        lighting.check(&format!("mesh = 'triangle.obj'\nscale = {scale}"), |ray| {
            let normals = TRIANGLE.map(|(_, normal)| normal / scale);
            across_triangle(ray, normals).map(|normal| lighting.color(on_floor(ray), normal))
        });
    }
}

#[test]
fn a_cube_is_scaled_then_turned_about_x_y_and_z_then_moved() {
    let lighting = under(&[Light { position: dvec3(2.0, 3.0, 2.0), ..BULB }, SUN]);
    let position = dvec3(0.3, 0.2, -0.4);
    let scale = dvec3(2.5, -1.0, 1.5);
    let [x, y, z] = [20f64, 50.0, -15.0].map(f64::to_radians);
    let turn = DMat3::from_rotation_z(z) * DMat3::from_rotation_y(y) * DMat3::from_rotation_x(x);
    let model_from_world = (turn * DMat3::from_diagonal(scale)).inverse();
    let object = format!("shape = 'cube'\nposition = {position}\nrotation = [20, 50, -15]\nscale = {scale}");
    lighting.check(&object, |ray| {
        let from = model_from_world * (EYE - position);
        let along = model_from_world * ray;
        let [enters, leaves] = [-0.5, 0.5].map(|side| (side * along.signum() - from) / along);
        let distance = enters.max_element();
        let axis = enters.max_position();
        let normal = model_from_world.transpose() * (-along.signum() * DVec3::AXES[axis]);
        (distance <= leaves.min_element()).then(|| lighting.color(EYE + distance * ray, normal))
    });
}

#[test]
fn two_sided_turns_the_normal_to_the_eye_also_when_mirrored() {
    // Under a sun and without a highlight, Gouraud shading is exact on a plane.
    let lighting = Lighting { terms: [true, true, false], ..under(&[SUN]) };
    let placings = [
        ("scale = 6", DVec3::Y),
        ("scale = [-6, 6, 6]", DVec3::Y),
        ("scale = [6, -6, 6]", DVec3::NEG_Y),
        ("scale = 6\nrotation = [180, 0, 0]", DVec3::NEG_Y),
        ("scale = [-6, 6, 6]\nrotation = [180, 0, 0]", DVec3::NEG_Y),
    ];
    for shading in ["phong", "gouraud", "flat"] {
        for (placing, normal) in placings {
            let object = format!("shape = 'plane'\nshading = '{shading}'\n{placing}");
            lighting.check_level(&object, normal);
            lighting.check_level(&format!("{object}\ntwo_sided = true"), DVec3::Y);
        }
    }
}

#[test]
fn all_of_256_lights_count() {
    // Each point and spot lights a patch of its own, so that none could be left out unseen.
    let light = |index: usize| {
        let position = dvec3((index % 16) as f64 * 0.18 - 1.35, 0.15, (index / 16) as f64 * 0.18 - 1.5);
        let colors = BULB.colors.map(|color| color * 0.2);
        let near = Light { position, colors, direction: DVec3::NEG_Y, range: Some(0.3), ..BULB };
        match index % 64 {
            7 => Light { colors: colors.map(|color| color * 0.3), ..SUN },
            odd if odd % 2 == 1 => Light { kind: "spot", exponent: 2.0, inner: Some(25.0), ..near },
            _ => near,
        }
    };
    under(&Vec::from_iter((0..256).map(light))).check_floor();
}

const DISCO_LAMP: DVec3 = dvec3(2.0, 0.0, 0.0);

fn disco_spot(point: DVec3, time: f64, facets: f64, power: f64) -> f64 {
    let ball = dvec3(0.0, 2.0, 0.0);
    let b = DMat3::from_rotation_y(TAU * time / 10.0) * (point - ball).normalize();
    let h = ((DISCO_LAMP - ball).normalize() + b).normalize();
    let snap = |angle: f64, step: f64| (angle / step).round() * step;
    let longitude = snap(h.z.atan2(h.x), TAU / facets);
    let latitude = snap(h.y.asin(), PI / facets);
    let d = h.dot(dvec3(latitude.cos() * longitude.cos(), latitude.sin(), latitude.cos() * longitude.sin()));
    if d >= 0.99 { d.powf(power) } else { 0.0 }
}

/// The glow blended from the vertices of a grid of half units, for either diagonal of a cell.
fn disco_glow(point: DVec3, along: DVec3, normal: DVec3) -> [f64; 2] {
    let [u, v] = [DVec3::X, along].map(|axis| (2.0 * point.dot(axis)).rem_euclid(1.0));
    let [a, b, c, d] = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(|(i, j)| {
        let vertex = point + ((i - u) * DVec3::X + (j - v) * along) / 2.0;
        normal.dot((DISCO_LAMP - vertex).normalize()).abs()
    });
    [u.min(v), (u + v - 1.0).max(0.0)].map(|both| a + u * (b - a) + v * (c - a) + both * (a - b - c + d))
}

#[test]
fn the_disco_floor_and_wall_follow_the_mirror_ball_formula() {
    let eye = dvec3(-0.8, 1.5, 5.6);
    let target = dvec3(0.2, 0.7, 0.0);
    let mut scene = Scene::open("disco").unwrap();
    let bare_room = ["teapot.position=[0, -50, 0]", "mirror-ball.scale=1e-6", "beam.marker=none"];
    scene.apply(&bare_room).and(scene.apply(&["size=[160, 120]", "samples=1"])).unwrap();
    for mut renderer in backends() {
        for (time, facets, power) in [(0.0, 15.0, 5000.0), (1.7, 15.0, 5000.0), (6.2, 8.0, 1000.0)] {
            scene.set("facets", facets).and(scene.set("power", power)).unwrap();
            let image = renderer.render_at(&mut scene, time).unwrap();
            let what = format!("{} at {time} s", renderer.device());
            assert!(image.pixels().iter().filter(|pixel| pixel[1] > 150).count() > 50, "{what}: no spots");
            assert_rays(&image, target - eye, &what, |ray| {
                let to_floor = (-0.75 - eye.y) / ray.y;
                let to_wall = (-3.0 - eye.z) / ray.z;
                let (distance, along, normal, paint) = match (0.0..to_wall).contains(&to_floor) {
                    true => (to_floor, DVec3::Z, DVec3::Y, dvec3(0.35, 0.3, 0.5)),
                    false => (to_wall, DVec3::Y, DVec3::Z, dvec3(0.16, 0.14, 0.26)),
                };
                let point = eye + distance * ray;
                disco_glow(point, along, normal).map(|glow| paint * glow + disco_spot(point, time, facets, power))
            });
        }
    }
}
