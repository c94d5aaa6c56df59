//! Variables. Each scalar is a *cell* that holds the IR value last stored in it, so most never touch memory.
//! Only a large array that is indexed by a varying value, and holds varying values, lives in memory.

use super::cells::Cells;
use super::{ById, Lowering, Meaning};
use crate::ir::{Kind, Op, Rate, Value};
use crate::request::Slot;
use rustc_hash::FxHashSet;
use shadelab_base::{Result, limits};
use shadelab_glsl::spirv::{self, Function, Id, Scalar, StorageClass, Type};
use shadelab_glsl::{Stage, Storage};

/// Up to this many elements, choosing among them all is faster than memory.
const MOST_CHOICES: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Pointer {
    pub variable: Id,
    /// The type that it points to.
    pub kind: Id,
    /// Its first scalar in the variable, with the indices that vary taken as 0.
    pub offset: usize,
    pub indices: Vec<Index>,
    /// For probes: the variable or parameter that the shader calls it by, the rest of its name, and the
    /// vector that it is a component of.
    pub named: Id,
    pub path: String,
    pub whole: Option<Box<Pointer>>,
}

/// An index that is not constant. It is known to be in range.
#[derive(Clone, Copy, Debug)]
pub(super) struct Index {
    pub value: Value,
    stride: usize,
    length: usize,
}

#[derive(Clone, Copy)]
enum Home {
    /// Only what the shader writes to `may_move` to memory.
    Cells {
        start: usize,
        may_move: bool,
    },
    Memory(usize),
}

pub(super) struct Variables {
    pub cells: Cells,
    /// The homes of variables, and of the results of functions and phis.
    homes: ById<Home>,
    pub in_memory: FxHashSet<Id>,
    pub found_more_for_memory: bool,
    /// Words of memory in use.
    pub memory: usize,
}

impl Variables {
    /// The cell with the mask of discarded lanes.
    pub const DISCARDED: usize = 0;
    /// The cells with the colour of the variable that is shown.
    pub const SHOWN: std::ops::Range<usize> = 1..4;

    pub fn new(in_memory: FxHashSet<Id>) -> Self {
        let mut cells = Cells::default();
        cells.add(&[Value::ZERO; Self::SHOWN.end]);
        Self { cells, homes: ById::default(), in_memory, found_more_for_memory: false, memory: 0 }
    }

    pub fn has(&self, id: Id) -> bool {
        self.homes.contains_key(&id)
    }

    fn add(&mut self, id: Id, values: Vec<Value>, may_move: bool) {
        if self.in_memory.contains(&id) {
            self.homes.insert(id, Home::Memory(self.memory));
            self.memory += values.len();
        } else {
            self.homes.insert(id, Home::Cells { start: self.cells.add(&values), may_move });
        }
    }
}

fn locals(function: &Function) -> impl Iterator<Item = (Id, Id)> {
    let code = function.blocks.iter().take(1).flat_map(|block| &block.instructions);
    code.filter(|instruction| instruction.class.opcode == spirv::Op::Variable)
        .filter_map(|local| local.result_id.zip(local.result_type))
}

/// The line that first mentions a local variable. SPIR-V does not keep the one that declares it.
fn first_use(function: &Function, variable: Id) -> u32 {
    let before = function
        .all_inst_iter()
        .take_while(|instruction| !instruction.operands.contains(&spirv::Operand::IdRef(variable)));
    before
        .filter(|instruction| instruction.class.opcode == spirv::Op::Line)
        .last()
        .map_or(0, |line| spirv::word(line, 1))
}

