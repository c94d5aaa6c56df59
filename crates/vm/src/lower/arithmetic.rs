//! SPIR-V's operators, as scalar operations.

use super::{Lowering, unsupported};
use crate::ir::DoubleOp;
use crate::ir::{Builder, Op, Value};
use shadelab_base::Result;
use shadelab_glsl::spirv::{self, Instruction, Scalar, word, words};

/// The NaN that arithmetic makes on x86. On ARM it has no sign, which `floatBitsToInt` must not show.
const NEGATIVE_NAN: u32 = 0xffc0_0000;

/// Something that can be an operation's argument: a value, or a literal.
pub(super) trait Argument: Copy {
    fn value(self, ir: &mut Builder) -> Value;
}

impl Argument for Value {
    fn value(self, _: &mut Builder) -> Value {
        self
    }
}

impl Argument for f32 {
    fn value(self, ir: &mut Builder) -> Value {
        ir.float(self)
    }
}

impl Argument for u32 {
    fn value(self, ir: &mut Builder) -> Value {
        ir.bits(self)
    }
}

/// Builds a nest of operations: `ir!(builder, FAdd(FMul(a, 2.0), b))`. Other expressions go in braces.
macro_rules! ir {
    ($ir:expr, $op:ident($($arg:tt $(($($inner:tt)*))?),+)) => {{
        let args = [$(ir!($ir, $arg $(($($inner)*))?)),+];
        $ir.op($crate::ir::Op::$op, &args)
    }};
    ($ir:expr, $value:tt) => {{
        #[allow(unused_braces)]
        let value = $value;
        $crate::lower::arithmetic::Argument::value(value, &mut $ir)
    }};
}
pub(super) use ir;

