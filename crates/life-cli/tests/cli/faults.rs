use std::fs;
use std::time::Duration;

use crate::sandbox::{GLIDER, Sandbox, eventually};

const SOUP: &str = "run --size 1500x1500 --random 0.5 --seed 1 --gen 0 --out world.ron";

/// Enough of a snapshot for another to replace it.
const OLD: &str = "(generation: 0, seed: 0)";

#[test]
fn a_save_that_is_killed_leaves_the_old_file_or_the_new() {
    let sandbox = Sandbox::new();
    sandbox.life(SOUP).succeeds();
    let new = sandbox.read("world.ron");
    let mut caught_saving = 0;
    for attempt in 0..300 {
        sandbox.write("world.ron", OLD);
        let mut running = sandbox.start(SOUP);
        // The first sign of a save, atomic or not, then a moment that differs each time.
        let is_saving = || {
            let sizes = sandbox.leftovers().into_iter().filter_map(|path| path.metadata().ok()).map(|file| file.len());
            sizes.sum::<u64>() > 0 || sandbox.path("world.ron").metadata().unwrap().len() != OLD.len() as u64
        };
        assert!(eventually(is_saving));
        std::thread::sleep(Duration::from_micros(attempt % 8 * 150));
        running.0.kill().unwrap();
        running.finish();
        let content = sandbox.read("world.ron");
        assert!(content == OLD || content == new, "{} bytes are left", content.len());
        caught_saving += sandbox.leftovers().iter().map(|path| fs::remove_file(path).unwrap()).count();
        if attempt >= 7 && caught_saving >= 2 {
            return;
        }
    }
    panic!("too few kills fell inside a save to show anything");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named_and_the_other_outputs_are_still_written() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("/dev/full", sandbox.path("full.rle")).unwrap();
    sandbox.life("run glider.rle --gen 4 --out full.rle --out spare.rle").fails(1, "full.rle: the disk is full");
    assert_eq!(sandbox.json("run spare.rle --gen 0")["generation"], 4);
    sandbox.shell("\"$0\" run glider.rle --gen 4 --json > /dev/full").fails(1, "the disk is full");
}

#[cfg(unix)]
#[test]
fn running_out_of_room_in_mid_save_keeps_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write("world.ron", OLD);
    sandbox.shell(&format!("ulimit -f 100; exec \"$0\" {SOUP}")).fails(1, "cannot write world.ron");
    assert_eq!((sandbox.read("world.ron").as_str(), sandbox.leftovers()), (OLD, vec![]));
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_is_named_before_the_run_and_keeps_its_files() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    use crate::sandbox::{ENDLESS, LIFE, Running};

    const NOBODY: u32 = 65534;
    let sandbox = Sandbox::new();
    let set_mode = |name, mode| fs::set_permissions(sandbox.path(name), fs::Permissions::from_mode(mode)).unwrap();
    let mut command = sandbox.program(LIFE);
    // Permissions do not bind root, so root runs a copy that an ordinary user can reach, as that user.
    if sandbox.root().metadata().unwrap().uid() == 0 {
        sandbox.shell("cp \"$0\" life && chmod 755 life .").succeeds();
        command = sandbox.program(sandbox.path("life"));
        command.uid(NOBODY).gid(NOBODY);
    }
    sandbox.write("kept/world.ron", OLD);
    set_mode("kept/world.ron", 0o666);
    set_mode("kept", 0o555);
    command.args(ENDLESS.split(' ')).args(["--gen", "1e15", "--out", "kept/world.ron"]);
    let outcome = Running(command.spawn().unwrap()).finish();
    set_mode("kept", 0o755);
    outcome.fails(1, "read-only");
    assert_eq!(sandbox.read("kept/world.ron"), OLD);
}

#[test]
fn a_cut_or_newer_snapshot_is_refused_and_nothing_is_overwritten() {
    let sandbox = Sandbox::new();
    let whole = sandbox.life("run glider.rle --gen 0 --out - --format ron").succeeds();
    for length in [0, whole.len() / 4, whole.len() / 2, whole.trim_end().len() - 1] {
        sandbox.write("cut.ron", &whole[..length]);
        sandbox.life("run cut.ron --gen 1 --out glider.rle").fails(1, "cut.ron");
    }
    sandbox.write("future.ron", whole.replacen(": 1,", ": 3, novelty: true,", 1));
    sandbox.life("run future.ron --gen 1 --out glider.rle").fails(1, "newer");
    assert_eq!(sandbox.read("glider.rle"), GLIDER);
}

#[test]
fn a_snapshot_outlives_the_rules_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("home/rules/mine.ron", "(name: \"Mine\", rule: \"B38/S23\")");
    sandbox.life("run glider.rle --home home --rule mine --gen 0 --out kept.ron").succeeds();
    fs::remove_dir_all(sandbox.path("home/rules")).unwrap();
    assert_eq!(sandbox.json("run kept.ron --home home --gen 4")["rule"], "B38/S23");
    assert_eq!(sandbox.json("run glider.rle --home home --rule highlife --gen 4")["population"], 5);
    sandbox.life("run glider.rle --home home --rule mine --gen 4").fails(1, "mine");
}

