//! Textures on the driver, and the sampler objects that say how they are read.

use crate::driver::device_error;
use glow::{HasContext, PixelUnpackData};
use shadelab_base::{Error, ErrorKind, Result};
use shadelab_frame::{Encoding, Format, Sampling, Texture, Wrap};
use shadelab_glsl::spirv::SamplerKind;

pub(crate) fn binding_point(kind: SamplerKind) -> u32 {
    match kind {
        SamplerKind::D1 => glow::TEXTURE_1D,
        SamplerKind::D2 => glow::TEXTURE_2D,
        SamplerKind::D3 => glow::TEXTURE_3D,
        SamplerKind::Cube => glow::TEXTURE_CUBE_MAP,
        SamplerKind::D2Array => glow::TEXTURE_2D_ARRAY,
        SamplerKind::D2Multisample => glow::TEXTURE_2D_MULTISAMPLE,
    }
}

/// A format in OpenGL's words.
#[derive(Clone, Copy)]
pub(crate) struct GlFormat {
    /// How the driver stores it.
    pub internal: u32,
    /// How it lies in our memory.
    pub channels: u32,
    pub scalar: u32,
}

impl GlFormat {
    /// Three channels are stored as four, since a driver need not be able to draw into three.
    pub fn of(format: Format) -> Self {
        let by_channels = |[one, two, four]: [u32; 3]| match format.channels {
            1 => one,
            2 => two,
            _ => four,
        };
        let internal = match format.encoding {
            Encoding::Unorm8 => by_channels([glow::R8, glow::RG8, glow::RGBA8]),
            Encoding::Srgb8 => glow::SRGB8_ALPHA8,
            Encoding::Half => by_channels([glow::R16F, glow::RG16F, glow::RGBA16F]),
            Encoding::Float => by_channels([glow::R32F, glow::RG32F, glow::RGBA32F]),
            Encoding::Depth => glow::DEPTH_COMPONENT24,
        };
        let channels = match format.words() {
            _ if format == Format::DEPTH => glow::DEPTH_COMPONENT,
            1 if !format.is_bytes() => glow::RED,
            _ => glow::RGBA,
        };
        Self { internal, channels, scalar: if format.is_bytes() { glow::UNSIGNED_BYTE } else { glow::FLOAT } }
    }
}

