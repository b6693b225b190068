//! Files in a browser, which come by picker or drop, leave by download, and are kept in its storage meanwhile.

use std::path::{Path, PathBuf};

use life_host::IS_BROWSER;
use life_sim::{Command, Diagnostic, Imported};

use super::Controller;
use crate::dialogs::{Dialog, DownloadForm, Purpose, StoredFiles};
use crate::page::{self, News};
use crate::ui::text::{file_name, short_path};

/// The page holds a file in this folder only until it has been downloaded.
const EXPORTS: &str = "/exports";

#[derive(Default)]
pub(super) struct Page {
    /// What the picker was last opened for.
    picking: Option<Purpose>,
    has_changed_texts: bool,
}

impl Controller {
    pub(super) fn browse_in_page(&mut self, purpose: Purpose) {
        let Some(kind) = purpose.kinds().first() else {
            self.page.picking = Some(purpose);
            return page::pick_files();
        };
        let (library, name) = (&self.catalogue.library, format!("{}.{}", purpose.suggested_name(), kind.extension));
        let path = match purpose {
            Purpose::Save => {
                self.files.current().map_or_else(|| library.free_path(&library.saves().join(name)), Path::to_owned)
            }
            _ => Path::new(EXPORTS).join(name),
        };
        self.dialog = Some(Dialog::Download(DownloadForm::new(purpose, &path, page::stored_files())));
    }

    pub(super) fn is_download(&self, path: &Path) -> bool {
        path.starts_with(EXPORTS) || self.files.is_chosen(path)
    }

    pub(super) fn download(&mut self, path: &Path) {
        page::download(path);
        self.messages.info(format!("Downloaded {}", file_name(path)));
    }

    pub(super) fn follow_page(&mut self) {
        for news in if IS_BROWSER { page::news() } else { Vec::new() } {
            match news {
                News::Picked(names) => {
                    let purpose = self.page.picking.take().unwrap_or(Purpose::Open);
                    self.import(names, purpose);
                }
                News::Dropped(names) => self.import(names, Purpose::Open),
                News::Changed => self.stored_files_changed(),
            }
        }
    }

    pub(super) fn inform_page(&mut self) {
        let has_changed_texts = IS_BROWSER && self.buffers.changed().next().is_some();
        if std::mem::replace(&mut self.page.has_changed_texts, has_changed_texts) != has_changed_texts {
            life_host::page::set_at_risk("texts", has_changed_texts);
        }
    }

    fn import(&mut self, names: Vec<String>, purpose: Purpose) {
        let files: Vec<_> = names.into_iter().map(|name| (name, page::take_file())).collect();
        let library = self.catalogue.library.clone();
        self.spawn(
            move || files.iter().map(|(name, bytes)| library.import(name, bytes)).collect(),
            |this, imported| this.use_imported(imported, purpose),
        );
    }

    /// Rules and species that come with a world are there for it to find, and are not put to use themselves.
    fn use_imported(&mut self, outcomes: Vec<Result<Imported, Diagnostic>>, purpose: Purpose) {
        outcomes.iter().filter_map(|outcome| outcome.as_ref().err()).for_each(|error| self.messages.report(error));
        let imported: Vec<_> = outcomes.into_iter().flatten().collect();
        for backup in imported.iter().filter_map(|file| file.backup.as_ref()) {
            let backup = short_path(backup, self.catalogue.library.home());
            self.messages.info(format!("The file that had this name is kept as {backup}"));
        }
        self.stored_files_changed();
        let runs = |file: &Imported| self.frame.definitions.iter().any(|it| it.file.as_ref() == Some(&file.path));
        // A new version of a file that runs has been reloaded, which keeps the world.
        let has_reloaded = imported.iter().any(|file| file.backup.is_some() && runs(file));
        let is_world = |file: &&Imported| matches!(file.command, Some(Command::Open(_)));
        let models = self.catalogue.library.home().join("models");
        // A pattern that comes with a model is there for the model too.
        let world = imported.iter().filter(is_world).max_by_key(|file| file.path.starts_with(&models));
        let others = imported.iter().filter(|file| Some(*file) != world);
        let unopened: Vec<_> = others.clone().filter(is_world).map(|file| file_name(&file.path)).collect();
        let others = others.filter(|file| world.is_none() || matches!(file.command, Some(Command::ImportAgents(_))));
        let used: Vec<_> = world.into_iter().chain(others).filter(|file| !(has_reloaded && runs(file))).collect();
        for file in used {
            match purpose {
                Purpose::Open => file.command.clone().into_iter().for_each(|command| self.send(command)),
                _ => self.use_file(purpose.clone(), file.path.clone()),
            }
        }
        if !unopened.is_empty() {
            self.messages.info(format!("Kept in Your files, and not opened: {}", unopened.join(", ")));
        }
    }

    pub(super) fn show_stored_files(&mut self) {
        self.dialog = Some(Dialog::Stored(StoredFiles::new(page::stored_files(), self.catalogue.library.home())));
    }

    pub(super) fn open_stored(&mut self, path: PathBuf) {
        let Some(bytes) = page::read(&path) else { return };
        if let Some(command) = life_sim::Library::command_for(&path, &bytes) {
            self.send(command);
        }
    }

    pub(super) fn delete_stored(&mut self, path: &Path) {
        page::delete(path);
        self.stored_files_changed();
    }

    fn stored_files_changed(&mut self) {
        self.catalogue.disk_changes += 1;
        if matches!(self.dialog, Some(Dialog::Stored(_))) {
            self.show_stored_files();
        }
    }
}
