//! Texture filtering, as in section 3.8 of the OpenGL 3.3 specification. The IR has already chosen the
//! level of detail, and a cube map's face.

use super::cube;
use super::lanes::{Bits, Floats, Ints, LANES, Mask, gather, gather_pairs, gather_quads};
use fearless_simd::prelude::*;
use shadelab_frame::{Encoding, Level, Sampling, Texture, Wrap, linear_from_srgb};
use shadelab_glsl::spirv::SamplerKind;
use std::sync::LazyLock;

/// With [`Sampling::snaps`], a point this near to a texel's centre is on it.
const SNAP: f32 = 1.0 / 512.0;

/// Each sRGB byte's linear value from 0 to 255, as a float's bits.
pub static LINEAR_BYTES: LazyLock<[u32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| (linear_from_srgb(byte as f32 / 255.0) * 255.0).to_bits()));

type Color<S> = [Floats<S>; 4];

/// A texture, and how a sampler reads it.
#[derive(Clone, Copy)]
pub struct Sampled<'a> {
    pub texture: &'a Texture,
    pub sampling: Sampling,
}

impl Sampled<'_> {
    pub fn has_mipmaps(self) -> bool {
        self.sampling.mipmaps && self.texture.levels.len() > 1
    }
}

/// What a lookup does with the texels round its point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Access {
    Filter,
    /// Filters 1 where the reference is at most the texel, and 0 elsewhere.
    Compare,
    /// `texelFetch`
    Fetch,
    /// `textureGather` of that channel.
    Gather(u8),
    GatherCompared,
}

/// How a texel lies in memory.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Texel {
    Bytes,
    SrgbBytes,
    OneFloat,
    Floats,
}

/// What a lookup needs of a level, by value, so that a loop keeps it in registers.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub size: [u32; 3],
    pub words: &'a [u32],
    pub texel: Texel,
    pub kind: SamplerKind,
    pub sampling: Sampling,
    pub access: Access,
    /// Whether anything reads red or green, and blue or alpha.
    pub wanted: [bool; 2],
    pub has_border: bool,
}

impl<'a> View<'a> {
    /// Level 0.
    pub fn new(Sampled { texture, mut sampling }: Sampled<'a>, access: Access, mut wanted: [bool; 2]) -> Self {
        let texel = match texture.format.encoding {
            Encoding::Unorm8 => Texel::Bytes,
            Encoding::Srgb8 => Texel::SrgbBytes,
            _ if texture.format.words() == 1 => Texel::OneFloat,
            _ => Texel::Floats,
        };
        if texture.kind == SamplerKind::Cube {
            sampling.wrap = Wrap::Clamp;
        }
        if matches!(access, Access::Gather(_) | Access::GatherCompared) {
            sampling.linear = true;
            wanted = [true; 2];
        }
        // The border is a texel like any other.
        sampling.border = match texture.format.encoding {
            Encoding::Half | Encoding::Float => sampling.border,
            _ => sampling.border.map(|channel| channel.clamp(0.0, 1.0)),
        };
        let channels = texture.format.channels;
        sampling.border[channels..].copy_from_slice(&[0.0, 0.0, 0.0, 1.0][channels..]);
        let has_border = sampling.wrap == Wrap::Border;
        let Level { size, ref words } = texture.levels[0];
        Self { size, words, texel, kind: texture.kind, sampling, access, wanted, has_border }
    }

    #[inline(always)]
    fn of_level(self, level: &'a Level) -> Self {
        Self { size: level.size, words: &level.words, ..self }
    }

    pub fn is_plain_2d(self) -> bool {
        self.kind == SamplerKind::D2 && self.access == Access::Filter && !self.has_border
    }

    /// The same, with what is known of it as constants for the compiler.
    #[inline(always)]
    pub fn as_plain_2d(self, texel: Texel) -> Self {
        Self { texel, kind: SamplerKind::D2, access: Access::Filter, has_border: false, ..self }
    }

    #[inline(always)]
    pub fn as_shadow_2d(self) -> Self {
        Self { texel: Texel::OneFloat, kind: SamplerKind::D2, access: Access::Compare, ..self }
    }

    #[inline(always)]
    fn compared<S: Simd>(self, mut color: Color<S>, reference: Floats<S>) -> Color<S> {
        if matches!(self.access, Access::Compare | Access::GatherCompared) {
            let zero = Floats::splat(reference.simd, 0.0);
            color[0] = reference.simd_le(color[0]).select(zero + 1.0, zero);
        }
        color
    }

