//! Runs the vertex shader.

use super::primitives::{fill_input, padded};
use crate::pipeline::Source;
use crate::prepared::{Prepared, Rate};
use fearless_simd::prelude::*;
use shadelab_base::Result;
use shadelab_glsl::Stage;
use shadelab_vm::lanes::{Bits, gather};
use shadelab_vm::{Machine, inlined};

/// Shades a batch of the mesh's vertices, for one instance.
#[inline(always)]
pub(crate) fn shade_vertices<S: Simd>(
    simd: S,
    machine: &mut Machine,
    draw: &Prepared,
    instance: u32,
    indices: &[u32],
) -> Result<()> {
    let vertex = &draw.pipeline.vertex;
    machine.prepare(&vertex.routine);
    for (input, source) in vertex.sources.iter().enumerate() {
        let row = inlined!(|lane: usize| match *source {
            Source::Attribute { attribute, component } => {
                let values = &draw.attributes[attribute];
                match values.rate {
                    _ if component >= values.width => Bits::splat(simd, if component == 3 { values.one } else { 0 }),
                    Rate::Vertex => {
                        gather(&values.words, padded(simd, &indices[lane..]) * values.width as u32 + component as u32)
                    }
                    Rate::Instance => Bits::splat(simd, values.words[instance as usize * values.width + component]),
                    Rate::Draw => Bits::splat(simd, values.words[component]),
                }
            }
            Source::VertexId => padded(simd, &indices[lane..]),
            Source::InstanceId => Bits::splat(simd, instance),
            _ => Bits::splat(simd, 0),
        });
        fill_input(machine, input, indices.len(), row);
    }
    machine.run(&vertex.routine, draw.bindings(Stage::Vertex), indices.len(), &mut |event, mask, values| {
        draw.tell(Stage::Vertex, vertex, (event, mask, values), indices.iter().copied().enumerate());
    })
}
