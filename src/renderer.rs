//! Chooses a back end, and draws with it.

use crate::{ErrorKind, Image, Result, Scene, Show};
use shadelab_cpu::Cpu;
use shadelab_frame::Backend as _;
use shadelab_gl::Gl;

/// What draws the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// `Cpu`, except for what only `Gl` can draw.
    #[default]
    Auto,
    /// Our own rasteriser: needs no GPU, driver or display, and gives the same bytes everywhere.
    Cpu,
    /// The system's OpenGL driver.
    Gl,
}

/// Renders scenes, and keeps compiled shaders and buffers from one picture to the next.
pub struct Renderer {
    choice: Backend,
    cpu: Cpu,
    gl: Option<Gl>,
    drew_with_gl: bool,
}

impl Renderer {
    /// Fails if [`Backend::Gl`] is asked for and there is no driver.
    pub fn new(backend: Backend) -> Result<Self> {
        let gl = (backend == Backend::Gl).then(Gl::new).transpose()?;
        Ok(Self { choice: backend, cpu: Cpu::new(), drew_with_gl: gl.is_some(), gl })
    }

    /// The scene at its own time.
    pub fn render(&mut self, scene: &mut Scene) -> Result<Image> {
        self.render_at(scene, scene.time())
    }

    /// The scene at a time, in seconds.
    pub fn render_at(&mut self, scene: &mut Scene, time: f64) -> Result<Image> {
        self.draw_at(scene, time)?;
        Ok(self.gl.as_mut().filter(|_| self.drew_with_gl).map_or_else(|| self.cpu.read(), Gl::read))
    }

    /// The scene at a time with a variable of its fragment shaders as the colour. The `cpu` back end draws it.
    pub fn show_at(&mut self, scene: &mut Scene, time: f64, show: &Show) -> Result<Image> {
        self.drew_with_gl = false;
        show.draw(&mut self.cpu, &scene.frame(time)?).map(|()| self.cpu.read())
    }

    /// Draws a frame in full and waits for it, without reading it back: for timing.
    pub fn draw_at(&mut self, scene: &mut Scene, time: f64) -> Result<()> {
        let frame = scene.frame(time)?;
        self.drew_with_gl = false;
        if self.choice != Backend::Gl {
            match self.cpu.draw(&frame) {
                Err(refusal) if self.choice == Backend::Auto && refusal.kind() == ErrorKind::Unsupported => {
                    self.gl = Some(
                        self.gl.take().map_or_else(Gl::new, Ok).map_err(|missing| refusal.within(missing.message()))?,
                    );
                }
                drawn => return drawn,
            }
        }
        self.drew_with_gl = true;
        self.gl.as_mut().expect("it was made above, or at the start").draw(&frame)
    }

    /// The shaders that the `cpu` back end has compiled so far, as its own instructions.
    pub fn instructions(&self) -> String {
        self.cpu.dump()
    }

    /// What it last drew with, or would draw with, in words.
    pub fn device(&self) -> String {
        self.gl.as_ref().filter(|_| self.drew_with_gl).map_or_else(|| self.cpu.device(), Gl::device)
    }
}
