//! Compares what a scene's shaders want with what the scene gives them.

use crate::built_in::BuiltIn;
use crate::placed::Placed;
use crate::plan::Plan;
use crate::samplers::Found;
use crate::uniforms::Writer;
use rustc_hash::{FxHashMap, FxHashSet};
use shadelab_assets::InstanceTable;
use shadelab_base::{Error, ErrorKind, Place, Result, nearest};
use shadelab_frame::{Channel, Mesh};
use shadelab_glsl::spirv::Scalar;
use shadelab_scene::{KEYBOARD, Look, Scene, Uniform, Uniforms};
use std::collections::{BTreeMap, BTreeSet};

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
    /// Whether any shader uses the time, the mouse, or the keyboard.
    pub uses_time: bool,
    pub uses_mouse: bool,
    pub uses_keyboard: bool,
    /// For each pass and each program by its address, the uniforms that are left to its objects, less those reported.
    open: FxHashMap<(usize, usize), Vec<usize>>,
    /// The attributes that shaders read, and those that objects have values for, each at the first such object's key.
    attributes: BTreeSet<String>,
    columns: BTreeMap<String, String>,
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
    fn of(plan: &'a Plan, indices: impl Iterator<Item = usize>) -> Self {
        let indices = FxHashSet::from_iter(indices);
        let uniforms = &plan.program.interface.uniforms;
        Self { arrays: indices.iter().map(|&index| array_of(&uniforms[index].name)).collect(), indices }
    }
}

impl Audit {
    /// Finds what the scene gives in vain, once all its draws have been added.
    pub(crate) fn finish(&mut self, scene: &Scene) {
        let hint = |meant: Option<&String>| meant.map_or(String::new(), |meant| format!("; did you mean `{meant}`?"));
        for (name, path) in
            self.columns.iter().filter(|(name, _)| !self.attributes.contains(*name)).take(MOST_SUGGESTIONS)
        {
            let message = format!("no shader reads the attribute `{name}`{}", hint(nearest(name, &self.attributes)));
            self.unused.push(Error::input(message).at(scene.place(path)));
        }
        // A pass that is off has told nothing of its shaders.
        let is_all_known = scene.passes.iter().all(|pass| pass.on && pass.repeat > 0);
        let mut reported = FxHashSet::default();
        for (holder, uniforms) in scene.uniform_tables() {
            for (name, uniform) in uniforms.iter() {
                self.uses_time |= matches!(uniform, Uniform::Bind(binding) if binding.bind == "time");
                if self.declared.contains(name) || !is_all_known || !reported.insert(name) {
                    continue;
                }
                let meant = if reported.len() <= MOST_SUGGESTIONS { nearest(name, &self.declared) } else { None };
                let message = format!("no shader declares the uniform `{name}`{}", hint(meant));
                self.unused.push(Error::input(message).at(scene.place(&format!("{}.{name}", holder.path()))));
            }
        }
    }

    pub(crate) fn add(&mut self, writer: &Writer, mesh: &Mesh, instances: Option<&InstanceTable>) -> Result<()> {
        let Writer { moment, plan, placed, .. } = *writer;
        let key = (moment.pass_index, std::ptr::from_ref(plan) as usize);
        let mut open = self.open.remove(&key).unwrap_or_else(|| self.add_program(writer));
        if !open.is_empty() {
            let own = placed.object.uniforms.names().flat_map(|name| plan.uniforms(name));
            let set = Coverage::of(plan, own.copied());
            for index in open.extract_if(.., |index| !set.indices.contains(index)) {
                self.leave_alone(plan, index, &set);
            }
        }
        self.open.insert(key, open);
        for sampler in plan.program.interface.samplers.iter().filter(|sampler| sampler.read) {
            match writer.find(sampler)? {
                None => self.report_unset(&sampler.name, &sampler.place, "black"),
                Some(Found::Uniform(_, texture)) => self.uses_keyboard |= texture.files() == [KEYBOARD],
                Some(_) => {}
            }
        }
        let of_instances = instances.iter().flat_map(|table| &table.columns).map(|column| (&column.name, "instances"));
        for (name, key) in mesh.named.iter().map(|column| (&column.name, "mesh")).chain(of_instances) {
            self.columns.entry(name.clone()).or_insert_with(|| placed.path(&format!("{key}.{name}")));
        }
        // A shader of the user's may lay a map on in its own way.
        if placed.object.shader.is_none() && moment.pass.shader.is_none() {
            self.check_maps(moment.world.scene, placed, mesh);
        }
        Ok(())
    }

    /// Notes what a program declares. Returns the uniforms that it uses and only an object can set.
    fn add_program(&mut self, writer: &Writer) -> Vec<usize> {
        let Writer { moment, plan, placed, .. } = *writer;
        let interface = &plan.program.interface;
        let samplers = || interface.samplers.iter().map(|sampler| sampler.name.clone());
        self.declared.extend(plan.names().map(String::from).chain(samplers()));
        self.samplers.extend(samplers());
        self.attributes.extend(interface.attributes.iter().map(|attribute| attribute.name.clone()));
        let given = moment.inherited().flat_map(|given| plan.uniforms(given.name)).copied();
        let fed = plan.built_in.iter().filter(|(index, built_in)| {
            built_in.value(moment, placed).is_none_or(|value| value.fits(&interface.uniforms[*index]))
        });
        let set = Coverage::of(plan, given.chain(fed.map(|(index, _)| *index)));
        for (_, built_in) in &plan.built_in {
            self.uses_time |= matches!(built_in, BuiltIn::Clock(_));
            self.uses_mouse |= matches!(built_in, BuiltIn::Mouse(_));
        }
        let mut open = Vec::new();
        for (index, uniform) in interface.uniforms.iter().enumerate() {
            if uniform.name.starts_with("gl_") {
                continue;
            }
            match uniform.kind.scalar {
                Scalar::Int | Scalar::Uint => _ = self.whole.insert(uniform.name.clone()),
                Scalar::Bool => _ = self.flags.insert(uniform.name.clone()),
                Scalar::Float | Scalar::Double => {}
            }
            if !uniform.read || set.indices.contains(&index) {
                continue;
            }
            if set.arrays.contains(array_of(&uniform.name)) {
                self.leave_alone(plan, index, &set);
            } else {
                open.push(index);
            }
        }
        open
    }

    /// Notes a uniform that keeps its default in some draw.
    fn leave_alone(&mut self, plan: &Plan, index: usize, set: &Coverage) {
        let interface = &plan.program.interface;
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
        if !mesh.has(Channel::Uv) && self.unmapped.insert(std::ptr::from_ref(mesh) as usize) {
            let message = "this mesh has no texture coordinates, so the map gives it one plain colour";
            self.unused.push(Error::input(message).at(scene.place(&placed.path(&format!("material.{key}")))));
        }
    }
}
