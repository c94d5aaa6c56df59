//! Compares what a scene's shaders want with what the scene gives them.

use super::{Composer, Moment, Placed};
use crate::assets::Compiled;
use crate::{Assets, Look, Scene, Uniform, Uniforms};
use rustc_hash::{FxHashMap, FxHashSet};
use shadelab_base::{Error, ErrorKind, Place, Result, nearest};
use shadelab_frame::{Channel, Mesh};
use shadelab_glsl::spirv::Scalar;
use std::collections::BTreeSet;

/// A suggestion costs a look at every name, and nobody reads on past this many.
const MOST_SUGGESTIONS: usize = 20;
/// The panel has no room for more uniforms than this.
const MOST_DEFAULTS: usize = 256;

#[derive(Clone, Debug, Default)]
pub struct Audit {
    /// The uniforms that a shader reads and nothing sets, at their declarations.
    pub unset: Vec<Error>,
    /// What the scene gives in vain, at its lines: values that no shader declares, and maps that a mesh cannot show.
    pub unused: Vec<Error>,
    /// The users' uniforms that the scene leaves alone, with the values that they have.
    pub defaults: Uniforms,
    /// The names of the uniforms that shaders declare, and of those among them that hold whole numbers or flags.
    pub declared: BTreeSet<String>,
    pub whole: BTreeSet<String>,
    pub flags: BTreeSet<String>,
    pub samplers: BTreeSet<String>,
    /// Whether any shader uses the time.
    pub uses_time: bool,
    /// For each program by its address, the uniforms that are left to its objects, less those reported.
    open: FxHashMap<usize, Vec<usize>>,
    reported: FxHashSet<Error>,
    /// The addresses of the meshes that are known to lack texture coordinates.
    unmapped: FxHashSet<usize>,
}

/// The array that a uniform is part of, or else its own name.
fn array_of(name: &str) -> &str {
    name.split('[').next().unwrap_or_default()
}

/// Which of a program's uniforms some indices set. An array that is partly set counts as set as far as it is used.
struct Coverage<'a> {
    indices: FxHashSet<usize>,
    arrays: FxHashSet<&'a str>,
}

impl<'a> Coverage<'a> {
    fn of(compiled: &'a Compiled, indices: impl Iterator<Item = usize>) -> Self {
        let indices = FxHashSet::from_iter(indices);
        let uniforms = &compiled.program.interface.uniforms;
        Self { arrays: indices.iter().map(|&index| array_of(&uniforms[index].name)).collect(), indices }
    }
}

impl Audit {
    pub fn of(scene: &Scene, assets: &mut Assets) -> Result<Self> {
        let mut composer = Composer::new(scene, assets, 0.0, Some(Self::default()))?;
        composer.frame()?;
        let mut audit = composer.audit.unwrap_or_default();
        audit.find_undeclared(scene);
        Ok(audit)
    }

    fn find_undeclared(&mut self, scene: &Scene) {
        let objects = scene.objects.iter().enumerate();
        let own = objects.map(|(index, object)| (format!("object.{index}.uniforms"), &object.uniforms));
        let mut reported = FxHashSet::default();
        for (table, uniforms) in own.chain([("uniforms".into(), &scene.uniforms)]) {
            for (name, uniform) in uniforms.iter() {
                self.uses_time |= matches!(uniform, Uniform::Bind(path) if path == "time");
                if self.declared.contains(name) || !reported.insert(name) {
                    continue;
                }
                let meant = if reported.len() <= MOST_SUGGESTIONS { nearest(name, &self.declared) } else { None };
                let hint = meant.map_or(String::new(), |meant| format!("; did you mean `{meant}`?"));
                let message = format!("no shader declares the uniform `{name}`{hint}");
                self.unused.push(Error::input(message).at(scene.place(&format!("{table}.{name}"))));
            }
        }
    }

