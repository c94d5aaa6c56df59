//! Stanford PLY, as text or binary in either byte order. `ply-rs-bw` is not used because it collects every row
//! before any can be checked against a limit, hands over each value by its property's name, and counts through
//! a binary element without properties however many rows the header claims.

mod elements;
mod header;
mod rows;

use crate::model::Input;
use crate::scanner::{Source, not_understood};
use crate::soup::Soup;
use crate::{Model, Surface, companions};
use header::Header;
use rows::{Binary, Cursor, Text};
use shadelab_base::{Error, Result, files};

pub fn read(input: Input, model: &mut Model) -> Result<Soup> {
    let (start, body) = input.bytes.split_at(header::length(input.bytes).unwrap_or(input.bytes.len()));
    let source = Source { path: input.path, text: &files::text(start) };
    let (header, _) = Header::read(source)?;
    for (word, offset) in &header.unknown {
        model.warn_once(&not_understood(word), source, *offset);
    }
    model.files.extend(header.textures.iter().map(|(name, _)| companions::find(input.path, name)));
    let mut soup = match header.endian {
        Some(endian) => geometry(&header, source, Binary(body, endian), input, model)?,
        None => {
            let whole = Source { path: input.path, text: &files::text(input.bytes) };
            geometry(&header, source, Text(whole, Header::read(whole)?.1), input, model)?
        }
    };
    if let Some((name, offset)) = header.textures.first().filter(|_| input.materials) {
        let diffuse_map = companions::picture(input.path, name, model, || source.place(*offset));
        soup.surfaces.push(Surface { diffuse_map, ..Surface::default() });
        soup.materials.push(([0; 3], Some(0)));
    }
    Ok(soup)
}

fn geometry(header: &Header, source: Source, mut cursor: impl Cursor, input: Input, model: &mut Model) -> Result<Soup> {
    // A number takes a byte at the least, so from here on a count of rows is safe to allocate by.
    for element in &header.elements {
        if element.rows.saturating_mul(element.properties.len()) > cursor.bytes_left() {
            let message = format!("{} rows cannot be in {} bytes", element.rows, cursor.bytes_left());
            return Err(Error::input(message).at(source.place(element.offset)));
        }
    }
    let mut soup = Soup::default();
    let Some(first) = header.elements.iter().position(|element| element.name == "vertex") else { return Ok(soup) };
    let before = &header.elements[..first];
    let vertices = &header.elements[first];
    let after = &header.elements[first + 1..];

    // Faces need their vertices, so any that come first are passed over and returned to.
    let mut start = cursor;
    for element in before {
        rows::each(&mut cursor, element, &[], |_| Ok(()))?;
    }
    soup.values = elements::vertices(&mut cursor, vertices, input.origin)?;
    let mut builder = elements::Builder::new(soup);
    for element in before {
        builder.read(&mut start, element)?;
    }
    for element in after {
        builder.read(&mut cursor, element)?;
    }
    if cursor.has_more() {
        model
            .warn(|| cursor.locate(Error::input("the file has more rows than its header says; the rest are left out")));
    }
    builder.finish(model)
}
