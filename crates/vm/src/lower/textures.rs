//! Texture lookups. Projection, offsets, a cube's face and the level of detail are plain IR, so that they
//! are optimised like the rest; only filtering is left to the executor.

use super::arithmetic::ir;
use super::{Lowering, unsupported};
use crate::ir::{Kind, Value};
use shadelab_base::Result;
use shadelab_glsl::Stage;
use shadelab_glsl::spirv::{ImageOperands, Instruction, Op, SamplerKind, word, words};

pub(super) fn is_texture(opcode: Op) -> bool {
    use Op::*;
    matches!(
        opcode,
        ImageSampleImplicitLod
            | ImageSampleExplicitLod
            | ImageSampleProjImplicitLod
            | ImageSampleProjExplicitLod
            | ImageFetch
            | ImageQuerySizeLod
    )
}

impl Lowering<'_> {
    pub(super) fn texture(&mut self, instruction: &Instruction) -> Result<Vec<Value>> {
        let sampler = self.ir.constant(self.scalars(word(instruction, 0))[0]);
        let sampler =
            sampler.ok_or_else(|| unsupported("choosing a sampler by a value that is not constant"))? as usize;
        let (opcode, kind) = (instruction.class.opcode, self.program.interface.samplers[sampler].kind);
        let mut at = self.copy_of(word(instruction, 1));
        let axes = if kind == SamplerKind::Flat { 2 } else { 3 };
        if opcode == Op::ImageQuerySizeLod {
            return Ok((0..self.module.size(instruction.result_type.unwrap_or(0)))
                .map(|axis| self.size_at(sampler, axis, at[0]))
                .collect());
        }
        let flags = ImageOperands::from_bits_retain(word(instruction, 2));
        let mut extras = Vec::from_iter(words(instruction, 3).map(|id| self.copy_of(id))).into_iter();
        let [bias, lod, across, up, offset] = [
            ImageOperands::BIAS,
            ImageOperands::LOD,
            ImageOperands::GRAD,
            ImageOperands::GRAD,
            ImageOperands::CONST_OFFSET | ImageOperands::OFFSET,
        ]
        .map(|flag| flags.intersects(flag).then(|| extras.next()).flatten());
        if matches!(opcode, Op::ImageSampleProjImplicitLod | Op::ImageSampleProjExplicitLod) {
            let q = at[axes];
            at = at.iter().map(|&coordinate| ir!(self.ir, FDiv(coordinate, q))).collect();
        }
        at.truncate(axes);
        let filtered = opcode != Op::ImageFetch;
        let mut level = lod.as_ref().map_or(Value::ZERO, |lod| lod[0]);
        if !self.request.mipmapped.contains(&sampler) {
            level = if filtered { Value::ZERO } else { level };
        } else if filtered && lod.is_none() && (self.shader.stage == Stage::Fragment || across.is_some()) {
            level = self.level_of_detail(sampler, kind, &at, across.zip(up));
            level = bias.map_or(level, |bias| ir!(self.ir, FAdd(level, { bias[0] })));
        }
        for (axis, &texels) in offset.iter().flatten().enumerate() {
            let whole_level = ir!(self.ir, SMax(FToS(level), 0u32));
            at[axis] = match filtered {
                true => ir!(
                    self.ir,
                    FAdd({ at[axis] }, FDiv(SToF(texels), SToF({ self.size_at(sampler, axis, whole_level) })))
                ),
                false => ir!(self.ir, IAdd({ at[axis] }, texels)),
            };
        }
        let [s, t, p] = if kind == SamplerKind::Cube {
            self.on_cube(&at)
        } else {
            [at[0], at[1], at.get(2).copied().unwrap_or(Value::ZERO)]
        };
        let sample = self.ir.pure(Kind::Sample { sampler, filtered }, &[s, t, p, level]);
        Ok((0..4).map(|channel| self.ir.pure(Kind::Channel(channel), &[sample])).collect())
    }

    fn size_at(&mut self, sampler: usize, axis: usize, level: Value) -> Value {
        let full = self.ir.pure(Kind::TextureSize { sampler, axis }, &[]);
        ir!(self.ir, SMax(Shr(full, level), 1u32))
    }

    /// The base-2 logarithm of how many texels a step of one pixel crosses.
    fn level_of_detail(
        &mut self,
        sampler: usize,
        kind: SamplerKind,
        at: &[Value],
        gradients: Option<(Vec<Value>, Vec<Value>)>,
    ) -> Value {
        // A cube's face is 2 wide where the longest coordinate is 1.
        let shrink = match kind {
            SamplerKind::Cube => {
                ir!(self.ir, FDiv(0.5f32, FMax(FMax(FAbs({ at[0] }), FAbs({ at[1] })), FAbs({ at[2] }))))
            }
            _ => self.ir.float(1.0),
        };
        let mut steps = [Vec::new(), Vec::new()];
        for (axis, &coordinate) in at.iter().enumerate() {
            let size = ir!(
                self.ir,
                SToF({ self.size_at(sampler, if kind == SamplerKind::Cube { 0 } else { axis }, Value::ZERO) })
            );
            let (across, up) = match &gradients {
                Some((across, up)) => {
                    (ir!(self.ir, FMul({ across[axis] }, shrink)), ir!(self.ir, FMul({ up[axis] }, shrink)))
                }
                None => (ir!(self.ir, Ddx(FMul(coordinate, shrink))), ir!(self.ir, Ddy(FMul(coordinate, shrink)))),
            };
            steps[0].push(ir!(self.ir, FMul(across, size)));
            steps[1].push(ir!(self.ir, FMul(up, size)));
        }
        let [across, up] = steps.map(|step| self.dot(&step, &step));
        let level = ir!(self.ir, FMul(Log2(FMax(across, up)), 0.5f32));
        if gradients.is_some() { level } else { ir!(self.ir, QuadFirst(level)) }
    }

    /// A direction's coordinates on the face that it points at, and that face: table 3.19 of OpenGL 3.3.
    fn on_cube(&mut self, direction: &[Value]) -> [Value; 3] {
        let (mut ir, [x, y, z]) = (&mut self.ir, [direction[0], direction[1], direction[2]]);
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
