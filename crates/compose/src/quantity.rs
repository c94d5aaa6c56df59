//! A number, vector or matrix on its way into a uniform of perhaps another size.

use glam::{Mat3, Mat4, Vec3};
use shadelab_base::{Error, Result};
use shadelab_glsl::Uniform;
use shadelab_scene::value::{Value, items, number};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Quantity {
    /// By column, padded out to 4x4: a vector with its w, a matrix with the identity.
    numbers: [f32; 16],
    rows: usize,
    is_matrix: bool,
    /// Whether a vector of any length takes as many of its numbers as it has room for.
    is_elastic: bool,
}

impl Quantity {
    pub fn vector(numbers: &[f32]) -> Self {
        Self {
            numbers: std::array::from_fn(|index| numbers.get(index).copied().unwrap_or(1.0)),
            rows: numbers.len(),
            is_matrix: false,
            is_elastic: false,
        }
    }

    pub fn elastic(numbers: &[f32]) -> Self {
        Self { is_elastic: true, ..Self::vector(numbers) }
    }

    pub fn direction(vector: Vec3) -> Self {
        Self { rows: 3, ..Self::vector(&vector.extend(0.0).to_array()) }
    }

    pub fn as_direction(self) -> Self {
        Self::direction(Vec3::from_slice(&self.numbers))
    }

    pub fn inverse(self) -> Result<Self> {
        let inverse = Mat4::from_cols_array(&self.numbers).as_dmat4().inverse().as_mat4();
        if self.is_matrix { Ok(inverse.into()) } else { Err(Error::input("only a matrix has an `inverse`")) }
    }

    pub fn from_setting(value: &Value) -> Option<Self> {
        let number = |value: &Value| value.as_bool().map(f32::from).or(number(value).ok().map(|number| number as f32));
        let numbers: Option<Vec<f32>> = items(value).iter().map(number).collect();
        numbers.filter(|numbers| numbers.len() <= 4).map(|numbers| Self::vector(&numbers))
    }

    /// Whether it can be given to a uniform: as it is, a vec3 as a vec4, one size of matrix as another, or
    /// one number for all components.
    pub fn fits(&self, uniform: &Uniform) -> bool {
        match (self.is_matrix, uniform.kind.columns, uniform.kind.rows) {
            (true, columns, rows) => columns >= 3 && rows >= 3,
            (false, columns, rows) if self.is_elastic => columns == 1 && rows > 1,
            (false, columns, rows) => columns == 1 && (self.rows == rows || self.rows == 1 || self.rows.min(rows) == 3),
        }
    }

    pub fn write(&self, uniform: &Uniform, block: &mut [u32]) -> Result<()> {
        if !self.fits(uniform) {
            let given = if self.is_matrix { "a matrix".into() } else { format!("{} number(s)", self.rows) };
            return Err(Error::input(format!(
                "`{}` is a {} at {}, but is given {given}",
                uniform.name, uniform.kind, uniform.place
            )));
        }
        let rows = uniform.kind.rows;
        let step = usize::from(self.rows > 1);
        uniform.write(
            block,
            (0..4).flat_map(|column| (0..rows).map(move |row| f64::from(self.numbers[column * 4 + row * step]))),
        );
        Ok(())
    }
}

impl From<f32> for Quantity {
    fn from(number: f32) -> Self {
        Self::vector(&[number])
    }
}

impl From<Vec3> for Quantity {
    fn from(vector: Vec3) -> Self {
        Self::vector(&vector.to_array())
    }
}

impl From<Mat4> for Quantity {
    fn from(matrix: Mat4) -> Self {
        Self { numbers: matrix.to_cols_array(), rows: 4, is_matrix: true, is_elastic: false }
    }
}

impl From<Mat3> for Quantity {
    fn from(matrix: Mat3) -> Self {
        Mat4::from_mat3(matrix).into()
    }
}