    /// What a texel of 1 is read as. Bytes stay 0 to 255 until they have been filtered.
    #[inline(always)]
    fn full(self) -> f32 {
        if matches!(self.texel, Texel::Bytes | Texel::SrgbBytes) { 255.0 } else { 1.0 }
    }

    #[inline(always)]
    fn scaled<S: Simd>(self, [red, green, blue, alpha]: Color<S>) -> Color<S> {
        let scale = 1.0 / self.full();
        [red * scale, green * scale, blue * scale, alpha * scale]
    }
}

#[inline(always)]
fn unpack<S: Simd>(packed: Bits<S>) -> Color<S> {
    let channel = crate::inlined!(|shift: u32| ((packed >> shift) & 255).bitcast::<Ints<S>>().to_float());
    [channel(0), channel(8), channel(16), channel(24)]
}

/// A texel of plain bytes, or of one float.
#[inline(always)]
fn from_word<S: Simd>(view: View, word: Bits<S>) -> Color<S> {
    let zero = Floats::splat(word.simd, 0.0);
    if view.texel == Texel::OneFloat { [word.bitcast(), zero, zero, zero + 1.0] } else { unpack(word) }
}

#[inline(always)]
fn texels<S: Simd>(view: View, index: Bits<S>) -> Color<S> {
    let zero = Floats::splat(index.simd, 0.0);
    match view.texel {
        Texel::Bytes | Texel::OneFloat => from_word(view, gather(view.words, index)),
        Texel::SrgbBytes => {
            let packed = gather(view.words, index);
            let linear = crate::inlined!(|shift: u32| gather(&*LINEAR_BYTES, (packed >> shift) & 255).bitcast());
            [linear(0), linear(8), linear(16), unpack(packed)[3]]
        }
        Texel::Floats if view.wanted[1] => {
            let [red, green, blue, alpha] = gather_quads(view.words.as_chunks().0, index);
            [red.bitcast(), green.bitcast(), blue.bitcast(), alpha.bitcast()]
        }
        Texel::Floats => {
            let (red, green) = gather_pairs(view.words, index << 2);
            [red.bitcast(), green.bitcast(), zero, zero]
        }
    }
}

#[inline(always)]
fn mix<S: Simd>(view: View, mut a: Color<S>, b: Color<S>, weight: Floats<S>) -> Color<S> {
    for channel in 0..4 {
        let mixed = (b[channel] - a[channel]).mul_add_precise(weight, a[channel]);
        a[channel] = if view.sampling.snaps { weight.simd_eq(0.0).select(a[channel], mixed) } else { mixed };
    }
    a
}

/// The two texels along one axis that a coordinate lies between.
#[derive(Clone, Copy)]
struct Taps<S: Simd> {
    /// The first one before it is wrapped: perhaps outside the texture.
    first: Ints<S>,
    wrapped: [Bits<S>; 2],
    /// The second one's.
    weight: Floats<S>,
}

impl<S: Simd> Taps<S> {
    #[inline(always)]
    fn new(coordinate: Floats<S>, size: u32, sampling: Sampling) -> Self {
        let simd = coordinate.simd;
        let last = size as i32 - 1;
        let [least, most] = if sampling.wrap == Wrap::Border { [-1.0, 2.0] } else { [0.0, 1.0] };
        let folded = match sampling.wrap {
            Wrap::Repeat => coordinate - coordinate.floor(),
            Wrap::Mirror => (coordinate - (coordinate * 0.5).round_ties_even() * 2.0).abs(),
            Wrap::Clamp | Wrap::Border => coordinate.simd_gt(most).select(Floats::splat(simd, most), coordinate),
        };
        // This also does away with NaN.
        let folded = folded.simd_gt(least).select(folded, Floats::splat(simd, least));
        let mut position = folded * size as f32 - if sampling.linear { 0.5 } else { 0.0 };
        if sampling.snaps && sampling.linear {
            let centre = position.round_ties_even();
            position = (position - centre).abs().simd_lt(SNAP).select(centre, position);
        }
        let first: Ints<S> = position.floor().to_int();
        let [before, after] = if sampling.wrap == Wrap::Repeat { [last, 0] } else { [0, last] };
        let low = first.simd_lt(0).select(Ints::splat(simd, before), first.min(last));
        let high = first.simd_ge(last).select(Ints::splat(simd, after), first + 1);
        Self { first, wrapped: [low.bitcast(), high.bitcast()], weight: position - position.floor() }
    }

