//! Which key a press means. Systems name a key by its place on a US keyboard, but people go by what is printed on it.

use egui::{Key, Modifiers};

/// Greek starts here, and the other scripts that are not Latin follow it.
const END_OF_LATIN: char = '\u{370}';

/// What the user's layout makes of a key.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Legend {
    /// What the key types by itself, or on macOS with Shift if that is held. A dead key has its accent, and a key such as F1 has nothing.
    pub(super) plain: Option<char>,
    /// What it types with the modifiers that are held.
    pub(super) typed: Option<char>,
}

impl Legend {
    /// The key and the modifiers for egui, given what is at this `place` on a US keyboard. Alt stands for AltGr too.
    pub(super) fn meaning(self, place: Option<Key>, held: Modifiers) -> Option<(Key, Modifiers)> {
        let Some(plain) = self.plain.filter(|plain| is_visible(*plain)) else { return Some((place?, held)) };
        // Shift and AltGr are used up in reaching a character: AltGr+8 is a plain `[` on a German keyboard.
        let reached = self.typed.filter(|typed| is_visible(*typed) && (*typed != plain || held.shift) && !held.command);
        if let Some(key) = reached.and_then(sign_or_digit) {
            return Some((key, Modifiers { shift: false, alt: false, ..held }));
        }
        if reached.is_some() && held.alt {
            return None;
        }
        let letter = || plain.is_ascii_alphabetic().then(|| key_of(plain)).flatten();
        let by_place = place.filter(|place| plain >= END_OF_LATIN || is_digit(*place));
        Some((sign_or_digit(plain).or_else(letter).or(by_place)?, held))
    }
}

/// macOS gives private characters to keys such as the arrows.
pub(super) fn is_printable(character: char) -> bool {
    !character.is_control() && !('\u{e000}'..='\u{f8ff}').contains(&character)
}

fn is_visible(character: char) -> bool {
    is_printable(character) && !character.is_whitespace()
}

pub(super) fn key_of(character: char) -> Option<Key> {
    Key::from_name(character.encode_utf8(&mut [0; 4]))
}

/// Only the signs that shortcuts use: the others must not hide the digit that shares their key.
fn sign_or_digit(character: char) -> Option<Key> {
    matches!(character, '0'..='9' | '+' | '-' | '=' | '[' | ']' | '.' | ',').then(|| key_of(character)).flatten()
}

fn is_digit(key: Key) -> bool {
    key.name().starts_with(|first: char| first.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    const NONE: Modifiers = Modifiers::NONE;
    const SHIFT: Modifiers = Modifiers::SHIFT;
    const ALT_GR: Modifiers = Modifiers::ALT;
    const COMMAND: Modifiers = Modifiers::COMMAND;

    fn press(place: Key, plain: char, held: Modifiers, typed: char) -> Option<(Key, Modifiers)> {
        Legend { plain: Some(plain), typed: Some(typed) }.meaning(Some(place), held)
    }

    #[test]
    fn latin_letters_count_wherever_they_are() {
        assert_eq!(press(Key::Q, 'a', COMMAND, '\u{1}'), Some((Key::A, COMMAND)), "AZERTY");
        assert_eq!(press(Key::Semicolon, 'm', SHIFT, 'M'), Some((Key::M, SHIFT)), "AZERTY");
        assert_eq!(press(Key::Y, 'Z', COMMAND, 'z'), Some((Key::Z, COMMAND)), "QWERTZ");
        assert_eq!(press(Key::Q, '\'', COMMAND, '\''), None, "Dvorak");
        assert_eq!(press(Key::E, 'ğ', NONE, 'ğ'), None, "Turkish F");
    }

    #[test]
    fn other_scripts_go_by_place() {
        assert_eq!(press(Key::N, 'т', NONE, 'т'), Some((Key::N, NONE)));
        assert_eq!(press(Key::C, 'ψ', COMMAND, 'ψ'), Some((Key::C, COMMAND)));
        assert_eq!(press(Key::OpenBracket, 'х', NONE, 'х'), Some((Key::OpenBracket, NONE)));
    }

    #[test]
    fn the_top_row_is_digits_unless_it_types_a_shortcuts_sign() {
        assert_eq!(press(Key::Num2, 'é', NONE, 'é'), Some((Key::Num2, NONE)));
        assert_eq!(press(Key::Num1, '&', SHIFT, '1'), Some((Key::Num1, NONE)));
        assert_eq!(press(Key::Num6, '-', NONE, '-'), Some((Key::Minus, NONE)));
        assert_eq!(press(Key::Num6, '-', SHIFT, '6'), Some((Key::Num6, NONE)));
    }

    #[test]
    fn a_sign_counts_however_it_is_reached_and_alt_gr_makes_no_other_shortcut() {
        assert_eq!(press(Key::Comma, ';', SHIFT, '.'), Some((Key::Period, NONE)));
        assert_eq!(press(Key::Equals, '+', SHIFT, '+'), Some((Key::Plus, NONE)), "macOS");
        assert_eq!(press(Key::Num8, '8', ALT_GR, '['), Some((Key::OpenBracket, NONE)));
        assert_eq!(press(Key::Num7, '7', ALT_GR, '{'), None);
        assert_eq!(press(Key::E, 'e', ALT_GR, '€'), None);
    }

    #[test]
    fn keys_that_type_nothing_keep_their_names_and_modifiers() {
        assert_eq!(press(Key::Space, ' ', SHIFT, ' '), Some((Key::Space, SHIFT)));
        assert_eq!(press(Key::ArrowUp, '\u{f700}', ALT_GR, '\u{f700}'), Some((Key::ArrowUp, ALT_GR)));
        assert_eq!(Legend::default().meaning(Some(Key::F5), NONE), Some((Key::F5, NONE)));
    }
}
