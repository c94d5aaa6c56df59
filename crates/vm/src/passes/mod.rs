//! From the graph to a routine's steps.

mod allocate;
mod fuse;
mod schedule;

use crate::Routine;
use crate::ir::Graph;

pub(crate) fn run(mut graph: Graph, optimize: bool) -> Routine {
    if optimize {
        fuse::run(&mut graph);
    }
    allocate::run(&graph, &schedule::run(&graph, optimize))
}
