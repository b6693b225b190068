//! What each part of a species does.

use life_agents::{Behaviour, Heading};
use life_core::{Border, Cells, Edges, MAX_COORDINATE, Point, Rect, Topology};

use crate::world::{World, cell, closed, torus};

const STILL: &str = r#"(name: "still", behaviours: [])"#;
const HUNTER: &str = r#"(name: "hunter", hunts: ["still"], hunt_radius: 30, behaviours: [Chase])"#;

#[test]
fn a_chase_takes_the_short_way_round() {
    let klein = Topology::bounded(20, 20, Border::Klein { twisted: Edges::Vertical, shifted: false }).unwrap();
    for (topology, prey, expected) in [
        (torus(20), (8, 3), (9, 3)),
        (torus(20), (2, 3), (9, 3)),
        (closed(20), (8, 3), (-9, 3)),
        (Topology::UNBOUNDED, (8, 3), (-9, 3)),
        (klein, (8, -4), (9, -4)),
    ] {
        let mut world = World::inert(topology, 1, &[STILL, HUNTER]);
        world.place(0, prey.0, prey.1);
        let hunter = world.place(1, -10, 3);
        world.run(1);
        assert_eq!(world.position(hunter), expected, "{topology:?}");
    }
}

#[test]
fn a_hunter_closes_on_the_nearest_prey_in_its_radius_and_eats_it() {
    let mut world = World::inert(Topology::UNBOUNDED, 1, &[STILL, HUNTER]);
    let (far, near, hunter) = (world.place(0, -28, 0), world.place(0, 3, 2), world.place(1, 0, 0));
    world.run(3);
    assert_eq!((world.position(hunter), world.agent(hunter).energy), ((3, 2), 37.0));
    assert_eq!((world.agents.get(near), world.position(far)), (None, (-28, 0)));
    world.run(1);
    assert_eq!(world.position(hunter), (3, 2), "the other is 31 steps away");
}

