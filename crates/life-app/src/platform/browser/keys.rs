//! Which key a shortcut sees, on any layout.

use egui::{Key, Modifiers};

/// The key that is named for what the DOM says was typed or, where that has no Latin letter or digit, for its place.
pub(super) fn key_of(typed: &str, code: &str, held: Modifiers) -> Option<(Key, Modifiers)> {
    let is_sign = typed.len() == 1 && typed.starts_with(|letter: char| letter.is_ascii_punctuation());
    // French has signs and accents where the digits are.
    let digit = code.strip_prefix("Digit").filter(|_| !held.shift && !held.alt && !is_needed_sign(typed));
    if let Some(key) = digit.and_then(Key::from_name) {
        return Some((key, held));
    }
    match Key::from_name(typed) {
        // Shift or Option may be what it takes to type the sign.
        Some(key) if is_sign && !held.command => Some((key, Modifiers::NONE)),
        Some(key) => Some((key, held)),
        None if is_sign => None,
        None => Key::from_name(code.strip_prefix("Key").unwrap_or(code))
            .filter(|_| !typed.is_ascii())
            .map(|key| (key, held)),
    }
}

/// Signs that have shortcuts, and that some layouts put among the digits.
fn is_needed_sign(typed: &str) -> bool {
    ["[", "]", "+"].contains(&typed)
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
            ("2", "Digit2", shift, Some((Key::Num2, shift))),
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
