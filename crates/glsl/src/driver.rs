//! A program as core GLSL for an OpenGL driver.

use crate::{Program, Shader, Stage, dialect, token};

/// The `vec4` that a program with widened lines needs: the surface's width and height, the lines' width, and the
/// samples per pixel.
pub const WIDE_LINE_UNIFORM: &str = dialect::WIDE_LINE_UNIFORM;

pub struct DriverStage<'a> {
    pub stage: Stage,
    pub text: String,
    /// The shader that it was made from, whose lines it keeps.
    pub source: &'a Shader,
}

impl Program {
    /// The stages in order. With `widens_lines`, they draw lines as triangles, for a driver that has no wide lines.
    pub fn driver_stages(&self, widens_lines: bool) -> Vec<DriverStage<'_>> {
        let mut stages = Vec::new();
        for shader in &self.shaders {
            if widens_lines && shader.stage == self.last_vertex_stage().stage {
                stages.extend(dialect::widen_lines(shader));
            } else {
                let text = token::print(shader.version, &shader.unit.driver_tokens(shader.clip_distances()));
                stages.push(DriverStage { stage: shader.stage, text, source: shader });
            }
        }
        stages
    }
}
