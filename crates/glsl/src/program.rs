//! Compiles a program's stages, each at the lowest GLSL version that accepts it.

use crate::complaint::Complaint;
use crate::dialect::{self, Unit};
use crate::glslang;
use crate::preprocess::preprocess;
use crate::source::{Includes, SourceFile, SourceMap, declared_version};
use crate::spirv::{BuiltIn, Global, Instruction, Module, Op, SamplerKind, StorageClass};
use crate::token::{self, Token};
use crate::{Interface, Varying, varying};
use rustc_hash::FxHashMap;
use shadelab_base::{Error, ErrorKind, Place, Result};

/// A step of the pipeline that a shader can program, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Stage {
    Vertex,
    TessControl,
    TessEvaluation,
    Geometry,
    Fragment,
}

impl Stage {
    pub const ALL: [Self; 5] = [Self::Vertex, Self::TessControl, Self::TessEvaluation, Self::Geometry, Self::Fragment];

    /// Its name in scene files and in JSON.
    pub fn name(self) -> &'static str {
        ["vertex", "tess_control", "tess_evaluation", "geometry", "fragment"][self as usize]
    }
}

/// How to compile.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// Macros that every stage starts with.
    pub defines: &'a [(&'a str, &'a str)],
    pub includes: &'a dyn Includes,
    pub fullscreen: Option<&'a Fullscreen>,
}

/// What a full-screen pass says of its fragment shader. That may follow Shadertoy's convention, and each of its
/// `vec2` inputs gets the place on the screen, from (0, 0) at the bottom left to (1, 1).
#[derive(Clone, Debug, Default)]
pub struct Fullscreen {
    /// What comes before its own text.
    pub common: Option<SourceFile>,
    /// What is on `iChannel0` to `iChannel3`.
    pub channels: [Option<SamplerKind>; 4],
    /// Whether it runs for each face of a cube.
    pub draws_faces: bool,
    /// Whether nothing reads its alpha.
    pub is_opaque: bool,
}

/// One compiled stage.
#[derive(Debug)]
pub struct Shader {
    pub stage: Stage,
    /// The lowest version of core GLSL that accepts it.
    pub version: u32,
    pub module: Module,
    /// Leads back from the lines of `module`, and of the text that a driver is given.
    pub map: SourceMap,
    pub inputs: Vec<Varying>,
    pub outputs: Vec<Varying>,
    /// Whether its dialect promises that variables start at 0, so that reading one first is no mistake.
    pub starts_at_zero: bool,
    pub(crate) unit: Unit,
    declared_at: FxHashMap<String, u32>,
    discards: bool,
}

impl Shader {
    /// Where a global variable, or its block, is declared.
    pub(crate) fn declaration(&self, global: &Global) -> Place {
        let names = [global.id, self.module.block_of(global)].map(|id| self.module.name(id, None));
        self.map.place(names.iter().find_map(|&name| self.declared_at.get(name)).copied().unwrap_or(0))
    }

    /// The indices of `gl_ClipDistance` that it writes.
    pub fn clip_distances(&self) -> impl Iterator<Item = usize> {
        let written =
            self.outputs.iter().filter(|output| output.built_in == Some(BuiltIn::ClipDistance) && output.accessed);
        written.map(Varying::element)
    }

    /// Whether it writes `gl_PointSize`.
    pub fn sizes_points(&self) -> bool {
        self.outputs.iter().any(|output| output.built_in == Some(BuiltIn::PointSize) && output.accessed)
    }

    /// Whether a fragment shader may leave samples that it covers unwritten.
    pub fn drops_samples(&self) -> bool {
        self.discards || self.outputs.iter().any(|output| output.built_in == Some(BuiltIn::SampleMask))
    }

    /// Which of a fragment shader's outputs is the colour at a location. `gl_FragColor` is at all of them.
    pub fn color_output(&self, location: usize) -> Option<usize> {
        let is_there = |output: &Varying| {
            output.accessed && output.location.map(|first| first as usize + output.element()) == Some(location)
        };
        self.outputs.iter().position(is_there).or_else(|| self.broadcast_color())
    }

    pub(crate) fn broadcast_color(&self) -> Option<usize> {
        let mut colors = self.outputs.iter().enumerate().filter(|(_, output)| output.location.is_some());
        let (index, first) = colors.next()?;
        (first.name == "gl_FragColor" && colors.next().is_none()).then_some(index)
    }

    /// Whether a fragment shader changes the target at a location. The first gets black if it says nothing.
    pub fn writes_color(&self, location: usize) -> bool {
        location == 0 || self.color_output(location).is_some()
    }

