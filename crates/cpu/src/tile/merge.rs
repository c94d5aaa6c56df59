//! Takes a shaded batch to its samples: through the tests if it has not had them yet, and into each target.

use super::block::{BLOCKS, LANE_X, LANE_Y, Samples, pixels};
use super::raster::{Span, depth_at};
use super::{depth_stencil, texel};
use crate::observe::Rejection;
use crate::pipeline::ColorOutput;
use crate::prepared::{Order, Prepared, Write};
use fearless_simd::prelude::*;
use shadelab_frame::{Blend, Format};
use shadelab_glsl::Stage;
use shadelab_vm::lanes::{Bits, Floats, Mask};
use shadelab_vm::{LANES, Lanes, Machine, Operand, ROWS, Row, inlined};

/// A span in the batch.
pub(super) struct Packed {
    pub span: Span,
    /// The pixels that have lanes: those it covers, and the rest of their quads if derivatives need them.
    pub shaded: u16,
    pub first_lane: u16,
}

impl Packed {
    /// The lane and the index in the surface of each pixel that it covers.
    pub fn pixels(&self, origin: [i32; 2], width: u32) -> impl Iterator<Item = (usize, u32)> {
        let covered = self.span.covered.iter().fold(0, |any, covered| any | covered);
        let block = self.span.block as i32;
        let pixel = move |lane: usize| {
            (origin[1] + block / 16 * 4 + LANE_Y[lane]) as u32 * width
                + (origin[0] + block % 16 * 4 + LANE_X[lane]) as u32
        };
        let lanes = (0..LANES).filter(|lane| self.shaded >> lane & 1 == 1).zip(self.first_lane as usize..);
        lanes.filter(move |(lane, _)| covered >> lane & 1 == 1).map(move |(lane, packed)| (packed, pixel(lane)))
    }
}

/// One result for each lane of a batch, and a spare row.
type Results = [Row; ROWS + 1];

/// A span's results, each in the lane of its pixel.
#[inline(always)]
fn unpack<S: Simd>(simd: S, results: &Results, packed: &Packed) -> Bits<S> {
    let words: &[u32] = bytemuck::cast_slice(results);
    Bits::from_slice(simd, &words[packed.first_lane as usize..][..LANES])
        .expand(Mask::from_bitmask(simd, packed.shaded.into()))
}

/// What became of the fragment in focus.
#[derive(Default)]
pub(super) struct Outcome {
    /// Its samples that passed, a bit each.
    pub passed: u8,
    pub rejection: Option<Rejection>,
}

#[derive(Default)]
pub(super) struct Merger {
    /// A colour's words or channels; or else the depths, and the samples that the shader lets through.
    results: [Results; 4],
    pub outcome: Outcome,
}

