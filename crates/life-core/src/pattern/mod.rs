//! Cells in whichever form suits their size.

mod layout;
mod view;
mod window;

use std::borrow::Cow;

use crate::{Cells, Point, Quadtree, Raster, Rect, State, Viewport};
pub(crate) use layout::{Grid, Layout, keys_touching};
pub use view::PatternRef;
pub(crate) use window::Window;

/// What files hold and what a [`Universe`](crate::Universe) loads and gives back.
#[derive(Clone, Debug)]
pub enum Pattern {
    /// Every cell is stored.
    Cells(Cells),
    /// Equal squares are stored once.
    Tree(Quadtree),
}

impl Default for Pattern {
    fn default() -> Self {
        Self::Cells(Cells::new())
    }
}

impl From<Cells> for Pattern {
    fn from(cells: Cells) -> Self {
        Self::Cells(cells)
    }
}

/// Patterns are equal if they have the same states in the same places, whatever their forms.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        PatternRef::from(self) == PatternRef::from(other)
    }
}

impl Eq for Pattern {}

impl Pattern {
    pub(crate) fn layout(&self) -> Layout<'_> {
        PatternRef::from(self).layout()
    }

    /// The number of cells whose state is not 0.
    pub fn population(&self) -> u128 {
        match self {
            Self::Cells(cells) => cells.population().into(),
            Self::Tree(tree) => tree.population(),
        }
    }

    /// The highest state present; 0 if there are no cells.
    pub fn highest_state(&self) -> State {
        match self {
            Self::Cells(cells) => cells.highest_state(),
            Self::Tree(tree) => tree.highest_state(),
        }
    }

    /// The smallest rectangle that holds every live cell.
    pub fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Cells(cells) => cells.bounds(),
            Self::Tree(tree) => tree.bounds(),
        }
    }

    /// A picture of the cells. A tree is not expanded.
    pub fn render(&self, viewport: Viewport) -> Raster {
        match self {
            Self::Cells(cells) => cells.render(viewport),
            Self::Tree(tree) => {
                let mut raster = Raster::blank(viewport);
                crate::hashlife::render(tree, &mut raster);
                raster
            }
        }
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        match self {
            Self::Cells(cells) => cells.memory(),
            Self::Tree(tree) => tree.memory(),
        }
    }

    /// Moves every cell, in constant time.
    pub fn translate(&mut self, by: Point) {
        match self {
            Self::Cells(cells) => cells.translate(by),
            Self::Tree(tree) => tree.translate(by),
        }
    }

    /// The pattern with each live state replaced. State 0 stays 0.
    pub fn map_states(&self, map: impl Fn(State) -> State) -> Self {
        match self {
            Self::Cells(cells) => Self::Cells(cells.map_states(map)),
            Self::Tree(tree) => Self::Tree(tree.map_states(map)),
        }
    }

    /// Every cell, unless expanding a tree needs more than `memory` bytes.
    pub fn to_cells(&self, memory: usize) -> Option<Cow<'_, Cells>> {
        match self {
            Self::Cells(cells) => Some(Cow::Borrowed(cells)),
            Self::Tree(tree) => tree.to_cells(Rect::EVERYWHERE, memory).map(Cow::Owned),
        }
    }

    /// The pattern as a tree.
    pub fn to_tree(&self) -> Cow<'_, Quadtree> {
        match self {
            Self::Cells(cells) => Cow::Owned(Quadtree::from_cells(cells)),
            Self::Tree(tree) => Cow::Borrowed(tree),
        }
    }
}

#[cfg(test)]
mod tests;
