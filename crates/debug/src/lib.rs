//! The shader debugger. It has no model of the pipeline of its own: it listens to the `cpu` back end while
//! that draws with a probe in its shaders, so it cannot disagree with the picture.

#![warn(missing_docs)]

mod check;
mod empty;
mod explain;
mod explanation;
mod finding;
mod lights;
mod listener;
mod lookups;
mod reported;
mod scope;
mod show;
mod text;
mod unseen;

pub use check::check;
pub use explain::explain;
pub use explanation::{Explanation, Fate, Fragment, LightTerms, Step, TargetRead, Vertex};
pub use finding::Finding;
pub use scope::draw_until;
pub use show::Show;
