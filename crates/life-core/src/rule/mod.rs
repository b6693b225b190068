//! The compiled rule that every notation becomes.

mod as_tree;
mod clause;
mod compiled;
mod count_table;
mod dependencies;
mod flat_tree;
mod inputs;
mod inversion;
mod life_table;
mod neighbourhood;
mod program;
mod sets;
mod symmetry;
pub(crate) mod synthesis;
mod tabulate;
mod tree;

use std::sync::Arc;

use life_expr::{Context, Evaluator};

use crate::formula::{self, Around};
use crate::{Dice, Point, Probability, State};
pub use clause::{Clause, Condition};
use compiled::Compiled;
pub(crate) use count_table::CountTable;
pub use dependencies::Dependencies;
pub(crate) use flat_tree::FlatTree;
pub use inversion::Inversion;
pub(crate) use life_table::{CENTRE, LifeTable, window_bit};
pub(crate) use neighbourhood::Span;
pub use neighbourhood::{MAX_RANGE, Neighbourhood};
pub use program::{Corner, Field, MAX_FIELDS, MAX_PASSES, MAX_REWRITES, Outside, Pass, Program, Rewrite};
pub use sets::{StateSet, ValueSet};
pub use symmetry::Symmetry;
pub use tree::{DecisionTree, TreeBuilder};

/// The most states that a rule can have.
pub const MAX_STATES: usize = 256;

/// Why a rule cannot be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// Too few or too many states.
    #[error("a rule has from 2 to {MAX_STATES} states")]
    States,
    /// A clause leads to a state that the rule lacks.
    #[error("a clause leads to state {0}, which the rule lacks")]
    NoSuchState(State),
    /// A neighbour is too far away, or too near.
    #[error("a neighbourhood's range is from 1 to {MAX_RANGE}")]
    Range,
    /// The weights are too large to sum.
    #[error("a neighbourhood's weights may add up to at most {}", neighbourhood::MAX_TOTAL_WEIGHT)]
    Weight,
    /// A tree's node has the wrong children.
    #[error("each node of a rule tree needs one child a state, each from the level below")]
    MalformedTree,
    /// A tree has more than [`TreeBuilder::MAX_ENTRIES`] entries.
    #[error("the rule's decision tree has more than the limit of {} entries", TreeBuilder::MAX_ENTRIES)]
    TreeTooLarge,
    /// Too many fields.
    #[error("a rule has at most {MAX_FIELDS} fields")]
    Fields,
    /// Start formulas wait for each other.
    #[error("this start needs a value that cannot start before it, as the starts read each other in a circle")]
    Starts,
    /// Too many passes.
    #[error("a rule has at most {MAX_PASSES} passes")]
    Passes,
    /// Too many pictures, or one that names a fifth corner.
    #[error("a pass of blocks has at most {MAX_REWRITES} pictures, of four cells each")]
    Rewrites,
}

/// The code that steps a rule. It follows from what the rule does, not from how it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kernel {
    /// Bit planes, with the shortest known circuit for B3/S23.
    Conway,
    /// Bit planes, for any other birth and survival counts of eight neighbours, with or without decay.
    Totalistic,
    /// Bit planes, for rules in which the arrangement of the eight neighbours matters.
    Arrangement,
    /// Clauses evaluated on vectors: a byte a cell, or bit planes if they only count live cells in a square.
    Clauses,
    /// A byte a cell, looked up in a decision tree.
    Tree,
    /// A byte a cell and a number for each field, with formulas evaluated on rows of cells.
    Formula,
}

