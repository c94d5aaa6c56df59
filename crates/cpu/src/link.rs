//! Links a program's stages. They are compiled last to first, so that each computes only what the next one reads,
//! and only that is stored, clipped and interpolated.

use crate::pipeline::{Carried, ColorOutput, FragmentStage, GeometryStage, Linked, Pipeline, Source, Tessellation};
use crate::tessellator::Tessellator;
use rustc_hash::FxHashMap;
use shadelab_base::{Error, ErrorKind, Result};
use shadelab_glsl::spirv::{BuiltIn, ExecutionMode, Scalar};
use shadelab_glsl::{Interpolation, PointInPixel, Program, Shader, Stage};
use shadelab_vm::{Probe, Request, Routine, Slot};
use std::collections::BTreeSet;
use std::sync::{Arc, Weak};

/// All that a pipeline depends on besides its program.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub color_targets: usize,
    pub samples: usize,
    /// The samplers whose textures have mipmaps.
    pub mipmapped: Vec<usize>,
    /// The probe of the stages before the rasteriser, and that of the fragment shader.
    pub vertex_probe: Probe,
    pub fragment_probe: Probe,
}

/// The outputs that the next step wants of a stage. None stands for one that the stage lacks.
type Wanted = Vec<Option<Slot>>;

/// Adds an output to those wanted, unless it is there. Returns its index.
fn want(wanted: &mut Wanted, output: Option<Slot>) -> usize {
    wanted.iter().position(|known| *known == output).unwrap_or_else(|| {
        wanted.push(output);
        wanted.len() - 1
    })
}

fn slot(varying: usize, component: usize) -> Slot {
    Slot { varying, vertex: 0, component }
}

/// The indices of a shader's outputs that are a built-in variable, or its elements.
fn built_ins(shader: &Shader, wanted: BuiltIn) -> impl Iterator<Item = usize> {
    (0..shader.outputs.len())
        .filter(move |&index| shader.outputs[index].built_in == Some(wanted) && shader.outputs[index].used)
}

fn built_in(shader: &Shader, wanted: BuiltIn, component: usize) -> Option<Slot> {
    built_ins(shader, wanted).next().map(|varying| slot(varying, component))
}

/// The output of `earlier` that an input of `later` comes from.
fn output_for(earlier: &Shader, later: &Shader, input: Slot) -> Option<Slot> {
    later.inputs[input.varying].source(&earlier.outputs).map(|varying| slot(varying, input.component))
}

/// An input that comes from a corner of the primitive.
fn from_corner(earlier: &Shader, later: &Shader, input: Slot, wanted: &mut Wanted) -> Source {
    Source::Corner { output: want(wanted, output_for(earlier, later, input)), corner: input.vertex }
}

struct Linker<'a> {
    program: &'a Program,
    variant: &'a Variant,
}

