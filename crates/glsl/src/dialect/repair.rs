//! Edits that depend on types or scopes, which tokens do not tell. glslang's complaint says where one is needed.

use super::Unit;
use super::declarations::{Item, Variable};
use super::names::{CLASHING, WIDENING, is_numeric_type};
use crate::complaint::{Cause, Complaint};
use crate::glslang;
use crate::token::{self, Token, closing, find_outside_brackets, text_at};

/// Each repair costs a compilation.
const MOST_REPAIRS: usize = 256;

impl Unit {
    /// Makes the repairs that glslang's complaints call for, and says whether there were any.
    ///
    /// With `converts`, a value is converted to whatever type is wanted, as NVIDIA's driver does for a shader
    /// that has no `#version` line.
    pub fn repair(&mut self, converts: bool) -> bool {
        (0..MOST_REPAIRS).take_while(|_| self.repair_one(converts).is_some()).count() > 0
    }

    fn repair_one(&mut self, converts: bool) -> Option<()> {
        // With a line for each token, a complaint's line names the token.
        let mut spread = self.tokens();
        for (token, line) in spread.iter_mut().zip(2..) {
            token.line = line;
        }
        let Complaint { line, cause, .. } = glslang::compile(self.stage, &token::print(460, &spread)).err()?;
        // The version and the prelude come before the items.
        let mut at = line?.checked_sub(3)? as usize;
        if let Cause::InputModified(name) = &cause {
            return self.copy_input(name);
        }
        for item in &mut self.items {
            let mut written = Vec::new();
            item.write(&mut written);
            match item {
                _ if at >= written.len() => at -= written.len(),
                Item::Other(tokens) if let Some((name, count)) = widened(&cause) => {
                    let call = enclosing_call(tokens, at, name)?;
                    tokens[call].text.insert_str(0, WIDENING);
                    if !self.prelude.contains(&format!("{WIDENING}{name}(")) {
                        self.prelude += &widening_overloads(name, count);
                    }
                    return Some(());
                }
                Item::Other(tokens) => {
                    let arguments = refused_arguments(tokens, at, &cause).unwrap_or_default();
                    let mended = mend(tokens, at, &cause).or_else(|| converts.then(|| convert(tokens, at, &cause))?);
                    return mended.or_else(|| self.retype_channel(&arguments));
                }
                Item::Variable(_) => break,
            }
        }
        None
    }

    /// Gives the code a copy of an input, which it may change.
    fn copy_input(&mut self, name: &str) -> Option<()> {
        let is_it = |input: &Variable| input.name.text == name && input.rest.is_empty();
        let at = self.items.iter().position(|item| item.variable().is_some_and(is_it))?;
        let input = self.items[at].variable()?.clone();
        let copy = format!("{CLASHING}{name}");
        for item in &mut self.items[at..] {
            let Item::Other(tokens) = item else { continue };
            for index in 1..tokens.len() {
                if tokens[index].text == name && tokens[index - 1].text != "." {
                    tokens[index].text = copy.clone();
                }
            }
        }
        let rest = [&copy, "=", name, ";"].map(|text| input.name.beside(text));
        self.items.insert(at + 1, Item::Other([&input.kind[..], &rest].concat()));
        Some(())
    }
}

/// The built-in that a complaint is about, and its count of arguments, if a float can stand for a vector there.
fn widened(cause: &Cause) -> Option<(&'static str, usize)> {
    let pairs = ["atan", "max", "min", "mod", "pow", "step"].map(|name| (name, 2));
    let mut all = pairs.into_iter().chain(["clamp", "mix", "smoothstep"].map(|name| (name, 3)));
    all.find(|(name, _)| matches!(cause, Cause::NoOverload(called) if called == name))
}

