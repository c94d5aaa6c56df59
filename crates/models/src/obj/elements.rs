//! The second pass over an OBJ file: faces, lines and points. A chunk cannot know which material or smoothing
//! group it starts in, so statements that change those are only noted, to be replayed in order.

use super::Chunk;
use crate::corners::{Corner, Corners, NONE, NORMAL, POSITION, UV};
use crate::faces::add_face;
use crate::normals::Group;
use crate::polygon::Cutter;
use crate::scanner::{Fault, Scanner, is_one_of, not_understood};
use crate::soup::{LINES, POINTS, TRIANGLES, Values};
use shadelab_base::limits;
use std::borrow::Cow;

/// Statements of the format that change nothing in what we draw: names, settings of free-form geometry, and
/// hints to other renderers.
const WITHOUT_EFFECT: &[&str] = &[
    "o", "g", "mg", "vp", "cstype", "deg", "bmat", "step", "curv2", "parm", "trim", "hole", "scrv", "sp", "end", "con",
    "bevel", "c_interp", "d_interp", "lod", "usemap", "ctech", "stech",
];

/// A statement whose effect reaches past its chunk.
pub enum Note {
    Group(Group),
    Library(String),
    Material(String),
    /// A file that is not needed for drawing.
    File(String),
    Warning(Cow<'static, str>),
}

/// What a chunk holds besides vertices.
#[derive(Default)]
pub struct Elements {
    pub primitives: [Corners; 3],
    /// Each with its offset in the text, and how many corners of each list of primitives precede it.
    pub notes: Vec<(usize, [usize; 3], Note)>,
    /// Whether there was a face, line or point, even one that came to nothing.
    pub any: bool,
}

impl Elements {
    pub fn read(chunk: &Chunk, values: &Values) -> Result<Self, Fault> {
        let mut reader = CornerReader { scanner: chunk.scanner, values, all: values.counts(), before: chunk.before };
        let mut elements = Self::default();
        let mut corners = Vec::new();
        let mut cutter = Cutter::default();
        while let Some(keyword) = reader.scanner.statement() {
            let offset = reader.scanner.offset();
            let mut note = None;
            match keyword {
                "f" | "F" | "fo" => {
                    reader.face(&mut corners)?;
                    elements.any = true;
                    let triangles = &mut elements.primitives[TRIANGLES];
                    let warning = add_face(triangles, &corners, &values.positions, &mut cutter);
                    note = warning.map(|message| Note::Warning(message.into()));
                }
                "l" | "L" | "p" | "P" => {
                    elements.any = true;
                    let mut last = None;
                    while reader.scanner.has_word() {
                        let corner = reader.corner()?;
                        if keyword.eq_ignore_ascii_case("p") {
                            elements.primitives[POINTS].push(corner);
                        } else if let Some(last) = last.replace(corner) {
                            elements.primitives[LINES].push(last);
                            elements.primitives[LINES].push(corner);
                        }
                    }
                }
                "v" | "V" => reader.before[POSITION] += 1,
                "vt" | "VT" | "Vt" => reader.before[UV] += 1,
                "vn" | "VN" | "Vn" => reader.before[NORMAL] += 1,
                _ => note = rare_statement(keyword, &mut reader.scanner),
            }
            if let Some(note) = note {
                elements.notes.push((offset, elements.primitives.each_ref().map(Corners::len), note));
            }
        }
        Ok(elements)
    }
}

/// Reads a statement that is neither a vertex nor a primitive.
fn rare_statement(keyword: &str, scanner: &mut Scanner) -> Option<Note> {
    Some(match keyword.to_ascii_lowercase().as_str() {
        "s" => Note::Group(group(scanner.word().unwrap_or("off"))),
        "mtllib" => Note::Library(scanner.name()),
        "usemtl" => Note::Material(scanner.name()),
        "maplib" | "shadow_obj" | "trace_obj" => Note::File(scanner.name()),
        "curv" | "surf" => Note::Warning("free-form curves and surfaces are not drawn".into()),
        _ if is_one_of(keyword, WITHOUT_EFFECT) => return None,
        _ => Note::Warning(not_understood(keyword).into()),
    })
}

/// The group that `s WORD` selects.
fn group(word: &str) -> Group {
    match word.parse() {
        Ok(number) => Group(u32::min(number, Group::CREASED.0 - 1)),
        Err(_) if word.eq_ignore_ascii_case("off") => Group::FLAT,
        Err(_) => Group(1),
    }
}

/// Reads words like `7`, `7/2`, `7//3` and `-1/-1/-1`.
struct CornerReader<'a> {
    scanner: Scanner<'a>,
    values: &'a Values,
    /// How many values of each kind the file has.
    all: [usize; 3],
    /// How many of them precede the statement; negative indices count back from there.
    before: [usize; 3],
}

impl CornerReader<'_> {
    #[inline]
    fn face(&mut self, corners: &mut Vec<Corner>) -> Result<(), Fault> {
        corners.clear();
        while self.scanner.has_word() {
            if corners.len() == limits::POLYGON_CORNERS.most {
                let count = corners.len() + std::iter::from_fn(|| self.scanner.word()).count();
                return Err(self.scanner.fault(limits::POLYGON_CORNERS.exceeded(count)));
            }
            corners.push(self.corner()?);
        }
        Ok(())
    }

    #[inline(always)]
    fn corner(&mut self) -> Result<Corner, Fault> {
        let start = self.scanner;
        let mut corner = [NONE; 3];
        for kind in [POSITION, UV, NORMAL] {
            let negative = self.scanner.eat(b'-');
            if let Some(number) = self.scanner.digits() {
                let index =
                    if negative { (self.before[kind] as u64).wrapping_sub(number) } else { number.wrapping_sub(1) };
                if number != 0 && index < self.all[kind] as u64 {
                    corner[kind] = index as u32;
                } else if kind == POSITION || self.all[kind] > 0 {
                    // Some exporters write all three indices even where the file has no `vt` or no `vn` at all.
                    return Err(self.out_of_range(start, kind, negative));
                }
            }
            if !self.scanner.eat(b'/') {
                break;
            }
        }
        if corner[POSITION] == NONE || !self.scanner.at_word_end() {
            return Err(start.bad_word("is not an index like 7, 7/2, 7//3 or 7/2/3"));
        }
        Ok(self.values.without_zero_normal(corner))
    }

    #[cold]
    fn out_of_range(&self, start: Scanner, kind: usize, negative: bool) -> Fault {
        let keyword = ["v", "vt", "vn"][kind];
        let reason = match negative {
            true => format!("{} `{keyword}` lines come before it", self.before[kind]),
            false => format!("the file has {} `{keyword}` lines, counted from 1", self.all[kind]),
        };
        start.bad_word(&format!("has an index out of range: {reason}"))
    }
}
