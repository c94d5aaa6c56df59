//! What every other crate needs: errors that know their place, careful file access, and the limits on input.

mod choices;
mod error;
pub mod files;
pub mod limits;
mod lines;
pub mod outputs;
mod pasted;
mod suggest;

pub use error::{Error, ErrorKind, Place, Result, printable};
pub use lines::LineIndex;
pub use pasted::{is_odd_space, pasted, pasted_at};
pub use suggest::{nearest, unknown};
