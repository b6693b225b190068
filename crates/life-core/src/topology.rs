//! The shape of a world: its size, and what lies past each edge.

use crate::{Point, Rect};

/// The greatest width or height of a bounded world.
pub const MAX_SIDE: u32 = 2_000_000_000;

/// One of a world's two pairs of opposite edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edges {
    /// The top and the bottom.
    Horizontal,
    /// The left and the right.
    Vertical,
}

/// How the edges of a world are joined. These are Golly's bounded grids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Border {
    /// Not joined: everything outside is state 0.
    Closed,
    /// Opposite edges meet: a torus, or a tube if one side is endless.
    Loop,
    /// A torus on which crossing one pair of edges also moves along them.
    ShiftedLoop {
        /// The edges that meet with a shift.
        edges: Edges,
        /// Cells moved right (down) on leaving by the bottom (right) edge.
        shift: i32,
    },
    /// A torus on which one pair of edges meets in reverse.
    Klein {
        /// The edges that meet in reverse.
        twisted: Edges,
        /// Whether they also meet one cell apart.
        shifted: bool,
    },
    /// Both pairs of edges meet in reverse.
    CrossSurface,
    /// The top meets the left, and the bottom meets the right.
    Sphere,
}

/// Why a size and a border make no world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TopologyError {
    /// A side is 0 or above [`MAX_SIDE`].
    #[error("a world's width and height must each be from 1 to {MAX_SIDE}")]
    Size,
    /// Only closed and plainly looping worlds can have an endless side.
    #[error("a world with shifted or twisted edges needs both a width and a height")]
    Endless,
    /// The sides of a sphere differ.
    #[error("a sphere's width and height must be equal")]
    NotSquare,
}

/// A world's size and border.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Topology {
    width: Option<u32>,
    height: Option<u32>,
    border: Border,
}

impl Topology {
    /// The endless plane.
    pub const UNBOUNDED: Self = Self { width: None, height: None, border: Border::Closed };

    /// A world in which a side given as `None` is endless.
    pub fn new(width: Option<u32>, height: Option<u32>, border: Border) -> Result<Self, TopologyError> {
        if [width, height].into_iter().flatten().any(|side| !(1..=MAX_SIDE).contains(&side)) {
            return Err(TopologyError::Size);
        }
        let plain = matches!(border, Border::Closed | Border::Loop);
        match (width, height) {
            (None, None) if plain => Ok(Self::UNBOUNDED),
            (None, _) | (_, None) if !plain => Err(TopologyError::Endless),
            _ if border == Border::Sphere && width != height => Err(TopologyError::NotSquare),
            _ => Ok(Self { width, height, border }),
        }
    }

    /// A world with both a width and a height.
    pub fn bounded(width: u32, height: u32, border: Border) -> Result<Self, TopologyError> {
        Self::new(Some(width), Some(height), border)
    }

    /// The number of columns, unless endless.
    pub const fn width(&self) -> Option<u32> {
        self.width
    }

    /// The number of rows, unless endless.
    pub const fn height(&self) -> Option<u32> {
        self.height
    }

    /// How the edges are joined; `Closed` for the endless plane.
    pub const fn border(&self) -> Border {
        self.border
    }

    /// Whether the world has both a width and a height.
    pub const fn is_finite(&self) -> bool {
        self.width.is_some() && self.height.is_some()
    }

    /// Every cell of the world. An endless side reaches to the limit of coordinates.
    #[inline]
    pub fn extent(&self) -> Rect {
        let side = |length: Option<u32>| length.map_or(Rect::EVERYWHERE.width, u64::from);
        Rect::centred(side(self.width), side(self.height))
    }

    /// The cell that is seen at `point`, which may lie past an edge; `None` past a closed one.
    #[inline]
    pub fn resolve(&self, point: Point) -> Option<Point> {
        let extent = self.extent();
        if extent.contains(point) {
            return Some(point);
        }
        let local = self.fold(point - extent.origin(), extent.width as i64, extent.height as i64)?;
        Some(local + extent.origin())
    }

