//! The actions that have a name and a key, as menus, tooltips and F1 show them.

use egui::{Key, KeyboardShortcut, Modifiers};
use life_host::IS_BROWSER;
use life_sim::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shortcut {
    TogglePause,
    Step,
    Back,
    AdvanceInside,
    AdvanceOutside,
    Reset,
    GoTo,
    Faster,
    Slower,

    Clear,
    Setup,
    Open,
    OpenClipboard,
    Save,
    SaveAs,
    QuickSave,
    QuickLoad,
    Recover,
    ExportPng,
    ExportGif,
    Share,
    StoredFiles,
    Quit,

    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    SelectAll,
    Cancel,
    ClearInside,
    ClearOutside,
    FillSelection,
    TurnRight,
    TurnLeft,
    FlipAcross,
    FlipDown,
    Identify,

    Place,
    PlaceAndKeep,
    NextPasteMode,
    UsePatternRule,

    Draw,
    Line,
    Rectangle,
    Flood,
    Select,
    Pan,
    Inspect,
    WiderBrush,
    NarrowerBrush,

    Fit,
    ZoomIn,
    ZoomOut,
    NextField,
    ToggleCharts,
    ToggleSidePanel,
    Editor,
    FullScreen,
    Keys,
    Manual,
    Log,
}

/// What decides which shortcuts have anything to do.
#[derive(Clone, Copy)]
pub(crate) struct Enabled {
    pub(crate) undo: bool,
    pub(crate) redo: bool,
    pub(crate) back: bool,
    pub(crate) recover: bool,
    pub(crate) record: bool,
    pub(crate) selection: bool,
    pub(crate) floating: bool,
    /// Whether the floating pattern was made for another rule.
    pub(crate) other_rule: bool,
    pub(crate) fields: bool,
}

impl Enabled {
    pub(crate) const fn allows(self, shortcut: Shortcut) -> bool {
        use Shortcut::*;
        match shortcut {
            Undo => self.undo,
            Redo => self.redo,
            Back => self.back,
            Recover => self.recover,
            ExportGif => self.record,
            NextField => self.fields,
            Cut | ClearInside | ClearOutside | FillSelection | AdvanceInside | AdvanceOutside => self.selection,
            Place | PlaceAndKeep => self.floating,
            UsePatternRule => self.other_rule,
            TurnRight | TurnLeft | FlipAcross | FlipDown => self.selection || self.floating,
            _ => true,
        }
    }
}

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const COMMAND: Modifiers = Modifiers::COMMAND;
const COMMAND_SHIFT: Modifiers = COMMAND.plus(SHIFT);

