//! glTF's physically based materials as Phong ones. `docs/models.md` gives the same mapping.

use super::buffers::{Buffers, Target};
use super::document::{Map, Material, item};
use crate::{Model, Picture, Surface, companions};
use glam::{DAffine2, DVec2, Vec3, Vec4};
use rustc_hash::FxHashMap;
use shadelab_base::{Error, Place, Result};
use std::path::Path;

/// The highlight of a smooth surface that is not metal: 4% of the light, as displayed.
const PLAIN_HIGHLIGHT: f32 = 0.22;

/// glTF's colours are linear, while the lighting here works on colours as they are displayed, in sRGB.
pub fn displayed(linear: Vec3) -> Vec3 {
    linear.map(|part| match part {
        1.0.. => 1.0,
        0.003_130_8.. => 1.055 * libm::powf(part, 1.0 / 2.4) - 0.055,
        _ => 12.92 * part.max(0.0),
    })
}

/// Which set of texture coordinates a material uses, and their transform.
pub fn texture_coordinates(material: Option<&Material>) -> (usize, DAffine2) {
    let Some(map) = material.and_then(|material| base(material).1) else { return (0, DAffine2::IDENTITY) };
    let transform = &map.extensions.transform;
    let scale = transform.scale.map_or(DVec2::ONE, DVec2::from);
    (
        transform.tex_coord.unwrap_or(map.tex_coord),
        DAffine2::from_scale_angle_translation(scale, -transform.rotation, transform.offset.into()),
    )
}

/// The base colour and its map.
fn base(material: &Material) -> (Vec4, Option<&Map>) {
    let metal = &material.pbr_metallic_roughness;
    let (color, map) = match &material.extensions.specular_glossiness {
        Some(glossy) => (glossy.diffuse_factor, &glossy.diffuse_texture),
        None => (metal.base_color_factor, &metal.base_color_texture),
    };
    (color.map_or(Vec4::ONE, Vec4::from), map.as_ref())
}

/// Makes surfaces, and finds each picture once.
pub struct Materials<'a> {
    buffers: &'a Buffers<'a>,
    path: &'a Path,
    pictures: FxHashMap<usize, Option<Picture>>,
    /// Pictures are copied out of the buffers, and ones that overlap could fill memory.
    bytes_to_copy: usize,
}

impl<'a> Materials<'a> {
    pub fn new(buffers: &'a Buffers, path: &'a Path) -> Self {
        Self { buffers, path, pictures: FxHashMap::default(), bytes_to_copy: 4 * buffers.bytes }
    }

    pub fn surface(&mut self, material: &Material, model: &mut Model) -> Result<Surface> {
        let fraction = |factor: Option<f32>| factor.unwrap_or(1.0).clamp(0.0, 1.0);
        let (base, map) = base(material);
        let metal = &material.pbr_metallic_roughness;
        let color = displayed(base.truncate());
        let alpha = base.w.clamp(0.0, 1.0);
        let glossy = &material.extensions.specular_glossiness;
        let (highlight, roughness) = match glossy {
            Some(glossy) => (
                glossy.specular_factor.map_or(Vec3::ONE, |color| displayed(color.into())),
                1.0 - fraction(glossy.glossiness_factor),
            ),
            None => (
                Vec3::splat(PLAIN_HIGHLIGHT).lerp(color, fraction(metal.metallic_factor)),
                fraction(metal.roughness_factor),
            ),
        };
        let diffuse_map = self.picture(map, model)?;
        let (opacity, blends) = match material.alpha_mode.as_str() {
            "BLEND" => (alpha, diffuse_map.is_some()),
            "MASK" => (f32::from(alpha >= material.alpha_cutoff.unwrap_or(0.5)), diffuse_map.is_some()),
            _ => (1.0, false),
        };
        Ok(Surface {
            ambient: None,
            diffuse: Some(color),
            specular: Some(highlight * (1.0 - roughness)),
            shininess: Some((0.5 / (roughness * roughness * roughness * roughness)).clamp(2.0, 256.0)),
            opacity,
            blends,
            unlit: material.extensions.unlit.is_some(),
            diffuse_map,
            specular_map: self
                .picture(glossy.as_ref().and_then(|glossy| glossy.specular_glossiness_texture.as_ref()), model)?,
        })
    }

    /// A picture that cannot be had is only a warning.
    fn picture(&mut self, map: Option<&Map>, model: &mut Model) -> Result<Option<Picture>> {
        let texture = map.map(|map| item(&self.buffers.document.textures, map.index, "texture")).transpose()?;
        let Some(image) = texture.and_then(|texture| texture.source) else { return Ok(None) };
        if !self.pictures.contains_key(&image) {
            let picture = self.load(image, model).unwrap_or_else(|error| {
                let error = error.within(format!("image {image}"));
                model.warn(|| companions::missing(error, companions::NO_TEXTURE, Place::file(self.path.display())));
                None
            });
            self.pictures.insert(image, picture);
        }
        Ok(self.pictures[&image].clone())
    }

    fn load(&mut self, image: usize, model: &mut Model) -> Result<Option<Picture>> {
        let image = item(&self.buffers.document.images, image, "image")?;
        match (image.buffer_view, &image.uri) {
            (Some(view), _) => {
                let (bytes, _) = self.buffers.view(view)?;
                let left = self.bytes_to_copy.checked_sub(bytes.len());
                self.bytes_to_copy = left.ok_or_else(|| Error::input("too many images share their bytes"))?;
                Ok(Some(Picture::Embedded(bytes.into())))
            }
            (None, Some(uri)) => Ok(match Target::of(self.path, uri)? {
                Target::Data(bytes) => Some(Picture::Embedded(bytes.into())),
                Target::File(name) => companions::picture(self.path, &name, model, || Place::file(self.path.display())),
            }),
            (None, None) => Err(Error::input("it has neither a URI nor a buffer view")),
        }
    }
}
