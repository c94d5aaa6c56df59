//! Wide lines for a driver that has none, as on a forward-compatible context: a geometry shader draws each line as
//! two triangles. A program's own is rewritten to do so; any other program gets one.

use super::Unit;
use super::declarations::Item;
use crate::spirv::{BuiltIn, ExecutionMode, Scalar};
use crate::token::{self, Token, text_at};
use crate::{DriverStage, Interpolation, Shader, Stage, Varying};
use std::fmt::Write;

/// A `vec4`: the surface's width and height, the lines' width, and the samples per pixel.
pub const UNIFORM: &str = "sl_WideLine";

/// The stages that take the place of `last`, the last before the rasteriser.
pub(crate) fn widen_lines(last: &Shader) -> Vec<DriverStage<'_>> {
    let is_carried = |output: &&Varying| match output.built_in {
        Some(built_in) => built_in != BuiltIn::Position && built_in != BuiltIn::PointSize && output.accessed,
        None => true,
    };
    let carried = Vec::from_iter(last.outputs.iter().filter(is_carried));
    let declarations = format!(
        " uniform vec4 {UNIFORM}; bool sl_in_strip = false; void sl_EmitVertex(); \
         void sl_EndPrimitive() {{ sl_in_strip = false; }}"
    );
    let functions = accessors(&carried) + include_str!("wide_lines.glsl");
    let text = |unit: &Unit| token::print(last.version, &unit.driver_tokens(last.clip_distances()));
    let mut unit = last.unit.clone();
    if last.stage == Stage::Geometry {
        unit.prelude += &declarations;
        emit_triangles(&mut unit, last.module.mode(ExecutionMode::OutputVertices).unwrap_or(2));
        return vec![DriverStage { stage: Stage::Geometry, text: text(&unit) + &functions, source: last }];
    }
    // The new stage's outputs need the old names, so its inputs come in a block of their own.
    let mut members = String::new();
    let mut copies = String::new();
    for (index, output) in carried.iter().enumerate() {
        write!(members, "{} sl_{index}; ", output.kind).expect("a string takes any text");
        write!(unit.epilogue, "sl_out.sl_{index} = {}; ", output.driver_name).expect("a string takes any text");
        write!(copies, "{} = sl_ends[sl_i].sl_{index}; ", output.driver_name).expect("a string takes any text");
    }
    let block = format!("sl_Line {{ vec4 sl_position; {members}}}");
    unit.prelude += &format!(" out {block} sl_out;");
    unit.epilogue += "sl_out.sl_position = gl_Position; ";
    let geometry = format!(
        "{}layout(lines) in; layout(triangle_strip, max_vertices = 4) out; in {block} sl_ends[];{declarations}\n\
         void main() {{ for (int sl_i = 0; sl_i < 2; sl_i++) {{ gl_Position = sl_ends[sl_i].sl_position; {copies}\
         gl_PrimitiveID = gl_PrimitiveIDIn; sl_EmitVertex(); }} }}\n{functions}",
        token::print(last.version, &output_declarations(last)),
    );
    vec![
        DriverStage { stage: last.stage, text: text(&unit), source: last },
        DriverStage { stage: Stage::Geometry, text: geometry, source: last },
    ]
}

/// The struct and the functions that `wide_lines.glsl` asks for.
fn accessors(carried: &[&Varying]) -> String {
    let each = |statement: &dyn Fn(usize, &Varying) -> Option<String>| {
        String::from_iter(carried.iter().enumerate().filter_map(|(index, output)| statement(index, output)))
    };
    let is_flat = |output: &Varying| output.interpolation == Interpolation::Flat || output.kind.scalar != Scalar::Float;
    let members = each(&|index, output| Some(format!("{} v{index}; ", output.kind)));
    let take = each(&|index, output| Some(format!("sl_a.v{index} = {}; ", output.driver_name)));
    let give = each(&|index, output| Some(format!("{} = sl_a.v{index}; ", output.driver_name)));
    let mix =
        each(&|index, output| (!is_flat(output)).then(|| format!("a.v{index} += (b.v{index} - a.v{index}) * t; ")));
    let hold = each(&|index, output| is_flat(output).then(|| format!("a.v{index} = b.v{index}; ")));
    format!(
        "struct sl_End {{ vec4 position; {members}}};\n\
         sl_End sl_take() {{ sl_End sl_a; sl_a.position = gl_Position; {take}return sl_a; }}\n\
         void sl_give(sl_End sl_a) {{ gl_Position = sl_a.position; {give}}}\n\
         sl_End sl_mix(sl_End a, sl_End b, float t) {{ a.position = mix(a.position, b.position, t); {mix}return a; }}\n\
         sl_End sl_hold(sl_End a, sl_End b) {{ {hold}return a; }}\n"
    )
}

/// Makes a geometry shader that emits strips of up to `most_vertices` emit their lines through ours.
fn emit_triangles(unit: &mut Unit, most_vertices: u32) {
    for item in &mut unit.items {
        let Item::Other(tokens) = item else { continue };
        let is_layout = text_at(tokens, 0) == "layout";
        let mut in_count = false;
        for token in tokens {
            match token.text.as_str() {
                "EmitVertex" | "EndPrimitive" => token.text.insert_str(0, "sl_"),
                "line_strip" if is_layout => token.text = "triangle_strip".into(),
                "max_vertices" if is_layout => {
                    token.text = format!("max_vertices = {}", 4 * (most_vertices.max(2) - 1));
                    in_count = true;
                }
                "," | ")" => in_count = false,
                _ if in_count => token.text.clear(),
                _ => {}
            }
        }
    }
}

/// A stage's outputs as it declares them, with the structs and constants that those may need.
fn output_declarations(shader: &Shader) -> Vec<Token> {
    let unit = &shader.unit;
    let is_needed = |item: &&Item| match item {
        Item::Variable(variable) => variable.is("out"),
        Item::Other(tokens) => matches!(text_at(tokens, 0), "struct" | "const"),
    };
    let mut tokens = vec![Token { text: unit.old_varyings.clone(), line: super::PRELUDE_LINE }];
    for item in unit.items.iter().filter(is_needed) {
        item.write(&mut tokens);
    }
    tokens
}
