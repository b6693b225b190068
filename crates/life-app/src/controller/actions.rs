//! What each action does.

use egui::Pos2;
use life_sim::{Command, Point, Request, Settings, Simulation, Status, Transform};

use super::Controller;
use super::navigation::{Fit, Navigation};
use crate::action::{Action, Actions, Setting, TextAction};
use crate::dialogs::{Dialog, Purpose};
use crate::edit::{MAX_BRUSH, Press, Tool};
use crate::shortcut::{Enabled, Shortcut};
use crate::state::{Buffer, Inspection, Pane, SpeedStep, Tab, Unsaved};

impl Controller {
    /// An empty queue, which knows what there is to ask for.
    pub(crate) fn new_actions(&self) -> Actions {
        Actions::new(Enabled {
            undo: self.frame.undo.is_some(),
            redo: self.frame.redo.is_some(),
            back: self.frame.generation > *self.frame.timeline.start(),
            recover: !self.files.recoverable.is_empty(),
            record: !self.files.is_recording(),
            selection: self.editor.selection.is_some(),
            floating: self.editor.floating.is_some(),
            other_rule: self.editor.floating.is_some() && self.mismatch.own_rule.is_some(),
            fields: self.frame.rule.fields().len() > 1,
        })
    }

    /// Says whether there were any.
    pub(crate) fn perform_all(&mut self, actions: Actions) -> bool {
        let actions = actions.into_vec();
        let any = !actions.is_empty();
        actions.into_iter().for_each(|action| self.perform(action));
        any
    }

    pub(crate) fn perform(&mut self, action: impl Into<Action>) {
        match action.into() {
            Action::Shortcut(shortcut) => self.perform_shortcut(shortcut),
            Action::Send(request) => self.send(request),
            Action::Set(setting) => change(&mut self.settings, setting),
            Action::SetSpeed(speed) => self.set_speed(speed),
            Action::SetParameter(name, value) => self.connection.set_parameter(name, value),
            Action::StartAgain(seed) => self.start_again(seed),
            Action::Randomize(seed) => self.randomize(seed),
            Action::ShowField(name) => self.shown_field = Some(name),
            Action::Post(level, text) => self.messages.post(level, text),
            Action::ShowTab(tab) => self.layout.show_tab(tab),
            Action::ShowManual(link) => {
                self.manual.follow(&link);
                self.layout.open_pane(Pane::Manual);
            }
            Action::ClosePane => self.layout.close_pane(),
            Action::ManualBack => self.manual.go_back(),
            Action::RunExample(example) => self.run_example(example),
            Action::Chart(action) => self.perform_chart(action),
            Action::NewSpecies(original) => self.dialog = Some(Dialog::new_species(original)),
            Action::EditSpecies(name) => self.edit_species(name),
            Action::Text(action) => self.perform_text(action),
            Action::NewRule => self.dialog = Some(Dialog::new_rule(&self.frame)),
            Action::Close(unsaved) => self.closing = Some(unsaved),
            Action::MakeLink(kind) => self.make_link(kind),
            Action::Download(path) => self.download(&path),
            Action::OpenStored(path) => self.open_stored(path),
            Action::DeleteStored(path) => self.delete_stored(&path),

            Action::Pan(by) => {
                self.navigation.camera.drag(by);
                // The user has taken the camera, so nothing else steers it.
                (self.settings.auto_fit, self.inspection.camera_follows) = (false, false);
            }
            Action::Zoom { at, factor } => self.zoom(at, factor),
            Action::FitWhenAnswered => self.fit_when_answered(),

            Action::ChooseTool(tool) => self.choose_tool(tool),
            Action::ChooseSpecies(index) => {
                if let Some(species) = self.catalogue.tool_species(&self.frame).get(index) {
                    self.choose_tool(Tool::Agent(species.name().to_owned()));
                }
            }
            Action::ChooseState(state) => (self.editor.state, self.editor.field) = (state, None),
            Action::PaintField => self.paint_field(),
            Action::SetInk(ink) => self.editor.field = Some(ink),
            Action::SetBrush(width) => self.editor.brush = width,
            Action::SetSolidRectangles(solid) => self.editor.solid_rectangles = solid,
            Action::PressTool { at, .. } if *self.editor.tool() == Tool::Inspect && self.editor.floating.is_none() => {
                self.inspect(at);
            }
            Action::PressTool { at, erase, shift } => {
                let effects = self.editor.press(Press { cell: self.cell_at(at), erase, shift });
                self.take_effects(effects);
            }
            Action::DragTool { to, shift } => {
                let effects = self.editor.drag_to(self.cell_at(to), shift);
                self.take_effects(effects);
            }
            Action::ReleaseTool => {
                let effects = self.editor.release();
                self.take_effects(effects);
            }
            Action::Paste(text) => self.take_clipboard(text),
            Action::SetPasteMode(mode) => self.set_paste_mode(mode),
            Action::Nudge(by) => self.nudge(by),
            Action::FollowPointer => self.editor.floating.iter_mut().for_each(|floating| floating.parked = None),
            Action::Stamp(path) => self.stamp(path),
            Action::CancelPaste => self.editor.floating = None,

            Action::UnpinCell => self.inspection.pinned = None,
            Action::ChooseAgent(id) => self.choose_agent(id),
            Action::UnpinAgent => self.let_go_of_agent(),
            Action::FollowAgent(follow) => self.inspection.camera_follows = follow,
            Action::DismissIdentification => self.identification = None,

            Action::Browse(purpose) => self.browse(purpose),
            Action::UseFile(purpose, path) => self.use_file(purpose, path),
            Action::RescanLibrary => self.catalogue.disk_changes += 1,
            Action::StopRecording => self.files.stop_recording(),
            Action::DiscardRecovery => {
                if let Some(path) = self.files.next_recoverable() {
                    self.send(Request::Discard(path));
                }
            }
            Action::PostponeRecovery => self.files.recoverable.clear(),
        }
    }

