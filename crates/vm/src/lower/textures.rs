//! Texture lookups. Projection, offsets, a cube's face and the level of detail are plain IR, so that they
//! are optimised like the rest; only filtering is left to the evaluator.

use super::Lowering;
use super::arithmetic::ir;
use crate::ir::{Kind, Rate, Value};
use crate::probe::{Event, Probe, Role};
use crate::simd::sample::Access;
use shadelab_glsl::Stage;
use shadelab_glsl::spirv::{ImageOperands, Instruction, Numeric, Op, SamplerKind, Scalar, word, words};
use std::collections::BTreeSet;

/// How an instruction reads a texture, if it does. A gather's channel is still to be filled in.
fn access_of(opcode: Op) -> Option<Access> {
    use Op::*;
    Some(match opcode {
        ImageSampleImplicitLod | ImageSampleExplicitLod | ImageSampleProjImplicitLod | ImageSampleProjExplicitLod => {
            Access::Filter
        }
        ImageSampleDrefImplicitLod
        | ImageSampleDrefExplicitLod
        | ImageSampleProjDrefImplicitLod
        | ImageSampleProjDrefExplicitLod => Access::Compare,
        ImageFetch => Access::Fetch,
        ImageGather => Access::Gather(0),
        ImageDrefGather => Access::GatherCompared,
        _ => return None,
    })
}

fn projects(opcode: Op) -> bool {
    use Op::*;
    matches!(
        opcode,
        ImageSampleProjImplicitLod
            | ImageSampleProjExplicitLod
            | ImageSampleProjDrefImplicitLod
            | ImageSampleProjDrefExplicitLod
    )
}

pub(super) fn is_texture(opcode: Op) -> bool {
    use Op::*;
    access_of(opcode).is_some()
        || matches!(opcode, ImageQuerySizeLod | ImageQuerySize | ImageQueryLod | ImageQueryLevels | ImageQuerySamples)
}

/// How many coordinates say where a point is, leaving an array's layer out.
fn axes_of(kind: SamplerKind) -> usize {
    match kind {
        SamplerKind::D1 => 1,
        SamplerKind::D2 | SamplerKind::D2Array | SamplerKind::D2Multisample => 2,
        SamplerKind::D3 | SamplerKind::Cube => 3,
    }
}

/// The arguments that a lookup may have.
struct Extras {
    bias: Option<Value>,
    level: Option<Value>,
    gradients: Option<[Vec<Value>; 2]>,
    offset: Vec<Value>,
    /// The four pairs of `textureGatherOffsets`.
    offsets: Option<Vec<Value>>,
    sample: Option<Value>,
}

