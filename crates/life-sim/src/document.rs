//! A pattern or a snapshot, told apart by content.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use life_core::Pattern;
use life_formats::PatternFile;
use life_source::{Diagnostic, MAX_SOURCE_BYTES, Source, Syntax};

use crate::kind::Kind;
use crate::library::Library;
use crate::notice::failure;
use crate::run::{About, Checkpoint};
use crate::snapshot;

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

/// A file's bytes, before anything is made of them.
pub(crate) struct Raw {
    pub(crate) name: String,
    pub(crate) bytes: Cow<'static, [u8]>,
    /// `None` for standard input.
    path: Option<PathBuf>,
}

impl Raw {
    /// Reads a file, a built-in, or standard input for `-`.
    pub(crate) fn read(path: &Path, library: &Library) -> Result<Self, Diagnostic> {
        if path == Path::new("-") {
            return Ok(Self {
                bytes: library.files().read_world(path)?.into(),
                name: "standard input".into(),
                path: None,
            });
        }
        let path = library.locate(path)?;
        let bytes = match library.built_in(&path) {
            Some(text) => text.as_bytes().into(),
            None => library.files().read_world(&path).map_err(|error| library.suggest_pattern(&path, error))?.into(),
        };
        Ok(Self { name: library.label(&path), bytes, path: Some(path) })
    }

    /// The kind that the start of the file shows. Large patterns are spared being decoded twice.
    pub(crate) fn kind_by_head(&self) -> Kind {
        self.kind_of(&Source::from_bytes("", &self.bytes[..self.bytes.len().min(HEAD_BYTES)]))
    }

    pub(crate) fn kind_of(&self, source: &Source) -> Kind {
        Kind::of(source, self.path.as_deref().unwrap_or(Path::new("")))
    }

    pub(crate) fn parse(mut self, library: &Library) -> Result<Document, Diagnostic> {
        let content = match self.kind_by_head() {
            Kind::Pattern | Kind::AgentList | Kind::Unknown(Syntax::Json) => {
                Content::Pattern(life_formats::read(&self.name, &self.bytes)?)
            }
            kind if kind != Kind::Snapshot && self.bytes.len() as u64 > MAX_SOURCE_BYTES => {
                let limit = MAX_SOURCE_BYTES >> 20;
                let cause = format!("the file is no snapshot, and larger than the limit of {limit} MiB");
                return Err(failure(cause).in_file(self.name));
            }
            _ => {
                let source = Source::from_bytes(&self.name, &std::mem::take(&mut self.bytes));
                refuse_definition(self.kind_of(&source), &self.name)?;
                Content::Snapshot(snapshot::read(&source, library)?)
            }
        };
        let folder = self.path.as_deref().and_then(Path::parent).map(Path::to_owned);
        Ok(Document { name: self.name, folder, content })
    }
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
        Ok(match Raw::read(path, self)?.parse(self)?.content {
            Content::Pattern(PatternFile { pattern, metadata, .. }) => {
                Preview { pattern, about: About::of(&metadata), rule: metadata.rule, is_snapshot: false }
            }
            Content::Snapshot(Checkpoint { world, origins }) => {
                let (pattern, rule) = (world.cells().to_pattern().into_owned(), origins.rule_label(world.rule()));
                Preview { pattern, about: About::clone(&origins.about), rule: Some(rule), is_snapshot: true }
            }
        })
    }
}
