//! Draws frames into framebuffers of its own, on any context.

use crate::driver::Driver;
use crate::made::Made;
use crate::meshes::Meshes;
use crate::programs::Linked;
use crate::state;
use crate::stores::Stores;
use crate::textures::{Samplers, binding_point, upload_texture};
use glow::HasContext;
use rustc_hash::FxHashMap;
use shadelab_base::Result;
use shadelab_frame::{Draw, Frame, Pass, Readback, Scheduler, Step, Texture, TextureSource, Topology};
use shadelab_glsl::spirv::{ExecutionMode, SamplerKind};
use shadelab_glsl::{DriverNeeds, Program, Stage};
use std::ffi::{CStr, c_void};
use std::sync::Arc;

/// In pixels, as on `cpu`.
const WIDEST_LINE: f32 = 255.0;

/// What it makes on the driver goes when the context does.
pub struct Renderer {
    gl: Driver,
    programs: FxHashMap<DriverNeeds, Made<Program, Linked>>,
    meshes: Meshes,
    textures: Made<Texture, glow::Texture>,
    samplers: Samplers,
    /// How many texture units have one of our sampler objects.
    units: u32,
    scheduler: Scheduler,
    stores: Stores,
    /// The target that the last frame shows.
    shown: usize,
    /// Whether the screen's alpha reads 1.
    is_opaque: bool,
}

impl Renderer {
    /// Fails on a context from before OpenGL 3.3, such as Windows gives where no driver is installed.
    ///
    /// # Safety
    /// `load` gives the functions of a context, which is current on the calling thread now and whenever a method
    /// is called.
    pub unsafe fn new(load: &dyn Fn(&CStr) -> *const c_void) -> Result<Self> {
        Ok(Self {
            // SAFETY: as the caller promises.
            gl: unsafe { Driver::new(load) }?,
            programs: FxHashMap::default(),
            meshes: Meshes::default(),
            textures: Made::default(),
            samplers: Samplers::default(),
            units: 0,
            scheduler: Scheduler::default(),
            stores: Stores::default(),
            shown: Frame::SCREEN,
            is_opaque: false,
        })
    }

    /// The driver and its version.
    pub fn device(&self) -> String {
        self.gl.device.clone()
    }

    /// Whether the driver draws on the CPU.
    pub fn is_software(&self) -> bool {
        ["llvmpipe", "softpipe", "swiftshader", "software", "basic render"]
            .iter()
            .any(|name| self.gl.device.to_lowercase().contains(name))
    }

    /// The texture that holds the screen, bottom row first. Until the next frame, its alpha reads 1.
    pub fn opaque_texture(&mut self) -> Option<glow::Texture> {
        self.is_opaque = true;
        self.swizzle_screen_alpha(glow::ONE)
    }

