//! The text at the start of a PLY file, which says what its rows hold.

use crate::binary::{Endian, Number};
use crate::scanner::{Fault, Scanner, Source};
use shadelab_base::{Error, Result};

#[derive(Default)]
pub struct Header {
    /// None if the rows are text.
    pub endian: Option<Endian>,
    pub elements: Vec<Element>,
    /// The pictures that `TextureFile` comments name, each with its comment's offset.
    pub textures: Vec<(String, usize)>,
    /// The first words of the lines that mean nothing in PLY, with their offsets.
    pub unknown: Vec<(String, usize)>,
}

/// A table.
pub struct Element {
    pub name: String,
    pub rows: usize,
    pub properties: Vec<Property>,
    /// Where the header declares it.
    pub offset: usize,
}

/// A column.
pub struct Property {
    pub name: String,
    /// For a list, the type of its length.
    pub length: Option<Number>,
    pub number: Number,
}

/// How many of a file's bytes are its header. Only one line end belongs to it, since rows may start with any byte.
pub fn length(bytes: &[u8]) -> Option<usize> {
    const END: &[u8] = b"end_header";
    // Any byte past ASCII counts as a blank here, since a no-break space is made of such.
    let is_blank = |byte: &&u8| b" \t".contains(byte) || !byte.is_ascii();
    let starts_line = |&at: &usize| matches!(bytes[..at].iter().rfind(|byte| !is_blank(byte)), Some(b'\n' | b'\r'));
    let end = memchr::memmem::find_iter(bytes, END).find(starts_line)? + END.len();
    let end = end + bytes[end..].iter().take_while(is_blank).count();
    let has_line_feeds = bytes[..end].contains(&b'\n');
    Some(bytes.len().min(end + if has_line_feeds && bytes[end..].starts_with(b"\r\n") { 2 } else { 1 }))
}

impl Header {
    /// Reads the header, and returns a scanner on its last line.
    pub fn read(source: Source<'_>) -> Result<(Self, Scanner<'_>)> {
        let mut header = Self::default();
        let mut scanner = source.scanner();
        if !scanner.statement().is_some_and(|word| word.eq_ignore_ascii_case("ply")) {
            return Err(Error::input("a PLY file starts with `ply`"));
        }
        loop {
            match scanner.statement() {
                Some("end_header") => return Ok((header, scanner)),
                Some(keyword) => header.statement(keyword, &mut scanner).map_err(|fault| source.error(fault))?,
                None => return Err(Error::input("the header has no `end_header`")),
            }
        }
    }

    fn statement(&mut self, keyword: &str, scanner: &mut Scanner) -> Result<(), Fault> {
        match keyword {
            "format" => {
                self.endian =
                    word(scanner, "is not ascii, binary_little_endian or binary_big_endian", |word| match word {
                        "ascii" => Some(None),
                        "binary_little_endian" => Some(Some(Endian::Little)),
                        "binary_big_endian" => Some(Some(Endian::Big)),
                        _ => None,
                    })?
            }
            "element" => {
                let name = scanner.word().unwrap_or_default().to_ascii_lowercase();
                let rows = word(scanner, "is not a count", |word| word.parse().ok())?;
                self.elements.push(Element { name, rows, properties: Vec::new(), offset: scanner.offset() });
            }
            "property" => {
                let mut ahead = *scanner;
                let mut length = None;
                if ahead.word() == Some("list") {
                    *scanner = ahead;
                    length = Some(number_type(scanner)?);
                }
                let number = number_type(scanner)?;
                let name = scanner.word().unwrap_or_default().to_ascii_lowercase();
                let orphan = || scanner.fault(Error::input("a property comes before any element"));
                self.elements.last_mut().ok_or_else(orphan)?.properties.push(Property { name, length, number });
            }
            "comment" if scanner.word().is_some_and(|word| word.eq_ignore_ascii_case("TextureFile")) => {
                self.textures.push((scanner.name(), scanner.offset()));
            }
            "comment" | "obj_info" => {}
            // Some exporters write remarks without `comment` before them.
            _ => self.unknown.push((keyword.into(), scanner.offset())),
        }
        Ok(())
    }
}

impl Element {
    /// The column that has one of these names, and is a list or not.
    pub fn column(&self, names: &[&str], is_list: bool) -> Option<usize> {
        self.properties.iter().position(|column| names.contains(&&*column.name) && column.length.is_some() == is_list)
    }

    /// Columns of single numbers, if it has them all.
    pub fn columns<const N: usize>(&self, names: [&[&str]; N]) -> Option<[usize; N]> {
        let columns = names.map(|names| self.column(names, false));
        columns.iter().all(Option::is_some).then(|| columns.map(Option::unwrap_or_default))
    }
}

fn word<T>(scanner: &mut Scanner, complaint: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, Fault> {
    scanner.has_word();
    let start = *scanner;
    scanner.word().and_then(parse).ok_or_else(|| start.bad_word(complaint))
}

fn number_type(scanner: &mut Scanner) -> Result<Number, Fault> {
    word(scanner, "is not a type of number", |word| {
        Some(match word {
            "char" | "int8" => Number::I8,
            "uchar" | "uint8" => Number::U8,
            "short" | "int16" => Number::I16,
            "ushort" | "uint16" => Number::U16,
            "int" | "int32" => Number::I32,
            "uint" | "uint32" => Number::U32,
            "int64" => Number::I64,
            "uint64" => Number::U64,
            "float" | "float32" => Number::F32,
            "double" | "float64" => Number::F64,
            _ => return None,
        })
    })
}
