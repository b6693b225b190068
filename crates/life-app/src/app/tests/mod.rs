//! The whole window on a real worker, with no display.

mod agents;
mod building;
mod editor;
mod gallery;
mod model_page;
mod results;

use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Vec2, vec2};
use life_sim::{Command, Point, WorldOptions};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::*;
use crate::dialogs::Dialog;
use crate::state::Tab;

struct Headless {
    ctx: egui::Context,
    app: Option<App>,
    size: Vec2,
    _home: tempfile::TempDir,
}

impl Headless {
    /// A paused meadow with sheep and wolves.
    fn new(size: Vec2) -> Self {
        let mut world = WorldOptions::default();
        (world.rule, world.size) = (Some("meadow".into()), Some((40, 30)));
        (world.random, world.seed, world.spawn) = (Some(0.5), Some(1), vec![("sheep".into(), 50), ("wolf".into(), 9)]);
        Self::of(world, size)
    }

    fn of(world: WorldOptions, size: Vec2) -> Self {
        Self::in_home(world, size, tempfile::tempdir().unwrap())
    }

    fn in_home(mut world: WorldOptions, size: Vec2, home: tempfile::TempDir) -> Self {
        world.home = Some(home.path().into());
        let ctx = egui::Context::default();
        let options = Options { paused: true, ..Options::default() };
        let starting = App::new(&ctx, Simulation::open(&world).unwrap(), &options);
        let Poll::Ready(mut app) = Box::pin(starting).as_mut().poll(&mut Context::from_waker(Waker::noop())) else {
            panic!("a desktop waits by sleeping");
        };
        // No test starts a program of the user's.
        app.controller.editing.open_outside = |_| Ok(());
        Self { ctx, app: Some(app), size, _home: home }
    }

    fn controller(&mut self) -> &mut Controller {
        &mut self.app.as_mut().unwrap().controller
    }

    fn pass(&mut self, events: Vec<Event>) {
        let input =
            RawInput { screen_rect: Some(Rect::from_min_size(Pos2::ZERO, self.size)), events, ..RawInput::default() };
        self.ctx
            .run_ui(input, |ui| self.app = self.app.take().and_then(|app| app.show(ui)))
            .drop_without_applying_deltas();
    }

