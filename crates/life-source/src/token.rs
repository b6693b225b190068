//! Just enough of RON and JSON to tell where things are. It accepts any text.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Open,
    Close,
    Comma,
    Colon,
    /// A name, a number or a string.
    Word,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    pub(crate) span: Range<usize>,
}

/// The tokens of a text, without spaces, comments and RON's `#![...]` attributes.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let (kind, length) = next(text.get(at..).filter(|rest| !rest.is_empty())?);
            let span = at..at + length;
            at = span.end;
            if let Some(kind) = kind {
                return Some(Token { kind, span });
            }
        }
    })
}

/// The kind and the length of what a text starts with; no kind for a space or a comment.
pub(crate) fn next(rest: &str) -> (Option<Kind>, usize) {
    let through = |end: char| rest.find(end).map_or(rest.len(), |offset| offset + 1);
    match rest.as_bytes() {
        [space, ..] if space.is_ascii_whitespace() => (None, 1),
        [b'/', b'/', ..] => (None, through('\n')),
        [b'/', b'*', ..] => (None, block_comment(rest.as_bytes())),
        [b'#', b'!', ..] => (None, through(']')),
        [b'(' | b'[' | b'{', ..] => (Some(Kind::Open), 1),
        [b')' | b']' | b'}', ..] => (Some(Kind::Close), 1),
        [b',', ..] => (Some(Kind::Comma), 1),
        [b':', ..] => (Some(Kind::Colon), 1),
        [b'"' | b'\'', ..] => (Some(Kind::Word), quoted(rest.as_bytes())),
        _ => (Some(Kind::Word), raw_string(rest).unwrap_or_else(|| word(rest.as_bytes()))),
    }
}

fn block_comment(bytes: &[u8]) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < bytes.len() {
        (depth, at) = match bytes[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

fn quoted(bytes: &[u8]) -> usize {
    let mut at = 1;
    while at < bytes.len() && bytes[at] != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    (at + 1).min(bytes.len())
}

fn raw_string(rest: &str) -> Option<usize> {
    let fenced = rest.strip_prefix('r')?;
    let body = fenced.trim_start_matches('#').strip_prefix('"')?;
    let closing = format!("\"{}", &fenced[..fenced.len() - body.len() - 1]);
    Some(body.find(&closing).map_or(rest.len(), |end| rest.len() - body.len() + end + closing.len()))
}

fn word(bytes: &[u8]) -> usize {
    1 + bytes[1..].iter().take_while(|byte| !byte.is_ascii_whitespace() && !b"()[]{},:\"/".contains(byte)).count()
}