    /// An axis along which nothing is filtered.
    #[inline(always)]
    fn fixed(index: Bits<S>) -> Self {
        Self { first: index.bitcast(), wrapped: [index; 2], weight: Floats::splat(index.simd, 0.0) }
    }

    #[inline(always)]
    fn is_outside(self, tap: usize, size: u32) -> Mask<S> {
        (self.first + tap as i32).bitcast::<Bits<S>>().simd_ge(size)
    }

    /// Whether the second texel counts in any lane.
    #[inline(always)]
    fn needs_second(self, sampling: Sampling) -> bool {
        sampling.linear && (!sampling.snaps || self.weight.simd_ne(0.0).any_true())
    }
}

/// The blend of two texels of a row, which are neighbours except at its ends.
#[inline(always)]
fn between<S: Simd>(view: View, row: Bits<S>, x: Taps<S>, reference: Floats<S>) -> Color<S> {
    let [left, right] = x.wrapped;
    if !x.needs_second(view.sampling) {
        return view.compared(texels(view, row + left), reference);
    }
    let (first, second) = if matches!(view.texel, Texel::Bytes | Texel::OneFloat) && right.simd_eq(left + 1).all_true()
    {
        let (first, second) = gather_pairs(view.words, row + left);
        (from_word(view, first), from_word(view, second))
    } else {
        (texels(view, row + left), texels(view, row + right))
    };
    mix(view, view.compared(first, reference), view.compared(second, reference), x.weight)
}

/// The indices of a cube's texels, where those in the lanes of `outside` are in the next face.
#[inline(always)]
fn in_next_face<S: Simd>(index: Bits<S>, outside: Mask<S>, [x, y]: [Ints<S>; 2], face: Bits<S>, size: u32) -> Bits<S> {
    let mut indices = index.to_array();
    for lane in (0..LANES).filter(|lane| outside.to_bitmask() >> lane & 1 == 1) {
        let (face, [x, y]) = cube::across_edge(face[lane], [x[lane], y[lane]], size as i32);
        indices[lane] = (face * size + y as u32) * size + x as u32;
    }
    Bits::simd_from(index.simd, indices)
}

/// The two by two texels of a layer, row by row, with borders, a cube's seams and comparison taken into account.
/// Without linear filtering there is only the first.
#[inline(always)]
fn corners<S: Simd>(
    view: View,
    [x, y]: [Taps<S>; 2],
    z: Bits<S>,
    z_outside: Mask<S>,
    reference: Floats<S>,
) -> [Color<S>; 4] {
    let simd = z.simd;
    let [width, height, _] = view.size;
    let zero = Floats::splat(simd, 0.0);
    let mut corners = [[zero; 4]; 4];
    let mut missing = [Mask::splat(simd, false); 4];
    let count = if view.sampling.linear { 4 } else { 1 };
    // A bound that is not constant keeps the loop from being written out four times.
    for corner in 0..std::hint::black_box(count).min(4) {
        let x_outside = x.is_outside(corner % 2, width);
        let y_outside = y.is_outside(corner / 2, height) & Mask::splat(simd, view.kind != SamplerKind::D1);
        let mut index = (z * height + y.wrapped[corner / 2]) * width + x.wrapped[corner % 2];
        if view.kind == SamplerKind::Cube && view.sampling.linear {
            let at = [x.first + (corner % 2) as i32, y.first + (corner / 2) as i32];
            missing[corner] = x_outside & y_outside;
            index = in_next_face(index, x_outside ^ y_outside, at, z, width);
        }
        let mut color = texels(view, index);
        if view.sampling.wrap == Wrap::Border {
            for (channel, border) in color.iter_mut().zip(view.sampling.border) {
                *channel = (x_outside | y_outside | z_outside).select(zero + border * view.full(), *channel);
            }
        }
        corners[corner] = view.compared(color, reference);
    }
    // Only three texels meet at a cube's corner. The fourth is their mean.
    for corner in (0..4).filter(|&corner| view.kind == SamplerKind::Cube && missing[corner].any_true()) {
        for channel in 0..4 {
            let sum = corners[corner ^ 1][channel] + corners[corner ^ 2][channel] + corners[corner ^ 3][channel];
            corners[corner][channel] = missing[corner].select(sum * (1.0 / 3.0), corners[corner][channel]);
        }
    }
    corners
}

