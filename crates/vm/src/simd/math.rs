//! Exponentials, logarithms and trigonometry. Each reduces its argument to a range where a short Taylor
//! series is as exact as a float, and uses only operations that round alike on every CPU.

use super::lanes::{Bits, Floats, Ints};
use fearless_simd::prelude::*;
use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, LN_2, LOG2_E, PI, SQRT_2};

/// Adding this leaves a small number's nearest integer in the sum's low bits.
const ROUNDER: f32 = 12_582_912.0;

#[inline(always)]
fn splat<S: Simd>(like: Floats<S>, number: f32) -> Floats<S> {
    Floats::splat(like.simd, number)
}

/// `terms[0] + terms[1] x + terms[2] x² ...`
#[inline(always)]
fn series<S: Simd, const N: usize>(x: Floats<S>, terms: [f32; N]) -> Floats<S> {
    // The even and the odd terms make two chains that run side by side.
    let square = x * x;
    let mut sums = [splat(x, terms[N - 2 + N % 2]), splat(x, terms[N - 1 - N % 2])];
    for index in (0..N - 2).rev() {
        sums[index % 2] = sums[index % 2].mul_add_precise(square, terms[index]);
    }
    sums[1].mul_add_precise(x, sums[0])
}

#[inline(always)]
pub fn exp2<S: Simd>(x: Floats<S>) -> Floats<S> {
    const TERMS: [f32; 7] = {
        let mut terms = [1.0; 7];
        let mut power = 1;
        while power < 7 {
            terms[power] = terms[power - 1] * LN_2 / power as f32;
            power += 1;
        }
        terms
    };
    let capped = x.simd_gt(128.0).select(splat(x, 128.0), x);
    let shifted = capped + ROUNDER;
    let scale: Floats<S> = ((shifted.bitcast::<Bits<S>>() + 127) << 23).bitcast();
    // What would be subnormal is 0, as on a GPU.
    x.simd_lt(-125.0).select(splat(x, 0.0), series(capped - (shifted - ROUNDER), TERMS) * scale)
}

#[inline(always)]
pub fn log2<S: Simd>(x: Floats<S>) -> Floats<S> {
    // x = 2^exponent m with m from 0.71 to 1.41, and ln m = 2 atanh((m - 1) / (m + 1)).
    let exponent = (x.bitcast::<Ints<S>>() - FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let m: Floats<S> = (x.bitcast::<Ints<S>>() - (exponent << 23)).bitcast();
    let s = (m - 1.0) / (m + 1.0);
    const K: f32 = 2.0 * LOG2_E;
    let result =
        series(s * s, [K, K / 3.0, K / 5.0, K / 7.0, K / 9.0]).mul_add_precise(s, exponent.to_float::<Floats<S>>());
    let small = x.simd_ge(0.0).select(splat(x, f32::NEG_INFINITY), splat(x, f32::NAN));
    x.simd_ge(f32::MIN_POSITIVE).select(x.simd_lt(f32::INFINITY).select(result, x), small)
}

/// x to the `y`, given the logarithm of x. As on Mesa, 0 to any power is 0.
///
/// It is apart from the logarithm because one long chain of dependent steps leaves the CPU waiting.
#[inline(always)]
pub fn raise<S: Simd>(logarithm: Floats<S>, y: Floats<S>) -> Floats<S> {
    logarithm.simd_eq(f32::NEG_INFINITY).select(splat(y, 0.0), exp2(logarithm * y))
}

/// The sine of `x` plus a number of quarter turns.
#[inline(always)]
pub fn sine<S: Simd>(x: Floats<S>, quarter_turns: u32) -> Floats<S> {
    const REST: f32 = (std::f64::consts::FRAC_PI_2 - FRAC_PI_2 as f64) as f32;
    let shifted = x.mul_add_precise(FRAC_2_PI, ROUNDER);
    let turns = shifted - ROUNDER;
    let quadrant = shifted.bitcast::<Bits<S>>() + quarter_turns;
    let r = turns.mul_add_precise(-REST, turns.mul_add_precise(-FRAC_PI_2, x));
    // Past some millions the reduction fails; the result then only has to stay a sine.
    let r = r.abs().simd_gt(1.0).select(splat(x, 0.0) * r, r);
    let square = r * r;
    let sine =
        (series(square, [-1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0]) * square).mul_add_precise(r, r);
    let cosine = series(square, [1.0, -0.5, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0, -1.0 / 3_628_800.0]);
    let magnitude = (quadrant & 1).simd_eq(0).select(sine, cosine);
    (magnitude.bitcast::<Bits<S>>() ^ ((quadrant & 2) << 30)).bitcast()
}

#[inline(always)]
pub fn atan2<S: Simd>(y: Floats<S>, x: Floats<S>) -> Floats<S> {
    let steep = y.abs().simd_gt(x.abs());
    let small = steep.select(x.abs(), y.abs());
    let large = steep.select(y.abs(), x.abs());
    // Past an eighth of a half turn, measure from the diagonal.
    let diagonal = small.simd_gt(large * (SQRT_2 - 1.0));
    let t = diagonal.select(small - large, small) / diagonal.select(small + large, large);
    let t = (small + large).simd_eq(0.0).select(small, t);
    let terms = [1.0, -1.0 / 3.0, 1.0 / 5.0, -1.0 / 7.0, 1.0 / 9.0, -1.0 / 11.0, 1.0 / 13.0, -1.0 / 15.0];
    let angle = series(t * t, terms).mul_add_precise(t, diagonal.select(splat(x, FRAC_PI_4), splat(x, 0.0)));
    let angle = steep.select(splat(x, FRAC_PI_2) - angle, angle);
    x.simd_lt(0.0).select(splat(x, PI) - angle, angle).copysign(y)
}
