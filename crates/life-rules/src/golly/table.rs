//! The `@TABLE` section: variables, and transitions of which the first that matches wins.

use life_core::{State, StateSet};
use life_source::{Diagnostic, Source};
use rustc_hash::FxHashMap;

use super::symmetry::{RINGS, Ring, Symmetry};
use super::{Section, setting, state_count};

pub(super) const SETTINGS: [&str; 3] = ["n_states", "neighborhood", "symmetries"];
/// How many transitions a table may have once repeated variables and rotations are written out.
const MAX_TRANSITIONS: usize = 2_000_000;
pub(super) const MAX_WARNINGS: usize = 10;

/// An index into [`Table::sets`].
pub(super) type SetId = u32;

#[derive(Debug)]
pub(super) struct Transition {
    /// The centre, then the ring of neighbours.
    pub(super) inputs: Box<[SetId]>,
    pub(super) output: State,
    line: usize,
}

/// A table with its repeated variables and its rotations written out.
#[derive(Debug)]
pub(crate) struct Table {
    pub(super) states: usize,
    pub(super) ring: &'static Ring,
    pub(super) symmetry: Symmetry,
    /// Distinct sets of states: first each single state, then the set of them all.
    pub(super) sets: Vec<StateSet>,
    pub(super) transitions: Vec<Transition>,
}

impl Table {
    pub(super) fn parse(source: &Source, section: &Section) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        let (settings, lines): (Vec<_>, Vec<_>) = section.lines().partition(|line| setting(line, &SETTINGS).is_some());
        let table = Self::empty(source, section, &settings, lines.first().copied())?;
        let ids = (0..).zip(&table.sets).map(|(id, &set)| (set, id)).collect();
        let mut reader = Reader { source, table, ids, variables: FxHashMap::default(), warnings: Vec::new() };
        for line in lines {
            match line.split_once(char::is_whitespace) {
                Some((word, rest)) if word.eq_ignore_ascii_case("var") => reader.variable(rest)?,
                _ => reader.transition(line)?,
            }
        }
        Ok((reader.table, reader.warnings))
    }

    fn empty(source: &Source, section: &Section, settings: &[&str], next: Option<&str>) -> Result<Self, Diagnostic> {
        let mut values = [None; 3];
        for (index, value) in settings.iter().filter_map(|line| setting(line, &SETTINGS)) {
            if values[index].replace(value).is_some_and(|earlier| earlier != value) {
                return Err(source.error_at(value, format!("the table sets `{}` twice", SETTINGS[index])));
            }
        }
        let [Some(states), Some(ring), Some(symmetry)] = values else {
            let missing = SETTINGS[values.iter().position(Option::is_none).unwrap_or_default()];
            let error = source.error_at(next.unwrap_or(section.heading), format!("the table does not set `{missing}`"));
            return Err(error.with_help("a table starts with n_states:, neighborhood: and symmetries:"));
        };
        let states = state_count(source, states)?;
        let ring = RINGS.iter().find(|known| known.name.eq_ignore_ascii_case(ring)).ok_or_else(|| {
            source.error_at(ring, format!("unknown neighborhood `{ring}`")).suggest(ring, RINGS.map(|it| it.name))
        })?;
        let known = ring.symmetries.iter().find(|(name, _)| name.eq_ignore_ascii_case(symmetry));
        let &(_, symmetry) = known.ok_or_else(|| {
            let error = source.error_at(symmetry, format!("{} has no symmetry `{symmetry}`", ring.name));
            error.suggest(symmetry, ring.symmetries.iter().map(|(name, _)| name))
        })?;
        let all = (0..=State::MAX).take(states);
        let sets = all.clone().map(|state| StateSet::from_iter([state])).chain([all.collect()]).collect();
        Ok(Self { states, ring, symmetry, sets, transitions: Vec::new() })
    }

    /// The line of the first transition that matches a cell, given the state at each offset from it.
    pub(crate) fn matching_line(&self, cell: &impl Fn(i32, i32) -> State) -> Option<usize> {
        let (centre, around) = (cell(0, 0), self.ring.offsets.iter().map(|&(dx, dy)| cell(dx, dy)).collect::<Vec<_>>());
        let holds = |set: SetId, state: State| self.sets[set as usize].contains(state);
        let in_order = |sets: &[SetId]| sets.iter().zip(&around).all(|(&set, &state)| holds(set, state));
        // `used` marks the sets that the earlier neighbours have taken.
        let in_any_order = |sets: &[SetId]| {
            let mut possible = [false; 256];
            possible[0] = true;
            let full = (1 << sets.len()) - 1;
            for used in 0..full {
                for (bit, &set) in sets.iter().enumerate() {
                    possible[used | 1 << bit] |= possible[used] && holds(set, around[used.count_ones() as usize]);
                }
            }
            possible[full]
        };
        let matches = |transition: &&Transition| {
            let ring = &transition.inputs[1..];
            holds(transition.inputs[0], centre)
                && if self.symmetry == Symmetry::Permute { in_any_order(ring) } else { in_order(ring) }
        };
        self.transitions.iter().find(matches).map(|transition| transition.line)
    }
}

