//! A pattern, a snapshot or a model, told apart by content.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use life_core::{FieldValues, Rect};
use life_formats::{Opened, PatternFile, memory_for_files};
use life_model::Model;
use life_source::{Diagnostic, Source, Syntax, TextStream};

use crate::definition::Definition;
use crate::files::STANDARD_INPUT;
use crate::kind::Kind;
use crate::library::Library;
use crate::list::List;
use crate::notice::failure;
use crate::run::Checkpoint;
use crate::snapshot::{Held, Skimmed};

/// Enough of a file to tell RON from a pattern.
const HEAD_BYTES: usize = 2048;

/// A file that starts as a world does, and is larger than this, is not searched for signs of a definition.
pub(crate) const MAX_DOUBTFUL_BYTES: usize = 8 << 20;

pub(crate) enum Content {
    Pattern(Box<PatternFile>),
    Snapshot(Box<(Checkpoint, Held)>),
    /// With the file to follow for it.
    Model(Model, Option<PathBuf>),
}

pub(crate) struct Document {
    /// What messages call it.
    pub(crate) name: String,
    /// Where else to look for the rule that it names.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) content: Content,
}

/// A file that has been opened, before anything is made of it.
pub(crate) struct Raw {
    text: TextStream<'static>,
    /// What has had to be read already: a picture, an archive, or a pattern below its rule.
    pattern: Option<PatternFile>,
    /// `None` for standard input, and for a text that is in no file.
    path: Option<PathBuf>,
    /// The bytes that its content may take.
    memory: usize,
}

impl Raw {
    /// Opens a file, a built-in, or standard input for `-`, for a world with this memory budget.
    pub(crate) fn open(path: &Path, library: &Library, budget: usize) -> Result<Self, Diagnostic> {
        let path = (path != Path::new("-")).then(|| library.locate(path)).transpose()?;
        let (name, bytes) = match &path {
            None => (STANDARD_INPUT.to_owned(), library.files().standard_input()),
            Some(path) => (library.label(path), bytes_at(path, library)?),
        };
        Self::new(&name, bytes, path, budget)
    }

    /// Takes a text that is in no file. A `@RULE` alone counts as a pattern with no cells.
    pub(crate) fn of_text(text: &Source, budget: usize) -> Result<Self, Diagnostic> {
        let mut raw = Self::new(text.name(), Box::new(Cursor::new(text.text().to_owned())), None, budget)?;
        if raw.pattern.is_none() && matches!(raw.kind_by_head(), Kind::Pattern | Kind::Rule | Kind::Unknown(_)) {
            raw.pattern = life_formats::read_rule_first(text.name(), text.text(), raw.memory).transpose()?;
        }
        Ok(raw)
    }

    fn new(name: &str, bytes: Box<dyn Read>, path: Option<PathBuf>, budget: usize) -> Result<Self, Diagnostic> {
        let memory = memory_for_files(budget);
        let Opened { mut text, pattern, .. } = life_formats::open_any(name, bytes, memory)?;
        text.fill(HEAD_BYTES)?;
        let mut raw = Self { text, pattern, path, memory };
        if raw.kind_by_head() == Kind::Rule && !raw.path.as_deref().is_some_and(Definition::has_extension) {
            let whole = raw.source_within(MAX_DOUBTFUL_BYTES)?;
            let file = whole.and_then(|whole| life_formats::read_rule_first(name, whole.text(), memory)).transpose()?;
            raw.pattern = file.filter(|file| file.pattern.population() > 0);
        }
        Ok(raw)
    }

    /// The kind that the start of the file shows.
    pub(crate) fn kind_by_head(&self) -> Kind {
        let text = self.text.text();
        self.kind_of(&Source::new("", &text[..text.floor_char_boundary(HEAD_BYTES)]))
    }

    pub(crate) fn kind_of(&self, source: &Source) -> Kind {
        if self.pattern.is_some() {
            Kind::Pattern
        } else {
            Kind::of(source, self.path.as_deref().unwrap_or(Path::new("")))
        }
    }

    /// The whole text, if it has at most `limit` bytes. The file can still be parsed afterwards.
    pub(crate) fn source_within(&mut self, limit: usize) -> Result<Option<Source>, Diagnostic> {
        self.text.fill(limit + 1)?;
        Ok((self.text.text().len() <= limit).then(|| Source::new(self.text.name(), self.text.text())))
    }

