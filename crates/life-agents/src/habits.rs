//! A species' names for states and other species, looked up in one run.

use life_core::{MAX_STATES, State};

use crate::species::{Species, StateName, Turn};

/// A set of herds, by index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct HerdSet(u64);

impl HerdSet {
    pub(crate) const fn contains(self, herd: usize) -> bool {
        self.0 >> herd & 1 != 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = usize> {
        (0..(u64::BITS - self.0.leading_zeros()) as usize).filter(move |&herd| self.contains(herd))
    }
}

impl FromIterator<usize> for HerdSet {
    fn from_iter<I: IntoIterator<Item = usize>>(herds: I) -> Self {
        Self(herds.into_iter().fold(0, |set, herd| set | 1 << herd))
    }
}

/// What eating a cell does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bite {
    pub(crate) becomes: State,
    pub(crate) energy: f32,
}

/// What a species does in this run. What it says of states and species that are absent is left out.
#[derive(Debug)]
pub(crate) struct Habits {
    pub(crate) bites: [Option<Bite>; MAX_STATES],
    pub(crate) grazes: bool,
    pub(crate) blocked: [bool; MAX_STATES],
    pub(crate) has_obstacles: bool,
    pub(crate) prey: HerdSet,
    pub(crate) threats: HerdSet,
    pub(crate) turns: Vec<Turn<State>>,
    /// What was left out, in words.
    pub(crate) notices: Vec<String>,
}

impl Habits {
    /// `states` has a name, perhaps empty, for each of the rule's states.
    pub(crate) fn new(species: &Species, states: &[String], herds: &[&str]) -> Self {
        let definition = species.definition();
        let mut names = Names { subject: species.name(), states, herds, notices: Vec::new() };
        let mut bites = [None; MAX_STATES];
        for food in &definition.eats {
            if let (Some(state), Some(becomes)) =
                (names.state(&food.state, "eats"), names.state(&food.becomes, "leaves"))
            {
                let energy = (species.numbers().graze_energy * food.worth) as f32;
                bites[usize::from(state)] = Some(Bite { becomes, energy });
            }
        }
        let mut blocked = [false; MAX_STATES];
        for state in definition.blocked_by.iter().filter_map(|state| names.state(state, "is blocked by")) {
            blocked[usize::from(state)] = true;
        }
        Self {
            grazes: bites.iter().any(Option::is_some),
            bites,
            has_obstacles: blocked.contains(&true),
            blocked,
            prey: names.prey(&definition.hunts),
            threats: names.herds(&definition.flees, "flees"),
            turns: definition.turns.iter().filter_map(|turn| names.turn(turn)).collect(),
            notices: names.notices,
        }
    }
}

struct Names<'a> {
    subject: &'a str,
    states: &'a [String],
    herds: &'a [&'a str],
    notices: Vec<String>,
}

impl Names<'_> {
    fn state(&mut self, name: &StateName, verb: &str) -> Option<State> {
        let found = match name {
            StateName::Number(number) => Some(usize::from(*number)).filter(|&number| number < self.states.len()),
            StateName::Name(name) => self.states.iter().position(|state| state.to_lowercase() == name.to_lowercase()),
        };
        if found.is_none() {
            self.note(format!("{verb} state {name}, which this rule lacks, so that is ignored"));
        }
        found.map(|state| state as State)
    }

    fn turn(&mut self, turn: &Turn<StateName>) -> Option<Turn<State>> {
        let (on, write) = (self.state(&turn.on, "turns on"), self.state(&turn.write, "writes"));
        Some(Turn { on: on?, memory: turn.memory, eighths: turn.eighths, write: write?, remember: turn.remember })
    }

    fn prey(&mut self, names: &[String]) -> HerdSet {
        let notices = self.notices.len();
        let prey = self.herds(names, "hunts");
        if !names.is_empty() && prey == HerdSet::default() && self.notices.len() == notices {
            self.note(format!("hunts {}, which this run lacks", names.join(" and ")));
        }
        prey
    }

    /// A species may name others that only some runs have, so only a likely slip is noted.
    fn herds(&mut self, names: &[String], verb: &str) -> HerdSet {
        let mut found = Vec::new();
        for name in names {
            if let Some(herd) = self.herds.iter().position(|herd| herd == name) {
                found.push(herd);
            } else if let Some(similar) = life_source::closest(name, self.herds.iter().copied()) {
                self.note(format!("{verb} {name}, which this run lacks; did you mean {similar}?"));
            }
        }
        found.into_iter().collect()
    }

    fn note(&mut self, predicate: String) {
        let notice = format!("{} {predicate}", self.subject);
        if !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }
}
