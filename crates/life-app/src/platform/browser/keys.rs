//! Which key a shortcut sees, on any layout.

use egui::{Key, Modifiers};

use crate::platform::legend::Legend;

/// The key and the modifiers for egui, from the DOM's `key` and `code`.
pub(super) fn key_of(name: &str, code: &str, held: Modifiers) -> Option<(Key, Modifiers)> {
    let Ok(typed) = name.parse() else { return Some((Key::from_name(name)?, held)) };
    // The DOM does not say what the key types by itself. Option has changed that, as Shift would have.
    let held = Modifiers { shift: held.shift || held.alt && !held.command, ..held };
    Legend { plain: Some(typed), typed: Some(typed) }.meaning(Key::from_name(code.trim_start_matches("Key")), held)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortcuts_follow_the_letters_on_the_keys() {
        let (none, shift, ctrl) = (Modifiers::NONE, Modifiers::SHIFT, Modifiers::COMMAND);
        for (typed, code, held, expected) in [
            ("a", "KeyQ", ctrl, Some((Key::A, ctrl))),
            ("z", "KeyY", ctrl, Some((Key::Z, ctrl))),
            ("R", "KeyR", shift, Some((Key::R, shift))),
            ("т", "KeyN", none, Some((Key::N, none))),
            ("ю", "Period", none, Some((Key::Period, none))),
            ("é", "Digit2", none, Some((Key::Num2, none))),
            ("\"", "Digit3", none, Some((Key::Num3, none))),
            ("2", "Digit2", shift, Some((Key::Num2, none))),
            ("-", "Digit6", none, Some((Key::Minus, none))),
            ("[", "Digit5", Modifiers::ALT, Some((Key::OpenBracket, none))),
            ("€", "KeyE", Modifiers::ALT, None),
            (".", "Comma", shift, Some((Key::Period, none))),
            ("[", "Digit8", none, Some((Key::OpenBracket, none))),
            ("@", "KeyQ", none, None),
            (" ", "Space", shift, Some((Key::Space, shift))),
            ("ArrowLeft", "Numpad4", none, Some((Key::ArrowLeft, none))),
            ("Dead", "Equal", none, None),
        ] {
            assert_eq!(key_of(typed, code, held), expected, "{typed}");
        }
    }
}
