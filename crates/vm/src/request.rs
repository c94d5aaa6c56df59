//! What a stage is compiled for.

use crate::probe::Probe;
use shadelab_glsl::Stage;

/// One number among a stage's inputs or outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    /// An index into the shader's `inputs` or `outputs`.
    pub varying: usize,
    /// Which of the primitive's or the patch's vertices. For a fragment shader's input, 0 or [`Self::CENTROID`].
    pub vertex: usize,
    pub component: usize,
}

impl Slot {
    /// The `vertex` of an input that is wanted at the centroid, wherever it is declared to be.
    pub const CENTROID: usize = 1;
}

/// What to compile.
#[derive(Clone, Debug)]
pub struct Request {
    pub stage: Stage,
    /// The outputs that anything reads. Work for the rest is dropped.
    pub outputs: Vec<Slot>,
    /// The samplers whose textures have mipmaps. Only those need derivatives.
    pub mipmapped: Vec<usize>,
    /// The samples per pixel of what is drawn into.
    pub samples: usize,
    /// Off, the routine gives the same bits more slowly.
    pub optimize: bool,
    pub probe: Probe,
}

impl Request {
    pub fn new(stage: Stage, outputs: Vec<Slot>) -> Self {
        Self { stage, outputs, mipmapped: Vec::new(), samples: 1, optimize: true, probe: Probe::None }
    }
}
