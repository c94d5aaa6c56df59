//! Lowers SPIR-V to the IR by running it symbolically: calls are inlined, vectors and structs fall apart
//! into scalars, variables become the values last stored in them, and branches become guards.

mod arithmetic;
mod cells;
mod check;
mod flow;
mod library;
mod patch;
mod textures;
mod trace;
mod variables;
mod words;

pub use trace::{is_made_up, shown_components};

use crate::ir::{Builder, Graph, Guard, Kind, Value};
use crate::probe::{Event, Probe, Role};
use crate::request::{Request, Slot};
use rustc_hash::{FxHashMap, FxHashSet};
use shadelab_base::{Error, ErrorKind, Result, limits};
use shadelab_glsl::spirv::{Id, Instruction, Module, Op, Scalar, Type, word, words};
use shadelab_glsl::{Program, Shader, Stage};
use variables::{Pointer, Variables};

pub(crate) struct Lowered {
    /// Its outputs are those requested, and then the mask of discarded lanes.
    pub graph: Graph,
    pub discards: bool,
    pub events: Vec<Event>,
    pub memory: usize,
}

/// What an id stands for.
#[derive(Clone, Default)]
enum Meaning {
    #[default]
    Unset,
    Scalars(Id, Vec<Value>),
    Pointer(Pointer),
}

struct Lowering<'a> {
    program: &'a Program,
    shader: &'a Shader,
    module: &'a Module,
    request: &'a Request,
    ir: Builder,
    /// The lanes that run the instruction at hand.
    guard: Guard,
    meanings: Vec<Meaning>,
    variables: Variables,
    flow: flow::Knowledge<'a>,
    phases: patch::Phases,
    events: Vec<Event>,
    /// The functions that are being inlined, from `main` inwards.
    functions: Vec<Id>,
    taints: ById<check::Taint>,
    /// How many instructions have been lowered.
    steps: usize,
}

pub(crate) fn lower(program: &Program, shader: &Shader, request: &Request) -> Result<Lowered> {
    // Only lowering shows which arrays need memory, so it starts again when it finds more.
    let mut in_memory = FxHashSet::default();
    loop {
        let mut lowering = Lowering {
            program,
            shader,
            module: &shader.module,
            request,
            ir: Builder::new(request.optimize),
            guard: Guard::ALL,
            meanings: vec![Meaning::Unset; shader.module.bound],
            variables: Variables::new(in_memory),
            flow: flow::Knowledge::new(&shader.module.functions),
            phases: patch::Phases::default(),
            events: Vec::new(),
            functions: Vec::new(),
            taints: ById::default(),
            steps: 0,
        };
        let discarded = lowering.shader().map_err(|error| error.at(shader.map.place(lowering.ir.line)))?;
        if !lowering.variables.found_more_for_memory {
            let graph = lowering.ir.graph;
            let memory = lowering.variables.memory;
            return Ok(Lowered { graph, discards: discarded != Value::ZERO, events: lowering.events, memory });
        }
        in_memory = lowering.variables.in_memory;
    }
}

fn unsupported(what: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Unsupported, format!("the cpu back end does not support {what}"))
}

impl<'a> Lowering<'a> {
    /// Lowers the whole shader. Returns the mask of discarded lanes.
    fn shader(&mut self) -> Result<Value> {
        for (&id, (kind, scalars)) in self.module.constants.iter().collect::<std::collections::BTreeMap<_, _>>() {
            let values = self
                .scalar_kinds(*kind)
                .into_iter()
                .zip(scalars)
                .map(|(scalar, &bits)| self.constant(scalar, bits))
                .collect();
            self.meanings[id as usize] = Meaning::Scalars(*kind, values);
        }
        self.ir.origins = (self.request.probe == Probe::Check { thorough: true }).then(Default::default);
        self.declare_variables()?;
        self.note_interface(Role::Input)?;
        if self.shader.stage == Stage::TessControl {
            self.run_patch()?;
        } else {
            self.start_private_globals()?;
            self.call(self.module.entry, &[])?;
        }
        self.note_interface(Role::Output)?;
        self.ir.graph.outputs = self.outputs();
        self.guard = Guard::ALL;
        let discarded = self.read_cell(Variables::DISCARDED);
        self.ir.graph.outputs.push(discarded);
        Ok(discarded)
    }

