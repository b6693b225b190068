//! From the clauses in a file to those that run, with the words that explain them.

use life_core::{Clause, Condition, MAX_RANGE, Neighbourhood, Probability, Rule, State, StateSet, ValueSet};
use life_source::{Diagnostic, Place};

use super::choices::When;
use super::counts::{self, End};
use super::file::{ClauseDef, RuleFile, Test};
use super::placed;
use super::scalars::{Scalar, Scalars};
use crate::compiled::Parts;
use crate::explain::{Reason, Reasons};
use crate::model::Origin;
use crate::{Param, StateInfo, param, rulestring};

/// How many conditions and clauses one rule may have in all.
const MAX_CONDITIONS: usize = 20_000;

/// A condition, and the words for it.
type Worded = (Condition, String);

/// What a count or a sum can be, and how to say that a number is not among those.
struct Limits {
    least: i32,
    most: i32,
    noun: &'static str,
}

pub(super) struct Lowering<'a> {
    states: &'a [StateInfo],
    neighbourhood: &'a Neighbourhood,
    /// Lowering finds out which of these are whole.
    pub(super) params: Vec<Param>,
    /// How often each parameter is used.
    pub(super) uses: Vec<usize>,
    /// Whether a test that depends on a parameter becomes the toss of a coin, as it can go either way.
    pub(super) for_any_values: bool,
    conditions: usize,
}

/// The state with this name or number.
pub(super) fn state(states: &[StateInfo], reference: &Scalar, place: &Place) -> Result<State, Diagnostic> {
    let name = reference.to_string();
    let named = states.iter().position(|state| state.name == name).filter(|_| matches!(reference, Scalar::Text(_)));
    let found = named.or(name.parse().ok().filter(|&number| number < states.len()));
    found.map(|state| state as State).ok_or_else(|| {
        place.error(format!("unknown state `{name}`")).suggest(&name, states.iter().map(|state| &state.name))
    })
}

pub(super) fn state_set(states: &[StateInfo], list: &Scalars, place: &Place) -> Result<StateSet, Diagnostic> {
    if list.items().is_empty() {
        return Err(place.error("the list of states is empty"));
    }
    list.items().iter().enumerate().map(|(index, item)| state(states, item, &place.index(index))).collect()
}

impl<'a> Lowering<'a> {
    pub(super) fn new(states: &'a [StateInfo], params: Vec<Param>, neighbourhood: &'a Neighbourhood) -> Self {
        Self { states, neighbourhood, uses: vec![0; params.len()], params, for_any_values: false, conditions: 0 }
    }

    /// The rule, with its parameters, reasons and rulestring.
    pub(super) fn rule(mut self, file: &RuleFile, origin: &Origin) -> Result<Parts, Diagnostic> {
        let states = self.clauses(file, &origin.root())?;
        let (clauses, reasons): (Vec<_>, _) = states.into_iter().map(|state| state.into_iter().unzip()).unzip();
        let wide = rulestring::describing_clauses(self.neighbourhood, &clauses);
        let rule = Rule::from_clauses(self.neighbourhood.clone(), clauses);
        let rule = rule.map_err(|error| origin.root().error(error.to_string()))?;
        let parts = Parts::new(&origin.source, rule, Reasons::Clauses(reasons));
        Ok(Parts { rulestring: parts.rulestring.or(wide), params: self.params, states: self.states.to_vec(), ..parts })
    }

    pub(super) fn clauses(&mut self, file: &RuleFile, root: &Place) -> Result<Vec<Vec<(Clause, Reason)>>, Diagnostic> {
        let states = file.states.list.iter().enumerate().map(|(index, state)| {
            let place = root.field("states").index(index).field("next");
            state.next.iter().enumerate().map(|(index, clause)| self.clause(clause, index, &place)).collect()
        });
        states.collect()
    }

    fn clause(&mut self, clause: &ClauseDef, index: usize, list: &Place) -> Result<(Clause, Reason), Diagnostic> {
        let place = list.index(index);
        let test = clause.when.as_ref().and_then(When::test);
        let (when, mut because) = self.test(test.unwrap_or(&Test::All(Vec::new())), &place.field("when"))?;
        if when == Condition::ALWAYS {
            because = if index == 0 { "it always does" } else { "no earlier clause holds" }.into();
        }
        let to = state(self.states, &clause.to, &place.field("to"))?;
        Ok((Clause { when, to }, Reason { because, line: Some(place.line()) }))
    }

