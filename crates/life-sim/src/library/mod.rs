//! Where files are: the home folder, the rule folders and the built-ins.

mod editing;
pub(crate) mod embedded;
mod find;
mod folders;
mod import;
mod models;
mod names;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use life_rules::name_key;
use life_source::{Diagnostic, Source};

use crate::files::{FileType, Files};
use crate::kind::Kind;
pub(crate) use editing::{Written, name_is_taken};
pub(crate) use find::{FoundRule, RuleText};
pub use import::Imported;

/// The species on the two lines of a classic agent list.
pub(crate) const LISTED_SPECIES: [&str; 2] = ["sheep", "wolf"];

const RULE_EXTENSIONS: &[&str] = &["ron", "json", "rule", "table", "tree"];
const SPECIES_EXTENSIONS: &[&str] = &["ron", "json"];
const MODEL_EXTENSIONS: &[&str] = &["ron", "json"];
/// Boards usually have no extension.
const PATTERN_EXTENSIONS: &[&str] =
    &["ron", "rle", "cells", "lif", "life", "mc", "l", "mcl", "gz", "zip", "png", "csv", "board", ""];
/// How far below a pattern folder files are looked for.
const MAX_DEPTH: usize = 8;

/// A file that the library offers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The file's name without its extension.
    pub name: String,
    /// Where it is. For a built-in, where a file would replace it; the library opens that path all the same.
    pub path: PathBuf,
    /// Whether it is inside the program rather than on the disk.
    pub built_in: bool,
}

impl Entry {
    fn new(path: PathBuf, built_in: bool) -> Self {
        let unzipped = if has_extension(&path, &["gz"]) { path.with_extension("") } else { path.clone() };
        let stem = unzipped.file_stem().unwrap_or_default().to_string_lossy();
        Self { name: life_source::terminal_safe(&stem).into_owned(), path, built_in }
    }

    fn is_picture(&self) -> bool {
        has_extension(&self.path, &["png"])
    }
}

/// The folders that hold the user's files. A file on the disk wins over the built-in of the same name.
#[derive(Clone, Debug)]
pub struct Library {
    files: Arc<dyn Files>,
    home: PathBuf,
    rule_dirs: Vec<PathBuf>,
    shared: Arc<folders::Shared>,
}

impl Library {
    pub(crate) fn with_files(files: Arc<dyn Files>, home: &Path, rule_dirs: &[PathBuf]) -> Self {
        let rule_dirs = rule_dirs.iter().map(|folder| files.absolute(folder)).collect();
        Self { home: files.absolute(home), rule_dirs, shared: Arc::default(), files }
    }

    pub(crate) fn files(&self) -> &dyn Files {
        &*self.files
    }

    /// The folder that holds `config/`, `rules/`, `models/`, `agents/` and `saves/`. None of them need exist.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// The folder of snapshots and patterns.
    pub fn saves(&self) -> PathBuf {
        self.home.join("saves")
    }

    /// The snapshot that is saved and loaded with one key.
    pub fn quicksave(&self) -> PathBuf {
        self.saves().join("quicksave.ron")
    }

    pub(crate) fn autosaves(&self) -> PathBuf {
        self.saves().join(".autosave")
    }

    /// The folders whose files [`rules`](Self::rules), [`models`](Self::models) and [`species`](Self::species) list.
    pub(crate) fn listed_folders(&self) -> Vec<PathBuf> {
        self.rule_dirs
            .iter()
            .cloned()
            .chain(self.settings_rule_dirs())
            .chain(["rules", "models", "agents"].map(|folder| self.home.join(folder)))
            .collect()
    }

    /// Every rule that can be asked for by name, in order of name.
    pub fn rules(&self) -> Vec<Entry> {
        names::reachable(self.rule_entries(None))
    }

    /// Every species that can be asked for by name: sheep and wolf, then the others in order of name.
    pub fn species(&self) -> Vec<Entry> {
        let mut entries = names::reachable(self.species_entries(None));
        entries.sort_by_key(|entry| LISTED_SPECIES.map(|classic| name_key(&entry.name) != classic));
        entries
    }

    /// The patterns and snapshots under `saves/` and these folders, and the built-in ones, in order of name.
    pub fn patterns(&self, more_folders: &[PathBuf]) -> Vec<Entry> {
        let mut entries = Vec::new();
        for folder in std::iter::once(self.saves()).chain(more_folders.iter().map(|folder| self.expand(folder))) {
            self.collect_files(&folder, PATTERN_EXTENSIONS, MAX_DEPTH, &mut entries);
        }
        // A picture that lies in `saves/` itself is an export: a chart, or a view with its grid lines.
        entries.retain(|entry| !entry.is_picture() || entry.path.parent() != Some(&self.saves()));
        entries.extend(self.built_ins("saves"));
        entries.sort_by_cached_key(|entry| (entry.name.to_lowercase(), entry.path.clone()));
        entries.dedup_by(|later, earlier| later.path == earlier.path);
        entries
    }

