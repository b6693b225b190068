//! The classic list of agents: sheep on the first line and wolves on the second, each `x,y;x,y;...`.

use std::fmt::Write;

use life_core::{MAX_COORDINATE, Point};
use life_source::Diagnostic;

use crate::input::{Input, Outcome, is_integer};
use crate::world::{is_padding, is_remark, is_separator_hint, whole_number};
use crate::{MAX_FILE_BYTES, MAX_LISTED_AGENTS, gzip};

const EXAMPLE: &str = "write sheep on line 1 and wolves on line 2, each as `x,y;x,y`";

/// Recognition looks at no more of a line than this, since it may be given only the start of a file.
const AGENTS_TO_RECOGNISE: usize = 16;

/// Where the sheep and the wolves stand, counted from the world's top-left cell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AgentList {
    /// The first line.
    pub sheep: Vec<Point>,
    /// The second line.
    pub wolves: Vec<Point>,
}

impl AgentList {
    /// Whether the bytes look like a list of agents, and not like a world.
    pub fn recognises(bytes: &[u8]) -> bool {
        is_list(Input::new("", &life_source::decode(bytes), 0))
    }

    /// Reads a list, gzipped or not. Messages call it `name`.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let bytes = gzip::decompress(name, bytes, MAX_FILE_BYTES)?;
        let text = life_source::decode(&bytes);
        let input = Input::new(name, &text, 0);
        let mut filled = rows(input).enumerate().filter(|(_, row)| !is_blank(row));
        let list = match (filled.next(), filled.next()) {
            (None, _) => Self::default(),
            (Some((_, sheep)), Some((_, wolves))) => Self::from_rows(input, [sheep, wolves])?,
            (Some((0, sheep)), None) => Self::from_rows(input, [sheep, ""])?,
            (Some((1, wolves)), None) => Self::from_rows(input, ["", wolves])?,
            (Some((_, row)), None) => {
                Self::from_rows(input, [row, ""])?;
                let error = input.error(row, "after several blank lines, these could be sheep or wolves");
                return Err(error.with_help("leave no blank line above sheep, or exactly one above wolves"));
            }
        };
        match filled.next() {
            Some((_, row)) => Err(input.error(row, "a list of agents has at most two lines").with_help(EXAMPLE)),
            None => Ok(list),
        }
    }

    /// The text of the file.
    pub fn to_text(&self) -> String {
        let mut text = String::new();
        for points in [&self.sheep, &self.wolves] {
            for (index, at) in points.iter().enumerate() {
                let _ = write!(text, "{}{},{}", if index == 0 { "" } else { ";" }, at.x, at.y);
            }
            text.push('\n');
        }
        text
    }

    /// Numbers pair up in order, so all separators that fit give the same list. If none fits, the one that got
    /// furthest knows best what is wrong.
    fn from_rows(input: Input, rows: [&str; 2]) -> Outcome<Self> {
        let mut failures = Vec::new();
        for separator in Separator::ALL.into_iter().filter(|separator| separator.is_possible_in(&rows)) {
            let mut list = Self::default();
            match list.fill(input, rows, separator) {
                Ok(()) => return Ok(list),
                Err(error) => failures.push((list.sheep.len() + list.wolves.len(), error)),
            }
        }
        Err(failures.into_iter().rev().max_by_key(|(read, _)| *read).expect("some separator is always possible").1)
    }

    fn fill(&mut self, input: Input, rows: [&str; 2], separator: Separator) -> Outcome<()> {
        let mut room = MAX_LISTED_AGENTS;
        for (row, points) in rows.into_iter().zip([&mut self.sheep, &mut self.wolves]) {
            for agent in separator.split(row) {
                let full = || format!("the list has more than the limit of {MAX_LISTED_AGENTS} agents");
                room = room.checked_sub(1).ok_or_else(|| input.error(agent, full()))?;
                points.push(point(input, agent)?);
            }
        }
        Ok(())
    }
}

