//! Finding a value in a RON or JSON text by its path.

use std::ops::Range;

use crate::outline::Node;
use crate::{Diagnostic, Source};

/// The path to a value in a [`Source`], the same for RON and JSON.
///
/// The text is searched only when a position is asked for. A path that leads to no value, such as
/// a field left at its default, marks the nearest value that is there.
#[derive(Clone, Debug)]
pub struct Place<'a> {
    source: &'a Source,
    path: Vec<Step>,
    on_key: bool,
}

#[derive(Clone, Debug)]
enum Step {
    Field(String),
    Index(usize),
}

impl Source {
    /// The place of the whole RON or JSON value.
    pub fn root(&self) -> Place<'_> {
        Place { source: self, path: Vec::new(), on_key: false }
    }
}

impl Place<'_> {
    /// A struct's field, a map's entry, or the content of the enum variant of this name.
    #[must_use]
    pub fn field(&self, name: &str) -> Self {
        self.then(Step::Field(name.to_owned()))
    }

    /// An item of a list or a tuple.
    #[must_use]
    pub fn index(&self, index: usize) -> Self {
        self.then(Step::Index(index))
    }

    /// The field's name or the entry's key, rather than its value.
    #[must_use]
    pub fn key(&self) -> Self {
        Self { on_key: true, ..self.clone() }
    }

    /// The line on which the value starts, counted from 1.
    pub fn line(&self) -> usize {
        self.source.line_of(self.span().start)
    }

    /// An error that marks the value.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.source.error(self.span(), message)
    }

    /// A warning that marks the value.
    pub fn warning(&self, message: impl Into<String>) -> Diagnostic {
        self.error(message).into_warning()
    }

    fn then(&self, step: Step) -> Self {
        Self { source: self.source, path: self.path.iter().cloned().chain([step]).collect(), on_key: false }
    }

    fn span(&self) -> Range<usize> {
        let mut node: &Node = self.source.outline();
        for step in &self.path {
            let child = match step {
                Step::Field(name) => node.field(self.source.text(), name),
                Step::Index(index) => node.children.get(*index),
            };
            match child {
                Some(child) => node = child,
                None => return node.span.clone(),
            }
        }
        node.key.clone().filter(|_| self.on_key).unwrap_or_else(|| node.span.clone())
    }
}
