//! One primitive of a glTF mesh: its accessors, and the copies of it that nodes put in the world.

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::{self, Material};
use super::materials::{displayed, texture_coordinates};
use crate::corners::{Corner, NONE};
use crate::faces::{add_strip, add_triangle};
use crate::soup::{LINES, POINTS, Soup, TRIANGLES, Values};
use glam::{DAffine2, DMat3, DMat4, DVec3, Vec3, Vec4};
use shadelab_base::{Error, Result};

#[derive(Clone, Copy)]
enum Mode {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    Triangles,
    TriangleStrip,
    TriangleFan,
}

/// The modes by their numbers.
const MODES: [Mode; 7] = [
    Mode::Points,
    Mode::Lines,
    Mode::LineLoop,
    Mode::LineStrip,
    Mode::Triangles,
    Mode::TriangleStrip,
    Mode::TriangleFan,
];

pub struct Primitive<'a> {
    mode: Mode,
    indices: Option<Accessor<'a>>,
    positions: Accessor<'a>,
    normals: Option<Accessor<'a>>,
    tangents: Option<Accessor<'a>>,
    colors: Option<Accessor<'a>>,
    uvs: Option<Accessor<'a>>,
    uv_transform: DAffine2,
}

impl<'a> Primitive<'a> {
    /// None if it has no positions, which glTF allows.
    pub fn open(
        buffers: &'a Buffers,
        primitive: &document::Primitive,
        material: Option<&Material>,
    ) -> Result<Option<Self>> {
        let open = |name: &str, width| {
            primitive.attributes.get(name).map(|&index| Accessor::open(buffers, index, width)).transpose()
        };
        let Some(positions) = open("POSITION", 3)? else { return Ok(None) };
        let attribute = |name: &str, width| match open(name, width)? {
            Some(short) if short.count < positions.count => {
                Err(Error::input(format!("{name} has {} items for {} positions", short.count, positions.count)))
            }
            accessor => Ok(accessor),
        };
        let mode = primitive.mode.unwrap_or(4);
        let (set, uv_transform) = texture_coordinates(material);
        Ok(Some(Self {
            mode: *MODES.get(mode as usize).ok_or_else(|| Error::input(format!("{mode} is not a primitive mode")))?,
            indices: primitive.indices.map(|index| Accessor::open(buffers, index, 1)).transpose()?,
            normals: attribute("NORMAL", 3)?,
            tangents: attribute("TANGENT", 4)?,
            colors: attribute("COLOR_0", 3)?,
            uvs: attribute(&format!("TEXCOORD_{set}"), 2)?,
            uv_transform,
            positions,
        }))
    }

    fn corners(&self) -> usize {
        self.indices.as_ref().unwrap_or(&self.positions).count
    }

    /// How many triangles, lines or points it has, about. It is never 0, so that it bounds the work too.
    pub fn size(&self) -> usize {
        let corners_each = match self.mode {
            Mode::Triangles => 3,
            Mode::Lines => 2,
            _ => 1,
        };
        (self.corners() / corners_each).max(1)
    }

