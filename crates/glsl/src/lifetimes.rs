//! Says in the SPIR-V where a local starts anew, with `OpLifetimeStart`.

use crate::dialect::FRESH;
use crate::spirv::{Function, Id, Instruction, Op, Operand, word, words};
use rustc_hash::FxHashSet;

fn lifetime_start(variable: Id) -> Instruction {
    Instruction::new(Op::LifetimeStart, None, None, vec![Operand::IdRef(variable), Operand::LiteralBit32(0)])
}

pub(crate) fn mark<'a>(function: &mut Function, name_of: impl Fn(Id) -> &'a str) {
    let stores = function.all_inst_iter().filter(|instruction| instruction.class.opcode == Op::Store);
    let stored = FxHashSet::from_iter(stores.map(|store| word(store, 0)));
    let mut fresh_values = FxHashSet::default();
    for block in &mut function.blocks {
        for instruction in std::mem::take(&mut block.instructions) {
            let result = instruction.result_id.unwrap_or(0);
            match instruction.class.opcode {
                // What `dialect::fresh` added.
                Op::Variable if name_of(result).starts_with(FRESH) => {}
                Op::Load if name_of(word(&instruction, 0)).starts_with(FRESH) => _ = fresh_values.insert(result),
                Op::Store if fresh_values.contains(&word(&instruction, 1)) => {
                    block.instructions.push(lifetime_start(word(&instruction, 0)))
                }
                // glslang passes an `out` parameter in a variable called `param`, into which nothing is copied.
                Op::FunctionCall => {
                    let is_out = |argument: &Id| name_of(*argument) == "param" && !stored.contains(argument);
                    block.instructions.extend(words(&instruction, 1).filter(is_out).map(lifetime_start));
                    block.instructions.push(instruction);
                }
                _ => block.instructions.push(instruction),
            }
        }
    }
}
