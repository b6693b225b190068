//! HashLife against the naive reference and, over longer runs, against tiles.

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::testing::{self, World, config};
use crate::{
    Backend, Border, Clause, Condition, Dice, EngineChoice, MAX_COORDINATE, Neighbourhood, Node, QuadtreeBuilder,
    StateSet, Universe, ValueSet, Viewport, reference,
};

pub(crate) const GLIDER: &str = ".o. ..o ooo";
pub(crate) const R_PENTOMINO: &str = ".oo oo. .o.";

pub(crate) fn drawn(rows: &str) -> Cells {
    let row = |(y, row): (i64, &'_ str)| -> Vec<_> {
        (0..).zip(row.chars()).map(|(x, cell)| (Point::new(x, y), State::from(cell == 'o'))).collect()
    };
    (0..).zip(rows.split(' ')).flat_map(row).collect()
}

pub(crate) fn options(engine: EngineChoice) -> EngineOptions {
    EngineOptions { engine, threads: 1, ..EngineOptions::default() }
}

pub(crate) fn universe(rule: &Rule, options: EngineOptions, cells: &Cells) -> Universe {
    let mut universe = Universe::new(Arc::new(rule.clone()), Topology::UNBOUNDED, options).unwrap();
    universe.paste(cells).unwrap();
    universe
}

fn conway(rows: &str) -> Universe {
    universe(&Rule::conway(), options(EngineChoice::HashLife), &drawn(rows))
}

pub(crate) fn step(universe: &mut Universe, generations: u64) {
    universe.step(generations, &Interrupt::new()).unwrap();
}

pub(crate) fn soup(rule: &Rule, area: Rect, seed: u64) -> Cells {
    let states = rule.states();
    let share = |state| if state == 1 { 0.35 } else { 0.35 / (states - 2) as f64 };
    Cells::random(area, &Vec::from_iter((1..states).map(|state| (state as State, share(state)))), seed)
}

fn steppable(rules: impl Strategy<Value = Rule>) -> impl Strategy<Value = Rule> {
    rules.prop_filter("HashLife cannot step it", supports)
}

fn area() -> impl Strategy<Value = Rect> {
    (-40i64..40, -40i64..40, 1..20u64, 1..20u64).prop_map(|(x, y, width, height)| Rect::new(x, y, width, height))
}

#[derive(Clone, Debug)]
enum Action {
    Step(u64),
    Set(Point, State),
    Paste(Rect, u64),
    Clear(Rect),
    /// Loads the world's own pattern, moved.
    Move(Point),
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let action = prop_oneof![
        4 => (0..14u64).prop_map(Action::Step),
        1 => (area(), any::<State>()).prop_map(|(area, state)| Action::Set(area.origin(), state)),
        1 => (area(), any::<u64>()).prop_map(|(area, seed)| Action::Paste(area, seed)),
        1 => area().prop_map(|area| Action::Clear(area.grown(10))),
        1 => area().prop_map(|area| Action::Move(area.origin())),
    ];
    (area(), any::<u64>(), vec(action, 5))
        .prop_map(|(area, seed, rest)| [vec![Action::Paste(area, seed)], rest].concat())
}

/// Does the same to plain cells and to the universes.
fn apply(rule: &Rule, action: &Action, cells: &mut Cells, universes: &mut [Universe]) {
    let mut each = |act: &dyn Fn(&mut Universe)| universes.iter_mut().for_each(act);
    match *action {
        Action::Step(generations) => {
            each(&|universe| step(universe, generations));
            for left in (0..generations).rev() {
                let next = reference::step(rule, &Topology::UNBOUNDED, cells, Dice::new(0, 0));
                if left == 0 {
                    each(&|universe| assert_eq!(universe.is_still(), next == *cells));
                }
                *cells = next;
            }
        }
        Action::Set(at, state) => {
            let state = (usize::from(state) % rule.states()) as State;
            each(&|universe| assert!(universe.set(at, state) && universe.get(at) == state));
            cells.set(at, state);
        }
        Action::Paste(area, seed) => {
            each(&|universe| assert_eq!(universe.paste(&soup(rule, area, seed)), Ok(0)));
            cells.paste(&soup(rule, area, seed));
        }
        Action::Clear(area) => {
            each(&|universe| universe.clear(area));
            area.points().for_each(|at| cells.set(at, 0));
        }
        Action::Move(by) => {
            each(&|universe| {
                let mut pattern = universe.pattern();
                pattern.translate(by);
                assert_eq!(universe.load(&pattern), Ok(0));
            });
            cells.translate(by);
        }
    }
}

