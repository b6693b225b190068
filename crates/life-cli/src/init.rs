//! `life init`: editable copies of the built-in files.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use life_sim::rules::name_key;
use life_sim::source::{AtomicFile, WriteError};
use life_sim::{Diagnostic, Library};

use crate::failure::Failure;
use crate::report::one_line;

const EXAMPLES: &str = "\
Examples:
  life init my-worlds && cd my-worlds && life
  life init              bring back any file that was deleted from this folder

A file that is already there is never overwritten.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Where to put config/, rules/, models/, agents/ and saves/
    #[arg(default_value = ".", value_hint = clap::ValueHint::DirPath)]
    dir: PathBuf,
}

pub(crate) fn main(args: &Args) -> Result<(), Failure> {
    let (mut written, mut kept) = (0, 0);
    let own = own_definitions(&args.dir);
    for file in life_builtins::all() {
        // `highlife.json` must not be put beside the user's `highlife.ron`, which it could hide.
        if own.iter().any(|(folder, key)| file.path().starts_with(folder) && *key == name_key(file.stem())) {
            kept += 1;
            continue;
        }
        let path = args.dir.join(file.path());
        make_folder(path.parent().unwrap_or(&args.dir))?;
        match write_new(&path, file.text()) {
            Ok(()) => written += 1,
            Err(error) if error.kind() == ErrorKind::AlreadyExists => kept += 1,
            Err(error) => return Err(error.into()),
        }
    }
    let dir = one_line(std::path::absolute(&args.dir).as_ref().unwrap_or(&args.dir).display());
    let files = if written == 1 { "file" } else { "files" };
    let kept = if kept == 0 { String::new() } else { format!(" and kept {kept} already there") };
    writeln!(io::stdout(), "Wrote {written} {files} to {dir}{kept}.")?;
    Ok(writeln!(io::stdout(), "To use them, run `life` in that folder or name it with --home.")?)
}

/// The folder and the name of each rule, model and species that is on the disk.
fn own_definitions(home: &Path) -> Vec<(&'static str, String)> {
    let library = Library::new(Some(home), &[]);
    let rules = library.rules().into_iter().map(|entry| ("rules/", entry));
    let models = library.models().into_iter().map(|entry| ("models/", entry));
    let all = rules.chain(models).chain(library.species().into_iter().map(|entry| ("agents/", entry)));
    all.filter(|(_, entry)| !entry.built_in).map(|(folder, entry)| (folder, name_key(&entry.name))).collect()
}

fn make_folder(folder: &Path) -> Result<(), Diagnostic> {
    let failed = |cause| Diagnostic::error(format!("cannot make the folder {}: {cause}", folder.display()));
    fs::create_dir_all(folder).map_err(failed)
}

fn write_new(path: &Path, text: &str) -> Result<(), WriteError> {
    if fs::symlink_metadata(path).is_ok() {
        return Err(WriteError::new(path, ErrorKind::AlreadyExists.into()));
    }
    let mut file = AtomicFile::create(path)?;
    file.write_all(text.as_bytes()).map_err(|cause| WriteError::new(path, cause))?;
    file.commit_new()
}
