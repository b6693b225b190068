//! Every kernel, back end and border against the naive reference.

use proptest::prelude::*;

use super::*;
use crate::testing::{self, World, config};
use crate::{Backend, Border, Dice, Kernel, Viewport, reference};

fn options(backend: Backend, threads: usize) -> EngineOptions {
    EngineOptions { backend: Some(backend), threads, ..EngineOptions::default() }
}

fn empty(rule: &Rule, topology: Topology, options: EngineOptions) -> Result<Box<dyn Engine>, WorldError> {
    Ok(new(rule, topology, options, Layout::Grid(&Cells::new()))?)
}

/// An engine for each back end, on one to three threads, and for bit planes the 512-bit layout.
fn engines(rule: &Rule, topology: Topology) -> Vec<Box<dyn Engine>> {
    let backends = Backend::available().into_iter().zip(1..);
    let mut engines: Vec<_> =
        backends.map(|(backend, threads)| empty(rule, topology, options(backend, threads)).unwrap()).collect();
    if rule.runs_on_bits() {
        let widest = bits::Bits::with_lanes(rule, fearless_simd::Level::new(), 8);
        let mut tiles = Tiles::new(widest, rule, topology, EngineOptions::default());
        tiles.fill(Vec::new(), Layout::Grid(&Cells::new()));
        engines.push(Box::new(tiles));
    }
    engines
}

fn check(rule: &Rule, World { topology, mut cells, edits, seed }: World, generations: u64) {
    let mut engines = engines(rule, topology);
    engines.iter_mut().for_each(|engine| engine.paste(&cells).unwrap());
    for generation in 0..generations {
        for &(_, at, state) in edits.iter().filter(|edit| edit.0 % generations == generation) {
            cells.set(at, state);
            engines.iter_mut().for_each(|engine| engine.set(at, state));
        }
        let next = reference::step(rule, &topology, &cells, Dice::new(seed, generation));
        for engine in &mut engines {
            engine.advance(&mut Clock { seed, generation }, generation + 1, &Interrupt::new()).unwrap();
            assert_eq!(engine.copy(Rect::EVERYWHERE).unwrap(), next, "at generation {}", generation + 1);
            assert_eq!(engine.is_still(), next == cells);
        }
        cells = next;
    }
    assert_eq!(engines[0].population(), cells.population().into());
    assert_eq!(engines[0].state_counts(), cells.state_counts());
    assert_eq!(engines[0].bounds(), cells.bounds());
}

/// Steps of several generations, which may be taken in rounds, with an edit before some of them.
fn check_long_steps(rule: &Rule, World { topology, mut cells, edits, seed }: World, steps: &[u64]) {
    let (mut engines, mut generation) = (engines(rule, topology), 0);
    engines.iter_mut().for_each(|engine| engine.paste(&cells).unwrap());
    for (number, &step) in steps.iter().enumerate() {
        for &(_, at, state) in edits.iter().filter(|edit| edit.0 % 16 == number as u64) {
            cells.set(at, state);
            engines.iter_mut().for_each(|engine| engine.set(at, state));
        }
        let end = generation + step;
        cells =
            (generation..end).fold(cells, |cells, now| reference::step(rule, &topology, &cells, Dice::new(seed, now)));
        for engine in &mut engines {
            engine.advance(&mut Clock { seed, generation }, end, &Interrupt::new()).unwrap();
            assert_eq!(engine.copy(Rect::EVERYWHERE).unwrap(), cells, "at generation {end}");
        }
        generation = end;
    }
}

