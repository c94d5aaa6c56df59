//! The camera, with what the scene leaves out filled in.

use crate::assets::Recipe;
use crate::{Assets, Motion, Scene};
use glam::camera::rh::proj::opengl;
use glam::camera::rh::view::look_at_mat4;
use glam::{Mat4, Vec3};
use shadelab_base::Result;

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
    /// The sides of a GLIB file's orthographic view, in units of that height.
    window: Option<[f32; 4]>,
}

impl View {
    /// A scene's camera. It needs the meshes only if the scene gives it no position.
    pub fn of(scene: &Scene, assets: &mut Assets) -> Result<Self> {
        let camera = &scene.settings.camera;
        let (position, target, near, far) = match camera.position {
            Some(position) => (position, camera.target.unwrap_or_default(), 0.1, 100.0),
            None => {
                let (centre, radius) = enclosing_sphere(scene, assets, camera.target)?;
                let [width, height] = scene.settings.size.map(|side| side as f32);
                let slope = libm::tanf(camera.fov.to_radians() / 2.0) * (width / height).min(1.0);
                let distance = 1.04 * radius * (1.0 + 1.0 / (slope * slope)).sqrt();
                (centre + FRAMING_SIDE.normalize() * distance, centre, radius / 50.0, distance + 40.0 * radius)
            }
        };
        let looks_along_y = (target - position).normalize().cross(Vec3::Y).length() < 1e-5;
        Ok(Self {
            position,
            target,
            up: camera.up.unwrap_or(if looks_along_y { Vec3::NEG_Z } else { Vec3::Y }),
            fov_degrees: camera.fov,
            near: camera.near.unwrap_or(near),
            far: camera.far.unwrap_or(far),
            ortho: camera.ortho,
            window: scene.glman.as_ref().and_then(|glman| glman.window),
        })
    }

    pub fn view_from_world(&self) -> Mat4 {
        look_at_mat4(self.position, self.target, self.up.normalize())
    }

    /// The projection for a picture that is `aspect` times as wide as high.
    pub fn clip_from_view(&self, aspect: f32) -> Mat4 {
        let Some(height) = self.ortho else {
            return opengl::perspective(self.fov_degrees.to_radians(), aspect, self.near, self.far);
        };
        let [left, right, bottom, top] = self.window.unwrap_or([-0.5, 0.5, -0.5, 0.5]).map(|side| side * height);
        let (middle, half) = ((left + right) / 2.0, (right - left) / 2.0 * aspect);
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
        let (matrix, (middle, radius)) = (object.world_from_model(0.0), geometry.sphere());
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
