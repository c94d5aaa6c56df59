//! A program's stages, compiled for the interpreter and connected to each other.

use crate::tessellator::Tessellator;
use shadelab_glsl::{Interpolation, PointInPixel};
use shadelab_vm::{Lanes, Machine, Operand, Routine};

/// Where a stage's input comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Source {
    Attribute {
        attribute: usize,
        component: usize,
    },
    VertexId,
    InstanceId,
    /// An output of the stage before, at a corner of the primitive or patch.
    Corner {
        output: usize,
        corner: usize,
    },
    /// An output of the control shader, for the patch at hand.
    Patch(usize),
    PatchVertices,
    TessCoord(usize),
    /// One of the values that a vertex carries to the rasteriser.
    Carried(usize, Interpolation, PointInPixel),
    FragCoord(usize),
    SampleId,
    SamplePosition(usize),
    SampleMask,
    IsHelper,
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

pub(crate) struct Tessellation {
    /// Its first results are the four outer and the two inner levels.
    pub control: Option<Linked>,
    pub tessellator: Tessellator,
    pub evaluation: Linked,
}

pub(crate) struct GeometryStage {
    pub linked: Linked,
    /// The corners of the primitives that it emits.
    pub corners: usize,
    pub most_vertices: usize,
    pub invocations: u32,
}

/// A colour that a fragment shader gives. A channel that it lacks is 0, and a missing alpha is 1.
#[derive(Clone, Copy)]
pub(crate) struct ColorOutput {
    pub rgb: [Option<Operand>; 3],
    pub alpha: Option<Operand>,
}

pub(crate) struct FragmentStage {
    pub linked: Linked,
    /// By location; none where it leaves the target alone.
    pub colors: Vec<Option<ColorOutput>>,
    pub depth: Option<Operand>,
    pub sample_mask: Option<Operand>,
    /// Whether it runs once for each sample.
    pub shades_samples: bool,
    /// The `layout` of its `gl_FragCoord`.
    pub origin_upper_left: bool,
    pub pixel_center_integer: bool,
}

/// The last stage before the rasteriser gives a vertex's position, its point size, and what it carries.
pub(crate) const POINT_SIZE: usize = 4;
pub(crate) const FIRST_CARRIED: usize = 5;

/// What a vertex takes to the rasteriser besides its position.
#[derive(Default)]
pub(crate) struct Carried {
    /// How each value is interpolated.
    pub values: Vec<Interpolation>,
    /// Which of them are `gl_PointCoord`'s s and t, `gl_ClipDistance`, `gl_CullDistance` and `gl_Layer`.
    pub point_coord: [Option<usize>; 2],
    pub clip_distances: Vec<usize>,
    pub cull_distances: Vec<usize>,
    pub layer: Option<usize>,
}

pub(crate) struct Pipeline {
    pub vertex: Linked,
    pub tessellation: Option<Tessellation>,
    pub geometry: Option<GeometryStage>,
    pub fragment: FragmentStage,
    pub carried: Carried,
}

impl Pipeline {
    /// Primitives in a meshlet that goes from the vertex shader straight to the rasteriser.
    pub const FULL_MESHLET: usize = 4096;

    pub fn stages(&self) -> impl Iterator<Item = &Linked> {
        let tessellation =
            self.tessellation.iter().flat_map(|stages| stages.control.iter().chain([&stages.evaluation]));
        let geometry = self.geometry.iter().map(|stage| &stage.linked);
        [&self.vertex].into_iter().chain(tessellation).chain(geometry).chain([&self.fragment.linked])
    }

    /// How many words a draw's tables take.
    pub fn table_words(&self) -> usize {
        self.stages().map(|linked| linked.routine.table_len()).sum()
    }

    /// Primitives per meshlet. Stages that multiply the work get fewer.
    pub fn meshlet_size(&self) -> usize {
        match (&self.tessellation, &self.geometry) {
            (Some(_), _) => 2 * shadelab_vm::LANES,
            (_, Some(_)) => shadelab_vm::BATCH,
            _ => Self::FULL_MESHLET,
        }
    }
}

impl Linked {
    /// Where a wanted value is after a run.
    pub fn operand(&self, wanted: usize) -> Option<Operand> {
        self.wanted[wanted].map(|output| self.routine.outputs[output])
    }

    /// The lanes of each wanted value after a run.
    #[inline(always)]
    pub fn results<'a>(&'a self, machine: &'a mut Machine, table: &'a [u32]) -> impl Fn(usize) -> Lanes<'a> {
        let results = machine.results(table);
        #[inline(always)]
        move |index| self.operand(index).map_or(Lanes::Uniform(0), &results)
    }
}
