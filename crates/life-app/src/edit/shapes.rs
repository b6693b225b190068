//! The cells that a stroke or a shape covers.

use std::collections::HashSet;

use life_sim::{Point, Rect};

/// Every cell from `from` to `to`, each touching the last.
pub(crate) fn line(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let span = to - from;
    let steps = span.x.abs().max(span.y.abs());
    let along = move |length: i64, step: i64| (2 * length * step + steps).div_euclid(2 * steps.max(1));
    (0..=steps).map(move |step| from + Point::new(along(span.x, step), along(span.y, step)))
}

/// The cells on the edge of `area`.
pub(crate) fn outline(area: Rect) -> impl Iterator<Item = Point> {
    let (right, bottom) = (area.right() - 1, area.bottom() - 1);
    let corners = [(area.x, area.y), (right, area.y), (right, bottom), (area.x, bottom)].map(|(x, y)| Point::new(x, y));
    (0..4).flat_map(move |side| line(corners[side], corners[(side + 1) % 4]))
}

/// `to`, moved so that the way from `from` is level, upright or diagonal.
pub(crate) fn straightened(from: Point, to: Point) -> Point {
    let span = to - from;
    let length = span.x.abs().max(span.y.abs());
    let snap = |part: i64| if 2 * part.abs() < length { 0 } else { length * part.signum() };
    from + Point::new(snap(span.x), snap(span.y))
}

/// The cells that a round brush of this width covers along `path`, each once.
pub(crate) fn brushed(path: impl IntoIterator<Item = Point>, width: u32) -> Vec<Point> {
    let (square, width) = (Rect::centred(width.into(), width.into()), i64::from(width));
    let in_disc = |cell: Point| {
        let (x, y) = (2 * (cell.x - square.x) + 1 - width, 2 * (cell.y - square.y) + 1 - width);
        x * x + y * y <= width * width
    };
    let tip: Vec<_> = square.points().filter(|cell| in_disc(*cell)).collect();
    // After one step along the path only the rim can be new.
    let on_rim = |cell: &Point| !Rect::spanning(*cell, *cell).grown(1).points().all(in_disc);
    let rim: Vec<_> = tip.iter().copied().filter(on_rim).collect();
    let (mut seen, mut cells) = (HashSet::new(), Vec::new());
    for (step, at) in path.into_iter().enumerate() {
        let offsets = if step == 0 { &tip } else { &rim };
        cells.extend(offsets.iter().map(|offset| at + *offset).filter(|cell| seen.insert(*cell)));
    }
    cells
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_line_joins_its_ends_without_gaps(x in -300..300i64, y in -300..300i64) {
            let from = Point::new(1 << 50, -7);
            let to = from + Point::new(x, y);
            let cells: Vec<_> = line(from, to).collect();
            prop_assert_eq!((cells[0], cells[cells.len() - 1]), (from, to));
            for pair in cells.windows(2) {
                let step = pair[1] - pair[0];
                prop_assert_eq!(step.x.abs().max(step.y.abs()), 1);
            }
        }

        #[test]
        fn a_stroke_covers_what_dabs_along_it_would(x in -20..20i64, y in -20..20i64, width in 1..10u32) {
            let path = || line(Point::default(), Point::new(x, y));
            let dabs: HashSet<_> = path().flat_map(|at| brushed([at], width)).collect();
            let stroke = brushed(path(), width);
            prop_assert_eq!(stroke.len(), dabs.len());
            prop_assert_eq!(HashSet::from_iter(stroke), dabs);
        }
    }

    #[test]
    fn brushes_are_round() {
        assert_eq!([1, 2, 3, 4, 5].map(|width| brushed([Point::default()], width).len()), [1, 4, 9, 12, 21]);
    }

    #[test]
    fn an_outline_is_hollow() {
        assert_eq!(brushed(outline(Rect::new(0, 0, 5, 4)), 1).len(), 14);
    }

    #[test]
    fn straightening_picks_the_nearest_of_eight_directions() {
        let from = Point::new(1, 1);
        assert_eq!(straightened(from, Point::new(11, 3)), Point::new(11, 1));
        assert_eq!(straightened(from, Point::new(-7, 11)), Point::new(-9, 11));
    }
}
