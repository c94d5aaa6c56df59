//! Cuts a pass's draws into jobs, and runs those in waves that fit in memory.

use crate::geometry::{Job, Piece, Run, Worker};
use crate::meshlets::{Meshlet, Meshlets};
use crate::pipeline::Pipeline;
use crate::pool::{Pool, first_error};
use crate::prepared::Prepared;
use crate::surface::Surface;
use crate::tile::Tile;
use rayon::prelude::*;
use shadelab_base::Result;
use std::sync::Arc;

/// Primitives in a job: enough to outweigh its overhead, and few enough to share out evenly.
const JOB_WEIGHT: usize = Pipeline::FULL_MESHLET;
/// Jobs whose vertices are kept at once. A patch can become 8,000 triangles, so there are fewer with tessellation.
const WAVE_JOBS: usize = 512;
const WAVE_JOBS_OF_PATCHES: usize = 32;

/// Buffers that are kept from one pass to the next.
#[derive(Default)]
pub(crate) struct Waves {
    pub meshlets: Meshlets,
    jobs: Vec<Job>,
    bins: Vec<Vec<(usize, Run)>>,
    workers: Pool<Worker>,
    tiles: Pool<Tile>,
}

/// The pieces of each job. There is always one job, which may be empty.
fn plan<'a>(draws: &[Prepared], meshlets: &'a [Arc<[Meshlet]>]) -> Vec<Vec<Piece<'a>>> {
    let mut plans = vec![Vec::new()];
    let mut weight = 0;
    for (index, (draw, meshlets)) in draws.iter().zip(meshlets).enumerate() {
        let weight_of = |meshlet: &Meshlet| 16 + meshlet.primitives * JOB_WEIGHT / draw.pipeline.meshlet_size();
        // Instances of a small mesh go together, unless a debugger has to tell them apart.
        let together = match &meshlets[..] {
            [only] if draw.focus.is_none() => (JOB_WEIGHT / weight_of(only)).max(1),
            _ => 1,
        };
        for first in (0..draw.draw.instances).step_by(together) {
            for meshlet in meshlets.iter() {
                if weight >= JOB_WEIGHT {
                    plans.push(Vec::new());
                    weight = 0;
                }
                let instances = first..draw.draw.instances.min(first + together as u32);
                weight += weight_of(meshlet) * instances.len();
                plans.last_mut().expect("there is a plan").push(Piece { draw: index, meshlet, instances });
            }
        }
    }
    plans
}

impl Waves {
    pub fn draw(&mut self, draws: &[Prepared], surface: &mut Surface, ends_pass: bool) -> Result<()> {
        let meshlets =
            Vec::from_iter(draws.iter().map(|draw| self.meshlets.get(&draw.draw.mesh, draw.pipeline.meshlet_size())));
        let plans = plan(draws, &meshlets);
        let has_patches = draws.iter().any(|draw| draw.pipeline.tessellation.is_some());
        let mut waves = plans.chunks(if has_patches { WAVE_JOBS_OF_PATCHES } else { WAVE_JOBS });
        let grid = surface.grid;
        while let Some(plans) = waves.next() {
            self.jobs.resize_with(self.jobs.len().max(plans.len()), Job::default);
            let jobs = &mut self.jobs[..plans.len()];
            let work = jobs.par_iter_mut().zip(plans).with_max_len(1);
            first_error(work.map(|(job, plan)| self.workers.with(|worker| worker.run(job, plan, draws, grid))))?;
            surface.draw(jobs, draws, &mut self.bins, &self.tiles, ends_pass && waves.len() == 0)?;
        }
        Ok(())
    }
}
