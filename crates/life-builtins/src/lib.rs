//! The files that ship inside `life`: `config/`, `rules/`, `agents/`, `models/`, `schemas/` and the examples in
//! `saves/`.
//!
//! ```
//! for rule in life_builtins::in_folder("rules") {
//!     assert_eq!(life_builtins::get(rule.path()), Some(rule));
//!     println!("{}: {} lines", rule.stem(), rule.text().lines().count());
//! }
//! ```

/// One built-in file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct File {
    path: &'static str,
    text: &'static str,
}

impl File {
    /// Where it lies in a home folder, with `/` between the parts: `rules/conway.ron`.
    pub const fn path(self) -> &'static str {
        self.path
    }

    /// The last part of the path: `conway.ron`.
    pub fn name(self) -> &'static str {
        self.path.rsplit_once('/').map_or(self.path, |(_, name)| name)
    }

    /// The name without its extension: `conway`.
    pub fn stem(self) -> &'static str {
        self.name().rsplit_once('.').map_or(self.name(), |(stem, _)| stem)
    }

    /// The content.
    pub const fn text(self) -> &'static str {
        self.text
    }
}

static FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// Every file, in order of path.
pub fn all() -> impl Iterator<Item = File> {
    FILES.iter().copied()
}

/// The file with exactly this [path](File::path).
pub fn get(path: &str) -> Option<File> {
    all().find(|file| file.path == path)
}

/// The files at any depth under a folder such as `rules` or `saves/patterns`, in order of path.
pub fn in_folder(folder: &str) -> impl Iterator<Item = File> {
    all().filter(move |file| file.path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/')))
}
