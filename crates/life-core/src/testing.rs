//! Seeded random rules and worlds for property tests.

use std::ops::RangeInclusive;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::rule::CENTRE;
use crate::{
    Border, Cells, Clause, Condition, Edges, Neighbourhood, Point, Probability, Rect, Rule, State, StateSet, Topology,
    TreeBuilder, ValueSet,
};

pub(crate) const BORDERS: [Border; 8] = [
    Border::Closed,
    Border::Loop,
    Border::ShiftedLoop { edges: Edges::Horizontal, shift: 5 },
    Border::ShiftedLoop { edges: Edges::Vertical, shift: -70 },
    Border::Klein { twisted: Edges::Horizontal, shifted: true },
    Border::Klein { twisted: Edges::Vertical, shifted: false },
    Border::CrossSurface,
    Border::Sphere,
];

/// The same cases on every run.
pub(crate) fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1970),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..ProptestConfig::default()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct World {
    pub(crate) topology: Topology,
    pub(crate) cells: Cells,
    /// Cells to set, each before some generation.
    pub(crate) edits: Vec<(u64, Point, State)>,
    pub(crate) seed: u64,
}

/// Rules, each with a world that it can run in: a small soup on a corner of the world or of a tile.
pub(crate) fn in_world(rules: impl Strategy<Value = Rule>) -> impl Strategy<Value = (Rule, World)> {
    let side = || select(&[1, 2, 3, 5, 31, 63, 64, 65, 66, 100, 127, 128, 130][..]);
    let edits = vec((any::<u64>(), -12i64..12, -12i64..12, any::<u8>()), 0..8);
    (rules, (side(), side(), 0..12usize), (0i64..3, 0i64..3), edits, any::<u64>()).prop_map(
        |(rule, shape, corner, edits, seed)| {
            let topology = topology(shape, rule.keeps_background());
            let centre = topology.extent().origin() + Point::new(corner.0 / 2 * 64, corner.1 / 2 * 64);
            let centre =
                Point::new(topology.width().map_or(0, |_| centre.x), topology.height().map_or(0, |_| centre.y));
            let wrapped = Topology::new(topology.width(), topology.height(), Border::Loop).unwrap();
            let place = |at: Point| wrapped.resolve(centre + at).unwrap();
            let states = rule.states();
            let shares: Vec<_> = (1..states)
                .map(|state| (state as State, if state == 1 { 0.35 } else { 0.35 / (states - 2) as f64 }))
                .collect();
            let cells = Cells::random(Rect::centred(20, 20), &shares, seed)
                .iter()
                .map(|(at, state)| (place(at), state))
                .collect();
            let edits = edits
                .into_iter()
                .map(|(when, x, y, state)| (when, place(Point::new(x, y)), (usize::from(state) % states) as State));
            (rule, World { topology, cells, edits: edits.collect(), seed })
        },
    )
}

fn topology((width, height, kind): (u32, u32, usize), may_be_endless: bool) -> Topology {
    match BORDERS.get(kind) {
        Some(Border::Sphere) => Topology::bounded(width, width, Border::Sphere),
        Some(&border) => Topology::bounded(width, height, border),
        None if !may_be_endless => Topology::bounded(width, height, Border::Loop),
        None if kind == 8 => Topology::new(None, Some(height), Border::Loop),
        None if kind == 9 => Topology::new(Some(width), None, Border::Closed),
        None => Ok(Topology::UNBOUNDED),
    }
    .unwrap()
}

fn state_counts() -> impl Strategy<Value = usize> {
    select(&[2, 2, 2, 3, 3, 4, 5, 6, 16, 17, 40, 256][..])
}

fn by_count(births: u16, survivals: u16, window: u16) -> bool {
    (if window & CENTRE == 0 { births } else { survivals }) >> (window & !CENTRE).count_ones() & 1 == 1
}

fn from_windows(states: usize, lives: impl Fn(u16) -> bool) -> Rule {
    Rule::from_windows(states, Neighbourhood::moore(1).unwrap(), lives).unwrap()
}

pub(crate) fn totalistic() -> impl Strategy<Value = Rule> {
    (state_counts(), 0..512u16, 0..512u16)
        .prop_map(|(states, births, survivals)| from_windows(states, |window| by_count(births, survivals, window)))
}

/// From a totalistic rule with one exception to pure noise.
pub(crate) fn arrangement() -> impl Strategy<Value = Rule> {
    let exceptions = prop_oneof![vec(0..512u16, 1..10), vec(0..512u16, 300)];
    (state_counts(), 0..512u16, 0..512u16, exceptions).prop_map(|(states, births, survivals, exceptions)| {
        from_windows(states, |window| by_count(births, survivals, window) != exceptions.contains(&window))
    })
}

