//! Packs spans into batches, runs the fragment shader on them, and writes the results to their samples.

use super::interpolate::{Batch, Planes};
use super::raster::{Span, depth_at, pixels};
use super::{BLOCKS, LANE_X, LANE_Y, Samples};
use crate::geometry::Triangle;
use crate::geometry::vertices::Quad;
use crate::pipeline::Prepared;
use fearless_simd::prelude::*;
use shadelab_base::Result;
use shadelab_glsl::Stage;
use shadelab_vm::inlined;
use shadelab_vm::lanes::{Bits, Floats, Mask, mask_of};
use shadelab_vm::{BATCH, LANES, Lanes, ROWS, Row};

/// A span in the batch.
struct Packed {
    span: Span,
    /// The pixels that have lanes: those it covers, and the rest of their quads if derivatives need them.
    shaded: u16,
    first_lane: u16,
}

impl Packed {
    /// The lane and the index in the surface of each pixel that it covers.
    fn pixels(&self, origin: [i32; 2], width: u32) -> impl Iterator<Item = (usize, u32)> {
        let (covered, block) = (self.span.covered.iter().fold(0, |any, covered| any | covered), self.span.block as i32);
        let pixel = move |lane: usize| {
            (origin[1] + block / 16 * 4 + LANE_Y[lane]) as u32 * width
                + (origin[0] + block % 16 * 4 + LANE_X[lane]) as u32
        };
        let lanes = (0..LANES).filter(|lane| self.shaded >> lane & 1 == 1).zip(self.first_lane as usize..);
        lanes.filter(move |(lane, _)| covered >> lane & 1 == 1).map(move |(lane, packed)| (packed, pixel(lane)))
    }
}

#[derive(Default)]
pub(super) struct Shader {
    inputs: Batch,
    /// The triangles that are still to be interpolated, each with the end of its lanes.
    runs: Vec<(u32, usize)>,
    draw: usize,
    batch: Vec<Packed>,
    lanes: usize,
    /// The batch's colours, depths and discards, each with a spare row.
    results: [[Row; ROWS + 1]; 3],
}

/// Values from 0 to 1 as bytes. NaN is 0.
#[inline(always)]
fn to_byte<S: Simd>(value: Bits<S>) -> Bits<S> {
    // The sum's low bits are the nearest integer.
    (saturate(value) * 255.0 + 12_582_912.0).bitcast::<Bits<S>>() & 255
}

#[inline(always)]
fn saturate<S: Simd>(value: Bits<S>) -> Floats<S> {
    let value: Floats<S> = value.bitcast();
    value.simd_gt(0.0).select(value, Floats::splat(value.simd, 0.0)).min(1.0)
}

/// `source alpha + destination (1 - alpha)` on RGBA bytes, two channels at a time.
#[inline(always)]
fn over<S: Simd>(source: Bits<S>, destination: Bits<S>) -> Bits<S> {
    const EVEN: u32 = 0x00ff_00ff;
    let alpha = source >> 24;
    let pair = inlined!(|shift: u32| {
        let sum = ((source >> shift) & EVEN) * alpha + ((destination >> shift) & EVEN) * (alpha ^ 255) + 0x0080_0080;
        ((sum + ((sum >> 8) & EVEN)) >> 8) & EVEN
    });
    pair(0) | (pair(8) << 8)
}

impl Shader {
    pub fn begin(&mut self, origin: [i32; 2]) {
        (self.inputs.origin, self.lanes) = (origin, 0);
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
        self.inputs.machine.prepare(&draws[draw].pipeline.fragment.routine);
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
        if N == 1 || !draw.pipeline.shades_samples {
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
        let fragment = &draw.pipeline.fragment;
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
                            &fragment.sources,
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
        let (mut lanes, before) = (self.lanes, self.batch.len());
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
        let (fragment, bindings) = (&draw.pipeline.fragment, draw.bindings(Stage::Fragment));
        let width = draw.watched.map_or(0, |watched| watched.size[0]);
        self.inputs.machine.run(&fragment.routine, bindings, self.lanes, &mut |event, mask, values| {
            draw.tell(
                Stage::Fragment,
                fragment,
                (event, mask, values),
                self.batch.iter().flat_map(|packed| packed.pixels(self.inputs.origin, width)),
            );
        })?;
        simd.vectorize(
            #[inline(always)]
            || {
                self.collect(simd, draw);
                self.write::<S, N>(simd, draw, samples);
            },
        );
        self.begin(self.inputs.origin);
        Ok(())
    }

    /// Takes the results out of the machine's registers.
    #[inline(always)]
    fn collect<S: Simd>(&mut self, simd: S, draw: &Prepared) {
        let (fragment, table, rows) =
            (&draw.pipeline.fragment, draw.bindings(Stage::Fragment).table, self.lanes.div_ceil(LANES).min(ROWS));
        let [colors, depths, discards] = &mut self.results;
        if draw.ordered {
            let discarded = fragment.routine.discarded.map_or(Lanes::Uniform(0), self.inputs.machine.results(table));
            (0..rows).for_each(
                #[inline(always)]
                |row| discards[row] = Row::of(discarded.row(simd, row)),
            );
        }
        let results = fragment.results(&mut self.inputs.machine, table);
        let [red, green, blue] = [results(0), results(1), results(2)];
        let alpha = if fragment.wanted[3].is_some() { results(3) } else { Lanes::Uniform(1f32.to_bits()) };
        for (row, color) in colors.iter_mut().enumerate().take(rows) {
            let byte = inlined!(|lanes: Lanes| to_byte(lanes.row(simd, row)));
            *color = Row::of(byte(red) | (byte(green) << 8) | (byte(blue) << 16) | (byte(alpha) << 24));
        }
        if fragment.wanted[4].is_some() {
            (0..rows).for_each(
                #[inline(always)]
                |row| depths[row] = Row::of(saturate(results(4).row(simd, row))),
            );
        }
    }

    #[inline(always)]
    fn write<S: Simd, const N: usize>(&self, simd: S, draw: &Prepared, samples: &mut Samples) {
        let (colors, depths) =
            (&mut samples.color.as_chunks_mut::<N>().0[..BLOCKS], &mut samples.depth.as_chunks_mut::<N>().0[..BLOCKS]);
        for Packed { span, shaded, first_lane } in &self.batch {
            let block = span.block as usize % BLOCKS;
            let unpack = inlined!(|result: usize| {
                let words: &[u32] = bytemuck::cast_slice(&self.results[result]);
                Bits::from_slice(simd, &words[*first_lane as usize..][..LANES])
                    .expand(Mask::from_bitmask(simd, (*shaded).into()))
            });
            let color = unpack(0);
            for sample in 0..N {
                let (mut written, mut new, old) =
                    (Mask::from_bitmask(simd, span.covered[sample].into()), color, colors[block][sample].load(simd));
                if draw.ordered {
                    let sets_depth = draw.pipeline.fragment.wanted[4].is_some();
                    let depth = if sets_depth {
                        unpack(1).bitcast()
                    } else {
                        depth_at::<S, N>(span.depth, pixels(simd, block), sample)
                    };
                    let old_depth: Floats<S> = depths[block][sample].load(simd);
                    written &= depth.simd_lt(old_depth) & !mask_of(unpack(2));
                    depths[block][sample] = Row::of(written.select(depth, old_depth));
                    new = if draw.blends { over(color, old) } else { color };
                }
                colors[block][sample] = Row::of(written.select(new, old));
            }
        }
    }
}
