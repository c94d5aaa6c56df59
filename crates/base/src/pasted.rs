//! Characters that slides, web pages and word processors put in place of plain ones.

/// Whether a character past ASCII shows as a gap, or as nothing at all.
pub fn is_odd_space(character: char) -> bool {
    !character.is_ascii() && (character.is_whitespace() || is_invisible(character))
}

fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// The message for such a character.
pub fn pasted(character: char) -> Option<String> {
    let code = format!("U+{:04X}", character as u32);
    let (name, meant) = match character {
        '\u{a0}' | '\u{202f}' => {
            return Some(format!("there is a no-break space ({code}) here, as pasted from a web page; type a space"));
        }
        _ if is_invisible(character) => {
            return Some(format!("there is an invisible character ({code}) here; delete it"));
        }
        _ if is_odd_space(character) => {
            return Some(format!("there is a typographic space ({code}) here; type a space"));
        }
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
        '\u{fffd}' => {
            return Some(
                "a character here is not UTF-8, perhaps a pasted dash or no-break space; type it again".into(),
            );
        }
        _ => return None,
    };
    Some(format!("`{character}` is {name} ({code}), as pasted from slides; type {meant}"))
}

/// The message for such a character in the word that a parser stopped at, which is at `offset` in `text`.
/// One elsewhere on the line, as in a comment, is not to blame.
pub fn pasted_at(text: &str, offset: usize) -> Option<String> {
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    let is_plain_space = |character: char| character.is_ascii_whitespace();
    let word_start = before.trim_end_matches(' ').rsplit(is_plain_space).next()?;
    let word_end = after.trim_start_matches(' ').split(is_plain_space).next()?;
    word_end.chars().chain(word_start.chars().rev()).find_map(pasted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blames_only_the_word_at_the_fault() {
        assert!(pasted_at("a =\u{a0}1", 3).unwrap().contains("no-break space (U+00A0)"));
        assert_eq!(pasted_at("a = x # 1\u{2013}2", 4), None);
    }
}
