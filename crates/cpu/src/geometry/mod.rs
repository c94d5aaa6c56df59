//! From a meshlet to triangles sorted by tile.

mod bin;
mod clip;
mod geometry_stage;
mod primitives;
mod tessellation;
mod vertex_stage;
mod vertices;
mod wide;

pub(crate) use bin::{Run, Triangle};
pub(crate) use vertex_stage::shade_vertices;
pub(crate) use vertices::Quad;

use crate::grid::Grid;
use crate::meshlets::Meshlet;
use crate::prepared::Prepared;
use bin::Bins;
use fearless_simd::prelude::*;
use primitives::{PrimitiveList, Primitives, Results};
use shadelab_base::Result;
use shadelab_glsl::Stage;
use shadelab_vm::lanes::Bits;
use shadelab_vm::{BATCH, LANES, Machine, inlined, vectorized};
use std::ops::Range;
use vertices::{Scratch, Vertices};

/// Some instances of a meshlet of a draw.
#[derive(Clone)]
pub(crate) struct Piece<'a> {
    pub draw: usize,
    pub meshlet: &'a Meshlet,
    pub instances: Range<u32>,
}

/// What some pieces came to.
#[derive(Default)]
pub(crate) struct Job {
    pub store: Vec<Quad>,
    pub triangles: Vec<Triangle>,
    pub runs: Vec<Run>,
}

/// One thread's scratch space.
#[derive(Default)]
pub(crate) struct Worker {
    machine: Machine,
    scratch: Scratch,
    shaded: Results,
    tessellation: tessellation::TessellationStages,
    emitter: geometry_stage::Emitter,
    assembler: Assembler,
}

/// Clips primitives, makes triangles of them, and bins those.
#[derive(Default)]
struct Assembler {
    clipped: PrimitiveList,
    bins: Bins,
    /// Where the vertices that binned triangles use end in the job's store. Any after that make way for the next.
    stored: usize,
}

/// One instance of a piece.
#[derive(Clone, Copy)]
struct Instance<'a> {
    draw: &'a Prepared<'a>,
    meshlet: &'a Meshlet,
    index: u32,
    grid: Grid,
}

impl<'a> Instance<'a> {
    fn primitives(self, corners: impl Iterator<Item = usize>) -> Primitives<'a> {
        let corners = corners.map(|corner| self.meshlet.corners[corner].as_slice()).collect();
        Primitives { corners, sources: None, first: self.meshlet.first as u32 }
    }
}

impl Worker {
    pub fn run(&mut self, job: &mut Job, pieces: &[Piece], draws: &[Prepared], grid: Grid) -> Result<()> {
        job.triangles.clear();
        job.runs.clear();
        self.assembler.stored = 0;
        self.assembler.bins.begin(grid);
        for piece in pieces {
            let draw = &draws[piece.draw];
            for index in piece.instances.clone() {
                let instance = Instance { draw, meshlet: piece.meshlet, index, grid };
                if draw.pipeline.tessellation.is_none() && draw.pipeline.geometry.is_none() {
                    vectorized!(simd => self.straight(simd, &mut job.store, instance))?;
                } else {
                    vectorized!(simd => self.through_stages(simd, &mut job.store, instance))?;
                }
            }
            let first = job.triangles.len();
            self.assembler.bins.drain(piece.draw, piece.instances.start, &mut job.triangles, &mut job.runs);
            if let Some(watched) = draw.watched.filter(|_| job.triangles.len() > first) {
                let mut corners = job.triangles[first..].iter().flat_map(|triangle| triangle.vertices);
                watched
                    .observer
                    .in_view(draw.draw, corners.all(|vertex| vertices::depth(job.store[vertex as usize]) >= 1.0));
            }
        }
        Ok(())
    }

