//! The camera, with what the scene leaves out filled in.

use glam::camera::rh::proj::opengl;
use glam::camera::rh::view::look_at_mat4;
use glam::{Mat4, Vec3};
use shadelab_assets::{Assets, Recipe};
use shadelab_base::Result;
use shadelab_scene::{Camera, Motion, Scene};

/// Where a camera that frames the objects stands, seen from them.
const FRAMING_SIDE: Vec3 = Vec3::new(0.45, 0.35, 1.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub position: Vec3,
    pub target: Vec3,
    pub up: Vec3,
    pub fov_degrees: f32,
    pub near: f32,
    pub far: f32,
    /// The height of an orthographic view.
    pub ortho: Option<f32>,
    /// Its sides, in units of that height.
    window: Option<[f32; 4]>,
    /// The view matrix of a camera that eye space stays with.
    anchor: Option<Mat4>,
}

#[derive(Clone, Copy)]
pub(crate) struct Matrices {
    pub view_from_world: Mat4,
    pub clip_from_view: Mat4,
}

impl Matrices {
    pub fn clip_from_world(self) -> Mat4 {
        self.clip_from_view * self.view_from_world
    }
}

/// The way that the camera looks for each face of a cube, and its up: table 3.19 of the OpenGL 3.3 specification.
const FACES: [[Vec3; 2]; 6] = [
    [Vec3::X, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::NEG_Y],
    [Vec3::Y, Vec3::Z],
    [Vec3::NEG_Y, Vec3::NEG_Z],
    [Vec3::Z, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_Y],
];

pub(crate) const NEAR: f32 = 0.1;
pub(crate) const FAR: f32 = 100.0;

impl View {
    /// A camera for a picture of that size.
    pub(crate) fn of(camera: &Camera, size: [u32; 2], scene: &Scene, assets: &mut Assets) -> Result<Self> {
        let (position, mut target, near, far) = match camera.position {
            Some(position) => (position, camera.target.unwrap_or_default(), NEAR, FAR),
            None => {
                let (centre, radius) = enclosing_sphere(scene, assets, camera.target)?;
                let [width, height] = size.map(|side| side as f32);
                let slope = libm::tanf(camera.fov.to_radians() / 2.0) * (width / height).min(1.0);
                let distance = 1.04 * radius * (1.0 + 1.0 / (slope * slope)).sqrt();
                (centre + FRAMING_SIDE.normalize() * distance, centre, radius / 50.0, distance + 40.0 * radius)
            }
        };
        // A pass's camera may follow something on to its own target.
        if (target - position).try_normalize().is_none() {
            target = position - Vec3::Z;
        }
        let looks_along_y = (target - position).normalize().cross(Vec3::Y).length() < 1e-5;
        Ok(Self {
            position,
            target,
            up: camera.up.unwrap_or(if looks_along_y { Vec3::NEG_Z } else { Vec3::Y }),
            fov_degrees: camera.fov,
            near: camera.near.unwrap_or(near),
            far: camera.far.unwrap_or(far),
            ortho: camera.ortho,
            window: camera.window,
            anchor: camera.anchor.as_ref().map(|it| look_at_mat4(it.position, it.target, it.up.normalize())),
        })
    }

    /// The unit vector that it looks along.
    pub fn direction(&self) -> Vec3 {
        (self.target - self.position).normalize()
    }

    /// The camera at the same place that sees one face of a cube.
    pub(crate) fn face(&self, face: usize) -> Self {
        let [ahead, up] = FACES[face];
        Self { target: self.position + ahead, up, fov_degrees: 90.0, ortho: None, anchor: None, ..*self }
    }

    /// With an anchor, it is the projection that moves with the camera.
    pub(crate) fn matrices(&self, aspect: f32) -> Matrices {
        let view_from_world = look_at_mat4(self.position, self.target, self.up.normalize());
        let clip_from_view = self.clip_from_view(aspect);
        match self.anchor.filter(|&anchor| anchor != view_from_world) {
            Some(anchor) => Matrices {
                view_from_world: anchor,
                clip_from_view: clip_from_view * (view_from_world * anchor.inverse()),
            },
            None => Matrices { view_from_world, clip_from_view },
        }
    }

    /// The projection for a picture that is `aspect` times as wide as high.
    fn clip_from_view(&self, aspect: f32) -> Mat4 {
        let Some(height) = self.ortho else {
            return opengl::perspective(self.fov_degrees.to_radians(), aspect, self.near, self.far);
        };
        let [left, right, bottom, top] = self.window.unwrap_or([-0.5, 0.5, -0.5, 0.5]).map(|side| side * height);
        let middle = (left + right) / 2.0;
        let half = (right - left) / 2.0 * aspect;
        opengl::orthographic(middle - half, middle + half, bottom, top, self.near, self.far)
    }
}

/// A sphere that holds the objects at all times, round `centre` if that is given.
fn enclosing_sphere(scene: &Scene, assets: &mut Assets, centre: Option<Vec3>) -> Result<(Vec3, f32)> {
    let mut spheres = Vec::new();
    for (index, object) in scene.objects.iter().enumerate() {
        let recipe = Recipe::of(object, object.shading.unwrap_or(scene.settings.shading));
        let geometry =
            assets.geometry(&recipe, &scene.origin).map_err(|error| error.at(scene.geometry_place(index)))?;
        let matrix = object.world_from_model(0.0);
        let (middle, radius) = geometry.sphere();
        let stretch =
            [matrix.x_axis, matrix.y_axis, matrix.z_axis].iter().fold(0f32, |most, axis| most.max(axis.length()));
        let sweep = |(middle, radius): (Vec3, f32), motion: &Option<Motion>, pivot: Vec3| match motion {
            Some(motion) => {
                let on_axis = pivot + (middle - pivot).project_onto(motion.axis);
                (on_axis, radius + middle.distance(on_axis))
            }
            None => (middle, radius),
        };
        let spun = sweep((matrix.transform_point3(middle), radius * stretch), &object.spin, object.position_at(0.0));
        spheres.push(sweep(spun, &object.orbit, object.orbit.as_ref().map_or(Vec3::ZERO, |orbit| orbit.center)));
    }
    let ends = spheres
        .iter()
        .map(|&(middle, radius)| (middle - radius, middle + radius))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let centre = centre.or(ends.map(|(low, high)| low.midpoint(high))).unwrap_or_default();
    let radius = spheres.iter().fold(0f32, |most, &(middle, radius)| most.max(middle.distance(centre) + radius));
    Ok((centre, if radius > 0.0 { radius } else { 1.0 }))
}
