//! Gives each scheduled node a register, reusing the one freed last so that few are in use, and writes the
//! steps. What does not vary goes into the draw's table instead.

use super::fuse::Fused;
use super::kernels::{Call, Operand, PATTERNS, Pattern};
use super::routine::{Array, Routine, SampleStep, Step, Word};
use super::schedule::{Entry, Item, Schedule};
use crate::ir::{Graph, Guard, Kind, Op, Rate, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::LazyLock;

static KERNELS: LazyLock<FxHashMap<&Pattern, usize>> = LazyLock::new(|| PATTERNS.iter().zip(0..).collect());

struct Allocator<'a> {
    graph: &'a Graph,
    fused: &'a Fused,
    routine: Routine,
    /// Each value's word in the table, or its registers: one, or four for a sample.
    homes: Vec<Vec<u32>>,
    /// How many live values, and loops that will write there, hold each register.
    holders: Vec<u32>,
    free: Vec<u32>,
    tables: FxHashMap<&'a [Value], usize>,
    /// The results of each sample that are read.
    channels: FxHashSet<(Value, usize)>,
    line: u32,
}

pub(super) fn run(graph: &Graph, fused: &Fused, schedule: &Schedule) -> Routine {
    let tests = changes_of_guard(graph, schedule);
    let deaths = deaths(graph, &schedule.entries, &tests);
    let routine = Routine { loops: graph.scopes.len(), words: vec![Word::Constant(0)], ..Routine::default() };
    let channel = |entry: &Entry| match entry.item {
        Item::Node(value) if let Kind::Channel(channel) = graph[value].kind => Some((graph[value].args[0], channel)),
        _ => None,
    };
    let channels = schedule.entries.iter().filter_map(channel).collect();
    let homes = vec![Vec::new(); graph.nodes.len()];
    let mut allocator = Allocator {
        graph,
        fused,
        routine,
        homes,
        holders: Vec::new(),
        free: Vec::new(),
        tables: FxHashMap::default(),
        channels,
        line: 0,
    };
    let mut skips = Vec::new();
    let mut loops = Vec::<(usize, Vec<Value>)>::new();
    for ((entry, (kept, opened)), dying) in schedule.entries.iter().zip(&tests).zip(&deaths) {
        allocator.land(skips.drain(kept..));
        for &guard in opened {
            let mask = allocator.operand(graph.guards[guard].mask);
            allocator.line = graph[graph.guards[guard].mask].line;
            skips.push(allocator.push(Step::Skip { mask, to: 0 }));
        }
        let Item::Node(value) = entry.item else {
            loops.push((allocator.push(Step::Enter(loops.len())) + 1, Vec::new()));
            for &value in dying.iter() {
                allocator.release(value);
            }
            continue;
        };
        allocator.line = graph[value].line;
        match graph[value].kind {
            Kind::Loop(_) => {
                let (start, phis) = loops.pop().expect("the loop was entered");
                allocator.repeat(value, start, loops.len(), &phis);
                for &value in dying.iter().chain(&phis) {
                    allocator.release(value);
                }
            }
            Kind::Phi => {
                allocator.node(value, false, dying);
                allocator.hold(allocator.homes[value.index()][0]);
                let (start, phis) = loops.last_mut().expect("a phi is in a loop");
                *start = allocator.routine.steps.len();
                phis.push(value);
            }
            _ => allocator.node(value, entry.in_place, dying),
        }
    }
    allocator.land(skips.into_iter());
    let outputs = graph.outputs.iter().map(|&output| allocator.operand(output)).collect();
    Routine { outputs, registers: allocator.holders.len(), ..allocator.routine }
}

/// Before each entry: how many of the open skips go on, and which guards are tested anew.
fn changes_of_guard(graph: &Graph, schedule: &Schedule) -> Vec<(usize, Vec<Guard>)> {
    let guards = &graph.guards;
    // For each guard, the first tested one among it and its ancestors.
    let mut nearest = vec![Guard::ALL; schedule.tested.len()];
    for guard in guards.all().skip(1) {
        nearest[guard.0] = if schedule.tested[guard.0] { guard } else { nearest[guards[guard].parent.0] };
    }
    let mut open: Vec<Guard> = Vec::new();
    let mut changes = Vec::new();
    for entry in &schedule.entries {
        while open.pop_if(|&mut guard| !guards.within(entry.guard, guard)).is_some() {}
        let innermost = open.last().copied().unwrap_or(Guard::ALL);
        let outwards =
            std::iter::successors(Some(nearest[entry.guard.0]), |&guard| Some(nearest[guards[guard].parent.0]));
        let mut opened = Vec::from_iter(outwards.take_while(|&guard| guard != innermost));
        opened.reverse();
        let kept = open.len();
        open.extend(&opened);
        changes.push((kept, opened));
    }
    changes
}

