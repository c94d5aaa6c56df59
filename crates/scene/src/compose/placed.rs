//! An object at a time, with the material that one of its parts ends up with.

use crate::assets::{Surface, TextureSource};
use crate::{Color, Colors, Diffuse, Object, Shading, Tint};
use glam::{Mat4, Vec3};
use shadelab_frame::{Channel, Mesh, Sampling, Topology};
use shadelab_glsl::spirv::SamplerKind;

/// Ambient colour as a share of diffuse, where a file has none. The default material has the same.
const AMBIENT_SHARE: f32 = 0.25;

#[derive(Clone)]
pub(super) struct Placed<'a> {
    pub object: &'a Object,
    pub index: usize,
    pub world_from_model: Mat4,
    pub colors: Colors,
    /// The diffuse and the specular map.
    pub maps: [Option<TextureSource>; 2],
    pub tint: Vec3,
    tint_from_vertex: bool,
    pub opacity: f32,
    pub translucent: bool,
    unlit: bool,
}

impl<'a> Placed<'a> {
    pub fn new(object: &'a Object, index: usize, time: f64) -> Self {
        let colors = object.material.colors.clone();
        let map = |name: &Option<String>| {
            name.clone().map(|name| TextureSource::Files(SamplerKind::Flat, vec![name], Sampling::SMOOTH))
        };
        Self {
            object,
            index,
            world_from_model: object.world_from_model(time),
            maps: [map(&colors.diffuse_map), map(&colors.specular_map)],
            colors,
            tint: if let Tint::Color(color) = object.tint { color.0 } else { Vec3::ONE },
            tint_from_vertex: object.tint == Tint::Vertex,
            opacity: 1.0,
            translucent: false,
            unlit: false,
        }
    }

    /// The same, under what a mesh file says of one part.
    pub fn with_part(&self, mesh: &Mesh, own: Option<&shadelab_models::Surface>) -> Self {
        let mut part = self.clone();
        if self.object.mesh.is_some() && !self.object.material.given && mesh.has(Channel::Color) {
            // The colours are the whole of the material, or else they multiply it, as in glTF.
            part.tint_from_vertex |= self.object.tint == Tint::Color(Color::WHITE);
            part.colors.diffuse = Diffuse::Color(Color::WHITE);
            // A scan's colours were lit when it was made, and a point has no back to light as a triangle's is.
            part.unlit = mesh.topology == Topology::Points;
        }
        if let Some(own) = own {
            let colors = &mut part.colors;
            let maps = [&own.diffuse_map, &own.specular_map].map(|map| map.clone().filter(|_| mesh.has(Channel::Uv)));
            // An exporter that has a map may leave the colour out or black, though the one multiplies the other.
            let diffuse = match maps[0] {
                Some(_) => own.diffuse.filter(|&color| color != Vec3::ZERO).or(Some(Vec3::ONE)),
                None => own.diffuse,
            };
            colors.diffuse = diffuse.map_or(colors.diffuse, |color| Diffuse::Color(Color(color)));
            // Blender writes white for every material, which would wash its colour out.
            let ambient = own.ambient.filter(|&color| color != Vec3::ONE);
            colors.ambient = ambient.or(diffuse.map(|color| color * AMBIENT_SHARE)).map_or(colors.ambient, Color);
            colors.specular = own.specular.map_or(colors.specular, Color);
            colors.shininess = own.shininess.unwrap_or(colors.shininess);
            part.maps = maps.map(|map| map.map(TextureSource::Picture));
            part.unlit |= own.unlit;
            (part.opacity, part.translucent) = (own.opacity, own.blends || own.opacity < 1.0);
        }
        part
    }

    pub fn surface(&self, mesh: &Mesh, shading: Shading) -> Surface {
        Surface {
            // Lines and points mostly have no normals to light. Flat shading is only a matter of the mesh.
            shading: match shading {
                _ if self.unlit || !mesh.has(Channel::Normal) => Shading::Unlit,
                Shading::Flat => Shading::Phong,
                other => other,
            },
            two_sided: self.object.two_sided && mesh.topology == Topology::Triangles,
            diffuse_from_vertex: self.colors.diffuse == Diffuse::Vertex,
            diffuse_from_normal: self.colors.diffuse == Diffuse::Normal,
            tint_from_vertex: self.tint_from_vertex,
            diffuse_map: self.maps[0].is_some(),
            specular_map: self.maps[1].is_some(),
            translucent: self.translucent || self.object.blend,
        }
    }
}