#[test]
fn a_catch_succeeds_with_its_chance() {
    let mut world = World::inert(torus(9), 1, &[STILL, r#"(name: "b", hunts: ["still"], catch_chance: 0.25)"#]);
    (0..2).for_each(|species| world.scatter(species, 4000, cell(0, 0)));
    world.run(1);
    assert!((2900..3100).contains(&world.agents.count(0)), "{:?}", world.agents);
}

#[test]
fn a_cannibal_never_eats_itself() {
    let mut world = World::inert(torus(1), 1, &[r#"(name: "a", hunts: ["a"])"#]);
    world.scatter(0, 1, cell(0, 0));
    world.run(5);
    assert_eq!(world.agent(0).energy, 15.0);
}

#[test]
fn a_cannibal_passes_over_itself_and_takes_another() {
    for (count, left) in [(2, 1..=1), (3, 1..=1), (40, 1..=20)] {
        for seed in 0..100 {
            let mut world = World::inert(torus(1), seed, &[r#"(name: "a", hunts: ["a"])"#]);
            world.scatter(0, count, cell(0, 0));
            world.run(1);
            assert!(left.contains(&world.agents.len()), "{} of {count} with seed {seed}", world.agents.len());
            assert!(world.agents.iter().all(|agent| agent.energy == 39.0), "a survivor went hungry with seed {seed}");
        }
    }
}

#[test]
fn the_first_behaviour_that_applies_is_done() {
    let timid =
        r#"(name: "timid", flees: ["still"], flee_radius: 1, eats: [(state: 1)], behaviours: [Flee, SeekFood])"#;
    let mut world = World::inert(torus(20), 1, &[STILL, timid]);
    world.paint(cell(1, 1), 1);
    world.place(0, 1, 0);
    let id = world.place(1, 0, 0);
    let intent = world.agents.explain(id, &world.cells).unwrap();
    assert_eq!((intent.behaviour, intent.line), (Some(Behaviour::Flee), Some(1)));
    assert_eq!(intent.target.map(|target| (target.at, target.agent)), Some((Point::new(1, 0), Some(0))));
    assert_eq!(intent.reason, "It flees still 0, 1 step away.");
    world.run(1);
    assert_eq!(world.position(id), (-1, 0));
    let reason = world.agents.explain(id, &world.cells).unwrap().reason;
    assert_eq!(reason, "No threat within 1 step that it can run from. It seeks grass, 2 steps away.");
}

#[test]
fn every_agent_does_what_it_said_it_would() {
    let species = [
        r#"(name: "a", eats: [(state: 1)], flees: ["b"], blocked_by: [2])"#,
        r#"(name: "b", hunts: ["a"], hunt_radius: 6, catch_chance: 0.1)"#,
        r#"(name: "c", turns: [(on: 0, turn: HalfLeft, write: 1), (on: 1, turn: Right)], blocked_by: [2])"#,
    ];
    for topology in [torus(16), closed(16), Topology::bounded(16, 16, Border::Sphere).unwrap(), Topology::UNBOUNDED] {
        let mut world = World::inert(topology, 7, &species);
        world.cells.paste(&Cells::random(Rect::centred(16, 16), &[(1, 0.2), (2, 0.2)], 7)).unwrap();
        (0..3).for_each(|species| world.scatter(species, 15, Rect::centred(16, 16)));
        for _ in 0..10 {
            let plan = |id| (id, world.agents.explain(id, &world.cells).unwrap().to);
            let plans: Vec<_> = world.agents.iter().map(|agent| plan(agent.id)).collect();
            world.run(1);
            assert!(world.agents.iter().all(|agent| plans.contains(&(agent.id, agent.at))), "{topology:?}");
        }
        assert!(world.agents.len() > 30);
    }
}

#[test]
fn food_becomes_its_state_and_feeds_up_to_the_maximum() {
    let diet = r#"(name: "a", max_energy: 26, behaviours: [],
        eats: [(state: "Rock", becomes: "grass", worth: 2), (state: "grass", worth: -1)])"#;
    let mut world = World::inert(torus(3), 1, &[diet]);
    world.paint(cell(0, 0), 2);
    let id = world.place(0, 0, 0);
    for expected in [(25.0, 1), (19.0, 0), (18.0, 0)] {
        world.run(1);
        assert_eq!((world.agent(id).energy, world.cells.get(Point::new(0, 0))), expected);
    }
}

#[test]
fn agents_die_of_hunger_and_of_age() {
    let mut world = World::inert(torus(3), 1, &[r#"(name: "a", start_energy: 3)"#, r#"(name: "b", lifespan: 5)"#]);
    (0..2).for_each(|species| world.scatter(species, 1, cell(0, 0)));
    let mut count = || {
        world.run(1);
        world.agents.len()
    };
    assert_eq!([count(), count(), count(), count(), count()], [2, 2, 1, 1, 0]);
}

#[test]
fn a_parent_needs_age_and_energy_and_gives_its_child_half() {
    let text = r#"(name: "a", birth_chance: 1, birth_age: 2, birth_energy: 10, behaviours: [])"#;
    let mut world = World::inert(torus(9), 1, &[text]);
    world.place(0, 2, 3);
    world.run(2);
    let family: Vec<_> = world.agents.iter().map(|agent| (agent.id, agent.at, agent.energy, agent.age)).collect();
    assert_eq!(family, [(0, Point::new(2, 3), 9.0, 2), (1, Point::new(2, 3), 9.0, 0)]);
    world.run(4);
    assert_eq!(world.agents.len(), 2);
}

#[test]
fn blocking_states_fence_agents_in_and_shelter_prey() {
    let mut world = World::inert(torus(9), 1, &[STILL, r#"(name: "b", hunts: ["still"], blocked_by: ["rock"])"#]);
    world.paint(Rect::centred(5, 5), 2);
    world.paint(Rect::centred(3, 3), 0);
    world.place(0, 2, 0);
    world.scatter(1, 50, Rect::centred(5, 5));
    world.run(15);
    assert_eq!((world.agents.count(0), world.agents.within(Rect::centred(3, 3)).count()), (1, 50));
}

#[test]
fn agents_stop_at_the_limit_of_coordinates() {
    let mut world = World::inert(Topology::UNBOUNDED, 1, &[STILL, r#"(name: "b", flees: ["still"], flee_radius: 50)"#]);
    for corner in [MAX_COORDINATE - 1, -MAX_COORDINATE] {
        world.place(0, corner - corner.signum(), corner - corner.signum());
        world.scatter(1, 20, cell(corner, corner));
    }
    (0..10).for_each(|_| assert_eq!(world.agents.step(&mut world.cells).acted, 42));
    assert_eq!(world.agents.within(Rect::EVERYWHERE).count(), 42);
}

#[test]
fn a_turmite_remembers() {
    let text = r#"(name: "t", turns: [
        (on: 0, memory: 0, turn: Right, write: "rock", remember: 1),
        (on: 0, memory: 1, turn: Left, write: "grass", remember: 0),
    ])"#;
    let mut world = World::inert(Topology::UNBOUNDED, 1, &[text]);
    let id = world.place(0, 0, 0);
    world.run(3);
    assert_eq!((world.position(id), world.agent(id).heading, world.agent(id).memory), ((2, -1), Heading::E, 1));
    assert_eq!([(0, 0), (1, 0), (1, -1)].map(|(x, y)| world.cells.get(Point::new(x, y))), [2, 1, 2]);
}

#[test]
fn what_the_run_lacks_is_a_notice() {
    let text = r#"(name: "a", eats: [(state: 7), (state: "kelp"), (state: 1, becomes: 9)], flees: ["stil", "shark"], hunts: ["cod"])"#;
    let mut world = World::inert(torus(3), 1, &[STILL, text]);
    assert_eq!(world.agents.notices().count(), 0, "it has no agents yet");
    world.paint(Rect::centred(3, 3), 1);
    let id = world.place(1, 0, 0);
    world.run(2);
    assert_eq!(world.agent(id).energy, 18.0);
    assert_eq!(
        world.agents.notices().collect::<Vec<_>>(),
        [
            "a eats state 7, which this rule lacks, so that is ignored",
            "a eats state \"kelp\", which this rule lacks, so that is ignored",
            "a leaves state 9, which this rule lacks, so that is ignored",
            "a hunts cod, which this run lacks",
            "a flees stil, which this run lacks; did you mean still?",
        ]
    );
}
