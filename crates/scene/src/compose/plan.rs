//! What a program wants from a scene, worked out once when it is compiled.

use super::known::Known;
use crate::{Attribute, Format, Shader};
use rustc_hash::FxHashMap;
use shadelab_base::{Error, ErrorKind, Result};
use shadelab_frame::{Channel, Topology};
use shadelab_glsl::spirv::ExecutionMode;
use shadelab_glsl::{Program, Stage};

pub(crate) struct Plan {
    /// What each attribute means; none for one that no mesh has, such as a fog coordinate.
    pub(super) channels: Vec<Option<Channel>>,
    /// The uniforms that are fed by their names.
    pub(super) known: Vec<(usize, Known)>,
    /// The uniforms under each name: a number's or vector's own, or a whole array's or struct's.
    by_name: FxHashMap<String, Vec<usize>>,
    /// The primitives that its geometry shader takes; patches of any size for tessellation.
    pub(super) takes: Option<Topology>,
}

/// What an attribute's name says that it is.
fn guess(name: &str) -> Option<Channel> {
    let name = name.to_lowercase();
    let last_word = name.rsplit('_').next().unwrap_or_default().trim_end_matches(|c: char| c.is_ascii_digit());
    let says = |words: &[&str]| words.iter().any(|word| name.contains(word));
    match () {
        () if says(&["bitangent", "binormal"]) => None,
        () if says(&["tangent"]) => Some(Channel::Tangent),
        () if says(&["norm", "nrm"]) => Some(Channel::Normal),
        () if says(&["col", "rgb"]) => Some(Channel::Color),
        () if name.replace("vertex", "").contains("tex")
            || says(&["uv"])
            || ["st", "ast", "vst", "tc"].contains(&last_word) =>
        {
            Some(Channel::Uv)
        }
        () if says(&["pos", "vert"]) => Some(Channel::Position),
        () => None,
    }
}

fn channels(program: &Program, shader: Option<&Shader>, format: Format) -> Result<Vec<Option<Channel>>> {
    use Channel::*;
    let attributes = &program.interface.attributes;
    let told = |name: &str| {
        shader?
            .attributes
            .get(name)
            .map(|&meaning: &Attribute| [Position, Normal, Color, Uv, Tangent, NormalColor][meaning as usize])
    };
    let is_unfed = |name: &str| {
        name.starts_with("gl_") && !["gl_Vertex", "gl_Normal", "gl_Color", "gl_MultiTexCoord0"].contains(&name)
    };
    let mut channels = Vec::from_iter(attributes.iter().map(|attribute| {
        told(&attribute.name).or_else(|| guess(&attribute.name).filter(|_| !is_unfed(&attribute.name)))
    }));
    let unknown = Vec::from_iter(
        (0..channels.len()).filter(|&index| channels[index].is_none() && !is_unfed(&attributes[index].name)),
    );
    match unknown[..] {
        [] => {}
        [only] if !channels.contains(&Some(Position)) => channels[only] = Some(Position),
        // GLIB cannot say what an attribute is, and glman feeds it nothing.
        _ if format == Format::Glib => {}
        [.., last] => {
            let name = &attributes[last].name;
            let message = format!(
                "the name `{name}` does not say what this attribute is; tell it in the scene's `shader` table, as in `attributes = {{ {name} = \"color\" }}` (the choices are {})",
                Attribute::WORDS.join(", ")
            );
            return Err(Error::new(ErrorKind::Shader, message).at(attributes[last].place.clone()));
        }
    }
    Ok(channels)
}

impl Plan {
    pub fn new(program: &Program, shader: Option<&Shader>, format: Format) -> Result<Self> {
        let (uniforms, mut by_name) = (&program.interface.uniforms, FxHashMap::<String, Vec<usize>>::default());
        for (index, uniform) in uniforms.iter().enumerate() {
            for name in uniform.aliases.iter().chain([&uniform.name]) {
                for end in name.match_indices(['.', '[']).map(|(end, _)| end).chain([name.len()]) {
                    by_name.entry(name[..end].into()).or_default().push(index);
                }
            }
        }
        by_name.values_mut().for_each(Vec::dedup);
        let known = |uniform: &shadelab_glsl::Uniform| {
            uniform.aliases.iter().chain([&uniform.name]).find_map(|name| Known::named(name)).filter(|_| uniform.used)
        };
        let geometry_takes = |shader: &shadelab_glsl::Shader| {
            use {ExecutionMode as Mode, Topology::*};
            let modes = [
                (Mode::InputPoints, Points),
                (Mode::InputLines, Lines),
                (Mode::InputLinesAdjacency, LinesAdjacency),
                (Mode::InputTrianglesAdjacency, TrianglesAdjacency),
            ];
            modes
                .into_iter()
                .find(|(mode, _)| shader.module.mode(*mode).is_some())
                .map_or(Triangles, |(_, topology)| topology)
        };
        if let (Some(control), None) = (program.shader(Stage::TessControl), program.shader(Stage::TessEvaluation)) {
            return Err(Error::new(
                ErrorKind::Shader,
                "a tessellation control shader needs an evaluation shader after it",
            )
            .at(control.map.place(0)));
        }
        Ok(Self {
            channels: channels(program, shader, format)?,
            known: uniforms.iter().enumerate().filter_map(|(index, uniform)| Some((index, known(uniform)?))).collect(),
            by_name,
            takes: program
                .shader(Stage::TessEvaluation)
                .map(|_| Topology::Patches(0))
                .or(program.shader(Stage::Geometry).map(geometry_takes)),
        })
    }

    /// The uniforms that a name in a scene stands for.
    pub(super) fn uniforms(&self, name: &str) -> &[usize] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }
}
