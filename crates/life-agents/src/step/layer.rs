//! A set of cells, a bit each, in blocks of 8×8.

use life_core::Point;
use rustc_hash::FxHashMap;

use crate::heading::Ground;

/// How far a window reaches from its centre.
pub(super) const REACH: i64 = 3;

/// Above this many blocks (16 MB) a layer is always sparse.
const MAX_DENSE_BLOCKS: u128 = 1 << 21;

/// Bit `8 * row + column` of a block is that cell.
#[derive(Default)]
pub(super) struct Layer {
    /// The top-left cell of block `(0, 0)`.
    origin: Point,
    /// Blocks in a row of `dense`; 0 when `sparse` is in use.
    columns: u64,
    dense: Vec<u64>,
    sparse: FxHashMap<(u64, u64), u64>,
}

impl Layer {
    /// Empties the layer. It covers the whole world only if `expected` cells will repay that.
    pub(super) fn reset(&mut self, ground: &Ground, expected: usize) {
        let covered = ground.extent.grown(8);
        let (columns, rows) = (covered.width.div_ceil(8), covered.height.div_ceil(8));
        let blocks = u128::from(columns) * u128::from(rows);
        self.origin = covered.origin();
        self.columns = 0;
        self.dense.clear();
        self.sparse.clear();
        if blocks <= MAX_DENSE_BLOCKS.min(512 + 64 * expected as u128) {
            self.columns = columns;
            self.dense.resize(blocks as usize, 0);
        } else {
            self.sparse.shrink_to(2 * expected);
        }
    }

    pub(super) fn memory(&self) -> usize {
        self.dense.capacity() * size_of::<u64>() + self.sparse.capacity() * size_of::<((u64, u64), u64)>()
    }

    /// Adds a cell of the world.
    #[inline]
    pub(super) fn insert(&mut self, at: Point) {
        let (x, y) = self.local(at);
        let block = match self.columns {
            0 => self.sparse.entry((x / 8, y / 8)).or_default(),
            columns => &mut self.dense[(y / 8 * columns + x / 8) as usize],
        };
        *block |= 1 << (y % 8 * 8 + x % 8);
    }

    /// Whether a cell of the world is in the set.
    #[inline]
    pub(super) fn contains(&self, at: Point) -> bool {
        let (x, y) = self.local(at);
        self.block(x / 8, y / 8) >> (y % 8 * 8 + x % 8) & 1 != 0
    }

    /// The 7×7 cells around `centre`, laid out like a block. `centre` is at most [`REACH`] cells
    /// outside the world, and nothing is seen out there.
    #[inline]
    pub(super) fn window(&self, centre: Point) -> u64 {
        let (x, y) = self.local(centre - Point::new(REACH, REACH));
        let (column, row) = (x / 8, y / 8);
        let [top_left, top_right, bottom_left, bottom_right] = match self.columns as usize {
            0 => [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| self.block(column + right, row + down)),
            columns => {
                let blocks = &self.dense[row as usize * columns + column as usize..][..columns + 2];
                [blocks[0], blocks[1], blocks[columns], blocks[columns + 1]]
            }
        };
        let from_left = 0x0101_0101_0101_0101 * (0xff >> (x % 8));
        let band = |left: u64, right: u64| u128::from(left >> (x % 8) & from_left | right << (8 - x % 8) & !from_left);
        ((band(top_left, top_right) | band(bottom_left, bottom_right) << 64) >> (y % 8 * 8)) as u64
            & 0x007f_7f7f_7f7f_7f7f
    }

    #[inline]
    fn local(&self, at: Point) -> (u64, u64) {
        ((at.x - self.origin.x) as u64, (at.y - self.origin.y) as u64)
    }

    #[inline]
    fn block(&self, column: u64, row: u64) -> u64 {
        match self.columns {
            0 => self.sparse.get(&(column, row)).copied().unwrap_or(0),
            columns => self.dense[(row * columns + column) as usize],
        }
    }
}
