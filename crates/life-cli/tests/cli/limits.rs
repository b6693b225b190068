use crate::sandbox::Sandbox;

/// Far less than it would take to do what any of these inputs asks.
const CEILING: &str = "ulimit -v 1000000; ulimit -t 10";

#[track_caller]
fn refused(sandbox: &Sandbox, options: &str, limit: &str) {
    sandbox.shell(&format!("{CEILING}; exec \"$0\" run --gen 1 {options}")).fails(1, limit);
}

#[test]
fn patterns_past_a_limit_are_refused_by_name() {
    let sandbox = Sandbox::new();
    for (text, limit) in [
        ("x = 1, y = 1\n99999999999999999999999o!", "2^61"),
        ("x = 1, y = 1\n999999999999o!", "1064 MiB"),
        ("x = 1, y = 1\n2000000000000000000bo!", "2^60"),
        ("x = 1, y = 1\nyX!", "255"),
        ("x = 1, y = 1, rule = B3/S23:T3000000000,5\no!", "2000000000"),
        ("#CXRLE Pos=0,0 Gen=18446744073709551615\nx = 1, y = 1\no!", "2^64"),
    ] {
        sandbox.write("pattern", text);
        refused(&sandbox, "pattern", limit);
    }
    std::fs::File::create(sandbox.path("vast")).unwrap().set_len(600 << 20).unwrap();
    refused(&sandbox, "vast", "limit of 8 MiB");
    refused(&sandbox, "--rule vast", "64 MiB");
}

#[test]
fn rules_past_a_limit_are_refused_by_name() {
    let sandbox = Sandbox::new();
    let example = "(name: \"lone\", before: [\"o\"], after: [\".\"], steps: 2000000000)";
    for (text, limit) in [
        (format!("(states: {}", "[".repeat(100_000)), "limit of 64"),
        ("(rule: \"R501,C0,M1,S1..2,B1..2,NM\")".to_owned(), "500"),
        ("(rule: \"B2/S/C257\")".to_owned(), "256"),
        (format!("(rule: \"B3/S23\", examples: [{example}])"), "100000000"),
    ] {
        sandbox.write("rule.ron", text);
        refused(&sandbox, "glider.rle --rule rule.ron", limit);
    }
}

#[test]
fn worlds_past_a_limit_are_refused_by_name() {
    let sandbox = Sandbox::new();
    for options in ["2e9x2e9 --random 0.5", "1x2e9 --random 0.5", "2e9x2e9 --rule B0/S8", "2e9x2e9 --rule forest-fire"]
    {
        refused(&sandbox, &format!("--size {options}"), "memory budget");
    }
    refused(&sandbox, "--size 9x9 --spawn sheep=1e18", "4000000 agents");
}
