//! The process stays within 1.5 times `memory_mb` plus 100 MB, and a world that stopped at its budget opens again.

use crate::sandbox::{Outcome, Sandbox};

/// The code of a debug build takes this much more address space, whatever the world.
const DEBUG_CODE_MB: u64 = if cfg!(debug_assertions) { 16 } else { 0 };

struct Budget {
    sandbox: Sandbox,
    megabytes: u64,
}

impl Budget {
    fn new(megabytes: u64) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("config/settings.ron", format!("(memory_mb: {megabytes}, threads: 1)"));
        Self { sandbox, megabytes }
    }

    /// Runs a script in which `$0` is `life`. The limit is on address space, which is stricter than one on memory.
    fn shell(&self, script: &str) -> Outcome {
        self.sandbox.shell(&format!("ulimit -v {}; {script}", (self.megabytes * 3 / 2 + 100 + DEBUG_CODE_MB) * 1024))
    }

    /// Saves what `options` come to, and finds that a snapshot of it opens as the same world.
    fn saves_and_opens(&self, options: &str, engine: &str) -> Outcome {
        let run = self.shell(&format!("\"$0\" run {options} --engine {engine} --out a.ron"));
        self.shell(&format!("\"$0\" run a.ron --gen 0 --engine {engine} --out - --format ron | cmp - a.ron"))
            .succeeds();
        run
    }
}

#[test]
fn a_world_that_stops_at_its_budget_is_saved_and_opened_again() {
    for (start, engine) in [
        ("--rule B2/S --size 1900x1900", "auto"),
        ("--rule B2/S/C3 --size 1400x1400", "tiles"),
        ("--rule B2/S --size 2000x2000", "hashlife"),
        ("--rule B2/S/C3 --size 700x700", "hashlife"),
    ] {
        let options = format!("{start} --border none --random 0.3 --seed 1 --gen 1e6");
        Budget::new(2).saves_and_opens(&options, engine).fails(1, "memory budget of 2 MB");
    }
}

#[test]
fn text_that_is_larger_than_the_memory_is_never_held() {
    // 200 MB of RLE, for two rows of cells.
    let text = "{ echo 'x = 1, y = 2'; echo 'o$'; yes \"#C $(printf %0996d 0)\" | head -n 200000; echo 'o!'; }";
    let snapshot = format!(
        "{{ echo '(generation: 0, seed: 1, border: Unbounded, rule: (text: \"B3/S23\"), cells: r\"'; {text}; echo '\")'; }}"
    );
    for file in [text, &snapshot] {
        let summary = Budget::new(2).shell(&format!("{file} | \"$0\" check -")).succeeds();
        assert!(summary.contains("2 cells"), "{summary}");
    }
}

#[test]
fn agents_are_saved_and_opened_a_row_at_a_time() {
    Budget::new(10)
        .saves_and_opens("--rule canvas --size 1000x1000 --spawn ant=400000 --seed 1 --gen 0", "auto")
        .succeeds();
}

#[test]
fn an_error_far_into_a_snapshot_has_its_own_line() {
    let budget = Budget::new(10);
    budget.shell("\"$0\" run --rule canvas --size 300x300 --random 0.5 --spawn ant=900 --gen 0 --out a.ron").succeeds();
    let text = budget.sandbox.read("a.ron").replace("      (700, ", "      (seven, ");
    let line = 1 + text.lines().position(|line| line.contains("(seven")).unwrap();
    budget.sandbox.write("a.ron", text);
    budget.shell("\"$0\" check a.ron").fails(1, &format!("a.ron:{line}:8"));
}

#[test]
fn what_cannot_fit_is_refused_with_its_limit() {
    let budget = Budget::new(2);
    budget.shell("{ echo 'x = 0, y = 0'; yes 'o64$'; } | \"$0\" run - --gen 0").fails(1, "limit of 65 MiB of memory");
    budget.shell("yes O | tr -d '\\n' | \"$0\" run - --gen 0").fails(1, "this line passes the limit of 8 MiB");
    budget.shell("{ echo '#MCell'; yes '#L A'; } | \"$0\" run - --gen 0").fails(1, "limit of 32 MiB");
}
