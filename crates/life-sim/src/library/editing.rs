//! Writing the files of models, rules and species. Nothing that a file held is ever lost unseen.

use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use life_rules::{Compiled, is_rulestring};
use life_source::{Diagnostic, MAX_SOURCE_BYTES, Source, WriteError, decode};

use super::{Entry, Library, RULE_EXTENSIONS, has_entry, has_extension};
use crate::definition::{Definition, Draft, Role, extension_of};
use crate::files::NewFile;
use crate::kind::Kind;
use crate::notice::failure;

const MAX_NAME_CHARS: usize = 60;

/// Where a draft went.
pub(crate) struct Written {
    pub(crate) file: PathBuf,
    /// Where what the file held was kept, if the draft was not made from that.
    pub(crate) backup: Option<PathBuf>,
}

impl Definition {
    /// Whether a file is named as those of models, rules and species are.
    pub fn has_extension(path: &Path) -> bool {
        has_extension(path, RULE_EXTENSIONS)
    }
}

impl Library {
    /// Reads a file that need not be part of a run, or even valid.
    pub(crate) fn definition_in(&self, file: &Path) -> Result<Definition, Diagnostic> {
        let file = self.files.absolute(file);
        if !self.files.is_file(&file) {
            return Err(failure("there is no such file to edit").in_file(self.label(&file)));
        }
        let source = self.read_source(&file)?;
        let role = match Kind::of(&source, &file) {
            Kind::Model => Role::Model,
            Kind::Rule | Kind::Unknown(_) => Role::Rule,
            Kind::Species => Role::Species(String::new()),
            other => {
                let error = failure(format!("this is {}", other.description())).in_file(source.name());
                return Err(error.with_help("the editor is for models, rules and species; use another"));
            }
        };
        Ok(Definition { role, file: Some(file), is_on_disk: true, source, running: None })
    }

    /// Writes a draft over its file or, if it has none that can be written, to a new one. With `keeps_name`, that
    /// takes the place of a built-in.
    pub(crate) fn save_draft(&self, draft: &Draft, keeps_name: bool) -> Result<Written, Diagnostic> {
        let Draft { of, source } = draft;
        if let Some(file) = of.file.clone().filter(|_| of.is_on_disk) {
            match self.overwrite(&file, draft) {
                Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) => {}
                outcome => return outcome.map(|backup| Written { file, backup }).map_err(failure),
            }
        }
        let mut taken = self.entries(&of.role);
        taken.retain(|entry| !(keeps_name && entry.built_in));
        let own = of.file.as_deref().and_then(Path::file_stem).and_then(|stem| stem.to_str());
        let own = own.and_then(|stem| file_stem(&of.role, stem).ok()).filter(|stem| stem.len() < MAX_NAME_CHARS - 10);
        let mine = format!("my-{}", own.as_deref().map_or(of.role.noun(), |stem| stem.trim_start_matches("my-")));
        let mut stems = own.into_iter().chain([mine.clone()]).chain((2..).map(|number| format!("{mine}-{number}")));
        let stem = stems.find(|stem| !is_rulestring(stem) && !has_entry(&taken, stem)).unwrap_or_default();
        let file = self.write_new(&of.role, &stem, extension_of(&of.source), source.text())?;
        Ok(Written { file, backup: None })
    }

    fn overwrite(&self, file: &Path, Draft { of, source }: &Draft) -> Result<Option<PathBuf>, WriteError> {
        let mut old = Vec::new();
        let read = self.files.open(file).and_then(|bytes| bytes.take(MAX_SOURCE_BYTES).read_to_end(&mut old));
        if let Some(cause) = read.err().filter(|cause| cause.kind() != ErrorKind::NotFound) {
            return Err(WriteError::new(file, cause));
        }
        let has_crlf = old.windows(2).any(|pair| pair == b"\r\n");
        let text = if has_crlf { source.text().replace('\n', "\r\n") } else { source.text().to_owned() };
        let new = self.begin_file(file, text.as_bytes())?;
        // The editor never saw bytes that are not UTF-8 as they are.
        let was_seen = str::from_utf8(&old).is_ok() && [of.source.text(), source.text(), ""].contains(&&*decode(&old));
        let backup = (!was_seen).then(|| self.back_up(file, &old)).transpose()?;
        new.commit().map(|()| backup)
    }

    /// Keeps a version of a file beside it, under a name that the library does not list.
    pub(crate) fn back_up(&self, file: &Path, bytes: &[u8]) -> Result<PathBuf, WriteError> {
        let mut paths = (1..).map(|number| file.with_added_extension(format!("{number}.bak")));
        let path = paths.find(|path| !self.files.exists(path)).unwrap_or_default();
        self.begin_file(&path, bytes)?.commit_new().map(|()| path)
    }

    /// Writes an editable copy of a rule into `rules/`.
    pub(crate) fn copy_rule(&self, rule: &Compiled, name: &str) -> Result<PathBuf, Diagnostic> {
        let (extension, text) = rule.editable_copy(name.trim());
        self.write_new(&Role::Rule, &self.free_stem(&Role::Rule, name)?, extension, &text)
    }

    /// Writes a text into the folder for things of its kind, under a name that nothing has yet.
    pub(crate) fn write_copy(&self, role: &Role, name: &str, copy: &Source) -> Result<PathBuf, Diagnostic> {
        self.write_new(role, &self.free_stem(role, name)?, extension_of(copy), copy.text())
    }

    /// A name as a file has it, unless it is taken.
    pub(crate) fn free_stem(&self, role: &Role, name: &str) -> Result<String, Diagnostic> {
        let stem = file_stem(role, name)?;
        let is_taken = *role == Role::Rule && is_rulestring(&stem) || has_entry(&self.entries(role), &stem);
        if is_taken { Err(name_is_taken(role, &stem)) } else { Ok(stem) }
    }

    /// Whatever a new file could be mistaken for.
    fn entries(&self, role: &Role) -> Vec<Entry> {
        let listed = match role {
            Role::Model => self.models(),
            Role::Rule => self.rules(),
            Role::Species(_) => self.species(),
        };
        [listed, self.files_in(&self.home.join(role.folder()), RULE_EXTENSIONS)].concat()
    }

    fn write_new(&self, role: &Role, stem: &str, extension: &str, text: &str) -> Result<PathBuf, Diagnostic> {
        let path = self.home.join(role.folder()).join(format!("{stem}.{extension}"));
        match self.begin_file(&path, text.as_bytes()).and_then(NewFile::commit_new) {
            Ok(()) => Ok(path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(name_is_taken(role, stem)),
            Err(error) => Err(failure(error)),
        }
    }

    pub(super) fn begin_file(&self, path: &Path, bytes: &[u8]) -> Result<Box<dyn NewFile>, WriteError> {
        self.prepare(path);
        let mut file = self.files.create(path)?;
        file.write_all(bytes).map(|()| file).map_err(|cause| WriteError::new(path, cause))
    }
}

fn file_stem(role: &Role, name: &str) -> Result<String, Diagnostic> {
    let words: Vec<_> = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem = words.join("-").to_lowercase();
    if !(1..=MAX_NAME_CHARS).contains(&stem.chars().count()) {
        return Err(failure(format!(
            "the name of a {} needs from 1 to {MAX_NAME_CHARS} letters or digits",
            role.noun()
        )));
    }
    Ok(stem)
}

pub(crate) fn name_is_taken(role: &Role, name: &str) -> Diagnostic {
    failure(format!("there is already a {} named `{name}`", role.noun())).with_help("choose another name")
}
