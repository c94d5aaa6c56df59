//! What the path of a `bind` stands for.

use crate::built_in::{light_member, material_member, normal_matrix};
use crate::placed::Placed;
use crate::quantity::Quantity;
use crate::view::{Matrices, View};
use crate::world::Moment;
use glam::{Mat3, Mat4, Vec3};
use shadelab_base::{Error, Result, unknown};
use shadelab_glsl::Uniform;
use shadelab_scene::{Motion, Owner};

/// The paths that mean the object being drawn, when they name no other.
const OWN: [&str; 6] = ["model", "model_view", "normal_matrix", "translation", "turn", "material"];

/// What follows `pass.` for the run that is being drawn.
const OF_RUN: [&str; 6] = ["index", "even", "face", "layer", "level", "level_share"];

pub(crate) fn is_own(path: &str) -> bool {
    OWN.contains(&path)
}

pub(crate) enum Bound<'a> {
    Fixed(Quantity),
    /// A position, which a matrix takes as a translation.
    Position(Vec3),
    /// One matrix for each item of an array.
    Faces(Box<[Mat4; 6]>),
    /// These fill a struct's members by their names.
    Light(usize),
    Material(Box<Placed<'a>>),
}

fn member(uniform: &Uniform) -> String {
    uniform.name.rsplit('.').next().unwrap_or_default().to_lowercase()
}

impl Bound<'_> {
    /// What it gives to one of the `uniforms` that it is bound to; none for a member that it lacks.
    pub fn value(&self, moment: &Moment, uniforms: &[&Uniform], index: usize) -> Option<Quantity> {
        let uniform = uniforms[index];
        match self {
            Self::Fixed(value) => Some(*value),
            Self::Position(position) if uniform.kind.columns > 1 => Some(Mat4::from_translation(*position).into()),
            Self::Position(position) => Some((*position).into()),
            Self::Faces(matrices) => matrices.get(index).map(|&matrix| matrix.into()),
            Self::Material(placed) => material_member(&member(uniform)).map(|value| value(moment, placed)),
            Self::Light(number) => {
                let light = &moment.world.lights[*number];
                let has = |name: &str| uniforms.iter().any(|other| member(other) == name);
                let name = member(uniform);
                let name = match name.as_str() {
                    "constant" => return Some(light.attenuation.x.into()),
                    "linear" => return Some(light.attenuation.y.into()),
                    "quadratic" => return Some(light.attenuation.z.into()),
                    "cutoff" if has("outercutoff") => "cos_inner",
                    "outercutoff" => "cos_cutoff",
                    name => name,
                };
                let setting = || moment.setting(&format!("light.{number}.{name}")).ok();
                light_member(name).map(|value| value(moment, light)).or_else(setting)
            }
        }
    }
}

fn of_camera(view: View, matrices: Matrices, key: &str) -> Option<Bound<'static>> {
    Some(Bound::Fixed(match key {
        "view" => matrices.view_from_world.into(),
        "projection" => matrices.clip_from_view.into(),
        "view_projection" => matrices.clip_from_world().into(),
        "rotation" => Mat3::from_mat4(matrices.view_from_world).into(),
        "position" => view.position.into(),
        "target" => view.target.into(),
        "direction" => Quantity::direction(view.direction()),
        "up" => Quantity::direction(view.up),
        "near" => view.near.into(),
        "far" => view.far.into(),
        "faces" => {
            let matrices = std::array::from_fn(|face| view.face(face).matrices(1.0).clip_from_world());
            return Some(Bound::Faces(Box::new(matrices)));
        }
        _ => return None,
    }))
}

impl<'a> Moment<'a> {
    /// A range, an inner angle or a marker that is left out counts as 0.
    fn setting(&self, path: &str) -> Result<Quantity> {
        let value = self.world.resolver.get(path)?.map_or(Some(0f32.into()), |value| Quantity::from_setting(&value));
        value
            .ok_or_else(|| Error::input(format!("`{path}` is not a number, a vector or a flag, so it cannot be bound")))
    }

    fn of_run(&self, key: &str) -> Option<Bound<'a>> {
        let run = self.run;
        let number = match key {
            "index" => run.index as f32,
            "even" => run.index.is_multiple_of(2).into(),
            "face" => run.face.unwrap_or(0) as f32,
            "layer" => run.layer.or(run.face).unwrap_or(0) as f32,
            "level" => run.level as f32,
            "level_share" => run.level as f32 / (run.levels - 1).max(1) as f32,
            _ => return None,
        };
        Some(Bound::Fixed(number.into()))
    }

    fn of_light(&self, index: usize, keys: &[&str]) -> Option<Bound<'a>> {
        let light = &self.world.lights[index];
        Some(Bound::Fixed(match keys {
            [] => return Some(Bound::Light(index)),
            ["direction"] => Quantity::direction(light.direction),
            ["turn"] => Motion::turn(&light.orbit, self.world.time).into(),
            [key @ ("position" | "cos_cutoff" | "cos_inner")] => light_member(key)?(self, light),
            _ => return None,
        }))
    }

    fn of_object(&self, placed: &Placed<'a>, keys: &[&str]) -> Option<Bound<'a>> {
        Some(Bound::Fixed(match keys {
            [] | ["material"] => return Some(Bound::Material(Box::new(placed.clone()))),
            ["position" | "translation"] => return Some(Bound::Position(placed.object.position_at(self.world.time))),
            ["model"] => placed.world_from_model.into(),
            ["model_view"] => placed.view_from_model(self).into(),
            ["normal_matrix"] => normal_matrix(placed.view_from_model(self)).into(),
            ["turn"] => placed.object.turn_at(self.world.time).into(),
            _ => return None,
        }))
    }

    fn of_pass(&self, index: usize, keys: &[&str]) -> Option<Bound<'a>> {
        let (view, matrices) = self.world.camera(index);
        let ([key] | ["camera", key]) = keys else { return None };
        of_camera(view, matrices, key)
    }

    pub fn bound(&self, path: &str, drawn: &Placed<'a>) -> Result<Bound<'a>> {
        let world = self.world;
        let of_run = path.strip_prefix("pass.");
        let own = || self.of_object(drawn, &[path]).filter(|_| is_own(path));
        if let Some(bound) = own().or_else(|| self.of_run(of_run?)) {
            return Ok(bound);
        }
        let (owner, keys) = world.resolver.resolve_binding(path).map_err(|error| match of_run {
            Some(key) if !key.starts_with(|first: char| first.is_ascii_digit()) => {
                Error::input(unknown("key", key, OF_RUN)).within("pass")
            }
            _ => error,
        })?;
        let special = match (owner, &keys[..]) {
            (Owner::Settings, ["camera", key]) => of_camera(self.view, self.matrices, key),
            (Owner::Settings, ["time"]) => Some(Bound::Fixed((world.time as f32).into())),
            (Owner::Light(index), keys) => self.of_light(index, keys),
            (Owner::Object(index), keys) => {
                self.of_object(&Placed::new(&world.scene.objects[index], Some(index), world.time), keys)
            }
            (Owner::Pass(index), keys) => self.of_pass(index, keys),
            _ => None,
        };
        if let Some(bound) = special {
            return Ok(bound);
        }
        match self.setting(path) {
            Ok(value) => Ok(Bound::Fixed(if path.ends_with(".axis") { value.as_direction() } else { value })),
            // A pass may be named like the light that it looks from.
            Err(error) => world.resolver.pass(path).and_then(|(index, key)| self.of_pass(index, &[key])).ok_or(error),
        }
    }
}
