//! No agent gains from its age, its species' place in the run, or a direction.

use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;

use life_core::{Rect, Topology};

use crate::world::{World, cell, closed, torus};

const STILL: &str = r#"(name: "still", behaviours: [])"#;
const HUNTER: &str = r#"(name: "hunter", hunts: ["still"], hunt_radius: 12)"#;

/// Asserts that there are `kinds` outcomes, each within four standard deviations of an equal share.
fn assert_even<T: Eq + Hash + Debug>(kinds: usize, outcomes: impl Iterator<Item = T>) {
    let mut counts = HashMap::new();
    outcomes.for_each(|outcome| *counts.entry(outcome).or_insert(0.0) += 1.0);
    assert_eq!(counts.len(), kinds, "{counts:?}");
    let share = counts.values().sum::<f64>() / kinds as f64;
    let deviation = (share * (1.0 - 1.0 / kinds as f64)).sqrt();
    assert!(counts.values().all(|count| (count - share).abs() < 4.0 * deviation), "{counts:?}");
}

#[test]
fn wandering_favours_no_direction() {
    let mut world = World::inert(torus(9), 1, &[r#"(name: "a")"#]);
    world.scatter(0, 80_000, cell(0, 0));
    world.run(1);
    assert_even(8, world.agents.iter().map(|agent| agent.at));
}

#[test]
fn wanderers_stay_evenly_spread_between_closed_edges() {
    let mut world = World::inert(closed(4), 1, &[r#"(name: "a", step_energy: 0)"#]);
    world.scatter(0, 16_000, Rect::EVERYWHERE);
    world.run(30);
    assert_even(16, world.agents.iter().map(|agent| agent.at));
}

#[test]
fn equally_near_prey_are_chased_equally_often() {
    for distance in [2, 3, 4, 11] {
        let mut world = World::inert(torus(40), 1, &[STILL, HUNTER]);
        for at in Rect::centred(3, 3).points().filter(|at| (at.x, at.y) != (0, 0)) {
            world.place(0, at.x * distance, at.y * distance);
        }
        world.scatter(1, 8000, cell(0, 0));
        world.run(1);
        assert_even(8, world.agents.iter().filter(|agent| agent.species == 1).map(|agent| agent.at));
    }
}

#[test]
fn equally_near_food_is_sought_equally_often() {
    let mut world = World::inert(torus(9), 1, &[r#"(name: "a", eats: [(state: 1)])"#]);
    world.paint(Rect::centred(3, 3), 1);
    world.paint(cell(0, 0), 0);
    world.scatter(0, 8000, cell(0, 0));
    world.run(1);
    assert_even(8, world.agents.iter().map(|agent| agent.at));
}

#[test]
fn an_obstacle_is_passed_on_either_side_equally_often() {
    let mut world = World::inert(torus(9), 1, &[STILL, r#"(name: "b", hunts: ["still"], blocked_by: ["rock"])"#]);
    world.paint(cell(1, 0), 2);
    world.place(0, 3, 0);
    world.scatter(1, 4000, cell(0, 0));
    world.run(1);
    assert_even(2, world.agents.iter().filter(|agent| agent.species == 1).map(|agent| agent.at));
}

/// The one agent that has gained energy.
fn only_fed(world: &World) -> u64 {
    let fed: Vec<u64> = world.agents.iter().filter(|agent| agent.energy > 19.0).map(|agent| agent.id).collect();
    assert_eq!(fed.len(), 1);
    fed[0]
}

#[test]
fn a_cell_is_eaten_once_by_any_of_those_on_it() {
    let grazers = [r#"(name: "a", eats: [(state: 1)])"#, r#"(name: "b", eats: [(state: 1)])"#];
    let winner = |seed| {
        let mut world = World::inert(torus(3), seed, &grazers);
        world.paint(cell(0, 0), 1);
        (0..2).for_each(|species| world.scatter(species, 2, cell(0, 0)));
        world.agents.step(&mut world.cells);
        only_fed(&world)
    };
    assert_even(4, (0..800).map(winner));
}

#[test]
fn a_prey_is_eaten_once_by_any_of_its_hunters() {
    let winner = |seed| {
        let mut world = World::inert(Topology::UNBOUNDED, seed, &[STILL, HUNTER]);
        for (species, x, y) in [(1, -1, -1), (1, 1, 0), (0, 0, 0), (1, 0, 1), (1, 0, 0)] {
            world.place(species, x, y);
        }
        world.agents.step(&mut world.cells);
        assert_eq!(world.agents.count(0), 0);
        only_fed(&world)
    };
    assert_even(4, (0..800).map(winner));
}

#[test]
fn any_prey_on_a_cell_may_be_the_one_that_escapes() {
    let species = [STILL, r#"(name: "other", behaviours: [])"#, r#"(name: "hunter", hunts: ["still", "other"])"#];
    let survivor = |seed| {
        let mut world = World::inert(torus(9), seed, &species);
        [(0, 3), (1, 1), (2, 3)].into_iter().for_each(|(species, count)| world.scatter(species, count, cell(0, 0)));
        world.agents.step(&mut world.cells);
        assert_eq!(world.agents.len(), 4);
        world.agents.iter().next().unwrap().id
    };
    assert_even(4, (0..800).map(survivor));
}

#[test]
fn of_two_that_hunt_each_other_either_may_win_but_never_both() {
    let winner = |seed| {
        let mut world = World::inert(torus(9), seed, &[r#"(name: "a", hunts: ["b"])"#, r#"(name: "b", hunts: ["a"])"#]);
        (0..2).for_each(|species| world.scatter(species, 1, cell(species as i64, 0)));
        world.agents.step(&mut world.cells);
        assert_eq!(world.agents.len(), 1);
        only_fed(&world)
    };
    assert_even(2, (0..400).map(winner));
}

#[test]
fn a_death_skips_no_other_turn() {
    let mut world = World::inert(Topology::UNBOUNDED, 1, &[r#"(name: "a", lifespan: 2)"#]);
    world.scatter(0, 100, cell(0, 0));
    let mut saved = world.agents.save();
    saved.herds[0].agents.iter_mut().filter(|agent| agent.0 % 3 != 0).for_each(|agent| agent.4 = 1);
    world.agents.restore(&saved, Topology::UNBOUNDED).unwrap();
    assert_eq!(world.agents.step(&mut world.cells).acted, 100);
    assert_eq!(world.agents.len(), 34);
    for agent in world.agents.iter() {
        assert_eq!((agent.id % 3, agent.age, agent.energy, agent.at.x.abs().max(agent.at.y.abs())), (0, 1, 19.0, 1));
    }
}