    fn compile(mut unit: Unit, map: SourceMap, is_shadertoy: bool) -> Result<Self> {
        unit.check_calls().map_err(|error| error.at(map.place(0)))?;
        let mut compiled = lowest_version(unit.stage, &unit.spirv_tokens());
        if compiled.is_err() && unit.repair(!is_shadertoy && declared_version(&map.files()[0].text).is_none()) {
            compiled = lowest_version(unit.stage, &unit.spirv_tokens());
        }
        let (version, binary) = compiled.map_err(|complaint| complaint.explained(&map))?;
        let module =
            Module::parse(&binary).map_err(|message| Error::new(ErrorKind::Shader, message).at(map.place(0)))?;
        let declared_at = unit.declarations().map(|(name, line)| (name.to_owned(), line)).collect();
        let is_discard = |code: &Instruction| matches!(code.class.opcode, Op::Kill | Op::TerminateInvocation);
        let discards = module.functions.iter().any(|function| function.all_inst_iter().any(is_discard));
        Ok(Self {
            stage: unit.stage,
            version,
            module,
            map,
            inputs: Vec::new(),
            outputs: Vec::new(),
            starts_at_zero: is_shadertoy,
            unit,
            declared_at,
            discards,
        })
    }
}

/// Linked stages, ready for either back end.
#[derive(Debug)]
pub struct Program {
    /// The stages, in pipeline order.
    pub shaders: Vec<Shader>,
    pub interface: Interface,
}

impl Program {
    /// Compiles `sources`, which come in pipeline order and hold a vertex and a fragment shader.
    pub fn compile(sources: &[(Stage, SourceFile)], options: Options) -> Result<Self> {
        crate::with_deep_stack(|| {
            let mut stages = Vec::new();
            let mut maps = Vec::new();
            let mut is_shadertoy = false;
            for (stage, file) in sources {
                let preprocessed = preprocess(*stage, file, options)?;
                is_shadertoy |= preprocessed.is_shadertoy;
                stages.push((*stage, preprocessed.tokens));
                maps.push(preprocessed.map);
            }
            let mut program = Self { shaders: Vec::new(), interface: Interface::new() };
            for (unit, map) in dialect::translate(stages, options.fullscreen, is_shadertoy).into_iter().zip(maps) {
                let mut shader = Shader::compile(unit, map, is_shadertoy)?;
                program.interface.add(&shader, &shader.unit.bindings)?;
                shader.inputs = shader.varyings(StorageClass::Input);
                shader.outputs = shader.varyings(StorageClass::Output);
                program.shaders.last().map_or(Ok(()), |earlier| varying::check_types(earlier, &shader))?;
                program.shaders.push(shader);
            }
            Ok(program)
        })
    }

    /// Compiles a vertex and a fragment shader that include nothing.
    pub fn from_texts(vertex: &str, fragment: &str) -> Result<Self> {
        struct Nothing;
        impl Includes for Nothing {
            fn include(&self, _: &SourceFile, name: &str) -> Result<SourceFile> {
                Err(Error::new(ErrorKind::File, format!("there is no `{name}` to include")))
            }
        }
        let source = |stage: Stage, text: &str| (stage, SourceFile { name: stage.name().into(), text: text.into() });
        Self::compile(
            &[source(Stage::Vertex, vertex), source(Stage::Fragment, fragment)],
            Options { defines: &[], includes: &Nothing, fullscreen: None },
        )
    }

    pub fn shader(&self, stage: Stage) -> Option<&Shader> {
        self.shaders.iter().find(|shader| shader.stage == stage)
    }

    pub fn fragment_shader(&self) -> &Shader {
        &self.shaders[self.shaders.len() - 1]
    }

    /// The stage whose vertices are rasterised.
    pub fn last_vertex_stage(&self) -> &Shader {
        &self.shaders[self.shaders.len() - 2]
    }
}

fn lowest_version(stage: Stage, tokens: &[Token]) -> Result<(u32, Vec<u32>), Complaint> {
    let attempt = |version| glslang::compile(stage, &token::print(version, tokens)).map(|binary| (version, binary));
    // glslang has this function in every version, but drivers only from 400.
    let queries_lod = tokens.iter().any(|token| token.text == "textureQueryLod");
    let lowest = if queries_lod || matches!(stage, Stage::TessControl | Stage::TessEvaluation) { 400 } else { 330 };
    attempt(lowest).or_else(|old| {
        // glslang takes long to set a version up, so first ask whether any version will do.
        let newest = attempt(460).map_err(|new| if new.line > old.line || new.line.is_none() { new } else { old })?;
        let mut between = [400, 410, 420, 430, 440, 450].into_iter().filter(|&version| version > lowest);
        Ok(between.find_map(|version| attempt(version).ok()).unwrap_or(newest))
    })
}
