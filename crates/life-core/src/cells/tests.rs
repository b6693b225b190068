use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::testing::config;

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn cells_behave_as_a_map_does(runs in vec((-130i64..130, -70i64..70, 1u64..150, prop_oneof![0u8..4, any::<u8>()]), 0..40), shift in (-99i64..99, -99i64..99)) {
        let (mut cells, mut map) = (Cells::new(), BTreeMap::new());
        let shift = Point::new(shift.0, shift.1);
        for (x, y, length, state) in runs {
            if state != 0 && length % 2 == 0 {
                cells.set_row(Point::new(x, y) - shift, &vec![state; length as usize]);
            } else {
                cells.set_run(Point::new(x, y) - shift, length, state);
            }
            map.extend((x..x + length as i64).map(|x| ((y, x), state)));
        }
        cells.translate(shift);
        let expected: Vec<_> = map.into_iter().filter(|&(_, state)| state != 0).map(|((y, x), state)| (Point::new(x, y), state)).collect();

        let mut runs: Vec<Run> = Vec::new();
        cells.for_each_run(|run| runs.push(run));
        let points = |run: &Run| Rect::new(run.start.x, run.start.y, run.length, 1).points();
        prop_assert_eq!(runs.iter().flat_map(|run| points(run).map(|at| (at, run.state))).collect::<Vec<_>>(), expected.clone());
        prop_assert!(runs.iter().all(|run| cells.get(run.start - Point::new(1, 0)) != run.state));
        prop_assert_eq!(cells.population(), expected.len() as u64);
        prop_assert_eq!(cells.bounds(), expected.iter().map(|&(at, _)| Rect::spanning(at, at)).reduce(Rect::union));
        prop_assert_eq!(cells.highest_state(), expected.iter().map(|&(_, state)| state).max().unwrap_or(0));

        let mut listed: Vec<_> = cells.iter().collect();
        listed.sort_by_key(|(at, _)| (at.y, at.x));
        prop_assert_eq!(&listed, &expected);

        let area = Rect::new(-37, -5, 101, 50);
        prop_assert_eq!(cells.cropped(area), expected.iter().copied().filter(|&(at, _)| area.contains(at)).collect());
        prop_assert_eq!(cells.map_states(|state| state - 1), expected.iter().map(|&(at, state)| (at, state - 1)).collect());
    }
}

#[test]
fn a_quarter_turn_clockwise_takes_right_to_down() {
    let turned = Cells::from_iter([(Point::new(3, 0), 2)]).transformed(Transform::RotateClockwise);
    assert_eq!(turned, Cells::from_iter([(Point::new(0, 3), 2)]));
}

#[test]
fn soups_fill_their_area_in_the_shares_asked_for_and_never_change() {
    let area = Rect::new(-7, 3, 500, 200);
    let soup = Cells::random(area, &[(1, 0.3), (4, 0.5)], 42);
    assert_eq!(soup.bounds(), Some(area));
    let counts = soup.state_counts();
    assert!(counts[1].abs_diff(30_000) < 600 && counts[4].abs_diff(50_000) < 600);
    assert_eq!((counts[1], counts[4]), (29_985, 50_139));
    assert_eq!(Cells::random(area, &[(1, 1.0)], 0).population(), 100_000);
    assert!(Cells::random(area, &[(1, 0.0)], 0).is_empty());
}
