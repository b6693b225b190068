//! Writing a pattern in any format, and saying what the format cannot hold.

use std::borrow::Cow;
use std::fmt;

use life_core::{Border, Cells, Pattern, Point, Rect, Run, State, Topology};

use crate::macrocell::MAX_SQUARES;
use crate::{Format, MAX_FILE_BYTES, MAX_PATTERN_MEMORY, Metadata, board, lif, macrocell, plaintext, rle, world};

/// The most 64×64 squares that [`to_text`] spells out. They fit in [`MAX_PATTERN_MEMORY`] with any states.
const MAX_SPELLED_SQUARES: u128 = 200_000;

/// Cells with more different 8×8 squares than this are chaotic: as a tree they would take far more room.
const MAX_TIDY_LEAVES: usize = 1 << 19;

/// A file's content. Equal cells and metadata give equal bytes, however the cells are stored.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// The text of the file.
    pub bytes: Vec<u8>,
    /// What the format could not hold, to be told to the user.
    pub left_out: Vec<LeftOut>,
}

/// Something that a format cannot hold. It displays as a phrase that can follow "leaves out".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LeftOut {
    /// Which live state each cell is in.
    States,
    /// A rule other than Conway's.
    Rule,
    /// A size and border that reading the file would not give.
    Border,
    /// Where the cells lie.
    Position,
    /// A generation other than 0.
    Generation,
    /// The name, the author and the comments.
    Description,
}

impl fmt::Display for LeftOut {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::States => "the states (every live cell is written as state 1)",
            Self::Rule => "the rule",
            Self::Border => "the border",
            Self::Position => "the position",
            Self::Generation => "the generation",
            Self::Description => "the name and comments",
        })
    }
}

/// Why a pattern was not written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The format is only read.
    #[error("the {0} format is read but not written; use RLE")]
    ReadOnly(Format),
    /// The file would pass [`MAX_FILE_BYTES`].
    #[error("as {0}, the file would pass the limit of {limit} MiB; use RLE (.rle)", limit = MAX_FILE_BYTES >> 20)]
    FileTooLarge(Format),
    /// The cells would pass [`MAX_PATTERN_MEMORY`].
    #[error(
        "as {0}, the cells would pass the limit of {limit} MiB of memory; use {other}",
        limit = MAX_PATTERN_MEMORY >> 20,
        other = if *.0 == Format::Macrocell { "RLE (.rle)" } else { "macrocell (.mc)" }
    )]
    TooManyCells(Format),
}

/// Writes a pattern. Boards and semicolon worlds span the metadata's topology if it is finite.
pub fn write(format: Format, pattern: &Pattern, metadata: &Metadata) -> Result<Written, WriteError> {
    let bounds = pattern.bounds();
    let extent = metadata.topology.filter(|topology| topology.is_finite() && is_whole_world(format));
    let area = extent.map(|topology| topology.extent()).into_iter().chain(bounds).reduce(Rect::union);
    let area = area.unwrap_or(Rect::new(0, 0, 1, 1));
    let cells_for = |file_bytes: u128| {
        if file_bytes > MAX_FILE_BYTES.into() { Err(WriteError::FileTooLarge(format)) } else { expand(format, pattern) }
    };
    let picture = |bytes_per_cell: u128| area.area() * bytes_per_cell + u128::from(area.height);
    let text = match format {
        Format::Rle => rle::encode(&*expand(format, pattern)?, metadata, true),
        Format::Plaintext => plaintext::write(&*cells_for(picture(1))?, area, metadata),
        Format::Life106 => lif::write_coordinates(&*cells_for(pattern.population() * longest_coordinates(area))?),
        Format::Macrocell => {
            macrocell::write(pattern, metadata, MAX_SQUARES).ok_or(WriteError::TooManyCells(format))?
        }
        Format::Board => board::write(&*cells_for(picture(1))?, area),
        Format::World => {
            world::write(&*cells_for(picture(pattern.highest_state().to_string().len() as u128 + 1))?, area)
        }
        Format::Life105 | Format::MCell | Format::Apgcode => return Err(WriteError::ReadOnly(format)),
    };
    Ok(Written { bytes: text.into_bytes(), left_out: left_out(format, pattern, area, metadata) })
}

