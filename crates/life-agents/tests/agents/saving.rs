//! Saved agents resume exactly, in this release and every later one.

use life_agents::{Heading, SavedAgent, SavedPopulation};
use life_core::{Cells, Rect, Topology};

use crate::world::{World, closed, torus};

const FROZEN: [&str; 3] = [
    include_str!("../fixtures/v1-grazer.ron"),
    include_str!("../fixtures/v1-hunter.json"),
    include_str!("../fixtures/v1-sower.ron"),
];

fn start(topology: Topology) -> World {
    let (mut world, area) = (World::inert(topology, 42, &FROZEN), Rect::centred(40, 40));
    world.cells.paste(&Cells::random(area, &[(1, 0.5), (2, 0.05)], 42)).unwrap();
    [(0, 150), (1, 40), (2, 4)].into_iter().for_each(|(species, count)| world.scatter(species, count, area));
    world
}

#[test]
fn a_restored_population_has_the_same_future() {
    let mut straight = start(torus(40));
    straight.run(20);
    let mut resumed = World::inert(torus(40), 42, &FROZEN);
    resumed.cells.load(&straight.cells.pattern()).unwrap();
    resumed.cells.set_generation(20);
    let text = serde_json::to_string(&straight.agents.save()).unwrap();
    resumed.agents.restore(&serde_json::from_str(&text).unwrap(), torus(40)).unwrap();
    straight.run(20);
    resumed.run(20);
    assert!(straight.agents.len() > 50);
    assert_eq!(resumed.agents.save(), straight.agents.save());
    assert_eq!(resumed.cells.copy(Rect::EVERYWHERE), straight.cells.copy(Rect::EVERYWHERE));
}

#[test]
fn version_1_species_reach_their_pinned_results() {
    let outcome = |topology| {
        let mut world = start(topology);
        world.run(100);
        let text = serde_json::to_string(&world.agents.save()).unwrap();
        let checksum = text.bytes().fold(0_u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
        ([0, 1, 2].map(|species| world.agents.count(species)), world.cells.population(), checksum)
    };
    let pinned = [([12, 3, 4], 70, 3327849871), ([66, 6, 4], 92, 2530092003), ([29, 2, 4], 151, 779920868)];
    assert_eq!([torus(40), closed(40), Topology::UNBOUNDED].map(outcome), pinned);
}

#[test]
fn damaged_agents_are_refused_and_nothing_changes() {
    let mut world = start(torus(40));
    let good = world.agents.save();
    let mut refusal = |damage: fn(&mut SavedPopulation)| {
        let mut saved = good.clone();
        damage(&mut saved);
        world.agents.restore(&saved, torus(40)).unwrap_err().to_string()
    };
    assert_eq!(refusal(|saved| saved.herds[0].agents[3].1 = i64::MIN), "agent 3 is outside the world");
    assert_eq!(refusal(|saved| saved.next_id = 0), "agent 0 needs an id below `next_id`");
    assert_eq!(
        refusal(|saved| saved.herds[1].agents[0] = SavedAgent(7, 0, 0, 1.0, 0, Heading::N, 0)),
        "agent 7 is listed twice"
    );
    assert!(refusal(|saved| saved.herds[0].agents[0].3 = f32::NAN).contains("energy"));
    assert!(refusal(|saved| saved.next_id = u64::MAX).contains("limit of ids"));
    assert!(refusal(|saved| saved.herds[2].species = "yeti".into()).contains("\"yeti\""));
    assert_eq!(world.agents.save(), good);
}
