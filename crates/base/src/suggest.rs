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