#[test]
fn text_from_files_sends_no_escape_codes() {
    let sandbox = Sandbox::new();
    let loud = "loud\x1b]0;title\x07\x1b[2J\u{9b}31m";
    let spelt = "loud\\u{1b}[2J\\u{9b}31m";
    sandbox.write("comments.rle", format!("#N {loud}\n#O {loud}\n#C {loud}\nx = 1, y = 1\no!"));
    sandbox.write("header.rle", format!("x = 1, y = 1, rule = {loud}\no!"));
    sandbox.write("body.rle", format!("x = 1, y = 1\no{loud}!"));
    sandbox.write("rule.ron", format!("(name: \"{spelt}\", description: \"{spelt}\", rule: \"B3/S23\")"));
    for line in [
        "check comments.rle",
        "check header.rle",
        "check body.rle",
        "check rule.ron",
        "run comments.rle --gen 0",
        "run comments.rle --gen 0 --out -",
        "run comments.rle --gen 0 --out - --format ron",
        "run header.rle --gen 0",
    ] {
        let outcome = sandbox.life(line);
        let text = outcome.out + &outcome.err;
        assert!(text.contains("loud"), "{line}: {text:?}");
        assert!(!text.contains(|letter: char| letter.is_control() && letter != '\n'), "{line}: {text:?}");
    }
}

#[test]
fn a_rule_name_in_a_pattern_stays_inside_the_rule_folders() {
    let sandbox = Sandbox::new();
    let rule = "(name: \"Elsewhere\", rule: \"B38/S23\")";
    sandbox.write("private/elsewhere.ron", rule);
    sandbox.write("downloads/beside.ron", rule);
    let run = |name: &str| {
        sandbox.write("downloads/pattern.rle", format!("x = 1, y = 1, rule = {name}\no!"));
        sandbox.life("run downloads/pattern.rle --rule-dir downloads --gen 0")
    };
    assert!(run("beside").succeeds().contains("B38/S23"));
    let absolute = sandbox.path("private/elsewhere").display().to_string();
    for name in ["../private/elsewhere", "..\\private\\elsewhere", "private/elsewhere", &absolute] {
        run(name).fails(1, "rule");
        run(&format!("{name}.ron")).fails(1, "rule");
    }
}

#[test]
fn an_exploding_rule_stops_at_the_memory_budget_and_still_saves() {
    let sandbox = Sandbox::new();
    sandbox.write("home/config/settings.ron", "(memory_mb: 16)");
    sandbox.write("sparks.rle", format!("x = 0, y = 0\n{}!", "o2000b".repeat(200)));
    let line = "run sparks.rle --home home --rule B12/S0134 --engine tiles --gen 1e9 --out last.rle --json";
    let outcome = sandbox.life(line).fails(1, "memory budget of 16 MB");
    let end: serde_json::Value = serde_json::from_str(&outcome.out).unwrap();
    let saved = sandbox.json("run last.rle --gen 0");
    assert!(end["generation"].as_u64() > Some(10), "{end}");
    assert_eq!((&saved["generation"], &saved["population"]), (&end["generation"], &end["population"]));
}

#[test]
fn a_run_that_stops_at_the_budget_resumes_as_if_it_had_not() {
    let sandbox = Sandbox::new();
    sandbox.write("tight/config/settings.ron", "(memory_mb: 2)");
    let ants = "run --rule canvas --size 100000x100000 --spawn ant=2500 --seed 1";
    sandbox
        .life(&format!("{ants} --home tight --engine tiles --gen 10 --out stop.ron"))
        .fails(1, "stopped at generation 0 of 10");
    sandbox.life(&format!("{ants} --gen 0 --out start.ron")).succeeds();
    assert_eq!(sandbox.read("stop.ron"), sandbox.read("start.ron"));
    sandbox.life("run stop.ron --gen 10 --out resumed.ron").succeeds();
    sandbox.life(&format!("{ants} --gen 10 --out straight.ron")).succeeds();
    assert_eq!(sandbox.read("resumed.ron"), sandbox.read("straight.ron"));
}

#[test]
fn saving_a_pattern_warns_if_its_rules_name_leads_elsewhere() {
    let sandbox = Sandbox::new();
    let states = r#"(name: "a", next: [(when: Highest(is: "c"), to: "b")]), (name: "b"), (name: "c")"#;
    sandbox.write("elsewhere/wireworld.ron", format!(r#"(name: "WireWorld", states: [{states}])"#));
    let warns =
        |options: &str| sandbox.life(&format!("run glider.rle --gen 0 {options}")).err.contains("the rule itself");
    assert!(warns("--rule elsewhere/wireworld.ron --out a.rle"));
    assert!(!warns("--rule elsewhere/wireworld.ron --out elsewhere/a.rle"));
    assert!(!warns("--rule wireworld --out a.rle"));
}

#[test]
fn check_passes_a_world_that_names_no_rule_and_names_the_file_of_a_bad_header() {
    let sandbox = Sandbox::new();
    sandbox.write("gas.csv", "0;5;0\n0;0;2\n1;0;0\n");
    assert!(sandbox.life("check gas.csv").succeeds().contains("3 cells, for a rule of 6 states or more"));
    sandbox.write("odd.rle", "x = 1, y = 1, rule = B39/S23\no!");
    sandbox.life("run odd.rle --gen 1").fails(1, "odd.rle");
}
