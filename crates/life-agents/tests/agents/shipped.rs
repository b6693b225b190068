//! The species in `agents/` do what the manual says.

use life_core::{Point, Topology};

use crate::world::{World, species};

const SHEEP: &str = include_str!("../../../../agents/sheep.ron");
const WOLF: &str = include_str!("../../../../agents/wolf.ron");
const TIGER: &str = include_str!("../../../../agents/tiger.ron");
const ANT: &str = include_str!("../../../../agents/ant.ron");

#[test]
fn none_has_a_warning() {
    for text in [SHEEP, WOLF, TIGER, ANT] {
        assert_eq!(species(text).warnings().first().map(ToString::to_string), None);
    }
}

#[test]
fn the_ant_builds_its_highway_near_step_10_000() {
    let mut world = World::inert(Topology::UNBOUNDED, 1, &[ANT]);
    let ant = world.place(0, 0, 0);
    let step = |_| {
        world.agents.step(&mut world.cells);
        world.agent(ant).at
    };
    let path: Vec<Point> = (0..12_000).map(step).collect();
    let settles = |period: usize| {
        let drift = path[path.len() - 1] - path[path.len() - 1 - period];
        (path.windows(period + 1).rposition(|lap| lap[period] - lap[0] != drift).unwrap() + 1, drift)
    };
    let period = (1..500).find(|&period| settles(period).0 < 11_000);
    assert_eq!(period, Some(104));
    assert_eq!(settles(104), (9975, Point::new(-2, 2)));
}