    /// Keys come here even when their buttons are disabled, because the frame that disables them may be behind.
    fn perform_shortcut(&mut self, shortcut: Shortcut) {
        match shortcut {
            Shortcut::TogglePause => self.toggle_pause(),
            Shortcut::Step => self.send(Command::Step(1)),
            Shortcut::Back => self.send(Command::Back),
            Shortcut::AdvanceInside => self.advance_part(Command::AdvanceInside),
            Shortcut::AdvanceOutside => self.advance_part(Command::AdvanceOutside),
            Shortcut::Reset => self.send(Command::Reset),
            Shortcut::GoTo => self.dialog = Some(Dialog::go_to(self.frame.generation)),
            Shortcut::Faster => self.set_speed(SpeedStep::nearest(self.speed()).moved(1).speed()),
            Shortcut::Slower => self.set_speed(SpeedStep::nearest(self.speed()).moved(-1).speed()),

            Shortcut::Clear => self.send(Command::Clear),
            Shortcut::Setup => self.start_again(life_sim::fresh_seed()),
            Shortcut::Open => self.browse(Purpose::Open),
            Shortcut::OpenClipboard => self.request_clipboard(true),
            // Changed text in plain view is what the user means, wherever the keyboard is.
            Shortcut::Save if self.is_editing() && self.buffers.current().is_some_and(Buffer::is_changed) => {
                self.perform_text(TextAction::Save);
            }
            Shortcut::Save => self.save(),
            Shortcut::SaveAs => self.browse(Purpose::Save),
            Shortcut::QuickSave => self.send(Request::Save(self.catalogue.library.quicksave())),
            Shortcut::QuickLoad => self.send(Command::Open(self.catalogue.library.quicksave())),
            Shortcut::Recover => self.recover(),
            Shortcut::ExportPng => self.browse(Purpose::Png),
            Shortcut::ExportGif => self.dialog = (!self.files.is_recording()).then(Dialog::gif),
            Shortcut::Share => self.share(),
            Shortcut::StoredFiles => self.show_stored_files(),
            Shortcut::Quit => self.quit(),

            Shortcut::Undo => self.travel(Command::Undo, Simulation::undo_moves),
            Shortcut::Redo => self.travel(Command::Redo, Simulation::redo_moves),
            Shortcut::Cut => self.cut(),
            Shortcut::Copy => self.copy(),
            Shortcut::Paste => self.request_clipboard(false),
            Shortcut::Place => self.place(false),
            Shortcut::PlaceAndKeep => self.place(true),
            Shortcut::NextPasteMode => self.next_paste_mode(),
            Shortcut::UsePatternRule => self.use_pattern_rule(),
            Shortcut::SelectAll => self.select_all(),
            Shortcut::Cancel => self.cancel(),
            Shortcut::ClearInside => self.change_selection(|area| Command::Fill(area, 0)),
            Shortcut::ClearOutside => self.change_selection(Command::ClearOutside),
            Shortcut::FillSelection => {
                let (density, seed) = (self.settings.density, life_sim::fresh_seed());
                self.change_selection(|area| Command::RandomFill { area, density, seed });
            }
            Shortcut::TurnRight => self.transform(Transform::RotateClockwise),
            Shortcut::TurnLeft => self.transform(Transform::RotateAnticlockwise),
            Shortcut::FlipAcross => self.transform(Transform::FlipHorizontal),
            Shortcut::FlipDown => self.transform(Transform::FlipVertical),
            Shortcut::Identify => self.identify(),

            Shortcut::Draw => self.choose_tool(Tool::Draw),
            Shortcut::Line => self.choose_tool(Tool::Line),
            Shortcut::Rectangle => self.choose_tool(Tool::Rectangle),
            Shortcut::Flood => self.choose_tool(Tool::Flood),
            Shortcut::Select => self.choose_tool(Tool::Select),
            Shortcut::Pan => self.choose_tool(Tool::Pan),
            Shortcut::Inspect => self.choose_tool(Tool::Inspect),
            Shortcut::WiderBrush => self.editor.brush = (self.editor.brush + 1).min(MAX_BRUSH),
            Shortcut::NarrowerBrush => self.editor.brush = (self.editor.brush - 1).max(1),

            Shortcut::Fit => self.navigation.fit = Some(Fit::Pattern),
            Shortcut::ZoomIn => self.zoom(self.navigation.camera.canvas().center(), 2.0),
            Shortcut::ZoomOut => self.zoom(self.navigation.camera.canvas().center(), 0.5),
            Shortcut::NextField => self.show_next_field(),
            Shortcut::ToggleCharts => self.layout.charts ^= true,
            Shortcut::ToggleSidePanel => self.layout.toggle_side_panel(),
            Shortcut::Editor => self.open_editor(),
            Shortcut::FullScreen => self.toggle_full_screen(),
            Shortcut::Manual if self.layout.pane == Some(Pane::Manual) => self.layout.close_pane(),
            Shortcut::Manual => self.layout.open_pane(Pane::Manual),
            Shortcut::Keys => self.dialog = Some(Dialog::Keys),
            Shortcut::Log => self.dialog = Some(Dialog::Log),
        }
    }

