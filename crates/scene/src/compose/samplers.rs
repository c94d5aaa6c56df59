//! Gives each sampler its texture: by name in a TOML scene, by unit in a GLIB one.

use super::{Moment, Placed};
use crate::assets::TextureSource;
use crate::{Assets, Slot, Uniform};
use shadelab_base::{Error, Place, Result};
use shadelab_frame::Binding;
use shadelab_glsl::Sampler;
use shadelab_glsl::spirv::SamplerKind;

impl Moment<'_> {
    /// What a sampler reads, with the path of the setting that says so; none if nothing does.
    pub(super) fn slot(&self, sampler: &Sampler, placed: &Placed) -> Result<Option<(Slot, String)>> {
        let (scene, name) = (self.scene, sampler.name.as_str());
        let own = placed
            .object
            .uniforms
            .get(name)
            .map(|uniform| (uniform, format!("object.{}.uniforms.{name}", placed.index)));
        let given = own.or_else(|| Some((scene.uniforms.get(name)?, format!("uniforms.{name}"))));
        let texture = |source, path| Ok(Some((Slot::Texture(source, None), path)));
        let map = |index: usize| {
            let path = format!("object.{}.material.{}", placed.index, ["diffuse_map", "specular_map"][index]);
            placed.maps[index]
                .clone()
                .filter(|_| sampler.kind == SamplerKind::Flat)
                .map_or(Ok(None), |source| texture(source, path))
        };
        // A struct that is bound to a material gets its maps too, under the names that tutorials use.
        let (holder, member) = name.rsplit_once('.').unwrap_or_default();
        let is_bound =
            matches!(placed.object.uniforms.get(holder).or(scene.uniforms.get(holder)), Some(Uniform::Bind(_)));
        match (given, scene.glman.as_ref().zip(placed.object.glman.as_ref())) {
            (Some((Uniform::Texture(file), path)), _) => {
                texture(TextureSource::Files(sampler.kind, file.texture.clone(), file.sampling()), path)
            }
            (given, Some((glman, state))) => {
                let noise = [("Noise2", 2, SamplerKind::Flat), ("Noise3", 3, SamplerKind::Volume)]
                    .into_iter()
                    .zip(glman.noise)
                    .find(|((.., kind), _)| *kind == sampler.kind);
                let is_noise = noise.is_some_and(|((noise, ..), _)| noise == name);
                let unit = if let Some((Uniform::Numbers { values, .. }, _)) = given {
                    Some(values[0] as u32)
                } else {
                    sampler.binding
                };
                let loaded =
                    state.units.iter().rfind(|(known, kind, _)| *known == unit.unwrap_or(0) && *kind == sampler.kind);
                match (loaded, noise) {
                    (Some((.., slot)), _) if unit.is_some() || !is_noise => Ok(Some((slot.clone(), String::new()))),
                    (_, Some(((_, own_unit, kind), side))) if is_noise || unit == Some(own_unit) => {
                        texture(TextureSource::Noise(kind, side), String::new())
                    }
                    _ => Ok(None),
                }
            }
            (Some((Uniform::Bind(bound), _)), _) if bound.ends_with("_map") => {
                map(usize::from(bound.ends_with("specular_map")))
            }
            (Some((_, path)), _) => {
                Err(Error::input(format!("`{name}` is a sampler; give it {{ texture = \"file\" }}"))
                    .at(scene.place(&path)))
            }
            _ if name == "u_diffuse_map" || (is_bound && member.starts_with("diffuse")) => map(0),
            _ if name == "u_specular_map" || (is_bound && member.starts_with("specular")) => map(1),
            _ => Ok(None),
        }
    }

    pub(super) fn texture(&self, sampler: &Sampler, placed: &Placed, assets: &mut Assets) -> Result<Binding> {
        let slot = if sampler.used { self.slot(sampler, placed)? } else { None };
        match slot.unwrap_or((Slot::Texture(TextureSource::Unset(sampler.kind), None), String::new())) {
            (Slot::Target(target), _) => Ok(Binding::Target(target)),
            (Slot::Texture(source, offset), path) => {
                let place = || -> Place {
                    offset.map_or_else(|| self.scene.place(&path), |offset| self.scene.origin.at(offset))
                };
                assets.texture(&source, &self.scene.origin).map(Binding::Texture).map_err(|error| error.at(place()))
            }
        }
    }
}
