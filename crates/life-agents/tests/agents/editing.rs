//! Changing a population between generations.

use life_agents::{MAX_AGENTS, MAX_SPECIES, PopulationError};
use life_core::{Point, Rect, Topology};

use crate::world::{World, cell, species, torus};

const PLAIN: &str = r#"(name: "a")"#;

#[test]
fn a_reload_keeps_agents_and_changes_what_they_do() {
    let mut world = World::inert(torus(20), 1, &[PLAIN]);
    world.scatter(0, 10, Rect::EVERYWHERE);
    world.run(3);
    let before: Vec<_> = world.agents.iter().collect();
    world.agents.replace_species(0, species(r#"(name: "b", max_energy: 5, step_energy: 2, behaviours: [])"#)).unwrap();
    assert_eq!(world.agents.iter().collect::<Vec<_>>(), before);
    world.run(1);
    assert!(world.agents.iter().map(|now| (now.at, now.energy)).eq(before.iter().map(|then| (then.at, 15.0))));
    assert_eq!((world.agents.index_of("a"), world.agents.index_of("B")), (None, Some(0)));
}

#[test]
fn hunters_follow_species_that_come_and_go() {
    let mut world = World::inert(torus(9), 1, &[PLAIN, r#"(name: "hunter", hunts: ["prey"])"#]);
    let prey = world.agents.add_species(species(r#"(name: "prey")"#)).unwrap();
    world.place(prey, 0, 0);
    world.place(1, 1, 0);
    world.agents.remove_species(0);
    world.run(1);
    assert_eq!((world.agents.count(0), world.agents.count(1)), (1, 0));
}

#[test]
fn a_clone_is_not_touched_by_what_follows() {
    let mut world = World::inert(torus(9), 1, &[PLAIN]);
    world.scatter(0, 10, Rect::EVERYWHERE);
    let (checkpoint, saved) = (world.agents.clone(), world.agents.save());
    world.run(2);
    assert_eq!(checkpoint.save(), saved);
    assert_ne!(world.agents.save(), saved);
}

#[test]
fn removal_spares_the_rest_and_ids_are_not_reused() {
    let mut world = World::inert(Topology::UNBOUNDED, 1, &[PLAIN]);
    let ids = [0, 1, 2, 50].map(|x| world.place(0, x, 0));
    assert_eq!(world.agents.bounds(), Some(Rect::new(0, 0, 51, 1)));
    assert_eq!((world.agents.remove(ids[0]), world.agents.remove(ids[0])), (true, false));
    let removed = world.agents.remove_where(|agent| cell(2, 0).contains(agent.at));
    assert_eq!((removed, world.agents.confine(torus(9))), (1, 1));
    assert_eq!(world.agents.iter().map(|agent| agent.id).collect::<Vec<_>>(), [ids[1]]);
    world.agents.clear();
    assert_eq!((world.place(0, 0, 0), world.agents.len()), (4, 1));
}

#[test]
fn limits_are_refused_by_name() {
    let World { cells, mut agents } = World::inert(torus(9), 1, &[PLAIN, r#"(name: "b")"#]);
    assert_eq!(agents.place(0, Point::new(5, 0), &cells), Err(PopulationError::OutsideWorld));
    assert_eq!(agents.scatter(0, MAX_AGENTS + 1, Rect::EVERYWHERE, &cells), Err(PopulationError::TooManyAgents));
    assert_eq!(agents.replace_species(1, species(PLAIN)), Err(PopulationError::NameTaken("a".into())));
    let mut add = |index| agents.add_species(species(&format!("(name: \"s{index}\", hunts: [\"s63\"])")));
    (2..MAX_SPECIES).for_each(|index| assert_eq!(add(index), Ok(index)));
    assert_eq!(add(MAX_SPECIES), Err(PopulationError::TooManySpecies));
}
