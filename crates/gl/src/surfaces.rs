//! The framebuffers that passes draw into.

use crate::device_error;
use crate::resources::new_texture;
use glow::HasContext;
use shadelab_base::Result;
use shadelab_frame::Sampling;
use shadelab_glsl::spirv::SamplerKind;

pub(crate) struct Surface {
    pub size: [u32; 2],
    pub samples: u32,
    /// What finished passes have drawn.
    pub texture: glow::Texture,
    pub finished: glow::Framebuffer,
    /// Where a pass draws. It is apart from the texture where that has to be resolved, or may be read meanwhile.
    pub drawing: glow::Framebuffer,
    buffers: Vec<glow::Renderbuffer>,
}

impl Surface {
    pub fn new(gl: &glow::Context, size: [u32; 2], samples: u32, is_sampled: bool) -> Result<Self> {
        let (texture, [width, height]) =
            (new_texture(gl, SamplerKind::Flat, Sampling::TARGET, &size)?, size.map(|side| side as i32));
        // SAFETY: see the crate's first lines.
        unsafe {
            let framebuffer = || {
                gl.create_framebuffer()
                    .inspect(|&name| gl.bind_framebuffer(glow::FRAMEBUFFER, Some(name)))
                    .map_err(device_error)
            };
            gl.tex_image_2d(
                glow::TEXTURE_2D,
                0,
                glow::RGBA8 as i32,
                width,
                height,
                0,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                glow::PixelUnpackData::Slice(None),
            );
            if !is_sampled {
                gl.tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_SWIZZLE_A, glow::ONE as i32);
            }
            let finished = framebuffer()?;
            gl.framebuffer_texture_2d(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D, Some(texture), 0);
            let apart = is_sampled || samples > 1;
            let mut surface = Self {
                size,
                samples,
                texture,
                finished,
                drawing: if apart { framebuffer()? } else { finished },
                buffers: Vec::new(),
            };
            for (format, attachment) in
                [(glow::DEPTH_COMPONENT24, glow::DEPTH_ATTACHMENT), (glow::RGBA8, glow::COLOR_ATTACHMENT0)]
                    .into_iter()
                    .take(1 + usize::from(apart))
            {
                let buffer = gl.create_renderbuffer().map_err(device_error)?;
                gl.bind_renderbuffer(glow::RENDERBUFFER, Some(buffer));
                gl.renderbuffer_storage_multisample(
                    glow::RENDERBUFFER,
                    if samples > 1 { samples as i32 } else { 0 },
                    format,
                    width,
                    height,
                );
                gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, attachment, glow::RENDERBUFFER, Some(buffer));
                surface.buffers.push(buffer);
            }
            if gl.check_framebuffer_status(glow::FRAMEBUFFER) != glow::FRAMEBUFFER_COMPLETE {
                surface.delete(gl);
                return Err(device_error(format!(
                    "the OpenGL driver cannot draw {width}x{height} pixels with {samples} samples"
                )));
            }
            Ok(surface)
        }
    }

    /// Puts what was drawn into the texture.
    pub fn resolve(&self, gl: &glow::Context) {
        let [width, height] = self.size.map(|side| side as i32);
        if self.drawing != self.finished {
            // SAFETY: see the crate's first lines.
            unsafe {
                gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.drawing));
                gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(self.finished));
                gl.blit_framebuffer(0, 0, width, height, 0, 0, width, height, glow::COLOR_BUFFER_BIT, glow::NEAREST);
            }
        }
    }

    pub fn delete(&self, gl: &glow::Context) {
        // SAFETY: see the crate's first lines. OpenGL ignores a name that is deleted twice.
        unsafe {
            gl.delete_framebuffer(self.drawing);
            gl.delete_framebuffer(self.finished);
            gl.delete_texture(self.texture);
            self.buffers.iter().for_each(|&buffer| gl.delete_renderbuffer(buffer));
        }
    }
}
