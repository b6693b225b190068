//! The classic list of agents: sheep on the first line and wolves on the second, each `x,y;x,y;...`.

use life_core::Point;
use life_source::Diagnostic;

use crate::input::{Input, Outcome};
use crate::world::{is_padding, is_remark, is_separator_hint};
use crate::{MAX_FILE_BYTES, MAX_LISTED_AGENTS, gzip};

const EXAMPLE: &str = "write sheep on line 1 and wolves on line 2, each as `x,y;x,y`";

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
        let mut lines = rows(input);
        let sheep = points(input, lines.next().unwrap_or_default(), MAX_LISTED_AGENTS)?;
        let wolves = points(input, lines.next().unwrap_or_default(), MAX_LISTED_AGENTS - sheep.len())?;
        match lines.find(|line| !line.is_empty()) {
            Some(line) => Err(input.error(line, "a list of agents has at most two lines").with_help(EXAMPLE)),
            None => Ok(Self { sheep, wolves }),
        }
    }

    /// The text of the file.
    pub fn to_text(&self) -> String {
        let line = |points: &[Point]| points.iter().map(|at| format!("{},{}", at.x, at.y)).collect::<Vec<_>>();
        format!("{}\n{}\n", line(&self.sheep).join(";"), line(&self.wolves).join(";"))
    }
}

fn rows(input: Input<'_>) -> impl Iterator<Item = &str> {
    input.lines().filter(|line| !is_remark(line) && !is_separator_hint(line)).map(|line| line.trim_matches(is_padding))
}

/// A world has one kind of separator; a list has commas within pairs and another kind between them.
pub(crate) fn is_list(input: Input) -> bool {
    let belongs = |letter: char| letter.is_ascii_digit() || is_padding(letter) || letter == '-';
    let has_pairs = |row: &str| {
        let first = row.split([';', '\t', '"']).next().unwrap_or_default();
        first.len() < row.len() && first.contains(',') && row.chars().all(belongs)
    };
    rows(input).take(2).any(has_pairs)
}

fn points(input: Input, row: &str, limit: usize) -> Outcome<Vec<Point>> {
    let mut points = Vec::new();
    for pair in row.split([';', '\t', '"']).map(|pair| pair.trim_matches(is_padding)).filter(|pair| !pair.is_empty()) {
        if points.len() == limit {
            return Err(input.error(pair, format!("the list has more than the limit of {MAX_LISTED_AGENTS} agents")));
        }
        points.push(input.point(pair).map_err(|error| error.with_help(EXAMPLE))?);
    }
    Ok(points)
}
