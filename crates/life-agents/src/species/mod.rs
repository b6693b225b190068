//! A kind of agent, checked and ready to run.

mod compile;
mod file;
mod numbers;

use std::fmt;
use std::sync::Arc;

use life_rules::Param;
use life_source::{Diagnostic, Source};

pub(crate) use file::StateName;
pub use file::{Behaviour, Figure};
pub(crate) use numbers::Numbers;
pub use numbers::Parameter;

/// Names are compared in lower case, with `-` between words.
pub(crate) fn canonical_name(text: &str) -> String {
    text.to_lowercase().split_whitespace().collect::<Vec<_>>().join("-")
}

/// How the window draws a species.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Look {
    /// Red, green and blue.
    pub color: [u8; 3],
    /// Its shape, when zoomed in.
    pub figure: Figure,
}

/// One state that a species eats.
#[derive(Debug)]
pub(crate) struct Food {
    pub(crate) state: StateName,
    pub(crate) becomes: StateName,
    pub(crate) worth: f64,
}

/// One row of a turmite's table, with states as written or as found in a rule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn<S> {
    pub(crate) on: S,
    pub(crate) memory: Option<u8>,
    pub(crate) eighths: u8,
    pub(crate) write: S,
    pub(crate) remember: Option<u8>,
}

/// What a species file says, apart from its numbers.
pub(crate) struct Definition {
    name: String,
    description: String,
    look: Look,
    pub(crate) eats: Vec<Food>,
    pub(crate) hunts: Vec<String>,
    pub(crate) flees: Vec<String>,
    pub(crate) blocked_by: Vec<StateName>,
    pub(crate) turns: Vec<Turn<StateName>>,
    pub(crate) behaviours: Vec<Behaviour>,
    source: Source,
    warnings: Vec<Diagnostic>,
}

/// A kind of agent: its file, and the present value of each of its numbers. Cloning is cheap.
#[derive(Clone)]
pub struct Species {
    definition: Arc<Definition>,
    params: Arc<[Param]>,
    /// Made from `params`.
    parameters: Arc<[Parameter]>,
    numbers: Numbers,
}

impl Species {
    /// Reads a species file, RON or JSON.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        compile::compile(source)
    }

    /// Whether the text, even if broken, has a field that only species files have.
    pub fn is_species_file(source: &Source) -> bool {
        let fields =
            ["figure", "color", "colour", "eats", "hunts", "flees", "blocked_by", "turns", "behaviours", "behaviors"];
        fields.into_iter().chain(numbers::SPECS.iter().map(|spec| spec.name)).any(|field| source.peek(field).is_some())
    }

    /// Its name, in lower case: letters, digits, `-` and `_`.
    pub fn name(&self) -> &str {
        &self.definition.name
    }

    /// What its file says of it; may be empty.
    pub fn description(&self) -> &str {
        &self.definition.description
    }

    /// How it is drawn.
    pub fn look(&self) -> Look {
        self.definition.look
    }

    /// The names of the species that it hunts.
    pub fn hunts(&self) -> &[String] {
        &self.definition.hunts
    }

    /// The text that it was read from.
    pub fn source(&self) -> &Source {
        &self.definition.source
    }

    /// What in its file is allowed but probably not meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.definition.warnings
    }

    /// The numbers that matter to this species.
    pub fn params(&self) -> &[Param] {
        &self.params
    }

    /// Those of its [`params`](Self::params) that are fields of every species file.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// Sets a parameter. A value past the ends of its slider is allowed if it makes sense.
    pub fn set(&mut self, name: &str, value: f64) -> Result<(), Diagnostic> {
        let Some(index) = self.params.iter().position(|param| param.name == name) else {
            let unknown = Diagnostic::error(format!("the species {} has no parameter `{name}`", self.name()));
            return Err(unknown.suggest(name, self.params.iter().map(|param| &param.name)));
        };
        let spec = numbers::spec(name).expect("every parameter has a spec");
        spec.check(value).map_err(|fault| Diagnostic::error(format!("{}.{name} {fault}", self.name())))?;
        *(spec.slot)(&mut self.numbers) = value;
        let param = &mut Arc::make_mut(&mut self.params)[index];
        (param.value, param.min, param.max) = (value, param.min.min(value), param.max.max(value));
        self.parameters = Parameter::all(&self.params);
        Ok(())
    }

    pub(crate) fn definition(&self) -> &Definition {
        &self.definition
    }

    pub(crate) const fn numbers(&self) -> &Numbers {
        &self.numbers
    }

    /// The line of its file that lists a behaviour, or `None` if the list was left to the default.
    pub(crate) fn line_of_behaviour(&self, rank: usize) -> Option<usize> {
        compile::behaviours_place(self.source()).map(|list| list.index(rank).line())
    }
}

impl fmt::Debug for Species {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Species").field("name", &self.name()).field("numbers", &self.numbers).finish()
    }
}
