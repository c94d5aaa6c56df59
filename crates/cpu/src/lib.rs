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
mod pipeline;
mod surface;
mod tile;

use geometry::{Job, Piece};
use meshlets::Meshlets;
use pipeline::{Pipeline, Pipelines, Prepared};
use rayon::prelude::*;
use shadelab_base::Result;
use shadelab_frame::{Backend, Binding, Frame, Image, Level, Pass, Sampling, Texels, Texture};
use shadelab_glsl::spirv::SamplerKind;
use std::sync::{Arc, Mutex};
use surface::Surface;

/// Primitives in a job: enough to outweigh its overhead, and few enough to share out evenly.
const JOB_WEIGHT: usize = 4096;
/// Jobs whose vertices are kept at once. A frame with more is drawn in several waves.
const WAVE_JOBS: usize = 512;

/// The `cpu` back end. Between frames it keeps compiled shaders, cut-up meshes and empty buffers.
#[derive(Default)]
pub struct Cpu {
    pipelines: Pipelines,
    meshlets: Meshlets,
    jobs: Vec<Job>,
    workers: Pool<geometry::Worker>,
    tiles: Pool<tile::Tile>,
    picture: Surface,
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

    /// Compiles the frame's shaders, and so finds whether this back end can draw it.
    pub fn accepts(&mut self, frame: &Frame) -> Result<()> {
        frame.passes.iter().try_for_each(|pass| self.pipelines_of(pass).map(drop))
    }

    fn pipelines_of(&mut self, pass: &Pass) -> Result<Vec<Arc<Pipeline>>> {
        pass.draws.iter().map(|draw| self.pipelines.get(draw, pass.output)).collect()
    }

    fn draw_frame(&mut self, frame: &Frame, picture: &mut Surface) -> Result<()> {
        picture.reset(frame.size, frame.samples);
        let mut surfaces = Vec::from_iter(frame.targets.iter().map(|&size| Surface::new(size)));
        let mut targets = Vec::from_iter(surfaces.iter().map(as_texture));
        for (index, pass) in frame.passes.iter().enumerate() {
            let next = frame.passes[index + 1..].iter().find(|later| later.target == pass.target);
            let goes_on = next.is_some_and(|next| next.clear.is_none());
            match pass.target {
                None => self.draw_pass(pass, &targets, picture, goes_on)?,
                Some(target) => {
                    self.draw_pass(pass, &targets, &mut surfaces[target], goes_on)?;
                    targets[target] = as_texture(&surfaces[target]);
                }
            }
        }
        Ok(())
    }

    /// Draws a pass. If a later one `goes_on` from it, the surface keeps its samples and depths.
    fn draw_pass(&mut self, pass: &Pass, targets: &[Texture], surface: &mut Surface, goes_on: bool) -> Result<()> {
        let pipelines = self.pipelines_of(pass)?;
        let meshlets = Vec::from_iter(
            pass.draws
                .iter()
                .zip(&pipelines)
                .map(|(draw, pipeline)| self.meshlets.get(&draw.mesh, pipeline.meshlet_size())),
        );
        let prepare = |(draw, pipeline)| {
            Prepared::new(draw, pipeline, |binding| match binding {
                Binding::Texture(texture) => texture,
                Binding::Target(target) => &targets[*target],
            })
        };
        let draws: Vec<Prepared> =
            pass.draws.par_iter().zip(pipelines.par_iter().map(Arc::as_ref)).with_min_len(64).map(prepare).collect();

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
        if let Some(color) = pass.clear {
            surface.clear(color);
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
        let mut picture = std::mem::take(&mut self.picture);
        // Inside the pool, the steps of a frame follow each other without waking this thread in between.
        let drawn = rayon::scope(|_| self.draw_frame(frame, &mut picture));
        self.picture = picture;
        self.pipelines.forget_unused();
        self.meshlets.forget_unused();
        drawn
    }

    fn read(&mut self) -> Image {
        Image::from_window(self.picture.grid.size, &self.picture.pixels)
    }

    fn device(&self) -> String {
        let threads = rayon::current_num_threads();
        format!("cpu, {}, {threads} thread{}", shadelab_vm::lanes::level_name(), if threads == 1 { "" } else { "s" })
    }
}
