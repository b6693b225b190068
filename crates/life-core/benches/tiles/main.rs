//! The speed of the tile engine: each kernel beside the naive reference, Conway's beside the processor's limit, and world size.
//!
//! `cargo bench -p life-core --bench tiles [-- kernels|limit|scaling]`

mod limit;
mod rules;

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use life_core::{
    Backend, Border, Cells, Dice, EngineChoice, EngineOptions, Interrupt, Rule, State, Topology, Universe, reference,
};

const REPEATS: usize = 3;

struct Soup {
    rule: Arc<Rule>,
    topology: Topology,
    cells: Cells,
}

impl Soup {
    /// A torus on which every state is equally common.
    fn new(rule: Rule, side: u32) -> Self {
        let topology = Topology::bounded(side, side, Border::Loop).unwrap();
        let shares: Vec<_> = (1..rule.states()).map(|state| (state as State, 1.0 / rule.states() as f64)).collect();
        Self { cells: Cells::random(topology.extent(), &shares, 1), rule: Arc::new(rule), topology }
    }

    /// The seconds of the best of a few runs, and the bytes that the engine holds.
    fn run(&self, generations: u64, backend: Option<Backend>) -> (f64, usize) {
        let mut options = EngineOptions::default();
        (options.engine, options.threads, options.backend) = (EngineChoice::Tiles, 1, backend);
        let mut universe = Universe::new(self.rule.clone(), self.topology, options).unwrap();
        let pattern = self.cells.clone().into();
        let once = |_| {
            universe.load(&pattern).unwrap();
            seconds(|| universe.step(generations, &Interrupt::new()).unwrap())
        };
        ((0..REPEATS).map(once).fold(f64::MAX, f64::min), universe.memory())
    }

    fn cell_count(&self) -> f64 {
        self.topology.extent().area() as f64
    }
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// Runs are short enough that no tile of a soup has gone to sleep.
fn kernels() {
    const GENERATIONS: u64 = 50;
    println!("Cell updates a second on one thread, 1024x1024 torus (times the naive reference)");
    for (name, rule) in [
        ("Conway", Rule::conway()),
        ("Day & Night", rules::generations(&[3, 6, 7, 8], &[3, 4, 6, 7, 8], 2)),
        ("Brian's Brain", rules::generations(&[2], &[], 3)),
        ("Star Wars", rules::generations(&[2], &[3, 4, 5], 4)),
        ("tlife", rules::tlife()),
        ("Bosco", rules::bosco()),
        ("cyclic, 14 states", rules::cyclic(14)),
        ("Gas", rules::gas()),
        ("forest fire", rules::forest_fire()),
    ] {
        let (small, soup) = (Soup::new(rule.clone(), 128), Soup::new(rule, 1024));
        let step = || drop(black_box(reference::step(&small.rule, &small.topology, &small.cells, Dice::new(0, 0))));
        let naive = small.cell_count() / seconds(step);
        print!("{name:18} naive {naive:.1e}");
        for backend in Backend::available() {
            let rate = soup.cell_count() * GENERATIONS as f64 / soup.run(GENERATIONS, Some(backend)).0;
            print!("   {backend:?} {rate:.2e} ({:.0}x)", rate / naive);
        }
        println!();
    }
}

/// The soup fits the cache, and no tile of it sleeps.
fn limit() {
    const GENERATIONS: u64 = 400;
    let (soup, (instructions, bits)) = (Soup::new(Rule::conway(), 1024), limit::instructions_a_second());
    let rate = soup.cell_count() * GENERATIONS as f64 / soup.run(GENERATIONS, None).0;
    println!(
        "Conway: {rate:.2e} cell updates a second. The processor: {instructions:.2e} instructions of {bits} bits."
    );
    println!("A vector of cells takes the time of {:.1} instructions.", instructions * bits as f64 / rate);
}

fn scaling() {
    println!("Conway soup, 128 generations on one thread; each world has ten times the cells of the last");
    let mut last: Option<(f64, usize)> = None;
    for side in [648, 2048, 6476, 20480] {
        let (time, memory) = Soup::new(Rule::conway(), side).run(128, None);
        print!("{side:5}x{side:<5} {time:.4} s, {:.1} MB", memory as f64 / 1e6);
        match last.replace((time, memory)) {
            Some(smaller) => {
                println!(": {:.1}x the time, {:.1}x the memory", time / smaller.0, memory as f64 / smaller.1 as f64)
            }
            None => println!(),
        }
    }
}

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, section) in [("kernels", kernels as fn()), ("limit", limit), ("scaling", scaling)] {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            section();
        }
    }
}
