//! Links a program's stages for the executor. They are compiled last to first, so that each computes only
//! what the next one reads, and only that is stored, clipped and interpolated.

use crate::observe::Watched;
use rustc_hash::FxHashMap;
use shadelab_base::{Error, ErrorKind, Result};
use shadelab_frame::{Binding, Draw, Feed, Texture, Topology};
use shadelab_glsl::spirv::{BuiltIn, ExecutionMode, Scalar};
use shadelab_glsl::{Interpolation, PointInPixel, Program, Shader, Stage};
use shadelab_vm::{Bindings, Operand, Probe, Request, Routine, Slot};
use std::borrow::Cow;
use std::sync::{Arc, Weak};

/// Where a stage's input comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Source {
    Attribute {
        attribute: usize,
        component: usize,
    },
    VertexId,
    /// An output of the stage before, at a corner of the primitive.
    Corner {
        output: usize,
        corner: usize,
    },
    /// One of the values that a vertex carries to the rasteriser.
    Carried(usize, Interpolation, PointInPixel),
    FragCoord(usize),
    SampleId,
    SamplePosition(usize),
    FrontFacing,
    PrimitiveId,
    Invocation,
    Zero,
}

/// A routine with its inputs and outputs connected.
pub(crate) struct Linked {
    pub routine: Routine,
    pub sources: Vec<Source>,
    /// For each value that the next step wants, its index among the routine's outputs; none reads 0.
    pub wanted: Vec<Option<usize>>,
}

pub(crate) struct GeometryStage {
    pub linked: Linked,
    /// The corners of the primitives that it emits.
    pub corners: usize,
    pub most_vertices: usize,
    pub invocations: u32,
}

/// The last stage before the rasteriser gives a vertex's position, its point size, and what it carries.
pub(crate) const POINT_SIZE: usize = 4;
pub(crate) const FIRST_CARRIED: usize = 5;

pub(crate) struct Pipeline {
    pub vertex: Linked,
    pub geometry: Option<GeometryStage>,
    /// It gives red, green, blue, alpha and depth.
    pub fragment: Linked,
    /// How each carried value is interpolated.
    pub carried: Vec<Interpolation>,
    /// Which carried values are `gl_PointCoord`'s s and t.
    pub point_coord: [Option<usize>; 2],
    /// Which carried values are of `gl_ClipDistance`.
    pub clip_distances: Vec<usize>,
    /// Whether the fragment shader runs once for each sample.
    pub shades_samples: bool,
}

fn built_in(shader: &Shader, wanted: BuiltIn, component: usize) -> Option<Slot> {
    shader.outputs.iter().position(|output| output.built_in == Some(wanted) && output.used).map(|varying| Slot {
        varying,
        vertex: 0,
        component,
    })
}

/// The output of `earlier` that feeds an input of `later`.
fn feeder(earlier: &Shader, later: &Shader, input: Slot) -> Option<Slot> {
    later.inputs[input.varying].source(&earlier.outputs).map(|varying| Slot {
        varying,
        vertex: 0,
        component: input.component,
    })
}

fn unsupported(shader: &Shader, message: String) -> Error {
    Error::new(ErrorKind::Unsupported, message).at(shader.map.place(0))
}

/// The probe of the stages before the rasteriser, and that of the fragment shader.
pub(crate) type Probes = [Probe; 2];

struct Linker<'a> {
    program: &'a Program,
    mipmapped: &'a [usize],
    probes: &'a Probes,
}