    pub(super) fn test(&mut self, test: &Test, place: &Place) -> Result<Worded, Diagnostic> {
        self.conditions += 1;
        if self.conditions > MAX_CONDITIONS {
            return Err(place.error(format!("the rule has more than the limit of {MAX_CONDITIONS} conditions")));
        }
        match test {
            Test::All(parts) => self.joined(parts, " and ", Condition::All, &place.field("All")),
            Test::Any(parts) => self.joined(parts, " or ", Condition::Any, &place.field("Any")),
            Test::Not(inner) => {
                let (inner, words) = self.test(inner, &place.field("Not"))?;
                Ok((Condition::Not(Box::new(inner)), format!("it is not so that ({words})")))
            }
            Test::Count { of, is } => {
                let place = place.field("Count");
                let (of, names) = self.state_set(of, &place.field("of"))?;
                let (least, most) = self.neighbourhood.count_limits();
                let limits = Limits { least, most, noun: "count" };
                let (test, values) = self.numeric(is, &limits, |is| Condition::Count { of, is }, &place)?;
                Ok((test, format!("the count of {names} neighbours is {values}")))
            }
            Test::Sum { is } => {
                let ((least, most), highest) = (self.neighbourhood.count_limits(), self.states.len() as i32 - 1);
                let limits = Limits { least: least * highest, most: most * highest, noun: "sum" };
                let (test, values) = self.numeric(is, &limits, Condition::Sum, &place.field("Sum"))?;
                Ok((test, format!("the sum of its neighbours is {values}")))
            }
            Test::Highest { is } => {
                let (is, names) = self.state_set(is, &place.field("Highest").field("is"))?;
                Ok((Condition::Highest(is), format!("its highest neighbour is {names}")))
            }
            Test::Neighbour { at, is } => self.neighbour(at.pair, is, &place.field("Neighbour")),
            Test::Chance(odds) => self.chance(odds, &place.field("Chance")),
        }
    }

    fn joined(
        &mut self,
        parts: &[Test],
        word: &str,
        join: fn(Vec<Condition>) -> Condition,
        place: &Place,
    ) -> Result<Worded, Diagnostic> {
        let part = |(index, part): (usize, &Test)| {
            let (condition, words) = self.test(part, &place.index(index))?;
            Ok((condition, if matches!(part, Test::All(_) | Test::Any(_)) { format!("({words})") } else { words }))
        };
        let (conditions, words): (Vec<_>, Vec<_>) =
            parts.iter().enumerate().map(part).collect::<Result<_, Diagnostic>>()?;
        Ok((join(conditions), words.join(word)))
    }

    fn neighbour(&self, (dx, dy): (i32, i32), is: &Scalars, place: &Place) -> Result<Worded, Diagnostic> {
        if dx.unsigned_abs().max(dy.unsigned_abs()) > MAX_RANGE {
            return Err(place.field("at").error(format!("a neighbour may be at most {MAX_RANGE} cells away")));
        }
        let (is, names) = self.state_set(is, &place.field("is"))?;
        Ok((Condition::Neighbour { dx, dy, is }, format!("the cell at ({dx}, {dy}) is {names}")))
    }

    fn chance(&mut self, odds: &Scalar, place: &Place) -> Result<Worded, Diagnostic> {
        let (value, words) = match odds {
            Scalar::Number(value) => (*value, value.to_string()),
            Scalar::Text(name) => {
                let Param { value, min, max, .. } = *self.param(name, place)?;
                if min < 0.0 || max > 1.0 {
                    return Err(place.error(format!("a chance is from 0 to 1, but `{name}` goes from {min} to {max}")));
                }
                (if self.for_any_values { 0.5 } else { value }, format!("{name} ({value})"))
            }
        };
        let probability = Probability::new(value).ok_or_else(|| {
            let error = place.error(format!("a chance is from 0 to 1, not {value}"));
            let percentage = (1.0..=100.0).contains(&value).then(|| format!("for {value}%, write {}", value / 100.0));
            percentage.into_iter().fold(error, Diagnostic::with_help)
        })?;
        Ok((Condition::Chance(probability), format!("a chance of {words} comes up")))
    }

