//! The memory of a frame's targets, which is kept from one frame to the next.

use crate::depth_mean::DepthMean;
use crate::driver::Driver;
use crate::framebuffers::{Attached, Framebuffers, Part};
use crate::textures::{GlFormat, add_level, binding_point, new_texture};
use glow::HasContext;
use shadelab_base::Result;
use shadelab_frame::{Attachment, Format, Level, Pass, Readback, Target, Usage};
use shadelab_glsl::spirv::SamplerKind;
use std::borrow::Cow;

#[derive(Clone, Copy)]
struct Content {
    /// What a `sampler2D` reads.
    texture: glow::Texture,
    /// What is drawn into in its place, if the target has several samples.
    samples: Option<glow::Texture>,
}

struct Store {
    target: Target,
    content: Content,
    /// What it held before the pass that both reads it and draws into it, and whether that pass is running.
    before: Option<Content>,
    is_read_from_before: bool,
    /// What it held when the frame began, if it has history.
    saved: Option<Content>,
}

#[derive(Default)]
pub(crate) struct Stores {
    stores: Vec<Store>,
    framebuffers: Framebuffers,
    depth_mean: Option<DepthMean>,
}

/// Drivers make no mipmaps of depth that has stencil bits beside it.
fn has_stencil(target: &Target) -> bool {
    target.format == Format::DEPTH && target.levels == 1
}

fn attached(target: &Target, texture: glow::Texture, level: u32, part: Part) -> Attached {
    let point = match target.format {
        _ if has_stencil(target) => glow::DEPTH_STENCIL_ATTACHMENT,
        Format::DEPTH => glow::DEPTH_ATTACHMENT,
        _ => glow::COLOR_ATTACHMENT0,
    };
    Attached { point, texture, level: level as i32, part }
}

impl Content {
    fn new(gl: &Driver, target: &Target) -> Result<Self> {
        let mut format = GlFormat::of(target.format);
        if has_stencil(target) {
            format = GlFormat {
                internal: glow::DEPTH24_STENCIL8,
                channels: glow::DEPTH_STENCIL,
                scalar: glow::UNSIGNED_INT_24_8,
            };
        }
        let size = |level| {
            let [width, height] = target.size_at(level);
            [width, height, target.layers]
        };
        let texture = new_texture(gl, binding_point(target.kind), size(0))?;
        for level in 0..target.levels {
            add_level(gl, target.kind, format, level as i32, size(level), None);
        }
        if target.samples == 1 {
            return Ok(Self { texture, samples: None });
        }
        let is_flat = target.kind == SamplerKind::D2;
        let binding = if is_flat { glow::TEXTURE_2D_MULTISAMPLE } else { glow::TEXTURE_2D_MULTISAMPLE_ARRAY };
        let samples = new_texture(gl, binding, size(0))?;
        let [width, height, layers] = size(0).map(|side| side as i32);
        let count = target.samples as i32;
        // SAFETY: see the crate's first lines.
        unsafe {
            if is_flat {
                gl.tex_image_2d_multisample(binding, count, format.internal as i32, width, height, true);
            } else {
                (gl.tex_image_3d_multisample)(binding, count, format.internal, width, height, layers, 1);
            }
        }
        Ok(Self { texture, samples: Some(samples) })
    }

    /// One face or layer of what shaders read.
    fn resolved(self, target: &Target, level: u32, layer: u32) -> Attached {
        let part = match target.kind {
            SamplerKind::Cube => Part::Face(layer),
            SamplerKind::D2Array => Part::Layer(layer),
            _ => Part::Whole,
        };
        attached(target, self.texture, level, part)
    }

    /// One or all of the faces or layers that passes draw into.
    fn drawn(self, target: &Target, level: u32, layer: Option<u32>) -> Attached {
        match (self.samples, layer.filter(|_| target.kind != SamplerKind::D2)) {
            (Some(samples), layer) => attached(target, samples, 0, layer.map_or(Part::Whole, Part::Layer)),
            (None, Some(layer)) => self.resolved(target, level, layer),
            (None, None) => attached(target, self.texture, level, Part::Whole),
        }
    }

