//! A draw's state as OpenGL's calls.

use crate::driver::Driver;
use glow::HasContext;
use shadelab_base::{Error, ErrorKind, Result};
use shadelab_frame::{Blend, Cull, Draw, Equation, Factor, Format, StencilOp, Test};
use shadelab_glsl::Program;

/// How many of `gl_ClipDistance` there are.
const CLIP_PLANES: usize = 8;

fn test(test: Test) -> u32 {
    match test {
        Test::Never => glow::NEVER,
        Test::Less => glow::LESS,
        Test::Equal => glow::EQUAL,
        Test::LessOrEqual => glow::LEQUAL,
        Test::Greater => glow::GREATER,
        Test::NotEqual => glow::NOTEQUAL,
        Test::GreaterOrEqual => glow::GEQUAL,
        Test::Always => glow::ALWAYS,
    }
}

fn factor(factor: Factor) -> u32 {
    match factor {
        Factor::One => glow::ONE,
        Factor::Zero => glow::ZERO,
        Factor::SourceColor => glow::SRC_COLOR,
        Factor::OneMinusSourceColor => glow::ONE_MINUS_SRC_COLOR,
        Factor::DestinationColor => glow::DST_COLOR,
        Factor::OneMinusDestinationColor => glow::ONE_MINUS_DST_COLOR,
        Factor::SourceAlpha => glow::SRC_ALPHA,
        Factor::OneMinusSourceAlpha => glow::ONE_MINUS_SRC_ALPHA,
        Factor::DestinationAlpha => glow::DST_ALPHA,
        Factor::OneMinusDestinationAlpha => glow::ONE_MINUS_DST_ALPHA,
        Factor::ConstantColor => glow::CONSTANT_COLOR,
        Factor::OneMinusConstantColor => glow::ONE_MINUS_CONSTANT_COLOR,
        Factor::ConstantAlpha => glow::CONSTANT_ALPHA,
        Factor::OneMinusConstantAlpha => glow::ONE_MINUS_CONSTANT_ALPHA,
        Factor::SourceAlphaSaturate => glow::SRC_ALPHA_SATURATE,
    }
}

fn equation(equation: Equation) -> u32 {
    match equation {
        Equation::Add => glow::FUNC_ADD,
        Equation::Subtract => glow::FUNC_SUBTRACT,
        Equation::ReverseSubtract => glow::FUNC_REVERSE_SUBTRACT,
        Equation::Min => glow::MIN,
        Equation::Max => glow::MAX,
    }
}

fn operation(operation: StencilOp) -> u32 {
    match operation {
        StencilOp::Keep => glow::KEEP,
        StencilOp::Zero => glow::ZERO,
        StencilOp::Replace => glow::REPLACE,
        StencilOp::Increment => glow::INCR,
        StencilOp::IncrementWrap => glow::INCR_WRAP,
        StencilOp::Decrement => glow::DECR,
        StencilOp::DecrementWrap => glow::DECR_WRAP,
        StencilOp::Invert => glow::INVERT,
    }
}

/// No tests and no blending, and all write masks on: what clears, blits and other users of the context need.
pub(crate) fn set_default(gl: &Driver) {
    let planes = (glow::CLIP_DISTANCE0..).take(CLIP_PLANES);
    let tests = [glow::SCISSOR_TEST, glow::DEPTH_TEST, glow::STENCIL_TEST];
    let others = [glow::CULL_FACE, glow::BLEND, glow::POLYGON_OFFSET_FILL, glow::DITHER];
    // SAFETY: see the crate's first lines.
    unsafe {
        for capability in planes.chain(tests).chain(others) {
            gl.disable(capability);
        }
        gl.color_mask(true, true, true, true);
        gl.depth_mask(true);
        gl.stencil_mask(!0);
    }
}

/// Switches on what the program's last vertex stage writes.
pub(crate) fn set_for_program(gl: &Driver, program: &Program) {
    let shader = program.last_vertex_stage();
    gl.switch(glow::PROGRAM_POINT_SIZE, shader.sizes_points());
    for plane in 0..CLIP_PLANES {
        gl.switch(glow::CLIP_DISTANCE0 + plane as u32, shader.clip_distances().any(|index| index == plane));
    }
}

/// Sets a draw's state for targets of these formats, by location.
pub(crate) fn set(gl: &Driver, draw: &Draw, formats: &[Option<Format>]) -> Result<()> {
    let state = &draw.state;
    gl.switch(glow::DEPTH_TEST, state.depth_test != Test::Always || state.depth_write);
    gl.switch(glow::STENCIL_TEST, state.stencil.is_some());
    gl.switch(glow::CULL_FACE, state.cull != Cull::None);
    gl.switch(glow::POLYGON_OFFSET_FILL, state.depth_bias != [0.0; 2]);
    // SAFETY: see the crate's first lines.
    unsafe {
        gl.depth_func(test(state.depth_test));
        gl.depth_mask(state.depth_write);
        gl.polygon_offset(state.depth_bias[0], state.depth_bias[1]);
        gl.cull_face(if state.cull == Cull::Front { glow::FRONT } else { glow::BACK });
        gl.line_width(state.line_width.min(gl.widest_line));
        (gl.point_size)(state.point_size);
        if let Some(stencil) = state.stencil {
            gl.stencil_func(test(stencil.test), stencil.reference.into(), stencil.mask.into());
            gl.stencil_op(operation(stencil.fail), operation(stencil.depth_fail), operation(stencil.pass));
            gl.stencil_mask(stencil.write_mask.into());
        }
        for (location, format) in formats.iter().enumerate() {
            let writes = state.color_write && draw.program.fragment_shader().writes_color(location);
            let has_alpha = format.is_some_and(|format| format.channels != 3);
            gl.color_mask_draw_buffer(location as u32, writes, writes, writes, writes && has_alpha);
        }
    }
    set_blending(gl, &state.blend[..formats.len()], state.blend_color)
}

fn set_blending(gl: &Driver, blends: &[Option<Blend>], [red, green, blue, alpha]: [f32; 4]) -> Result<()> {
    let first = blends.iter().flatten().next();
    // SAFETY: see the crate's first lines. The functions of OpenGL 4.0 are called only where it is there.
    unsafe {
        gl.disable(glow::BLEND);
        let Some(first) = first else { return Ok(()) };
        gl.blend_color(red, green, blue, alpha);
        gl.blend_func(factor(first.source), factor(first.destination));
        gl.blend_equation(equation(first.equation));
        for (blend, location) in blends.iter().zip(0..) {
            let Some(blend) = blend else { continue };
            gl.enable_draw_buffer(glow::BLEND, location);
            if blend != first {
                if gl.version().major < 4 {
                    let message = "blending each target in its own way needs OpenGL 4.0";
                    return Err(Error::new(ErrorKind::Unsupported, message));
                }
                gl.blend_func_draw_buffer(location, factor(blend.source), factor(blend.destination));
                gl.blend_equation_draw_buffer(location, equation(blend.equation));
            }
        }
    }
    Ok(())
}
