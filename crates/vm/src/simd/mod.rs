//! What any evaluator of the IR computes with: rows of lanes, elementary functions and texture filtering.

mod cube;
pub mod lanes;
pub mod math;
pub(crate) mod sample;
