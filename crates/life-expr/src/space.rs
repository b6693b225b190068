//! What evaluators need of a world.

/// A place on the grid. It may lie past an edge, where the world says what is seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// The column.
    pub x: i64,
    /// The row.
    pub y: i64,
}

/// The value of an expression.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A number, or a state.
    Number(f64),
    /// True or false.
    Truth(bool),
    /// A cell.
    Cell(Cell),
    /// No cell.
    Nobody,
}
