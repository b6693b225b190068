//! Conditions such as `Count(...)`, written as formulas for a rule that has both.

use life_core::{State, StateSet};
use life_lang::{Names, check_name};
use life_source::{Diagnostic, Place};

use super::clauses::state_set;
use super::counts::{self, End, Run};
use super::file::Test;
use super::scalars::{Scalar, Scalars};
use crate::StateInfo;

pub(super) struct Translator<'a> {
    pub(super) states: &'a [StateInfo],
    pub(super) names: &'a Names,
    pub(super) place: &'a Place<'a>,
}

impl Translator<'_> {
    /// The formula for a condition that has been checked.
    pub(super) fn formula(&self, test: &Test) -> Result<String, Diagnostic> {
        let each = |parts: &[Test]| parts.iter().map(|part| self.formula(part)).collect::<Result<Vec<_>, _>>();
        Ok(match test {
            Test::All(parts) => joined(each(parts)?, " and ", "true"),
            Test::Any(parts) => joined(each(parts)?, " or ", "false"),
            Test::Not(inner) => format!("not {}", self.formula(inner)?),
            Test::Chance(Scalar::Number(odds)) => format!("chance({odds})"),
            Test::Chance(Scalar::Text(name)) => format!("chance({name})"),
            Test::Count { of, is } => match self.set(of)?.iter().collect::<Vec<_>>()[..] {
                [state] => among(&format!("count({})", self.name(state)), is),
                _ => among(&format!("count({})", self.is_one_of("state", of)?), is),
            },
            Test::Sum { is } => among("sum(state)", is),
            Test::Highest { is } => self.is_one_of("max(state)", is)?,
            Test::Neighbour { at, is } => self.is_one_of(&format!("at({}, {}).state", at.pair.0, at.pair.1), is)?,
        })
    }

    fn set(&self, list: &Scalars) -> Result<StateSet, Diagnostic> {
        state_set(self.states, list, self.place)
    }

    fn is_one_of(&self, subject: &str, list: &Scalars) -> Result<String, Diagnostic> {
        let states: Vec<_> = self.set(list)?.iter().collect();
        let tests = states.chunk_by(|a, b| a + 1 == *b).map(|run| match *run {
            [first, .., last] => format!("{} <= {subject} <= {}", self.name(first), self.name(last)),
            _ => format!("{subject} == {}", self.name(run[0])),
        });
        Ok(joined(tests.collect(), " or ", "false"))
    }

    /// Its number, unless its name can stand in a formula and means nothing else there.
    fn name(&self, state: State) -> String {
        let name = &self.states[usize::from(state)].name;
        let is_plain = check_name(name).is_ok() && !name.contains('_') && !self.names.params.contains(name);
        if is_plain { name.clone() } else { state.to_string() }
    }
}

fn among(subject: &str, list: &Scalars) -> String {
    let end = |end: End| match end {
        End::Open => None,
        End::Number(number) => Some(number.to_string()),
        End::Param(name) => Some(name.to_owned()),
    };
    let test = |Run { first, last, strict }: Run| {
        let equal = if strict { "" } else { "=" };
        match (end(first), end(last)) {
            (Some(first), Some(last)) if first == last => format!("{subject} == {first}"),
            (Some(first), Some(last)) => format!("{first} <= {subject} <= {last}"),
            (Some(first), None) => format!("{subject} >{equal} {first}"),
            (None, last) => format!("{subject} <{equal} {}", last.unwrap_or_default()),
        }
    };
    let texts: Vec<_> = list.items().iter().map(Scalar::to_string).collect();
    joined(texts.iter().flat_map(|text| text.split(',')).filter_map(counts::parse).map(test).collect(), " or ", "false")
}

fn joined(mut parts: Vec<String>, word: &str, of_none: &str) -> String {
    match parts.len() {
        0 => of_none.into(),
        1 => parts.remove(0),
        _ => format!("({})", parts.join(word)),
    }
}