    /// A folder from the settings: `~` is the user's folder, and a relative path starts at home.
    fn expand(&self, folder: &Path) -> PathBuf {
        match (folder.strip_prefix("~"), self.files.user_folder()) {
            (Ok(rest), Some(user)) => user.join(rest),
            _ => self.home.join(folder),
        }
    }

    /// In order of precedence. The folder `beside` may hold files of other kinds too.
    pub(crate) fn species_entries(&self, beside: Option<&Path>) -> impl Iterator<Item = Entry> {
        let folders = beside.map(|folder| self.files.absolute(folder)).into_iter().chain([self.home.join("agents")]);
        folders.flat_map(|folder| self.files_in(&folder, SPECIES_EXTENSIONS)).chain(self.built_ins("agents"))
    }

    fn kind_of(&self, entry: &Entry) -> Option<Kind> {
        self.read_source(&entry.path).ok().map(|source| Kind::of(&source, &entry.path))
    }

    fn built_ins(&self, folder: &'static str) -> impl Iterator<Item = Entry> {
        life_builtins::in_folder(folder).map(|file| Entry::new(self.at_home(file.path()), true))
    }

    /// The path for a name with `/` between its parts, relative to home or absolute.
    pub(crate) fn at_home(&self, name: &str) -> PathBuf {
        self.home.join(name).components().collect()
    }

    /// The inverse of [`Self::at_home`], so that a file under home has the same name on every machine.
    pub(crate) fn portable_name(&self, path: &Path) -> String {
        match path.strip_prefix(&self.home) {
            Ok(inside) => inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"),
            Err(_) => path.to_string_lossy().into_owned(),
        }
    }

    /// The built-in that stands for a path under home, unless the disk has that file.
    pub(crate) fn built_in(&self, path: &Path) -> Option<&'static str> {
        let file = life_builtins::get(&self.portable_name(path))?;
        (path.starts_with(&self.home) && !self.files.exists(path)).then(|| file.text())
    }

    pub(crate) fn read_source(&self, path: &Path) -> Result<Source, Diagnostic> {
        let built_in = self.built_in(path).map(|text| Source::new(self.label(path), text));
        built_in.map_or_else(|| self.files.read_source(self.shortened(path)), Ok)
    }

    /// What messages call a file.
    pub(crate) fn label(&self, path: &Path) -> String {
        self.shortened(path).display().to_string()
    }

    /// The path from the current folder, if it is inside that.
    fn shortened<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(self.files.absolute(Path::new("."))).unwrap_or(path)
    }

    /// Makes the missing folders of a file that is about to be written under home.
    pub fn prepare(&self, path: &Path) {
        if let Some(folder) = self.files.absolute(path).parent().filter(|folder| self.owns(folder)) {
            // If the folder cannot be made, the write says so.
            let _ = self.files.create_folder(folder);
        }
    }

    fn owns(&self, folder: &Path) -> bool {
        ["config", "rules", "models", "agents", "saves"].iter().any(|own| folder.starts_with(self.home.join(own)))
    }

    fn files_in(&self, folder: &Path, extensions: &[&str]) -> Vec<Entry> {
        let mut entries = Vec::new();
        self.collect_files(folder, extensions, 0, &mut entries);
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        entries
    }

    /// Passes over hidden files, editors' leavings and folders that cannot be read.
    fn collect_files(&self, folder: &Path, extensions: &[&str], depth: usize, entries: &mut Vec<Entry>) {
        for (path, kind) in self.files.list(folder) {
            match (path.file_name().unwrap_or_default().as_encoded_bytes(), kind) {
                ([b'.' | b'#', ..] | [.., b'~'], _) => {}
                (_, FileType::Folder) if depth > 0 => self.collect_files(&path, extensions, depth - 1, entries),
                (_, FileType::File) if has_extension(&path, extensions) => entries.push(Entry::new(path, false)),
                _ => {}
            }
        }
    }
}

fn has_entry(entries: &[Entry], name: &str) -> bool {
    entries.iter().any(|entry| name_key(&entry.name) == name_key(name))
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|known| path.extension().unwrap_or_default().eq_ignore_ascii_case(known))
}
