//! What the rows of a PLY file mean: vertices, faces, strips and edges.

use super::header::Element;
use super::rows::{self, Cursor, Row};
use crate::Model;
use crate::binary::Number;
use crate::corners::{Corner, POSITION, UV};
use crate::faces::{add_face, add_strip};
use crate::polygon::Cutter;
use crate::soup::{LINES, Soup, TRIANGLES, Values};
use glam::{DVec3, Vec3, Vec4};
use shadelab_base::{Error, Result, limits};

pub fn vertices(cursor: &mut impl Cursor, element: &Element, origin: DVec3) -> Result<Values> {
    limits::TRIANGLES.check(element.rows.div_ceil(3))?;
    let position = element.columns([&["x"], &["y"], &["z"]]);
    let position = position.ok_or_else(|| Error::input("the vertices need the properties x, y and z"))?;
    let normal = element.columns([&["nx", "normal_x"], &["ny", "normal_y"], &["nz", "normal_z"]]);
    let uv = element.columns([&["s", "u", "texture_u", "texture_s"], &["t", "v", "texture_v", "texture_t"]]);
    let color = color_columns(element);
    let wanted =
        Vec::from_iter([Some(position), normal, color].into_iter().flatten().flatten().chain(uv.into_iter().flatten()));

    let mut values = Values { positions: Vec::with_capacity(element.rows), ..Values::default() };
    rows::each(cursor, element, &wanted, |row| {
        values.positions.push((vector(row, position) - origin).as_vec3());
        values.normals.extend(normal.map(|normal| vector(row, normal).normalize_or_zero().as_vec3()));
        values.uvs.extend(uv.map(|uv| texture_point(uv.map(|column| row.numbers[column]))));
        values.colors.extend(color.map(|color| vector(row, color).as_vec3().extend(1.0)));
        Ok(())
    })?;
    if let Some([red, ..]) = color {
        scale_colors(&mut values.colors, element.properties[red].number);
    }
    Ok(values)
}

fn color_columns(element: &Element) -> Option<[usize; 3]> {
    element.columns([&["red", "r", "diffuse_red"], &["green", "g", "diffuse_green"], &["blue", "b", "diffuse_blue"]])
}

#[inline]
fn vector(row: &Row, columns: [usize; 3]) -> DVec3 {
    columns.map(|column| row.numbers[column]).into()
}

fn texture_point([s, t]: [f64; 2]) -> Vec3 {
    Some(Vec3::new(s as f32, t as f32, 0.0)).filter(|point| point.is_finite()).unwrap_or_default()
}

/// Exporters write bytes in any type of number, so the greatest value tells the scale.
fn scale_colors(colors: &mut [Vec4], number: Number) {
    let greatest = colors.iter().fold(0f32, |greatest, color| greatest.max(color.max_element()));
    let full = match number {
        Number::F32 | Number::F64 if greatest < 2.0 => 1.0,
        _ if greatest < 256.0 => 255.0,
        _ => 65535.0,
    };
    for color in colors {
        *color = (color.truncate() / full).map(|part| if part > 0.0 { part.min(1.0) } else { 0.0 }).extend(1.0);
    }
}

/// Joins vertices into primitives.
pub struct Builder {
    soup: Soup,
    /// The file's vertices. The soup gains others for faces that have their own colour or texture coordinates.
    vertices: usize,
    has_uvs: bool,
    has_colors: bool,
    all_finite: bool,
    /// Whether there was a face or an edge, even one that came to nothing.
    any: bool,
    warning: Option<&'static str>,
}

impl Builder {
    pub fn new(soup: Soup) -> Self {
        let Values { positions, colors, uvs, .. } = &soup.values;
        Self {
            vertices: positions.len(),
            has_uvs: !uvs.is_empty(),
            has_colors: !colors.is_empty(),
            all_finite: positions.iter().all(|position| position.is_finite()),
            any: false,
            warning: None,
            soup,
        }
    }

    pub fn read(&mut self, cursor: &mut impl Cursor, element: &Element) -> Result<()> {
        let indices = element.column(&["vertex_indices", "vertex_index"], true);
        match (element.name.as_str(), indices, element.columns([&["vertex1"], &["vertex2"]])) {
            _ if element.rows == 0 => return Ok(()),
            ("face", Some(indices), _) => self.faces(cursor, element, indices)?,
            ("face", None, _) => return Err(Error::input("the faces need the list `vertex_indices`")),
            ("tristrips", Some(indices), _) => self.strips(cursor, element, indices)?,
            ("edge", _, Some(ends)) => self.edges(cursor, element, ends)?,
            _ => return rows::each(cursor, element, &[], |_| Ok(())),
        }
        self.any = true;
        Ok(())
    }