/// A line of cells burns down at the speed of light, so no round may be longer than its tiles were woken for.
#[test]
fn rounds_keep_up_with_the_fastest_changes() {
    let fuses = |shift: i64, count: i64| -> Cells {
        let diagonal = |number: i64| (0..40).map(move |at| Point::new(at + shift - 20 + 128 * number, at - 20));
        // A block at one end keeps that end still.
        let block = |number: i64| Rect::new(shift + 20 + 128 * number, 20, 2, 2).points();
        (0..count).flat_map(|number| diagonal(number).chain(block(number))).map(|at| (at, 1)).collect()
    };
    for (shift, count, turn) in [0, 3, 7].into_iter().flat_map(|shift| [(shift, 1, 1), (shift, 3, 1), (shift, 3, -1)]) {
        let cells =
            fuses(shift, count).iter().map(|(at, state)| (Point::new(turn * at.x, turn * at.y), state)).collect();
        let world = World { topology: Topology::UNBOUNDED, cells, edits: Vec::new(), seed: 0 };
        check_long_steps(&Rule::conway(), world, &[2 + shift as u64, 30]);
    }
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn rounds_match_the_reference(
        (rule, world) in testing::in_world(prop_oneof![2 => Just(Rule::conway()), 1 => testing::totalistic()]),
        steps in prop::collection::vec(1..20_u64, 4),
    ) {
        check_long_steps(&rule, world, &steps);
    }

    /// Sparse cells leave most of each tile outside its region.
    #[test]
    fn regions_match_the_reference(
        (rule, mut world) in testing::in_world(prop_oneof![testing::tree(), testing::clauses(1..=2)]),
    ) {
        world.cells = world.cells.iter().step_by(37).collect();
        check_long_steps(&rule, world, &[1, 2, 3, 1, 2]);
    }

    /// As agents edit a world that is otherwise nearly at rest.
    #[test]
    fn edited_regions_match_the_reference(
        (rule, mut world) in testing::in_world(prop_oneof![testing::tree(), testing::clauses(1..=2)]),
    ) {
        let scattered = (0..).zip(world.cells.iter().step_by(11));
        world.edits.extend(scattered.map(|(number, (at, state))| (number % 5 * 2, at, state)));
        world.cells = Cells::new();
        check(&rule, world, 11);
    }

    #[test]
    fn conway_matches_the_reference((rule, world) in testing::in_world(Just(Rule::conway()))) {
        check(&rule, world, 40);
    }

    #[test]
    fn totalistic_rules_match_the_reference((rule, world) in testing::in_world(testing::totalistic())) {
        check(&rule, world, 8);
    }

    #[test]
    fn arrangement_rules_match_the_reference((rule, world) in testing::in_world(testing::arrangement())) {
        check(&rule, world, 6);
    }

    #[test]
    fn clauses_match_the_reference((rule, world) in testing::in_world(testing::clauses(1..=3))) {
        check(&rule, world, 5);
    }

    #[test]
    fn trees_match_the_reference((rule, world) in testing::in_world(testing::tree())) {
        check(&rule, world, 6);
    }
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn larger_than_life_matches_the_reference((rule, world) in testing::in_world(testing::larger_than_life())) {
        prop_assert!(rule.runs_on_bits());
        check(&rule, world, 3);
    }

    #[test]
    fn long_ranges_match_the_reference((rule, world) in testing::in_world(testing::clauses(4..=9))) {
        check(&rule, world, 2);
    }
}

#[test]
fn awkward_sizes_match_the_reference_on_every_border() {
    let rules = [Rule::conway(), testing::majority(1, 3), testing::majority(2, 2), testing::majority(2, 3)];
    assert_eq!(rules.each_ref().map(Rule::kernel), [Kernel::Conway, Kernel::Clauses, Kernel::Clauses, Kernel::Clauses]);
    assert_eq!(rules.each_ref().map(Rule::runs_on_bits), [true, false, true, false]);
    for (width, height) in [(1, 1), (3, 5), (64, 64), (65, 127)] {
        for topology in testing::BORDERS.into_iter().filter_map(|border| Topology::bounded(width, height, border).ok())
        {
            for rule in &rules {
                let cells = Cells::random(topology.extent(), &[(1, 0.5)], 7);
                check(rule, World { topology, cells, edits: Vec::new(), seed: 0 }, 3);
            }
        }
    }
}

#[test]
fn every_range_of_a_square_is_counted_up_to_the_full() {
    for range in 2..=16 {
        // The soup thickens from nothing to everything, so that every bit of the count is used.
        let topology = Topology::bounded(70, 66, Border::Closed).unwrap();
        let row = |y: i64| Cells::random(Rect::new(-35, y, 70, 1), &[(1, ((y + 30) as f64 / 30.0).clamp(0.0, 1.0))], 1);
        let cells = (-33..33).flat_map(|y| row(y).iter().collect::<Vec<_>>()).collect();
        let rule = testing::by_counts(range, 2, [&[1..=3, 9..=20, 70..=300, 513..=700], &[0..=5, 24..=48, 129..=959]]);
        assert_eq!(rule.runs_on_bits(), range < 16);
        check(&rule, World { topology, cells, edits: Vec::new(), seed: 0 }, 1);
    }
}

#[test]
fn very_long_ranges_match_the_reference() {
    for (range, width, height) in [(20, 140, 5), (130, 7, 4)] {
        let topology = Topology::bounded(width, height, Border::Loop).unwrap();
        let cells = Cells::random(topology.extent(), &[(1, 0.5)], 3);
        check(&testing::majority(range, 2), World { topology, cells, edits: Vec::new(), seed: 0 }, 1);
    }
}

