//! Texture filtering, as in section 3.8 of the OpenGL 3.3 specification. The IR has already chosen the
//! level of detail, and a cube map's face.

use super::lanes::{Bits, Floats, Ints, gather, gather_pairs};
use fearless_simd::prelude::*;
use shadelab_frame::{Level, Sampling, Texels, Texture, Wrap};
use shadelab_glsl::spirv::SamplerKind;

type Color<S> = [Floats<S>; 4];

/// What a lookup needs of a level, by value, so that a loop keeps it in registers.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    size: [u32; 3],
    words: &'a [u32],
    /// Whether a texel is four floats and not four bytes.
    pub floats: bool,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub fn of(level: &'a Level) -> Self {
        match &level.texels {
            Texels::Bytes(words) => Self { size: level.size, words, floats: false },
            Texels::Floats(floats) => Self { size: level.size, words: bytemuck::cast_slice(floats), floats: true },
        }
    }

    /// The same, with `floats` as a constant for the compiler.
    #[inline(always)]
    pub fn known(self, floats: bool) -> Self {
        Self { floats, ..self }
    }
}

/// Bytes stay 0 to 255 until [`unit`].
#[inline(always)]
fn unpack<S: Simd>(packed: Bits<S>) -> Color<S> {
    let channel = crate::inlined!(|shift: u32| ((packed >> shift) & 255).bitcast::<Ints<S>>().to_float());
    [channel(0), channel(8), channel(16), channel(24)]
}

/// The blend of two texels of a row, which are neighbours except at its ends.
#[inline(always)]
fn between<S: Simd>(level: View, wanted: [bool; 2], row: Bits<S>, x: [Bits<S>; 2], weight: Floats<S>) -> Color<S> {
    if !level.floats && x[1].simd_eq(x[0] + 1).all_true() {
        let (left, right) = gather_pairs(level.words, row + x[0]);
        return mix(unpack(left), unpack(right), weight);
    }
    mix(texels(level, wanted, row + x[0]), texels(level, wanted, row + x[1]), weight)
}

#[inline(always)]
fn texels<S: Simd>(level: View, wanted: [bool; 2], index: Bits<S>) -> Color<S> {
    if !level.floats {
        return unpack(gather(level.words, index));
    }
    let (unread, first) = ((Bits::splat(index.simd, 0), Bits::splat(index.simd, 0)), index << 2);
    let (red, green) = if wanted[0] { gather_pairs(level.words, first) } else { unread };
    let (blue, alpha) = if wanted[1] { gather_pairs(level.words, first + 2) } else { unread };
    [red.bitcast(), green.bitcast(), blue.bitcast(), alpha.bitcast()]
}

#[inline(always)]
fn unit<S: Simd>(level: View, [r, g, b, a]: Color<S>) -> Color<S> {
    let scale = if level.floats { 1.0 } else { 1.0 / 255.0 };
    [r * scale, g * scale, b * scale, a * scale]
}

#[inline(always)]
fn mix<S: Simd>(mut a: Color<S>, b: Color<S>, weight: Floats<S>) -> Color<S> {
    for channel in 0..4 {
        a[channel] = (b[channel] - a[channel]).mul_add_precise(weight, a[channel]);
    }
    a
}

/// The two texels along one axis that a coordinate lies between, and the second one's weight.
#[inline(always)]
fn taps<S: Simd>(coordinate: Floats<S>, size: u32, wrap: Wrap, linear: bool) -> ([Bits<S>; 2], Floats<S>) {
    let (simd, last) = (coordinate.simd, size as i32 - 1);
    let folded = match wrap {
        Wrap::Repeat => coordinate - coordinate.floor(),
        Wrap::Mirror => (coordinate - (coordinate * 0.5).round_ties_even() * 2.0).abs(),
        Wrap::Clamp => coordinate.simd_gt(1.0).select(Floats::splat(simd, 1.0), coordinate),
    };
    // This also turns NaN into 0.
    let position =
        folded.simd_gt(0.0).select(folded, Floats::splat(simd, 0.0)) * size as f32 - if linear { 0.5 } else { 0.0 };
    let first: Ints<S> = position.floor().to_int();
    let (before, after) = if wrap == Wrap::Repeat { (last, 0) } else { (0, last) };
    let low = first.simd_lt(0).select(Ints::splat(simd, before), first.min(last));
    let high = first.simd_ge(last).select(Ints::splat(simd, after), first + 1);
    ([low.bitcast(), high.bitcast()], position - position.floor())
}

