//! Where a formula stands.

use life_lang::Text;
use life_source::Place;

/// A place in the file, and its path within the rule. Chances are keyed by the path, so its spelling can never change.
pub(super) struct At<'a> {
    pub(super) place: Place<'a>,
    path: String,
}

impl<'a> At<'a> {
    pub(super) fn root(place: Place<'a>) -> Self {
        Self { place, path: String::new() }
    }

    pub(super) fn field(&self, name: &str) -> Self {
        self.then(self.place.field(name), name)
    }

    pub(super) fn index(&self, index: usize) -> Self {
        self.then(self.place.index(index), &index.to_string())
    }

    pub(super) fn text(&self, formula: &str) -> Text {
        Text::new(&self.path, &self.place, formula)
    }

    fn then(&self, place: Place<'a>, step: &str) -> Self {
        Self { place, path: if self.path.is_empty() { step.into() } else { format!("{}.{step}", self.path) } }
    }
}
