//! Draws frames into framebuffers of its own, on any context.

use crate::device_error;
use crate::programs::Linked;
use crate::resources::{Buffers, Made, target_of, upload_texture};
use crate::surfaces::Surface;
use glow::HasContext;
use shadelab_base::Result;
use shadelab_frame::{Binding, Draw, Frame, Image, Mesh, Pass, Texture, Topology};
use shadelab_glsl::spirv::ExecutionMode;
use shadelab_glsl::{Program, Stage};
use std::ffi::{CStr, c_void};
use std::sync::Arc;

/// A driver holds at most one error of each kind. A context that is lost repeats its error for ever.
const KINDS_OF_ERROR: usize = 8;
/// How many of `gl_ClipDistance` there are.
const CLIP_PLANES: usize = 8;
/// In pixels, as on `cpu`.
const WIDEST_LINE: f32 = 255.0;

/// `glPointSize`, which glow leaves out.
type PointSize = unsafe extern "system" fn(f32);

/// What it makes on the driver goes when the context does.
pub struct Renderer {
    gl: Arc<glow::Context>,
    point_size: PointSize,
    device: String,
    /// The widest line that the driver draws, in pixels.
    widest_line: f32,
    programs: Made<Program, Linked>,
    /// The same, for lines that are wider.
    widening_programs: Made<Program, Linked>,
    meshes: Made<Mesh, Buffers>,
    textures: Made<Texture, glow::Texture>,
    /// The picture, then the frame's targets.
    surfaces: Vec<Surface>,
}

impl Renderer {
    /// Fails on a context from before OpenGL 3.3, such as Windows gives where no driver is installed.
    ///
    /// # Safety
    /// `load` gives the functions of a context, which is current on the calling thread now and whenever a method
    /// is called.
    pub unsafe fn new(load: &dyn Fn(&CStr) -> *const c_void) -> Result<Self> {
        // SAFETY: as the caller promises.
        let gl = Arc::new(unsafe { glow::Context::from_loader_function_cstr(load) });
        // SAFETY: as the caller promises. Every version has this function.
        let [name, version] = [glow::RENDERER, glow::VERSION].map(|key| unsafe { gl.get_parameter_string(key) });
        let glow::Version { major, minor, is_embedded, .. } = *gl.version();
        if is_embedded || (major, minor) < (3, 3) {
            return Err(device_error(format!(
                "the gl back end needs OpenGL 3.3, but {name} has {version}; the cpu back end needs none"
            )));
        }
        let mut line_widths = [1.0; 2];
        // SAFETY: as the caller promises. A range is two numbers.
        unsafe {
            if gl.get_parameter_i32(glow::CONTEXT_FLAGS) as u32 & glow::CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT == 0 {
                gl.get_parameter_f32_slice(glow::ALIASED_LINE_WIDTH_RANGE, &mut line_widths);
            }
        }
        // SAFETY: this is the function's signature in the specification, and a null pointer becomes `None`.
        let point_size = unsafe { std::mem::transmute::<*const c_void, Option<PointSize>>(load(c"glPointSize")) };
        Ok(Self {
            gl,
            point_size: point_size.ok_or_else(|| device_error("the OpenGL driver has no glPointSize"))?,
            device: format!("gl, {name}, {version}"),
            widest_line: line_widths[1],
            programs: Made::default(),
            widening_programs: Made::default(),
            meshes: Made::default(),
            textures: Made::default(),
            surfaces: Vec::new(),
        })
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
            // An error stays until it is asked for, and whoever shares the context may have left some.
            for _ in 0..KINDS_OF_ERROR {
                if gl.get_error() == glow::NO_ERROR {
                    break;
                }
            }
            for program in self.programs.orphans().chain(self.widening_programs.orphans()) {
                program.delete(&gl);
            }
            self.meshes.orphans().for_each(|buffers| buffers.delete(&gl));
            self.textures.orphans().for_each(|texture| gl.delete_texture(texture));
            [glow::SCISSOR_TEST, glow::CULL_FACE, glow::FRAMEBUFFER_SRGB, glow::DITHER]
                .into_iter()
                .for_each(|state| gl.disable(state));
            gl.enable(glow::DEPTH_TEST);
            gl.blend_func(glow::SRC_ALPHA, glow::ONE_MINUS_SRC_ALPHA);
            let drawn =
                self.prepare_surfaces(frame).and_then(|()| frame.passes.iter().try_for_each(|pass| self.pass(pass)));
            gl.bind_framebuffer(glow::FRAMEBUFFER, None);
            gl.bind_vertex_array(None);
            gl.active_texture(glow::TEXTURE0);
            gl.disable(glow::DEPTH_TEST);
            for plane in 0..CLIP_PLANES {
                gl.disable(glow::CLIP_DISTANCE0 + plane as u32);
            }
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
        pass.draws.iter().try_for_each(|draw| self.one(&gl, index, draw, last.replace(draw)))?;
        self.surfaces[index].resolve(&gl);
        Ok(())
    }

