//! Saving and checking texts for an editor.

use std::fs;

use life_sim::source::Severity;
use life_sim::{Command, Definition, Diagnostic, Draft, Edit, Edited, Event, Frame, Request, Role};

use crate::support::{FrontEnd, Home, assert_has};

const RULE: &str = "(name: \"Mine\",\n rule: \"B3/S23\")\n";

fn definition(front: &mut FrontEnd, role: &Role) -> Definition {
    let frame = front.request(Request::Pause);
    frame.definitions.into_iter().find(|definition| definition.role == *role).unwrap()
}

fn draft(front: &mut FrontEnd, role: &Role, old: &str, new: &str) -> Draft {
    let definition = definition(front, role);
    assert_has(definition.source.text(), old);
    definition.draft(&definition.source.text().replace(old, new))
}

fn save(front: &mut FrontEnd, draft: Draft) -> Frame {
    front.request(Request::Edit(Edit::Save(draft)))
}

fn edit(front: &mut FrontEnd, role: &Role, old: &str, new: &str) -> Frame {
    let draft = draft(front, role, old, new);
    save(front, draft)
}

fn check(front: &FrontEnd, drafts: Vec<Draft>) -> Vec<Diagnostic> {
    front.worker.ask(move |simulation| simulation.check_later(drafts)).recv().unwrap()()
}

fn species(name: &str) -> Role {
    Role::Species(name.to_owned())
}

#[test]
fn a_save_reloads_the_file_and_keeps_its_line_ends() {
    let home = Home::new();
    home.write("rules/mine.ron", RULE.replace('\n', "\r\n"));
    let mut front = home.start("rule=mine size=8x8");
    let frame = edit(&mut front, &Role::Rule, "B3", "B36");
    assert_eq!((frame.rule.rulestring(), frame.undo), (Some("B36/S23"), Some("rule reload")));
    assert_eq!(home.read("rules/mine.ron"), "(name: \"Mine\",\r\n rule: \"B36/S23\")\r\n");
    assert_eq!(fs::read_dir(home.path("rules")).unwrap().count(), 1);
}

#[test]
fn a_built_in_is_copied_once_and_the_copy_is_followed_even_if_it_is_broken() {
    let home = Home::new();
    let mut front = home.start("named=predators size=20x20");
    assert!(!definition(&mut front, &Role::Model).is_on_disk);
    let frame = edit(&mut front, &Role::Model, "energy -= 1", "enrgy -= 2");
    assert_eq!(frame.model_file, Some(home.path("models/my-predators.ron")));
    assert_has(frame.problems[0].message(), "enrgy");

    let frame = edit(&mut front, &Role::Model, "enrgy", "energy");
    assert!(frame.problems.is_empty());
    assert_has(frame.model.unwrap().source().text(), "energy -= 2");
    assert_eq!(fs::read_dir(home.path("models")).unwrap().count(), 1);

    front.request(Command::Open("predators".into()));
    let frame = edit(&mut front, &Role::Model, "energy -= 1", "energy -= 3");
    assert_eq!(frame.model_file, Some(home.path("models/my-predators-2.ron")));
    assert_has(&home.read("models/my-predators.ron"), "energy -= 2");
    assert_eq!(front.request(Command::Undo).model_file, Some(home.path("models/predators.ron")));
}