    /// From the vertex shader straight to the bins.
    #[inline(always)]
    fn straight<S: Simd>(&mut self, simd: S, store: &mut Vec<Quad>, instance: Instance) -> Result<()> {
        let Instance { draw, meshlet, index, grid } = instance;
        let mut vertices = Vertices::new(store, self.assembler.stored, &mut self.scratch, draw.pipeline, grid);
        for batch in meshlet.vertices.chunks(BATCH) {
            shade_vertices(simd, &mut self.machine, draw, index, batch)?;
            let results = draw.pipeline.vertex.results(&mut self.machine, draw.bindings(Stage::Vertex).table);
            vertices.append(simd, batch.len(), inlined!(|value: usize, row: usize| results(value).row(simd, row)));
        }
        let primitives = instance.primitives(draw.draw.mesh.topology.drawn_corners().iter().copied());
        self.assembler.add(simd, &mut vertices, &primitives, draw);
        Ok(())
    }

    /// By way of tessellation, a geometry shader, or both.
    #[inline(always)]
    fn through_stages<S: Simd>(&mut self, simd: S, store: &mut Vec<Quad>, instance: Instance) -> Result<()> {
        let Instance { draw, meshlet, index, grid } = instance;
        let pipeline = draw.pipeline;
        self.shaded.begin(pipeline.vertex.wanted.len());
        for batch in meshlet.vertices.chunks(BATCH) {
            shade_vertices(simd, &mut self.machine, draw, index, batch)?;
            let results = pipeline.vertex.results(&mut self.machine, draw.bindings(Stage::Vertex).table);
            self.shaded.append(simd, results, batch.len());
        }
        let mut results = &self.shaded;
        let mut primitives = instance.primitives(0..meshlet.corners.len());
        let mut count = meshlet.vertices.len();
        if let Some(stages) = &pipeline.tessellation {
            let input = tessellation::Input { draw, vertices: results, patches: &primitives };
            count = self.tessellation.run(&mut self.machine, stages, input)?;
            results = &self.tessellation.vertices;
            primitives = self.tessellation.primitives.view(stages.tessellator.corners());
        }
        let Some(stage) = &pipeline.geometry else {
            let mut vertices = Vertices::new(store, self.assembler.stored, &mut self.scratch, pipeline, grid);
            let value =
                inlined!(|value: usize, row: usize| Bits::from_slice(simd, &results.0[value][row * LANES..][..LANES]));
            vertices.append(simd, count, value);
            self.assembler.add(simd, &mut vertices, &primitives, draw);
            return Ok(());
        };
        for start in (0..primitives.len()).step_by(BATCH) {
            let range = start..primitives.len().min(start + BATCH);
            let batch = Primitives {
                corners: primitives.corners.iter().map(|corners| &corners[range.clone()]).collect(),
                sources: primitives.sources.map(|sources| &sources[range.clone()]),
                first: primitives.first + start as u32,
            };
            let mut vertices = Vertices::new(store, self.assembler.stored, &mut self.scratch, pipeline, grid);
            let emitted = self.emitter.run(simd, &mut self.machine, (stage, draw), (results, &batch), &mut vertices)?;
            self.assembler.add(simd, &mut vertices, &emitted, draw);
        }
        Ok(())
    }
}

impl Assembler {
    fn add<S: Simd>(&mut self, simd: S, vertices: &mut Vertices, primitives: &Primitives, draw: &Prepared) {
        let cull_distances = &draw.pipeline.carried.cull_distances;
        let clipped;
        let mut triangles = primitives;
        if primitives.corners.len() < 3 || vertices.any_outside || !cull_distances.is_empty() {
            self.clipped.clear();
            for index in 0..primitives.len() {
                let is_beyond = |&distance: &usize| {
                    primitives
                        .corners
                        .iter()
                        .all(|corners| f32::from_bits(*vertices.carried(corners[index], distance)) < 0.0)
                };
                if cull_distances.iter().any(is_beyond) {
                    continue;
                }
                let mut emit = |triangle: [u32; 3]| self.clipped.push(&triangle, primitives.source(index));
                match primitives.corners[..] {
                    [a] => wide::point(vertices, a[index], draw, &mut emit),
                    [a, b] => wide::line(vertices, [a[index], b[index]], draw, &mut emit),
                    ref corners => clip::triangle(vertices, [0, 1, 2].map(|corner| corners[corner][index]), &mut emit),
                }
            }
            clipped = self.clipped.view(3);
            triangles = &clipped;
        }
        if simd.vectorize(
            #[inline(always)]
            || self.bins.sort(simd, vertices, triangles, draw),
        ) {
            self.stored = vertices.end();
        }
    }
}
