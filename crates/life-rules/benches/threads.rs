//! Two threads against one, on soups and on fields.
//!
//! `cargo bench -p life-rules --bench threads`

use std::sync::Barrier;
use std::time::Instant;

use life_core::{Border, Cells, EngineOptions, Interrupt, Topology, Universe};
use life_rules::Compiled;
use life_source::Source;

const REPEATS: usize = 7;

const REACTION: &str = r#"(
    name: "Reaction and diffusion",
    neighbourhood: VonNeumann(1),
    fields: {
        "u": (start: "1", next: "u + 0.16 * laplacian(u) - u * v^2 + 0.035 * (1 - u)"),
        "v": (start: "random(0, 0.5)", next: "v + 0.08 * laplacian(v) + u * v^2 - 0.095 * v"),
    },
)"#;

struct Workload {
    rule: Compiled,
    side: u32,
    generations: u64,
}

impl Workload {
    /// The seconds that stepping takes, once all who share `start` are ready.
    fn seconds(&self, threads: usize, start: &Barrier) -> f64 {
        let mut options = EngineOptions::default();
        options.threads = threads;
        let torus = Topology::bounded(self.side, self.side, Border::Loop).unwrap();
        let mut universe = Universe::new(self.rule.rule().clone(), torus, options).unwrap();
        if self.rule.has_states() {
            universe.load(&Cells::random(torus.extent(), &[(1, 0.5)], 1).into()).unwrap();
        }
        universe.start().unwrap();
        // The first generation asks the system for memory.
        universe.step(2, &Interrupt::new()).unwrap();
        start.wait();
        let start = Instant::now();
        universe.step(self.generations, &Interrupt::new()).unwrap();
        start.elapsed().as_secs_f64()
    }

    /// What two threads gain, and what the machine allows: the gain of two separate worlds at once.
    fn gains(&self) -> [f64; 2] {
        let [one, two] = [1, 2].map(|threads| self.seconds(threads, &Barrier::new(1)));
        let together = Barrier::new(2);
        let apart = std::thread::scope(|scope| {
            let runs = [(); 2].map(|()| scope.spawn(|| self.seconds(1, &together)));
            runs.map(|run| one / run.join().unwrap())
        });
        [one / two, apart[0] + apart[1]]
    }
}

fn main() {
    let reaction = Compiled::from_source(&Source::new("reaction.ron", REACTION)).unwrap();
    let soups = [(1024, 4000), (2048, 2000), (4096, 1000), (16384, 128)].map(|size| (Compiled::conway(), size));
    let fields = [(200, 2000), (512, 500), (2048, 50)].map(|size| (reaction.clone(), size));
    for (rule, (side, generations)) in soups.into_iter().chain(fields) {
        let workload = Workload { rule, side, generations };
        let gains: Vec<_> = (0..REPEATS).map(|_| workload.gains()).collect();
        let [shared, apart] = [0, 1].map(|column| {
            let mut gains: Vec<_> = gains.iter().map(|gain| gain[column]).collect();
            gains.sort_by(f64::total_cmp);
            gains[REPEATS / 2]
        });
        println!("{:24} {side:5}x{side:<5} two threads {shared:.2}x, two worlds {apart:.2}x", workload.rule.name());
    }
}