impl Linker<'_> {
    fn link(
        &self,
        shader: &Shader,
        wanted: &[Option<Slot>],
        mut source: impl FnMut(Slot, Option<BuiltIn>) -> Option<Source>,
    ) -> Result<Linked> {
        let Variant { vertex_probe, fragment_probe, .. } = self.variant;
        let request = Request {
            mipmapped: self.variant.mipmapped.clone(),
            samples: self.variant.samples,
            probe: if shader.stage == Stage::Fragment { fragment_probe } else { vertex_probe }.clone(),
            ..Request::new(shader.stage, wanted.iter().flatten().copied().collect())
        };
        let routine = Routine::compile(self.program, &request)?;
        let mut sources = Vec::new();
        for &slot in &routine.inputs {
            let input = &shader.inputs[slot.varying];
            let Some(source) = source(slot, input.built_in).filter(|_| input.kind.scalar != Scalar::Double) else {
                let message = format!("the cpu back end does not support the input `{}`", input.name);
                return Err(Error::new(ErrorKind::Unsupported, message).at(input.place.clone()));
            };
            sources.push(source);
        }
        let mut outputs = 0..;
        Ok(Linked { routine, sources, wanted: wanted.iter().map(|slot| slot.and_then(|_| outputs.next())).collect() })
    }

    /// Links the fragment shader, and adds what it reads to what is `wanted` of the stage before.
    fn fragment(&self, wanted: &mut Wanted, carried: &mut Carried) -> Result<FragmentStage> {
        let earlier = self.program.last_vertex_stage();
        let shader = self.program.fragment_shader();
        let mut results = Wanted::new();
        for location in 0..self.variant.color_targets {
            let color = shader.color_output(location);
            let channel = |channel| {
                color.filter(|&color| channel < shader.outputs[color].kind.rows).map(|color| slot(color, channel))
            };
            results.extend([0, 1, 2, 3].map(channel));
        }
        let after_colors = results.len();
        results.push(built_in(shader, BuiltIn::FragDepth, 0));
        results.push(built_in(shader, BuiltIn::SampleMask, 0).filter(|_| self.variant.samples > 1));
        let linked = self.link(shader, &results, |slot, built_in| {
            let output = output_for(earlier, shader, slot);
            let input = &shader.inputs[slot.varying];
            let mut interpolation = input.interpolation;
            match (built_in, output) {
                (Some(BuiltIn::FragCoord), _) => return Some(Source::FragCoord(slot.component)),
                (Some(BuiltIn::SampleId), _) => return Some(Source::SampleId),
                (Some(BuiltIn::SamplePosition), _) => return Some(Source::SamplePosition(slot.component)),
                (Some(BuiltIn::SampleMask), _) => return Some(Source::SampleMask),
                (Some(BuiltIn::HelperInvocation), _) => return Some(Source::IsHelper),
                (Some(BuiltIn::FrontFacing), _) => return Some(Source::FrontFacing),
                (Some(BuiltIn::PrimitiveId), None) => return Some(Source::PrimitiveId),
                (Some(BuiltIn::PrimitiveId | BuiltIn::Layer), _) => interpolation = Interpolation::Flat,
                (Some(BuiltIn::PointCoord), _) => carried.point_coord[slot.component] = Some(carried.values.len()),
                (_, None) => return Some(Source::Zero),
                (_, Some(_)) => {}
            }
            wanted.push(output);
            carried.values.push(interpolation);
            let point = if slot.vertex == Slot::CENTROID { PointInPixel::Centroid } else { input.point };
            Some(Source::Carried(carried.values.len() - 1, interpolation, point))
        })?;
        let color = |location: usize| {
            let [red, green, blue, alpha] = [0, 1, 2, 3].map(|channel| linked.operand(4 * location + channel));
            shader.writes_color(location).then_some(ColorOutput { rgb: [red, green, blue], alpha })
        };
        let shades_samples = shader.inputs.iter().filter(|input| input.used).any(|input| {
            input.point == PointInPixel::Sample
                || matches!(input.built_in, Some(BuiltIn::SampleId | BuiltIn::SamplePosition))
        });
        Ok(FragmentStage {
            colors: (0..self.variant.color_targets).map(color).collect(),
            depth: linked.operand(after_colors),
            sample_mask: linked.operand(after_colors + 1),
            shades_samples,
            origin_upper_left: shader.module.mode(ExecutionMode::OriginUpperLeft).is_some(),
            pixel_center_integer: shader.module.mode(ExecutionMode::PixelCenterInteger).is_some(),
            linked,
        })
    }

    fn before(&self, shader: &Shader) -> &Shader {
        self.program.shaders.iter().rfind(|earlier| earlier.stage < shader.stage).expect("the vertex shader is first")
    }

    /// Links a geometry shader for what is `wanted` of it, which then becomes what it wants of the stage before.
    fn geometry(&self, shader: &Shader, wanted: &mut Wanted) -> Result<GeometryStage> {
        let linked = self.link(shader, &std::mem::take(wanted), |slot, built_in| match built_in {
            Some(BuiltIn::PrimitiveId) => Some(Source::PrimitiveId),
            Some(BuiltIn::InvocationId) => Some(Source::Invocation),
            _ => Some(from_corner(self.before(shader), shader, slot, wanted)),
        })?;
        let mode = |mode| shader.module.mode(mode);
        let corners = match (mode(ExecutionMode::OutputPoints), mode(ExecutionMode::OutputLineStrip)) {
            (Some(_), _) => 1,
            (_, Some(_)) => 2,
            _ => 3,
        };
        let most_vertices = mode(ExecutionMode::OutputVertices).unwrap_or(0) as usize;
        Ok(GeometryStage { linked, corners, most_vertices, invocations: mode(ExecutionMode::Invocations).unwrap_or(1) })
    }

    /// As [`Self::geometry`], for an evaluation shader and any control shader.
    fn tessellation(&self, shader: &Shader, wanted: &mut Wanted) -> Result<Tessellation> {
        let outputs = std::mem::take(wanted);
        let control = self.program.shader(Stage::TessControl);
        if let Some(control) = control {
            for (levels, count) in [(BuiltIn::TessLevelOuter, 4), (BuiltIn::TessLevelInner, 2)] {
                wanted
                    .extend((0..count).map(|index| built_ins(control, levels).nth(index).map(|level| slot(level, 0))));
            }
        }
        let evaluation = self.link(shader, &outputs, |slot, built_in| match (built_in, control) {
            (Some(BuiltIn::TessCoord), _) => Some(Source::TessCoord(slot.component)),
            (Some(BuiltIn::PrimitiveId), _) => Some(Source::PrimitiveId),
            (Some(BuiltIn::PatchVertices), _) => Some(Source::PatchVertices),
            (_, None) => Some(from_corner(self.before(shader), shader, slot, wanted)),
            (_, Some(control)) if Some(slot.vertex as u32) >= control.module.mode(ExecutionMode::OutputVertices) => {
                Some(Source::Zero)
            }
            (_, Some(control)) => {
                let output = output_for(control, shader, slot).map(|output| Slot { vertex: slot.vertex, ..output });
                Some(Source::Patch(want(wanted, output)))
            }
        })?;
        let link_control = |control: &Shader| {
            self.link(control, &std::mem::take(wanted), |slot, built_in| match built_in {
                Some(BuiltIn::PrimitiveId) => Some(Source::PrimitiveId),
                Some(BuiltIn::PatchVertices) => Some(Source::PatchVertices),
                _ => Some(from_corner(self.before(control), control, slot, wanted)),
            })
        };
        Ok(Tessellation {
            control: control.map(link_control).transpose()?,
            tessellator: Tessellator::of(&shader.module),
            evaluation,
        })
    }

    fn vertex(&self, wanted: &Wanted) -> Result<Linked> {
        let shader = &self.program.shaders[0];
        self.link(shader, wanted, |slot, built_in| match built_in {
            Some(BuiltIn::VertexId) => Some(Source::VertexId),
            Some(BuiltIn::InstanceId) => Some(Source::InstanceId),
            Some(BuiltIn::BaseVertex | BuiltIn::BaseInstance | BuiltIn::DrawIndex) => Some(Source::Zero),
            _ => {
                let name = &shader.inputs[slot.varying].name;
                let attribute =
                    self.program.interface.attributes.iter().position(|attribute| attribute.name == *name)?;
                Some(Source::Attribute { attribute, component: slot.component })
            }
        })
    }

    fn pipeline(&self) -> Result<Pipeline> {
        let last = self.program.last_vertex_stage();
        let mut wanted = Wanted::from_iter((0..4).map(|component| built_in(last, BuiltIn::Position, component)));
        wanted.push(built_in(last, BuiltIn::PointSize, 0));
        let mut carried = Carried::default();
        let fragment = self.fragment(&mut wanted, &mut carried)?;
        for (varying, output) in last.outputs.iter().enumerate().filter(|(_, output)| output.accessed) {
            let index = carried.values.len();
            match output.built_in {
                Some(BuiltIn::ClipDistance) => carried.clip_distances.push(index),
                Some(BuiltIn::CullDistance) => carried.cull_distances.push(index),
                Some(BuiltIn::Layer) => carried.layer = Some(index),
                _ => continue,
            }
            carried.values.push(if output.kind.scalar == Scalar::Float {
                Interpolation::Smooth
            } else {
                Interpolation::Flat
            });
            wanted.push(Some(slot(varying, 0)));
        }
        let shader = |stage| self.program.shader(stage);
        let geometry = shader(Stage::Geometry).map(|shader| self.geometry(shader, &mut wanted)).transpose()?;
        let tessellation =
            shader(Stage::TessEvaluation).map(|shader| self.tessellation(shader, &mut wanted)).transpose()?;
        Ok(Pipeline { vertex: self.vertex(&wanted)?, tessellation, geometry, fragment, carried })
    }
}