    /// Makes one draw call, setting only what differs from the `last`.
    fn one(&mut self, gl: &glow::Context, surface: usize, draw: &Draw, last: Option<&Draw>) -> Result<()> {
        let widest_line = self.widest_line;
        let widens = |draw: &Draw| draw.line_width > widest_line && draws_lines(draw);
        let programs = if widens(draw) { &mut self.widening_programs } else { &mut self.programs };
        let linked = programs.get(&draw.program, |program| Linked::new(gl, program, widens(draw)))?;
        let last = last.filter(|last| Arc::ptr_eq(&last.program, &draw.program) && widens(last) == widens(draw));
        if last.is_none() {
            linked.bind(gl);
            let shader = draw.program.last_vertex_stage();
            switch(gl, glow::PROGRAM_POINT_SIZE, shader.sizes_points());
            for plane in 0..CLIP_PLANES {
                switch(gl, glow::CLIP_DISTANCE0 + plane as u32, shader.clip_distances().any(|index| index == plane));
            }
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
                switch(gl, glow::BLEND, draw.blend);
                (self.point_size)(draw.point_size);
                gl.line_width(draw.line_width.min(widest_line));
                let Surface { size: [width, height], samples, .. } = self.surfaces[surface];
                let line_width = draw.line_width.min(WIDEST_LINE);
                gl.uniform_4_f32(linked.wide_line.as_ref(), width as f32, height as f32, line_width, samples as f32);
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

fn switch(gl: &glow::Context, capability: u32, on: bool) {
    // SAFETY: see the crate's first lines.
    unsafe { if on { gl.enable(capability) } else { gl.disable(capability) } }
}

/// Whether what reaches the rasteriser is lines.
fn draws_lines(draw: &Draw) -> bool {
    let last = draw.program.last_vertex_stage();
    let has = |mode| last.module.mode(mode).is_some();
    match last.stage {
        Stage::Geometry => has(ExecutionMode::OutputLineStrip),
        Stage::TessEvaluation => has(ExecutionMode::Isolines) && !has(ExecutionMode::PointMode),
        _ => draw.mesh.topology.drawn_corners().len() == 2,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_context_of_opengl_1_1_is_refused() {
        extern "system" fn get_string(key: u32) -> *const u8 {
            (if key == glow::VERSION { c"1.1.0" } else { c"GDI Generic" }).as_ptr().cast()
        }
        let load = |name: &CStr| if name == c"glGetString" { get_string as *const c_void } else { std::ptr::null() };
        // SAFETY: the one function that this driver has needs no context.
        let refusal = unsafe { Renderer::new(&load) }.err().unwrap();
        assert!(refusal.message().contains("needs OpenGL 3.3, but GDI Generic has 1.1.0"), "{refusal}");
    }

    #[test]
    fn an_error_that_was_left_behind_is_not_blamed_on_a_frame() {
        use shadelab_frame::Backend;
        let Ok(mut backend) = crate::Gl::new() else {
            return assert!(std::env::var_os("SHADELAB_NO_SKIPS").is_none(), "this test needs OpenGL");
        };
        // SAFETY: the context is current. No capability has this number, so the call only leaves an error.
        unsafe { backend.renderer.gl.enable(1) };
        backend.draw(&Frame { size: [4, 4], samples: 1, targets: Vec::new(), passes: Vec::new() }).unwrap();
    }
}
