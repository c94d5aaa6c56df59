//! Translates GLSL as people write it to core GLSL. Each pass edits tokens and moves none to another line.

mod declarations;
mod legacy;
mod lenient;
mod names;
mod repair;
mod strict;
mod varyings;
mod zeroed;

use crate::Stage;
use crate::token::Token;
use declarations::Item;
pub use names::user_name;
use rustc_hash::FxHashSet;

/// The uniform of a driver's text that gives points their size, where the shader does not.
pub const POINT_SIZE_UNIFORM: &str = "sl_DrawPointSize";

/// The line that [`crate::source::Joined`] keeps free for the declarations that we add.
const PRELUDE_LINE: u32 = 2;

/// One stage on its way to core GLSL.
pub(crate) struct Unit {
    pub stage: Stage,
    feeds_rasteriser: bool,
    items: Vec<Item>,
    prelude: String,
    /// Statements to run when `main` ends.
    epilogue: String,
    /// Samplers that have a `layout(binding = unit)`.
    pub bindings: Vec<(String, u32)>,
}

impl Unit {
    /// The stage as glslang compiles it.
    pub fn tokens(&self) -> Vec<Token> {
        self.tokens_of(&self.items)
    }

    /// The stage for an OpenGL driver, where what was never written has to be made to read 0.
    pub fn driver_tokens(&self) -> Vec<Token> {
        let mut items = zeroed::items(self);
        items.iter_mut().for_each(strict::spell_out);
        let mut tokens = self.tokens_of(&items);
        if self.feeds_rasteriser
            && !tokens.iter().any(|token| matches!(token.text.as_str(), "gl_PointSize" | "gl_PerVertex"))
        {
            let sizing = format!("gl_PointSize = {POINT_SIZE_UNIFORM}");
            tokens[0].text += &format!(" uniform float {POINT_SIZE_UNIFORM};");
            tokens
                .iter_mut()
                .filter(|token| token.text == "EmitVertex")
                .for_each(|emit| emit.text = format!("{sizing}, EmitVertex"));
            let main = tokens.iter().rposition(|token| matches!(token.text.as_str(), "main" | "sl_main")).unwrap_or(0);
            tokens[main..]
                .iter_mut()
                .filter(|token| token.text.starts_with('{'))
                .take(1)
                .for_each(|body| body.text += &format!(" {sizing};"));
        }
        tokens
    }

    /// The line that declares each global variable.
    pub fn declarations(&self) -> impl Iterator<Item = (&str, u32)> {
        self.items.iter().filter_map(Item::variable).map(|variable| (variable.name.text.as_str(), variable.name.line))
    }

    /// The words that its functions and plain globals use.
    fn mentions(&self) -> FxHashSet<String> {
        let code =
            self.items.iter().filter_map(|item| if let Item::Other(tokens) = item { Some(tokens) } else { None });
        code.flatten().map(|token| token.text.clone()).collect()
    }

    fn tokens_of(&self, items: &[Item]) -> Vec<Token> {
        let mut tokens = vec![Token { text: format!("layout(std140) uniform; {}", self.prelude), line: PRELUDE_LINE }];
        items.iter().for_each(|item| item.write(&mut tokens));
        if !self.epilogue.is_empty() {
            tokens.iter_mut().filter(|token| token.text == "main").for_each(|token| token.text = "sl_main".into());
            let line = tokens.last().map_or(0, |token| token.line) + 1;
            tokens.push(Token { text: format!("void main() {{ sl_main(); {} }}", self.epilogue), line });
        }
        tokens
    }
}

/// Translates the stages of one program, given in pipeline order.
pub(crate) fn translate(mut stages: Vec<(Stage, Vec<Token>)>) -> Vec<Unit> {
    for (stage, tokens) in &mut stages {
        names::free_reserved_names(tokens);
        lenient::relax(tokens);
        legacy::modernise_keywords(*stage, tokens);
    }
    let last = stages.iter().map(|(stage, _)| *stage).rfind(|&stage| stage != Stage::Fragment);
    let old_varyings = legacy::OldVaryings::used_by(&stages);
    let unit = |(stage, mut tokens): (Stage, Vec<Token>)| {
        let (prelude, epilogue) = legacy::declare_built_ins(stage, &mut tokens, &old_varyings);
        let mut unit = Unit {
            stage,
            feeds_rasteriser: Some(stage) == last,
            items: declarations::split(tokens),
            prelude,
            epilogue,
            bindings: Vec::new(),
        };
        varyings::simplify_uniforms(&mut unit);
        unit
    };
    let mut units: Vec<Unit> = stages.into_iter().map(unit).collect();
    varyings::drop_idle_clashes(&mut units);
    varyings::connect(&mut units);
    units
}