pub(crate) fn tree() -> impl Strategy<Value = Rule> {
    let moore = [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];
    (3..6usize, select(&[0, 4][..]), vec(0..1000u32, 9 * 4 * 5), any::<bool>()).prop_map(
        move |(states, skip, picks, calm)| {
            let order = &moore[skip..];
            let mut builder = TreeBuilder::new(states, order).unwrap();
            let mut picks = picks.chunks(5);
            let mut below: Vec<u32> = (0..states as u32).collect();
            for depth in (0..order.len()).rev() {
                let mut node = |number: usize| {
                    let mut children: Vec<u32> = picks.next().unwrap()[..states]
                        .iter()
                        .map(|&pick| below[pick as usize % below.len()])
                        .collect();
                    if calm && number == 0 {
                        children[0] = below[0];
                    }
                    builder.node(depth, &children).unwrap()
                };
                below = (0..4).map(&mut node).collect();
            }
            Rule::from_tree(builder.finish(below[0]).unwrap())
        },
    )
}

pub(crate) fn clauses(ranges: RangeInclusive<u32>) -> impl Strategy<Value = Rule> {
    (state_counts(), ranges.prop_flat_map(neighbourhood)).prop_flat_map(|(states, neighbourhood)| {
        let clause =
            (condition(states, &neighbourhood), 0..states).prop_map(|(when, to)| Clause { when, to: to as State });
        vec(vec(clause, 0..3), 1..5).prop_map(move |lists| {
            let clauses = (0..states).map(|state| lists[state % lists.len()].clone()).collect();
            Rule::from_clauses(neighbourhood.clone(), clauses).unwrap()
        })
    })
}

pub(crate) fn larger_than_life() -> impl Strategy<Value = Rule> {
    (state_counts(), select(&[2, 2, 3, 4, 5, 7, 8][..])).prop_flat_map(|(states, range)| {
        let counts =
            || vec((0..4 * range * range, 0..2 * range * range).prop_map(|(from, more)| from..=from + more), 0..3);
        (counts(), counts()).prop_map(move |(births, survivals)| by_counts(range as u32, states, [&births, &survivals]))
    })
}

/// Cells are born and survive with these numbers of live neighbours in a square, and otherwise decay.
pub(crate) fn by_counts(range: u32, states: usize, counts: [&[RangeInclusive<i32>]; 2]) -> Rule {
    let lives = |counts: &[RangeInclusive<i32>]| Clause {
        when: Condition::Count { of: StateSet::from_iter([1]), is: counts.iter().cloned().collect() },
        to: 1,
    };
    let of_state = |state: usize| {
        let decays = (state > 0).then(|| Clause { when: Condition::ALWAYS, to: ((state + 1) % states) as State });
        counts.get(state).map(|counts| lives(counts)).into_iter().chain(decays).collect()
    };
    Rule::from_clauses(Neighbourhood::moore(range).unwrap(), (0..states).map(of_state).collect()).unwrap()
}

fn neighbourhood(range: u32) -> impl Strategy<Value = Neighbourhood> {
    let reach = -(range as i32)..=range as i32;
    prop_oneof![
        3 => Just(Neighbourhood::moore(range)),
        1 => Just(Neighbourhood::von_neumann(range)),
        1 => Just(Neighbourhood::hexagonal(range)),
        2 => vec((reach.clone(), reach, select(&[1, 1, 1, 2, -3, 900][..])), 0..12).prop_map(Neighbourhood::custom),
    ]
    .prop_map(Result::unwrap)
}

fn condition(states: usize, neighbourhood: &Neighbourhood) -> impl Strategy<Value = Condition> + use<> {
    let state = move || prop_oneof![0..states.min(3), 0..states].prop_map(|state| state as State);
    let set = move || vec(state(), 1..3).prop_map(StateSet::from_iter);
    let (fewest, most) = neighbourhood.count_limits();
    let values = move |scale: i32| {
        let interval =
            (fewest * scale..=most * scale / 2, 0..=most * scale / 4).prop_map(|(start, extra)| start..=start + extra);
        vec(interval, 1..4).prop_map(ValueSet::from_iter)
    };
    let range = neighbourhood.range().max(1) as i32;
    let test = prop_oneof![
        4 => (set(), values(1)).prop_map(|(of, is)| Condition::Count { of, is }),
        1 => values(states as i32 / 2).prop_map(Condition::Sum),
        1 => set().prop_map(Condition::Highest),
        1 => (-range..=range, -range..=range, set()).prop_map(|(dx, dy, is)| Condition::Neighbour { dx, dy, is }),
        1 => select(&[0.0, 0.1, 0.5, 1.0][..]).prop_map(|odds| Condition::Chance(Probability::new(odds).unwrap())),
    ];
    test.prop_recursive(2, 5, 2, |part| {
        prop_oneof![
            vec(part.clone(), 0..3).prop_map(Condition::All),
            vec(part.clone(), 0..3).prop_map(Condition::Any),
            part.prop_map(|inner| Condition::Not(Box::new(inner))),
        ]
    })
}

/// A cell moves on to the next state when more than half of its neighbours are in that state.
pub(crate) fn majority(range: u32, states: usize) -> Rule {
    let neighbourhood = Neighbourhood::moore(range).unwrap();
    let most = neighbourhood.count_limits().1;
    let clauses = (1..=states).map(|next| {
        let to = (next % states) as State;
        let when = Condition::Count { of: StateSet::from_iter([to]), is: ValueSet::from_iter([most / 2 + 1..=most]) };
        vec![Clause { when, to }]
    });
    Rule::from_clauses(neighbourhood, clauses.collect()).unwrap()
}