impl Lowering<'_> {
    /// A sampler that is chosen at run time becomes a branch for each that it can be.
    pub(super) fn texture(&mut self, instruction: &Instruction) -> Vec<Value> {
        let chosen = self.scalars(word(instruction, 0))[0];
        let candidates = self.constants_behind(chosen);
        let outer = self.guard;
        let mut result = vec![Value::UNREAD; self.module.size(instruction.result_type.unwrap_or(0))];
        for &sampler in &candidates {
            if candidates.len() == 1 {
                return self.through_sampler(instruction, sampler as usize);
            }
            let is_chosen = ir!(self.ir, IEq(chosen, sampler));
            let [Some(guard), _] = self.ir.split(outer, is_chosen) else { continue };
            self.guard = guard;
            for (result, value) in result.iter_mut().zip(self.through_sampler(instruction, sampler as usize)) {
                *result = self.ir.merge(guard, value, *result);
            }
            self.guard = outer;
        }
        result
    }

    /// The constants that an element of an array of constants is picked among.
    fn constants_behind(&self, value: Value) -> BTreeSet<u32> {
        let mut found = BTreeSet::new();
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            let node = &self.ir.graph[value];
            found.extend(self.ir.constant(value));
            pending.extend(node.args.iter().skip(1).filter(|_| node.rate != Rate::Constant));
        }
        found
    }

    fn through_sampler(&mut self, instruction: &Instruction, sampler: usize) -> Vec<Value> {
        let kind = self.program.interface.samplers[sampler].kind;
        let size = self.module.size(instruction.result_type.unwrap_or(0));
        match instruction.class.opcode {
            Op::ImageQueryLevels => vec![self.ir.pure(Kind::TextureLevels { sampler }, &[])],
            Op::ImageQuerySamples => vec![self.size_at(sampler, 2, Value::ZERO)],
            Op::ImageQuerySize => (0..size).map(|axis| self.size_at(sampler, axis, Value::ZERO)).collect(),
            Op::ImageQuerySizeLod => {
                let level = self.scalars(word(instruction, 1))[0];
                let level_along = |axis| if axis < axes_of(kind) { level } else { Value::ZERO };
                (0..size).map(|axis| self.size_at(sampler, axis, level_along(axis))).collect()
            }
            Op::ImageQueryLod => {
                let detail = self.level_of_detail(sampler, &self.copy_of(word(instruction, 1)), None);
                let levels = self.ir.pure(Kind::TextureLevels { sampler }, &[]);
                let level = ir!(self.ir, FMin(FMax(detail, 0f32), FSub(UToF(levels), 1f32)));
                vec![if self.request.mipmapped.contains(&sampler) { level } else { Value::ZERO }, detail]
            }
            _ => self.look_up(instruction, sampler)[..size].to_vec(),
        }
    }

    fn extras(&self, instruction: &Instruction, start: usize) -> Extras {
        let flags = ImageOperands::from_bits_retain(word(instruction, start));
        let mut given = words(instruction, start + 1).map(|id| self.copy_of(id));
        let mut take = |flag| flags.intersects(flag).then(|| given.next()).flatten();
        Extras {
            bias: take(ImageOperands::BIAS).map(|bias| bias[0]),
            level: take(ImageOperands::LOD).map(|level| level[0]),
            gradients: take(ImageOperands::GRAD).zip(take(ImageOperands::GRAD)).map(Into::into),
            offset: take(ImageOperands::CONST_OFFSET | ImageOperands::OFFSET).unwrap_or_default(),
            offsets: take(ImageOperands::CONST_OFFSETS),
            sample: take(ImageOperands::SAMPLE).map(|sample| sample[0]),
        }
    }

    fn look_up(&mut self, instruction: &Instruction, sampler: usize) -> [Value; 4] {
        let opcode = instruction.class.opcode;
        let kind = self.program.interface.samplers[sampler].kind;
        let mut access = access_of(opcode).expect("it is a lookup");
        let has_third = !matches!(access, Access::Filter | Access::Fetch);
        let extras = self.extras(instruction, 2 + usize::from(has_third));
        let mut reference = if has_third { self.scalars(word(instruction, 2))[0] } else { Value::ZERO };
        let mut at = self.copy_of(word(instruction, 1));
        if projects(opcode) {
            let q = at[axes_of(kind)];
            for coordinate in at.iter_mut().chain(has_third.then_some(&mut reference)) {
                *coordinate = ir!(self.ir, FDiv({ *coordinate }, q));
            }
        }
        at.truncate(axes_of(kind) + usize::from(kind == SamplerKind::D2Array));
        at.extend(extras.sample);
        at.resize(3, Value::ZERO);
        if let Access::Gather(channel) = &mut access {
            *channel = self.ir.constant(reference).unwrap_or(0) as u8;
        }
        reference = ir!(self.ir, FMin(FMax(reference, 0f32), 1f32));
        let level = self.level(sampler, access, &at, &extras);
        let mut read =
            |offset: &[Value]| self.read_texture(sampler, access, [at[0], at[1], at[2], level, reference], offset);
        match &extras.offsets {
            // Each result is the first texel of a gather of its own.
            Some(offsets) => [0, 2, 4, 6].map(|start| read(&offsets[start..start + 2])[3]),
            None => read(&extras.offset),
        }
    }

    fn level(&mut self, sampler: usize, access: Access, at: &[Value], extras: &Extras) -> Value {
        let is_filtered = matches!(access, Access::Filter | Access::Compare);
        if is_filtered && !self.request.mipmapped.contains(&sampler) {
            return Value::ZERO;
        }
        let has_gradients = self.shader.stage == Stage::Fragment || extras.gradients.is_some();
        if !is_filtered || extras.level.is_some() || !has_gradients {
            return extras.level.unwrap_or(Value::ZERO);
        }
        let level = self.level_of_detail(sampler, at, extras.gradients.as_ref());
        extras.bias.map_or(level, |bias| ir!(self.ir, FAdd(level, bias)))
    }

    /// `at` is s, t, p, the level and the reference.
    fn read_texture(&mut self, sampler: usize, access: Access, mut at: [Value; 5], offset: &[Value]) -> [Value; 4] {
        for (axis, &texels) in offset.iter().enumerate() {
            at[axis] = if access == Access::Fetch {
                ir!(self.ir, IAdd({ at[axis] }, texels))
            } else {
                let whole_level = ir!(self.ir, SMax(FToS({ at[3] }), 0u32));
                ir!(self.ir, FAdd({ at[axis] }, FDiv(SToF(texels), SToF({ self.size_at(sampler, axis, whole_level) }))))
            };
        }
        let declared = &self.program.interface.samplers[sampler];
        if declared.kind == SamplerKind::Cube {
            let on_cube = self.on_cube(&at);
            at[..3].copy_from_slice(&on_cube);
        }
        let sample = self.ir.pure(Kind::Sample { sampler, access }, &at);
        let color = [0, 1, 2, 3].map(|channel| self.ir.pure(Kind::Channel(channel), &[sample]));
        if self.request.probe == Probe::Trace {
            let kind =
                Numeric { scalar: Scalar::Float, rows: if access == Access::Compare { 1 } else { 4 }, columns: 1 };
            let result = self.assignment(Role::Assigned, &format!("texture({})", declared.name), kind);
            let event = Event::Lookup { sampler, is_fetch: access == Access::Fetch, result };
            self.report(event, self.ir.mask(self.guard), &[&color, &at[..4]].concat());
        }
        color
    }

    fn size_at(&mut self, sampler: usize, axis: usize, level: Value) -> Value {
        let full = self.ir.pure(Kind::TextureSize { sampler, axis }, &[]);
        ir!(self.ir, SMax(Shr(full, level), 1u32))
    }

    /// The base-2 logarithm of how many texels a step of one pixel crosses.
    fn level_of_detail(&mut self, sampler: usize, at: &[Value], gradients: Option<&[Vec<Value>; 2]>) -> Value {
        let kind = self.program.interface.samplers[sampler].kind;
        // A cube's face is 2 wide where the longest coordinate is 1.
        let shrink = match kind {
            SamplerKind::Cube => {
                ir!(self.ir, FDiv(0.5f32, FMax(FMax(FAbs({ at[0] }), FAbs({ at[1] })), FAbs({ at[2] }))))
            }
            _ => self.ir.float(1.0),
        };
        let mut steps = [Vec::new(), Vec::new()];
        for (axis, &coordinate) in at[..axes_of(kind)].iter().enumerate() {
            let size = self.size_at(sampler, if kind == SamplerKind::Cube { 0 } else { axis }, Value::ZERO);
            let changes = match gradients {
                Some(gradients) => gradients.each_ref().map(|gradient| ir!(self.ir, FMul({ gradient[axis] }, shrink))),
                None => [ir!(self.ir, Ddx(FMul(coordinate, shrink))), ir!(self.ir, Ddy(FMul(coordinate, shrink)))],
            };
            for (step, change) in steps.iter_mut().zip(changes) {
                step.push(ir!(self.ir, FMul(change, SToF(size))));
            }
        }
        let [across, up] = steps.map(|step| self.dot(&step, &step));
        let level = ir!(self.ir, FMul(Log2(FMax(across, up)), 0.5f32));
        if gradients.is_some() { level } else { ir!(self.ir, QuadFirst(level)) }
    }

    /// A direction's coordinates on the face that it points at, and that face: table 3.19 of OpenGL 3.3.
    fn on_cube(&mut self, direction: &[Value]) -> [Value; 3] {
        let mut ir = &mut self.ir;
        let [x, y, z] = [direction[0], direction[1], direction[2]];
        let on_z = ir!(ir, FLe(FMax(FAbs(x), FAbs(y)), FAbs(z)));
        let on_y = ir!(ir, AndNot(FLe(FAbs(x), FAbs(y)), on_z));
        let major = ir!(ir, Select(on_z, z, Select(on_y, y, x)));
        // Processors disagree on the sign bit of a NaN, so only a comparison may ask for it.
        let sign = ir!(ir, And(FLt(major, 0f32), { 1u32 << 31 }));
        let s = ir!(ir, Select(on_y, x, Xor(Select(on_z, x, FNeg(z)), sign)));
        let t = ir!(ir, Select(on_y, Xor(z, sign), FNeg(y)));
        let scale = ir!(ir, FDiv(0.5f32, FAbs(major)));
        let face = ir!(ir, Or(Or(And(on_z, 4u32), And(on_y, 2u32)), Shr(sign, 31u32)));
        [ir!(ir, FAdd(FMul(s, scale), 0.5f32)), ir!(ir, FAdd(FMul(t, scale), 0.5f32)), face]
    }
}
