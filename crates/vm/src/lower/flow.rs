//! Control flow. Blocks are lowered in an order where every jump but a loop's goes forward, each under the
//! guard of the lanes that arrive at it.

use super::variables::{Pointer, Variables};
use super::{ById, Lowering, Meaning, unsupported};
use crate::ir::{self, Guard, Value};
use crate::probe::{Event, Probe, Role};
use rustc_hash::FxHashSet;
use shadelab_base::Result;
use shadelab_glsl::spirv::{Block, Function, Id, Instruction, Op, word, words};
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

/// A loop with a constant count is unrolled up to these sizes, which makes its counter a constant.
const UNROLLED_STEPS: usize = 60_000;
const UNROLLED_TURNS: usize = 256;
/// Lanes that leave early make a long unrolled loop a deep nest of guards, with little gained.
const UNROLLED_TURNS_WITH_EXITS: usize = 16;

/// What has been learnt about the shader's functions and loops.
#[derive(Default)]
pub(super) struct Knowledge<'a> {
    functions: ById<&'a Function>,
    bodies: ById<Rc<Body<'a>>>,
    not_unrolled: FxHashSet<Id>,
    /// The cells that each loop was seen to change.
    carried: ById<BTreeSet<usize>>,
}

impl<'a> Knowledge<'a> {
    pub fn new(functions: &'a [Function]) -> Self {
        let functions = functions.iter().filter_map(|function| Some((function.def_id()?, function))).collect();
        Self { functions, ..Self::default() }
    }
}

struct Body<'a> {
    function: &'a Function,
    blocks: Vec<&'a Block>,
    position: ById<usize>,
}

/// One call's lanes that are on their way to somewhere.
struct Call<'a> {
    body: Rc<Body<'a>>,
    arrivals: ById<Vec<Guard>>,
    returned: Vec<Guard>,
    /// Blocks that a constant condition could have jumped to.
    decided: Vec<Id>,
}

/// A cell that a loop changes.
struct Carried {
    cell: usize,
    /// What it holds before the loop, and at the start of each turn.
    before: Value,
    phi: Value,
}

fn label(block: &Block) -> Id {
    block.label_id().expect("a block has a label")
}

fn merge_of(block: &Block) -> Option<&Instruction> {
    block
        .instructions
        .iter()
        .rev()
        .take(3)
        .find(|instruction| matches!(instruction.class.opcode, Op::LoopMerge | Op::SelectionMerge))
}

impl<'a> Body<'a> {
    fn new(function: &'a Function) -> Self {
        fn visit<'a>(id: Id, unseen: &mut ById<&'a Block>, order: &mut Vec<&'a Block>) {
            let Some(block) = unseen.remove(&id) else { return };
            // In reverse post-order, what is visited first comes last: a construct's end, then its inside.
            let ends = merge_of(block).into_iter().flat_map(|merge| &merge.operands);
            let jumps = block.instructions.last().into_iter().flat_map(|jump| jump.operands.iter().rev());
            for next in ends.chain(jumps).filter_map(|operand| operand.id_ref_any()) {
                visit(next, unseen, order);
            }
            order.push(block);
        }
        let mut blocks = Vec::new();
        visit(
            label(&function.blocks[0]),
            &mut function.blocks.iter().map(|block| (label(block), block)).collect(),
            &mut blocks,
        );
        blocks.reverse();
        Self { function, position: blocks.iter().map(|block| label(block)).zip(0..).collect(), blocks }
    }
}

impl<'a> Lowering<'a> {
    /// Inlines a call. Afterwards the guard holds the lanes that returned.
    pub(super) fn call(&mut self, id: Id, arguments: &[Id]) -> Result<Vec<Value>> {
        let function = self.flow.functions[&id];
        let body = self.flow.bodies.entry(id).or_insert_with(|| Rc::new(Body::new(function))).clone();
        let line = self.ir.line;
        self.functions.push(id);
        for (parameter, &argument) in
            function.parameters.iter().filter_map(|parameter| parameter.result_id).zip(arguments)
        {
            self.meanings[parameter as usize] = match self.meanings[argument as usize].clone() {
                Meaning::Pointer(pointer) => {
                    Meaning::Pointer(Pointer { named: parameter, path: String::new(), ..pointer })
                }
                other => other,
            };
            self.note_parameter(parameter)?;
        }
        self.enter_locals(function)?;
        let all = 0..body.blocks.len();
        let entry = self.guard;
        let arrivals = ById::from_iter([(label(body.blocks[0]), vec![entry])]);
        let mut call = Call { body, arrivals, returned: Vec::new(), decided: Vec::new() };
        self.blocks(&mut call, all)?;
        self.leave_locals(function);
        self.functions.pop();
        self.guard = self.ir.join(call.returned).unwrap_or_else(|| self.ir.graph.guards.child(entry, Value::ZERO));
        self.ir.line = line;
        Ok(self.take_result(id, function.def.as_ref().and_then(|def| def.result_type).unwrap_or(0)))
    }

