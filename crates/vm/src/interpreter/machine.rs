//! The executor: runs a routine's steps over the rows of a batch.

use super::doubles;
use super::kernels::{Batch, Kernels, Operand, STRIDE};
use super::routine::{Routine, SampleStep, Step};
use crate::ir::DoubleOp;
use crate::simd::lanes::{BATCH, Bits, LANES, ROWS, Row, gather, mask_of};
use crate::simd::sample::{self, Access, Sampled, Texel, View};
use fearless_simd::prelude::*;
use shadelab_base::{Error, Result, limits};
use shadelab_frame::Sampling;
use shadelab_glsl::spirv::SamplerKind;
use std::cell::Cell;
use std::sync::Arc;

/// What a draw gives a routine.
#[derive(Clone, Copy)]
pub struct Bindings<'a> {
    /// From [`Routine::table`].
    pub table: &'a [u32],
    /// The blocks that the table was made from.
    pub uniforms: &'a [Arc<[u32]>],
    pub textures: &'a [Sampled<'a>],
}

/// An operand's value in each lane of a batch.
#[derive(Clone, Copy)]
pub enum Lanes<'a> {
    Varying(&'a [Cell<Row>; ROWS]),
    Uniform(u32),
}

impl Lanes<'_> {
    #[inline(always)]
    pub fn row<S: Simd>(self, simd: S, row: usize) -> Bits<S> {
        match self {
            Self::Varying(rows) => rows[row].get().load(simd),
            Self::Uniform(word) => Bits::splat(simd, word),
        }
    }

    #[inline(always)]
    pub fn lane(self, lane: usize) -> u32 {
        match self {
            Self::Varying(rows) => rows[lane / LANES].get().0[lane % LANES],
            Self::Uniform(word) => word,
        }
    }
}

/// Hears a routine's events: the event's index, the lanes that it happened in, and its values.
pub type Listener<'a> = &'a mut dyn FnMut(usize, Lanes, &[Lanes]);

/// One thread's registers and memory.
#[derive(Default)]
pub struct Machine {
    registers: Vec<Row>,
    /// Word `address` of lane `lane` is at `address * BATCH + lane`.
    memory: Vec<u32>,
    /// How many turns each loop has taken since it was entered.
    turns: Vec<usize>,
}

impl Machine {
    /// Makes room for a routine. Call it before filling the inputs.
    pub fn prepare(&mut self, routine: &Routine) {
        self.registers.resize(self.registers.len().max(routine.registers * STRIDE), Row::default());
        self.memory.resize(self.memory.len().max(routine.memory * BATCH), 0);
        self.turns.resize(self.turns.len().max(routine.loops), 0);
    }

    /// The lanes of an input, and a spare row past them.
    #[inline(always)]
    pub fn input(&mut self, input: usize) -> &mut [u32; BATCH + LANES] {
        bytemuck::cast_slice_mut(&mut self.registers[input * STRIDE..][..STRIDE])
            .try_into()
            .expect("a register has that length")
    }

    /// Operands' values after a run.
    #[inline(always)]
    pub fn results<'a>(&'a mut self, table: &'a [u32]) -> impl Fn(Operand) -> Lanes<'a> {
        let batch = Batch { registers: Cell::from_mut(&mut self.registers[..]).as_slice_of_cells(), table, rows: ROWS };
        #[inline(always)]
        move |operand| batch.lanes(operand)
    }

    /// Runs the first `lanes` lanes. The rest of the last row repeats the last lane.
    pub fn run(&mut self, routine: &Routine, bindings: Bindings, lanes: usize, listener: Listener) -> Result<()> {
        if !lanes.is_multiple_of(LANES) {
            for input in 0..routine.inputs.len() {
                let words = self.input(input);
                let last = words[lanes - 1];
                words[lanes..lanes + LANES].fill(last);
            }
        }
        crate::vectorized!(simd => self.execute(simd, routine, bindings, lanes.div_ceil(LANES), listener))
    }

