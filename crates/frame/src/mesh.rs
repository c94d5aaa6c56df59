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
    Tangent,
    /// The unit normal n as the colour (n + 1) / 2.
    NormalColor,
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
    pub tangents: Vec<Vec3>,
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
        }
    }

    /// A channel's numbers, and how many each vertex has. With three, the fourth is 1.
    pub fn channel(&self, channel: Channel) -> (Cow<'_, [f32]>, usize) {
        fn plain<T: bytemuck::Pod>(values: &[T]) -> (Cow<'_, [f32]>, usize) {
            (bytemuck::cast_slice(values).into(), size_of::<T>() / 4)
        }
        match channel {
            Channel::Position if self.weights.is_empty() => plain(&self.positions),
            Channel::Position => {
                (self.positions.iter().zip(&self.weights).flat_map(|(p, &w)| p.extend(w).to_array()).collect(), 4)
            }
            Channel::Normal => plain(&self.normals),
            Channel::Color => plain(&self.colors),
            Channel::Uv => plain(&self.uvs),
            Channel::Tangent => plain(&self.tangents),
            Channel::NormalColor => {
                (self.normals.iter().flat_map(|n| ((n.normalize_or_zero() + 1.0) / 2.0).to_array()).collect(), 3)
            }
        }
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
        }
    }
}
