//! Vertices, and the primitives that join them.

use glam::{Vec3, Vec4};
use std::borrow::Cow;

/// What each run of indices makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    Points,
    Lines,
    #[default]
    Triangles,
    LinesAdjacency,
    TrianglesAdjacency,
    /// Patches of that many vertices, for tessellation.
    Patches(u32),
}

impl Topology {
    /// Indices per primitive.
    pub fn corners(self) -> usize {
        match self {
            Self::Points => 1,
            Self::Lines => 2,
            Self::Triangles => 3,
            Self::LinesAdjacency => 4,
            Self::TrianglesAdjacency => 6,
            Self::Patches(count) => count as usize,
        }
    }

    /// Which of a primitive's corners are drawn; the rest are its neighbours.
    pub fn drawn_corners(self) -> &'static [usize] {
        match self {
            Self::Points => &[0],
            Self::Lines => &[0, 1],
            Self::Triangles => &[0, 1, 2],
            Self::LinesAdjacency => &[1, 2],
            Self::TrianglesAdjacency => &[0, 2, 4],
            Self::Patches(_) => &[],
        }
    }
}

/// A kind of value that a mesh can have for each vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    Position,
    Normal,
    Color,
    Uv,
    /// Along increasing u, with the handedness in w.
    Tangent,
    /// Along increasing v.
    Bitangent,
    /// The unit normal n as the colour (n + 1) / 2.
    NormalColor,
    /// That one of the mesh's own columns.
    Named(usize),
}

/// A named value for each vertex or instance. A shader's declaration decides whether it is floats or integers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    pub name: String,
    /// Numbers in each value.
    pub width: usize,
    floats: Vec<f32>,
    integers: Vec<u32>,
}

impl Column {
    pub fn new(name: &str, width: usize, numbers: &[f64]) -> Self {
        let floats = numbers.iter().map(|&number| number as f32).collect();
        let integers = numbers.iter().map(|&number| number as i64 as u32).collect();
        Self { name: name.into(), width, floats, integers }
    }

    /// How many values it has.
    pub fn count(&self) -> usize {
        self.floats.len() / self.width
    }

    pub fn words(&self, as_integers: bool) -> &[u32] {
        if as_integers { &self.integers } else { bytemuck::cast_slice(&self.floats) }
    }

    fn picked(&self, sources: &[u32]) -> Self {
        fn pick<T: Copy>(values: &[T], width: usize, sources: &[u32]) -> Vec<T> {
            sources.iter().flat_map(|&source| &values[source as usize * width..][..width]).copied().collect()
        }
        Self {
            name: self.name.clone(),
            width: self.width,
            floats: pick(&self.floats, self.width, sources),
            integers: pick(&self.integers, self.width, sources),
        }
    }
}

/// Every list of vertex values is either empty or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub topology: Topology,
    pub indices: Vec<u32>,
    pub positions: Vec<Vec3>,
    /// The positions' fourth coordinates, where they are not all 1.
    pub weights: Vec<f32>,
    pub normals: Vec<Vec3>,
    pub colors: Vec<Vec4>,
    /// Texture coordinates s, t and p.
    pub uvs: Vec<Vec3>,
    pub tangents: Vec<Vec4>,
    pub bitangents: Vec<Vec3>,
    pub named: Vec<Column>,
}

impl Mesh {
    pub fn primitives(&self) -> usize {
        self.indices.len() / self.topology.corners()
    }

    pub fn has(&self, channel: Channel) -> bool {
        match channel {
            Channel::Position => true,
            Channel::Normal | Channel::NormalColor => !self.normals.is_empty(),
            Channel::Color => !self.colors.is_empty(),
            Channel::Uv => !self.uvs.is_empty(),
            Channel::Tangent => !self.tangents.is_empty(),
            Channel::Bitangent => !self.bitangents.is_empty(),
            Channel::Named(index) => index < self.named.len(),
        }
    }

    /// A channel's numbers as floats or as integers, and how many each vertex has.
    pub fn words(&self, channel: Channel, as_integers: bool) -> (Cow<'_, [u32]>, usize) {
        fn plain<T: bytemuck::Pod>(values: &[T]) -> (Cow<'_, [u32]>, usize) {
            (bytemuck::cast_slice(values).into(), size_of::<T>() / 4)
        }
        let (floats, width) = match channel {
            Channel::Named(index) => return (self.named[index].words(as_integers).into(), self.named[index].width),
            Channel::Position if self.weights.is_empty() => plain(&self.positions),
            Channel::Position => {
                let points = self.positions.iter().zip(&self.weights).map(|(position, &w)| position.extend(w));
                (points.flat_map(|point| point.to_array()).map(f32::to_bits).collect(), 4)
            }
            Channel::Normal => plain(&self.normals),
            Channel::Color => plain(&self.colors),
            Channel::Uv => plain(&self.uvs),
            Channel::Tangent => plain(&self.tangents),
            Channel::Bitangent => plain(&self.bitangents),
            Channel::NormalColor => {
                let colors = self.normals.iter().map(|normal| (normal.normalize_or_zero() + 1.0) / 2.0);
                (colors.flat_map(|color| color.to_array()).map(f32::to_bits).collect(), 3)
            }
        };
        if as_integers {
            return (floats.iter().map(|&bits| f32::from_bits(bits) as i64 as u32).collect(), width);
        }
        (floats, width)
    }

    /// The least and the greatest corner of the box round the vertices that are drawn.
    pub fn bounds(&self) -> [Vec3; 2] {
        let points = self.indices.iter().map(|&index| self.positions[index as usize]);
        points.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[low, high], point| [low.min(point), high.max(point)])
    }

    /// A mesh whose vertices are copies of this one's at `sources`, joined by `indices`.
    pub fn remade(&self, sources: &[u32], indices: Vec<u32>) -> Self {
        fn pick<T: Copy>(values: &[T], sources: &[u32]) -> Vec<T> {
            if values.is_empty() { Vec::new() } else { sources.iter().map(|&source| values[source as usize]).collect() }
        }
        Self {
            topology: self.topology,
            indices,
            positions: pick(&self.positions, sources),
            weights: pick(&self.weights, sources),
            normals: pick(&self.normals, sources),
            colors: pick(&self.colors, sources),
            uvs: pick(&self.uvs, sources),
            tangents: pick(&self.tangents, sources),
            bitangents: pick(&self.bitangents, sources),
            named: self.named.iter().map(|column| column.picked(sources)).collect(),
        }
    }
}
