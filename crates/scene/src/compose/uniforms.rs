//! Fills a program's uniform blocks: first what is known by name, then the scene's values, then the object's.

use super::known::{Known, light_member, material_member, normal_matrix};
use super::{Moment, Placed, Quantity};
use crate::assets::Compiled;
use crate::settings::Owner;
use crate::{Format, Motion, Uniform};
use glam::Mat4;
use rustc_hash::FxHashSet;
use shadelab_base::{Error, Result};
use std::sync::Arc;

type Blocks = Vec<Arc<[u32]>>;

/// What a bound path gives to each uniform that it is bound to; none for a member that it lacks.
type Binding<'a> = Box<dyn Fn(&shadelab_glsl::Uniform) -> Result<Option<Quantity>> + 'a>;

/// The bindings that mean the object being drawn, when they name no other.
const OWN: [&str; 6] = ["model", "model_view", "normal_matrix", "translation", "turn", "material"];

fn is_own(uniform: &Uniform) -> bool {
    matches!(uniform, Uniform::Bind(path) if OWN.contains(&path.as_str()))
}

/// What all of a program's draws in a pass have in common.
pub(super) struct Shared<'a> {
    /// The blocks that each draw starts from. Those that it does not change stay shared.
    blocks: Blocks,
    /// The uniforms that are fed by name, differ from object to object, and are not set by the scene.
    known: Vec<(usize, Known)>,
    /// The scene's uniforms that are bound to whichever object is being drawn.
    own: Vec<(&'a str, &'a Uniform)>,
}

