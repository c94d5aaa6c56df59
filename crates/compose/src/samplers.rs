//! Gives each sampler its texture: by its name, or else by its unit.

use crate::built_in::BuiltIn;
use crate::fullscreen::keyboard_texture;
use crate::quantity::Quantity;
use crate::targets::Targets;
use crate::uniforms::{Given, Writer};
use shadelab_assets::{Assets, Content, TextureRequest};
use shadelab_base::{Error, Result};
use shadelab_frame::{Binding, Encoding, Format, Sampling, TextureSource, Wrap};
use shadelab_glsl::Sampler;
use shadelab_glsl::spirv::SamplerKind;
use shadelab_scene::{Filter, KEYBOARD, Texture, Uniform, Unit};
use std::sync::Arc;

/// What a sampler reads.
pub(crate) enum Found<'a> {
    Uniform(Given<'a>, &'a Texture),
    /// At that index among the object's units or the scene's.
    Unit {
        texture: &'a Texture,
        index: usize,
        is_own: bool,
    },
    /// A map of the material, and its key.
    Map(&'a Content, &'static str),
    Noise(u32),
}

fn sampling(texture: &Texture, kind: SamplerKind) -> Sampling {
    Sampling {
        linear: texture.filter() != Filter::Nearest,
        mipmaps: texture.mipmaps && texture.filter() == Filter::Trilinear,
        wrap: if kind == SamplerKind::Cube { Wrap::Clamp } else { texture.wrap() },
        border: texture.border.unwrap_or_default().0,
        snaps: false,
    }
}

fn of_target(sampler: &Sampler, texture: &Texture, index: usize, targets: &Targets) -> Result<Binding> {
    let target = &targets.all[index];
    let needs = match sampler.kind {
        SamplerKind::D2Multisample if target.samples == 1 || target.kind != SamplerKind::D2 => {
            "a 2d target with `samples = 4`"
        }
        SamplerKind::D2 if target.kind != sampler.kind => "a target with `kind = \"2d\"`",
        SamplerKind::Cube if target.kind != sampler.kind => "a target with `kind = \"cube\"`",
        SamplerKind::D2Array if target.kind != sampler.kind => "a target with `kind = \"array\"`",
        SamplerKind::D1 | SamplerKind::D3 => "a `texture`",
        _ if sampler.is_shadow && target.format != Format::DEPTH => "a target with `format = \"depth\"`",
        _ => {
            let mut sampling = sampling(texture, sampler.kind);
            sampling.mipmaps = texture.mipmaps && target.levels > 1;
            sampling.snaps = matches!(target.format.encoding, Encoding::Half | Encoding::Float);
            if target.format.channels < 4 {
                sampling.border[3] = 1.0;
            }
            return Ok(Binding { source: TextureSource::Target(index), sampling });
        }
    };
    let declared = format!("`{}`, as declared at {},", sampler.name, sampler.place);
    Err(Error::input(format!("the sampler {declared} takes {needs}, which `{}` is not", target.name)))
}

