//! Where each cell of a rectangle, and of a margin around it, lies in a buffer.

use fearless_simd::Level;
use life_expr::Rows;

use super::cell;
use crate::{Border, Point, Rect, Topology};

/// Wide rows start at a multiple of this many values, so that their vectors are aligned.
const ALIGNMENT: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub(super) area: Rect,
    pub(super) margin: [usize; 2],
    /// The index of the top-left cell.
    pub(super) start: usize,
    pub(super) stride: usize,
    /// The values in a buffer. It saturates, for a world that no memory could hold.
    pub(super) length: usize,
}

impl Frame {
    pub(super) fn new(area: Rect, margin: [usize; 2]) -> Self {
        let [width, height] = [area.width as usize + 2 * margin[0], area.height as usize + 2 * margin[1]];
        let stride = if width > 4 * ALIGNMENT { width.next_multiple_of(ALIGNMENT) } else { width };
        let lead = margin[0].next_multiple_of(ALIGNMENT);
        let length = stride.saturating_mul(height).saturating_add(lead + Rows::SLACK);
        Self { area, margin, start: stride.saturating_mul(margin[1]).saturating_add(lead), stride, length }
    }

    pub(super) const fn size(&self) -> [usize; 2] {
        [self.area.width as usize, self.area.height as usize]
    }

    /// The index of a cell of the area or its margin.
    #[inline]
    pub(super) const fn index(&self, at: Point) -> usize {
        self.start
            .wrapping_add_signed((at.y - self.area.y) as isize * self.stride as isize + (at.x - self.area.x) as isize)
    }

    /// The indices of a row of `part`.
    #[inline]
    pub(super) const fn row(&self, part: Rect, y: i64) -> std::ops::Range<usize> {
        let first = self.index(Point::new(part.x, y));
        first..first + part.width as usize
    }

    pub(super) const fn with_margin(&self) -> Rect {
        let (Rect { x, y, width, height }, [dx, dy]) = (self.area, self.margin);
        Rect::new(x - dx as i64, y - dy as i64, width + 2 * dx as u64, height + 2 * dy as u64)
    }

    pub(super) const fn rows<'a>(&self, states: &'a [u8], fields: Vec<&'a [f32]>, level: Level) -> Rows<'a> {
        let Self { margin, start, stride, .. } = *self;
        Rows { origin: cell(self.area.origin()), size: self.size(), margin, start, stride, states, fields, level }
    }

    /// Whole rows from the first of the area on, each with its margin on both sides.
    pub(super) fn whole_rows<'a, T>(&self, values: &'a mut [T]) -> &'a mut [T] {
        &mut values[self.start - self.margin[0]..][..self.area.height as usize * self.stride]
    }

    /// Fills the margin around a whole world with what is seen there. If `has_sides`, every row has been through
    /// [`Self::fill_sides`].
    pub(super) fn fill_margin<T: Copy>(&self, values: &mut [T], edge: Edge<T>, has_sides: bool) {
        let (area, whole) = (self.area, self.with_margin());
        let rows = (whole.y..area.y).chain(area.bottom()..whole.bottom());
        if let Edge::Twisted(topology) = edge {
            let columns = (whole.x..area.x).chain(area.right()..whole.right());
            let beside = (area.y..area.bottom()).flat_map(|y| columns.clone().map(move |x| Point::new(x, y)));
            for at in beside.chain(rows.flat_map(|y| (whole.x..whole.right()).map(move |x| Point::new(x, y)))) {
                values[self.index(at)] = values[self.index(topology.resolve(at).unwrap_or(at))];
            }
            return;
        }
        if !has_sides {
            self.fill_sides(self.whole_rows(values), edge);
        }
        for y in rows {
            let seen = area.y + edge.seen(y - area.y, area.height);
            match edge {
                Edge::Fixed(value) => values[self.row(whole, y)].fill(value),
                _ => values.copy_within(self.row(whole, seen), self.row(whole, y).start),
            }
        }
    }

    /// Fills the margins of some [whole rows](Self::whole_rows), unless they show other rows.
    pub(super) fn fill_sides<T: Copy>(&self, rows: &mut [T], edge: Edge<T>) {
        let (margin, width) = (self.margin[0] as i64, self.area.width);
        let fixed = match edge {
            Edge::Twisted(_) => return,
            Edge::Fixed(value) => Some(value),
            _ => None,
        };
        let columns = (-margin..0).chain(width as i64..width as i64 + margin);
        let columns: Vec<_> = columns.map(|x| [x, edge.seen(x, width)].map(|x| (margin + x) as usize)).collect();
        for row in rows.chunks_exact_mut(self.stride) {
            columns.iter().for_each(|&[to, from]| row[to] = fixed.unwrap_or(row[from]));
        }
    }
}

/// What a plane shows past the edges of its world.
#[derive(Clone, Copy)]
pub(super) enum Edge<T> {
    Fixed(T),
    Nearest,
    Opposite,
    Twisted(Topology),
}

impl<T> Edge<T> {
    /// A closed world shows the `outside` value, or else the nearest.
    pub(super) fn of(topology: Topology, outside: Option<T>) -> Self {
        match topology.border() {
            Border::Closed => outside.map_or(Self::Nearest, Self::Fixed),
            Border::Loop => Self::Opposite,
            _ => Self::Twisted(topology),
        }
    }

    /// The place along a side, counted from its start, that is seen at another.
    fn seen(&self, at: i64, side: u64) -> i64 {
        if matches!(self, Self::Opposite) { at.rem_euclid(side as i64) } else { at.clamp(0, side as i64 - 1) }
    }
}
