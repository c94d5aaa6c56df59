//! Averages each pixel's samples, and turns blocks back into rows of pixels.

use super::{BLOCKS, TILE};
use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use shadelab_vm::inlined;
use shadelab_vm::lanes::Bits;
use shadelab_vm::{LANES, Row};

#[inline(always)]
fn average<S: Simd, const N: usize>(simd: S, samples: &[Row; N]) -> Bits<S> {
    const EVEN: u32 = 0x00ff_00ff;
    if N == 1 {
        return samples[0].load(simd);
    }
    let (mut even, mut odd) = (Bits::splat(simd, 0x0002_0002), Bits::splat(simd, 0x0002_0002));
    for sample in samples {
        let color: Bits<S> = sample.load(simd);
        (even, odd) = (even + (color & EVEN), odd + ((color >> 8) & EVEN));
    }
    ((even >> 2) & EVEN) | (((odd >> 2) & EVEN) << 8)
}

pub(super) fn resolve<S: Simd, const N: usize>(simd: S, color: &[Row], rows: &mut [&mut [u32]]) {
    let blocks = &color.as_chunks::<N>().0[..BLOCKS];
    simd.vectorize(
        #[inline(always)]
        move || {
            for (rows, blocks) in rows.chunks_mut(4).zip(blocks.as_chunks::<{ TILE / 4 }>().0) {
                for (index, blocks) in blocks.as_chunks::<4>().0.iter().enumerate() {
                    // In pairs of pixels, a block holds rows 0 1 0 1 2 3 2 3.
                    let pairs = inlined!(|block: usize| average(simd, &blocks[block]).bitcast::<u64x8<S>>().split());
                    let (a, b, c, d) = (pairs(0), pairs(1), pairs(2), pairs(3));
                    let (first, second) = a.0.combine(b.0).deinterleave(c.0.combine(d.0));
                    let (third, fourth) = a.1.combine(b.1).deinterleave(c.1.combine(d.1));
                    for (row, pixels) in rows.iter_mut().zip([first, second, third, fourth]) {
                        let (pixels, rest) =
                            (pixels.bitcast::<Bits<S>>(), row.get_mut(index * LANES..).unwrap_or_default());
                        match rest.first_chunk_mut::<LANES>() {
                            Some(whole) => *whole = pixels.into(),
                            None => rest.copy_from_slice(&pixels.as_slice()[..rest.len()]),
                        }
                    }
                }
            }
        },
    );
}