    pub(crate) fn list(&mut self) -> Result<List<'_>, Diagnostic> {
        if self.pattern.is_some() {
            return Err(failure("this is a pattern, not a list of agents").in_file(self.text.name()));
        }
        // An agent takes up to four times as much as its text.
        let limit = self.memory / 4;
        self.text.fill(limit + 1)?;
        if self.text.text().len() > limit {
            let error = failure(format!("the list passes the limit of {} MiB", limit >> 20));
            return Err(error.in_file(self.text.name()).with_help("a larger `memory_mb` raises the limit"));
        }
        List::read(self.text.name(), self.text.text())
    }

    pub(crate) fn parse(mut self, library: &Library) -> Result<Document, Diagnostic> {
        let name = self.text.name().to_owned();
        let by_head = self.kind_by_head();
        let whole = if matches!(by_head, Kind::Unknown(_)) { self.source_within(MAX_DOUBTFUL_BYTES)? } else { None };
        let content = match (whole.map(|source| (self.kind_of(&source), source)), by_head) {
            (Some((Kind::Model, source)), _) => self.model(&source, library)?,
            (Some((Kind::Pattern, _)), _) | (_, Kind::Pattern | Kind::AgentList | Kind::Unknown(Syntax::Json)) => {
                let file = self.pattern.take().map_or_else(|| life_formats::read_from(&mut self.text, self.memory), Ok);
                Content::Pattern(Box::new(file?))
            }
            _ => {
                let skimmed = Skimmed::read(&mut self.text, self.memory)?;
                match self.kind_of(skimmed.source()) {
                    Kind::Model => self.model(skimmed.source(), library)?,
                    kind => {
                        refuse_definition(kind, &name)?;
                        Content::Snapshot(Box::new(skimmed.into_checkpoint(library)?))
                    }
                }
            }
        };
        let folder = self.path.as_deref().and_then(Path::parent).map(Path::to_owned);
        Ok(Document { name, folder, content })
    }

    fn model(&self, source: &Source, library: &Library) -> Result<Content, Diagnostic> {
        let file = self.path.as_deref().and_then(|path| library.followable(library.files().absolute(path)));
        Ok(Content::Model(Model::parse(source)?, file))
    }

    /// A field's values, from CSV or a picture, centred on the origin.
    pub(crate) fn field(name: &str, path: &Path, library: &Library) -> Result<FieldValues, Diagnostic> {
        let (label, bytes) = match path == Path::new("-") {
            true => (STANDARD_INPUT.to_owned(), library.files().standard_input()),
            false => (library.label(path), bytes_at(path, library)?),
        };
        let grid = life_formats::read_field(&label, &life_formats::load(&label, bytes)?)?;
        Ok(FieldValues::new(name, Rect::centred(grid.width.into(), grid.height.into()), grid.values))
    }
}

impl Library {
    /// The bytes, decompressed, of a file that [`WorldOptions`](crate::WorldOptions) name by its path or its name.
    pub fn input(&self, path: &Path) -> Result<impl Read + use<>, Diagnostic> {
        let path = self.locate(path)?;
        life_formats::decompressing(&self.label(&path), bytes_at(&path, self)?)
    }
}

fn bytes_at(path: &Path, library: &Library) -> Result<Box<dyn Read>, Diagnostic> {
    if let Some(text) = library.built_in(path) {
        return Ok(Box::new(text.as_bytes()));
    }
    let unreadable = |error| failure(format!("cannot read the file: {error}")).in_file(path.display().to_string());
    library.files().open(path).map_err(|error| library.suggest_pattern(path, unreadable(error)))
}

fn refuse_definition(kind: Kind, name: &str) -> Result<(), Diagnostic> {
    let (what, help) = match kind {
        Kind::Rule => ("a rule", "give it to `--rule`"),
        Kind::Species => ("a species", "give it to `--species`"),
        Kind::Settings => ("a settings file", "settings are read from config/settings.ron"),
        _ => return Ok(()),
    };
    Err(failure(format!("this is {what}, not a pattern or a snapshot")).in_file(name).with_help(help))
}