fn check(rule: &Rule, actions: &[Action]) {
    let on = |backend| EngineOptions { backend: Some(backend), ..options(EngineChoice::HashLife) };
    let mut cells = Cells::new();
    let mut universes =
        Vec::from_iter(Backend::available().into_iter().map(|backend| universe(rule, on(backend), &cells)));
    for action in actions {
        apply(rule, action, &mut cells, &mut universes);
        for universe in &universes {
            assert_eq!(universe.copy(Rect::EVERYWHERE).unwrap(), cells, "after {action:?}");
        }
    }
    let (universe, part) = (&universes[0], Rect::new(-21, -13, 45, 37));
    assert_eq!(universe.engine(), EngineChoice::HashLife);
    assert_eq!(universe.population(), cells.population().into());
    assert_eq!(universe.state_counts(), cells.state_counts()[..rule.states()]);
    assert_eq!(universe.bounds(), cells.bounds());
    assert_eq!(universe.copy(part).unwrap(), cells.cropped(part));
    assert!(part.points().all(|at| universe.get(at) == cells.get(at)));
    for viewport in (0..10).map(|shrink| Viewport::covering(part, shrink)) {
        assert_eq!(universe.render(viewport), cells.render(viewport));
    }
}

fn check_border(rule: &Rule, World { topology, mut cells, edits, .. }: World, steps: &[u64]) {
    let mut universe = Universe::new(Arc::new(rule.clone()), topology, options(EngineChoice::HashLife)).unwrap();
    // The world is given more than it can hold.
    let beyond = soup(rule, Rect::centred(140, 140), 1);
    let beyond = beyond.iter().filter(|&(at, _)| !topology.extent().contains(at));
    universe.paste(&cells.iter().chain(beyond).collect()).unwrap();
    for (number, &generations) in steps.iter().enumerate() {
        if let Some(&(_, at, state)) = edits.get(number) {
            universe.set(at, state);
            cells.set(at, state);
        }
        step(&mut universe, generations);
        let next = |cells: &Cells| reference::step(rule, &topology, cells, Dice::new(0, 0));
        let before = (1..generations).fold(cells, |cells, _| next(&cells));
        cells = next(&before);
        assert_eq!((universe.engine(), universe.population()), (EngineChoice::HashLife, cells.population().into()));
        assert_eq!((universe.is_still(), &universe.copy(Rect::EVERYWHERE).unwrap()), (cells == before, &cells));
    }
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn every_border_matches_the_reference(
        (rule, world) in testing::in_world(prop_oneof![Just(Rule::conway()), steppable(testing::tree())]),
        steps in vec(1..20u64, 3),
    ) {
        check_border(&rule, world, &steps);
    }
}

/// Wires that lie still until a signal comes, among cells that never change.
#[test]
fn still_squares_wake_when_a_signal_reaches_them() {
    let heads = Condition::Count { of: StateSet::from_iter([1]), is: ValueSet::from_iter([1..=2]) };
    let always = |to| vec![Clause { when: Condition::ALWAYS, to }];
    for states in [5, 40] {
        let mut clauses = vec![Vec::new(), always(2), always(3), vec![Clause { when: heads.clone(), to: 1 }]];
        clauses.resize(states, Vec::new());
        let rule = Rule::from_clauses(Neighbourhood::moore(1).unwrap(), clauses).unwrap();
        let mut cells = Cells::random(Rect::centred(300, 200), &[(3, 0.3), (states as State - 1, 0.2)], 1);
        Rect::new(-150, 6, 300, 3).points().for_each(|at| cells.set(at, if at.y == 7 { 3 } else { 0 }));
        cells.set(Point::new(-150, 7), 1);
        let mut tiles = universe(&rule, options(EngineChoice::Tiles), &cells);
        let mut trees = [2 << 20, 2000 << 20]
            .map(|memory| universe(&rule, EngineOptions { memory, ..options(EngineChoice::HashLife) }, &cells));
        for generations in [100, 37, 128] {
            step(&mut tiles, generations);
            for tree in &mut trees {
                step(tree, generations);
                assert_eq!(tree.pattern(), tiles.pattern());
            }
        }
        assert!(tiles.copy(Rect::new(100, -100, 50, 200)).unwrap().iter().any(|(_, state)| state == 1));
    }
}

