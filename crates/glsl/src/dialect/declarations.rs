//! Just enough parsing to edit a shader's interface: the top level, cut into declarations.

use crate::token::{Token, closing, comma_separated, find_outside_brackets, text_at};

const QUALIFIERS: &str = "in out uniform flat smooth noperspective centroid sample patch invariant precise";

/// Something at a shader's top level.
#[derive(Clone, Debug)]
pub(super) enum Item {
    Variable(Variable),
    /// A function, a struct, a plain global, or anything that is malformed and left for glslang to explain.
    Other(Vec<Token>),
}

/// One `in`, `out` or `uniform` variable or block.
#[derive(Clone, Debug)]
pub(super) struct Variable {
    /// What `layout(...)` holds, cut at its commas.
    pub layout: Vec<Vec<Token>>,
    pub qualifiers: Vec<Token>,
    /// The type, with any array size. A block has none.
    pub kind: Vec<Token>,
    /// The variable's name, or the block's.
    pub name: Token,
    /// What follows the name: an array size, an initialiser, or a block's members and instance.
    pub rest: Vec<Token>,
    /// Whether this is an input that no earlier stage declares.
    pub orphan: bool,
}

impl Variable {
    pub fn is(&self, qualifier: &str) -> bool {
        self.qualifiers.iter().any(|token| token.text == qualifier)
    }

    /// The number in `layout(key = number)`.
    pub fn layout_value(&self, key: &str) -> Option<u32> {
        text_at(self.layout.iter().find(|entry| text_at(entry, 0) == key)?, 2).parse().ok()
    }

    pub fn drop_layout(&mut self, keys: &[&str]) {
        self.layout.retain(|entry| !keys.contains(&text_at(entry, 0)));
    }
}

impl Item {
    pub fn variable(&self) -> Option<&Variable> {
        if let Self::Variable(variable) = self { Some(variable) } else { None }
    }

    pub fn variable_mut(&mut self) -> Option<&mut Variable> {
        if let Self::Variable(variable) = self { Some(variable) } else { None }
    }

    pub fn write(&self, out: &mut Vec<Token>) {
        let variable = match self {
            Self::Other(tokens) => return out.extend_from_slice(tokens),
            Self::Variable(variable) => variable,
        };
        for (index, entry) in variable.layout.iter().enumerate() {
            out.push(entry[0].beside(if index == 0 { "layout(" } else { "," }));
            out.extend_from_slice(entry);
        }
        out.extend(variable.layout.last().map(|entry| entry[0].beside(")")));
        // GLSL 330 wants the storage qualifier last.
        let is_storage = |token: &&Token| matches!(token.text.as_str(), "in" | "out" | "uniform");
        out.extend(variable.qualifiers.iter().filter(|token| !is_storage(token)).cloned());
        out.extend(variable.qualifiers.iter().filter(is_storage).cloned());
        out.extend(variable.kind.iter().chain([&variable.name]).chain(&variable.rest).cloned());
        out.push(variable.name.beside(";"));
    }
}

/// Cuts a shader into its items. Stray semicolons go, and `in vec3 a, b;` becomes two variables.
pub(super) fn split(tokens: Vec<Token>) -> Vec<Item> {
    let mut items = Vec::new();
    let mut start = 0;
    while start < tokens.len() {
        let mut end = find_outside_brackets(&tokens, start, &[";", "{"]);
        if text_at(&tokens, end) == "{" {
            let is_function = text_at(&tokens, end.wrapping_sub(1)) == ")";
            end = if is_function { closing(&tokens, end) } else { find_outside_brackets(&tokens, end, &[";"]) };
        }
        let item = &tokens[start..tokens.len().min(end + 1)];
        match variables(item) {
            Some(variables) => items.extend(variables.into_iter().map(Item::Variable)),
            None if item[0].text == ";" => {}
            None => items.push(Item::Other(item.to_vec())),
        }
        start = end + 1;
    }
    items
}

fn variables(item: &[Token]) -> Option<Vec<Variable>> {
    let (_, tokens) = item.split_last().filter(|(last, _)| last.text == ";")?;
    let mut layout = Vec::new();
    let mut qualifiers = Vec::new();
    let mut at = 0;
    loop {
        if text_at(tokens, at) == "layout" && text_at(tokens, at + 1) == "(" {
            let close = closing(tokens, at + 1);
            layout.extend(comma_separated(tokens, at + 2..close).into_iter().map(|part| tokens[part].to_vec()));
            at = close + 1;
        } else if super::names::listed(QUALIFIERS, text_at(tokens, at)) {
            qualifiers.push(tokens[at].clone());
            at += 1;
        } else {
            break;
        }
    }
    let first = tokens.get(at).filter(|token| token.is_word() && token.text != "struct")?;
    if qualifiers.is_empty() || layout.iter().any(Vec::is_empty) {
        return None;
    }
    let variable = |kind: &[Token], name: &Token, rest: &[Token]| Variable {
        layout: layout.clone(),
        qualifiers: qualifiers.clone(),
        kind: kind.to_vec(),
        name: name.clone(),
        rest: rest.to_vec(),
        orphan: false,
    };
    if text_at(tokens, at + 1) == "{" {
        return Some(vec![variable(&[], first, &tokens[at + 1..])]);
    }
    let names = if text_at(tokens, at + 1) == "[" { closing(tokens, at + 1) + 1 } else { at + 1 };
    let declarator = |part: std::ops::Range<usize>| {
        let (name, rest) = tokens[part].split_first().filter(|(name, _)| name.is_word())?;
        matches!(text_at(rest, 0), "" | "[" | "=").then(|| variable(&tokens[at..names], name, rest))
    };
    let parts = comma_separated(tokens, names..tokens.len());
    parts.into_iter().map(declarator).collect::<Option<Vec<_>>>().filter(|variables| !variables.is_empty())
}
