//! The value last stored in each scalar of each variable, with a journal so that a loop can be lowered again.

use crate::ir::Value;
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Cells {
    values: Vec<Value>,
    /// What each held before the shader started.
    initial: Vec<Value>,
    /// Each change: the cell, and what it held before.
    journal: Vec<(usize, Value)>,
}

/// A place in the journal.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint(usize);

impl std::ops::Index<usize> for Cells {
    type Output = Value;

    fn index(&self, cell: usize) -> &Value {
        &self.values[cell]
    }
}

impl Cells {
    /// Adds cells, and returns the first one's index.
    pub fn add(&mut self, values: &[Value]) -> usize {
        self.values.extend(values);
        self.initial.extend(values);
        self.values.len() - values.len()
    }

    pub fn set(&mut self, cell: usize, value: Value) {
        let old = std::mem::replace(&mut self.values[cell], value);
        if old != value {
            self.journal.push((cell, old));
        }
    }

    /// Gives a cell what it started with.
    pub fn reset(&mut self, cell: usize) {
        self.set(cell, self.initial[cell]);
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.journal.len())
    }

    pub fn undo_to(&mut self, checkpoint: Checkpoint) {
        for (cell, old) in self.journal.drain(checkpoint.0..).rev() {
            self.values[cell] = old;
        }
    }

    /// The cells that hold something else than they did then.
    pub fn changed_since(&self, checkpoint: Checkpoint) -> Vec<usize> {
        let mut held = BTreeMap::new();
        for &(cell, old) in &self.journal[checkpoint.0..] {
            held.entry(cell).or_insert(old);
        }
        held.into_iter().filter(|&(cell, old)| self.values[cell] != old).map(|(cell, _)| cell).collect()
    }
}
