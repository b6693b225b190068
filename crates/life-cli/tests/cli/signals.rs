//! Signals during a run and during its animation.

use std::fs;

use crate::sandbox::{ENDLESS, Sandbox, eventually};
#[cfg(target_os = "linux")]
use crate::sandbox::{LIFE, Running};

/// The size of the file that is being written.
fn written(sandbox: &Sandbox) -> u64 {
    sandbox.leftovers().iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum()
}

/// The tests may themselves be run with hang-ups ignored, so GNU `env` says how they are handled.
#[cfg(target_os = "linux")]
fn start_with(sandbox: &Sandbox, handling: &str) -> Running {
    let line = format!("{ENDLESS} --gen 1e15 --out cut.ron --stats counts.csv");
    let running = Running(sandbox.program("env").args([handling, LIFE]).args(line.split(' ')).spawn().unwrap());
    assert!(eventually(|| written(sandbox) > 0));
    running
}

#[cfg(target_os = "linux")]
#[test]
fn a_hang_up_saves_the_run() {
    let sandbox = Sandbox::new();
    let running = start_with(&sandbox, "--default-signal=HUP");
    running.signal("HUP");
    running.finish().fails(129, "wrote counts.csv, cut.ron");
    assert!(sandbox.json("run cut.ron --gen 0")["generation"].as_u64() > Some(0));
}

#[cfg(target_os = "linux")]
#[test]
fn an_ignored_hang_up_stays_ignored() {
    let sandbox = Sandbox::new();
    let running = start_with(&sandbox, "--ignore-signal=HUP");
    running.signal("HUP");
    let then = written(&sandbox);
    assert!(eventually(|| written(&sandbox) > then + 200_000));
    running.signal("TERM");
    running.finish().fails(143, "interrupted");
}

#[test]
fn ctrl_c_ends_an_animation_as_a_whole_file() {
    let sandbox = Sandbox::new();
    let running =
        sandbox.start(&format!("{ENDLESS} --gen 9999 --every 1 --gif-size 1024 --out a.gif --out a.ron --json"));
    assert!(eventually(|| sandbox.path("a.ron").exists() && written(&sandbox) > 0));
    running.signal("INT");
    let outcome = running.finish().fails(130, "a.gif ends at generation");
    assert!(outcome.out.contains("\"generation\":9999,"), "{outcome:?}");
    let gif = fs::read(sandbox.path("a.gif")).unwrap();
    assert!(gif.starts_with(b"GIF89a") && gif.ends_with(b";") && sandbox.leftovers().is_empty());
}

#[test]
fn an_interrupted_run_still_gets_its_whole_animation() {
    let sandbox = Sandbox::new();
    let options = "--gif-size 64 --every 1e4";
    let running = sandbox.start(&format!("{ENDLESS} --gen 1e8 {options} --out cut.gif --stats counts.csv --json"));
    assert!(eventually(|| !sandbox.leftovers().is_empty()));
    running.signal("INT");
    let outcome = running.finish().fails(130, "wrote counts.csv, cut.gif");
    let reached = &serde_json::from_str::<serde_json::Value>(&outcome.out).unwrap()["generation"];
    sandbox.life(&format!("{ENDLESS} --gen {reached} {options} --out whole.gif")).succeeds();
    assert_eq!(fs::read(sandbox.path("cut.gif")).unwrap(), fs::read(sandbox.path("whole.gif")).unwrap());
}
