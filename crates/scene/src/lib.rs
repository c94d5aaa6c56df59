//! What a scene holds, whatever it was read from, and how its settings are reached by path.
//!
//! Each module depends only on those before it: `value`, `model`, `paths`.

pub mod embedded;
mod model;
mod paths;
pub mod value;

pub use embedded::LESSONS;
pub use model::*;
pub use paths::{Holder, Owner, Resolver};
pub use value::{Color, Rgba, Rows, Value, parse_changes, parse_value};
