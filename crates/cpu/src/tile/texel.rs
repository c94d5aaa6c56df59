//! Colours into a target's format and back, and blending: [`Format::encode`] and its kin, for rows of lanes.

use fearless_simd::prelude::*;
use shadelab_frame::{Blend, Encoding, Equation, Factor, Format};
use shadelab_vm::lanes::{Bits, Floats, gather};
use shadelab_vm::{LINEAR_BYTES, inlined, math};

pub(super) type Color<S> = [Floats<S>; 4];

/// Clamps to 0 to 1. NaN is 0.
#[inline(always)]
pub(super) fn saturate<S: Simd>(value: Floats<S>) -> Floats<S> {
    value.simd_gt(0.0).select(value, Floats::splat(value.simd, 0.0)).min(1.0)
}

#[inline(always)]
fn to_byte<S: Simd>(value: Floats<S>) -> Bits<S> {
    // The sum's low bits are the nearest integer.
    (saturate(value) * 255.0 + 12_582_912.0).bitcast::<Bits<S>>() & 255
}

#[inline(always)]
pub(super) fn to_bytes<S: Simd>([red, green, blue, alpha]: Color<S>) -> Bits<S> {
    to_byte(red) | (to_byte(green) << 8) | (to_byte(blue) << 16) | (to_byte(alpha) << 24)
}

/// Bytes with 0 in the colour channels that a format lacks, and 255 for a missing alpha.
#[inline(always)]
pub(super) fn only_channels<S: Simd>(format: Format, bytes: Bits<S>) -> Bits<S> {
    let present = u32::MAX >> (32 - 8 * format.channels);
    (bytes & present) | (!present & 0xff00_0000)
}

#[inline(always)]
fn to_srgb<S: Simd>(linear: Floats<S>) -> Floats<S> {
    linear.simd_lt(0.003_130_8).select(linear * 12.92, math::exp2(math::log2(linear) * (1.0 / 2.4)) * 1.055 - 0.055)
}

/// The nearest number that 16 bits hold.
#[inline(always)]
fn to_half<S: Simd>(value: Floats<S>) -> Floats<S> {
    let size = value.abs();
    let bits: Bits<S> = size.bitcast();
    let normal: Floats<S> = ((bits + 0xfff + ((bits >> 13) & 1)) & !0x1fff).bitcast();
    let finite = size.simd_lt(1.0 / 16384.0).select((size + 0.5) - 0.5, normal);
    size.simd_ge(65520.0).select(Floats::splat(value.simd, f32::INFINITY), finite).copysign(value)
}

/// A colour as a texel, which is the first [`Format::words`] of the result.
#[inline(always)]
pub(super) fn encode<S: Simd>(format: Format, color: Color<S>) -> [Bits<S>; 4] {
    let [red, green, blue, alpha] = color;
    let simd = red.simd;
    match format.encoding {
        Encoding::Unorm8 => [only_channels(format, to_bytes(color)); 4],
        Encoding::Srgb8 => [to_bytes([to_srgb(red), to_srgb(green), to_srgb(blue), alpha]); 4],
        Encoding::Depth => {
            [((saturate(red) * Format::DEPTH_STEPS).round_ties_even() / Format::DEPTH_STEPS).bitcast(); 4]
        }
        Encoding::Half | Encoding::Float => {
            let word = inlined!(|channel: usize| {
                if channel >= format.channels {
                    return Bits::splat(simd, f32::from(channel == 3).to_bits());
                }
                let rounded = if format.encoding == Encoding::Half { to_half(color[channel]) } else { color[channel] };
                // Processors make different NaNs.
                color[channel].is_nan().select(Floats::splat(simd, f32::NAN), rounded).bitcast()
            });
            [word(0), word(1), word(2), word(3)]
        }
    }
}