    pub fn finish(mut self, model: &mut Model) -> Result<Soup> {
        if let Some(warning) = self.warning {
            model.warn(|| Error::input(warning));
        }
        if !self.any {
            self.soup.make_point_cloud()?;
        }
        Ok(self.soup)
    }

    fn faces(&mut self, cursor: &mut impl Cursor, element: &Element, indices: usize) -> Result<()> {
        limits::TRIANGLES.check(element.rows)?;
        let uvs = element.column(&["texcoord"], true);
        let color = color_columns(element).filter(|_| !self.has_colors);
        let wanted = Vec::from_iter(color.into_iter().flatten().chain(uvs).chain([indices]));
        let mut corners = Vec::new();
        let mut cutter = Cutter::default();
        let first_new = self.soup.values.positions.len();
        if color.is_some() {
            self.soup.values.colors.resize(first_new, Vec4::ONE);
        }
        rows::each(cursor, element, &wanted, |row| {
            limits::POLYGON_CORNERS.check(row.lists[indices].len())?;
            self.corners(&row.lists[indices], &mut corners)?;
            let Soup { values, primitives, .. } = &mut self.soup;
            for (corner, &uv) in corners.iter_mut().zip(uvs.map_or(&[][..], |uvs| row.lists[uvs].as_chunks().0)) {
                corner[UV] = values.uvs.len() as u32;
                values.uvs.push(texture_point(uv));
            }
            if let Some(color) = color {
                for corner in &mut corners {
                    let shared = std::mem::replace(&mut corner[POSITION], values.positions.len() as u32);
                    values.positions.push(values.positions[shared as usize]);
                    values.colors.push(vector(row, color).as_vec3().extend(1.0));
                }
                limits::TRIANGLES.check(values.positions.len() / 4)?;
            }
            self.warning =
                add_face(&mut primitives[TRIANGLES], &corners, &values.positions, &mut cutter).or(self.warning);
            limits::TRIANGLES.check(primitives[TRIANGLES].len() / 3)
        })?;
        if let Some([red, ..]) = color {
            scale_colors(&mut self.soup.values.colors[first_new..], element.properties[red].number);
        }
        Ok(())
    }

    /// An index of -1 starts another strip.
    fn strips(&mut self, cursor: &mut impl Cursor, element: &Element, indices: usize) -> Result<()> {
        let mut corners = Vec::new();
        rows::each(cursor, element, &[indices], |row| {
            row.lists[indices].split(|&index| index == -1.0).try_for_each(|strip| {
                limits::TRIANGLES.check(self.soup.primitives[TRIANGLES].len() / 3 + strip.len().saturating_sub(2))?;
                self.corners(strip, &mut corners)?;
                add_strip(&mut self.soup.primitives[TRIANGLES], &corners, &self.soup.values.positions);
                Ok(())
            })
        })
    }

    fn edges(&mut self, cursor: &mut impl Cursor, element: &Element, ends: [usize; 2]) -> Result<()> {
        let mut corners = Vec::new();
        rows::each(cursor, element, &ends, |row| {
            self.corners(&ends.map(|end| row.numbers[end]), &mut corners)?;
            for &corner in corners.iter() {
                self.soup.primitives[LINES].push(corner);
            }
            self.soup.check_size()
        })
    }

    /// Fills `corners` with the vertices at `indices`.
    #[inline]
    fn corners(&self, indices: &[f64], corners: &mut Vec<Corner>) -> Result<()> {
        let values = &self.soup.values;
        corners.clear();
        for &index in indices {
            let vertex = index as u32;
            if f64::from(vertex) != index || vertex as usize >= self.vertices {
                let count = self.vertices;
                return Err(Error::input(format!("the index {index} is out of range: the file has {count} vertices")));
            }
            if !self.all_finite && !values.positions[vertex as usize].is_finite() {
                return Err(Error::input(format!("the vertex at index {index} is not finite")));
            }
            corners.push(values.corner(vertex, [self.has_uvs, !values.normals.is_empty()]));
        }
        Ok(())
    }
}
