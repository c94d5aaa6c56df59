//! The rows of a PLY file as numbers, whether they are text or binary.

use super::header::Element;
use crate::binary::{Endian, Number};
use crate::scanner::{Scanner, Source};
use shadelab_base::{Error, Result};

/// A place among the rows.
pub trait Cursor: Copy {
    /// Whether a row's end can be found without reading all its columns.
    const HAS_LINES: bool;
    /// Goes to the next row, and tells whether there may be one.
    fn next_row(&mut self) -> bool;
    fn number(&mut self, number: Number) -> Result<f64>;
    /// Places an error in the row being read.
    fn locate(&self, error: Error) -> Error;
    fn bytes_left(&self) -> usize;
    /// After the last row, goes to what follows it, and tells whether that is more than padding.
    fn has_more(&mut self) -> bool;
}

#[derive(Clone, Copy)]
pub struct Text<'a>(pub Source<'a>, pub Scanner<'a>);

impl Cursor for Text<'_> {
    const HAS_LINES: bool = true;

    #[inline]
    fn next_row(&mut self) -> bool {
        self.1.next_statement()
    }

    #[inline(always)]
    fn number(&mut self, _: Number) -> Result<f64> {
        if !self.1.has_word() {
            return Err(Error::input("the line has too few numbers"));
        }
        let start = self.1;
        self.1.number().ok_or_else(|| self.0.error(start.bad_word("is not a number")))
    }

    fn locate(&self, error: Error) -> Error {
        self.0.error(self.1.fault(error))
    }

    fn bytes_left(&self) -> usize {
        self.1.remaining().len()
    }

    fn has_more(&mut self) -> bool {
        self.next_row()
    }
}

#[derive(Clone, Copy)]
pub struct Binary<'a>(pub &'a [u8], pub Endian);

impl Cursor for Binary<'_> {
    const HAS_LINES: bool = false;

    #[inline]
    fn next_row(&mut self) -> bool {
        true
    }

    #[inline(always)]
    fn number(&mut self, number: Number) -> Result<f64> {
        let value = number.read(self.0, self.1).ok_or_else(ends_early)?;
        self.0 = &self.0[number.size()..];
        Ok(value)
    }

    fn locate(&self, error: Error) -> Error {
        error
    }

    fn bytes_left(&self) -> usize {
        self.0.len()
    }

    fn has_more(&mut self) -> bool {
        self.0.iter().any(|&byte| byte > b' ')
    }
}

#[cold]
fn ends_early() -> Error {
    Error::input("the file ends too early")
}

/// The numbers of one row.
pub struct Row {
    /// For each column its number; for a list, its length.
    pub numbers: Vec<f64>,
    /// For each column its list, if that is wanted.
    pub lists: Vec<Vec<f64>>,
}

/// Gives `take` each row of `element`, with at least the `wanted` columns read.
#[inline]
pub fn each<C: Cursor>(
    cursor: &mut C,
    element: &Element,
    wanted: &[usize],
    mut take: impl FnMut(&Row) -> Result<()>,
) -> Result<()> {
    if element.properties.is_empty() {
        return Ok(());
    }
    let count = if C::HAS_LINES { wanted.iter().max().map_or(0, |last| last + 1) } else { element.properties.len() };
    let mut row = Row { numbers: vec![0.0; count], lists: vec![Vec::new(); count] };
    let mut read = |cursor: &mut C| {
        if !cursor.next_row() {
            return Err(ends_early());
        }
        for (column, (property, number)) in element.properties.iter().zip(&mut row.numbers).enumerate() {
            *number = cursor.number(property.length.unwrap_or(property.number))?;
            if property.length.is_none() {
                continue;
            }
            let length = *number as usize;
            if length as f64 != *number {
                return Err(Error::input(format!("{number} is not the length of a list")));
            }
            let list = &mut row.lists[column];
            let is_wanted = wanted.contains(&column);
            list.clear();
            for _ in 0..length {
                let item = cursor.number(property.number)?;
                if is_wanted {
                    list.push(item);
                }
            }
        }
        take(&row)
    };
    for index in 0..element.rows {
        let context = || format!("{:.40} {} of {}", element.name, index + 1, element.rows);
        read(cursor).map_err(|error| cursor.locate(error.within(context())))?;
    }
    Ok(())
}
