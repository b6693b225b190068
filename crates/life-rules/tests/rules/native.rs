use life_rules::is_rule_file;

use crate::*;

/// A rule with the states off, on and hot, given more fields and the clauses of off.
fn with(fields: &str, clauses: &str) -> String {
    format!(
        "({fields}\nstates: [\n(name: \"off\", next: [{clauses}]),\n\
         (name: \"on\", placed: true), (name: \"hot\", placed: true)])"
    )
}

fn when(fields: &str, condition: &str) -> String {
    with(fields, &format!("(when: {condition}, to: \"on\")"))
}

#[track_caller]
fn holds(fields: &str, condition: &str, rows: &str) -> bool {
    let rule = compile(&when(fields, condition));
    universe(&rule, torus(9), &cells(rows)).decide(ORIGIN).next == 1
}

const RATE: &str = r#"params: {"rate": (value: 0.5, min: 0, max: 1), "need": (value: 2, min: 0, max: 8)},"#;

#[test]
fn each_condition_means_what_it_says() {
    let around = "120 001 000";
    let true_ones = [
        r#"Count(of: "on", is: 2)"#,
        r#"Count(of: ["on", 2], is: [1, 3])"#,
        r#"Count(of: "off", is: "0-1, 5+")"#,
        r#"Count(of: "on", is: "need")"#,
        r#"Count(of: "hot", is: "< need")"#,
        r#"Sum(is: "4..4")"#,
        r#"Highest(is: "hot")"#,
        r#"Neighbour(at: (0, -1), is: "hot")"#,
        r#"All([Chance(1), Not(Chance(0)), Any([Chance(0.0), Neighbor(at: [1, 0], is: 1)])])"#,
    ];
    let false_ones = [r#"Count(of: "on", is: "> need")"#, "Sum(is: 3)", r#"Highest(is: "on")"#, "Any([])"];
    for condition in true_ones.into_iter().chain(false_ones) {
        assert_eq!(holds(RATE, condition, around), true_ones.contains(&condition), "{condition}");
    }
}

#[test]
fn each_neighbourhood_counts_its_cells() {
    let full = "11111 11111 11011 11111 11111";
    for (shape, count) in [("Moore(2)", 24), ("VonNeumann(2)", 12), ("Hexagonal(1)", 6), ("Circle(2)", 20)] {
        assert!(holds(&format!("neighborhood: {shape},"), &format!("Count(of: 1, is: {count})"), full), "{shape}");
    }
    let count = r#"Count(of: 1, is: "-4--4")"#;
    assert!(holds("neighbourhood: Offsets([(-1, 0), (1, 0, -5), (0, 1, 9)]),", count, "101"));
    assert!(holds("neighbourhood: Weights([[1, 0, -5]]),", count, "101"));
}

#[test]
fn ron_and_json_are_one_model() {
    let [ron, json] = [include_str!("fixtures/version-1.ron"), include_str!("fixtures/version-1.json")].map(compile);
    assert_eq!((ron.rule(), ron.states(), ron.params()), (json.rule(), json.states(), json.params()));
    assert_eq!(ron.start(), json.start());
    assert_eq!((ron.warnings(), json.warnings()), (&[][..], &[][..]));
}

/// The fixture and these numbers may never change.
#[test]
fn version_1_keeps_its_future() {
    let rule = compile(include_str!("fixtures/version-1.ron"));
    let (start, topology) = (rule.start().unwrap(), rule.start().unwrap().topology.unwrap());
    let mut world = universe(&rule, topology, &start.populate(topology.extent(), 7));
    world.set_seed(7);
    assert_eq!(world.state_counts(), [1450, 84, 2]);
    assert_eq!(stepped(world, 100).state_counts(), [594, 662, 280]);
}

#[test]
fn errors_of_meaning_are_marked() {
    check_error(&with("", r#"(to: "onn")"#), "\"onn\"", "did you mean `on`?");
    check_error(&when("", r#"Not(Count(of: ["on", "hto"], is: 1))"#), "\"hto\"", "did you mean `hot`?");
    check_error(&when("", "Count(of: 1, is: [3, 9])"), "9", "from 0 to 8");
    check_error(&when("", "Count(of: 1, is: \"23\")"), "\"23\"", "commas");
    check_error(&when("", "Count(of: 1, is: \"3-1\")"), "\"3-1\"", "backwards");
    check_error(&when("", "Count(of: 1, is: 2.5)"), "2.5", "not a count");
    check_error(&when("", "Count(of: on, is: 2)"), "on", "double quotes");
    check_error(&when("", "Sum(is: 17)"), "17", "from 0 to 16");
    check_error(&when("", "Chance(30)"), "30", "write 0.3");
    check_error(&when("", "Chance(NaN)"), "NaN", "from 0 to 1");
    check_error(&when(RATE, "Chance(\"rat\")"), "\"rat\"", "did you mean `rate`?");
    check_error(&when(RATE, "Chance(\"need\")"), "\"need\"", "goes from 0 to 8");
    check_error(&when(RATE, "Sum(is: \"rate\")"), "\"rate\"", "whole");
    check_error(&when("", "Neighbour(at: (0, 501), is: 1)"), "(0, 501)", "at most 500");
    check_error(&with("neighbourhood: Moore(501),", ""), "Moore(501)", "from 1 to 500");
    check_error(&with("neighbourhood: Weights([[1, 1]]),", ""), "[[1, 1]]", "no centre");
    check_error(&with(r#"params: {"p": (value: 2, min: 0, max: 1)},"#, ""), "2", "outside the range");
    check_error(&with(r#"start: (random: {"onn": 0.5}),"#, ""), "\"onn\"", "did you mean `on`?");
    check_error(&with(r#"start: (cells: ["o.", "x."]),"#, ""), "\"x.\"", "stands for no state");
    check_error(&with(r#"start: (size: (0, 5)),"#, ""), "(0, 5)", "from 1 to 16384");
    check_error(&with("rule: \"B3/S23\",", "(to: 1)"), "next", "remove either");
    check_error(&with("version: 3, wings: 1,", ""), "3", "newer version");
    check_error(r#"(states: [(name: "a"), (name: "a")])"#, "\"a\"", "two states");
    check_error(r#"{"rule": "B9/S"}"#, "\"B9/S\"", "a count of 9");
    let states: String = (0..257).map(|state| format!("(name: \"s{state}\"),\n")).collect();
    check_error(&format!("(states: [{states}])"), "(name: \"s256\")", "to 256 states");
}

#[test]
fn clauses_that_cannot_fire_and_things_unused_are_warned_of() {
    let warnings = |fields: &str, clauses: &str| {
        let rule = compile(&with(fields, clauses));
        rule.warnings().iter().map(|warning| warning.message().to_owned()).collect::<Vec<_>>().join("; ")
    };
    let count = |is: &str| format!("(when: Count(of: 1, is: \"{is}\"), to: 1),");
    assert!(warnings("", "(to: 1), (to: 2)").contains("an earlier clause"));
    assert!(warnings("", &[count("1-2"), count("3-4"), count("2-3")].concat()).contains("an earlier clause"));
    assert!(warnings("", "(when: All([Sum(is: 1), Sum(is: 2)]), to: 1)").contains("never holds"));
    assert_eq!(warnings("", &[count("1-2"), count("4"), count("2-3")].concat()), "");
    assert_eq!(warnings("", "(when: Chance(0.5), to: 1), (when: Chance(0.5), to: 2)"), "");
    assert_eq!(warnings(RATE, &[count("need"), count("2")].concat()), "no clause uses `rate`");
    let unreached = compile(&with("", "(to: 1)").replace("placed: true", ""));
    assert_eq!(unreached.warnings().len(), 1);
    check_says(&unreached.warnings()[0], "\"hot\"", "nothing leads to");
}

#[test]
fn a_failed_example_is_a_warning_that_shows_the_result() {
    let example = |fields: &str| format!(r#"(rule: "B3/S23", examples: [(before: ["...", "ooo", "..."], {fields})])"#);
    assert_eq!(compile(&example(r#"after: [".o.", ".o.", ".o."]"#)).failed_examples(), 0);
    assert_eq!(compile(&example(r#"border: Loop, after: ["ooo", "ooo", "ooo"]"#)).failed_examples(), 0);
    let failed = compile(&example(r#"steps: 2, after: ["...", "oo.", "..."]"#));
    assert_eq!(failed.failed_examples(), 1);
    check_says(&failed.warnings()[0], "\"oo.\"", "row 2, column 3");
    assert_eq!(failed.warnings()[0].help(), Some("the rule gives\n...\nooo\n..."));
    check_error(&example(r#"after: ["."]"#), "[\".\"]", "3 by 3");
    let endless = try_compile(&example(r#"steps: 4000000000, after: ["...", "ooo", "..."]"#));
    assert!(endless.unwrap_err().message().contains("limit"));
}

#[test]
fn parameters_change_the_rule_within_their_ranges() {
    let rule = compile(&when(RATE, r#"All([Chance("rate"), Count(of: 1, is: "need")])"#));
    let tuned = rule.with_params([("rate", 1.0)]).unwrap().with_params([("need", 3.0)]).unwrap();
    assert_eq!(tuned.rule(), compile(&when("", "All([Chance(1), Count(of: 1, is: 3)])")).rule());
    let values: Vec<_> = tuned.params().iter().map(|param| (param.value, param.default, param.whole)).collect();
    assert_eq!(values, [(1.0, 0.5, false), (3.0, 2.0, true)]);
    for (name, value) in [("rate", 1.5), ("rate", f64::NAN), ("need", 2.5)] {
        assert!(rule.with_params([(name, value)]).unwrap_err().message().contains("must be"));
    }
    assert_eq!(rule.with_params([("ned", 1.0)]).unwrap_err().help(), Some("did you mean `need`?"));
}

#[test]
fn wide_clauses_get_their_rulestring() {
    let rule = compile(
        r#"(neighbourhood: VonNeumann(2), states: [
             (name: "a", next: [(when: Count(of: "b", is: "4-5"), to: "b")]),
             (name: "b", next: [(when: Any([Count(of: "b", is: "< 3"), Count(of: "b", is: "7+")]), to: "a")])])"#,
    );
    assert_eq!(rule.rulestring(), Some("R2,C0,M0,S3..6,B4..5,NN"));
    check_same_behaviour(&rule, &compile(&rule.header_name()));
    assert_eq!(shipped("cyclic.ron").rulestring(), None);
}

#[test]
fn why_names_the_clause_and_its_line() {
    let rule = compile(&when(RATE, r#"Count(of: ["on", "hot"], is: ">= need")"#));
    let why = rule.explain(&universe(&rule, torus(9), &cells("102")), ORIGIN);
    let expected = "It changes from off to on because the count of on or hot neighbours is at least need (2).\n\
                    Neighbours: 6 × off, 1 × on, 1 × hot.";
    assert_eq!((why.next, why.text.as_str(), why.line), (1, expected, Some(3)));
    let conway = Compiled::conway();
    let why = conway.explain(&universe(&conway, torus(9), &cells("111")), ORIGIN);
    assert!(why.text.starts_with("It stays alive because B3/S23 lets it survive"), "{why:?}");
}

#[test]
fn an_editable_copy_is_the_same_rule_under_a_new_name() {
    let table = "@RULE Old\n@TABLE\nn_states:2\nneighborhood:oneDimensional\nsymmetries:none\n0101";
    let originals = [shipped("sand.ron"), shipped("gas.json"), compile("345/2/4"), compile(table)];
    for (original, expected) in originals.iter().zip(["ron", "json", "ron", "rule"]) {
        let (extension, text) = original.editable_copy("Mine\"2");
        let copy = compile(&text);
        assert_eq!((extension, copy.name(), copy.rule()), (expected, "Mine\"2", original.rule()));
        assert!(is_rule_file(copy.source()));
    }
}

#[test]
fn other_files_are_not_taken_for_rules() {
    let others =
        ["x = 1, y = 1, rule = B3/S23\no!", "(generation: 1, rule: \"B3/S23\")", "[M2]\n", "0,1,0,1,1", "010\n111"];
    for text in others {
        assert!(!is_rule_file(&Source::new("file", text)), "{text}");
    }
}
