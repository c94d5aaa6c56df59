//! Undoes what `toml_edit` changes by merely printing a document: it gathers the dotted keys of a table, gives all
//! lines the same end, and ends the last one.

use rustc_hash::FxHashMap;
use similar::{Algorithm, capture_diff_slices};
use std::collections::VecDeque;

/// `original` with the changes that lead from `before`, which is how it prints, to `after`.
pub(super) fn restored(original: &str, before: &str, after: &str) -> String {
    let line_end = if original.contains("\r\n") { "\r\n" } else { "\n" };
    let meaning = |text: &str| text.replace("\r\n", "\n").parse::<toml::Table>().ok();
    match carried_over(original, before, after, line_end) {
        Some(text) if meaning(&text) == meaning(after) => text,
        _ => String::from_iter(after.lines().flat_map(|line| [line, line_end])),
    }
}

/// None unless `before` is the lines of `original` in some order.
fn carried_over(original: &str, before: &str, after: &str, line_end: &str) -> Option<String> {
    let mut homes = FxHashMap::<&str, VecDeque<usize>>::default();
    for (index, line) in original.lines().enumerate() {
        homes.entry(line).or_default().push_back(index);
    }
    let old = Vec::from_iter(before.lines());
    let new = Vec::from_iter(after.lines());
    let home: Vec<usize> = old.iter().map(|line| homes.get_mut(line)?.pop_front()).collect::<Option<_>>()?;

    // What stands in the place of each of the original's lines.
    let mut lines = Vec::from_iter(original.split_inclusive('\n').map(String::from));
    let is_unended = !original.is_empty() && !original.ends_with('\n');
    if is_unended {
        *lines.last_mut()? += line_end;
    }
    let mut text = String::new();
    for change in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let mut added = new[change.new_range()].iter().map(|line| format!("{line}{line_end}"));
        if change.tag() == similar::DiffTag::Equal {
            continue;
        }
        for index in change.old_range() {
            lines[home[index]] = added.next().unwrap_or_default();
        }
        match change.old_range().end.checked_sub(1) {
            Some(previous) => lines[home[previous]].extend(added),
            None => text.extend(added),
        }
    }
    text.extend(lines);
    if is_unended {
        text.truncate(text.strip_suffix(line_end)?.len());
    }
    Some(text)
}
