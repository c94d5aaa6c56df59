//! Runs a geometry shader with a lane for each primitive, and puts what the lanes emit back in order.

use super::vertices::Vertices;
use super::{Primitives, padded};
use crate::meshlets::Meshlet;
use crate::pipeline::{GeometryStage, Prepared, Source};
use fearless_simd::prelude::*;
use shadelab_base::Result;
use shadelab_glsl::Stage;
use shadelab_vm::lanes::{Bits, gather};
use shadelab_vm::{BATCH, Event, LANES, Lanes, Machine};

/// What one primitive has emitted.
#[derive(Clone, Default)]
struct Stream {
    /// For each vertex: where its first value is among all emitted, and how many its strip had before it.
    vertices: Vec<(u32, u32)>,
    in_strip: u32,
    in_invocation: usize,
}

#[derive(Default)]
pub(super) struct Amplifier {
    /// Each of the vertex shader's results, for each of the meshlet's vertices.
    inputs: Vec<Vec<u32>>,
    /// The values of each `EmitVertex()`, a batch of lanes for each value.
    emitted: Vec<u32>,
    streams: Vec<Stream>,
    order: Vec<u32>,
    primitives: Primitives,
}

impl Amplifier {
    pub fn begin(&mut self, results: usize) {
        self.inputs.resize_with(results, Vec::new);
        self.inputs.iter_mut().for_each(Vec::clear);
    }

    #[inline(always)]
    pub fn take_vertices<'a, S: Simd>(&mut self, simd: S, results: impl Fn(usize) -> Lanes<'a>, count: usize) {
        for (index, input) in self.inputs.iter_mut().enumerate() {
            (0..count.div_ceil(LANES))
                .for_each(|row| input.extend_from_slice(results(index).row(simd, row).as_slice()));
        }
    }

    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        machine: &mut Machine,
        stage: &GeometryStage,
        draw: &Prepared,
        meshlet: &Meshlet,
        vertices: &mut Vertices,
    ) -> Result<&Primitives> {
        let (routine, lanes) = (&stage.linked.routine, meshlet.primitives);
        let pitch = lanes.next_multiple_of(LANES);
        self.emitted.clear();
        self.streams.resize(BATCH, Stream::default());
        self.streams.iter_mut().for_each(|stream| stream.vertices.clear());
        machine.prepare(routine);
        for invocation in 0..stage.invocations {
            for (input, source) in stage.linked.sources.iter().enumerate() {
                for (out, lane) in
                    machine.input(input).as_chunks_mut::<LANES>().0.iter_mut().zip((0..lanes).step_by(LANES))
                {
                    let row = match *source {
                        Source::Corner { output, corner } => {
                            gather(&self.inputs[output], padded(simd, &meshlet.corners[corner][lane..]))
                        }
                        Source::PrimitiveId => Bits::from_fn(simd, |index| (meshlet.first + lane + index) as u32),
                        _ => Bits::splat(simd, invocation),
                    };
                    row.store_slice(out);
                }
            }
            self.streams.iter_mut().for_each(|stream| (stream.in_strip, stream.in_invocation) = (0, 0));
            machine.run(routine, draw.bindings(Stage::Geometry), lanes, &mut |event, mask, values| {
                if !matches!(routine.events[event], Event::Vertex | Event::EndPrimitive) {
                    return draw.tell(
                        Stage::Geometry,
                        &stage.linked,
                        (event, mask, values),
                        (0..lanes).zip(meshlet.first as u32..),
                    );
                }
                let (start, mut any) = (self.emitted.len(), false);
                for (lane, stream) in
                    self.streams[..lanes].iter_mut().enumerate().filter(|(lane, _)| mask.lane(*lane) != 0)
                {
                    match routine.events[event] {
                        Event::EndPrimitive => stream.in_strip = 0,
                        Event::Vertex if stream.in_invocation < stage.most_vertices => {
                            stream.vertices.push(((start + lane) as u32, stream.in_strip));
                            (stream.in_strip, stream.in_invocation, any) =
                                (stream.in_strip + 1, stream.in_invocation + 1, true);
                        }
                        _ => {}
                    }
                }
                for value in values.iter().filter(|_| any) {
                    (0..pitch / LANES).for_each(|row| self.emitted.extend_from_slice(value.row(simd, row).as_slice()));
                }
            })?;
        }
        self.assemble(lanes, stage.corners);
        vertices.append(
            simd,
            self.order.len(),
            #[inline(always)]
            |value, row| match stage.linked.wanted[value] {
                Some(output) => {
                    gather(&self.emitted, padded(simd, &self.order[row * LANES..]) + (output * pitch) as u32)
                }
                None => Bits::splat(simd, 0),
            },
        );
        Ok(&self.primitives)
    }

    /// Lists the vertices primitive by primitive, and cuts their strips into primitives of `corners`.
    fn assemble(&mut self, lanes: usize, corners: usize) {
        self.order.clear();
        self.primitives.clear();
        for (stream, source) in self.streams[..lanes].iter().zip(0..) {
            for &(values, before) in &stream.vertices {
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
