//! Runs the control shader with a lane for each patch, and the evaluation shader with one for each new vertex.

use super::primitives::{PrimitiveList, Primitives, Results, fill_input, padded};
use crate::pipeline::{Linked, Source, Tessellation};
use crate::prepared::Prepared;
use crate::tessellator::{Levels, Pattern};
use fearless_simd::prelude::*;
use shadelab_base::Result;
use shadelab_glsl::Stage;
use shadelab_glsl::spirv::ExecutionMode;
use shadelab_vm::lanes::{Bits, gather};
use shadelab_vm::{BATCH, Machine, inlined, vectorized};
use std::ops::Range;

#[derive(Default)]
pub(super) struct TessellationStages {
    /// The control shader's results.
    controls: Results,
    /// For each lane that is to be run: its patch, and the bits of its `gl_TessCoord`.
    patches: Vec<u32>,
    coordinates: [Vec<u32>; 3],
    /// What the evaluation shader has made.
    pub vertices: Results,
    pub primitives: PrimitiveList,
}

/// What the stages start from.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub draw: &'a Prepared<'a>,
    pub vertices: &'a Results,
    pub patches: &'a Primitives<'a>,
}

impl TessellationStages {
    /// Returns how many vertices it has made.
    pub fn run(&mut self, machine: &mut Machine, stages: &Tessellation, input: Input) -> Result<usize> {
        let count = input.patches.len();
        if let Some(control) = &stages.control {
            self.patches = (0..count as u32).collect();
            self.controls.begin(control.wanted.len());
            self.shade(machine, Stage::TessControl, control, input, 0..count)?;
        }
        self.cut(stages, input.patches);
        self.vertices.begin(stages.evaluation.wanted.len());
        for start in (0..self.patches.len()).step_by(BATCH) {
            let lanes = start..self.patches.len().min(start + BATCH);
            self.shade(machine, Stage::TessEvaluation, &stages.evaluation, input, lanes)?;
        }
        Ok(self.patches.len())
    }

    fn cut(&mut self, stages: &Tessellation, patches: &Primitives) {
        self.primitives.clear();
        for list in self.coordinates.iter_mut().chain([&mut self.patches]) {
            list.clear();
        }
        let corners = stages.tessellator.corners();
        let mut pattern = Pattern::default();
        let mut last_levels = None;
        for patch in 0..patches.len() {
            let level = |index: usize| {
                if stages.control.is_some() { f32::from_bits(self.controls.0[index][patch]) } else { 1.0 }
            };
            let levels = Levels { outer: [0, 1, 2, 3].map(level), inner: [4, 5].map(level) };
            if last_levels.replace(levels) != Some(levels) {
                pattern = stages.tessellator.run(levels);
            }
            let first = self.patches.len() as u32;
            for primitive in pattern.indices.chunks(corners) {
                let vertices = [0, 1, 2].map(|corner| first + primitive[corner % corners]);
                self.primitives.push(&vertices[..corners], patches.source(patch));
            }
            self.patches.resize(self.patches.len() + pattern.points.len(), patch as u32);
            for (axis, list) in self.coordinates.iter_mut().enumerate() {
                list.extend(pattern.points.iter().map(|point| point[axis].to_bits()));
            }
        }
    }

    /// Runs one batch of either stage, and keeps its results.
    fn shade(
        &mut self,
        machine: &mut Machine,
        stage: Stage,
        linked: &Linked,
        input: Input,
        lanes: Range<usize>,
    ) -> Result<()> {
        let Input { draw, vertices, patches } = input;
        let control = draw.draw.program.shader(Stage::TessControl).filter(|_| stage == Stage::TessEvaluation);
        let controlled = control.and_then(|control| control.module.mode(ExecutionMode::OutputVertices));
        let patch_size = controlled.unwrap_or(patches.corners.len() as u32);
        machine.prepare(&linked.routine);
        vectorized!(simd => for (input, source) in linked.sources.iter().enumerate() {
            let row = inlined!(|lane: usize| {
                let patch = padded(simd, &self.patches[lanes.start + lane..]);
                match *source {
                    Source::Corner { output, corner } if corner < patches.corners.len() => {
                        gather(&vertices.0[output], gather(patches.corners[corner], patch))
                    }
                    Source::Patch(output) => gather(&self.controls.0[output], patch),
                    Source::TessCoord(axis) => padded(simd, &self.coordinates[axis][lanes.start + lane..]),
                    Source::PrimitiveId => patch + patches.first,
                    Source::PatchVertices => Bits::splat(simd, patch_size),
                    _ => Bits::splat(simd, 0),
                }
            });
            fill_input(machine, input, lanes.len(), row);
        });
        let bindings = draw.bindings(stage);
        machine.run(&linked.routine, bindings, lanes.len(), &mut |event, mask, values| {
            let spots = self.patches[lanes.clone()].iter().map(|patch| patches.first + patch);
            draw.tell(stage, linked, (event, mask, values), spots.enumerate());
        })?;
        let results = if stage == Stage::TessControl { &mut self.controls } else { &mut self.vertices };
        vectorized!(simd => results.append(simd, linked.results(machine, bindings.table), lanes.len()));
        Ok(())
    }
}
