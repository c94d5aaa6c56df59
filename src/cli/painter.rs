//! What `render` draws: the picture, a target or a variable.

use shadelab::{Floats, Image, Renderer, Result, Scene, Show};
use shadelab_frame::PictureFile;

pub struct Painter {
    pub renderer: Renderer,
    pub scene: Scene,
    pub target: String,
    pub show: Option<Show>,
    pub pass: Option<String>,
}

pub enum Picture {
    Bytes(Image),
    Floats(Floats),
}

impl Painter {
    /// The picture some seconds after the scene's own time.
    pub fn image(&mut self, seconds: f64) -> Result<Image> {
        let time = self.scene.time() + seconds;
        match (&self.show, &self.pass) {
            (Some(show), Some(pass)) => self.renderer.show_pass_at(&mut self.scene, time, show, pass),
            (Some(show), None) => self.renderer.show_at(&mut self.scene, time, show),
            (None, _) => self.renderer.render_target_at(&mut self.scene, time, &self.target),
        }
    }

    /// The same, with its whole range if the file can hold that.
    pub fn picture_for(&mut self, file: &PictureFile, seconds: f64) -> Result<Picture> {
        if !file.keeps_range() || self.show.is_some() {
            return self.image(seconds).map(Picture::Bytes);
        }
        let time = self.scene.time() + seconds;
        self.renderer.floats_at(&mut self.scene, time, &self.target).map(Picture::Floats)
    }
}

impl Picture {
    pub fn write(self, file: &PictureFile) -> Result<()> {
        match self {
            Self::Bytes(image) => file.write(&image),
            Self::Floats(floats) => file.write_floats(floats.size, floats.pixels),
        }
    }
}
