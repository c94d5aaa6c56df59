//! Covers runs of operations with fused kernels, the largest that fits first.

use super::kernels::{PATTERNS, Pattern};
use crate::ir::{Graph, Kind, Op, Rate, Value};
use rustc_hash::FxHashMap;

/// The kernel that computes each node that stands for several operations. Such a node's arguments have become the
/// kernel's operands.
pub(super) type Fused = FxHashMap<Value, usize>;

/// A pattern laid over the graph.
#[derive(Clone, Default)]
struct Cover {
    operands: [Option<Value>; 8],
    /// The operations under it, each with the one that reads it and as which argument.
    edges: Vec<(Value, (Value, usize))>,
}

fn size(pattern: &Pattern) -> usize {
    if let Pattern::Op(_, args) = pattern { 1 + args.iter().map(size).sum::<usize>() } else { 0 }
}

/// Whether computing it again inside a kernel costs no more loads than reading its result would.
fn is_free(graph: &Graph, value: Value) -> bool {
    graph[value].kind == Kind::Op(Op::FSub) && graph[value].args.iter().any(|&arg| graph[arg].rate != Rate::Varying)
}

pub(super) fn run(graph: &mut Graph) -> Fused {
    let mut fused = Fused::default();
    let mut candidates: FxHashMap<Op, Vec<usize>> = FxHashMap::default();
    for (kernel, pattern) in PATTERNS.iter().enumerate().filter(|(_, pattern)| size(pattern) > 1) {
        let Pattern::Op(root, _) = pattern else { continue };
        candidates.entry(*root).or_default().push(kernel);
    }
    for kernels in candidates.values_mut() {
        kernels.sort_by_key(|&kernel| std::cmp::Reverse(size(&PATTERNS[kernel])));
    }
    let mut uses = graph.uses();
    for root in (0..graph.nodes.len() as u32).rev().map(Value) {
        let (Kind::Op(op), Rate::Varying, 1..) = (graph[root].kind, graph[root].rate, uses[root.index()]) else {
            continue;
        };
        // What is fused must not be needed elsewhere too, or it would be computed twice.
        let exclusive = |cover: &Cover| {
            let readers = |value| cover.edges.iter().filter(|edge| edge.0 == value).count() as u32;
            let is_inner = |value: Value| {
                (readers(value) == uses[value.index()] || is_free(graph, value))
                    && graph[value].scope == graph[root].scope
            };
            cover.edges.iter().all(|&(value, _)| value == root || is_inner(value))
        };
        let fit = |&kernel: &usize| {
            Some((
                kernel,
                covers(graph, &PATTERNS[kernel], root, (root, 0), Cover::default()).into_iter().find(exclusive)?,
            ))
        };
        if let Some((kernel, cover)) = candidates.get(&op).and_then(|kernels| kernels.iter().find_map(fit)) {
            for &(value, _) in cover.edges.iter().filter(|edge| edge.0 != root) {
                uses[value.index()] -= 1;
                // If it stays, its operands have this kernel as one more reader.
                for arg in graph[value].args.iter().filter(|_| is_free(graph, value)) {
                    uses[arg.index()] += 1;
                }
            }
            graph.nodes[root.index()].args = cover.operands.into_iter().flatten().collect();
            fused.insert(root, kernel);
        }
    }
    fused
}

/// Every way to go on from `cover` with `pattern` over `value`, which `reader` reads.
fn covers(graph: &Graph, pattern: &Pattern, value: Value, reader: (Value, usize), mut cover: Cover) -> Vec<Cover> {
    let node = &graph[value];
    match *pattern {
        Pattern::Operand { index, uniform } => {
            let fits = uniform == (node.rate != Rate::Varying) && *cover.operands[index].get_or_insert(value) == value;
            if fits { vec![cover] } else { Vec::new() }
        }
        Pattern::Op(op, ref parts) if node.kind == Kind::Op(op) && node.rate == Rate::Varying => {
            if !cover.edges.contains(&(value, reader)) {
                cover.edges.push((value, reader));
            }
            let orders: &[[usize; 3]] =
                if op.commutes() && node.args[0] != node.args[1] { &[[0, 1, 2], [1, 0, 2]] } else { &[[0, 1, 2]] };
            let in_order = |order: &[usize; 3]| {
                parts.iter().zip(order).fold(vec![cover.clone()], |so_far, (part, &arg)| {
                    so_far
                        .into_iter()
                        .flat_map(|cover| covers(graph, part, node.args[arg], (value, arg), cover))
                        .collect()
                })
            };
            orders.iter().flat_map(in_order).collect()
        }
        Pattern::Op(..) => Vec::new(),
    }
}
