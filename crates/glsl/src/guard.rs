//! Refuses the shaders that would exhaust glslang's memory or stack, before it sees them.

use crate::source::{SourceMap, directive};
use crate::token::{Token, closing, comma_separated, nesting, text_at, tokenize};
use rustc_hash::FxHashMap;
use shadelab_base::{Result, limits};

struct Macro {
    parameters: Option<Vec<String>>,
    body: Vec<Token>,
}

/// Counts the tokens that macros would expand to, without expanding them.
#[derive(Default)]
struct Counter {
    macros: FxHashMap<String, Macro>,
    visited: std::cell::Cell<usize>,
}

impl Counter {
    fn define(&mut self, definition: &str) {
        let tokens = tokenize(definition);
        let name = text_at(&tokens, 0);
        let takes_arguments = definition[name.len()..].starts_with('(');
        let end = if takes_arguments { closing(&tokens, 1) } else { 0 };
        let parameters =
            takes_arguments.then(|| tokens[2..end].iter().step_by(2).map(|token| token.text.clone()).collect());
        self.macros.insert(name.into(), Macro { parameters, body: tokens.get(end + 1..).unwrap_or_default().to_vec() });
    }

    fn count(&self, tokens: &[Token], arguments: &[(&String, usize)], open: &mut Vec<String>) -> Result<usize> {
        limits::SHADER_NESTING.check(open.len())?;
        let mut total = 0;
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            index += 1;
            self.visited.set(self.visited.get() + 1);
            let argument = arguments.iter().find(|(name, _)| **name == token.text);
            total += match (argument, self.macros.get(&token.text)) {
                (Some((_, size)), _) => *size,
                (None, Some(definition)) if !open.contains(&token.text) => {
                    let mut sizes = Vec::new();
                    open.push(String::new());
                    if let (Some(parameters), "(") = (&definition.parameters, text_at(tokens, index)) {
                        let end = closing(tokens, index);
                        for (name, part) in parameters.iter().zip(comma_separated(tokens, index + 1..end)) {
                            sizes.push((name, self.count(&tokens[part], arguments, open)?));
                        }
                        index = end + 1;
                    }
                    open.pop();
                    open.push(token.text.clone());
                    let size = self.count(&definition.body, &sizes, open)?;
                    open.pop();
                    size
                }
                _ => 1,
            };
            limits::SHADER_TOKENS.check(total.max(self.visited.get() / 4))?;
        }
        Ok(total)
    }
}

/// Checks the size that `text` will have once it is preprocessed.
pub(crate) fn check_expansion(text: &str, map: &SourceMap) -> Result<()> {
    let mut counter = Counter::default();
    let mut total = 0;
    let mut pending = Vec::new();
    let mut depth = 0;
    for (text, line) in text.lines().zip(1..) {
        let tokens = match directive(text) {
            Some(("define", definition)) => {
                counter.define(definition);
                continue;
            }
            Some((_, rest)) => tokenize(rest),
            None => tokenize(text),
        };
        // A macro's arguments may run over several lines.
        depth += tokens
            .iter()
            .filter(|token| token.text == "(" || token.text == ")")
            .map(|token| nesting(&token.text))
            .sum::<isize>();
        pending.extend(tokens);
        if depth <= 0 || map.origin(line).is_none() {
            let size = counter.count(&std::mem::take(&mut pending), &[], &mut Vec::new());
            total += size.map_err(|error| error.at(map.place(line)))?;
            limits::SHADER_TOKENS.check(total).map_err(|error| error.at(map.place(line)))?;
        }
    }
    Ok(())
}

/// Checks how deep glslang will recurse: once for each bracket, and for each operator in a chain.
pub(crate) fn check_depth(tokens: &[Token], map: &SourceMap) -> Result<()> {
    let mut depth = 0;
    let mut length = 0;
    for token in tokens {
        depth += nesting(&token.text);
        length = if token.text == ";" { 0 } else { length + 1 };
        let checked = limits::SHADER_NESTING.check(depth.max(0) as usize).and(limits::STATEMENT_TOKENS.check(length));
        checked.map_err(|error| error.at(map.place(token.line)))?;
    }
    Ok(())
}
