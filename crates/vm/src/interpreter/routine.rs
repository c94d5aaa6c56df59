//! A compiled stage: what to compute once per draw, and the steps to run on each batch.

use super::kernels::{self, Operand};
use crate::ir::{DoubleOp, Op};
use crate::probe::Event;
use crate::request::Slot;
use crate::simd::sample::{Access, Sampled};
use shadelab_glsl::SourceMap;
use std::fmt;

/// How one word of a draw's table is made.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Word {
    Constant(u32),
    Uniform {
        block: usize,
        word: usize,
    },
    TextureSize {
        sampler: usize,
        axis: usize,
    },
    TextureLevels {
        sampler: usize,
    },
    /// From earlier words.
    Op(Op, [u32; 3]),
}

#[derive(Clone, Debug)]
pub(crate) enum Step {
    Kernel(kernels::Call),
    /// Jumps to `to` unless some lane of `mask` is on.
    Skip {
        mask: Operand,
        to: usize,
    },
    /// Starts the loop with that number.
    Enter(usize),
    /// Jumps back to `to` if some lane of `mask` is on.
    Repeat {
        mask: Operand,
        to: usize,
        number: usize,
    },
    Lookup {
        out: u32,
        index: Operand,
        array: Array,
    },
    Sample(Box<SampleStep>),
    Double {
        op: DoubleOp,
        out: [u32; 2],
        args: Box<[Operand; 4]>,
    },
    Clear(std::ops::Range<usize>),
    Load {
        out: u32,
        address: Operand,
    },
    Store {
        mask: Operand,
        address: Operand,
        value: Operand,
    },
    Report {
        event: usize,
        mask: Operand,
        values: Vec<Operand>,
    },
}

/// Where a lookup finds its entries.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Array {
    /// A block of uniforms, or else the draw's table. An array that is read in place costs a draw nothing.
    pub block: Option<usize>,
    pub start: usize,
    pub stride: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct SampleStep {
    pub out: [u32; 4],
    pub sampler: usize,
    pub access: Access,
    /// Whether anything reads red or green, and blue or alpha.
    pub wanted: [bool; 2],
    pub at: [Operand; 5],
}

#[derive(Debug, Default)]
pub struct Routine {
    /// The inputs that it reads. Input `i` goes in register `i`.
    pub inputs: Vec<Slot>,
    /// Where the requested outputs are after a run.
    pub outputs: Vec<Operand>,
    /// The mask of the lanes that were discarded, if any can be.
    pub discarded: Option<Operand>,
    /// Whether it takes derivatives, for which each four lanes must be a 2x2 quad, row by row.
    pub needs_quads: bool,
    pub events: Vec<Event>,
    pub(crate) words: Vec<Word>,
    pub(crate) steps: Vec<Step>,
    /// Each step's line in the shader's joined text.
    pub(crate) lines: Vec<u32>,
    pub(crate) map: SourceMap,
    pub(crate) registers: usize,
    pub(crate) loops: usize,
    /// Words of memory for each lane.
    pub(crate) memory: usize,
}

impl Routine {
    /// The name of the shader that it was compiled from.
    pub fn file(&self) -> &str {
        &self.map.files()[0].name
    }

    /// How many words a draw's table has.
    pub fn table_len(&self) -> usize {
        self.words.len()
    }

    /// Computes all that is the same for every lane of a draw.
    pub fn table(&self, uniforms: &[impl AsRef<[u32]>], textures: &[Sampled]) -> Vec<u32> {
        let mut table: Vec<u32> = Vec::with_capacity(self.words.len());
        for word in &self.words {
            table.push(match *word {
                Word::Constant(bits) => bits,
                Word::Uniform { block, word } => uniforms[block].as_ref()[word],
                Word::TextureSize { sampler, axis } => textures[sampler].texture.levels[0].size[axis],
                Word::TextureLevels { sampler } => textures[sampler].texture.levels.len() as u32,
                Word::Op(op, args) => op.evaluate(args.map(|arg| table[arg as usize])),
            });
        }
        table
    }

    fn show(&self, operand: Operand) -> String {
        match operand {
            Operand::Register(register) => format!("r{register}"),
            Operand::Uniform(index) => match self.words[index as usize] {
                Word::Constant(bits) if (1e-9..1e9).contains(&f32::from_bits(bits).abs()) => {
                    format!("{:?}", f32::from_bits(bits))
                }
                Word::Constant(bits) => format!("{}", bits as i32),
                Word::Uniform { block, word } => format!("uniform[{block}][{word}]"),
                Word::TextureSize { sampler, axis } => format!("size[{sampler}][{axis}]"),
                Word::TextureLevels { sampler } => format!("levels[{sampler}]"),
                Word::Op(..) => format!("u{index}"),
            },
        }
    }
}

impl fmt::Display for Routine {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let list =
            |operands: &[Operand]| operands.iter().map(|&operand| self.show(operand)).collect::<Vec<_>>().join(" ");
        writeln!(out, "once:")?;
        for (index, word) in self.words.iter().enumerate() {
            if let Word::Op(op, args) = word {
                writeln!(out, "  u{index} = {op:?} {}", list(&args.map(Operand::Uniform)[..op.arity()]))?;
            }
        }
        writeln!(out, "each batch:")?;
        let target =
            |step: &Step| if let Step::Skip { to, .. } | Step::Repeat { to, .. } = step { Some(*to) } else { None };
        let targets: rustc_hash::FxHashSet<usize> = self.steps.iter().filter_map(target).collect();
        for (index, (step, &line)) in self.steps.iter().zip(&self.lines).enumerate() {
            let text = match step {
                Step::Kernel(call) => call.describe(&|operand| self.show(operand)),
                Step::Skip { mask, to } => format!("unless any {}, skip to @{to}", self.show(*mask)),
                Step::Enter(number) => format!("loop {number}"),
                Step::Repeat { mask, to, .. } => format!("if any {}, repeat from @{to}", self.show(*mask)),
                Step::Lookup { out, index, array: Array { block, start, stride } } => {
                    let words = block.map_or("u".into(), |block| format!("uniform[{block}]"));
                    format!("r{out} = {words}[{start} + {stride} {}]", self.show(*index))
                }
                Step::Sample(step) => {
                    format!("{} = texture[{}] {}", list(&step.out.map(Operand::Register)), step.sampler, list(&step.at))
                }
                Step::Double { op, out, args } => {
                    format!("{} = double {op:?} {}", list(&out.map(Operand::Register)), list(&**args))
                }
                Step::Clear(words) => format!("memory[{words:?}] = 0"),
                Step::Load { out, address } => format!("r{out} = memory[{}]", self.show(*address)),
                Step::Store { mask, address, value } => {
                    format!("where {}, memory[{}] = {}", self.show(*mask), self.show(*address), self.show(*value))
                }
                Step::Report { event, mask, values } => {
                    format!("where {}, report {:?} {}", self.show(*mask), self.events[*event], list(values))
                }
            };
            if targets.contains(&index) {
                writeln!(out, "@{index}:")?;
            }
            match self.map.origin(line) {
                Some((_, line)) => writeln!(out, "  {text}  ; line {line}")?,
                None => writeln!(out, "  {text}")?,
            }
        }
        writeln!(out, "outputs: {}", list(&self.outputs))
    }
}