#[test]
fn waves_match_the_reference() {
    let brain = Rule::from_windows(3, Rule::conway().neighbourhood().clone(), |window| {
        window.count_ones() == 2 && window & 16 == 0
    })
    .unwrap();
    for (rule, width, border) in [
        (Rule::conway(), 3, Border::Loop),
        (Rule::conway(), 64, Border::Loop),
        (Rule::conway(), 66, Border::Closed),
        (brain.clone(), 5, Border::Loop),
        (brain, 64, Border::Loop),
    ] {
        // A world of whole tiles has no seams, and so has rounds in its waves.
        let height = 64 * 2 * wave::MIN_ROWS as u32 + u32::from(width != 64);
        let topology = Topology::bounded(width, height, border).unwrap();
        // Soup across every join between rows of tiles, and no more, keeps the reference quick.
        let near_join = |at: Point| {
            (at.y - topology.extent().y + 4) % 64 < 8
                && (at.x - topology.extent().x > 56 || at.x - topology.extent().x < 5)
        };
        let mut cells: Cells =
            Cells::random(topology.extent(), &[(1, 0.4)], 9).iter().filter(|&(at, _)| near_join(at)).collect();
        (0..height.div_ceil(64).into()).for_each(|row| {
            [0, i64::from(width) - 1]
                .into_iter()
                .for_each(|x| cells.set(topology.extent().origin() + Point::new(x, 64 * row), 1))
        });
        let mut engines = engines(&rule, topology);
        engines.iter_mut().for_each(|engine| engine.paste(&cells).unwrap());
        let generations = 4 * wave::DEPTH as u64 + 4;
        let expected =
            (0..generations).fold(cells, |cells, _| reference::step(&rule, &topology, &cells, Dice::new(0, 0)));
        for engine in &mut engines {
            engine.advance(&mut Clock { seed: 0, generation: 0 }, generations, &Interrupt::new()).unwrap();
            assert!(engine.copy(Rect::EVERYWHERE).unwrap() == expected, "{topology:?}");
        }
    }
}

fn conway_with(cells: &Cells, options: EngineOptions) -> (Box<dyn Engine>, Clock) {
    let mut engine = empty(&Rule::conway(), Topology::UNBOUNDED, options).unwrap();
    engine.paste(cells).unwrap();
    (engine, Clock { seed: 0, generation: 0 })
}

fn live(points: &[(i64, i64)]) -> Cells {
    points.iter().map(|&(x, y)| (Point::new(x, y), 1)).collect()
}

