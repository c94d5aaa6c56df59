//! Orders the live nodes, and finds for each the guard under which it can be skipped.
//!
//! Walking backwards, each node learns its *demand*: the smallest guard that holds all lanes in which
//! anything reads it. When no lane of a batch is under that guard, the node is not computed, and what its
//! register holds instead flows only into lanes that nothing reads.

use super::fuse::Fused;
use crate::ir::{Graph, Guard, Kind, Op, Rate, Value};
use rustc_hash::FxHashMap;

/// A skip's test, and a branch that is sometimes mispredicted, cost about this many additions.
const WORTH_SKIPPING: u32 = 6;

/// Entering a guard takes a test for it and for each tested ancestor. So of a long chain, such as that of a
/// `switch`, only this many at each end are tested.
const CHAIN_END: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(super) enum Item {
    Node(Value),
    /// The start of a scope's loop. Its [`Kind::Loop`] node is the end.
    Enter(usize),
}

pub(super) struct Entry {
    pub item: Item,
    /// It runs when this guard and its tested ancestors all have a lane.
    pub guard: Guard,
    /// For a merge: whether it overwrites its old value, so that skipping it leaves that.
    pub in_place: bool,
}

pub(super) struct Schedule {
    pub entries: Vec<Entry>,
    /// Which guards are worth a test.
    pub tested: Vec<bool>,
}

pub(super) fn run(graph: &Graph, fused: &Fused, optimize: bool) -> Schedule {
    let uses = graph.uses();
    let mut order = Vec::new();
    flatten(graph, 0, &uses, &mut order);
    let mut tested = vec![false; graph.guards.all().len()];
    if optimize {
        let mut costs = vec![0u32; tested.len()];
        for entry in Demands::new(graph, fused, &order, &uses, &tested).entries(&order) {
            costs[entry.guard.0] += match entry.item {
                Item::Node(value) if fused.contains_key(&value) => 2,
                Item::Node(value) => cost(graph[value].kind),
                Item::Enter(_) => WORTH_SKIPPING,
            };
        }
        let mut heights = vec![0; tested.len()];
        for guard in graph.guards.all().skip(1).rev() {
            let branch = graph.guards[guard];
            heights[branch.parent.0] = heights[branch.parent.0].max(heights[guard.0] + 1);
            costs[branch.parent.0] = costs[branch.parent.0].saturating_add(costs[guard.0]);
            let least = if graph[branch.mask].rate == Rate::Varying { WORTH_SKIPPING } else { 1 };
            // A loop's own guard always has a lane.
            let can_be_empty = graph[branch.mask].kind != Kind::Phi || branch.sibling.is_some();
            tested[guard.0] =
                costs[guard.0] >= least && can_be_empty && branch.depth.min(heights[guard.0]) <= CHAIN_END;
        }
    }
    Schedule { entries: Demands::new(graph, fused, &order, &uses, &tested).entries(&order), tested }
}

fn cost(kind: Kind) -> u32 {
    match kind {
        Kind::Op(op) => op.cost(),
        Kind::Merge(_) => 1,
        Kind::Channel(_) | Kind::Phi => 0,
        _ => WORTH_SKIPPING,
    }
}

fn flatten(graph: &Graph, scope: usize, uses: &[u32], order: &mut Vec<Item>) {
    let (inputs, rest): (Vec<Value>, Vec<Value>) =
        graph.scopes[scope].body.iter().partition(|&&value| matches!(graph[value].kind, Kind::Input(_)));
    for value in inputs.into_iter().chain(rest) {
        if let (Kind::Loop(inner), 1..) = (graph[value].kind, uses[value.index()]) {
            order.push(Item::Enter(inner));
            flatten(graph, inner, uses, order);
        }
        order.push(Item::Node(value));
    }
}

struct Demands<'a> {
    graph: &'a Graph,
    fused: &'a Fused,
    tested: &'a [bool],
    demand: Vec<Option<Guard>>,
    /// Where each node is in the order, counted from 1; 0 for one that does not vary.
    position: Vec<usize>,
    /// Where each scope starts.
    start: Vec<usize>,
    /// Where the last of the masks of each guard and its ancestors is.
    ready: Vec<usize>,
    guard_of_mask: FxHashMap<Value, Guard>,
    masks_demanded: Vec<bool>,
}

