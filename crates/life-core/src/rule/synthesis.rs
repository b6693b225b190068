//! Finding a small circuit of two-input gates for a rule's truth table.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use rustc_hash::FxHashMap;

use super::{CENTRE, LifeTable};

/// An input, or the output of a gate.
pub(crate) type Wire = usize;

/// Wires 0 to 8 are the cells of the window. Then come the four bits of the neighbour count.
pub(crate) const COUNT: Wire = 9;
pub(crate) const ZEROS: Wire = 13;
pub(crate) const ONES: Wire = 14;
pub(crate) const INPUTS: usize = 15;
pub(crate) const MIDDLE: Wire = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Logic {
    And,
    Or,
    Xor,
    /// The first and not the second.
    Without,
}

/// Gates in an order in which they can be evaluated; gate `i` drives wire `INPUTS + i`.
pub(crate) struct Netlist {
    pub(crate) gates: Vec<(Logic, Wire, Wire)>,
    pub(crate) output: Wire,
}

/// A value for each of the 512 windows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Truth([u64; 8]);

impl Truth {
    const NEVER: Self = Self([0; 8]);

    fn of(holds: impl Fn(u16) -> bool) -> Self {
        Self(LifeTable::from_fn(holds).words())
    }

    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|index| combine(self.0[index], other.0[index])))
    }

    fn size(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    fn misses(self, other: Self) -> bool {
        self.0.iter().zip(other.0).all(|(a, b)| a & b == 0)
    }
}

impl BitAnd for Truth {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for Truth {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl BitXor for Truth {
    type Output = Self;
    fn bitxor(self, other: Self) -> Self {
        self.zip(other, |a, b| a ^ b)
    }
}

impl Not for Truth {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

/// How the two halves of a split are put together again.
#[derive(Clone, Copy)]
enum Join {
    Select,
    CorrectWhereSet,
    CorrectWhereClear,
}

/// The smallest circuit that a few greedy searches find.
pub(super) fn synthesise(table: &LifeTable) -> Netlist {
    const COUNT_ORDERS: [[Wire; 5]; 4] =
        [[12, 11, 10, 9, 4], [4, 12, 11, 10, 9], [12, 9, 4, 10, 11], [12, 10, 4, 11, 9]];
    const JOINS: [Join; 3] = [Join::Select, Join::CorrectWhereSet, Join::CorrectWhereClear];
    const CELL_ORDER: [Wire; 8] = [1, 7, 3, 5, 0, 8, 2, 6];
    let neighbours = |window: u16| (window & !CENTRE).count_ones();
    let cells = (0..9).map(|cell| Truth::of(|window| window >> cell & 1 == 1));
    let count = (0..4).map(|place| Truth::of(|window| neighbours(window) >> place & 1 == 1));
    let inputs: Vec<Truth> = cells.chain(count).chain([Truth::NEVER, !Truth::NEVER]).collect();
    let target = Truth(table.words());
    let nearest = nearest_totalistic(target, &inputs);

    let start = |order: &[Wire], join| Search {
        wires: inputs.clone(),
        gates: Vec::new(),
        order: order.to_vec(),
        join,
        limit: usize::MAX,
    };
    let starts = JOINS.into_iter().flat_map(|join| COUNT_ORDERS.map(|order| start(&order, join)));
    let (totalistic, base) = smallest(starts, |search| search.realise(nearest, !Truth::NEVER));
    if nearest == target {
        return Netlist { gates: totalistic.gates, output: base };
    }
    let order = [&totalistic.order[..], &CELL_ORDER].concat();
    let corrected = JOINS.map(|join| Search { order: order.clone(), join, ..totalistic.clone() });
    let direct = JOINS.map(|join| start(&[&[MIDDLE][..], &CELL_ORDER].concat(), join));
    let (best, output) = smallest(corrected.into_iter().chain(direct), |search| match search.order.contains(&COUNT) {
        true => {
            let correction = search.realise(nearest ^ target, !Truth::NEVER);
            search.gate(Logic::Xor, base, correction)
        }
        false => search.realise(target, !Truth::NEVER),
    });
    Netlist { gates: best.gates, output }
}

/// The search that ends with the fewest gates, and its output. Each gives up once it cannot win.
fn smallest(starts: impl Iterator<Item = Search>, run: impl Fn(&mut Search) -> Wire) -> (Search, Wire) {
    let mut best: Option<(Search, Wire)> = None;
    for mut search in starts {
        search.limit = best.as_ref().map_or(usize::MAX, |(best, _)| best.gates.len());
        let output = run(&mut search);
        if search.gates.len() < search.limit {
            best = Some((search, output));
        }
    }
    best.expect("the first search has no limit")
}

/// For each count and centre, what the target does in most arrangements.
fn nearest_totalistic(target: Truth, inputs: &[Truth]) -> Truth {
    let class = |code: usize| {
        let wires = [COUNT, COUNT + 1, COUNT + 2, COUNT + 3, MIDDLE].into_iter().enumerate();
        wires.fold(!Truth::NEVER, |class, (place, wire)| {
            class & if code >> place & 1 == 1 { inputs[wire] } else { !inputs[wire] }
        })
    };
    (0..32).map(class).filter(|&class| 2 * (class & target).size() > class.size()).fold(Truth::NEVER, BitOr::bitor)
}

#[derive(Clone)]
struct Search {
    wires: Vec<Truth>,
    gates: Vec<(Logic, Wire, Wire)>,
    /// The inputs that may be used, in the order in which to split on them.
    order: Vec<Wire>,
    join: Join,
    /// The number of gates at which to give up.
    limit: usize,
}

impl Search {
    /// A wire that equals `target` wherever `care` holds.
    fn realise(&mut self, target: Truth, care: Truth) -> Wire {
        if self.gates.len() >= self.limit {
            return ZEROS;
        }
        let (on, off) = (target & care, !target & care);
        if let Some(wire) = self.within_one_gate(on, off) {
            return wire;
        }
        if let Some((logic, input, rest)) = self.shortcut(on, off) {
            let rest = self.realise(target, rest);
            return self.gate(logic, rest, input);
        }
        let splits = |&&input: &&Wire| !care.misses(self.wires[input]) && !care.misses(!self.wires[input]);
        let input = *self.order.iter().find(splits).expect("the inputs tell the target's windows apart");
        let (set, clear) = (care & self.wires[input], care & !self.wires[input]);
        match self.join {
            Join::Select => {
                let (if_set, if_clear) = (self.realise(target, set), self.realise(target, clear));
                let (if_set, if_clear) =
                    (self.gate(Logic::And, if_set, input), self.gate(Logic::Without, if_clear, input));
                self.gate(Logic::Or, if_set, if_clear)
            }
            Join::CorrectWhereSet => self.correct(target, clear, set, Logic::And, input),
            Join::CorrectWhereClear => self.correct(target, set, clear, Logic::Without, input),
        }
    }

