//! The probes that name variables: the trace of every assignment, and showing one variable as the colour.
//!
//! They only add readers to the graph. No value is computed differently, so a traced pixel has the bytes
//! of a rendered one.

use super::Lowering;
use super::arithmetic::ir;
use super::variables::{Pointer, Variables};
use crate::ir::DoubleOp;
use crate::ir::Value;
use crate::probe::{Assignment, Event, Probe, Role};
use shadelab_base::Result;
use shadelab_glsl::spirv::{Id, Numeric, Scalar, StorageClass, Type};
use shadelab_glsl::{Varying, user_name};

/// Copying an array with more elements than this is left out of the trace.
const MOST_LEAVES: usize = 32;

impl Lowering<'_> {
    fn names_variables(&self) -> bool {
        matches!(self.request.probe, Probe::Trace | Probe::Show { .. })
    }

    /// What the user calls a variable or parameter; none for one that glslang made up.
    pub(super) fn name_of(&self, id: Id) -> Option<String> {
        Some(user_name(self.module.name(id, None))).filter(|name| !is_made_up(name))
    }

    /// The rest of a pointer's name after one more step.
    pub(super) fn named_step(&self, from: &Pointer, index: Value) -> String {
        match (self.module.kind(from.kind), self.ir.constant(index)) {
            _ if self.request.probe == Probe::None => String::new(),
            (Type::Struct(_), member) => format!("{}.{}", from.path, user_name(self.module.name(from.kind, member))),
            (_, Some(index)) => format!("{}[{index}]", from.path),
            // The trace fills these in.
            (_, None) => format!("{}[]", from.path),
        }
    }

    pub(super) fn note(&mut self, role: Role, name: &str, kind: Id, values: &[Value], indices: &[Value]) {
        let leaves = if self.names_variables() && self.module.size(kind) <= 16 * MOST_LEAVES {
            self.module.leaves(kind)
        } else {
            Vec::new()
        };
        let mut rest = values;
        for leaf in leaves.iter().filter(|_| leaves.len() <= MOST_LEAVES) {
            let Type::Numeric(kind) = *leaf.kind else {
                rest = &rest[1..];
                continue;
            };
            let values = rest.split_off(..kind.size()).expect("a value has its type's size");
            self.note_leaf(
                role,
                format!("{name}{}", user_name(&leaf.path)).trim_start_matches('.'),
                kind,
                values,
                indices,
            );
        }
    }

    pub(super) fn assignment(&self, role: Role, name: &str, kind: Numeric) -> Assignment {
        let signature = self.functions.last().map_or("main", |&id| self.module.name(id, None));
        let function = user_name(signature.split('(').next().unwrap_or_default());
        Assignment {
            role,
            name: name.into(),
            kind,
            line: self.ir.line,
            function,
            depth: self.functions.len().saturating_sub(1),
        }
    }

    fn note_leaf(&mut self, role: Role, name: &str, mut kind: Numeric, values: &[Value], indices: &[Value]) {
        let values = Vec::from_iter(values.iter().map(|&value| {
            self.ir.halves(value).map_or(value, |double| self.ir.compute(DoubleOp::ToFloat, double, double)[0])
        }));
        kind.scalar = if kind.scalar == Scalar::Double { Scalar::Float } else { kind.scalar };
        match &self.request.probe {
            Probe::Trace => {
                let assignment = self.assignment(role, name, kind);
                self.report(Event::Assign(assignment), self.ir.mask(self.guard), &[&values, indices].concat());
            }
            Probe::Show { name: wanted, range } if role != Role::Returned => {
                let Some(components) = shown_components(wanted, name, values.len()) else { return };
                let [low, high] = range.map(f32::from_bits);
                for (cell, component) in Variables::SHOWN.zip(components) {
                    let number = component.map_or(Value::ZERO, |component| match (kind.scalar, values[component]) {
                        (Scalar::Int, value) => ir!(self.ir, FDiv(FSub(SToF(value), low), { high - low })),
                        (Scalar::Uint, value) => ir!(self.ir, FDiv(FSub(UToF(value), low), { high - low })),
                        (Scalar::Bool, value) => ir!(self.ir, And(value, 1f32)),
                        (_, value) => ir!(self.ir, FDiv(FSub(value, low), { high - low })),
                    });
                    self.write_cell(cell, number);
                }
            }
            _ => {}
        }
    }

    pub(super) fn note_store(&mut self, pointer: &Pointer, values: &[Value]) -> Result<()> {
        let Some(name) = self.names_variables().then(|| self.name_of(pointer.named)).flatten() else { return Ok(()) };
        let indices = Vec::from_iter(pointer.indices.iter().map(|index| index.value));
        match &pointer.whole {
            // Writing one component changes the whole vector, which is what is worth seeing.
            Some(whole) => self.load(whole).and_then(|values| self.note_store(whole, &values))?,
            None => self.note(Role::Assigned, &format!("{name}{}", pointer.path), pointer.kind, values, &indices),
        }
        Ok(())
    }

    pub(super) fn note_parameter(&mut self, parameter: Id) -> Result<()> {
        if let Some(name) = self.names_variables().then(|| self.name_of(parameter)).flatten() {
            let values = if self.scalars(parameter).is_empty() {
                self.load(&self.pointer(parameter))?
            } else {
                self.copy_of(parameter)
            };
            self.note(Role::Parameter, &name, self.kind_of(parameter), &values, &[]);
        }
        Ok(())
    }

    /// Notes the stage's inputs or its outputs; and with the inputs, a uniform that is to be shown.
    pub(super) fn note_interface(&mut self, role: Role) -> Result<()> {
        let shader = self.shader;
        let is_wanted = self.names_variables();
        let varyings: &[Varying] = if role == Role::Input { &shader.inputs } else { &shader.outputs };
        for varying in varyings.iter().filter(|varying| {
            is_wanted && varying.used && (varying.built_in.is_none() || varying.kind.size() > 1 || role == Role::Input)
        }) {
            let values = Vec::from_iter(
                (0..varying.kind.size())
                    .map(|component| self.read_scalar(varying.variable, varying.offset + component)),
            );
            self.note_leaf(role, &varying.name, varying.kind, &values, &[]);
        }
        if role == Role::Input && matches!(self.request.probe, Probe::Show { .. }) {
            for global in shader
                .module
                .globals
                .iter()
                .filter(|global| matches!(global.class, StorageClass::Uniform | StorageClass::UniformConstant))
            {
                let values = self.load(&self.pointer(global.id))?;
                self.note(role, &self.name_of(global.id).unwrap_or_default(), global.kind, &values, &[]);
            }
        }
        Ok(())
    }
}

/// Whether a variable of that name is one of glslang's own temporaries.
pub fn is_made_up(name: &str) -> bool {
    matches!(name, "param" | "indexable" | "arg")
}

/// Which components of a variable make red, green and blue, if `wanted` is its name or a swizzle of it.
pub fn shown_components(wanted: &str, name: &str, size: usize) -> Option<[Option<usize>; 3]> {
    let component = |letter| {
        ["xyzw", "rgba", "stpq"].iter().find_map(|letters| letters.find(letter)).filter(|&component| component < size)
    };
    let components: Vec<usize> = match wanted.strip_prefix(name)? {
        "" => (0..size).collect(),
        rest => rest
            .strip_prefix('.')
            .filter(|swizzle| !swizzle.is_empty())?
            .chars()
            .map(component)
            .collect::<Option<_>>()?,
    };
    Some([0, 1, 2].map(|channel| components.get(if components.len() == 1 { 0 } else { channel }).copied()))
}