type Binding = (Shortcut, &'static str, Modifiers, Key);

/// Every shortcut, in the groups that F1 shows.
const GROUPS: [(&str, &[Binding]); 6] = [
    (
        "Time",
        &[
            (Shortcut::TogglePause, "Run or pause", PLAIN, Key::Space),
            (Shortcut::Step, "One generation on", PLAIN, Key::N),
            (Shortcut::Back, "One generation back", PLAIN, Key::B),
            (Shortcut::Reset, "Reset to the beginning", PLAIN, Key::Home),
            (Shortcut::GoTo, "Go to generation…", COMMAND, Key::G),
            (Shortcut::Faster, "Faster", PLAIN, Key::PageUp),
            (Shortcut::Slower, "Slower", PLAIN, Key::PageDown),
        ],
    ),
    (
        "Tools",
        &[
            (Shortcut::Draw, "Draw cells", PLAIN, Key::Num1),
            (Shortcut::Line, "Line", PLAIN, Key::L),
            (Shortcut::Rectangle, "Rectangle", PLAIN, Key::R),
            (Shortcut::Flood, "Flood fill", PLAIN, Key::G),
            (Shortcut::Select, "Select and move", PLAIN, Key::S),
            (Shortcut::Pan, "Pan", PLAIN, Key::H),
            (Shortcut::Inspect, "Why? Inspect", PLAIN, Key::W),
            (Shortcut::WiderBrush, "Wider brush", PLAIN, Key::CloseBracket),
            (Shortcut::NarrowerBrush, "Narrower brush", PLAIN, Key::OpenBracket),
        ],
    ),
    (
        "Edit",
        &[
            (Shortcut::Undo, "Undo", COMMAND, Key::Z),
            (Shortcut::Redo, "Redo", COMMAND_SHIFT, Key::Z),
            (Shortcut::Cut, "Cut", COMMAND, Key::X),
            (Shortcut::Copy, "Copy", COMMAND, Key::C),
            (Shortcut::Paste, "Paste", COMMAND, Key::V),
            (Shortcut::SelectAll, "Select all", COMMAND, Key::A),
            (Shortcut::Cancel, "Cancel or deselect", PLAIN, Key::Escape),
            (Shortcut::ClearInside, "Clear inside", PLAIN, Key::Delete),
            (Shortcut::ClearOutside, "Clear outside", SHIFT, Key::Delete),
            (Shortcut::FillSelection, "Fill at random", SHIFT, Key::R),
            (Shortcut::TurnRight, "Rotate clockwise", PLAIN, Key::Period),
            (Shortcut::TurnLeft, "Rotate anticlockwise", PLAIN, Key::Comma),
            (Shortcut::FlipAcross, "Flip left and right", PLAIN, Key::X),
            (Shortcut::FlipDown, "Flip top and bottom", PLAIN, Key::Y),
            (Shortcut::Identify, "Identify", PLAIN, Key::I),
        ],
    ),
    (
        "Building",
        &[
            (Shortcut::Place, "Place the paste", PLAIN, Key::Enter),
            (Shortcut::PlaceAndKeep, "Place and keep it", SHIFT, Key::Enter),
            (Shortcut::NextPasteMode, "Next paste mode", SHIFT, Key::M),
            (Shortcut::UsePatternRule, "Use the paste's rule", PLAIN, Key::U),
            (Shortcut::AdvanceInside, "Advance inside", Modifiers::CTRL, Key::Space),
            (Shortcut::AdvanceOutside, "Advance outside", SHIFT, Key::Space),
        ],
    ),
    (
        "Files",
        &[
            // A browser keeps Ctrl+N for itself.
            (Shortcut::Clear, "Clear the world", if IS_BROWSER { SHIFT } else { COMMAND }, Key::N),
            (Shortcut::Setup, "Start again", COMMAND, Key::R),
            (Shortcut::Open, "Open…", COMMAND, Key::O),
            (Shortcut::OpenClipboard, "Open clipboard", COMMAND_SHIFT, Key::O),
            (Shortcut::Save, "Save", COMMAND, Key::S),
            (Shortcut::SaveAs, "Save as…", COMMAND_SHIFT, Key::S),
            (Shortcut::QuickSave, "Quick save", PLAIN, Key::F5),
            (Shortcut::QuickLoad, "Quick load", PLAIN, Key::F9),
            (Shortcut::Recover, "Recover work", PLAIN, Key::F8),
            (Shortcut::ExportPng, "Export PNG…", COMMAND, Key::E),
            (Shortcut::ExportGif, "Export GIF…", COMMAND_SHIFT, Key::E),
            (Shortcut::Share, "Share a link…", COMMAND, Key::K),
            (Shortcut::StoredFiles, "Your files…", PLAIN, Key::F4),
            (Shortcut::Quit, "Quit", COMMAND, Key::Q),
        ],
    ),
    (
        "View",
        &[
            (Shortcut::Fit, "Fit the pattern", PLAIN, Key::F),
            (Shortcut::ZoomIn, "Zoom in", PLAIN, Key::Plus),
            (Shortcut::ZoomOut, "Zoom out", PLAIN, Key::Minus),
            (Shortcut::NextField, "Show the next field", PLAIN, Key::V),
            (Shortcut::ToggleCharts, "Charts", PLAIN, Key::C),
            (Shortcut::ToggleSidePanel, "Side panel", PLAIN, Key::P),
            (Shortcut::Editor, "Editor", PLAIN, Key::E),
            (Shortcut::FullScreen, "Full screen", PLAIN, Key::F11),
            (Shortcut::Keys, "All keys", PLAIN, Key::F1),
            (Shortcut::Manual, "Manual", PLAIN, Key::M),
            (Shortcut::Log, "Past messages", PLAIN, Key::F2),
        ],
    ),
];

/// Keys that people try, besides the ones that are shown.
const ALSO: [(Shortcut, Modifiers, Key); 4] = [
    (Shortcut::Redo, COMMAND, Key::Y),
    (Shortcut::ZoomIn, PLAIN, Key::Equals),
    (Shortcut::ZoomIn, SHIFT, Key::Equals),
    (Shortcut::ClearInside, PLAIN, Key::Backspace),
];

/// Each arrow key, with its name and the way that it points.
pub(crate) const ARROWS: [(Key, &str, Point); 4] = [
    (Key::ArrowLeft, "Left", Point::new(-1, 0)),
    (Key::ArrowRight, "Right", Point::new(1, 0)),
    (Key::ArrowUp, "Up", Point::new(0, -1)),
    (Key::ArrowDown, "Down", Point::new(0, 1)),
];

/// The keys to hold with an arrow key, and the cells that it then nudges by.
pub(crate) const NUDGES: [(Modifiers, i64); 2] = [(COMMAND, 1), (COMMAND_SHIFT, 8)];

/// Keys as menus name them, such as `Ctrl+Left`.
pub(crate) fn key_names(ctx: &egui::Context, modifiers: Modifiers, key: Key) -> String {
    KeyboardShortcut::new(modifiers, key).format(&egui::ModifierNames::NAMES, ctx.os().is_mac())
}

/// Likewise for any arrow key: `Ctrl+arrows`.
pub(crate) fn arrow_names(ctx: &egui::Context, modifiers: Modifiers) -> String {
    format!("{}+arrows", egui::ModifierNames::NAMES.format(&modifiers, ctx.os().is_mac()))
}

fn bindings() -> impl Iterator<Item = Binding> {
    GROUPS.iter().flat_map(|(_, bindings)| bindings.iter().copied())
}

impl Shortcut {
    pub(crate) fn groups() -> [(&'static str, Vec<Self>); 6] {
        GROUPS.map(|(name, bindings)| (name, bindings.iter().map(|binding| binding.0).filter(Self::exists).collect()))
    }

    pub(crate) fn for_key(key: Key, held: Modifiers) -> Option<Self> {
        let all = bindings().map(|(shortcut, _, modifiers, key)| (shortcut, modifiers, key)).chain(ALSO);
        let mut all = all.filter(|(shortcut, ..)| shortcut.exists());
        all.find(|&(_, modifiers, bound)| bound == key && held.matches_exact(modifiers)).map(|(shortcut, ..)| shortcut)
    }

    /// Whether this kind of window has it.
    const fn exists(&self) -> bool {
        match self {
            Self::Share | Self::StoredFiles => IS_BROWSER,
            Self::Quit => !IS_BROWSER,
            _ => true,
        }
    }

    /// Whether holding its key down does it again and again.
    pub(crate) const fn repeats(self) -> bool {
        use Shortcut::*;
        matches!(self, Step | Back | AdvanceInside | AdvanceOutside | Undo | Redo)
            || matches!(self, ZoomIn | ZoomOut | WiderBrush | NarrowerBrush | Faster | Slower)
    }

    /// Whether its key means nothing to a text box, and so works while one has the keyboard.
    pub(crate) const fn works_while_typing(self) -> bool {
        use Shortcut::*;
        matches!(self, Setup | GoTo | Open | OpenClipboard | QuickSave | QuickLoad | Recover | Quit)
            || matches!(self, Share | StoredFiles | FullScreen | Keys | Log)
    }

    fn binding(self) -> Binding {
        bindings().find(|binding| binding.0 == self).expect("every shortcut is in a group")
    }

    pub(crate) fn name(self) -> &'static str {
        self.binding().1
    }

    pub(crate) fn keys(self, ctx: &egui::Context) -> String {
        let (.., modifiers, key) = self.binding();
        match key {
            Key::Period | Key::Comma | Key::Plus | Key::Minus | Key::OpenBracket | Key::CloseBracket => {
                key.symbol_or_name().to_owned()
            }
            _ => key_names(ctx, modifiers, key),
        }
    }

    pub(crate) fn tooltip(self, ctx: &egui::Context) -> String {
        format!("{}  ({})", self.name().trim_end_matches('…'), self.keys(ctx))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings() {
        for (shortcut, modifiers, key) in
            bindings().map(|(shortcut, _, modifiers, key)| (shortcut, modifiers, key)).chain(ALSO)
        {
            assert_eq!(Shortcut::for_key(key, modifiers), Some(shortcut).filter(Shortcut::exists));
        }
    }

    #[test]
    fn every_shortcut_has_one_name_and_key() {
        let mut numbers: Vec<_> = bindings().map(|binding| binding.0 as usize).collect();
        numbers.sort_unstable();
        assert_eq!(numbers, Vec::from_iter(0..=Shortcut::Log as usize));
    }
}
