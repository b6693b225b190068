//! The turns and mirrorings that a rule cannot tell apart.

use std::num::Wrapping;

use super::inputs::Inputs;
use super::{DecisionTree, Rule};
use crate::{Dice, Point, State};

/// The cells in all the random patches on which a rule is tried for one symmetry.
const TRIAL_CELLS: u64 = 1 << 19;
/// Fewer patches than this say too little.
const FEWEST_TRIALS: u64 = 1024;

/// A turn or a mirroring about the cell `(0, 0)`, of the square grid or of the hexagonal one that is laid on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    /// Where the cell to the right goes.
    right: Point,
    /// Where the cell below goes.
    below: Point,
}

impl Symmetry {
    const NONE: Self = Self { right: Point::new(1, 0), below: Point::new(0, 1) };

    /// The eight of the square grid.
    pub fn of_squares() -> Vec<Self> {
        Self::turns_and_mirrorings(4, |Point { x, y }| Point::new(-y, x))
    }

    fn of_hexagons() -> Vec<Self> {
        Self::turns_and_mirrorings(6, |Point { x, y }| Point::new(x - y, x))
    }

    /// Those that hold on the square grid, or on the hexagonal one if more hold there.
    fn most_that(hold: impl Fn(Self) -> bool) -> Vec<Self> {
        let kept = |all: Vec<Self>| Vec::from_iter(all.into_iter().filter(|&it| it == Self::NONE || hold(it)));
        let squares = kept(Self::of_squares());
        if squares == Self::of_squares() {
            return squares;
        }
        let hexagons = kept(Self::of_hexagons());
        if hexagons.len() > squares.len() { hexagons } else { squares }
    }

    fn turns_and_mirrorings(count: usize, turn: impl Fn(Point) -> Point) -> Vec<Self> {
        let turned = |last: &Self| Some(Self { right: turn(last.right), below: turn(last.below) });
        let turns = std::iter::successors(Some(Self::NONE), turned).take(count);
        turns.flat_map(|Self { right, below }| [Self { right, below }, Self { right: below, below: right }]).collect()
    }

    /// Where it takes a cell.
    pub const fn apply(self, Point { x, y }: Point) -> Point {
        Point::new(x * self.right.x + y * self.below.x, x * self.right.y + y * self.below.y)
    }

    const fn of_offset(self, dx: i32, dy: i32) -> Point {
        self.apply(Point::new(dx as i64, dy as i64))
    }
}

impl Rule {
    /// The symmetries under which every pattern behaves alike: those of the square grid, or of the hexagonal one if
    /// the rule has more of them. The first moves nothing.
    ///
    /// It is exact for a table or a tree. Other rules are judged by the shapes of their neighbourhoods and, if they ask
    /// about single cells too, on random patches.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        match (self.range == 1 && self.dependencies.is_uniform()).then(|| self.as_tree()).flatten() {
            Some(tree) => {
                let own = fingerprint(tree, Symmetry::NONE);
                Symmetry::most_that(|symmetry| fingerprint(tree, symmetry) == own)
            }
            None => {
                let Some(inputs) = Inputs::of(self) else { return vec![Symmetry::NONE] };
                Symmetry::most_that(|symmetry| {
                    inputs.neighbourhoods_have(symmetry) && (!inputs.has_single_cells || self.passes_trials(symmetry))
                })
            }
        }
    }

    /// Whether random patches, from sparse to crowded, give the same next states as their images.
    fn passes_trials(&self, symmetry: Symmetry) -> bool {
        let trials = TRIAL_CELLS / (2 * u64::from(self.range) + 1).pow(2);
        let passes = |trial: u64| {
            let dice = Dice::new(0, trial);
            // Much of a rule shows only where nearly all the cells are dead, or nearly all alive.
            let (rare_is_alive, one_in) = (trial.is_multiple_of(2), 2 << (trial / 2 % 7));
            let is_rare = |at: Point| dice.roll(at, 0).is_multiple_of(if at == Point::default() { 2 } else { one_in });
            let state = |at: Point| match is_rare(at) == rare_is_alive {
                true => 1 + (dice.roll(at, 1) as usize % (self.states - 1)) as State,
                false => 0,
            };
            let next = |symmetry: Symmetry| self.next(|dx, dy| state(symmetry.of_offset(dx, dy)));
            next(symmetry) == next(Symmetry::NONE)
        };
        trials >= FEWEST_TRIALS && (0..trials).all(passes)
    }
}

