//! From keys to actions, and from actions to what they do.

use egui::{Event, Key, Modifiers, Vec2, ViewportCommand};
use life_sim::{Command, Rect, Request, Transform};

use super::{Action, Attention, Bench, Fit, Leaving, Notch, Purpose};
use crate::dialogs::Dialog;
use crate::edit::{MAX_BRUSH, Tool};

/// Points that one press of an arrow key pans by.
const PAN_STEP: f32 = 48.0;

/// The least of a large or endless world that is shown when it opens.
const ROOM_TO_GROW: Rect = Rect::centred(80, 50);

const SPECIES_KEYS: [Key; 8] = [Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

impl Bench {
    /// Acts on the keys of this pass, and hides the ones that meant something from the widgets.
    pub(crate) fn take_shortcuts(&mut self) {
        let mut events = self.ctx.input_mut(|input| std::mem::take(&mut input.events));
        events.retain(|event| !self.take_event(event));
        self.ctx.input_mut(|input| input.events = events);
    }

    fn take_event(&mut self, event: &Event) -> bool {
        match event {
            Event::Copy => self.act(Action::Copy),
            Event::Cut => self.act(Action::Cut),
            Event::Paste(text) => self.paste(text.clone()),
            &Event::Key { key, pressed: true, repeat, modifiers, .. } => match Action::for_key(key, modifiers) {
                Some(action) if repeat && !action.repeats() => {}
                Some(action) => self.act(action),
                None => return self.take_other_key(key, modifiers),
            },
            _ => return false,
        }
        true
    }

    fn take_other_key(&mut self, key: Key, modifiers: Modifiers) -> bool {
        if let Some(index) = SPECIES_KEYS.iter().position(|digit| *digit == key) {
            if let Some(species) = self.tool_species().get(index) {
                self.choose_tool(Tool::Agent(species.name().to_owned()));
            }
            return true;
        }
        let towards = match key {
            Key::ArrowLeft => Vec2::LEFT,
            Key::ArrowRight => Vec2::RIGHT,
            Key::ArrowUp => Vec2::UP,
            Key::ArrowDown => Vec2::DOWN,
            _ => return false,
        };
        self.pan(-towards * PAN_STEP * if modifiers.shift { 4.0 } else { 1.0 });
        true
    }

    /// Moves the picture. The user has taken the camera, so nothing else steers it.
    pub(crate) fn pan(&mut self, by: Vec2) {
        self.camera.drag(by);
        (self.settings.auto_fit, self.attention.camera_follows) = (false, false);
    }

    pub(crate) fn zoom(&mut self, at: egui::Pos2, factor: f64) {
        self.camera.zoom_at(at, factor);
        self.settings.auto_fit = false;
    }

    pub(crate) fn can(&self, action: Action) -> bool {
        let selected = self.editor.selection.is_some();
        match action {
            Action::Undo => self.frame.undo.is_some(),
            Action::Redo => self.frame.redo.is_some(),
            Action::Back => self.frame.generation > *self.frame.timeline.start(),
            Action::Recover => !self.recoverable.is_empty(),
            Action::ExportGif => self.recording.is_none(),
            Action::Cut | Action::ClearInside | Action::ClearOutside | Action::FillSelection => selected,
            Action::TurnRight | Action::TurnLeft | Action::FlipAcross | Action::FlipDown => {
                selected || self.editor.floating.is_some()
            }
            _ => true,
        }
    }

    /// Keys come here even when [`Self::can`] says no, because the frame that it reads may be behind.
    pub(crate) fn act(&mut self, action: Action) {
        match action {
            Action::TogglePause => self.send(Request::TogglePause),
            Action::Step => self.send(Command::Step(1)),
            Action::Back => self.send(Command::Back),
            Action::Reset => self.send(Command::Reset),
            Action::GoTo => self.dialog = Some(Dialog::go_to(self.frame.generation)),
            Action::Faster => self.settings.speed = Notch::nearest(self.settings.speed).moved(1).speed(),
            Action::Slower => self.settings.speed = Notch::nearest(self.settings.speed).moved(-1).speed(),

            Action::Clear => self.send(Command::Clear),
            Action::Randomize => self.randomize(life_sim::fresh_seed()),
            Action::Open => self.browse(Purpose::Open),
            Action::Save => self.save(),
            Action::SaveAs => self.browse(Purpose::Save),
            Action::QuickSave => self.send(Request::Save(self.library.quicksave())),
            Action::QuickLoad => self.send(Command::Open(self.library.quicksave())),
            Action::Recover => self.recover(),
            Action::ExportPng => self.browse(Purpose::Png),
            Action::ExportGif => self.dialog = self.can(action).then(Dialog::gif),
            Action::Quit => self.quit(),

            Action::Undo => self.send(Command::Undo),
            Action::Redo => self.send(Command::Redo),
            Action::Cut => self.cut(),
            Action::Copy => self.copy(),
            Action::Paste => self.ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Action::SelectAll => self.select_all(),
            Action::Cancel => self.cancel(),
            Action::ClearInside => self.change_selection(|area| Command::Fill(area, 0)),
            Action::ClearOutside => self.change_selection(Command::ClearOutside),
            Action::FillSelection => {
                let (density, seed) = (self.settings.density, life_sim::fresh_seed());
                self.change_selection(|area| Command::RandomFill { area, density, seed });
            }
            Action::TurnRight => self.transform(Transform::RotateClockwise),
            Action::TurnLeft => self.transform(Transform::RotateAnticlockwise),
            Action::FlipAcross => self.transform(Transform::FlipHorizontal),
            Action::FlipDown => self.transform(Transform::FlipVertical),
            Action::Identify => self.identify(),

            Action::Draw => self.choose_tool(Tool::Draw),
            Action::Line => self.choose_tool(Tool::Line),
            Action::Rectangle => self.choose_tool(Tool::Rectangle),
            Action::Flood => self.choose_tool(Tool::Flood),
            Action::Select => self.choose_tool(Tool::Select),
            Action::Pan => self.choose_tool(Tool::Pan),
            Action::Inspect => self.choose_tool(Tool::Inspect),
            Action::WiderBrush => self.editor.brush = (self.editor.brush + 1).min(MAX_BRUSH),
            Action::NarrowerBrush => self.editor.brush = (self.editor.brush - 1).max(1),

            Action::Fit => self.fit = Some(Fit::Pattern),
            Action::ZoomIn => self.zoom(self.camera.canvas().center(), 2.0),
            Action::ZoomOut => self.zoom(self.camera.canvas().center(), 0.5),
            Action::ToggleCharts => self.charts ^= true,
            Action::ToggleSidePanel => self.side_panel ^= true,
            Action::Keys => self.dialog = Some(Dialog::Keys),
            Action::Log => self.dialog = Some(Dialog::Log),
        }
    }

    pub(crate) fn randomize(&mut self, seed: u64) {
        self.send(Command::Randomize { density: self.settings.density, seed });
        if self.world().is_none() {
            self.fit_when_answered();
        }
    }

    fn cancel(&mut self) {
        if matches!(self.frame.status, life_sim::Status::GoingTo(_)) {
            self.send(Request::Pause);
        } else if !self.editor.cancel() {
            self.attention = Attention::default();
            self.messages.dismiss_all();
        }
    }

    fn quit(&mut self) {
        // An edit that this frame does not show yet is kept for next time.
        if self.frame.unsaved {
            self.dialog = Some(Dialog::Quit);
        } else {
            self.leaving = Some(Leaving::Keep);
        }
    }

    /// Steers the camera as the user has asked, now that it knows the canvas.
    pub(crate) fn steer_camera(&mut self) {
        let (world, pattern) = (self.world(), self.frame.bounds);
        if let Some(fit) = self.fit.take() {
            let shows_cells = |world: &Rect| world.width.max(world.height) <= 1024 || pattern.is_none();
            let area = world.filter(|world| fit == Fit::World && shows_cells(world)).or(pattern).or(world);
            let area = area.unwrap_or(ROOM_TO_GROW);
            let middle = area.origin() - Rect::centred(area.width, area.height).origin();
            let has_room = fit == Fit::Pattern || Some(area) == world;
            self.camera.fit(if has_room { area } else { area.union(ROOM_TO_GROW.translated(middle)) });
        }
        match (&self.frame.followed, pattern) {
            (Some(agent), _) if self.attention.camera_follows => {
                self.camera.centre_on(Rect::spanning(agent.at, agent.at))
            }
            (_, Some(pattern)) if self.settings.auto_fit && !self.ctx.input(|input| input.pointer.any_down()) => {
                self.camera.keep_in_view(pattern);
            }
            _ => {}
        }
    }
}
