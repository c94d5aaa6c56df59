//! The pictures on screen: the `cpu` back end's as uploads, and the `gl` back end's straight from its textures.

use crate::engine::{Picture, Shown};
use eframe::egui::{self, ColorImage, Rect, TextureHandle, TextureId, TextureOptions, pos2};
use eframe::glow;
use glam::Mat4;
use rustc_hash::FxHashMap;
use shadelab_base::Result;
use shadelab_frame::{Backend, Frame, Image};
use shadelab_gl::Renderer;
use std::sync::Arc;
use std::time::Instant;

enum Side {
    Uploaded(TextureHandle, Arc<ColorImage>),
    Native(TextureId),
}

pub(super) struct Screen {
    /// One for each side of a split view, or why the window's context is too old for them.
    renderers: Result<Vec<Renderer>>,
    registered: FxHashMap<glow::Texture, TextureId>,
    sides: Vec<Side>,
    /// Whether the user chose the `cpu` back end or not, if they chose.
    chosen: Option<bool>,
    pub on_cpu: bool,
    /// The camera of the picture on screen.
    pub clip_from_world: Option<Mat4>,
    pub milliseconds: f32,
    /// That of the picture on screen.
    pub size: [u32; 2],
}

/// A picture with no side past `most`. A target's layers, side by side, can be wider than any texture.
fn thinned(image: &Arc<ColorImage>, most: usize) -> Arc<ColorImage> {
    let [width, height] = image.resolution();
    let step = width.max(height).div_ceil(most);
    if step <= 1 {
        return image.clone();
    }
    let rows = image.as_raw().as_chunks::<4>().0.chunks(width).step_by(step);
    let kept = Vec::from_iter(rows.flat_map(|row| row.iter().step_by(step)).flatten().copied());
    Arc::new(ColorImage::from_rgba_premultiplied([width.div_ceil(step), height.div_ceil(step)], &kept))
}

impl Screen {
    #[allow(unsafe_code, reason = "the boundary to OpenGL")]
    pub fn new(context: &eframe::CreationContext, chosen: Option<bool>) -> Self {
        let load = context.get_proc_address.as_deref().expect("eframe is built for OpenGL");
        // SAFETY: eframe keeps its context current whenever it calls the app, and only the app has these.
        let renderers = (0..2).map(|_| unsafe { Renderer::new(load) }).collect();
        let mut screen = Self {
            renderers,
            registered: FxHashMap::default(),
            sides: Vec::new(),
            chosen,
            on_cpu: true,
            clip_from_world: None,
            milliseconds: 0.0,
            size: [1; 2],
        };
        screen.choose_backend();
        screen
    }

    fn prefers_cpu(&self) -> bool {
        self.chosen.unwrap_or_else(|| self.renderers.as_ref().ok().is_none_or(|renderers| renderers[0].is_software()))
    }

    pub fn choose_backend(&mut self) {
        self.on_cpu = self.prefers_cpu();
    }

    /// Turns to the other back end, unless the user chose this one or the other has been tried.
    pub fn try_other_backend(&mut self) -> bool {
        let may = self.chosen.is_none() && self.on_cpu == self.prefers_cpu();
        self.on_cpu ^= may;
        may
    }

    pub fn device(&self) -> String {
        match &self.renderers {
            Ok(renderers) if !self.on_cpu => renderers[0].device(),
            _ => shadelab_cpu::Cpu::new().device(),
        }
    }

    fn upload(&mut self, index: usize, image: ColorImage, context: &egui::Context) -> Side {
        let image = Arc::new(image);
        self.size = image.resolution().map(|side| side as u32);
        let mut handle = match self.sides.get(index) {
            Some(Side::Uploaded(handle, _)) => handle.clone(),
            _ => context.load_texture("picture", ColorImage::example(), TextureOptions::NEAREST),
        };
        handle.set(thinned(&image, context.input(|input| input.max_texture_side)), TextureOptions::NEAREST);
        Side::Uploaded(handle, image)
    }

    /// Returns the seconds that the frame has taken in all.
    pub fn show(&mut self, shown: Shown, context: &egui::Context, frame: &mut eframe::Frame) -> Result<f32> {
        let began = Instant::now();
        let count = shown.pictures.len();
        for (index, picture) in shown.pictures.into_iter().enumerate() {
            let side = match picture {
                Picture::Drawn(image) => self.upload(index, image, context),
                Picture::Composed(frames) => {
                    let renderer = &mut self.renderers.as_mut().map_err(|error| error.clone())?[index];
                    frames.iter().try_for_each(|composed| renderer.draw(composed))?;
                    let last = frames.last().expect("there is a frame");
                    if last.shown == Frame::SCREEN {
                        let texture = renderer.opaque_texture().expect("it has drawn");
                        self.size = last.screen().size;
                        let register = || frame.register_native_glow_texture(texture);
                        Side::Native(*self.registered.entry(texture).or_insert_with(register))
                    } else {
                        let image = renderer.read_back().to_image();
                        let size = image.size().map(|side| side as usize);
                        self.upload(index, ColorImage::from_rgb(size, image.pixels().as_flattened()), context)
                    }
                }
            };
            self.sides.splice(index..self.sides.len().min(index + 1), [side]);
        }
        self.sides.truncate(count);
        let milliseconds = (shown.took + began.elapsed()).as_secs_f32() * 1e3;
        let steady = (0.5..2.0).contains(&(milliseconds / self.milliseconds));
        self.milliseconds = if steady { self.milliseconds * 0.9 + milliseconds * 0.1 } else { milliseconds };
        self.clip_from_world = Some(shown.clip_from_world);
        Ok(milliseconds / 1e3)
    }

    /// Paints the picture, or two that meet at `divider`, from 0 to 1.
    pub fn paint(&self, painter: &egui::Painter, rect: Rect, divider: f32) {
        for (side, start) in self.sides.iter().zip([0.0, divider]) {
            let (texture, top) = match side {
                Side::Uploaded(handle, _) => (handle.id(), 0.0),
                Side::Native(texture) => (*texture, 1.0),
            };
            let painter = painter.with_clip_rect(rect.with_min_x(rect.left() + rect.width() * start));
            painter.image(
                texture,
                rect,
                Rect::from_min_max(pos2(0.0, top), pos2(1.0, 1.0 - top)),
                egui::Color32::WHITE,
            );
        }
    }

    /// What [`Self::paint`] paints.
    pub fn image(&mut self, divider: f32) -> Option<Image> {
        let read = |(index, side): (usize, &Side)| match side {
            Side::Uploaded(_, image) => Image::new(
                image.resolution().map(|side| side as u32),
                image.as_raw().as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect(),
            ),
            Side::Native(_) => self.renderers.as_mut().expect("one of them drew it")[index].read_back().to_image(),
        };
        self.sides.iter().enumerate().map(read).reduce(|left, right| {
            let width = left.size()[0] as usize;
            let pick = |(index, (left, right)): (usize, (&[u8; 3], &[u8; 3]))| {
                *if ((index % width) as f32) < divider * width as f32 { left } else { right }
            };
            if left.size() == right.size() {
                Image::new(left.size(), left.pixels().iter().zip(right.pixels()).enumerate().map(pick).collect())
            } else {
                left
            }
        })
    }
}
