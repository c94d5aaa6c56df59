//! Paints a variable of the fragment shaders in place of their colour.

use crate::scope::{Scope, restore_history};
use shadelab_base::{Error, Result, nearest};
use shadelab_cpu::{Cpu, Watch};
use shadelab_frame::{Attachment, Format, Frame, Image, Pass, Target};
use shadelab_glsl::spirv::{Module, Op, Type};
use shadelab_glsl::user_name;
use shadelab_vm::{Probe, shown_components};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A variable with more numbers than this is a table, and not listed.
const LARGEST: usize = 64;

/// A variable to paint: its last value, a vector as red, green and blue, and a scalar as grey.
#[derive(Clone, Debug, PartialEq)]
pub struct Show {
    /// The variable, perhaps with a swizzle, such as `color.a`.
    pub name: String,
    /// The values that are painted black and white.
    pub range: [f32; 2],
}

fn add_variables(module: &Module, found: &mut BTreeMap<String, usize>) {
    let code = module.functions.iter().flat_map(|function| function.all_inst_iter());
    let locals = code.filter(|instruction| matches!(instruction.class.opcode, Op::Variable | Op::FunctionParameter));
    let locals = locals.filter_map(|local| local.result_id.zip(local.result_type));
    let globals = module.globals.iter().filter(|global| global.used).map(|global| (global.id, global.kind));
    for (id, pointer) in globals.chain(locals) {
        let name = module.name(id, None);
        let kind = module.pointee(pointer);
        if shadelab_vm::is_made_up(name) || module.size(kind) > LARGEST {
            continue;
        }
        for leaf in module.leaves(kind) {
            if let Type::Numeric(numeric) = leaf.kind {
                found.insert(user_name(format!("{name}{}", leaf.path).trim_start_matches('.')), numeric.size());
            }
        }
    }
}

/// The variables of some passes' fragment shaders, each with its number of components.
fn variables<'a>(passes: impl IntoIterator<Item = &'a Pass>) -> BTreeMap<String, usize> {
    let mut programs = Vec::from_iter(passes.into_iter().flat_map(|pass| &pass.draws).map(|draw| &draw.program));
    programs.sort_by_key(|program| Arc::as_ptr(program));
    programs.dedup_by_key(|program| Arc::as_ptr(program));
    let mut found = BTreeMap::new();
    for program in programs {
        add_variables(&program.fragment_shader().module, &mut found);
    }
    found
}

/// Gives the watched passes a target that can hold a colour, if theirs cannot.
fn make_room_for_color(scope: &mut Scope) {
    let own = &scope.frame.targets[scope.frame.shown];
    let is_first =
        |pass: &Pass| pass.colors.first().copied().flatten().is_some_and(|it| it.target == scope.frame.shown);
    let mut watched = scope.frame.passes.iter().zip(&scope.watched).filter(|(_, is_watched)| **is_watched);
    if own.format.channels >= 3 && watched.all(|(pass, _)| is_first(pass)) {
        return;
    }
    let target = Target { format: Format::RGBA8, clear: [0.0; 4], history: false, ..own.clone() };
    let frame = scope.frame.to_mut();
    frame.shown = frame.targets.len();
    frame.targets.push(target);
    for (pass, _) in frame.passes.iter_mut().zip(&scope.watched).filter(|(_, is_watched)| **is_watched) {
        pass.colors = vec![Some(Attachment { target: frame.shown, clear: None, ..*pass.first_attachment() })];
    }
}

impl Show {
    fn is_among(&self, variables: &BTreeMap<String, usize>) -> bool {
        variables.iter().any(|(name, &size)| shown_components(&self.name, name, size).is_some())
    }

    fn unknown(&self, frame: &Frame, variables: BTreeMap<String, usize>) -> Error {
        let name = &self.name;
        let mut first_runs = frame.passes.iter().filter(|pass| pass.run == 0);
        if let Some(pass) = first_runs.rfind(|pass| self.is_among(&self::variables([*pass]))) {
            return Error::input(format!(
                "`{name}` is a variable of another pass; show it with `--pass {}`",
                pass.name
            ));
        }
        let hint = nearest(name, variables.keys()).map_or(".".into(), |meant| format!("; did you mean `{meant}`?"));
        let names = Vec::from_iter(variables.into_keys()).join(", ");
        Error::input(format!("unknown variable `{name}`{hint} The fragment shaders have: {names}"))
    }

    /// The picture, or what one pass draws, with the variable as its colour. Where no shader has it, objects are black.
    #[doc(hidden)]
    pub fn draw(&self, cpu: &mut Cpu, frame: &Frame, pass: Option<&str>) -> Result<Image> {
        let mut scope = Scope::new(frame, pass)?;
        let watched = scope.frame.passes.iter().zip(&scope.watched).filter(|(_, is_watched)| **is_watched);
        let variables = variables(watched.map(|(pass, _)| pass));
        if !self.is_among(&variables) {
            return Err(self.unknown(frame, variables));
        }
        if self.range[0] == self.range[1] {
            return Err(Error::input("a range needs two different ends"));
        }
        make_room_for_color(&mut scope);
        let probe = Probe::Show { name: self.name.clone(), range: self.range.map(f32::to_bits) };
        cpu.draw_watched(&scope.frame, Watch { probe: &probe, passes: &scope.watched, observer: None })?;
        let image = scope.read_back(cpu).to_image();
        restore_history(cpu, frame)?;
        Ok(image)
    }
}
