//! Renames what a shader calls by a word that core GLSL keeps for itself.

use crate::token::{Token, closing, is_word, text_at};
use rustc_hash::FxHashSet;

/// Begins our stand-in for an old built-in, in place of `gl_`.
pub(super) const BUILT_IN: &str = "sl_";
/// Goes before a user's name that clashes.
const CLASHING: &str = "slu_";

/// Keywords in some version, which are plain names in an older one or to NVIDIA's driver.
const RESERVED: &str = "active buffer case cast centroid class coherent common default enum extern external filter \
    fixed flat half inline input interface invariant layout long namespace noinline noperspective output packed \
    partition patch precise public readonly resource restrict row_major sample shared short sizeof smooth static \
    subroutine superp switch template this typedef uint union unsigned using volatile writeonly";

/// Built-in functions that people name variables after, and then go on calling.
const FUNCTIONS: &str = "abs acos all any asin atan ceil clamp cos cross degrees determinant distance dot equal exp \
    exp2 floor fract inverse length log log2 max min mix mod normalize not pow radians reflect refract round sign \
    sin smoothstep sqrt step tan texture transpose trunc";

/// A name, or a message, with our renaming undone.
pub fn user_name(text: &str) -> String {
    let original = |piece: &str| match (piece.strip_prefix(CLASHING), piece.strip_prefix(BUILT_IN)) {
        (Some(name), _) => name.to_owned(),
        (_, Some("main")) => "main".to_owned(),
        (_, Some(name)) => format!("gl_{name}"),
        _ => piece.to_owned(),
    };
    crate::token::pieces(text).map(original).collect()
}

pub(super) fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// Whether `word` is a scalar, vector or matrix type.
pub(super) fn is_numeric_type(word: &str) -> bool {
    let base = word.trim_end_matches(['2', '3', '4', 'x']);
    matches!(word, "float" | "int" | "uint" | "bool" | "double")
        || (base != word && matches!(base, "vec" | "ivec" | "uvec" | "bvec" | "dvec" | "mat" | "dmat"))
}

/// The names of the shader's structs.
pub(super) fn structs(tokens: &[Token]) -> FxHashSet<String> {
    tokens.windows(2).filter(|pair| pair[0].text == "struct").map(|pair| pair[1].text.clone()).collect()
}

/// The words that follow a type somewhere: the shader's variables, parameters and functions.
pub(super) fn declared(tokens: &[Token]) -> FxHashSet<String> {
    let structs = structs(tokens);
    let is_type =
        |word: &str| is_numeric_type(word) || word == "void" || word.contains("sampler") || structs.contains(word);
    let mut names = FxHashSet::default();
    for index in (1..tokens.len()).filter(|&index| tokens[index].is_word()) {
        let (before, after) = (text_at(tokens, index - 1), text_at(tokens, index + 1));
        if is_type(before) || (before == "," && matches!(after, ";" | "=")) {
            names.insert(tokens[index].text.clone());
        }
    }
    names
}

pub(super) fn free_reserved_names(tokens: &mut [Token]) {
    let declared = declared(tokens);
    let reserved: FxHashSet<&str> = RESERVED.split_ascii_whitespace().filter(|&word| declared.contains(word)).collect();
    let functions: FxHashSet<&str> = FUNCTIONS.split_ascii_whitespace().collect();
    let mut index = 0;
    while index < tokens.len() {
        let (word, next) = (text_at(tokens, index), text_at(tokens, index + 1));
        if word == "layout" && next == "(" {
            index = closing(tokens, index + 1);
        } else if (reserved.contains(word) && !is_word(next)) || (functions.contains(word) && next != "(") {
            tokens[index].text.insert_str(0, CLASHING);
        }
        index += 1;
    }
}
