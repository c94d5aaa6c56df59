//! What a routine can be built to tell while it runs. Without a probe it costs nothing.

use shadelab_glsl::spirv::Numeric;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Probe {
    #[default]
    None,
    /// Report every assignment.
    Trace,
    /// Report undefined results, and NaN in an output. If `thorough`, also where each NaN was born, and all outputs.
    Check { thorough: bool },
    /// Give a variable's last value as the colour. The range, as two floats' bits, runs from black to white.
    Show { name: String, range: [u32; 2] },
}

/// Why a variable is in the trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    Parameter,
    Assigned,
    Returned,
    Output,
}

#[derive(Clone, Debug)]
pub struct Assignment {
    pub role: Role,
    /// Each `[]` in it stands for an index, whose values follow the variable's own.
    pub name: String,
    pub kind: Numeric,
    pub line: u32,
    pub function: String,
    /// How many calls lie between it and `main`.
    pub depth: usize,
}

/// Set in the origin of a NaN that came in through an input, whose index is in the other bits.
pub const FROM_INPUT: u32 = 1 << 31;

/// What a routine tells its listener. Lines are those of the shader's joined text.
#[derive(Clone, Debug)]
pub enum Event {
    /// `EmitVertex()`, with the requested outputs as values.
    Vertex,
    /// `EndPrimitive()`
    EndPrimitive,
    Assign(Assignment),
    /// A lookup through the program's sampler at that index. The values are the four channels of its result, and
    /// then s, t, p and the level: integers for a fetch, as is a cube's face in p.
    Lookup {
        sampler: usize,
        is_fetch: bool,
        result: Assignment,
    },
    Undefined {
        what: &'static str,
        line: u32,
    },
    /// A variable is read before it is written. The value is its id.
    Unwritten {
        line: u32,
    },
    /// The output at that index is NaN. The value is its origin: a line, an input, or 0 if not known.
    NotANumber {
        output: usize,
    },
    /// The requested outputs, in the lanes that were not discarded.
    Finished,
    Discard {
        line: u32,
    },
}
