//! The examples in the manual of the language do what it says.

use crate::sandbox::Sandbox;

fn page() -> String {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/language.md");
    std::fs::read_to_string(path).unwrap().replace('\r', "")
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// Each file, with the name that its first line gives.
fn files(page: &str) -> impl Iterator<Item = (&str, &str)> {
    blocks(page, "ron").map(|file| (file.lines().next().unwrap().strip_prefix("// ").unwrap(), file))
}

/// Each formula and its value, from the tables whose last columns are `heading` and "Value".
fn values<'a>(page: &'a str, heading: &str) -> Vec<(&'a str, f64)> {
    let tables = page.split("\n\n").filter(|table| table.contains(&format!("| {heading} | Value |\n")));
    let row = |row: &'a str| {
        let mut cells = row.rsplit('|').skip(1).map(str::trim);
        let value = cells.next().unwrap().replace("true", "1").replace("false", "0");
        (cells.next().unwrap().trim_matches('`'), value.parse().unwrap())
    };
    tables.flat_map(|table| table.lines().skip(2).map(row)).collect()
}

#[test]
fn each_command_prints_the_lines_under_it() {
    let (page, sandbox) = (page(), Sandbox::new());
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    files(&page).for_each(|(name, file)| sandbox.write(name, file));
    let commands: Vec<_> = blocks(&page, "console").flat_map(|block| block.split("$ life ").skip(1)).collect();
    for (name, _) in files(&page).filter(|&(name, _)| name != "sample.ron") {
        assert!(commands.iter().any(|command| command.contains(name)), "nothing runs {name}");
    }
    for command in commands {
        let (line, expected) = command.split_once('\n').unwrap();
        let outcome = sandbox.life(line);
        assert_eq!(outcome.code, Some(expected.starts_with("error").into()), "{line}: {outcome:#?}");
        assert!(!outcome.err.contains("warning"), "{line}: {outcome:#?}");
        let printed: Vec<_> = outcome.out.lines().chain(outcome.err.lines()).map(words).collect();
        assert!(expected.lines().all(|line| printed.contains(&words(line))), "{command}{printed:#?}");
    }
}

#[test]
fn each_formula_in_a_table_has_its_value() {
    let (page, sandbox) = (page(), Sandbox::new());
    let (in_a_cell, measures) = (values(&page, "Example"), values(&page, "Measure"));
    assert!(in_a_cell.len() > 50 && measures.len() > 5);

    let (_, sample) = files(&page).find(|&(name, _)| name == "sample.ron").unwrap();
    let run = |formula: &str, setup: &str, measure: &str| {
        let lets = format!("let: {{\"example\": {formula:?}, ");
        let rest = format!("setup: {setup:?}, measures: {{\"value\": {measure:?}}}, rule:");
        sandbox.write("sample.ron", sample.replace("let: {", &lets).replace("rule:", &rest));
        sandbox.json("run sample.ron --gen 0")["measures"]["value"].as_f64()
    };
    // A setup asks the middle cell, since a measure may not draw lots. The sum makes a number of a truth.
    let setup = "cell(0, 0).u = sum(c.example for c in cells if c == cell(0, 0))";
    for (formula, value) in in_a_cell {
        assert_eq!(run(formula, setup, "cell(0, 0).u"), Some(value), "{formula}");
    }
    for (measure, value) in measures {
        assert_eq!(run("0", "", measure), Some(value), "{measure}");
    }
}