/// What becomes of one cell, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    /// The cell's next state.
    pub next: State,
    /// The first of its state's clauses that holds, if the rule has clauses and one does.
    pub clause: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Transition {
    /// The clauses of each state.
    Clauses(Vec<Vec<Clause>>),
    Table(LifeTable),
    Tree(DecisionTree),
    /// The rule's program, as it is.
    Formulas {
        keeps_background: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
struct SharedProgram(Arc<Program>);

/// The numbers that are written in a program are finite, so it equals itself.
impl Eq for SharedProgram {}

/// How cells change from one generation to the next. Names and colours live elsewhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    states: usize,
    neighbourhood: Neighbourhood,
    transition: Transition,
    range: u32,
    dependencies: Dependencies,
    life_table: Option<LifeTable>,
    program: Option<SharedProgram>,
    /// Only engines see a rule that has this. See [`Self::as_held`].
    odd: Option<Box<Rule>>,
    compiled: Compiled,
}

impl Rule {
    /// Conway's Game of Life, B3/S23.
    pub fn conway() -> Self {
        let moore = Neighbourhood::moore(1).expect("range 1 is allowed");
        Self::classify(2, moore, Transition::Table(LifeTable::conway()))
    }

    /// A rule with a list of clauses for each state. The first that holds wins; with none, the
    /// cell stays as it is.
    pub fn from_clauses(neighbourhood: Neighbourhood, clauses: Vec<Vec<Clause>>) -> Result<Self, RuleError> {
        let states = checked_states(clauses.len())?;
        if let Some(clause) = clauses.iter().flatten().find(|clause| usize::from(clause.to) >= states) {
            return Err(RuleError::NoSuchState(clause.to));
        }
        let transition = Transition::Clauses(clauses);
        if transition.tests().any(|test| reach(test) > MAX_RANGE) {
            return Err(RuleError::Range);
        }
        Ok(Self::classify(states, neighbourhood, transition))
    }

    /// A range-1 rule with two states, or a Generations rule with more.
    ///
    /// `lives` is given a 3×3 window in which bit `3 * (dy + 1) + (dx + 1)` is set if that cell is
    /// in state 1, and says whether its centre is born or survives. `neighbourhood` only tells
    /// people which cells matter.
    pub fn from_windows(
        states: usize,
        neighbourhood: Neighbourhood,
        lives: impl Fn(u16) -> bool,
    ) -> Result<Self, RuleError> {
        if neighbourhood.range() > 1 {
            return Err(RuleError::Range);
        }
        Ok(Self::classify(checked_states(states)?, neighbourhood, Transition::Table(LifeTable::from_fn(lives))))
    }

    /// A rule given by a decision tree. Six neighbours laid out as a hexagon make it hexagonal.
    pub fn from_tree(tree: DecisionTree) -> Self {
        let around = tree.order.iter().filter(|&&offset| offset != (0, 0)).map(|&(dx, dy)| (dx, dy, 1));
        let custom = Neighbourhood::custom(around).expect("a tree has range 1");
        let hexagon = Neighbourhood::hexagonal(1).expect("range 1 is allowed");
        let neighbourhood = if custom.offsets().eq(hexagon.offsets()) { hexagon } else { custom };
        Self::classify(tree.states, neighbourhood, Transition::Tree(tree))
    }

    /// A rule of formulas. One with few possible inputs runs on the same kernel as if it were written as clauses.
    pub fn from_program(program: Program) -> Result<Self, RuleError> {
        let states = checked_states(program.states)?;
        program.check()?;
        let rule = tabulate::tabulate(&program).unwrap_or_else(|| Self {
            states,
            neighbourhood: program.neighbourhood.clone(),
            transition: Transition::Formulas { keeps_background: program.keeps_background() },
            range: program.range(),
            dependencies: program.dependencies(),
            life_table: None,
            program: None,
            odd: None,
            compiled: Compiled::default(),
        });
        Ok(Self { program: Some(SharedProgram(Arc::new(program))), ..rule })
    }

    fn classify(states: usize, neighbourhood: Neighbourhood, transition: Transition) -> Self {
        let range = transition.tests().map(reach).fold(neighbourhood.range().max(1), u32::max);
        let uses_chance =
            transition.tests().any(|test| matches!(test, Condition::Chance(odds) if odds.foregone().is_none()));
        let dependencies = if uses_chance { Dependencies::CHANCE } else { Dependencies::default() };
        let mut rule = Self {
            states,
            neighbourhood,
            transition,
            range,
            dependencies,
            life_table: None,
            program: None,
            odd: None,
            compiled: Compiled::default(),
        };
        if range == 1 && dependencies.is_uniform() && rule.sees_only_state_one() {
            rule.life_table = LifeTable::recognise(states, |centre, window| {
                rule.next(
                    |dx, dy| if (dx, dy) == (0, 0) { centre } else { State::from(window & window_bit(dx, dy) != 0) },
                )
            });
        }
        rule
    }

    fn sees_only_state_one(&self) -> bool {
        let blind = |set: &StateSet| (2..self.states).all(|state| set.contains(state as State) == set.contains(0));
        match &self.transition {
            Transition::Table(_) => true,
            Transition::Formulas { .. } => false,
            Transition::Tree(tree) => tree.sees_only_state_one(),
            Transition::Clauses(_) => self.transition.tests().all(|test| match test {
                Condition::Count { of: set, .. } | Condition::Neighbour { is: set, .. } => blind(set),
                Condition::Sum(_) | Condition::Highest(_) => self.states == 2,
                _ => true,
            }),
        }
    }

    /// The number of states.
    pub const fn states(&self) -> usize {
        self.states
    }

    /// The cells that counts and sums go over.
    pub const fn neighbourhood(&self) -> &Neighbourhood {
        &self.neighbourhood
    }

    /// How far the rule looks along either axis; at least 1.
    pub const fn range(&self) -> u32 {
        self.range
    }

    /// The formulas that it was made of, if it was.
    pub fn program(&self) -> Option<&Program> {
        self.shared_program().map(Arc::as_ref)
    }

    pub(crate) fn shared_program(&self) -> Option<&Arc<Program>> {
        self.program.as_ref().map(|program| &program.0)
    }

    /// Its formulas, if they are what steps it.
    pub(crate) fn untabulated(&self) -> Option<&Arc<Program>> {
        self.shared_program().filter(|_| matches!(self.transition, Transition::Formulas { .. }))
    }

    /// The numbers that each cell holds besides its state.
    pub fn fields(&self) -> &[Field] {
        self.program().map_or(&[], |program| &program.fields)
    }

    /// The number of passes in a generation. A rule without formulas has one.
    pub fn passes(&self) -> usize {
        self.program().map_or(1, |program| program.passes.len().max(1))
    }

    /// Whether its formulas read or change agents or globals.
    pub fn sees_agents(&self) -> bool {
        self.program().is_some_and(Program::meets_agents)
    }

    /// Whether it has no formula that gives a cell or a field a next value, so that a generation can pass it over.
    pub fn is_idle(&self) -> bool {
        let is_idle = |pass: &Pass| matches!(pass, Pass::Together(update) if update.expressions().next().is_none());
        self.program().is_some_and(|program| program.passes.iter().all(is_idle))
    }

    /// Whether it runs only in a world with a width and a height.
    pub fn needs_bounds(&self) -> bool {
        !(self.keeps_background() || self.can_be_inverted())
            || self.untabulated().is_some_and(|program| program.local_update().is_none())
    }

    /// Whether chance plays no part.
    pub const fn is_deterministic(&self) -> bool {
        !self.dependencies.seed
    }

    /// What it looks at besides the states around a cell.
    pub const fn dependencies(&self) -> Dependencies {
        self.dependencies
    }

    /// Whether empty space is sure to stay empty. Other rules need a finite world, or an [`Inversion`].
    pub fn keeps_background(&self) -> bool {
        let clauses = match &self.transition {
            Transition::Clauses(clauses) => clauses,
            Transition::Formulas { keeps_background } => return *keeps_background,
            _ => return self.next(|_, _| 0) == 0,
        };
        for clause in &clauses[0] {
            match clause.when.on_background(&self.neighbourhood) {
                Some(false) => {}
                _ if clause.to != 0 => return false,
                Some(true) => break,
                None => {}
            }
        }
        true
    }

    /// The code that steps this rule.
    pub fn kernel(&self) -> Kernel {
        match (&self.life_table, &self.transition) {
            (Some(table), _) if self.states == 2 && *table == LifeTable::conway() => Kernel::Conway,
            (Some(table), _) if table.is_totalistic() => Kernel::Totalistic,
            (Some(_), _) => Kernel::Arrangement,
            (None, Transition::Tree(_)) => Kernel::Tree,
            (None, Transition::Formulas { .. }) => Kernel::Formula,
            (None, _) => Kernel::Clauses,
        }
    }

    /// What becomes of the cell `at`, given the state at each offset from it.
    ///
    /// Formulas are evaluated as on the endless plane, and leave the cell as it is if they cannot run there or if they
    /// fault. [`Universe::decide`](crate::Universe::decide) knows the whole world.
    pub fn decide(&self, at: Point, dice: Dice, cell: impl Fn(i32, i32) -> State) -> Decision {
        let state = cell(0, 0);
        match &self.transition {
            Transition::Tree(tree) => Decision { next: tree.next(cell), clause: None },
            Transition::Formulas { .. } => {
                let next = self.program().and_then(|program| {
                    let mut context = Context::new(&program.params, self.states);
                    context.dice = dice.of_pass(0);
                    let update = program.local_update()?;
                    Evaluator::new(context).update(&Around(at, &cell), update, formula::cell(at), &mut []).ok()
                });
                Decision { next: next.unwrap_or(state), clause: None }
            }
            Transition::Table(table) => {
                let offsets = (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| (dx, dy)));
                let window = offsets.filter(|&(dx, dy)| cell(dx, dy) == 1).map(|(dx, dy)| window_bit(dx, dy)).sum();
                Decision { next: table.next(self.states, state, window), clause: None }
            }
            Transition::Clauses(clauses) => {
                let clauses = &clauses[usize::from(state)];
                let mut draws = 0;
                let mut happens = |probability: Probability| {
                    draws += 1;
                    probability.happens(dice.roll(at, draws - 1))
                };
                let clause =
                    clauses.iter().position(|clause| clause.when.holds(&self.neighbourhood, &cell, &mut happens));
                Decision { next: clause.map_or(state, |index| clauses[index].to), clause }
            }
        }
    }

    pub(crate) const fn transition(&self) -> &Transition {
        &self.transition
    }

    /// The rule as a table, if it has range 1 and can run on bit planes.
    pub(crate) const fn life_table(&self) -> Option<&LifeTable> {
        self.life_table.as_ref()
    }

    /// A cell's next state under a uniform rule.
    pub(crate) fn next(&self, cell: impl Fn(i32, i32) -> State) -> State {
        self.decide(Point::default(), Dice::new(0, 0), cell).next
    }
}

impl Transition {
    fn tests(&self) -> impl Iterator<Item = &Condition> {
        let clauses = if let Self::Clauses(clauses) = self { &clauses[..] } else { &[] };
        clauses.iter().flatten().flat_map(|clause| clause.when.tests())
    }
}

fn reach(test: &Condition) -> u32 {
    match test {
        Condition::Neighbour { dx, dy, .. } => dx.unsigned_abs().max(dy.unsigned_abs()),
        _ => 0,
    }
}

fn checked_states(states: usize) -> Result<usize, RuleError> {
    (2..=MAX_STATES).contains(&states).then_some(states).ok_or(RuleError::States)
}
