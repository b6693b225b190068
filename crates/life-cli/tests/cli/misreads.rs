//! Input that could be taken two ways is taken the right way, or with a word.

use crate::sandbox::Sandbox;

#[test]
fn a_name_means_the_file_that_is_spelt_so() {
    let sandbox = Sandbox::new();
    for (stem, rulestring, size) in [("Foo-1", "B36/S23", 1), ("Foo1", "B37/S23", 2), ("Foo_1", "B38/S23", 3)] {
        sandbox.write(&format!("home/rules/{stem}.ron"), format!("(rule: \"{rulestring}\")"));
        sandbox.write(&format!("home/agents/{stem}.ron"), format!("(name: \"kind{size}\")"));
        sandbox.write(&format!("home/saves/{stem}.rle"), format!("x = {size}, y = 1\n{size}o!"));
    }
    for (name, rulestring, size) in [("Foo1", "B37/S23", 2), ("foo_1", "B38/S23", 3), ("FOO-1", "B36/S23", 1)] {
        sandbox.write("named.rle", format!("x = 1, y = 1, rule = {name}\no!"));
        assert_eq!(sandbox.json("run named.rle --home home --gen 0")["rule"], rulestring);
        let run = sandbox.json(&format!("run {name} --home home --spawn {name}=1 --gen 0"));
        assert_eq!((&run["population"], &run["agents"][format!("kind{size}")]), (&size.into(), &1.into()), "{name}");
    }
    sandbox.life("run --home home --rule F-oo1 --gen 0").fails(1, "could mean `Foo-1` or `Foo1`");
    let listed = sandbox.life("list rules --home home").succeeds();
    assert!(["Foo-1", "Foo1", "Foo_1"].iter().all(|name| listed.contains(name)), "{listed}");

    // A rule folder comes first, but not with a name that is only similar.
    sandbox.write("first/Foo-2.ron", "(rule: \"B36/S23\")");
    sandbox.write("home/rules/Foo2.ron", "(rule: \"B37/S23\")");
    assert_eq!(sandbox.json("run --home home --rule-dir first --rule Foo2 --gen 0")["rule"], "B37/S23");
}

#[test]
fn options_say_what_they_drop_of_a_rules_start() {
    let sandbox = Sandbox::new();
    sandbox.write("boxed.ron", r#"(rule: "B3/S23", start: (size: (9, 9), border: Closed, cells: ["ooo"]))"#);
    let says = |options: &str| {
        let outcome = sandbox.life(&format!("run --rule boxed.ron --gen 0 --out - {options}"));
        let (border, cells) = (outcome.err.contains("closed border"), outcome.err.contains("starting cells"));
        (outcome.succeeds().contains(":T"), border, cells)
    };
    assert_eq!(says(""), (false, false, false));
    assert_eq!(says("--size 20x20"), (true, true, true));
    assert_eq!(says("--size 20x20 --border closed"), (false, false, true));
    assert_eq!(says("--random 0.5"), (false, false, true));
    assert_eq!(sandbox.json("run --rule boxed.ron --size 20x20 --gen 0")["population"], 0);

    sandbox.write("walled.rle", "x = 1, y = 1, rule = B3/S23:P9,9\no!");
    assert!(sandbox.life("run walled.rle --size 20x20 --gen 0").err.contains("closed border"));
    assert_eq!(sandbox.life("run glider.rle --size 20x20 --gen 0").err, "");
}

#[test]
fn a_sweep_says_when_a_name_is_also_a_parameter() {
    let sandbox = Sandbox::new();
    let states = r#"[(name: "a", next: [(when: Chance("density"), to: "b")]), (name: "b")]"#;
    sandbox.write("r.ron", format!(r#"(params: {{"density": (value: 0, min: 0, max: 1)}}, states: {states})"#));
    let sweep = |name: &str| sandbox.life(&format!("sweep --rule r.ron --size 8x8 --gen 1 --vary {name}=0,1")).err;
    assert_eq!(sweep("density").matches("write `--vary set.density=`").count(), 1);
    assert_eq!(sweep("set.density"), "");
}

#[test]
fn a_species_that_is_only_a_name_is_a_species() {
    let sandbox = Sandbox::new();
    sandbox.write("mite.ron", r#"(name: "mite")"#);
    assert!(sandbox.life("check mite.ron").succeeds().contains("species mite"));
    sandbox.life("run mite.ron --gen 1").fails(1, "give it to `--species`");
}

#[test]
fn an_unnamed_model_from_standard_input_keeps_its_name_across_a_save() {
    let sandbox = Sandbox::new();
    let model = r#"(size: (4, 4), rule: (fields: {"u": (next: "u + 1")}))"#;
    let before = sandbox.feed("run - --gen 0 --out saved.ron --json", model).succeeds();
    assert_eq!(sandbox.life("run saved.ron --gen 0 --json").succeeds(), before);
}
