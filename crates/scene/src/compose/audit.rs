//! Compares what a scene's shaders want with what the scene gives them.

use super::{Composer, Moment, Placed};
use crate::assets::Compiled;
use crate::{Assets, Look, Scene, Uniform, Uniforms};
use rustc_hash::FxHashSet;
use shadelab_base::{Error, ErrorKind, Result, nearest};
use shadelab_glsl::spirv::Scalar;
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default)]
pub struct Audit {
    /// The uniforms that a shader uses and nothing sets, at their declarations.
    pub unset: Vec<Error>,
    /// The values that the scene gives and no shader declares, at their lines.
    pub undeclared: Vec<Error>,
    /// The users' uniforms that the scene leaves alone, with the values that they have.
    pub defaults: Uniforms,
    /// The names of the uniforms that shaders declare, and of those among them that hold whole numbers or flags.
    pub declared: BTreeSet<String>,
    pub whole: BTreeSet<String>,
    pub flags: BTreeSet<String>,
    pub samplers: BTreeSet<String>,
    /// Whether any shader uses the time.
    pub uses_time: bool,
    seen: FxHashSet<(usize, Vec<String>)>,
}

impl Audit {
    pub fn of(scene: &Scene, assets: &mut Assets) -> Result<Self> {
        let mut composer = Composer::new(scene, assets, 0.0, Some(Self::default()))?;
        composer.frame()?;
        let mut audit = composer.audit.unwrap_or_default();
        let own = scene
            .objects
            .iter()
            .enumerate()
            .map(|(index, object)| (format!("object.{index}.uniforms"), &object.uniforms));
        let mut reported = FxHashSet::default();
        for (table, uniforms) in own.chain([("uniforms".into(), &scene.uniforms)]) {
            for (name, uniform) in &uniforms.0 {
                audit.uses_time |= *uniform == Uniform::Bind("time".into());
                if !audit.declared.contains(name) && reported.insert(name) {
                    let hint = nearest(name, &audit.declared)
                        .map_or(String::new(), |meant| format!("; did you mean `{meant}`?"));
                    audit.undeclared.push(
                        Error::input(format!("no shader declares the uniform `{name}`{hint}"))
                            .at(scene.place(&format!("{table}.{name}"))),
                    );
                }
            }
        }
        Ok(audit)
    }

    pub(super) fn add(&mut self, moment: &Moment, compiled: &Compiled, placed: &Placed) -> Result<()> {
        let own = Vec::from_iter(placed.object.uniforms.0.iter().map(|(name, _)| name.clone()));
        if !self.seen.insert((std::ptr::from_ref(compiled) as usize, own.clone())) {
            return Ok(());
        }
        let (interface, plan) = (&compiled.program.interface, &compiled.plan);
        self.declared.extend(
            plan.names().chain(interface.samplers.iter().map(|sampler| sampler.name.as_str())).map(String::from),
        );
        self.samplers.extend(interface.samplers.iter().map(|sampler| sampler.name.clone()));
        let names = own.iter().chain(moment.scene.uniforms.0.iter().map(|(name, _)| name));
        let mut set: FxHashSet<usize> = names.flat_map(|name| plan.uniforms(name)).copied().collect();
        set.extend(
            plan.known
                .iter()
                .filter(|(index, known)| {
                    known.value(moment, placed).is_none_or(|value| value.fits(&interface.uniforms[*index]))
                })
                .map(|(index, _)| index),
        );
        // An array that is partly set is taken to be set as far as it is used.
        let root = |name: &'_ str| name.split('[').next().unwrap_or_default().to_owned();
        let mut settled: FxHashSet<String> = set.iter().map(|&index| root(&interface.uniforms[index].name)).collect();
        let mut report = |name: &str, place: &shadelab_base::Place, reads: &str| {
            let error =
                Error::new(ErrorKind::Shader, format!("nothing sets the uniform `{name}`, so it reads {reads}"))
                    .at(place.clone());
            if !self.unset.contains(&error) {
                self.unset.push(error);
            }
        };
        for (index, uniform) in
            interface.uniforms.iter().enumerate().filter(|(_, uniform)| !uniform.name.starts_with("gl_"))
        {
            self.uses_time |= uniform.used && matches!(uniform.name.as_str(), "u_time" | "Timer");
            match uniform.kind.scalar {
                Scalar::Int | Scalar::Uint => drop(self.whole.insert(uniform.name.clone())),
                Scalar::Bool => drop(self.flags.insert(uniform.name.clone())),
                _ => {}
            }
            if uniform.used && !set.contains(&index) {
                if !uniform.initialised && settled.insert(root(&uniform.name)) {
                    report(&root(&uniform.name), &uniform.place, "0");
                }
                let (values, look) = (
                    uniform.read(&interface.blocks[uniform.block].defaults).collect(),
                    if uniform.kind.scalar == Scalar::Bool { Look::Flag } else { Look::Plain },
                );
                if self.defaults.0.len() < 256 {
                    self.defaults.insert(&uniform.name, Uniform::Numbers { values, range: None, look });
                }
            }
        }
        for sampler in interface.samplers.iter().filter(|sampler| sampler.used) {
            if moment.slot(sampler, placed)?.is_none() {
                report(&sampler.name, &sampler.place, "black");
            }
        }
        Ok(())
    }
}
