//! What a sampler is given.

use crate::value::{Fault, Outcome, Rgba, Rows, Setting, Value, choices, table, words};
use shadelab_frame::Wrap;
use shadelab_glsl::spirv::SamplerKind;

choices!(Filter { Trilinear = "trilinear", Linear = "linear", Nearest = "nearest" });
words!(Wrap);

table! {
    /// Without `pixels`, they are all zero.
    #[derive(Eq, Hash)]
    pub struct TypedTexels {
        size: Vec<u32> = Vec::new(),
        pixels: Option<Rows> = None,
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Texels {
    /// One file, or one for each face or layer.
    Files(Vec<String>),
    Typed(TypedTexels),
}

table! {
    /// It has either `texture` or `target`.
    pub struct Texture {
        texture: Option<Texels> = None,
        target: Option<String> = None,
        filter: Option<Filter> = None,
        mipmaps: bool = true,
        wrap: Option<Wrap> = None,
        border: Option<Rgba> = None,
        srgb: bool = false,
        flip: bool = false,
    }
}

choices!(UnitKind { D2 = "2d", D3 = "3d", Cube = "cube" });

table! {
    /// A texture that samplers of one kind find by a number.
    pub struct Unit {
        unit: u32 = 0,
        kind: UnitKind = UnitKind::D2,
        ..texture: Texture,
    }
}

impl From<UnitKind> for SamplerKind {
    fn from(kind: UnitKind) -> Self {
        match kind {
            UnitKind::D2 => Self::D2,
            UnitKind::D3 => Self::D3,
            UnitKind::Cube => Self::Cube,
        }
    }
}

impl Texture {
    pub fn filter(&self) -> Filter {
        self.filter.unwrap_or(if self.target.is_some() { Filter::Linear } else { Filter::Trilinear })
    }

    pub fn wrap(&self) -> Wrap {
        self.wrap.unwrap_or(if self.target.is_some() { Wrap::Clamp } else { Wrap::Repeat })
    }

    /// The names of its files.
    pub fn files(&self) -> &[String] {
        match &self.texture {
            Some(Texels::Files(names)) => names,
            _ => &[],
        }
    }

    pub(crate) fn files_mut(&mut self) -> &mut [String] {
        match &mut self.texture {
            Some(Texels::Files(names)) => names,
            _ => &mut [],
        }
    }
}

impl Default for Texels {
    fn default() -> Self {
        Self::Typed(TypedTexels::default())
    }
}

impl Setting for Texels {
    fn value(&self) -> Option<Value> {
        match self {
            Self::Files(names) => names.value(),
            Self::Typed(texels) => texels.value(),
        }
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        match (value, &mut *self) {
            (Value::Table(_), Self::Typed(texels)) => texels.assign(value),
            (Value::Table(_), Self::Files(_)) => {
                *self = Self::default();
                self.assign(value)
            }
            (Value::String(_) | Value::Array(_), _) => {
                let mut names = Vec::new();
                names.assign(value)?;
                *self = Self::Files(names);
                Ok(())
            }
            _ => Err(Fault::expected("a file's name in quotes, a list of them, or a table of pixels", value)),
        }
    }
}