/// One level's colour at `s, t, p`, with `p` a cube's face as an integer.
#[inline(always)]
pub(crate) fn filter<S: Simd>(view: View, [s, t, p, _, reference]: [Bits<S>; 5]) -> Color<S> {
    let [width, height, depth] = view.size;
    let sampling = view.sampling;
    let nowhere = Taps::fixed(Bits::splat(s.simd, 0));
    let x = Taps::new(s.bitcast(), width, sampling);
    let y = if view.kind == SamplerKind::D1 { nowhere } else { Taps::new(t.bitcast(), height, sampling) };
    let z = match view.kind {
        SamplerKind::D3 => Taps::new(p.bitcast(), depth, sampling),
        SamplerKind::Cube => Taps::fixed(p),
        SamplerKind::D2Array => {
            let layer: Ints<S> = (p.bitcast::<Floats<S>>() + 0.5).floor().to_int_precise();
            Taps::fixed(layer.max(0).min(depth as i32 - 1).bitcast())
        }
        _ => nowhere,
    };
    let at_edge = crate::inlined!(|taps: Taps<S>, size: u32| taps.is_outside(0, size) | taps.is_outside(1, size));
    let has_outside = view.has_border || (view.kind == SamplerKind::Cube && sampling.linear);
    let is_near_edge =
        has_outside && (view.kind == SamplerKind::D3 || (at_edge(x, width) | at_edge(y, height)).any_true());
    let needs_corners = is_near_edge || matches!(view.access, Access::Gather(_) | Access::GatherCompared);
    let reference = reference.bitcast();
    let mut color = [x.weight; 4];
    for layer in 0..if sampling.linear && view.kind == SamplerKind::D3 { 2 } else { 1 } {
        let mut plane;
        if needs_corners {
            let [a, b, c, d] = corners(view, [x, y], z.wrapped[layer], z.is_outside(layer, depth), reference);
            let gathered = crate::inlined!(|channel: usize| [c[channel], d[channel], b[channel], a[channel]]);
            plane = match view.access {
                Access::Gather(channel) => gathered(usize::from(channel) % 4),
                Access::GatherCompared => gathered(0),
                _ if sampling.linear => mix(view, mix(view, a, b, x.weight), mix(view, c, d, x.weight), y.weight),
                _ => a,
            };
        } else {
            let row = crate::inlined!(|tap: usize| (z.wrapped[layer] * height + y.wrapped[tap]) * width);
            plane = between(view, row(0), x, reference);
            if y.needs_second(sampling) {
                plane = mix(view, plane, between(view, row(1), x, reference), y.weight);
            }
        }
        color = if layer == 0 { plane } else { mix(view, color, plane, z.weight) };
    }
    view.scaled(color)
}

/// The blend of the two mipmaps round a level of detail.
#[inline(always)]
pub(crate) fn between_levels<S: Simd>(texture: &Texture, view: View, at: [Bits<S>; 5]) -> Color<S> {
    let lod = at[3].bitcast::<Floats<S>>();
    let zero = Floats::splat(lod.simd, 0.0);
    let lod = lod.simd_gt(0.0).select(lod, zero).min((texture.levels.len() - 1) as f32);
    let mut sum = [zero; 4];
    let last = lod.ceil().reduce_max() as usize;
    for (index, level) in texture.levels[..=last].iter().enumerate().skip(lod.reduce_min() as usize) {
        let weight = Floats::splat(lod.simd, 1.0) - (lod - index as f32).abs();
        let reached = weight.simd_gt(0.0);
        if reached.any_true() {
            let color = filter(view.of_level(level), at);
            for channel in 0..4 {
                sum[channel] = reached.select(color[channel].mul_add_precise(weight, sum[channel]), sum[channel]);
            }
        }
    }
    sum
}

/// `texelFetch`. Outside the texture it gives 0.
#[inline(always)]
pub(crate) fn fetch<S: Simd>(texture: &Texture, view: View, [x, y, z, lod, _]: [Bits<S>; 5]) -> Color<S> {
    let mut color = [Floats::splat(x.simd, 0.0); 4];
    for (level, index) in texture.levels.iter().zip(0..) {
        let [width, height, depth] = level.size;
        let inside = lod.simd_eq(index) & x.simd_lt(width) & y.simd_lt(height) & z.simd_lt(depth);
        if inside.any_true() {
            let fetched = view.scaled(texels(view.of_level(level), (z * height + y) * width + x));
            for channel in 0..4 {
                color[channel] = inside.select(fetched[channel], color[channel]);
            }
        }
    }
    color
}