    #[inline(always)]
    fn execute<S: Simd>(
        &mut self,
        simd: S,
        routine: &Routine,
        bindings: Bindings,
        rows: usize,
        listener: Listener,
    ) -> Result<()> {
        let batch = Batch {
            registers: Cell::from_mut(&mut self.registers[..]).as_slice_of_cells(),
            table: bindings.table,
            rows,
        };
        let mut next = 0;
        let mut spent = 0;
        while let Some(step) = routine.steps.get(next) {
            next += 1;
            if let Step::Kernel(call) = step {
                Kernels::<S>::FUNCTIONS[call.kernel as usize](simd, &batch, call);
                continue;
            }
            match *step {
                Step::Skip { mask, to } if !batch.any(simd, mask) => next = to,
                Step::Enter(number) => self.turns[number] = 0,
                Step::Repeat { mask, to, number } if batch.any(simd, mask) => {
                    self.turns[number] += 1;
                    // A long body counts as several turns, so that any endless loop ends within seconds.
                    spent += 1 + (next - to) / 256;
                    if spent > limits::LOOP_ITERATIONS.most {
                        return Err(endless(routine, &self.turns, next - 1, spent));
                    }
                    next = to;
                }
                Step::Kernel(_) | Step::Skip { .. } | Step::Repeat { .. } => {}
                Step::Lookup { out, index, array } => {
                    let words = array.block.map_or(bindings.table, |block| &bindings.uniforms[block]);
                    batch.look_up(simd, out, batch.lanes(index), &words[array.start..], array.stride)
                }
                Step::Sample(ref step) => batch.sample(simd, step, bindings.textures[step.sampler]),
                Step::Double { op, out, ref args } => batch.double(simd, op, out, args),
                Step::Clear(ref words) => self.memory[words.start * BATCH..words.end * BATCH].fill(0),
                Step::Load { out, address } => batch.load(simd, out, batch.lanes(address), &self.memory),
                Step::Store { mask, address, value } => {
                    batch.store(simd, [batch.lanes(mask), batch.lanes(address), batch.lanes(value)], &mut self.memory)
                }
                Step::Report { event, mask, ref values } => {
                    if batch.any(simd, mask) {
                        listener(
                            event,
                            batch.lanes(mask),
                            &Vec::from_iter(values.iter().map(|&value| batch.lanes(value))),
                        );
                    }
                }
            }
        }
        Ok(())
    }
}

/// The error for a run that went on too long, at the loop round step `at` that has turned most.
#[cold]
fn endless(routine: &Routine, turns: &[usize], at: usize, spent: usize) -> Error {
    let around = routine.steps.iter().enumerate().skip(at).filter_map(|(index, step)| match *step {
        Step::Repeat { to, number, .. } if to <= at => Some((turns[number], routine.lines[index])),
        _ => None,
    });
    let line = around.max().map_or(0, |(_, line)| line);
    limits::LOOP_ITERATIONS.exceeded(spent).within("this loop does not seem to end").at(routine.map.place(line))
}

