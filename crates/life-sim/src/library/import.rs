//! Taking in a file that comes as a name and bytes, as a browser hands it over.

use std::io::Read;
use std::path::{Path, PathBuf};

use life_source::{Diagnostic, Source, WriteError};

use super::Library;
use crate::command::Command;
use crate::definition::Definition;
use crate::files::NewFile;
use crate::kind::Kind;
use crate::notice::failure;

/// How much of a file is read to tell what it is.
const HEAD_BYTES: usize = 1 << 20;

/// A file that has been given a place under home.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Imported {
    /// Where it is.
    pub path: PathBuf,
    /// What puts it to use. Settings need nothing.
    pub command: Option<Command>,
    /// Where the earlier file of that name is kept.
    pub backup: Option<PathBuf>,
}

impl Library {
    /// Writes a file into the folder for its kind. A model, a rule, a species or settings replace their namesake, so
    /// that whatever follows it reloads. Any other file gets a number if its name is taken.
    pub fn import(&self, name: &str, bytes: &[u8]) -> Result<Imported, Diagnostic> {
        let name = name.replace(|letter: char| letter.is_control() || "/\\".contains(letter), "_");
        let name = Some(name.trim_start_matches(['.', ' '])).filter(|name| !name.is_empty()).unwrap_or("file");
        // A file that is too broken to say what it is goes where its namesake is.
        let mut namesakes = ["rules", "models", "agents"].map(|folder| self.home.join(folder).join(name)).into_iter();
        let known = namesakes.find(|path| self.files.exists(path)).unwrap_or_else(|| name.into());
        let place = match kind_of(&known, bytes) {
            Kind::Rule => self.home.join("rules").join(name),
            Kind::Model => self.home.join("models").join(name),
            Kind::Species => self.home.join("agents").join(name),
            Kind::Settings => self.at_home("config/settings.ron"),
            _ => self.name_for(&self.saves().join(name), |path| self.bytes_of(path).is_none_or(|old| old == bytes)),
        };
        let backup = self.replace(&place, bytes).map_err(failure)?;
        Ok(Imported { command: Self::command_for(&place, bytes), path: place, backup })
    }

    /// What puts a file with these bytes to use, as whatever it is. Settings need nothing.
    pub fn command_for(path: &Path, bytes: &[u8]) -> Option<Command> {
        let name = path.to_string_lossy().into_owned();
        match kind_of(path, bytes) {
            Kind::Rule => Some(Command::SetRule(name)),
            Kind::Species => Some(Command::AddSpecies(name)),
            Kind::AgentList => Some(Command::ImportAgents(path.to_owned())),
            Kind::Settings => None,
            _ => Some(Command::Open(path.to_owned())),
        }
    }

    /// This path if no file has it, or else the same with a number in its name.
    pub fn free_path(&self, path: &Path) -> PathBuf {
        self.name_for(path, |path| !self.files.exists(path))
    }

    fn name_for(&self, path: &Path, will_do: impl Fn(&Path) -> bool) -> PathBuf {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let (stem, extensions) = name.split_at(name.find('.').unwrap_or(name.len()));
        let numbered = (2..).map(|number| path.with_file_name(format!("{stem}-{number}{extensions}")));
        std::iter::once(path.to_owned()).chain(numbered).find(|path| will_do(path)).unwrap_or_default()
    }

    fn bytes_of(&self, path: &Path) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.files.open(path).and_then(|mut file| file.read_to_end(&mut bytes)).ok().map(|_| bytes)
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> Result<Option<PathBuf>, WriteError> {
        let old = self.bytes_of(path);
        if old.as_deref() == Some(bytes) {
            return Ok(None);
        }
        let backup = old.map(|old| self.back_up(path, &old)).transpose()?;
        self.begin_file(path, bytes).and_then(NewFile::commit).map(|()| backup)
    }
}

fn kind_of(path: &Path, bytes: &[u8]) -> Kind {
    match Kind::of(&Source::from_bytes("", &bytes[..bytes.len().min(HEAD_BYTES)]), path) {
        // A pattern may begin with its rule.
        Kind::Rule if !Definition::has_extension(path) => Kind::Pattern,
        kind => kind,
    }
}
