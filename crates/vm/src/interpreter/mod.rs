//! An evaluator of the IR: it covers the graph with SIMD kernels, and runs those one after the other on a batch.
//!
//! Dispatching a kernel costs about as much as running it on a hundred lanes, so batches are wide, and common runs
//! of operations are fused into one.

mod allocate;
mod doubles;
mod fuse;
mod kernels;
mod machine;
mod routine;
mod schedule;

pub use kernels::Operand;
pub use machine::{Bindings, Lanes, Listener, Machine};
pub use routine::Routine;

use crate::lower::{Lowered, lower};
use crate::request::Request;
use shadelab_base::Result;
use shadelab_glsl::Program;

impl Routine {
    pub fn compile(program: &Program, request: &Request) -> Result<Self> {
        shadelab_glsl::with_deep_stack(|| {
            let shader = program.shader(request.stage).expect("the program has the stage");
            let Lowered { mut graph, discards, events, memory } = lower(program, shader, request)?;
            let fused = if request.optimize { fuse::run(&mut graph) } else { fuse::Fused::default() };
            let schedule = schedule::run(&graph, &fused, request.optimize);
            let mut routine = allocate::run(&graph, &fused, &schedule);
            routine.discarded = routine.outputs.pop().filter(|_| discards);
            Ok(Self { events, memory, map: shader.map.clone(), ..routine })
        })
    }
}
