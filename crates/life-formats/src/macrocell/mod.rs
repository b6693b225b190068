//! Golly's macrocell format: a numbered list of squares, each made of four earlier ones.
//!
//! With two states the smallest squares are 8×8 pictures; with more they are 2×2 states.

mod read;
mod variety;
mod write;

use life_core::{Node, Point, State};

use crate::MAX_PATTERN_MEMORY;
pub(crate) use read::read;
pub(crate) use write::write;

/// Golly puts the top-left cell of the root's bottom-right quarter here.
const CENTRE: Point = Point::new(0, 1);

/// What a square costs in the tree, in the builder's index and in the reader's list.
const BYTES_PER_SQUARE: usize = 3 * size_of::<Node>();

/// The most squares in a file that can be read.
pub(crate) const MAX_SQUARES: usize = MAX_PATTERN_MEMORY / BYTES_PER_SQUARE;

const LEAF_SIDE: usize = 8;

type Leaf = [State; LEAF_SIDE * LEAF_SIDE];

/// The place within a leaf of the top-left cell of a quarter, for quarters that are `side` cells wide.
const fn quarter_start(quarter: usize, side: usize) -> usize {
    (quarter / 2 * LEAF_SIDE + quarter % 2) * side
}
