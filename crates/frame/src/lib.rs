//! What a back end is given, and what it returns. Neither back end knows of scenes or lights.
//!
//! Spaces are OpenGL's. Window coordinates start at the bottom left, pixel centres lie at halves, and
//! depth runs from 0 (near) to 1 (far). An [`Image`] alone starts at the top left, as viewers do.

mod compare;
mod image;
mod mesh;
mod texture;

pub use crate::image::{Image, PictureFile, decode_picture, image_from_window, png_encoder};
pub use compare::{Comparison, Tolerance};
pub use mesh::{Channel, Mesh, Topology};
pub use texture::{Level, Sampling, Texels, Texture, Wrap};

use shadelab_base::Result;
use shadelab_glsl::Program;
use std::sync::Arc;

/// Everything that makes one picture.
#[derive(Clone, Debug)]
pub struct Frame {
    pub size: [u32; 2],
    /// Samples per pixel of the picture: 1 or 4.
    pub samples: u32,
    /// The sizes of the textures that passes draw into. They have one sample per pixel.
    pub targets: Vec<[u32; 2]>,
    /// The passes, in order. The first one into the picture or into a target clears it.
    pub passes: Vec<Pass>,
}

impl Frame {
    /// The draws of all passes, in order.
    pub fn draws(&self) -> impl Iterator<Item = &Draw> {
        self.passes.iter().flat_map(|pass| &pass.draws)
    }

    /// The size and the samples per pixel of what a pass draws into.
    pub fn surface(&self, target: Option<usize>) -> ([u32; 2], u32) {
        target.map_or((self.size, self.samples), |target| (self.targets[target], 1))
    }
}

/// Draws into one surface, with the depth test on.
#[derive(Clone, Debug, Default)]
pub struct Pass {
    /// An index into [`Frame::targets`], or none for the picture.
    pub target: Option<usize>,
    /// The location of the fragment shader's output that is drawn.
    pub output: u32,
    /// The colour to clear to first. Depth is cleared with it.
    pub clear: Option<[f32; 4]>,
    pub draws: Vec<Draw>,
}

/// One mesh through one program.
#[derive(Clone, Debug)]
pub struct Draw {
    /// The scene's name for what is drawn.
    pub name: Arc<str>,
    pub mesh: Arc<Mesh>,
    pub program: Arc<Program>,
    /// The source of each of the program's attributes.
    pub attributes: Arc<[Feed]>,
    /// The words of each of the program's uniform blocks.
    pub uniforms: Vec<Arc<[u32]>>,
    /// The texture of each of the program's samplers.
    pub textures: Vec<Binding>,
    /// Whether to blend by the shader's alpha.
    pub blend: bool,
    /// In pixels.
    pub line_width: f32,
    /// In pixels, for a program that does not write `gl_PointSize`.
    pub point_size: f32,
}

/// Where an attribute's values come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feed {
    /// The mesh, which has that channel.
    Mesh(Channel),
    Constant([f32; 4]),
}

/// What a sampler reads.
#[derive(Clone, Debug)]
pub enum Binding {
    Texture(Arc<Texture>),
    /// What earlier passes drew into that target, sampled as [`Sampling::TARGET`].
    Target(usize),
}

/// Something that draws frames.
pub trait Backend {
    /// Draws the frame in full and waits for it.
    fn draw(&mut self, frame: &Frame) -> Result<()>;

    /// The picture that was drawn last.
    fn read(&mut self) -> Image;

    /// What it runs on, in words.
    fn device(&self) -> String;
}

/// A value from 0 to 1 as a byte, as OpenGL writes it.
pub fn to_byte(value: f32) -> u8 {
    (value.clamp(0.0, 1.0) * 255.0).round_ties_even() as u8
}