    fn constant(&mut self, scalar: Scalar, bits: u64) -> Value {
        match scalar {
            Scalar::Double => self.ir.double(bits),
            Scalar::Bool => self.ir.bits((bits as u32).wrapping_neg()),
            _ => self.ir.bits(bits as u32),
        }
    }

    /// What each scalar of a type is.
    fn scalar_kinds(&self, kind: Id) -> Vec<Scalar> {
        let scalars = |leaf: &shadelab_glsl::spirv::Leaf| match leaf.kind {
            Type::Numeric(numeric) => std::iter::repeat_n(numeric.scalar, numeric.size()),
            _ => std::iter::repeat_n(Scalar::Uint, 1),
        };
        self.module.leaves(kind).iter().flat_map(scalars).collect()
    }

    fn outputs(&mut self) -> Vec<Value> {
        let request = self.request;
        let output = |slot: &Slot| {
            let varying = &self.shader.outputs[slot.varying];
            match (&request.probe, varying.built_in, Variables::SHOWN.clone().nth(slot.component)) {
                (Probe::Show { .. }, None, Some(cell)) => self.read_cell(cell),
                (Probe::Show { .. }, None, None) => self.ir.float(1.0),
                _ => {
                    let vertex = slot.vertex * varying.vertex_stride.unwrap_or(0);
                    self.read_scalar(varying.variable, vertex + varying.offset + slot.component)
                }
            }
        };
        let outputs = Vec::from_iter(request.outputs.iter().map(output));
        self.check_outputs(&outputs);
        outputs
    }

    fn scalars(&self, id: Id) -> &[Value] {
        if let Meaning::Scalars(_, values) = &self.meanings[id as usize] { values } else { &[] }
    }

    fn copy_of(&self, id: Id) -> Vec<Value> {
        self.scalars(id).to_vec()
    }

    fn is_double(&self, kind: Id) -> bool {
        self.module.numeric(kind).is_some_and(|numeric| numeric.scalar == Scalar::Double)
    }

    fn kind_of(&self, id: Id) -> Id {
        match &self.meanings[id as usize] {
            Meaning::Scalars(kind, _) => *kind,
            Meaning::Pointer(pointer) => pointer.kind,
            Meaning::Unset => unreachable!("SPIR-V defines an id before its use"),
        }
    }

    fn pointer(&self, id: Id) -> Pointer {
        let Meaning::Pointer(pointer) = &self.meanings[id as usize] else { unreachable!("SPIR-V is typed") };
        pointer.clone()
    }

    /// Tells the listener of `event` in the lanes of `mask`, which are among the guard's.
    fn report(&mut self, event: Event, mask: Value, values: &[Value]) {
        self.ir.effect(Kind::Report(self.guard, self.events.len()), &[&[mask], values].concat());
        self.events.push(event);
    }

