//! Draws one tile.
//!
//! For opaque draws it first finds which triangle each sample shows, and then shades only those, so that a hidden
//! fragment costs its tests and no more. Draws that blend, discard or set depth are shaded in order. Either way,
//! fragments of many triangles are packed into full batches.

mod attachment;
mod block;
mod depth_stencil;
mod interpolate;
mod merge;
mod raster;
mod resolve;
mod setup;
mod shade;
mod texel;

pub(crate) use attachment::{Kept, Layout, Start, TileAttachment, cleared};

use crate::geometry::{Job, Run};
use crate::grid::{Grid, TILE};
use crate::observe::{Fragment, Rejection};
use crate::prepared::{Order, Prepared, Write};
use block::{BLOCKS, Samples};
use fearless_simd::prelude::*;
use merge::Outcome;
use raster::{Coverage, Span};
use setup::{Setup, Window};
use shade::Shader;
use shadelab_base::Result;
use shadelab_frame::Cull;
use shadelab_vm::{LANES, Row, vectorized};

/// Shading starts early when this many blocks wait for it, to bound their memory.
const MOST_WAITING: usize = 1 << 20;

/// A tile's share of all of a pass's attachments.
#[derive(Default)]
pub(crate) struct Attachments<'a> {
    /// By location.
    pub colors: Vec<Option<TileAttachment<'a>>>,
    pub depth: Option<TileAttachment<'a>>,
}

/// What is to be drawn in a tile.
#[derive(Clone, Copy)]
pub(crate) struct Work<'a> {
    /// Its runs in draw order, each with the index of its job.
    pub bin: &'a [(usize, Run)],
    pub jobs: &'a [Job],
    pub draws: &'a [Prepared<'a>],
}

/// Opaque triangles that have been through their tests, and wait to be shaded.
struct Waiting<'a> {
    job: &'a Job,
    run: &'a Run,
    /// The number that the first of them left in the tile's samples.
    first_number: u32,
    /// Where their blocks end in the tile's coverage.
    end: usize,
}

#[derive(Default)]
pub(crate) struct Tile {
    samples: Samples,
    window: Window,
    coverage: Coverage,
    shader: Shader,
}

impl Tile {
    /// Draws the tile at `place`, counted in tiles.
    pub fn draw(&mut self, place: [usize; 2], grid: Grid, work: Work, attachments: &mut Attachments) -> Result<()> {
        let origin = place.map(|index| (index * TILE) as i32);
        self.window =
            Window { origin, size: [0, 1].map(|axis| (grid.size[axis] as i32 - origin[axis]).min(TILE as i32)) };
        self.shader.begin(origin, grid.size[1]);
        match grid.samples {
            1 => vectorized!(simd => self.draw_with::<_, 1>(simd, work, attachments)),
            _ => vectorized!(simd => self.draw_with::<_, 4>(simd, work, attachments)),
        }
    }

    fn draw_with<S: Simd, const N: usize>(&mut self, simd: S, work: Work, attachments: &mut Attachments) -> Result<()> {
        self.samples.colors.resize_with(attachments.colors.len(), Vec::new);
        for (color, planes) in attachments.colors.iter_mut().zip(&mut self.samples.colors) {
            if let Some(color) = color {
                color.load::<S, N>(simd, planes);
            }
        }
        match &mut attachments.depth {
            Some(depth) => depth.load::<S, N>(simd, &mut self.samples.depth),
            None => self.samples.depth.resize(BLOCKS * N, Row::default()),
        }
        match work.draws[work.bin[0].1.draw].focus {
            Some(pixel) => self.draw_pixel::<S, N>(simd, work, pixel)?,
            None => self.draw_all::<S, N>(simd, work)?,
        }
        let colors = attachments.colors.iter_mut().zip(&mut self.samples.colors);
        for (attachment, planes) in colors.chain([(&mut attachments.depth, &mut self.samples.depth)]) {
            if let Some(attachment) = attachment {
                attachment.store::<S, N>(simd, planes);
            }
        }
        Ok(())
    }

