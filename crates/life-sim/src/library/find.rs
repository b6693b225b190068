//! From what a user or a file calls a rule, a species or a pattern, to the thing itself.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use life_agents::Species;
use life_core::Topology;
use life_rules::{Compiled, NamedRule, is_rule_name, is_rulestring, name_key, split_grid};
use life_source::{Diagnostic, Source};

use super::names::best_match;
use super::{Entry, Library, RULE_EXTENSIONS, SPECIES_EXTENSIONS, has_entry, has_extension};
use crate::files::FileType;
use crate::kind::Kind;
use crate::notice::failure;

const OPEN_A_MODEL: &str = "open it as FILE, without `--rule`";

/// A rule, and the file to follow for it.
pub(crate) struct FoundRule {
    pub(crate) rule: Compiled,
    pub(crate) file: Option<PathBuf>,
}

/// A rule that has been found and not yet compiled, since it may need a model's parameters.
pub(crate) struct RuleText {
    pub(crate) source: Source,
    pub(crate) file: Option<PathBuf>,
    /// The rule, if finding it meant compiling it.
    compiled: Option<Compiled>,
}

impl RuleText {
    pub(crate) const fn new(source: Source, file: Option<PathBuf>) -> Self {
        Self { source, file, compiled: None }
    }

    pub(crate) fn compile(self) -> Result<FoundRule, Diagnostic> {
        let rule = self.compiled.map_or_else(|| Compiled::from_source(&self.source), Ok)?;
        Ok(FoundRule { rule, file: self.file })
    }
}