/// One level's colour at `s, t, p`, with `p` a cube's face as an integer. `wanted` tells whether anything reads
/// red or green, and blue or alpha.
#[inline(always)]
pub(crate) fn filter<S: Simd>(
    kind: SamplerKind,
    sampling: Sampling,
    level: View,
    wanted: [bool; 2],
    [s, t, p, _]: [Bits<S>; 4],
) -> Color<S> {
    let [s, t, p]: [Floats<S>; 3] = [s.bitcast(), t.bitcast(), p.bitcast()];
    let ([width, height, depth], linear) = (level.size, sampling.linear);
    let wrap = if kind == SamplerKind::Cube { [Wrap::Clamp; 2] } else { sampling.wrap };
    let ((x, across), (y, up)) = (taps(s, width, wrap[0], linear), taps(t, height, wrap[1], linear));
    let (z, deep) = match kind {
        SamplerKind::Volume => taps(p, depth, wrap[1], linear),
        SamplerKind::Cube => ([p.bitcast(); 2], p),
        SamplerKind::Flat => ([Bits::splat(p.simd, 0); 2], p),
    };
    let mut color = [s; 4];
    for (layer, z) in z.into_iter().enumerate().take(if linear && kind == SamplerKind::Volume { 2 } else { 1 }) {
        let (low, high) = ((z * height + y[0]) * width, (z * height + y[1]) * width);
        let plane = if linear {
            mix(between(level, wanted, low, x, across), between(level, wanted, high, x, across), up)
        } else {
            texels(level, wanted, low + x[0])
        };
        color = if layer == 0 { plane } else { mix(color, plane, deep) };
    }
    unit(level, color)
}

/// The blend of the two mipmaps round a level of detail.
#[inline(always)]
pub(crate) fn between_levels<S: Simd>(
    texture: &Texture,
    wanted: [bool; 2],
    at @ [s, _, _, lod]: [Bits<S>; 4],
) -> Color<S> {
    let (zero, lod) = (Floats::splat(s.simd, 0.0), lod.bitcast::<Floats<S>>());
    let lod = lod.simd_gt(0.0).select(lod, zero).min((texture.levels.len() - 1) as f32);
    let (first, last) = (lod.reduce_min() as usize, lod.ceil().reduce_max() as usize);
    let mut sum = [zero; 4];
    for index in first..=last {
        let weight = Floats::splat(s.simd, 1.0) - (lod - index as f32).abs();
        let reached = weight.simd_gt(0.0);
        if reached.any_true() {
            let color = filter(texture.kind, texture.sampling, View::of(&texture.levels[index]), wanted, at);
            for channel in 0..4 {
                sum[channel] = reached.select(color[channel].mul_add_precise(weight, sum[channel]), sum[channel]);
            }
        }
    }
    sum
}

/// `texelFetch`. Outside the texture it gives 0.
#[inline(always)]
pub(crate) fn fetch<S: Simd>(texture: &Texture, [x, y, z, lod]: [Bits<S>; 4]) -> Color<S> {
    let mut color = [Floats::splat(x.simd, 0.0); 4];
    for (level, index) in texture.levels.iter().zip(0..) {
        let [width, height, depth] = level.size;
        let inside = lod.simd_eq(index) & x.simd_lt(width) & y.simd_lt(height) & z.simd_lt(depth);
        if inside.any_true() {
            let fetched = unit(View::of(level), texels(View::of(level), [true; 2], (z * height + y) * width + x));
            for channel in 0..4 {
                color[channel] = inside.select(fetched[channel], color[channel]);
            }
        }
    }
    color
}
