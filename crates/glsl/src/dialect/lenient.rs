//! What NVIDIA's driver lets through in GLSL 330, and so what course material is full of.

use super::names::{declared, is_numeric_type, structs};
use crate::token::{Token, closing, comma_separated, find_outside_brackets, text_at};
use rustc_hash::FxHashSet;

pub(super) fn relax(tokens: &mut Vec<Token>) {
    drop_precision(tokens);
    rename_cg_words(tokens);
    drop_c_words(tokens);
    construct_casts(tokens);
    end_last_labels(tokens);
    construct_brace_initialisers(tokens);
    drop_untrue_const(tokens);
}

/// OpenGL ES's precision means nothing on the desktop.
fn drop_precision(tokens: &mut Vec<Token>) {
    let mut in_statement = false;
    for index in 0..tokens.len() {
        let is_qualifier = |index| matches!(text_at(tokens, index), "lowp" | "mediump" | "highp");
        in_statement |= tokens[index].text == "precision" && is_qualifier(index + 1);
        if in_statement || is_qualifier(index) {
            in_statement &= std::mem::take(&mut tokens[index].text) != ";";
        }
    }
    tokens.retain(|token| !token.text.is_empty());
}

/// NVIDIA's compiler is also Cg's, and knows its words.
fn rename_cg_words(tokens: &mut [Token]) {
    let declared = declared(tokens);
    let structs = structs(tokens);
    for index in 0..tokens.len() {
        let word = text_at(tokens, index);
        let glsl = match (word, text_at(tokens, index + 1)) {
            ("half", _) => "float",
            ("float2" | "half2", _) => "vec2",
            ("float3" | "half3", _) => "vec3",
            ("float4" | "half4", _) => "vec4",
            ("float2x2", _) => "mat2",
            ("float3x3", _) => "mat3",
            ("float4x4", _) => "mat4",
            ("truncate", "(") => "trunc",
            ("ddx", "(") => "dFdx",
            ("ddy", "(") => "dFdy",
            ("lerp", "(") => "mix",
            ("frac", "(") => "fract",
            ("atan2", "(") => "atan",
            ("rsqrt", "(") => "inversesqrt",
            _ => continue,
        };
        if !declared.contains(word) && !structs.contains(word) {
            tokens[index].text = glsl.into();
        }
    }
}

/// Drops `static`, `inline` and the second of two semicolons outside a `for`, and makes `unsigned int` a `uint`.
fn drop_c_words(tokens: &mut Vec<Token>) {
    let mut parentheses = 0;
    for index in 0..tokens.len() {
        match (text_at(tokens, index), text_at(tokens, index + 1)) {
            ("(", _) => parentheses += 1,
            (")", _) => parentheses -= 1,
            (";", ";") if parentheses == 0 => tokens[index].text.clear(),
            ("static" | "inline", _) => tokens[index].text.clear(),
            ("unsigned", "int") => (tokens[index].text, tokens[index + 1].text) = (String::new(), "uint".into()),
            _ => {}
        }
    }
    tokens.retain(|token| !token.text.is_empty());
}

/// `(float) i` becomes `float(i)`.
fn construct_casts(tokens: &mut [Token]) {
    for open in (0..tokens.len()).rev() {
        // `float f(float);` is a prototype.
        let follows_name = tokens[..open].last().is_some_and(|token| token.is_word() && token.text != "return");
        let is_cast = tokens[open].text == "(" && text_at(tokens, open + 2) == ")" && !follows_name;
        if !is_cast || !is_numeric_type(&tokens[open + 1].text) {
            continue;
        }
        let mut last = open + 3;
        while matches!(text_at(tokens, last), "-" | "+" | "!") {
            last += 1;
        }
        last = if text_at(tokens, last) == "(" { closing(tokens, last) } else { last };
        loop {
            last = match text_at(tokens, last + 1) {
                "(" | "[" => closing(tokens, last + 1),
                "." => last + 2,
                _ => break,
            };
        }
        if last < tokens.len() {
            tokens.swap(open, open + 1);
            tokens[open + 2..=last].rotate_left(1);
        }
    }
}

