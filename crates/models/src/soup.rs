//! Geometry as files give it, and its way to finished parts. Normals are computed for the whole soup before it
//! is split, so that no seam shows where two materials meet.

use crate::corners::{Corner, Corners, Merger, NONE, NORMAL, gather};
use crate::normals::{self, Group, Groups};
use crate::{Normals, Part, Surface};
use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;
use shadelab_base::{Result, limits};
use shadelab_frame::{Mesh, Topology};
use std::ops::Range;

/// The topologies of [`Soup::primitives`].
pub const TOPOLOGIES: [Topology; 3] = [Topology::Triangles, Topology::Lines, Topology::Points];
pub const TRIANGLES: usize = 0;
pub const LINES: usize = 1;
pub const POINTS: usize = 2;

/// The lists that corners index.
#[derive(Debug, Default)]
pub struct Values {
    pub positions: Vec<Vec3>,
    /// Empty, or one for each position.
    pub colors: Vec<Vec4>,
    /// As `colors`. Zero stands for none.
    pub tangents: Vec<Vec4>,
    pub uvs: Vec<Vec3>,
    /// Of unit length, or zero.
    pub normals: Vec<Vec3>,
}

impl Values {
    /// How many values each of a corner's indices has to choose from.
    pub fn counts(&self) -> [usize; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()]
    }

    /// The corner for a vertex whose texture coordinate and normal, if it `has` them, share its position's index.
    #[inline]
    pub fn corner(&self, vertex: u32, has: [bool; 2]) -> Corner {
        let [uv, normal] = has.map(|has| if has { vertex } else { NONE });
        self.without_zero_normal([vertex, uv, normal])
    }

    /// Exporters write a zero normal where they have none.
    #[inline]
    pub fn without_zero_normal(&self, [position, uv, normal]: Corner) -> Corner {
        [position, uv, if self.normals.get(normal as usize) == Some(&Vec3::ZERO) { NONE } else { normal }]
    }
}

/// A model before its corners are merged. All indices are valid, and no corner has a zero normal.
#[derive(Debug, Default)]
pub struct Soup {
    pub values: Values,
    pub primitives: [Corners; 3],
    /// The triangles' smoothing groups, each with the triangle it starts at. Before the first, they are creased.
    pub groups: Vec<(usize, Group)>,
    /// Indices into `surfaces`, each with the corner it starts at in each list of primitives.
    pub materials: Vec<([usize; 3], Option<usize>)>,
    pub surfaces: Vec<Surface>,
}

impl Soup {
    /// Refuses a soup that has grown too large. Lines and points are held to the limit on triangles.
    pub fn check_size(&self) -> Result<()> {
        let counts = self.primitives.iter().zip(TOPOLOGIES).map(|(list, topology)| list.len() / topology.corners());
        limits::TRIANGLES.check(counts.max().unwrap_or(0))
    }

    /// Makes a point of each vertex. Scanners write vertices alone, with NaN where they saw nothing.
    pub fn make_point_cloud(&mut self) -> Result<()> {
        let [positions, uvs, normals] = self.values.counts();
        limits::TRIANGLES.check(positions)?;
        for (vertex, _) in (0..).zip(&self.values.positions).filter(|(_, position)| position.is_finite()) {
            self.primitives[POINTS].push(self.values.corner(vertex, [uvs == positions, normals == positions]));
        }
        Ok(())
    }

    /// One part for each topology and material.
    pub fn into_parts(mut self, normals: Option<Normals>) -> Result<Vec<Part>> {
        self.complete_normals(normals);
        let mut merger = Merger::new(self.values.counts());
        let mut parts = Vec::new();
        for (list, topology) in TOPOLOGIES.into_iter().enumerate() {
            let split = self.split_by_material(list);
            let count = parts.len() + split.len();
            limits::OBJECTS.check(count)?;
            for (material, mut corners) in split {
                if !all_have_normals(&corners) {
                    corners.normals.clear();
                }
                let (vertices, indices) = merger.merge(corners);
                let is_last = parts.len() + 1 == count && self.primitives.iter().all(|later| later.len() == 0);
                let values = &mut self.values;
                let length = vertices.len();
                let mesh = Mesh {
                    topology,
                    indices,
                    positions: gather(&mut values.positions, &vertices.positions, length, is_last),
                    colors: gather(&mut values.colors, &vertices.positions, length, is_last),
                    tangents: gather(&mut values.tangents, &vertices.positions, length, is_last),
                    uvs: gather(&mut values.uvs, &vertices.uvs, length, is_last),
                    normals: gather(&mut values.normals, &vertices.normals, length, is_last),
                    ..Mesh::default()
                };
                parts.push(Part { mesh, material: material.map(|index| self.surfaces[index].clone()) });
            }
        }
        Ok(parts)
    }

    /// Gives every triangle's corner a normal: of the `wanted` kind, else the file's, else by its group.
    fn complete_normals(&mut self, wanted: Option<Normals>) {
        let triangles = &mut self.primitives[TRIANGLES];
        if wanted.is_some() {
            triangles.normals = Vec::new();
            self.values.tangents = Vec::new();
        }
        if all_have_normals(triangles) {
            return;
        }
        let mut each = Vec::new();
        let groups = match (wanted, self.groups.as_slice()) {
            (Some(wanted), _) => Groups::All(wanted.into()),
            (None, []) => Groups::All(Group::CREASED),
            (None, &[(0, group)]) => Groups::All(group),
            (None, changes) => {
                for (range, group) in runs(Group::CREASED, changes.iter().copied(), triangles.len() / 3) {
                    each.resize(range.end, group);
                }
                Groups::Each(&each)
            }
        };
        let (computed, mut indices) = normals::compute(&self.values.positions, &triangles.positions, groups);
        let given = self.values.normals.len() as u32;
        if given == 0 {
            self.values.normals = computed;
        } else {
            self.values.normals.extend(computed);
            for (corner, index) in indices.iter_mut().enumerate() {
                *index = Some(triangles.get(corner)[NORMAL]).filter(|&own| own != NONE).unwrap_or(*index + given);
            }
        }
        triangles.normals = indices;
    }

    /// Takes a list of primitives apart, with the materials in order of first use.
    fn split_by_material(&mut self, list: usize) -> Vec<(Option<usize>, Corners)> {
        let all = std::mem::take(&mut self.primitives[list]);
        let changes = self.materials.iter().map(|&(starts, material)| (starts[list], material));
        let runs = runs(None, changes, all.len());
        if let Some(&(_, first)) = runs.first().filter(|first| runs.iter().all(|run| run.1 == first.1)) {
            return vec![(first, all)];
        }
        let mut split = Vec::new();
        let mut places = FxHashMap::default();
        for (range, material) in runs {
            let place = *places.entry(material).or_insert_with(|| {
                split.push((material, Corners::default()));
                split.len() - 1
            });
            split[place].1.extend(&all, range);
        }
        split
    }
}

fn all_have_normals(corners: &Corners) -> bool {
    corners.normals.len() == corners.len() && !corners.normals.contains(&NONE)
}

/// The stretches of `0..end` that are not empty, for a setting that starts as `initial` and `changes` at places.
fn runs<T: Copy>(initial: T, changes: impl Iterator<Item = (usize, T)>, end: usize) -> Vec<(Range<usize>, T)> {
    let mut current = (0, initial);
    let ended = changes.chain([(end, initial)]).map(|change| {
        let (start, value) = std::mem::replace(&mut current, change);
        (start..change.0, value)
    });
    ended.filter(|(range, _)| !range.is_empty()).collect()
}