    fn copy_to(self, other: Self, gl: &Driver, framebuffers: &mut Framebuffers, target: &Target) -> Result<()> {
        for layer in 0..target.layers {
            for level in 0..target.levels {
                let [from, to] = [self, other].map(|content| content.resolved(target, level, layer));
                framebuffers.blit(gl, from, to, target.size_at(level))?;
            }
            if self.samples.is_some() {
                let [from, to] = [self, other].map(|content| content.drawn(target, 0, Some(layer)));
                framebuffers.blit(gl, from, to, target.size)?;
            }
        }
        Ok(())
    }
}

/// Fills an attachment of the bound framebuffer. All write masks have to be on.
fn clear(gl: &Driver, attached: Attached, format: Format, mut color: [f32; 4]) {
    if format.channels < 4 {
        color[3] = 1.0;
    }
    // SAFETY: see the crate's first lines. A colour is four numbers.
    unsafe {
        match attached.location() {
            Some(location) => gl.clear_buffer_f32_slice(glow::COLOR, location as u32, &color),
            None => gl.clear_buffer_depth_stencil(glow::DEPTH_STENCIL, 0, color[0].clamp(0.0, 1.0), 0),
        }
    }
}

fn made(content: &mut Option<Content>, gl: &Driver, target: &Target) -> Result<Content> {
    Ok(*content.insert(content.map_or_else(|| Content::new(gl, target), Ok)?))
}

/// Every method that changes a target needs the default [`crate::state`].
impl Stores {
    pub fn truncate(&mut self, gl: &Driver, count: usize) {
        for store in self.stores.split_off(count.min(self.stores.len())) {
            self.delete(gl, store);
        }
    }

    fn delete(&mut self, gl: &Driver, store: Store) {
        for content in [Some(store.content), store.before, store.saved].into_iter().flatten() {
            for texture in content.samples.into_iter().chain([content.texture]) {
                self.framebuffers.delete_texture(gl, texture);
            }
        }
    }

    pub fn allocate(&mut self, gl: &Driver, index: usize, target: &Target) -> Result<()> {
        let content = Content::new(gl, target)?;
        self.stores.push(Store {
            target: target.clone(),
            content,
            before: None,
            is_read_from_before: false,
            saved: None,
        });
        if index + 1 < self.stores.len() {
            let old = self.stores.swap_remove(index);
            self.delete(gl, old);
        }
        Ok(())
    }

    pub fn reset(&mut self, gl: &Driver, index: usize, target: &Target) -> Result<()> {
        let content = self.stores[index].content;
        let levels = (0..target.levels).map(|level| attached(target, content.texture, level, Part::Whole));
        for part in levels.chain(content.samples.map(|samples| attached(target, samples, 0, Part::Whole))) {
            self.framebuffers.bind(gl, &[part])?;
            clear(gl, part, target.format, target.clear);
        }
        Ok(())
    }

    pub fn save(&mut self, gl: &Driver, index: usize) -> Result<()> {
        let Store { target, content, saved, .. } = &mut self.stores[index];
        content.copy_to(made(saved, gl, target)?, gl, &mut self.framebuffers, target)
    }

    pub fn restore(&mut self, gl: &Driver, index: usize) -> Result<()> {
        let Store { target, content, saved, .. } = &self.stores[index];
        saved.map_or(Ok(()), |saved| saved.copy_to(*content, gl, &mut self.framebuffers, target))
    }

