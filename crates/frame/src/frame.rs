//! A frame: targets, and the passes that draw into them.

use crate::draw::Draw;
use crate::format::Format;
use crate::state::Test;
use shadelab_glsl::spirv::SamplerKind;
use std::sync::Arc;

/// Everything that makes one picture.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The screen's colour and its depth come first.
    pub targets: Vec<Target>,
    pub passes: Vec<Pass>,
    /// The target that is read back.
    pub shown: usize,
    /// Targets with history start from their `clear` in frame 0. In any other they go on from the frame that was
    /// drawn last, or if that had the same number, from where it started.
    pub number: u64,
}

/// A texture that passes draw into.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub name: Arc<str>,
    pub format: Format,
    /// 2D, a cube or an array.
    pub kind: SamplerKind,
    pub size: [u32; 2],
    pub layers: u32,
    pub levels: u32,
    /// Samples per pixel: 1 or 4.
    pub samples: u32,
    /// What it holds before anything is drawn.
    pub clear: [f32; 4],
    pub history: bool,
    /// Whether it is a depth buffer that each pass clears for its own use.
    pub is_scratch: bool,
}

/// The part of a target that a pass draws into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attachment {
    pub target: usize,
    pub level: u32,
    /// One face or layer, or else all of them, among which `gl_Layer` picks.
    pub layer: Option<u32>,
    /// What to fill it with first. Stencil bits are cleared with depth, to 0.
    pub clear: Option<[f32; 4]>,
}

/// One run of one of the scene's passes. It has at least one attachment, and all have one size and count of samples.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pass {
    pub name: Arc<str>,
    /// Which of that pass's runs it is, from 0.
    pub run: usize,
    /// By the fragment shader's output location.
    pub colors: Vec<Option<Attachment>>,
    pub depth: Option<Attachment>,
    /// Whether its targets' mipmaps are made anew from level 0 afterwards.
    pub rebuilds_levels: bool,
    pub draws: Vec<Draw>,
}

impl Target {
    /// A 2D target with one level.
    pub fn new(name: &str, format: Format, size: [u32; 2], samples: u32) -> Self {
        Self {
            name: name.into(),
            format,
            kind: SamplerKind::D2,
            size,
            layers: 1,
            levels: 1,
            samples,
            clear: if format == Format::DEPTH { [1.0; 4] } else { [0.0; 4] },
            history: false,
            is_scratch: false,
        }
    }

    pub fn size_at(&self, level: u32) -> [u32; 2] {
        self.size.map(|side| (side >> level).max(1))
    }

    /// Whether it takes the same memory, laid out in the same way.
    pub fn has_layout_of(&self, other: &Self) -> bool {
        let layout = |it: &Self| (it.format, it.kind, it.size, it.layers, it.levels, it.samples);
        layout(self) == layout(other)
    }
}

impl Attachment {
    /// Level 0 of a target.
    pub fn whole(target: usize, clear: Option<[f32; 4]>) -> Self {
        Self { target, level: 0, layer: None, clear }
    }

    /// Whether it is all of its target.
    pub fn is_all_of(&self, target: &Target) -> bool {
        target.levels == 1 && (self.layer.is_none() || target.layers == 1)
    }
}

impl Pass {
    pub fn attachments(&self) -> impl Iterator<Item = &Attachment> {
        self.colors.iter().flatten().chain(&self.depth)
    }

    /// Its first colour attachment, or else its depth.
    pub fn first_attachment(&self) -> &Attachment {
        self.attachments().next().expect("a pass has an attachment")
    }

    pub fn draws_into(&self, target: usize) -> bool {
        self.attachments().any(|attachment| attachment.target == target)
    }

    pub fn sampled_targets(&self) -> impl Iterator<Item = usize> {
        self.draws.iter().flat_map(Draw::sampled_targets)
    }

    /// Whether nothing is left of what an attachment held before.
    pub fn replaces(&self, attachment: &Attachment, target: &Target) -> bool {
        let location = self.colors.iter().position(|color| color.as_ref() == Some(attachment));
        let paints_over = |(draw, location): (&Draw, usize)| {
            let state = &draw.state;
            let fragment = draw.program.fragment_shader();
            draw.is_fullscreen
                && state.color_write
                && state.blend[location].is_none()
                && state.stencil.is_none()
                && state.depth_test == Test::Always
                && !fragment.drops_samples()
                && fragment.writes_color(location)
        };
        let is_one_layer = attachment.layer.is_some() || target.layers == 1;
        attachment.clear.is_some() || (is_one_layer && self.draws.first().zip(location).is_some_and(paints_over))
    }
}

impl Frame {
    pub const SCREEN: usize = 0;
    pub const SCREEN_DEPTH: usize = 1;

    /// A frame that has only the screen, and no pass yet.
    pub fn new(size: [u32; 2], samples: u32, background: [f32; 4]) -> Self {
        let screen = Target { clear: background, ..Target::new("screen", Format::RGBA8, size, samples) };
        let depth = Target::new("screen", Format::DEPTH, size, samples);
        Self { targets: vec![screen, depth], passes: Vec::new(), shown: Self::SCREEN, number: 0 }
    }

    pub fn screen(&self) -> &Target {
        &self.targets[Self::SCREEN]
    }

    /// The size of what a pass draws into.
    pub fn size_of(&self, pass: &Pass) -> [u32; 2] {
        let attachment = pass.first_attachment();
        self.targets[attachment.target].size_at(attachment.level)
    }

    pub fn has_history(&self) -> bool {
        self.targets.iter().any(|target| target.history)
    }

    /// The draws of all passes, in order.
    pub fn draws(&self) -> impl Iterator<Item = &Draw> {
        self.passes.iter().flat_map(|pass| &pass.draws)
    }

    /// Makes the target of that name the one that is read back.
    pub fn show_target(&mut self, name: &str) -> shadelab_base::Result<()> {
        let is_named = |&index: &usize| index != Self::SCREEN_DEPTH && !self.targets[index].is_scratch;
        let mut named = (0..self.targets.len()).filter(is_named);
        let names = named.clone().map(|index| &*self.targets[index].name);
        let unknown = || shadelab_base::Error::input(shadelab_base::unknown("target", name, names));
        self.shown = named.find(|&index| *self.targets[index].name == *name).ok_or_else(unknown)?;
        Ok(())
    }
}