impl Lowering<'_> {
    /// An instruction's operands from `start` on.
    pub(super) fn operands(&self, instruction: &Instruction, start: usize) -> Vec<Vec<Value>> {
        words(instruction, start).map(|id| self.copy_of(id)).collect()
    }

    /// Applies `scalar` component by component. An operand with one component serves for all.
    pub(super) fn each(
        &mut self,
        operands: &[Vec<Value>],
        mut scalar: impl FnMut(&mut Self, [Value; 4]) -> Result<Value>,
    ) -> Result<Vec<Value>> {
        let component = |index: usize| {
            std::array::from_fn(|operand| {
                operands
                    .get(operand)
                    .filter(|values| !values.is_empty())
                    .map_or(Value::ZERO, |values| values[index % values.len()])
            })
        };
        (0..operands.iter().map(Vec::len).max().unwrap_or(0)).map(|index| scalar(self, component(index))).collect()
    }

    pub(super) fn dot(&mut self, a: &[Value], b: &[Value]) -> Value {
        let first = ir!(self.ir, FMul({ a[0] }, { b[0] }));
        a.iter().zip(b).skip(1).fold(first, |sum, (&a, &b)| ir!(self.ir, FAdd(sum, FMul(a, b))))
    }

    /// The product of two matrices stored by column, where `a` has `inner` columns.
    fn product(&mut self, a: &[Value], b: &[Value], inner: usize) -> Vec<Value> {
        let rows = transposed(a, a.len() / inner);
        b.chunks(inner)
            .flat_map(|column| rows.chunks(inner).map(move |row| (row, column)))
            .map(|(row, column)| self.dot(row, column))
            .collect()
    }

    pub(super) fn arithmetic(&mut self, instruction: &Instruction) -> Result<Vec<Value>> {
        use spirv::Op::*;
        let opcode = instruction.class.opcode;
        if instruction.result_id.is_none()
            || instruction.operands.iter().any(|operand| !matches!(operand, spirv::Operand::IdRef(_)))
        {
            return Err(unsupported(format!("the operation {opcode:?}")));
        }
        let operands = self.operands(instruction, 0);
        let to_double = self.is_double(instruction.result_type.unwrap_or(0));
        let shape = self.module.numeric(self.kind_of(word(instruction, 0)));
        let (rows, columns) = shape.map_or((1, 1), |shape| (shape.rows, shape.columns));
        Ok(match (opcode, &operands[..]) {
            (Dot, [a, b]) => vec![self.dot(a, b)],
            (MatrixTimesVector | MatrixTimesMatrix, [a, b]) => self.product(a, b, columns),
            (VectorTimesMatrix, [a, b]) => self.product(a, b, rows),
            (OuterProduct, [a, b]) => self.product(a, b, 1),
            (FConvert, [a]) if to_double => a.clone(),
            (FConvert, [a]) => a
                .iter()
                .map(|&a| self.ir.halves(a).map_or(a, |a| self.ir.compute(DoubleOp::ToFloat, a, a)[0]))
                .collect(),
            (ConvertSToF | ConvertUToF, [a]) if to_double => {
                let op = DoubleOp::Like(if opcode == ConvertSToF { Op::SToF } else { Op::UToF });
                let halves = Vec::from_iter(a.iter().map(|&a| self.ir.compute(op, [a; 2], [a; 2])));
                halves.into_iter().map(|halves| self.ir.pair(halves)).collect()
            }
            (Bitcast, [a]) if shape.is_some_and(|shape| shape.scalar == Scalar::Float) => a
                .iter()
                .map(|&a| ir!(self.ir, Select(IEq(a, NEGATIVE_NAN), { NEGATIVE_NAN & !(1 << 31) }, a)))
                .collect(),
            (IAddCarry | ISubBorrow | UMulExtended | SMulExtended, [a, b]) => {
                let pairs = a.iter().zip(b).map(|(&a, &b)| super::words::extended(&mut self.ir, opcode, a, b));
                transposed(Vec::from_iter(pairs).as_flattened(), 2)
            }
            // Each invocation is a group of its own.
            (SubgroupAnyKHR | SubgroupAllKHR, [a]) => a.clone(),
            (SubgroupAllEqualKHR, _) => vec![Value::TRUE],
            (Transpose, [a]) => transposed(a, rows),
            (Any, [a]) => vec![a.iter().fold(Value::ZERO, |any, &next| ir!(self.ir, Or(any, next)))],
            (All, [a]) => vec![a.iter().fold(Value::TRUE, |all, &next| ir!(self.ir, And(all, next)))],
            _ => self.each(&operands, |lowering, args| lowering.operator(opcode, args))?,
        })
    }

    fn operator(&mut self, opcode: spirv::Op, [a, b, c, d]: [Value; 4]) -> Result<Value> {
        use spirv::Op::*;
        let mut ir = &mut self.ir;
        let yes = Value::TRUE;
        Ok(match opcode {
            Bitcast => a,
            FAdd => ir!(ir, FAdd(a, b)),
            FSub => ir!(ir, FSub(a, b)),
            FMul | VectorTimesScalar | MatrixTimesScalar => ir!(ir, FMul(a, b)),
            FDiv => ir!(ir, FDiv(a, b)),
            FMod => ir!(ir, FSub(a, FMul(b, Floor(FDiv(a, b))))),
            FNegate => ir!(ir, FNeg(a)),
            IAdd => ir!(ir, IAdd(a, b)),
            ISub => ir!(ir, ISub(a, b)),
            IMul => ir!(ir, IMul(a, b)),
            SDiv => ir!(ir, SDiv(a, b)),
            UDiv => ir!(ir, UDiv(a, b)),
            // GLSL leaves `%` of a negative open; drivers do as C does.
            SMod | SRem => ir!(ir, ISub(a, IMul(b, SDiv(a, b)))),
            UMod => ir!(ir, ISub(a, IMul(b, UDiv(a, b)))),
            SNegate => ir!(ir, ISub(0u32, a)),
            ShiftLeftLogical => ir!(ir, Shl(a, b)),
            ShiftRightLogical => ir!(ir, Shr(a, b)),
            ShiftRightArithmetic => ir!(ir, Sar(a, b)),
            BitwiseAnd | LogicalAnd => ir!(ir, And(a, b)),
            BitwiseOr | LogicalOr => ir!(ir, Or(a, b)),
            BitwiseXor | LogicalNotEqual => ir!(ir, Xor(a, b)),
            Not | LogicalNot => ir!(ir, Xor(a, yes)),
            BitCount => ir!(ir, CountOnes(a)),
            BitReverse => ir!(ir, ReverseBits(a)),
            BitFieldUExtract => ir!(ir, And(Shr(a, b), { low_bits(ir, c) })),
            BitFieldSExtract => ir!(ir, AndNot(Sar(Shl(a, ISub(32u32, IAdd(b, c))), ISub(32u32, c)), IEq(c, 0u32))),
            BitFieldInsert => {
                let field = ir!(ir, Shl({ low_bits(ir, d) }, c));
                ir!(ir, Or(AndNot(a, field), And(Shl(b, c), field)))
            }
            Select => ir!(ir, Select(a, b, c)),
            IEqual | LogicalEqual => ir!(ir, IEq(a, b)),
            INotEqual => ir!(ir, Xor(IEq(a, b), yes)),
            SLessThan => ir!(ir, SLt(a, b)),
            SGreaterThan => ir!(ir, SLt(b, a)),
            SLessThanEqual => ir!(ir, Xor(SLt(b, a), yes)),
            SGreaterThanEqual => ir!(ir, Xor(SLt(a, b), yes)),
            ULessThan => ir!(ir, ULt(a, b)),
            UGreaterThan => ir!(ir, ULt(b, a)),
            ULessThanEqual => ir!(ir, Xor(ULt(b, a), yes)),
            UGreaterThanEqual => ir!(ir, Xor(ULt(a, b), yes)),
            FOrdEqual => ir!(ir, FEq(a, b)),
            FUnordNotEqual | FOrdNotEqual => ir!(ir, Xor(FEq(a, b), yes)),
            FOrdLessThan => ir!(ir, FLt(a, b)),
            FOrdGreaterThan => ir!(ir, FLt(b, a)),
            FOrdLessThanEqual => ir!(ir, FLe(a, b)),
            FOrdGreaterThanEqual => ir!(ir, FLe(b, a)),
            IsNan => ir!(ir, Xor(FEq(a, a), yes)),
            IsInf => ir!(ir, FEq(FAbs(a), { f32::INFINITY })),
            ConvertFToS => ir!(ir, FToS(a)),
            ConvertFToU => ir!(ir, FToU(a)),
            ConvertSToF => ir!(ir, SToF(a)),
            ConvertUToF => ir!(ir, UToF(a)),
            DPdx | DPdxFine => ir!(ir, Ddx(a)),
            DPdy | DPdyFine => ir!(ir, Ddy(a)),
            DPdxCoarse => ir!(ir, QuadFirst(Ddx(a))),
            DPdyCoarse => ir!(ir, QuadFirst(Ddy(a))),
            Fwidth | FwidthFine => ir!(ir, FAdd(FAbs(Ddx(a)), FAbs(Ddy(a)))),
            FwidthCoarse => ir!(ir, QuadFirst(FAdd(FAbs(Ddx(a)), FAbs(Ddy(a))))),
            other => return Err(unsupported(format!("the operation {other:?}"))),
        })
    }
}

/// A word whose lowest `count` bits are set.
fn low_bits(mut ir: &mut Builder, count: Value) -> Value {
    let none = ir.op(Op::IEq, &[count, Value::ZERO]);
    ir!(ir, AndNot(Shr({ Value::TRUE }, ISub(32u32, count)), none))
}

pub(super) fn transposed(matrix: &[Value], rows: usize) -> Vec<Value> {
    (0..rows).flat_map(|row| matrix.iter().skip(row).step_by(rows).copied()).collect()
}
