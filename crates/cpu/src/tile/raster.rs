//! Finds the samples that triangles cover, a block at a time, and which of them stay visible.

use super::setup::Setup;
use super::{BLOCKS, LANE_X, LANE_Y, Samples, sample_position};
use fearless_simd::prelude::*;
use shadelab_vm::lanes::{Bits, Floats, Ints, Mask};
use shadelab_vm::{LANES, Row};
use std::ops::Range;

/// From this many blocks on, a triangle's box has enough empty ones for a branch round them to pay.
const LARGE: usize = 8;
/// Wide triangles are walked in strips of this many blocks, so that a batch is a square: its lanes then
/// take the same branches, and read the same texels, more often than those of a long row.
const STRIP: usize = 4;

/// A triangle's samples in one block.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    /// Its index among the triangles that are being shaded.
    pub triangle: u32,
    pub block: u32,
    /// For each sample of a pixel, the lanes that have it.
    pub covered: [u16; 4],
    /// As [`Setup::depth`], for the draws that test depth after shading.
    pub depth: [f32; 4],
}

/// A block's pixels in the tile.
#[inline(always)]
pub(super) fn pixels<S: Simd>(simd: S, block: usize) -> (Ints<S>, Ints<S>) {
    (Ints::simd_from(simd, LANE_X) + (block % 16 * 4) as i32, Ints::simd_from(simd, LANE_Y) + (block / 16 * 4) as i32)
}

/// A triangle's depth at one sample of each of a block's pixels.
#[inline(always)]
pub(super) fn depth_at<S: Simd, const N: usize>(
    [first, to_corner, per_x, per_y]: [f32; 4],
    (x, y): (Ints<S>, Ints<S>),
    sample: usize,
) -> Floats<S> {
    let [right, up] = sample_position(N, sample);
    (x.to_float::<Floats<S>>() * per_x
        + y.to_float::<Floats<S>>() * per_y
        + (to_corner + per_x * (right as f32 / 8.0) + per_y * (up as f32 / 8.0)))
        + first
}

/// Calls `visit` with each block that a triangle may cover, and each sample's covered lanes and depth.
#[inline(always)]
fn walk<S: Simd, const N: usize>(
    simd: S,
    setup: &Setup<N>,
    lane: usize,
    mut visit: impl FnMut(usize, [Mask<S>; N], [Floats<S>; N]),
) {
    let (across, up) = (setup.across[lane] as usize, setup.up[lane] as usize);
    let plane = [setup.depth[0][lane], setup.depth[1][lane], setup.depth[2][lane], setup.depth[3][lane]];
    for column in (0..across).step_by(STRIP) {
        let width = STRIP.min(across - column);
        let (mut block, mut left_in_row) = (setup.first[lane] as usize + column, width);
        // One loop over the whole strip, since each loop's end is a likely misprediction.
        for _ in 0..width * up {
            let here = block % BLOCKS;
            left_in_row -= 1;
            block += std::hint::select_unpredictable(left_in_row == 0, 17 - width, 1);
            left_in_row = std::hint::select_unpredictable(left_in_row == 0, width, left_in_row);
            let (x, y) = pixels(simd, here);
            let (mut covered, mut any) = ([Mask::splat(simd, true); N], Mask::splat(simd, false));
            for edge in 0..3 {
                let value = x * setup.step_x[edge][lane] + y * setup.step_y[edge][lane];
                for (covered, least) in covered.iter_mut().zip(&setup.least[edge]) {
                    *covered &= value.simd_ge(least[lane]);
                }
            }
            if across * up >= LARGE {
                covered.iter().for_each(
                    #[inline(always)]
                    |&covered| any |= covered,
                );
                if any.all_false() {
                    continue;
                }
            }
            let mut depths = [Floats::splat(simd, 0.0); N];
            for (sample, depth) in depths.iter_mut().enumerate() {
                *depth = depth_at::<S, N>(plane, (x, y), sample);
            }
            visit(here, covered, depths);
        }
    }
}

