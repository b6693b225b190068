//! The command that opens one run in the window.

use std::path::Path;

use life_sim::WorldOptions;

use super::axis::BORDERS;

/// Every option that decides a result, quoted for a POSIX shell.
pub(super) fn line(options: &WorldOptions) -> String {
    let path = |path: &Path| path.to_string_lossy().into_owned();
    let mut words = vec!["life".to_owned()];
    words.extend(options.file.as_deref().map(path));
    let mut add =
        |flag: &str, values: Vec<String>| words.extend(values.into_iter().flat_map(|value| [flag.to_owned(), value]));
    add("--home", options.home.as_deref().map(path).into_iter().collect());
    add("--rule-dir", options.rule_dirs.iter().map(|folder| path(folder)).collect());
    add("--rule", options.rule.iter().cloned().collect());
    add("--size", options.size.iter().map(|(width, height)| format!("{width}x{height}")).collect());
    add(
        "--border",
        BORDERS.iter().filter(|border| Some(border.1) == options.border).map(|border| border.0.into()).collect(),
    );
    add("--random", options.random.iter().map(f64::to_string).collect());
    add("--species", options.species.clone());
    add("--agents", options.agents.as_deref().map(path).into_iter().collect());
    add("--spawn", options.spawn.iter().map(|(name, count)| format!("{name}={count}")).collect());
    add("--set", options.set.iter().map(|(name, value)| format!("{name}={value}")).collect());
    add("--field", options.fields.iter().map(|(name, file)| format!("{name}={}", path(file))).collect());
    add("--measure", options.measures.iter().map(|(name, formula)| format!("{name}={formula}")).collect());
    add("--stop", options.stop.clone());
    add("--seed", options.seed.iter().map(u64::to_string).collect());
    words.into_iter().map(quoted).collect::<Vec<_>>().join(" ")
}

fn quoted(word: String) -> String {
    let is_plain =
        !word.is_empty() && word.chars().all(|letter| letter.is_alphanumeric() || "-_./=,:+".contains(letter));
    if is_plain { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
