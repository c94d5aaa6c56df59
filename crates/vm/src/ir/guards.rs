//! The tree of lane sets that control flow makes: each guard's lanes are some of its parent's.

use super::Value;
use rustc_hash::FxHashMap;

/// The lanes that reach some point of the shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Guard(pub usize);

impl Guard {
    pub const ALL: Self = Self(0);
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch {
    pub parent: Guard,
    /// True in the guard's lanes, and false in all others.
    pub mask: Value,
    /// The guard with the rest of the parent's lanes.
    pub sibling: Option<Guard>,
    pub depth: usize,
    /// An ancestor, spaced as in Myers's skew-binary lists so that any other is a few jumps away. Each `case` of a
    /// `switch`, and each early `return`, makes the tree one deeper.
    jump: Guard,
}

#[derive(Debug)]
pub(crate) struct Guards {
    branches: Vec<Branch>,
    known: FxHashMap<(Guard, Value), Guard>,
}

impl std::ops::Index<Guard> for Guards {
    type Output = Branch;

    fn index(&self, guard: Guard) -> &Branch {
        &self.branches[guard.0]
    }
}

impl Guards {
    pub fn new() -> Self {
        Self {
            branches: vec![Branch { parent: Guard::ALL, mask: Value::TRUE, sibling: None, depth: 0, jump: Guard::ALL }],
            known: FxHashMap::default(),
        }
    }

    /// All guards, parents before children.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = Guard> + ExactSizeIterator + use<> {
        (0..self.branches.len()).map(Guard)
    }

    pub fn child(&mut self, parent: Guard, mask: Value) -> Guard {
        let depth = self[parent].depth + 1;
        let once = self[parent].jump;
        let twice = self[once].jump;
        let are_equal = self[parent].depth - self[once].depth == self[once].depth - self[twice].depth;
        let jump = if are_equal { twice } else { parent };
        *self.known.entry((parent, mask)).or_insert_with(|| {
            self.branches.push(Branch { parent, mask, sibling: None, depth, jump });
            Guard(self.branches.len() - 1)
        })
    }

    /// Two guards that share out the parent's lanes.
    pub fn pair(&mut self, parent: Guard, masks: [Value; 2]) -> [Guard; 2] {
        let [yes, no] = masks.map(|mask| self.child(parent, mask));
        self.branches[yes.0].sibling = Some(no);
        self.branches[no.0].sibling = Some(yes);
        [yes, no]
    }

    /// The guard and its ancestors, short of [`Guard::ALL`].
    pub fn chain(&self, guard: Guard) -> impl Iterator<Item = Guard> {
        std::iter::successors(Some(guard), |&guard| Some(self[guard].parent)).take_while(|&guard| guard != Guard::ALL)
    }

    /// The first of a guard's [`Self::chain`] that passes a test, which all its ancestors then have to pass too.
    pub fn innermost(&self, mut guard: Guard, passes: impl Fn(Guard) -> bool) -> Guard {
        while guard != Guard::ALL && !passes(guard) {
            let Branch { parent, jump, .. } = self[guard];
            guard = if passes(jump) { parent } else { jump };
        }
        guard
    }

    fn ancestor_at(&self, guard: Guard, depth: usize) -> Guard {
        self.innermost(guard, |guard| self[guard].depth <= depth)
    }

    /// Whether every lane of `inner` is one of `outer`.
    pub fn within(&self, inner: Guard, outer: Guard) -> bool {
        self.ancestor_at(inner, self[outer].depth) == outer
    }

    /// The ancestors of two guards just below where they meet, or one guard twice if it holds the other.
    fn fork(&self, a: Guard, b: Guard) -> (Guard, Guard) {
        let mut a = self.ancestor_at(a, self[b].depth);
        let mut b = self.ancestor_at(b, self[a].depth);
        while self[a].parent != self[b].parent {
            let can_jump = self[a].jump != self[b].jump;
            a = if can_jump { self[a].jump } else { self[a].parent };
            b = if can_jump { self[b].jump } else { self[b].parent };
        }
        (a, b)
    }

    /// The smallest guard that holds both.
    pub fn common(&self, a: Guard, b: Guard) -> Guard {
        let (a, b) = self.fork(a, b);
        if a == b { a } else { self[a].parent }
    }

    /// Whether the two are known to share no lane.
    pub fn disjoint(&self, a: Guard, b: Guard) -> bool {
        let (a, b) = self.fork(a, b);
        self[a].sibling == Some(b)
    }
}
