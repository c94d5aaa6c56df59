//! What a back end is given, and what it returns. Neither back end knows of scenes or lights.
//!
//! Spaces are OpenGL's. Window coordinates start at the bottom left, pixel centres lie at halves, and
//! depth runs from 0 (near) to 1 (far). An [`Image`] alone starts at the top left, as viewers do.

mod compare;
mod draw;
mod format;
mod frame;
mod image;
mod mesh;
mod picture_file;
mod schedule;
mod state;
mod texture;

pub use crate::image::{Image, PICTURE_EXTENSIONS, decode_picture, png_encoder};
pub use compare::{Comparison, Tolerance};
pub use draw::{AttributeSource, Binding, Draw, TextureSource};
pub use format::{Encoding, Format, linear_from_srgb, to_byte};
pub use frame::{Attachment, Frame, Pass, Target};
pub use mesh::{Channel, Column, Mesh, Topology};
pub use picture_file::{PictureFile, Readback};
pub use schedule::{Schedule, Scheduler, Step, Usage};
pub use state::{Blend, Cull, Equation, Factor, State, Stencil, StencilOp, Test};
pub use texture::{Level, Sampling, Texture, Wrap};

use shadelab_base::Result;

/// Something that draws frames.
pub trait Backend {
    /// Draws the frame in full and waits for it.
    fn draw(&mut self, frame: &Frame) -> Result<()>;
    /// What the last frame left in the target that it shows.
    fn read_back(&mut self) -> Readback<'_>;
    /// What it runs on, in words.
    fn device(&self) -> String;

    /// The picture that was drawn last.
    fn read(&mut self) -> Image {
        self.read_back().to_image()
    }
}
