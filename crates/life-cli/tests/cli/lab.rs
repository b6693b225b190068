//! `life identify`, `census`, `sweep`, `merge` and `heat-map`, and the example ecosystems.

use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::sandbox::{Sandbox, eventually};

const PASTURE: &str = "--rule meadow --size 20x20 --random 0.5 --spawn sheep=60 --spawn wolf=10";
const AXES: &str = "--vary wolf.birth_chance=0:0.1:0.05 --vary regrowth=0.1,0.2";

#[test]
fn identify_describes_in_words_and_in_json() {
    let sandbox = Sandbox::new();
    assert!(sandbox.life("identify glider.rle").succeeds().contains("c/4 diagonal"));
    let found = sandbox.json("identify glider.rle");
    assert_eq!(
        ["kind", "period", "dx", "dy"].map(|key| found[key].clone()),
        [json!("spaceship"), json!(4), json!(1), json!(1)]
    );
    let found = sandbox.json("identify glider.rle --rule B/S");
    assert_eq!(["kind", "period", "generation"].map(|key| found[key].clone()), [json!("dies"), json!(null), json!(1)]);
    assert!(sandbox.life("identify glider.rle --rule meadow").succeeds().contains("uses chance"));
}

#[test]
fn trails_and_marks_are_passed_over_but_walls_are_not() {
    let sandbox = Sandbox::new();
    sandbox.write("marked.rle", "x = 3, y = 3, rule = LifeHistory\n.C$2BE$3A!");
    assert_eq!(sandbox.json("identify marked.rle")["name"], "glider");
    sandbox.write("walled.rle", "x = 3, y = 2, rule = LifeSuper\n2AF$2A!");
    assert_eq!(sandbox.json("identify walled.rle")["kind"], "still life");
    assert_ne!(sandbox.json("identify walled.rle")["name"], "block");
    let objects = |rule: &str| sandbox.json(&format!("census --soups 2 --rule {rule}"))["objects"].clone();
    assert_eq!(objects("B36/S23History"), objects("B36/S23"));
}

#[test]
fn a_census_names_a_soup_that_can_be_run() {
    let sandbox = Sandbox::new();
    let census = sandbox.json("census --soups 10");
    let glider = census["objects"].as_array().unwrap().iter().find(|object| object["name"] == "glider").unwrap();
    sandbox.write("soup.rle", sandbox.life(&format!("census --soup {}", glider["soup"])).succeeds());
    assert!(sandbox.life("identify soup.rle --max-gen 6000 --max-period 50").succeeds().contains("× glider"));
    assert!(
        sandbox.life("census --rule seeds --soups 2 --max-growth 500").succeeds().contains("limit of 500 cells: 2 of")
    );
    sandbox.life("census --shard 0/2").fails(2, "counted from 1");
    sandbox.life("census --soups 1e9 --out nowhere/x.csv").fails(1, "x.csv");
}

#[test]
fn a_killed_census_carries_on_from_what_it_saved() {
    let sandbox = Sandbox::new();
    let saved = || {
        let paths = std::fs::read_dir(sandbox.root()).unwrap().map(|entry| entry.unwrap().path());
        paths.into_iter().find(|path| path.extension().is_some_and(|extension| extension == "resume"))
    };
    let census = "census --soups 1e9 --size 5x5 --out c.csv";
    let running = sandbox.start(census);
    assert!(eventually(|| saved().is_some()));
    drop(running);
    sandbox.life("census --soups 3 --out c.csv").succeeds();
    let (file, mut again) = (saved().expect("another census leaves it alone"), sandbox.start(census));
    let mut first_line = String::new();
    BufReader::new(again.0.stderr.take().unwrap()).read_line(&mut first_line).unwrap();
    assert!(first_line.starts_with("resuming: ") && first_line.contains("of 1000000000 soups"), "{first_line}");
    drop(again);
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap().replace("next-soup,,", "next-soup,,1")).unwrap();
    sandbox.life(census).fails(1, "damaged");
}

#[test]
fn a_finished_shard_of_a_census_is_not_done_again() {
    let sandbox = Sandbox::new();
    let census = |seed| sandbox.life(&format!("census --soups 7 --size 5x5 --seed {seed} --shard 2/3 --out c.csv"));
    let (first, table) = (census(1).succeeds(), sandbox.read("c.csv"));
    let again = census(1);
    assert!(again.err.contains("2 of 2 soups are already done\n0 soups in"), "{again:?}");
    assert_eq!((again.succeeds(), sandbox.read("c.csv")), (first, table));
    assert!(census(2).err.starts_with("2 soups in"));
}

