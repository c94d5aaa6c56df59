//! An object at a time, with the material that one of its parts ends up with.

use crate::world::Moment;
use glam::{Mat4, Vec3};
use shadelab_assets::{Content, Surface};
use shadelab_frame::{Channel, Mesh, Topology};
use shadelab_scene::{Color, Colors, Diffuse, Object, Shading, Texels, Tint};

/// Ambient colour as a share of diffuse, where a file has none. The default material has the same.
const AMBIENT_SHARE: f32 = 0.25;

#[derive(Clone)]
pub(crate) struct Placed<'a> {
    pub object: &'a Object,
    /// None for what is not among the scene's objects, such as a light's marker.
    pub index: Option<usize>,
    pub world_from_model: Mat4,
    pub colors: Colors,
    pub diffuse_map: Option<Content>,
    pub specular_map: Option<Content>,
    pub tint: Vec3,
    tint_from_vertex: bool,
    pub opacity: f32,
    pub translucent: bool,
    unlit: bool,
}

impl<'a> Placed<'a> {
    pub fn new(object: &'a Object, index: Option<usize>, time: f64) -> Self {
        let colors = object.material.colors.clone();
        let map = |name: &Option<String>| name.clone().map(|name| Content::Given(Texels::Files(vec![name])));
        Self {
            object,
            index,
            world_from_model: object.world_from_model(time),
            diffuse_map: map(&colors.diffuse_map),
            specular_map: map(&colors.specular_map),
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
            let map = |map: &Option<_>| map.clone().filter(|_| mesh.has(Channel::Uv)).map(Content::Picture);
            part.diffuse_map = map(&own.diffuse_map);
            part.specular_map = map(&own.specular_map);
            // An exporter that has a map may leave the colour out or black, though the one multiplies the other.
            let diffuse = match part.diffuse_map {
                Some(_) => own.diffuse.filter(|&color| color != Vec3::ZERO).or(Some(Vec3::ONE)),
                None => own.diffuse,
            };
            colors.diffuse = diffuse.map_or(colors.diffuse, |color| Diffuse::Color(Color(color)));
            // Blender writes white for every material, which would wash its colour out.
            let ambient = own.ambient.filter(|&color| color != Vec3::ONE);
            colors.ambient = ambient.or(diffuse.map(|color| color * AMBIENT_SHARE)).map_or(colors.ambient, Color);
            colors.specular = own.specular.map_or(colors.specular, Color);
            colors.shininess = own.shininess.unwrap_or(colors.shininess);
            part.unlit |= own.unlit;
            part.opacity = own.opacity;
            part.translucent = own.blends || own.opacity < 1.0;
        }
        part
    }

    pub fn view_from_model(&self, moment: &Moment) -> Mat4 {
        moment.matrices.view_from_world * self.world_from_model
    }

    /// The path of one of its keys.
    pub fn path(&self, key: &str) -> String {
        self.index.map_or(String::new(), |index| format!("object.{index}.{key}"))
    }

    pub fn surface(&self, mesh: &Mesh, shading: Shading, blends: bool) -> Surface {
        let has_normals = mesh.has(Channel::Normal) || mesh.topology == Topology::Triangles;
        Surface {
            // Lines and points mostly have no normals to light. Flat shading is only a matter of the mesh.
            shading: match shading {
                _ if self.unlit || !has_normals => Shading::Unlit,
                Shading::Flat => Shading::Phong,
                other => other,
            },
            two_sided: self.object.two_sided && mesh.topology == Topology::Triangles,
            diffuse_from_vertex: self.colors.diffuse == Diffuse::Vertex,
            diffuse_from_normal: self.colors.diffuse == Diffuse::Normal,
            tint_from_vertex: self.tint_from_vertex,
            diffuse_map: self.diffuse_map.is_some(),
            specular_map: self.specular_map.is_some(),
            translucent: blends,
        }
    }
}
