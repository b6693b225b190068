use life_sim::{Backend, BackendChoice, Coloring, Event, Request, Settings, Speed, Theme};

use crate::support::{Home, assert_has, notices};

const FILE: &str = "config/settings.ron";

#[test]
fn the_shipped_file_spells_out_every_default() {
    let (home, text) = (Home::new(), life_builtins::get(FILE).unwrap().text());
    home.write(FILE, text);
    let mut simulation = home.open("size=1x1");
    assert_eq!((&*notices(&mut simulation), simulation.settings()), ("", &Settings::default()));
    let every_field = ron::ser::to_string_pretty(&Settings::default(), Default::default()).unwrap();
    let names = every_field.lines().filter_map(|line| line.trim().split_once(':'));
    names.for_each(|(name, _)| assert_has(text, &format!("\n  {name}:")));
}

#[test]
fn version_1_files_keep_their_meaning() {
    let home = Home::new();
    home.write(FILE, include_str!("../fixtures/v1/settings.ron"));
    let mut simulation = home.open("size=1x1");
    assert_eq!(notices(&mut simulation), "");
    let (settings, engine) = (simulation.settings(), simulation.universe().options());
    assert_eq!(
        (settings.theme, settings.coloring, settings.speed),
        (Theme::Light, Coloring::Trails, Speed::PerSecond(12.5))
    );
    assert_eq!((settings.ui_scale, settings.window_size, settings.density), (1.5, (900, 700), 0.2));
    assert_eq!(
        [settings.grid, settings.hexagons, settings.auto_fit, settings.replay_on_save],
        [false, false, true, true]
    );
    assert_eq!((settings.autosave_seconds, settings.history_mb, settings.pattern_dirs.len()), (10, 64, 1));
    assert_eq!((engine.memory, engine.threads, settings.backend), (100 << 20, 3, BackendChoice::Portable));
    assert!(engine.backend == Some(Backend::Portable) || std::env::var_os("LIFE_BACKEND").is_some());
    assert_eq!(home.open("size=1x1 threads=1").universe().options().threads, 1);
}

#[test]
fn broken_settings_warn_and_the_defaults_serve() {
    let home = Home::new();
    for (text, cause) in
        [("(grd: true)", "did you mean `grid`?"), ("(version: 2)", "newer version"), ("(ui_scale: NaN)", "0.5 to 4")]
    {
        home.write(FILE, text);
        let mut simulation = home.open("size=1x1");
        assert_has(&notices(&mut simulation), cause);
        assert_eq!(simulation.settings(), &Settings::default());
    }
}

#[test]
fn a_choice_in_the_window_survives_a_restart_until_the_file_changes_that_setting() {
    let home = Home::new();
    let mine = "// My comment.\n(density: 0.1)";
    home.write(FILE, mine);
    let mut front = home.start("size=4x4");
    let mut chosen = front.ask(|simulation| simulation.settings().clone());
    (chosen.theme, chosen.density) = (Theme::Light, 0.2);
    front.request(Request::Settings(chosen.clone()));
    drop(front);
    assert_eq!((home.open("size=1x1").settings(), &*home.read(FILE)), (&chosen, mine));

    home.write(FILE, "(density: 0.3)");
    chosen.density = 0.3;
    assert_eq!(home.open("size=1x1").settings(), &chosen);
}

#[test]
fn saving_the_file_changes_a_running_session() {
    let home = Home::new();
    let mut front = home.start("size=4x4");
    home.write(FILE, "(speed: Fastest, memory_mb: 7)");
    let settings =
        front.event("settings", |event| if let Event::Settings(new) = event { Some(new.clone()) } else { None });
    assert_eq!(settings.speed, Speed::Fastest);
    front.until("the speed", |frame| frame.speed == Speed::Fastest);
    assert_eq!(front.ask(|simulation| simulation.universe().options().memory), 7 << 20);

    home.write(FILE, "(speed: Fastest,,)");
    assert_eq!(front.until("the problem", |frame| !frame.problems.is_empty()).speed, Speed::Fastest);
    std::fs::remove_file(home.path(FILE)).unwrap();
    front.until("the defaults", |frame| frame.problems.is_empty() && frame.speed == Settings::default().speed);
}
