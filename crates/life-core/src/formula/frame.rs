//! Where each cell of a rectangle, and of a margin around it, lies in a buffer.

use fearless_simd::Level;
use life_expr::Rows;

use super::cell;
use crate::{Border, Outside, Point, Rect, Topology};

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

    /// Fills the margin around a whole world with what is seen there. `convert` makes a value of a number.
    pub(super) fn fill_margin<T: Copy>(
        &self,
        values: &mut [T],
        topology: Topology,
        outside: Outside,
        convert: fn(f32) -> T,
    ) {
        let (area, whole) = (self.area, self.with_margin());
        let columns = (whole.x..area.x).chain(area.right()..whole.right());
        let rows = (whole.y..area.y).chain(area.bottom()..whole.bottom());
        let is_closed = topology.border() == Border::Closed;
        if !is_closed && topology.border() != Border::Loop {
            let beside = (area.y..area.bottom()).flat_map(|y| columns.clone().map(move |x| Point::new(x, y)));
            for at in beside.chain(rows.flat_map(|y| (whole.x..whole.right()).map(move |x| Point::new(x, y)))) {
                values[self.index(at)] = values[self.index(topology.resolve(at).unwrap_or(at))];
            }
            return;
        }
        let fixed = if let (true, Outside::Value(value)) = (is_closed, outside) { Some(convert(value)) } else { None };
        let seen = |at: i64, first: i64, side: u64| match is_closed {
            true => at.clamp(first, first + side as i64 - 1),
            false => (at - first).rem_euclid(side as i64) + first,
        };
        let top = |x: i64| self.index(Point::new(x, area.y));
        let columns: Vec<_> = columns.map(|x| (top(x), top(seen(x, area.x, area.width)))).collect();
        for down in (0..area.height as usize).map(|row| row * self.stride) {
            columns.iter().for_each(|&(to, from)| values[to + down] = fixed.unwrap_or(values[from + down]));
        }
        for y in rows {
            match fixed {
                Some(value) => values[self.row(whole, y)].fill(value),
                None => values.copy_within(self.row(whole, seen(y, area.y, area.height)), self.row(whole, y).start),
            }
        }
    }
}
