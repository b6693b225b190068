//! Worlds in links, and files that come as a name and bytes.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use life_sim::{Command, LinkKind, MAX_LINK_CHARS, Simulation, is_link};

use crate::support::{FARM, GLIDER, Home};

fn followed(link: &str) -> Simulation {
    let mut simulation = Home::new().open("rule=B2/S size=5x5");
    simulation.apply(Command::OpenLink(link.into())).unwrap();
    simulation
}

fn packed(text: &[u8]) -> String {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(text).unwrap();
    URL_SAFE_NO_PAD.encode(encoder.finish().unwrap())
}

#[test]
fn a_link_brings_a_world_to_a_home_that_has_none_of_its_files() {
    let home = Home::new();
    home.write("models/farm.ron", FARM);
    let mut farm = home.open("named=farm seed=4 set=fox.gain=3");
    farm.apply(Command::Step(9)).unwrap();
    let link = format!("https://example.org/life/{}", farm.link(LinkKind::World).unwrap());
    let (start, end) = link.split_at(72);
    for as_received in [link.clone(), format!("{link})."), format!(" {start}\r\n{end}\n")] {
        assert!(is_link(&as_received));
        assert_eq!(followed(&as_received).snapshot().unwrap(), farm.snapshot().unwrap());
    }
    assert!(!is_link(GLIDER) && !is_link("#N world=1\no!") && !is_link("https://example.org/#top"));
}

#[test]
fn the_link_of_every_model_starts_the_run_that_its_sender_began() {
    let home = Home::new();
    for model in home.library().models() {
        let mut sent = home.open(&format!("named={} seed=7", model.name));
        let start = sent.snapshot().unwrap();
        sent.apply(Command::Step(2)).unwrap();
        let link = sent.link(LinkKind::Model).unwrap();
        assert!(link.len() < 8000, "{}: {} characters", model.name, link.len());
        assert!(followed(&link).snapshot().unwrap() == start, "{}", model.name);
    }
}

#[test]
fn agents_without_a_model_start_in_the_numbers_that_their_run_began_with() {
    let mut sent = Home::new().open("named=wolf-sheep");
    sent.keep_history();
    let counts = sent.agent_counts();
    sent.apply(Command::Step(20)).unwrap();
    let received = followed(&sent.link(LinkKind::Model).unwrap());
    sent.apply(Command::Setup { seed: None }).unwrap();
    assert_eq!((received.agent_counts(), received.snapshot()), (counts, sent.snapshot()));
}

#[test]
fn a_bad_link_is_refused_and_changes_nothing() {
    let home = Home::new();
    let mut simulation = home.open("size=20x20 random=0.4 seed=1");
    let (before, link) = (simulation.snapshot().unwrap(), simulation.link(LinkKind::World).unwrap());
    // The last two letters are padding.
    let mut cases: Vec<_> = (1..link.len() - 2).map(|length| (link[..length].to_owned(), "cut short")).collect();
    let faulty = br#"(rule: "B3/S23", size: (4, 4), species: [(name: "a")], setup: "scatter(a, 1e12)")"#;
    cases.extend([
        (format!("{}{}", &link[..40], &link[44..]), "cut short"),
        ("#world=<b>é</b>".into(), "cut short"),
        (format!("#world={}", "A".repeat(MAX_LINK_CHARS + 1)), "passes the limit"),
        (format!("#world={}", packed(&vec![b' '; 17 << 20])), "unpacks to more than 16 MiB"),
        (format!("#world={}", packed(b"(version: 1, generation: 0, seed: oops")), "the link"),
        (format!("#model={}", packed(faulty)), "the link"),
    ]);
    for (link, expected) in cases {
        let error = simulation.apply(Command::OpenLink(link.clone())).expect_err(&link).to_string();
        assert!(error.contains(expected), "{error}");
    }
    assert_eq!(simulation.snapshot().unwrap(), before);

    let error = home.open("size=1000x1000 random=0.5 seed=1").link(LinkKind::World).unwrap_err();
    assert!(error.message().contains("too large for a link"), "{error}");
}

#[test]
fn an_imported_file_goes_to_the_folder_of_its_kind_and_replaces_nothing_unseen() {
    let home = Home::new();
    let import = |name: &str, text: &str| home.library().import(name, text.as_bytes()).unwrap();
    let mut simulation = home.open("size=9x9");
    for (name, text, place) in [
        ("Mine.RON", "\u{feff}(rule: \"B36/S23\")\r\n", "rules/Mine.RON"),
        ("newt.ron", r#"(name: "newt", step: "forward(1)")"#, "agents/newt.ron"),
        ("farm.ron", FARM, "models/farm.ron"),
        ("g.rle", GLIDER, "saves/g.rle"),
        ("g.rle", GLIDER, "saves/g.rle"),
        ("g.rle", "3o!", "saves/g-2.rle"),
        ("../a\nb", "3o!", "saves/_a_b"),
    ] {
        let imported = import(name, text);
        assert_eq!((&imported.path, imported.backup, home.read(place)), (&home.path(place), None, text.to_owned()));
        simulation.apply(imported.command.unwrap()).unwrap();
    }
    let backup = import("farm.ron", &FARM.replace("0.7", "0.8")).backup.unwrap();
    assert_eq!(std::fs::read_to_string(backup).unwrap(), FARM);
    assert_eq!(import("Mine.RON", r#"(name: "x", staets: [])"#).path, home.path("rules/Mine.RON"));
    assert_eq!(import("any.ron", "(theme: Light)").path, home.path("config/settings.ron"));
}
