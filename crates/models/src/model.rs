//! A model file's contents, in terms that no format owns. Pictures are named and not decoded, and what a
//! material leaves out stays `None`, because caching and defaults are the scene's business.

use crate::scanner::Source;
use glam::{DVec3, Vec3};
use rayon::prelude::*;
use shadelab_base::Error;
use shadelab_frame::Mesh;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file can have a fault on every line; past this many, more warnings would only bury the first.
const MOST_WARNINGS: usize = 20;

/// What a model file holds.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// One for each material and topology: triangles, then lines, then points, each in order of first use.
    pub parts: Vec<Part>,
    pub warnings: Vec<Error>,
    /// The other files that it names, whether or not they exist or were read.
    pub files: Vec<PathBuf>,
    /// Empty, unless the model is so far from the origin that its positions have lost detail. Then these are each
    /// part's positions from a point nearby, for [`Model::fit`].
    pub nearby: Vec<Vec<Vec3>>,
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
    /// Whether it blends even at full opacity, by the alpha of its diffuse map.
    pub blends: bool,
    /// Whether it shows its diffuse colour whatever the lights.
    pub unlit: bool,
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
            blends: false,
            unlit: false,
            diffuse_map: None,
            specular_map: None,
        }
    }
}

/// A picture that is still to be decoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Picture {
    File(PathBuf),
    Embedded(Arc<[u8]>),
}

/// A picture is looked up on every frame, so only the start of an embedded one is hashed.
impl Hash for Picture {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::File(path) => path.hash(state),
            Self::Embedded(bytes) => (bytes.len(), &bytes[..bytes.len().min(1024)]).hash(state),
        }
    }
}

/// What a format's reader is given.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub path: &'a Path,
    pub bytes: &'a [u8],
    pub materials: bool,
    /// What to take from each position before it is rounded to `f32`.
    pub origin: DVec3,
}

impl Model {
    /// Centres the box round all parts on the origin, and scales its longest side to 2.
    pub fn fit(&mut self) {
        for (part, nearby) in self.parts.iter_mut().zip(self.nearby.drain(..)) {
            part.mesh.positions = nearby;
        }
        let Some((centre, side)) = centre_and_side(self.parts.iter().map(|part| &part.mesh.positions)) else { return };
        let scale = if side > 0.0 { 2.0 / side } else { 1.0 };
        for part in &mut self.parts {
            let positions = part.mesh.positions.par_iter_mut().with_min_len(1 << 14);
            positions.for_each(|position| *position = ((position.as_dvec3() - centre) * scale).as_vec3());
        }
    }

    /// Adds a warning if there is room. It is made only then, since finding its line takes a pass over the file.
    pub(crate) fn warn(&mut self, warning: impl FnOnce() -> Error) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(warning());
        }
    }

    /// Warns of a line, unless an earlier line has had the same warning.
    pub(crate) fn warn_once(&mut self, message: &str, source: Source, offset: usize) {
        if self.warnings.iter().all(|given| given.message() != message) {
            self.warn(|| Error::input(message).at(source.place(offset)));
        }
    }
}

/// The centre and the longest side of the box round the finite points. The side can be past the range of an `f32`.
pub(crate) fn centre_and_side<'a>(lists: impl IntoIterator<Item = &'a Vec<Vec3>>) -> Option<(DVec3, f64)> {
    let boxes = lists.into_iter().flatten().filter(|point| point.is_finite()).map(|&point| [point; 2]);
    let [low, high] = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?.map(Vec3::as_dvec3);
    Some(((low + high) / 2.0, (high - low).max_element()))
}
