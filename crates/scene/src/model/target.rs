use crate::value::{Fault, Outcome, Rgba, Setting, Value, choices, table, word};
use shadelab_frame::{Encoding, Format};

choices!(TargetFormat {
    Rgba8 = "rgba8", R8 = "r8", Rg8 = "rg8", Rgb8 = "rgb8", Srgba8 = "srgba8",
    R16f = "r16f", Rg16f = "rg16f", Rgb16f = "rgb16f", Rgba16f = "rgba16f",
    R32f = "r32f", Rg32f = "rg32f", Rgb32f = "rgb32f", Rgba32f = "rgba32f",
    Depth = "depth",
});

choices!(TargetKind { D2 = "2d", Cube = "cube", Array = "array" });

/// A width and a height, or one number for both.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size(pub [u32; 2]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Levels {
    Count(u32),
    All,
}

table! {
    /// A texture that passes draw into.
    pub struct Target {
        format: TargetFormat = TargetFormat::Rgba8,
        size: Option<Size> = None,
        scale: Option<f64> = None,
        kind: TargetKind = TargetKind::D2,
        layers: Option<u32> = None,
        levels: Levels = Levels::Count(1),
        samples: u32 = 1,
        clear: Option<Rgba> = None,
        history: bool = false,
    }
}

impl From<TargetFormat> for Format {
    fn from(format: TargetFormat) -> Self {
        use TargetFormat::*;
        let channels = match format {
            R8 | R16f | R32f | Depth => 1,
            Rg8 | Rg16f | Rg32f => 2,
            Rgb8 | Rgb16f | Rgb32f => 3,
            Rgba8 | Srgba8 | Rgba16f | Rgba32f => 4,
        };
        let encoding = match format {
            R8 | Rg8 | Rgb8 | Rgba8 => Encoding::Unorm8,
            Srgba8 => Encoding::Srgb8,
            R16f | Rg16f | Rgb16f | Rgba16f => Encoding::Half,
            R32f | Rg32f | Rgb32f | Rgba32f => Encoding::Float,
            Depth => Encoding::Depth,
        };
        Self { channels, encoding }
    }
}

impl Setting for Size {
    fn value(&self) -> Option<Value> {
        self.0.value()
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        if value.is_array() { self.0.assign(value) } else { self.0.assign(&vec![value.clone(); 2].into()) }
    }
}

impl Setting for Levels {
    fn value(&self) -> Option<Value> {
        match self {
            Self::Count(count) => count.value(),
            Self::All => Some("all".into()),
        }
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        let mut count = 0;
        *self = match value {
            Value::String(_) => word(value, &["all"]).map(|_| Self::All)?,
            _ if count.assign(value).is_ok() && count > 0 => Self::Count(count),
            _ => return Err(Fault::expected("a number from 1, or \"all\"", value)),
        };
        Ok(())
    }
}
