//! The plots that a model asks for, filled with the numbers of the run.

use life_core::Interrupt;
use life_model::{Plot, World};
use life_source::round_up;

use crate::series::{Bins, Chart, Curve, Series};

/// The work, in rough nanoseconds, that a histogram may add to a frame.
const MAX_WORK_FOR_A_HISTOGRAM: u64 = 100_000_000;
/// A histogram has about this many bins at most.
const MOST_BINS: f64 = 40.0;

impl Bins {
    /// Bins start at multiples of 1, 2 or 5 times a power of ten, so that they hold still as the values change.
    fn of(values: &[f64]) -> Self {
        let finite = || values.iter().copied().filter(|value| value.is_finite());
        let [Some(low), Some(high)] = [f64::min, f64::max].map(|pick| finite().reduce(pick)) else {
            return Self::default();
        };
        let is_whole = finite().all(|value| value.fract() == 0.0);
        let size = low.abs().max(high.abs());
        let least = if is_whole { 1.0 } else { f64::MIN_POSITIVE }.max(size * if low < high { 1e-12 } else { 1e-3 });
        let width = round_up((high / MOST_BINS - low / MOST_BINS).max(least), &[2.0, 5.0]);
        // The slack keeps 0.3 out of the bin that ends there.
        let bin = |value: f64| (value / width + 1e-9).floor();
        let mut counts = vec![0; (bin(high) - bin(low)) as usize + 1];
        finite().for_each(|value| counts[(bin(value) - bin(low)) as usize] += 1);
        Self { start: bin(low) * width, width, is_whole, counts }
    }
}

/// The bins of each of a world's histograms, in their order.
pub(crate) type Histograms = Vec<Result<Bins, String>>;

pub(crate) fn histograms(world: &World) -> Histograms {
    let plots = world.plots().iter().enumerate();
    plots.filter(|(_, plot)| matches!(plot, Plot::Histogram(_))).map(|(index, _)| histogram(world, index)).collect()
}

pub(crate) fn charts(world: &World, series: &Series, histograms: Histograms) -> Vec<Chart> {
    let mut histograms = histograms.into_iter();
    let chart = |plot: &Plot| match plot {
        Plot::Lines(names) => Some(Chart::Lines(names.iter().filter_map(|name| curve(series, name)).collect())),
        Plot::Phase(along, up) => {
            let points = against(&curve(series, along)?, &curve(series, up)?);
            Some(Chart::Phase { names: [along.clone(), up.clone()], points })
        }
        Plot::Histogram(title) => Some(Chart::Histogram { title: title.clone(), bins: histograms.next()? }),
        _ => None,
    };
    world.plots().iter().filter_map(chart).collect()
}

fn histogram(world: &World, plot: usize) -> Result<Bins, String> {
    let interrupt = Interrupt::with_budget(MAX_WORK_FOR_A_HISTOGRAM);
    match world.histogram(plot, &interrupt) {
        Ok(values) if values.is_empty() && interrupt.is_raised() => Err("this takes too long to be shown".to_owned()),
        Ok(values) => Ok(Bins::of(&values)),
        Err(error) => Err(error.message().to_owned()),
    }
}

/// The measure of this name, or else the count of the species or the state.
fn curve(series: &Series, name: &str) -> Option<Curve> {
    series.measures.iter().find(|measure| measure.name == name).cloned().or_else(|| {
        let column = series.columns.iter().rposition(|column| column.name == name)?;
        let points = series.generations.iter().copied().zip(series.values[column].iter().copied());
        Some(Curve { name: name.to_owned(), points: points.collect() })
    })
}

/// The two may have been sampled at different generations, so each sample of one meets the latest of the other.
fn against(along: &Curve, up: &Curve) -> Vec<[f64; 2]> {
    let pair = |&(generation, x): &(u64, f64)| {
        let (_, y) = up.points[..up.points.partition_point(|(sampled, _)| *sampled <= generation)].last()?;
        Some([x, *y])
    };
    along.points.iter().filter_map(pair).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_whole_numbers_get_a_bin_each() {
        let bins = Bins::of(&[-1.0, 2.0, 2.0, 0.0, f64::NAN, f64::INFINITY]);
        assert_eq!(bins, Bins { start: -1.0, width: 1.0, is_whole: true, counts: vec![1, 1, 0, 2] });
    }

    #[test]
    fn a_value_on_an_edge_belongs_to_the_bin_that_starts_there() {
        let bins = Bins::of(&[0.0, 0.3, 3.0]);
        assert_eq!((bins.width, bins.counts[3], bins.counts.len()), (0.1, 1, 31));
    }

    #[test]
    fn values_of_any_size_are_all_counted_in_few_bins() {
        let extremes = [0.0, 5e-324, 1e-300, 0.1, 0.1 + 1e-16, 1.0, 1e15 + 1.0, 1e300, f64::MAX, -7.5, f64::MIN];
        for (a, b) in extremes.into_iter().flat_map(|a| extremes.map(|b| (a, b))) {
            let Bins { counts, .. } = Bins::of(&[a, b]);
            assert!(counts.iter().sum::<u64>() == 2 && counts.len() <= 42, "{a} {b}");
        }
        assert!(Bins::of(&[]).counts.is_empty());
    }
}
