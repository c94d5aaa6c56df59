//! Follows each NaN from the line where it is born.
//!
//! When this is on, every value gets a companion: 0 while it is a number, and else the line of its birth,
//! or the input that brought it. Companions are ordinary nodes, so they pass through branches and loops.

use super::{Builder, Kind, Op, Value};
use crate::probe::FROM_INPUT;

impl Builder {
    pub fn origin(&self, value: Value) -> Value {
        self.origins.as_ref().and_then(|origins| origins.get(&value)).copied().unwrap_or(Value::ZERO)
    }

    /// Gives a new value its companion.
    pub(super) fn follow(&mut self, value: Value) -> Value {
        // Companions need none of their own.
        let Some(mut origins) = self.origins.take_if(|origins| !origins.contains_key(&value)) else { return value };
        let node = self.graph[value].clone();
        let of_args = Vec::from_iter(node.args.iter().map(|arg| origins.get(arg).copied().unwrap_or(Value::ZERO)));
        let where_nan = |ir: &mut Self, origin| {
            let is_number = ir.op(Op::FEq, &[value, value]);
            ir.op(Op::AndNot, &[origin, is_number])
        };
        let origin = match node.kind {
            Kind::Op(Op::Select) => self.op(Op::Select, &[node.args[0], of_args[1], of_args[2]]),
            Kind::Merge(guard) => self.merge_node(guard, of_args[1], of_args[2]),
            Kind::Phi => self.phi(of_args[0]),
            Kind::Input(slot) => {
                let input = self.bits(FROM_INPUT | slot.varying as u32);
                where_nan(self, input)
            }
            Kind::Op(op) if !op.gives_float() => Value::ZERO,
            _ => {
                let inherited = of_args.into_iter().fold(Value::ZERO, |any, next| self.op(Op::UMax, &[any, next]));
                let line = self.bits(self.line);
                let is_new = self.op(Op::IEq, &[inherited, Value::ZERO]);
                let origin = self.op(Op::Select, &[is_new, line, inherited]);
                where_nan(self, origin)
            }
        };
        origins.insert(value, origin);
        self.origins = Some(origins);
        value
    }
}