    /// Realises the target on `first`, then flips what that gets wrong on `second`.
    fn correct(&mut self, target: Truth, first: Truth, second: Truth, confine: Logic, input: Wire) -> Wire {
        let base = self.realise(target, first);
        let wrong = self.realise(target ^ self.wires[base], second);
        let flips = self.gate(confine, wrong, input);
        self.gate(Logic::Xor, base, flips)
    }

    /// The wire that settles the most windows through one gate, and the windows that it leaves.
    fn shortcut(&self, on: Truth, off: Truth) -> Option<(Logic, Wire, Truth)> {
        let care = on | off;
        let options = self.usable().filter_map(|wire| match self.wires[wire] {
            truth if on.misses(!truth) => Some((Logic::And, wire, care & truth)),
            truth if on.misses(truth) => Some((Logic::Without, wire, care & !truth)),
            truth if off.misses(truth) => Some((Logic::Or, wire, care & !truth)),
            _ => None,
        });
        options.min_by_key(|(.., rest)| rest.size()).filter(|(.., rest)| 4 * rest.size() <= 3 * care.size())
    }

    fn within_one_gate(&mut self, on: Truth, off: Truth) -> Option<Wire> {
        let select =
            |test: &dyn Fn(Truth) -> bool| self.usable().filter(|&wire| test(self.wires[wire])).collect::<Vec<_>>();
        let covering = select(&|truth| on.misses(!truth));
        if let Some(&exact) = covering.iter().find(|&&wire| off.misses(self.wires[wire])) {
            return Some(exact);
        }
        let (inside, outside) = (select(&|truth| off.misses(truth)), select(&|truth| on.misses(truth)));
        let pair = |logic: Logic, firsts: &[Wire], seconds: &[Wire]| {
            let mut pairs = firsts.iter().flat_map(|&a| seconds.iter().map(move |&b| (logic, a, b)));
            pairs.find(|&(logic, a, b)| self.apply(logic, a, b) & (on | off) == on)
        };
        let by_value = || {
            let wires: FxHashMap<Truth, Wire> =
                self.usable().map(|wire| (self.wires[wire] & (on | off), wire)).collect();
            self.usable().find_map(|a| Some((Logic::Xor, a, *wires.get(&(self.wires[a] & (on | off) ^ on))?)))
        };
        let (logic, a, b) = pair(Logic::And, &covering, &covering)
            .or_else(|| pair(Logic::Without, &covering, &outside))
            .or_else(|| pair(Logic::Or, &inside, &inside))
            .or_else(by_value)?;
        Some(self.gate(logic, a, b))
    }

    fn usable(&self) -> impl Iterator<Item = Wire> {
        self.order.iter().copied().chain(ZEROS..self.wires.len())
    }

    fn apply(&self, logic: Logic, a: Wire, b: Wire) -> Truth {
        let (a, b) = (self.wires[a], self.wires[b]);
        match logic {
            Logic::And => a & b,
            Logic::Or => a | b,
            Logic::Xor => a ^ b,
            Logic::Without => a & !b,
        }
    }

    fn gate(&mut self, logic: Logic, a: Wire, b: Wire) -> Wire {
        let truth = self.apply(logic, a, b);
        let known = self.usable().find(|&wire| self.wires[wire] == truth);
        known.unwrap_or_else(|| {
            self.wires.push(truth);
            self.gates.push((logic, a, b));
            self.wires.len() - 1
        })
    }
}