    /// Sets aside what a pass reads of its own targets, then binds and clears those.
    pub fn begin(&mut self, gl: &Driver, pass: &Pass) -> Result<()> {
        let depth = pass.depth.iter().map(|depth| (0, depth));
        let colors = (0..).zip(&pass.colors).filter_map(|(location, color)| Some((location, color.as_ref()?)));
        let mut all = Vec::new();
        for (location, attachment) in colors.chain(depth) {
            let store = &mut self.stores[attachment.target];
            let target = &store.target;
            store.is_read_from_before = pass.sampled_targets().any(|sampled| sampled == attachment.target);
            if store.is_read_from_before {
                let before = made(&mut store.before, gl, target)?;
                if pass.replaces(attachment, target) && attachment.is_all_of(target) {
                    store.before = Some(std::mem::replace(&mut store.content, before));
                } else {
                    store.content.copy_to(before, gl, &mut self.framebuffers, target)?;
                }
            }
            let drawn = store.content.drawn(target, attachment.level, attachment.layer);
            all.push(Attached { point: drawn.point + location, ..drawn });
        }
        self.framebuffers.bind(gl, &all)?;
        for (attachment, &attached) in pass.attachments().zip(&all) {
            if let Some(color) = attachment.clear {
                clear(gl, attached, self.stores[attachment.target].target.format, color);
            }
        }
        Ok(())
    }

    /// Makes what a pass has drawn ready to be read.
    pub fn end(&mut self, gl: &Driver, pass: &Pass, usage: &[Usage]) -> Result<()> {
        for attachment in pass.attachments() {
            self.stores[attachment.target].is_read_from_before = false;
            if !usage[attachment.target].is_read {
                continue;
            }
            self.resolve(gl, attachment)?;
            let Store { target, content, .. } = &self.stores[attachment.target];
            if pass.rebuilds_levels && target.levels > 1 {
                // SAFETY: see the crate's first lines.
                unsafe {
                    gl.bind_texture(binding_point(target.kind), Some(content.texture));
                    gl.generate_mipmap(binding_point(target.kind));
                }
            }
        }
        Ok(())
    }

    fn resolve(&mut self, gl: &Driver, attachment: &Attachment) -> Result<()> {
        let Store { target, content, .. } = &self.stores[attachment.target];
        let Some(samples) = content.samples else { return Ok(()) };
        for layer in attachment.layer.map_or(0..target.layers, |layer| layer..layer + 1) {
            let resolved = content.resolved(target, 0, layer);
            if target.format == Format::DEPTH {
                let mean = self.depth_mean.take().map_or_else(|| DepthMean::new(gl), Ok)?;
                self.framebuffers.bind(gl, &[resolved])?;
                let layer = (target.kind != SamplerKind::D2).then_some(layer);
                self.depth_mean.insert(mean).draw(gl, samples, layer, target.size);
            } else {
                self.framebuffers.blit(gl, content.drawn(target, 0, Some(layer)), resolved, target.size)?;
            }
        }
        Ok(())
    }

    /// What a sampler of that kind reads of a target.
    pub fn texture(&self, index: usize, kind: SamplerKind) -> Option<glow::Texture> {
        let store = self.stores.get(index)?;
        let content = store.before.filter(|_| store.is_read_from_before).unwrap_or(store.content);
        if kind == SamplerKind::D2Multisample { content.samples } else { Some(content.texture) }
    }

    pub fn read_back(&mut self, gl: &Driver, index: usize) -> Result<Readback<'static>> {
        let Some(Store { target, content, .. }) = self.stores.get(index) else { return Ok(Readback::default()) };
        let [width, height] = target.size;
        let GlFormat { channels, scalar, .. } = GlFormat::of(target.format);
        let layer_words = width as usize * height as usize * target.format.words();
        let mut words = vec![0u32; layer_words * target.layers as usize];
        for (words, layer) in words.chunks_mut(layer_words).zip(0..) {
            self.framebuffers.bind(gl, &[content.resolved(target, 0, layer)])?;
            // SAFETY: see the crate's first lines. The buffer has room for each texel that is read.
            unsafe {
                let data = glow::PixelPackData::Slice(Some(bytemuck::cast_slice_mut(words)));
                gl.read_pixels(0, 0, width as i32, height as i32, channels, scalar, data);
                gl.bind_framebuffer(glow::FRAMEBUFFER, None);
            }
        }
        Ok(Readback { format: target.format, level: Cow::Owned(Level { size: [width, height, target.layers], words }) })
    }
}
