//! Translates GLSL as people write it to core GLSL. Each pass edits tokens and moves none to another line.

mod declarations;
mod fresh;
mod fullscreen;
mod indirect;
mod legacy;
mod lenient;
mod names;
mod outputs;
mod repair;
pub(crate) mod shadertoy;
mod strict;
mod varyings;
mod wide_lines;
mod zeroed;

use crate::token::Token;
use crate::{Fullscreen, Stage};
use declarations::Item;
pub use names::user_name;
pub(crate) use names::{DEFINITION, FRESH};
use rustc_hash::FxHashSet;
pub(crate) use wide_lines::{UNIFORM as WIDE_LINE_UNIFORM, widen_lines};

/// The line that [`crate::source::Joined`] keeps free for the declarations that we add.
const PRELUDE_LINE: u32 = 2;

/// One stage on its way to core GLSL.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub stage: Stage,
    items: Vec<Item>,
    prelude: String,
    /// The declaration of the block that carries the old varyings on to the next stage.
    old_varyings: String,
    /// Statements to run when `main` ends.
    epilogue: String,
    /// Samplers that have a `layout(binding = unit)`.
    pub bindings: Vec<(String, u32)>,
    /// Shadertoy's channels whose type is only a guess.
    unfed_channels: Vec<String>,
}

impl Unit {
    fn tokens(&self) -> Vec<Token> {
        self.tokens_of(&self.items)
    }

    /// The stage as glslang compiles it.
    pub fn spirv_tokens(&self) -> Vec<Token> {
        let items = Vec::from_iter(self.items.iter().map(fresh::marked));
        self.tokens_of(&indirect::hidden(&items).unwrap_or(items))
    }

    /// Refuses more calls than glslang gets through in a moment.
    pub fn check_calls(&self) -> shadelab_base::Result<()> {
        shadelab_base::limits::SHADER_CALLS.check(indirect::visible_calls(&self.items))
    }

    /// The stage for an OpenGL driver, where what was never written has to be made to read 0.
    pub fn driver_tokens(&self, clip_distances: impl Iterator<Item = usize>) -> Vec<Token> {
        let mut unit = Self { items: zeroed::items(self, clip_distances), ..self.clone() };
        for item in &mut unit.items {
            strict::spell_out(item);
        }
        if unit.stage == Stage::Fragment {
            outputs::complete(&mut unit);
        }
        unit.tokens()
    }

    /// Copies `gl_FragColor` to all of a number of colour targets, as the compatibility profile does.
    pub fn broadcast_color(&mut self, targets: usize) {
        for location in 1..targets {
            self.prelude += &format!(" layout(location = {location}) out vec4 sl_Copy{location};");
            self.epilogue += &format!("sl_Copy{location} = sl_FragColor; ");
        }
    }

    /// The line that declares each global variable.
    pub fn declarations(&self) -> impl Iterator<Item = (&str, u32)> {
        let names = self.items.iter().filter_map(|item| match item {
            Item::Variable(variable) => Some(&variable.name),
            Item::Other(tokens) => {
                tokens.iter().take_while(|token| token.text != "{").skip_while(|token| token.text != "buffer").nth(1)
            }
        });
        names.map(|name| (name.text.as_str(), name.line))
    }

    /// The words that its functions and plain globals use.
    fn mentions(&self) -> FxHashSet<String> {
        let code =
            self.items.iter().filter_map(|item| if let Item::Other(tokens) = item { Some(tokens) } else { None });
        code.flatten().map(|token| token.text.clone()).collect()
    }

    fn tokens_of(&self, items: &[Item]) -> Vec<Token> {
        let mut tokens = vec![Token { text: format!("layout(std140) uniform; {}", self.prelude), line: PRELUDE_LINE }];
        for item in items.iter() {
            item.write(&mut tokens);
        }
        if !self.epilogue.is_empty() {
            for token in tokens.iter_mut().filter(|token| token.text == "main") {
                token.text = "sl_main".into();
            }
            let line = tokens.last().map_or(0, |token| token.line) + 1;
            tokens.push(Token { text: format!("void main() {{ sl_main(); {} }}", self.epilogue), line });
        }
        tokens
    }
}

/// Translates the stages of one program, given in pipeline order.
pub(crate) fn translate(
    mut stages: Vec<(Stage, Vec<Token>)>,
    fullscreen: Option<&Fullscreen>,
    is_shadertoy: bool,
) -> Vec<Unit> {
    for (stage, tokens) in &mut stages {
        names::free_reserved_names(tokens);
        lenient::relax(tokens);
        legacy::modernise_keywords(*stage, tokens);
    }
    let old_varyings = legacy::OldVaryings::used_by(&stages);
    let unit = |(stage, mut tokens): (Stage, Vec<Token>)| {
        let (mut prelude, epilogue) = legacy::declare_built_ins(stage, &mut tokens, &old_varyings);
        let mut unfed_channels = Vec::new();
        if let Some(fullscreen) = fullscreen.filter(|_| is_shadertoy && stage == Stage::Fragment) {
            prelude += &shadertoy::declarations(&tokens, fullscreen);
            let unfed = (0..fullscreen.channels.len()).filter(|&index| fullscreen.channels[index].is_none());
            unfed_channels.extend(unfed.map(|index| format!("iChannel{index}")));
        }
        let mut unit = Unit {
            stage,
            items: declarations::split(tokens),
            prelude,
            old_varyings: old_varyings.block("out", ""),
            epilogue,
            bindings: Vec::new(),
            unfed_channels,
        };
        varyings::simplify_uniforms(&mut unit);
        unit
    };
    let mut units: Vec<Unit> = stages.into_iter().map(unit).collect();
    if fullscreen.is_some()
        && let [vertex, .., fragment] = &mut units[..]
    {
        fullscreen::write_inputs(vertex, fragment);
    }
    varyings::drop_idle_clashes(&mut units);
    varyings::connect(&mut units);
    units
}
