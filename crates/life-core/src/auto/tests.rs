//! Work is counted, not timed, so every run makes the same moves.

use super::*;
use crate::hashlife::tests::{GLIDER, R_PENTOMINO, drawn, options, soup, step, universe};
use crate::{Border, Cells, Neighbourhood, Point, Rect, Universe};

#[test]
fn cells_move_to_whichever_engine_suits_them() {
    let rule = Rule::conway();
    let mut auto = universe(&rule, options(EngineChoice::Auto), &drawn(R_PENTOMINO));
    step(&mut auto, 100);
    assert_eq!(auto.engine(), EngineChoice::Tiles);
    step(&mut auto, 1 << 40);
    assert_eq!((auto.engine(), auto.population()), (EngineChoice::HashLife, 116));

    let cells = soup(&rule, Rect::centred(600, 600), 1);
    auto.clear(Rect::EVERYWHERE);
    auto.paste(&cells).unwrap();
    let mut tiles = universe(&rule, options(EngineChoice::Tiles), &cells);
    let mut on_tiles = 0;
    for _ in 0..300 {
        step(&mut auto, 7);
        on_tiles += u32::from(auto.engine() == EngineChoice::Tiles);
    }
    step(&mut tiles, 2100);
    assert_eq!(auto.pattern(), tiles.pattern());
    assert!(on_tiles > 200, "only {on_tiles} of 300 steps ended on tiles");
}

/// Gliders in formation, one in each of 2500 tiles.
fn fleet() -> Cells {
    let glider = drawn(GLIDER);
    let place = |tile: Point| glider.iter().map(move |(at, state)| (at + Point::new(64 * tile.x, 64 * tile.y), state));
    Rect::centred(50, 50).points().flat_map(place).collect()
}

#[test]
fn short_steps_also_lead_to_hashlife() {
    let mut auto = universe(&Rule::conway(), options(EngineChoice::Auto), &fleet());
    (0..1200).for_each(|_| step(&mut auto, 1));
    let mut moved = fleet();
    moved.translate(Point::new(300, 300));
    assert_eq!((auto.engine(), auto.pattern()), (EngineChoice::HashLife, moved.into()));
}

#[test]
fn cells_too_many_for_tiles_go_to_hashlife() {
    let little =
        |engine| universe(&Rule::conway(), EngineOptions { memory: 1 << 20, ..options(engine) }, &Cells::new());
    assert_eq!(little(EngineChoice::Tiles).load(&fleet().into()), Err(WorldError::Memory { budget: 1 << 20 }));
    let mut auto = little(EngineChoice::Auto);
    assert_eq!(auto.load(&fleet().into()), Ok(0));
    step(&mut auto, 1001);
    assert_eq!(auto.population(), 5 * 2500);
}

#[test]
fn a_bounded_world_skips_whole_periods() {
    // The second is large enough for both engines.
    for (width, height) in [(70, 33), (260, 255)] {
        let on_torus = |engine| {
            let torus = Topology::bounded(width, height, Border::Loop).unwrap();
            let mut universe = Universe::new(Arc::new(Rule::conway()), torus, options(engine)).unwrap();
            universe.paste(&drawn(GLIDER)).unwrap();
            universe
        };
        let far = 1_000_000_000_000_000_007;
        let mut tiles = on_torus(EngineChoice::Tiles);
        step(&mut tiles, far % u64::from(4 * width * height));
        for mut universe in [EngineChoice::Auto, EngineChoice::HashLife].map(on_torus) {
            step(&mut universe, far);
            assert_eq!((universe.generation(), universe.pattern()), (far, tiles.pattern()));
        }
    }
}

/// The work that a step takes, and the most bytes that are held after any part of it.
fn cost(rule: &Rule, cells: &Cells, options: EngineOptions, (until, goal): (u64, u64)) -> (f64, usize) {
    let mut engines = Engines::new(Arc::new(rule.clone()), Topology::UNBOUNDED, options).unwrap();
    engines.load(&cells.clone().into()).unwrap();
    let (mut clock, mut memory) = (Clock { seed: 0, generation: 0 }, 0);
    for part in 1..=16 {
        engines.advance_plainly(&mut clock, (until * part / 16, goal), &Interrupt::new()).unwrap();
        memory = memory.max(engines.memory());
    }
    (engines.work() as f64, memory)
}

#[test]
fn chaos_stays_on_tiles_in_any_budget_however_far_the_goal() {
    let two_neighbours = |window: u16| window.count_ones() == 2 && window & crate::rule::CENTRE == 0;
    let rule = Rule::from_windows(2, Neighbourhood::moore(1).unwrap(), two_neighbours).unwrap();
    let cells = soup(&rule, Rect::centred(50, 50), 1);
    let (on_tiles, _) = cost(&rule, &cells, options(EngineChoice::Tiles), (2000, 2000));
    for (memory, goal) in [(2000 << 20, 2000), (2000 << 20, 1 << 40), (4 << 20, 1 << 40)] {
        let (work, peak) = cost(&rule, &cells, EngineOptions { memory, ..options(EngineChoice::Auto) }, (2000, goal));
        // A far goal is worth one trial of up to 50 ms.
        let trial = if goal > 2000 { 6e7 } else { 0.0 };
        assert!(work < 1.3 * on_tiles + trial && peak <= memory.min(64 << 20), "{work} for {on_tiles}, in {peak}");
    }
}

