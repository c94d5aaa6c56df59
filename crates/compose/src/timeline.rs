//! Which frames a back end has to draw for a scene whose targets have history.

use shadelab_base::{Result, limits};
use shadelab_scene::Scene;

pub const FRAMES_PER_SECOND: f64 = 60.0;

/// The frame that is shown at a time.
pub fn frame_at(time: f64) -> u64 {
    (time * FRAMES_PER_SECOND).round() as u64
}

pub fn time_of(frame: u64) -> f64 {
    frame as f64 / FRAMES_PER_SECOND
}

/// How far one back end has come in one scene. A new one starts from frame 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timeline {
    last: Option<u64>,
}

impl Timeline {
    /// Moves on to a time. Returns the times of the frames on the way, without its own.
    pub(crate) fn advance(&mut self, scene: &Scene, time: f64) -> Result<impl ExactSizeIterator<Item = f64> + use<>> {
        let wanted = if scene.has_history() { frame_at(time) } else { 0 };
        limits::FRAMES.check(wanted as usize).map_err(|error| error.at(scene.place("time")))?;
        let next = self.last.filter(|&last| last <= wanted).map_or(0, |last| last + 1);
        self.last = scene.has_history().then_some(wanted);
        Ok((next as usize..wanted as usize).map(|frame| time_of(frame as u64)))
    }
}
