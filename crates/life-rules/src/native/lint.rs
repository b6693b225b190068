//! Warnings: clauses that can never fire, states that nothing reaches, parameters that nothing uses.
//!
//! Different counts are taken to be independent, so a warning is always true but some are missed.

use life_core::{Condition, State, StateSet, ValueSet};
use life_source::Diagnostic;

use super::clauses::Lowering;
use super::file::RuleFile;
use crate::compiled::Parts;

/// After this many tests of a condition, the remaining clauses get the benefit of the doubt.
const MAX_TRIALS: usize = 500_000;
pub(super) const MAX_WARNINGS: usize = 50;

pub(super) fn warnings(file: &RuleFile, parts: &Parts) -> Result<Vec<Diagnostic>, Diagnostic> {
    let root = parts.origin.root();
    let mut lowering = Lowering::new(&parts.states, parts.params.clone(), parts.rule.neighbourhood());
    lowering.for_any_values = true;
    let states = lowering.clauses(file, &root)?;
    let mut search = Search::new(parts);
    let (mut found, mut reached) = (Vec::new(), vec![false; states.len()]);
    for (state, clauses) in states.iter().enumerate() {
        let conditions: Vec<_> = clauses.iter().map(|(clause, _)| &clause.when).collect();
        for (index, (clause, _)) in clauses.iter().enumerate() {
            let cause = if !search.can_hold(&clause.when, &[]) {
                "its condition never holds"
            } else if !search.can_hold(&clause.when, &conditions[..index]) {
                "an earlier clause holds whenever it does"
            } else {
                reached[usize::from(clause.to)] |= usize::from(clause.to) != state;
                continue;
            };
            let place = root.field("states").index(state).field("next").index(index);
            found.push((place, format!("this clause can never fire: {cause}"), None));
        }
    }
    // A model's setup and measures may use what its rule does not.
    let is_alone = parts.origin.model.is_none();
    // A rule without clauses is a canvas.
    let has_clauses = states.iter().any(|clauses| !clauses.is_empty());
    for state in unreached(file, parts, &reached).filter(|_| is_alone && has_clauses) {
        let message = format!("nothing leads to the state `{}`", parts.states[state].name);
        let help = "if people or agents are meant to put it there, give it `placed: true`";
        found.push((root.field("states").index(state).field("name"), message, Some(help)));
    }
    for (param, _) in parts.params.iter().zip(&lowering.uses).filter(|&(_, &uses)| is_alone && uses == 0) {
        found.push((root.field("params").field(&param.name).key(), format!("no clause uses `{}`", param.name), None));
    }
    let found = found.into_iter().take(MAX_WARNINGS);
    Ok(found
        .map(|(place, message, help)| help.into_iter().fold(place.warning(message), Diagnostic::with_help))
        .collect())
}

fn unreached(file: &RuleFile, parts: &Parts, reached: &[bool]) -> impl Iterator<Item = usize> {
    let drawn = parts.start.as_ref().map_or([0; 256], |start| start.cells.state_counts());
    let scattered = |state: usize| parts.start.as_ref().is_some_and(|start| start.densities[state] > 0.0);
    (1..reached.len()).filter(move |&state| {
        !(reached[state] || file.states.list[state].placed || drawn[state] > 0 || scattered(state))
    })
}

/// A number that conditions ask about.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Count(StateSet),
    Sum,
    Highest,
    Cell(i32, i32),
}

/// What a simple test asks about, and what it wants that to be.
enum Question<'a> {
    Number(Subject, &'a ValueSet),
    State(Subject, &'a StateSet),
}

fn question(test: &Condition) -> Option<Question<'_>> {
    match test {
        Condition::Count { of, is } => Some(Question::Number(Subject::Count(*of), is)),
        Condition::Sum(is) => Some(Question::Number(Subject::Sum, is)),
        Condition::Highest(is) => Some(Question::State(Subject::Highest, is)),
        Condition::Neighbour { dx, dy, is } => Some(Question::State(Subject::Cell(*dx, *dy), is)),
        _ => None,
    }
}