impl Lowering<'_> {
    pub(super) fn declare_variables(&mut self) -> Result<()> {
        let module = self.module;
        let mut words = 0usize;
        let mut count = |kind| {
            words = words.saturating_add(module.size(kind));
            limits::SHADER_WORDS.check(words)
        };
        for global in &module.globals {
            let is_written = matches!(global.class, StorageClass::Private | StorageClass::Output);
            let values = match global.class {
                StorageClass::Input => self.inputs(global.id, global.kind),
                _ if is_written => count(global.kind).map(|()| self.zeros(global.kind))?,
                _ => self
                    .program
                    .interface
                    .storage(self.shader.stage, global.id)
                    .iter()
                    .map(|&storage| self.uniform(storage))
                    .collect(),
            };
            // The invocations of a control shader pass their outputs on in cells.
            let is_shared = self.shader.stage == Stage::TessControl && global.class == StorageClass::Output;
            self.declare(global.id, global.kind, values, is_written && !is_shared);
        }
        for function in &module.functions {
            for (id, kind) in locals(function) {
                count(module.pointee(kind))
                    .map_err(|error| error.at(self.shader.map.place(first_use(function, id))))?;
                let zeros = self.zeros(module.pointee(kind));
                self.declare(id, module.pointee(kind), zeros, true);
            }
            let code = function.blocks.iter().flat_map(|block| &block.instructions);
            for result in
                function.def.iter().chain(code.filter(|instruction| instruction.class.opcode == spirv::Op::Phi))
            {
                let (id, kind) = result.result_id.zip(result.result_type).expect("a function and a phi have results");
                count(kind)?;
                let unread_pair = self.ir.pair([Value::UNREAD; 2]);
                let unread = |scalar| if scalar == Scalar::Double { unread_pair } else { Value::UNREAD };
                self.variables.add(id, self.scalar_kinds(kind).into_iter().map(unread).collect(), true);
            }
        }
        self.start_globals(StorageClass::Output)?;
        // A colour starts as opaque black.
        for output in
            self.shader.outputs.iter().filter(|output| self.shader.stage == Stage::Fragment && output.kind.rows == 4)
        {
            let one = self.ir.float(1.0);
            self.write_scalar(output.variable, output.offset + 3, one);
        }
        Ok(())
    }

    fn start_globals(&mut self, class: StorageClass) -> Result<()> {
        for global in self.module.globals.iter().filter(|global| global.class == class) {
            self.restart_local(global.id);
            if let Some(initializer) = global.initializer {
                self.store(&self.pointer(global.id), &self.copy_of(initializer), None)?;
            }
        }
        Ok(())
    }

    pub(super) fn start_private_globals(&mut self) -> Result<()> {
        self.start_globals(StorageClass::Private)
    }

    /// The cells of all the stage's outputs.
    pub(super) fn output_cells(&self) -> Vec<usize> {
        let mut cells = Vec::new();
        for global in self.module.globals.iter().filter(|global| global.class == StorageClass::Output) {
            if let Home::Cells { start, .. } = self.variables.homes[&global.id] {
                cells.extend(start..start + self.module.size(global.kind));
            }
        }
        cells
    }

    fn declare(&mut self, variable: Id, kind: Id, values: Vec<Value>, may_move: bool) {
        if may_move && self.checks() && !self.shader.starts_at_zero {
            self.variables.add(self.shadow_of(variable), vec![Value::ZERO; values.len()], true);
        }
        self.variables.add(variable, values, may_move);
        self.meanings[variable as usize] = Meaning::Pointer(Pointer {
            variable,
            kind,
            offset: 0,
            indices: Vec::new(),
            named: variable,
            path: String::new(),
            whole: None,
        });
    }

    fn inputs(&mut self, variable: Id, kind: Id) -> Vec<Value> {
        let mut values = vec![Value::ZERO; self.module.size(kind)];
        for (varying, input) in self.shader.inputs.iter().enumerate().filter(|(_, input)| input.variable == variable) {
            let stride = input.vertex_stride.unwrap_or(values.len());
            for (vertex, values) in values.chunks_mut(stride).enumerate() {
                for component in 0..input.kind.size() {
                    values[input.offset + component] =
                        self.ir.pure(Kind::Input(Slot { varying, vertex, component }), &[]);
                }
            }
        }
        values
    }

    fn uniform(&mut self, storage: Storage) -> Value {
        match storage {
            Storage::Sampler(sampler) => self.ir.bits(sampler as u32),
            Storage::Word { block, word, scalar } => {
                let value = self.ir.pure(Kind::Uniform { block, word }, &[]);
                if scalar == Scalar::Bool { self.ir.op(Op::ULt, &[Value::ZERO, value]) } else { value }
            }
        }
    }

    fn clear_memory(&mut self, variable: Id, kind: Id) {
        for id in [variable, self.shadow_of(variable)] {
            if let Some(&Home::Memory(start)) = self.variables.homes.get(&id) {
                self.ir.effect(Kind::Clear(start, self.module.size(kind)), &[]);
            }
        }
    }

    /// Starts a function's local variables.
    pub(super) fn enter_locals(&mut self, function: &Function) -> Result<()> {
        for (id, kind) in locals(function) {
            self.clear_memory(id, self.module.pointee(kind));
        }
        let code = function.blocks.iter().take(1).flat_map(|block| &block.instructions);
        for local in
            code.filter(|instruction| instruction.class.opcode == spirv::Op::Variable && instruction.operands.len() > 1)
        {
            self.store(&self.pointer(local.result_id.unwrap_or(0)), &self.copy_of(spirv::word(local, 1)), None)?;
        }
        Ok(())
    }

    /// Makes a local zero and unwritten again. No guard is needed: lanes that are elsewhere cannot see it.
    pub(super) fn restart_local(&mut self, id: Id) {
        let Pointer { variable, kind, .. } = self.pointer(id);
        self.clear_memory(variable, kind);
        self.reset(variable, kind);
        self.reset(self.shadow_of(variable), kind);
    }

    /// Forgets a function's local variables, so that no loop round its call carries them.
    pub(super) fn leave_locals(&mut self, function: &Function) {
        for (id, kind) in locals(function) {
            for id in [id, self.shadow_of(id)] {
                self.reset(id, self.module.pointee(kind));
            }
        }
    }

    fn reset(&mut self, id: Id, kind: Id) {
        if let Some(&Home::Cells { start, .. }) = self.variables.homes.get(&id) {
            for cell in start..start + self.module.size(kind) {
                self.variables.cells.reset(cell);
            }
        }
    }

    /// Gives a function or a phi its result in the lanes at hand.
    pub(super) fn give_result(&mut self, id: Id, values: &[Value]) {
        for (offset, &value) in values.iter().enumerate() {
            self.write_scalar(id, offset, value);
        }
    }

    pub(super) fn take_result(&mut self, id: Id, kind: Id) -> Vec<Value> {
        let values = (0..self.module.size(kind)).map(|offset| self.read_scalar(id, offset)).collect();
        self.reset(id, kind);
        values
    }

    pub(super) fn read_cell(&mut self, cell: usize) -> Value {
        self.ir.seen_by(self.guard, self.variables.cells[cell])
    }

    pub(super) fn write_cell(&mut self, cell: usize, value: Value) {
        let merged = self.ir.merge(self.guard, value, self.variables.cells[cell]);
        self.variables.cells.set(cell, merged);
    }

    pub(super) fn read_scalar(&mut self, variable: Id, offset: usize) -> Value {
        self.read(variable, offset, &[])
    }

    pub(super) fn write_scalar(&mut self, variable: Id, offset: usize, value: Value) {
        self.write(variable, offset, &[], value);
    }

    /// An index, made to lie in `0..length`.
    pub(super) fn index_within(&mut self, index: Value, length: usize) -> Value {
        self.check_index(index, length);
        let last = self.ir.bits(length as u32 - 1);
        let positive = self.ir.op(Op::SMax, &[index, Value::ZERO]);
        self.ir.op(Op::SMin, &[positive, last])
    }

    pub(super) fn step_into(&mut self, mut pointer: Pointer, index: Value) -> Pointer {
        let size = self.module.size(pointer.kind);
        let is_struct = matches!(self.module.kind(pointer.kind), Type::Struct(_));
        let stride = self.module.size(self.part(pointer.kind, 0).0);
        let value = if is_struct { index } else { self.index_within(index, size / stride) };
        let (kind, offset) = self.part(pointer.kind, self.ir.constant(value).unwrap_or(0) as usize);
        let is_component =
            self.request.probe != crate::Probe::None && stride == 1 && self.module.numeric(pointer.kind).is_some();
        pointer.whole = is_component.then(|| Box::new(pointer.clone()));
        pointer.path = self.named_step(&pointer, value);
        if self.ir.constant(value).is_none() {
            pointer.indices.push(Index { value, stride, length: size / stride });
        }
        Pointer { kind, offset: pointer.offset + offset, ..pointer }
    }

    /// `choices[index]`
    pub(super) fn pick(&mut self, index: Value, choices: &[Value]) -> Value {
        let is_fixed = |value: Value| self.ir.graph[value].rate != Rate::Varying;
        if choices.iter().all(|&choice| is_fixed(choice)) && !is_fixed(index) && choices.len() > 2 {
            return self.ir.pure(Kind::Lookup, &[&[index], choices].concat());
        }
        choices.iter().zip(0..).skip(1).fold(choices[0], |so_far, (&choice, position)| {
            let chosen = self.is_at(index, position);
            self.ir.op(Op::Select, &[chosen, choice, so_far])
        })
    }

    fn is_at(&mut self, index: Value, position: usize) -> Value {
        let position = self.ir.bits(position as u32);
        self.ir.op(Op::IEq, &[index, position])
    }

    fn address(&mut self, start: usize, indices: &[Index]) -> Value {
        let start = self.ir.bits(start as u32);
        indices.iter().fold(start, |address, index| {
            let stride = self.ir.bits(index.stride as u32);
            let step = self.ir.op(Op::IMul, &[index.value, stride]);
            self.ir.op(Op::IAdd, &[address, step])
        })
    }

    fn move_to_memory(&mut self, variable: Id) {
        self.variables.found_more_for_memory = true;
        self.variables.in_memory.insert(variable);
    }

    fn read(&mut self, variable: Id, offset: usize, indices: &[Index]) -> Value {
        match (self.variables.homes[&variable], indices) {
            (Home::Memory(start), _) => {
                let address = self.address(start + offset, indices);
                self.ir.pinned(Kind::Load, &[address])
            }
            (Home::Cells { start, .. }, []) => self.read_cell(start + offset),
            (Home::Cells { may_move, .. }, [index, inner @ ..]) => {
                let choices: Vec<Value> = (0..index.length)
                    .map(|position| self.read(variable, offset + position * index.stride, inner))
                    .collect();
                self.steps += choices.len() / 4;
                if may_move
                    && choices.len() > MOST_CHOICES
                    && choices.iter().any(|&choice| self.ir.graph[choice].rate == Rate::Varying)
                {
                    self.move_to_memory(variable);
                    return index.value;
                }
                self.pick(index.value, &choices)
            }
        }
    }

    fn write(&mut self, variable: Id, offset: usize, indices: &[Index], value: Value) {
        match (self.variables.homes[&variable], indices) {
            (Home::Memory(start), _) => {
                let address = self.address(start + offset, indices);
                self.ir.effect(Kind::Store(self.guard), &[self.ir.mask(self.guard), address, value]);
            }
            (Home::Cells { start, .. }, []) => self.write_cell(start + offset, value),
            (Home::Cells { may_move: true, .. }, [index, ..]) if index.length > MOST_CHOICES => {
                self.move_to_memory(variable)
            }
            (_, [index, inner @ ..]) => {
                for position in 0..index.length {
                    let outer = self.guard;
                    let chosen = self.is_at(index.value, position);
                    if let [Some(guard), _] = self.ir.split(outer, chosen) {
                        self.guard = guard;
                        self.write(variable, offset + position * index.stride, inner, value);
                        self.guard = outer;
                    }
                }
            }
        }
    }

    pub(super) fn load(&mut self, pointer: &Pointer) -> Result<Vec<Value>> {
        let scalars = pointer.offset..pointer.offset + self.module.size(pointer.kind);
        scalars.map(|offset| self.spend(0).map(|()| self.read(pointer.variable, offset, &pointer.indices))).collect()
    }

    pub(super) fn store(&mut self, pointer: &Pointer, values: &[Value], source: Option<Id>) -> Result<()> {
        self.spend(values.len() / 4)?;
        if self.variables.in_memory.contains(&pointer.variable)
            && values.iter().any(|&value| self.ir.halves(value).is_some())
        {
            return Err(super::unsupported("indexing a long array of doubles by a value that is not constant"));
        }
        self.write_all(pointer, values);
        self.mark_written(pointer, source);
        self.note_store(pointer, values)
    }

    pub(super) fn write_all(&mut self, pointer: &Pointer, values: &[Value]) {
        for (&value, offset) in values.iter().zip(pointer.offset..) {
            self.write(pointer.variable, offset, &pointer.indices, value);
        }
    }
}
