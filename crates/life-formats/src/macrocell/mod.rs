//! Golly's macrocell format: a numbered list of squares, each made of four earlier ones.
//!
//! With two states the smallest squares are 8×8 pictures; with more they are 2×2 states.

mod read;
mod write;

use life_core::{Point, State};

pub(crate) use read::read;
pub(crate) use write::Squares;

/// Golly puts the top-left cell of the root's bottom-right quarter here.
const CENTRE: Point = Point::new(0, 1);

const LEAF_SIDE: usize = 8;

type Leaf = [State; LEAF_SIDE * LEAF_SIDE];

/// The place within a leaf of the top-left cell of a quarter, for quarters that are `side` cells wide.
const fn quarter_start(quarter: usize, side: usize) -> usize {
    (quarter / 2 * LEAF_SIDE + quarter % 2) * side
}
