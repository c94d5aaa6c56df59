//! Refuses targets, passes and textures that make no sense, or name what is not there. What depends on the picture's
//! size is left until a frame is made.

use super::Resolver;
use super::validate::{aim, lens, require, state, within};
use crate::value::{Fault, Outcome};
use crate::{
    Each, Levels, Pass, PassCamera, SCREEN, Scene, Target, TargetFormat, TargetKind, Texels, Texture, Uniform,
};
use shadelab_base::{limits, unknown};
use shadelab_frame::Level;

fn target(name: &str, target: &Target) -> Outcome {
    if name == SCREEN || name == "none" {
        return Err(Fault::new(format!("`{name}` has a meaning of its own, so a target needs another name")));
    }
    require(target.size.is_none() || target.scale.is_none(), "scale", "a target has a `size` or a `scale`, not both")?;
    require(target.scale.is_none_or(|scale| scale > 0.0), "scale", "must be more than 0")?;
    if let Some(size) = target.size {
        let [width, height] = size.0;
        require(width > 0 && height > 0, "size", "cannot be zero")?;
        within(limits::TEXTURE_SIDE, width.max(height) as usize, "size")?;
        require(width == height || target.kind != TargetKind::Cube, "size", "a cube's faces have to be square")?;
    }
    match (target.kind, target.layers) {
        (TargetKind::Array, None | Some(0)) => require(false, "layers", "an array needs a number of layers, from 1")?,
        (TargetKind::Array, Some(layers)) => within(limits::TARGET_LAYERS, layers as usize, "layers")?,
        (_, layers) => require(layers.is_none(), "layers", "only a target with `kind = \"array\"` has layers")?,
    }
    require(matches!(target.samples, 1 | 4), "samples", "must be 1 or 4")
}

fn camera(camera: &PassCamera, resolver: &Resolver) -> Outcome {
    for (key, name) in camera.followed() {
        resolver.light_or_object(name).map_err(|error| Fault::from(error).under(key))?;
    }
    lens(&camera.camera)?;
    // A camera at the centre of a cube needs no target.
    if camera.camera.target.is_some() { aim(&camera.camera) } else { Ok(()) }
}

impl Scene {
    /// None for the screen.
    fn target_named(&self, name: &str, key: &str) -> Outcome<Option<&Target>> {
        if name == SCREEN || self.targets.contains_key(name) {
            return Ok(self.targets.get(name));
        }
        let known = self.targets.keys().map(String::as_str).chain([SCREEN]);
        Err(Fault::new(unknown("target", name, known)).under(key))
    }

    fn validate_texture(&self, texture: &Texture) -> Outcome {
        match (&texture.texture, &texture.target) {
            (Some(_), Some(_)) | (None, None) => Err(Fault::new("this needs either a `texture` or a `target`")),
            (None, Some(name)) => {
                require(!texture.srgb, "srgb", "a target has its own format; use `format = \"srgba8\"` there")?;
                require(!texture.flip, "flip", "only a picture can be flipped, not a target")?;
                self.target_named(name, "target").map(drop)
            }
            (Some(Texels::Files(_)), None) => Ok(()),
            (Some(Texels::Typed(typed)), None) => {
                let is_a_size = (1..=3).contains(&typed.size.len()) && !typed.size.contains(&0);
                require(is_a_size, "texture.size", "has to be given, as in [4, 4], and cannot be zero")?;
                let size = [0, 1, 2].map(|axis| typed.size.get(axis).copied().unwrap_or(1));
                let texels = Level::check_size(size).map_err(|error| Fault::from(error).under("texture.size"))?;
                let numbers = typed.pixels.as_ref().map_or(texels, |pixels| pixels.numbers().len());
                let message = format!("{numbers} numbers are not 1 to 4 for each of {texels} texels");
                require(numbers.is_multiple_of(texels) && numbers <= 4 * texels, "texture.pixels", &message)
            }
        }
    }

