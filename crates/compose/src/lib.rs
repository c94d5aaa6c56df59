//! A scene at a time, as a frame.
//!
//! ```text
//! world:   the lights and each pass's camera at that time
//! targets: their sizes, and each run of each pass with its attachments
//! draws:   for each run and object, a program with its attributes, uniforms, textures and state
//! ```

mod attributes;
mod audit;
mod bindings;
mod built_in;
mod declared;
mod draws;
mod fullscreen;
mod placed;
mod plan;
mod quantity;
mod samplers;
mod targets;
mod timeline;
mod translucent;
mod uniforms;
mod view;
mod world;

pub use audit::Audit;
pub use draws::Placement;
pub use timeline::{FRAMES_PER_SECOND, Timeline, frame_at, time_of};
pub use view::View;

use draws::Drawer;
use glam::Mat4;
use plan::Plans;
use shadelab_assets::{Assets, Recipe, Structure};
use shadelab_base::{Result, limits};
use shadelab_frame::Frame;
use shadelab_scene::Scene;
use std::collections::BTreeSet;
use std::path::PathBuf;
use targets::Targets;
use world::World;

/// Makes the frames of one scene, and keeps what it has loaded for them.
#[derive(Default)]
pub struct Composer {
    pub assets: Assets,
    /// Told how many of the frames that lead up to a picture have been drawn, and how many there are.
    pub on_progress: Option<Box<dyn Fn(usize, usize) + Send + Sync>>,
    plans: Plans,
}

/// A frame, with what it takes to draw over it.
pub struct Composition {
    pub frame: Frame,
    pub placements: Vec<Placement>,
    pub view: View,
    pub clip_from_world: Mat4,
}

impl Composer {
    /// The frame that shows a scene at a time, in seconds. If the scene has history, see [`Self::catch_up`].
    pub fn frame(&mut self, scene: &Scene, time: f64) -> Result<Frame> {
        Ok(self.composition(scene, time)?.frame)
    }

    pub fn composition(&mut self, scene: &Scene, time: f64) -> Result<Composition> {
        self.compose(scene, time, None)
    }

    /// Has `draw` draw the frames that lie between the last of a `timeline` and the one at `time`, and returns
    /// that one. The caller draws it next.
    pub fn catch_up(
        &mut self,
        scene: &Scene,
        time: f64,
        timeline: &mut Timeline,
        mut draw: impl FnMut(Frame) -> Result<()>,
    ) -> Result<Composition> {
        let mut advanced = std::mem::take(timeline);
        let earlier = advanced.advance(scene, time)?;
        let count = earlier.len();
        for (time, done) in earlier.zip(1..) {
            draw(self.frame(scene, time)?)?;
            if let Some(tell) = &self.on_progress {
                tell(done, count);
            }
        }
        let composition = self.composition(scene, time)?;
        *timeline = advanced;
        Ok(composition)
    }

    /// Loads all that a scene needs, and compares what its shaders want with what it gives them.
    pub fn audit(&mut self, scene: &Scene) -> Result<Audit> {
        let mut audit = Audit::default();
        self.compose(scene, 0.0, Some(&mut audit))?;
        audit.finish(scene);
        Ok(audit)
    }

    /// A scene's camera. It needs the meshes only if the scene gives it no position.
    pub fn view(&mut self, scene: &Scene) -> Result<View> {
        View::of(&scene.settings.camera, scene.settings.size, scene, &mut self.assets)
    }

    /// The files that a scene names, and all that was found named in those.
    pub fn named_files(&self, scene: &Scene) -> BTreeSet<PathBuf> {
        scene.named_files().into_iter().chain(self.assets.files()).collect()
    }

    fn compose(&mut self, scene: &Scene, time: f64, audit: Option<&mut Audit>) -> Result<Composition> {
        let mut triangles = 0;
        for (index, object) in scene.objects.iter().enumerate() {
            triangles += Recipe::estimate(object);
            limits::SCENE_TRIANGLES
                .check(triangles)
                .map_err(|error| error.at(scene.place(&format!("object.{index}"))))?;
        }
        self.plans.forget_unused();
        let mut targets = Targets::of(scene)?;
        let world = World::new(scene, time, &targets, &mut self.assets)?;
        let mut drawer = Drawer::new(&mut self.assets, &mut self.plans, Structure::of(scene), audit);
        let mut passes = Vec::new();
        for (index, pass) in world.passes.iter().enumerate().filter(|(_, pass)| pass.on) {
            let name: std::sync::Arc<str> = scene.pass_name(index).into();
            let in_pass = |error: shadelab_base::Error| error.at(scene.place(&format!("pass.{index}")));
            for (number, run) in targets.runs(index, pass).map_err(in_pass)?.into_iter().enumerate() {
                let draws = drawer.draws(&world.moment(index, &run), &targets).map_err(in_pass)?;
                passes.push(run.into_pass(name.clone(), number, draws));
            }
        }
        let [width, height] = scene.settings.size;
        let matrices = world.view.matrices(width as f32 / height as f32);
        Ok(Composition {
            frame: Frame { targets: targets.all, passes, shown: Frame::SCREEN, number: world.frame_number },
            placements: drawer.placements,
            view: world.view,
            clip_from_world: matrices.clip_from_world(),
        })
    }
}
