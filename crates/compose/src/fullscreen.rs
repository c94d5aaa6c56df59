//! What a full-screen pass gives the shaders of Shadertoy, The Book of Shaders and glslViewer.

use crate::built_in::BuiltIn;
use crate::placed::Placed;
use crate::quantity::Quantity;
use crate::timeline::FRAMES_PER_SECOND;
use crate::world::Moment;
use glam::{UVec2, Vec2};
use shadelab_assets::{FullscreenSource, kind_of_files};
use shadelab_frame::{Format, Level, Texture};
use shadelab_glsl::Sampler;
use shadelab_glsl::spirv::SamplerKind;
use shadelab_scene::{Each, Keyboard, SCREEN, TargetKind, Texels, Uniform};

const SAMPLE_RATE: f32 = 44_100.0;

/// How the running pass's fragment shader is to be compiled.
pub(crate) fn source(moment: &Moment, file: &str, placed: &Placed) -> FullscreenSource {
    let scene = moment.world.scene;
    let pass = moment.pass;
    let kind_on = |channel: &str| {
        let Uniform::Texture(texture) = moment.given(placed, channel)?.uniform else { return None };
        let target = texture.target.as_ref().and_then(|name| scene.targets.get(name));
        Some(match (target.map(|target| target.kind), &texture.texture) {
            (Some(TargetKind::Cube), _) => SamplerKind::Cube,
            (Some(TargetKind::Array), _) => SamplerKind::D2Array,
            (_, Some(Texels::Typed(typed))) if typed.size.len() == 3 => SamplerKind::D3,
            _ => kind_of_files(texture.files()),
        })
    };
    FullscreenSource {
        file: file.into(),
        common: pass.common.clone(),
        channels: ["iChannel0", "iChannel1", "iChannel2", "iChannel3"].map(kind_on),
        draws_faces: pass.each.contains(&Each::Face),
        is_opaque: pass.color == [SCREEN] && pass.state.blend.is_none(),
    }
}

/// A point of the picture, from 0 to 1, in whole pixels.
fn in_pixels(moment: &Moment, point: Vec2) -> Vec2 {
    (point * UVec2::from(moment.world.scene.settings.size).as_vec2()).floor()
}

fn pointer(moment: &Moment) -> Vec2 {
    moment.world.scene.live.drag.map_or(Vec2::ZERO, |drag| drag.last)
}

/// Shadertoy's `iMouse`. The signs of the last two say whether the button is held, and whether it has just been pressed.
fn mouse(moment: &Moment) -> Quantity {
    let Some(drag) = moment.world.scene.live.drag else { return Quantity::elastic(&[0.0; 4]) };
    let last = in_pixels(moment, drag.last);
    let start = in_pixels(moment, drag.start).max(Vec2::ONE);
    let signed = |is_positive: bool, number: f32| if is_positive { number } else { -number };
    Quantity::elastic(&[last.x, last.y, signed(drag.is_held || drag.is_new, start.x), signed(drag.is_new, start.y)])
}

/// Outside a window the date is fixed, so that a picture can be made again.
fn date(moment: &Moment) -> Quantity {
    Quantity::vector(&moment.world.scene.live.date.unwrap_or([2000.0, 0.0, 1.0, moment.world.time as f32]))
}

/// The uniform that a full-screen shader gets by a name, besides those that any shader gets.
pub(crate) fn built_in(name: &str, samplers: &[Sampler]) -> Option<BuiltIn> {
    let size_of = |sampler: &str| samplers.iter().position(|known| known.name == sampler).map(BuiltIn::TextureSize);
    if let Some(channel) = name.strip_prefix("iChannelResolution[") {
        return size_of(&format!("iChannel{}", channel.trim_end_matches(']')));
    }
    Some(match name {
        "iTime" | "iGlobalTime" | "time" => return BuiltIn::named("u_time"),
        "iFrame" => return BuiltIn::named("u_frame"),
        "iDate" | "u_date" => BuiltIn::Clock(date),
        "iMouse" => BuiltIn::Mouse(mouse),
        "u_mouse" => BuiltIn::Mouse(|moment| Quantity::elastic(&in_pixels(moment, pointer(moment)).to_array())),
        "mouse" => BuiltIn::Mouse(|moment| Quantity::vector(&pointer(moment).to_array())),
        "iResolution" | "resolution" | "u_resolution" => {
            BuiltIn::Frame(|moment| Quantity::elastic(&moment.run.size.map(|side| side as f32)))
        }
        "iTimeDelta" | "u_delta" => BuiltIn::Frame(|_| ((1.0 / FRAMES_PER_SECOND) as f32).into()),
        "iFrameRate" => BuiltIn::Frame(|_| (FRAMES_PER_SECOND as f32).into()),
        "iSampleRate" => BuiltIn::Frame(|_| SAMPLE_RATE.into()),
        "gl_Face" => BuiltIn::Frame(|moment| (moment.run.face.unwrap_or(0) as f32).into()),
        _ if name.starts_with("iChannelTime[") => BuiltIn::Frame(|_| 0f32.into()),
        _ => return size_of(name.strip_suffix("Resolution")?),
    })
}

pub(crate) fn keyboard_texture(keyboard: &Keyboard) -> Texture {
    let texel = |&is_on: &bool| Format::RGBA8.encode([is_on.into(), 0.0, 0.0, 1.0])[0];
    let words = keyboard.rows().as_flattened().iter().map(texel).collect();
    Texture::new(SamplerKind::D2, Format::RGBA8, Level { size: [256, 3, 1], words })
}
