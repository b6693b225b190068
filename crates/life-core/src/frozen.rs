//! A copy of a universe's cells that never changes.

use std::borrow::Cow;
use std::sync::Arc;

use crate::engine::Engine;
use crate::{Pattern, PatternRef, Rect, State};

/// All that a [`Universe`](crate::Universe)'s cells held at one time. Clones share it.
///
/// History, snapshots and searches for repeats keep this and not a [`Pattern`], which can only ever hold states.
#[derive(Clone, Debug, Default)]
pub struct Frozen(Arc<Pattern>);

impl From<Pattern> for Frozen {
    fn from(pattern: Pattern) -> Self {
        Self(Arc::new(pattern))
    }
}

impl Frozen {
    pub(crate) fn of(engine: &dyn Engine) -> Self {
        engine.pattern().into()
    }

    pub(crate) fn is_held_by(&self, engine: &dyn Engine) -> bool {
        PatternRef::of(engine) == self.states()
    }

    /// The states alone.
    pub fn to_pattern(&self) -> Cow<'_, Pattern> {
        Cow::Borrowed(&self.0)
    }

    /// The states alone, with no copy made unless a clone shares them.
    pub fn into_pattern(self) -> Pattern {
        Arc::unwrap_or_clone(self.0)
    }

    /// The states alone, where they lie.
    pub fn states(&self) -> PatternRef<'_> {
        PatternRef::from(&*self.0)
    }

    /// The number of cells whose state is not 0.
    pub fn population(&self) -> u128 {
        self.0.population()
    }

    /// The highest state present; 0 if there are no cells.
    pub fn highest_state(&self) -> State {
        self.0.highest_state()
    }

    /// The smallest rectangle that holds every live cell.
    pub fn bounds(&self) -> Option<Rect> {
        self.0.bounds()
    }

    /// The same with each live state replaced. State 0 stays 0.
    pub fn map_states(&self, map: impl Fn(State) -> State) -> Self {
        self.0.map_states(map).into()
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        self.0.memory()
    }
}
