//! Where a path leads.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// `path`, then each symbolic link's target in turn. The last need not exist.
pub(crate) fn link_chain(path: &Path) -> Vec<PathBuf> {
    let follow = |link: &PathBuf| fs::read_link(link).ok().map(|target| folder_of(link).join(target));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS + 1).collect()
}

/// The one spelling that every absolute path to a file has, whether or not the file exists.
pub fn resolve_path(path: &Path) -> PathBuf {
    // A link to a file that is not there yet has no canonical form, but a write goes through it.
    link_chain(path).pop().unwrap_or_default().components().fold(PathBuf::new(), |mut resolved, part| {
        match part {
            Component::ParentDir => _ = resolved.pop(),
            Component::Normal(name) => {
                resolved.push(name);
                resolved = resolved.canonicalize().unwrap_or(resolved);
            }
            root => resolved.push(root),
        }
        resolved
    })
}

/// The folder that holds `path`; `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