/// For each entry, the values that nothing reads after it.
fn deaths(graph: &Graph, entries: &[Entry], tests: &[(usize, Vec<Guard>)]) -> Vec<Vec<Value>> {
    let mut spans = vec![(0, entries.len()); graph.scopes.len()];
    let mut born = vec![0; graph.nodes.len()];
    for (index, entry) in entries.iter().enumerate() {
        match entry.item {
            Item::Enter(scope) => spans[scope].0 = index,
            Item::Node(value) => born[value.index()] = index,
        }
        if let Item::Node(value) = entry.item
            && let Kind::Loop(scope) = graph[value].kind
        {
            spans[scope].1 = index;
        }
    }
    let mut last = vec![None; graph.nodes.len()];
    // What is made outside a loop and read inside has to last until that loop ends.
    let mut read = |value: Value, mut at: usize, mut scope: usize| {
        while scope != 0 && born[value.index()] <= spans[scope].0 {
            at = spans[scope].1;
            scope = graph.scopes[scope].parent;
        }
        last[value.index()] = last[value.index()].max(Some(at));
    };
    for (index, (entry, (_, opened))) in entries.iter().zip(tests).enumerate() {
        let scope = match entry.item {
            Item::Enter(scope) => graph.scopes[scope].parent,
            Item::Node(value) => graph[value].scope,
        };
        for &guard in opened.iter() {
            read(graph.guards[guard].mask, index, scope);
        }
        let Item::Node(value) = entry.item else { continue };
        match (graph[value].kind, &graph[value].args[..]) {
            (Kind::Phi, &[first, next]) => {
                read(first, index, graph.scopes[scope].parent);
                read(next, spans[scope].1, scope);
            }
            (_, args) => {
                for &arg in args.iter() {
                    read(arg, index, scope);
                }
            }
        }
    }
    for &output in &graph.outputs {
        read(output, entries.len(), 0);
    }
    let mut deaths = vec![Vec::new(); entries.len() + 1];
    for (last, value) in last.into_iter().zip((0..).map(Value)).filter(|(_, value)| graph[*value].rate == Rate::Varying)
    {
        if let Some(at) = last {
            deaths[at].push(value);
        }
    }
    deaths
}

impl<'a> Allocator<'a> {
    fn push(&mut self, step: Step) -> usize {
        self.routine.steps.push(step);
        self.routine.lines.push(self.line);
        self.routine.steps.len() - 1
    }

    /// Makes skips end here.
    fn land(&mut self, skips: impl Iterator<Item = usize>) {
        let here = self.routine.steps.len();
        for skip in skips {
            if let Step::Skip { to, .. } = &mut self.routine.steps[skip] {
                *to = here;
            }
        }
    }

    fn hold(&mut self, register: u32) -> u32 {
        self.holders[register as usize] += 1;
        register
    }

    fn fresh(&mut self) -> u32 {
        let register = self.free.pop().unwrap_or_else(|| {
            self.holders.push(0);
            self.holders.len() as u32 - 1
        });
        self.hold(register)
    }

    fn release(&mut self, value: Value) {
        for &register in &self.homes[value.index()] {
            self.holders[register as usize] -= 1;
            if self.holders[register as usize] == 0 {
                self.free.push(register);
            }
        }
    }

    fn operand(&mut self, value: Value) -> Operand {
        match self.graph[value].rate {
            Rate::Varying => Operand::Register(self.homes[value.index()][0]),
            _ => Operand::Uniform(self.word(value)),
        }
    }

    fn word(&mut self, value: Value) -> u32 {
        if self.homes[value.index()].is_empty() {
            let node = &self.graph[value];
            let args = std::array::from_fn(|index| node.args.get(index).map_or(0, |&arg| self.word(arg)));
            self.homes[value.index()].push(self.routine.words.len() as u32);
            self.routine.words.push(match node.kind {
                Kind::Constant(bits) => Word::Constant(bits),
                Kind::Uniform { block, word } => Word::Uniform { block, word },
                Kind::TextureSize { sampler, axis } => Word::TextureSize { sampler, axis },
                Kind::TextureLevels { sampler } => Word::TextureLevels { sampler },
                Kind::Op(op) => Word::Op(op, args),
                _ => Word::Op(Op::Select, args),
            });
        }
        self.homes[value.index()][0]
    }

