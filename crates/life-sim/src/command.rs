//! Everything that can be done to a simulation.

use std::path::PathBuf;

use life_agents::Value;
use life_core::{Cells, FieldValues, Point, Rect, State, Topology};
use life_model::PasteMode;
use life_source::Source;

use crate::border::BorderChoice;
use crate::clip::{Clip, Rearrangement};

/// One change to a [`Simulation`](crate::Simulation). A command that fails changes nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Gives these cells a state. Points outside the world are skipped.
    SetCells(Vec<Point>, State),
    /// Paints a line with no gaps.
    Stroke {
        /// One end.
        from: Point,
        /// The other end.
        to: Point,
        /// The diameter of the round brush.
        brush: u32,
        /// The paint.
        state: State,
    },
    /// Moves a cell on to the next state, or from the last to state 0.
    NextState(Point),
    /// Gives every cell in a rectangle a state; 0 clears it, fields included.
    Fill(Rect, State),
    /// Clears every cell outside a rectangle.
    ClearOutside(Rect),
    /// Gives a state to the connected cells that are in the same state as this one.
    FloodFill(Point, State),
    /// Replaces the cells of a rectangle with random ones.
    RandomFill {
        /// Where.
        area: Rect,
        /// The share of live cells, from 0 to 1.
        density: f64,
        /// The seed of this fill alone.
        seed: u64,
    },
    /// Lays live cells over the world, where they are.
    Paste(Cells),
    /// Starts a new run with no cells and no agents. A field takes its value beyond a closed edge, or else 0.
    Clear,
    /// Starts a new run from random cells. Agents stay.
    Randomize {
        /// The share of live cells, from 0 to 1.
        density: f64,
        /// The seed of the fill and of the run.
        seed: u64,
    },
    /// Starts a new run from the world and the start that the model or the rule suggests.
    ShowRule,
    /// Returns to the run's first cells and agents, keeping today's rule, species, border and seed.
    Reset,
    /// Opens a pattern, a snapshot or a model.
    Open(PathBuf),
    /// Switches to a rulestring, a rule's name or a rule file, keeping the cells. That leaves any model, and its species
    /// if they cannot do without it.
    SetRule(String),
    /// Sets a parameter of the rule, or of a species as `sheep.NAME`.
    Set(String, f64),
    /// Changes the border, keeping the cells.
    SetBorder(BorderChoice),
    /// Changes the width and the height, keeping the cells. An endless world becomes a looping one.
    SetSize(u32, u32),
    /// Changes the size and the border, keeping the cells.
    SetTopology(Topology),
    /// Changes the seed of all chance from here on.
    SetSeed(u64),
    /// Loads a species by name or file.
    AddSpecies(String),
    /// Removes a species and its agents.
    RemoveSpecies(String),
    /// Removes an agent of this species from a cell, or places one if there is none.
    ToggleAgent {
        /// The species, which is loaded if need be.
        species: String,
        /// The cell.
        at: Point,
    },
    /// Places an agent on each of these cells.
    PlaceAgents {
        /// The species, which is loaded if need be.
        species: String,
        /// The cells.
        at: Vec<Point>,
    },
    /// Places agents at random.
    Scatter {
        /// The species, which is loaded if need be.
        species: String,
        /// How many.
        count: usize,
        /// Where; by default the whole of a bounded world, or the pattern's surroundings.
        area: Option<Rect>,
    },
    /// Removes the agents in a rectangle.
    RemoveAgents {
        /// Only those of this species, if given.
        species: Option<String>,
        /// Where.
        area: Rect,
    },
    /// Places the agents of a list. A table with the column `id` takes the place of those that are there.
    ImportAgents(PathBuf),
    /// Advances by this many generations.
    Step(u64),
    /// Moves to a generation, forward or back.
    GoTo(u64),
    /// Moves back one generation.
    Back,
    /// Returns to the moment before the last edit.
    Undo,
    /// Returns to the moment before the last undo.
    Redo,
    /// Gives a field a value at each of some points. Those outside the world are skipped.
    SetField {
        /// The field's name.
        field: String,
        /// The points and their values.
        values: Vec<(Point, f32)>,
    },
    /// Gives a field one value in a rectangle.
    FillField {
        /// The field's name.
        field: String,
        /// Where.
        area: Rect,
        /// The value.
        value: f32,
    },
    /// Starts a new run at the present size and with the present parameters: from the rule's start and the model's
    /// setup, and with as many agents as the last run began with of each species that the model does not bring.
    Setup {
        /// The new run's seed, if not the present one.
        seed: Option<u64>,
    },
    /// Gives one agent's variable a value.
    SetVariable {
        /// The agent's id.
        agent: u64,
        /// The variable's name, or `x`, `y` or `heading`.
        name: String,
        /// A value of the variable's type.
        value: Value,
    },
    /// Gives one of the model's globals a value.
    SetGlobal {
        /// The global's name.
        name: String,
        /// A value of the global's type.
        value: Value,
    },
    /// Starts a new run as [`Setup`](Self::Setup) does, but from random cells in place of those that the rule suggests.
    Restart {
        /// The share of live cells, from 0 to 1.
        density: f64,
        /// The new run's seed.
        seed: u64,
    },
    /// Opens the world that a rulestring, a rule's name or a rule file suggests, with nothing of the present one.
    OpenRule(String),
    /// Opens a text, such as the clipboard's, as [`Open`](Self::Open) does a file.
    OpenText(Source),
    /// Switches as [`SetRule`](Self::SetRule) does, to the rule that a text defines.
    SetRuleText(Source),
    /// Pastes a pattern where it is. Cells in states that the rule lacks are left out, with a warning.
    PasteAs(Clip, PasteMode),
    /// Moves, turns or mirrors the cells of a rectangle, and lays them over those in their new place.
    Rearrange {
        /// Where the cells are.
        area: Rect,
        /// What to do with them.
        how: Rearrangement,
        /// If the last edit brought cells to this area, whether to take only those, and give back what they covered.
        /// Moves that follow each other in this way are one undo step.
        resumes: bool,
    },
    /// Advances the cells of a rectangle by one generation as if they were alone. No cell outside it changes, and the
    /// generation stays.
    AdvanceInside(Rect),
    /// Likewise for the cells outside a rectangle.
    AdvanceOutside(Rect),
    /// Opens what a [link](crate::Simulation::link) holds, given the whole address or all from its `#` on.
    OpenLink(String),
    /// Lays values over the field of their name, with a warning for those outside the world.
    PasteField(FieldValues),
}