impl From<Compiled> for RuleText {
    fn from(rule: Compiled) -> Self {
        Self { source: rule.source().clone(), file: None, compiled: Some(rule) }
    }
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
        let (found, grid) = self.find_rule(text, beside)?;
        Ok((found.compile()?, grid))
    }

    /// As [`Self::load_rule`], as far as the rule's text.
    pub(crate) fn find_rule(
        &self,
        text: &str,
        beside: Option<&Path>,
    ) -> Result<(RuleText, Option<Topology>), Diagnostic> {
        if let Some(file) = self.named_file(text, "rules", RULE_EXTENSIONS) {
            return Ok((self.rule_in(file)?, None));
        }
        let (name, grid) = split_grid(text)?;
        let found = match self.named_file(name, "rules", RULE_EXTENSIONS) {
            Some(file) => self.rule_in(file),
            // A file without the usual extension comes after the rule folders, and before the well-known names.
            None if self.files.file_type(Path::new(name)).is_some_and(|kind| kind != FileType::Folder) => {
                let listed = self.listed_rule(name, beside).ok().flatten();
                listed.map_or_else(|| self.rule_in(self.files.absolute(Path::new(name))), Ok)
            }
            None => self.find_rule_named(name, beside),
        };
        Ok((found?, grid))
    }

    fn rule_in(&self, file: PathBuf) -> Result<RuleText, Diagnostic> {
        let source = self.read_source(&file)?;
        if Kind::of(&source, Path::new("")) == Kind::Model
            && ["rule", "species", "step"].iter().any(|key| source.peek(key).is_some())
        {
            return Err(failure("this is a model, not a rule").in_file(source.name()).with_help(OPEN_A_MODEL));
        }
        Ok(RuleText::new(source, self.followable(file)))
    }

    /// A pipe cannot be read again, so there is nothing to follow.
    pub(crate) fn followable(&self, file: PathBuf) -> Option<PathBuf> {
        Some(file).filter(|file| self.files.file_type(file) != Some(FileType::Stream))
    }

    /// The rule for a rulestring or a name. The name is only ever compared with the listings of the rule folders,
    /// never made into a path, so one that comes from a stranger's file cannot lead anywhere else.
    pub(super) fn find_rule_named(&self, name: &str, beside: Option<&Path>) -> Result<RuleText, Diagnostic> {
        self.listed_rule(name, beside)?.map_or_else(|| self.well_known_rule(name, beside), Ok)
    }

    /// The rule for a sound rulestring, or in the file of this name.
    pub(super) fn listed_rule(&self, name: &str, beside: Option<&Path>) -> Result<Option<RuleText>, Diagnostic> {
        if let Some(Ok(rule)) = is_rulestring(name).then(|| Compiled::from_rulestring(name)) {
            return Ok(Some(rule.into()));
        }
        // Beside a pattern, a file of the right name may well be a snapshot or a species.
        let is_rule = |entry: &Entry| {
            let is_beside = beside.is_some_and(|folder| entry.path.parent() == Some(&self.files.absolute(folder)));
            !is_beside || self.kind_of(entry) == Some(Kind::Rule)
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
        found.map(|entry| self.rule_in(entry.path)).transpose()
    }

    /// The rule for a name that no file has, or else what is wrong with the text.
    pub(super) fn well_known_rule(&self, name: &str, beside: Option<&Path>) -> Result<RuleText, Diagnostic> {
        if is_rule_name(name) || is_rulestring(name) {
            return Compiled::from_rulestring(name).map(RuleText::from);
        }
        // Catagolue puts an `x` before the name of a rule file.
        let file = name.strip_prefix('x').map(|name| self.listed_rule(name, beside)).transpose()?;
        file.flatten().ok_or_else(|| self.unknown_rule(name))
    }

    /// The well-known names that no rule file has taken, in order of name.
    pub fn named_rules(&self) -> Vec<&'static NamedRule> {
        let taken: BTreeSet<_> = self.rule_entries(None).map(|entry| name_key(&entry.name)).collect();
        let mut free: Vec<_> = NamedRule::all().iter().filter(|named| !taken.contains(&name_key(named.name))).collect();
        free.sort_by_cached_key(|named| name_key(named.name));
        free
    }

    fn unknown_rule(&self, name: &str) -> Diagnostic {
        let files = self.rules();
        let names = files.iter().map(|entry| &*entry.name).chain(NamedRule::all().iter().map(|named| named.name));
        let help = match life_source::closest(name, names) {
            _ if has_entry(&self.models(), name) => format!("`{name}` is a model; {OPEN_A_MODEL}"),
            Some(near) => format!("did you mean `{near}`? If not, {}", self.advice_on_rule_folders()),
            None => self.advice_on_rule_folders().to_owned(),
        };
        failure(format!("unknown rule `{name}`")).with_help(help)
    }

    /// The species for a name or a file.
    pub fn one_species(&self, text: &str) -> Result<Species, Diagnostic> {
        self.load_species(text).map(|(species, _)| species)
    }

    pub(crate) fn load_species(&self, text: &str) -> Result<(Species, PathBuf), Diagnostic> {
        let file = match self.named_file(text, "agents", SPECIES_EXTENSIONS) {
            None => best_match(text, self.species_entries(None))?.map(|entry| entry.path),
            file => file,
        };
        let path = Path::new(text);
        let file = file.or_else(|| self.files.is_file(path).then(|| self.files.absolute(path)));
        let file = file.ok_or_else(|| self.unknown_species(text))?;
        let source = self.read_source(&file)?;
        let refusal = |error| match Kind::of(&source, Path::new("")) {
            Kind::Model => {
                failure("this is a model, not a species").in_file(source.name()).with_help("open it as FILE")
            }
            _ => error,
        };
        Ok((Species::parse(&source).map_err(refusal)?, file))
    }

    /// The file of the species that a model or a list names. As with a rule, the name is never made into a path.
    pub(crate) fn species_named(&self, name: &str, beside: Option<&Path>) -> Result<PathBuf, Diagnostic> {
        // Beside a model, a file of the right name may well be that model, or a snapshot.
        let is_other = |entry: &Entry| matches!(self.kind_of(entry), Some(Kind::Model | Kind::Rule | Kind::Snapshot));
        let key = name_key(name);
        let files = self.species_entries(beside).filter(|entry| name_key(&entry.name) == key && !is_other(entry));
        best_match(name, files)?.map(|entry| entry.path).ok_or_else(|| self.unknown_species(name))
    }

    fn unknown_species(&self, name: &str) -> Diagnostic {
        failure(format!("unknown species `{name}`")).suggest(name, self.species().into_iter().map(|entry| entry.name))
    }

    /// The file that `text` names, if it has one of these extensions. It need not exist.
    pub(super) fn named_file(&self, text: &str, folder: &str, extensions: &[&str]) -> Option<PathBuf> {
        let path = Path::new(text);
        if !has_extension(path, extensions) {
            return None;
        }
        let places = [self.files.absolute(path), self.at_home(text), self.home.join(folder).join(path)];
        Some(places.iter().find(|place| self.has(place)).unwrap_or(&places[0]).clone())
    }

    fn has(&self, path: &Path) -> bool {
        self.files.exists(path) || self.built_in(path).is_some()
    }

    /// Whether a path or a name leads to a rule, and to nothing that FILE can name.
    pub(crate) fn has_only_rule(&self, path: &Path) -> bool {
        match self.locate(path) {
            Ok(file) if self.files.is_file(&file) || self.built_in(&file).is_some() => {
                self.kind_of(&Entry::new(file, false)) == Some(Kind::Rule)
            }
            Ok(_) => path.to_str().is_some_and(|name| is_rulestring(name) || self.find_rule(name, None).is_ok()),
            Err(_) => false,
        }
    }

    /// All that FILE can name.
    fn worlds(&self) -> Vec<Entry> {
        // A picture of a world is often named after it.
        self.patterns(&[]).into_iter().filter(|entry| !entry.is_picture()).chain(self.models()).collect()
    }

    /// Adds advice to the error for a missing file, if its name is near one in the library.
    pub(crate) fn suggest_pattern(&self, path: &Path, error: Diagnostic) -> Diagnostic {
        if self.files.exists(path) || path.components().count() != 1 {
            return error;
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        match life_source::closest(&name, self.worlds().into_iter().map(|entry| entry.name)) {
            Some(near) => error.with_help(format!("did you mean `{near}`, from the library? `life list` shows it all")),
            None => error,
        }
    }

    /// The path as given or, if nothing is there, what it names under home: `saves/wolf-sheep.ron`, or `glider`.
    pub(crate) fn locate(&self, path: &Path) -> Result<PathBuf, Diagnostic> {
        let name = path.to_string_lossy();
        // A folder of results is often named after its model.
        let is_folder = |path: &Path| self.files.file_type(path) == Some(FileType::Folder);
        if self.files.exists(path) && !is_folder(path) {
            return Ok(path.to_owned());
        } else if self.has(&self.at_home(&name)) && !is_folder(&self.at_home(&name)) {
            return Ok(self.at_home(&name));
        }
        let is_bare = path.extension().is_none() && path.components().count() == 1;
        let mut entries = if is_bare { self.worlds() } else { Vec::new() };
        entries.sort_by_key(|entry| entry.built_in);
        Ok(best_match(&name, entries.into_iter())?.map_or_else(|| path.to_owned(), |entry| entry.path))
    }
}
