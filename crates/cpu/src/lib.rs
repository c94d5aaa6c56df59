//! The `cpu` back end: OpenGL's pipeline on all cores, with the same bytes on any of them.
//!
//! ```text
//! geometry, per meshlet: vertex shader -> tessellation -> geometry shader -> project -> clip -> bin into tiles
//! tile, per 64x64 pixels: set up -> find what is visible -> shade it in full batches -> resolve
//! ```
//!
//! Work is cut up by the frame alone, never by the number of threads, and each pixel sees its triangles in
//! draw order. That is why the result does not depend on how it was scheduled.

mod geometry;
mod grid;
mod link;
mod meshlets;
mod observe;
mod pipeline;
mod pool;
mod prepared;
mod store;
mod surface;
mod tessellator;
mod tile;
mod waves;

pub use observe::{Fragment, Observer, Rejection, Report, Watch};

use link::{Pipelines, Variant};
use observe::Watched;
use prepared::Prepared;
use rayon::prelude::*;
use shadelab_base::Result;
use shadelab_frame::{Backend, Draw, Frame, Readback, Scheduler, Step, Texture, TextureSource, Usage};
use shadelab_glsl::spirv::SamplerKind;
use shadelab_vm::{Machine, Probe, Sampled};
use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use store::Store;
use surface::Surface;
use waves::Waves;

/// Words of draws' tables that are kept at once. A table grows with the lights, and a scene can have many of both.
const WAVE_TABLE_WORDS: usize = 16 << 20;

/// The `cpu` back end. Between frames it keeps compiled shaders, cut-up meshes, targets and empty buffers.
#[derive(Default)]
pub struct Cpu {
    pipelines: Pipelines,
    waves: Waves,
    scheduler: Scheduler,
    stores: Vec<Store>,
    /// The target that the last frame shows.
    shown: usize,
    interrupt: Arc<AtomicBool>,
}

fn textures<'a>(draw: &'a Draw, stores: &'a [Store]) -> impl Iterator<Item = Sampled<'a>> {
    draw.textures.iter().zip(&draw.program.interface.samplers).map(|(binding, sampler)| {
        let texture = match (&binding.source, sampler.kind) {
            (TextureSource::Loaded(texture), _) => texture,
            (TextureSource::Target(target), SamplerKind::D2Multisample) => &stores[*target].content.by_sample,
            (TextureSource::Target(target), _) => &stores[*target].content.texture,
        };
        Sampled { texture, sampling: binding.sampling }
    })
}

fn mipmapped(draw: &Draw, stores: &[Store]) -> Vec<usize> {
    textures(draw, stores).enumerate().filter(|(_, sampled)| sampled.has_mipmaps()).map(|(index, _)| index).collect()
}

/// Whether anything but the pixel in focus matters of the watched passes: whether another pass goes on from them,
/// or a shader reads what they draw.
fn needs_whole_passes(frame: &Frame, watch: Watch) -> bool {
    let mut is_partial = vec![false; frame.targets.len()];
    for (pass, &is_watched) in frame.passes.iter().zip(watch.passes) {
        let continued = pass.attachments().filter(|_| !is_watched).map(|attachment| attachment.target);
        if pass.sampled_targets().chain(continued).any(|target| is_partial[target]) {
            return true;
        }
        for attachment in pass.attachments() {
            is_partial[attachment.target] |= is_watched;
        }
    }
    false
}

impl Cpu {
    pub fn new() -> Self {
        Self::default()
    }

    /// Draws a frame with a probe in the shaders of some passes.
    pub fn draw_watched(&mut self, frame: &Frame, watch: Watch) -> Result<()> {
        // Inside the pool, the steps of a frame follow each other without waking this thread in between.
        let drawn = rayon::scope(|_| self.run_steps(frame, watch));
        if drawn.is_err() {
            self.scheduler.forget();
        }
        self.pipelines.forget_unused();
        self.waves.meshlets.forget_unused();
        drawn
    }

    /// A flag that makes each frame fail at its next tile, for as long as it is set.
    pub fn set_interrupt(&mut self, flag: Arc<AtomicBool>) {
        self.interrupt = flag;
    }

    /// The IR of the shaders that it has compiled, as text.
    pub fn dump(&self) -> String {
        self.pipelines.dump()
    }

    /// The target that the last frame shows, with all its levels.
    pub fn shown(&self) -> Option<&Texture> {
        self.stores.get(self.shown).map(|store| &*store.content.texture).filter(|texture| !texture.levels.is_empty())
    }

