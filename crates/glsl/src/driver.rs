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

/// What a draw needs of a program beyond its own text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DriverNeeds {
    /// To draw lines as triangles, for a driver that has no wide lines.
    pub widens_lines: bool,
    pub color_targets: usize,
}

impl Program {
    /// The stages in order.
    pub fn driver_stages(&self, needs: DriverNeeds) -> Vec<DriverStage<'_>> {
        let mut stages = Vec::new();
        for shader in &self.shaders {
            if needs.widens_lines && shader.stage == self.last_vertex_stage().stage {
                stages.extend(dialect::widen_lines(shader));
                continue;
            }
            let mut unit = std::borrow::Cow::Borrowed(&shader.unit);
            if needs.color_targets > 1 && shader.broadcast_color().is_some() {
                unit.to_mut().broadcast_color(needs.color_targets);
            }
            let text = token::print(shader.version, &unit.driver_tokens(shader.clip_distances()));
            stages.push(DriverStage { stage: shader.stage, text, source: shader });
        }
        stages
    }
}
