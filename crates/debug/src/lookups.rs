//! Follows a texture lookup to a target's texel, and to the pass that drew it.

use crate::TargetRead;
use crate::scope::label;
use shadelab_cpu::Report;
use shadelab_frame::{Attachment, Frame, TextureSource, Wrap};
use shadelab_glsl::spirv::SamplerKind;

/// The texel that an index outside a row of `count` stands for.
fn wrapped(index: i64, count: u32, wrap: Wrap) -> u32 {
    let count = i64::from(count);
    let inside = match wrap {
        Wrap::Repeat => index.rem_euclid(count),
        Wrap::Mirror => index.rem_euclid(2 * count).min(2 * count - 1 - index.rem_euclid(2 * count)),
        Wrap::Clamp | Wrap::Border => index.clamp(0, count - 1),
    };
    inside as u32
}

/// None for a lookup in a texture that is not a target.
pub(crate) fn target_read(frame: &Frame, report: &Report, sampler: usize, is_fetch: bool) -> Option<TargetRead> {
    let binding = &report.draw.textures[sampler];
    let TextureSource::Target(index) = binding.source else { return None };
    let target = &frame.targets[index];
    let (lane, _) = report.lanes[0];
    let [s, t, p, level] = [4, 5, 6, 7].map(|at| report.values[at].lane(lane));
    let whole = |bits: u32, is_integer: bool| if is_integer { bits } else { f32::from_bits(bits).round() as u32 };
    let layer = whole(p, is_fetch || target.kind == SamplerKind::Cube).min(target.layers - 1);
    let writer = |level: u32| {
        let holds =
            |it: &Attachment| it.target == index && it.level == level && it.layer.is_none_or(|own| own == layer);
        frame.passes[..report.pass].iter().rposition(|pass| pass.attachments().any(holds))
    };
    let read_level = whole(level, is_fetch).min(target.levels - 1);
    // A level that was only built from level 0 has nothing to explain.
    let level = if writer(read_level).is_some() { read_level } else { 0 };
    let [width, height] = target.size_at(level);
    let along = |bits: u32, count: u32| match is_fetch {
        true => wrapped(i64::from(bits as i32) << (read_level - level), count, Wrap::Clamp),
        false => wrapped((f32::from_bits(bits) * count as f32).floor() as i32 as i64, count, binding.sampling.wrap),
    };
    Some(TargetRead {
        target: target.name.to_string(),
        texel: [layer * width + along(s, width), height - 1 - along(t, height)],
        level,
        pass: writer(level).map(|pass| label(frame, pass)),
    })
}
