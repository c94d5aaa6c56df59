//! Vertex normals from triangles: flat, smooth, by smoothing group, or smooth except across sharp edges.
//!
//! Finding sharp edges needs each position's list of faces, which costs more than all the rest. So every
//! position first gets the plain average, and lists are built only where a face strays from it.

use crate::corners::{self, Corners, Merger};
use crate::weld::{Pair, first_at_position};
use glam::{DVec3, Vec3};
use rayon::prelude::*;
use shadelab_frame::{Mesh, Topology};

/// The cosine of 40 degrees, past which an edge is sharp.
const COS_CREASE: f32 = 0.766_044_4;
/// The cosine of 20 degrees. Faces within that of their average cannot meet in a sharp edge.
const COS_HALF_CREASE: f32 = 0.939_692_6;
/// An edge has two faces, or four on a two-sided sheet. On one with thousands, each is compared with only so many.
const FACES_PER_EDGE: usize = 8;

/// Normals that replace a mesh's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Normals {
    /// The average of the unit normals of the faces that share a position.
    Smooth,
    /// Each face's own.
    Flat,
}

/// A smoothing group. Faces that share a position and a group share their normal there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Group(pub u32);

impl Group {
    /// Faces that share no normals.
    pub const FLAT: Self = Self(0);
    /// Faces that share normals except across sharp edges.
    pub const CREASED: Self = Self(u32::MAX);
}

impl From<Normals> for Group {
    fn from(normals: Normals) -> Self {
        match normals {
            Normals::Smooth => Self(1),
            Normals::Flat => Self::FLAT,
        }
    }
}

/// The smoothing groups of a list of triangles.
#[derive(Clone, Copy)]
pub enum Groups<'a> {
    All(Group),
    Each(&'a [Group]),
}

impl Groups<'_> {
    fn of(self, triangle: usize) -> Group {
        match self {
            Self::All(group) => group,
            Self::Each(groups) => groups[triangle],
        }
    }
}

/// `mesh` with computed normals. Anything but plain triangles comes back unchanged.
pub fn with_normals(mesh: &Mesh, normals: Normals) -> Mesh {
    if mesh.topology != Topology::Triangles {
        return mesh.clone();
    }
    let positions = mesh.indices[..3 * mesh.primitives()].to_vec();
    let (mut values, normals) = compute(&mesh.positions, &positions, Groups::All(normals.into()));
    let mut merger = Merger::new([mesh.positions.len(), 0, values.len()]);
    let (vertices, indices) = merger.merge(Corners { positions, uvs: Vec::new(), normals });
    let normals = corners::gather(&mut values, &vertices.normals, vertices.len(), true);
    Mesh { normals, ..mesh.remade(&vertices.positions, indices) }
}

/// A triangle's normal, twice as long as its area. In `f64`, no size of model overflows or underflows it.
#[inline]
pub fn area_normal(positions: &[Vec3], triangle: [u32; 3]) -> DVec3 {
    let point = |corner: usize| positions[triangle[corner] as usize].as_dvec3();
    (point(1) - point(0)).cross(point(2) - point(0))
}

/// Unit normals for the triangles at `indices`, and each corner's index among them.
pub fn compute(positions: &[Vec3], indices: &[u32], groups: Groups) -> (Vec<Vec3>, Vec<u32>) {
    let triangles = indices.as_chunks().0.par_iter();
    let face_normals = triangles.map(|&triangle| area_normal(positions, triangle).normalize_or_zero().as_vec3());
    if let Groups::All(Group::FLAT) = groups {
        let normals: Vec<[Vec3; 3]> = face_normals.map(|face| [or_up(face); 3]).collect();
        return (normals.into_flattened(), (0..indices.len() as u32).collect());
    }
    let welded = first_at_position(positions);
    let faces = Faces { indices, normals: face_normals.collect(), welded, groups };
    let mut normals = faces.averages();
    let split_corners = faces.corners_to_split(&normals);
    for (vertex, &first) in faces.welded.iter().enumerate() {
        normals[vertex] = or_up(normals[first as usize]);
    }
    let mut fan = Fan::default();
    let mut changes = Vec::with_capacity(split_corners.len());
    for corners in split_corners.chunk_by(|a, b| a.key() == b.key()) {
        fan.split(&faces, corners, &mut normals, &mut changes);
    }
    // The face normals go first, to keep the peak of memory down.
    drop(faces);
    let mut normal_indices = indices.to_vec();
    for (corner, index) in split_corners.iter().zip(changes) {
        normal_indices[corner.item() as usize] = index;
    }
    (normals, normal_indices)
}

/// A face without area is never seen, but its normal must still be a unit vector.
fn or_up(normal: Vec3) -> Vec3 {
    if normal == Vec3::ZERO { Vec3::Y } else { normal }
}

/// The direction of a sum of unit normals; zero if they cancel, as the two sides of a sheet do.
fn average(sum: Vec3) -> Vec3 {
    if sum.length_squared() > 1e-8 { sum.normalize() } else { Vec3::ZERO }
}

