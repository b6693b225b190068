use life_sim::{Command, Point, Rect};

use crate::support::{Home, picture, run, set, state};

const ECOSYSTEM: &str = "rule=meadow size=30x30 random=0.5 spawn=sheep=90 spawn=wolf=30 seed=5";

fn square() -> Command {
    Command::Fill(Rect::centred(6, 6), 1)
}

#[test]
fn an_extended_command_is_undone_with_the_one_before() {
    let mut simulation = Home::new().open_with_history("size=3x1");
    run(&mut simulation, [set(&[(-1, 0)], 1), set(&[(0, 0)], 1)]);
    simulation.extend(set(&[(1, 0)], 1)).unwrap();
    for (command, expected) in
        [(Command::Undo, "1.."), (Command::Undo, "..."), (Command::Redo, "1.."), (Command::Redo, "111")]
    {
        run(&mut simulation, [command]);
        assert_eq!(picture(&simulation), expected);
    }
}

#[test]
fn going_back_and_forward_repeats_agents_chance_and_edits() {
    let mut simulation = Home::new().open_with_history(ECOSYSTEM);
    let mut states = Vec::new();
    for generation in 0..30 {
        match generation {
            10 => run(&mut simulation, [square()]),
            20 => run(&mut simulation, [Command::SetRule("conway".into())]),
            _ => {}
        }
        states.push(state(&simulation));
        run(&mut simulation, [Command::Step(1)]);
    }
    for expected in states.iter().rev() {
        run(&mut simulation, [Command::Back]);
        assert_eq!(&state(&simulation), expected);
    }
    run(&mut simulation, [Command::Step(29)]);
    assert_eq!((state(&simulation), simulation.timeline()), (states[29].clone(), 0..=30));
}

#[test]
fn editing_the_past_starts_a_new_future_and_undo_restores_the_old_one() {
    let home = Home::new();
    let mut simulation = home.open_with_history(ECOSYSTEM);
    run(&mut simulation, [Command::Step(15), Command::SetSeed(9), Command::Step(5)]);
    let old_future = state(&simulation);
    run(&mut simulation, [Command::GoTo(5), square()]);
    assert_eq!(simulation.timeline(), 0..=5);

    let mut straight = home.open(ECOSYSTEM);
    run(&mut straight, [Command::Step(5), square(), Command::Step(15)]);
    run(&mut simulation, [Command::GoTo(20)]);
    assert_eq!(state(&simulation), state(&straight));
    run(&mut simulation, [Command::Undo, Command::GoTo(20)]);
    assert_eq!(state(&simulation), old_future);
}

#[test]
fn reset_returns_to_the_first_cells_and_agents_under_todays_laws() {
    let home = Home::new();
    let mut simulation = home.open_with_history(ECOSYSTEM);
    let tune = || Command::Set("wolf.max_energy".into(), 77.0);
    run(&mut simulation, [square(), Command::Step(9), tune(), Command::NextState(Point::new(9, 9)), Command::Step(9)]);
    let before = state(&simulation);
    run(&mut simulation, [Command::Reset]);
    let mut expected = home.open(ECOSYSTEM);
    run(&mut expected, [square(), tune()]);
    assert_eq!(state(&simulation), state(&expected));
    run(&mut simulation, [Command::Undo]);
    assert_eq!(state(&simulation), before);
}

#[test]
fn clearing_begins_a_run_that_reset_returns_to() {
    let mut simulation = Home::new().open_with_history("size=3x3 random=0.5");
    run(&mut simulation, [Command::Step(7), Command::Clear, set(&[(0, 0)], 1), Command::Step(2), Command::Reset]);
    assert_eq!((&*picture(&simulation), simulation.generation()), ("... .1. ...", 0));
}

#[test]
fn history_keeps_to_its_budget_and_still_undoes_and_resets() {
    let home = Home::new();
    home.write("config/settings.ron", "(history_mb: 1)");
    let mut simulation = home.open_with_history("size=512x512 random=0.4 seed=1");
    let beginning = simulation.universe().pattern();
    for _ in 0..100 {
        run(&mut simulation, [Command::Step(1), square()]);
        assert!(simulation.history_memory() <= 1 << 20);
    }
    let (earliest, latest) = (*simulation.timeline().start(), state(&simulation));
    assert!((1..100).contains(&earliest), "{earliest}");
    assert!(simulation.apply(Command::GoTo(earliest - 1)).is_err());
    run(&mut simulation, [Command::GoTo(earliest), Command::GoTo(100), Command::Undo, Command::Redo]);
    assert_eq!(state(&simulation), latest);
    run(&mut simulation, [Command::Reset]);
    assert_eq!(simulation.universe().pattern(), beginning);
}

#[test]
fn a_script_pays_nothing_for_history() {
    let mut simulation = Home::new().open("size=64x64 random=0.5");
    run(&mut simulation, [square(), Command::Step(100)]);
    assert_eq!((simulation.history_memory(), simulation.timeline()), (0, 100..=100));
}

#[test]
fn a_slider_that_is_dragged_while_the_world_runs_is_replayed_and_copies_nothing() {
    let mut simulation = Home::new().open_with_history("rule=forest-fire size=64x64 random=0.5 spawn=sheep=9 seed=4");
    run(&mut simulation, [Command::Step(2), Command::Set("growth".into(), 0.01)]);
    let (memory, mut seen) = (simulation.history_memory(), Vec::new());
    for turn in 1..=40 {
        let (name, value) = if turn % 3 == 0 { ("sheep.step_energy", 0.1) } else { ("growth", 0.001) };
        run(&mut simulation, [Command::Step(turn % 3)]);
        simulation.extend(Command::Set(name.into(), value * (turn % 7) as f64)).unwrap();
        seen.retain(|(generation, _)| *generation < simulation.generation());
        seen.push((simulation.generation(), state(&simulation)));
    }
    // It held two copies, and a slow machine may add a few to shorten replays.
    assert!(simulation.history_memory() < 7 * memory, "{} bytes after {memory}", simulation.history_memory());
    for (generation, expected) in seen.iter().rev().chain(&seen) {
        run(&mut simulation, [Command::GoTo(*generation)]);
        assert_eq!(&state(&simulation), expected, "at generation {generation}");
    }
    run(&mut simulation, [Command::Undo]);
    assert_eq!(simulation.generation(), 2);
}
