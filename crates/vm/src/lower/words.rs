//! The built-in functions that take a number's bits apart, or give two results.

use super::arithmetic::ir;
use crate::ir::{Builder, Value};
use shadelab_glsl::spirv::Op;

const SIGN: u32 = 1 << 31;

/// A float as 16 bits, rounded to the nearest.
pub(super) fn half_bits(mut ir: &mut Builder, float: Value) -> Value {
    let size = ir!(ir, FAbs(float));
    // Adding a half leaves a subnormal result in the sum's low bits.
    let small = ir!(ir, ISub(FAdd(size, 0.5f32), { 0.5f32.to_bits() }));
    let rounded = ir!(ir, IAdd(IAdd(size, 0xfffu32), And(Shr(size, 13u32), 1u32)));
    let normal = ir!(ir, UMin(Shr(ISub(rounded, { 112u32 << 23 }), 13u32), 0x7c00u32));
    let number = ir!(ir, Or(Select(ULt(size, { 113u32 << 23 }), small, normal), Shr(And(float, SIGN), 16u32)));
    ir!(ir, Select(FEq(float, float), number, 0x7e00u32))
}

/// The float that the low 16 bits of a word stand for.
pub(super) fn from_half_bits(mut ir: &mut Builder, word: Value) -> Value {
    let size = ir!(ir, Shl(And(word, 0x7fffu32), 13u32));
    let is_finite = ir!(ir, ULt(size, { 31u32 << 23 }));
    let size = ir!(ir, Select(is_finite, FMul(size, { f32::from_bits(239 << 23) }), Or(size, { 255u32 << 23 })));
    ir!(ir, Or(size, And(Shl(word, 16u32), SIGN)))
}

/// A float as a fraction from 0.5 to 1, and the exponent of 2 that goes with it.
pub(super) fn fraction_and_exponent(mut ir: &mut Builder, float: Value) -> [Value; 2] {
    let exponent = ir!(ir, Shr(FAbs(float), 23u32));
    let is_zero = ir!(ir, IEq(exponent, 0u32));
    let fraction = ir!(ir, Or(AndNot(float, { 255u32 << 23 }), 0.5f32));
    [ir!(ir, Select(is_zero, And(float, SIGN), fraction)), ir!(ir, AndNot(ISub(exponent, 126u32), is_zero))]
}

/// The low word and the high word of a sum, difference or product.
pub(super) fn extended(mut ir: &mut Builder, opcode: Op, a: Value, b: Value) -> [Value; 2] {
    match opcode {
        Op::IAddCarry => [ir!(ir, IAdd(a, b)), ir!(ir, And(ULt(IAdd(a, b), a), 1u32))],
        Op::ISubBorrow => [ir!(ir, ISub(a, b)), ir!(ir, And(ULt(a, b), 1u32))],
        _ => {
            let [[a_low, a_high], [b_low, b_high]] =
                [a, b].map(|word| [ir!(ir, And(word, 0xffffu32)), ir!(ir, Shr(word, 16u32))]);
            let first = ir!(ir, IAdd(IMul(a_high, b_low), Shr(IMul(a_low, b_low), 16u32)));
            let second = ir!(ir, IAdd(IMul(a_low, b_high), And(first, 0xffffu32)));
            let mut high = ir!(ir, IAdd(IMul(a_high, b_high), IAdd(Shr(first, 16u32), Shr(second, 16u32))));
            if opcode == Op::SMulExtended {
                high = ir!(ir, ISub(high, IAdd(And(Sar(a, 31u32), b), And(Sar(b, 31u32), a))));
            }
            [ir!(ir, IMul(a, b)), high]
        }
    }
}
