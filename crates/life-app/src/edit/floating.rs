//! Cells that are on their way somewhere: pasted, stamped, moved, turned or mirrored.

use std::sync::Arc;

use life_sim::{Cells, Point, Rect, Transform};

/// Cells in a frame whose top-left is `(0, 0)`.
#[derive(Clone)]
pub(crate) struct Floating {
    cells: Arc<Cells>,
    width: u64,
    height: u64,
}

impl Floating {
    /// The cells in the tightest frame, unless there are none.
    pub(crate) fn new(cells: Cells) -> Option<Self> {
        cells.bounds().map(|bounds| Self::framed(cells, bounds))
    }

    pub(crate) fn framed(mut cells: Cells, frame: Rect) -> Self {
        cells.translate(-frame.origin());
        Self { cells: Arc::new(cells), width: frame.width, height: frame.height }
    }

    pub(crate) const fn cells(&self) -> &Arc<Cells> {
        &self.cells
    }

    /// The frame, with its middle at `cell`.
    pub(crate) const fn around(&self, cell: Point) -> Rect {
        Rect::centred(self.width, self.height).translated(cell)
    }

    /// The cells, with the frame's top-left at `origin`.
    pub(crate) fn placed(&self, origin: Point) -> Cells {
        let mut cells = Cells::clone(&self.cells);
        cells.translate(origin);
        cells
    }

    pub(crate) fn transformed(&self, transform: Transform) -> Self {
        let last = Point::new(self.width as i64 - 1, self.height as i64 - 1);
        Self::framed(self.cells.transformed(transform), Rect::spanning(Point::default(), transform.apply(last)))
    }
}

/// A change to the selected cells that keeps their pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rearrangement {
    Move(Point),
    Transform(Transform),
}

impl Rearrangement {
    /// What the `cells` of `area` become, and the area that they then take.
    pub(crate) fn apply(self, cells: Cells, area: Rect) -> (Cells, Rect) {
        let lifted = Floating::framed(cells, area);
        let (lifted, area) = match self {
            Self::Move(by) => (lifted, area.translated(by)),
            Self::Transform(transform) => {
                let turned = lifted.transformed(transform);
                let middle = area.origin() - lifted.around(Point::default()).origin();
                let area = turned.around(middle);
                (turned, area)
            }
        };
        (lifted.placed(area.origin()), area)
    }
}
