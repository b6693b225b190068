//! Finding a value in a RON or JSON text by its path.

use std::ops::Range;

use crate::outline::Node;
use crate::{Diagnostic, Source, literal};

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

/// A [`Place`] that holds on to its source, for errors that are found later.
#[derive(Clone, Debug)]
pub struct OwnedPlace {
    source: Source,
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

impl OwnedPlace {
    /// The place.
    pub fn place(&self) -> Place<'_> {
        Place { source: &self.source, path: self.path.clone(), on_key: self.on_key }
    }
}

impl From<&Place<'_>> for OwnedPlace {
    fn from(place: &Place<'_>) -> Self {
        Self { source: place.source.clone(), path: place.path.clone(), on_key: place.on_key }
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

    /// An error that marks these bytes of a string, counted as it reads once parsed. A list of strings counts as
    /// lines, with one byte between each and the next. Any other value is marked whole.
    pub fn error_within(&self, bytes: Range<usize>, message: impl Into<String>) -> Diagnostic {
        self.source.error(self.span_within(bytes).unwrap_or_else(|| self.span()), message)
    }

    /// The bytes of the source's text that hold the value.
    pub fn span(&self) -> Range<usize> {
        match self.node() {
            Ok(Node { key: Some(key), .. }) if self.on_key => key.clone(),
            Ok(node) | Err(node) => node.span.clone(),
        }
    }

    fn then(&self, step: Step) -> Self {
        Self { source: self.source, path: self.path.iter().cloned().chain([step]).collect(), on_key: false }
    }

    /// The value, or else the nearest that is there.
    fn node(&self) -> Result<&Node, &Node> {
        self.path.iter().try_fold(self.source.outline(), |node, step| {
            let child = match step {
                Step::Field(name) => node.field(self.source.text(), name),
                Step::Index(index) => node.children.get(*index),
            };
            child.ok_or(node)
        })
    }

    fn span_within(&self, bytes: Range<usize>) -> Option<Range<usize>> {
        let (node, text) = (self.node().ok()?, self.source.text());
        let is_list = !self.on_key && text[node.span.clone()].starts_with('[');
        let lines =
            if is_list { node.children.iter().map(|line| line.span.clone()).collect() } else { vec![self.span()] };
        let mut skipped = 0;
        for line in lines {
            let offsets = literal::offsets(&text[line.clone()], bytes.end.max(bytes.start) - skipped)?;
            if let Some(start) = offsets.get(bytes.start - skipped) {
                let end = offsets.get(bytes.end.saturating_sub(skipped)).or(offsets.last())?;
                return Some(line.start + start..line.start + end);
            }
            skipped += offsets.len();
        }
        None
    }
}
