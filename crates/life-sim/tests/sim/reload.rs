use life_sim::{Command, Event, Frame, Point, Rect, Request, View, Viewport};

use crate::support::{Home, assert_has, inert_rule, picture, set, state};

const RULE: &str = "rules/mine.ron";

fn rule(rulestring: &str) -> String {
    format!("(rule: \"{rulestring}\")")
}

#[test]
fn a_saved_rule_takes_over_and_a_broken_one_leaves_the_last_good_version() {
    let home = Home::new();
    home.write(RULE, rule("B3/S23"));
    let mut front = home.start("rule=mine size=16x16 random=0.5");
    let cells = front.ask(picture);
    home.write(RULE, rule("B36/S23"));
    front.until("the new rule", |frame| frame.rule_label == "B36/S23");

    home.write(RULE, "(\n  rule: B2/S\n)");
    let broken = front.until("the problem", |frame| !frame.problems.is_empty());
    assert_eq!((&*broken.rule_label, broken.problems[0].line()), ("B36/S23", Some(2)));
    assert_has(broken.problems[0].file().unwrap(), "mine.ron");

    home.write(RULE, rule("B36/S23"));
    front.until("the mend", |frame| frame.problems.is_empty());
    assert_eq!(front.ask(picture), cells);
}

#[test]
fn a_file_that_appears_replaces_the_running_built_in() {
    let home = Home::new();
    let mut front = home.start("size=8x8");
    home.write("rules/conway.ron", rule("B2/S"));
    front.until("the new rule", |frame| frame.rule_label == "B2/S");
    home.write("rules/fresh.json", "{\"rule\": \"B1/S\"}");
    front.event("the listing", |event| {
        matches!(event, Event::Listing(listing) if listing.rules.iter().any(|rule| rule.name == "fresh")).then_some(())
    });
}

#[test]
fn cells_keep_their_state_by_name_and_undo_brings_back_those_that_vanish() {
    let home = Home::new();
    home.write(RULE, inert_rule(&["air", "sand", "water", "oil"]));
    let mut front = home.start("rule=mine size=4x1");
    (1..4).for_each(|state| front.worker.send(set(&[(i64::from(state) - 2, 0)], state)));
    front.until("the cells", |frame| frame.population == 3);

    home.write(RULE, inert_rule(&["air", "oil", "sand"]));
    front.notice("lacks the state `water`, so 1 cell became state 0");
    assert_eq!(front.ask(picture), ".2.1");
    let undone = front.request(Command::Undo);
    assert_eq!(front.ask(picture), ".123");
    assert_has(undone.problems[0].message(), "differs");

    home.write(RULE, inert_rule(&["sand", "water", "oil", "air"]));
    front.until("the new background", |frame| frame.rule.states()[0].name == "sand");
    assert_eq!(front.ask(picture), "3.12");
}

#[test]
fn a_slider_keeps_its_value_across_a_reload_unless_the_file_moves_it() {
    let home = Home::new();
    let text = |name: &str, value: f64| {
        let params = format!("{{\"p\": (value: {value:?}, min: 0.0, max: 1.0)}}");
        let states = "[(name: \"a\", next: [(when: Chance(\"p\"), to: \"b\")]), (name: \"b\")]";
        format!("(name: \"{name}\", params: {params}, states: {states})")
    };
    home.write(RULE, text("one", 0.1));
    let mut front = home.start("rule=mine size=4x4 set=p=0.9");
    for (name, in_file, running) in [("two", 0.1, 0.9), ("three", 0.2, 0.2)] {
        home.write(RULE, text(name, in_file));
        assert_eq!(front.until(name, |frame| frame.rule.name() == name).rule.params()[0].value, running);
    }
}

#[test]
fn agents_keep_their_place_and_energy_when_their_species_reloads() {
    let home = Home::new();
    home.write("agents/mite.ron", "(name: \"mite\", start_energy: 9, behaviours: [Wander])");
    let mut front = home.start("size=16x16 spawn=mite=5");
    front.request(Command::Step(2));
    let agents = |simulation: &life_sim::Simulation| simulation.population().iter().collect::<Vec<_>>();
    let before = front.ask(agents);
    home.write("agents/mite.ron", "(name: \"tick\", start_energy: 3, behaviours: [Wander])");
    front.until("the new species", |frame| frame.species[0].name() == "tick");
    assert_eq!(front.ask(agents), before);
    assert_eq!(front.request(Command::Reset).agent_counts, [5]);
}

#[test]
fn a_snapshot_runs_its_own_rule_until_the_file_is_saved_again() {
    let home = Home::new();
    home.write(RULE, rule("B3/S23"));
    home.write("old.ron", state(&home.open("rule=mine size=8x8")));
    home.write(RULE, rule("B2/S"));
    let mut front = home.start("file=old.ron");
    let loaded = front.request(Command::Step(1));
    assert_eq!(loaded.rule_label, "B3/S23");
    assert_has(loaded.problems[0].message(), "differs");
    home.write(RULE, rule("B2/S1"));
    front.until("the reload", |frame| frame.rule_label == "B2/S1" && frame.problems.is_empty());
}

#[test]
fn a_new_rule_is_a_followed_copy_that_replaces_no_other() {
    let home = Home::new();
    let mut front = home.start("rule=forest-fire size=8x8 set=growth=0.05");
    let copied = front.request(Request::NewRule("../My Fire".into()));
    assert_eq!(copied.rule_file, Some(home.path("rules/my-fire.ron")));
    assert!(copied.rule.params().iter().any(|param| param.value == 0.05));
    home.write("rules/my-fire.ron", rule("B2/S"));
    front.until("the edit", |frame| frame.rule_label == "B2/S");
    for name in ["my fire", "Conway"] {
        front.worker.send(Request::NewRule(name.into()));
        front.notice("already a rule");
    }
    assert_eq!(home.read("rules/my-fire.ron"), rule("B2/S"));
}

#[test]
fn replay_on_save_reruns_from_the_beginning_and_marks_what_differs() {
    let (home, words) = (Home::new(), "size=24x24 random=0.4 seed=8");
    home.write("config/settings.ron", "(replay_on_save: true)");
    home.write(RULE, rule("B3/S23"));
    let mut front = home.start(&format!("rule=mine {words}"));
    let (area, mut view) = (Rect::centred(24, 24), View::default());
    view.viewport = Some(Viewport::covering(area, 0));
    front.request(Request::View(view));
    front.request(Command::Step(30));
    let result = |rulestring: &str| {
        let mut simulation = home.open(&format!("rule={rulestring} {words}"));
        simulation.apply(Command::Step(30)).unwrap();
        area.points().map(|at| simulation.universe().get(at)).collect::<Vec<_>>()
    };
    for (old, new) in [("B3/S23", "B36/S23"), ("B36/S23", "B3/S238")] {
        home.write(RULE, rule(new));
        let frame = front.until("the replay", |frame: &Frame| frame.rule_label == new && frame.difference.is_some());
        assert_eq!((frame.generation, frame.raster.unwrap().states()), (30, &result(new)[..]));
        let differs: Vec<_> = result(old).iter().zip(result(new)).map(|(old, new)| *old != new).collect();
        assert!(differs.contains(&true));
        assert_eq!(frame.difference, Some(differs));
    }
    assert_eq!(front.request(Command::NextState(Point::new(0, 0))).difference, None);
}