impl Merger {
    /// `machine` has just shaded that many `lanes`.
    pub fn run<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        draw: &Prepared,
        (machine, lanes): (&mut Machine, usize),
        batch: &mut [Packed],
        samples: &mut Samples,
    ) {
        let results = machine.results(draw.bindings(Stage::Fragment).table);
        let lanes_of = |operand: Option<Operand>, otherwise: u32| operand.map_or(Lanes::Uniform(otherwise), &results);
        let fragment = &draw.pipeline.fragment;
        let rows = lanes.div_ceil(LANES).min(ROWS);
        if draw.order == Order::AtOnce {
            let depth = lanes_of(fragment.depth, 0);
            let sample_mask = lanes_of(fragment.sample_mask, !0);
            let discarded = lanes_of(fragment.linked.routine.discarded, 0);
            simd.vectorize(
                #[inline(always)]
                || {
                    for row in 0..rows {
                        self.results[0][row] = Row::of(texel::saturate(depth.row(simd, row).bitcast::<Floats<S>>()));
                        self.results[1][row] = Row::of(sample_mask.row(simd, row) & !discarded.row(simd, row));
                    }
                    self.test::<S, N>(simd, draw, batch, &mut samples.depth);
                },
            );
        }
        for (location, planes) in samples.colors.iter_mut().enumerate() {
            let write = draw.writes[location];
            let (Some(format), Some(ColorOutput { rgb, alpha })) = (draw.formats[location], fragment.colors[location])
            else {
                continue;
            };
            let color =
                [lanes_of(rgb[0], 0), lanes_of(rgb[1], 0), lanes_of(rgb[2], 0), lanes_of(alpha, 1f32.to_bits())];
            match write {
                Write::Skip => {}
                Write::Replace | Write::Over => {
                    simd.vectorize(
                        #[inline(always)]
                        || self.encode(simd, format, write, color, rows),
                    );
                    simd.vectorize(
                        #[inline(always)]
                        || self.write::<S, N>(simd, format, write, batch, planes),
                    );
                }
                Write::Blend(blend) => simd.vectorize(
                    #[inline(always)]
                    || {
                        for (results, channel) in self.results.iter_mut().zip(color) {
                            for (row, result) in results.iter_mut().enumerate().take(rows) {
                                *result = Row::of(channel.row(simd, row));
                            }
                        }
                        self.blend::<S, N>(simd, format, (blend, draw.draw.state.blend_color), batch, planes);
                    },
                ),
            }
        }
    }

    /// Leaves each span with the samples that pass.
    #[inline(always)]
    fn test<S: Simd, const N: usize>(&mut self, simd: S, draw: &Prepared, batch: &mut [Packed], planes: &mut [Row]) {
        let state = &draw.draw.state;
        let sets_depth = draw.pipeline.fragment.depth.is_some();
        for packed in batch {
            let block = packed.span.block as usize % BLOCKS;
            let let_through = unpack(simd, &self.results[1], packed);
            for sample in 0..N {
                let covered = Mask::from_bitmask(simd, packed.span.covered[sample].into())
                    & (let_through & (1 << sample)).simd_ne(0);
                let depth: Floats<S> = if sets_depth {
                    unpack(simd, &self.results[0], packed).bitcast()
                } else {
                    depth_at::<S, N>(packed.span.depth, pixels(simd, block), sample)
                };
                let row = block * N + sample;
                let stencil_row = planes.len() / 2 + row;
                let lane = covered.to_bitmask().trailing_zeros() as usize;
                let stencil_before = (draw.focus.is_some() && lane < LANES)
                    .then(|| planes.get(stencil_row).map_or(0, |values| values.0[lane]));
                let passed = depth_stencil::run(state, covered, depth, planes, row);
                packed.span.covered[sample] = passed.both.to_bitmask() as u16;
                match stencil_before {
                    None => {}
                    Some(_) if passed.both.any_true() => self.outcome.passed |= 1 << sample,
                    Some(_) if passed.stencil.any_true() => {
                        let stored = f32::from_bits(planes[row].0[lane]);
                        self.outcome.rejection = Some(Rejection::Depth { depth: depth[lane], stored });
                    }
                    Some(stored) => self.outcome.rejection = Some(Rejection::Stencil { stored: stored as u8 }),
                }
            }
        }
    }

    #[inline(always)]
    fn encode<S: Simd>(&mut self, simd: S, format: Format, write: Write, color: [Lanes; 4], rows: usize) {
        let color = inlined!(|row: usize| {
            let channel = inlined!(|channel: usize| color[channel].row(simd, row).bitcast::<Floats<S>>());
            [channel(0), channel(1), channel(2), channel(3)]
        });
        for row in 0..rows.min(ROWS) {
            if format == Format::RGBA8 || write == Write::Over {
                self.results[0][row] = Row::of(texel::to_bytes(color(row)));
                continue;
            }
            for (results, word) in self.results.iter_mut().zip(texel::encode(format, color(row))) {
                results[row] = Row::of(word);
            }
        }
    }

    #[inline(always)]
    fn write<S: Simd, const N: usize>(
        &self,
        simd: S,
        format: Format,
        write: Write,
        batch: &[Packed],
        planes: &mut [Row],
    ) {
        for (plane, results) in planes.as_chunks_mut::<N>().0.as_chunks_mut::<BLOCKS>().0.iter_mut().zip(&self.results)
        {
            for packed in batch {
                let word = unpack(simd, results, packed);
                for (row, covered) in plane[packed.span.block as usize % BLOCKS].iter_mut().zip(packed.span.covered) {
                    let old = row.load(simd);
                    let new =
                        if write == Write::Over { texel::only_channels(format, texel::over(word, old)) } else { word };
                    *row = Row::of(Mask::from_bitmask(simd, covered.into()).select(new, old));
                }
            }
        }
    }

    #[inline(always)]
    fn blend<S: Simd, const N: usize>(
        &self,
        simd: S,
        format: Format,
        (blend, constant): (Blend, [f32; 4]),
        batch: &[Packed],
        planes: &mut [Row],
    ) {
        let words = format.words();
        for packed in batch {
            let channel = inlined!(|channel: usize| unpack(simd, &self.results[channel], packed).bitcast());
            let source = [channel(0), channel(1), channel(2), channel(3)];
            for (sample, &covered) in packed.span.covered[..N].iter().enumerate().filter(|(_, covered)| **covered != 0)
            {
                let row = |word: usize| ((word & (words - 1)) * BLOCKS + packed.span.block as usize) * N + sample;
                let stored = inlined!(|word: usize| planes[row(word)].load::<S, Bits<S>>(simd));
                let old = [stored(0), stored(1), stored(2), stored(3)];
                let new =
                    texel::encode(format, texel::blend(blend, format, constant, source, texel::decode(format, old)));
                for word in (0..4).filter(|&word| word < words) {
                    planes[row(word)] = Row::of(Mask::from_bitmask(simd, covered.into()).select(new[word], old[word]));
                }
            }
        }
    }
}