    fn arrived(&mut self, call: &mut Call, block: Id) -> Option<Guard> {
        self.ir.join(call.arrivals.remove(&block)?)
    }

    fn blocks(&mut self, call: &mut Call<'a>, range: Range<usize>) -> Result<()> {
        let mut at = range.start;
        while at < range.end {
            let block = call.body.blocks[at];
            let end = merge_of(block)
                .filter(|merge| merge.class.opcode == Op::LoopMerge)
                .map(|merge| call.body.position[&word(merge, 0)]);
            match (self.arrived(call, label(block)), end) {
                (Some(entry), Some(end)) => self.repeat(call, entry, at..end)?,
                (Some(guard), None) => self.block(call, guard, block)?,
                (None, _) => {}
            }
            at = end.unwrap_or(at + 1);
        }
        Ok(())
    }

    fn block(&mut self, call: &mut Call<'a>, guard: Guard, block: &Block) -> Result<()> {
        self.guard = guard;
        let (last, code) = block.instructions.split_last().expect("a block ends with a jump");
        code.iter().try_for_each(|instruction| self.instruction(instruction))?;
        let first = word(last, 0);
        let from = label(block);
        self.check_written(first);
        match last.class.opcode {
            Op::Branch => self.jump(call, Some(self.guard), from, first),
            Op::BranchConditional => {
                let sides = self.ir.split(self.guard, self.scalars(first)[0]);
                let targets = [word(last, 1), word(last, 2)];
                if sides.contains(&None) {
                    call.decided.extend(targets);
                }
                for (guard, to) in sides.into_iter().zip(targets) {
                    self.jump(call, guard, from, to);
                }
            }
            Op::Switch => {
                let selector = self.scalars(first)[0];
                let mut rest = Some(self.guard);
                for case in Vec::from_iter(words(last, 2)).chunks(2) {
                    let literal = self.ir.bits(case[0]);
                    let matches = self.ir.op(ir::Op::IEq, &[selector, literal]);
                    let [chosen, others] = rest.map_or([None; 2], |rest| self.ir.split(rest, matches));
                    self.jump(call, chosen, from, case[1]);
                    rest = others;
                }
                self.jump(call, rest, from, word(last, 1));
            }
            Op::Return => call.returned.push(self.guard),
            Op::ReturnValue => {
                self.note(Role::Returned, "return", self.kind_of(first), &self.copy_of(first), &[]);
                self.give_result(call.body.function.def_id().unwrap_or(0), &self.copy_of(first));
                call.returned.push(self.guard);
            }
            Op::Kill | Op::TerminateInvocation => {
                if matches!(self.request.probe, Probe::Trace | Probe::Check { thorough: true }) {
                    self.report(Event::Discard { line: self.ir.line }, self.ir.mask(self.guard), &[]);
                }
                self.write_cell(Variables::DISCARDED, Value::TRUE);
            }
            Op::Unreachable => {}
            other => return Err(unsupported(format!("{other:?}"))),
        }
        Ok(())
    }

    fn jump(&mut self, call: &mut Call, guard: Option<Guard>, from: Id, to: Id) {
        let Some(guard) = guard else { return };
        self.guard = guard;
        for phi in call.body.blocks[call.body.position[&to]]
            .instructions
            .iter()
            .filter(|instruction| instruction.class.opcode == Op::Phi)
        {
            for source in Vec::from_iter(words(phi, 0)).chunks(2).filter(|source| source[1] == from) {
                self.give_result(phi.result_id.unwrap_or(0), &self.copy_of(source[0]));
            }
        }
        call.arrivals.entry(to).or_default().push(guard);
    }

    /// Lowers one turn of the loop that is `range`. Returns the lanes that want another.
    fn turn(&mut self, call: &mut Call<'a>, guard: Guard, range: &Range<usize>) -> Result<Option<Guard>> {
        let header = call.body.blocks[range.start];
        self.block(call, guard, header)?;
        self.blocks(call, range.start + 1..range.end)?;
        Ok(self.arrived(call, label(header)))
    }

