//! Where a path leads.

use std::fs;
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// `path`, then each symbolic link's target in turn. The last need not exist.
pub(crate) fn link_chain(path: &Path) -> Vec<PathBuf> {
    let follow = |link: &PathBuf| fs::read_link(link).ok().map(|target| folder_of(link).join(target));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS + 1).collect()
}

/// The folder that holds `path`; `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
