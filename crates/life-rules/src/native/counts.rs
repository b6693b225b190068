//! The little language of counts: `2-3, 6`, `5+`, `>= threshold`.

/// One end of a run of counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End<'a> {
    Open,
    Number(i32),
    Param(&'a str),
}

/// The counts from `first` to `last`; strictly beyond its one closed end if `strict`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Run<'a> {
    pub(super) first: End<'a>,
    pub(super) last: End<'a>,
    pub(super) strict: bool,
}

pub(super) fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// One of the comma-separated parts of a text.
pub(super) fn parse(text: &str) -> Option<Run<'_>> {
    let text = text.trim();
    let run = |first, last, strict| Some(Run { first, last, strict });
    if let Some(rest) = text.strip_prefix(['<', '>']) {
        let (strict, rest) = rest.strip_prefix('=').map_or((true, rest), |rest| (false, rest));
        let end = whole(rest)?;
        return if text.starts_with('<') { run(End::Open, end, strict) } else { run(end, End::Open, strict) };
    }
    match leading(text)? {
        (only, "") => run(only, only, false),
        (first, "+") => run(first, End::Open, false),
        (first, rest) => run(first, whole(rest.strip_prefix("..").or(rest.strip_prefix(['-', '–']))?)?, false),
    }
}

fn whole(text: &str) -> Option<End<'_>> {
    leading(text.trim_start()).filter(|(_, rest)| rest.is_empty()).map(|(end, _)| end)
}

/// The number or name that a text starts with, and what follows it.
fn leading(text: &str) -> Option<(End<'_>, &str)> {
    let sign = usize::from(text.starts_with('-'));
    let length = text[sign..].find(|letter| !is_name_letter(letter)).map_or(text.len(), |length| sign + length);
    let (word, rest) = text.split_at(length);
    let end = if word.starts_with(char::is_alphabetic) { End::Param(word) } else { End::Number(word.parse().ok()?) };
    Some((end, rest.trim_start()))
}
