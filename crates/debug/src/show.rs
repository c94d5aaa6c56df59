//! Paints a variable of the fragment shaders in place of their colour.

use shadelab_base::{Error, Result, unknown};
use shadelab_cpu::Cpu;
use shadelab_frame::Frame;
use shadelab_glsl::spirv::{Id, Op, Type};
use shadelab_glsl::{Stage, user_name};
use shadelab_vm::{Probe, shown_components};
use std::collections::BTreeMap;

/// A variable to paint: its last value, a vector as red, green and blue, and a scalar as grey.
#[derive(Clone, Debug, PartialEq)]
pub struct Show {
    /// The variable, perhaps with a swizzle, such as `color.a`.
    pub name: String,
    /// The values that are painted black and white.
    pub range: [f32; 2],
}

/// The variables of the fragment shaders that draw the picture, each with its number of components.
pub fn variables(frame: &Frame) -> BTreeMap<String, usize> {
    let mut programs = Vec::from_iter(
        frame.passes.iter().filter(|pass| pass.target.is_none()).flat_map(|pass| &pass.draws).map(|draw| &draw.program),
    );
    programs.sort_by_key(|program| std::sync::Arc::as_ptr(program));
    programs.dedup_by_key(|program| std::sync::Arc::as_ptr(program));
    let mut found = BTreeMap::new();
    for module in
        programs.into_iter().filter_map(|program| program.shader(Stage::Fragment)).map(|shader| &shader.module)
    {
        let code = module.functions.iter().flat_map(|function| function.all_inst_iter());
        let locals = code
            .filter(|instruction| matches!(instruction.class.opcode, Op::Variable | Op::FunctionParameter))
            .filter_map(|local| local.result_id.zip(local.result_type));
        let all: Vec<(Id, Id)> = module
            .globals
            .iter()
            .filter(|global| global.used)
            .map(|global| (global.id, global.kind))
            .chain(locals)
            .collect();
        for (id, kind) in all
            .into_iter()
            .map(|(id, kind)| (id, module.pointee(kind)))
            .filter(|&(id, kind)| !shadelab_vm::is_made_up(module.name(id, None)) && module.size(kind) <= 64)
        {
            let leaves = module.leaves(kind).into_iter().filter_map(|leaf| {
                if let Type::Numeric(numeric) = leaf.kind { Some((leaf.path, numeric.size())) } else { None }
            });
            found.extend(leaves.map(|(path, size)| {
                (user_name(format!("{}{path}", module.name(id, None)).trim_start_matches('.')), size)
            }));
        }
    }
    found
}

impl Show {
    /// Draws the frame with the variable as its colour. Where no shader has it, objects are black.
    pub fn draw(&self, cpu: &mut Cpu, frame: &Frame) -> Result<()> {
        let variables = variables(frame);
        if !variables.iter().any(|(name, &size)| shown_components(&self.name, name, size).is_some()) {
            let (message, names) =
                (unknown("variable", &self.name, variables.keys()), Vec::from_iter(variables.into_keys()).join(", "));
            let hint = message.split("; the choices").next().unwrap_or_default().trim_end_matches('?');
            return Err(Error::input(format!(
                "{hint}{} The fragment shaders have: {names}",
                if hint.contains("did you mean") { "?" } else { "." }
            )));
        }
        if self.range[0] == self.range[1] {
            return Err(Error::input("a range needs two different ends"));
        }
        cpu.draw_probed(frame, &Probe::Show { name: self.name.clone(), range: self.range.map(f32::to_bits) }, None)
    }
}