impl Linker<'_> {
    fn link(
        &self,
        shader: &Shader,
        wanted: &[Option<Slot>],
        mut source: impl FnMut(Slot, Option<BuiltIn>) -> Option<Source>,
    ) -> Result<Linked> {
        let request = Request {
            mipmapped: self.mipmapped.to_vec(),
            probe: self.probes[usize::from(shader.stage == Stage::Fragment)].clone(),
            ..Request::new(shader.stage, wanted.iter().flatten().copied().collect())
        };
        let routine = Routine::compile(self.program, &request)?;
        let connect = |&slot: &Slot| {
            let input = &shader.inputs[slot.varying];
            let source = source(slot, input.built_in).filter(|_| input.kind.scalar != Scalar::Double);
            source.ok_or_else(|| {
                unsupported(shader, format!("the cpu back end does not support the input `{}`", input.name))
            })
        };
        let sources = routine.inputs.iter().map(connect).collect::<Result<_>>()?;
        let mut outputs = 0..;
        Ok(Linked { routine, sources, wanted: wanted.iter().map(|slot| slot.and_then(|_| outputs.next())).collect() })
    }

    fn geometry(&self, shader: &Shader, vertex: &Shader, wanted: &mut Vec<Option<Slot>>) -> Result<GeometryStage> {
        let outputs = std::mem::take(wanted);
        let linked = self.link(shader, &outputs, |slot, built_in| match built_in {
            Some(BuiltIn::PrimitiveId) => Some(Source::PrimitiveId),
            Some(BuiltIn::InvocationId) => Some(Source::Invocation),
            _ => {
                let output = feeder(vertex, shader, slot);
                let index = wanted.iter().position(|known| *known == output).unwrap_or(wanted.len());
                wanted.extend((index == wanted.len()).then_some(output));
                Some(Source::Corner { output: index, corner: slot.vertex })
            }
        })?;
        let mode = |mode| shader.module.mode(mode);
        let corners = if mode(ExecutionMode::OutputPoints).is_some() {
            1
        } else {
            3 - usize::from(mode(ExecutionMode::OutputLineStrip).is_some())
        };
        let most_vertices = mode(ExecutionMode::OutputVertices).unwrap_or(0) as usize;
        Ok(GeometryStage { linked, corners, most_vertices, invocations: mode(ExecutionMode::Invocations).unwrap_or(1) })
    }

    fn pipeline(&self, output: u32) -> Result<Pipeline> {
        let shader = |stage| self.program.shader(stage);
        if let Some(shader) = shader(Stage::TessEvaluation).or(shader(Stage::TessControl)) {
            return Err(unsupported(shader, "the cpu back end has no tessellation; the gl back end has".into()));
        }
        let (vertex, fragment) = shader(Stage::Vertex).zip(shader(Stage::Fragment)).expect("a program has both");
        let last = shader(Stage::Geometry).unwrap_or(vertex);
        let mut wanted = Vec::from_iter((0..4).map(|component| built_in(last, BuiltIn::Position, component)));
        wanted.push(built_in(last, BuiltIn::PointSize, 0));

        let color = fragment
            .outputs
            .iter()
            .position(|color| color.location.map(|first| first as usize + color.element()) == Some(output as usize));
        let channel = |component| {
            color.filter(|&color| component < fragment.outputs[color].kind.rows).map(|varying| Slot {
                varying,
                vertex: 0,
                component,
            })
        };
        let results = [channel(0), channel(1), channel(2), channel(3), built_in(fragment, BuiltIn::FragDepth, 0)];
        let (mut carried, mut point_coord) = (Vec::new(), [None; 2]);
        let linked_fragment = self.link(fragment, &results, |slot, built_in| {
            let (output, mut interpolation) =
                (feeder(last, fragment, slot), fragment.inputs[slot.varying].interpolation);
            match (built_in, output) {
                (Some(BuiltIn::FragCoord), _) => return Some(Source::FragCoord(slot.component)),
                (Some(BuiltIn::SampleId), _) => return Some(Source::SampleId),
                (Some(BuiltIn::SamplePosition), _) => return Some(Source::SamplePosition(slot.component)),
                (Some(BuiltIn::FrontFacing), _) => return Some(Source::FrontFacing),
                (Some(BuiltIn::PrimitiveId), None) => return Some(Source::PrimitiveId),
                (Some(BuiltIn::PrimitiveId), _) => interpolation = Interpolation::Flat,
                (Some(BuiltIn::PointCoord), _) => point_coord[slot.component] = Some(carried.len()),
                (Some(_), None) => return None,
                (None, None) => return Some(Source::Zero),
                (_, Some(_)) => {}
            }
            wanted.push(output);
            carried.push(interpolation);
            Some(Source::Carried(carried.len() - 1, interpolation, fragment.inputs[slot.varying].point))
        })?;
        let mut clip_distances = Vec::new();
        for (varying, output) in last.outputs.iter().enumerate() {
            if output.built_in == Some(BuiltIn::ClipDistance) && output.accessed {
                clip_distances.push(carried.len());
                carried.push(Interpolation::Smooth);
                wanted.push(Some(Slot { varying, vertex: 0, component: 0 }));
            }
        }
        let shades_samples = fragment.inputs.iter().filter(|input| input.used).any(|input| {
            input.point == PointInPixel::Sample
                || matches!(input.built_in, Some(BuiltIn::SampleId | BuiltIn::SamplePosition))
        });
        if [ExecutionMode::OriginUpperLeft, ExecutionMode::PixelCenterInteger]
            .iter()
            .any(|&mode| fragment.module.mode(mode).is_some())
        {
            return Err(unsupported(fragment, "the cpu back end does not support a `layout` on gl_FragCoord".into()));
        }

        let geometry = shader(Stage::Geometry).map(|shader| self.geometry(shader, vertex, &mut wanted)).transpose()?;
        let linked_vertex = self.link(vertex, &wanted, |slot, built_in| match built_in {
            Some(BuiltIn::VertexId) => Some(Source::VertexId),
            Some(BuiltIn::InstanceId) => Some(Source::Zero),
            _ => {
                let attribute = self
                    .program
                    .interface
                    .attributes
                    .iter()
                    .position(|attribute| attribute.name == vertex.inputs[slot.varying].name)?;
                Some(Source::Attribute { attribute, component: slot.component })
            }
        })?;
        Ok(Pipeline {
            vertex: linked_vertex,
            geometry,
            fragment: linked_fragment,
            carried,
            point_coord,
            clip_distances,
            shades_samples,
        })
    }
}

