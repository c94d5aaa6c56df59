//! The GLSL front end. One translation serves both back ends:
//!
//! ```text
//! files -> source (includes, line map) -> glslang's preprocessor -> tokens -> dialect (core GLSL)
//!       -> glslang -> spirv -> reflect -> Program
//! ```

mod access;
mod calls;
mod complaint;
mod dialect;
mod driver;
mod empty_arguments;
#[allow(unsafe_code, reason = "the boundary to glslang's C interface")]
mod glslang;
mod guard;
mod lifetimes;
mod preprocess;
mod program;
mod reflect;
mod source;
pub mod spirv;
mod token;
mod varying;

pub use dialect::user_name;
pub use driver::{DriverNeeds, DriverStage, WIDE_LINE_UNIFORM};
pub use program::{Fullscreen, Options, Program, Shader, Stage};
pub use reflect::{Attribute, Block, Interface, Sampler, Storage, Uniform};
pub use source::{Includes, SourceFile, SourceMap};
pub use varying::{Interpolation, PointInPixel, Varying};

/// Runs `work` on a stack that is deep enough to recurse over any shader within the limits.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(128 << 20).spawn_scoped(scope, work);
        thread.expect("a thread starts").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
