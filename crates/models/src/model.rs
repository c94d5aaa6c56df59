//! A model file's contents, in terms that no format owns. Pictures are named and not decoded, and what a
//! material leaves out stays `None`, because caching and defaults are the scene's business.

use crate::{Normals, obj};
use glam::Vec3;
use shadelab_base::{Error, Place, Result, files, limits, unknown};
use shadelab_frame::Mesh;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The extensions, in lower case, of the files that [`Model::parse`] reads.
pub const EXTENSIONS: &[&str] = &["obj"];

/// A file can have a fault on every line; past this many, more warnings would only bury the first.
const MOST_WARNINGS: usize = 20;

/// What a model file holds.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// One for each material and topology: triangles, then lines, then points, each in order of first use.
    pub parts: Vec<Part>,
    pub warnings: Vec<Error>,
    /// The other files that were read or looked for.
    pub files: Vec<PathBuf>,
}

/// What one draw call can draw.
#[derive(Clone, Debug)]
pub struct Part {
    /// Holds only the vertices that it uses. Triangles always have unit normals.
    pub mesh: Mesh,
    pub material: Option<Surface>,
}

/// A material, as far as the file gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub ambient: Option<Vec3>,
    pub diffuse: Option<Vec3>,
    pub specular: Option<Vec3>,
    pub shininess: Option<f32>,
    /// From 0 (invisible) to 1 (opaque).
    pub opacity: f32,
    pub diffuse_map: Option<Picture>,
    pub specular_map: Option<Picture>,
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            ambient: None,
            diffuse: None,
            specular: None,
            shininess: None,
            opacity: 1.0,
            diffuse_map: None,
            specular_map: None,
        }
    }
}

/// A picture that is still to be decoded.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Picture {
    File(PathBuf),
    Embedded(Arc<[u8]>),
}

/// How to read a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ReadOptions {
    /// Normals to compute in place of the file's. Left out: the file's, else its smoothing groups, else smooth
    /// except across edges sharper than 40 degrees.
    pub normals: Option<Normals>,
    /// Whether to read materials. Without them no other file is opened, and there is one part per topology.
    pub materials: bool,
}

impl Model {
    /// Reads `bytes`, the contents of the file at `path`, in the format that its extension names.
    pub fn parse(path: &Path, bytes: &[u8], options: ReadOptions) -> Result<Model> {
        let read = || {
            limits::FILE_BYTES.check(bytes.len())?;
            let model = match files::extension(path).as_str() {
                "obj" => obj::read(path, bytes, options)?,
                other => return Err(Error::input(unknown("model format", other, EXTENSIONS))),
            };
            if model.parts.is_empty() { Err(Error::input("the model has no geometry")) } else { Ok(model) }
        };
        read().map_err(|error| error.at(Place::file(path.display())))
    }

    /// Centres the box round all parts on the origin, and scales its longest side to 2.
    pub fn fit(&mut self) {
        let boxes = self.parts.iter().map(|part| part.mesh.bounds());
        let Some(bounds) = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else { return };
        // The side of a huge model, and the scale of a tiny one, can be past the range of an f32.
        let [low, high] = bounds.map(Vec3::as_dvec3);
        let (centre, side) = ((low + high) / 2.0, (high - low).max_element());
        let scale = if side > 0.0 { 2.0 / side } else { 1.0 };
        for position in self.parts.iter_mut().flat_map(|part| &mut part.mesh.positions) {
            *position = ((position.as_dvec3() - centre) * scale).as_vec3();
        }
    }

    /// Adds a warning if there is room. It is made only then, since finding its line takes a pass over the file.
    pub(crate) fn warn(&mut self, warning: impl FnOnce() -> Error) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(warning());
        }
    }
}
