//! Chooses a back end, and draws with it.

use crate::{ErrorKind, Image, Result, Scene, Show};
use shadelab_compose::Timeline;
use shadelab_cpu::Cpu;
use shadelab_frame::{Backend as _, Frame};
use shadelab_gl::Gl;
use shadelab_scene::SCREEN;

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

/// What a target holds, as a shader would read it. Faces and layers lie side by side.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Floats {
    /// The width and the height.
    pub size: [u32; 2],
    /// Red, green, blue and alpha, row by row from the top. Depth is in the first three.
    pub pixels: Vec<[f32; 4]>,
}

/// A back end, and how far it has come in a scene with history.
struct Running<B> {
    backend: B,
    /// That of the scene which it drew last.
    revision: u64,
    timeline: Timeline,
}

impl<B: shadelab_frame::Backend> Running<B> {
    fn new(backend: B) -> Self {
        Self { backend, revision: 0, timeline: Timeline::default() }
    }

    /// Has `finish` draw the frame at a time, after those that it depends on.
    fn draw<T>(&mut self, scene: &mut Scene, time: f64, finish: impl FnOnce(&mut B, Frame) -> Result<T>) -> Result<T> {
        // After a failure, as for another scene, what the targets hold is of no use.
        if std::mem::take(&mut self.revision) != scene.revision {
            self.timeline = Timeline::default();
        }
        let draw = |earlier| self.backend.draw(&earlier);
        let composition = scene.composer.catch_up(&scene.scene, time, &mut self.timeline, draw)?;
        let finished = finish(&mut self.backend, composition.frame)?;
        self.revision = scene.revision;
        Ok(finished)
    }

    fn draw_target(&mut self, scene: &mut Scene, time: f64, target: &str) -> Result<()> {
        self.draw(scene, time, |backend, mut frame| {
            frame.show_target(target)?;
            backend.draw(&frame)
        })
    }
}

/// Renders scenes, and keeps compiled shaders and targets from one picture to the next. With history, a later time
/// goes on from the last.
pub struct Renderer {
    choice: Backend,
    cpu: Running<Cpu>,
    gl: Option<Running<Gl>>,
    drew_with_gl: bool,
}

impl Renderer {
    /// Fails if [`Backend::Gl`] is asked for and there is no driver.
    pub fn new(backend: Backend) -> Result<Self> {
        let gl = (backend == Backend::Gl).then(Gl::new).transpose()?.map(Running::new);
        Ok(Self { choice: backend, cpu: Running::new(Cpu::new()), drew_with_gl: gl.is_some(), gl })
    }

    /// The scene at its own time.
    pub fn render(&mut self, scene: &mut Scene) -> Result<Image> {
        self.render_at(scene, scene.time())
    }

    /// The scene at a time, in seconds.
    pub fn render_at(&mut self, scene: &mut Scene, time: f64) -> Result<Image> {
        self.render_target_at(scene, time, SCREEN)
    }

    /// One of the scene's targets at a time, as a picture. Faces and layers lie side by side, and depth is grey.
    pub fn render_target_at(&mut self, scene: &mut Scene, time: f64, target: &str) -> Result<Image> {
        Ok(self.draw_target(scene, time, target)?.read())
    }

    /// One of the scene's targets at a time, with its whole range. The picture itself is the target `screen`.
    pub fn floats_at(&mut self, scene: &mut Scene, time: f64, target: &str) -> Result<Floats> {
        let (size, pixels) = self.draw_target(scene, time, target)?.read_back().to_floats();
        Ok(Floats { size, pixels })
    }

    /// The scene at a time with a variable of its fragment shaders as the colour. The `cpu` back end draws it.
    pub fn show_at(&mut self, scene: &mut Scene, time: f64, show: &Show) -> Result<Image> {
        self.drew_with_gl = false;
        self.cpu.draw(scene, time, |cpu, frame| show.draw(cpu, &frame, None))
    }

    /// As [`Self::show_at`], for what one pass draws.
    pub fn show_pass_at(&mut self, scene: &mut Scene, time: f64, show: &Show, pass: &str) -> Result<Image> {
        self.drew_with_gl = false;
        self.cpu.draw(scene, time, |cpu, frame| show.draw(cpu, &frame, Some(pass)))
    }

    /// Draws a frame in full and waits for it, without reading it back: for timing.
    pub fn draw_at(&mut self, scene: &mut Scene, time: f64) -> Result<()> {
        self.draw_target(scene, time, SCREEN).map(drop)
    }

    /// Returns the back end that drew it.
    fn draw_target(&mut self, scene: &mut Scene, time: f64, target: &str) -> Result<&mut dyn shadelab_frame::Backend> {
        self.drew_with_gl = false;
        if self.choice != Backend::Gl {
            match self.cpu.draw_target(scene, time, target) {
                Err(refusal) if self.choice == Backend::Auto && refusal.kind() == ErrorKind::Unsupported => {
                    if self.gl.is_none() {
                        self.gl = Some(Running::new(Gl::new().map_err(|missing| refusal.within(missing.message()))?));
                    }
                }
                drawn => return drawn.map(|()| &mut self.cpu.backend as _),
            }
        }
        self.drew_with_gl = true;
        let gl = self.gl.as_mut().expect("it was made above, or at the start");
        gl.draw_target(scene, time, target)?;
        Ok(&mut gl.backend)
    }

    /// The shaders that the `cpu` back end has compiled so far, as its own instructions.
    pub fn instructions(&self) -> String {
        self.cpu.backend.dump()
    }

    /// What it last drew with, or would draw with, in words.
    pub fn device(&self) -> String {
        let gl = self.gl.as_ref().filter(|_| self.drew_with_gl);
        gl.map_or_else(|| self.cpu.backend.device(), |gl| gl.backend.device())
    }
}
