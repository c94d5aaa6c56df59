//! A tessellation control shader, with a lane for each patch.
//!
//! Its invocations run one after the other. `barrier()` may stand only at the top level of `main`, and cuts it into
//! phases. To run a phase, an invocation starts from the top again with the outputs as they were at the start of
//! each earlier phase. That gives its locals the values they had, and costs nothing: equal nodes are shared.

use super::Lowering;
use crate::ir::{Guard, Value};
use shadelab_base::Result;
use shadelab_glsl::spirv::{BuiltIn, ExecutionMode, Op};

#[derive(Default)]
pub(super) struct Phases {
    /// What the outputs hold at the start of each phase, up to the one that is being run.
    starts: Vec<Vec<Value>>,
    barriers_passed: usize,
    /// The outputs, and the number of effects, at the barrier that ends that phase.
    end: Option<(Vec<Value>, usize)>,
}

impl Lowering<'_> {
    pub(super) fn run_patch(&mut self) -> Result<()> {
        let code = self.module.functions.iter().flat_map(|function| function.all_inst_iter());
        let barriers = code.filter(|instruction| instruction.class.opcode == Op::ControlBarrier).count();
        let counter = self.shader.inputs.iter().find(|input| input.built_in == Some(BuiltIn::InvocationId));
        self.phases.starts = vec![self.output_values()];
        for phase in 0..=barriers {
            let start = self.phases.starts[phase].clone();
            for invocation in 0..self.module.mode(ExecutionMode::OutputVertices).unwrap_or(1) {
                self.guard = Guard::ALL;
                self.phases.barriers_passed = 0;
                self.start_private_globals()?;
                self.set_output_values(&self.phases.starts[0].clone());
                if let Some(counter) = counter {
                    let invocation = self.ir.bits(invocation);
                    self.write_scalar(counter.variable, 0, invocation);
                }
                self.call(self.module.entry, &[])?;
                let whole = (self.output_values(), self.ir.graph.effects.len());
                let (outputs, effects) = self.phases.end.take().unwrap_or(whole);
                self.ir.graph.effects.truncate(effects);
                self.phases.starts[phase] = outputs;
            }
            let end = std::mem::replace(&mut self.phases.starts[phase], start);
            self.set_output_values(&end);
            self.phases.starts.push(end);
        }
        self.guard = Guard::ALL;
        Ok(())
    }

    pub(super) fn barrier(&mut self) {
        self.phases.barriers_passed += 1;
        match self.phases.starts.get(self.phases.barriers_passed).cloned() {
            Some(start) => self.set_output_values(&start),
            None if self.phases.end.is_none() => {
                self.phases.end = Some((self.output_values(), self.ir.graph.effects.len()))
            }
            None => {}
        }
    }

    fn output_values(&self) -> Vec<Value> {
        self.output_cells().into_iter().map(|cell| self.variables.cells[cell]).collect()
    }

    fn set_output_values(&mut self, values: &[Value]) {
        for (cell, &value) in self.output_cells().into_iter().zip(values) {
            self.variables.cells.set(cell, value);
        }
    }
}