    fn validate_attachments(&self, pass: &Pass) -> Outcome {
        within(limits::COLOR_TARGETS, pass.color.len(), "color")?;
        let mut targets = Vec::new();
        for (location, name) in pass.color_targets().enumerate() {
            let Some(name) = name else { continue };
            let target = self.target_named(name, "color")?;
            let is_depth = target.is_some_and(|target| target.format == TargetFormat::Depth);
            require(!is_depth, "color", &format!("`{name}` holds depth; give it as `depth`"))?;
            let is_repeated = pass.color[..location].iter().any(|earlier| earlier == name);
            require(!is_repeated, "color", &format!("`{name}` is listed twice"))?;
            targets.push((name, target));
        }
        if let Some(name) = &pass.depth {
            let target = self.target_named(name, "depth")?;
            let is_depth = target.is_none_or(|target| target.format == TargetFormat::Depth);
            require(is_depth, "depth", &format!("`{name}` needs `format = \"depth\"` to hold depth"))?;
            targets.push((name, target));
        }
        if targets.is_empty() {
            targets.push((SCREEN, None));
        }
        for (name, target) in targets {
            let kind = target.map_or(TargetKind::D2, |target| target.kind);
            let has_levels = target.is_some_and(|target| target.levels != Levels::Count(1) && target.samples == 1);
            for each in &pass.each {
                let (has, needs) = match each {
                    Each::Face => (kind == TargetKind::Cube, "`kind = \"cube\"`"),
                    Each::Layer => (kind == TargetKind::Array, "`kind = \"array\"`"),
                    Each::Level => (has_levels || pass.depth.as_deref() == Some(name), "`levels`, and one sample,"),
                };
                let is_shared_depth = pass.depth.as_deref() == Some(name) && pass.color_targets().flatten().count() > 0;
                let message = format!("`{name}` needs {needs} to be drawn {0} by {0}", each.word());
                require(has || is_shared_depth, "each", &message)?;
            }
        }
        Ok(())
    }

    fn validate_pass(&self, pass: &Pass, resolver: &Resolver) -> Outcome {
        self.validate_attachments(pass)?;
        if pass.fullscreen.is_some() {
            require(pass.objects.is_none(), "objects", "a `fullscreen` pass draws no objects")?;
            require(pass.shader.is_none(), "shader", "a `fullscreen` pass has that file as its only shader")?;
        }
        require(pass.common.is_none() || pass.fullscreen.is_some(), "common", "this goes with `fullscreen`")?;
        for name in pass.objects.iter().flatten() {
            resolver.objects(name).map_err(|error| Fault::from(error).under("objects"))?;
        }
        if let Some(own) = &pass.camera {
            camera(own, resolver).map_err(|fault| fault.under("camera"))?;
        }
        within(limits::PASS_RUNS, pass.repeat as usize, "repeat")?;
        state(&pass.state)
    }

    pub(super) fn validate_passes(&self) -> Outcome {
        within(limits::PASSES, self.passes.len(), &format!("pass.{}", limits::PASSES.most))?;
        within(limits::TARGETS, self.targets.len(), "target")?;
        for (name, each) in &self.targets {
            target(name, each).map_err(|fault| fault.under(name).under("target"))?;
        }
        let resolver = Resolver::new(self);
        for (index, pass) in self.passes.iter().enumerate() {
            let is_taken = pass.name.is_some() && self.passes[..index].iter().any(|earlier| earlier.name == pass.name);
            let checked = require(!is_taken, "name", "an earlier pass has that name");
            checked.and(self.validate_pass(pass, &resolver)).map_err(|fault| fault.under(index).under("pass"))?;
        }
        for (holder, uniforms) in self.uniform_tables() {
            for (name, uniform) in uniforms.iter() {
                if let Uniform::Texture(texture) = uniform {
                    self.validate_texture(texture).map_err(|fault| fault.under(name).under(holder.path()))?;
                }
            }
        }
        for (index, unit) in self.settings.texture_units.iter().enumerate() {
            self.validate_texture(&unit.texture).map_err(|fault| fault.under(index).under("texture_units"))?;
        }
        for (object, each) in self.objects.iter().enumerate() {
            for (index, unit) in each.texture_units.iter().enumerate() {
                let under = |fault: Fault| fault.under(format!("object.{object}.texture_units.{index}"));
                self.validate_texture(&unit.texture).map_err(under)?;
            }
        }
        Ok(())
    }
}