/// Makes a texture without texels and binds it, if the driver allows that size.
pub(crate) fn new_texture(gl: &glow::Context, binding: u32, size: [u32; 3]) -> Result<glow::Texture> {
    let limit = match binding {
        glow::TEXTURE_3D => glow::MAX_3D_TEXTURE_SIZE,
        glow::TEXTURE_CUBE_MAP => glow::MAX_CUBE_MAP_TEXTURE_SIZE,
        _ => glow::MAX_TEXTURE_SIZE,
    };
    // SAFETY: see the crate's first lines.
    unsafe {
        let most = gl.get_parameter_i32(limit);
        if let Some(side) = size.into_iter().find(|&side| side > most as u32) {
            let message = format!("a side of {side} pixels is past this driver's limit of {most}");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let name = gl.create_texture().map_err(device_error)?;
        gl.bind_texture(binding, Some(name));
        Ok(name)
    }
}

/// Gives the bound texture its next level, with or without texels.
pub(crate) fn add_level(
    gl: &glow::Context,
    kind: SamplerKind,
    format: GlFormat,
    level: i32,
    size: [u32; 3],
    words: Option<&[u32]>,
) {
    let GlFormat { internal, channels, scalar } = format;
    let internal = internal as i32;
    let binding = binding_point(kind);
    let [width, height, depth] = size.map(|side| side as i32);
    let bytes: Option<&[u8]> = words.map(bytemuck::cast_slice);
    let all = PixelUnpackData::Slice(bytes);
    // SAFETY: see the crate's first lines. A level holds as many texels as its size says.
    unsafe {
        gl.tex_parameter_i32(binding, glow::TEXTURE_MAX_LEVEL, level);
        match kind {
            SamplerKind::D1 => gl.tex_image_1d(binding, level, internal, width, 0, channels, scalar, all),
            SamplerKind::D3 | SamplerKind::D2Array => {
                gl.tex_image_3d(binding, level, internal, width, height, depth, 0, channels, scalar, all)
            }
            SamplerKind::Cube => {
                for face in 0..6 {
                    let texels = bytes.map(|bytes| &bytes[face * bytes.len() / 6..]);
                    let target = glow::TEXTURE_CUBE_MAP_POSITIVE_X + face as u32;
                    let texels = PixelUnpackData::Slice(texels);
                    gl.tex_image_2d(target, level, internal, width, height, 0, channels, scalar, texels);
                }
            }
            _ => gl.tex_image_2d(binding, level, internal, width, height, 0, channels, scalar, all),
        }
    }
}

pub(crate) fn upload_texture(gl: &glow::Context, texture: &Texture) -> Result<glow::Texture> {
    let name = new_texture(gl, binding_point(texture.kind), texture.levels[0].size)?;
    let mut format = GlFormat::of(texture.format);
    match texture.kind {
        // Samples cannot be uploaded. A texture without any reads as opaque black.
        SamplerKind::D2Multisample => return Ok(name),
        // llvmpipe rounds what it filters from bytes to a byte, and shaders magnify noise until that shows.
        SamplerKind::D3 if texture.format == Format::RGBA8 => format.internal = glow::RGBA16,
        _ => {}
    }
    for (level, index) in texture.levels.iter().zip(0..) {
        add_level(gl, texture.kind, format, index, level.size, Some(&level.words));
    }
    Ok(name)
}

/// The sampler objects that have been needed, each with whether it compares.
#[derive(Default)]
pub(crate) struct Samplers(Vec<(Sampling, bool, glow::Sampler)>);

/// Dragging a border's colour would otherwise make objects without end.
const MOST_SAMPLERS: usize = 64;

impl Samplers {
    pub fn get(&mut self, gl: &glow::Context, sampling: Sampling, compares: bool) -> Result<glow::Sampler> {
        if let Some(&(.., name)) = self.0.iter().find(|known| known.0 == sampling && known.1 == compares) {
            return Ok(name);
        }
        let filter = if sampling.linear { glow::LINEAR } else { glow::NEAREST };
        let between_levels = if sampling.linear { glow::LINEAR_MIPMAP_LINEAR } else { glow::NEAREST_MIPMAP_LINEAR };
        let wrap = match sampling.wrap {
            Wrap::Repeat => glow::REPEAT,
            Wrap::Clamp => glow::CLAMP_TO_EDGE,
            Wrap::Mirror => glow::MIRRORED_REPEAT,
            Wrap::Border => glow::CLAMP_TO_BORDER,
        };
        // SAFETY: see the crate's first lines. A colour is four numbers.
        unsafe {
            let name = gl.create_sampler().map_err(device_error)?;
            for (key, value) in [
                (glow::TEXTURE_MIN_FILTER, if sampling.mipmaps { between_levels } else { filter }),
                (glow::TEXTURE_MAG_FILTER, filter),
                (glow::TEXTURE_WRAP_S, wrap),
                (glow::TEXTURE_WRAP_T, wrap),
                (glow::TEXTURE_WRAP_R, wrap),
                (glow::TEXTURE_COMPARE_MODE, if compares { glow::COMPARE_REF_TO_TEXTURE } else { glow::NONE }),
            ] {
                gl.sampler_parameter_i32(name, key, value as i32);
            }
            gl.sampler_parameter_f32_slice(name, glow::TEXTURE_BORDER_COLOR, &sampling.border);
            self.0.push((sampling, compares, name));
            Ok(name)
        }
    }

    pub fn trim(&mut self, gl: &glow::Context) {
        if self.0.len() > MOST_SAMPLERS {
            for (.., name) in self.0.drain(..) {
                // SAFETY: see the crate's first lines.
                unsafe { gl.delete_sampler(name) };
            }
        }
    }
}