/// What an edit does to the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// It changes only numbers in the rule or a species.
    Parameters,
    /// It changes the rule, the species, the border or the seed.
    Definitions,
    /// It changes cells or agents.
    Contents,
    /// It begins another run.
    NewRun,
}

impl Command {
    /// The name of the edit in an undo menu, and its effect; `None` for a move in time.
    pub(crate) const fn edit(&self) -> Option<(&'static str, Effect)> {
        Some(match self {
            Self::SetCells(..) | Self::Stroke { .. } | Self::NextState(_) => ("drawing", Effect::Contents),
            Self::SetField { .. } => ("drawing", Effect::Contents),
            Self::Fill(_, 0) | Self::ClearOutside(_) => ("clear", Effect::Contents),
            Self::Fill(..) | Self::FloodFill(..) | Self::FillField { .. } => ("fill", Effect::Contents),
            Self::RandomFill { .. } => ("random fill", Effect::Contents),
            Self::Paste(_) | Self::PasteAs(..) | Self::PasteField(_) => ("paste", Effect::Contents),
            Self::Rearrange { how: Rearrangement::Move(_), .. } => ("move", Effect::Contents),
            Self::Rearrange { .. } => ("turn or flip", Effect::Contents),
            Self::AdvanceInside(_) | Self::AdvanceOutside(_) => ("advance", Effect::Contents),
            Self::Clear => ("clear", Effect::NewRun),
            Self::Randomize { .. } => ("random fill", Effect::NewRun),
            Self::ShowRule | Self::Setup { .. } | Self::Restart { .. } => ("new start", Effect::NewRun),
            Self::Reset => ("reset", Effect::NewRun),
            Self::Open(_) | Self::OpenText(_) | Self::OpenLink(_) | Self::OpenRule(_) => ("open", Effect::NewRun),
            Self::SetRule(_) | Self::SetRuleText(_) => ("rule change", Effect::Definitions),
            Self::Set(..) => ("parameter change", Effect::Parameters),
            Self::SetBorder(_) | Self::SetTopology(_) => ("border change", Effect::Definitions),
            Self::SetSize(..) => ("size change", Effect::Definitions),
            Self::SetSeed(_) => ("seed change", Effect::Definitions),
            Self::AddSpecies(_) | Self::RemoveSpecies(_) => ("species change", Effect::Definitions),
            Self::ToggleAgent { .. } | Self::PlaceAgents { .. } | Self::Scatter { .. } | Self::ImportAgents(_) => {
                ("agent placement", Effect::Contents)
            }
            Self::RemoveAgents { .. } => ("agent removal", Effect::Contents),
            Self::SetVariable { .. } | Self::SetGlobal { .. } => ("variable change", Effect::Contents),
            Self::Step(_) | Self::GoTo(_) | Self::Back | Self::Undo | Self::Redo => return None,
        })
    }
}
