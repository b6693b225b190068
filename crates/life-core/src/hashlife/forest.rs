//! Every square that the engine knows, with a table for each size.

use super::leaf::Leaf;
use super::table::{EMPTY, Entry, Id, Quad, Table};
use crate::{Point, Rect};

/// Four quarters, then the square's future: its middle, a quarter of its side in generations later.
pub(super) type Branch = [Id; 5];

/// Where a [`Branch`] keeps its future.
pub(super) const FUTURE: usize = 4;
/// A future that nobody has asked for.
pub(super) const UNKNOWN: Id = Id::MAX;
/// A future that is being worked out.
pub(super) const PENDING: Id = Id::MAX - 1;

/// Set beside a future if a generation changes none of the square's cells but perhaps its outermost. Its middle is then
/// its future at any time.
pub(super) const STILL: Id = 1 << 31;

/// No root is smaller, so that every root has branches for quarters.
pub(super) const LOWEST_ROOT: u32 = 6;

impl Entry for Branch {
    type Key = Quad;

    #[inline(always)]
    fn new([a, b, c, d]: Quad) -> Self {
        [a, b, c, d, UNKNOWN]
    }

    #[inline(always)]
    fn key(&self) -> &Quad {
        self.first_chunk().expect("a branch starts with its quarters")
    }
}

/// A square `2^level` cells wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Square {
    pub(super) level: u32,
    pub(super) id: Id,
}

impl Square {
    pub(super) const fn side(self) -> u64 {
        1 << self.level
    }

    /// The cells that it covers from a top-left corner.
    pub(super) const fn area(self, corner: Point) -> Rect {
        Rect::new(corner.x, corner.y, self.side(), self.side())
    }

    /// Its top-left cell as a root, which is centred on the origin.
    pub(super) const fn corner(self) -> Point {
        Rect::centred(self.side(), self.side()).origin()
    }
}

/// The branches of one level, and the work in progress on them.
pub(super) struct Floor {
    pub(super) branches: Table<Branch>,
    /// Futures that are nearer than a branch's own. The key is the branch, the low and the high half
    /// of the number of generations, and 1 if they are stepped by the rule for odd ones.
    pub(super) nearer: Table<Branch>,
    /// The entries whose futures the floor above is waiting for.
    pub(super) asked: Vec<Id>,
    /// Those of them that were not known.
    pub(super) pending: Vec<Id>,
    /// Whether `asked` and `pending` name entries of `nearer`.
    pub(super) asked_nearer: bool,
    /// A bit for each branch that has been asked for since memory began to run short.
    pub(super) recent: Vec<u64>,
}

impl Floor {
    fn new() -> Self {
        Self {
            branches: Table::new(),
            nearer: Table::new(),
            asked: Vec::new(),
            pending: Vec::new(),
            asked_nearer: false,
            recent: Vec::new(),
        }
    }

    /// The entries that `asked` and `pending` name, and those two.
    #[inline]
    pub(super) fn in_progress(&mut self) -> (&mut [Branch], &mut Vec<Id>, &mut Vec<Id>) {
        let table = if self.asked_nearer { &mut self.nearer } else { &mut self.branches };
        (table.entries_mut(), &mut self.asked, &mut self.pending)
    }
}

pub(super) struct Forest<L> {
    pub(super) leaves: Table<L>,
    /// By level. Those up to the leaves' level are not used.
    pub(super) floors: Vec<Floor>,
    /// A running count of the squares that have been cut or moved.
    pub(super) pieces: u64,
}

impl<L: Leaf> Forest<L> {
    pub(super) fn new() -> Self {
        Self { leaves: Table::new(), floors: (0..=LOWEST_ROOT).map(|_| Floor::new()).collect(), pieces: 0 }
    }

    pub(super) fn memory(&self) -> usize {
        let floors = self.floors.iter().map(|floor| floor.branches.memory() + floor.nearer.memory());
        self.leaves.memory() + floors.sum::<usize>()
    }

    #[inline]
    pub(super) fn leaf(&self, id: Id) -> &L {
        &self.leaves.entries()[id as usize]
    }

    #[inline]
    pub(super) fn quad(&self, square: Square) -> Quad {
        *self.floors[square.level as usize].branches.entries()[square.id as usize].key()
    }

    #[inline]
    pub(super) fn quarters(&self, square: Square) -> [Square; 4] {
        self.quad(square).map(|id| Square { level: square.level - 1, id })
    }

    /// The square of this level that has these quarters.
    pub(super) fn join(&mut self, level: u32, quad: Quad) -> Square {
        if self.floors.len() <= level as usize {
            self.floors.resize_with(level as usize + 1, Floor::new);
        }
        Square { level, id: self.floors[level as usize].branches.intern(quad) }
    }

    /// The square twice as wide that has `square` in its middle.
    pub(super) fn padded(&mut self, square: Square) -> Square {
        let [a, b, c, d] = self.quad(square);
        let quads =
            [[EMPTY, EMPTY, EMPTY, a], [EMPTY, EMPTY, b, EMPTY], [EMPTY, c, EMPTY, EMPTY], [d, EMPTY, EMPTY, EMPTY]];
        let quad = quads.map(|quad| self.join(square.level, quad).id);
        self.join(square.level + 1, quad)
    }

    /// Two roots, with the smaller padded to the size of the larger.
    pub(super) fn levelled(&mut self, roots: [Square; 2]) -> [Square; 2] {
        let level = roots[0].level.max(roots[1].level);
        roots.map(|root| (root.level..level).fold(root, |root, _| self.padded(root)))
    }

    /// The smallest root with the same centre and cells.
    pub(super) fn trimmed(&mut self, mut root: Square) -> Square {
        while root.level > LOWEST_ROOT {
            let [
                [EMPTY, EMPTY, EMPTY, a],
                [EMPTY, EMPTY, b, EMPTY],
                [EMPTY, c, EMPTY, EMPTY],
                [d, EMPTY, EMPTY, EMPTY],
            ] = self.quarters(root).map(|quarter| self.quad(quarter))
            else {
                break;
            };
            root = self.join(root.level - 1, [a, b, c, d]);
        }
        root
    }
}
