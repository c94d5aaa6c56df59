//! Every limit on input, in one place. `docs/limits.md` lists the same.

use crate::{Error, ErrorKind, Result};

/// The most of something that shadelab accepts.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub what: &'static str,
    pub most: usize,
}

impl Limit {
    /// Refuses a `value` above the limit.
    pub fn check(self, value: usize) -> Result<()> {
        if value <= self.most { Ok(()) } else { Err(self.exceeded(value)) }
    }

    /// The error for a `value` that is known to be too much.
    pub fn exceeded(self, value: usize) -> Error {
        Error::new(ErrorKind::Limit, format!("{}: {value} is past the limit of {}", self.what, self.most))
    }
}

macro_rules! limits {
    ($($name:ident = $most:expr, $what:literal;)*) => {
        $(#[doc = $what] pub const $name: Limit = Limit { what: $what, most: $most };)*
        /// All the limits.
        pub const ALL: &[Limit] = &[$($name),*];
    };
}

limits! {
    PICTURE_SIDE = 16_384, "pixels on a picture's side";
    TRIANGLES = 50_000_000, "triangles in a mesh";
    SCENE_TRIANGLES = 200_000_000, "triangles in a scene";
    POLYGON_CORNERS = 100_000, "corners of a polygon";
    SEGMENTS = 4096, "segments of a shape";
    OBJECTS = 100_000, "objects in a scene";
    INSTANCES = 10_000_000, "instances of an object";
    PASSES = 256, "passes in a scene";
    PASS_RUNS = 10_000, "runs of all passes in a frame";
    DRAWS = 1_000_000, "objects drawn in all passes of a frame";
    TARGETS = 512, "targets in a scene";
    COLOR_TARGETS = 8, "colour targets of a pass";
    TARGET_LAYERS = 256, "layers of an array texture or target";
    TARGET_BYTES = 4_000_000_000, "bytes in all targets";
    LIGHTS = 1024, "lights in a scene";
    TEXTURE_SIDE = 16_384, "texels on a texture's side";
    TEXTURE_TEXELS = 1 << 28, "texels in a texture";
    NOISE_SIDE = 512, "texels on a 3D noise texture's side";
    SCENE_BYTES = 32 << 20, "bytes in a scene file";
    FILE_BYTES = 4_000_000_000, "bytes in a model or picture file";
    INCLUDE_DEPTH = 32, "depth of #include";
    SHADER_BYTES = 1 << 20, "bytes in a shader with its includes";
    SHADER_TOKENS = 1_000_000, "tokens in a shader with its macros expanded";
    SHADER_NESTING = 200, "depth of nesting in a shader";
    STATEMENT_TOKENS = 100_000, "tokens in one statement of a shader";
    SHADER_CALLS = 4000, "distinct calls in a shader that pass more than numbers by value";
    SHADER_STEPS = 4_000_000, "operations in a shader with its calls expanded";
    SHADER_WORDS = 65_536, "numbers in a shader's variables";
    LOOP_ITERATIONS = 1_000_000, "loop iterations in one run of a shader";
    FRAMES = 1_000_000, "frames in an animation";
}
