use std::fs;

use life_sim::{Command, Event, Interrupt, Level, Request, Speed};

use crate::support::{Home, assert_has, picture, run, set, state};

#[test]
fn a_deleted_rules_folder_loses_nothing_and_can_come_back() {
    let home = Home::new();
    home.write("rules/mine.ron", "(rule: \"B36/S23\")");
    let mut front = home.start("rule=mine size=8x8 random=0.5");
    fs::remove_dir_all(home.path("rules")).unwrap();
    let frame = front.until("the problem", |frame| !frame.problems.is_empty());
    assert_has(frame.problems[0].message(), "the file is gone");
    front.save(home.path("kept.ron"));
    assert_eq!(home.open("file=kept.ron").rule_label(), "B36/S23");

    home.write("rules/mine.ron", "(rule: \"B2/S\")");
    front.until("the new file", |frame| frame.rule_label == "B2/S" && frame.problems.is_empty());
}

#[test]
fn a_snapshot_cut_anywhere_is_refused_and_the_world_stays() {
    let home = Home::new();
    let text = state(&home.open("rule=meadow size=8x8 random=0.5 spawn=sheep=3"));
    let mut simulation = home.open("size=8x8 random=0.5");
    let before = state(&simulation);
    for length in (2..text.len() - 1).filter(|length| length % 7 == 0 || length + 40 > text.len()) {
        let refusal = simulation.apply(Command::Open(home.write("cut.ron", &text.as_bytes()[..length]))).unwrap_err();
        assert!(["cut short", "ends too soon"].iter().any(|cause| refusal.to_string().contains(cause)), "{refusal}");
    }
    assert_eq!(state(&simulation), before);
}

#[test]
fn a_save_that_fails_says_why_and_leaves_the_work_unsaved() {
    let home = Home::new();
    let protected = home.write("old.rle", "old");
    let mut permissions = fs::metadata(&protected).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&protected, permissions).unwrap();
    let mut front = home.start("size=4x4");
    front.request(set(&[(0, 0)], 1));
    assert!(front.request(Request::Save(protected)).unsaved);
    assert_eq!((front.notice("read-only").level, &*home.read("old.rle")), (Level::Error, "old"));
}

#[test]
fn an_autosave_that_fails_says_so() {
    let home = Home::new();
    home.write("saves", "a file where the folder should be");
    home.write("config/settings.ron", "(autosave_seconds: 1)");
    let mut front = home.start("size=4x4");
    front.request(set(&[(0, 0)], 1));
    assert_eq!(front.notice("autosave failed").level, Level::Warning);
    front.worker.send(Request::Autosave);
    assert_eq!(front.notice("cannot write").level, Level::Error);

    fs::remove_file(home.path("saves")).unwrap();
    front.worker.send(Request::Autosave);
    front.event("the autosave", |event| (*event == Event::Autosaved).then_some(()));
}

#[test]
fn a_panic_on_the_worker_leaves_the_world_able_to_be_saved() {
    let home = Home::new();
    let mut front = home.start("size=3x1");
    front.request(set(&[(0, 0)], 1));
    assert!(front.worker.ask::<()>(|_| panic!("a fault")).recv().is_err());
    assert_has(&front.notice("internal error: a fault").text, "can be saved");
    front.save(home.path("rescued.ron"));
    assert_eq!(picture(&home.open("file=rescued.ron")), ".1.");
}

#[test]
fn after_a_panic_the_run_resumes_exactly_with_its_edits() {
    let (home, words) = (Home::new(), "rule=meadow size=20x20 random=0.5 spawn=sheep=40 seed=1");
    let commands = [Command::Step(10), Command::SetSeed(5), Command::GoTo(40)];
    let (mut front, mut script) = (home.start(words), home.open(words));
    run(&mut script, commands.clone());
    for command in commands {
        front.request(command);
    }
    front.worker.ask::<()>(|_| panic!("a fault"));
    front.notice("internal error");
    assert!(front.ask(|simulation| simulation.generation()) >= 10);
    front.request(Command::GoTo(40));
    assert_eq!(front.ask(state), state(&script));
}

#[test]
fn a_thousand_rapid_saves_end_on_the_last_with_no_growth() {
    let home = Home::new();
    let text = |version: usize| format!("(name: \"v{version}\", rule: \"B3/S23\")");
    home.write("rules/mine.ron", text(0));
    let mut front = home.start("rule=mine size=256x256 random=0.5");
    let mut memory = Vec::new();
    for version in 1..=1000 {
        home.write("rules/mine.ron", text(version));
        if version % 50 == 0 {
            front.until("a reload", |frame| frame.rule.name() == format!("v{version}") && frame.problems.is_empty());
            memory.push(front.ask(|simulation| simulation.history_memory()));
        }
    }
    assert_eq!(memory, [memory[0]; 20]);
}

const EXPLOSION: &str = "rule=B1/S012345678 size=4x4 border=none random=1 engine=tiles";

#[test]
fn an_exploding_rule_stops_at_the_memory_budget_and_can_be_saved() {
    let home = Home::new();
    home.write("config/settings.ron", "(memory_mb: 1)");
    let mut script = home.open(EXPLOSION);
    assert_has(script.step(1 << 30, &Interrupt::new()).unwrap_err().message(), "memory budget of 1 MB");

    let mut front = home.start(EXPLOSION);
    front.worker.send(Request::Speed(Speed::Fastest));
    front.worker.send(Request::Run);
    assert_has(&front.notice("memory budget").text, "paused at generation");
    let paused = front.until("the pause", |frame| !frame.running && frame.generation > 0);
    front.save(home.path("full.ron"));
    assert_eq!(front.request(Command::Reset).population, 16);

    home.write("config/settings.ron", "()");
    let mut straight = home.open(EXPLOSION);
    run(&mut straight, [Command::Step(paused.generation)]);
    assert!(home.open("file=full.ron").universe().pattern() == straight.universe().pattern());
}

#[test]
fn the_last_generation_is_a_clear_stop() {
    let home = Home::new();
    home.write("late.rle", format!("#CXRLE Gen={}\nx = 2, y = 2\n2o$2o!", u64::MAX - 1));
    let mut simulation = home.open_with_history("file=late.rle");
    run(&mut simulation, [Command::Step(1)]);
    assert_has(simulation.apply(Command::Step(1)).unwrap_err().message(), "limit of 2^64 - 1");
}
