//! What a pattern turned out to be, and how to say so.

use std::fmt;
use std::ops::RangeInclusive;

use life_core::{Pass, Rule, WorldError};

use crate::{Limits, Motion, Object};

/// How many kinds of object a description lists.
const MAX_LISTED: usize = 12;

/// The answer to "what is this?". `Display` gives it in a few lines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identity {
    /// What it is or becomes.
    pub kind: Kind,
    /// The generations that it takes to become that, to die, or to be given up on.
    pub generation: u64,
    /// Its least and greatest population: over a period if it has one, otherwise while it was followed.
    /// `None` if it was too large to follow.
    pub population: Option<RangeInclusive<u64>>,
    /// Its apgcode, if it repeats under a two-state rule.
    pub apgcode: Option<String>,
    /// Its common name, if we know it.
    pub name: Option<&'static str>,
}

/// What a pattern is or becomes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A still life, an oscillator or a spaceship.
    Repeats(Motion),
    /// No cell is left.
    Dies,
    /// Objects that move apart for ever, commonest first, with their numbers.
    Disperses(Vec<(Object, u64)>),
    /// None of those was found.
    Unknown(Doubt),
}

/// Why a pattern was not identified.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Doubt {
    /// It did not repeat within the limits. A gun or a puffer shows steady growth.
    NoRepeat(Limits, Option<Growth>),
    /// It gained more than this many cells.
    Overgrown(u64),
    /// It has more than this many cells to begin with.
    TooLarge(u64),
    /// Under a rule with chance, no repeat is sure to last.
    Chance,
    /// The search was stopped.
    Interrupted,
    /// The world could not be stepped further.
    Failed(WorldError),
    /// The rule has fields, so the states are not all that would have to repeat.
    Fields,
    /// The rule has passes other than one in which all cells change together.
    Passes,
    /// The rule reads where a cell is or which generation it is, so a pattern has no fate of its own.
    Position,
}

impl Doubt {
    /// Why nothing can be said under a rule, if its patterns cannot be followed by their states alone.
    pub(crate) fn under(rule: &Rule) -> Option<Self> {
        let dependencies = rule.dependencies();
        let is_one_pass = rule.program().is_none_or(|program| matches!(program.passes[..], [] | [Pass::Together(_)]));
        [
            (!rule.fields().is_empty(), Self::Fields),
            (!is_one_pass, Self::Passes),
            (dependencies.seed, Self::Chance),
            (!dependencies.is_uniform(), Self::Position),
        ]
        .into_iter()
        .find_map(|(holds, doubt)| holds.then_some(doubt))
    }
}

/// A population that has been rising steadily. This is what was seen, and no proof that it lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Growth {
    /// The cells gained in each period.
    pub cells: u64,
    /// The period.
    pub period: u64,
}

impl Kind {
    /// `still life`, `oscillator`, `spaceship`, `dies`, `disperses` or `unknown`.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Repeats(motion) if motion.travels() => "spaceship",
            Self::Repeats(Motion { period: 1, .. }) => "still life",
            Self::Repeats(_) => "oscillator",
            Self::Dies => "dies",
            Self::Disperses(_) => "disperses",
            Self::Unknown(_) => "unknown",
        }
    }

    /// Its period and displacement, if it repeats.
    pub const fn motion(&self) -> Option<Motion> {
        if let Self::Repeats(motion) = self { Some(*motion) } else { None }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let generation = self.generation;
        match &self.kind {
            Kind::Repeats(motion) => self.describe_repeat(*motion, out)?,
            Kind::Dies if generation == 0 => return write!(out, "dies at generation 0: there are no live cells"),
            Kind::Dies => write!(out, "dies at generation {generation}")?,
            Kind::Disperses(objects) => {
                write!(out, "disperses: from generation {generation} it is objects that never meet again")?;
                for (object, count) in objects.iter().take(MAX_LISTED) {
                    write!(out, "\n  {count} × {}", object.name.unwrap_or(&object.code))?;
                }
                if objects.len() > MAX_LISTED {
                    write!(out, "\n  and {} more", objects[MAX_LISTED..].iter().map(|(_, count)| count).sum::<u64>())?;
                }
            }
            Kind::Unknown(doubt) => write!(out, "unknown: {doubt}")?,
        }
        match self.population.clone().map(RangeInclusive::into_inner) {
            None => {}
            Some((least, most)) if least == most => write!(out, "\npopulation {least}")?,
            Some((least, most)) => write!(out, "\npopulation {least} to {most}")?,
        }
        self.apgcode.iter().try_for_each(|code| write!(out, "\napgcode {code}"))
    }
}

impl Identity {
    fn describe_repeat(&self, motion: Motion, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.generation > 0 {
            write!(out, "from generation {}, ", self.generation)?;
        }
        self.name.iter().try_for_each(|name| write!(out, "{name}: "))?;
        out.write_str(self.kind.label())?;
        if motion.period > 1 || motion.travels() {
            write!(out, ", period {}", motion.period)?;
        }
        motion
            .speed()
            .iter()
            .try_for_each(|speed| write!(out, ", moves ({}, {}), {speed}", motion.shift.x, motion.shift.y))
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoRepeat(Limits { generations, period, .. }, growth) => {
                write!(out, "no period of up to {period} by generation {generations}")?;
                growth.iter().try_for_each(|Growth { cells, period }| {
                    write!(
                        out,
                        "; it has been gaining {cells} cells every {period} generations, as guns and puffers do"
                    )
                })
            }
            Self::Overgrown(limit) => write!(out, "it gained more than the limit of {limit} cells"),
            Self::TooLarge(limit) => write!(out, "it has more than the limit of {limit} cells"),
            Self::Chance => write!(out, "this rule uses chance, so nothing is sure to repeat"),
            Self::Fields => write!(out, "this rule has fields, and only states can be followed"),
            Self::Passes => {
                write!(out, "this rule has passes, and only rules that change all cells together can be followed")
            }
            Self::Position => {
                write!(out, "this rule reads a cell's position or the generation, so nothing is sure to repeat")
            }
            Self::Interrupted => write!(out, "the search was stopped"),
            Self::Failed(error) => write!(out, "{error}"),
        }
    }
}
