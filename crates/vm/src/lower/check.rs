//! The sanitiser: reports the lanes in which a result is one that GLSL leaves undefined.
//!
//! To find reads of what was never written, each variable has a shadow that says which of its scalars have
//! been. A load taints the scalars that have not, and the taint is reported where they are first used, so
//! that taking the written half of a vector, or passing a variable to be filled in, stays quiet.

use super::Lowering;
use super::arithmetic::ir;
use super::variables::Pointer;
use crate::ir::Value;
use crate::probe::{Event, Probe};
use shadelab_base::Result;
use shadelab_glsl::spirv::{GlslStd450Op, Id, Instruction, Op, word};

/// For each scalar of a value, the variable that it was read from unwritten, or 0.
#[derive(Clone)]
pub(super) struct Taint {
    pub scalars: Vec<Value>,
    /// Whether glslang is only copying it back after a call.
    is_copy: bool,
}

impl Lowering<'_> {
    pub(super) fn checks(&self) -> bool {
        matches!(self.request.probe, Probe::Check { .. })
    }

    /// The variable that shadows one.
    pub(super) fn shadow_of(&self, variable: Id) -> Id {
        variable + self.module.bound as Id
    }

    fn flag(&mut self, event: Event, conditions: Vec<Value>, values: &[Value]) {
        let any = conditions.into_iter().fold(Value::ZERO, |any, next| ir!(self.ir, Or(any, next)));
        let mask = ir!(self.ir, And({ self.ir.mask(self.guard) }, any));
        if mask != Value::ZERO {
            self.report(event, mask, values);
        }
    }

    fn undefined(
        &mut self,
        what: &'static str,
        operands: &[Vec<Value>],
        condition: impl Fn(&mut Self, [Value; 4]) -> Value,
    ) -> Result<()> {
        let conditions = self.each(operands, |this, args| Ok(condition(this, args)))?;
        self.flag(Event::Undefined { what, line: self.ir.line }, conditions, &[]);
        Ok(())
    }

    pub(super) fn check_index(&mut self, index: Value, length: usize) {
        if self.checks() {
            let outside = ir!(self.ir, ULt({ length as u32 - 1 }, index));
            self.flag(Event::Undefined { what: "an index is out of range", line: self.ir.line }, vec![outside], &[]);
        }
    }

    /// Checks an instruction that computes something from its operands.
    pub(super) fn check_operation(&mut self, instruction: &Instruction) -> Result<()> {
        use GlslStd450Op::*;
        if !self.checks() {
            return Ok(());
        }
        for id in instruction.operands.iter().filter_map(|operand| operand.id_ref_any()) {
            self.check_written(id);
        }
        let function = GlslStd450Op::from_u32(word(instruction, 1)).filter(|_| instruction.class.opcode == Op::ExtInst);
        let operands = &self.operands(instruction, if function.is_some() { 2 } else { 0 });
        macro_rules! when {
            ($what:literal, [$($arg:pat),*] => $($condition:tt)*) => { self.undefined($what, operands, |this, [$($arg),*, ..]| ir!(this.ir, $($condition)*)) };
        }
        match (instruction.class.opcode, function) {
            (Op::FDiv | Op::FMod, _) => when!("division by zero", [_, b] => FEq(b, 0f32)),
            (Op::SDiv | Op::UDiv | Op::SMod | Op::UMod, _) => when!("division by zero", [_, b] => IEq(b, 0u32)),
            (_, Some(Pow)) => {
                when!("pow of a negative number is undefined", [x] => FLt(x, 0f32))?;
                when!("pow of 0 is undefined unless the exponent is above 0", [x, y] => And(FEq(x, 0f32), FLe(y, 0f32)))
            }
            (_, Some(Sqrt)) => when!("sqrt of a negative number is undefined", [x] => FLt(x, 0f32)),
            (_, Some(InverseSqrt)) => when!("inversesqrt is undefined at 0 and below", [x] => FLe(x, 0f32)),
            (_, Some(Log | Log2)) => when!("log is undefined at 0 and below", [x] => FLe(x, 0f32)),
            (_, Some(Asin)) => when!("asin is undefined outside -1 to 1", [x] => FLt(1f32, FAbs(x))),
            (_, Some(Acos)) => when!("acos is undefined outside -1 to 1", [x] => FLt(1f32, FAbs(x))),
            (_, Some(Acosh)) => when!("acosh is undefined below 1", [x] => FLt(x, 1f32)),
            (_, Some(Atanh)) => when!("atanh is undefined unless it is between -1 and 1", [x] => FLe(1f32, FAbs(x))),
            (_, Some(Atan2)) => when!("atan of 0 over 0 is undefined", [y, x] => And(FEq(y, 0f32), FEq(x, 0f32))),
            (_, Some(FClamp)) => {
                when!("clamp is undefined when its least value is above its greatest", [_, low, high] => FLt(high, low))
            }
            (_, Some(SmoothStep)) => {
                when!("smoothstep with crossed edges is undefined; write 1.0 - smoothstep(low, high, x)", [low, high] => FLt(high, low))?;
                when!("smoothstep with equal edges is undefined; step is not", [low, high] => FEq(high, low))
            }
            (_, Some(Normalize)) => {
                let squared = [vec![self.dot(&operands[0], &operands[0])]];
                self.undefined("normalize of a zero vector is undefined", &squared, |this, [x, ..]| {
                    ir!(this.ir, FEq(x, 0f32))
                })
            }
            _ => Ok(()),
        }
    }

    /// Reports a value's taint, now that it is used.
    pub(super) fn check_written(&mut self, id: Id) {
        if let Some(taint) = self.taints.get(&id).cloned() {
            let variable = taint.scalars.into_iter().fold(Value::ZERO, |any, next| ir!(self.ir, UMax(any, next)));
            let tainted = ir!(self.ir, ULt(0u32, variable));
            self.flag(Event::Unwritten { line: self.ir.line }, vec![tainted], &[variable]);
        }
    }

    fn shadow(&self, pointer: &Pointer) -> Option<Pointer> {
        Some(Pointer { variable: self.shadow_of(pointer.variable), ..pointer.clone() })
            .filter(|shadow| self.variables.has(shadow.variable))
    }

    pub(super) fn taint_load(&mut self, result: Id, pointer: &Pointer) -> Result<()> {
        if let Some(shadow) = self.shadow(pointer) {
            let scalars = self
                .load(&shadow)?
                .into_iter()
                .map(|written| ir!(self.ir, AndNot({ pointer.named }, written)))
                .collect();
            self.taints.insert(result, Taint { scalars, is_copy: self.name_of(pointer.named).is_none() });
        }
        Ok(())
    }

    /// Taints the result of an instruction that only moves scalars about.
    pub(super) fn taint_moved(&mut self, instruction: &Instruction) {
        if self.checks() {
            let taint_of = |id| {
                self.taints
                    .get(&id)
                    .map_or_else(|| vec![Value::ZERO; self.scalars(id).len()], |taint| taint.scalars.clone())
            };
            let taint = self.moved(instruction, &taint_of).map(|scalars| Taint { scalars, is_copy: false });
            self.taints.extend(instruction.result_id.zip(taint));
        }
    }

    /// Marks what a store writes. `source` is the value's id, if it has one.
    pub(super) fn mark_written(&mut self, pointer: &Pointer, source: Option<Id>) {
        let Some(shadow) = self.shadow(pointer) else { return };
        let is_copy = self.name_of(pointer.named).is_none() || self.module.numeric(pointer.kind).is_none();
        let written = match source.and_then(|id| self.taints.get(&id)).filter(|taint| is_copy || taint.is_copy).cloned()
        {
            Some(taint) => taint.scalars.into_iter().map(|variable| ir!(self.ir, IEq(variable, 0u32))).collect(),
            None => {
                if let Some(id) = source {
                    self.check_written(id);
                }
                vec![Value::TRUE; self.module.size(pointer.kind)]
            }
        };
        self.write_all(&shadow, &written);
    }

    /// Reports the outputs that are NaN, with where each was born if that is being followed.
    pub(super) fn check_outputs(&mut self, outputs: &[Value]) {
        let Probe::Check { thorough } = self.request.probe else { return };
        let request = self.request;
        for (slot, &value) in
            request.outputs.iter().zip(outputs).filter(|(slot, _)| {
                self.shader.outputs[slot.varying].kind.scalar == shadelab_glsl::spirv::Scalar::Float
            })
        {
            let is_nan = ir!(self.ir, Xor(FEq(value, value), { Value::TRUE }));
            self.flag(Event::NotANumber { output: slot.varying }, vec![is_nan], &[self.ir.origin(value)]);
        }
        if thorough {
            self.report(Event::Finished, self.ir.mask(self.guard), outputs);
        }
    }
}
