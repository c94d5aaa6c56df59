//! When to ask the engine for a frame, and for which.

use super::{Aids, App, SPLITS, live};
use crate::engine::Order;
use crate::guides::Guide;
use crate::inspect::Inspect;
use crate::pace::{Portion, restarts_when_resized};
use eframe::egui;
use shadelab_scene::Live;
use std::time::{Duration, Instant};

/// A picture that has not changed for this long is drawn again at its full size.
const REST: Duration = Duration::from_millis(120);

/// All that a frame depends on.
#[derive(PartialEq)]
struct Wanted {
    revision: u64,
    live: Live,
    aids: Aids,
    inspect: Inspect,
    inspected_side: usize,
    target: Option<String>,
    pixels: [u32; 2],
}

/// The frame that was asked for last.
pub(super) struct Ordered {
    wanted: Wanted,
    pub portion: Portion,
    /// When what is wanted last changed.
    changed: Instant,
    /// Whether it only sharpens the one before, and so can be given up.
    sharpens: bool,
}

impl App {
    fn wanted(&self) -> Wanted {
        let divider = self.viewport.divider * self.viewport.pixels[0] as f32;
        let is_right = self.aids.split.and(self.inspect.pin).is_some_and(|[x, _]| x as f32 >= divider);
        Wanted {
            revision: self.lab.revision,
            live: self.lab.scene.live.clone(),
            aids: self.aids,
            inspect: self.inspect.clone(),
            inspected_side: is_right.into(),
            target: self.target.clone(),
            pixels: self.viewport.pixels,
        }
    }

    /// Asks for a frame, if anything has changed and the last one has come.
    pub(super) fn order(&mut self, context: &egui::Context) {
        let full = self.viewport.pixels;
        let last = self.ordered.as_ref();
        let unchanged = last.filter(|last| last.wanted == self.wanted());
        if self.waiting_since.is_some() && unchanged.is_none() && last.is_some_and(|last| last.sharpens) {
            self.engine.interrupt();
        }
        if self.waiting_since.is_some() || full.contains(&0) {
            return;
        }
        let scene = &self.lab.scene;
        let changed = unchanged.map_or_else(Instant::now, |last| last.changed);
        let has_rested = changed.elapsed() >= REST && self.last_tick.is_none();
        let still = self.pace.still_size(scene, full, !self.screen.on_cpu && !self.inspect.is_on());
        // The debugger's pixels must not change under it.
        let mut size = if has_rested || self.inspect.is_on() { still } else { self.pace.moving_size(scene, full) };
        if size != still {
            context.request_repaint_after(REST);
        }
        if let Some(last) = unchanged.filter(|last| last.portion.size[0] > size[0] && !restarts_when_resized(scene)) {
            size = last.portion.size;
        }
        if last.is_some_and(|last| last.portion.size != size) && restarts_when_resized(scene) && !self.lab.paused {
            self.lab.seek(0.0);
        }
        let portion = self.pace.portion(&self.lab.scene, size);
        let is_shown = |last: &Ordered| last.portion.size == size && last.portion.time == portion.time;
        if unchanged.is_some_and(|last| is_shown(last) || self.broken_frame.is_some()) {
            return;
        }
        let sharpens = unchanged.is_some() && !self.lab.scene.has_history();
        let wanted = self.wanted();
        self.send(portion, wanted.inspected_side);
        self.lab.scene.live.end_frame();
        self.ordered = Some(Ordered { wanted, portion, changed, sharpens });
        self.waiting_since = Some(Instant::now());
    }

    fn send(&mut self, portion: Portion, inspected_side: usize) {
        let side = |setting: Option<(&str, &str)>| {
            let mut scene = self.lab.scene.clone();
            scene.settings.size = portion.size;
            scene.settings.time = portion.time;
            scene.live.date = scene.is_flat().then(live::date);
            if let Some((path, value)) = setting {
                scene.set(path, value).expect("a split's settings are valid");
            }
            scene
        };
        let scenes = self.aids.split.map_or_else(
            || vec![side(None)],
            |split| SPLITS[split].2.map(|value| side(Some((SPLITS[split].1, value)))).to_vec(),
        );
        let guides = [(self.aids.wireframe, Guide::Wireframe), (self.aids.normals, Guide::Normals)];
        self.engine.draw(Order {
            scenes,
            guides: guides.into_iter().filter_map(|(on, guide)| on.then_some(guide)).collect(),
            inspect: self.inspect.clone(),
            inspected_side,
            target: self.target.clone(),
            on_cpu: self.screen.on_cpu,
            audit: std::mem::take(&mut self.needs_audit),
        });
    }
}
