//! Points and rectangles. x grows right and y grows down.

use std::ops::{Add, Neg, Sub};

/// Cells lie at coordinates from `-MAX_COORDINATE` up to, but not including, `MAX_COORDINATE`.
pub const MAX_COORDINATE: i64 = 1 << 60;

/// A cell's position, or the offset between two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// The column.
    pub x: i64,
    /// The row.
    pub y: i64,
}

impl Point {
    /// The point at column `x` and row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Point {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The leftmost column.
    pub x: i64,
    /// The top row.
    pub y: i64,
    /// The number of columns.
    pub width: u64,
    /// The number of rows.
    pub height: u64,
}

impl Rect {
    /// Every place that a cell can be.
    pub const EVERYWHERE: Self = Self::centred(2 * MAX_COORDINATE as u64, 2 * MAX_COORDINATE as u64);

    /// The rectangle whose top-left cell is `(x, y)`.
    pub const fn new(x: i64, y: i64, width: u64, height: u64) -> Self {
        Self { x, y, width, height }
    }

    /// A rectangle around the origin, placed as Golly places a bounded grid.
    pub const fn centred(width: u64, height: u64) -> Self {
        Self::new(-((width / 2) as i64), -((height / 2) as i64), width, height)
    }

    /// The smallest rectangle that holds both cells.
    pub fn spanning(a: Point, b: Point) -> Self {
        Self::new(a.x.min(b.x), a.y.min(b.y), a.x.abs_diff(b.x) + 1, a.y.abs_diff(b.y) + 1)
    }

    /// The top-left cell.
    pub const fn origin(self) -> Point {
        Point::new(self.x, self.y)
    }

    /// The first column past the right edge.
    pub const fn right(self) -> i64 {
        self.x.saturating_add_unsigned(self.width)
    }

    /// The first row past the bottom edge.
    pub const fn bottom(self) -> i64 {
        self.y.saturating_add_unsigned(self.height)
    }

    /// The number of cells.
    pub const fn area(self) -> u128 {
        self.width as u128 * self.height as u128
    }

    /// Whether the cell lies inside.
    #[inline]
    pub const fn contains(self, point: Point) -> bool {
        (point.x.wrapping_sub(self.x) as u64) < self.width && (point.y.wrapping_sub(self.y) as u64) < self.height
    }

    /// Whether all of `other` lies inside.
    pub const fn encloses(self, other: Self) -> bool {
        self.x <= other.x && self.y <= other.y && other.right() <= self.right() && other.bottom() <= self.bottom()
    }

    /// The cells in both, if there are any.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (right, bottom) = (self.right().min(other.right()), self.bottom().min(other.bottom()));
        (x < right && y < bottom).then(|| Self::new(x, y, right.abs_diff(x), bottom.abs_diff(y)))
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self::new(x, y, right.abs_diff(x), bottom.abs_diff(y))
    }

    /// The same rectangle, moved.
    pub const fn translated(self, by: Point) -> Self {
        Self::new(self.x + by.x, self.y + by.y, self.width, self.height)
    }

    /// The rectangle with `margin` more cells on every side.
    pub const fn grown(self, margin: u32) -> Self {
        let (shift, extra) = (margin as i64, 2 * margin as u64);
        Self::new(self.x - shift, self.y - shift, self.width + extra, self.height + extra)
    }

    /// Every cell, row by row.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (self.y..self.bottom()).flat_map(move |y| (self.x..self.right()).map(move |x| Point::new(x, y)))
    }
}

/// A turn or a mirroring about the cell `(0, 0)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Transform {
    /// A quarter turn clockwise.
    RotateClockwise,
    /// A quarter turn anticlockwise.
    RotateAnticlockwise,
    /// Left and right change places.
    FlipHorizontal,
    /// Top and bottom change places.
    FlipVertical,
}

impl Transform {
    /// Where the transform takes a cell.
    pub const fn apply(self, Point { x, y }: Point) -> Point {
        match self {
            Self::RotateClockwise => Point::new(-y, x),
            Self::RotateAnticlockwise => Point::new(y, -x),
            Self::FlipHorizontal => Point::new(-x, y),
            Self::FlipVertical => Point::new(x, -y),
        }
    }
}