/// A function for each mixture of vectors and floats, which calls the built-in with vectors alone.
fn widening_overloads(name: &str, count: usize) -> String {
    let overload = |kind: &str, vectors: u32| {
        let parameter = |index| format!("{} sl_{index}", if vectors >> index & 1 == 1 { kind } else { "float" });
        let parameters = Vec::from_iter((0..count).map(parameter)).join(", ");
        let arguments = Vec::from_iter((0..count).map(|index| format!("{kind}(sl_{index})"))).join(", ");
        format!(" {kind} {WIDENING}{name}({parameters}) {{ return {name}({arguments}); }}")
    };
    let mixtures = |kind| (1..(1 << count) - 1).map(move |vectors| overload(kind, vectors));
    ["vec2", "vec3", "vec4"].into_iter().flat_map(mixtures).collect()
}

/// The innermost call of `name` that the token at `at` is part of.
fn enclosing_call(tokens: &[Token], at: usize, name: &str) -> Option<usize> {
    (0..=at).rfind(|&index| {
        tokens[index].text == name && text_at(tokens, index + 1) == "(" && closing(tokens, index + 1) >= at
    })
}

/// The arguments of the call that a complaint is about.
fn refused_arguments(tokens: &[Token], at: usize, cause: &Cause) -> Option<Vec<Token>> {
    let Cause::NoOverload(name) = cause else { return None };
    let call = enclosing_call(tokens, at, name)?;
    Some(tokens[call + 2..closing(tokens, call + 1)].to_vec())
}

fn mend(tokens: &mut Vec<Token>, at: usize, cause: &Cause) -> Option<()> {
    let find = |subject: &str| tokens[..=at].iter().rposition(|token| token.text == subject);
    match cause {
        Cause::NoOverload(name) => {
            // The shader's own function does not take these arguments, so the built-in of its name is meant.
            let call = enclosing_call(tokens, at, name)?;
            tokens[call].text = name.strip_prefix(CLASHING)?.into();
        }
        Cause::BitsOfFlags(operator) => {
            let place = find(operator)?;
            tokens[place].text = operator.repeat(2);
        }
        Cause::Redefinition(name) => {
            // Older versions let a body declare a parameter, or a loop's counter, again.
            let named = find(name)?;
            let body = (1..named).rfind(|&open| tokens[open].text == "{" && closing(tokens, open) > named)?;
            let head = (0..body).rfind(|&open| tokens[open].text == "(" && closing(tokens, open) == body - 1)?;
            tokens[head..body].iter().find(|token| token.text == *name)?;
            surround(tokens, body + 1, closing(tokens, body), &["{"], "}")?;
        }
        _ => return None,
    }
    Some(())
}

/// Puts a constructor round a value that is assigned, returned or tested as another type than it has.
fn convert(tokens: &mut Vec<Token>, at: usize, cause: &Cause) -> Option<()> {
    let (kind, start) = match cause {
        Cause::WrongReturnType => {
            (tokens[0].text.clone(), (0..=at).rfind(|&index| tokens[index].text == "return")? + 1)
        }
        Cause::WrongAssignedType(kind) => {
            (kind.clone(), find_outside_brackets(tokens, at, &["=", "+=", "-=", "*=", "/="]) + 1)
        }
        Cause::ConditionIsNoFlag if matches!(text_at(tokens, at), "if" | "while") => ("bool".into(), at + 2),
        _ => return None,
    };
    let end = find_outside_brackets(tokens, start, &[";", ","]);
    let is_converted = text_at(tokens, start) == kind && closing(tokens, start + 1) + 1 == end;
    if is_converted || !is_numeric_type(&kind) {
        return None;
    }
    surround(tokens, start, end, &[&kind, "("], ")")
}

fn surround(tokens: &mut Vec<Token>, start: usize, end: usize, before: &[&str], after: &str) -> Option<()> {
    let first = tokens.get(start)?.clone();
    let last = tokens.get(end)?.clone();
    tokens.insert(end, last.beside(after));
    tokens.splice(start..start, before.iter().map(|&text| first.beside(text)));
    Some(())
}
