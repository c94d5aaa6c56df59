//! Corners that index positions, texture coordinates and normals separately, and their merging into vertices.
//!
//! The usual way to merge is to hash every corner's three indices. But nearly all corners that agree on one
//! index agree on the others, so a plain table on that index settles them, and only the seams are hashed.

use rustc_hash::FxHashMap;
use std::ops::Range;

/// The index of a value that a corner lacks.
pub const NONE: u32 = u32::MAX;

/// A corner's indices into the positions, the texture coordinates and the normals.
pub type Corner = [u32; 3];
pub const POSITION: usize = 0;
pub const UV: usize = 1;
pub const NORMAL: usize = 2;

/// The corner after this one in its triangle.
pub fn next(corner: usize) -> usize {
    if corner % 3 == 2 { corner - 2 } else { corner + 1 }
}

/// A list of corners. `uvs` and `normals` stop at the last corner that has one, so they cost nothing if unused.
#[derive(Debug, Default)]
pub struct Corners {
    pub positions: Vec<u32>,
    pub uvs: Vec<u32>,
    pub normals: Vec<u32>,
}

impl Corners {
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    #[inline]
    pub fn get(&self, corner: usize) -> Corner {
        let optional = |list: &[u32]| list.get(corner).copied().unwrap_or(NONE);
        [self.positions[corner], optional(&self.uvs), optional(&self.normals)]
    }

    #[inline]
    pub fn push(&mut self, [position, uv, normal]: Corner) {
        for (list, index) in [(&mut self.uvs, uv), (&mut self.normals, normal)] {
            if index != NONE {
                list.resize(self.positions.len(), NONE);
                list.push(index);
            }
        }
        self.positions.push(position);
    }

    /// Reverses the winding of the triangles from the corner `first` on.
    pub fn turn_triangles(&mut self, first: usize) {
        let length = self.len();
        for list in [&mut self.positions, &mut self.uvs, &mut self.normals] {
            if list.len() > first {
                list.resize(length, NONE);
                for triangle in list[first..].as_chunks_mut::<3>().0.iter_mut() {
                    triangle.swap(1, 2);
                }
            }
        }
    }

    /// Appends the corners of `other` that are in `range`.
    pub fn extend(&mut self, other: &Self, range: Range<usize>) {
        for (list, source) in [(&mut self.uvs, &other.uvs), (&mut self.normals, &other.normals)] {
            if range.start < source.len() {
                list.resize(self.positions.len(), NONE);
                list.extend_from_slice(&source[range.start..range.end.min(source.len())]);
            }
        }
        self.positions.extend_from_slice(&other.positions[range]);
    }
}

/// Merges equal corners. One merger serves all the parts of a model, at no cost for the vertices a part leaves out.
pub struct Merger {
    /// Which of a corner's indices `table` goes by: the one with most values, which tells most corners apart.
    by: usize,
    /// The first vertex with each value of that index. Entries left by an earlier part are told by not matching.
    table: Vec<u32>,
}

impl Merger {
    /// For corners whose indices are below `counts`.
    pub fn new(counts: [usize; 3]) -> Self {
        let by = [UV, NORMAL].into_iter().fold(POSITION, |best, by| if counts[by] > counts[best] { by } else { best });
        Self { by, table: vec![0; counts[by]] }
    }

    /// The distinct corners in order of first use, and each corner's place among them.
    pub fn merge(&mut self, mut corners: Corners) -> (Corners, Vec<u32>) {
        // With flat normals, and in a point cloud, each corner has a value of its own.
        let all_differ = |list: &[u32]| list.len() == corners.len() && list.is_sorted_by(|a, b| a < b);
        if all_differ(&corners.normals) || all_differ(&corners.positions) {
            let indices = (0..corners.len() as u32).collect();
            return (corners, indices);
        }
        let mut vertices = Corners::default();
        let mut seams = FxHashMap::default();
        for at in 0..corners.len() {
            let corner = corners.get(at);
            let value = corner[self.by];
            let fresh = vertices.len() as u32;
            let vertex = match self.table.get_mut(value as usize) {
                Some(entry) => match (*entry < fresh).then(|| vertices.get(*entry as usize)) {
                    Some(first) if first == corner => Some(*entry),
                    Some(first) if first[self.by] == value => None,
                    _ => {
                        *entry = fresh;
                        Some(fresh)
                    }
                },
                None => None,
            };
            let vertex = vertex.unwrap_or_else(|| *seams.entry(corner).or_insert(fresh));
            if vertex == fresh {
                vertices.push(corner);
            }
            corners.positions[at] = vertex;
        }
        (vertices, corners.positions)
    }
}

/// The values at `indices` for `count` vertices, zero where one has none; or nothing, if no vertex has one.
/// If this is their `last_use` and they are in order already, they are moved and not copied.
pub fn gather<T: Copy + Default>(values: &mut Vec<T>, indices: &[u32], count: usize, last_use: bool) -> Vec<T> {
    if values.is_empty() || indices.iter().all(|&index| index == NONE) {
        return Vec::new();
    }
    if last_use && values.len() == count && indices.iter().copied().eq(0..count as u32) {
        return std::mem::take(values);
    }
    let mut gathered = Vec::with_capacity(count);
    gathered.extend(indices.iter().map(|&index| values.get(index as usize).copied().unwrap_or_default()));
    gathered.resize(count, T::default());
    gathered
}
