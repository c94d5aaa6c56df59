//! How texels are stored.

use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// A byte for each channel, from 0 to 1.
    Unorm8,
    /// The same, with red, green and blue on the sRGB curve.
    Srgb8,
    /// Floats that are rounded to 16 bits.
    Half,
    Float,
    /// A float from 0 to 1 that is rounded to 24 bits. A target has 8 stencil bits beside it.
    Depth,
}

/// In memory a texel is one word of four bytes with red in the lowest, one float, or four floats. Channels that
/// the format lacks hold 0, and 1 for alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Format {
    pub channels: usize,
    pub encoding: Encoding,
}

/// A value from 0 to 1 as a byte, as OpenGL writes it.
pub fn to_byte(value: f32) -> u8 {
    (value.clamp(0.0, 1.0) * 255.0).round_ties_even() as u8
}

/// Section 3.8.17 of the OpenGL 3.3 specification.
pub fn linear_from_srgb(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { libm::powf((encoded + 0.055) / 1.055, 2.4) }
}

fn srgb_from_linear(linear: f32) -> f32 {
    if linear < 0.003_130_8 { linear * 12.92 } else { 1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055 }
}

impl Format {
    pub const RGBA8: Self = Self { channels: 4, encoding: Encoding::Unorm8 };
    pub const SRGBA8: Self = Self { channels: 4, encoding: Encoding::Srgb8 };
    pub const RGBA32F: Self = Self { channels: 4, encoding: Encoding::Float };
    pub const DEPTH: Self = Self { channels: 1, encoding: Encoding::Depth };
    /// The stored value of a depth of 1.
    pub const DEPTH_STEPS: f32 = 16_777_215.0;

    pub fn is_bytes(self) -> bool {
        matches!(self.encoding, Encoding::Unorm8 | Encoding::Srgb8)
    }

    /// Words in a texel: 1 or 4.
    pub fn words(self) -> usize {
        if self.is_bytes() || self.channels == 1 { 1 } else { 4 }
    }

    /// A colour as a texel, which is the first [`Self::words`] of the result.
    pub fn encode(self, mut color: [f32; 4]) -> [u32; 4] {
        color[self.channels..].copy_from_slice(&[0.0, 0.0, 0.0, 1.0][self.channels..]);
        let [red, green, blue, alpha] = color;
        let bytes = |color: [f32; 4]| [u32::from_le_bytes(color.map(to_byte)), 0, 0, 0];
        match self.encoding {
            Encoding::Unorm8 => bytes(color),
            Encoding::Srgb8 => bytes([srgb_from_linear(red), srgb_from_linear(green), srgb_from_linear(blue), alpha]),
            Encoding::Half => color.map(|channel| f16::from_f32(channel).to_f32().to_bits()),
            Encoding::Float => color.map(f32::to_bits),
            Encoding::Depth => {
                let steps = (red.clamp(0.0, 1.0) * Self::DEPTH_STEPS).round_ties_even();
                [(steps / Self::DEPTH_STEPS).to_bits(), 0, 0, 0]
            }
        }
    }

    /// The colour that a shader reads from a texel.
    pub fn decode(self, texel: &[u32]) -> [f32; 4] {
        let bytes = || texel[0].to_le_bytes().map(|byte| f32::from(byte) / 255.0);
        match self.encoding {
            Encoding::Unorm8 => bytes(),
            Encoding::Srgb8 => {
                let [red, green, blue, alpha] = bytes();
                [linear_from_srgb(red), linear_from_srgb(green), linear_from_srgb(blue), alpha]
            }
            _ if self.channels == 1 => [f32::from_bits(texel[0]), 0.0, 0.0, 1.0],
            _ => [0, 1, 2, 3].map(|channel| f32::from_bits(texel[channel])),
        }
    }
}
