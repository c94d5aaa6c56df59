//! Refuses values that have the right type, but make no sense.

use crate::value::{Fault, Outcome, Rows};
use crate::{
    Camera, DrawState, Instances, Light, LightType, MeshSource, Motion, Object, Primitive, Scene, Shape, TypedMesh,
};
use glam::Vec3;
use shadelab_base::limits;
use std::collections::BTreeMap;

pub(super) fn require(holds: bool, key: &str, message: &str) -> Outcome {
    if holds { Ok(()) } else { Err(Fault::new(message).under(key)) }
}

pub(super) fn within(limit: limits::Limit, value: usize, key: &str) -> Outcome {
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

/// All of a camera but where it stands and looks.
pub(super) fn lens(camera: &Camera) -> Outcome {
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
    let is_open = camera.window.is_none_or(|[left, right, bottom, top]| left != right && bottom != top);
    require(is_open, "window", "has no width or no height")
}

pub(super) fn aim(camera: &Camera) -> Outcome {
    if let Some(anchor) = &camera.anchor {
        let fixed = Camera {
            position: Some(anchor.position),
            target: Some(anchor.target),
            up: Some(anchor.up),
            ..Camera::default()
        };
        aim(&Camera { anchor: None, ..camera.clone() })?;
        return lens(&fixed).and(aim(&fixed)).map_err(|fault| fault.under("anchor"));
    }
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

pub(super) fn state(state: &DrawState) -> Outcome {
    if let Some(stencil) = &state.stencil {
        for (key, bits) in [("ref", stencil.r#ref), ("mask", stencil.mask), ("write_mask", stencil.write_mask)] {
            require(bits <= 255, &format!("stencil.{key}"), "must be from 0 to 255, since there are 8 stencil bits")?;
        }
    }
    positive(state.line_width, "line_width").and(positive(state.point_size, "point_size"))
}

/// Checks that each attribute has as many values as the first.
fn attributes(attributes: &BTreeMap<String, Rows>) -> Outcome {
    let (first, count) = match attributes.iter().next() {
        Some((name, rows)) => (name, rows.count()),
        None => return Err(Fault::new("this needs the values of an attribute, as in `position = [[0, 1, 0], ...]`")),
    };
    for (name, rows) in attributes {
        require(rows.count() == count, name, &format!("has {} values, but `{first}` has {count}", rows.count()))?;
    }
    Ok(())
}

fn typed_mesh(mesh: &TypedMesh) -> Outcome {
    attributes(&mesh.attributes)?;
    for (name, rows) in &mesh.attributes {
        let (widths, form) = match name.as_str() {
            "position" => (2..=4, "[x, y, z]"),
            "normal" | "bitangent" => (3..=3, "[x, y, z]"),
            "tangent" => (3..=4, "[x, y, z]"),
            "color" => (3..=4, "[r, g, b]"),
            "uv" => (1..=3, "[u, v]"),
            _ => continue,
        };
        require(
            widths.contains(&rows.width()),
            name,
            &format!("write each vertex's as {form}, in brackets of its own"),
        )?;
    }
    require(mesh.patch_size.is_none_or(|size| (1..=32).contains(&size)), "patch_size", "must be from 1 to 32")?;
    let vertices = mesh.vertices();
    let is_wrong = |index: &&f64| index.fract() != 0.0 || !(0.0..vertices as f64).contains(index);
    if let Some(index) = mesh.indices.iter().flat_map(Rows::numbers).find(is_wrong) {
        require(false, "indices", &format!("there is no vertex {index}: the mesh has {vertices}, counted from 0"))?;
    }
    let count = mesh.indices.as_ref().map_or(vertices, |indices| indices.numbers().len());
    let corners = mesh.corners();
    let is_joined = matches!(
        mesh.primitive,
        Primitive::LineStrip | Primitive::LineLoop | Primitive::TriangleStrip | Primitive::TriangleFan
    );
    let is_whole = if is_joined { count >= corners } else { count.is_multiple_of(corners) };
    let key = if mesh.indices.is_some() { "indices" } else { "position" };
    require(
        is_whole,
        key,
        &format!("{count} vertices make no whole {}, which take {corners} each", mesh.primitive.word()),
    )
}

fn shape(object: &Object) -> Outcome {
    if let Some(segments) = &object.segments {
        let least: &[u32] = match object.shape {
            Some(Shape::Sphere) => &[3, 2],
            Some(Shape::Torus) => &[3, 3],
            Some(Shape::Cylinder | Shape::Cone) => &[3, 1],
            Some(Shape::Arrow) => &[1],
            Some(Shape::QuadBox) => &[2],
            Some(Shape::PointCloud | Shape::JitterCloud) => &[1, 1, 1],
            _ => &[1, 1],
        };
        let is_enough =
            segments.len() == least.len() && segments.iter().zip(least).all(|(count, least)| count >= least);
        require(is_enough, "segments", &format!("this shape needs {} number(s), of at least {least:?}", least.len()))?;
        within(limits::SEGMENTS, segments.iter().copied().max().unwrap_or(0) as usize, "segments")?;
    }
    let (most, what) = match object.shape {
        Some(Shape::Cube) => (3, "its three sides"),
        Some(Shape::Sphere) => (1, "its radius"),
        Some(Shape::Plane | Shape::Quad) => (2, "half its side, and its offset"),
        Some(Shape::Torus) => (2, "the radii of its ring and its tube"),
        Some(Shape::Cylinder | Shape::Cone) => (2, "its radius and its height"),
        _ => (0, "none; use `scale`"),
    };
    let given = object.dimensions.as_ref().map_or(0, Vec::len);
    require(given <= most, "dimensions", &format!("this shape takes {what}"))
}

fn object(object: &Object) -> Outcome {
    match (object.shape, &object.mesh) {
        (Some(_), Some(_)) => require(false, "mesh", "an object has a `shape` or a `mesh`, not both")?,
        (None, None) => return Err(Fault::new("an object needs a `shape` or a `mesh`")),
        (_, Some(MeshSource::Typed(mesh))) => typed_mesh(mesh).map_err(|fault| fault.under("mesh"))?,
        _ => {}
    }
    match &object.instances {
        Some(Instances::Count(count)) => within(limits::INSTANCES, *count as usize, "instances")?,
        Some(Instances::Typed(typed)) => attributes(typed).map_err(|fault| fault.under("instances"))?,
        _ => {}
    }
    shape(object)?;
    let is_flattened = object.scale.0.abs().min_element() == 0.0;
    require(!is_flattened, "scale", "cannot be zero, which would leave the normals undefined")?;
    require(object.material.colors.shininess >= 0.0, "material.shininess", "cannot be negative")?;
    state(&object.state)?;
    motion(&object.spin, "spin").and(motion(&object.orbit, "orbit"))
}

impl Scene {
    pub fn validate(&self) -> Outcome {
        let settings = &self.settings;
        let [width, height] = settings.size;
        require(width > 0 && height > 0, "size", "cannot be zero")?;
        within(limits::PICTURE_SIDE, width.max(height) as usize, "size")?;
        require(matches!(settings.samples, 1 | 4), "samples", "must be 1 or 4")?;
        require(settings.timer_period > 0.0, "timer_period", "must be more than 0")?;
        require(!settings.noise_size.contains(&0), "noise_size", "cannot be zero")?;
        within(limits::TEXTURE_SIDE, settings.noise_size[0] as usize, "noise_size")?;
        within(limits::NOISE_SIDE, settings.noise_size[1] as usize, "noise_size")?;
        within(limits::LIGHTS, self.lights.len(), &format!("light.{}", limits::LIGHTS.most))?;
        within(limits::OBJECTS, self.objects.len(), &format!("object.{}", limits::OBJECTS.most))?;
        lens(&settings.camera).and(aim(&settings.camera)).map_err(|fault| fault.under("camera"))?;
        for (index, each) in self.lights.iter().enumerate() {
            light(each).map_err(|fault| fault.under(index).under("light"))?;
        }
        for (index, each) in self.objects.iter().enumerate() {
            object(each).map_err(|fault| fault.under(index).under("object"))?;
        }
        self.validate_passes()
    }
}
