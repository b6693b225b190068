//! No output destroys a file of another kind.

use std::fs;

use crate::sandbox::Sandbox;

/// Each command that writes to a file of any name, which `@` stands for.
const WRITERS: [&str; 10] = [
    "run glider.rle --gen 1 --out @ --format ron",
    "run glider.rle --gen 1 --out @ --format rle",
    "run glider.rle --gen 1 --out @ --format png",
    "run glider.rle --gen 1 --stats @",
    "run --size 8x8 --spawn sheep=2 --spawn wolf=1 --seed 1 --gen 0 --out-agents @",
    "census --soups 1 --size 4x4 --out @",
    "merge part.csv --out @",
    "run glider.rle --gen 1 --out @",
    "sweep --size 8x8 --gen 1 --out @",
    "sweep --size 8x8 --gen 1 --series @",
];

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.life("census --soups 1 --size 4x4 --shard 1/1 --out part.csv").succeeds();
    sandbox
}

#[test]
fn nothing_replaces_a_file_that_was_written_by_hand() {
    let sandbox = sandbox();
    for (name, text) in [
        ("r.ron", r#"(name: "Mine", rule: r"B36/S23")"#),
        ("R.RON", "\u{feff}// mine\r\n(states: [(name: \"a\"), (name: \"b\")])\r\n"),
        ("broken.ron", r#"name: "Mine", rule: "B36/S23")"#),
        ("mite.ron", r#"(name: "mite")"#),
        ("settings.ron", "(memory_mb: 16)"),
        ("other.ron", "(groceries: [])"),
        ("mite.json", r#"{"name": "mite"}"#),
        ("summary.json", r#"{"generation": 1, "seed": 2}"#),
        ("Mine.rule", "@RULE Mine\n"),
        ("rule.txt", r#"(rule: "B36/S23")"#),
    ] {
        sandbox.write(name, text);
        for writer in WRITERS {
            sandbox.life(&writer.replace('@', name)).fails(1, name);
            assert_eq!(sandbox.read(name), text, "{writer}");
        }
    }
    assert_eq!(sandbox.leftovers(), [] as [std::path::PathBuf; 0]);
}

#[test]
fn an_output_in_a_ron_file_is_replaced_by_its_own_kind_alone() {
    let sandbox = sandbox();
    // The sixth writer's table is of the fourth's kind.
    let kinds = [0, 1, 2, 3, 4, 3];
    for name in ["out.ron", "out.ron.gz"] {
        for (first, kind) in WRITERS.iter().zip(kinds) {
            for (second, other_kind) in WRITERS.iter().zip(kinds) {
                let _ = fs::remove_file(sandbox.path(name));
                sandbox.life(&first.replace('@', name)).succeeds();
                let outcome = sandbox.life(&second.replace('@', name));
                assert_eq!(outcome.code, Some(i32::from(kind != other_kind)), "{first}, then {second}: {outcome:?}");
            }
        }
    }
    sandbox.write("empty.ron", "");
    sandbox.life("run glider.rle --gen 1 --stats empty.ron").succeeds();
}

#[test]
fn a_list_of_agents_is_not_replaced_by_the_run_that_reads_it() {
    let sandbox = Sandbox::new();
    sandbox.write("flock.txt", "1,1;2,2\n");
    sandbox.life("run --size 8x8 --gen 1 --agents flock.txt --out flock.txt").fails(2, "two things");
    assert_eq!(sandbox.read("flock.txt"), "1,1;2,2\n");
}

#[cfg(unix)]
#[test]
fn links_and_dots_do_not_hide_a_file() {
    use std::os::unix::fs::symlink;

    let sandbox = Sandbox::new();
    sandbox.write("sub/notes.json", "my notes");
    symlink("sub/notes.json", sandbox.path("notes.csv")).unwrap();
    sandbox.life("run glider.rle --gen 1 --stats notes.csv").fails(1, "would be lost");

    symlink(".", sandbox.path("here")).unwrap();
    symlink("new.csv", sandbox.path("ahead.csv")).unwrap();
    for spelling in ["./new.csv", "sub/../new.csv", "here/new.csv", "ahead.csv"] {
        sandbox.life(&format!("run glider.rle --gen 1 --out new.csv --stats {spelling}")).fails(2, "two things");
    }
    sandbox.life("sweep --size 8x8 --gen 1 --out new.png --heat-map here/new.png").fails(2, "two things");
    assert!(!sandbox.path("new.csv").exists() && !sandbox.path("new.png").exists());
}
