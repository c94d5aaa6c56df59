//! Long lists of numbers that are typed into a scene: vertices, instances and texels.

use super::{Color, Fault, Outcome, Setting, Value, number};
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Items that each have as many numbers. It is quick to copy and to hash, since every frame does both.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    width: usize,
    numbers: Arc<[f64]>,
    digest: u64,
}

impl Rows {
    pub fn new(width: usize, numbers: Vec<f64>) -> Self {
        let mut hasher = FxHasher::default();
        for number in &numbers {
            hasher.write_u64(number.to_bits());
        }
        Self { width, numbers: numbers.into(), digest: hasher.finish() }
    }

    /// Numbers in each item.
    pub fn width(&self) -> usize {
        self.width
    }

    pub fn count(&self) -> usize {
        self.numbers.len() / self.width.max(1)
    }

    pub fn numbers(&self) -> &[f64] {
        &self.numbers
    }

    pub fn iter(&self) -> impl Iterator<Item = &[f64]> {
        self.numbers.chunks(self.width.max(1))
    }
}

impl PartialEq for Rows {
    fn eq(&self, other: &Self) -> bool {
        self.width == other.width
            && self.digest == other.digest
            && (Arc::ptr_eq(&self.numbers, &other.numbers) || self.numbers == other.numbers)
    }
}

/// A setting is never NaN.
impl Eq for Rows {}

impl Hash for Rows {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.digest);
    }
}

/// Adds the numbers in a value, however deep in brackets. A flag is one, and a colour three.
pub(crate) fn flatten(value: &Value, numbers: &mut Vec<f64>) -> Outcome {
    match value {
        Value::Boolean(flag) => numbers.push(u8::from(*flag).into()),
        Value::Array(items) if items.is_empty() => return Err(Fault::expected("at least one number", value)),
        Value::Array(items) => items.iter().try_for_each(|item| flatten(item, numbers))?,
        Value::String(_) => {
            let mut color = Color::BLACK;
            color.assign(value)?;
            numbers.extend(color.0.as_dvec3().to_array());
        }
        _ => numbers.push(number(value)?),
    }
    Ok(())
}

impl Setting for Rows {
    fn value(&self) -> Option<Value> {
        self.iter().map(|row| row.to_vec().value()).collect::<Option<_>>().map(Value::Array)
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        let items = value.as_array().filter(|items| !items.is_empty());
        let items = items.ok_or_else(|| Fault::expected("a list of values in brackets", value))?;
        let mut numbers = Vec::new();
        flatten(&items[0], &mut numbers)?;
        let width = numbers.len();
        for (index, item) in items.iter().enumerate().skip(1) {
            flatten(item, &mut numbers)?;
            let found = numbers.len() - index * width;
            if found != width {
                return Err(Fault::new(format!("item {} has {found} number(s), but the first has {width}", index + 1)));
            }
        }
        *self = Self::new(width, numbers);
        Ok(())
    }
}
