//! Changes values in a TOML document, and leaves the comments and the spelling of all others as they are.

use shadelab_scene::value::{Value, number};
use toml::Table;
use toml_edit::{InlineTable, Item};

/// Makes the table `written` say `new`, where it now means `old`.
pub(super) fn table(written: &mut Item, old: &Table, new: &Table) {
    let entries = written.as_table_like_mut().expect("it is a table");
    // The names of keys are read in any letter case.
    let was_removed = |name: &str| old.contains_key(name) && !new.contains_key(name);
    let names = entries.iter().map(|(name, _)| name.to_owned());
    let mut closing_gap = None;
    for name in Vec::from_iter(names.filter(|name| was_removed(name) || was_removed(&name.to_lowercase()))) {
        let removed = entries.remove(&name).and_then(|item| item.into_value().ok());
        closing_gap = removed.and_then(|value| value.decor().suffix().cloned());
    }
    if let Some((_, last)) = written.as_inline_table_mut().and_then(|table| table.iter_mut().last())
        && let Some(gap) = closing_gap.filter(|gap| gap.as_str() == Some(" "))
    {
        last.decor_mut().set_suffix(gap);
    }
    for (name, value) in new.iter().filter(|(name, value)| old.get(*name) != Some(value)) {
        key(written, name, old.get(name), value);
    }
}

/// Makes one key of the table `written` say `new`, where it now means `old`.
pub(super) fn key(written: &mut Item, name: &str, old: Option<&Value>, new: &Value) {
    let empty = Table::new();
    match (find(written, name), new) {
        (Some(item), Value::Table(new)) if item.is_table_like() && old.is_none_or(Value::is_table) => {
            table(item, old.and_then(Value::as_table).unwrap_or(&empty), new)
        }
        // A uniform's numbers may stand alone, or as its `value`.
        (Some(item), _) if item.get("value").is_some() && !new.is_table() => overwrite(&mut item["value"], new),
        (Some(item), _) => overwrite(item, new),
        (None, Value::Table(new)) => {
            let mut item = toml_edit::value(InlineTable::new());
            table(&mut item, old.and_then(Value::as_table).unwrap_or(&empty), new);
            insert(written, name, item.into_value().expect("it is a value"));
        }
        (None, _) => insert(written, name, spelled(new)),
    }
}

/// What `name` leads to. A uniform such as `lights[1].color` may be one key, or be spread over tables and arrays.
fn find<'a>(item: &'a mut Item, name: &str) -> Option<&'a mut Item> {
    if name.is_empty() {
        return Some(item);
    }
    if let Some((index, rest)) = name.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        // A whole array of numbers is a uniform of its own, which one of its items only overrides.
        let has_tables = item.as_array().is_none_or(|items| items.iter().any(toml_edit::Value::is_inline_table));
        let inner = item.get_mut(index.parse::<usize>().ok()?).filter(|_| has_tables)?;
        return find(inner, rest.trim_start_matches('.'));
    }
    let entries = item.as_table_like_mut()?;
    let ends = name.match_indices(['.', '[']).map(|(end, _)| end).chain([name.len()]);
    let end = ends.filter(|&end| entries.contains_key(&name[..end])).last()?;
    find(entries.get_mut(&name[..end])?, name[end..].trim_start_matches('.'))
}

pub(super) fn spelled(value: &Value) -> toml_edit::Value {
    value.to_string().parse().expect("a value's text is TOML")
}

/// Adds a key at a table's end.
fn insert(written: &mut Item, name: &str, mut value: toml_edit::Value) {
    // The space before an inline table's closing brace moves along with it.
    if let Some((_, last)) = written.as_inline_table_mut().and_then(|table| table.iter_mut().last())
        && let Some(gap) = last.decor().suffix().and_then(|gap| gap.as_str()).filter(|gap| gap.trim().is_empty())
    {
        value.decor_mut().set_suffix(gap.to_owned());
        last.decor_mut().set_suffix("");
    }
    written.as_table_like_mut().expect("it is a table").insert(name, Item::Value(value));
}

/// Gives an item a new value. An array of as many items keeps its shape, and those that stay the same.
fn overwrite(item: &mut Item, new: &Value) {
    let Item::Value(written) = item else {
        *item = Item::Value(spelled(new));
        return;
    };
    let wanted = new.as_array().map_or(std::slice::from_ref(new), Vec::as_slice);
    let mut leaves = Vec::new();
    collect_leaves(written, &mut leaves);
    if leaves.len() != wanted.len() {
        return replace(written, new);
    }
    for (leaf, wanted) in leaves.into_iter().zip(wanted) {
        let old = leaf.as_float().or(leaf.as_integer().map(|integer| integer as f64));
        // A setting that is held as an `f32` comes back with fewer digits than the file may have.
        let is_same = old
            .zip(number(wanted).ok())
            .is_some_and(|(old, new)| old == new || (old as f32).to_string().parse() == Ok(new));
        if !is_same {
            replace(leaf, wanted);
        }
    }
}

fn collect_leaves<'a>(value: &'a mut toml_edit::Value, leaves: &mut Vec<&'a mut toml_edit::Value>) {
    match value {
        toml_edit::Value::Array(items) => {
            for item in items.iter_mut() {
                collect_leaves(item, leaves);
            }
        }
        leaf => leaves.push(leaf),
    }
}

fn replace(written: &mut toml_edit::Value, new: &Value) {
    let decor = written.decor().clone();
    *written = spelled(new);
    *written.decor_mut() = decor;
}
