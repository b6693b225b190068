use serde_json::json;

use crate::sandbox::{ENDLESS, GLIDER, Sandbox};

const MEADOW: &str = "--rule meadow --size 40x40 --random 0.5 --spawn sheep=150 --spawn wolf=20 --seed 7";

#[test]
fn the_json_is_what_scripts_rely_on() {
    let sandbox = Sandbox::new();
    sandbox.write("placed.rle", "#CXRLE Pos=-7,3\nx = 3, y = 3\nbo$2bo$3o!");
    let expected = json!({
        "generation": 100, "population": 5, "rule": "B3/S23", "seed": 42,
        "bounds": {"x": 18, "y": 28, "width": 3, "height": 3}, "agents": {}, "agent_steps": 0,
    });
    assert_eq!(sandbox.json("run placed.rle --gen 1e2 --seed 42"), expected);
    assert_eq!(sandbox.json("run --size 5x5 --gen 1")["bounds"], json!(null));
}

#[test]
fn an_unseeded_run_reports_the_seed_that_repeats_it() {
    let sandbox = Sandbox::new();
    let line = "run --size 30x20 --random 0.4 --gen 10";
    let first = sandbox.life(line).succeeds();
    let seed = first.lines().find_map(|line| line.strip_prefix("seed")).unwrap();
    assert_eq!(sandbox.life(&format!("{line} --seed {seed}")).succeeds(), first);
}

#[test]
fn a_snapshot_resumes_to_the_same_bytes() {
    let sandbox = Sandbox::new();
    sandbox.life(&format!("run {MEADOW} --gen 200 --threads 1 --out straight.ron")).succeeds();
    sandbox.life(&format!("run {MEADOW} --gen 100 --threads 2 --out resumed.ron")).succeeds();
    sandbox.life("run resumed.ron --gen 100 --out resumed.ron").succeeds();
    assert_eq!(sandbox.read("resumed.ron"), sandbox.read("straight.ron"));
}

#[test]
fn runs_chain_through_pipes() {
    let sandbox = Sandbox::new();
    for (world, format) in [("glider.rle", "rle"), (MEADOW, "ron")] {
        let half = sandbox.life(&format!("run {world} --gen 8 --out - --format {format}")).succeeds();
        sandbox.feed(&format!("run - --gen 8 --out piped.{format}"), &half).succeeds();
        sandbox.life(&format!("run {world} --gen 16 --out straight.{format}")).succeeds();
        assert_eq!(sandbox.read(&format!("piped.{format}")), sandbox.read(&format!("straight.{format}")));
    }
}

#[test]
fn stats_have_the_first_row_every_kth_and_the_last() {
    let sandbox = Sandbox::new();
    let end = sandbox.json(&format!("run {MEADOW} --gen 25 --every 10 --stats counts.csv"));
    let table = sandbox.read("counts.csv");
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows.iter().map(|row| row[0]).collect::<Vec<_>>(), ["generation", "0", "10", "20", "25"]);
    let sheep = rows[0].iter().position(|&name| name == "sheep").unwrap();
    assert_eq!((rows[1][sheep], rows[4][sheep]), ("150", end["agents"]["sheep"].to_string().as_str()));
}

#[test]
fn one_run_writes_many_formats() {
    let sandbox = Sandbox::new();
    sandbox.life("run glider.rle --gen 8 --out a.png --out a.GIF --gif-size 64 --out a.mc --out a.cells").succeeds();
    for (name, start) in [("a.png", &b"\x89PNG"[..]), ("a.GIF", b"GIF89a"), ("a.mc", b"[M2]"), ("a.cells", b"!Name")] {
        assert!(std::fs::read(sandbox.path(name)).unwrap().starts_with(start), "{name}");
    }
}

#[test]
fn an_output_that_cannot_work_is_refused_before_the_run() {
    let sandbox = Sandbox::new();
    for (options, cause) in [
        ("--out end.xyz", "xyz"),
        ("--out missing/end.rle", "missing"),
        ("--out missing/end --format rle", "missing"),
        ("--out-agents missing/flock.csv", "missing"),
        ("--stats missing/counts.csv", "missing"),
    ] {
        sandbox.life(&format!("{ENDLESS} --gen 1e15 {options}")).fails(1, cause);
    }
}

#[test]
fn bad_usage_is_2_and_bad_input_is_1() {
    let sandbox = Sandbox::new();
    sandbox.write("letter.txt", "Dear reader,\nthis is no pattern.\n");
    for (options, code, cause) in [
        ("glider.rle", 2, "--gen"),
        ("glider.rle --gen -1", 2, "whole number"),
        ("glider.rle --gen 2^64", 2, "limit"),
        ("--gen 1 --size 100", 2, "200x100"),
        ("--gen 1 --size 9x9 --random 50", 2, "0 to 1"),
        ("--gen 1 --spawn sheep", 2, "sheep=100"),
        ("--gen 1 --every 5", 2, "--stats"),
        ("--gen 1 --out - --json", 2, "standard output"),
        ("--gen 1 --out a.csv --stats ./a.csv", 2, "a.csv"),
        ("glider.rle --gen 1 --stats glider.rle", 2, "glider.rle"),
        ("absent.rle --gen 1", 1, "absent.rle"),
        ("letter.txt --gen 1", 1, "letter.txt"),
        ("glider.rle --gen 1 --rule highlfe", 1, "did you mean"),
        ("glider.rle --gen 1 --spawn shepe=3", 1, "sheep"),
    ] {
        assert_eq!(sandbox.life(&format!("run {options}")).fails(code, cause).out, "");
    }
    assert_eq!(sandbox.read("glider.rle"), GLIDER);
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_writes_the_generation_it_reached() {
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let sandbox = Sandbox::new();
        let running = sandbox.start(&format!("{ENDLESS} --gen 1e15 --out cut.ron --stats counts.csv --json"));
        let has_rows = |path: &std::path::PathBuf| path.metadata().is_ok_and(|file| file.len() > 1000);
        assert!(crate::sandbox::eventually(|| sandbox
            .leftovers()
            .iter()
            .chain([&sandbox.path("counts.csv")])
            .any(has_rows)));
        running.signal(signal);
        let outcome = running.finish().fails(code, "wrote counts.csv, cut.ron");
        let reached = &serde_json::from_str::<serde_json::Value>(&outcome.out).unwrap()["generation"];
        assert!(outcome.err.contains(&format!("interrupted at generation {reached} ")), "{outcome:?}");
        assert!(sandbox.read("counts.csv").lines().last().unwrap().starts_with(&format!("{reached},")));
        sandbox.life(&format!("{ENDLESS} --gen {reached} --out whole.ron")).succeeds();
        assert_eq!(sandbox.read("cut.ron"), sandbox.read("whole.ron"));
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    for line in [
        "run --size 1000x1000 --random 0.5 --gen 0 --out -",
        &format!("{ENDLESS} --gen 1e15 --stats -"),
        "-random 30 100 -time 0",
        "term glider.rle",
    ] {
        let outcome = sandbox.start(line).head();
        assert_eq!((outcome.code, outcome.err.as_str()), (Some(0), ""), "{line}");
    }
}
