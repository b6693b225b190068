//! Where the characters of a RON or JSON string stand between its quotation marks.

/// For each byte of the string that `literal` spells, and for its end, the offset in `literal`. Those after the byte
/// `last` may be left out. `None` if it spells no string.
pub(crate) fn offsets(literal: &str, last: usize) -> Option<Vec<usize>> {
    if let Some(fenced) = literal.strip_prefix('r') {
        let opening = literal.len() - fenced.trim_start_matches('#').strip_prefix('"')?.len();
        return Some((opening..=literal.len() - (opening - 1)).take(last.saturating_add(1)).collect());
    }
    let mut rest = literal.strip_prefix('"')?.strip_suffix('"')?;
    let mut offsets = Vec::new();
    while let Some(letter) = rest.chars().next().filter(|_| offsets.len() <= last) {
        let (written, meant) = if letter == '\\' { escape(rest)? } else { (letter.len_utf8(), letter.len_utf8()) };
        offsets.extend(std::iter::repeat_n(literal.len() - 1 - rest.len(), meant));
        rest = rest.get(written..)?;
    }
    offsets.push(literal.len() - 1 - rest.len());
    Some(offsets)
}

/// The length of the escape that a text starts with, and the length of what it stands for.
fn escape(text: &str) -> Option<(usize, usize)> {
    // Each half of a surrogate pair stands for two of its character's four bytes.
    let length = |digits: &str| Some(char::from_u32(u32::from_str_radix(digits, 16).ok()?).map_or(2, char::len_utf8));
    match text.as_bytes() {
        [_, b'u', b'{', ..] => text.find('}').and_then(|end| Some((end + 1, length(&text[3..end])?))),
        [_, b'u', ..] => Some((6, length(text.get(2..6)?)?)),
        [_, b'x', ..] => Some((4, 1)),
        _ => Some((2, 1)),
    }
}
