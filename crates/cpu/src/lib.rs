//! The `cpu` back end: OpenGL's pipeline on all cores, with the same bytes on any of them.
//!
//! ```text
//! geometry, per meshlet: vertex shader -> geometry shader -> project -> clip -> bin into tiles
//! tile, per 64x64 pixels: set up -> find what is visible -> shade it in full batches -> resolve
//! ```
//!
//! Work is cut up by the frame alone, never by the number of threads, and each pixel sees its triangles in
//! draw order. That is why the result does not depend on how it was scheduled.

mod geometry;
mod meshlets;
mod observe;
mod pipeline;
mod surface;
mod tile;

use geometry::{Job, Piece};
use meshlets::Meshlets;
use observe::Watched;
pub use observe::{Fragment, Observer, Report};
use pipeline::{Pipeline, Pipelines, Prepared};
use rayon::prelude::*;
use shadelab_base::Result;
use shadelab_frame::{Backend, Draw, Frame, Image, Level, Pass, Sampling, Texels, Texture};
use shadelab_glsl::spirv::SamplerKind;
use shadelab_vm::Probe;
use std::sync::{Arc, Mutex};
use surface::Surface;

/// Primitives in a job: enough to outweigh its overhead, and few enough to share out evenly.
const JOB_WEIGHT: usize = 4096;
/// Jobs whose vertices are kept at once. A frame with more is drawn in several waves.
const WAVE_JOBS: usize = 512;
/// Words of draws' tables that are kept at once. A table grows with the lights, and a scene can have many of both.
const WAVE_TABLE_WORDS: usize = 16 << 20;

/// The `cpu` back end. Between frames it keeps compiled shaders, cut-up meshes and empty buffers.
#[derive(Default)]
pub struct Cpu {
    pipelines: Pipelines,
    meshlets: Meshlets,
    jobs: Vec<Job>,
    workers: Pool<geometry::Worker>,
    tiles: Pool<tile::Tile>,
    picture: Surface,
    /// What the last frame drew into its targets.
    targets: Vec<Texture>,
}

/// Scratch space, lent to one thread at a time.
struct Pool<T>(Vec<Mutex<T>>);

impl<T: Default> Default for Pool<T> {
    fn default() -> Self {
        Self((0..=rayon::current_num_threads()).map(|_| Mutex::default()).collect())
    }
}

impl<T> Pool<T> {
    fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let index = rayon::current_thread_index().map_or(0, |thread| (thread + 1) % self.0.len());
        work(&mut self.0[index].lock().unwrap_or_else(std::sync::PoisonError::into_inner))
    }
}

impl Cpu {
    pub fn new() -> Self {
        Self::default()
    }

    /// Draws a frame with a probe in its shaders. A sanitiser goes into every stage of every pass; the other
    /// probes go into the fragment shaders that draw the picture.
    pub fn draw_probed(&mut self, frame: &Frame, probe: &Probe, observer: Option<&dyn Observer>) -> Result<()> {
        let mut picture = std::mem::take(&mut self.picture);
        // Inside the pool, the steps of a frame follow each other without waking this thread in between.
        let drawn = rayon::scope(|_| self.draw_passes(frame, &mut picture, probe, observer));
        self.picture = picture;
        self.pipelines.forget_unused();
        self.meshlets.forget_unused();
        drawn
    }

    /// The IR of the shaders that it has compiled, as text.
    pub fn dump(&self) -> String {
        self.pipelines.dump()
    }

    /// One pixel of the last picture, from the bottom left.
    pub fn pixel(&self, [x, y]: [u32; 2]) -> [u8; 3] {
        let [red, green, blue, _] = self.picture.pixels[(y * self.picture.grid.size[0] + x) as usize].to_le_bytes();
        [red, green, blue]
    }

    /// Runs the vertex shader of one of the last frame's draws again on some of its vertices, with a trace.
    pub fn trace_vertices(&mut self, draw: &Draw, vertices: &[u32], observer: &dyn Observer) -> Result<()> {
        let pipeline = self.pipelines.get(draw, 0, &[Probe::Trace, Probe::None])?;
        let watched = Watched { observer, size: self.picture.grid.size, on_picture: true };
        let (prepared, mut machine) =
            (Prepared::new(draw, &pipeline, &self.targets, Some(watched)), shadelab_vm::Machine::default());
        shadelab_vm::vectorized!(simd => geometry::shade_vertices(simd, &mut machine, &prepared, vertices))
    }

