//! Keeps each frame short: a heavy shader gets fewer pixels while it moves, and a long way through a scene's history
//! is taken in stages.

use shadelab_compose::{frame_at, time_of};
use shadelab_scene::Scene;

/// What a frame that moves should take, in seconds.
const BUDGET: f32 = 0.04;
/// What a still one may take where it holds up the window's own thread.
const LONGEST_STALL: f32 = 0.25;
/// What each side of the picture can be divided by.
const DIVISORS: [f32; 9] = [1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0];
/// Nothing is known of a new shader, so its first frame is small.
const FIRST_STEP: usize = 4;
/// A new size clears history, so it can grow only in a scene's first few frames.
const TRIAL_FRAMES: usize = 4;

/// How much of a frame to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Portion {
    pub size: [u32; 2],
    pub time: f64,
    /// The frames that it takes to get there.
    frames: u64,
}

pub(crate) struct Pace {
    /// An index into [`DIVISORS`], for frames that move.
    step: usize,
    /// The seconds that a pixel took in the last three frames.
    costs: [f32; 3],
    frames_seen: usize,
    last: Option<Portion>,
}

impl Default for Pace {
    fn default() -> Self {
        Self { step: FIRST_STEP, costs: [f32::INFINITY; 3], frames_seen: 0, last: None }
    }
}

fn divided(full: [u32; 2], step: usize) -> [u32; 2] {
    full.map(|side| (side as f32 / DIVISORS[step]).ceil() as u32)
}

fn area([width, height]: [u32; 2]) -> f32 {
    width as f32 * height as f32
}

/// Whether a new size makes the scene start again.
pub(crate) fn restarts_when_resized(scene: &Scene) -> bool {
    scene.targets.values().any(|target| target.history && target.size.is_none())
}

impl Pace {
    /// The least of the last costs, since one frame may have been held up by compiling.
    fn seconds(&self, size: [u32; 2]) -> f32 {
        self.costs.into_iter().fold(f32::INFINITY, f32::min) * area(size)
    }

    fn finest_within(&self, full: [u32; 2], seconds: f32) -> usize {
        (0..DIVISORS.len()).find(|&step| self.seconds(divided(full, step)) <= seconds).unwrap_or(DIVISORS.len() - 1)
    }

    /// The size for a frame that moves.
    pub fn moving_size(&self, scene: &Scene, full: [u32; 2]) -> [u32; 2] {
        if scene.is_flat() { divided(full, self.step) } else { full }
    }

    /// The size for a frame that stays. One that `stalls` the window must not take long even then.
    pub fn still_size(&self, scene: &Scene, full: [u32; 2], stalls: bool) -> [u32; 2] {
        match stalls {
            _ if restarts_when_resized(scene) || self.frames_seen == 0 => self.moving_size(scene, full),
            true if scene.is_flat() => divided(full, self.finest_within(full, LONGEST_STALL).min(self.step)),
            _ => full,
        }
    }

    /// The next frame on the way to the scene's time.
    pub fn portion(&self, scene: &Scene, size: [u32; 2]) -> Portion {
        let time = scene.settings.time;
        if !scene.has_history() {
            return Portion { size, time, frames: 1 };
        }
        let wanted = frame_at(time);
        let last = self.last.filter(|last| last.size == size || !restarts_when_resized(scene));
        let next = last.map(|last| frame_at(last.time)).filter(|&last| last <= wanted).map_or(0, |last| last + 1);
        let affordable = (2.0 * BUDGET / self.seconds(size)).clamp(1.0, 120.0) as u64;
        let reached = wanted.min(next + affordable - 1);
        Portion { size, time: time_of(reached), frames: (reached + 1).saturating_sub(next).max(1) }
    }

    /// Learns from a frame that has been drawn.
    pub fn note(&mut self, scene: &Scene, full: [u32; 2], portion: Portion, seconds: f32) {
        self.costs.rotate_left(1);
        self.costs[2] = seconds / area(portion.size) / portion.frames as f32;
        self.frames_seen += 1;
        self.last = Some(portion);
        let is_settled = restarts_when_resized(scene) && self.frames_seen > TRIAL_FRAMES;
        let limit = if is_settled { 3.0 * BUDGET } else { 1.5 * BUDGET };
        let finer = self.finest_within(full, 0.8 * BUDGET);
        if self.seconds(divided(full, self.step)) > limit {
            self.step = self.finest_within(full, BUDGET);
        } else if !is_settled {
            // Much of a small frame's time does not grow with its pixels, so one that is quick earns a step up.
            let is_quick = self.seconds(divided(full, self.step)) < BUDGET / 3.0;
            self.step = finer.min(self.step.saturating_sub(is_quick.into()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FULL: [u32; 2] = [1200, 600];

    fn scene(history: bool) -> Scene {
        let text = format!("target.a.history = {history}\npass = [{{ fullscreen = 'a.frag' }}]");
        shadelab_formats::parse(&text, "a.toml").unwrap()
    }

    /// Draws some frames of a shader whose whole picture takes that long.
    fn play(pace: &mut Pace, scene: &Scene, seconds: f32) -> Portion {
        for _ in 0..8 {
            let portion = pace.portion(scene, pace.moving_size(scene, FULL));
            pace.note(scene, FULL, portion, seconds * area(portion.size) / area(FULL) * portion.frames as f32);
        }
        pace.last.unwrap()
    }

    #[test]
    fn a_heavy_shader_moves_at_a_size_that_fits_the_budget_and_rests_at_full_size() {
        let scene = scene(false);
        let mut pace = Pace::default();
        assert_eq!(play(&mut pace, &scene, 0.01).size, FULL);
        assert_eq!(play(&mut pace, &scene, 1.0).size, [200, 100]);
        assert_eq!(pace.still_size(&scene, FULL, false), FULL);
        assert_eq!(pace.still_size(&scene, FULL, true), [600, 300]);
        assert_eq!(play(&mut pace, &scene, 0.01).size, FULL);
    }

    #[test]
    fn a_late_time_is_reached_in_stages_and_an_earlier_one_from_the_start() {
        let mut scene = scene(true);
        let mut pace = Pace::default();
        assert_eq!(play(&mut pace, &scene, 0.0078).size, FULL);
        scene.settings.time = 60.0;
        assert_eq!(play(&mut pace, &scene, 0.0078).time, time_of(80));
        scene.settings.time = 1.0;
        assert_eq!(pace.portion(&scene, FULL).time, time_of(9));
    }
}
