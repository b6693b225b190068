//! Scripted agents from the command line.

use crate::sandbox::{Sandbox, column};

fn model(step: &str, count: &str) -> String {
    format!(
        r#"(size: (1000, 1000), setup: "scatter(mite, {count})", measures: {{"fat": "mean(m.a for m in mite)"}},
  species: [(name: "mite", params: {{"meal": (value: 1, min: 0, max: 9)}},
    vars: {{"a": "meal", "b": "random(0, 1)", "c": "x", "d": "y"}}, step: "{step}")])"#
    )
}

#[test]
fn a_model_runs_and_its_agents_pass_through_a_pipe_as_a_table() {
    let sandbox = Sandbox::new();
    sandbox.write("mites.ron", model("a += meal; forward(b)", "3"));
    let summary = sandbox.json("run mites.ron --set mite.meal=2 --gen 4 --out-agents a.csv");
    assert_eq!([&summary["agents"]["mite"], &summary["agent_steps"], &summary["measures"]["fat"]], [3, 12, 10]);
    let table = sandbox.read("a.csv");
    assert!(table.starts_with("species,id,x,y,heading,a,b,c,d\nmite,0,"), "{table}");
    assert_eq!(sandbox.feed("run mites.ron --agents - --gen 0 --out-agents -", &table).succeeds(), table);
    assert_eq!(sandbox.life("check a.csv").succeeds(), "a.csv: agent list, 3 agents\n");
    sandbox.life("run a.csv --gen 0").fails(1, "give the list to `--agents`");
}

#[test]
fn a_model_is_not_silently_taken_for_a_part_of_one() {
    let sandbox = Sandbox::new();
    sandbox.write("mites.ron", model("a += meal", "3"));
    sandbox.life("run --species mites.ron --gen 0").fails(1, "this is a model, not a species");
    sandbox.life("run --rule mites.ron --gen 0").fails(1, "this is a model, not a rule");
    sandbox.write("fed.ron", r#"(size: (8, 8), rule: "conway", step: "cell(0, 0).state = 1")"#);
    sandbox.life("identify fed.ron").fails(0, "without the model's `step`");
}

#[test]
fn either_format_of_list_can_be_asked_for() {
    let sandbox = Sandbox::new();
    let list =
        |options: &str| sandbox.life(&format!("run --size 1x1 --spawn sheep=1 --gen 0 --out-agents - {options}"));
    assert_eq!(list("").succeeds(), "0,0\n\n");
    assert!(list("--agents-format table").succeeds().starts_with("species,id,"));
    assert_eq!(list("--spawn ant=1 --agents-format classic").fails(0, "leaves out 1 agent").out, "0,0\n\n");
}

#[test]
fn a_sweep_varies_a_species_and_does_not_take_a_world_that_will_hatch_for_settled() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mites.ron",
        model("a += meal", "2").replace("setup: \"", "step: \"if generation == 1 { ").replace("2)\"", "2) }\""),
    );
    let table = sandbox.life("sweep mites.ron --size 8x8 --vary mite.meal=1,3 --gen 1").succeeds();
    assert_eq!(column(&table, "settled_at"), ["", ""]);
    let table = sandbox.life("sweep mites.ron --size 8x8 --vary mite.meal=1,3 --gen 3 --threads 1").succeeds();
    assert_eq!([column(&table, "final_fat"), column(&table, "all_survive")], [["2", "6"], ["1", "1"]]);
}

#[test]
fn a_runaway_hatch_is_a_fault_and_the_last_whole_generation_is_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("config/settings.ron", "(memory_mb: 16)");
    sandbox.write("mites.ron", model("if generation == 2 { repeat 1e7 { hatch() } }", "5"));
    sandbox.life("run mites.ron --gen 9 --out end.ron").fails(1, "hatch()").fails(1, "stopped at generation 2 of 9");
    assert_eq!(sandbox.json("run end.ron --gen 0")["agents"]["mite"], 5);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_huge_repeat_and_the_last_whole_generation_is_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("mites.ron", model("repeat 1e9 { a = sqrt(a + 1) }", "1000"));
    let running = sandbox.start("run mites.ron --gen 9 --out end.ron --stats counts.csv");
    assert!(crate::sandbox::eventually(|| !sandbox.leftovers().is_empty()));
    running.signal("INT");
    running.finish().fails(130, "interrupted at generation 0 of 9");
    assert_eq!(sandbox.json("run end.ron --gen 0")["measures"]["fat"], 1);
}

/// The limit is on address space, which is stricter than one on memory.
#[cfg(target_os = "linux")]
#[test]
fn a_million_agents_with_four_variables_are_run_saved_and_opened_in_300_mb() {
    let sandbox = Sandbox::new();
    sandbox.write("mites.ron", model("a += 1; forward(b)", "1e6"));
    let run = |words| sandbox.shell(&format!("ulimit -v 292968; \"$0\" run {words} --threads 1 --json")).succeeds();
    let summary = run("mites.ron --gen 2 --out end.ron --out-agents /dev/null");
    assert!(summary.contains("\"agent_steps\":2000000,\"measures\":{\"fat\":3}"), "{summary}");
    let summary = run("end.ron --gen 1");
    assert!(summary.contains("\"agent_steps\":1000000,\"measures\":{\"fat\":4}"), "{summary}");
}
