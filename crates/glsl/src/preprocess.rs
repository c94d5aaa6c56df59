//! From a stage's file to its tokens.

use crate::complaint::Cause;
use crate::dialect::shadertoy;
use crate::source::{Joined, SourceFile, SourceMap, Version};
use crate::token::{self, Token};
use crate::{Fullscreen, Options, Stage, empty_arguments, glslang, guard};
use shadelab_base::{Error, ErrorKind, Result};

const OLDEST: Version = Version { number: 110, is_es: false };
const WEBGL_2: Version = Version { number: 300, is_es: true };

pub(crate) struct Preprocessed {
    pub tokens: Vec<Token>,
    pub map: SourceMap,
    /// Whether it follows Shadertoy's convention.
    pub is_shadertoy: bool,
}

fn expand(stage: Stage, joined: &Joined) -> Result<Vec<Token>> {
    guard::check_expansion(&joined.text, &joined.map)?;
    let text = glslang::preprocess(stage, &empty_arguments::padded(&joined.text));
    let text = text.map_err(|complaint| match complaint.cause {
        Cause::FailedInclude(index) if index < joined.failures.len() => joined.failures[index].clone(),
        _ => complaint.explained(&joined.map),
    })?;
    let tokens = token::tokenize(&empty_arguments::unpadded(&text));
    guard::check_depth(&tokens, &joined.map)?;
    Ok(tokens)
}

fn has_function(tokens: &[Token], name: &str) -> bool {
    tokens.array_windows().any(|[word, next]| word.text == name && next.text == "(")
}

fn as_shadertoy(file: &SourceFile, fullscreen: &Fullscreen, options: Options) -> Result<Preprocessed> {
    let options = Options { defines: &[("HW_PERFORMANCE", "1")], ..options };
    let mut joined = Joined::new(file, fullscreen.common.as_ref(), WEBGL_2, options)?;
    let mut tokens = expand(Stage::Fragment, &joined)?;
    let entry = shadertoy::entry(fullscreen);
    let main = shadertoy::main(fullscreen);
    match (has_function(&tokens, "main"), has_function(&tokens, entry)) {
        (true, _) => {}
        // On the site, `main` comes before the shader's macros, and so they must not touch it.
        (false, true) => {
            let line = joined.text.lines().count() as u32 + 2;
            tokens.extend(token::tokenize(&main).into_iter().map(|token| Token { line, ..token }));
        }
        // It once came after them, and golfed shaders from then define `mainImage` as a macro.
        (false, false) => {
            joined.push(&main, None);
            tokens = expand(Stage::Fragment, &joined)?;
            if has_function(&tokens, entry) {
                let message = format!("this shader has no `{entry}` function");
                return Err(Error::new(ErrorKind::Shader, message).at(joined.map.place(0)));
            }
        }
    }
    Ok(Preprocessed { tokens, map: joined.map, is_shadertoy: true })
}

pub(crate) fn preprocess(stage: Stage, file: &SourceFile, options: Options) -> Result<Preprocessed> {
    let fullscreen = options.fullscreen.filter(|_| stage == Stage::Fragment);
    let joined = Joined::new(file, fullscreen.and_then(|it| it.common.as_ref()), OLDEST, options)?;
    if let Some(fullscreen) = fullscreen.filter(|it| joined.mentions(shadertoy::entry(it))) {
        return as_shadertoy(file, fullscreen, options);
    }
    let tokens = expand(stage, &joined)?;
    if !tokens.iter().any(|token| token.text == "main") {
        let other = fullscreen.map_or(String::new(), |it| format!(" or `{}`", shadertoy::entry(it)));
        let message = format!("this shader has no `main`{other} function");
        return Err(Error::new(ErrorKind::Shader, message).at(joined.map.place(0)));
    }
    Ok(Preprocessed { tokens, map: joined.map, is_shadertoy: false })
}
