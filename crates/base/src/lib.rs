//! What every other crate needs: errors that know their place, careful file access, and the limits on input.

mod error;
pub mod files;
pub mod limits;
mod suggest;

pub use error::{Error, ErrorKind, Place, Result, printable};
pub use suggest::{nearest, pasted, unknown};
