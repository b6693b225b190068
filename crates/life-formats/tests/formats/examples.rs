//! Each example pattern does what its first comment says.

use life_core::{Cells, EngineOptions, Interrupt, Point, Rect, Topology, Universe};
use life_rules::Compiled;
use life_source::Source;

use crate::file;

/// The example's world, to be run from generation 0.
struct Trial(Universe);

impl Trial {
    fn new(text: &str) -> Self {
        let file = file(text);
        let name = file.metadata.rule.unwrap();
        let rule = match life_builtins::get(&format!("rules/{}.ron", name.to_lowercase())) {
            Some(named) => Compiled::from_source(&Source::new(name, named.text())),
            None => Compiled::from_rulestring(&name),
        };
        let rule = rule.unwrap().rule().clone();
        let mut universe = Universe::new(rule, Topology::UNBOUNDED, EngineOptions::default()).unwrap();
        universe.load(&file.pattern).unwrap();
        Self(universe)
    }

    fn at(&mut self, generation: i64) -> Cells {
        self.0.step(generation as u64 - self.0.generation(), &Interrupt::new()).unwrap();
        self.0.copy(Rect::EVERYWHERE).unwrap()
    }

    /// The first generation in which what `view` shows is as it was at the start, and how far it has moved.
    fn recurrence(&mut self, view: impl Fn(Cells) -> Cells) -> Option<(i64, Point)> {
        let start = view(self.at(0));
        (1..200).find_map(|generation| {
            let mut now = view(self.at(generation));
            let moved = now.bounds()?.origin() - start.bounds()?.origin();
            now.translate(-moved);
            (now == start).then_some((generation, moved))
        })
    }

    fn repeats(&mut self, period: i64, x: i64, y: i64) -> bool {
        self.recurrence(|cells| cells) == Some((period, Point::new(x, y)))
    }

    /// Its own box recurs, and then each period adds one glider.
    fn fires(&mut self, period: i64) -> bool {
        let home = self.0.bounds().unwrap();
        self.recurrence(|cells| cells.cropped(home)) == Some((period, Point::default()))
            && self.at(5 * period).population() + 25 == self.at(10 * period).population()
    }

    /// The population last changes on reaching this generation.
    fn settles(&mut self, generation: i64) -> bool {
        let counts: Vec<u64> = (generation - 1..generation + 100).map(|at| self.at(at).population()).collect();
        counts[0] != counts[2] && counts[1..].windows(3).all(|three| three[0] == three[2])
    }

    /// It becomes two copies of itself, at opposite corners of its box.
    fn doubles(&mut self, period: i64) -> bool {
        let (mut copy, after) = (self.at(0), self.at(period));
        let (small, large) = (copy.bounds().unwrap(), after.bounds().unwrap());
        copy.translate(large.origin() - small.origin());
        let mut both = copy.clone();
        copy.translate(Point::new((large.width - small.width) as i64, (large.height - small.height) as i64));
        both.paste(&copy);
        both == after && after.population() == 2 * copy.population()
    }
}

fn holds(claim: &str, text: &str) -> bool {
    let mut trial = Trial::new(text);
    let numbers: Vec<i64> = claim.split([' ', ',', '.', '(', ')']).filter_map(|word| word.parse().ok()).collect();
    match (claim.split(' ').next().unwrap(), &numbers[..]) {
        ("Still", []) => trial.repeats(1, 0, 0),
        ("Oscillator,", &[period]) => trial.repeats(period, 0, 0),
        ("Spaceship,", &[period, x, y]) => trial.repeats(period, x, y),
        ("Gun,", &[period]) => trial.fires(period),
        ("Replicator,", &[period]) => trial.doubles(period),
        ("Methuselah,", &[generation]) => trial.settles(generation),
        ("Dies", &[generation]) => !trial.at(generation - 1).is_empty() && trial.at(generation).is_empty(),
        _ => panic!("`{claim}` is no claim that can be checked"),
    }
}

#[test]
fn each_example_does_what_it_claims() {
    let examples: Vec<_> = life_builtins::in_folder("saves/patterns").collect();
    assert!(examples.len() >= 30);
    let is_false = |example: &&life_builtins::File| {
        let file = file(example.text());
        assert!(file.metadata.name.is_some() && file.warnings.is_empty(), "{}", example.path());
        !holds(&file.metadata.comments[0], example.text())
    };
    assert_eq!(examples.iter().filter(is_false).map(|example| example.path()).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_false_claim_is_caught() {
    for (name, claim) in [
        ("blinker", "Still life."),
        ("pulsar", "Oscillator, period 6."),
        ("glider", "Spaceship, period 4, moving (1, -1)."),
        ("queen-bee-shuttle", "Gun, period 30."),
        ("glider", "Replicator, period 4."),
        ("r-pentomino", "Methuselah, settles at generation 1102."),
        ("r-pentomino", "Methuselah, settles at generation 1104."),
        ("diehard", "Dies out at generation 131."),
    ] {
        assert!(!holds(claim, life_builtins::get(&format!("saves/patterns/{name}.rle")).unwrap().text()), "{name}");
    }
}