impl<'a> Batch<'a> {
    #[inline(always)]
    fn register(&self, register: u32) -> &'a [Cell<Row>; ROWS] {
        self.rows_from(register * STRIDE as u32)
    }

    #[inline(always)]
    fn lanes(&self, operand: Operand) -> Lanes<'a> {
        match operand {
            Operand::Register(register) => Lanes::Varying(self.register(register)),
            Operand::Uniform(word) => Lanes::Uniform(self.table[word as usize]),
        }
    }

    #[inline(always)]
    fn any<S: Simd>(&self, simd: S, mask: Operand) -> bool {
        match self.lanes(mask) {
            Lanes::Uniform(word) => word != 0,
            Lanes::Varying(rows) => {
                let mut any: Bits<S> = rows[0].get().load(simd);
                if mask_of(any).any_true() {
                    return true;
                }
                for row in rows.iter().take(self.rows) {
                    any |= row.get().load::<S, Bits<S>>(simd);
                }
                mask_of(any).any_true()
            }
        }
    }

    #[inline(always)]
    fn look_up<S: Simd>(&self, simd: S, out: u32, index: Lanes, table: &[u32], stride: u32) {
        for (row, out) in self.register(out).iter().enumerate().take(self.rows) {
            let index = index.row(simd, row);
            // A loop's counter is mostly the same in all lanes.
            out.set(Row::of(match table.get(index[0] as usize * stride as usize) {
                Some(&word) if index.simd_eq(index[0]).all_true() => Bits::splat(simd, word),
                _ => gather(table, index * stride),
            }));
        }
    }

    #[inline(never)]
    fn sample<S: Simd>(&self, simd: S, step: &SampleStep, sampled: Sampled) {
        let at = step.at.map(|operand| self.lanes(operand));
        let out = step.out.map(|register| self.register(register));
        let view = View::new(sampled, step.access, step.wanted);
        let rows = self.rows;
        // Each common kind of texture gets a loop of its own, free of the others' branches.
        macro_rules! each_row {
            ($at:ident => $color:expr) => {
                simd.vectorize(
                    #[inline(always)]
                    move || {
                        for row in 0..rows.min(ROWS) {
                            let lanes = crate::inlined!(|index: usize| at[index].row(simd, row));
                            let $at = [lanes(0), lanes(1), lanes(2), lanes(3), lanes(4)];
                            for (out, channel) in out.iter().zip($color) {
                                out[row].set(Row::of(channel));
                            }
                        }
                    },
                )
            };
        }
        let has_levels = sampled.has_mipmaps() && matches!(step.access, Access::Filter | Access::Compare);
        match (step.access, view.texel) {
            (Access::Fetch, Texel::Floats) => {
                each_row!(at => sample::fetch(sampled.texture, View { texel: Texel::Floats, ..view }, at))
            }
            (Access::Fetch, _) => each_row!(at => sample::fetch(sampled.texture, view, at)),
            _ if has_levels => each_row!(at => sample::between_levels(sampled.texture, view, at)),
            (_, Texel::Bytes) if view.is_plain_2d() && view.sampling == Sampling::PLAIN => {
                each_row!(at => sample::filter(View { sampling: Sampling::PLAIN, ..view.as_plain_2d(Texel::Bytes) }, at))
            }
            (_, Texel::Bytes) if view.is_plain_2d() => {
                each_row!(at => sample::filter(view.as_plain_2d(Texel::Bytes), at))
            }
            (_, Texel::Floats) if view.is_plain_2d() => {
                each_row!(at => sample::filter(view.as_plain_2d(Texel::Floats), at))
            }
            (Access::Compare, Texel::OneFloat) if view.kind == SamplerKind::D2 => {
                each_row!(at => sample::filter(view.as_shadow_2d(), at))
            }
            _ => each_row!(at => sample::filter(view, at)),
        }
    }

    #[inline(never)]
    fn double<S: Simd>(&self, simd: S, op: DoubleOp, out: [u32; 2], args: &[Operand; 4]) {
        let args = args.map(|operand| self.lanes(operand));
        let out = out.map(|register| self.register(register));
        simd.vectorize(
            #[inline(always)]
            || {
                for (row, (low, high)) in out[0].iter().zip(out[1]).enumerate().take(self.rows) {
                    let words = crate::inlined!(|arg: usize| args[arg].row(simd, row).to_array());
                    let result = doubles::apply(op, [words(0), words(1), words(2), words(3)]);
                    low.set(Row(result[0]));
                    high.set(Row(result[1]));
                }
            },
        );
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, out: u32, address: Lanes, memory: &[u32]) {
        let lane = Bits::from_fn(simd, |lane| lane as u32);
        for (row, out) in self.register(out).iter().enumerate().take(self.rows) {
            let address = address.row(simd, row);
            out.set(Row::of(match memory.get(address[0] as usize * BATCH + row * LANES..) {
                Some(words) if words.len() >= LANES && address.simd_eq(address[0]).all_true() => {
                    Bits::from_slice(simd, &words[..LANES])
                }
                _ => gather(memory, address * BATCH as u32 + lane + (row * LANES) as u32),
            }));
        }
    }

    #[inline(always)]
    fn store<S: Simd>(&self, simd: S, [mask, address, value]: [Lanes; 3], memory: &mut [u32]) {
        for row in 0..self.rows {
            let address = address.row(simd, row);
            let value = value.row(simd, row);
            let mut pending = mask_of(mask.row(simd, row));
            while pending.any_true() {
                let first = address[pending.to_bitmask().trailing_zeros() as usize];
                let same = pending & address.simd_eq(first);
                let words = &mut memory[first as usize * BATCH + row * LANES..][..LANES];
                same.select(value, Bits::from_slice(simd, words)).store_slice(words);
                pending &= !same;
            }
        }
    }
}
