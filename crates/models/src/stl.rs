//! STL, as text or binary. `stl_io` is not used because it takes a binary file whose header starts with "solid"
//! for text, and reads only one solid, in lower case.
//!
//! A facet's normal is often zero or stale, so it is skipped and made again from the corners.

use crate::Model;
use crate::corners::NONE;
use crate::faces::add_triangle;
use crate::model::Input;
use crate::normals::Group;
use crate::scanner::{BATCH, Fault, Scanner, Source, is_one_of, not_understood};
use crate::soup::{Soup, TRIANGLES};
use glam::{DVec3, Vec3};
use rayon::prelude::*;
use shadelab_base::{Error, Result, files, limits};

/// Eighty bytes of anything, then the number of facets.
const HEADER_BYTES: usize = 84;
/// A normal, three corners and two spare bytes.
const FACET_BYTES: usize = 50;

pub fn read(input: Input, model: &mut Model) -> Result<Soup> {
    let positions = match input.bytes.split_first_chunk::<HEADER_BYTES>() {
        Some((&[.., a, b, c, d], body)) if !is_text(input.bytes) => {
            binary(u32::from_le_bytes([a, b, c, d]) as usize, body, input.origin, model)?
        }
        _ => text(Source { path: input.path, text: &files::text(input.bytes) }, input.origin, model)?,
    };
    let mut soup = Soup { groups: vec![(0, Group::FLAT)], ..Soup::default() };
    let triangles = &mut soup.primitives[TRIANGLES];
    triangles.positions.reserve_exact(positions.len());
    for first in (0..positions.len() as u32).step_by(3) {
        add_triangle(triangles, [0, 1, 2].map(|corner| [first + corner, NONE, NONE]), &positions);
    }
    soup.values.positions = positions;
    Ok(soup)
}

/// Eighty bytes of a binary header can look like text, but its count and its first facet hold control characters.
fn is_text(bytes: &[u8]) -> bool {
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = bytes {
        return files::text(&bytes[..HEADER_BYTES]).to_ascii_lowercase().contains("solid");
    }
    bytes[HEADER_BYTES - 4..].iter().take(FACET_BYTES).all(|&byte| matches!(byte, b'\t'..=b'\r' | b' '..=254))
}

fn binary(count: usize, body: &[u8], origin: DVec3, model: &mut Model) -> Result<Vec<Vec3>> {
    let (all, rest) = body.as_chunks::<FACET_BYTES>();
    // An exporter that writes as it goes may never come back to fill in the count.
    let count = if count == 0 && rest.is_empty() { all.len() } else { count };
    let facets = all.get(..count).ok_or_else(|| {
        Error::input(format!("the header says {count} triangles, but the file has room for only {}", all.len()))
    })?;
    limits::TRIANGLES.check(count)?;
    if all.len() > count {
        model.warn(|| Error::input(format!("the header says {count} triangles; what follows them is left out")));
    }
    let corners = facets.par_iter().map(|facet| {
        let numbers = facet[12..].as_chunks().0;
        let point = |first: usize| Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(numbers[first + axis])));
        [0, 3, 6].map(|first| (point(first).as_dvec3() - origin).as_vec3())
    });
    let positions = corners.collect::<Vec<_>>().into_flattened();
    match positions.par_iter().position_first(|position| !position.is_finite()) {
        Some(corner) => Err(Error::input(format!("triangle {} has a corner that is not finite", corner / 3 + 1))),
        None => Ok(positions),
    }
}

fn text(source: Source, origin: DVec3, model: &mut Model) -> Result<Vec<Vec3>> {
    let mut positions = Vec::new();
    let mut finished = 0;
    let mut end_facet = |corners: usize, offset: usize| match corners - std::mem::replace(&mut finished, corners) {
        0 | 3 => Ok(()),
        count => Err(Error::input(format!("a facet has {count} vertices, not 3")).at(source.place(offset))),
    };
    for batch in source.chunks().chunks(BATCH) {
        for chunk in batch.par_iter().map(|&scanner| Chunk::read(scanner, origin)).collect::<Vec<_>>() {
            let chunk = chunk.map_err(|fault| source.error(fault))?;
            for (word, offset) in chunk.unknown {
                model.warn_once(&not_understood(word), source, offset);
            }
            for (corners, offset) in chunk.ends {
                end_facet(positions.len() + corners, offset)?;
            }
            positions.extend(chunk.positions);
            limits::TRIANGLES.check(positions.len() / 3)?;
        }
    }
    end_facet(positions.len(), source.text.trim_end().len())?;
    Ok(positions)
}

/// A stretch of lines, which may begin and end inside a facet.
#[derive(Default)]
struct Chunk<'a> {
    positions: Vec<Vec3>,
    /// For each facet that ends here, how many of the positions precede its end, and its end's offset in the text.
    ends: Vec<(usize, usize)>,
    /// The first words of the lines that mean nothing in STL, with their offsets.
    unknown: Vec<(&'a str, usize)>,
}

impl<'a> Chunk<'a> {
    fn read(mut scanner: Scanner<'a>, origin: DVec3) -> Result<Self, Fault> {
        let mut chunk = Self::default();
        while let Some(keyword) = scanner.statement() {
            if keyword.eq_ignore_ascii_case("vertex") {
                let mut point = [0.0; 3];
                scanner.numbers(&mut point, 3)?;
                chunk.positions.push((DVec3::from(point) - origin).as_vec3());
            } else if is_one_of(keyword, &["endloop", "endfacet"]) {
                chunk.ends.push((chunk.positions.len(), scanner.offset()));
            } else if !is_one_of(keyword, &["facet", "outer", "solid", "endsolid", "end", "color"]) {
                chunk.unknown.push((keyword, scanner.offset()));
            }
        }
        Ok(chunk)
    }
}