    #[track_caller]
    fn run_until(&mut self, holds: impl Fn(&Controller) -> bool) {
        let started = Instant::now();
        loop {
            self.pass(Vec::new());
            if holds(self.controller()) {
                return;
            }
            assert!(started.elapsed() < Duration::from_secs(60), "gave up waiting");
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn drag(&mut self, from: Pos2, to: Pos2, button: PointerButton) {
        for (pos, pressed) in [(from, true), (to, false)] {
            self.pass(vec![Event::PointerMoved(pos)]);
            self.pass(vec![Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }]);
        }
    }

    fn press(&mut self, key: Key) {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
        self.pass(vec![event(true), event(false)]);
    }
}

#[test]
fn at_any_size_every_page_leaves_the_world_whole_and_in_the_centre() {
    for size in [ui::LEAST_ROOM, vec2(800.0, 600.0), vec2(2560.0, 1440.0)] {
        let mut window = Headless::new(size);
        (window.controller().layout.charts, window.controller().inspection.pinned) = (true, Some(Point::default()));
        for tab in [Tab::Gallery, Tab::World, Tab::Rule, Tab::Agents, Tab::Library, Tab::Inspect] {
            window.controller().layout.tab = tab;
            window.run_until(|controller| {
                controller.frame.series.is_some() && controller.frame.explanation.is_some() == (tab == Tab::Inspect)
            });
            window.pass(Vec::new());
            let (world, camera) = (window.controller().frame.topology.extent(), &window.controller().navigation.camera);
            assert!(camera.canvas().shrink(20.0).contains(Pos2::ZERO + size / 2.0), "{size} {tab:?}");
            assert!(camera.visible().encloses(world), "{size} {tab:?}");
        }
        window.size = vec2(100.0, 20.0);
        window.pass(Vec::new());
    }
}

#[test]
fn every_model_opens_on_its_page_with_a_brush_that_suits_it_and_can_be_explained() {
    let mut window = Headless::new(ui::LEAST_ROOM);
    for model in window.controller().catalogue.library.models() {
        let mut world = WorldOptions::default();
        (world.file, world.size, world.seed) = (Some(model.name.clone().into()), Some((32, 32)), Some(1));
        let mut window = Headless::of(world, ui::LEAST_ROOM);
        let controller = window.controller();
        assert_eq!(controller.layout.tab, Tab::Rule, "{}", model.name);
        assert_eq!(controller.editor.field.is_none(), controller.frame.rule.has_states(), "{}", model.name);
        (controller.layout.charts, controller.inspection.pinned) = (true, Some(Point::default()));
        window.run_until(|controller| controller.frame.series.is_some());
        window.press(Key::W);
        window.run_until(|controller| controller.frame.explanation.is_some());
    }
}

#[test]
fn a_click_on_the_past_draws_on_the_cell_above_it() {
    let mut world = WorldOptions::default();
    (world.rule, world.size) = (Some("B/S".into()), Some((20, 1)));
    let mut window = Headless::of(world, vec2(800.0, 600.0));
    window.run_until(|controller| controller.frame.raster.is_some());
    let below = window.controller().navigation.camera.centre_of(Point::new(4, 30));
    window.drag(below, below, PointerButton::Primary);
    window.run_until(|controller| controller.frame.bounds == Some(life_sim::Rect::new(4, 0, 1, 1)));
}

#[test]
fn a_clicked_agent_is_reported_on_and_followed() {
    let mut window = Headless::new(vec2(800.0, 600.0));
    let home = Point::new(9, -7);
    window.controller().perform(Command::Clear);
    window.controller().perform(Command::ToggleAgent { species: "wolf".into(), at: home });
    window.run_until(
        |controller| matches!(&controller.frame.agents, life_sim::AgentView::Each(agents) if agents.len() == 1),
    );
    window.press(Key::W);
    let wolf = window.controller().navigation.camera.centre_of(home);
    window.drag(wolf, wolf, PointerButton::Primary);
    window.controller().perform(Action::FollowAgent(true));
    window.press(Key::N);
    window.run_until(|controller| controller.frame.followed.as_ref().is_some_and(|wolf| wolf.age == 1));
    let controller = window.controller();
    assert_eq!(
        Some(controller.navigation.camera.cell_at(controller.navigation.camera.canvas().center())),
        controller.frame.followed.as_ref().map(|wolf| wolf.at)
    );
}

#[test]
fn a_stamped_glider_is_selected_turned_and_identified() {
    let mut window = Headless::new(vec2(800.0, 600.0));
    window.controller().perform(Command::Clear);
    window.controller().perform(Command::SetRule("B3/S23".into()));
    let glider = window
        .controller()
        .catalogue
        .library
        .patterns(&[])
        .into_iter()
        .find(|entry| entry.path.ends_with("glider.rle"))
        .unwrap();
    window.controller().perform(Action::Stamp(glider.path));
    window.run_until(|controller| controller.editor.floating.is_some());
    let middle = window.controller().navigation.camera.canvas().center();
    window.drag(middle, middle, PointerButton::Primary);
    window.controller().perform(Shortcut::SelectAll);
    window.run_until(|controller| controller.editor.selection.is_some());
    window.press(Key::X);
    window.run_until(|controller| controller.frame.population == 5);
    window.press(Key::I);
    window.run_until(|controller| controller.identification.as_ref().is_some_and(|asked| asked.answer.is_some()));
    let answer = window.controller().identification.as_mut().unwrap().answer.take().unwrap().unwrap();
    assert!(answer.starts_with("glider: spaceship, period 4"), "{answer}");
}

#[test]
fn seeded_fumbling_leaves_a_window_that_still_answers() {
    let mut window = Headless::new(vec2(800.0, 600.0));
    let place = || (0.0..800f32, 0.0..600f32).prop_map(Pos2::from);
    // Space is left out, so that no rule runs away with the machine.
    let keys: Vec<_> = Key::ALL.iter().copied().filter(|key| *key != Key::Space).collect();
    let gestures =
        prop::collection::vec((place(), prop::option::of(place()), 0..8usize, prop::sample::select(keys)), 150);
    for (from, to, button, key) in gestures.new_tree(&mut TestRunner::deterministic()).unwrap().current() {
        let button = [PointerButton::Secondary, PointerButton::Middle].get(button).copied();
        window.drag(from, to.unwrap_or(from), button.unwrap_or(PointerButton::Primary));
        window.controller().perform(life_sim::Request::Pause);
        // These could write outside the temporary home, or close the window.
        window
            .controller()
            .dialog
            .take_if(|dialog| matches!(dialog, Dialog::Files(_) | Dialog::Quit | Dialog::UnsavedTexts(_)));
        window.press(key);
        window
            .controller()
            .dialog
            .take_if(|dialog| matches!(dialog, Dialog::Files(_) | Dialog::Quit | Dialog::UnsavedTexts(_)));
    }
    window.controller().perform(Command::Clear);
    window.run_until(|controller| controller.frame.bounds.is_none());
    assert!(window.controller().messages.all().all(|message| !message.text.contains("internal error")));
}
