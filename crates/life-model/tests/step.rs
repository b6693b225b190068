//! A generation completes, or leaves nothing changed.

use life_agents::Species;
use life_core::{Border, EngineChoice, EngineOptions, Interrupt, Rect, Topology};
use life_model::{FrozenWorld, Totals, World};
use life_rules::Compiled;
use life_source::Source;

const ANT: &str =
    r#"(name: "ant", step_energy: 0, turns: [(on: 0, turn: Right, write: 1), (on: 1, turn: Left, write: 0)])"#;
const GRAZER: &str = r#"(name: "grazer", eats: [(state: 1)], birth_chance: 0.3)"#;

fn species(text: &str) -> Species {
    Species::parse(&Source::new("species.ron", text)).unwrap()
}

fn options(engine: EngineChoice, memory: usize) -> EngineOptions {
    let mut options = EngineOptions::default();
    (options.engine, options.memory) = (engine, memory);
    options
}

fn empty(rulestring: &str, topology: Topology, options: EngineOptions) -> World {
    let frozen = FrozenWorld::new(Compiled::from_rulestring(rulestring).unwrap(), topology, 7);
    World::new(&frozen, options, &mut Vec::new()).unwrap()
}

fn assert_same(world: &World, other: &World, context: &str) {
    assert_eq!(world.generation(), other.generation(), "{context}");
    assert!(world.universe().holds(&other.universe().freeze()), "the cells differ: {context}");
    assert_eq!(world.population().save(), other.population().save(), "{context}");
}

/// The budgets run out at the first write, in the middle of the writes, and in the step of the cells.
#[test]
fn a_run_that_meets_its_budget_stops_at_a_whole_generation_and_can_go_on() {
    let plane = Topology::UNBOUNDED;
    let torus = Topology::bounded(100_000, 100_000, Border::Loop).unwrap();
    for (engine, topology) in
        [(EngineChoice::Tiles, torus), (EngineChoice::HashLife, plane), (EngineChoice::Auto, plane)]
    {
        let roomy = options(engine, 1 << 30);
        let mut start = empty("B2/S012345678", topology, roomy);
        start.scatter(species(ANT), 150, Rect::centred(90_000, 90_000)).unwrap();
        start.scatter(species(GRAZER), 100, Rect::centred(90_000, 90_000)).unwrap();
        let mut stops = Vec::new();
        for kilobytes in [8, 32, 100, 170, 180, 190, 200, 230] {
            let context = format!("{engine:?} in {kilobytes} kB");
            let Ok(mut tight) = start.fork(options(engine, kilobytes << 10)) else { continue };
            let (mut straight, mut totals) = (start.fork(roomy).unwrap(), [Totals::default(); 2]);
            if tight.step(60, &Interrupt::new(), &mut totals[0]).is_err() {
                stops.push(tight.generation());
            }
            straight.step(tight.generation(), &Interrupt::new(), &mut totals[1]).unwrap();
            assert_same(&tight, &straight, &context);
            assert_eq!(totals[0], totals[1], "{context}");

            let mut resumed = tight.fork(roomy).unwrap();
            for world in [&mut resumed, &mut straight] {
                world.step(5, &Interrupt::new(), &mut totals[0]).unwrap();
            }
            assert_same(&resumed, &straight, &context);
        }
        assert!(stops.contains(&0) && stops.iter().any(|&stop| stop > 0), "{engine:?} stopped at {stops:?}");
    }
}

#[test]
fn agents_count_against_the_budget() {
    let mut world =
        empty("B/S012345678", Topology::bounded(64, 64, Border::Loop).unwrap(), options(EngineChoice::Auto, 1 << 20));
    let area = world.topology().extent();
    let refusal = world.scatter(species(ANT), 3_000_000, area).unwrap_err();
    assert!(refusal.message().contains("memory budget of 1 MB"), "{refusal}");
    assert_eq!(world.population().species().len(), 0);

    world.scatter(species(r#"(name: "twin", birth_chance: 1, step_energy: 0)"#), 60_000, area).unwrap();
    let refusal = world.step(9, &Interrupt::new(), &mut Totals::default()).unwrap_err();
    assert!(refusal.message().contains("memory budget of 1 MB"), "{refusal}");
    assert_eq!((world.generation(), world.population().len()), (2, 240_000));
}

#[test]
fn an_interrupt_follows_generations_with_agents() {
    let mut world = empty("B3/S23", Topology::UNBOUNDED, EngineOptions::default());
    world.scatter(species(ANT), 3, Rect::centred(9, 9)).unwrap();
    let interrupt = Interrupt::new();
    world.step(17, &interrupt, &mut Totals::default()).unwrap();
    assert_eq!(interrupt.reached(), 17);
}
