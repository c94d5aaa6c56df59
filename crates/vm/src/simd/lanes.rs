//! Sixteen lanes at a time, whatever the CPU's own width, so that no result depends on that width.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16, i32x16, mask32x16, u32x16};
use std::sync::LazyLock;

/// Lanes in a row.
pub const LANES: usize = 16;
/// Rows in a batch. More would spread the cost of dispatch further, but registers have to fit the L1 cache.
pub const ROWS: usize = 16;
/// Lanes in a batch.
pub const BATCH: usize = ROWS * LANES;

pub type Bits<S> = u32x16<S>;
pub type Floats<S> = f32x16<S>;
pub type Ints<S> = i32x16<S>;
pub type Mask<S> = mask32x16<S>;

/// Sixteen lanes in memory: one cache line.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [u32; LANES]);

impl Row {
    #[inline(always)]
    pub fn load<S: Simd, V: Bytes<Bytes = <Bits<S> as Bytes>::Bytes>>(self, simd: S) -> V {
        Bits::simd_from(simd, self.0).bitcast()
    }

    #[inline(always)]
    pub fn of<S: Simd>(vector: impl Bytes<Bytes = fearless_simd::u8x64<S>>) -> Self {
        Self(vector.bitcast::<Bits<S>>().into())
    }
}

/// The best instruction set of this CPU, unless `SHADELAB_SIMD` caps it at `avx2` or `baseline`.
pub fn level() -> Level {
    static LEVEL: LazyLock<Level> =
        LazyLock::new(|| match std::env::var("SHADELAB_SIMD").unwrap_or_default().to_lowercase().as_str() {
            #[cfg(target_arch = "x86_64")]
            "avx2" => Level::new().as_avx2().map_or(Level::baseline(), Level::Avx2),
            "baseline" | "sse2" | "fallback" => Level::baseline(),
            _ => Level::new(),
        });
    *LEVEL
}

/// The name of the instruction set that [`level`] picks.
pub fn level_name() -> &'static str {
    match level() {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(_) => "AVX-512",
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(_) => "AVX2",
        _ if cfg!(target_arch = "x86_64") => "SSE",
        _ if cfg!(target_arch = "aarch64") => "NEON",
        _ => "no SIMD",
    }
}

/// Runs an expression compiled for [`level`]. Unlike `fearless_simd::dispatch!`, it leaves out SSE4.2,
/// whose CPUs are too rare to be worth a quarter of the build.
#[macro_export]
macro_rules! vectorized {
    ($simd:ident => $body:expr) => {
        match $crate::lanes::level() {
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx512($simd) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body),
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx2($simd) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body),
            #[cfg(target_arch = "x86_64")]
            other => {
                let $simd = other.as_sse2().expect("every x86-64 CPU has SSE2");
                $body
            }
            #[cfg(not(target_arch = "x86_64"))]
            other => fearless_simd::dispatch!(other, $simd => $body),
        }
    };
}

/// A closure that is always inlined, and so compiled for its caller's instruction set. One that is given to
/// `vectorize` needs the attribute itself: through this macro it would be called by way of a shim without SIMD.
#[macro_export]
macro_rules! inlined {
    ($closure:expr) => {
        std::convert::identity(
            #[inline(always)]
            $closure,
        )
    };
}

/// A boolean's lanes as a mask.
#[inline(always)]
pub fn mask_of<S: Simd>(boolean: Bits<S>) -> Mask<S> {
    Mask::from_vector(boolean.bitcast())
}

/// `words[index]` in each lane. An index out of range reads the last word.
#[inline(always)]
#[allow(unsafe_code, reason = "fearless_simd has no gather")]
pub fn gather<S: Simd>(words: &[u32], index: Bits<S>) -> Bits<S> {
    let last =
        u32::try_from(words.len()).ok().and_then(|length| length.checked_sub(1)).expect("there are words to gather");
    let clamped: [u32; LANES] = index.min(last).into();
    let mut gathered = [0; LANES];
    for lane in 0..LANES {
        // SAFETY: the index is at most `last`. Checking each lane again would cost as much as its load.
        gathered[lane] = unsafe { *words.get_unchecked(clamped[lane] as usize) };
    }
    Bits::simd_from(index.simd, gathered)
}

