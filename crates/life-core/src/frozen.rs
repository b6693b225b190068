//! A copy of a universe's cells that never changes.

use std::borrow::Cow;
use std::sync::Arc;

use crate::engine::Engine;
use crate::{FieldValues, Pattern, PatternRef, Rect, State};

/// All that a [`Universe`](crate::Universe)'s cells held at one time. Clones share it.
///
/// History, snapshots and searches for repeats keep this and not a [`Pattern`], which can only ever hold states.
#[derive(Clone, Debug, Default)]
pub struct Frozen {
    states: Arc<Pattern>,
    fields: Arc<[FieldValues]>,
}

impl From<Pattern> for Frozen {
    fn from(pattern: Pattern) -> Self {
        Self { states: Arc::new(pattern), fields: Arc::default() }
    }
}

impl Frozen {
    /// The states of an engine, without its fields.
    pub(crate) fn of(engine: &dyn Engine) -> Self {
        engine.pattern().into()
    }

    pub(crate) fn is_held_by(&self, engine: &dyn Engine) -> bool {
        PatternRef::of(engine) == self.states()
            && engine.planes().map_or(self.fields.is_empty(), |planes| planes.holds_fields(&self.fields))
    }

    /// The values of the fields, in the rule's order.
    pub fn fields(&self) -> &[FieldValues] {
        &self.fields
    }

    /// The same with other fields.
    #[must_use]
    pub fn with_fields(self, fields: Vec<FieldValues>) -> Self {
        Self { fields: fields.into(), ..self }
    }

    /// The states alone.
    pub fn to_pattern(&self) -> Cow<'_, Pattern> {
        Cow::Borrowed(&self.states)
    }

    /// The states alone, with no copy made unless a clone shares them.
    pub fn into_pattern(self) -> Pattern {
        Arc::unwrap_or_clone(self.states)
    }

    /// The states alone, where they lie.
    pub fn states(&self) -> PatternRef<'_> {
        PatternRef::from(&*self.states)
    }

    /// The number of cells whose state is not 0.
    pub fn population(&self) -> u128 {
        self.states.population()
    }

    /// The highest state present; 0 if there are no cells.
    pub fn highest_state(&self) -> State {
        self.states.highest_state()
    }

    /// The smallest rectangle that holds every live cell.
    pub fn bounds(&self) -> Option<Rect> {
        self.states.bounds()
    }

    /// The same with each live state replaced. State 0 stays 0.
    pub fn map_states(&self, map: impl Fn(State) -> State) -> Self {
        Self { states: Arc::new(self.states.map_states(map)), fields: self.fields.clone() }
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        self.states.memory() + self.fields.iter().map(|field| size_of_val(&*field.values)).sum::<usize>()
    }
}
