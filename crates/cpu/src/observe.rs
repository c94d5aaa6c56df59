//! Lets a debugger watch the real pipeline at work.

use crate::pipeline::{Linked, Prepared};
use shadelab_frame::Draw;
use shadelab_glsl::Stage;
use shadelab_vm::{Event, Lanes};

/// An event of a probed shader, in some lanes of a batch.
pub struct Report<'a> {
    pub draw: &'a Draw,
    pub stage: Stage,
    pub event: &'a Event,
    pub values: &'a [Lanes<'a>],
    /// The lanes that it happened in, each with what it stands for: a pixel as `y * width + x` from the
    /// bottom left, or a vertex's or a primitive's index in the mesh.
    pub lanes: &'a [(usize, u32)],
    /// The size of what is being drawn into, and whether that is the picture.
    pub size: [u32; 2],
    pub on_picture: bool,
}

/// A triangle's part in the pixel that is in focus.
#[derive(Clone, Copy)]
pub struct Fragment<'a> {
    pub draw: &'a Draw,
    /// The mesh's primitive that it came from.
    pub primitive: u32,
    /// The samples that it covers, and those that it was written to, a bit each.
    pub covered: u8,
    pub written: u8,
    pub blends: bool,
}

pub trait Observer: Sync {
    fn hear(&self, report: Report);

    /// The pixel to draw alone, from the bottom left. Its fragments are then all shaded, one by one.
    fn focus(&self) -> Option<[u32; 2]> {
        None
    }

    /// Follows the reports of each fragment of the pixel in focus.
    fn fragment(&self, _: Fragment) {}

    /// The picture is cleared.
    fn cleared(&self) {}
}

/// An observer, and the pass that it is watching.
#[derive(Clone, Copy)]
pub(crate) struct Watched<'a> {
    pub observer: &'a dyn Observer,
    pub size: [u32; 2],
    pub on_picture: bool,
}

impl Watched<'_> {
    pub fn focus(self) -> Option<[u32; 2]> {
        self.observer.focus().filter(|_| self.on_picture)
    }
}

impl Prepared<'_> {
    /// Passes an event on. `lanes` lists the batch's real lanes, each with what it stands for.
    pub fn tell(
        &self,
        stage: Stage,
        linked: &Linked,
        (event, mask, values): (usize, Lanes, &[Lanes]),
        lanes: impl Iterator<Item = (usize, u32)>,
    ) {
        if let Some(Watched { observer, size, on_picture }) = self.watched {
            let lanes = Vec::from_iter(lanes.filter(|&(lane, _)| mask.lane(lane) != 0));
            if !lanes.is_empty() {
                observer.hear(Report {
                    draw: self.draw,
                    stage,
                    event: &linked.routine.events[event],
                    values,
                    lanes: &lanes,
                    size,
                    on_picture,
                });
            }
        }
    }
}