fn glider() -> Cells {
    live(&[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
}

#[test]
fn blinkers_sleep_through_any_number_of_generations() {
    let (mut engine, mut clock) = conway_with(&live(&[(-1, 0), (0, 0), (1, 0)]), EngineOptions::default());
    engine.advance(&mut clock, (1 << 60) + 1, &Interrupt::new()).unwrap();
    assert_eq!(engine.bounds(), Some(Rect::new(0, -1, 1, 3)));
}

#[test]
fn an_edit_costs_far_less_than_a_tile_of_bytes() {
    let rule = Rule::from_clauses(Rule::conway().neighbourhood().clone(), vec![Vec::new(); 4]).unwrap();
    assert!(!rule.runs_on_bits());
    let mut engine = empty(&rule, Topology::UNBOUNDED, EngineOptions::default()).unwrap();
    let mut clock = Clock { seed: 0, generation: 0 };
    for x in 1..=50 {
        engine.set(Point::new(x, 30), 3);
        engine.advance(&mut clock, x as u64, &Interrupt::new()).unwrap();
    }
    let whole = bytes::Bytes::new(&rule, fearless_simd::Level::new()).cost();
    let for_cells = engine.work() / 50 - step::REGION_WORK;
    assert!(for_cells < whole / 8, "{for_cells} of {whole}");
    assert_eq!(engine.population(), 50);
}

#[test]
fn a_glider_leaves_no_tiles_behind() {
    let (mut engine, mut clock) = conway_with(&glider(), EngineOptions { memory: 40_000, ..EngineOptions::default() });
    engine.advance(&mut clock, 40_000, &Interrupt::new()).unwrap();
    assert_eq!(engine.bounds(), Some(Rect::new(10_000, 10_000, 3, 3)));
}

#[test]
fn a_glider_stops_whole_at_the_limit_of_coordinates() {
    let mut cells = glider();
    cells.translate(Point::new(crate::MAX_COORDINATE - 10, 0));
    let (mut engine, mut clock) = conway_with(&cells, EngineOptions::default());
    assert_eq!(engine.advance(&mut clock, 100, &Interrupt::new()), Err(WorldError::Coordinates));
    assert_eq!((engine.population(), engine.bounds().unwrap().right()), (5, crate::MAX_COORDINATE));
}

#[test]
fn an_explosion_stops_whole_at_the_memory_budget() {
    let rule = Rule::from_windows(2, Rule::conway().neighbourhood().clone(), |window| window != 0).unwrap();
    let mut engine =
        empty(&rule, Topology::UNBOUNDED, EngineOptions { memory: 100_000, ..EngineOptions::default() }).unwrap();
    engine.set(Point::new(0, 0), 1);
    let mut clock = Clock { seed: 0, generation: 0 };
    assert_eq!(engine.advance(&mut clock, 1000, &Interrupt::new()), Err(WorldError::Memory { budget: 100_000 }));
    assert_eq!(engine.population(), u128::from(2 * clock.generation + 1).pow(2));
}

#[test]
fn a_world_that_stopped_goes_on_once_the_cause_is_erased() {
    let mut at_limit = glider();
    at_limit.translate(Point::new(crate::MAX_COORDINATE - 10, 0));
    let spreading = testing::by_counts(2, 2, [&[1..=1], &[]]);
    let cases = [
        (Rule::conway(), at_limit, WorldError::Coordinates),
        (spreading, glider(), WorldError::Memory { budget: 50_000 }),
    ];
    for (rule, cells, error) in cases {
        let options = EngineOptions { memory: 50_000, ..EngineOptions::default() };
        let (mut engine, mut clock) =
            (empty(&rule, Topology::UNBOUNDED, options).unwrap(), Clock { seed: 0, generation: 0 });
        engine.paste(&cells).unwrap();
        assert_eq!(engine.advance(&mut clock, 1000, &Interrupt::new()), Err(error));
        engine.clear(Rect::EVERYWHERE);
        engine.paste(&glider()).unwrap();
        let end = clock.generation + 5;
        engine.advance(&mut clock, end, &Interrupt::new()).unwrap();
        let expected =
            (0..5).fold(glider(), |cells, _| reference::step(&rule, &Topology::UNBOUNDED, &cells, Dice::new(0, 0)));
        assert_eq!(engine.copy(Rect::EVERYWHERE).unwrap(), expected);
    }
}

#[test]
fn a_cell_that_is_drawn_at_the_limit_and_erased_stops_nothing() {
    let (mut engine, mut clock) = conway_with(&glider(), EngineOptions::default());
    [1, 0].into_iter().for_each(|state| engine.set(Point::new(crate::MAX_COORDINATE - 1, 0), state));
    engine.advance(&mut clock, 4, &Interrupt::new()).unwrap();
    assert_eq!(engine.bounds(), Some(Rect::new(1, 1, 3, 3)));
}

/// The generation after the edit is the one before it, so only the next shows that anything is new.
#[test]
fn an_edit_that_turns_time_back_wakes_the_tiles_around() {
    let cells = live(&[(23, 60), (23, 61), (20, 62), (21, 62), (22, 62)]);
    let (mut engine, mut clock) = conway_with(&cells, EngineOptions::default());
    (1..=2).for_each(|end| engine.advance(&mut clock, end, &Interrupt::new()).unwrap());
    engine.clear(Rect::EVERYWHERE);
    engine.paste(&cells).unwrap();
    engine.advance(&mut clock, 12, &Interrupt::new()).unwrap();
    let next = |cells, _| reference::step(&Rule::conway(), &Topology::UNBOUNDED, &cells, Dice::new(0, 0));
    assert_eq!(engine.copy(Rect::EVERYWHERE).unwrap(), (0..10).fold(cells, next));
}

#[test]
fn clearing_copying_and_rendering_respect_their_areas() {
    let soup = Cells::random(Rect::new(-90, -70, 200, 150), &[(1, 0.3)], 5);
    let (mut engine, _) = conway_with(&soup, EngineOptions::default());
    let area = Rect::new(-67, -3, 131, 70);
    assert_eq!(engine.copy(area).unwrap(), soup.iter().filter(|(at, _)| area.contains(*at)).collect());
    engine.clear(area);
    let mut rest = soup.clone();
    area.points().for_each(|at| rest.set(at, 0));
    assert_eq!(engine.copy(Rect::EVERYWHERE).unwrap(), rest);
    for shrink in 0..8 {
        let viewport = Viewport::covering(Rect::new(-80, -60, 150, 100), shrink);
        let mut raster = Raster::blank(viewport);
        engine.render(&mut raster);
        assert!(raster == rest.render(viewport), "cells that lie out of step with the pixels");
        for (index, pixel) in viewport.pixels.points().enumerate() {
            let square = Viewport { pixels: Rect::spanning(pixel, pixel), shrink }.cells();
            let count = square.points().filter(|&at| rest.get(at) != 0).count();
            assert_eq!(raster.density(index), count as f32 / square.area() as f32);
            assert_eq!(raster.states()[index], State::from(count > 0));
        }
    }
}
