//! What is known about one pixel. These types are also the JSON of `shadelab explain`.

use serde::{Serialize, Serializer};
use shadelab_glsl::spirv::Scalar;
use shadelab_vm::Role;
use std::sync::Arc;

/// Why a pixel has its colour. Its `Display` is a short text; `{:#}` gives everything.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The pixel, from the top left.
    pub pixel: [u32; 2],
    /// The picture's bytes there.
    pub color: [u8; 3],
    /// The target that the pixel is in: `screen`, unless a pass was asked for.
    pub target: String,
    /// What a shader would read from that target there.
    #[serde(serialize_with = "numbers")]
    pub value: Vec<f64>,
    /// The pass that drew what is explained; none in a scene without passes.
    pub pass: Option<String>,
    /// The object that has most of the pixel; none for the background.
    pub object: Option<String>,
    /// What each light adds to that object there, if it uses the built-in lighting.
    pub lights: Vec<LightTerms>,
    /// The corners of its triangle.
    pub vertices: Vec<Vertex>,
    /// What its vertex shader did for each corner, and then its fragment shader. Where no object is seen,
    /// the last fragment that was discarded.
    pub trace: Vec<Step>,
    /// Whether the trace was too long to keep whole.
    pub truncated: bool,
    /// Every triangle that touches the pixel, in the order drawn.
    pub fragments: Vec<Fragment>,
    /// The share of the pixel, from 0 to 1, that nothing was drawn on.
    pub background_share: f32,
}

/// What became of a fragment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fate {
    /// It is seen.
    Visible,
    /// It was blended with what lay behind it.
    Blended,
    /// It failed the depth test, or something was drawn over it.
    Hidden,
    /// Its shader discarded it.
    Discarded,
    /// Its triangle faces the way that `cull` removes.
    Culled,
    /// It failed the stencil test.
    FailedStencil,
    /// It passed the tests, but writes no colour.
    Masked,
}

/// One triangle's part in the pixel.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fragment {
    /// The object's name.
    pub object: String,
    /// The index of the triangle, line or point in the object's mesh.
    pub triangle: u32,
    /// Which of the object's instances it is in; none if there is only one.
    pub instance: Option<u32>,
    /// The pass that drew it; none in a scene without passes.
    pub pass: Option<String>,
    /// What became of it.
    pub fate: Fate,
    /// Which test it failed and why, in words.
    pub reason: Option<String>,
    /// The share of the pixel's samples, from 0 to 1, in which it is seen.
    pub share: f32,
    /// The colour that its shader gave; empty if it was discarded.
    #[serde(serialize_with = "numbers")]
    pub color: Vec<f64>,
    /// `FILE:LINE` of the `discard` that ended it.
    pub discarded_at: Option<String>,
    /// Whether the explanation's lights, vertices and trace are this fragment's.
    pub explained: bool,
}

/// A corner of the triangle.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Vertex {
    /// Its index in the mesh.
    pub index: u32,
    /// How much it counts at the pixel's centre; none after a geometry shader, and for lines and points.
    pub weight: Option<f64>,
    /// Its attributes.
    pub inputs: Vec<Step>,
    /// What the vertex shader made of them.
    pub outputs: Vec<Step>,
    /// What each light adds to it, with Gouraud shading.
    pub lights: Vec<LightTerms>,
}

/// A value that a shader gave a name.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// `vertex` or `fragment`.
    pub stage: &'static str,
    /// The mesh's index of the vertex, in the vertex stage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vertex: Option<u32>,
    /// The shader's file.
    pub file: String,
    /// The line there, counted from 1; 0 in code that shadelab added.
    pub line: u32,
    /// The function that it is in.
    pub function: String,
    /// The variable, or `return`.
    pub name: String,
    /// Its components. In JSON, one that is not finite is the string `NaN`, `inf` or `-inf`.
    #[serde(serialize_with = "numbers")]
    pub value: Vec<f64>,
    /// Where it was read, if it is a texture lookup in a target.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read: Option<TargetRead>,
    /// The light that the built-in lighting was working on, as an index into the explanation's.
    #[serde(skip)]
    pub light: Option<usize>,
    #[serde(skip)]
    pub(crate) role: Role,
    #[serde(skip)]
    pub(crate) scalar: Scalar,
    #[serde(skip)]
    pub(crate) depth: usize,
    #[serde(skip)]
    pub(crate) source: Arc<str>,
}

/// The texel of a target that is nearest to where a shader read.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TargetRead {
    /// The target's name.
    pub target: String,
    /// From the top left, with faces or layers side by side: the pixel to explain in `pass`.
    pub texel: [u32; 2],
    /// The mipmap level that it is in.
    pub level: u32,
    /// The pass that last drew there; none if no earlier pass of this frame did.
    pub pass: Option<String>,
}

impl Step {
    /// The whole text of its file.
    pub fn source(&self) -> &str {
        &self.source
    }
}

/// One light's part, as the built-in lighting's own variables had it. The terms include the object's tint.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct LightTerms {
    /// The light's name.
    pub name: String,
    /// The ambient term.
    pub ambient: [f64; 3],
    /// The diffuse term.
    pub diffuse: [f64; 3],
    /// The specular term.
    pub specular: [f64; 3],
    /// The three together.
    pub sum: [f64; 3],
    /// The point that is lit, in world space.
    pub point: Option<[f64; 3]>,
    /// Those of the unit vectors N, L, V, R and H that were worked out, by their letters.
    #[serde(serialize_with = "map")]
    pub vectors: Vec<(String, [f64; 3])>,
    /// Those of `N.L`, `V.R`, `N.H`, `distance`, `attenuation` and `spot` that were worked out.
    #[serde(serialize_with = "map")]
    pub factors: Vec<(String, f64)>,
    /// Why terms are zero, in words.
    pub notes: Vec<String>,
}

fn numbers<S: Serializer>(numbers: &[f64], out: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    #[serde(untagged)]
    enum Number {
        Finite(f64),
        Other(String),
    }
    out.collect_seq(
        numbers
            .iter()
            .map(|&number| if number.is_finite() { Number::Finite(number) } else { Number::Other(number.to_string()) }),
    )
}

fn map<S: Serializer>(entries: &[(String, impl Serialize)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(entries.iter().map(|(key, value)| (key, value)))
}
