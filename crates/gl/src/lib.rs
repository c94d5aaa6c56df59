//! The `gl` back end: the same frames on an OpenGL driver, using nothing that macOS's 4.1 core profile lacks.
//!
//! The driver is loaded at run time, so the program starts without one. Every `unsafe` block here calls
//! OpenGL, which is sound while the context is current on this thread and each name passed is one of its
//! own; [`Renderer::new`] asks for the first, and names never leave the renderer that made them.

#![allow(unsafe_code, reason = "the boundary to OpenGL")]

mod context;
mod depth_mean;
mod driver;
mod framebuffers;
mod made;
mod meshes;
mod programs;
mod renderer;
mod state;
mod stores;
mod textures;

pub use renderer::Renderer;

use driver::device_error;
use shadelab_base::Result;
use shadelab_frame::{Backend, Frame, Readback};

/// A renderer with a context of its own and no window.
pub struct Gl {
    renderer: Renderer,
    context: context::Context,
}

impl Gl {
    pub fn new() -> Result<Self> {
        let missing =
            |cause| device_error(format!("no OpenGL 3.3 driver was found ({cause}); the cpu back end needs none"));
        let context = context::Context::new().map_err(missing)?;
        // SAFETY: the context is current, and each method below makes it so again.
        Ok(Self { renderer: unsafe { Renderer::new(&|name| context.function(name)) }?, context })
    }
}

impl Backend for Gl {
    fn draw(&mut self, frame: &Frame) -> Result<()> {
        self.context.make_current().map_err(device_error)?;
        self.renderer.draw(frame).map(|()| self.renderer.finish())
    }

    fn read_back(&mut self) -> Readback<'_> {
        self.context.make_current().expect("the context was current before");
        self.renderer.read_back()
    }

    fn device(&self) -> String {
        self.renderer.device()
    }
}