#[test]
fn long_leaps_in_bounded_worlds_match_tiles() {
    let tubes =
        [(None, Some(301)), (Some(256), None)].map(|(width, height)| Topology::new(width, height, Border::Loop));
    let finite =
        testing::BORDERS.map(|border| Topology::bounded(301, if border == Border::Sphere { 301 } else { 270 }, border));
    for topology in tubes.into_iter().chain(finite).map(Result::unwrap) {
        let [tree, tiles] = [EngineChoice::HashLife, EngineChoice::Tiles].map(|engine| {
            let mut universe = Universe::new(Arc::new(Rule::conway()), topology, options(engine)).unwrap();
            universe.paste(&drawn(R_PENTOMINO)).unwrap();
            step(&mut universe, 2500);
            universe.pattern()
        });
        assert_eq!(tree, tiles, "{topology:?}");
    }
}

#[test]
fn a_glider_in_a_tube_stops_at_the_limit_of_coordinates() {
    let tube = Topology::new(None, Some(64), Border::Loop).unwrap();
    let (mut cells, options) = (drawn(GLIDER), options(EngineChoice::HashLife));
    cells.translate(Point::new(MAX_COORDINATE - 100, 0));
    let mut universe = Universe::new(Arc::new(Rule::conway()), tube, options).unwrap();
    universe.paste(&cells).unwrap();
    assert_eq!(universe.step(1000, &Interrupt::new()), Err(WorldError::Coordinates));
    assert_eq!((universe.population(), universe.bounds().unwrap().right()), (5, MAX_COORDINATE));
}

proptest! {
    #![proptest_config(config(32))]

    #[test]
    fn conway_matches_the_reference(actions in actions()) {
        check(&Rule::conway(), &actions);
    }

    #[test]
    fn totalistic_rules_match_the_reference(rule in steppable(testing::totalistic()), actions in actions()) {
        check(&rule, &actions);
    }

    #[test]
    fn arrangement_rules_match_the_reference(rule in steppable(testing::arrangement()), actions in actions()) {
        check(&rule, &actions);
    }

    #[test]
    fn trees_match_the_reference(rule in steppable(testing::tree()), actions in actions()) {
        check(&rule, &actions);
    }

    #[test]
    fn clauses_match_the_reference(rule in steppable(testing::clauses(1..=1)), actions in actions()) {
        check(&rule, &actions);
    }
}

proptest! {
    #![proptest_config(config(8))]

    #[test]
    fn long_steps_in_little_memory_match_tiles(decays: bool, seed: u64, steps in vec(100..400u64, 3)) {
        let conway = crate::rule::LifeTable::conway();
        let moore = Neighbourhood::moore(1).unwrap();
        let rule = Rule::from_windows(2 + usize::from(decays), moore, |window| conway.lives(window)).unwrap();
        let cells = soup(&rule, Rect::centred(100, 100), seed);
        let memory = 400 << 10;
        let mut tree = universe(&rule, EngineOptions { memory, ..options(EngineChoice::HashLife) }, &cells);
        let mut tiles = universe(&rule, options(EngineChoice::Tiles), &cells);
        let mut roomy = universe(&rule, options(EngineChoice::HashLife), &cells);
        step(&mut roomy, steps.iter().sum());
        prop_assume!(roomy.memory() > memory, "nothing would be collected");
        for generations in steps {
            step(&mut tree, generations);
            step(&mut tiles, generations);
            prop_assert!(tree.memory() <= memory);
            prop_assert_eq!(tree.pattern(), tiles.pattern());
        }
    }

    #[test]
    fn steps_that_are_cut_short_resume_exactly(seed: u64, ration in 1..300_000u64) {
        let rule = Arc::new(Rule::conway());
        let cells = soup(&rule, Rect::centred(80, 80), seed);
        let mut tree = empty(&rule, Topology::UNBOUNDED, EngineOptions { memory: 1 << 20, ..EngineOptions::default() });
        tree.paste(&cells).unwrap();
        let mut tiles = universe(&rule, options(EngineChoice::Tiles), &cells);
        let (mut clock, mut calls) = (Clock { seed, generation: 0 }, 0);
        while clock.generation < 777 {
            calls += 1;
            tree.advance_within(&mut clock, 777, &Interrupt::new(), Ration { work: ration * calls, leap_work: ration }).unwrap();
            let behind = clock.generation - tiles.generation();
            step(&mut tiles, behind);
            prop_assert_eq!(tree.pattern(), tiles.pattern());
        }
        prop_assert!(calls > 1);
    }
}

