//! Refuses values that have the right type, but make no sense.

use super::{Fault, Outcome};
use crate::{Camera, Light, LightType, Motion, Object, Scene, Shape};
use glam::Vec3;
use shadelab_base::limits;

fn require(holds: bool, key: &str, message: &str) -> Outcome {
    if holds { Ok(()) } else { Err(Fault::new(message).under(key)) }
}

fn within(limit: limits::Limit, value: usize, key: &str) -> Outcome {
    limit.check(value).map_err(|error| Fault::from(error).under(key))
}

fn direction(vector: Vec3, key: &str) -> Outcome {
    require(vector.try_normalize().is_some(), key, "a direction cannot be zero")
}

fn positive(value: Option<f32>, key: &str) -> Outcome {
    require(value.is_none_or(|value| value > 0.0), key, "must be more than 0")
}

fn motion(motion: &Option<Motion>, key: &str) -> Outcome {
    let check = |motion: &Motion| {
        require(motion.period.abs() >= 1e-9, "period", "must be given, in seconds, and cannot be zero")
            .and(direction(motion.axis, "axis"))
    };
    motion.as_ref().map_or(Ok(()), check).map_err(|fault| fault.under(key))
}

fn camera(camera: &Camera) -> Outcome {
    require(camera.fov > 0.0 && camera.fov < 180.0, "fov", "must be between 0 and 180 degrees")?;
    positive(camera.ortho, "ortho")?;
    positive(camera.near.filter(|_| camera.ortho.is_none()), "near")?;
    camera.up.map_or(Ok(()), |up| direction(up, "up"))?;
    let far = camera.far.unwrap_or(if camera.position.is_some() { 100.0 } else { f32::INFINITY });
    require(
        far > camera.near.unwrap_or(0.1),
        if camera.far.is_some() { "far" } else { "near" },
        "`far` must be more than `near`",
    )?;
    let Some(position) = camera.position else { return Ok(()) };
    let ahead = (camera.target.unwrap_or_default() - position).try_normalize();
    require(ahead.is_some(), "position", "the camera is on its own target, so it looks in no direction")?;
    require(
        camera.up.zip(ahead).is_none_or(|(up, ahead)| up.normalize().cross(ahead).length() > 1e-5),
        "up",
        "cannot be along the line of sight",
    )
}

fn light(light: &Light) -> Outcome {
    if light.r#type != LightType::Point {
        direction(light.direction, "direction")?;
    }
    require(
        light.attenuation.min_element() >= 0.0 && light.attenuation != Vec3::ZERO,
        "attenuation",
        "cannot be negative, or all zero",
    )?;
    require((0.0..=90.0).contains(&light.cutoff), "cutoff", "is half the cone's angle, from 0 to 90 degrees")?;
    require(
        light.inner.is_none_or(|inner| (0.0..=light.cutoff).contains(&inner)),
        "inner",
        "must be from 0 to `cutoff`",
    )?;
    require(light.exponent >= 0.0, "exponent", "cannot be negative")?;
    require(light.marker.is_none_or(|side| side >= 0.0), "marker", "cannot be negative")?;
    positive(light.range, "range").and(motion(&light.orbit, "orbit"))
}

fn object(object: &Object) -> Outcome {
    match (object.shape, &object.mesh) {
        (Some(_), Some(_)) => require(false, "mesh", "an object has a `shape` or a `mesh`, not both")?,
        (None, None) if object.glman.is_none() => return Err(Fault::new("an object needs a `shape` or a `mesh`")),
        _ => {}
    }
    if let Some(segments) = object.segments {
        let least = match object.shape {
            Some(Shape::Sphere) => [3, 2],
            Some(Shape::Torus) => [3, 3],
            Some(Shape::Cylinder | Shape::Cone) => [3, 1],
            _ => [1, 1],
        };
        require(
            segments[0] >= least[0] && segments[1] >= least[1],
            "segments",
            &format!("this shape needs at least {least:?}"),
        )?;
        within(limits::SEGMENTS, segments[0].max(segments[1]) as usize, "segments")?;
    }
    require(
        object.scale.0.abs().min_element() > 0.0,
        "scale",
        "cannot be zero, which would leave the normals undefined",
    )?;
    require(object.material.colors.shininess >= 0.0, "material.shininess", "cannot be negative")?;
    motion(&object.spin, "spin").and(motion(&object.orbit, "orbit"))
}

impl Scene {
    pub(crate) fn validate(&self) -> Outcome {
        let [width, height] = self.settings.size;
        require(width > 0 && height > 0, "size", "cannot be zero")?;
        within(limits::PICTURE_SIDE, width.max(height) as usize, "size")?;
        require(matches!(self.settings.samples, 1 | 4), "samples", "must be 1 or 4")?;
        within(limits::LIGHTS, self.lights.len(), &format!("light.{}", limits::LIGHTS.most))?;
        within(limits::OBJECTS, self.objects.len(), &format!("object.{}", limits::OBJECTS.most))?;
        camera(&self.settings.camera).map_err(|fault| fault.under("camera"))?;
        self.lights
            .iter()
            .enumerate()
            .try_for_each(|(index, each)| light(each).map_err(|fault| fault.under(index).under("light")))?;
        self.objects
            .iter()
            .enumerate()
            .try_for_each(|(index, each)| object(each).map_err(|fault| fault.under(index).under("object")))
    }
}