#[test]
fn a_built_in_that_a_model_names_is_found_again_when_the_model_is_next_opened() {
    let home = Home::new();
    home.write("models/farm.ron", r#"(rule: "meadow", size: (9, 9), species: ["sheep"], setup: "scatter(sheep, 3)")"#);
    let mut front = home.start("named=farm");
    edit(&mut front, &species("sheep"), "version: 1,", "version: 1, // mine");
    assert_has(home.open("named=farm").species()[0].source().text(), "// mine");
}

#[test]
fn a_rulestring_and_a_file_that_cannot_be_written_get_new_files() {
    let home = Home::new();
    let mut front = home.start("rule=B3/S23 size=8x8");
    let frame = edit(&mut front, &Role::Rule, "B3/", "B38/");
    let file = home.path("rules/my-rule.ron");
    assert_eq!((frame.rule.rulestring(), frame.rule_file.as_ref()), (Some("B38/S23"), Some(&file)));

    let mut permissions = fs::metadata(&file).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    let frame = edit(&mut front, &Role::Rule, "B38/", "B37/");
    assert_eq!((frame.rule.rulestring(), frame.rule_file), (Some("B37/S23"), Some(home.path("rules/my-rule-2.ron"))));
}

#[test]
fn a_version_that_the_editor_never_saw_is_kept_beside_the_file() {
    let home = Home::new();
    home.write("rules/mine.ron", RULE);
    let mut front = home.start("rule=mine size=8x8");
    let (mine, theirs) = (draft(&mut front, &Role::Rule, "B3", "B36"), RULE.replace("B3", "B2"));
    home.write("rules/mine.ron", &theirs);
    save(&mut front, mine.clone());
    front.notice("mine.ron.1.bak");
    front.request(Request::Edit(Edit::SetAside(mine.of.draft("unwanted"))));
    let files = ["mine.ron", "mine.ron.1.bak", "mine.ron.2.bak"].map(|name| home.read(&format!("rules/{name}")));
    assert_eq!(files, [mine.source.text(), &theirs, "unwanted"]);

    let latin = [b"// caf\xe9\n", RULE.as_bytes()].concat();
    home.write("rules/mine.ron", &latin);
    front.until("the reload", |frame| frame.definitions[0].source.text().starts_with("//"));
    edit(&mut front, &Role::Rule, "B3", "B34");
    assert_eq!(fs::read(home.path("rules/mine.ron.3.bak")).unwrap(), latin);
}

#[test]
fn after_an_undo_both_versions_are_offered_and_a_save_runs_the_files() {
    let home = Home::new();
    home.write("rules/mine.ron", RULE);
    let mut front = home.start("rule=mine size=8x8");
    edit(&mut front, &Role::Rule, "B3", "B36");
    front.request(Command::Undo);
    // Long enough for the watcher to notice the save, which must not count a second time.
    std::thread::sleep(std::time::Duration::from_millis(300));
    let undone = definition(&mut front, &Role::Rule);
    assert_eq!(undone.running.as_ref().map(|running| running.text()), Some(RULE));
    assert_eq!(edit(&mut front, &Role::Rule, "B36", "B36").rule.rulestring(), Some("B36/S23"));
}

#[test]
fn a_snapshot_cannot_have_the_editor_write_over_a_file_of_another_kind() {
    let home = Home::new();
    home.write("rules/mine.ron", RULE);
    home.open("rule=mine size=8x8").save(&home.path("a.ron")).unwrap();
    home.write("a.ron", home.read("a.ron").replace("rules/mine.ron", "diary.txt"));
    home.write("diary.txt", "Dear diary");
    let mut front = home.start("file=a.ron");
    assert_eq!(edit(&mut front, &Role::Rule, "B3", "B36").rule_file, Some(home.path("rules/diary.ron")));
    assert_eq!(home.read("diary.txt"), "Dear diary");
}

#[test]
fn a_check_finds_what_a_save_would_and_changes_nothing() {
    let home = Home::new();
    let mut front = home.start("named=predators size=20x20");
    for (old, new) in
        [("kill(prey)", "kil(prey)"), ("(width * height)", "(widht * height)"), ("size: (100, 100)", "size: 100")]
    {
        let draft = draft(&mut front, &Role::Model, old, new);
        let found = check(&front, vec![draft.clone()]);
        assert!(!home.path("models").exists() || old != "kill(prey)");
        let refusal = save(&mut front, draft).problems.pop().expect(new);
        assert_eq!((found[0].message(), found[0].marked_line()), (refusal.message(), refusal.marked_line()));
        assert!(edit(&mut front, &Role::Model, new, old).problems.is_empty());
    }
}

#[test]
fn a_check_still_warns_of_a_slip_once_it_is_saved() {
    let home = Home::new();
    let mut front = home.start("named=predators size=20x20");
    for (old, new) in [("count(fox)", "count(lynx)"), ("lynx", "lynx")] {
        let draft = draft(&mut front, &Role::Model, old, new);
        let found = check(&front, vec![draft.clone()]);
        assert_eq!(Vec::from_iter(found.iter().map(|it| it.marked_line().unwrap()[1])), ["lynx"]);
        save(&mut front, draft);
    }
}

#[test]
fn a_save_does_not_wait_for_the_generation_that_it_mends() {
    let home = Home::new();
    let mite = r#"(name: "mite", vars: {"a": "0"}, step: "repeat 1000000000 { a += random(0, 1) }")"#;
    home.write("models/slow.ron", format!(r#"(size: (9, 9), species: [{mite}], setup: "scatter(mite, 80)")"#));
    let mut front = home.start("named=slow");
    let mended = draft(&mut front, &Role::Model, "1000000000", "1");
    front.worker.send(Request::Run);
    // No frame tells that a generation has begun.
    std::thread::sleep(std::time::Duration::from_millis(200));
    assert_eq!(save(&mut front, mended).fault, None);
    front.until("a generation", |frame| frame.generation > 0);
}

#[test]
fn every_built_in_passes_its_check_in_its_run_and_outside_it() {
    let home = Home::new();
    let (library, stranger) = (home.library(), home.start("rule=B3/S23 size=8x8"));
    let models = library.models().into_iter().map(|entry| format!("named={} size=24x24", entry.name));
    let rules = library.rules().into_iter().map(|entry| format!("rule={} size=24x24", entry.name));
    for words in models.chain(rules).chain(["named=food-chain".to_owned(), "spawn=boid=1".to_owned()]) {
        let mut front = home.start(&words);
        let definitions = front.request(Request::Pause).definitions;
        let drafts: Vec<_> = definitions.iter().map(|it| it.draft(it.source.text())).collect();
        for found in [check(&front, drafts.clone()), check(&stranger, drafts)] {
            assert!(found.iter().all(|problem| problem.severity() != Severity::Error), "{words}: {found:?}");
        }
    }
}

#[test]
fn a_model_that_cannot_be_opened_can_be_read_checked_and_mended() {
    let home = Home::new();
    let file = home.write("models/bad.ron", r#"(rule: "B3/S23", size: (9, 9), measures: {"a": "widht"})"#);
    let mut front = home.start("rule=B3/S23");
    front.request(Request::Edit(Edit::Read(file)));
    let read =
        front.event("the text", |it| if let Event::Edited(Edited::Read(it)) = it { Some(it.clone()) } else { None });
    assert_has(check(&front, vec![read.draft(read.source.text())])[0].message(), "widht");
    assert!(save(&mut front, read.draft(&read.source.text().replace("widht", "width"))).model.is_none());
    assert_eq!(front.request(Command::Open("bad".into())).measures[0].value, Some(9.0));
}

#[test]
fn a_species_is_copied_from_a_file_or_out_of_a_model() {
    let home = Home::new();
    let mut front = home.start("named=predators size=20x20 spawn=wolf=1");
    let mut copy = |original: &str, name: &str| {
        front.request(Request::Edit(Edit::CopySpecies { original: original.into(), name: name.into() }))
    };
    copy("wolf", "Dire Wolf");
    copy("wolf", "rabbit");
    copy("wolf", "../..");
    copy("wolf", "2 foxes");
    let frame = copy("fox", "lynx");
    let names: Vec<_> = frame.species.iter().map(|species| species.name()).collect();
    assert_eq!(names, ["rabbit", "fox", "wolf", "dire-wolf", "lynx"]);
    assert_has(&home.read("agents/lynx.ron"), "(\n  name: \"lynx\", figure: Canine");
    assert_eq!(fs::read_dir(home.path("agents")).unwrap().count(), 2);
    front.notice("already a species named `rabbit`");
    assert_has(&front.notice("cannot be a species' name").text, "letters");
    assert_eq!(edit(&mut front, &species("lynx"), "Canine", "Feline").problems, []);
}
