//! The pictures of blocks, and the `letters` in them.

use life_core::{Corner, Rewrite, State, StateSet};
use life_source::{Diagnostic, Place};

use super::clauses::state_set;
use super::file::RuleFile;
use super::formula_file::RewriteDef;
use super::picture::Legend;
use crate::StateInfo;

const ANYTHING: char = '?';

/// What the characters of a picture stand for.
pub(super) struct Alphabet {
    legend: Legend,
    letters: Vec<(char, StateSet)>,
    all: StateSet,
}

impl Alphabet {
    pub(super) fn new(file: &RuleFile, states: &[StateInfo], root: &Place) -> Result<Self, Diagnostic> {
        let legend = Legend::new(file, states.len(), &root.field("states"))?;
        let drawn = |symbol| file.states.list.iter().position(|state| state.symbol == Some(symbol));
        if let Some(state) = drawn(ANYTHING) {
            let error = root.field("states").index(state).field("symbol").error("in pictures, `?` matches anything");
            return Err(error.with_help("give the state another symbol"));
        }
        let mut letters = Vec::new();
        for (name, list) in &file.letters.0 {
            let place = root.field("letters").field(name);
            let letter = name.parse().ok().filter(char::is_ascii_uppercase);
            let letter = letter.ok_or_else(|| place.key().error("a letter is one capital, from A to Z"))?;
            if let Some(state) = drawn(letter) {
                let error =
                    place.key().error(format!("`{letter}` is the symbol of the state `{}`", states[state].name));
                return Err(error.with_help("use another letter"));
            }
            letters.push((letter, state_set(states, list, &place)?));
        }
        Ok(Self { legend, letters, all: (0..=State::MAX).take(states.len()).collect() })
    }

    /// The rewrite without its `when`, and the letter, if any, that names each corner there.
    pub(super) fn rewrite(&self, picture: &RewriteDef, place: &Place) -> Result<(Rewrite, [String; 4]), Diagnostic> {
        let (from_place, to_place) = (place.field("from"), place.field("to"));
        let (before, after) = (corners(&picture.from, &from_place)?, corners(&picture.to, &to_place)?);
        let (mut from, mut to) = ([self.all; 4], [0, 1, 2, 3].map(Corner::Carry));
        for corner in 0..4 {
            let (old, new) = (before[corner], after[corner]);
            if old != ANYTHING {
                let alone = || self.state(&before, corner, &from_place).map(|state| StateSet::from_iter([state]));
                from[corner] = self.letter(old).map_or_else(alone, Ok)?;
            }
            if self.letter(new).is_some() {
                to[corner] = Corner::Carry(carried(&before, &after, corner, &to_place)?);
            } else if new != ANYTHING {
                to[corner] = Corner::State(self.state(&after, corner, &to_place)?);
            }
        }
        let mut rewrite = Rewrite::new(from, to);
        (rewrite.mirror, rewrite.rotate) = (picture.mirror, picture.rotate);
        Ok((rewrite, before.map(|symbol| self.letter(symbol).map_or_else(String::new, |_| symbol.into()))))
    }

    fn letter(&self, symbol: char) -> Option<StateSet> {
        self.letters.iter().find(|&&(letter, _)| letter == symbol).map(|&(_, states)| states)
    }

    fn state(&self, symbols: &[char; 4], corner: usize, place: &Place) -> Result<State, Diagnostic> {
        let symbol = symbols[corner];
        self.legend.state(symbol, place).map_err(|error| {
            let help = match symbol.is_ascii_uppercase() {
                true => "list its states under `letters`, or give a state this `symbol`",
                false => error.help().unwrap_or_default(),
            };
            marked(symbols, corner, place, error.message()).with_help(help)
        })
    }
}

fn corners(rows: &[String], place: &Place) -> Result<[char; 4], Diagnostic> {
    let wrong = |place: Place| place.error("a picture is two rows of two symbols").with_help("as in [\"s?\", \".?\"]");
    if let Some(row) = rows.iter().position(|row| row.chars().count() != 2) {
        return Err(wrong(place.index(row)));
    }
    rows.concat().chars().collect::<Vec<_>>().try_into().map_err(|_| wrong(place.clone()))
}

/// The corner whose cell a letter carries. Several of one letter keep their reading order.
fn carried(before: &[char; 4], after: &[char; 4], corner: usize, place: &Place) -> Result<usize, Diagnostic> {
    let letter = after[corner];
    let [old, new] = [before, after].map(|it| (0..4).filter(|&corner| it[corner] == letter).collect::<Vec<_>>());
    let error = |message: String| marked(after, corner, place, &message);
    match old[..] {
        [] => Err(error(format!("`{letter}` is not in `from`, so it has no cell to carry"))),
        [only] => Ok(only),
        _ if old.len() == new.len() => Ok(old[new.partition_point(|&earlier| earlier < corner)]),
        _ => Err(error(format!("it is not clear which of the {} `{letter}`s of `from` this is", old.len()))
            .with_help("use it equally often in both, or give each cell a letter of its own")),
    }
}

fn marked(symbols: &[char; 4], corner: usize, place: &Place, message: &str) -> Diagnostic {
    let start = if corner % 2 == 1 { symbols[corner - 1].len_utf8() } else { 0 };
    place.index(corner / 2).error_within(start..start + symbols[corner].len_utf8(), message)
}