    /// Runs the vertex shader of one of the last frame's draws again on one vertex, with a trace.
    pub fn trace_vertex(
        &mut self,
        draw: &Draw,
        pass: usize,
        instance: u32,
        vertex: u32,
        observer: &dyn Observer,
    ) -> Result<()> {
        let mipmapped = mipmapped(draw, &self.stores);
        let variant = Variant {
            color_targets: 1,
            samples: 1,
            mipmapped,
            vertex_probe: Probe::Trace,
            fragment_probe: Probe::None,
        };
        let pipeline = self.pipelines.get(&draw.program, variant)?;
        let watched = Watched { observer, pass, width: 0 };
        let prepared = Prepared::new(draw, &pipeline, &[], textures(draw, &self.stores).collect(), Some(watched));
        shadelab_vm::vectorized!(simd => geometry::shade_vertices(simd, &mut Machine::default(), &prepared, instance, &[vertex]))
    }

    fn run_steps(&mut self, frame: &Frame, watch: Watch) -> Result<()> {
        let is_watched = |pass: usize| watch.passes.get(pass) == Some(&true);
        let schedule = self.scheduler.schedule(frame, is_watched);
        let usage = &schedule.usage;
        let draws_twice = watch.observer.and_then(Observer::focus).is_some() && needs_whole_passes(frame, watch);
        self.stores.truncate(frame.targets.len());
        self.shown = frame.shown;
        for &step in &schedule.steps {
            match step {
                Step::Allocate(target) if target == self.stores.len() => {
                    self.stores.push(Store::new(&frame.targets[target]))
                }
                Step::Allocate(target) => self.stores[target] = Store::new(&frame.targets[target]),
                Step::Reset(target) => self.stores[target].reset(&frame.targets[target], usage[target]),
                Step::Save(target) => self.stores[target].save(),
                Step::Restore(target) => self.stores[target].restore(),
                Step::Draw(pass) if is_watched(pass) && draws_twice => {
                    let targets = frame.passes[pass].attachments().map(|attachment| attachment.target);
                    let before = Vec::from_iter(targets.map(|target| (target, self.stores[target].content.clone())));
                    self.draw_pass(frame, pass, usage, Some(watch))?;
                    for (target, content) in before {
                        self.stores[target].set(content);
                    }
                    self.draw_pass(frame, pass, usage, None)?;
                }
                Step::Draw(pass) => self.draw_pass(frame, pass, usage, is_watched(pass).then_some(watch))?,
            }
        }
        Ok(())
    }

    fn draw_pass(&mut self, frame: &Frame, index: usize, usage: &[Usage], watch: Option<Watch>) -> Result<()> {
        let pass = &frame.passes[index];
        let probe = watch.map_or(&Probe::None, |watch| watch.probe);
        let mut pipelines = Vec::with_capacity(pass.draws.len());
        for draw in &pass.draws {
            let variant = Variant {
                color_targets: pass.colors.len(),
                samples: frame.targets[pass.first_attachment().target].samples as usize,
                mipmapped: mipmapped(draw, &self.stores),
                vertex_probe: if matches!(probe, Probe::Check { .. }) { probe.clone() } else { Probe::None },
                fragment_probe: probe.clone(),
            };
            pipelines.push(self.pipelines.get(&draw.program, variant)?);
        }
        let observer = watch.and_then(|watch| watch.observer);
        let watched = observer.map(|observer| Watched { observer, pass: index, width: frame.size_of(pass)[0] });
        if let Some(observer) = observer {
            observer.pass(index);
        }
        let formats =
            Vec::from_iter(pass.colors.iter().map(|color| color.map(|color| frame.targets[color.target].format)));
        let mut surface = Surface::take(frame, index, usage, &mut self.stores, observer.and_then(Observer::focus));
        surface.interrupt = self.interrupt.clone();
        let mut start = 0;
        loop {
            let mut end = start;
            let mut words = 0;
            while end < pipelines.len() && words < WAVE_TABLE_WORDS {
                words += pipelines[end].table_words();
                end += 1;
            }
            let prepare = |index: usize| {
                let draw = &pass.draws[index];
                Prepared::new(draw, &pipelines[index], &formats, textures(draw, &self.stores).collect(), watched)
            };
            let draws: Vec<Prepared> = (start..end).into_par_iter().with_min_len(64).map(prepare).collect();
            self.waves.draw(&draws, &mut surface, end == pipelines.len())?;
            if end == pipelines.len() {
                break;
            }
            start = end;
        }
        surface.give_back(frame, pass.rebuilds_levels, usage, &mut self.stores);
        Ok(())
    }
}

impl Backend for Cpu {
    fn draw(&mut self, frame: &Frame) -> Result<()> {
        self.draw_watched(frame, Watch { probe: &Probe::None, passes: &[], observer: None })
    }

    fn read_back(&mut self) -> Readback<'_> {
        match self.shown() {
            Some(texture) => Readback { format: texture.format, level: Cow::Borrowed(&texture.levels[0]) },
            None => Readback::default(),
        }
    }

    fn device(&self) -> String {
        let threads = rayon::current_num_threads();
        format!("cpu, {}, {threads} thread{}", shadelab_vm::lanes::level_name(), if threads == 1 { "" } else { "s" })
    }
}
