//! Draws one tile.
//!
//! A tile is 16x16 *blocks* of 4x4 pixels, and a block is one row of SIMD lanes: four 2x2 quads. For opaque
//! draws it first finds which triangle is nearest at each sample, and then shades only those, so that a
//! hidden fragment costs a depth test and no more. Draws that blend, discard or set depth are shaded in
//! order. Either way, fragments of many triangles are packed into full batches.

mod focus;
mod interpolate;
mod raster;
mod resolve;
mod setup;
mod shade;

use crate::geometry::{Job, Run};
use crate::pipeline::Prepared;
use crate::surface::Grid;
use fearless_simd::prelude::*;
use raster::Coverage;
use setup::Setup;
pub(crate) use setup::pixel_range;
use shade::Shader;
use shadelab_base::Result;
use shadelab_vm::{LANES, Row, vectorized};

/// Pixels on a tile's side. Its depths, colours and triangle numbers then fit the L2 cache with 4 samples.
pub(crate) const TILE: usize = 64;
const BLOCKS: usize = TILE * TILE / LANES;
/// Each lane's pixel in its block.
const LANE_X: [i32; LANES] = [0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1, 2, 3, 2, 3];
const LANE_Y: [i32; LANES] = [0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3];
/// Shading starts early when this many blocks wait for it, to bound their memory.
const MOST_WAITING: usize = 1 << 20;

/// Where a pixel's samples are, in eighths from its bottom left.
const fn sample_position(samples: usize, sample: usize) -> [i32; 2] {
    if samples == 1 { [4, 4] } else { [[3, 1], [7, 3], [1, 5], [5, 7]][sample] }
}

/// A tile's samples: a row for each block and sample.
#[derive(Clone, Default)]
pub(crate) struct Samples {
    color: Vec<Row>,
    depth: Vec<Row>,
}

/// Opaque triangles that have been through the depth test, and wait to be shaded.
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
    pub samples: Samples,
    /// Its bottom left pixel, and how many pixels of the surface it has.
    origin: [i32; 2],
    size: [i32; 2],
    sample_count: usize,
    coverage: Coverage,
    shader: Shader,
}

impl Tile {
    pub fn begin(&mut self, place: [usize; 2], grid: Grid, kept: Option<Samples>, background: u32) {
        self.origin = place.map(|index| (index * TILE) as i32);
        self.size = [0, 1].map(|axis| (grid.size[axis] as i32 - self.origin[axis]).min(TILE as i32));
        self.sample_count = grid.samples;
        match kept {
            Some(samples) => self.samples = samples,
            None => vectorized!(_simd => {
                for (rows, word) in [(&mut self.samples.color, background), (&mut self.samples.depth, 1f32.to_bits())] {
                    rows.resize(BLOCKS * grid.samples, Row::default());
                    rows.iter_mut().for_each(|row| *row = Row([word; LANES]));
                }
            }),
        }
    }

    /// Draws the runs of a bin, and writes the tile's pixels to `rows`.
    pub fn draw(
        &mut self,
        bin: &[(usize, Run)],
        jobs: &[Job],
        draws: &[Prepared],
        rows: &mut [&mut [u32]],
    ) -> Result<()> {
        match self.sample_count {
            1 => vectorized!(simd => self.draw_with::<_, 1>(simd, bin, jobs, draws, rows)),
            _ => vectorized!(simd => self.draw_with::<_, 4>(simd, bin, jobs, draws, rows)),
        }
    }

    fn draw_with<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        bin: &[(usize, Run)],
        jobs: &[Job],
        draws: &[Prepared],
        rows: &mut [&mut [u32]],
    ) -> Result<()> {
        let mut waiting = Vec::new();
        self.shader.begin(self.origin);
        self.coverage.begin(N);
        let focused = draws[bin[0].1.draw].watched.filter(|watched| watched.focus().is_some());
        focused.map_or(Ok(()), |watched| self.draw_focus::<S, N>(simd, bin, jobs, draws, watched))?;
        for (job, run) in bin.iter().filter(|_| focused.is_none()) {
            let (job, draw) = (&jobs[*job], &draws[run.draw]);
            if draw.ordered || self.coverage.len() > MOST_WAITING {
                self.shade_visible::<S, N>(simd, &mut waiting, draws)?;
            }
            let (triangles, first_number) = (&job.triangles[run.triangles.clone()], self.coverage.next_number());
            for chunk in triangles.chunks(LANES) {
                let setup = Setup::<N>::new(simd, &job.store, chunk, self.origin, self.size);
                if draw.ordered {
                    self.shader.switch_to::<S, N>(simd, run.draw, draws, &mut self.samples)?;
                    let spans =
                        self.coverage.cover(simd, &setup, &self.samples, draw.pipeline.fragment.wanted[4].is_none());
                    self.shader.shade::<S, N>(simd, draw, &job.store, chunk, spans, &mut self.samples)?;
                } else {
                    self.coverage.test_depth(simd, &setup, &mut self.samples);
                }
            }
            if draw.ordered {
                // Opaque triangles that follow test against the depths that these leave.
                self.shader.finish::<S, N>(simd, draws, &mut self.samples)?;
            } else {
                waiting.push(Waiting { job, run, first_number, end: self.coverage.len() });
            }
        }
        self.shade_visible::<S, N>(simd, &mut waiting, draws)?;
        resolve::resolve::<S, N>(simd, &self.samples.color, rows);
        Ok(())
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
                self.shader.switch_to::<S, N>(simd, run.draw, draws, &mut self.samples)?;
                self.shader.shade::<S, N>(
                    simd,
                    &draws[run.draw],
                    &job.store,
                    &job.triangles[run.triangles.clone()],
                    spans,
                    &mut self.samples,
                )?;
            }
            start = end;
        }
        self.coverage.begin(N);
        self.shader.finish::<S, N>(simd, draws, &mut self.samples)
    }
}