#[test]
fn a_rule_too_wide_for_a_tree_is_asked_about_each_cell() {
    let weights = Rect::centred(3, 3).points().zip(1..).map(|(at, weight)| (at.x as i32, at.y as i32, weight * weight));
    let when = Condition::All(vec![
        Condition::Sum(ValueSet::from_iter([300..=9000])),
        Condition::Highest(StateSet::from_iter(90..=255)),
    ]);
    let clauses = (0..=255u8).map(|state| vec![Clause { when: when.clone(), to: state.wrapping_add(97) }]);
    let rule = Rule::from_clauses(Neighbourhood::custom(weights).unwrap(), clauses.collect()).unwrap();
    check(&rule, &[Action::Paste(Rect::centred(12, 12), 1), Action::Step(7)]);
}

/// The length of each leap, where `goal` is given the generation and says where the step now ends.
fn leaps(goal: impl Fn(u64) -> u64, count: usize) -> Vec<u64> {
    let mut tree = empty(&Arc::new(Rule::conway()), Topology::UNBOUNDED, EngineOptions::default());
    tree.paste(&drawn(GLIDER)).unwrap();
    let mut clock = Clock { seed: 0, generation: 0 };
    // The ration is spent with one leap, and is not looked at in the middle of so short a one.
    let leap = |_| {
        let start = clock.generation;
        while clock.generation == start {
            let ration = Ration { work: 1, leap_work: u64::MAX - 1 };
            tree.advance_within(&mut clock, goal(start), &Interrupt::new(), ration).unwrap();
        }
        clock.generation - start
    };
    (0..count).map(leap).collect()
}

#[test]
fn a_step_ends_with_its_longest_leap() {
    assert_eq!(leaps(|_| 128, 5), [8, 8, 16, 32, 64]);
    assert_eq!(leaps(|_| 67, 5), [3, 8, 8, 16, 32]);
}

#[test]
fn leaps_grow_while_the_goal_moves_on() {
    assert_eq!(leaps(|start| start + 1001, 5), [1, 8, 16, 32, 64]);
    assert_eq!(leaps(|start| start + 1008, 5), [8, 16, 16, 32, 64]);
}

#[test]
fn a_still_life_across_a_looping_edge_does_not_count_as_changing() {
    let torus = Topology::bounded(256, 256, Border::Loop).unwrap();
    let mut tree = empty(&Arc::new(Rule::conway()), torus, EngineOptions::default());
    Rect::new(127, 127, 2, 2).points().for_each(|at| tree.set(torus.resolve(at).unwrap(), 1));
    assert_eq!(tree.changing_blocks(&Interrupt::new()), Some(0));
    tree.set(Point::new(30, 30), 1);
    assert_eq!(tree.changing_blocks(&Interrupt::new()), Some(1));
}

#[test]
fn the_far_future_is_exact() {
    let mut universe = conway(R_PENTOMINO);
    step(&mut universe, (1 << 50) + 1103);
    assert_eq!((universe.generation(), universe.population()), ((1 << 50) + 1103, 116));

    let mut universe = conway(GLIDER);
    step(&mut universe, 4 * 123_456_789_012_345_677);
    let mut moved = drawn(GLIDER);
    moved.translate(Point::new(123_456_789_012_345_677, 123_456_789_012_345_677));
    assert_eq!(universe.pattern(), moved.into());
}

#[test]
fn a_glider_stops_at_the_limit_of_coordinates() {
    let mut universe = conway(GLIDER);
    assert_eq!(universe.step(u64::MAX, &Interrupt::new()), Err(WorldError::Coordinates));
    assert_eq!(universe.generation(), 4 * (MAX_COORDINATE as u64 - 3));
    assert_eq!(universe.bounds(), Some(Rect::new(MAX_COORDINATE - 3, MAX_COORDINATE - 3, 3, 3)));
}

#[test]
fn a_blinker_stops_at_the_limit_of_generations() {
    let mut universe = conway("ooo");
    step(&mut universe, u64::MAX);
    assert_eq!(universe.bounds(), Some(Rect::new(1, -1, 1, 3)));
    assert_eq!(universe.step(1, &Interrupt::new()), Err(WorldError::Generations));
}

