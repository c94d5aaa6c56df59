//! Draws one pixel of a tile for a debugger: every fragment in order, through the same steps as ever.

use super::raster::Span;
use super::setup::Setup;
use super::{LANE_X, LANE_Y, Samples, TILE, Tile};
use crate::geometry::{Job, Run};
use crate::observe::{Fragment, Watched};
use crate::pipeline::Prepared;
use fearless_simd::Simd;
use shadelab_base::Result;
use shadelab_vm::LANES;

impl Tile {
    pub(super) fn draw_focus<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        bin: &[(usize, Run)],
        jobs: &[Job],
        draws: &[Prepared],
        watched: Watched,
    ) -> Result<()> {
        let [x, y] = watched.focus().unwrap_or_default().map(|at| (at as usize % TILE) as i32);
        let (block, lane) = (
            (y / 4 * 16 + x / 4) as usize,
            (0..LANES).position(|lane| [LANE_X[lane], LANE_Y[lane]] == [x % 4, y % 4]).unwrap_or(0),
        );
        let bits = |has: &dyn Fn(usize) -> bool| (0..N).map(|sample| u8::from(has(sample)) << sample).sum();
        let depths =
            |samples: &Samples| std::array::from_fn::<u32, N, _>(|sample| samples.depth[block * N + sample].0[lane]);
        for (job, run) in bin {
            let (job, draw) = (&jobs[*job], &draws[run.draw]);
            for chunk in job.triangles[run.triangles.clone()].chunks(LANES) {
                let setup = Setup::<N>::new(simd, &job.store, chunk, self.origin, self.size);
                let spans = self
                    .coverage
                    .cover(simd, &setup, &self.samples, false)
                    .iter()
                    .filter(|span| span.block as usize == block);
                for span in spans
                    .map(|span| Span { covered: span.covered.map(|lanes| lanes & 1 << lane), ..*span })
                    .filter(|span| span.covered != [0; 4])
                {
                    let before = depths(&self.samples);
                    self.shader.switch_to::<S, N>(simd, run.draw, draws, &mut self.samples)?;
                    self.shader.shade::<S, N>(simd, draw, &job.store, chunk, &[span], &mut self.samples)?;
                    self.shader.finish::<S, N>(simd, draws, &mut self.samples)?;
                    // A sample that is written always gets nearer.
                    let (after, primitive) = (depths(&self.samples), chunk[span.triangle as usize].primitive);
                    let (covered, written) =
                        (bits(&|sample| span.covered[sample] != 0), bits(&|sample| after[sample] != before[sample]));
                    watched.observer.fragment(Fragment {
                        draw: draw.draw,
                        primitive,
                        covered,
                        written,
                        blends: draw.blends,
                    });
                }
            }
        }
        Ok(())
    }
}
