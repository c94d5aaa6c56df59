//! Wavefront OBJ. `tobj` is not used because it fans concave polygons, ignores smoothing groups and continued
//! lines, stops at bytes that are not UTF-8, gives no line with an error, and reads on one core.
//!
//! The text is cut into chunks that are read in parallel, twice. The first pass takes the vertices. The second
//! then knows how many precede each chunk and where they lie, so it can check an index, resolve a negative one
//! and cut a polygon on the spot, while the line is still at hand for an error.

mod elements;
mod libraries;
mod mtl;
mod scanner;
mod vertices;

use crate::corners::NONE;
use crate::soup::{POINTS, Soup, TRIANGLES};
use crate::{Model, ReadOptions};
use elements::{Elements, Note};
use libraries::Libraries;
use rayon::prelude::*;
use scanner::{Scanner, Source};
use shadelab_base::{Error, Result, files};
use std::path::Path;

const CHUNK_BYTES: usize = 128 << 10;
/// Chunks that are read before their results are joined. Joining as it goes keeps the geometry from being held
/// twice, and stops early at an error or a limit.
const BATCH: usize = 64;

/// A stretch of whole statements.
struct Chunk<'a> {
    scanner: Scanner<'a>,
    /// How many positions, texture coordinates and normals precede it.
    before: [usize; 3],
}

pub fn read(path: &Path, bytes: &[u8], options: ReadOptions) -> Result<Model> {
    let text = files::text(bytes);
    let source = Source { path, text: &text };
    let (mut model, mut soup) = (Model::default(), Soup::default());

    let mut chunks = Vec::new();
    for batch in source.chunks(CHUNK_BYTES).chunks(BATCH) {
        let results: Vec<_> = batch.par_iter().map(|&scanner| vertices::read(scanner)).collect();
        for (&scanner, result) in batch.iter().zip(results) {
            let (values, has_more) = result.map_err(|fault| source.error(fault))?;
            if has_more {
                chunks.push(Chunk { scanner, before: soup.values.counts() });
            }
            vertices::append(&mut soup.values, values);
        }
    }
    vertices::finish(&mut soup.values);

    let mut libraries = Libraries::default();
    let mut has_elements = false;
    for batch in chunks.chunks(BATCH) {
        let results: Vec<_> = batch.par_iter().map(|chunk| Elements::read(chunk, &soup.values)).collect();
        for result in results {
            let elements = result.map_err(|fault| source.error(fault))?;
            has_elements |= elements.any;
            for (offset, starts, note) in elements.notes {
                let starts: [usize; 3] = std::array::from_fn(|list| soup.primitives[list].len() + starts[list]);
                match note {
                    Note::Group(group) => soup.groups.push((starts[TRIANGLES] / 3, group)),
                    Note::Library(names) if options.materials => libraries.mention(offset, names),
                    Note::Material(name) if options.materials => libraries.select(offset, starts, name),
                    Note::Library(_) | Note::Material(_) => {}
                    Note::Warning(message) if model.warnings.iter().any(|given| given.message() == message) => {}
                    Note::Warning(message) => model.warn(|| Error::input(message).at(source.place(offset))),
                }
            }
            for (all, more) in soup.primitives.iter_mut().zip(&elements.primitives) {
                all.extend(more, 0..more.len());
            }
            soup.check_size()?;
        }
    }
    if !has_elements {
        make_point_cloud(&mut soup);
        soup.check_size()?;
    }
    libraries.resolve(source, &mut soup, &mut model);
    model.parts = soup.into_parts(options.normals)?;
    Ok(model)
}

/// Scanners write vertices alone, with a normal or texture coordinate for each or for none.
fn make_point_cloud(soup: &mut Soup) {
    let counts = soup.values.counts();
    for vertex in 0..soup.values.positions.len() as u32 {
        let corner = counts.map(|count| if count == soup.values.positions.len() { vertex } else { NONE });
        soup.primitives[POINTS].push(elements::without_zero_normal(corner, &soup.values));
    }
}
