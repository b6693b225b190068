//! What panels, dialogs, keys and the pointer ask for. Only the controller carries it out.

use std::path::PathBuf;

use egui::{Pos2, Vec2};
use life_sim::{Coloring, Command, Level, LinkKind, PasteMode, Point, Request, Speed, State, Theme};

use crate::dialogs::Purpose;
use crate::edit::{FieldInk, Tool};
use crate::shortcut::{Enabled, Shortcut};
use crate::state::{ChartAction, Example, Tab, Unsaved};

pub(crate) enum Action {
    Shortcut(Shortcut),
    Send(Request),
    Set(Setting),
    SetSpeed(Speed),
    /// Sets a parameter of the rule, or of a species as `sheep.NAME`.
    SetParameter(String, f64),
    /// Starts again from this seed: a model's setup, or else a random fill.
    StartAgain(u64),
    /// Fills the world at random from this seed.
    Randomize(u64),
    ShowField(String),
    Post(Level, String),
    ShowTab(Tab),
    /// Opens the manual at a link such as `lesson.md` or `agents.md#setup`.
    ShowManual(String),
    ManualBack,
    ClosePane,
    RunExample(Example),
    Chart(ChartAction),
    NewRule,
    /// Asks for a name, and copies the species that has this one.
    NewSpecies(String),
    /// Opens the editor on the species of this name.
    EditSpecies(String),
    Text(TextAction),
    Close(Unsaved),
    /// Has the link of this kind made for the dialog.
    MakeLink(LinkKind),
    Download(PathBuf),
    /// Opens a file in the browser's storage as what it is.
    OpenStored(PathBuf),
    DeleteStored(PathBuf),

    Pan(Vec2),
    Zoom {
        at: Pos2,
        factor: f64,
    },
    /// Fits the world as it will be after everything that has been sent.
    FitWhenAnswered,

    ChooseTool(Tool),
    /// The tool of the species with this place on the rail.
    ChooseSpecies(usize),
    ChooseState(Option<State>),
    /// Takes the shown field as the paint, in place of a state.
    PaintField,
    SetInk(FieldInk),
    SetBrush(u32),
    SetSolidRectangles(bool),
    PressTool {
        at: Pos2,
        erase: bool,
        shift: bool,
    },
    DragTool {
        to: Pos2,
        shift: bool,
    },
    ReleaseTool,
    /// Floats the pattern in the clipboard's text, or opens it if that was asked for.
    Paste(String),
    SetPasteMode(PasteMode),
    /// Moves the floating pattern, or else the selection with its cells.
    Nudge(Point),
    /// Hands a nudged pattern back to the pointer.
    FollowPointer,
    /// Floats the pattern in a file.
    Stamp(PathBuf),
    CancelPaste,

    UnpinCell,
    ChooseAgent(u64),
    UnpinAgent,
    FollowAgent(bool),
    DismissIdentification,

    Browse(Purpose),
    /// The user has chosen this file and, if it would be replaced, agreed to that.
    UseFile(Purpose, PathBuf),
    RescanLibrary,
    StopRecording,
    DiscardRecovery,
    PostponeRecovery,
}

/// What is asked of the editor. A number is the id of a buffer.
pub(crate) enum TextAction {
    Choose(u64),
    Change(u64, String),
    Save,
    /// Gives up the changes. If they conflict with the disk, they are first kept beside the file.
    Revert,
    Close,
    /// Saves the text, and opens its file in the user's own editor.
    OpenOutside,
    /// Goes to a line and a column of the file that messages call so.
    ShowLine(String, usize, usize),
    CopySpecies {
        original: String,
        name: String,
    },
    /// Goes on quitting, once the changes have been saved or given up.
    Quit(Unsaved),
}

/// A change to one of the settings.
pub(crate) enum Setting {
    Density(f64),
    Coloring(Coloring),
    Theme(Theme),
    UiScale(f32),
    Grid(bool),
    Hexagons(bool),
    AutoFit(bool),
    ReplayOnSave(bool),
    ForgetFolder(PathBuf),
    ForgetRuleFolder(PathBuf),
}

impl From<Shortcut> for Action {
    fn from(shortcut: Shortcut) -> Self {
        Self::Shortcut(shortcut)
    }
}

impl From<Request> for Action {
    fn from(request: Request) -> Self {
        Self::Send(request)
    }
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Send(command.into())
    }
}

impl From<TextAction> for Action {
    fn from(action: TextAction) -> Self {
        Self::Text(action)
    }
}

impl From<Setting> for Action {
    fn from(setting: Setting) -> Self {
        Self::Set(setting)
    }
}

/// What has been asked for, in order.
pub(crate) struct Actions {
    enabled: Enabled,
    queue: Vec<Action>,
}

impl Actions {
    pub(crate) const fn new(enabled: Enabled) -> Self {
        Self { enabled, queue: Vec::new() }
    }

    /// Whether a button for `shortcut` should be enabled.
    pub(crate) const fn allows(&self, shortcut: Shortcut) -> bool {
        self.enabled.allows(shortcut)
    }

    pub(crate) const fn can_nudge(&self) -> bool {
        self.enabled.selection || self.enabled.floating
    }

    pub(crate) fn push(&mut self, action: impl Into<Action>) {
        self.queue.push(action.into());
    }

    pub(crate) fn into_vec(self) -> Vec<Action> {
        self.queue
    }
}

impl<A: Into<Action>> Extend<A> for Actions {
    fn extend<I: IntoIterator<Item = A>>(&mut self, actions: I) {
        self.queue.extend(actions.into_iter().map(Into::into));
    }
}