#[test]
fn a_rows_command_repeats_its_run_and_a_heat_map_is_drawn() {
    let sandbox = Sandbox::new();
    let sweep = format!("sweep {PASTURE} {AXES} --seeds 2 --gen 40 --out runs.csv --outcome final_sheep");
    let summary = sandbox.life(&format!("{sweep} --heat-map a.png")).succeeds();
    assert_eq!(sandbox.life("heat-map runs.csv --outcome final_sheep --out b.png").succeeds(), summary);
    assert_eq!(std::fs::read(sandbox.path("a.png")).unwrap(), std::fs::read(sandbox.path("b.png")).unwrap());

    let table = life_lab::Table::read(&sandbox.path("runs.csv")).unwrap();
    let field = |name| &table.rows()[7][table.column(name).unwrap()];
    let rerun = sandbox.json(&format!("{} --gen 40", field("command").replacen("life", "run", 1)));
    assert_eq!(
        [&rerun["agents"]["sheep"].to_string(), &rerun["population"].to_string()],
        [field("final_sheep"), field("final_grass")]
    );
    sandbox.life(&format!("{sweep} --open 13")).fails(1, "runs 1 to 12");
    sandbox.life(&format!("{sweep}x")).fails(1, "did you mean `final_sheep`?");
}

#[test]
fn a_killed_sweep_resumes_to_the_same_bytes() {
    let sandbox = Sandbox::new();
    let sweep = format!("sweep {PASTURE} {AXES} --seeds 10 --gen 100");
    let running = sandbox.start(&format!("{sweep} --threads 1 --out killed.csv"));
    assert!(eventually(
        || std::fs::read_to_string(sandbox.path("killed.csv")).is_ok_and(|text| text.lines().count() > 2)
    ));
    drop(running);
    let resumed = sandbox.life(&format!("{sweep} --out killed.csv"));
    assert!(resumed.err.contains("of 60 runs are already done"), "{resumed:?}");
    sandbox.life(&format!("{sweep} --out whole.csv")).succeeds();
    assert_eq!(sandbox.read("killed.csv"), sandbox.read("whole.csv"));
}

#[cfg(unix)]
#[test]
#[ignore = "needs GNU parallel"]
fn shards_run_by_gnu_parallel_merge_into_the_unsharded_result() {
    for job in ["census --soups 30".to_owned(), format!("sweep {PASTURE} {AXES} --seeds 2 --gen 30")] {
        let sandbox = Sandbox::new();
        sandbox
            .shell(&format!("parallel -q \"$0\" {job} --threads 1 --shard {{}}/4 --out part-{{}}.csv ::: 1 2 3 4"))
            .succeeds();
        sandbox.life(&format!("{job} --out whole.csv")).succeeds();
        assert_eq!(sandbox.shell("\"$0\" merge part-*.csv").succeeds(), sandbox.read("whole.csv"));
        sandbox.life("merge part-1.csv part-2.csv part-4.csv").fails(1, "missing shards: 3/4");
    }
}

#[test]
fn an_ecosystem_has_the_same_bytes_on_any_threads_and_across_a_save() {
    let sandbox = Sandbox::new();
    sandbox.life("run food-chain --gen 40 --threads 1 --out straight.ron").succeeds();
    sandbox.life("run food-chain --gen 20 --threads 2 --out half.ron").succeeds();
    sandbox.life("run half.ron --gen 20 --threads 2 --out resumed.ron").succeeds();
    assert!(sandbox.read("straight.ron") == sandbox.read("resumed.ron"));
}

#[test]
fn every_species_of_each_example_lives_on() {
    let sandbox = Sandbox::new();
    for (example, species) in [("wolf-sheep", 2), ("food-chain", 3), ("sheep-on-life", 1), ("langtons-ant", 1)] {
        let end = sandbox.json(&format!("run {example} --gen 300"));
        assert_eq!(end["agents"].as_object().unwrap().values().filter(|count| **count != 0).count(), species, "{end}");
    }
}

#[test]
fn a_ship_keeps_its_period_wherever_it_lies_on_a_torus() {
    let sandbox = Sandbox::new();
    for generations in (0..40).step_by(5) {
        sandbox.life(&format!("run glider.rle --size 10x10 --gen {generations} --out moved.ron")).succeeds();
        let found = sandbox.json("identify moved.ron");
        assert_eq!(["period", "dx", "dy"].map(|key| found[key].clone()), [json!(4), json!(1), json!(1)]);
    }
}