    fn draw_passes(
        &mut self,
        frame: &Frame,
        picture: &mut Surface,
        probe: &Probe,
        observer: Option<&dyn Observer>,
    ) -> Result<()> {
        picture.reset(frame.size, frame.samples);
        let mut surfaces = Vec::from_iter(frame.targets.iter().map(|&size| Surface::new(size)));
        self.targets = surfaces.iter().map(as_texture).collect();
        for (index, pass) in frame.passes.iter().enumerate() {
            let next = frame.passes[index + 1..].iter().find(|later| later.target == pass.target);
            let (on_picture, everywhere) = (pass.target.is_none(), matches!(probe, Probe::Check { .. }));
            let probes =
                [everywhere, everywhere || on_picture].map(|probed| if probed { probe.clone() } else { Probe::None });
            let surface = pass.target.map_or(&mut *picture, |target| &mut surfaces[target]);
            let watched = observer.map(|observer| Watched { observer, size: surface.grid.size, on_picture });
            if let Some(color) = pass.clear {
                surface.clear(color);
                observer.filter(|_| on_picture).into_iter().for_each(Observer::cleared);
            }
            self.draw_pass(pass, surface, next.is_some_and(|next| next.clear.is_none()), &probes, watched)?;
            pass.target.into_iter().for_each(|target| self.targets[target] = as_texture(surface));
        }
        Ok(())
    }

    /// Draws a pass. If a later one `goes_on` from it, the surface keeps its samples and depths.
    fn draw_pass(
        &mut self,
        pass: &Pass,
        surface: &mut Surface,
        goes_on: bool,
        probes: &pipeline::Probes,
        watched: Option<Watched>,
    ) -> Result<()> {
        let pipelines =
            pass.draws.iter().map(|draw| self.pipelines.get(draw, pass.output, probes)).collect::<Result<Vec<_>>>()?;
        let mut start = 0;
        loop {
            let mut words = 0;
            let fits = |pipeline: &&Arc<Pipeline>| {
                let has_room = words < WAVE_TABLE_WORDS;
                words += pipeline.table_words();
                has_room
            };
            let end = start + pipelines[start..].iter().take_while(fits).count();
            let is_last = end == pipelines.len();
            self.draw_some(&pass.draws[start..end], &pipelines[start..end], surface, goes_on || !is_last, watched)?;
            if is_last {
                return Ok(());
            }
            start = end;
        }
    }

    fn draw_some(
        &mut self,
        draws: &[Draw],
        pipelines: &[Arc<Pipeline>],
        surface: &mut Surface,
        goes_on: bool,
        watched: Option<Watched>,
    ) -> Result<()> {
        let meshlets = Vec::from_iter(
            draws.iter().zip(pipelines).map(|(draw, pipeline)| self.meshlets.get(&draw.mesh, pipeline.meshlet_size())),
        );
        let prepare = |(draw, pipeline)| Prepared::new(draw, pipeline, &self.targets, watched);
        let draws: Vec<Prepared> =
            draws.par_iter().zip(pipelines.par_iter().map(Arc::as_ref)).with_min_len(64).map(prepare).collect();

        let (mut plans, mut weight) = (vec![Vec::new()], 0);
        for (draw, meshlet) in
            meshlets.iter().enumerate().flat_map(|(draw, meshlets)| meshlets.iter().map(move |meshlet| (draw, meshlet)))
        {
            if weight >= JOB_WEIGHT {
                plans.push(Vec::new());
                weight = 0;
            }
            weight += 16 + meshlet.primitives * JOB_WEIGHT / pipelines[draw].meshlet_size();
            plans.last_mut().expect("there is a plan").push(Piece { draw, meshlet });
        }
        let waves = plans.len().div_ceil(WAVE_JOBS);
        for (wave, plans) in plans.chunks(WAVE_JOBS).enumerate() {
            self.jobs.resize_with(self.jobs.len().max(plans.len()), Job::default);
            let (jobs, grid) = (&mut self.jobs[..plans.len()], surface.grid);
            let work = jobs.par_iter_mut().zip(plans).with_max_len(1);
            first_error(work.map(|(job, plan)| self.workers.with(|worker| worker.run(job, plan, &draws, grid))))?;
            surface.draw(jobs, &draws, &self.tiles, goes_on || wave + 1 < waves)?;
        }
        Ok(())
    }
}

/// Runs until something fails.
fn first_error(work: impl ParallelIterator<Item = Result<()>>) -> Result<()> {
    work.find_map_any(Result::err).map_or(Ok(()), Err)
}

fn as_texture(surface: &Surface) -> Texture {
    let [width, height] = surface.grid.size;
    Texture::new(
        SamplerKind::Flat,
        Sampling::TARGET,
        Level { size: [width, height, 1], texels: Texels::Bytes(surface.pixels.clone()) },
    )
}

impl Backend for Cpu {
    fn draw(&mut self, frame: &Frame) -> Result<()> {
        self.draw_probed(frame, &Probe::None, None)
    }

    fn read(&mut self) -> Image {
        shadelab_frame::image_from_window(self.picture.grid.size, &self.picture.pixels)
    }

    fn device(&self) -> String {
        let threads = rayon::current_num_threads();
        format!("cpu, {}, {threads} thread{}", shadelab_vm::lanes::level_name(), if threads == 1 { "" } else { "s" })
    }
}
