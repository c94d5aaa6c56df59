//! Reads a model in any format.

use crate::model::{Input, Model, Part, Surface, centre_and_side};
use crate::normals::Normals;
use crate::{gltf, obj, ply, stl};
use glam::DVec3;
use shadelab_base::{Error, Place, Result, files, limits, unknown};
use std::path::Path;

/// The extensions, in lower case, of the files that [`Model::parse`] reads.
pub const EXTENSIONS: &[&str] = &["obj", "stl", "ply", "gltf", "glb"];

/// A model this many times its own size from the origin has lost a third of an `f32`'s digits.
const FAR: f64 = 256.0;
/// Each reading finds the model's place to an `f32`'s precision, so two more use up an `f64`'s.
const MOST_REREADINGS: usize = 2;

/// How to read a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ReadOptions {
    /// Normals to compute in place of the file's. Left out: the file's, else its smoothing groups, else smooth
    /// except across edges sharper than 40 degrees.
    pub normals: Option<Normals>,
    /// Whether to read materials. Without them there is one part per topology, and no warning of libraries or pictures.
    pub materials: bool,
}

impl Model {
    /// Reads `bytes`, the contents of the file at `path`, in the format that its extension names.
    pub fn parse(path: &Path, bytes: &[u8], options: ReadOptions) -> Result<Model> {
        Self::read(path, bytes, options).map_err(|error| error.at(Place::file(path.display())))
    }

    fn read(path: &Path, bytes: &[u8], options: ReadOptions) -> Result<Model> {
        limits::FILE_BYTES.check(bytes.len())?;
        let read = match files::extension(path).as_str() {
            "obj" => obj::read,
            "stl" => stl::read,
            "ply" => ply::read,
            "gltf" | "glb" => gltf::read,
            other => return Err(Error::input(unknown("model format", other, EXTENSIONS))),
        };
        // Reading a far model again spares all others from being held as `f64`.
        let mut input = Input { path, bytes, materials: options.materials, origin: DVec3::ZERO };
        let mut rereadings = 0;
        let (mut model, soup) = loop {
            let mut model = Model::default();
            let soup = read(input, &mut model)?;
            match centre_and_side([&soup.values.positions]) {
                Some((centre, side)) if centre.abs().max_element() > FAR * side && rereadings < MOST_REREADINGS => {
                    input.origin += centre;
                    rereadings += 1;
                }
                _ => break (model, soup),
            }
        };
        model.warnings = model.warnings.into_iter().map(|warning| warning.at(Place::file(path.display()))).collect();
        model.parts = soup.into_parts(options.normals)?;
        model.files.sort();
        model.files.dedup();
        model.check_materials(path);
        if rereadings > 0 {
            for Part { mesh, .. } in &mut model.parts {
                let far =
                    mesh.positions.iter().map(|position| (position.as_dvec3() + input.origin).as_vec3()).collect();
                model.nearby.push(std::mem::replace(&mut mesh.positions, far));
            }
        }
        if !model.parts.is_empty() {
            return Ok(model);
        }
        // What was left out may be all that there was.
        Err(match model.warnings.first() {
            Some(warning) => warning.clone().within("the model has no geometry"),
            None => Error::input("the model has no geometry"),
        })
    }

    /// Warns of materials that will not look as their file says.
    fn check_materials(&mut self, path: &Path) {
        let has_map = |surface: &Surface| surface.diffuse_map.is_some() || surface.specular_map.is_some();
        let loses_map = |part: &Part| part.mesh.uvs.is_empty() && part.material.as_ref().is_some_and(has_map);
        let is_invisible = |part: &Part| part.material.as_ref().is_some_and(|surface| surface.opacity == 0.0);
        let mut messages = Vec::new();
        if self.parts.iter().any(loses_map) {
            messages.push("a material has a map, but its mesh has no texture coordinates; the map is left out");
        }
        if !self.parts.is_empty() && self.parts.iter().all(is_invisible) {
            messages.push("the model is invisible: all its materials are fully transparent, as `d 0` makes them");
        }
        self.warnings.extend(messages.into_iter().map(|message| Error::input(message).at(Place::file(path.display()))));
    }
}
