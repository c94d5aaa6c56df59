//! A draw with all worked out that is the same for its vertices and fragments.

use crate::observe::{Report, Watched};
use crate::pipeline::{ColorOutput, Linked, Pipeline};
use shadelab_frame::{AttributeSource, Blend, Cull, Draw, Encoding, Format};
use shadelab_glsl::{Attribute, Stage};
use shadelab_vm::{Bindings, Lanes, Operand, Sampled};
use std::borrow::Cow;

/// An attribute's values.
pub(crate) struct Values<'a> {
    pub words: Cow<'a, [u32]>,
    /// Words in each value.
    pub width: usize,
    pub rate: Rate,
    /// What its type has for 1, which a missing fourth component is.
    pub one: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rate {
    Vertex,
    Instance,
    Draw,
}

/// How a fragment's colour gets into one target.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Write {
    Skip,
    Replace,
    /// [`Blend::OVER`] on bytes, which is common enough to have a short way.
    Over,
    Blend(Blend),
}

/// When a draw's fragments are shaded.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    /// Never: they change only depth and stencil.
    Never,
    /// Once it is known which of them stay visible.
    WhenVisible,
    /// One after the other, and before their tests, since they blend, discard or set depth.
    AtOnce,
}

/// Each stage's table of what is the same for all lanes.
#[derive(Default)]
struct Tables {
    vertex: Vec<u32>,
    control: Vec<u32>,
    evaluation: Vec<u32>,
    geometry: Vec<u32>,
    fragment: Vec<u32>,
}

pub(crate) struct Prepared<'a> {
    pub draw: &'a Draw,
    pub pipeline: &'a Pipeline,
    pub attributes: Vec<Values<'a>>,
    /// The format of the target at each location, and how it is written.
    pub formats: &'a [Option<Format>],
    pub writes: [Write; 8],
    pub order: Order,
    /// As in its state, except that these leave points and lines alone.
    pub cull: Cull,
    pub depth_bias: [f32; 2],
    pub watched: Option<Watched<'a>>,
    pub focus: Option<[u32; 2]>,
    textures: Vec<Sampled<'a>>,
    tables: Tables,
}

fn values<'a>(draw: &'a Draw, source: &'a AttributeSource, attribute: &Attribute) -> Values<'a> {
    let as_integers = attribute.is_integer();
    let one = if as_integers { 1 } else { 1f32.to_bits() };
    match source {
        AttributeSource::Mesh(channel) => {
            let (words, width) = draw.mesh.words(*channel, as_integers);
            Values { words, width, rate: Rate::Vertex, one }
        }
        AttributeSource::Instances(column) => {
            Values { words: column.words(as_integers).into(), width: column.width, rate: Rate::Instance, one }
        }
        AttributeSource::Constant(value) if as_integers => Values {
            words: value.iter().map(|&number| number as i32 as u32).collect(),
            width: 4,
            rate: Rate::Draw,
            one,
        },
        AttributeSource::Constant(value) => {
            Values { words: bytemuck::cast_slice(value).into(), width: 4, rate: Rate::Draw, one }
        }
    }
}

fn write_of(blend: Option<Blend>, format: Format, output: ColorOutput, table: &[u32]) -> Write {
    let is_opaque = match output.alpha {
        None => true,
        Some(Operand::Uniform(word)) => f32::from_bits(table[word as usize]) >= 1.0,
        Some(Operand::Register(_)) => false,
    };
    match blend {
        None => Write::Replace,
        Some(Blend::OVER) if is_opaque && format.is_bytes() => Write::Replace,
        Some(Blend::OVER) if format.encoding == Encoding::Unorm8 => Write::Over,
        Some(blend) => Write::Blend(blend),
    }
}

impl<'a> Prepared<'a> {
    pub fn new(
        draw: &'a Draw,
        pipeline: &'a Pipeline,
        formats: &'a [Option<Format>],
        textures: Vec<Sampled<'a>>,
        watched: Option<Watched<'a>>,
    ) -> Self {
        let table = |linked: &Linked| linked.routine.table(&draw.uniforms, &textures);
        let fragment = &pipeline.fragment;
        let mut tables =
            Tables { vertex: table(&pipeline.vertex), fragment: table(&fragment.linked), ..Tables::default() };
        let mut corners = draw.mesh.topology.drawn_corners().len();
        if let Some(stages) = &pipeline.tessellation {
            tables.control = stages.control.as_ref().map(table).unwrap_or_default();
            tables.evaluation = table(&stages.evaluation);
            corners = stages.tessellator.corners();
        }
        if let Some(stage) = &pipeline.geometry {
            tables.geometry = table(&stage.linked);
            corners = stage.corners;
        }

        let mut writes = [Write::Skip; 8];
        for (location, (format, output)) in formats.iter().zip(&fragment.colors).enumerate() {
            if let (Some(format), Some(output), true) = (format, output, draw.state.color_write) {
                writes[location] = write_of(draw.state.blend[location], *format, *output, &tables.fragment);
            }
        }
        let focus = watched.and_then(|watched| watched.observer.focus()).map(|[x, y, _]| [x, y]);
        let decides_tests = fragment.linked.routine.discarded.or(fragment.depth).or(fragment.sample_mask).is_some();
        let all_are =
            |wanted: Write| formats.iter().zip(writes).all(|(format, write)| format.is_none() || write == wanted);
        let order = if decides_tests || focus.is_some() {
            Order::AtOnce
        } else if all_are(Write::Skip) {
            Order::Never
        } else if all_are(Write::Replace) {
            Order::WhenVisible
        } else {
            Order::AtOnce
        };
        let attributes = draw.attributes.iter().zip(&draw.program.interface.attributes);
        Self {
            draw,
            pipeline,
            attributes: attributes.map(|(source, attribute)| values(draw, source, attribute)).collect(),
            formats,
            writes,
            order,
            cull: if corners == 3 { draw.state.cull } else { Cull::None },
            depth_bias: if corners == 3 { draw.state.depth_bias } else { [0.0; 2] },
            watched,
            focus,
            textures,
            tables,
        }
    }

    pub fn bindings(&self, stage: Stage) -> Bindings<'_> {
        let table = match stage {
            Stage::Vertex => &self.tables.vertex,
            Stage::TessControl => &self.tables.control,
            Stage::TessEvaluation => &self.tables.evaluation,
            Stage::Geometry => &self.tables.geometry,
            Stage::Fragment => &self.tables.fragment,
        };
        Bindings { table, uniforms: &self.draw.uniforms, textures: &self.textures }
    }

    /// Passes an event on. `lanes` lists the batch's real lanes, each with what it stands for.
    pub fn tell(
        &self,
        stage: Stage,
        linked: &Linked,
        (event, mask, values): (usize, Lanes, &[Lanes]),
        lanes: impl Iterator<Item = (usize, u32)>,
    ) {
        if let Some(Watched { observer, pass, .. }) = self.watched {
            let lanes = Vec::from_iter(lanes.filter(|&(lane, _)| mask.lane(lane) != 0));
            if !lanes.is_empty() {
                let event = &linked.routine.events[event];
                observer.hear(Report { pass, draw: self.draw, stage, event, values, lanes: &lanes });
            }
        }
    }
}
