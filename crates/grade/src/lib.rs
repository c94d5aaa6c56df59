//! Marks students' shaders by their pictures, and names the mistake when a picture is that of a known one.
//!
//! ```text
//! exercise -> key (the solution's and the variants' pictures; tests the exercise itself)
//! class -> submission -> worker (a child process that only renders) -> judge -> mark -> report
//! ```

mod class;
mod exercise;
mod judge;
mod key;
mod mark;
pub mod report;
mod submission;
pub mod worker;

pub use class::{Class, Submission};
pub use key::Key;
pub use mark::{Mark, ViewMark};

/// The sample exercise's files.
pub const SAMPLE: [(&str, &str); 6] = [
    ("exercise.toml", include_str!("../sample/exercise.toml")),
    ("scene.toml", include_str!("../sample/scene.toml")),
    ("phong.vert", include_str!("../sample/phong.vert")),
    ("phong.frag", include_str!("../sample/phong.frag")),
    ("starter/phong.vert", include_str!("../sample/starter/phong.vert")),
    ("starter/phong.frag", include_str!("../sample/starter/phong.frag")),
];