impl Pipeline {
    /// How many words a draw's tables take.
    pub fn table_words(&self) -> usize {
        let stages =
            [&self.vertex, &self.fragment].into_iter().chain(self.geometry.as_ref().map(|stage| &stage.linked));
        stages.map(|linked| linked.routine.table_len()).sum()
    }

    /// Primitives per meshlet. A geometry shader multiplies the work, so it gets them a batch at a time.
    pub fn meshlet_size(&self) -> usize {
        if self.geometry.is_some() { shadelab_vm::BATCH } else { crate::JOB_WEIGHT }
    }
}

type Compiled = (Weak<Program>, Arc<Pipeline>);

/// The pipelines of each program that is still alive, by its address, colour output, mipmapped samplers and probes.
#[derive(Default)]
pub(crate) struct Pipelines(FxHashMap<(usize, u32, Vec<usize>, Probes), Compiled>);

impl Pipelines {
    pub fn get(&mut self, draw: &Draw, output: u32, probes: &Probes) -> Result<Arc<Pipeline>> {
        let has_mipmaps =
            |&sampler: &usize| matches!(&draw.textures[sampler], Binding::Texture(texture) if texture.levels.len() > 1);
        let key = (
            Arc::as_ptr(&draw.program) as usize,
            output,
            Vec::from_iter((0..draw.textures.len()).filter(has_mipmaps)),
            probes.clone(),
        );
        if let Some((_, pipeline)) = self.0.get(&key) {
            return Ok(pipeline.clone());
        }
        let pipeline = Arc::new(Linker { program: &draw.program, mipmapped: &key.2, probes }.pipeline(output)?);
        self.0.insert(key, (Arc::downgrade(&draw.program), pipeline.clone()));
        Ok(pipeline)
    }

