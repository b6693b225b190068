//! A pattern or a snapshot, told apart by content.

use std::io::Read;
use std::path::{Path, PathBuf};

use life_core::Pattern;
use life_formats::{AgentList, PatternFile, memory_for_files};
use life_source::{Diagnostic, Source, Syntax, TextStream};

use crate::kind::Kind;
use crate::library::Library;
use crate::notice::failure;
use crate::run::{About, Checkpoint};
use crate::snapshot::Skimmed;
use crate::store::Store;

/// Enough of a file to tell RON from a pattern.
const HEAD_BYTES: usize = 2048;

/// What a pattern or a snapshot holds, for thumbnails and for stamping.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preview {
    /// The cells.
    pub pattern: Pattern,
    /// The name, the author and the comments.
    pub about: About,
    /// The rule, as the file names it.
    pub rule: Option<String>,
    /// Whether it is a snapshot.
    pub is_snapshot: bool,
}

pub(crate) enum Content {
    Pattern(PatternFile),
    Snapshot(Checkpoint),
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
    /// `None` for standard input.
    path: Option<PathBuf>,
    /// The bytes that its content may take.
    memory: usize,
}

impl Raw {
    /// Opens a file, a built-in, or standard input for `-`, for a world with this memory budget.
    pub(crate) fn open(path: &Path, library: &Library, budget: usize) -> Result<Self, Diagnostic> {
        let path = (path != Path::new("-")).then(|| library.locate(path)).transpose()?;
        let (name, bytes) = match &path {
            None => ("standard input".to_owned(), library.files().standard_input()),
            Some(path) => (library.label(path), bytes_at(path, library)?),
        };
        let memory = memory_for_files(budget);
        let mut text = life_formats::open(&name, bytes, memory)?;
        text.fill(HEAD_BYTES)?;
        Ok(Self { text, path, memory })
    }

    /// The kind that the start of the file shows.
    pub(crate) fn kind_by_head(&self) -> Kind {
        let text = self.text.text();
        self.kind_of(&Source::new("", &text[..text.floor_char_boundary(HEAD_BYTES)]))
    }

    pub(crate) fn kind_of(&self, source: &Source) -> Kind {
        Kind::of(source, self.path.as_deref().unwrap_or(Path::new("")))
    }

    /// The whole text, if it has at most `limit` bytes. The file can still be parsed afterwards.
    pub(crate) fn source_within(&mut self, limit: usize) -> Result<Option<Source>, Diagnostic> {
        self.text.fill(limit + 1)?;
        Ok((self.text.text().len() <= limit).then(|| Source::new(self.text.name(), self.text.text())))
    }

    pub(crate) fn agent_list(mut self) -> Result<AgentList, Diagnostic> {
        // An agent takes up to four times as much as its text.
        let limit = self.memory / 4;
        self.text.fill(limit + 1)?;
        if self.text.text().len() > limit {
            let error = failure(format!("the list passes the limit of {} MiB", limit >> 20));
            return Err(error.in_file(self.text.name()).with_help("a larger `memory_mb` raises the limit"));
        }
        AgentList::read(self.text.name(), self.text.text().as_bytes())
    }

    pub(crate) fn parse(mut self, library: &Library) -> Result<Document, Diagnostic> {
        let name = self.text.name().to_owned();
        let content = match self.kind_by_head() {
            Kind::Pattern | Kind::AgentList | Kind::Unknown(Syntax::Json) => {
                Content::Pattern(life_formats::read_from(&mut self.text, self.memory)?)
            }
            _ => {
                let skimmed = Skimmed::read(&mut self.text, self.memory)?;
                refuse_definition(self.kind_of(skimmed.source()), &name)?;
                Content::Snapshot(skimmed.into_checkpoint(library)?)
            }
        };
        let folder = self.path.as_deref().and_then(Path::parent).map(Path::to_owned);
        Ok(Document { name, folder, content })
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

impl Library {
    /// Reads a pattern or a snapshot without making a world of it.
    pub fn preview(&self, path: &Path) -> Result<Preview, Diagnostic> {
        let budget = Store::load(self, &mut Vec::new()).settings().engine_options()?.memory;
        Ok(match Raw::open(path, self, budget)?.parse(self)?.content {
            Content::Pattern(PatternFile { pattern, metadata, .. }) => {
                Preview { pattern, about: About::of(&metadata), rule: metadata.rule, is_snapshot: false }
            }
            Content::Snapshot(Checkpoint { world, origins }) => {
                let (cells, rule) = (world.cells().clone(), origins.rule_label(world.rule()));
                drop(world);
                Preview {
                    pattern: cells.into_pattern(),
                    about: About::clone(&origins.about),
                    rule: Some(rule),
                    is_snapshot: true,
                }
            }
        })
    }
}
