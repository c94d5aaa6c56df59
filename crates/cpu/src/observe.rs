//! Lets a debugger watch the real pipeline at work.

use shadelab_frame::Draw;
use shadelab_glsl::Stage;
use shadelab_vm::{Event, Lanes, Probe};

/// What to watch of a frame.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    /// A sanitiser goes into every stage, and any other probe into the fragment shaders.
    pub probe: &'a Probe,
    /// Whether each of the frame's passes is watched.
    pub passes: &'a [bool],
    pub observer: Option<&'a dyn Observer>,
}

/// An event of a probed shader, in some lanes of a batch.
pub struct Report<'a> {
    /// The pass's index in the frame.
    pub pass: usize,
    pub draw: &'a Draw,
    pub stage: Stage,
    pub event: &'a Event,
    pub values: &'a [Lanes<'a>],
    /// The lanes that it happened in, each with what it stands for: a pixel as `y * width + x` from the
    /// bottom left, or a vertex's or a primitive's index in the mesh.
    pub lanes: &'a [(usize, u32)],
}

/// Why a fragment was not written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rejection {
    Culled,
    Stencil {
        stored: u8,
    },
    Depth {
        depth: f32,
        stored: f32,
    },
    /// It passed, but colour writes are off.
    Masked,
}

/// A triangle's part in the pixel that is in focus.
#[derive(Clone, Copy)]
pub struct Fragment<'a> {
    pub pass: usize,
    pub draw: &'a Draw,
    pub instance: u32,
    /// The mesh's primitive that it came from.
    pub primitive: u32,
    /// The samples that it was written to, a bit each.
    pub written: u8,
    pub rejection: Option<Rejection>,
    pub blends: bool,
}

pub trait Observer: Sync {
    fn hear(&self, report: Report);

    /// The pixel to draw alone, from the bottom left, and its face or layer. Its fragments are then all shaded, one by one.
    fn focus(&self) -> Option<[u32; 3]> {
        None
    }

    /// Follows the reports of each fragment of the pixel in focus.
    fn fragment(&self, _: Fragment) {}

    /// Some of a draw's triangles are in view, and these have or have not all a depth of 1.
    fn in_view(&self, _: &Draw, _at_far_plane: bool) {}

    /// A watched pass starts.
    fn pass(&self, _index: usize) {}
}

/// An observer, and the pass that it is watching.
#[derive(Clone, Copy)]
pub(crate) struct Watched<'a> {
    pub observer: &'a dyn Observer,
    pub pass: usize,
    pub width: u32,
}