/// Looks for values of the subjects under which one condition holds and others do not.
struct Search {
    states: i32,
    counts: (i32, i32),
    trials: usize,
    /// Each subject, with a value from every stretch over which no test of it changes.
    candidates: Vec<(Subject, Vec<i32>)>,
    /// The values tried for the first subjects.
    chosen: Vec<i32>,
}

impl Search {
    /// With more subjects than this, a search would not finish.
    const MAX_SUBJECTS: usize = 32;

    fn new(parts: &Parts) -> Self {
        let (states, counts) = (parts.states.len() as i32, parts.rule.neighbourhood().count_limits());
        Self { states, counts, trials: 0, candidates: Vec::new(), chosen: Vec::new() }
    }

    fn can_hold(&mut self, condition: &Condition, failing: &[&Condition]) -> bool {
        if self.trials > MAX_TRIALS {
            return true;
        }
        self.candidates.clear();
        [condition].iter().chain(failing).for_each(|condition| self.gather(condition));
        for (_, values) in &mut self.candidates {
            values.sort_unstable();
            values.dedup();
        }
        self.extend(condition, failing)
    }

    fn gather(&mut self, condition: &Condition) {
        self.trials += 1;
        let (subject, values): (_, Vec<i32>) = match (condition, question(condition)) {
            (Condition::All(parts) | Condition::Any(parts), _) => return parts.iter().for_each(|it| self.gather(it)),
            (Condition::Not(inner), _) => return self.gather(inner),
            (_, None) => return,
            (_, Some(Question::State(subject, _))) => (subject, (0..self.states).collect()),
            (_, Some(Question::Number(subject, values))) => {
                let scale = if subject == Subject::Sum { self.states - 1 } else { 1 };
                let (least, most) = (self.counts.0 * scale, self.counts.1 * scale);
                let changes = values.ranges().iter().flat_map(|run| [*run.start(), run.end() + 1]);
                (subject, changes.chain([least]).filter(|&value| value <= most).collect())
            }
        };
        let room = self.candidates.len() < Self::MAX_SUBJECTS;
        match self.candidates.iter_mut().find(|(known, _)| *known == subject) {
            Some((_, known)) => known.extend(values),
            None if room => self.candidates.push((subject, values)),
            None => {}
        }
    }

    fn extend(&mut self, condition: &Condition, failing: &[&Condition]) -> bool {
        if self.holds(condition) == Some(false) || failing.iter().any(|other| self.holds(other) == Some(true)) {
            return false;
        }
        let Some((_, values)) = self.candidates.get(self.chosen.len()) else { return true };
        values.clone().into_iter().any(|value| {
            self.chosen.push(value);
            let found = self.trials > MAX_TRIALS || self.extend(condition, failing);
            self.chosen.pop();
            found
        })
    }

    /// `None` if that is up to chance or to a subject that has no value yet.
    fn holds(&mut self, condition: &Condition) -> Option<bool> {
        self.trials += 1;
        let mut settled = |parts: &[Condition], decisive: bool| {
            let outcomes: Vec<_> = parts.iter().map(|part| self.holds(part)).collect();
            let decided = outcomes.contains(&Some(decisive));
            (decided || !outcomes.contains(&None)).then_some(decisive == decided)
        };
        match condition {
            Condition::All(parts) => settled(parts, false),
            Condition::Any(parts) => settled(parts, true),
            Condition::Not(inner) => self.holds(inner).map(|holds| !holds),
            Condition::Chance(odds) => odds.foregone(),
            test => match question(test)? {
                Question::Number(subject, values) => Some(values.contains(self.value(subject)?)),
                Question::State(subject, states) => Some(states.contains(self.value(subject)? as State)),
            },
        }
    }

    fn value(&self, subject: Subject) -> Option<i32> {
        self.chosen.get(self.candidates.iter().position(|(known, _)| *known == subject)?).copied()
    }
}
