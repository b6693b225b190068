//! What the engines promise of any formula: whole generations, limits, memory, and the edges of meanings.

use life_core::{Kernel, Viewport, WorldError};
use life_expr::Cause;

use super::*;

fn world(text: &str, topology: Topology) -> Result<Universe, WorldError> {
    let mut universe = Universe::new(compile(text).rule().clone(), topology, EngineOptions::default())?;
    universe.start().map(|()| universe)
}

fn closed(width: u32, height: u32) -> Topology {
    Topology::bounded(width, height, Border::Closed).unwrap()
}

#[track_caller]
fn cause<T>(outcome: Result<T, WorldError>) -> Cause {
    match outcome.err() {
        Some(WorldError::Fault(fault)) => fault.cause,
        other => panic!("{other:?} is no fault"),
    }
}

const THREE_PASSES: &str = r#"(
  states: 3, fields: {"u": (start: "random(0, 1)", next: "mean(u)")},
  start: (state: "random_int(0, 2)"),
  passes: [OneByOne("swap(pick(neighbours))"), Blocks([(from: ["A?", "??"], to: ["AA", "??"])])],
  letters: {"A": [1]},
)"#;

#[test]
fn a_generation_that_is_interrupted_anywhere_leaves_no_trace() {
    let expected = stepped(world(THREE_PASSES, torus(16)).unwrap(), 1).freeze();
    let mut universe = world(THREE_PASSES, torus(16)).unwrap();
    let (before, mut budget) = (universe.freeze(), 0);
    while universe.generation() == 0 {
        assert!(universe.holds(&before), "with a budget of {budget}");
        budget += 97;
        universe.step(1, &Interrupt::with_budget(budget)).unwrap();
    }
    assert!(budget > 10_000 && universe.holds(&expected));
}

#[test]
fn a_count_that_is_not_conserved_stops_the_run_before_it_changes() {
    let rule = r#"(states: ["a", "b"], conserves: ["b"], start: (state: "x == 0"),
        next: "if generation == 2 then a else at(1, 0).state")"#;
    let mut universe = world(rule, torus(6)).unwrap();
    assert_eq!(cause(universe.step(5, &Interrupt::new())), Cause::NotConserved(-6));
    assert_eq!((universe.generation(), universe.population()), (2, 6));
}

#[test]
fn too_much_work_is_refused_before_it_is_done() {
    let is_refused = |outcome| matches!(cause(outcome), Cause::TooMuchWork(_));
    let step = |text: &str, side| world(text, torus(side))?.step(1, &Interrupt::new());
    assert!(is_refused(step(r#"(fields: {"u": (start: "sum(n.x * x for n in cells)")})"#, 300)));
    assert!(is_refused(step(r#"(fields: {"u": (next: "sum(n.u * u for n in cells)")})"#, 600)));
    assert!(is_refused(step(r#"(states: 2, passes: [OneByOne("repeat 1e12 { swap(here) }")])"#, 2)));
    // Each sum is within the limit, and the generation is not.
    let sums = r#"(neighbourhood: Moore(60), fields: {"u": (next: "sum(u) + sum(u) + sum(u)")})"#;
    assert!(is_refused(step(sums, 1000)));
    // What is asked of one fixed cell is worked out once, and never when the file is read.
    let once = r#"(states: 2, let: {"all": "count(cells within 1e5)"}, next: "cell(0, 0).all == 600^2 - 1")"#;
    assert_eq!(stepped(world(once, torus(600)).unwrap(), 1).population(), 600 * 600);
}

#[test]
fn a_field_takes_8_bytes_a_cell() {
    let memory = |fields: &str| world(&format!("(fields: {{{fields}}})"), torus(2000)).unwrap().memory() as f64 / 4e6;
    let more = memory(r#""u": (next: "mean(v)"), "v": (next: "u")"#) - memory(r#""u": (next: "mean(u)")"#);
    assert!((8.0..8.1).contains(&more), "{more}");
    let huge = world(r#"(fields: {"u": ()})"#, torus(2_000_000_000));
    assert!(matches!(huge.err(), Some(WorldError::Memory { .. })));
}

#[test]
fn a_far_cell_is_read_even_if_no_margin_for_it_fits() {
    let rule = compile(r#"(states: 2, next: "at(1, 1000).state")"#);
    let mut options = EngineOptions::default();
    options.memory = 1 << 20;
    let row = Topology::bounded(10_000, 1, Border::Loop).unwrap();
    let mut universe = Universe::new(rule.rule().clone(), row, options).unwrap();
    universe.set(ORIGIN, 1);
    assert_eq!(stepped(universe, 2).bounds(), Some(Rect::new(-2, 0, 1, 1)));
}

#[test]
fn worlds_that_a_rule_cannot_run_in_are_refused() {
    let odd = Topology::bounded(5, 4, Border::Loop).unwrap();
    assert_eq!(world(THREE_PASSES, odd).err(), Some(WorldError::OddSides));
    assert!(world(THREE_PASSES, closed(5, 4)).is_ok());
    for next in ["generation % 2 == 1 and any(1)", "x == 0", "chance(0.1)", "cell(0, 0).state"] {
        let refusal = world(&format!(r#"(states: 2, next: "{next}")"#), Topology::UNBOUNDED).err();
        assert_eq!(refusal, Some(WorldError::NeedsBounds), "{next}");
    }
    for next in ["chance(0.1) and any(1)", "pick(neighbours).state", "x > 0 and any(1)"] {
        let universe = world(&format!(r#"(states: 2, next: "{next}")"#), Topology::UNBOUNDED).unwrap();
        assert_eq!(universe.rule().kernel(), Kernel::Formula);
    }
}

#[test]
fn a_world_is_still_only_if_its_fields_are_too() {
    let mut universe = world(r#"(fields: {"u": (start: "3", next: "max(u - 1, 0)")})"#, torus(4)).unwrap();
    for is_still in [false, false, false, true] {
        universe.step(1, &Interrupt::new()).unwrap();
        assert_eq!(universe.is_still(), is_still);
    }
    universe.set_field(0, ORIGIN, 1.0);
    assert!(!universe.is_still());
}

#[test]
fn all_orientations_of_a_picture_share_its_chance() {
    let rule = r#"(states: [(name: "a", symbol: '.'), (name: "b", symbol: 's')],
        passes: [Blocks([(from: ["..", ".."], to: ["s.", ".."], rotate: true, when: "chance(0.5)")])])"#;
    let blocks = stepped(world(rule, torus(200)).unwrap(), 1).population();
    assert!((4800..5200).contains(&blocks), "{blocks} of 10,000");
}

#[test]
fn the_cells_within_a_distance_are_found_from_past_a_closed_edge() {
    let rule = r#"(fields: {"u": (next: "count(at(-12, 0).cells within 100)")})"#;
    assert_eq!(stepped(world(rule, closed(8, 8)).unwrap(), 1).field_row(0, 0), [64.0; 8]);
}

#[test]
fn a_pixel_shows_the_mean_of_its_cells_that_are_in_the_world() {
    let universe = world(r#"(fields: {"u": (start: "x + 10 * y")})"#, closed(3, 3)).unwrap();
    let raster = universe.render_field(Viewport { pixels: Rect::new(-1, -1, 3, 2), shrink: 1 }, 0);
    assert_eq!(raster.field().unwrap(), [-11.0, -9.5, 0.0, 4.0, 5.5, 0.0]);
}