impl<'s> Moment<'s> {
    pub(super) fn shared(&self, compiled: &Compiled, placed: &Placed) -> Result<Shared<'s>> {
        let plan = &compiled.plan;
        let defaults = compiled.program.interface.blocks.iter().map(|block| block.defaults.as_slice().into());
        let mut shared = Shared { blocks: defaults.collect(), known: Vec::new(), own: Vec::new() };
        let given: FxHashSet<usize> =
            self.scene.uniforms.names().flat_map(|name| plan.uniforms(name)).copied().collect();
        for &(index, known) in &plan.known {
            if !known.is_per_object() {
                self.write_known(compiled, placed, index, known, &mut shared.blocks);
            } else if !given.contains(&index) {
                shared.known.push((index, known));
            }
        }
        for (name, uniform) in self.scene.uniforms.iter() {
            if !is_own(uniform) {
                self.write_given(compiled, placed, name, uniform, &mut shared.blocks)
                    .map_err(|error| error.at(self.scene.place(&format!("uniforms.{name}"))))?;
            } else if !plan.uniforms(name).is_empty() {
                shared.own.push((name, uniform));
            }
        }
        Ok(shared)
    }

    pub(super) fn object_blocks(&self, compiled: &Compiled, placed: &Placed, shared: &Shared) -> Result<Blocks> {
        let mut blocks = shared.blocks.clone();
        for &(index, known) in &shared.known {
            self.write_known(compiled, placed, index, known, &mut blocks);
        }
        for (name, uniform) in shared.own.iter().copied().chain(placed.object.uniforms.iter()) {
            let place = || self.scene.place(&format!("object.{}.uniforms.{name}", placed.index));
            self.write_given(compiled, placed, name, uniform, &mut blocks).map_err(|error| error.at(place()))?;
        }
        Ok(blocks)
    }

    fn write_known(&self, compiled: &Compiled, placed: &Placed, index: usize, known: Known, blocks: &mut Blocks) {
        let uniform = &compiled.program.interface.uniforms[index];
        // A uniform of another type than ours only shares its name, and is the user's to set.
        if let Some(value) = known.value(self, placed).filter(|value| value.fits(uniform)) {
            value.write(uniform, Arc::make_mut(&mut blocks[uniform.block])).expect("it fits");
        }
    }

    fn write_given(
        &self,
        compiled: &Compiled,
        placed: &Placed,
        name: &str,
        given: &Uniform,
        blocks: &mut Blocks,
    ) -> Result<()> {
        let targets = Vec::from_iter(
            compiled.plan.uniforms(name).iter().map(|&index| &compiled.program.interface.uniforms[index]),
        );
        match given {
            Uniform::Bind(path) => {
                let binding = self.binding(path, placed)?;
                for uniform in targets {
                    binding(uniform)?
                        .map_or(Ok(()), |value| value.write(uniform, Arc::make_mut(&mut blocks[uniform.block])))?;
                }
                Ok(())
            }
            Uniform::Numbers { values, .. } if !targets.is_empty() => {
                self.write_numbers(name, values, &targets, blocks)
            }
            Uniform::Texture(_) if !targets.is_empty() => {
                Err(Error::input(format!("`{name}` is a {}, not a sampler", targets[0].kind)))
            }
            _ => Ok(()),
        }
    }

    /// Deals numbers out to a uniform, or to an array's or a struct's in turn.
    fn write_numbers(
        &self,
        name: &str,
        mut numbers: &[f64],
        targets: &[&shadelab_glsl::Uniform],
        blocks: &mut Blocks,
    ) -> Result<()> {
        let (given, first) = (numbers.len(), targets[0].kind);
        let widened = first.columns == 1
            && first.rows == 4
            && (given == 3 || (given == 3 * targets.len() && !given.is_multiple_of(4)));
        for uniform in targets {
            let wanted = if widened { 3 } else { uniform.kind.size() };
            let (taken, rest) = numbers.split_at(wanted.min(numbers.len()));
            if taken.len() < wanted && (taken.is_empty() || self.scene.origin.format != Format::Glib) {
                break;
            }
            uniform
                .write(Arc::make_mut(&mut blocks[uniform.block]), taken.iter().copied().chain(widened.then_some(1.0)));
            numbers = rest;
        }
        // glman lets a colour's alpha fall off a vec3, and much else.
        if numbers.is_empty() || self.scene.origin.format == Format::Glib {
            return Ok(());
        }
        let wanted: usize = targets.iter().map(|uniform| uniform.kind.size()).sum();
        Err(Error::input(format!(
            "`{name}` takes {wanted} number(s), as declared at {}, but is given {given}",
            targets[0].place
        )))
    }

    fn binding<'a>(&'a self, path: &'a str, drawn: &'a Placed) -> Result<Binding<'a>> {
        let fixed = |value: Quantity| -> Result<Binding> { Ok(Box::new(move |_| Ok(Some(value)))) };
        let member =
            |uniform: &shadelab_glsl::Uniform| uniform.name.rsplit('.').next().unwrap_or_default().to_lowercase();
        let (owner, keys) = if OWN.contains(&path) {
            (None, vec![path])
        } else {
            self.resolver.resolve_binding(path).map(|(owner, keys)| (Some(owner), keys))?
        };
        let placed = || match owner {
            Some(Owner::Object(index)) => Placed::new(&self.scene.objects[index], index, self.time),
            _ => drawn.clone(),
        };
        let setting = move |path: &str| -> Result<Quantity> {
            // A range, an inner angle or a marker that is left out counts as 0.
            let value = self.resolver.get(path)?.map_or(Some(0f32.into()), |value| Quantity::from_setting(&value));
            value.ok_or_else(|| {
                Error::input(format!("`{path}` is not a number, a vector or a flag, so it cannot be bound"))
            })
        };
        match (&owner, &keys[..]) {
            (Some(Owner::Settings), ["camera", "view"]) => fixed(self.view_from_world.into()),
            (Some(Owner::Settings), ["camera", "projection"]) => fixed(self.clip_from_view.into()),
            (Some(Owner::Settings), ["camera", "position"]) => fixed(self.view.position.into()),
            (Some(Owner::Settings), ["camera", "target"]) => fixed(self.view.target.into()),
            (Some(Owner::Settings), ["camera", "up"]) => fixed(Quantity::direction(self.view.up)),
            (Some(Owner::Settings), ["camera", "near"]) => fixed(self.view.near.into()),
            (Some(Owner::Settings), ["camera", "far"]) => fixed(self.view.far.into()),
            (Some(Owner::Settings), ["time"]) => fixed((self.time as f32).into()),
            (&Some(Owner::Light(index)), ["position"]) => fixed(self.scene.lights[index].position_at(self.time).into()),
            (&Some(Owner::Light(index)), ["direction"]) => {
                fixed(Quantity::direction(self.scene.lights[index].direction))
            }
            (&Some(Owner::Light(index)), ["turn"]) => {
                fixed(Motion::turn(&self.scene.lights[index].orbit, self.time).into())
            }
            (&Some(Owner::Light(index)), []) => Ok(Box::new(move |uniform| {
                let (light, member) = (&self.scene.lights[index], member(uniform));
                let term = ["constant", "linear", "quadratic"].iter().position(|&term| term == member);
                let own = term
                    .map(|term| light.attenuation[term].into())
                    .or(light_member(&member).map(|value| value(self, light)));
                Ok(own.or_else(|| setting(&format!("{path}.{member}")).ok()))
            })),
            (None | Some(Owner::Object(_)), [] | ["material"]) => {
                let placed = placed();
                Ok(Box::new(move |uniform| Ok(material_member(&member(uniform)).map(|value| value(self, &placed)))))
            }
            (None | Some(Owner::Object(_)), ["model"]) => fixed(placed().world_from_model.into()),
            (None | Some(Owner::Object(_)), ["model_view"]) => fixed(self.view_from_model(&placed()).into()),
            (None | Some(Owner::Object(_)), ["normal_matrix"]) => {
                fixed(normal_matrix(self.view_from_model(&placed())).into())
            }
            (None | Some(Owner::Object(_)), ["turn"]) => fixed(placed().object.turn_at(self.time).into()),
            (None | Some(Owner::Object(_)), ["position" | "translation"]) => {
                let position = placed().object.position_at(self.time);
                Ok(Box::new(move |uniform| {
                    Ok(Some(if uniform.kind.columns > 1 {
                        Mat4::from_translation(position).into()
                    } else {
                        position.into()
                    }))
                }))
            }
            (_, [.., "axis"]) => fixed(setting(path)?.as_direction()),
            _ => fixed(setting(path)?),
        }
    }
}