struct Reader<'a> {
    source: &'a Source,
    table: Table,
    ids: FxHashMap<StateSet, SetId>,
    /// Each variable's states in the order written, and their set.
    variables: FxHashMap<&'a str, (Vec<State>, SetId)>,
    warnings: Vec<Diagnostic>,
}

fn words<'a>(text: &'a str, separators: &str) -> Vec<&'a str> {
    text.split(|letter: char| letter.is_whitespace() || separators.contains(letter)).filter(|w| !w.is_empty()).collect()
}

impl<'a> Reader<'a> {
    fn variable(&mut self, definition: &'a str) -> Result<(), Diagnostic> {
        let [name, members @ ..] = &words(definition, "={,}")[..] else { return Err(self.empty_variable(definition)) };
        let mut states = Vec::new();
        for member in members {
            let mut more = self.meaning(member)?.0;
            more.retain(|state| !states.contains(state));
            states.extend(more);
        }
        if states.is_empty() {
            return Err(self.empty_variable(definition));
        }
        let set = states.iter().copied().collect();
        let id = *self.ids.entry(set).or_insert_with(|| {
            self.table.sets.push(set);
            self.table.sets.len() as SetId - 1
        });
        self.variables.insert(name, (states, id));
        Ok(())
    }

    fn empty_variable(&self, definition: &str) -> Diagnostic {
        self.source.error_at(definition, "a variable needs a name and states").with_help("write var a={0,1,2}")
    }

    /// The states that a variable or a number stands for.
    fn meaning(&self, word: &str) -> Result<(Vec<State>, SetId), Diagnostic> {
        let highest = self.table.states - 1;
        match (self.variables.get(word), word.parse::<usize>()) {
            (Some(variable), _) => Ok(variable.clone()),
            (None, Ok(state)) if state <= highest => Ok((vec![state as State], state as SetId)),
            (None, Ok(_)) => Err(self.source.error_at(word, format!("unknown state {word}: the highest is {highest}"))),
            (None, Err(_)) => {
                let mut names: Vec<_> = self.variables.keys().collect();
                names.sort_unstable();
                Err(self.source.error_at(word, format!("unknown variable `{word}`")).suggest(word, names))
            }
        }
    }

    /// A transition's inputs and its output.
    fn entries(&mut self, line: &'a str) -> Result<Vec<&'a str>, Diagnostic> {
        let needed = self.table.ring.offsets.len() + 2;
        let mut entries = words(line, ",");
        if entries.len() < needed && !line.contains(',') && self.table.states <= 10 {
            entries = line.matches(|letter: char| !letter.is_whitespace()).collect();
        }
        let message = format!("a {} transition has {needed} entries, not {}", self.table.ring.name, entries.len());
        match entries.get(needed) {
            None if entries.len() < needed => return Err(self.source.error_at(line, message)),
            Some(extra) if self.warnings.len() < MAX_WARNINGS => {
                let warning = self.source.error_at(extra, message).into_warning();
                self.warnings.push(warning.with_help("the rest of the line is passed over; a comment starts with #"));
            }
            _ => {}
        }
        entries.truncate(needed);
        Ok(entries)
    }

    fn transition(&mut self, line: &'a str) -> Result<(), Diagnostic> {
        let entries = self.entries(line)?;
        let meanings: Vec<_> = entries.iter().map(|word| self.meaning(word)).collect::<Result<_, _>>()?;
        let last = entries.len() - 1;
        let repeated =
            |at: usize| meanings[at].0.len() > 1 && entries.iter().filter(|&&w| w == entries[at]).count() > 1;
        if meanings[last].0.len() > 1 && !repeated(last) {
            let message = format!("the result `{}` must also be one of the inputs", entries[last]);
            return Err(self.source.error_at(entries[last], message));
        }
        // When rotations overlap, the order decides. In Golly, the first name in the alphabet changes fastest.
        let mut bound: Vec<_> =
            (0..=last).filter(|&at| repeated(at)).map(|at| (entries[at], &meanings[at].0)).collect();
        bound.sort_unstable();
        bound.dedup();
        let cases = bound.iter().fold(1_usize, |cases, (_, states)| cases.saturating_mul(states.len()));
        let number = self.source.line_of(self.source.span_of(line).unwrap_or_default().start);
        let mut sets: Vec<SetId> = meanings.iter().map(|&(_, set)| set).collect();
        for case in 0..cases {
            if self.table.transitions.len().saturating_add(cases - case) > MAX_TRANSITIONS {
                let message = format!("the table expands to more than the limit of {MAX_TRANSITIONS} transitions");
                let help = "a variable that is repeated in a line is tried with each of its states";
                return Err(self.source.error_at(line, message).with_help(help));
            }
            let mut rest = case;
            for (name, states) in &bound {
                let state = SetId::from(states[rest % states.len()]);
                sets.iter_mut().zip(&entries).filter(|(_, word)| *word == name).for_each(|(set, _)| *set = state);
                rest /= states.len();
            }
            for image in self.table.symmetry.images(&sets[1..last]) {
                let inputs = [sets[0]].into_iter().chain(image).collect();
                self.table.transitions.push(Transition { inputs, output: sets[last] as State, line: number });
            }
        }
        Ok(())
    }
}
