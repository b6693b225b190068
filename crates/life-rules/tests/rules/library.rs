//! The shipped rules, the schema and the manual.

use std::fs;

use life_rules::{is_rule_file, json_schema, name_key};

use crate::*;

pub(crate) fn shipped_files() -> Vec<String> {
    let entries = fs::read_dir(project_path("rules")).unwrap();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    files.sort();
    files
}

fn started(rule: &Compiled) -> Option<Universe> {
    let (start, topology) = (rule.start()?, rule.start()?.topology?);
    Some(universe(rule, topology, &start.populate(topology.extent(), 1)))
}

#[test]
fn shipped_rules_are_clean_and_can_be_found_by_name() {
    assert!(shipped_files().len() >= 20);
    for file in shipped_files() {
        let rule = shipped(&file);
        assert_eq!(rule.warnings().first().map(Diagnostic::to_string), None);
        assert!(is_rule_file(rule.source()) && !rule.description().is_empty(), "{file}");
        assert_eq!(name_key(rule.name()), name_key(file.split('.').next().unwrap()));
        assert!(rule.rulestring().is_some() || name_key(&rule.header_name()) == name_key(rule.name()));
    }
}

#[test]
fn every_start_is_still_changing_after_thirty_generations() {
    for file in shipped_files().into_iter().filter(|file| !["canvas.ron", "meadow.ron"].contains(&file.as_str())) {
        let world = stepped(started(&shipped(&file)).expect(&file), 30);
        let cells = |world: &Universe| world.copy(world.topology().extent()).unwrap();
        assert!(cells(&world) != cells(&stepped(world, 1)), "{file}");
    }
}

#[test]
fn the_classic_rules_behave_as_documented() {
    for (file, rulestring) in [("blob.json", "B1358/S357"), ("grass.json", "B2345678/S345678")] {
        assert_eq!(shipped(file).rulestring(), Some(rulestring));
    }
    let gas = run(&shipped("gas.json"), Topology::UNBOUNDED, &cells("05000123400"), 1);
    assert_eq!(gas, cells("55500000000 54500012300 55500000000"));
}

#[test]
fn cyclic_has_the_future_and_the_kernel_of_its_clauses() {
    let state = |own| {
        let next = (own + 1) % 8;
        format!(r#"(name: "s{own}", next: [(when: Count(of: {next}, is: "threshold+"), to: {next})]),"#)
    };
    let params = r#"params: {"threshold": (value: 5, min: 1, max: 12)}"#;
    let states: String = (0..8).map(state).collect();
    let both = [shipped("cyclic.ron"), compile(&format!("(neighbourhood: Moore(3), {params}, states: [{states}])"))];
    let start = both[0].start().unwrap().populate(torus(40).extent(), 1);
    for threshold in 1..=12 {
        let [formula, clauses] = both.each_ref().map(|rule| {
            let rule = rule.with_params([("threshold", threshold.into())]).unwrap();
            (rule.rule().kernel(), stepped(universe(&rule, torus(40), &start), 30).copy(torus(40).extent()).unwrap())
        });
        assert!(formula == clauses, "{threshold}");
    }
}

#[test]
fn sand_is_conserved() {
    let world = started(&shipped("sand.ron")).unwrap();
    assert_eq!(world.state_counts(), stepped(world, 50).state_counts());
}

/// `UPDATE_SCHEMAS=1 cargo test -p life-rules` rewrites the file.
#[test]
fn the_schema_is_current() {
    let path = project_path("schemas/rule.schema.json");
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        fs::write(&path, json_schema()).unwrap();
    }
    assert_eq!(Source::read(path).unwrap().text(), json_schema());
}

#[test]
fn the_manuals_examples_work() {
    let manual = Source::read(project_path("docs/rules.md")).unwrap();
    let blocks: Vec<_> = manual.text().split("```").skip(1).step_by(2).filter_map(|it| it.split_once('\n')).collect();
    let mut checked = 0;
    for (index, &(language, text)) in blocks.iter().enumerate() {
        if !["ron", "json", "golly"].contains(&language) {
            continue;
        }
        let said = match Compiled::from_source(&Source::new("rules/mine.ron", text)) {
            Ok(rule) => rule.warnings().iter().map(|warning| format!("{warning}\n")).collect(),
            Err(error) => format!("{error}\n"),
        };
        assert_eq!(said, blocks.get(index + 1).filter(|block| block.0 == "text").map_or("", |block| block.1));
        checked += 1;
    }
    assert!(checked >= 8);
    let section = manual.text().split("\n## ").find(|section| section.starts_with("Rulestrings")).unwrap();
    let columns = section.lines().filter(|line| line.starts_with('|')).filter_map(|line| line.split('|').nth(2));
    let rulestrings: Vec<_> = columns.flat_map(|column| column.split('`').skip(1).step_by(2)).collect();
    assert!(rulestrings.len() >= 20);
    for text in rulestrings {
        compile(text);
    }
}
