//! Draws frames into framebuffers of its own, on any context.

use crate::device_error;
use crate::programs::Linked;
use crate::resources::{Buffers, Made, target_of, upload_texture};
use crate::surfaces::Surface;
use glow::HasContext;
use shadelab_base::Result;
use shadelab_frame::{Binding, Draw, Frame, Image, Mesh, Pass, Texture, Topology};
use shadelab_glsl::Program;
use std::sync::Arc;

/// What it makes on the driver goes when the context does.
pub struct Renderer {
    gl: Arc<glow::Context>,
    device: String,
    programs: Made<Program, Linked>,
    meshes: Made<Mesh, Buffers>,
    textures: Made<Texture, glow::Texture>,
    /// The picture, then the frame's targets.
    surfaces: Vec<Surface>,
}

impl Renderer {
    /// # Safety
    /// The context is current on the calling thread now, and whenever a method is called.
    pub unsafe fn new(gl: Arc<glow::Context>) -> Self {
        // SAFETY: as the caller promises.
        let device = unsafe {
            format!("gl, {}, {}", gl.get_parameter_string(glow::RENDERER), gl.get_parameter_string(glow::VERSION))
        };
        Self {
            gl,
            device,
            programs: Made::default(),
            meshes: Made::default(),
            textures: Made::default(),
            surfaces: Vec::new(),
        }
    }

    /// The driver and its version.
    pub fn device(&self) -> String {
        self.device.clone()
    }

    /// Whether the driver draws on the CPU.
    pub fn is_software(&self) -> bool {
        ["llvmpipe", "softpipe", "swiftshader", "software", "basic render"]
            .iter()
            .any(|name| self.device.to_lowercase().contains(name))
    }

    /// The texture that holds the last picture, bottom row first. Its alpha reads 1.
    pub fn opaque_texture(&self) -> Option<glow::Texture> {
        self.surfaces.first().map(|picture| picture.texture)
    }

    /// Sends a frame to the driver. It leaves the default framebuffer bound, and the depth test off.
    pub fn draw(&mut self, frame: &Frame) -> Result<()> {
        let gl = self.gl.clone();
        // SAFETY: see the crate's first lines.
        unsafe {
            self.programs.orphans().for_each(|program| program.delete(&gl));
            self.meshes.orphans().for_each(|buffers| buffers.delete(&gl));
            self.textures.orphans().for_each(|texture| gl.delete_texture(texture));
            [glow::SCISSOR_TEST, glow::CULL_FACE, glow::FRAMEBUFFER_SRGB, glow::DITHER]
                .into_iter()
                .for_each(|state| gl.disable(state));
            gl.enable(glow::DEPTH_TEST);
            gl.enable(glow::PROGRAM_POINT_SIZE);
            gl.blend_func(glow::SRC_ALPHA, glow::ONE_MINUS_SRC_ALPHA);
            let drawn =
                self.prepare_surfaces(frame).and_then(|()| frame.passes.iter().try_for_each(|pass| self.pass(pass)));
            gl.bind_framebuffer(glow::FRAMEBUFFER, None);
            gl.bind_vertex_array(None);
            gl.active_texture(glow::TEXTURE0);
            gl.disable(glow::DEPTH_TEST);
            match gl.get_error() {
                glow::NO_ERROR => drawn,
                glow::OUT_OF_MEMORY => Err(device_error("the OpenGL driver is out of memory")),
                code => {
                    drawn.and(Err(device_error(format!("the OpenGL driver refused to draw, with error {code:#06x}"))))
                }
            }
        }
    }

    /// Waits until the driver has drawn all that it was sent.
    pub fn finish(&self) {
        // SAFETY: see the crate's first lines.
        unsafe { self.gl.finish() }
    }