#[test]
fn repetition_is_noticed_early() {
    let [auto, tiles] = [EngineChoice::Auto, EngineChoice::Tiles]
        .map(|engine| cost(&Rule::conway(), &fleet(), options(engine), (4096, 4096)).0);
    assert!(auto < tiles / 10.0, "{auto} for {tiles}");
}

#[test]
fn a_trial_outlasts_its_funds_only_while_it_catches_up() {
    // Tiles take 1e4 for a generation, and the first eight generations cost HashLife fifty times as much.
    let generations_in_trial = |power: f64, goal: u64| {
        let mut ledger = Ledger::new(0, false, 1.5);
        ledger.set_tile_pace(1e4, 0.0);
        let mut reached = 0;
        for generations in (3..goal.ilog2()).map(|doublings| 1 << doublings) {
            let work = 4e6 * (generations as f64 / 8.0).powf(power);
            ledger.record_tree(work as u64, generations - std::mem::replace(&mut reached, generations), 0);
            if generations >= 32 && ledger.review_tree(goal - generations, || 0.0) {
                break;
            }
        }
        reached
    };
    assert_eq!(generations_in_trial(0.5, 1 << 14), 1 << 13);
    assert_eq!(generations_in_trial(0.5, 1 << 8), 32);
    assert_eq!(generations_in_trial(1.0, 1 << 14), 32);
}

#[test]
fn a_leap_may_spend_what_it_will_save_at_the_measured_pace() {
    let has_failed = |unfinished: u64| {
        let mut ledger = Ledger::new(0, false, 1.5);
        [(8000, 4), (208_000, 100)].into_iter().for_each(|(work, generations)| ledger.record_tiles(work, generations));
        ledger.review_tiles(1000, None, 0.0, false);
        ledger.start(0);
        // This is half of what tiles took.
        ledger.set_tile_pace(1000.0, 0.0);
        ledger.record_tree(1_500_000, 0, unfinished);
        ledger.review_tree(1000, || 0.0)
    };
    assert_eq!([0, 500, 1000].map(has_failed), [true, true, false]);
}

#[test]
fn a_correction_for_a_small_pattern_does_not_favour_hashlife_in_a_large_one() {
    let mut ledger = Ledger::new(0, false, 1.5);
    ledger.set_tile_pace(4000.0, 0.0);
    ledger.start(0);
    [1000.0, 1e6].into_iter().for_each(|estimate| ledger.set_tile_pace(estimate, 0.0));
    ledger.record_tree(200_000_000, 100, 0);
    assert!(ledger.review_tree(100, || 0.0));
}

#[test]
fn a_bounded_world_goes_on_after_every_interrupt() {
    let rule = Arc::new(Rule::conway());
    let klein = Border::Klein { twisted: crate::Edges::Horizontal, shifted: false };
    for (border, engine) in
        [(Border::Loop, EngineChoice::Auto), (Border::Loop, EngineChoice::HashLife), (klein, EngineChoice::HashLife)]
    {
        let topology = Topology::bounded(601, 256, border).unwrap();
        let [mut hurried, mut tiles] = [engine, EngineChoice::Tiles].map(|engine| {
            let mut universe = Universe::new(rule.clone(), topology, options(engine)).unwrap();
            universe.paste(&soup(&rule, Rect { height: 16, ..topology.extent() }, 14)).unwrap();
            universe
        });
        // This is less than the border alone takes.
        (0..400).for_each(|_| hurried.step(1_000_000, &Interrupt::with_budget(5_000)).unwrap());
        step(&mut tiles, hurried.generation());
        assert!(hurried.generation() > 100, "{border:?} reached {}", hurried.generation());
        assert_eq!(hurried.pattern(), tiles.pattern());
    }
}

#[test]
fn sleeping_tiles_pass_any_time_at_once() {
    let mut auto =
        universe(&Rule::conway(), options(EngineChoice::Auto), &soup(&Rule::conway(), Rect::centred(600, 600), 1));
    step(&mut auto, 100);
    auto.clear(Rect::EVERYWHERE);
    step(&mut auto, 20);
    static LOOKS: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
    let impatient = Interrupt::asking(|| LOOKS.fetch_add(1, std::sync::atomic::Ordering::Relaxed) > 10);
    auto.step(1 << 40, &impatient).unwrap();
    assert_eq!(auto.generation(), 120 + (1 << 40));
}