/// `words[index]` and `words[index + 1]` in each lane, for the price of one [`gather`].
#[inline(always)]
#[allow(unsafe_code, reason = "fearless_simd has no gather")]
pub fn gather_pairs<S: Simd>(words: &[u32], index: Bits<S>) -> (Bits<S>, Bits<S>) {
    let last =
        u32::try_from(words.len()).ok().and_then(|length| length.checked_sub(2)).expect("there is a pair to gather");
    let clamped = Row(index.min(last).into());
    // Indices are read faster from memory than they are taken out of a register, if they share a cache line.
    let clamped = std::hint::black_box(&clamped.0);
    let mut pairs = [0u64; LANES];
    for lane in 0..LANES {
        // SAFETY: the index is at most `last`, so both words are inside.
        pairs[lane] = unsafe { words.as_ptr().add(clamped[lane] as usize).cast::<u64>().read_unaligned() };
    }
    let half =
        crate::inlined!(|pairs: &[u64]| fearless_simd::u64x8::from_slice(index.simd, pairs).bitcast::<Bits<S>>());
    half(&pairs[..LANES / 2]).deinterleave(half(&pairs[LANES / 2..]))
}

/// Four rows of values as sixteen quads of words.
#[inline(always)]
pub fn store_quads<S: Simd>([a, b, c, d]: [Bits<S>; 4], quads: &mut [[u32; 4]]) {
    let (ac_low, ac_high) = a.interleave(c);
    let (bd_low, bd_high) = b.interleave(d);
    let (first, second) = ac_low.interleave(bd_low);
    let (third, fourth) = ac_high.interleave(bd_high);
    let out = quads[..LANES].as_flattened_mut();
    first.store_slice(&mut out[..16]);
    second.store_slice(&mut out[16..32]);
    third.store_slice(&mut out[32..48]);
    fourth.store_slice(&mut out[48..]);
}

/// The quads at sixteen indices as four rows of values. An index out of range reads the last quad.
#[inline(always)]
#[allow(unsafe_code, reason = "fearless_simd has no gather")]
pub fn gather_quads<S: Simd>(quads: &[[u32; 4]], index: Bits<S>) -> [Bits<S>; 4] {
    let simd = index.simd;
    let last =
        u32::try_from(quads.len()).ok().and_then(|length| length.checked_sub(1)).expect("there are quads to gather");
    let clamped = Row(index.min(last).into());
    let mut rows = [Bits::splat(simd, 0); 4];
    for (row, indices) in rows.iter_mut().zip(std::hint::black_box(&clamped.0).as_chunks::<4>().0) {
        let quad = crate::inlined!(|lane: usize| {
            // SAFETY: the index is at most `last`.
            fearless_simd::u32x4::simd_from(simd, unsafe { *quads.get_unchecked(indices[lane] as usize) })
        });
        *row = quad(0).combine(quad(1)).combine(quad(2).combine(quad(3)));
    }
    let (ac_low, bd_low) = rows[0].deinterleave(rows[1]);
    let (ac_high, bd_high) = rows[2].deinterleave(rows[3]);
    let (a, c) = ac_low.deinterleave(ac_high);
    let (b, d) = bd_low.deinterleave(bd_high);
    [a, b, c, d]
}

/// Where a pixel's samples are, in eighths from its bottom left.
pub const fn sample_position(samples: usize, sample: usize) -> [i32; 2] {
    if samples == 1 { [4, 4] } else { [[3, 1], [7, 3], [1, 5], [5, 7]][sample] }
}