/// What stands between two agents. A spreadsheet makes its columns at either the semicolons or the commas, and
/// writes its own separators and quotes there. Whatever does not part agents parts an x from its y.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Separator {
    /// `1,2;3,4` or `"1,2","3,4"`
    SemicolonTabOrQuote,
    /// `"1","2;3","4"`
    SemicolonOrTab,
    /// `1<tab>2;3<tab>4`
    Semicolon,
    /// `1;"2;3";4`
    QuotedSemicolon,
}

impl Separator {
    const ALL: [Self; 4] = [Self::SemicolonTabOrQuote, Self::SemicolonOrTab, Self::Semicolon, Self::QuotedSemicolon];

    /// The text of each agent.
    fn split(self, row: &str) -> impl Iterator<Item = &str> {
        let mut quoted = false;
        let parts = row.split(move |letter| {
            quoted ^= letter == '"';
            match self {
                Self::SemicolonTabOrQuote => matches!(letter, ';' | '\t' | '"'),
                Self::SemicolonOrTab => matches!(letter, ';' | '\t'),
                Self::Semicolon => letter == ';',
                Self::QuotedSemicolon => letter == ';' && quoted,
            }
        });
        parts.map(|part| part.trim_matches(is_padding)).filter(|part| !part.is_empty())
    }

    /// `1;2` is two halves of agents, unless quoted semicolons show that the bare ones are a spreadsheet's.
    fn is_possible_in(self, rows: &[&str]) -> bool {
        let quotes_one = |row: &&str| row.matches('"').count().is_multiple_of(2) && self.split(row).nth(1).is_some();
        self != Self::QuotedSemicolon || rows.iter().any(quotes_one)
    }
}

fn rows(input: Input<'_>) -> impl Iterator<Item = &str> {
    input.lines().filter(|line| !is_remark(line) && !is_separator_hint(line))
}

fn is_blank(row: &str) -> bool {
    row.chars().all(is_padding)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_padding).filter(|word| !word.is_empty())
}

/// The words of a text that has exactly two. An apostrophe alone does not part them: `1'000` is one number.
fn pair(text: &str) -> Option<[&str; 2]> {
    let mut words = words(text);
    let pair = [words.next()?, words.next()?];
    (words.next().is_none() && text.contains(|letter| is_padding(letter) && letter != '\'')).then_some(pair)
}

/// A world has one kind of separator; a list has one within pairs and another between them.
pub(crate) fn is_list(input: Input) -> bool {
    let has_pairs = |row: &str| {
        let parts = |separator: Separator| separator.split(row).take(AGENTS_TO_RECOGNISE);
        let are_pairs = |separator: Separator| {
            parts(separator).count() > 1
                && parts(separator).all(|part| pair(part).is_some())
                && separator.is_possible_in(&[row])
        };
        // No world starts like this, so a list with a mistake further on is still told what is wrong with it.
        let starts_as_list = || {
            let mut parts = parts(Separator::SemicolonOrTab);
            parts.next().is_some_and(|first| first.contains(',')) && parts.next().is_some()
        };
        words(row).take(2 * AGENTS_TO_RECOGNISE).all(|word| word.parse::<f64>().is_ok())
            && (Separator::ALL.into_iter().any(are_pairs) || starts_as_list())
    };
    rows(input).filter(|row| !is_blank(row)).take(2).any(has_pairs)
}

fn point(input: Input, text: &str) -> Outcome<Point> {
    let [x, y] = pair(text).ok_or_else(|| input.error(text, "expected two numbers, x and y").with_help(EXAMPLE))?;
    Ok(Point::new(coordinate(input, x)?, coordinate(input, y)?))
}

fn coordinate(input: Input, word: &str) -> Outcome<i64> {
    let Some(number) = whole_number(word).filter(|_| !is_integer(word)) else {
        return input.coordinate(word).map_err(|error| error.with_help(EXAMPLE));
    };
    if word.ends_with(".000") && (1..1000).contains(&number.abs()) {
        let error = input.error(word, format!("`{word}` could be {number} or {number}000"));
        return Err(error.with_help("write it without the point"));
    }
    if (-MAX_COORDINATE..MAX_COORDINATE).contains(&number) { Ok(number) } else { Err(input.out_of_range(word)) }
}