/// The cells and their position as text that [`read`](crate::read) takes back: RLE, or macrocell if they
/// are very many, far apart and repetitive. Equal cells give equal text.
pub fn to_text(pattern: &Pattern) -> Result<String, WriteError> {
    let squares = |bounds: Rect| u128::from(bounds.width / 64 + 2) * u128::from(bounds.height / 64 + 2);
    let metadata = Metadata::default();
    let is_vast = pattern.bounds().map_or(0, squares).min(pattern.population()) > MAX_SPELLED_SQUARES;
    let as_tree = |max_leaves| macrocell::write(pattern, &metadata, max_leaves);
    if let Some(text) = is_vast.then(|| as_tree(MAX_TIDY_LEAVES)).flatten() {
        return Ok(text);
    }
    let runs = expand(Format::Rle, pattern).map(|cells| rle::encode(&cells, &metadata, true));
    runs.or_else(|error| as_tree(MAX_SQUARES).ok_or(error))
}

/// The cells as RLE with no position, as other programs expect to find them on the clipboard.
pub fn clipboard_text(cells: &Cells, rule: Option<&str>) -> String {
    rle::encode(cells, &Metadata { rule: rule.map(str::to_owned), ..Metadata::default() }, false)
}

fn expand(format: Format, pattern: &Pattern) -> Result<Cow<'_, Cells>, WriteError> {
    pattern.to_cells(MAX_PATTERN_MEMORY).ok_or(WriteError::TooManyCells(format))
}

/// The length of the longest line that Life 1.06 can need for a cell of `area`.
fn longest_coordinates(area: Rect) -> u128 {
    let digits = |a: i64, b: i64| a.to_string().len().max(b.to_string().len());
    (digits(area.x, area.right()) + digits(area.y, area.bottom()) + 2) as u128
}

const fn is_whole_world(format: Format) -> bool {
    matches!(format, Format::Board | Format::World)
}

pub(crate) fn is_conway(rule: &str) -> bool {
    ["B3/S23", "23/3", "Life", "Conway"].iter().any(|name| name.eq_ignore_ascii_case(rule))
}

fn left_out(format: Format, pattern: &Pattern, area: Rect, metadata: &Metadata) -> Vec<LeftOut> {
    let full_rule = metadata.rule.as_deref().unwrap_or("B3/S23");
    let (rule, suffix) = full_rule.split_once(':').map_or((full_rule, None), |(rule, suffix)| (rule, Some(suffix)));
    let holds_all = matches!(format, Format::Rle | Format::Macrocell);
    let holds_rule = holds_all || format == Format::Plaintext && plaintext::can_name(full_rule);
    let holds_border = match metadata.topology {
        Some(world) if is_whole_world(format) => {
            world.extent() == area
                && world.border() == if format == Format::Board { Border::Loop } else { Border::Closed }
        }
        None if is_whole_world(format) => false,
        _ if suffix.is_some() => holds_rule,
        world => world.is_none_or(|world| world == Topology::UNBOUNDED),
    };
    let holds_position = match format {
        Format::Plaintext => area.origin() == Point::default(),
        _ => !is_whole_world(format) || area == Rect::centred(area.width, area.height),
    };
    let described = metadata.name.is_some() || metadata.author.is_some() || !metadata.comments.is_empty();
    let lost = [
        (LeftOut::States, !holds_all && format != Format::World && pattern.highest_state() > 1),
        (LeftOut::Rule, !holds_rule && !is_conway(rule)),
        (LeftOut::Border, !holds_border),
        (LeftOut::Position, !holds_position),
        (LeftOut::Generation, !holds_all && metadata.generation > 0),
        (LeftOut::Description, !holds_all && format != Format::Plaintext && described),
    ];
    lost.into_iter().filter_map(|(what, lost)| lost.then_some(what)).collect()
}

/// Appends a line for each row of `area`, which holds all the cells, with `spell`'s text for each cell.
pub(crate) fn push_rows<'a>(text: &mut String, cells: &Cells, area: Rect, spell: impl Fn(State) -> &'a str) {
    let mut pen = area.origin();
    let mut draw = |Run { start, length, state }| {
        let mut repeat = |state, count: u64, end: &str| {
            text.extend(std::iter::repeat_n(spell(state), count as usize));
            text.push_str(end);
        };
        while pen.y < start.y {
            repeat(0, area.right().abs_diff(pen.x), "\n");
            pen = Point::new(area.x, pen.y + 1);
        }
        repeat(0, start.x.abs_diff(pen.x), "");
        repeat(state, length, "");
        pen.x = start.x + length as i64;
    };
    cells.for_each_run(&mut draw);
    draw(Run { start: Point::new(area.x, area.bottom()), length: 0, state: 0 });
}