    /// Adds a copy of it, whose positions are those in the world less `origin`.
    pub fn place(&self, world_from_mesh: DMat4, origin: DVec3, soup: &mut Soup) -> Result<()> {
        let firsts = soup.values.counts().map(|count| count as u32);
        let mut indices = self.indices()?;
        if indices.len() < self.positions.count {
            // Many primitives can share one long list of vertices. Each takes only its own.
            let mut used = indices.clone();
            used.sort_unstable();
            used.dedup();
            for index in indices.iter_mut() {
                *index = used.partition_point(|other| other < index) as u32;
            }
            self.add_vertices(used.iter().map(|&vertex| vertex as usize), world_from_mesh, origin, &mut soup.values)?;
        } else {
            self.add_vertices(0..self.positions.count, world_from_mesh, origin, &mut soup.values)?;
        }

        let Soup { values, primitives, .. } = soup;
        let has = [true, self.uvs.is_some(), self.normals.is_some()];
        let corner = |index: u32| -> Corner {
            values.without_zero_normal([0, 1, 2].map(|kind| if has[kind] { firsts[kind] + index } else { NONE }))
        };
        let triangles = &mut primitives[TRIANGLES];
        let positions = &values.positions;
        let first_corner = triangles.len();
        match self.mode {
            Mode::Points => {
                for &index in indices.iter() {
                    primitives[POINTS].push(corner(index));
                }
            }
            Mode::Lines => {
                for &end in indices[..indices.len() & !1].iter() {
                    primitives[LINES].push(corner(end));
                }
            }
            Mode::LineLoop | Mode::LineStrip => {
                indices.extend(indices.first().copied().filter(|_| matches!(self.mode, Mode::LineLoop)));
                for &end in indices.windows(2).flatten() {
                    primitives[LINES].push(corner(end));
                }
            }
            Mode::Triangles => {
                for three in indices.as_chunks().0.iter() {
                    add_triangle(triangles, three.map(corner), positions);
                }
            }
            Mode::TriangleStrip => add_strip(triangles, &Vec::from_iter(indices.into_iter().map(corner)), positions),
            Mode::TriangleFan => {
                for &[b, c] in indices.array_windows().skip(1) {
                    add_triangle(triangles, [indices[0], b, c].map(corner), positions);
                }
            }
        }
        if world_from_mesh.determinant() < 0.0 {
            primitives[TRIANGLES].turn_triangles(first_corner);
        }
        Ok(())
    }

    fn indices(&self) -> Result<Vec<u32>> {
        let count = self.positions.count;
        let Some(accessor) = &self.indices else { return Ok((0..count as u32).collect()) };
        let indices = Vec::from_iter((0..accessor.count).map(|place| accessor.get::<1>(place)[0] as i64 as u32));
        match indices.iter().find(|&&index| index as usize >= count) {
            Some(index) => Err(Error::input(format!("the index {index} is out of range: there are {count} vertices"))),
            None => Ok(indices),
        }
    }

    fn add_vertices(
        &self,
        vertices: impl Iterator<Item = usize> + Clone,
        world_from_mesh: DMat4,
        origin: DVec3,
        values: &mut Values,
    ) -> Result<()> {
        let first = values.positions.len();
        let linear = DMat3::from_mat4(world_from_mesh);
        let shift = world_from_mesh.w_axis.truncate() - origin;
        values.positions.extend(
            vertices.clone().map(|vertex| (linear * DVec3::from(self.positions.get(vertex)) + shift).as_vec3()),
        );
        if !values.positions[first..].iter().all(|position| position.is_finite()) {
            return Err(Error::input("a position is not finite"));
        }
        if let Some(normals) = &self.normals {
            // The cofactors are the inverse transpose but for a factor, and a flattened node has them too.
            let DMat3 { x_axis: x, y_axis: y, z_axis: z } = linear;
            let matrix = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * linear.determinant().signum();
            values.normals.extend(
                vertices
                    .clone()
                    .map(|vertex| (matrix * DVec3::from(normals.get(vertex))).normalize_or_zero().as_vec3()),
            );
        }
        if let Some(tangents) = self.tangents.as_ref().filter(|_| self.normals.is_some()) {
            values.tangents.resize(first, Vec4::ZERO);
            for vertex in vertices.clone() {
                let [x, y, z, handedness] = tangents.get(vertex);
                let along = (linear * DVec3::new(x, y, z)).normalize_or_zero();
                values.tangents.push(along.extend((handedness * linear.determinant()).signum()).as_vec4());
            }
        } else if !values.tangents.is_empty() {
            values.tangents.resize(values.positions.len(), Vec4::ZERO);
        }
        if let Some(uvs) = &self.uvs {
            // In glTF a picture's top is at 0.
            let points =
                vertices.clone().map(|vertex| self.uv_transform.transform_point2(uvs.get(vertex).into()).as_vec2());
            values
                .uvs
                .extend(points.map(|uv| if uv.is_finite() { Vec3::new(uv.x, 1.0 - uv.y, 0.0) } else { Vec3::ZERO }));
        }
        if let Some(colors) = &self.colors {
            values.colors.resize(first, Vec4::ONE);
            values
                .colors
                .extend(vertices.map(|vertex| displayed(DVec3::from(colors.get(vertex)).as_vec3()).extend(1.0)));
        } else if !values.colors.is_empty() {
            values.colors.resize(values.positions.len(), Vec4::ONE);
        }
        Ok(())
    }
}