struct Compiled {
    program: Weak<Program>,
    pipeline: Arc<Pipeline>,
}

/// The pipelines of each program that is still alive, by its address.
#[derive(Default)]
pub(crate) struct Pipelines(FxHashMap<(usize, Variant), Compiled>);

impl Pipelines {
    pub fn get(&mut self, program: &Arc<Program>, variant: Variant) -> Result<Arc<Pipeline>> {
        let key = (Arc::as_ptr(program) as usize, variant);
        if let Some(compiled) = self.0.get(&key) {
            return Ok(compiled.pipeline.clone());
        }
        let pipeline = Arc::new(Linker { program, variant: &key.1 }.pipeline()?);
        self.0.insert(key, Compiled { program: Arc::downgrade(program), pipeline: pipeline.clone() });
        Ok(pipeline)
    }

    /// The IR of every compiled stage, in an order that does not change from run to run.
    pub fn dump(&self) -> String {
        let stages = self.0.values().flat_map(|compiled| compiled.pipeline.stages());
        let dumps = stages.map(|linked| format!("{}\n{}\n", linked.routine.file(), linked.routine));
        BTreeSet::from_iter(dumps).into_iter().collect()
    }

    pub fn forget_unused(&mut self) {
        self.0.retain(|_, compiled| compiled.program.strong_count() > 0);
    }
}