    /// The last picture.
    pub fn read(&self) -> Image {
        let Some(picture) = self.surfaces.first() else { return Image::new([0, 0], Vec::new()) };
        let [width, height] = picture.size;
        let mut pixels = vec![0u32; width as usize * height as usize];
        // SAFETY: see the crate's first lines. The buffer has four bytes for each pixel read.
        unsafe {
            self.gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(picture.finished));
            let data = glow::PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut pixels)));
            self.gl.read_pixels(0, 0, width as i32, height as i32, glow::RGBA, glow::UNSIGNED_BYTE, data);
            self.gl.bind_framebuffer(glow::READ_FRAMEBUFFER, None);
        }
        shadelab_frame::image_from_window(picture.size, &pixels)
    }

    fn prepare_surfaces(&mut self, frame: &Frame) -> Result<()> {
        let wanted = Vec::from_iter(
            [None].into_iter().chain((0..frame.targets.len()).map(Some)).map(|target| frame.surface(target)),
        );
        if !self.surfaces.iter().map(|surface| (surface.size, surface.samples)).eq(wanted.iter().copied()) {
            self.surfaces.drain(..).for_each(|surface| surface.delete(&self.gl));
            for (size, samples) in wanted {
                self.surfaces.push(Surface::new(&self.gl, size, samples, !self.surfaces.is_empty())?);
            }
        }
        for target in &self.surfaces[1..] {
            // SAFETY: see the crate's first lines.
            unsafe {
                self.gl.bind_framebuffer(glow::FRAMEBUFFER, Some(target.finished));
                self.gl.clear_buffer_f32_slice(glow::COLOR, 0, &[0.0; 4]);
            }
        }
        Ok(())
    }

    fn pass(&mut self, pass: &Pass) -> Result<()> {
        let (gl, index) = (self.gl.clone(), pass.target.map_or(0, |target| target + 1));
        let surface = &self.surfaces[index];
        // SAFETY: see the crate's first lines.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(surface.drawing));
            gl.viewport(0, 0, surface.size[0] as i32, surface.size[1] as i32);
            gl.draw_buffers(&Vec::from_iter(
                (0..=pass.output)
                    .map(|output| if output == pass.output { glow::COLOR_ATTACHMENT0 } else { glow::NONE }),
            ));
            if let Some([red, green, blue, alpha]) = pass.clear {
                gl.clear_color(red, green, blue, alpha);
                gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            }
        }
        let mut last = None;
        pass.draws.iter().try_for_each(|draw| self.one(&gl, draw, last.replace(draw)))?;
        self.surfaces[index].resolve(&gl);
        Ok(())
    }

    /// Makes one draw call, setting only what differs from the `last`.
    fn one(&mut self, gl: &glow::Context, draw: &Draw, last: Option<&Draw>) -> Result<()> {
        let linked = self.programs.get(&draw.program, |program| Linked::new(gl, program))?;
        let last = last.filter(|last| Arc::ptr_eq(&last.program, &draw.program));
        if last.is_none() {
            linked.bind(gl);
        }
        linked.update(gl, &draw.program, &draw.uniforms);
        if last.is_none_or(|last| !Arc::ptr_eq(&last.mesh, &draw.mesh) || last.attributes != draw.attributes) {
            let feeds = linked
                .attributes
                .iter()
                .zip(&*draw.attributes)
                .filter_map(|(location, feed)| Some(((*location)?, *feed)));
            self.meshes.get(&draw.mesh, |mesh| Buffers::new(gl, mesh))?.bind(gl, &draw.mesh, feeds)?;
        }
        // SAFETY: see the crate's first lines. The mesh's own indices are drawn.
        unsafe {
            for (&sampler, unit) in linked.samplers.iter().zip(glow::TEXTURE0..) {
                gl.active_texture(unit);
                let texture = match &draw.textures[sampler] {
                    Binding::Texture(texture) => *self.textures.get(texture, |texture| upload_texture(gl, texture))?,
                    Binding::Target(target) => self.surfaces[target + 1].texture,
                };
                gl.bind_texture(target_of(draw.program.interface.samplers[sampler].kind), Some(texture));
            }
            if last.is_none_or(|last| {
                (last.blend, last.line_width, last.point_size) != (draw.blend, draw.line_width, draw.point_size)
            }) {
                if draw.blend {
                    gl.enable(glow::BLEND)
                } else {
                    gl.disable(glow::BLEND)
                }
                gl.uniform_1_f32(linked.point_size.as_ref(), draw.point_size);
                gl.line_width(draw.line_width);
            }
            let mode = match draw.mesh.topology {
                Topology::Points => glow::POINTS,
                Topology::Lines => glow::LINES,
                Topology::Triangles => glow::TRIANGLES,
                Topology::LinesAdjacency => glow::LINES_ADJACENCY,
                Topology::TrianglesAdjacency => glow::TRIANGLES_ADJACENCY,
                Topology::Patches(corners) => {
                    gl.patch_parameter_i32(glow::PATCH_VERTICES, corners as i32);
                    glow::PATCHES
                }
            };
            gl.draw_elements(mode, draw.mesh.indices.len() as i32, glow::UNSIGNED_INT, 0);
        }
        Ok(())
    }
}
