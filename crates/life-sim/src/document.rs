//! A pattern or a snapshot, told apart by content.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use life_agents::Species;
use life_core::Pattern;
use life_formats::{Metadata, PatternFile};
use life_rules::is_rule_file;
use life_source::{Diagnostic, MAX_SOURCE_BYTES, Source, Syntax};

use crate::library::label;
use crate::notice::failure;
use crate::world::{About, Moment};
use crate::{Library, snapshot};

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
    Snapshot(Moment),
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
    folder: Option<PathBuf>,
}

impl Raw {
    /// Reads a file, a built-in, or standard input for `-`.
    pub(crate) fn read(path: &Path, library: &Library) -> Result<Self, Diagnostic> {
        if path == Path::new("-") {
            let name = "standard input".to_owned();
            return Ok(Self { bytes: life_formats::load(&name, std::io::stdin().lock())?.into(), name, folder: None });
        }
        let path = library.locate(path);
        let bytes = match library.built_in(&path) {
            Some(text) => text.as_bytes().into(),
            None => life_formats::load_file(&path).map_err(|error| library.suggest_pattern(&path, error))?.into(),
        };
        Ok(Self { name: label(&path), bytes, folder: path.parent().map(Path::to_owned) })
    }

    pub(crate) fn head(&self) -> &[u8] {
        &self.bytes[..self.bytes.len().min(HEAD_BYTES)]
    }

    /// Whether it opens as RON does. Large patterns are spared being decoded twice.
    fn is_ron(&self) -> bool {
        let head = Source::from_bytes("", self.head());
        let opens_with_comment = ["//", "/*"].iter().any(|mark| head.text().trim_start().starts_with(mark));
        opens_with_comment || head.syntax() == Some(Syntax::Ron)
    }

    pub(crate) fn parse(self, library: &Library) -> Result<Document, Diagnostic> {
        let content = if self.is_ron() {
            if self.bytes.len() as u64 > MAX_SOURCE_BYTES
                && !snapshot::is_snapshot(&Source::from_bytes("", self.head()))
            {
                let cause =
                    format!("the file is no snapshot, and larger than the limit of {} MiB", MAX_SOURCE_BYTES >> 20);
                return Err(failure(cause).in_file(self.name));
            }
            let source = Source::from_bytes(&self.name, &self.bytes);
            drop(self.bytes);
            refuse_definition(&source)?;
            Content::Snapshot(snapshot::read(&source, library)?)
        } else {
            Content::Pattern(life_formats::read(&self.name, &self.bytes)?)
        };
        Ok(Document { name: self.name, folder: self.folder, content })
    }
}

fn refuse_definition(source: &Source) -> Result<(), Diagnostic> {
    let kind = match source {
        _ if snapshot::is_snapshot(source) => return Ok(()),
        _ if is_rule_file(source) => "rule",
        _ if Species::is_species_file(source) => "species",
        _ => return Ok(()),
    };
    let error = failure(format!("this is a {kind}, not a pattern or a snapshot"));
    Err(error.in_file(source.name()).with_help(format!("give it to `--{kind}`")))
}

impl About {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        Self { name: metadata.name.clone(), author: metadata.author.clone(), comments: metadata.comments.clone() }
    }
}

impl Library {
    /// Reads a pattern or a snapshot without making a world of it.
    pub fn preview(&self, path: &Path) -> Result<Preview, Diagnostic> {
        Ok(match Raw::read(path, self)?.parse(self)?.content {
            Content::Pattern(PatternFile { pattern, metadata, .. }) => {
                Preview { pattern, about: About::of(&metadata), rule: metadata.rule, is_snapshot: false }
            }
            Content::Snapshot(Moment { cells, about, law, .. }) => {
                let rule = Some(law.header_name());
                Preview { pattern: cells, about: About::clone(&about), rule, is_snapshot: true }
            }
        })
    }
}
