//! The names that a rule gives to formulas.

use std::collections::HashMap;
use std::sync::Arc;

use life_expr::Stencil;

use crate::Text;
use crate::token::{KEYWORDS, continues_name, starts_name};

/// What a rule has named. In a formula, `_` stands for a `-` or a space in any of these names.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Names {
    /// One for each state, and empty if the state has no name.
    pub states: Vec<String>,
    /// The parameters, by index.
    pub params: Vec<String>,
    /// The fields, by index.
    pub fields: Vec<String>,
    /// What `neighbours` means; by default, the eight.
    pub neighbours: Option<Arc<Stencil>>,
    /// Further neighbourhoods.
    pub neighbourhoods: Vec<(String, Arc<Stencil>)>,
    /// Named formulas. They may use each other in any order, but not in a circle.
    pub lets: Vec<(String, Text)>,
}

/// Refuses a name that no formula could spell, for a field, a neighbourhood or a `let`.
pub fn check_name(name: &str) -> Result<(), String> {
    if KEYWORDS.contains(&name) || name == "state" {
        Err(format!("`{name}` is a word of the language, so it cannot be a name"))
    } else if is_spellable(name) {
        Ok(())
    } else {
        Err(format!("`{name}` cannot be a name in a formula: use letters, digits and `_`, with no digit first"))
    }
}

pub(crate) fn is_spellable(name: &str) -> bool {
    name.starts_with(starts_name) && name.chars().all(continues_name)
}

/// One of the things in [`Names`], by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Named {
    State(usize),
    Param(usize),
    Field(usize),
    Neighbourhood(usize),
    Let(usize),
}

impl Named {
    pub(crate) const fn kind(self) -> &'static str {
        match self {
            Self::State(_) => "a state",
            Self::Param(_) => "a parameter",
            Self::Field(_) => "a field",
            Self::Neighbourhood(_) => "a neighbourhood",
            Self::Let(_) => "a `let`",
        }
    }

    /// Whether each cell has its own, so that it can follow a dot.
    pub(crate) const fn is_of_a_cell(self) -> bool {
        !matches!(self, Self::State(_) | Self::Param(_))
    }
}

/// [`Names`], by their spelling in formulas.
#[derive(Debug)]
pub(crate) struct Table {
    pub(crate) names: Names,
    pub(crate) neighbours: Arc<Stencil>,
    /// The names that have a `-` in them.
    pub(crate) hyphenated: Vec<String>,
    meanings: HashMap<String, Vec<Named>>,
}

impl Table {
    pub(crate) fn new(names: Names) -> Self {
        let mut meanings = HashMap::<_, Vec<_>>::new();
        for (name, named) in names.all() {
            meanings.entry(spelling(name)).or_default().push(named);
        }
        let eight = || (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| (dx, dy, f64::from((dx, dy) != (0, 0)))));
        let neighbours = names.neighbours.clone().unwrap_or_else(|| Arc::new(Stencil::new(eight())));
        let hyphenated = names.all().filter(|(name, _)| name.contains('-')).map(|(name, _)| name.to_owned()).collect();
        Self { names, neighbours, hyphenated, meanings }
    }

    pub(crate) fn meanings(&self, word: &str) -> &[Named] {
        self.meanings.get(word).map_or(&[], Vec::as_slice)
    }
}

impl Names {
    pub(crate) fn all(&self) -> impl Iterator<Item = (&str, Named)> {
        fn each<'a>(
            names: impl Iterator<Item = &'a String>,
            named: fn(usize) -> Named,
        ) -> impl Iterator<Item = (&'a str, Named)> {
            names.enumerate().map(move |(index, name)| (name.as_str(), named(index)))
        }
        each(self.fields.iter(), Named::Field)
            .chain(each(self.lets.iter().map(|(name, _)| name), Named::Let))
            .chain(each(self.params.iter(), Named::Param))
            .chain(each(self.neighbourhoods.iter().map(|(name, _)| name), Named::Neighbourhood))
            .chain(each(self.states.iter(), Named::State))
    }
}

/// A name as formulas write it.
pub fn spelling(name: &str) -> String {
    name.trim().replace(['-', ' '], "_")
}