/// A number that is equal for equal rules, and all but surely differs otherwise, from one pass over the tree.
///
/// Each state of each cell has a random weight. The number is the sum, over every arrangement of the cells, of its next
/// state times its cells' weights. A cell's weights add up to 1, so a cell that the rule ignores drops out.
fn fingerprint(tree: &DecisionTree, symmetry: Symmetry) -> Wrapping<u64> {
    let weights = |&(dx, dy): &(i32, i32)| {
        let roll = |seed, state| u64::from(Dice::new(seed, 0).roll(symmetry.of_offset(dx, dy), state));
        let live: Vec<_> =
            (1..tree.states as u32).map(|state| Wrapping(roll(1, state) << 32 | roll(2, state))).collect();
        [vec![Wrapping(1) - live.iter().sum::<Wrapping<u64>>()], live].concat()
    };
    let weights: Vec<_> = tree.order.iter().map(weights).collect();
    let mut values: Vec<Wrapping<u64>> = Vec::with_capacity(tree.depths.len());
    for (children, &depth) in tree.entries.chunks(tree.states).zip(&tree.depths) {
        let value = |&child: &u32| match depth + 1 == tree.order.len() {
            true => Wrapping(child.into()),
            false => values[child as usize / tree.states],
        };
        values.push(children.iter().map(value).zip(&weights[depth]).map(|(value, weight)| value * weight).sum());
    }
    values[tree.root as usize / tree.states]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{self, config};
    use crate::{Cells, Clause, Condition, Neighbourhood, Rect, StateSet, Topology, ValueSet, reference};

    fn counting(around: Neighbourhood, states: usize) -> Rule {
        let when = Condition::Count { of: StateSet::from_iter([1]), is: ValueSet::from_iter([2]) };
        Rule::from_clauses(around, vec![vec![Clause { when, to: 1 }]; states]).unwrap()
    }

    #[test]
    fn the_usual_neighbourhoods_have_their_usual_groups() {
        for (range, states) in [(1, 2), (1, 5), (3, 2)] {
            let count = |around: Result<_, _>| counting(around.unwrap(), states).symmetries().len();
            let reach = range as i32;
            assert_eq!(count(Neighbourhood::moore(range)), 8);
            assert_eq!(count(Neighbourhood::von_neumann(range)), 8);
            assert_eq!(count(Neighbourhood::hexagonal(range)), 12);
            assert_eq!(
                count(Neighbourhood::custom([(0, -reach, 1), (-reach, 0, 1), (reach, reach, 1)])),
                6,
                "a tripod"
            );
            assert_eq!(
                count(Neighbourhood::custom([(-1, -reach, 1), (0, -reach, 1), (1, -reach, 1)])),
                2,
                "a row above"
            );
        }
    }

    #[test]
    fn one_window_is_enough_to_break_a_symmetry() {
        let conway = super::super::LifeTable::conway();
        for odd_one in 0..512u16 {
            let moore = Neighbourhood::moore(1).unwrap();
            let rule = Rule::from_windows(2, moore, |window| conway.lives(window) != (window == odd_one)).unwrap();
            let is_live = |at: Point| odd_one & super::super::window_bit(at.x as i32, at.y as i32) != 0;
            let keeps = |it: &Symmetry| Rect::centred(3, 3).points().all(|at| is_live(at) == is_live(it.apply(at)));
            assert_eq!(rule.symmetries(), Vec::from_iter(Symmetry::of_squares().into_iter().filter(keeps)));
        }
    }

    proptest! {
        #![proptest_config(config(48))]

        #[test]
        fn an_image_has_the_image_of_the_future(
            rule in prop_oneof![testing::arrangement(), testing::tree(), testing::clauses(1..=2)]
                .prop_filter("it needs bounds or dice", |rule| rule.keeps_background() && rule.is_deterministic()),
            seed in any::<u64>(),
        ) {
            let soup = crate::hashlife::tests::soup(&rule, Rect::centred(20, 20), seed);
            let next = |cells: &Cells| reference::step(&rule, &Topology::UNBOUNDED, cells, Dice::new(0, 0));
            prop_assert_eq!(rule.symmetries()[0], Symmetry::NONE);
            for symmetry in rule.symmetries() {
                let image = |cells: &Cells| cells.iter().map(|(at, state)| (symmetry.apply(at), state)).collect::<Cells>();
                prop_assert_eq!(next(&image(&soup)), image(&next(&soup)));
            }
        }
    }
}
