//! A framebuffer for each set of attachments, kept because a driver takes long to check a new one.

use crate::driver::device_error;
use glow::HasContext;
use rustc_hash::FxHashMap;
use shadelab_base::Result;

/// A level of a texture, where a framebuffer holds it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Attached {
    /// `COLOR_ATTACHMENT0` or the like.
    pub point: u32,
    pub texture: glow::Texture,
    pub level: i32,
    pub part: Part,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Whole,
    Face(u32),
    Layer(u32),
}

#[derive(Default)]
pub(crate) struct Framebuffers(FxHashMap<Vec<Attached>, glow::Framebuffer>);

impl Attached {
    /// Its fragment shader output; none for depth.
    pub fn location(self) -> Option<usize> {
        match self.point {
            glow::DEPTH_ATTACHMENT | glow::DEPTH_STENCIL_ATTACHMENT => None,
            color => Some((color - glow::COLOR_ATTACHMENT0) as usize),
        }
    }
}

fn make(gl: &glow::Context, attached: &[Attached]) -> Result<glow::Framebuffer> {
    let mut outputs = Vec::new();
    // SAFETY: see the crate's first lines.
    unsafe {
        let name = gl.create_framebuffer().map_err(device_error)?;
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(name));
        for attached @ &Attached { point, texture, level, part } in attached {
            let texture = Some(texture);
            match part {
                Part::Whole => gl.framebuffer_texture(glow::FRAMEBUFFER, point, texture, level),
                Part::Layer(layer) => {
                    gl.framebuffer_texture_layer(glow::FRAMEBUFFER, point, texture, level, layer as i32)
                }
                Part::Face(face) => {
                    let face = glow::TEXTURE_CUBE_MAP_POSITIVE_X + face;
                    gl.framebuffer_texture_2d(glow::FRAMEBUFFER, point, face, texture, level)
                }
            }
            if let Some(location) = attached.location() {
                outputs.resize(location, glow::NONE);
                outputs.push(point);
            }
        }
        outputs.resize(outputs.len().max(1), glow::NONE);
        gl.draw_buffers(&outputs);
        gl.read_buffer(outputs[0]);
        let status = gl.check_framebuffer_status(glow::FRAMEBUFFER);
        if status != glow::FRAMEBUFFER_COMPLETE {
            gl.delete_framebuffer(name);
            return Err(device_error(format!("the OpenGL driver cannot draw into these targets ({status:#06x})")));
        }
        Ok(name)
    }
}

impl Framebuffers {
    /// The colours come in the order of their locations. This may change which framebuffer is bound.
    pub fn get(&mut self, gl: &glow::Context, attached: &[Attached]) -> Result<glow::Framebuffer> {
        if let Some(&name) = self.0.get(attached) {
            return Ok(name);
        }
        let name = make(gl, attached)?;
        self.0.insert(attached.to_vec(), name);
        Ok(name)
    }

    pub fn bind(&mut self, gl: &glow::Context, attached: &[Attached]) -> Result<()> {
        let name = self.get(gl, attached)?;
        // SAFETY: see the crate's first lines.
        unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, Some(name)) };
        Ok(())
    }

    /// Copies one attachment to another of the same size and format, resolving its samples.
    pub fn blit(&mut self, gl: &glow::Context, from: Attached, to: Attached, size: [u32; 2]) -> Result<()> {
        let source = self.get(gl, &[from])?;
        let destination = self.get(gl, &[to])?;
        let [width, height] = size.map(|side| side as i32);
        let mask = match from.location() {
            Some(_) => glow::COLOR_BUFFER_BIT,
            None => glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT,
        };
        // SAFETY: see the crate's first lines.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(source));
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(destination));
            gl.blit_framebuffer(0, 0, width, height, 0, 0, width, height, mask, glow::NEAREST);
        }
        Ok(())
    }

    /// Deletes a texture, and the framebuffers that hold it.
    pub fn delete_texture(&mut self, gl: &glow::Context, texture: glow::Texture) {
        // SAFETY: see the crate's first lines.
        unsafe {
            for (_, name) in self.0.extract_if(|attached, _| attached.iter().any(|one| one.texture == texture)) {
                gl.delete_framebuffer(name);
            }
            gl.delete_texture(texture);
        }
    }
}
