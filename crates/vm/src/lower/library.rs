//! GLSL's built-in functions, each by its formula in chapter 8 of the GLSL specification.

use super::arithmetic::{ir, transposed};
use super::words::{fraction_and_exponent, from_half_bits, half_bits};
use super::{Lowering, unsupported};
use crate::ir::{Builder, Kind, Value};
use crate::request::Slot;
use crate::simd::lanes::sample_position;
use shadelab_base::Result;
use shadelab_glsl::spirv::{GlslStd450Op as Function, Instruction, word};
use std::f32::consts::{LN_2, LOG2_E, PI};

impl Lowering<'_> {
    pub(super) fn library_call(&mut self, instruction: &Instruction) -> Result<Vec<Value>> {
        use Function::*;
        let function =
            Function::from_u32(word(instruction, 1)).ok_or_else(|| unsupported("this extension's function"))?;
        let operands = self.operands(instruction, 2);
        Ok(match (function, &operands[..]) {
            (Length, [a]) => vec![self.length(a)],
            (Distance, _) => {
                let apart = self.each(&operands, |this, [a, b, ..]| Ok(ir!(this.ir, FSub(a, b))))?;
                vec![self.length(&apart)]
            }
            (Normalize, [a]) => {
                let scale = ir!(self.ir, FDiv(1f32, Sqrt({ self.dot(a, a) })));
                a.iter().map(|&a| ir!(self.ir, FMul(a, scale))).collect()
            }
            (Cross, [a, b]) => [(1, 2), (2, 0), (0, 1)]
                .map(|(i, j)| ir!(self.ir, FSub(FMul({ a[i] }, { b[j] }), FMul({ a[j] }, { b[i] }))))
                .to_vec(),
            (FaceForward, [n, i, reference]) => {
                let facing = ir!(self.ir, FLt({ self.dot(reference, i) }, 0f32));
                n.iter().map(|&n| ir!(self.ir, Select(facing, n, FNeg(n)))).collect()
            }
            (Reflect, [i, n]) => {
                let twice = ir!(self.ir, FMul({ self.dot(n, i) }, 2f32));
                i.iter().zip(n).map(|(&i, &n)| ir!(self.ir, FSub(i, FMul(twice, n)))).collect()
            }
            (Refract, [i, n, eta]) => {
                let cosine = self.dot(n, i);
                let eta = eta[0];
                let k = ir!(self.ir, FSub(1f32, FMul(FMul(eta, eta), FSub(1f32, FMul(cosine, cosine)))));
                let along = ir!(self.ir, FAdd(FMul(eta, cosine), Sqrt(k)));
                i.iter()
                    .zip(n)
                    .map(|(&i, &n)| ir!(self.ir, Select(FLt(k, 0f32), 0f32, FSub(FMul(eta, i), FMul(along, n)))))
                    .collect()
            }
            (Determinant, [m]) => vec![determinant(&mut self.ir, m)],
            (MatrixInverse, [m]) => {
                let side = m.len().isqrt();
                let scale = ir!(self.ir, FDiv(1f32, { determinant(&mut self.ir, m) }));
                (0..m.len())
                    .map(|index| ir!(self.ir, FMul({ cofactor(&mut self.ir, m, index % side, index / side) }, scale)))
                    .collect()
            }
            (Modf | ModfStruct, [a, ..]) => {
                let whole: Vec<Value> = a.iter().map(|&a| ir!(self.ir, Trunc(a))).collect();
                let mut parts: Vec<Value> =
                    a.iter().zip(&whole).map(|(&a, &whole)| ir!(self.ir, FSub(a, whole))).collect();
                match function {
                    Modf => self.store(&self.pointer(word(instruction, 3)), &whole, None)?,
                    _ => parts.extend(whole),
                }
                parts
            }
            (PackUnorm4x8 | PackUnorm2x16 | PackSnorm4x8 | PackSnorm2x16, [parts]) => {
                let (bits, low, scale) = packing(parts.len(), matches!(function, PackSnorm4x8 | PackSnorm2x16));
                let pack = |word, (&part, index): (&Value, u32)| {
                    let field = ir!(
                        self.ir,
                        And(FToS(RoundEven(FMul(FMin(FMax(part, low), 1f32), scale))), { (1u32 << bits) - 1 })
                    );
                    ir!(self.ir, Or(word, Shl(field, { index * bits })))
                };
                vec![parts.iter().zip(0..).fold(Value::ZERO, pack)]
            }
            (UnpackUnorm4x8 | UnpackUnorm2x16 | UnpackSnorm4x8 | UnpackSnorm2x16, [word]) => {
                let signed = matches!(function, UnpackSnorm4x8 | UnpackSnorm2x16);
                let (bits, low, scale) = packing(self.module.size(instruction.result_type.unwrap_or(0)), signed);
                let unpack = |index: u32| {
                    let top = ir!(self.ir, Shl({ word[0] }, { 32 - bits - index * bits }));
                    let field = if signed {
                        ir!(self.ir, Sar(top, { 32 - bits }))
                    } else {
                        ir!(self.ir, Shr(top, { 32 - bits }))
                    };
                    ir!(self.ir, FMax(FDiv(SToF(field), scale), low))
                };
                (0..32 / bits).map(unpack).collect()
            }
            (PackHalf2x16, [parts]) => {
                let [low, high] = [parts[0], parts[1]].map(|part| half_bits(&mut self.ir, part));
                vec![ir!(self.ir, Or(low, Shl(high, 16u32)))]
            }
            (UnpackHalf2x16, [word]) => {
                [word[0], ir!(self.ir, Shr({ word[0] }, 16u32))].map(|half| from_half_bits(&mut self.ir, half)).to_vec()
            }
            (PackDouble2x32, [words]) => vec![self.ir.pair([words[0], words[1]])],
            (UnpackDouble2x32, [double]) => self.ir.widened(double[0]).to_vec(),
            (FrexpStruct, [a]) if self.ir.halves(a[0]).is_none() => {
                let pairs = Vec::from_iter(a.iter().map(|&a| fraction_and_exponent(&mut self.ir, a)));
                transposed(pairs.as_flattened(), 2)
            }
            (InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset, [_, place @ ..]) => {
                let inputs = self.load(&self.pointer(word(instruction, 2)))?;
                inputs.into_iter().map(|input| self.interpolated(input, place.first())).collect()
            }
            _ => self.each(&operands, |this, args| scalar_function(&mut this.ir, function, args))?,
        })
    }

    /// An input at the centroid, at a sample, or at an offset from the pixel's centre.
    fn interpolated(&mut self, input: Value, place: Option<&Vec<Value>>) -> Value {
        let [right, up] = match (place.map(Vec::as_slice), self.ir.graph[input].kind) {
            (None, Kind::Input(slot)) => {
                return self.ir.pure(Kind::Input(Slot { vertex: Slot::CENTROID, ..slot }), &[]);
            }
            (Some(&[right, up]), _) => [right, up],
            (Some(&[sample]), _) => [0, 1].map(|axis| {
                let samples = self.request.samples;
                let offset = |sample| self.ir.float(sample_position(samples, sample)[axis] as f32 / 8.0 - 0.5);
                let offsets = Vec::from_iter((0..samples).map(offset));
                let sample = self.index_within(sample, samples);
                self.pick(sample, &offsets)
            }),
            _ => return input,
        };
        ir!(self.ir, FAdd(input, FAdd(FMul(Ddx(input), right), FMul(Ddy(input), up))))
    }

    fn length(&mut self, vector: &[Value]) -> Value {
        if let [only] = *vector { ir!(self.ir, FAbs(only)) } else { ir!(self.ir, Sqrt({ self.dot(vector, vector) })) }
    }
}