/// Triangles, and what is known of them.
struct Faces<'a> {
    indices: &'a [u32],
    /// Each triangle's unit normal, or zero.
    normals: Vec<Vec3>,
    /// For each vertex, the one that stands for its position.
    welded: Vec<u32>,
    groups: Groups<'a>,
}

impl Faces<'_> {
    fn position(&self, corner: usize) -> usize {
        self.welded[self.indices[corner] as usize] as usize
    }

    /// The positions of each triangle's corners.
    fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        self.indices.as_chunks().0.iter().map(|corners| corners.map(|vertex| self.welded[vertex as usize] as usize))
    }

    /// The average normal of all faces at each position.
    fn averages(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.welded.len()];
        for (positions, &normal) in self.triangles().zip(&self.normals) {
            for &position in positions.iter() {
                sums[position] += normal;
            }
        }
        sums.par_iter_mut().for_each(|sum| *sum = average(*sum));
        sums
    }

    /// The corners at positions where the average may not serve every face, sorted by position.
    fn corners_to_split(&self, averages: &[Vec3]) -> Vec<Pair> {
        let mut split = vec![false; self.welded.len()];
        let mut last_group = Vec::new();
        if let Groups::Each(groups) = self.groups {
            last_group.resize(self.welded.len(), Group::FLAT);
            for (positions, &group) in self.triangles().zip(groups) {
                for &position in positions.iter() {
                    last_group[position] = group;
                }
            }
        }
        for (triangle, (positions, &normal)) in self.triangles().zip(&self.normals).enumerate() {
            let group = self.groups.of(triangle);
            for position in positions {
                let strays = match group {
                    Group::FLAT => true,
                    Group::CREASED => normal.dot(averages[position]) < COS_HALF_CREASE,
                    _ => averages[position] == Vec3::ZERO,
                };
                if strays || last_group.get(position).is_some_and(|&last| last != group) {
                    split[position] = true;
                }
            }
        }
        if !split.contains(&true) {
            return Vec::new();
        }
        let corners = (0..self.indices.len()).filter(|&corner| split[self.position(corner)]);
        let mut corners: Vec<Pair> =
            corners.map(|corner| Pair::new(self.position(corner) as u32, corner as u32)).collect();
        corners.par_sort_unstable();
        corners
    }
}

/// The faces round one position, as they are joined into sets that share a normal. Its lists are reused.
#[derive(Default)]
struct Fan {
    /// For each face, an earlier face of its set; the first of a set has itself.
    parents: Vec<usize>,
    /// What faces may be joined by, each with a face that has it: a group, and in a creased one an edge's far end.
    links: Vec<(Pair, usize)>,
    sums: Vec<Vec3>,
}

impl Fan {
    /// Adds the normals that `corners`, all at one position, need to `normals`, and each corner's index to `indices`.
    fn split(&mut self, faces: &Faces, corners: &[Pair], normals: &mut Vec<Vec3>, indices: &mut Vec<u32>) {
        let normal = |face: usize| faces.normals[corners[face].item() as usize / 3];
        self.link(faces, corners);
        self.parents.clear();
        self.parents.extend(0..corners.len());
        for at in 1..self.links.len() {
            let (link, face) = self.links[at];
            for before in (at.saturating_sub(FACES_PER_EDGE)..at).rev() {
                let (other_link, other) = self.links[before];
                if other_link != link {
                    break;
                }
                if Group(link.key()) != Group::CREASED || normal(face).dot(normal(other)) >= COS_CREASE {
                    let roots = [self.root(face), self.root(other)];
                    self.parents[roots[0].max(roots[1])] = roots[0].min(roots[1]);
                }
            }
        }
        self.sums.clear();
        self.sums.resize(corners.len(), Vec3::ZERO);
        for face in 0..corners.len() {
            let root = self.root(face);
            self.sums[root] += normal(face);
        }
        let start = indices.len();
        for face in 0..corners.len() {
            let root = self.root(face);
            let shared = average(self.sums[root]);
            if root == face || shared == Vec3::ZERO {
                indices.push(normals.len() as u32);
                normals.push(if shared == Vec3::ZERO { or_up(normal(face)) } else { shared });
            } else {
                indices.push(indices[start + root]);
            }
        }
    }

    fn link(&mut self, faces: &Faces, corners: &[Pair]) {
        self.links.clear();
        for (face, corner) in corners.iter().map(|pair| pair.item() as usize).enumerate() {
            match faces.groups.of(corner / 3) {
                Group::FLAT => {}
                group @ Group::CREASED => {
                    let ends = [corners::next(corner), corners::next(corners::next(corner))];
                    self.links.extend(ends.map(|end| (Pair::new(group.0, faces.position(end) as u32), face)));
                }
                group => self.links.push((Pair::new(group.0, 0), face)),
            }
        }
        self.links.sort_unstable();
    }

    /// The first face of the set that `face` is in.
    fn root(&mut self, mut face: usize) -> usize {
        while self.parents[face] != face {
            self.parents[face] = self.parents[self.parents[face]];
            face = self.parents[face];
        }
        face
    }
}