fn lanes_of(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// Which triangle is nearest at each sample, and which blocks each triangle was ever nearest in.
#[derive(Default)]
pub(super) struct Coverage {
    /// Triangles are numbered on from tile to tile, so that these never need clearing.
    nearest: Vec<Row>,
    next_number: u32,
    /// A triangle's number and a block, in draw order. The first `len` count.
    passed: Vec<(u32, u32)>,
    len: usize,
    spans: Vec<Span>,
}

impl Coverage {
    pub fn begin(&mut self, samples: usize) {
        if self.next_number > u32::MAX / 2 || self.nearest.len() != BLOCKS * samples {
            (self.nearest, self.next_number) = (vec![Row::default(); BLOCKS * samples], 1);
        }
        self.len = 0;
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn next_number(&self) -> u32 {
        self.next_number
    }

    /// Puts opaque triangles through the depth test.
    pub fn test_depth<S: Simd, const N: usize>(&mut self, simd: S, setup: &Setup<N>, samples: &mut Samples) {
        self.passed.resize(self.passed.len().max(self.len + LANES * BLOCKS + 1), (0, 0));
        let (depths, nearest) =
            (&mut samples.depth.as_chunks_mut::<N>().0[..BLOCKS], &mut self.nearest.as_chunks_mut::<N>().0[..BLOCKS]);
        let (passed, first, mut len) = (&mut self.passed[..], self.next_number, self.len);
        self.len = simd.vectorize(
            #[inline(always)]
            move || {
                for lane in lanes_of(setup.live) {
                    let number = first + lane as u32;
                    walk(
                        simd,
                        setup,
                        lane,
                        #[inline(always)]
                        |block, covered, depth| {
                            let mut any = Mask::splat(simd, false);
                            for sample in 0..N {
                                let old: Floats<S> = depths[block][sample].load(simd);
                                let nearer = covered[sample] & depth[sample].simd_lt(old);
                                depths[block][sample] = Row::of(nearer.select(depth[sample], old));
                                nearest[block][sample] = Row::of(
                                    nearer.select(Bits::splat(simd, number), nearest[block][sample].load(simd)),
                                );
                                any |= nearer;
                            }
                            passed[len] = (number, block as u32);
                            len += usize::from(any.any_true());
                        },
                    );
                }
                len
            },
        );
        self.next_number += setup.count as u32;
    }

    /// The spans that are still visible, among a range of those that passed the depth test.
    pub fn visible<S: Simd, const N: usize>(&mut self, simd: S, range: Range<usize>, first_number: u32) -> &[Span] {
        self.spans.resize(self.spans.len().max(range.len() + 1), Span::default());
        let (nearest, passed, spans) =
            (&self.nearest.as_chunks::<N>().0[..BLOCKS], &self.passed[range], &mut self.spans[..]);
        let len = simd.vectorize(
            #[inline(always)]
            move || {
                let mut len = 0;
                for &(number, block) in passed {
                    let (span, mut any) = (&mut spans[len], 0);
                    (span.triangle, span.block) = (number - first_number, block);
                    for (covered, row) in span.covered.iter_mut().zip(&nearest[block as usize % BLOCKS]) {
                        *covered = row.load::<S, Bits<S>>(simd).simd_eq(number).to_bitmask() as u16;
                        any |= *covered;
                    }
                    len += usize::from(any != 0);
                }
                len
            },
        );
        &self.spans[..len]
    }

    /// The spans of triangles that are shaded in order. With `early_test`, those already hidden are left out.
    pub fn cover<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        setup: &Setup<N>,
        samples: &Samples,
        early_test: bool,
    ) -> &[Span] {
        self.spans.resize(self.spans.len().max(LANES * BLOCKS + 1), Span::default());
        let (depths, spans) = (&samples.depth.as_chunks::<N>().0[..BLOCKS], &mut self.spans[..]);
        let len = simd.vectorize(
            #[inline(always)]
            move || {
                let mut len = 0;
                for lane in lanes_of(setup.live) {
                    walk(
                        simd,
                        setup,
                        lane,
                        #[inline(always)]
                        |block, covered, depth| {
                            let mut span = Span {
                                triangle: lane as u32,
                                block: block as u32,
                                covered: [0; 4],
                                depth: setup.depth.each_ref().map(|each| each[lane]),
                            };
                            for sample in 0..N {
                                let nearer = depth[sample].simd_lt(depths[block][sample].load::<S, Floats<S>>(simd))
                                    | Mask::splat(simd, !early_test);
                                span.covered[sample] = (covered[sample] & nearer).to_bitmask() as u16;
                            }
                            spans[len] = span;
                            len += usize::from(span.covered != [0; 4]);
                        },
                    );
                }
                len
            },
        );
        &self.spans[..len]
    }
}
