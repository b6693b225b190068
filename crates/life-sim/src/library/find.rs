//! From what a user or a file calls a rule, a species or a pattern, to the thing itself.

use std::path::{Path, PathBuf};

use life_agents::Species;
use life_core::Topology;
use life_rules::{Compiled, is_rulestring, name_key, split_grid};
use life_source::Diagnostic;

use super::names::best_match;
use super::{Entry, Library, RULE_EXTENSIONS, SPECIES_EXTENSIONS, has_extension};
use crate::files::FileType;
use crate::kind::Kind;
use crate::notice::failure;

/// A rule, and the file to follow for it.
pub(crate) struct FoundRule {
    pub(crate) rule: Compiled,
    pub(crate) file: Option<PathBuf>,
}

impl Library {
    /// The rule for a rulestring, a name or a file, and the world that its grid suffix names, if it has one.
    pub fn rule(&self, text: &str) -> Result<(Compiled, Option<Topology>), Diagnostic> {
        self.load_rule(text, None).map(|(found, grid)| (found.rule, grid))
    }

    /// As [`Self::rule`], also looking for a name in the folder `beside`.
    pub(crate) fn load_rule(
        &self,
        text: &str,
        beside: Option<&Path>,
    ) -> Result<(FoundRule, Option<Topology>), Diagnostic> {
        if let Some(file) = self.named_file(text, RULE_EXTENSIONS) {
            return Ok((self.rule_in(file)?, None));
        }
        let (name, grid) = split_grid(text)?;
        let found = match self.named_file(name, RULE_EXTENSIONS) {
            Some(file) => self.rule_in(file),
            // A file without the usual extension is taken only if it is no rule's name.
            None => self.rule_named(name, beside).or_else(|unknown| {
                let file = Path::new(name);
                let is_readable = self.files.file_type(file).is_some_and(|kind| kind != FileType::Folder);
                if is_readable { self.rule_in(self.files.absolute(file)) } else { Err(unknown) }
            }),
        };
        Ok((found?, grid))
    }

    fn rule_in(&self, file: PathBuf) -> Result<FoundRule, Diagnostic> {
        let rule = Compiled::from_source(&self.read_source(&file)?)?;
        // A pipe cannot be read again, so there is nothing to follow.
        Ok(FoundRule { rule, file: Some(file).filter(|file| self.files.file_type(file) != Some(FileType::Stream)) })
    }

    /// The rule for a rulestring or a name. The name is only ever compared with the listings of the rule
    /// folders, never made into a path, so one that comes from a stranger's file cannot lead anywhere else.
    pub(crate) fn rule_named(&self, name: &str, beside: Option<&Path>) -> Result<FoundRule, Diagnostic> {
        let faulty = match is_rulestring(name).then(|| Compiled::from_rulestring(name)) {
            Some(Ok(rule)) => return Ok(FoundRule { rule, file: None }),
            other => other.and_then(Result::err),
        };
        // Beside a pattern, a file of the right name may well be a snapshot or a species.
        let is_rule = |entry: &Entry| {
            let is_beside = beside.is_some_and(|folder| entry.path.parent() == Some(&self.files.absolute(folder)));
            !is_beside || self.read_source(&entry.path).is_ok_and(|text| Kind::of(&text, &entry.path) == Kind::Rule)
        };
        let by_own_name = |entry: Entry| {
            let name = self.read_source(&entry.path).ok()?.peek("name")?.trim_matches('"').to_owned();
            Some(Entry { name, ..entry })
        };
        let key = name_key(name);
        let files = self.rule_entries(beside).filter(|entry| name_key(&entry.name) == key && is_rule(entry));
        let found = match best_match(name, files)? {
            None => best_match(name, self.rule_entries(None).filter_map(by_own_name))?,
            found => found,
        };
        match found {
            Some(entry) => self.rule_in(entry.path),
            None => Err(faulty.unwrap_or_else(|| self.unknown_rule(name))),
        }
    }

    fn unknown_rule(&self, name: &str) -> Diagnostic {
        let help = match life_source::closest(name, self.rules().into_iter().map(|entry| entry.name)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "put its file in rules/ or name its folder with `--rule-dir`; `life list rules` shows the rest"
                .to_owned(),
        };
        failure(format!("unknown rule `{name}`")).with_help(help)
    }

    /// The species for a name or a file.
    pub fn one_species(&self, text: &str) -> Result<Species, Diagnostic> {
        self.load_species(text).map(|(species, _)| species)
    }

    pub(crate) fn load_species(&self, text: &str) -> Result<(Species, PathBuf), Diagnostic> {
        let file = match self.named_file(text, SPECIES_EXTENSIONS) {
            None => best_match(text, self.species_entries())?.map(|entry| entry.path),
            file => file,
        };
        let path = Path::new(text);
        let file = file.or_else(|| self.files.is_file(path).then(|| self.files.absolute(path))).ok_or_else(|| {
            let names = self.species().into_iter().map(|entry| entry.name);
            failure(format!("unknown species `{text}`")).suggest(text, names)
        })?;
        Ok((Species::parse(&self.read_source(&file)?)?, file))
    }

    /// The file that `text` names, if it has one of these extensions. It need not exist.
    fn named_file(&self, text: &str, extensions: &[&str]) -> Option<PathBuf> {
        let path = Path::new(text);
        if !has_extension(path, extensions) {
            return None;
        }
        let folder = if extensions == RULE_EXTENSIONS { "rules" } else { "agents" };
        let places = [self.files.absolute(path), self.at_home(text), self.home.join(folder).join(path)];
        Some(places.iter().find(|place| self.has(place)).unwrap_or(&places[0]).clone())
    }

    fn has(&self, path: &Path) -> bool {
        self.files.exists(path) || self.built_in(path).is_some()
    }

    /// Adds advice to the error for a missing file, if its name is near one in the library.
    pub(crate) fn suggest_pattern(&self, path: &Path, error: Diagnostic) -> Diagnostic {
        if self.files.exists(path) || path.components().count() != 1 {
            return error;
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        match life_source::closest(&name, self.patterns(&[]).into_iter().map(|entry| entry.name)) {
            Some(near) => error.with_help(format!("did you mean `{near}`, from the library? `life list` shows it all")),
            None => error,
        }
    }

    /// The path as given or, if nothing is there, what it names under home: `saves/wolf-sheep.ron`, or `glider`.
    pub(crate) fn locate(&self, path: &Path) -> Result<PathBuf, Diagnostic> {
        let name = path.to_string_lossy();
        if self.files.exists(path) {
            return Ok(path.to_owned());
        } else if self.has(&self.at_home(&name)) {
            return Ok(self.at_home(&name));
        }
        let is_bare = path.extension().is_none() && path.components().count() == 1;
        let mut entries = if is_bare { self.patterns(&[]) } else { Vec::new() };
        entries.sort_by_key(|entry| entry.built_in);
        Ok(best_match(&name, entries.into_iter())?.map_or_else(|| path.to_owned(), |entry| entry.path))
    }
}
