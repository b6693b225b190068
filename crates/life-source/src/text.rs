//! Bytes to text, and text to something that is safe to show.

use std::borrow::Cow;

/// Text with `\n` line ends and no byte-order mark, from UTF-8, or from UTF-16 that has the mark.
/// Bytes that are neither become `�`. Clean UTF-8 is not copied.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    normalise(encoding_rs::UTF_8.decode(bytes).0)
}

pub(crate) fn normalise(text: Cow<'_, str>) -> Cow<'_, str> {
    const MARK: char = '\u{feff}';
    match text {
        _ if text.contains('\r') => text.trim_start_matches(MARK).replace("\r\n", "\n").replace('\r', "\n").into(),
        Cow::Borrowed(text) => text.trim_start_matches(MARK).into(),
        Cow::Owned(text) if text.starts_with(MARK) => text.trim_start_matches(MARK).to_owned().into(),
        clean => clean,
    }
}

/// The text with `�` for each character that a terminal would obey rather than show.
/// Line feeds and tabs stay.
pub fn terminal_safe(text: &str) -> Cow<'_, str> {
    let obeyed = |letter: char| match letter {
        '\n' | '\t' => false,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        _ => letter.is_control(),
    };
    if text.contains(obeyed) { text.replace(obeyed, "\u{fffd}").into() } else { text.into() }
}

/// [`terminal_safe`] text with a space for each line feed and tab.
pub fn one_line(text: &str) -> String {
    terminal_safe(text).replace(['\n', '\t'], " ")
}

/// The candidate of which `word` is most likely a misspelling, if any is near.
pub fn closest<S: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    let allowed = (length / 3).max(1);
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let comparable = candidate.chars().count().abs_diff(length) <= allowed && length <= 100;
        let edits = comparable.then(|| strsim::osa_distance(&word, &candidate));
        let abbreviated = length >= 3 && candidate.starts_with(&word);
        edits.filter(|&edits| edits <= allowed && edits < length).or(abbreviated.then_some(allowed + 1))
    };
    let near = candidates.into_iter().filter_map(|candidate| Some((distance(candidate.as_ref())?, candidate)));
    near.min_by_key(|(distance, _)| *distance).map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_alike() {
        let wide = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<_>>();
        let saved = [
            "café\nb\n".into(),
            "\u{feff}café\r\nb\r\n".into(),
            "café\rb\r".into(),
            wide("\u{feff}café\r\nb\r\n", u16::to_le_bytes),
            wide("\u{feff}café\nb\n", u16::to_be_bytes),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), "café\nb\n", "{bytes:?}");
        }
    }

    #[test]
    fn bytes_that_are_not_text_are_replaced() {
        assert_eq!(decode(b"caf\xe9\nb\n"), "caf�\nb\n");
    }

    #[test]
    fn escape_codes_are_disarmed() {
        assert_eq!(terminal_safe("a\x1b[2J\u{9b}\r\u{202e}b\n\t"), "a�[2J���b\n\t");
    }

    #[test]
    fn only_near_misses_are_suggested() {
        let suggest = |word| closest(word, ["color", "name", "neighbourhood", "to"]);
        assert_eq!(suggest("colour"), Some("color"));
        assert_eq!(suggest("NMAE"), Some("name"));
        assert_eq!(suggest("neigh"), Some("neighbourhood"));
        assert_eq!(suggest("weight"), None);
        assert_eq!(suggest("t"), None);
    }
}
