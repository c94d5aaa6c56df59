//! Between a tile's blocks and a texture's rows. On the way out, each pixel's samples are averaged.

use super::block::BLOCKS;
use super::texel::{decode, encode};
use crate::grid::TILE;
use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use shadelab_frame::{Encoding, Format};
use shadelab_vm::lanes::{Bits, Floats, gather_quads, store_quads};
use shadelab_vm::{LANES, Row, inlined};

/// Four blocks side by side as their four rows of pixels. In pairs of pixels, a block holds rows 0 1 0 1 2 3 2 3.
#[inline(always)]
fn rows_of<S: Simd>(blocks: [Bits<S>; 4]) -> [Bits<S>; 4] {
    let pairs = inlined!(|block: usize| blocks[block].bitcast::<u64x8<S>>().split());
    let [a, b, c, d] = [pairs(0), pairs(1), pairs(2), pairs(3)];
    let (first, second) = a.0.combine(b.0).deinterleave(c.0.combine(d.0));
    let (third, fourth) = a.1.combine(b.1).deinterleave(c.1.combine(d.1));
    [first.bitcast(), second.bitcast(), third.bitcast(), fourth.bitcast()]
}

#[inline(always)]
fn blocks_of<S: Simd>(rows: [Bits<S>; 4]) -> [Bits<S>; 4] {
    let halves = inlined!(|row: usize| {
        let (left, right) = rows[row].bitcast::<u64x8<S>>().interleave(rows[row + 1].bitcast::<u64x8<S>>());
        [left.split().0, left.split().1, right.split().0, right.split().1]
    });
    let low = halves(0);
    let high = halves(2);
    let block = inlined!(|block: usize| low[block].combine(high[block]).bitcast());
    [block(0), block(1), block(2), block(3)]
}

#[inline(always)]
fn mean_of_bytes<S: Simd>(simd: S, samples: &[Row]) -> Bits<S> {
    const EVEN: u32 = 0x00ff_00ff;
    let mut even = Bits::splat(simd, 0x0002_0002);
    let mut odd = even;
    for sample in samples {
        let color: Bits<S> = sample.load(simd);
        even += color & EVEN;
        odd += (color >> 8) & EVEN;
    }
    ((even >> 2) & EVEN) | (((odd >> 2) & EVEN) << 8)
}

/// A block's texels. `WORDS` is the format's.
#[inline(always)]
fn texels<S: Simd, const N: usize, const WORDS: usize>(
    simd: S,
    format: Format,
    planes: &[[Row; N]],
    block: usize,
) -> [Bits<S>; 4] {
    let sample = inlined!(|sample: usize| {
        let word = inlined!(|word: usize| planes[word % WORDS * BLOCKS + block][sample].load::<S, Bits<S>>(simd));
        [word(0), word(1), word(2), word(3)]
    });
    if N == 1 && format.encoding != Encoding::Depth {
        return sample(0);
    }
    if format.encoding == Encoding::Unorm8 {
        return [mean_of_bytes(simd, &planes[block]); 4];
    }
    let mut mean = [Floats::splat(simd, 0.0); 4];
    for index in 0..N {
        for (mean, channel) in mean.iter_mut().zip(decode(format, sample(index))) {
            *mean += channel * (1.0 / N as f32);
        }
    }
    encode(format, mean)
}

/// Writes a tile's planes to its rows of a texture.
pub(super) fn store<S: Simd, const N: usize, const WORDS: usize>(
    simd: S,
    format: Format,
    planes: &[Row],
    rows: &mut [&mut [u32]],
) {
    let planes = &planes.as_chunks::<N>().0[..WORDS * BLOCKS];
    simd.vectorize(
        #[inline(always)]
        move || {
            for (rows, first) in rows.chunks_mut(4).zip((0..BLOCKS).step_by(TILE / 4)) {
                for group in 0..(rows[0].len() / WORDS).div_ceil(LANES) {
                    let mut blocks = [[Bits::splat(simd, 0); 4]; 4];
                    for (index, block) in blocks.iter_mut().enumerate() {
                        *block = texels::<S, N, WORDS>(simd, format, planes, (first + 4 * group + index) % BLOCKS);
                    }
                    let word = inlined!(|word: usize| rows_of([
                        blocks[0][word],
                        blocks[1][word],
                        blocks[2][word],
                        blocks[3][word]
                    ]));
                    let words = [word(0), word(1), word(2), word(3)];
                    for (index, row) in rows.iter_mut().enumerate().take(4) {
                        let write = inlined!(|out: &mut [u32]| match WORDS {
                            1 => words[0][index].store_slice(out),
                            _ => store_quads(
                                [words[0][index], words[1][index], words[2][index], words[3][index]],
                                out.as_chunks_mut().0
                            ),
                        });
                        let rest = &mut row[group * LANES * WORDS..];
                        if let Some(whole) = rest.get_mut(..LANES * WORDS) {
                            write(whole);
                        } else {
                            let mut whole = [0; 4 * LANES];
                            write(&mut whole[..LANES * WORDS]);
                            rest.copy_from_slice(&whole[..rest.len()]);
                        }
                    }
                }
            }
        },
    );
}

/// Reads the planes of a tile with one sample per pixel from its rows of a texture.
pub(super) fn load<S: Simd>(simd: S, words: usize, rows: &[&mut [u32]], planes: &mut [Row]) {
    simd.vectorize(
        #[inline(always)]
        move || {
            let lanes = Bits::from_fn(simd, |lane| lane as u32);
            for (rows, first) in rows.chunks(4).zip((0..BLOCKS).step_by(TILE / 4)) {
                for group in 0..(rows[0].len() / words).div_ceil(LANES) {
                    let mut texels = [[lanes; 4]; 4];
                    for (texels, row) in texels.iter_mut().zip(rows) {
                        let rest = &row[group * LANES * words..];
                        *texels = match rest.first_chunk::<LANES>() {
                            _ if words == 4 => gather_quads(rest.as_chunks().0, lanes),
                            Some(whole) => [Bits::simd_from(simd, *whole); 4],
                            None => [shadelab_vm::lanes::gather(rest, lanes); 4],
                        };
                    }
                    for (word, plane) in planes.chunks_mut(BLOCKS).enumerate().take(words.min(4)) {
                        let blocks = blocks_of([texels[0][word], texels[1][word], texels[2][word], texels[3][word]]);
                        for (out, block) in plane[first + 4 * group..].iter_mut().zip(blocks) {
                            *out = Row::of(block);
                        }
                    }
                }
            }
        },
    );
}
