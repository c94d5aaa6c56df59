//! Arithmetic on doubles, whose words are in two registers. It is rare, so it is left to the compiler to vectorise.

use crate::ir::{DoubleOp, Op};
use crate::simd::lanes::LANES;

type Words = [u32; LANES];

#[inline(always)]
fn each([a_low, a_high, b_low, b_high]: [Words; 4], op: impl Fn(f64, f64) -> u64) -> [Words; 2] {
    let mut out = [[0; LANES]; 2];
    let join = |low: u32, high: u32| f64::from_bits(u64::from(low) | u64::from(high) << 32);
    for lane in 0..LANES {
        let bits = op(join(a_low[lane], a_high[lane]), join(b_low[lane], b_high[lane]));
        out[0][lane] = bits as u32;
        out[1][lane] = (bits >> 32) as u32;
    }
    out
}

/// A result or an argument that is no double is in the low word.
#[inline(always)]
pub(crate) fn apply(op: DoubleOp, args: [Words; 4]) -> [Words; 2] {
    use {DoubleOp::*, Op::*};
    let word = |a: f64| a.to_bits() as u32;
    let flag = |holds: bool| u64::from(holds).wrapping_neg();
    match op {
        FromFloat => each(args, |a, _| f64::from(f32::from_bits(word(a))).to_bits()),
        ToFloat => each(args, |a, _| (a as f32).to_bits().into()),
        Like(SToF) => each(args, |a, _| f64::from(word(a) as i32).to_bits()),
        Like(UToF) => each(args, |a, _| f64::from(word(a)).to_bits()),
        Like(FToS) => each(args, |a, _| a as i32 as u64),
        Like(FToU) => each(args, |a, _| a as i64 as u64),
        Like(FAdd) => each(args, |a, b| (a + b).to_bits()),
        Like(FSub) => each(args, |a, b| (a - b).to_bits()),
        Like(FMul) => each(args, |a, b| (a * b).to_bits()),
        Like(FDiv) => each(args, |a, b| (a / b).to_bits()),
        Like(FMin) => each(args, |a, b| if b < a || a.is_nan() { b } else { a }.to_bits()),
        Like(FMax) => each(args, |a, b| if b > a || a.is_nan() { b } else { a }.to_bits()),
        Like(FNeg) => each(args, |a, _| (-a).to_bits()),
        Like(FAbs) => each(args, |a, _| a.abs().to_bits()),
        Like(Floor) => each(args, |a, _| a.floor().to_bits()),
        Like(Ceil) => each(args, |a, _| a.ceil().to_bits()),
        Like(Trunc) => each(args, |a, _| a.trunc().to_bits()),
        Like(RoundEven) => each(args, |a, _| a.round_ties_even().to_bits()),
        Like(Sqrt) => each(args, |a, _| a.sqrt().to_bits()),
        Like(FEq) => each(args, |a, b| flag(a == b)),
        Like(FLt) => each(args, |a, b| flag(a < b)),
        Like(FLe) => each(args, |a, b| flag(a <= b)),
        Like(other) => unreachable!("GLSL has no {other:?} on doubles"),
    }
}