    /// Brings a point, counted from the top-left cell, back inside.
    fn fold(&self, Point { x, y }: Point, width: i64, height: i64) -> Option<Point> {
        let (laps_x, laps_y) = (x.div_euclid(width), y.div_euclid(height));
        let mirror = |at: i64, side: i64, laps: i64, shifted: bool| match laps % 2 {
            0 => at,
            _ => side - 1 - at - i64::from(shifted),
        };
        let slide = |at: i64, side: i64, laps: i64, shift: i32| at + laps % side * i64::from(shift);
        let (x, y) = match self.border {
            Border::Closed => return None,
            Border::Loop if self.width.is_none() && laps_x != 0 => return None,
            Border::Loop if self.height.is_none() && laps_y != 0 => return None,
            Border::Loop => (x, y),
            Border::ShiftedLoop { edges: Edges::Horizontal, shift } => (slide(x, width, laps_y, shift), y),
            Border::ShiftedLoop { edges: Edges::Vertical, shift } => (x, slide(y, height, laps_x, shift)),
            Border::Klein { twisted: Edges::Horizontal, shifted } => (mirror(x, width, laps_y, shifted), y),
            Border::Klein { twisted: Edges::Vertical, shifted } => (x, mirror(y, height, laps_x, shifted)),
            Border::CrossSurface => (mirror(x, width, laps_y, false), mirror(y, height, laps_x, false)),
            Border::Sphere => {
                let (x, y) = (mirror(x, width, laps_x, false), mirror(y, height, laps_y, false));
                if (laps_x + laps_y) % 2 == 0 { (x, y) } else { (y, x) }
            }
        };
        Some(Point::new(x.rem_euclid(width), y.rem_euclid(height)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The world's cells lettered row by row, with the ring of cells that is seen around them.
    fn surroundings(width: u32, height: u32, border: Border) -> String {
        let topology = Topology::bounded(width, height, border).unwrap();
        let extent = topology.extent();
        let letter = |point| match topology.resolve(point) {
            Some(cell) => char::from(b'a' + extent.points().position(|p| p == cell).unwrap() as u8),
            None => '.',
        };
        let letters: Vec<char> = extent.grown(1).points().map(letter).collect();
        letters.chunks(width as usize + 2).map(String::from_iter).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_border_shows_the_right_cells_past_its_edges() {
        assert_eq!(surroundings(2, 2, Border::Closed), ".... .ab. .cd. ....");
        assert_eq!(surroundings(3, 2, Border::Loop), "fdefd cabca fdefd cabca");
        let shifted = Border::ShiftedLoop { edges: Edges::Horizontal, shift: 1 };
        assert_eq!(surroundings(3, 2, shifted), "efdef cabca fdefd abcab");
        let klein = Border::Klein { twisted: Edges::Horizontal, shifted: false };
        assert_eq!(surroundings(3, 2, klein), "dfedf cabca fdefd acbac");
        assert_eq!(surroundings(3, 2, Border::CrossSurface), "afedc fabcd cdefa dcbaf");
        assert_eq!(surroundings(2, 2, Border::Sphere), "aacb aabc bcdd cbdd");
    }

    #[test]
    fn a_tube_loops_one_way_only() {
        let tube = Topology::new(None, Some(4), Border::Loop).unwrap();
        assert_eq!(tube.resolve(Point::new(1 << 40, 2)), Some(Point::new(1 << 40, -2)));
        assert_eq!(tube.resolve(Point::new(crate::MAX_COORDINATE, 0)), None);
    }

    #[test]
    fn impossible_shapes_are_refused() {
        assert_eq!(Topology::bounded(0, 4, Border::Loop), Err(TopologyError::Size));
        assert_eq!(Topology::bounded(3, 4, Border::Sphere), Err(TopologyError::NotSquare));
        assert_eq!(Topology::new(None, Some(4), Border::CrossSurface), Err(TopologyError::Endless));
    }
}
