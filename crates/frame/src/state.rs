//! What happens to a draw's fragments after its shader: chapter 4 of the OpenGL 3.3 specification.

use shadelab_base::choices;

choices! {
    /// How a fragment's value has to compare with the stored one.
    Test {
        Less = "less", Never = "never", Equal = "equal", LessOrEqual = "lequal", Greater = "greater",
        NotEqual = "notequal", GreaterOrEqual = "gequal", Always = "always",
    }
}

choices! {
    /// Which triangles are not drawn. The front is the side from which the corners run counter-clockwise.
    Cull { None = "none", Back = "back", Front = "front" }
}

choices! {
    Factor {
        One = "one", Zero = "zero",
        SourceColor = "src_color", OneMinusSourceColor = "one_minus_src_color",
        DestinationColor = "dst_color", OneMinusDestinationColor = "one_minus_dst_color",
        SourceAlpha = "src_alpha", OneMinusSourceAlpha = "one_minus_src_alpha",
        DestinationAlpha = "dst_alpha", OneMinusDestinationAlpha = "one_minus_dst_alpha",
        ConstantColor = "constant_color", OneMinusConstantColor = "one_minus_constant_color",
        ConstantAlpha = "constant_alpha", OneMinusConstantAlpha = "one_minus_constant_alpha",
        SourceAlphaSaturate = "src_alpha_saturate",
    }
}

choices! {
    Equation { Add = "add", Subtract = "subtract", ReverseSubtract = "reverse_subtract", Min = "min", Max = "max" }
}

choices! {
    StencilOp {
        Keep = "keep", Zero = "zero", Replace = "replace", Increment = "incr", IncrementWrap = "incr_wrap",
        Decrement = "decr", DecrementWrap = "decr_wrap", Invert = "invert",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blend {
    pub source: Factor,
    pub destination: Factor,
    pub equation: Equation,
}

impl Blend {
    /// By the shader's alpha.
    pub const OVER: Self =
        Self { source: Factor::SourceAlpha, destination: Factor::OneMinusSourceAlpha, equation: Equation::Add };
    pub const ADD: Self = Self { source: Factor::One, destination: Factor::One, equation: Equation::Add };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stencil {
    pub test: Test,
    pub reference: u8,
    pub mask: u8,
    pub write_mask: u8,
    /// What is done where the stencil test fails, where only the depth test does, and where both pass.
    pub fail: StencilOp,
    pub depth_fail: StencilOp,
    pub pass: StencilOp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    pub depth_test: Test,
    pub depth_write: bool,
    pub color_write: bool,
    /// As `glPolygonOffset`: a factor on the depth's slope, and a number of its smallest steps.
    pub depth_bias: [f32; 2],
    pub cull: Cull,
    /// For each output location.
    pub blend: [Option<Blend>; 8],
    /// The colour that the constant factors stand for.
    pub blend_color: [f32; 4],
    pub stencil: Option<Stencil>,
    /// In pixels.
    pub line_width: f32,
    /// In pixels, for a program that does not write `gl_PointSize`.
    pub point_size: f32,
}

impl Default for State {
    fn default() -> Self {
        Self {
            depth_test: Test::Less,
            depth_write: true,
            color_write: true,
            depth_bias: [0.0; 2],
            cull: Cull::None,
            blend: [None; 8],
            blend_color: [0.0; 4],
            stencil: None,
            line_width: 1.0,
            point_size: 1.0,
        }
    }
}