/// The bits of each field, the least value, and the field's value for 1.
fn packing(fields: usize, signed: bool) -> (u32, f32, f32) {
    let bits = 32 / fields as u32;
    (bits, if signed { -1.0 } else { 0.0 }, ((1u32 << (bits - u32::from(signed))) - 1) as f32)
}

fn determinant(mut ir: &mut Builder, matrix: &[Value]) -> Value {
    let terms = Vec::from_iter(
        (0..matrix.len().isqrt()).map(|row| ir!(ir, FMul({ matrix[row] }, { cofactor(ir, matrix, 0, row) }))),
    );
    terms.into_iter().reduce(|sum, term| ir!(ir, FAdd(sum, term))).unwrap_or_else(|| ir.float(1.0))
}

fn cofactor(mut ir: &mut Builder, matrix: &[Value], column: usize, row: usize) -> Value {
    let side = matrix.len().isqrt();
    let minor: Vec<Value> = (0..matrix.len())
        .filter(|index| index / side != column && index % side != row)
        .map(|index| matrix[index])
        .collect();
    let value = determinant(ir, &minor);
    if (column + row).is_multiple_of(2) { value } else { ir!(ir, FNeg(value)) }
}

/// The index of the highest set bit, or -1.
fn highest_bit(mut ir: &mut Builder, word: Value) -> Value {
    let smeared = [1u32, 2, 4, 8, 16].into_iter().fold(word, |word, by| ir!(ir, Or(word, Shr(word, by))));
    ir!(ir, ISub(CountOnes(smeared), 1u32))
}