#[inline(always)]
pub(super) fn decode<S: Simd>(format: Format, words: [Bits<S>; 4]) -> Color<S> {
    let zero = Floats::splat(words[0].simd, 0.0);
    let byte = inlined!(|channel: u32| (words[0] >> (8 * channel)) & 255);
    let unit = inlined!(|channel: u32| byte(channel).to_float::<Floats<S>>() * (1.0 / 255.0));
    let linear = inlined!(|channel: u32| gather(&*LINEAR_BYTES, byte(channel)).bitcast::<Floats<S>>() * (1.0 / 255.0));
    match format.encoding {
        Encoding::Unorm8 => [unit(0), unit(1), unit(2), unit(3)],
        Encoding::Srgb8 => [linear(0), linear(1), linear(2), unit(3)],
        _ if format.channels == 1 => [words[0].bitcast(), zero, zero, zero + 1.0],
        _ => [words[0].bitcast(), words[1].bitcast(), words[2].bitcast(), words[3].bitcast()],
    }
}

/// `source alpha + destination (1 - alpha)` on RGBA bytes, two channels at a time.
#[inline(always)]
pub(super) fn over<S: Simd>(source: Bits<S>, destination: Bits<S>) -> Bits<S> {
    const EVEN: u32 = 0x00ff_00ff;
    let alpha = source >> 24;
    let pair = inlined!(|shift: u32| {
        let sum = ((source >> shift) & EVEN) * alpha + ((destination >> shift) & EVEN) * (alpha ^ 255) + 0x0080_0080;
        ((sum + ((sum >> 8) & EVEN)) >> 8) & EVEN
    });
    pair(0) | (pair(8) << 8)
}

/// Section 4.1.7 of the OpenGL 3.3 specification.
#[inline(always)]
pub(super) fn blend<S: Simd>(
    blend: Blend,
    format: Format,
    mut constant: [f32; 4],
    mut source: Color<S>,
    destination: Color<S>,
) -> Color<S> {
    let zero = Floats::splat(source[0].simd, 0.0);
    let one = zero + 1.0;
    if format.is_bytes() {
        source = [saturate(source[0]), saturate(source[1]), saturate(source[2]), saturate(source[3])];
        constant = constant.map(|channel| channel.clamp(0.0, 1.0));
    }
    let mut blended = source;
    for (channel, blended) in blended.iter_mut().enumerate() {
        let weighted = inlined!(|value: Floats<S>, factor: Factor| match factor {
            Factor::Zero => zero,
            Factor::One => value,
            Factor::SourceColor => value * source[channel],
            Factor::OneMinusSourceColor => value * (one - source[channel]),
            Factor::DestinationColor => value * destination[channel],
            Factor::OneMinusDestinationColor => value * (one - destination[channel]),
            Factor::SourceAlpha => value * source[3],
            Factor::OneMinusSourceAlpha => value * (one - source[3]),
            Factor::DestinationAlpha => value * destination[3],
            Factor::OneMinusDestinationAlpha => value * (one - destination[3]),
            Factor::ConstantColor => value * constant[channel],
            Factor::OneMinusConstantColor => value * (1.0 - constant[channel]),
            Factor::ConstantAlpha => value * constant[3],
            Factor::OneMinusConstantAlpha => value * (1.0 - constant[3]),
            Factor::SourceAlphaSaturate if channel == 3 => value,
            Factor::SourceAlphaSaturate =>
                value * source[3].simd_lt(one - destination[3]).select(source[3], one - destination[3]),
        });
        let new = weighted(source[channel], blend.source);
        let old = weighted(destination[channel], blend.destination);
        *blended = match blend.equation {
            Equation::Add => new + old,
            Equation::Subtract => new - old,
            Equation::ReverseSubtract => old - new,
            Equation::Min => {
                source[channel].simd_lt(destination[channel]).select(source[channel], destination[channel])
            }
            Equation::Max => {
                source[channel].simd_gt(destination[channel]).select(source[channel], destination[channel])
            }
        };
    }
    blended
}
