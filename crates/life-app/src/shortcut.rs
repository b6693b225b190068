//! Everything that a key, a menu or a button can ask for, with its name and its key.

use egui::{Key, KeyboardShortcut, Modifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    TogglePause,
    Step,
    Back,
    Reset,
    GoTo,
    Faster,
    Slower,

    Clear,
    Randomize,
    Open,
    Save,
    SaveAs,
    QuickSave,
    QuickLoad,
    Recover,
    ExportPng,
    ExportGif,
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
    ToggleCharts,
    ToggleSidePanel,
    Keys,
    Log,
}

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const COMMAND: Modifiers = Modifiers::COMMAND;
const COMMAND_SHIFT: Modifiers = COMMAND.plus(SHIFT);

type Binding = (Action, &'static str, Modifiers, Key);

/// Every action, in the groups that F1 shows.
const GROUPS: [(&str, &[Binding]); 5] = [
    (
        "Time",
        &[
            (Action::TogglePause, "Run or pause", PLAIN, Key::Space),
            (Action::Step, "One generation on", PLAIN, Key::N),
            (Action::Back, "One generation back", PLAIN, Key::B),
            (Action::Reset, "Reset to the beginning", PLAIN, Key::Home),
            (Action::GoTo, "Go to generation…", COMMAND, Key::G),
            (Action::Faster, "Faster", PLAIN, Key::PageUp),
            (Action::Slower, "Slower", PLAIN, Key::PageDown),
        ],
    ),
    (
        "Tools",
        &[
            (Action::Draw, "Draw cells", PLAIN, Key::Num1),
            (Action::Line, "Line", PLAIN, Key::L),
            (Action::Rectangle, "Rectangle", PLAIN, Key::R),
            (Action::Flood, "Flood fill", PLAIN, Key::G),
            (Action::Select, "Select and move", PLAIN, Key::S),
            (Action::Pan, "Pan", PLAIN, Key::H),
            (Action::Inspect, "Why? Inspect", PLAIN, Key::W),
            (Action::WiderBrush, "Wider brush", PLAIN, Key::CloseBracket),
            (Action::NarrowerBrush, "Narrower brush", PLAIN, Key::OpenBracket),
        ],
    ),
    (
        "Edit",
        &[
            (Action::Undo, "Undo", COMMAND, Key::Z),
            (Action::Redo, "Redo", COMMAND_SHIFT, Key::Z),
            (Action::Cut, "Cut", COMMAND, Key::X),
            (Action::Copy, "Copy", COMMAND, Key::C),
            (Action::Paste, "Paste", COMMAND, Key::V),
            (Action::SelectAll, "Select all", COMMAND, Key::A),
            (Action::Cancel, "Cancel or deselect", PLAIN, Key::Escape),
            (Action::ClearInside, "Clear inside", PLAIN, Key::Delete),
            (Action::ClearOutside, "Clear outside", SHIFT, Key::Delete),
            (Action::FillSelection, "Fill at random", SHIFT, Key::R),
            (Action::TurnRight, "Rotate clockwise", PLAIN, Key::Period),
            (Action::TurnLeft, "Rotate anticlockwise", PLAIN, Key::Comma),
            (Action::FlipAcross, "Flip left and right", PLAIN, Key::X),
            (Action::FlipDown, "Flip top and bottom", PLAIN, Key::Y),
            (Action::Identify, "Identify", PLAIN, Key::I),
        ],
    ),
    (
        "Files",
        &[
            (Action::Clear, "Clear the world", COMMAND, Key::N),
            (Action::Randomize, "New random world", COMMAND, Key::R),
            (Action::Open, "Open…", COMMAND, Key::O),
            (Action::Save, "Save", COMMAND, Key::S),
            (Action::SaveAs, "Save as…", COMMAND_SHIFT, Key::S),
            (Action::QuickSave, "Quick save", PLAIN, Key::F5),
            (Action::QuickLoad, "Quick load", PLAIN, Key::F9),
            (Action::Recover, "Recover work", PLAIN, Key::F8),
            (Action::ExportPng, "Export PNG…", COMMAND, Key::E),
            (Action::ExportGif, "Export GIF…", COMMAND_SHIFT, Key::E),
            (Action::Quit, "Quit", COMMAND, Key::Q),
        ],
    ),
    (
        "View",
        &[
            (Action::Fit, "Fit the pattern", PLAIN, Key::F),
            (Action::ZoomIn, "Zoom in", PLAIN, Key::Plus),
            (Action::ZoomOut, "Zoom out", PLAIN, Key::Minus),
            (Action::ToggleCharts, "Charts", PLAIN, Key::C),
            (Action::ToggleSidePanel, "Side panel", PLAIN, Key::P),
            (Action::Keys, "All keys", PLAIN, Key::F1),
            (Action::Log, "Past messages", PLAIN, Key::F2),
        ],
    ),
];

/// Keys that people try, besides the ones that are shown.
const ALSO: [(Action, Modifiers, Key); 4] = [
    (Action::Redo, COMMAND, Key::Y),
    (Action::ZoomIn, PLAIN, Key::Equals),
    (Action::ZoomIn, SHIFT, Key::Equals),
    (Action::ClearInside, PLAIN, Key::Backspace),
];

fn bindings() -> impl Iterator<Item = Binding> {
    GROUPS.iter().flat_map(|(_, bindings)| bindings.iter().copied())
}

impl Action {
    pub(crate) fn groups() -> [(&'static str, Vec<Self>); 5] {
        GROUPS.map(|(name, bindings)| (name, bindings.iter().map(|binding| binding.0).collect()))
    }

    pub(crate) fn for_key(key: Key, held: Modifiers) -> Option<Self> {
        let mut all = bindings().map(|(action, _, modifiers, key)| (action, modifiers, key)).chain(ALSO);
        all.find(|&(_, modifiers, bound)| bound == key && held.matches_exact(modifiers)).map(|(action, ..)| action)
    }

    /// Whether holding its key down does it again and again.
    pub(crate) const fn repeats(self) -> bool {
        use Action::*;
        matches!(self, Step | Back | Undo | Redo | ZoomIn | ZoomOut | WiderBrush | NarrowerBrush | Faster | Slower)
    }

    fn binding(self) -> Binding {
        bindings().find(|binding| binding.0 == self).expect("every action is in a group")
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
            _ => KeyboardShortcut::new(modifiers, key).format(&egui::ModifierNames::NAMES, ctx.os().is_mac()),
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
        for (action, modifiers, key) in
            bindings().map(|(action, _, modifiers, key)| (action, modifiers, key)).chain(ALSO)
        {
            assert_eq!(Action::for_key(key, modifiers), Some(action));
        }
    }

    #[test]
    fn every_action_has_one_name_and_key() {
        let mut numbers: Vec<_> = bindings().map(|binding| binding.0 as usize).collect();
        numbers.sort_unstable();
        assert_eq!(numbers, Vec::from_iter(0..=Action::Log as usize));
    }
}