    fn draw_all<S: Simd, const N: usize>(&mut self, simd: S, Work { bin, jobs, draws }: Work) -> Result<()> {
        let mut waiting = Vec::new();
        self.coverage.begin(N);
        for (job, run) in bin {
            let job = &jobs[*job];
            let draw = &draws[run.draw];
            let state = &draw.draw.state;
            if draw.order == Order::AtOnce || self.coverage.len() > MOST_WAITING {
                self.shade_visible::<S, N>(simd, &mut waiting, draws)?;
            }
            let first_number = self.coverage.next_number();
            let show = draw.order == Order::WhenVisible;
            for chunk in job.triangles[run.triangles.clone()].chunks(LANES) {
                let setup = Setup::<N>::new(simd, &job.store, chunk, self.window, draw.depth_bias);
                if draw.order == Order::AtOnce {
                    self.shader.switch_to::<S, N>(simd, run.draw, draws, &mut self.samples)?;
                    let tests_early = draw.pipeline.fragment.depth.is_none() && depth_stencil::can_reject_early(state);
                    let spans = self.coverage.cover(simd, &setup, &self.samples.depth, tests_early.then_some(state));
                    self.shader.shade::<S, N>(simd, draw, &job.store, chunk, spans, &mut self.samples)?;
                } else if depth_stencil::are_plain(state) {
                    self.coverage.test::<S, N, true>(simd, &setup, state, show, &mut self.samples.depth);
                } else {
                    self.coverage.test::<S, N, false>(simd, &setup, state, show, &mut self.samples.depth);
                }
            }
            match draw.order {
                // Triangles that follow test against the depths that these leave.
                Order::AtOnce => self.shader.finish::<S, N>(simd, draws, &mut self.samples)?,
                Order::WhenVisible => waiting.push(Waiting { job, run, first_number, end: self.coverage.len() }),
                Order::Never => {}
            }
        }
        self.shade_visible::<S, N>(simd, &mut waiting, draws)
    }

    fn shade_visible<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        waiting: &mut Vec<Waiting>,
        draws: &[Prepared],
    ) -> Result<()> {
        let mut start = 0;
        for Waiting { job, run, first_number, end } in waiting.drain(..) {
            let spans = self.coverage.visible::<S, N>(simd, start..end, first_number);
            if !spans.is_empty() {
                let triangles = &job.triangles[run.triangles.clone()];
                self.shader.switch_to::<S, N>(simd, run.draw, draws, &mut self.samples)?;
                self.shader.shade::<S, N>(simd, &draws[run.draw], &job.store, triangles, spans, &mut self.samples)?;
            }
            start = end;
        }
        self.coverage.begin(N);
        self.shader.finish::<S, N>(simd, draws, &mut self.samples)
    }

    /// Draws one pixel for a debugger: every fragment in order, through the same steps as ever.
    fn draw_pixel<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        Work { bin, jobs, draws }: Work,
        pixel: [u32; 2],
    ) -> Result<()> {
        let (block, lane) = block::locate(pixel.map(|at| at as usize % TILE));
        for (job, run) in bin {
            let job = &jobs[*job];
            let draw = &draws[run.draw];
            let watched = draw.watched.expect("a draw with a focus is watched");
            let is_masked = !draw.formats.is_empty() && draw.writes == [Write::Skip; 8];
            for chunk in job.triangles[run.triangles.clone()].chunks(LANES) {
                let setup = Setup::<N>::new(simd, &job.store, chunk, self.window, draw.depth_bias);
                for span in self.coverage.cover(simd, &setup, &self.samples.depth, None) {
                    let span = Span { covered: span.covered.map(|lanes| lanes & 1 << lane), ..*span };
                    if span.block as usize != block || span.covered == [0; 4] {
                        continue;
                    }
                    let side = if setup.fronts >> span.triangle & 1 == 1 { Cull::Front } else { Cull::Back };
                    let mut outcome = Outcome { passed: 0, rejection: Some(Rejection::Culled) };
                    if side != draw.cull {
                        self.shader.switch_to::<S, N>(simd, run.draw, draws, &mut self.samples)?;
                        self.shader.shade::<S, N>(simd, draw, &job.store, chunk, &[span], &mut self.samples)?;
                        self.shader.finish::<S, N>(simd, draws, &mut self.samples)?;
                        outcome = std::mem::take(&mut self.shader.merger.outcome);
                    }
                    if is_masked && outcome.passed != 0 {
                        outcome = Outcome { passed: 0, rejection: Some(Rejection::Masked) };
                    }
                    watched.observer.fragment(Fragment {
                        pass: watched.pass,
                        draw: draw.draw,
                        instance: run.instance,
                        primitive: chunk[span.triangle as usize].primitive,
                        written: outcome.passed,
                        rejection: outcome.rejection.filter(|_| outcome.passed == 0),
                        blends: matches!(draw.writes[0], Write::Over | Write::Blend(_)),
                    });
                }
            }
        }
        Ok(())
    }
}
