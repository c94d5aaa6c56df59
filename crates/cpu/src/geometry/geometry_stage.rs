//! Runs a geometry shader with a lane for each primitive, and puts what the lanes emit back in order.

use super::primitives::{PrimitiveList, Primitives, Results, fill_input, padded};
use super::vertices::Vertices;
use crate::pipeline::{GeometryStage, Source};
use crate::prepared::Prepared;
use fearless_simd::prelude::*;
use shadelab_base::Result;
use shadelab_glsl::Stage;
use shadelab_vm::lanes::{Bits, gather};
use shadelab_vm::{BATCH, Event, LANES, Machine, inlined};

#[derive(Clone, Copy)]
struct Emitted {
    /// Where its first value is among all emitted.
    values: u32,
    /// How many vertices its strip had before it.
    before: u32,
}

/// What one primitive has emitted.
#[derive(Clone, Default)]
struct Stream {
    vertices: Vec<Emitted>,
    in_strip: u32,
    in_invocation: usize,
}

#[derive(Default)]
pub(super) struct Emitter {
    /// The values of each `EmitVertex()`, a batch of lanes for each value.
    emitted: Vec<u32>,
    streams: Vec<Stream>,
    order: Vec<u32>,
    primitives: PrimitiveList,
}

impl Emitter {
    /// Runs the stage on a batch of `primitives`, and adds what it emits to `vertices`.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        machine: &mut Machine,
        (stage, draw): (&GeometryStage, &Prepared),
        (inputs, primitives): (&Results, &Primitives),
        vertices: &mut Vertices,
    ) -> Result<Primitives<'_>> {
        let routine = &stage.linked.routine;
        let lanes = primitives.len();
        let pitch = lanes.next_multiple_of(LANES);
        self.emitted.clear();
        self.streams.resize(BATCH, Stream::default());
        for stream in &mut self.streams[..lanes] {
            stream.vertices.clear();
        }
        machine.prepare(routine);
        for invocation in 0..stage.invocations {
            for (input, source) in stage.linked.sources.iter().enumerate() {
                let row = inlined!(|lane: usize| match *source {
                    Source::Corner { output, corner } if corner < primitives.corners.len() => {
                        gather(&inputs.0[output], padded(simd, &primitives.corners[corner][lane..]))
                    }
                    Source::PrimitiveId =>
                        Bits::from_fn(simd, |index| primitives.source((lane + index).min(lanes - 1))),
                    Source::Invocation => Bits::splat(simd, invocation),
                    _ => Bits::splat(simd, 0),
                });
                fill_input(machine, input, lanes, row);
            }
            for stream in &mut self.streams[..lanes] {
                stream.in_strip = 0;
                stream.in_invocation = 0;
            }
            machine.run(routine, draw.bindings(Stage::Geometry), lanes, &mut |event, mask, values| {
                if !matches!(routine.events[event], Event::Vertex | Event::EndPrimitive) {
                    let spots = (0..lanes).map(|lane| (lane, primitives.source(lane)));
                    return draw.tell(Stage::Geometry, &stage.linked, (event, mask, values), spots);
                }
                let start = self.emitted.len();
                let mut any = false;
                for (lane, stream) in
                    self.streams[..lanes].iter_mut().enumerate().filter(|(lane, _)| mask.lane(*lane) != 0)
                {
                    match routine.events[event] {
                        Event::EndPrimitive => stream.in_strip = 0,
                        Event::Vertex if stream.in_invocation < stage.most_vertices => {
                            stream.vertices.push(Emitted { values: (start + lane) as u32, before: stream.in_strip });
                            stream.in_strip += 1;
                            stream.in_invocation += 1;
                            any = true;
                        }
                        _ => {}
                    }
                }
                for value in values.iter().filter(|_| any) {
                    for row in 0..pitch / LANES {
                        self.emitted.extend_from_slice(value.row(simd, row).as_slice());
                    }
                }
            })?;
        }
        self.assemble(primitives, stage.corners);
        let value = inlined!(|value: usize, row: usize| match stage.linked.wanted[value] {
            Some(output) => gather(&self.emitted, padded(simd, &self.order[row * LANES..]) + (output * pitch) as u32),
            None => Bits::splat(simd, 0),
        });
        vertices.append(simd, self.order.len(), value);
        Ok(self.primitives.view(stage.corners))
    }

    /// Lists the vertices primitive by primitive, and cuts their strips into primitives of `corners`.
    fn assemble(&mut self, inputs: &Primitives, corners: usize) {
        self.order.clear();
        self.primitives.clear();
        for (lane, stream) in self.streams[..inputs.len()].iter().enumerate() {
            let source = inputs.source(lane);
            for &Emitted { values, before } in &stream.vertices {
                let last = self.order.len() as u32;
                self.order.push(values);
                match (corners, before) {
                    (1, _) => self.primitives.push(&[last], source),
                    (2, 1..) => self.primitives.push(&[last - 1, last], source),
                    // Every other triangle of a strip is turned round, so that all face the same way.
                    (3, 2..) => self.primitives.push(&[last - 2 + before % 2, last - 1 - before % 2, last], source),
                    _ => {}
                }
            }
        }
    }
}
