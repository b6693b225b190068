//! The format of Mirek Wojtowicz's MCell: keywords, then runs on lines that start with `#L`.

use life_core::{Border, Rect, Topology};

use crate::input::{Input, Outcome, after_keyword, pair};
use crate::rle::{Dialect, decode_whole};
use crate::{Format, Metadata, PatternFile};

/// The families whose rules MCell writes as Golly does.
const GAMES_WITH_RULESTRINGS: [&str; 3] = ["Life", "Generations", "Larger than Life"];

pub(crate) fn read(input: Input) -> Outcome<PatternFile> {
    let values = |keyword| input.lines().filter_map(move |line| after_keyword(line, keyword));
    let mut metadata = Metadata::default();
    values("#D").for_each(|line| metadata.note_comment(line));

    let rule: String = values("#RULE").collect();
    let is_known = |game: &&str| GAMES_WITH_RULESTRINGS.iter().any(|known| known.eq_ignore_ascii_case(game));
    match (values("#GOLLY").next(), values("#GAME").next().filter(|game| !is_known(game))) {
        (Some(name), _) => metadata.note_rule(name),
        // Other families' rules can look like rulestrings, and must not be run as if they were.
        (None, Some(game)) => metadata.note_rule(&format!("MCell {game} {rule}")),
        (None, None) => metadata.note_rule(&rule),
    }
    let border = if values("#WRAP").next() == Some("1") { Border::Loop } else { Border::Closed };
    metadata.topology = values("#BOARD").next().map(|size| board(input, size, border)).transpose()?;

    let mut cells = decode_whole(input, Dialect::MCell)?;
    if let Some(bounds) = cells.bounds() {
        cells.translate(Rect::centred(bounds.width, bounds.height).origin() - bounds.origin());
    }
    Ok(PatternFile::new(Format::MCell, cells, metadata))
}

fn board(input: Input, size: &str, border: Border) -> Outcome<Topology> {
    let spaced = size.replace(['x', 'X'], " ");
    let sides = pair(&spaced).and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    let (width, height) = sides.ok_or_else(|| input.error(size, "expected the board's size, such as `100x80`"))?;
    Topology::bounded(width, height, border).map_err(|error| input.error(size, error.to_string()))
}
