//! Colours as settings.

use super::{Fault, Outcome, Setting, Value, number};
use glam::Vec3;

/// Red, green and blue from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Color(pub Vec3);

/// One number for all four channels, or up to four, of which a missing one is 0, and a missing alpha 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rgba(pub [f32; 4]);

impl Color {
    pub const BLACK: Self = Self(Vec3::ZERO);
    pub const WHITE: Self = Self(Vec3::ONE);

    /// A colour, or else which of `words` stands in its place.
    pub(crate) fn or_word(value: &Value, words: &[&str]) -> Outcome<Result<Self, usize>> {
        if value.as_str().is_some_and(|text| !text.starts_with('#')) {
            return super::word(value, &[words, &["#rrggbb"]].concat()).map(Err);
        }
        let mut color = Self::BLACK;
        color.assign(value).map(|()| Ok(color))
    }
}

impl Setting for Color {
    fn value(&self) -> Option<Value> {
        self.0.value()
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        let not_a_color = || Fault::expected("a colour, as [r, g, b] from 0 to 1 or \"#rrggbb\"", value);
        match value {
            Value::Array(items) if items.len() == 3 => self.0.assign(value)?,
            Value::Integer(_) | Value::Float(_) => self.0 = Vec3::splat(number(value)? as f32),
            Value::String(text) => {
                let digits = text
                    .strip_prefix('#')
                    .filter(|digits| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
                let [_, rgb @ ..] = digits
                    .and_then(|digits| u32::from_str_radix(digits, 16).ok())
                    .ok_or_else(not_a_color)?
                    .to_be_bytes();
                self.0 = Vec3::from(rgb.map(f32::from)) / 255.0;
            }
            _ => return Err(not_a_color()),
        }
        Ok(())
    }
}

impl Setting for Rgba {
    fn value(&self) -> Option<Value> {
        self.0.value()
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        match value {
            Value::Array(items) if (1..=4).contains(&items.len()) => {
                self.0 = [0.0, 0.0, 0.0, 1.0];
                self.0.iter_mut().zip(items).try_for_each(|(channel, item)| channel.assign(item))?;
            }
            Value::Integer(_) | Value::Float(_) => self.0 = [number(value)? as f32; 4],
            Value::String(_) => {
                let mut color = Color::BLACK;
                color.assign(value)?;
                self.0 = color.0.extend(1.0).into();
            }
            _ => return Err(Fault::expected("a number, up to four in brackets, or \"#rrggbb\"", value)),
        }
        Ok(())
    }
}
