//! The line `x = 3, y = 3, rule = B3/S23`.

use life_core::Rect;

use super::is_bare_body;
use crate::input::{Input, Outcome, is_integer};

const EXAMPLE: &str = "a header looks like `x = 3, y = 3, rule = B3/S23`";

#[derive(Default)]
pub(super) struct Header<'a> {
    pub(super) width: u64,
    pub(super) height: u64,
    pub(super) rule: Option<&'a str>,
    /// Cells on the same line, as when a web page has joined the lines.
    pub(super) cells: Option<&'a str>,
    in_capitals: bool,
}

pub(crate) fn is_header(line: &str) -> bool {
    setting(line).is_some_and(|(key, _)| key.eq_ignore_ascii_case("x"))
}

impl<'a> Header<'a> {
    pub(super) fn parse(input: Input<'a>, line: &'a str) -> Outcome<Self> {
        let mut header = Self { in_capitals: line.starts_with('X'), ..Self::default() };
        let mut rest = line;
        while let Some((key, after)) = setting(rest) {
            let is_rule = key.eq_ignore_ascii_case("rule");
            let length = if is_rule { rule_length(after) } else { after.find(is_separator).unwrap_or(after.len()) };
            let value = after[..length].trim_end_matches(is_separator);
            match key {
                "x" | "X" => header.width = side(input, value)?,
                "y" | "Y" => header.height = side(input, value)?,
                _ if is_rule && header.rule.is_some() => return Err(input.error(key, "the header gives two rules")),
                _ if is_rule => header.rule = Some(value),
                _ if key.len() == 1 || key.eq_ignore_ascii_case("color") => {}
                _ => return Err(input.error(key, format!("unknown `{key}` in the header")).with_help(EXAMPLE)),
            }
            rest = after[length..].trim_start_matches(is_separator);
        }
        if !rest.is_empty() && !is_bare_body(rest) {
            return Err(input.unexpected(rest, "the header").with_help(EXAMPLE));
        }
        header.cells = Some(rest).filter(|rest| !rest.is_empty());
        Ok(header)
    }

    /// Whether the whole file was put into capitals, so that `B` and `O` are not states 2 and 15.
    pub(super) fn shouts(&self, body: &str) -> bool {
        let mut cells = body.bytes().take_while(|&byte| byte != b'!');
        self.in_capitals && cells.all(|byte| matches!(byte, b'B' | b'O' | b'$' | b'0'..=b'9' | ..=b' '))
    }
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';')
}

/// The key of a text that starts `key =`, and the text after the `=`.
fn setting(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
    let key = Some(&text[..text.len() - rest.len()]).filter(|key| !key.is_empty())?;
    Some((key, rest.trim_start().strip_prefix('=')?.trim_start()))
}

/// A rule may hold commas and spaces, so it ends only where another setting or the cells begin.
fn rule_length(text: &str) -> usize {
    let is_pattern = |text: &str| text.contains('$') && text.contains('!') && is_bare_body(text);
    let cells = text.find(char::is_whitespace).filter(|&at| is_pattern(text[at..].trim()));
    let next_setting = || text.match_indices(',').map(|(at, _)| at).find(|at| setting(text[at + 1..].trim()).is_some());
    cells.or_else(next_setting).unwrap_or(text.len())
}

fn side(input: Input, value: &str) -> Outcome<u64> {
    if !is_integer(value) {
        return Err(input.error(value, "the size in the header is not a whole number").with_help(EXAMPLE));
    }
    // Sizes are often wrong and only ever advise, so an impossible one counts as none.
    Ok(value.parse().ok().filter(|&side| side <= Rect::EVERYWHERE.width).unwrap_or(0))
}
