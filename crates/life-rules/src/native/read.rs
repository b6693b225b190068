//! Parsing a rule, and telling what parts of the language it uses.

use life_source::{Diagnostic, Place, Source};
use serde::Deserialize;

use super::choices::{Next, When};
use super::file::{ClauseDef, RuleFile, Shape, Test};
use super::formula_file::PassDef;
use super::scalars::Scalar;
use super::spelt;
use crate::model::Origin;

/// The newest version of the format. Every earlier one must stay readable.
const VERSION: u32 = 2;

pub(super) fn file(origin: &Origin) -> Result<RuleFile, Diagnostic> {
    let (source, root) = (&origin.source, origin.root());
    let mut file: RuleFile = if origin.is_inline {
        inline(source)?
    } else {
        source.check_version(VERSION)?;
        source.parse()?
    };
    if file.version.is_some_and(|version| !(1..=VERSION).contains(&version)) {
        return Err(root.field("version").error(format!("this version of life reads rules of formats 1 to {VERSION}")));
    }
    for (index, state) in file.states.list.iter_mut().enumerate() {
        conditions(&mut state.next, source, &root.field("states").index(index).field("next"))?;
    }
    if let Some(Next::Clauses(clauses)) = &mut file.next {
        conditions(clauses, source, &root.field("next"))?;
    }
    for (index, pass) in file.passes.iter_mut().enumerate() {
        if let PassDef::Together { next: Some(Next::Clauses(clauses)), .. } = pass {
            conditions(clauses, source, &root.field("passes").index(index).field("Together").field("next"))?;
        }
    }
    Ok(file)
}

fn inline(model: &Source) -> Result<RuleFile, Diagnostic> {
    #[derive(Deserialize)]
    struct Model {
        name: Option<String>,
        description: Option<String>,
        rule: RuleFile,
    }
    let Model { name, description, mut rule } = model.parse()?;
    rule.name = rule.name.or(name);
    if rule.description.is_empty() {
        rule.description = description.unwrap_or_default();
    }
    Ok(rule)
}

/// Reads each `when` that is not a formula, from its own text.
fn conditions(clauses: &mut [ClauseDef], source: &Source, list: &Place) -> Result<(), Diagnostic> {
    for (index, clause) in clauses.iter_mut().enumerate() {
        if let Some(when @ When::Unread) = &mut clause.when {
            *when = When::Test(condition(source, &list.index(index).field("when"))?);
        }
    }
    Ok(())
}

fn condition(source: &Source, place: &Place) -> Result<Test, Diagnostic> {
    let (text, span) = (source.text(), place.span());
    // RON's attributes stand before the file's value, and apply to all of it.
    let before = &text[..source.root().span().start];
    let attributes = if before.trim_start().starts_with(['#', '/']) && before.contains("#!") { before } else { "" };
    let parse = |before: &str, value: &str| Source::new(source.name(), [before, value].concat()).parse::<Test>();
    parse(attributes, &text[span.clone()]).or_else(|_| {
        // Read again at its own line and column, so that the error can be marked in the file.
        let blank = |letter| if letter == '\n' { letter } else { ' ' };
        let padding: String = attributes.chars().chain(text[attributes.len()..span.start].chars().map(blank)).collect();
        parse(&padding, &text[span.start..]).map_err(|error| remarked(&error, source, place))
    })
}

/// The same error, showing the source's text at its line and column.
fn remarked(error: &Diagnostic, source: &Source, fallback: &Place) -> Diagnostic {
    let span = || {
        let line = source.text().split('\n').nth(error.line()? - 1)?;
        let rest = &line[line.char_indices().nth(error.column()? - 1)?.0..];
        source.span_of(&rest[..rest.floor_char_boundary(error.marked_line()?[1].len())])
    };
    let marked = source.error(span().unwrap_or_else(|| fallback.span()), error.message());
    error.help().into_iter().fold(marked, Diagnostic::with_help)
}

impl RuleFile {
    /// Where it first has something that only a rule with formulas can have.
    pub(super) fn formula_place<'a>(&self, root: &Place<'a>) -> Option<Place<'a>> {
        let start = self.start.as_ref();
        let fields = [
            (!self.fields.is_empty(), "fields"),
            (self.next.is_some(), "next"),
            (!self.passes.is_empty(), "passes"),
            (!self.lets.is_empty(), "let"),
            (!self.letters.is_empty(), "letters"),
            (!self.conserves.is_empty(), "conserves"),
            (!self.neighbourhoods.is_empty(), "neighbourhoods"),
            (matches!(self.neighbourhood, Some(Shape::Radial(..))), "neighbourhood"),
            (self.states.list.iter().flat_map(|state| &state.next).any(|clause| self.has_formula(clause)), "states"),
        ];
        let in_start = start.and_then(|start| start.state.as_ref()).map(|_| root.field("start").field("state"));
        fields.into_iter().find(|&(is_there, _)| is_there).map(|(_, name)| spelt(root, name)).or(in_start)
    }

    /// One word that names nothing is taken for a misspelt state.
    fn has_formula(&self, clause: &ClauseDef) -> bool {
        let is_formula = |to: &String| {
            let is_known = |part: &str| {
                part == "state" || part.parse::<u8>().is_ok() || self.params.names().any(|name| name == part)
            };
            let is_word = || to.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter));
            let is_state = || self.states.list.iter().any(|state| state.name == *to) || to.parse::<usize>().is_ok();
            (!is_word() || is_known(to) || to.split('-').all(is_known)) && !is_state()
        };
        matches!(clause.when, Some(When::Formula(_))) || matches!(&clause.to, Scalar::Text(to) if is_formula(to))
    }

    /// Whether it has anything besides formulas that format 1 lacks.
    pub(super) fn has_new_settings(&self) -> bool {
        let has_steps = self.params.0.iter().any(|(_, param)| param.step.is_some());
        has_steps || self.states.is_short || self.palette.is_some() || self.version == Some(2)
    }
}
