//! From a meshlet to triangles sorted by tile.

mod amplify;
mod bin;
mod clip;
pub(crate) mod vertices;
mod widen;

use crate::meshlets::Meshlet;
use crate::pipeline::{Prepared, Source};
use crate::surface::Grid;
use fearless_simd::prelude::*;
use shadelab_base::Result;
use shadelab_glsl::Stage;
use shadelab_vm::lanes::{Bits, gather};
use shadelab_vm::{BATCH, LANES, Machine, vectorized};
use std::ops::Range;
use vertices::{Quad, Scratch, Vertices};

/// A meshlet of a draw.
#[derive(Clone)]
pub(crate) struct Piece<'a> {
    pub draw: usize,
    pub meshlet: &'a Meshlet,
}

/// A triangle that may cover samples of some tile.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Triangle {
    /// Where its vertices start in the job's store. The last gives the values that are not interpolated.
    pub vertices: [u32; 3],
    /// The mesh's primitive that it came from.
    pub primitive: u32,
}

/// A job's triangles of one draw in one tile.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub tile: usize,
    pub draw: usize,
    pub triangles: Range<usize>,
}

/// What some pieces came to.
#[derive(Default)]
pub(crate) struct Job {
    pub store: Vec<Quad>,
    pub triangles: Vec<Triangle>,
    pub runs: Vec<Run>,
}

/// Primitives as lists of corners, which index the vertices at hand.
#[derive(Default)]
struct Primitives {
    corners: [Vec<u32>; 3],
    /// The meshlet's primitive that each came from.
    sources: Vec<u32>,
}

impl Primitives {
    fn clear(&mut self) {
        self.corners.iter_mut().for_each(Vec::clear);
        self.sources.clear();
    }

    fn push(&mut self, corners: &[u32], source: u32) {
        self.corners.iter_mut().zip(corners).for_each(|(list, &corner)| list.push(corner));
        self.sources.push(source);
    }
}

/// One thread's scratch space.
#[derive(Default)]
pub(crate) struct Worker {
    machine: Machine,
    scratch: Scratch,
    amplifier: amplify::Amplifier,
    clipped: Primitives,
    bins: bin::Bins,
}

impl Worker {
    pub fn run(&mut self, job: &mut Job, pieces: &[Piece], draws: &[Prepared], grid: Grid) -> Result<()> {
        job.triangles.clear();
        job.runs.clear();
        let mut stored = 0;
        for piece in pieces {
            let triangles = job.triangles.len();
            let end = vectorized!(simd => self.piece(simd, job, stored, piece, &draws[piece.draw], grid))?;
            // The vertices of a piece that shows nothing make way for the next.
            stored = if job.triangles.len() > triangles { end } else { stored };
        }
        Ok(())
    }

    /// Returns where the piece's vertices end in the job's store.
    #[inline(always)]
    fn piece<S: Simd>(
        &mut self,
        simd: S,
        job: &mut Job,
        start: usize,
        piece: &Piece,
        draw: &Prepared,
        grid: Grid,
    ) -> Result<usize> {
        let (pipeline, meshlet, bindings) = (draw.pipeline, piece.meshlet, draw.bindings(Stage::Vertex));
        let mut vertices = Vertices::new(&mut job.store, start, &mut self.scratch, pipeline, grid);
        self.amplifier.begin(pipeline.vertex.wanted.len());
        for batch in meshlet.vertices.chunks(BATCH) {
            shade_vertices(simd, &mut self.machine, draw, batch)?;
            let results = pipeline.vertex.results(&mut self.machine, bindings.table);
            match pipeline.geometry {
                Some(_) => self.amplifier.take_vertices(simd, results, batch.len()),
                None => vertices.append(
                    simd,
                    batch.len(),
                    #[inline(always)]
                    |value, row| results(value).row(simd, row),
                ),
            }
        }
        let (mut corners, mut sources): (Vec<&[u32]>, Option<&[u32]>) = match &pipeline.geometry {
            None => (
                draw.draw.mesh.topology.drawn_corners().iter().map(|&corner| &meshlet.corners[corner][..]).collect(),
                None,
            ),
            Some(stage) => {
                let emitted = self.amplifier.run(simd, &mut self.machine, stage, draw, meshlet, &mut vertices)?;
                (emitted.corners[..stage.corners].iter().map(Vec::as_slice).collect(), Some(&emitted.sources))
            }
        };
        if corners.len() < 3 || vertices.any_outside {
            self.clipped.clear();
            for index in 0..corners[0].len() {
                let source = sources.map_or(index as u32, |sources| sources[index]);
                let mut emit = |triangle: [u32; 3]| self.clipped.push(&triangle, source);
                match corners[..] {
                    [a] => widen::point(&mut vertices, a[index], draw, &mut emit),
                    [a, b] => widen::line(&mut vertices, [a[index], b[index]], draw, &mut emit),
                    _ => clip::triangle(&mut vertices, [0, 1, 2].map(|corner| corners[corner][index]), &mut emit),
                }
            }
            (corners, sources) =
                (self.clipped.corners.iter().map(Vec::as_slice).collect(), Some(&self.clipped.sources[..]));
        }
        self.bins.sort(simd, &vertices, [corners[0], corners[1], corners[2]], sources, meshlet.first as u32);
        let end = vertices.end();
        self.bins.drain(piece.draw, &mut job.triangles, &mut job.runs);
        Ok(end)
    }
}

/// Up to sixteen words, the last repeated to fill the row.
#[inline(always)]
pub(crate) fn padded<S: Simd>(simd: S, words: &[u32]) -> Bits<S> {
    match words.first_chunk::<LANES>() {
        Some(row) => Bits::simd_from(simd, *row),
        None => gather(words, Bits::from_fn(simd, |lane| lane as u32)),
    }
}

/// Runs the vertex shader on a batch of the mesh's vertices.
#[inline(always)]
pub(crate) fn shade_vertices<S: Simd>(simd: S, machine: &mut Machine, draw: &Prepared, indices: &[u32]) -> Result<()> {
    let vertex = &draw.pipeline.vertex;
    machine.prepare(&vertex.routine);
    for (input, source) in vertex.sources.iter().enumerate() {
        for (out, indices) in machine.input(input).as_chunks_mut::<LANES>().0.iter_mut().zip(indices.chunks(LANES)) {
            let row = match *source {
                Source::Attribute { attribute, component } => match draw.attributes[attribute] {
                    (ref value, 0) => Bits::splat(simd, value[component].to_bits()),
                    (_, width) if component == width => Bits::splat(simd, 1f32.to_bits()),
                    (ref numbers, width) => {
                        gather(bytemuck::cast_slice(numbers), padded(simd, indices) * width as u32 + component as u32)
                    }
                },
                Source::VertexId => padded(simd, indices),
                _ => Bits::splat(simd, 0),
            };
            row.store_slice(out);
        }
    }
    machine.run(&vertex.routine, draw.bindings(Stage::Vertex), indices.len(), &mut |event, mask, values| {
        draw.tell(Stage::Vertex, vertex, (event, mask, values), indices.iter().copied().enumerate());
    })
}
