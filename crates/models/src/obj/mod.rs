//! Wavefront OBJ. `tobj` is not used because it fans concave polygons, ignores smoothing groups and continued
//! lines, stops at bytes that are not UTF-8, gives no line with an error, and reads on one core.
//!
//! The text is cut into chunks that are read in parallel, twice. The first pass takes the vertices. The second
//! then knows how many precede each chunk and where they lie, so it can check an index, resolve a negative one
//! and cut a polygon on the spot, while the line is still at hand for an error.

mod elements;
mod libraries;
mod mtl;
mod vertices;

use crate::model::Input;
use crate::scanner::{BATCH, Scanner, Source};
use crate::soup::{Soup, TRIANGLES};
use crate::{Model, companions};
use elements::{Elements, Note};
use libraries::Libraries;
use rayon::prelude::*;
use shadelab_base::{Result, files};

/// A stretch of whole statements.
struct Chunk<'a> {
    scanner: Scanner<'a>,
    /// How many positions, texture coordinates and normals precede it.
    before: [usize; 3],
}

pub fn read(input: Input, model: &mut Model) -> Result<Soup> {
    let text = files::text(input.bytes);
    let source = Source { path: input.path, text: &text };
    let mut soup = Soup::default();

    let mut chunks = Vec::new();
    for batch in source.chunks().chunks(BATCH) {
        let results: Vec<_> = batch.par_iter().map(|&scanner| vertices::read(scanner, input.origin)).collect();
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
                    Note::Library(names) => libraries.mention(offset, names),
                    Note::Material(name) => libraries.select(offset, starts, name),
                    Note::File(name) => model.files.push(companions::find(input.path, &name)),
                    Note::Warning(message) => model.warn_once(&message, source, offset),
                }
            }
            for (all, more) in soup.primitives.iter_mut().zip(&elements.primitives) {
                all.extend(more, 0..more.len());
            }
            soup.check_size()?;
        }
    }
    if !has_elements {
        soup.make_point_cloud()?;
    }
    if input.materials {
        libraries.resolve(source, &mut soup, model);
    } else {
        model.files.extend(libraries.files(source));
    }
    Ok(soup)
}
