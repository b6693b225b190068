//! Which file a name means, when several are spelt much alike.

use std::collections::BTreeSet;

use life_rules::name_key;
use life_source::Diagnostic;

use super::Entry;

/// The entry that a name means, among entries in order of precedence.
///
/// Letter case and punctuation need not match. But a file on the disk wins over a built-in, and then one whose
/// punctuation matches wins over one whose does not. Between two that are as near and lie side by side, it is an error.
pub(super) fn best_match(name: &str, entries: impl Iterator<Item = Entry>) -> Result<Option<Entry>, Diagnostic> {
    let (key, mut near) = (name_key(name), Vec::new());
    for entry in entries.filter(|entry| name_key(&entry.name) == key) {
        // The later folders then need not be read.
        let is_exact = entry.name == name;
        near.push(entry);
        if is_exact {
            break;
        }
    }
    let is_spelt = |entry: &Entry, name: &str| entry.name.to_lowercase() == name.to_lowercase();
    let distance = |entry: &Entry| (entry.built_in, !is_spelt(entry, name));
    let Some(best) = near.iter().min_by_key(|entry| distance(entry)) else { return Ok(None) };
    let mut tied =
        near.iter().filter(|entry| distance(entry) == distance(best) && entry.path.parent() == best.path.parent());
    if let Some(exact) = tied.clone().find(|entry| entry.name == name) {
        return Ok(Some(exact.clone()));
    }
    match tied.find(|entry| !is_spelt(entry, &best.name)) {
        Some(other) => Err(Diagnostic::error(format!("`{name}` could mean `{}` or `{}`", best.name, other.name))
            .with_help("spell it as one of them is spelt")),
        None => Ok(Some(best.clone())),
    }
}

/// The entries that their own names lead to, in order of name.
pub(super) fn reachable(entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let (mut keys, mut spellings) = (BTreeSet::new(), BTreeSet::new());
    let mut is_first = |entry: &Entry| {
        let is_new_key = keys.insert(name_key(&entry.name));
        spellings.insert(entry.name.to_lowercase()) && (is_new_key || !entry.built_in)
    };
    let mut entries: Vec<_> = entries.filter(|entry| is_first(entry)).collect();
    entries.sort_by_cached_key(|entry| name_key(&entry.name));
    entries
}
