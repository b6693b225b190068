//! Counts of each state and species over time.

/// The most counts that are kept for charts. Past it, the older half of the samples is thinned.
const MAX_RECORDED_COUNTS: usize = 1 << 19;
/// The most samples that a chart is given.
const MAX_CHART_SAMPLES: usize = 2000;

/// Something that is counted: a state or a species.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Column {
    /// Its name.
    pub name: String,
    /// Its red, green and blue.
    pub color: [u8; 3],
    /// Whether it is a species rather than a state.
    pub is_species: bool,
}

/// Counts over time, for a chart.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Series {
    /// Each state, then each species.
    pub columns: Vec<Column>,
    /// The generation of each sample, rising.
    pub generations: Vec<u64>,
    /// For each column, its count at each sample.
    pub values: Vec<Vec<f64>>,
}

/// The samples of the present run.
#[derive(Default)]
pub(crate) struct Recorder {
    samples: Vec<(u64, Vec<u128>)>,
    columns: Vec<Column>,
}

impl Recorder {
    pub(crate) fn lacks(&self, generation: u64) -> bool {
        self.samples.last().is_none_or(|(last, _)| *last < generation)
    }

    pub(crate) fn record(&mut self, generation: u64, counts: Vec<u128>) {
        if self.samples.len() * counts.len() >= MAX_RECORDED_COUNTS {
            let (older, mut index) = (self.samples.len() / 2, 0);
            self.samples.retain(|_| {
                index += 1;
                index > older || index % 2 == 1
            });
        }
        self.samples.push((generation, counts));
    }

    /// Forgets this generation and all later ones.
    pub(crate) fn cut(&mut self, generation: u64) {
        self.samples.truncate(self.samples.partition_point(|(sampled, _)| *sampled < generation));
    }

    /// Changes the columns at a generation. Each carries its past over by name; a new one's past is 0.
    pub(crate) fn set_columns(&mut self, columns: Vec<Column>, generation: u64) {
        let earlier = |new: &Column| {
            self.columns.iter().position(|old| (&old.name, old.is_species) == (&new.name, new.is_species))
        };
        let sources: Vec<_> = columns.iter().map(earlier).collect();
        if !sources.iter().copied().eq((0..self.columns.len()).map(Some)) {
            self.cut(generation);
            for (_, counts) in &mut self.samples {
                *counts = sources.iter().map(|source| source.map_or(0, |index| counts[index])).collect();
            }
        }
        self.columns = columns;
    }

    pub(crate) fn until(&self, generation: u64) -> &[(u64, Vec<u128>)] {
        &self.samples[..self.samples.partition_point(|(sampled, _)| *sampled <= generation)]
    }

    pub(crate) fn chart(&self, generation: u64) -> Series {
        let all = self.until(generation);
        // A power of two changes seldom, so the chart does not shimmer as it grows.
        let stride = all.len().div_ceil(MAX_CHART_SAMPLES - 1).next_power_of_two();
        let (earlier, latest) = all.split_at(all.len().saturating_sub(1));
        let shown: Vec<_> = earlier.iter().step_by(stride).chain(latest).collect();
        let column = |index: usize| shown.iter().map(|(_, counts)| counts[index] as f64).collect();
        Series {
            columns: self.columns.clone(),
            generations: shown.iter().map(|(generation, _)| *generation).collect(),
            values: (0..self.columns.len()).map(column).collect(),
        }
    }
}