    pub(super) fn add(&mut self, moment: &Moment, compiled: &Compiled, placed: &Placed, mesh: &Mesh) -> Result<()> {
        let interface = &compiled.program.interface;
        let address = std::ptr::from_ref(compiled) as usize;
        let mut open = self.open.remove(&address).unwrap_or_else(|| self.add_program(moment, compiled, placed));
        if !open.is_empty() {
            let own = placed.object.uniforms.names().flat_map(|name| compiled.plan.uniforms(name));
            let set = Coverage::of(compiled, own.copied());
            for index in open.extract_if(.., |index| !set.indices.contains(index)) {
                self.leave_alone(compiled, index, &set);
            }
        }
        self.open.insert(address, open);
        for sampler in interface.samplers.iter().filter(|sampler| sampler.read) {
            if moment.slot(sampler, placed)?.is_none() {
                self.report_unset(&sampler.name, &sampler.place, "black");
            }
        }
        self.check_maps(moment.scene, placed, mesh);
        Ok(())
    }

    /// Notes what a program declares. Returns the uniforms that it uses and only an object can set.
    fn add_program(&mut self, moment: &Moment, compiled: &Compiled, placed: &Placed) -> Vec<usize> {
        let interface = &compiled.program.interface;
        let plan = &compiled.plan;
        let samplers = || interface.samplers.iter().map(|sampler| sampler.name.clone());
        self.declared.extend(plan.names().map(String::from).chain(samplers()));
        self.samplers.extend(samplers());
        let given = moment.scene.uniforms.names().flat_map(|name| plan.uniforms(name)).copied();
        let fed = plan.known.iter().filter(|(index, known)| {
            known.value(moment, placed).is_none_or(|value| value.fits(&interface.uniforms[*index]))
        });
        let set = Coverage::of(compiled, given.chain(fed.map(|(index, _)| *index)));
        let mut open = Vec::new();
        for (index, uniform) in interface.uniforms.iter().enumerate() {
            if uniform.name.starts_with("gl_") {
                continue;
            }
            self.uses_time |= uniform.used && matches!(uniform.name.as_str(), "u_time" | "Timer");
            match uniform.kind.scalar {
                Scalar::Int | Scalar::Uint => _ = self.whole.insert(uniform.name.clone()),
                Scalar::Bool => _ = self.flags.insert(uniform.name.clone()),
                Scalar::Float | Scalar::Double => {}
            }
            if !uniform.read || set.indices.contains(&index) {
                continue;
            }
            if set.arrays.contains(array_of(&uniform.name)) {
                self.leave_alone(compiled, index, &set);
            } else {
                open.push(index);
            }
        }
        open
    }

    /// Notes a uniform that keeps its default in some draw.
    fn leave_alone(&mut self, compiled: &Compiled, index: usize, set: &Coverage) {
        let interface = &compiled.program.interface;
        let uniform = &interface.uniforms[index];
        if !uniform.initialised && !set.arrays.contains(array_of(&uniform.name)) {
            self.report_unset(array_of(&uniform.name), &uniform.place, "0");
        }
        if self.defaults.iter().len() < MOST_DEFAULTS {
            let values = uniform.read(&interface.blocks[uniform.block].defaults).collect();
            let look = if uniform.kind.scalar == Scalar::Bool { Look::Flag } else { Look::Plain };
            self.defaults.insert(&uniform.name, Uniform::Numbers { values, range: None, look });
        }
    }

    fn report_unset(&mut self, name: &str, place: &Place, reads: &str) {
        let message = format!("nothing sets the uniform `{name}`, so it reads {reads}");
        let error = Error::new(ErrorKind::Shader, message).at(place.clone());
        if self.reported.insert(error.clone()) {
            self.unset.push(error);
        }
    }

    fn check_maps(&mut self, scene: &Scene, placed: &Placed, mesh: &Mesh) {
        let colors = &placed.object.material.colors;
        let key = match (&colors.diffuse_map, &colors.specular_map) {
            (Some(_), _) => "diffuse_map",
            (_, Some(_)) => "specular_map",
            _ => return,
        };
        // A shader of the user's may lay a map on in its own way.
        let is_lost = !mesh.has(Channel::Uv) && placed.object.shader.is_none();
        if is_lost && self.unmapped.insert(std::ptr::from_ref(mesh) as usize) {
            let message = "this mesh has no texture coordinates, so the map gives it one plain colour";
            self.unused.push(Error::input(message).at(scene.place(&format!("object.{}.material.{key}", placed.index))));
        }
    }
}
