//! Scenes: what they hold, how they are read and changed, and how one becomes a frame at a time.
//!
//! ```text
//! .toml, .glib, model file -> Scene <- settings by path
//!                               | + Assets (meshes, textures, programs), at time t
//!                             Frame
//! ```

mod assets;
mod compose;
mod embedded;
mod glib;
mod model;
mod named_files;
mod read;
mod settings;
mod write;

pub use assets::{Assets, Substitute, Substitutes};
pub use compose::{Audit, Composition, Placement, View, compose};
pub use embedded::{LESSONS, lesson_files};
pub use model::*;
pub use settings::{Action, Value, parse_changes, parse_value};
