//! Lets a macro of one parameter take an empty argument, as in `G()`.
//!
//! GLSL's preprocessor is C++'s, which allows that, but glslang counts no tokens as no argument. So each call of such
//! a macro gets a token that expands to nothing. It has to be each, since `G(x)` in another macro may become `G()`.

use crate::source::directive;
use crate::token::pieces;
use rustc_hash::FxHashMap;

/// A macro that is defined as nothing.
pub(crate) const PAD: &str = "sl_nothing";

/// The macros of one parameter, each with whether it pastes tokens. A pasted argument is not expanded first.
fn macros_of_one_parameter(text: &str) -> FxHashMap<&str, bool> {
    let mut macros = FxHashMap::default();
    for line in text.lines() {
        if let Some(("define", definition)) = directive(line)
            && let Some((name, rest)) = definition.split_once('(')
            && let Some((parameters, body)) = rest.split_once(')')
            && !parameters.trim().is_empty()
            && !parameters.contains(',')
        {
            *macros.entry(name).or_default() |= body.contains("##");
        }
    }
    macros
}

/// `text`, line for line, with the calls of those macros padded.
pub(crate) fn padded(text: &str) -> String {
    let macros = macros_of_one_parameter(text);
    let mut padded = String::with_capacity(text.len());
    // The two tokens before this one, and what the parenthesis that was just opened belongs to.
    let mut before = ["", ""];
    let mut pasting_call = false;
    for piece in pieces(text) {
        if piece.trim().is_empty() {
            padded += piece;
            continue;
        }
        if std::mem::take(&mut pasting_call) && piece == ")" {
            padded += PAD;
        }
        padded += piece;
        match macros.get(before[1]).filter(|_| piece == "(" && before[0] != "define") {
            Some(true) => pasting_call = true,
            Some(false) => padded.extend([PAD, " "]),
            None => {}
        }
        before = [before[1], piece];
    }
    padded
}

/// Preprocessed text without the padding that was pasted to other tokens.
pub(crate) fn unpadded(text: &str) -> String {
    text.replace(PAD, "")
}
