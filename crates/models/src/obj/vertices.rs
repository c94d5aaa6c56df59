//! The first pass over an OBJ file: `v`, `vt` and `vn`, which need nothing from other chunks.

use crate::scanner::{Fault, Scanner};
use crate::soup::Values;
use glam::{DVec3, DVec4, Vec3, Vec4};

/// Stands for a colour component at full strength until the file's scale is known. No file can give it.
const UNSET: f32 = f32::NEG_INFINITY;

/// A chunk's values, and whether it may hold other statements too.
pub fn read(mut scanner: Scanner, origin: DVec3) -> Result<(Values, bool), Fault> {
    let mut values = Values::default();
    if memchr::memchr2(b'v', b'V', scanner.remaining()).is_none() {
        return Ok((values, true));
    }
    let mut has_more = false;
    while let Some(keyword) = scanner.statement() {
        let mut numbers = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, UNSET.into()];
        match keyword {
            "v" | "V" => {
                // A lone fourth number is a weight, which only curves use.
                if scanner.numbers(&mut numbers, 3)? >= 6 {
                    pad_colors(&mut values);
                    values.colors.push(DVec4::from_slice(&numbers[3..]).as_vec4());
                }
                values.positions.push((DVec3::from_slice(&numbers) - origin).as_vec3());
            }
            "vt" | "VT" | "Vt" => {
                scanner.numbers(&mut numbers[..3], 1)?;
                values.uvs.push(DVec3::from_slice(&numbers).as_vec3());
            }
            "vn" | "VN" | "Vn" => {
                scanner.numbers(&mut numbers[..3], 3)?;
                values.normals.push(DVec3::from_slice(&numbers).normalize_or_zero().as_vec3());
            }
            _ => has_more = true,
        }
    }
    Ok((values, has_more))
}

/// Adds a chunk's values to those of the chunks before it.
pub fn append(all: &mut Values, more: Values) {
    if !more.colors.is_empty() {
        pad_colors(all);
        all.colors.extend(more.colors);
    }
    all.positions.extend(more.positions);
    all.uvs.extend(more.uvs);
    all.normals.extend(more.normals);
}

/// Completes the colours, if there are any. Some exporters write them as bytes, and an alpha either way.
pub fn finish(all: &mut Values) {
    if all.colors.is_empty() {
        return;
    }
    pad_colors(all);
    let greatest = all.colors.iter().fold(Vec4::ZERO, |greatest, &color| greatest.max(color));
    let full = |greatest: f32| if greatest >= 2.0 { 255.0 } else { 1.0 };
    let full = Vec3::splat(full(greatest.truncate().max_element())).extend(full(greatest.w));
    for color in &mut all.colors {
        *color = Vec4::select(color.cmpeq(Vec4::splat(UNSET)), Vec4::ONE, *color / full);
    }
}

fn pad_colors(values: &mut Values) {
    values.colors.resize(values.positions.len(), Vec4::splat(UNSET));
}