    fn param(&mut self, name: &str, place: &Place) -> Result<&mut Param, Diagnostic> {
        let index = param::find(&self.params, name).map_err(|error| placed(&error, place))?;
        self.uses[index] += 1;
        Ok(&mut self.params[index])
    }

    fn state_set(&self, list: &Scalars, place: &Place) -> Result<(StateSet, String), Diagnostic> {
        let set = state_set(self.states, list, place)?;
        let names: Vec<_> = set.iter().map(|state| &*self.states[usize::from(state)].name).collect();
        Ok((set, names.join(" or ")))
    }

    /// A count or a sum, and the words for its values.
    fn numeric(
        &mut self,
        list: &Scalars,
        limits: &Limits,
        test: impl FnOnce(ValueSet) -> Condition,
        place: &Place,
    ) -> Result<Worded, Diagnostic> {
        let (mut runs, mut words, uses) = (Vec::new(), Vec::new(), self.uses.iter().sum::<usize>());
        for (index, item) in list.items().iter().enumerate() {
            let place = place.field("is").index(index);
            for part in item.to_string().split(',') {
                let (run, said) = self.run(part, limits, &place)?;
                runs.push(run);
                words.push(said);
            }
        }
        let tossed = self.for_any_values && self.uses.iter().sum::<usize>() > uses;
        let coin = Probability::new(0.5).filter(|_| tossed).map(Condition::Chance);
        Ok((coin.unwrap_or_else(|| test(runs.into_iter().collect())), words.join(" or ")))
    }

    fn run(
        &mut self,
        text: &str,
        limits: &Limits,
        place: &Place,
    ) -> Result<(std::ops::RangeInclusive<i32>, String), Diagnostic> {
        let run = counts::parse(text).ok_or_else(|| {
            let help = "write 3, [2, 3], \"2-4, 6\", \"5+\", \"< 2\" or \">= name_of_parameter\"";
            place.error(format!("`{}` is not a {}", text.trim(), limits.noun)).with_help(help)
        })?;
        let (first, last) = (self.end(run.first, limits, place)?, self.end(run.last, limits, place)?);
        let margin = i32::from(run.strict);
        let words = match (&first, &last) {
            (Some((_, first)), None) => format!("{} {first}", if run.strict { "above" } else { "at least" }),
            (None, Some((_, last))) => format!("{} {last}", if run.strict { "below" } else { "at most" }),
            (Some((_, first)), Some((_, last))) if first != last => format!("{first} to {last}"),
            _ => first.clone().map(|(_, only)| only).unwrap_or_default(),
        };
        if matches!((run.first, run.last), (End::Number(first), End::Number(last)) if first > last) {
            return Err(place.error(format!("the {}s run backwards, from {words}", limits.noun)));
        }
        let first = first.map_or(limits.least, |(value, _)| value.saturating_add(margin).max(limits.least));
        let last = last.map_or(limits.most, |(value, _)| value.saturating_sub(margin).min(limits.most));
        Ok((first..=last, words))
    }

    /// The value of one end of a run and the words for it, unless it is open.
    fn end(&mut self, end: End, limits: &Limits, place: &Place) -> Result<Option<(i32, String)>, Diagnostic> {
        let Limits { least, most, noun } = *limits;
        match end {
            End::Open => Ok(None),
            End::Number(value) if (least..=most).contains(&value) => Ok(Some((value, value.to_string()))),
            End::Number(value) => {
                let error = place.error(format!("a {noun} of {value} cannot occur: it is from {least} to {most} here"));
                let run_together = value > 9 && most <= 9 && !value.to_string().contains('9');
                Err(if run_together { error.with_help("separate numbers with commas, as in \"2, 3\"") } else { error })
            }
            End::Param(name) => {
                let param = self.param(name, place)?;
                if [param.value, param.min, param.max].iter().any(|number| number.fract() != 0.0) {
                    let help = format!("give `{name}` a whole `value`, `min` and `max`");
                    return Err(place.error(format!("a {noun} is a whole number")).with_help(help));
                }
                param.whole = true;
                Ok(Some((param.value as i32, format!("{name} ({})", param.value))))
            }
        }
    }
}
