//! Sets of states and of whole numbers.

use std::ops::RangeInclusive;

use crate::State;

/// A set of states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StateSet([u64; 4]);

impl StateSet {
    /// Whether the state is in the set.
    #[inline]
    pub const fn contains(&self, state: State) -> bool {
        self.0[state as usize / 64] >> (state % 64) & 1 == 1
    }

    /// The states, lowest first.
    pub fn iter(self) -> impl Iterator<Item = State> {
        (0..=State::MAX).filter(move |&state| self.contains(state))
    }
}

impl FromIterator<State> for StateSet {
    fn from_iter<I: IntoIterator<Item = State>>(states: I) -> Self {
        let mut words = [0; 4];
        for state in states {
            words[usize::from(state / 64)] |= 1 << (state % 64);
        }
        Self(words)
    }
}

/// A set of counts or sums. Collect it from numbers or from ranges.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ValueSet(Vec<RangeInclusive<i32>>);

impl ValueSet {
    /// Whether the value is in the set.
    pub fn contains(&self, value: i32) -> bool {
        let after = self.0.partition_point(|range| *range.end() < value);
        self.0.get(after).is_some_and(|range| *range.start() <= value)
    }

    pub(crate) fn complement(&self) -> Self {
        let starts = [Some(i32::MIN)].into_iter().chain(self.0.iter().map(|range| range.end().checked_add(1)));
        let ends = self.0.iter().map(|range| range.start().checked_sub(1)).chain([Some(i32::MAX)]);
        starts.zip(ends).filter_map(|(start, end)| Some(start?..=end?)).collect()
    }

    /// The values as ascending ranges with gaps between them.
    pub fn ranges(&self) -> &[RangeInclusive<i32>] {
        &self.0
    }
}

impl FromIterator<RangeInclusive<i32>> for ValueSet {
    fn from_iter<I: IntoIterator<Item = RangeInclusive<i32>>>(ranges: I) -> Self {
        let mut sorted: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        sorted.sort_by_key(|range| *range.start());
        sorted.dedup_by(|next, kept| {
            let touches = *next.start() <= kept.end().saturating_add(1);
            if touches {
                *kept = *kept.start()..=*kept.end().max(next.end());
            }
            touches
        });
        Self(sorted)
    }
}

impl FromIterator<i32> for ValueSet {
    fn from_iter<I: IntoIterator<Item = i32>>(values: I) -> Self {
        values.into_iter().map(|value| value..=value).collect()
    }
}
