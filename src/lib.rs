#![doc = include_str!("../docs/library.md")]
#![warn(missing_docs)]

mod renderer;
mod scene;

pub use renderer::{Backend, Floats, Renderer};
pub use scene::Scene;
pub use shadelab_base::{Error, ErrorKind, Place, Result};
pub use shadelab_debug::{Explanation, Fate, Finding, Fragment, LightTerms, Show, Step, TargetRead, Vertex};
pub use shadelab_frame::{Comparison, Image, Tolerance};
pub use shadelab_scene::{LESSONS, Value};