impl<'a> Demands<'a> {
    fn new(graph: &'a Graph, fused: &'a Fused, order: &[Item], uses: &[u32], tested: &'a [bool]) -> Self {
        let mut position = vec![0; graph.nodes.len()];
        let mut start = vec![0; graph.scopes.len()];
        let mut ready = vec![0; tested.len()];
        for (item, at) in order.iter().zip(1..) {
            match *item {
                Item::Node(value) => position[value.index()] = at,
                Item::Enter(scope) => start[scope] = at,
            }
        }
        for guard in graph.guards.all() {
            ready[guard.0] = ready[graph.guards[guard].parent.0].max(position[graph.guards[guard].mask.index()]);
        }
        let guard_of_mask = graph.guards.all().map(|guard| (graph.guards[guard].mask, guard)).collect();
        let demand = vec![None; graph.nodes.len()];
        let masks_demanded = vec![false; tested.len()];
        let mut demands = Self { graph, fused, tested, demand, position, start, ready, guard_of_mask, masks_demanded };
        for &output in &graph.outputs {
            demands.add(output, Guard::ALL);
        }
        for &effect in &graph.effects {
            let guard = match graph[effect].kind {
                Kind::Store(guard) | Kind::Report(guard, _) => guard,
                Kind::Loop(scope) => graph.scopes[scope].entry,
                _ => Guard::ALL,
            };
            demands.add(effect, guard);
        }
        for (node, _) in graph.nodes.iter().zip(uses).filter(|(node, uses)| node.kind == Kind::Phi && **uses > 0) {
            demands.add(node.args[1], graph.scopes[node.scope].entry);
        }
        demands
    }

    fn add(&mut self, value: Value, guard: Guard) {
        let demand = &mut self.demand[value.index()];
        *demand = Some(demand.map_or(guard, |known| self.graph.guards.common(known, guard)));
    }

    /// `guard` if its lanes are all among those of `demand`, else `demand`.
    fn narrowed(&self, demand: Guard, guard: Guard) -> Guard {
        if self.graph.guards.within(guard, demand) { guard } else { demand }
    }

    fn entries(mut self, order: &[Item]) -> Vec<Entry> {
        let mut entries: Vec<Entry> = order.iter().rev().filter_map(|&item| self.visit(item)).collect();
        entries.reverse();
        entries
    }

    fn visit(&mut self, item: Item) -> Option<Entry> {
        let graph = self.graph;
        let guards = &self.graph.guards;
        let value = match item {
            Item::Node(value) => value,
            Item::Enter(scope) => return Some(Entry { item, guard: graph.scopes[scope].entry, in_place: false }),
        };
        let node = &graph[value];
        let demand = self.demand[value.index()]?;
        // A loop is skipped whole or not at all, and no guard can be tested before its mask is known.
        let entry = graph.scopes[node.scope].entry;
        let demand = if node.kind == Kind::Phi { entry } else { self.narrowed(entry, demand) };
        let demand = guards.innermost(demand, |guard| self.ready[guard.0] < self.position[value.index()]);
        let mut guard = demand;
        let mut in_place = false;
        match (node.kind, &node.args[..]) {
            (Kind::Merge(stored), &[mask, new, old]) => {
                in_place = self.demand[old.index()].is_none()
                    && self.position[old.index()] > self.start[node.scope]
                    && old != mask;
                let rest = guards[stored].sibling.filter(|_| guards[stored].parent == demand);
                let under = self.narrowed(demand, stored);
                guard = if in_place { under } else { demand };
                self.add(mask, if guard == stored { guards[stored].parent } else { guard });
                self.add(new, under);
                self.add(old, rest.unwrap_or(demand));
            }
            (Kind::Op(op @ (Op::And | Op::AndNot)), &[a, b]) if !self.fused.contains_key(&value) => {
                // A condition matters only in the lanes that test it.
                let under = |mask| self.guard_of_mask.get(&mask).map(|&guard| self.narrowed(demand, guard));
                let under_a = under(a);
                let under_b = under(b).filter(|_| op == Op::And);
                let a_is_mask = under_a.is_some() && (under_b.is_none() || a < b);
                self.add(a, under_b.filter(|_| !a_is_mask).unwrap_or(demand));
                self.add(b, under_a.filter(|_| a_is_mask).unwrap_or(demand));
            }
            (Kind::Op(op), &[arg]) if op.reads_neighbours() => self.add(arg, Guard::ALL),
            (Kind::Phi, &[first, _]) => self.add(first, demand),
            (_, args) => {
                for &arg in args.iter() {
                    self.add(arg, demand);
                }
            }
        }
        for ancestor in guards.chain(guard) {
            if std::mem::replace(&mut self.masks_demanded[ancestor.0], true) {
                break;
            }
            if self.tested[ancestor.0] {
                self.add(guards[ancestor].mask, guards[ancestor].parent);
            }
        }
        Some(Entry { item, guard, in_place })
    }
}
