//! "Did you mean ...?"

/// The name in `known` that `word` is most likely a misspelling of.
pub fn nearest<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let word = word.chars().take(100).collect::<String>().to_lowercase();
    let likeness = |name: &S| {
        let name = name.as_ref().chars().take(100).collect::<String>().to_lowercase();
        strsim::jaro_winkler(&word, &name).max(strsim::normalized_damerau_levenshtein(&word, &name) + 0.1)
    };
    let scored = known.into_iter().map(|name| (likeness(&name), name)).filter(|(score, _)| *score > 0.7);
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, name)| name)
}

/// The message for a `word` that is not among the `known` names of its `kind`.
pub fn unknown<S: AsRef<str>>(kind: &str, word: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<S> = known.into_iter().collect();
    let names: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
    match nearest(word, &names) {
        Some(name) => format!("unknown {kind} `{word}`; did you mean `{name}`?"),
        None if names.is_empty() || names.len() > 40 => format!("unknown {kind} `{word}`"),
        None => format!("unknown {kind} `{word}`; the choices are {}", names.join(", ")),
    }
}

/// The message for a character that slides and word processors put in place of a plain one.
pub fn pasted(character: char) -> Option<String> {
    let (name, meant) = match character {
        '\u{2013}' => ("an en dash", "a minus sign `-`"),
        '\u{2014}' => ("an em dash", "a minus sign `-`"),
        '\u{2010}'..='\u{2012}' | '\u{2212}' => ("a typographic minus", "a minus sign `-`"),
        '\u{201c}' | '\u{201d}' => ("a curly quote", "a straight quote `\"`"),
        '\u{2018}' | '\u{2019}' => ("a curly quote", "a straight quote `'`"),
        '\u{d7}' | '\u{2217}' => ("a multiplication sign", "an asterisk `*`"),
        '\u{2039}' | '\u{ff1c}' => ("a typographic bracket", "`<`"),
        '\u{203a}' | '\u{ff1e}' => ("a typographic bracket", "`>`"),
        '\u{ff0c}' => ("a full-width comma", "`,`"),
        '\u{37e}' | '\u{ff1b}' => ("a look-alike semicolon", "`;`"),
        '\u{fffd}' => return Some("a character here is not UTF-8, perhaps a dash pasted from slides; type `-`".into()),
        _ => return None,
    };
    Some(format!("`{character}` is {name} (U+{:04X}), as pasted from slides; type {meant}", character as u32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_a_near_name_and_lists_the_rest() {
        assert_eq!(nearest("postion", ["rotation", "position"]), Some("position"));
        assert_eq!(nearest("fvo", ["far", "fov"]), Some("fov"));
        assert_eq!(unknown("shape", "xyz", ["cube", "cone"]), "unknown shape `xyz`; the choices are cube, cone");
    }
}
