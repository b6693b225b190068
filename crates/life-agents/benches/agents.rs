//! The cost of an agent's step, from a classroom's field to a million agents: `cargo bench -p life-agents`.

use std::error::Error;
use std::time::{Duration, Instant};

use life_agents::{Population, Species};
use life_core::{Border, Cells, EngineOptions, Interrupt, Rect, Topology, Universe};
use life_rules::Compiled;
use life_source::Source;

const MEADOW: &str = include_str!("../../../rules/meadow.ron");
const SHEEP: &str = include_str!("../../../agents/sheep.ron");
const WOLF: &str = include_str!("../../../agents/wolf.ron");

const REPEATS: usize = 3;

struct Workload {
    side: u32,
    sheep: usize,
    wolves: usize,
    generations: u64,
}

const WORKLOADS: [Workload; 3] = [
    Workload { side: 100, sheep: 1000, wolves: 500, generations: 2000 },
    Workload { side: 2048, sheep: 80_000, wolves: 20_000, generations: 10 },
    Workload { side: 2048, sheep: 800_000, wolves: 200_000, generations: 10 },
];

#[derive(Default)]
struct Timing {
    agent_steps: usize,
    agents: Duration,
    cells: Duration,
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("world        agents at start  agent steps  ns a step: agents  with cells");
    for workload in &WORKLOADS {
        let timings = (0..REPEATS).map(|_| run(workload)).collect::<Result<Vec<_>, _>>()?;
        let best = timings.into_iter().min_by_key(|timing| timing.agents + timing.cells).unwrap_or_default();
        let each = |time: Duration| time.as_nanos() as f64 / best.agent_steps as f64;
        println!(
            "{:<12} {:>15} {:>12} {:>18.1} {:>11.1}",
            format!("{0}x{0}", workload.side),
            workload.sheep + workload.wolves,
            best.agent_steps,
            each(best.agents),
            each(best.agents + best.cells),
        );
    }
    Ok(())
}

fn run(&Workload { side, sheep, wolves, generations }: &Workload) -> Result<Timing, Box<dyn Error>> {
    let meadow = Compiled::from_source(&Source::new("meadow.ron", MEADOW))?;
    let mut options = EngineOptions::default();
    options.threads = 1;
    let mut universe = Universe::new(meadow.rule().clone(), Topology::bounded(side, side, Border::Loop)?, options)?;
    universe.paste(&Cells::random(universe.topology().extent(), &[(1, 0.5)], 0))?;
    let mut population = Population::new();
    population.set_states(&["bare", "grass"]);
    for (text, count) in [(SHEEP, sheep), (WOLF, wolves)] {
        let species = population.add_species(Species::parse(&Source::new("species.ron", text))?)?;
        population.scatter(species, count, Rect::EVERYWHERE, &universe)?;
    }
    let (mut timing, interrupt) = (Timing::default(), Interrupt::new());
    for _ in 0..generations {
        let start = Instant::now();
        timing.agent_steps += population.step(&mut universe).acted;
        let middle = Instant::now();
        universe.step(1, &interrupt)?;
        timing.agents += middle - start;
        timing.cells += middle.elapsed();
    }
    Ok(timing)
}
