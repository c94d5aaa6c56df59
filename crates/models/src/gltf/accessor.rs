//! Typed lists in buffers. They are read in place, so opening one costs the same whatever its count.

use super::buffers::Buffers;
use super::document::{self, SparseList, item};
use crate::binary::{Endian, Number};
use shadelab_base::{Error, Result};

pub struct Accessor<'a> {
    pub count: usize,
    /// How many numbers an item has.
    width: usize,
    /// The number that stands for 1, if integers are fractions.
    full: Option<f64>,
    /// None if all items are zero but the sparse ones.
    dense: Option<List<'a>>,
    sparse: Option<Sparse<'a>>,
}

/// Items that replace some of an accessor's.
struct Sparse<'a> {
    count: usize,
    /// In rising order.
    indices: List<'a>,
    values: List<'a>,
}

/// Items that are known to lie within their bytes.
struct List<'a> {
    bytes: &'a [u8],
    stride: usize,
    number: Number,
}

impl<'a> Accessor<'a> {
    /// The accessor at `index`, whose items must have at least `least_width` numbers.
    pub fn open(buffers: &'a Buffers, index: usize, least_width: usize) -> Result<Self> {
        let accessor = item(&buffers.document.accessors, index, "accessor")?;
        Self::new(buffers, accessor, least_width).map_err(|error| error.within(format!("accessor {index}")))
    }

    fn new(buffers: &'a Buffers, accessor: &document::Accessor, least_width: usize) -> Result<Self> {
        let count = accessor.count;
        let number = number_type(accessor.component_type)?;
        let width = ["SCALAR", "VEC2", "VEC3", "VEC4"].iter().position(|&name| name == accessor.r#type);
        let width = width.map(|place| place + 1).filter(|&width| width >= least_width);
        let width =
            width.ok_or_else(|| Error::input(format!("the type `{:.20}` does not fit its use", accessor.r#type)))?;
        if accessor.buffer_view.is_none() && count > buffers.bytes {
            return Err(Error::input(format!("it has {count} items, but no buffer view")));
        }
        let dense =
            accessor.buffer_view.map(|view| List::new(buffers, view, accessor.byte_offset, count, number, width));
        let sparse = accessor.sparse.as_ref().map(|sparse| {
            let list = |list: &SparseList, number, width| {
                List::new(buffers, list.buffer_view, list.byte_offset, sparse.count, number, width)
            };
            let indices = list(&sparse.indices, number_type(sparse.indices.component_type)?, 1)?;
            Ok(Sparse { count: sparse.count, indices, values: list(&sparse.values, number, width)? })
        });
        let full = match number {
            Number::I8 => Some(i8::MAX.into()),
            Number::U8 => Some(u8::MAX.into()),
            Number::I16 => Some(i16::MAX.into()),
            Number::U16 => Some(u16::MAX.into()),
            _ => None,
        };
        Ok(Self {
            count,
            width,
            full: full.filter(|_| accessor.normalized),
            dense: dense.transpose()?,
            sparse: sparse.transpose()?,
        })
    }

    /// The first numbers of the item at `index`, which is below the count.
    #[inline]
    pub fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        let replaced = self.sparse.as_ref().and_then(|sparse| Some((&sparse.values, sparse.place(index)?)));
        let mut numbers = [0.0; N];
        if let Some((list, index)) = replaced.or(self.dense.as_ref().map(|dense| (dense, index))) {
            for (part, number) in numbers.iter_mut().enumerate().take(self.width) {
                let raw = list.get(index, part);
                *number = self.full.map_or(raw, |full| (raw / full).max(-1.0));
            }
        }
        numbers
    }
}

impl Sparse<'_> {
    fn place(&self, index: usize) -> Option<usize> {
        let mut low = 0;
        let mut high = self.count;
        while low < high {
            let middle = low.midpoint(high);
            match (self.indices.get(middle, 0) as usize).cmp(&index) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}

impl<'a> List<'a> {
    fn new(
        buffers: &'a Buffers,
        view: usize,
        offset: usize,
        count: usize,
        number: Number,
        width: usize,
    ) -> Result<Self> {
        let (bytes, stride) = buffers.view(view)?;
        let size = width * number.size();
        let stride = stride.max(size);
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        match bytes.get(offset..).and_then(|rest| rest.get(..length)) {
            Some(bytes) => Ok(Self { bytes, stride, number }),
            None => Err(Error::input(format!(
                "{count} items do not fit in the {} bytes of buffer view {view}",
                bytes.len()
            ))),
        }
    }

    #[inline(always)]
    fn get(&self, index: usize, part: usize) -> f64 {
        let bytes = &self.bytes[index * self.stride + part * self.number.size()..];
        self.number.read(bytes, Endian::Little).expect("the list's length was checked")
    }
}

fn number_type(code: u32) -> Result<Number> {
    Ok(match code {
        5120 => Number::I8,
        5121 => Number::U8,
        5122 => Number::I16,
        5123 => Number::U16,
        5124 => Number::I32,
        5125 => Number::U32,
        5126 => Number::F32,
        _ => return Err(Error::input(format!("{code} is not a component type"))),
    })
}