    /// The IR of every compiled stage, in an order that does not change from run to run.
    pub fn dump(&self) -> String {
        let stages = self.0.values().flat_map(|(_, pipeline)| {
            [Some(&pipeline.vertex), pipeline.geometry.as_ref().map(|stage| &stage.linked), Some(&pipeline.fragment)]
        });
        let dumps = stages.flatten().map(|linked| format!("{}\n{}\n", linked.routine.file(), linked.routine));
        std::collections::BTreeSet::from_iter(dumps).into_iter().collect()
    }

    pub fn forget_unused(&mut self) {
        self.0.retain(|_, (program, _)| program.strong_count() > 0);
    }
}

/// A draw with all worked out that is the same for its vertices and fragments.
pub(crate) struct Prepared<'a> {
    pub draw: &'a Draw,
    pub pipeline: &'a Pipeline,
    /// Each attribute's numbers, and how many a vertex has: none if one value serves all.
    pub attributes: Vec<(Cow<'a, [f32]>, usize)>,
    /// Whether its fragments have to be shaded one after the other, since they blend, discard or set depth.
    pub ordered: bool,
    pub blends: bool,
    pub watched: Option<Watched<'a>>,
    textures: Vec<&'a Texture>,
    tables: [Vec<u32>; 3],
}

impl<'a> Prepared<'a> {
    pub fn new(draw: &'a Draw, pipeline: &'a Pipeline, targets: &'a [Texture], watched: Option<Watched<'a>>) -> Self {
        let texture = |binding: &'a Binding| match binding {
            Binding::Texture(texture) => &**texture,
            Binding::Target(target) => &targets[*target],
        };
        let textures = Vec::from_iter(draw.textures.iter().map(texture));
        let table = |linked: &Linked| linked.routine.table(&draw.uniforms, &textures);
        let fragment = &pipeline.fragment;
        let tables = [
            table(&pipeline.vertex),
            pipeline.geometry.as_ref().map_or(Vec::new(), |stage| table(&stage.linked)),
            table(fragment),
        ];
        let opaque = fragment.wanted[3].is_none_or(|alpha| matches!(fragment.routine.outputs[alpha], Operand::Uniform(word) if f32::from_bits(tables[2][word as usize]) >= 1.0));
        let blends = draw.blend && !opaque;
        let numbers = |feed: &'a Feed| match feed {
            Feed::Mesh(channel) => draw.mesh.channel(*channel),
            Feed::Constant(value) => (value.as_slice().into(), 0),
        };
        let ordered = blends
            || watched.and_then(Watched::focus).is_some()
            || fragment.routine.discarded.is_some()
            || fragment.wanted[4].is_some();
        debug_assert!(!matches!(draw.mesh.topology, Topology::Patches(_)), "only tessellation takes patches");
        Self {
            draw,
            pipeline,
            attributes: draw.attributes.iter().map(numbers).collect(),
            ordered,
            blends,
            watched,
            textures,
            tables,
        }
    }

    pub fn bindings(&self, stage: Stage) -> Bindings<'_> {
        let index = usize::from(stage >= Stage::Geometry) + usize::from(stage == Stage::Fragment);
        Bindings { table: &self.tables[index], uniforms: &self.draw.uniforms, textures: &self.textures }
    }
}

impl Linked {
    /// The lanes of each wanted value after a run.
    #[inline(always)]
    pub fn results<'a>(
        &'a self,
        machine: &'a mut shadelab_vm::Machine,
        table: &'a [u32],
    ) -> impl Fn(usize) -> shadelab_vm::Lanes<'a> {
        let results = machine.results(table);
        #[inline(always)]
        move |index| {
            self.wanted[index].map_or(shadelab_vm::Lanes::Uniform(0), |output| results(self.routine.outputs[output]))
        }
    }
}
