//! Little worlds written as rows of symbols.

use life_core::State;
use life_source::{Diagnostic, Place};

use super::file::RuleFile;

/// The symbols of a rule's states. The first that is listed for a state is the one that is printed.
pub(super) struct Legend(Vec<(char, State)>);

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Picture {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) cells: Vec<State>,
}

impl Legend {
    pub(super) fn new(file: &RuleFile, states: usize, place: &Place) -> Result<Self, Diagnostic> {
        let mut symbols: Vec<(char, State)> = Vec::new();
        for (state, definition) in (0..=State::MAX).zip(&file.states.list) {
            let Some(symbol) = definition.symbol else { continue };
            if symbols.iter().any(|&(taken, _)| taken == symbol) {
                return Err(place
                    .index(state.into())
                    .field("symbol")
                    .error(format!("two states are drawn `{symbol}`")));
            }
            symbols.push((symbol, state));
        }
        for usual in [('.', 0), ('o', 1)].into_iter().chain(('0'..='9').zip(0..).take(states)) {
            if symbols.iter().all(|&(taken, _)| taken != usual.0) {
                symbols.push(usual);
            }
        }
        Ok(Self(symbols))
    }

    pub(super) fn read(&self, rows: &[String], place: &Place) -> Result<Picture, Diagnostic> {
        let width = rows.first().map_or(0, |row| row.chars().count());
        let mut cells = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let place = place.index(index);
            if row.chars().count() != width {
                return Err(place.error(format!("this row has {} cells, not {width}", row.chars().count())));
            }
            for symbol in row.chars() {
                cells.push(self.state(symbol, &place)?);
            }
        }
        Ok(Picture { width, height: rows.len(), cells })
    }

    pub(super) fn state(&self, symbol: char, place: &Place) -> Result<State, Diagnostic> {
        self.0.iter().find(|&&(known, _)| known == symbol).map(|&(_, state)| state).ok_or_else(|| {
            let known: String = self.0.iter().map(|&(known, _)| known).collect();
            let help = format!("use one of `{known}`, or give a state this `symbol`");
            place.error(format!("`{symbol}` stands for no state")).with_help(help)
        })
    }

    pub(super) fn draw(&self, picture: &Picture) -> String {
        let symbol = |&state: &State| self.0.iter().find(|entry| entry.1 == state).map_or('?', |entry| entry.0);
        let rows = picture.cells.chunks(picture.width).map(|row| row.iter().map(symbol).collect::<String>());
        rows.collect::<Vec<_>>().join("\n")
    }
}