impl<'w> Writer<'w, '_> {
    fn map(&self, sampler: &Sampler, is_specular: bool) -> Option<Found<'w>> {
        let (map, key) = match is_specular {
            true => (&self.placed.specular_map, "material.specular_map"),
            false => (&self.placed.diffuse_map, "material.diffuse_map"),
        };
        map.as_ref().filter(|_| sampler.kind == SamplerKind::D2).map(|map| Found::Map(map, key))
    }

    /// The material's map that a sampler gets by its name. These are ours, and those that tutorials use.
    fn map_by_name(&self, sampler: &'w Sampler) -> Option<Found<'w>> {
        let (holder, member) = sampler.name.rsplit_once('.').unwrap_or(("", &sampler.name));
        let is_bound =
            || self.moment.given(self.placed, holder).is_some_and(|given| matches!(given.uniform, Uniform::Bind(_)));
        match member {
            "u_diffuse_map" | "texture_diffuse1" => self.map(sampler, false),
            "u_specular_map" | "texture_specular1" => self.map(sampler, true),
            _ if member.starts_with("diffuse") && is_bound() => self.map(sampler, false),
            _ if member.starts_with("specular") && is_bound() => self.map(sampler, true),
            _ => None,
        }
    }

    fn on_unit(&self, sampler: &Sampler, number: u32) -> Option<Found<'w>> {
        let find = |units: &'w [Unit], is_own: bool| {
            let index = units.iter().rposition(|unit| unit.unit == number && sampler.kind == unit.kind.into())?;
            Some(Found::Unit { texture: &units[index].texture, index, is_own })
        };
        let scene = &self.moment.world.scene.settings.texture_units;
        find(&self.placed.object.texture_units, true).or_else(|| find(scene, false))
    }

    /// A sampler with no unit of its own reads unit 0. glman has noise under two names, and on units 2 and 3.
    fn by_unit(&self, sampler: &Sampler, unit: Option<u32>) -> Option<Found<'w>> {
        let [flat, solid] = self.moment.world.scene.settings.noise_size;
        let noise = |name: &str, own_unit: u32, side: u32| {
            (sampler.name == name || (self.is_lenient && unit == Some(own_unit))).then_some(Found::Noise(side))
        };
        let noise = match sampler.kind {
            SamplerKind::D2 => noise("Noise2", 2, flat),
            SamplerKind::D3 => noise("Noise3", 3, solid),
            _ => None,
        };
        match unit {
            Some(unit) => self.on_unit(sampler, unit).or(noise),
            None => noise.or_else(|| self.on_unit(sampler, 0)),
        }
    }

    pub fn find(&self, sampler: &'w Sampler) -> Result<Option<Found<'w>>> {
        let Some(given) = self.moment.given(self.placed, &sampler.name) else {
            return Ok(self.map_by_name(sampler).or_else(|| self.by_unit(sampler, sampler.binding)));
        };
        let found = match given.uniform {
            Uniform::Texture(texture) => Some(Found::Uniform(given, texture)),
            Uniform::Bind(binding) if binding.bind.ends_with("_map") => {
                return Ok(self.map(sampler, binding.bind.ends_with("specular_map")));
            }
            Uniform::Bind(_) => None,
            Uniform::Numbers { values, .. } => {
                values.first().and_then(|&unit| self.by_unit(sampler, Some(unit as u32)))
            }
        };
        if found.is_none() && !self.is_lenient {
            let advice = "give it { texture = \"file\" } or { target = \"name\" }";
            let place = self.moment.world.scene.place(&given.path());
            return Err(Error::input(format!("`{}` is a sampler; {advice}", sampler.name)).at(place));
        }
        Ok(found)
    }

    fn samplers(&self) -> &'w [Sampler] {
        &self.plan.program.interface.samplers
    }

    /// Each uniform that holds a texture's size, and that texture's sampler, by their indices.
    fn measured(&self) -> impl Iterator<Item = (usize, usize)> {
        self.plan.built_in.iter().filter_map(|&(uniform, built_in)| match built_in {
            BuiltIn::TextureSize(sampler) => Some((uniform, sampler)),
            _ => None,
        })
    }

    /// The size of a sampler that has no texture stays 0.
    pub fn write_texture_sizes(
        &self,
        textures: &[Binding],
        targets: &Targets,
        blocks: &mut [Arc<[u32]>],
    ) -> Result<()> {
        for (uniform, index) in self.measured() {
            let uniform = &self.plan.program.interface.uniforms[uniform];
            let sampler = &self.samplers()[index];
            let [width, height, depth] = match &textures[index].source {
                TextureSource::Loaded(texture) => texture.levels[0].size,
                &TextureSource::Target(target) => [targets.all[target].size[0], targets.all[target].size[1], 1],
            };
            let size = [width, height, if sampler.kind == SamplerKind::D3 { depth } else { 1 }];
            if self.find(sampler)?.is_some() && self.moment.given(self.placed, &uniform.name).is_none() {
                let size = Quantity::elastic(&size.map(|side| side as f32));
                size.write(uniform, Arc::make_mut(&mut blocks[uniform.block]))?;
            }
        }
        Ok(())
    }

    pub fn texture(&self, sampler: &'w Sampler, targets: &Targets, assets: &mut Assets) -> Result<Binding> {
        let scene = self.moment.world.scene;
        let is_measured = || self.measured().any(|(_, index)| self.samplers()[index].name == sampler.name);
        let found = if sampler.used || is_measured() { self.find(sampler)? } else { None };
        let mut load = |content: Content, sampling: Sampling, texture: Option<&Texture>| {
            let request = TextureRequest {
                content,
                kind: sampler.kind,
                mipmaps: sampling.mipmaps,
                srgb: texture.is_some_and(|texture| texture.srgb),
                flip: texture.is_some_and(|texture| texture.flip),
                is_depth: sampler.is_shadow,
            };
            Ok(Binding { source: TextureSource::Loaded(assets.texture(&request, &scene.origin)?), sampling })
        };
        let binding = match &found {
            Some(Found::Uniform(_, texture) | Found::Unit { texture, .. }) => match &texture.texture {
                Some(_) if texture.files() == [KEYBOARD] && sampler.kind == SamplerKind::D2 => Ok(Binding {
                    source: TextureSource::Loaded(Arc::new(keyboard_texture(&scene.live.keyboard))),
                    sampling: sampling(texture, sampler.kind),
                }),
                Some(texels) => load(Content::Given(texels.clone()), sampling(texture, sampler.kind), Some(texture)),
                None => {
                    of_target(sampler, texture, targets.index(texture.target.as_deref().unwrap_or_default()), targets)
                }
            },
            Some(Found::Map(content, _)) => load((*content).clone(), Sampling::SMOOTH, None),
            Some(Found::Noise(side)) => load(Content::Noise(*side), Sampling::PLAIN, None),
            None => load(Content::Unset, Sampling::PLAIN, None),
        };
        let path = || match found {
            Some(Found::Uniform(given, _)) => given.path(),
            Some(Found::Unit { index, is_own: true, .. }) => self.placed.path(&format!("texture_units.{index}")),
            Some(Found::Unit { index, .. }) => format!("texture_units.{index}"),
            Some(Found::Map(_, key)) => self.placed.path(key),
            Some(Found::Noise(_)) | None => String::new(),
        };
        binding.map_err(|error| error.at(scene.place(&path())))
    }
}
