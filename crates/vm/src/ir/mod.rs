//! The IR: a graph of scalar operations on 32-bit lanes, with no branches.
//!
//! Every operation is computed for all lanes. A store inside a branch becomes a [`Kind::Merge`] under that
//! branch's [`Guard`], so the graph is pure data flow, and sharing or moving a node needs no analysis.
//! Scheduling later finds what can be skipped when no lane is under a guard. Only loops remain as control.

mod build;
mod doubles;
mod guards;
pub(crate) mod ops;
mod origins;

pub(crate) use build::Builder;
pub(crate) use guards::{Guard, Guards};

pub(crate) use doubles::DoubleOp;
pub(crate) use ops::Op;

use crate::request::Slot;
use crate::simd::sample::Access;

/// A node's index. A true boolean is all ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Value(pub u32);

impl Value {
    /// Also false, and 0.0.
    pub const ZERO: Self = Self(0);
    pub const TRUE: Self = Self(1);
    /// A value that no lane will read.
    pub const UNREAD: Self = Self(2);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// How often a value changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rate {
    Constant,
    /// Once per draw.
    Uniform,
    Varying,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Constant(u32),
    Uniform {
        block: usize,
        word: usize,
    },
    /// A texture's size along an axis.
    TextureSize {
        sampler: usize,
        axis: usize,
    },
    TextureLevels {
        sampler: usize,
    },
    Input(Slot),
    Op(Op),
    /// `[mask, new, old]`: `new` in the guard's lanes, `old` in the rest.
    Merge(Guard),
    /// `[first, next]`: a value that is carried round its loop.
    Phi,
    /// `[again]`: the loop of that scope, which runs until no lane wants another turn.
    Loop(usize),
    /// `[index, entries...]`, where no entry varies.
    Lookup,
    /// `[s, t, p, level, reference]`. For a fetch they are integers.
    Sample {
        sampler: usize,
        access: Access,
    },
    /// `[low, high]`: a double.
    Pair,
    /// `[low, high, low, high]`
    Double(DoubleOp),
    /// `[sample or double]`: one of its several results.
    Channel(usize),
    /// Zeroes that many words of each lane's memory, from a start.
    Clear(usize, usize),
    /// `[address]`
    Load,
    /// `[mask, address, value]`
    Store(Guard),
    /// `[mask, values...]`: tells the listener of that event.
    Report(Guard, usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub kind: Kind,
    pub args: Vec<Value>,
    pub rate: Rate,
    /// The innermost loop that it has to be in; 0 is none.
    pub scope: usize,
    /// Its line in the shader's joined text.
    pub line: u32,
}

/// The whole shader, or a loop's body.
#[derive(Clone, Debug)]
pub(crate) struct Scope {
    pub parent: usize,
    /// The lanes that enter it.
    pub entry: Guard,
    /// Its varying nodes, in order.
    pub body: Vec<Value>,
}

#[derive(Debug)]
pub(crate) struct Graph {
    pub nodes: Vec<Node>,
    pub scopes: Vec<Scope>,
    pub guards: Guards,
    /// The nodes that matter even if nothing reads them.
    pub effects: Vec<Value>,
    pub outputs: Vec<Value>,
}

impl std::ops::Index<Value> for Graph {
    type Output = Node;

    fn index(&self, value: Value) -> &Node {
        &self.nodes[value.index()]
    }
}

impl Graph {
    /// How often each node is read on the way to an output or an effect; 0 for a dead one.
    pub fn uses(&self) -> Vec<u32> {
        let mut uses = vec![0; self.nodes.len()];
        let mut pending = [&self.outputs[..], &self.effects].concat();
        while let Some(value) = pending.pop() {
            uses[value.index()] += 1;
            if uses[value.index()] == 1 {
                pending.extend(&self[value].args);
            }
        }
        uses
    }
}
