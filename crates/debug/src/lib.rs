//! The shader debugger. It has no model of the pipeline of its own: it listens to the `cpu` back end while
//! that draws with a probe in its shaders, so it cannot disagree with the picture.

#![warn(missing_docs)]

mod check;
mod empty;
mod explain;
mod explanation;
mod lights;
mod show;
mod text;

pub use check::{Finding, check};
pub use explain::explain;
pub use explanation::{Explanation, Fate, Fragment, LightTerms, Step, Vertex};
pub use show::{Show, variables};
