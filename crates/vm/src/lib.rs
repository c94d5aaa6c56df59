//! Runs any GLSL stage on the CPU, over batches of [`BATCH`] lanes.
//!
//! ```text
//! SPIR-V -> lower (inline, scalarise, mask, unroll) -> ir (fold, share, hoist as it is built)
//!        -> interpreter (fuse, schedule, allocate; one SIMD loop per instruction)
//! ```
//!
//! The IR of a small shader:
//!
//! ```
//! # use shadelab_glsl::{Program, Stage};
//! # use shadelab_vm::{Request, Routine, Slot};
//! let program = Program::from_texts(
//!     "out float x; void main() { x = 1.0; }",
//!     "uniform float k; in float x; out float y; void main() { y = x * (k + 1.0) + x; }",
//! )?;
//! let request = Request::new(Stage::Fragment, vec![Slot { varying: 0, vertex: 0, component: 0 }]);
//! assert_eq!(
//!     Routine::compile(&program, &request)?.to_string(),
//!     "once:\n  u3 = FAdd uniform[0][0] 1.0\n\
//!      each batch:\n  r0 = FAdd(FMul(r0, u3), r0)  ; line 1\n\
//!      outputs: r0\n"
//! );
//! # Ok::<(), shadelab_base::Error>(())
//! ```

mod interpreter;
mod ir;
mod lower;
mod probe;
mod request;
mod simd;

pub use interpreter::{Bindings, Lanes, Listener, Machine, Operand, Routine};
pub use lower::{is_made_up, shown_components};
pub use probe::{Assignment, Event, FROM_INPUT, Probe, Role};
pub use request::{Request, Slot};
pub use simd::lanes::{self, BATCH, LANES, ROWS, Row};
pub use simd::math;
pub use simd::sample::{LINEAR_BYTES, Sampled};
