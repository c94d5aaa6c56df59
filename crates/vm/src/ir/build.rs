//! Builds the graph, and optimises while it does: constants fold, equal nodes are shared, and each node
//! goes outside every loop that it does not depend on. No optimisation changes a bit of a result.

use super::{Graph, Guard, Guards, Kind, Node, Op, Rate, Scope, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// How far back a read looks for a merge that it can do without. Each `case` of a `switch` may add one.
const MOST_MERGES_PASSED: usize = 64;

pub(crate) struct Builder {
    pub graph: Graph,
    /// The line that new nodes get.
    pub line: u32,
    optimize: bool,
    /// Each value's companion, if NaN is being followed.
    pub origins: Option<FxHashMap<Value, Value>>,
    known: FxHashMap<(Kind, Vec<Value>), Value>,
    /// The loops that are being built, outermost first.
    open: Vec<usize>,
}

impl Builder {
    pub fn new(optimize: bool) -> Self {
        let scopes = vec![Scope { parent: 0, entry: Guard::ALL, body: Vec::new() }];
        let graph =
            Graph { nodes: Vec::new(), scopes, guards: Guards::new(), effects: Vec::new(), outputs: Vec::new() };
        let mut builder = Self { graph, line: 0, optimize, origins: None, known: FxHashMap::default(), open: vec![0] };
        assert_eq!([builder.bits(0), builder.bits(!0)], [Value::ZERO, Value::TRUE]);
        assert_eq!(builder.push(Kind::Constant(0), Vec::new(), Rate::Constant, 0), Value::UNREAD);
        builder
    }

    fn push(&mut self, kind: Kind, args: Vec<Value>, rate: Rate, scope: usize) -> Value {
        let value = Value(self.graph.nodes.len() as u32);
        self.graph.nodes.push(Node { kind, args, rate, scope, line: self.line });
        if rate == Rate::Varying {
            self.graph.scopes[scope].body.push(value);
        }
        value
    }

    /// A node whose value depends on its arguments alone.
    pub fn pure(&mut self, kind: Kind, args: &[Value]) -> Value {
        let key = (kind, args.to_vec());
        if let Some(&value) = self.known.get(&key).filter(|_| self.optimize || args.is_empty()) {
            return value;
        }
        let rate = match kind {
            Kind::Constant(_) => Rate::Constant,
            Kind::Input(_) | Kind::Pair | Kind::Double(_) | Kind::Lookup | Kind::Sample { .. } => Rate::Varying,
            _ => args.iter().map(|&arg| self.graph[arg].rate).fold(Rate::Uniform, Rate::max),
        };
        let open_scope = |&arg: &Value| {
            let mut outwards =
                std::iter::successors(Some(self.graph[arg].scope), |&scope| Some(self.graph.scopes[scope].parent));
            outwards.find(|scope| self.open.contains(scope)).unwrap_or(0)
        };
        let value = self.push(kind, key.1.clone(), rate, args.iter().map(open_scope).max().unwrap_or(0));
        self.known.insert(key, value);
        if matches!(kind, Kind::Op(_) | Kind::Merge(_) | Kind::Input(_)) { self.follow(value) } else { value }
    }

    /// A node that stays where it is made.
    pub fn pinned(&mut self, kind: Kind, args: &[Value]) -> Value {
        self.push(kind, args.to_vec(), Rate::Varying, self.open[self.open.len() - 1])
    }

    /// A pinned node that matters even if nothing reads it.
    pub fn effect(&mut self, kind: Kind, args: &[Value]) {
        let value = self.pinned(kind, args);
        self.graph.effects.push(value);
    }

    pub fn bits(&mut self, bits: u32) -> Value {
        self.pure(Kind::Constant(bits), &[])
    }

    pub fn float(&mut self, number: f32) -> Value {
        self.bits(number.to_bits())
    }

    pub fn constant(&self, value: Value) -> Option<u32> {
        if let Kind::Constant(bits) = self.graph[value].kind { Some(bits) } else { None }
    }

    pub fn op(&mut self, op: Op, args: &[Value]) -> Value {
        if let Some(value) = self.on_doubles(op, args) {
            return value;
        }
        if args.iter().all(|&arg| self.constant(arg).is_some()) {
            let bits = std::array::from_fn(|index| args.get(index).and_then(|&arg| self.constant(arg)).unwrap_or(0));
            let folded = self.bits(op.evaluate(bits));
            return if op.gives_float() { self.follow(folded) } else { folded };
        }
        let mut args = args.to_vec();
        if op.commutes() {
            args.sort_by_key(|&arg| (std::cmp::Reverse(self.graph[arg].rate), arg));
        }
        self.simplified(op, &args).unwrap_or_else(|| self.pure(Kind::Op(op), &args))
    }

    fn simplified(&mut self, op: Op, args: &[Value]) -> Option<Value> {
        const ONE: u32 = 1f32.to_bits();
        let &first = args.first()?;
        let &last = args.last()?;
        Some(match (op, self.constant(last)) {
            (Op::Select, _) if args[1] == last => last,
            (Op::Select, _) => args[if self.constant(first)? != 0 { 1 } else { 2 }],
            (Op::And, Some(0)) | (Op::Or, Some(u32::MAX)) => last,
            (Op::And, Some(u32::MAX)) | (Op::Or | Op::AndNot, Some(0)) => first,
            (Op::AndNot, Some(u32::MAX)) => Value::ZERO,
            // This loses the sign of a zero, as on drivers, and so has to happen in every mode.
            (Op::FAdd, Some(0)) => first,
            _ if !self.optimize => return None,
            (Op::Ddx | Op::Ddy, _) if self.graph[first].rate != Rate::Varying => self.op(Op::FSub, &[first, first]),
            (Op::FMul | Op::FDiv, Some(ONE)) | (Op::IMul | Op::SDiv | Op::UDiv, Some(1)) => first,
            (Op::FSub | Op::IAdd | Op::ISub | Op::Xor | Op::Shl | Op::Shr | Op::Sar, Some(0)) => first,
            (Op::IMul, Some(0)) => last,
            (Op::FDiv, Some(bits)) if bits << 9 == 0 && (1..254).contains(&(bits << 1 >> 24)) => {
                let reciprocal = self.float(1.0 / f32::from_bits(bits));
                self.op(Op::FMul, &[first, reciprocal])
            }
            (Op::UDiv, Some(bits)) if bits.is_power_of_two() => {
                let shift = self.bits(bits.ilog2());
                self.op(Op::Shr, &[first, shift])
            }
            (Op::FNeg, _) if self.graph[first].kind == Kind::Op(Op::FNeg) => self.graph[first].args[0],
            _ => return None,
        })
    }

    pub fn mask(&self, guard: Guard) -> Value {
        self.graph.guards[guard].mask
    }

    /// The lanes of `guard` where `condition` holds, and the rest. A side that no lane can take is none.
    pub fn split(&mut self, guard: Guard, condition: Value) -> [Option<Guard>; 2] {
        match self.constant(condition) {
            Some(0) => [None, Some(guard)],
            Some(_) => [Some(guard), None],
            None => {
                let masks = [Op::And, Op::AndNot].map(|op| self.op(op, &[self.mask(guard), condition]));
                self.graph.guards.pair(guard, masks).map(Some)
            }
        }
    }

    /// The guard of all the lanes that arrive at one place, if any can.
    pub fn join(&mut self, arrivals: Vec<Guard>) -> Option<Guard> {
        let mut parts: Vec<Guard> = Vec::new();
        let mut unpaired = FxHashSet::default();
        for mut guard in arrivals {
            while self.graph.guards[guard].sibling.is_some_and(|sibling| unpaired.remove(&sibling)) {
                guard = self.graph.guards[guard].parent;
            }
            unpaired.insert(guard);
            parts.push(guard);
        }
        parts.retain(|part| unpaired.remove(part));
        parts.into_iter().reduce(|a, b| {
            let mask = self.op(Op::Or, &[self.mask(a), self.mask(b)]);
            self.graph.guards.child(self.graph.guards.common(a, b), mask)
        })
    }

    fn as_merge(&self, value: Value) -> Option<(Guard, Value, Value)> {
        let node = &self.graph[value];
        if let Kind::Merge(guard) = node.kind { Some((guard, node.args[1], node.args[2])) } else { None }
    }

    /// What a variable holds after the lanes of `guard` store `new` over `old`.
    pub fn merge(&mut self, guard: Guard, new: Value, mut old: Value) -> Value {
        if let Some(double) = self.by_halves(new, old, |ir, new, old| ir.merge(guard, new, old)) {
            return double;
        }
        while let Some((earlier, stored, before)) = self.as_merge(old) {
            if self.graph.guards.within(earlier, guard) {
                old = before;
            } else if self.graph.guards[guard].sibling == Some(earlier) {
                // Both arms of a branch stored, which together is one store before the branch.
                let either = self.merge_node(guard, new, stored);
                return self.merge(self.graph.guards[guard].parent, either, before);
            } else {
                break;
            }
        }
        self.merge_node(guard, new, old)
    }

    pub(super) fn merge_node(&mut self, guard: Guard, new: Value, old: Value) -> Value {
        if guard == Guard::ALL || new == old || old == Value::UNREAD {
            new
        } else {
            self.pure(Kind::Merge(guard), &[self.mask(guard), new, old])
        }
    }

    /// What the lanes of `guard` see of `value`: merges that they all took, or all missed, fall away.
    pub fn seen_by(&mut self, guard: Guard, mut value: Value) -> Value {
        if let Some(double) = self.by_halves(value, value, |ir, half, _| ir.seen_by(guard, half)) {
            return double;
        }
        for _ in 0..MOST_MERGES_PASSED {
            value = match self.as_merge(value) {
                Some((stored, new, _)) if self.graph.guards.within(guard, stored) => new,
                Some((stored, _, old)) if self.graph.guards.disjoint(guard, stored) => old,
                _ => break,
            };
        }
        value
    }

    /// Starts a loop's body. Returns the guard of the lanes that are still in it.
    pub fn open_loop(&mut self, entry: Guard) -> Guard {
        self.graph.scopes.push(Scope { parent: self.open[self.open.len() - 1], entry, body: Vec::new() });
        self.open.push(self.graph.scopes.len() - 1);
        let mask = self.phi(self.mask(entry));
        self.graph.guards.child(entry, mask)
    }

    /// A value of the open loop that starts as `first`; [`Self::carry`] says how it goes on.
    pub fn phi(&mut self, first: Value) -> Value {
        self.by_halves(first, first, |ir, half, _| ir.phi(half)).unwrap_or_else(|| {
            let phi = self.pinned(Kind::Phi, &[first, first]);
            self.follow(phi)
        })
    }

    pub fn carry(&mut self, phi: Value, next: Value) {
        match self.halves(phi) {
            Some(phis) => {
                for (phi, next) in phis.into_iter().zip(self.widened(next)) {
                    self.carry(phi, next);
                }
            }
            None => self.graph.nodes[phi.index()].args[1] = next,
        }
        if self.origin(phi) != Value::ZERO {
            self.carry(self.origin(phi), self.origin(next));
        }
    }

    /// Ends the open loop, whose lanes are `inside`, and of which `again` take another turn.
    pub fn close_loop(&mut self, inside: Guard, again: Option<Guard>) {
        let again = again.map_or(Value::ZERO, |again| self.mask(again));
        self.carry(self.mask(inside), again);
        let scope = self.abandon_loop();
        self.effect(Kind::Loop(scope), &[again]);
    }

    /// Leaves the open loop out of the graph. Returns its scope.
    pub fn abandon_loop(&mut self) -> usize {
        self.open.pop().expect("a loop is open")
    }
}
