//! What a program wants from a scene, worked out once.

use crate::attributes::Meaning;
use crate::built_in::BuiltIn;
use crate::fullscreen;
use rustc_hash::FxHashMap;
use shadelab_assets::Compiled;
use shadelab_base::{Error, ErrorKind, Result};
use shadelab_frame::Topology;
use shadelab_glsl::spirv::ExecutionMode;
use shadelab_glsl::{Program, Shader, Stage, Uniform};
use shadelab_scene::DrawAs;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

pub(crate) struct Plan {
    pub program: Arc<Program>,
    /// Of each attribute.
    pub meanings: Vec<Meaning>,
    /// The uniforms that are fed by their names.
    pub built_in: Vec<(usize, BuiltIn)>,
    /// The uniforms under each name: a number's or vector's own, or a whole array's or struct's.
    by_name: FxHashMap<String, Vec<usize>>,
    /// The primitives that its geometry shader takes; patches of any size for tessellation.
    takes: Option<Topology>,
}

/// The plan of each program that the assets hold, by its address.
#[derive(Default)]
pub(crate) struct Plans(FxHashMap<usize, (Weak<Compiled>, Arc<Plan>)>);

impl Plans {
    pub fn get(&mut self, compiled: &Arc<Compiled>) -> Result<Arc<Plan>> {
        let (_, plan) = match self.0.entry(Arc::as_ptr(compiled) as usize) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert((Arc::downgrade(compiled), Arc::new(Plan::new(compiled)?))),
        };
        Ok(plan.clone())
    }

    pub fn forget_unused(&mut self) {
        self.0.retain(|_, (compiled, _)| compiled.strong_count() > 0);
    }
}

fn names(uniform: &Uniform) -> impl Iterator<Item = &String> {
    uniform.aliases.iter().chain([&uniform.name])
}

fn input_of(geometry: &Shader) -> Topology {
    let modes = [
        (ExecutionMode::InputPoints, Topology::Points),
        (ExecutionMode::InputLines, Topology::Lines),
        (ExecutionMode::InputLinesAdjacency, Topology::LinesAdjacency),
        (ExecutionMode::InputTrianglesAdjacency, Topology::TrianglesAdjacency),
    ];
    let found = modes.into_iter().find(|(mode, _)| geometry.module.mode(*mode).is_some());
    found.map_or(Topology::Triangles, |(_, topology)| topology)
}

impl Plan {
    fn new(compiled: &Compiled) -> Result<Self> {
        let program = &compiled.program;
        let of_fullscreen =
            |name: &str| fullscreen::built_in(name, &program.interface.samplers).filter(|_| compiled.is_fullscreen);
        let evaluation = program.shader(Stage::TessEvaluation);
        if let Some(control) = program.shader(Stage::TessControl).filter(|_| evaluation.is_none()) {
            let message = "a tessellation control shader needs an evaluation shader after it";
            return Err(Error::new(ErrorKind::Shader, message).at(control.map.place(0)));
        }
        let mut by_name = FxHashMap::<String, Vec<usize>>::default();
        let mut built_in = Vec::new();
        for (index, uniform) in program.interface.uniforms.iter().enumerate() {
            for name in names(uniform) {
                for end in name.match_indices(['.', '[']).map(|(end, _)| end).chain([name.len()]) {
                    let indices = by_name.entry(name[..end].into()).or_default();
                    if indices.last() != Some(&index) {
                        indices.push(index);
                    }
                }
            }
            let found = names(uniform).find_map(|name| of_fullscreen(name).or_else(|| BuiltIn::named(name)));
            if let Some(found) = found.filter(|_| uniform.used) {
                built_in.push((index, found));
            }
        }
        Ok(Self {
            program: program.clone(),
            meanings: program.interface.attributes.iter().map(|attribute| Meaning::of(&attribute.name)).collect(),
            built_in,
            by_name,
            takes: evaluation.map(|_| Topology::Patches(0)).or(program.shader(Stage::Geometry).map(input_of)),
        })
    }

    /// The uniforms that a name in a scene stands for.
    pub fn uniforms(&self, name: &str) -> &[usize] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    /// What has to be made of a mesh whose primitives the program does not take.
    pub fn needs(&self, has: Topology) -> Result<Option<DrawAs>> {
        Ok(match (self.takes, has) {
            (Some(Topology::Patches(_)), Topology::Patches(_)) => None,
            (Some(Topology::Patches(_)), _) => Some(DrawAs::Patches),
            (_, Topology::Patches(_)) => return Err(Error::input("patches need a tessellation evaluation shader")),
            (None, _) => None,
            (Some(takes), _) if takes == has => None,
            (Some(Topology::Points), _) => Some(DrawAs::Points),
            (Some(Topology::Lines), Topology::Triangles) => Some(DrawAs::Wire),
            (Some(Topology::TrianglesAdjacency), Topology::Triangles) => Some(DrawAs::Adjacency),
            (Some(Topology::Triangles), Topology::TrianglesAdjacency) => Some(DrawAs::Solid),
            (Some(takes), _) => {
                return Err(Error::input(format!(
                    "the geometry shader takes {takes:?}, but this shape is made of {has:?}"
                )));
            }
        })
    }
}