    /// Finds a lookup's entries evenly spaced among the uniforms, or else puts them side by side in the table.
    fn array(&mut self, entries: &'a [Value]) -> Array {
        let kinds = || entries.iter().map(|&entry| self.graph[entry].kind);
        if let [Kind::Uniform { block, word: start }, Kind::Uniform { word: second, .. }] =
            Vec::from_iter(kinds().take(2))[..]
            && second > start
            && kinds()
                .eq((start..).step_by(second - start).map(|word| Kind::Uniform { block, word }).take(entries.len()))
        {
            return Array { block: Some(block), start, stride: (second - start) as u32 };
        }
        if !self.tables.contains_key(entries) {
            let words: Vec<u32> = entries.iter().map(|&entry| self.word(entry)).collect();
            self.tables.insert(entries, self.routine.words.len());
            self.routine.words.extend(words.into_iter().map(|word| Word::Op(Op::Copy, [word, 0, 0])));
        }
        Array { block: None, start: self.tables[entries], stride: 1 }
    }

    fn op(&mut self, op: Op, out: u32, operands: &[Operand]) {
        if let (Op::Copy, &[from @ Operand::Register(register)]) = (op, operands) {
            // The compiler makes a plain copy of rows go by way of the stack, several times slower than this.
            if register != out {
                self.op(Op::Or, out, &[from, Operand::Uniform(0)]);
            }
        } else {
            let leaf = |(index, operand): (usize, &Operand)| Pattern::Operand {
                index,
                uniform: matches!(operand, Operand::Uniform(_)),
            };
            let kernel = KERNELS[&Pattern::Op(op, operands.iter().enumerate().map(leaf).collect())];
            self.routine.needs_quads |= op.reads_neighbours();
            self.push(Step::Kernel(Call::new(kernel, out, operands)));
        }
    }

    /// Ends a loop's turn: carries each value round, and jumps back.
    fn repeat(&mut self, end: Value, start: usize, depth: usize, phis: &[Value]) {
        for &phi in phis {
            let next = self.operand(self.graph[phi].args[1]);
            self.op(Op::Copy, self.homes[phi.index()][0], &[next]);
        }
        let mask = self.operand(self.graph[end].args[0]);
        self.push(Step::Repeat { mask, to: start, number: depth });
    }

    fn node(&mut self, value: Value, in_place: bool, dying: &[Value]) {
        let node = &self.graph[value];
        let read = if matches!(node.kind, Kind::Phi | Kind::Lookup) { &node.args[..1] } else { &node.args[..] };
        let operands: Vec<Operand> = read.iter().map(|&arg| self.operand(arg)).collect();
        let inherited = match node.kind {
            Kind::Merge(_) if in_place => Some(self.hold(self.homes[node.args[2].index()][0])),
            Kind::Channel(channel) => Some(self.hold(self.homes[node.args[0].index()][channel])),
            _ => None,
        };
        // Every step reads a row before it writes that row, so a result can take a dying operand's place.
        for &value in dying.iter() {
            self.release(value);
        }
        let results = match node.kind {
            Kind::Sample { .. } => 4,
            Kind::Double(_) => 2,
            Kind::Clear(..) | Kind::Store(_) | Kind::Report(..) => 0,
            _ => 1,
        };
        let home: Vec<u32> = (0..results).map(|_| inherited.unwrap_or_else(|| self.fresh())).collect();
        let out = home.first().copied().unwrap_or(0);
        self.homes[value.index()].clone_from(&home);
        let step = match node.kind {
            Kind::Input(slot) => return self.routine.inputs.push(slot),
            Kind::Op(_) if let Some(&kernel) = self.fused.get(&value) => {
                Step::Kernel(Call::new(kernel, out, &operands))
            }
            Kind::Op(op) => return self.op(op, out, &operands),
            Kind::Merge(_) => return self.op(Op::Select, out, &operands),
            Kind::Phi => return self.op(Op::Copy, out, &operands),
            Kind::Lookup => Step::Lookup { out, index: operands[0], array: self.array(&node.args[1..]) },
            Kind::Sample { sampler, access } => Step::Sample(Box::new(SampleStep {
                out: [0, 1, 2, 3].map(|index| home[index]),
                sampler,
                access,
                wanted: [0, 2].map(|first| (first..first + 2).any(|channel| self.channels.contains(&(value, channel)))),
                at: [0, 1, 2, 3, 4].map(|index| operands[index]),
            })),
            Kind::Double(op) => {
                Step::Double { op, out: [out, home[1]], args: Box::new([0, 1, 2, 3].map(|index| operands[index])) }
            }
            Kind::Clear(start, length) => Step::Clear(start..start + length),
            Kind::Load => Step::Load { out, address: operands[0] },
            Kind::Store(_) => Step::Store { mask: operands[0], address: operands[1], value: operands[2] },
            Kind::Report(_, event) => Step::Report { event, mask: operands[0], values: operands[1..].to_vec() },
            Kind::Channel(_)
            | Kind::Pair
            | Kind::Constant(_)
            | Kind::Uniform { .. }
            | Kind::TextureSize { .. }
            | Kind::TextureLevels { .. }
            | Kind::Loop(_) => {
                return;
            }
        };
        self.push(step);
    }
}
