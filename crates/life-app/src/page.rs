//! What the window asks of the web page that holds it. The other side is `site/files.js` in `life-web`.

use std::path::{Path, PathBuf};

use life_host::page::{ask, call};
use serde::Deserialize;

/// Something that has happened to the page's files.
#[derive(Deserialize)]
pub(crate) enum News {
    /// The user has chosen these in the picker. [`take_file`] gives their bytes, in this order.
    Picked(Vec<String>),
    /// Likewise for a drop.
    Dropped(Vec<String>),
    /// Another tab has written or deleted one.
    Changed,
}

#[derive(Deserialize)]
pub(crate) struct StoredFile {
    pub(crate) path: PathBuf,
    pub(crate) bytes: u64,
    /// Whether the browser has taken it. If not, it goes with the page.
    pub(crate) is_kept: bool,
}

pub(crate) fn news() -> Vec<News> {
    serde_json::from_str(&ask("news", "")).unwrap_or_default()
}

pub(crate) fn pick_files() {
    ask("pick", "");
}

pub(crate) fn take_file() -> Vec<u8> {
    call("takeFile", "", &[]).unwrap_or_default()
}

pub(crate) fn stored_files() -> Vec<StoredFile> {
    serde_json::from_str(&ask("describe", "")).unwrap_or_default()
}

pub(crate) fn read(path: &Path) -> Option<Vec<u8>> {
    call("read", &path.to_string_lossy(), &[])
}

pub(crate) fn download(path: &Path) {
    ask("download", &path.to_string_lossy());
}

pub(crate) fn delete(path: &Path) {
    ask("remove", &path.to_string_lossy());
}

/// The page's address, with no query and no fragment.
pub(crate) fn address() -> String {
    ask("address", "")
}
