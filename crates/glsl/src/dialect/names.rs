//! Renames what a shader calls by a word that core GLSL keeps for itself.

use crate::token::{Token, closing, find_outside_brackets, is_word, text_at};
use rustc_hash::FxHashSet;

/// Begins our stand-in for an old built-in, in place of `gl_`.
pub(super) const BUILT_IN: &str = "sl_";
/// Goes before a user's name that clashes.
pub(super) const CLASHING: &str = "slu_";
/// Goes before a built-in function's name, for our overloads that take a float in place of a vector.
pub(super) const WIDENING: &str = "slw_";

/// Goes before a local's name, for the variable whose value it starts with.
pub(crate) const FRESH: &str = "slf_";
/// Goes before a number and a function's name, where the name itself has been given to an instruction.
pub(crate) const DEFINITION: &str = "sld_";

/// Keywords in some version, which are plain names in an older one or to NVIDIA's driver.
const RESERVED: &str = "active asm buffer case cast centroid class coherent common default enum extern external filter \
    fixed flat goto half image1D image2D image3D imageCube inline input interface invariant layout long namespace noinline noperspective output packed \
    partition patch precise public readonly resource restrict row_major sample shared short sizeof smooth static \
    subroutine superp switch template this typedef uint union unsigned using volatile writeonly";

/// Built-in functions that people name variables and functions of their own after, and then go on calling.
const FUNCTIONS: &str = "abs acos acosh all any asin asinh atan atanh ceil clamp cos cosh cross degrees determinant \
    distance dot equal exp exp2 faceforward floor fma fract frexp fwidth inverse inversesqrt isinf isnan ldexp length \
    log log2 matrixCompMult max min mix mod modf noise1 noise2 noise3 noise4 normalize not outerProduct pow radians \
    reflect refract round roundEven sign sin sinh smoothstep sqrt step tan tanh texture transpose trunc";

/// A name, or a message, with our renaming undone.
pub fn user_name(text: &str) -> String {
    let original = |piece: &str| match (
        piece.strip_prefix(CLASHING).or(piece.strip_prefix(WIDENING)),
        piece.strip_prefix(BUILT_IN),
    ) {
        (Some(name), _) => name.to_owned(),
        (_, Some("main")) => "main".to_owned(),
        (_, Some(name)) => format!("gl_{name}"),
        _ => piece.to_owned(),
    };
    crate::token::pieces(text).map(|piece| original(piece.trim_start_matches(FRESH))).collect()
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
    for kind in (0..tokens.len()).filter(|&index| is_type(&tokens[index].text)) {
        let mut at = if text_at(tokens, kind + 1) == "[" { closing(tokens, kind + 1) + 1 } else { kind + 1 };
        while is_word(text_at(tokens, at)) {
            names.insert(tokens[at].text.clone());
            // `float a = 1., b, c` goes on after each comma; a parameter list has a type there.
            at = find_outside_brackets(tokens, at, &[",", ";", "{"]) + 1;
            if text_at(tokens, at - 1) != "," || !matches!(text_at(tokens, at + 1), "," | ";" | "=" | "[") {
                break;
            }
        }
    }
    names.retain(|name| !is_numeric_type(name));
    names
}

pub(super) fn free_reserved_names(tokens: &mut [Token]) {
    let declared = declared(tokens);
    let reserved: FxHashSet<&str> = RESERVED.split_ascii_whitespace().filter(|&word| declared.contains(word)).collect();
    let functions: FxHashSet<&str> = FUNCTIONS.split_ascii_whitespace().collect();
    // Drivers disagree on whether a shader's function hides the built-ins of its name, so it gets another.
    let structs = structs(tokens);
    let is_result = |word: &str| is_numeric_type(word) || word == "void" || structs.contains(word);
    let heads = tokens.windows(3).filter(|head| is_result(&head[0].text) && head[2].text == "(");
    let redefined: FxHashSet<String> = heads.map(|head| head[1].text.clone()).collect();
    let mut index = 0;
    while index < tokens.len() {
        let word = text_at(tokens, index);
        let next = text_at(tokens, index + 1);
        if word == "layout" && next == "(" {
            index = closing(tokens, index + 1);
        } else if (reserved.contains(word) && !is_word(next))
            || (functions.contains(word)
                && (next != "(" || (redefined.contains(word) && text_at(tokens, index.wrapping_sub(1)) != ".")))
        {
            tokens[index].text.insert_str(0, CLASHING);
        }
        index += 1;
    }
}
