//! Packs spans into batches, runs the fragment shader on them, and hands the results on.

use super::block::{Samples, pixels};
use super::interpolate::{Batch, Planes};
use super::merge::{Merger, Packed};
use super::raster::Span;
use crate::geometry::{Quad, Triangle};
use crate::prepared::Prepared;
use fearless_simd::prelude::*;
use shadelab_base::Result;
use shadelab_glsl::Stage;
use shadelab_vm::lanes::{Bits, Mask};
use shadelab_vm::{BATCH, LANES};

#[derive(Default)]
pub(super) struct Shader {
    inputs: Batch,
    /// The triangles that are still to be interpolated, each with the end of its lanes.
    runs: Vec<(u32, usize)>,
    draw: usize,
    batch: Vec<Packed>,
    lanes: usize,
    pub merger: Merger,
}

impl Shader {
    /// Starts a tile at `origin` of a surface that is `height` high.
    pub fn begin(&mut self, origin: [i32; 2], height: u32) {
        self.inputs.origin = origin;
        self.inputs.height = height;
        self.lanes = 0;
        self.batch.clear();
    }

    /// Makes `draw` the one whose spans come next.
    pub fn switch_to<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        draw: usize,
        draws: &[Prepared],
        samples: &mut Samples,
    ) -> Result<()> {
        if draw != self.draw {
            self.finish::<S, N>(simd, draws, samples)?;
        }
        self.draw = draw;
        self.inputs.machine.prepare(&draws[draw].pipeline.fragment.linked.routine);
        Ok(())
    }

    /// Shades what is in the batch, however little.
    pub fn finish<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        draws: &[Prepared],
        samples: &mut Samples,
    ) -> Result<()> {
        if self.batch.is_empty() { Ok(()) } else { self.run::<S, N>(simd, &draws[self.draw], samples) }
    }

    /// Shades spans of `triangles`: once for each pixel, or if the shader asks for it once for each sample.
    pub fn shade<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        draw: &Prepared,
        store: &[Quad],
        triangles: &[Triangle],
        spans: &[Span],
        samples: &mut Samples,
    ) -> Result<()> {
        if N == 1 || !draw.pipeline.fragment.shades_samples {
            self.inputs.sample = None;
            return self.add::<S, N>(simd, draw, store, triangles, spans, samples);
        }
        for sample in 0..N {
            let of_sample = |span: &Span| {
                let mut covered = [0; 4];
                covered[sample] = span.covered[sample];
                (covered[sample] != 0).then_some(Span { covered, ..*span })
            };
            self.inputs.sample = Some(sample);
            self.add::<S, N>(
                simd,
                draw,
                store,
                triangles,
                &Vec::from_iter(spans.iter().filter_map(of_sample)),
                samples,
            )?;
        }
        Ok(())
    }

    /// Adds spans to the batch, and runs it whenever it is full.
    fn add<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        draw: &Prepared,
        store: &[Quad],
        triangles: &[Triangle],
        spans: &[Span],
        samples: &mut Samples,
    ) -> Result<()> {
        let fragment = &draw.pipeline.fragment.linked;
        simd.vectorize(
            #[inline(always)]
            move || {
                let mut rest = spans;
                while !rest.is_empty() {
                    let mut start = self.lanes;
                    rest = &rest[self.pack::<S, N>(simd, rest, fragment.routine.needs_quads)..];
                    for &(triangle, end) in &self.runs {
                        let planes = Planes::new(store, triangles[triangle as usize], self.inputs.origin);
                        planes.write::<S, N>(
                            simd,
                            store,
                            draw,
                            &mut self.inputs,
                            std::mem::replace(&mut start, end)..end,
                        );
                    }
                    if !rest.is_empty() {
                        self.run::<S, N>(simd, draw, samples)?;
                    }
                }
                Ok(())
            },
        )
    }

    /// Gives lanes to as many spans as fit, and returns how many.
    #[inline(always)]
    fn pack<S: Simd, const N: usize>(&mut self, simd: S, spans: &[Span], quads: bool) -> usize {
        let mut lanes = self.lanes;
        let before = self.batch.len();
        self.runs.clear();
        for span in spans {
            let mut shaded = span.covered[..N].iter().fold(0, |any, covered| any | covered);
            if quads {
                shaded = ((shaded | shaded >> 1 | shaded >> 2 | shaded >> 3) & 0x1111) * 15;
            }
            let end = lanes + shaded.count_ones() as usize;
            if end > BATCH {
                break;
            }
            let (x, y) = pixels(simd, span.block as usize);
            (x | (y << 16))
                .bitcast::<Bits<S>>()
                .compress(Mask::from_bitmask(simd, shaded.into()))
                .store_slice(&mut self.inputs.pixels[lanes..lanes + LANES]);
            self.batch.push(Packed { span: *span, shaded, first_lane: lanes as u16 });
            match self.runs.last_mut() {
                Some(run) if run.0 == span.triangle => run.1 = end,
                _ => self.runs.push((span.triangle, end)),
            }
            lanes = end;
        }
        self.lanes = lanes;
        self.batch.len() - before
    }

    #[inline(never)]
    fn run<S: Simd, const N: usize>(&mut self, simd: S, draw: &Prepared, samples: &mut Samples) -> Result<()> {
        let linked = &draw.pipeline.fragment.linked;
        let width = draw.watched.map_or(0, |watched| watched.width);
        self.inputs.machine.run(
            &linked.routine,
            draw.bindings(Stage::Fragment),
            self.lanes,
            &mut |event, mask, values| {
                let pixels = self.batch.iter().flat_map(|packed| packed.pixels(self.inputs.origin, width));
                draw.tell(Stage::Fragment, linked, (event, mask, values), pixels);
            },
        )?;
        self.merger.run::<S, N>(simd, draw, (&mut self.inputs.machine, self.lanes), &mut self.batch, samples);
        self.lanes = 0;
        self.batch.clear();
        Ok(())
    }
}
