//! Dead keys, which miniquad drops on X11.
//!
//! They work as on Windows and macOS, and not by X's own tables, in which `^` and `4` make `⁴` and `2^40` cannot be typed.

use unicode_normalization::char::compose;
use xkeysym::Keysym;

/// The accent of a dead key that waits for its letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Accent {
    pub(super) alone: char,
    combining: char,
}

impl Accent {
    pub(super) fn of(symbol: Keysym) -> Option<Self> {
        let (alone, combining) = match symbol {
            Keysym::dead_grave => ('`', '\u{300}'),
            // On the international US layout, this and the diaeresis are the only quotation marks.
            Keysym::dead_acute => ('\'', '\u{301}'),
            Keysym::dead_circumflex => ('^', '\u{302}'),
            Keysym::dead_tilde => ('~', '\u{303}'),
            Keysym::dead_macron => ('¯', '\u{304}'),
            Keysym::dead_breve => ('˘', '\u{306}'),
            Keysym::dead_abovedot => ('˙', '\u{307}'),
            Keysym::dead_diaeresis => ('"', '\u{308}'),
            Keysym::dead_abovering => ('°', '\u{30a}'),
            Keysym::dead_doubleacute => ('˝', '\u{30b}'),
            Keysym::dead_caron => ('ˇ', '\u{30c}'),
            Keysym::dead_cedilla => ('¸', '\u{327}'),
            Keysym::dead_ogonek => ('˛', '\u{328}'),
            _ => return None,
        };
        Some(Self { alone, combining })
    }

    fn on(self, character: char) -> String {
        match compose(character, self.combining).filter(|_| character.is_alphabetic()) {
            Some(letter) => letter.into(),
            None if character == ' ' => self.alone.into(),
            None => [self.alone, character].into_iter().collect(),
        }
    }
}

#[derive(Default)]
pub(super) struct Typist {
    waiting: Option<Accent>,
}

impl Typist {
    /// The text that a key adds. It may end with a control character, such as that of Enter.
    pub(super) fn press(&mut self, symbol: Keysym) -> String {
        if symbol.is_modifier_key() {
            return String::new();
        }
        let accent = Accent::of(symbol);
        let Some(waiting) = std::mem::replace(&mut self.waiting, accent) else {
            return symbol.key_char().into_iter().collect();
        };
        // The same dead key twice types its accent once.
        self.waiting.take_if(|accent| *accent == waiting);
        symbol.key_char().map_or_else(|| waiting.alone.into(), |character| waiting.on(character))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(symbols: &[Keysym]) -> String {
        let mut typist = Typist::default();
        symbols.iter().map(|symbol| typist.press(*symbol)).collect()
    }

    #[test]
    fn an_accent_joins_a_letter_that_takes_it_and_stands_before_anything_else() {
        let hat = Keysym::dead_circumflex;
        assert_eq!(typed(&[Keysym::_2, hat, Keysym::_4, Keysym::_0]), "2^40");
        assert_eq!(typed(&[hat, Keysym::Shift_L, Keysym::E, Keysym::e]), "Êe");
        assert_eq!(typed(&[hat, Keysym::n, hat, Keysym::parenleft]), "^n^(");
        assert_eq!(typed(&[hat, Keysym::space, hat, hat, Keysym::a]), "^^a");
        assert_eq!(typed(&[hat, Keysym::dead_acute, Keysym::Greek_alpha]), "^ά");
        assert_eq!(typed(&[hat, Keysym::Left, Keysym::a]), "^a");
    }
}
