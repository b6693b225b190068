//! What the editor's actions do, and checking its texts as they change.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use life_host::now;
use life_sim::{Definition, Diagnostic, Edit, Edited, Request, Role};

use super::Controller;
use crate::action::TextAction;
use crate::dialogs::Dialog;
use crate::edit::Tool;
use crate::state::{Buffer, Pane, Unsaved};

/// The pause in typing after which the texts are checked.
const CHECK_DELAY: Duration = Duration::from_millis(300);

pub(crate) struct Editing {
    /// The number of the last request that writes a file, until a frame has answered it.
    awaited: Option<u64>,
    /// A save waits for that, since it must know what the file then holds. So does a later change of tab.
    waiting: Vec<TextAction>,
    after_save: Option<AfterSave>,
    /// Where to go in a file that is being read.
    place: Option<(usize, usize)>,
    /// The revision of the texts, and since when they have had it.
    unchanged: (u64, Duration),
    is_checking: bool,
    /// Hands a file to the program that the user's system has for it, or downloads it.
    pub(crate) open_outside: fn(&Path) -> std::io::Result<()>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum AfterSave {
    OpenOutside,
    Quit,
}

impl Default for Editing {
    fn default() -> Self {
        Self {
            awaited: None,
            waiting: Vec::new(),
            after_save: None,
            place: None,
            unchanged: (0, now()),
            is_checking: false,
            #[cfg(not(target_family = "wasm"))]
            open_outside: |file| open::that(file),
            #[cfg(target_family = "wasm")]
            open_outside: |file| {
                crate::page::download(file);
                Ok(())
            },
        }
    }
}

impl Controller {
    /// Opens the editor on the first text that `is_wanted`, and says whether there is one.
    fn edit(&mut self, is_wanted: impl Fn(&Buffer) -> bool, place: Option<(usize, usize)>) -> bool {
        let Some(id) = self.buffers.all().iter().find(|buffer| is_wanted(buffer)).map(|buffer| buffer.id) else {
            return false;
        };
        self.show_buffer(id, place);
        true
    }

    fn show_buffer(&mut self, id: u64, place: Option<(usize, usize)>) {
        self.buffers.choose(id, place);
        self.layout.open_pane(Pane::Editor);
    }

    /// An open editor keeps its text. A closed one opens on the model or the rule.
    pub(super) fn open_editor(&mut self) {
        let current = self.buffers.current().map(|buffer| buffer.id).filter(|_| self.is_editing());
        self.edit(|buffer| current.is_none_or(|id| id == buffer.id), None);
    }

    pub(super) fn edit_species(&mut self, name: String) {
        let species = self.frame.species.iter().find(|species| species.name() == name);
        let source = species.filter(|species| species.is_inline()).map(|species| species.source().clone());
        let place = source.as_ref().zip(self.frame.model.as_ref()).and_then(|(source, model)| {
            let index = model.species().iter().position(|listed| listed.name() == name)?;
            Some((source.root().field("species").index(index).line(), 1))
        });
        let role = if place.is_some() { Role::Model } else { Role::Species(name) };
        if !self.edit(|buffer| buffer.is_in_run && buffer.base.role == role, place) {
            self.messages.info("This species has no file of its own. Make a new species from it, and edit that.");
        }
    }

    pub(crate) fn is_editing(&self) -> bool {
        self.layout.pane == Some(Pane::Editor)
    }

    pub(super) fn perform_text(&mut self, action: TextAction) {
        let writes =
            matches!(action, TextAction::Save | TextAction::Revert | TextAction::OpenOutside | TextAction::Quit(_));
        let keeps_turn = !self.editing.waiting.is_empty() && !matches!(action, TextAction::Change(..));
        if writes && self.editing.awaited.is_some() || keeps_turn {
            return self.editing.waiting.push(action);
        }
        let Some(current) = self.buffers.current().map(|buffer| buffer.id) else { return };
        match action {
            TextAction::Choose(id) => self.buffers.choose(id, None),
            TextAction::Change(id, text) => self.buffers.change(id, |buffer| buffer.text = text),
            TextAction::Save => self.save_texts(None),
            TextAction::Revert => match self.buffers.current().filter(|buffer| buffer.conflict.is_some()) {
                Some(buffer) => self.send_edit(Edit::SetAside(buffer.draft())),
                None => self.buffers.change(current, Buffer::revert),
            },
            TextAction::Close => self.buffers.close(current),
            TextAction::OpenOutside => match self.buffers.current().filter(|it| it.base.is_on_disk && !it.is_changed())
            {
                Some(buffer) => self.open_outside(buffer.base.file.clone()),
                None => self.save_texts(Some(AfterSave::OpenOutside)),
            },
            TextAction::ShowLine(file, line, column) => {
                // Nothing follows a file outside the run, so it is read again.
                let is_fresh = |it: &Buffer| it.is_called(Some(&file)) && (it.is_in_run || !it.base.is_on_disk);
                if !self.edit(is_fresh, Some((line, column))) {
                    self.editing.place = Some((line, column));
                    self.send_edit(Edit::Read(file.into()));
                }
            }
            TextAction::CopySpecies { original, name } => self.send_edit(Edit::CopySpecies { original, name }),
            TextAction::Quit(Unsaved::Keep) if self.buffers.changed().next().is_some() => {
                self.save_texts(Some(AfterSave::Quit));
            }
            TextAction::Quit(_) => self.quit_world(),
        }
    }

