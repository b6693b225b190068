//! The columns of a sweep's table.

use life_sim::source::number_text;

use super::Axis;
use super::outcome::{Outcome, Quantity, Record};
use crate::table::{rounded, text_field};

pub(crate) const SEED: &str = "seed";
pub(crate) const ALL_SURVIVE: &str = "all_survive";

pub(super) fn columns(axes: &[Axis], quantities: &[Quantity], can_stop: bool) -> Vec<String> {
    let mut columns = vec!["run".to_owned()];
    columns.extend(axes.iter().map(|axis| text_field(axis.name())));
    columns.push(SEED.into());
    let has = |kind: fn(String) -> Quantity, name: &str| quantities.contains(&kind(name.to_owned()));
    let is_measure = |name: &str| has(Quantity::Measure, name) || has(Quantity::Measure, &name.replace(' ', "_"));
    for quantity in quantities {
        // A measure keeps its name, since it was chosen for this.
        let name = match quantity {
            Quantity::Population if is_measure("population") => "population_of_cells".to_owned(),
            Quantity::Population => "population".to_owned(),
            Quantity::State(name) if name == "population" || has(Quantity::Species, name) || is_measure(name) => {
                format!("{name}_cells")
            }
            Quantity::Species(name) if name == "population" || is_measure(name) => format!("{name}_agents"),
            Quantity::State(name) | Quantity::Species(name) | Quantity::Measure(name) => name.replace(' ', "_"),
        };
        let measures = ["final", "mean", "extinct"].into_iter().take(measure_count(quantity));
        columns.extend(measures.map(|measure| text_field(&format!("{measure}_{name}"))));
    }
    columns.extend(can_stop.then(|| "stopped_at".to_owned()));
    columns.extend([ALL_SURVIVE, "settled_at", "period", "error", "command", "plan"].map(String::from));
    columns
}

/// States and measures come and go, so they have no date of extinction.
const fn measure_count(quantity: &Quantity) -> usize {
    if matches!(quantity, Quantity::State(_) | Quantity::Measure(_)) { 2 } else { 3 }
}

/// The fields from the first measure to the period. What was not measured is blank.
pub(super) fn measures(quantities: &[Quantity], can_stop: bool, outcome: Option<&Outcome>) -> Vec<String> {
    let optional = |number: Option<u64>| number.map(|number| number.to_string()).unwrap_or_default();
    let mut fields = Vec::new();
    for quantity in quantities {
        if let Quantity::Measure(name) = quantity {
            let reading = outcome.and_then(|outcome| outcome.readings.iter().find(|(measured, _)| measured == name));
            let values = reading.map(|(_, reading)| [reading.last, reading.mean().map(|mean| rounded(mean, 8))]);
            fields.extend(values.unwrap_or_default().map(|value| value.map(number_text).unwrap_or_default()));
            continue;
        }
        let record = outcome.and_then(|outcome| outcome.records.iter().find(|(measured, _)| measured == quantity));
        let measures = record.map(|&(_, Record { last, mean, extinct_at })| {
            [last.to_string(), rounded(mean, 8).to_string(), optional(extinct_at)]
        });
        fields.extend(measures.unwrap_or_default().into_iter().take(measure_count(quantity)));
    }
    let (settled_at, period) = outcome.and_then(|outcome| outcome.settled).unzip();
    fields.extend(can_stop.then(|| optional(outcome.and_then(|outcome| outcome.stopped_at))));
    fields.extend([outcome.and_then(|outcome| outcome.all_survive).map(u64::from), settled_at, period].map(optional));
    fields
}