    pub(super) fn cell_at(&self, pos: Pos2) -> Point {
        self.frame.present_cell(self.navigation.camera.cell_at(pos))
    }

    /// The cell under the pointer, or in the middle of the view while the pointer is elsewhere.
    pub(crate) fn pointed_cell(&self) -> Point {
        let Navigation { pointer, camera, .. } = &self.navigation;
        self.frame.present_cell(pointer.unwrap_or_else(|| camera.cell_at(camera.canvas().center())))
    }

    fn cancel(&mut self) {
        if matches!(self.frame.status, Status::GoingTo(_)) {
            self.send(Request::Pause);
        } else if !self.editor.cancel() {
            self.inspection = Inspection::default();
            self.messages.dismiss_all();
        }
    }

    fn quit(&mut self) {
        let changed: Vec<_> = self.buffers.changed().map(Buffer::name).collect();
        if changed.is_empty() { self.quit_world() } else { self.dialog = Some(Dialog::UnsavedTexts(changed)) }
    }

    pub(super) fn quit_world(&mut self) {
        // An edit that this frame does not show yet is kept for next time.
        if self.frame.unsaved {
            self.dialog = Some(Dialog::Quit);
        } else {
            self.closing = Some(Unsaved::Keep);
        }
    }

    fn zoom(&mut self, at: Pos2, factor: f64) {
        self.navigation.camera.zoom_at(at, factor);
        self.settings.auto_fit = false;
    }

    fn choose_tool(&mut self, tool: Tool) {
        if tool == Tool::Inspect {
            self.layout.show_tab(Tab::Inspect);
        }
        self.editor.choose(tool);
    }
}

fn change(settings: &mut Settings, setting: Setting) {
    match setting {
        Setting::Density(density) => settings.density = density,
        Setting::Coloring(coloring) => settings.coloring = coloring,
        Setting::Theme(theme) => settings.theme = theme,
        Setting::UiScale(scale) => settings.ui_scale = scale,
        Setting::Grid(on) => settings.grid = on,
        Setting::Hexagons(on) => settings.hexagons = on,
        Setting::AutoFit(on) => settings.auto_fit = on,
        Setting::ReplayOnSave(on) => settings.replay_on_save = on,
        Setting::ForgetRuleFolder(folder) => settings.rule_dirs.retain(|known| *known != folder),
        Setting::ForgetFolder(folder) => settings.pattern_dirs.retain(|known| *known != folder),
    }
}
