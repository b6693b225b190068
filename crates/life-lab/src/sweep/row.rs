//! The columns of a sweep's table and of its time series.

use life_sim::Simulation;
use life_sim::source::number_text;

use super::Axis;
use super::outcome::{Outcome, Reading, Record};
use crate::shard::Job;
use crate::table::{rounded, text_field};

pub(crate) const SEED: &str = "seed";
pub(crate) const ALL_SURVIVE: &str = "all_survive";

/// The significant digits of means and deviations.
const DIGITS: usize = 8;

/// Something that is counted or measured in every sample.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Quantity {
    Population,
    State(String),
    Species(String),
    Measure(String),
}

impl Quantity {
    /// In the order of a [sample](super::outcome::Sample).
    pub(super) fn all(simulation: &Simulation) -> Vec<Self> {
        let columns = simulation.columns().into_iter();
        let counted = columns.map(|it| if it.is_species { Self::Species(it.name) } else { Self::State(it.name) });
        [Self::Population]
            .into_iter()
            .chain(counted)
            .chain(simulation.measure_names().into_iter().map(Self::Measure))
            .collect()
    }
}

/// What the tables have columns for.
pub(super) struct Layout {
    pub(super) quantities: Vec<Quantity>,
    pub(super) can_stop: bool,
    counts_have_deviations: bool,
}

impl Layout {
    pub(super) const fn new(counts_have_deviations: bool) -> Self {
        Self { quantities: Vec::new(), can_stop: false, counts_have_deviations }
    }

    /// Adds what this world needs. A rule of fields alone has no states to count.
    pub(super) fn include(&mut self, simulation: &Simulation) {
        for quantity in Quantity::all(simulation) {
            let is_shown =
                simulation.rule().has_states() || matches!(quantity, Quantity::Species(_) | Quantity::Measure(_));
            if is_shown && !self.quantities.contains(&quantity) {
                self.quantities.push(quantity);
            }
        }
        self.quantities.sort_by_key(|it| (matches!(it, Quantity::Measure(_)), matches!(it, Quantity::Species(_))));
        self.can_stop |= simulation.stop_condition().is_some();
    }

    /// Where each quantity is among those of one world, if it is.
    pub(super) fn places(&self, own: &[Quantity]) -> Vec<Option<usize>> {
        self.quantities.iter().map(|quantity| own.iter().position(|own| own == quantity)).collect()
    }

    fn name(&self, quantity: &Quantity) -> String {
        let has = |kind: fn(String) -> Quantity, name: &str| self.quantities.contains(&kind(name.to_owned()));
        let is_measure = |name: &str| has(Quantity::Measure, name) || has(Quantity::Measure, &name.replace(' ', "_"));
        // A measure keeps its name, since it was chosen for this.
        match quantity {
            Quantity::Population if is_measure("population") => "population_of_cells".to_owned(),
            Quantity::Population => "population".to_owned(),
            Quantity::State(name) if name == "population" || has(Quantity::Species, name) || is_measure(name) => {
                format!("{name}_cells")
            }
            Quantity::Species(name) if name == "population" || is_measure(name) => format!("{name}_agents"),
            Quantity::State(name) | Quantity::Species(name) | Quantity::Measure(name) => name.replace(' ', "_"),
        }
    }

    /// Those of the final value, the mean, the deviation and the date of extinction that a quantity has columns for.
    /// States and measures come and go, so they do not die out.
    fn chosen<T>(&self, quantity: &Quantity, all: [T; 4]) -> impl Iterator<Item = T> {
        let has_deviation = self.counts_have_deviations || matches!(quantity, Quantity::Measure(_));
        let can_die = matches!(quantity, Quantity::Population | Quantity::Species(_));
        all.into_iter()
            .zip([true, true, has_deviation, can_die])
            .filter_map(|(item, is_chosen)| is_chosen.then_some(item))
    }

    /// The name of each column of the table or of the series, and whether a world that needs only `part` uses it.
    pub(super) fn columns(&self, axes: &[Axis], job: Job, part: &Self) -> Vec<(String, bool)> {
        let always = |names: &[&str]| names.iter().map(|name| (text_field(name), true)).collect::<Vec<_>>();
        let inputs = axes.iter().map(Axis::name);
        let mut columns = always(&["run"].into_iter().chain(inputs).chain([SEED]).collect::<Vec<_>>());
        let quantities = self.quantities.iter().map(|it| (it, self.name(it), part.quantities.contains(it)));
        if job == Job::Series {
            let end = always(&["is_last", "plan"]);
            columns.extend(always(&["generation"]));
            for (_, name, is_used) in quantities {
                let mut name = text_field(&name);
                while columns.iter().chain(&end).any(|(taken, _)| *taken == name) {
                    name += "_value";
                }
                columns.push((name, is_used));
            }
            return [columns, end].concat();
        }
        for (quantity, name, is_used) in quantities {
            let kinds = self.chosen(quantity, ["final", "mean", "sd", "extinct"]);
            columns.extend(kinds.map(|kind| (text_field(&format!("{kind}_{name}")), is_used)));
        }
        columns.extend(self.can_stop.then(|| ("stopped_at".to_owned(), part.can_stop)));
        [columns, always(&[ALL_SURVIVE, "settled_at", "period", "error", "command", "plan"])].concat()
    }

    /// The fields from the first quantity to the period. What was not measured is blank.
    pub(super) fn fields(&self, outcome: Option<&Outcome>) -> Vec<String> {
        let optional = |number: Option<u64>| number.map(|number| number.to_string()).unwrap_or_default();
        let mut fields = Vec::new();
        for quantity in &self.quantities {
            let record = outcome.and_then(|outcome| outcome.records.iter().find(|record| record.quantity == *quantity));
            let all = record.map(|Record { last, moments, extinct_at, .. }| {
                let text = |value: Option<f64>| match (value.map(|value| rounded(value, DIGITS)), last) {
                    (Some(value), Reading::Count(_)) => value.to_string(),
                    (value, _) => value.map(number_text).unwrap_or_default(),
                };
                [last.to_string(), text(moments.mean()), text(moments.deviation()), optional(*extinct_at)]
            });
            fields.extend(self.chosen(quantity, all.unwrap_or_default()));
        }
        let (settled_at, period) = outcome.and_then(|outcome| outcome.settled).unzip();
        fields.extend(self.can_stop.then(|| optional(outcome.and_then(|outcome| outcome.stopped_at))));
        let all_survive = outcome.and_then(|outcome| outcome.all_survive).map(u64::from);
        fields.extend([all_survive, settled_at, period].map(optional));
        fields
    }
}
