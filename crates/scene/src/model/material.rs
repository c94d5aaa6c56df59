//! Materials, and the 24 classic ones from Mark Kilgard's `teapots` demo for Silicon Graphics.

use crate::value::{Color, Fault, Outcome, Setting, Value, table};
use glam::Vec3;
use shadelab_base::unknown;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Diffuse {
    Color(Color),
    Vertex,
    Normal,
}

table! {
    pub struct Colors {
        ambient: Color = Color(Vec3::splat(0.2)),
        diffuse: Diffuse = Diffuse::Color(Color(Vec3::splat(0.8))),
        specular: Color = Color::BLACK,
        shininess: f32 = 32.0,
        diffuse_map: Option<String> = None,
        specular_map: Option<String> = None,
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Material {
    /// Whether the scene says anything of it. If not, a mesh file's own materials apply.
    pub given: bool,
    /// The classic material that it started as.
    pub preset: Option<&'static str>,
    pub colors: Colors,
}

/// The classic materials by name.
pub static MATERIALS: LazyLock<Vec<(&str, Colors)>> = LazyLock::new(|| {
    let row = |line: &'static str| {
        let (name, numbers) = line.split_once(',').expect("a row has a name");
        let numbers =
            Vec::from_iter(numbers.split(',').map(|number| number.parse::<f32>().expect("the table holds numbers")));
        let color = |at: usize| Color(Vec3::from_slice(&numbers[at..]));
        (
            name,
            Colors {
                ambient: color(0),
                diffuse: Diffuse::Color(color(3)),
                specular: color(6),
                shininess: numbers[9] * 128.0,
                ..Colors::default()
            },
        )
    };
    include_str!("materials.csv").lines().skip(1).map(row).collect()
});

impl Setting for Material {
    fn value(&self) -> Option<Value> {
        let Some(Value::Table(colors)) = self.colors.value() else { return None };
        Some(Value::Table(
            self.preset.map(|name| ("preset".to_owned(), name.into())).into_iter().chain(colors).collect(),
        ))
    }

    /// Its preset, and the keys in which it differs from that.
    fn essential(&self) -> Option<Value> {
        let preset = MATERIALS.iter().find(|(name, _)| Some(*name) == self.preset);
        let start = preset.map_or_else(|| Colors::default().value(), |(_, colors)| colors.value())?;
        let mut value = self.value()?;
        value.as_table_mut()?.retain(|key, value| start.get(key) != Some(value));
        Some(value)
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        self.given = true;
        match value {
            Value::String(name) => {
                let plain = name.trim().to_lowercase().replace([' ', '_'], "-");
                let found = MATERIALS.iter().find(|(known, _)| *known == plain);
                let (name, colors) = found
                    .ok_or_else(|| Fault::new(unknown("material", name, MATERIALS.iter().map(|(name, _)| name))))?;
                let maps = std::mem::take(&mut self.colors);
                self.preset = Some(*name);
                self.colors =
                    Colors { diffuse_map: maps.diffuse_map, specular_map: maps.specular_map, ..colors.clone() };
                Ok(())
            }
            Value::Table(table) => {
                let mut rest = table.clone();
                rest.remove("preset")
                    .map_or(Ok(()), |preset| self.assign(&preset))
                    .map_err(|fault| fault.under("preset"))?;
                rest.keys().try_for_each(|key| Self::choices(&[key]).map(drop))?;
                self.colors.assign(&Value::Table(rest))
            }
            _ => Err(Fault::expected("a material's name or a table", value)),
        }
    }

    fn choices(path: &[&str]) -> Outcome<Vec<Value>> {
        match path {
            [] | ["preset"] => Ok(MATERIALS.iter().map(|&(name, _)| name.into()).collect()),
            [key, ..] if shadelab_base::nearest(key, Colors::KEYS.iter().chain(&["preset"])) == Some(&"preset") => {
                Err(Fault::unknown_key(key, &["preset"]))
            }
            _ => Colors::choices(path),
        }
    }
}

impl Setting for Diffuse {
    fn value(&self) -> Option<Value> {
        match self {
            Self::Color(color) => color.value(),
            Self::Vertex => Some("vertex".into()),
            Self::Normal => Some("normal".into()),
        }
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        *self = match Color::or_word(value, &["vertex", "normal"])? {
            Ok(color) => Self::Color(color),
            Err(word) => [Self::Vertex, Self::Normal][word],
        };
        Ok(())
    }
}