    /// Lowers an instruction that does not end a block.
    fn instruction(&mut self, instruction: &Instruction) -> Result<()> {
        let first = word(instruction, 0);
        let second = word(instruction, 1);
        let kind = instruction.result_type.unwrap_or(0);
        self.spend(1 + instruction.result_type.map_or(0, |kind| self.module.size(kind) / 4))?;
        let mut values = match instruction.class.opcode {
            Op::Line => {
                self.ir.line = second;
                return Ok(());
            }
            Op::NoLine | Op::SelectionMerge | Op::LoopMerge | Op::Variable => return Ok(()),
            Op::AccessChain | Op::InBoundsAccessChain => {
                let pointer = words(instruction, 1).fold(self.pointer(first), |pointer, index| {
                    self.check_written(index);
                    self.step_into(pointer, self.scalars(index)[0])
                });
                self.meanings[instruction.result_id.unwrap_or(0) as usize] = Meaning::Pointer(pointer);
                return Ok(());
            }
            Op::LifetimeStart => {
                self.restart_local(first);
                return Ok(());
            }
            Op::Store => return self.store(&self.pointer(first), &self.copy_of(second), Some(second)),
            Op::ControlBarrier => {
                self.barrier();
                return Ok(());
            }
            // Only stream 0 is drawn.
            Op::EmitStreamVertex | Op::EndStreamPrimitive if self.scalars(first)[0] != Value::ZERO => return Ok(()),
            Op::MemoryBarrier => return Ok(()),
            Op::EmitVertex | Op::EmitStreamVertex => {
                let outputs = self.outputs();
                self.report(Event::Vertex, self.ir.mask(self.guard), &outputs);
                return Ok(());
            }
            Op::EndPrimitive | Op::EndStreamPrimitive => {
                self.report(Event::EndPrimitive, self.ir.mask(self.guard), &[]);
                return Ok(());
            }
            Op::Load => {
                self.taint_load(instruction.result_id.unwrap_or(0), &self.pointer(first))?;
                self.load(&self.pointer(first))?
            }
            Op::Phi => self.take_result(instruction.result_id.unwrap_or(0), kind),
            Op::FunctionCall => self.call(first, &Vec::from_iter(words(instruction, 1)))?,
            Op::Undef => self.zeros(kind),
            Op::VectorExtractDynamic => {
                let choices = self.copy_of(first);
                let index = self.index_within(self.scalars(second)[0], choices.len());
                vec![self.pick(index, &choices)]
            }
            opcode => match self.moved(instruction, &|id| self.copy_of(id)) {
                Some(values) => {
                    self.taint_moved(instruction);
                    values
                }
                None => {
                    self.check_operation(instruction)?;
                    match opcode {
                        Op::ExtInst => self.library_call(instruction)?,
                        _ if textures::is_texture(opcode) => self.texture(instruction),
                        _ => self.arithmetic(instruction)?,
                    }
                }
            },
        };
        if self.is_double(kind) {
            for value in &mut values {
                let halves = self.ir.widened(*value);
                *value = self.ir.pair(halves);
            }
        }
        self.meanings[instruction.result_id.unwrap_or(0) as usize] = Meaning::Scalars(kind, values);
        Ok(())
    }

    /// The result of an instruction that only moves scalars about, given those of its operands.
    fn moved(&self, instruction: &Instruction, scalars: &dyn Fn(Id) -> Vec<Value>) -> Option<Vec<Value>> {
        let first = word(instruction, 0);
        let second = word(instruction, 1);
        let kind = instruction.result_type?;
        Some(match instruction.class.opcode {
            Op::CopyObject | Op::Image => scalars(first),
            Op::CompositeConstruct => words(instruction, 0).flat_map(scalars).collect(),
            Op::CompositeExtract => scalars(first)[self.offset_of(self.kind_of(first), words(instruction, 1))..]
                [..self.module.size(kind)]
                .to_vec(),
            Op::CompositeInsert => {
                let mut whole = scalars(second);
                let part = scalars(first);
                whole[self.offset_of(kind, words(instruction, 2))..][..part.len()].copy_from_slice(&part);
                whole
            }
            Op::VectorShuffle => {
                let both = [scalars(first), scalars(second)].concat();
                words(instruction, 2).map(|index| both.get(index as usize).copied().unwrap_or(Value::ZERO)).collect()
            }
            _ => return None,
        })
    }

    fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        limits::SHADER_STEPS.check(self.steps)
    }

    fn zeros(&mut self, kind: Id) -> Vec<Value> {
        self.scalar_kinds(kind).into_iter().map(|scalar| self.constant(scalar, 0)).collect()
    }

    /// Part `index` of a composite type: its type, and its first scalar.
    fn part(&self, kind: Id, index: usize) -> (Id, usize) {
        match self.module.kind(kind) {
            Type::Struct(members) => {
                (members[index], members[..index].iter().map(|&member| self.module.size(member)).sum())
            }
            _ => (self.module.element(kind), index * self.module.size(self.module.element(kind))),
        }
    }

    fn offset_of(&self, kind: Id, path: impl Iterator<Item = u32>) -> usize {
        let step = |(kind, offset), index: u32| {
            let (part, start) = self.part(kind, index as usize);
            (part, offset + start)
        };
        path.fold((kind, 0), step).1
    }
}

type ById<T> = FxHashMap<Id, T>;