fn scalar_function(mut ir: &mut Builder, function: Function, [a, b, c, _]: [Value; 4]) -> Result<Value> {
    use Function::*;
    let exp = |mut ir: &mut Builder, x, sign: f32| ir!(ir, Exp2(FMul(x, { sign * LOG2_E })));
    let log = |mut ir: &mut Builder, x| ir!(ir, FMul(Log2(x), LN_2));
    let leg = |mut ir: &mut Builder, x| ir!(ir, Sqrt(FMul(FSub(1f32, x), FAdd(1f32, x))));
    Ok(match function {
        Round | RoundEven => ir!(ir, RoundEven(a)),
        Trunc => ir!(ir, Trunc(a)),
        Floor => ir!(ir, Floor(a)),
        Ceil => ir!(ir, Ceil(a)),
        Fract => ir!(ir, FSub(a, Floor(a))),
        FAbs => ir!(ir, FAbs(a)),
        SAbs => ir!(ir, SMax(a, ISub(0u32, a))),
        FSign => ir!(ir, Select(FLt(0f32, a), 1f32, Select(FLt(a, 0f32), { -1f32 }, 0f32))),
        SSign => ir!(ir, SMin(SMax(a, { u32::MAX }), 1u32)),
        Radians => ir!(ir, FMul(a, { PI / 180.0 })),
        Degrees => ir!(ir, FMul(a, { 180.0 / PI })),
        Sin => ir!(ir, Sin(a)),
        Cos => ir!(ir, Cos(a)),
        Tan => ir!(ir, FDiv(Sin(a), Cos(a))),
        Asin => ir!(ir, Atan2(a, { leg(ir, a) })),
        Acos => ir!(ir, Atan2({ leg(ir, a) }, a)),
        Atan => ir!(ir, Atan2(a, 1f32)),
        Atan2 => ir!(ir, Atan2(a, b)),
        Sinh => ir!(ir, FMul(FSub({ exp(ir, a, 1.0) }, { exp(ir, a, -1.0) }), 0.5f32)),
        Cosh => ir!(ir, FMul(FAdd({ exp(ir, a, 1.0) }, { exp(ir, a, -1.0) }), 0.5f32)),
        Tanh => ir!(ir, FSub(1f32, FDiv(2f32, FAdd({ exp(ir, a, 2.0) }, 1f32)))),
        Asinh => {
            let sum = ir!(ir, FAdd(FAbs(a), Sqrt(FAdd(FMul(a, a), 1f32))));
            ir!(ir, Xor({ log(ir, sum) }, And(a, { 1u32 << 31 })))
        }
        Acosh => {
            let sum = ir!(ir, FAdd(a, Sqrt(FSub(FMul(a, a), 1f32))));
            log(ir, sum)
        }
        Atanh => ir!(ir, FMul(Log2(FDiv(FAdd(1f32, a), FSub(1f32, a))), { LN_2 / 2.0 })),
        // Drivers multiply for these exponents, and shaders lean on that to square negative numbers.
        Pow => match ir.constant(b).map(f32::from_bits) {
            Some(1.0) => a,
            Some(2.0) => ir!(ir, FMul(a, a)),
            Some(4.0) => ir!(ir, FMul(FMul(a, a), FMul(a, a))),
            _ => ir!(ir, Raise(Log2(a), b)),
        },
        Exp => exp(ir, a, 1.0),
        Log => log(ir, a),
        Exp2 => ir!(ir, Exp2(a)),
        Log2 => ir!(ir, Log2(a)),
        Sqrt => ir!(ir, Sqrt(a)),
        InverseSqrt => ir!(ir, FDiv(1f32, Sqrt(a))),
        FMin | NMin => ir!(ir, FMin(a, b)),
        FMax | NMax => ir!(ir, FMax(a, b)),
        SMin => ir!(ir, SMin(a, b)),
        SMax => ir!(ir, SMax(a, b)),
        UMin => ir!(ir, UMin(a, b)),
        UMax => ir!(ir, UMax(a, b)),
        FClamp | NClamp => ir!(ir, FMin(FMax(a, b), c)),
        SClamp => ir!(ir, SMin(SMax(a, b), c)),
        UClamp => ir!(ir, UMin(UMax(a, b), c)),
        // The shorter `a + (b - a) c` misses `b` at c = 1 where `a` is far larger.
        FMix => ir!(ir, FAdd(FMul(a, FSub(1f32, c)), FMul(b, c))),
        Step => ir!(ir, And(FLe(a, b), 1f32)),
        SmoothStep => {
            let t = ir!(ir, FMin(FMax(FDiv(FSub(c, a), FSub(b, a)), 0f32), 1f32));
            ir!(ir, FMul(FMul(t, t), FSub(3f32, FMul(t, 2f32))))
        }
        Fma => ir!(ir, FAdd(FMul(a, b), c)),
        Ldexp => ir!(ir, FMul(a, Exp2(SToF(b)))),
        FindILsb => {
            let lowest = ir!(ir, And(a, ISub(0u32, a)));
            highest_bit(ir, lowest)
        }
        FindUMsb => highest_bit(ir, a),
        FindSMsb => {
            let positive = ir!(ir, Xor(a, Sar(a, 31u32)));
            highest_bit(ir, positive)
        }
        other => return Err(unsupported(format!("the function {other:?}"))),
    })
}