    /// Saves the current text or, before quitting, all that have changed.
    fn save_texts(&mut self, after: Option<AfterSave>) {
        let drafts: Vec<_> = match after {
            Some(AfterSave::Quit) => self.buffers.changed().map(Buffer::draft).collect(),
            _ => self.buffers.current().map(Buffer::draft).into_iter().collect(),
        };
        drafts.into_iter().for_each(|draft| self.send_edit(Edit::Save(draft)));
        self.editing.after_save = after;
    }

    fn send_edit(&mut self, edit: Edit) {
        self.send(Request::Edit(edit));
        self.editing.awaited = Some(self.connection.request_frame());
    }

    pub(super) fn take_edited(&mut self, edited: Edited) {
        match edited {
            Edited::Saved(old, new) => {
                if self.editing.after_save == Some(AfterSave::OpenOutside) {
                    self.open_outside(new.file.clone());
                }
                if let Some(id) = self.buffers.id_of(&old) {
                    self.buffers.change(id, |buffer| (buffer.base, buffer.conflict) = (new, None));
                }
                if self.buffers.changed().next().is_none() {
                    // Ctrl+Q may have come so soon after Ctrl+S that it asked about this text.
                    let question = self.dialog.take_if(|dialog| matches!(dialog, Dialog::UnsavedTexts(_)));
                    if question.is_some() || self.editing.after_save == Some(AfterSave::Quit) {
                        self.quit_world();
                    }
                }
            }
            Edited::SetAside(draft) => {
                let is_kept = |buffer: &&Buffer| buffer.draft() == draft;
                if let Some(id) = self.buffers.all().iter().find(is_kept).map(|buffer| buffer.id) {
                    self.buffers.change(id, Buffer::revert);
                }
            }
            Edited::Read(definition) => {
                let id = self.buffers.open(&definition, false);
                self.buffers.change(id, |buffer| _ = buffer.follow(&definition));
                self.show_buffer(id, self.editing.place);
            }
            Edited::Added(definition) => {
                let id = self.buffers.open(&definition, true);
                self.show_buffer(id, None);
                if let Role::Species(name) = definition.role {
                    self.editor.choose(Tool::Agent(name));
                }
            }
            _ => {}
        }
    }

    fn open_outside(&mut self, file: Option<PathBuf>) {
        // The system would run a program, and a snapshot can name any file.
        let Some(file) = file.filter(|file| Definition::has_extension(file)) else {
            return self.messages.info("Only a file that ends in .ron, .json, .rule, .table or .tree is handed on.");
        };
        let (open, name) = (self.editing.open_outside, file.display().to_string());
        self.spawn(
            move || open(&file),
            move |this, outcome| {
                if outcome.is_err() {
                    let error = Diagnostic::error(format!("your system has no program that opens {name}"));
                    this.messages.report(&error.with_help("open it from your editor; each save changes the world"));
                }
            },
        );
    }

    /// Brings the buffers up to date with the frame. It must come after the events that the frame knows of.
    pub(super) fn follow_definitions(&mut self) {
        if self.editing.awaited.is_some_and(|request| self.frame.answered < request) {
            return;
        }
        self.buffers.follow(&self.frame.definitions);
        if self.editing.awaited.take().is_some() {
            (self.editing.after_save, self.editing.place) = (None, None);
            std::mem::take(&mut self.editing.waiting).into_iter().for_each(|action| self.perform_text(action));
        }
    }

    /// Whether the buffers need another pass to take in the newest frame.
    pub(super) fn are_buffers_behind(&self, earlier: &[Definition]) -> bool {
        self.editing.awaited.is_some() || self.is_editing() && self.frame.definitions != earlier
    }

    /// Has the texts checked, once they have stood still for a moment.
    pub(super) fn check_texts(&mut self) {
        let revision = self.buffers.revision;
        if self.editing.unchanged.0 != revision {
            self.editing.unchanged = (revision, now());
        }
        if !self.is_editing() || self.editing.is_checking || self.buffers.checked.0 == revision {
            return;
        }
        if let Some(wait) = CHECK_DELAY.checked_sub(now() - self.editing.unchanged.1) {
            return self.ctx.request_repaint_after(wait);
        }
        self.editing.is_checking = true;
        let drafts = self.buffers.drafts();
        self.ask(
            |simulation| simulation.check_later(drafts),
            move |this, check| {
                // A panic must not end all checking. A save of the same text reports it.
                let check = move || catch_unwind(AssertUnwindSafe(check)).unwrap_or_default();
                this.spawn(check, move |this, found| {
                    (this.buffers.checked, this.editing.is_checking) = ((revision, found), false);
                });
            },
        );
    }
}
