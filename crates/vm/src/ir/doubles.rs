//! Doubles, as pairs of words.
//!
//! A [`Kind::Pair`] is never computed: operations, merges and phis take it apart as they are built. So the
//! formulas of the built-in functions serve doubles unchanged.

use super::{Builder, Kind, Op, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DoubleOp {
    /// What that operation does, with doubles in place of floats.
    Like(Op),
    FromFloat,
    ToFloat,
}

impl Builder {
    /// A double's low and high word, if the value is one.
    pub fn halves(&self, value: Value) -> Option<[Value; 2]> {
        let node = &self.graph[value];
        (node.kind == Kind::Pair).then(|| [node.args[0], node.args[1]])
    }

    pub fn pair(&mut self, halves: [Value; 2]) -> Value {
        self.pure(Kind::Pair, &halves)
    }

    pub fn double(&mut self, bits: u64) -> Value {
        let halves = [bits as u32, (bits >> 32) as u32].map(|half| self.bits(half));
        self.pair(halves)
    }

    /// The words of a double, or of a float made one.
    pub fn widened(&mut self, value: Value) -> [Value; 2] {
        match (self.halves(value), self.constant(value)) {
            (Some(halves), _) => halves,
            (_, Some(bits)) => {
                let double = self.double(f64::from(f32::from_bits(bits)).to_bits());
                self.widened(double)
            }
            _ => self.compute(DoubleOp::FromFloat, [value, Value::ZERO], [Value::ZERO; 2]),
        }
    }

    pub fn compute(&mut self, op: DoubleOp, a: [Value; 2], b: [Value; 2]) -> [Value; 2] {
        let both = self.pure(Kind::Double(op), &[a, b].concat());
        [0, 1].map(|half| self.pure(Kind::Channel(half), &[both]))
    }

    /// `combine` on the low words and on the high words of two values, if either is a double.
    pub(super) fn by_halves(
        &mut self,
        a: Value,
        b: Value,
        combine: impl Fn(&mut Self, Value, Value) -> Value,
    ) -> Option<Value> {
        self.halves(a).or(self.halves(b))?;
        let a = self.widened(a);
        let b = self.widened(b);
        let halves = [0, 1].map(|half| combine(self, a[half], b[half]));
        Some(self.pair(halves))
    }

    /// An operation on floats as the same on doubles, if any argument is one.
    pub(super) fn on_doubles(&mut self, op: Op, args: &[Value]) -> Option<Value> {
        if let (Op::Select, &[mask, a, b]) = (op, args) {
            return self.by_halves(a, b, |ir, a, b| ir.op(Op::Select, &[mask, a, b]));
        }
        args.iter().find_map(|&arg| self.halves(arg))?;
        let a = self.widened(args[0]);
        let b = self.widened(args[args.len() - 1]);
        let result = self.compute(DoubleOp::Like(op), a, b);
        Some(if matches!(op, Op::FEq | Op::FLt | Op::FLe | Op::FToS | Op::FToU) {
            result[0]
        } else {
            self.pair(result)
        })
    }
}