    fn swizzle_screen_alpha(&self, source: u32) -> Option<glow::Texture> {
        let texture = self.stores.texture(Frame::SCREEN, SamplerKind::D2)?;
        // SAFETY: see the crate's first lines.
        unsafe {
            self.gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            self.gl.tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_SWIZZLE_A, source as i32);
        }
        Some(texture)
    }

    /// Sends a frame to the driver. It leaves the default framebuffer bound, and all tests off.
    pub fn draw(&mut self, frame: &Frame) -> Result<()> {
        self.gl.forget_errors();
        self.delete_orphans();
        if std::mem::take(&mut self.is_opaque) {
            self.swizzle_screen_alpha(glow::ALPHA);
        }
        self.gl.switch(glow::TEXTURE_CUBE_MAP_SEAMLESS, true);
        self.gl.switch(glow::FRAMEBUFFER_SRGB, true);
        state::set_default(&self.gl);
        let drawn = self.run_steps(frame);
        self.gl.switch(glow::FRAMEBUFFER_SRGB, false);
        // SAFETY: see the crate's first lines.
        unsafe {
            self.gl.bind_framebuffer(glow::FRAMEBUFFER, None);
            self.gl.bind_vertex_array(None);
            self.gl.active_texture(glow::TEXTURE0);
            for unit in 0..std::mem::take(&mut self.units) {
                self.gl.bind_sampler(unit, None);
            }
        }
        drawn.and(self.gl.check()).inspect_err(|_| self.scheduler.forget())
    }

    /// Waits until the driver has drawn all that it was sent.
    pub fn finish(&self) {
        // SAFETY: see the crate's first lines.
        unsafe { self.gl.finish() }
    }

    /// What the last frame left in the target that it shows.
    pub fn read_back(&mut self) -> Readback<'static> {
        self.stores.read_back(&self.gl, self.shown).unwrap_or_default()
    }

    fn delete_orphans(&mut self) {
        for program in self.programs.values_mut().flat_map(Made::orphans) {
            program.delete(&self.gl);
        }
        for texture in self.textures.orphans() {
            // SAFETY: see the crate's first lines.
            unsafe { self.gl.delete_texture(texture) };
        }
        self.meshes.delete_orphans(&self.gl);
        self.samplers.trim(&self.gl);
    }

    fn run_steps(&mut self, frame: &Frame) -> Result<()> {
        let schedule = self.scheduler.schedule(frame, |_| false);
        self.stores.truncate(&self.gl, frame.targets.len());
        self.shown = frame.shown;
        for step in schedule.steps {
            match step {
                Step::Allocate(target) => self.stores.allocate(&self.gl, target, &frame.targets[target])?,
                Step::Reset(target) => self.stores.reset(&self.gl, target, &frame.targets[target])?,
                Step::Save(target) => self.stores.save(&self.gl, target)?,
                Step::Restore(target) => self.stores.restore(&self.gl, target)?,
                Step::Draw(pass) => {
                    let pass = &frame.passes[pass];
                    self.stores.begin(&self.gl, pass)?;
                    let drawn = self.draw_pass(frame, pass);
                    state::set_default(&self.gl);
                    drawn?;
                    self.stores.end(&self.gl, pass, &schedule.usage)?;
                }
            }
        }
        Ok(())
    }

    /// Makes a pass's draw calls, and sets for each only what differs from the last.
    fn draw_pass(&mut self, frame: &Frame, pass: &Pass) -> Result<()> {
        let [width, height] = frame.size_of(pass);
        let samples = frame.targets[pass.first_attachment().target].samples;
        let formats = Vec::from_iter(pass.colors.iter().map(|color| color.map(|it| frame.targets[it.target].format)));
        // SAFETY: see the crate's first lines.
        unsafe { self.gl.viewport(0, 0, width as i32, height as i32) };
        let mut last: Option<(&Draw, DriverNeeds)> = None;
        for draw in &pass.draws {
            let gl = &self.gl;
            let widens_lines = draw.state.line_width > gl.widest_line && draws_lines(draw);
            let needs = DriverNeeds { widens_lines, color_targets: formats.len().max(1) };
            let programs = self.programs.entry(needs).or_default();
            let linked = programs.get(&draw.program, |program| Linked::new(gl, program, needs))?;
            let before = last.replace((draw, needs));
            let before = before.filter(|(old, had)| Arc::ptr_eq(&old.program, &draw.program) && *had == needs);
            let before = before.map(|(old, _)| old);
            if before.is_none() {
                linked.bind(gl);
                state::set_for_program(gl, &draw.program);
            }
            linked.update(gl, &draw.program, &draw.uniforms);
            if before.is_none_or(|old| !Arc::ptr_eq(&old.mesh, &draw.mesh) || old.attributes != draw.attributes) {
                self.meshes.bind(gl, draw, &linked.attributes)?;
            }
            if before.is_none_or(|old| old.state != draw.state) {
                state::set(gl, draw, &formats)?;
                let line_width = draw.state.line_width.min(WIDEST_LINE);
                let location = linked.wide_line.as_ref();
                // SAFETY: see the crate's first lines.
                unsafe { gl.uniform_4_f32(location, width as f32, height as f32, line_width, samples as f32) };
            }
            if before.is_none_or(|old| old.textures != draw.textures) {
                let samplers = linked.samplers.clone();
                self.bind_textures(draw, &samplers)?;
            }
            draw_elements(&self.gl, draw);
        }
        Ok(())
    }

    /// Puts the textures of these samplers of a draw on the first units.
    fn bind_textures(&mut self, draw: &Draw, samplers: &[usize]) -> Result<()> {
        let gl = &self.gl;
        self.units = self.units.max(samplers.len() as u32);
        for (&index, unit) in samplers.iter().zip(0..) {
            let sampler = &draw.program.interface.samplers[index];
            let binding = &draw.textures[index];
            // SAFETY: see the crate's first lines.
            unsafe {
                gl.active_texture(glow::TEXTURE0 + unit);
                let texture = match &binding.source {
                    TextureSource::Loaded(texture) => Some(*self.textures.get(texture, |it| upload_texture(gl, it))?),
                    TextureSource::Target(target) => self.stores.texture(*target, sampler.kind),
                };
                gl.bind_texture(binding_point(sampler.kind), texture);
                gl.bind_sampler(unit, Some(self.samplers.get(gl, binding.sampling, sampler.is_shadow)?));
            }
        }
        Ok(())
    }
}

fn draw_elements(gl: &Driver, draw: &Draw) {
    // SAFETY: see the crate's first lines. The mesh's own indices are drawn.
    unsafe {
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
        let count = draw.mesh.indices.len() as i32;
        match draw.instances {
            1 => gl.draw_elements(mode, count, glow::UNSIGNED_INT, 0),
            instances => gl.draw_elements_instanced(mode, count, glow::UNSIGNED_INT, 0, instances as i32),
        }
    }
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
        backend.draw(&Frame::new([4, 4], 1, [0.0; 4])).unwrap();
    }
}