    /// Lowers a loop. Each attempt that does not work out is undone: what it added to the graph stays dead.
    fn repeat(&mut self, call: &mut Call<'a>, entry: Guard, range: Range<usize>) -> Result<()> {
        let header = label(call.body.blocks[range.start]);
        let checkpoint = self.variables.cells.checkpoint();
        let effects = self.ir.graph.effects.len();
        let returned = call.returned.len();
        let decided = call.decided.len();
        // A loop is left only by its end, so no lanes from before it are on their way to its blocks.
        let arrivals = std::mem::take(&mut call.arrivals);
        loop {
            if self.request.optimize && !self.flow.not_unrolled.contains(&header) {
                if self.unroll(call, entry, &range)? {
                    break;
                }
                self.flow.not_unrolled.insert(header);
            } else if self.roll(call, entry, &range)? {
                break;
            }
            self.variables.cells.undo_to(checkpoint);
            self.ir.graph.effects.truncate(effects);
            call.returned.truncate(returned);
            call.decided.truncate(decided);
            call.arrivals.clear();
        }
        for (block, guards) in std::mem::replace(&mut call.arrivals, arrivals) {
            call.arrivals.entry(block).or_default().extend(guards);
        }
        Ok(())
    }

    /// Tries to lower a loop turn after turn, for as long as a constant decides whether it goes on.
    fn unroll(&mut self, call: &mut Call<'a>, mut guard: Guard, range: &Range<usize>) -> Result<bool> {
        let exit = label(call.body.blocks[range.end]);
        let steps = self.steps;
        let entry = guard;
        for turn in 0..=UNROLLED_TURNS {
            let decided = call.decided.len();
            let Some(again) = self.turn(call, guard, range)? else { return Ok(true) };
            let counted = call.decided.drain(decided..).any(|target| target == exit);
            if !counted || self.steps - steps > UNROLLED_STEPS || (again != entry && turn >= UNROLLED_TURNS_WITH_EXITS)
            {
                break;
            }
            guard = again;
        }
        Ok(false)
    }

    /// Tries to lower a loop as a loop. It fails if the body changes a cell that was not known to be carried.
    fn roll(&mut self, call: &mut Call<'a>, entry: Guard, range: &Range<usize>) -> Result<bool> {
        let header = call.body.blocks[range.start];
        let exit = label(call.body.blocks[range.end]);
        let line = header
            .instructions
            .iter()
            .find(|instruction| instruction.class.opcode == Op::Line)
            .map_or(self.ir.line, |line| word(line, 1));
        let carried = self.flow.carried.get(&label(header)).cloned().unwrap_or_default();
        let earlier_returns = call.returned.len();
        let inside = self.ir.open_loop(entry);
        let returned_before = self.ir.phi(Value::ZERO);
        let mut phis = Vec::new();
        for &cell in &carried {
            let before = self.variables.cells[cell];
            let first = self.ir.seen_by(entry, before);
            let phi = self.ir.phi(first);
            self.variables.cells.set(cell, phi);
            phis.push(Carried { cell, before, phi });
        }
        let discarded_at_start = self.variables.cells[Variables::DISCARDED];
        let start = self.variables.cells.checkpoint();
        let again = self.turn(call, inside, range)?;
        let mut changed = self.variables.cells.changed_since(start);
        changed.retain(|cell| !carried.contains(cell));
        if !changed.is_empty() {
            self.ir.abandon_loop();
            self.flow.carried.entry(label(header)).or_default().extend(changed);
            return Ok(false);
        }
        let returns = call.returned.split_off(earlier_returns);
        let returned = returns
            .iter()
            .fold(returned_before, |so_far, &guard| self.ir.op(ir::Op::Or, &[so_far, self.ir.mask(guard)]));
        self.ir.carry(returned_before, returned);
        for Carried { cell, phi, .. } in &phis {
            self.ir.carry(*phi, self.variables.cells[*cell]);
        }
        self.ir.line = line;
        self.ir.close_loop(inside, again);
        let discarded = self.variables.cells[Variables::DISCARDED];
        for Carried { cell, before, phi } in phis {
            let last = self.variables.cells[cell];
            let after = if last == phi { before } else { self.ir.merge(entry, last, before) };
            self.variables.cells.set(cell, after);
        }
        // The lanes that go on after the loop are those that neither returned nor were discarded in it.
        let [left, mut rest] = self.ir.split(entry, if returns.is_empty() { Value::ZERO } else { returned });
        call.returned.extend(left);
        if discarded != discarded_at_start {
            rest = rest.and_then(|rest| self.ir.split(rest, discarded)[1]);
        }
        call.arrivals.insert(exit, rest.into_iter().collect());
        Ok(true)
    }
}
