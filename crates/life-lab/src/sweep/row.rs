//! The columns of a sweep's table.

use super::Axis;
use super::outcome::{Outcome, Quantity, Record};
use crate::table::{rounded, text_field};

pub(crate) const SEED: &str = "seed";
pub(crate) const ALL_SURVIVE: &str = "all_survive";

pub(super) fn columns(axes: &[Axis], quantities: &[Quantity]) -> Vec<String> {
    let mut columns = vec!["run".to_owned()];
    columns.extend(axes.iter().map(|axis| text_field(axis.name())));
    columns.push(SEED.into());
    for quantity in quantities {
        let name = match quantity {
            Quantity::Population => "population".to_owned(),
            Quantity::State(name) if name == "population" || quantities.contains(&Quantity::Species(name.clone())) => {
                format!("{name}_cells")
            }
            Quantity::Species(name) if name == "population" => format!("{name}_agents"),
            Quantity::State(name) | Quantity::Species(name) => name.replace(' ', "_"),
        };
        let measures = ["final", "mean", "extinct"].into_iter().take(measure_count(quantity));
        columns.extend(measures.map(|measure| text_field(&format!("{measure}_{name}"))));
    }
    columns.extend([ALL_SURVIVE, "settled_at", "period", "error", "command", "plan"].map(String::from));
    columns
}

/// States come and go, so they have no date of extinction.
const fn measure_count(quantity: &Quantity) -> usize {
    if matches!(quantity, Quantity::State(_)) { 2 } else { 3 }
}

/// The fields from the first measure to the period. What was not measured is blank.
pub(super) fn measures(quantities: &[Quantity], outcome: Option<&Outcome>) -> Vec<String> {
    let optional = |number: Option<u64>| number.map(|number| number.to_string()).unwrap_or_default();
    let mut fields = Vec::new();
    for quantity in quantities {
        let record = outcome.and_then(|outcome| outcome.records.iter().find(|(measured, _)| measured == quantity));
        let measures = record.map(|&(_, Record { last, mean, extinct_at })| {
            [last.to_string(), rounded(mean, 8).to_string(), optional(extinct_at)]
        });
        fields.extend(measures.unwrap_or_default().into_iter().take(measure_count(quantity)));
    }
    let (settled_at, period) = outcome.and_then(|outcome| outcome.settled).unzip();
    fields.extend([outcome.map(|outcome| outcome.all_survive.into()), settled_at, period].map(optional));
    fields
}