#[test]
fn another_thread_interrupts_an_endless_step() {
    let rule = Rule::from_windows(2, Neighbourhood::moore(1).unwrap(), |window| window.count_ones() == 2).unwrap();
    let cells = soup(&rule, Rect::centred(30, 30), 1);
    let mut tree = universe(&rule, options(EngineChoice::HashLife), &cells);
    let interrupt = Interrupt::new();
    std::thread::scope(|scope| {
        scope.spawn(|| tree.step(1 << 40, &interrupt).unwrap());
        while interrupt.reached() < 100 {
            std::thread::yield_now();
        }
        interrupt.raise();
    });
    let mut tiles = universe(&rule, options(EngineChoice::Tiles), &cells);
    step(&mut tiles, tree.generation());
    assert_eq!(tree.pattern(), tiles.pattern());
}

#[test]
fn a_world_that_outgrows_its_memory_stops_whole() {
    let rule = Rule::from_windows(2, Neighbourhood::moore(1).unwrap(), |window| window.count_ones() == 2).unwrap();
    let (cells, budget) = (soup(&rule, Rect::centred(30, 30), 1), 100 << 10);
    let mut tree = universe(&rule, EngineOptions { memory: budget, ..options(EngineChoice::HashLife) }, &cells);
    assert_eq!(tree.step(1 << 40, &Interrupt::new()), Err(WorldError::Memory { budget }));
    assert_eq!(tree.paste(&soup(&rule, Rect::centred(1000, 1000), 2)), Err(WorldError::Memory { budget }));
    let mut tiles = universe(&rule, options(EngineChoice::Tiles), &cells);
    step(&mut tiles, tree.generation());
    assert!(tree.generation() > 20);
    assert_eq!(tree.pattern(), tiles.pattern());
}

/// A blinker in every 8×8 square of one that is 2^40 cells wide.
fn blinkers() -> Pattern {
    let mut builder = QuadtreeBuilder::default();
    let leaf = builder.add(Node::Leaf(std::array::from_fn(|index| State::from((18..21).contains(&index)))));
    let root = (3..40).fold(leaf, |id, _| builder.add(Node::Branch([id; 4])));
    Pattern::Tree(builder.finish(root, 40, Point::new(-1001, 7)))
}

#[test]
fn a_huge_tree_runs_and_is_edited_without_being_expanded() {
    for engine in [EngineChoice::Auto, EngineChoice::HashLife] {
        let mut universe = universe(&Rule::conway(), options(engine), &Cells::new());
        assert_eq!(universe.load(&blinkers()), Ok(0));
        step(&mut universe, 1_000_000);
        assert_eq!(universe.pattern(), blinkers());
        assert_eq!(universe.render(Viewport::covering(Rect::new(1 << 30, 1 << 30, 1, 1), 20)).density(0), 3.0 / 64.0);
        assert!(matches!(universe.copy(Rect::EVERYWHERE), Err(WorldError::Memory { .. })));
        universe.clear(Rect::new(-1001 + 8, 7, 1 << 50, 1 << 50));
        assert_eq!(universe.population(), 3 << 37);
    }
}

#[test]
fn tiles_refuse_a_huge_tree_unless_the_world_crops_it() {
    let mut endless = universe(&Rule::conway(), options(EngineChoice::Tiles), &drawn(GLIDER));
    assert!(matches!(endless.load(&blinkers()), Err(WorldError::Memory { .. })));
    assert_eq!(endless.population(), 5);

    let torus = Topology::bounded(64, 46, Border::Loop).unwrap();
    for engine in [EngineChoice::Tiles, EngineChoice::HashLife] {
        let mut bounded = Universe::new(Arc::new(Rule::conway()), torus, options(engine)).unwrap();
        assert_eq!(bounded.load(&blinkers()), Ok((3 << 74) - 48));
        assert_eq!(bounded.engine(), engine);
    }
}

#[test]
fn edges_that_are_too_long_for_the_budget_are_refused() {
    let (mut builder, budget) = (QuadtreeBuilder::default(), 1 << 20);
    let leaf = builder.add(Node::Leaf([1; 64]));
    let root = (3..31).fold(leaf, |id, _| builder.add(Node::Branch([id; 4])));
    let full = Pattern::Tree(builder.finish(root, 31, Point::new(-1 << 30, -1 << 30)));
    let sphere = Topology::bounded(1 << 30, 1 << 30, Border::Sphere).unwrap();
    let options = EngineOptions { memory: budget, ..options(EngineChoice::HashLife) };
    let mut universe = Universe::new(Arc::new(Rule::conway()), sphere, options).unwrap();
    universe.load(&full).unwrap();
    assert_eq!(universe.step(1, &Interrupt::new()), Err(WorldError::Memory { budget }));
    assert!(universe.population() == 1 << 60 && universe.memory() <= budget);
}