/// A `switch` may end with a label.
fn end_last_labels(tokens: &mut Vec<Token>) {
    for index in (1..tokens.len()).rev() {
        if tokens[index].text == "}" && tokens[index - 1].text == ":" {
            let added = ["break", ";"].map(|text| tokens[index].beside(text));
            tokens.splice(index..index, added);
        }
    }
}

/// `float a[2] = { 1., 2. }` becomes `float a[2] = float[](1., 2.)`, which needs no GLSL 420.
fn construct_brace_initialisers(tokens: &mut Vec<Token>) {
    for open in 3..tokens.len() {
        if tokens[open].text != "{" || tokens[open - 1].text != "=" {
            continue;
        }
        // Walk back over `type[size] name[size]`.
        let mut head = tokens[..open - 1].iter().rev().map(|token| token.text.as_str());
        let mut words = Vec::new();
        let mut dimensions = 0;
        while let Some(text) = head.next().filter(|_| words.len() < 2) {
            match text {
                "]" => dimensions += head.find(|&text| text == "[").into_iter().count(),
                _ => words.push(text.to_owned()),
            }
        }
        if let [_, kind] = &words[..]
            && crate::token::is_word(kind)
            && dimensions <= 1
        {
            construct(tokens, open, kind, dimensions == 1);
        }
    }
    *tokens = tokens.iter().flat_map(|token| token.text.split_whitespace().map(|text| token.beside(text))).collect();
}

fn construct(tokens: &mut [Token], open: usize, kind: &str, array: bool) {
    let close = closing(tokens, open);
    let parts = comma_separated(tokens, open + 1..close);
    let nested: Vec<usize> = parts.iter().map(|part| part.start).filter(|&start| tokens[start].text == "{").collect();
    let inner = match kind.strip_prefix("mat") {
        _ if array => Some(kind.to_owned()),
        Some(size) if is_numeric_type(kind) => Some(format!("vec{}", &size[size.len() - 1..])),
        _ => None,
    };
    // A struct's members have types that tokens do not tell; those braces are left to GLSL 420.
    let is_known = |&start: &usize| {
        is_numeric_type(kind) || tokens[start + 1..closing(tokens, start)].iter().all(|token| token.text != "{")
    };
    if close == tokens.len() || (inner.is_none() && !nested.is_empty()) || !nested.iter().all(is_known) {
        return;
    }
    for start in nested {
        construct(tokens, start, inner.as_deref().unwrap_or_default(), false);
    }
    if tokens[close - 1].text == "," {
        tokens[close - 1].text.clear();
    }
    tokens[open].text = format!("{kind} {} (", if array { "[ ]" } else { "" });
    tokens[close].text = ")".into();
}

/// A `const` that is set from a uniform, or from anything else not constant, becomes a variable.
fn drop_untrue_const(tokens: &mut Vec<Token>) {
    let declared = declared(tokens);
    let mut constants = FxHashSet::default();
    for index in 0..tokens.len() {
        if tokens[index].text != "const" || !matches!(text_at(tokens, index.wrapping_sub(1)), "" | ";" | "{" | "}") {
            continue;
        }
        let end = find_outside_brackets(tokens, index, &[";"]);
        let mut names = Vec::new();
        let mut constant = true;
        for part in comma_separated(tokens, index..end) {
            let equals = find_outside_brackets(&tokens[..part.end], part.start, &["="]);
            let varies = |at: usize| {
                let word = &tokens[at].text;
                let is_variable = declared.contains(word)
                    || word.starts_with("gl_")
                    // glslang does not fold these.
                    || matches!(word.as_str(), "determinant" | "inverse" | "transpose");
                is_variable && tokens[at - 1].text != "." && !constants.contains(word) && !names.contains(word)
            };
            constant &= !(equals..part.end).any(varies);
            names.extend(tokens[part.start..equals].iter().map(|token| token.text.clone()));
        }
        if constant {
            constants.extend(names);
        } else {
            tokens[index].text.clear();
        }
    }
    tokens.retain(|token| !token.text.is_empty());
}
