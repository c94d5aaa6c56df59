//! Makes real calls again of those that `dialect::indirect` hid from glslang.

use crate::dialect::DEFINITION;
use crate::spirv::{Function, Id, Instruction, Op, Operand, StorageClass, word};
use rspirv::dr::Module;
use rustc_hash::FxHashMap;

/// A function that an extended instruction stands for.
struct Callee {
    id: Id,
    /// For each parameter that is passed in a variable, that variable's type.
    variables: Vec<Option<Id>>,
}

pub(crate) fn restore(module: &mut Module) -> Result<(), String> {
    let is_ours = |import: &&Instruction| import.operands[0].unwrap_literal_string() == "shadelab";
    let set = module.ext_inst_imports.iter().find(is_ours).and_then(|import| import.result_id);
    let callees = callees(module);
    if callees.is_empty() {
        return Ok(());
    }
    let bound = &mut module.header.as_mut().expect("glslang writes a header").bound;
    for function in &mut module.functions {
        let mut variables = Vec::new();
        for block in &mut function.blocks {
            for mut instruction in std::mem::take(&mut block.instructions) {
                if instruction.class.opcode == Op::ExtInst && Some(word(&instruction, 0)) == set {
                    let callee = &callees[&word(&instruction, 1)];
                    let mut operands = vec![Operand::IdRef(callee.id)];
                    for (argument, kind) in instruction.operands.drain(2..).zip(&callee.variables) {
                        if kind.is_none() {
                            operands.push(argument);
                            continue;
                        }
                        let variable = Operand::IdRef(*bound);
                        let class = vec![Operand::StorageClass(StorageClass::Function)];
                        variables.push(Instruction::new(Op::Variable, *kind, Some(*bound), class));
                        let name = vec![variable.clone(), Operand::LiteralString("param".into())];
                        module.debug_names.push(Instruction::new(Op::Name, None, None, name));
                        block.instructions.push(Instruction::new(
                            Op::Store,
                            None,
                            None,
                            vec![variable.clone(), argument],
                        ));
                        operands.push(variable);
                        *bound += 1;
                    }
                    instruction =
                        Instruction::new(Op::FunctionCall, instruction.result_type, instruction.result_id, operands);
                }
                block.instructions.push(instruction);
            }
        }
        function.blocks[0].instructions.splice(0..0, variables);
    }
    drop_uncalled(module)
}

/// The functions by their instructions' numbers. They get their own names back.
fn callees(module: &mut Module) -> FxHashMap<u32, Callee> {
    let mut numbers = FxHashMap::default();
    for name in module.debug_names.iter_mut().filter(|name| name.class.opcode == Op::Name) {
        let marked = name.operands[1].unwrap_literal_string().strip_prefix(DEFINITION);
        if let Some((number, own)) = marked.and_then(|rest| rest.split_once('_'))
            && let Ok(number) = number.parse::<u32>()
        {
            numbers.insert(word(name, 0), number);
            name.operands[1] = Operand::LiteralString(own.into());
        }
    }
    let pointers = module.types_global_values.iter().filter(|kind| kind.class.opcode == Op::TypePointer);
    let pointers = rustc_hash::FxHashSet::from_iter(pointers.map(|kind| kind.result_id));
    let mut callees = FxHashMap::default();
    for function in &module.functions {
        let Some(id) = function.def_id() else { continue };
        let types = function.parameters.iter().map(|parameter| parameter.result_type);
        let variables = types.map(|kind| kind.filter(|_| pointers.contains(&kind))).collect();
        callees.extend(numbers.get(&id).map(|&number| (number, Callee { id, variables })));
    }
    callees
}

/// Does what glslang does with the calls that it sees: refuses recursion, and drops what `main` does not reach.
fn drop_uncalled(module: &mut Module) -> Result<(), String> {
    fn visit(id: Id, functions: &FxHashMap<Id, &Function>, is_done: &mut FxHashMap<Id, bool>) -> Result<(), String> {
        match is_done.get(&id) {
            Some(true) => return Ok(()),
            Some(false) => return Err("a function calls itself, which GLSL does not allow".into()),
            None => is_done.insert(id, false),
        };
        for call in functions[&id].all_inst_iter().filter(|instruction| instruction.class.opcode == Op::FunctionCall) {
            visit(word(call, 0), functions, is_done)?;
        }
        is_done.insert(id, true);
        Ok(())
    }
    let functions = module.functions.iter().filter_map(|function| Some((function.def_id()?, function))).collect();
    let mut is_done = FxHashMap::default();
    visit(word(&module.entry_points[0], 1), &functions, &mut is_done)?;
    module.functions.retain(|function| function.def_id().is_some_and(|id| is_done.contains_key(&id)));
    Ok(())
}
