//! Borrowed cells, in whatever form they are stored.

use super::Layout;
use crate::engine::Engine;
use crate::quadtree::{BLOCK_LEVEL, Tree};
use crate::{Cells, Pattern, Point, Quadtree, Rect, Run, State};

/// The cells of a [`Pattern`] or a [`Universe`](crate::Universe), read where they lie.
#[derive(Clone, Copy)]
pub struct PatternRef<'a>(Stored<'a>);

#[derive(Clone, Copy)]
enum Stored<'a> {
    Cells(&'a Cells),
    Tree(&'a Quadtree),
    Engine(&'a dyn Engine),
}

impl<'a> From<&'a Cells> for PatternRef<'a> {
    fn from(cells: &'a Cells) -> Self {
        Self(Stored::Cells(cells))
    }
}

impl<'a> From<&'a Pattern> for PatternRef<'a> {
    fn from(pattern: &'a Pattern) -> Self {
        match pattern {
            Pattern::Cells(cells) => cells.into(),
            Pattern::Tree(tree) => Self(Stored::Tree(tree)),
        }
    }
}

impl<'a> PatternRef<'a> {
    pub(crate) const fn of(engine: &'a dyn Engine) -> Self {
        Self(Stored::Engine(engine))
    }

    pub(super) fn layout(self) -> Layout<'a> {
        match self.0 {
            Stored::Cells(cells) => Layout::Grid(cells),
            Stored::Tree(tree) => Layout::Tree(tree),
            Stored::Engine(engine) => engine.layout(),
        }
    }

    /// The number of cells whose state is not 0.
    pub fn population(self) -> u128 {
        match self.0 {
            Stored::Cells(cells) => cells.population().into(),
            Stored::Tree(tree) => tree.population(),
            Stored::Engine(engine) => engine.population(),
        }
    }

    /// The highest state present; 0 if there are no cells.
    pub fn highest_state(self) -> State {
        match self.0 {
            Stored::Cells(cells) => cells.highest_state(),
            Stored::Tree(tree) => tree.highest_state(),
            Stored::Engine(engine) => engine.highest_state(),
        }
    }

    /// The smallest rectangle that holds every live cell.
    pub fn bounds(self) -> Option<Rect> {
        match self.0 {
            Stored::Cells(cells) => cells.bounds(),
            Stored::Tree(tree) => tree.bounds(),
            Stored::Engine(engine) => engine.bounds(),
        }
    }

    /// For a tree, the most bytes that it would take as [`Cells`]; `None` if every cell is stored already.
    pub fn expanded_memory(self) -> Option<u128> {
        let Layout::Tree(tree) = self.layout() else { return None };
        Some(u128::from(tree.blocks()) * Cells::block_memory(self.highest_state()) as u128)
    }

    /// Visits every longest run, top to bottom and left to right, until `visit` fails. It copies 64 rows at a time.
    ///
    /// A tree may hold more runs than can be listed: see [`expanded_memory`](Self::expanded_memory) first.
    pub fn try_for_each_run<E>(self, mut visit: impl FnMut(Run) -> Result<(), E>) -> Result<(), E> {
        let mut visit_all = |cells: &Cells| {
            let mut outcome = Ok(());
            cells.for_each_run(|run| {
                if outcome.is_ok() {
                    outcome = visit(run);
                }
            });
            outcome
        };
        if let Stored::Cells(cells) = self.0 {
            return visit_all(cells);
        }
        let (layout, origin) = (self.layout(), self.layout().origin());
        let mut band = Cells::aligned_to(origin);
        for corners in layout.corners(Layout::ALL, origin).chunk_by(|a, b| a.y == b.y) {
            band.clear();
            for corner in corners {
                layout.for_each_strip(block(*corner), |at, strip| {
                    band.write(at, strip);
                    true
                });
            }
            visit_all(&band)?;
        }
        Ok(())
    }

    /// The cells in the square `2^level` wide whose top-left cell is `origin`, as [`Quadtree::reframed`] gives them;
    /// `None` if building that tree takes more than `memory` bytes, or it has more than `max_leaves` leaves.
    pub fn to_tree_within(self, origin: Point, level: u32, memory: usize, max_leaves: usize) -> Option<Quadtree> {
        Quadtree::cut(self.layout(), origin, level, memory, max_leaves)
    }
}

const fn block(corner: Point) -> Rect {
    Rect::new(corner.x, corner.y, 1 << BLOCK_LEVEL, 1 << BLOCK_LEVEL)
}

/// Cells are equal if they have the same states in the same places, whatever their forms.
impl PartialEq for PatternRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        if self.population() != other.population() {
            return false;
        }
        match (self.layout(), other.layout()) {
            (these @ Layout::Grid(grid), those) | (those, these @ Layout::Grid(grid)) => {
                let is_equal = |&corner: &Point| these.window(block(corner)) == those.window(block(corner));
                these.corners(Layout::ALL, grid.origin()).iter().all(is_equal)
            }
            (Layout::Tree(these), Layout::Tree(those)) => are_equal(these, those),
        }
    }
}

fn are_equal(these: &dyn Tree, those: &dyn Tree) -> bool {
    let bounds = these.bounds();
    bounds == those.bounds()
        && bounds.is_none_or(|bounds| {
            let level = bounds.width.max(bounds.height).next_power_of_two().ilog2().max(Quadtree::LEAF_LEVEL);
            let [these, those] =
                [these, those].map(|tree| Quadtree::cut_all(Layout::Tree(tree), bounds.origin(), level));
            these.iter().eq(those.iter())
        })
}
