//! Which lines of a plot share an upright axis, so that a small one is not flattened by a large one.

/// A count that peaks below this share of an axis's largest gets another axis.
const LEAST_SHARE: f64 = 0.25;
/// The same for lines that a model has put together, which are more often meant to be compared.
const LEAST_SHARE_IN_A_PLOT: f64 = 0.1;
const MOST_SCALES: usize = 3;
const MOST_SCALES_OF_A_UNIT: usize = 2;

/// A line, as far as its scale depends on it.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub(super) unit: Option<&'static str>,
    /// Its greatest distance from 0.
    pub(super) peak: f64,
}

#[derive(Debug, PartialEq)]
pub(super) struct Scale {
    /// The places of its lines among those that were given, in order.
    pub(super) lines: Vec<usize>,
    /// Its values for each one of the first scale. So all have 0 at one height, and their marks on one grid.
    pub(super) factor: f64,
}

/// Agents and cells never share a scale. Lines of one unit must be given next to each other.
pub(super) fn scales(sizes: &[Size]) -> Vec<Scale> {
    let (places, mut groups) = (Vec::from_iter(0..sizes.len()), Vec::<Vec<usize>>::new());
    let peak = |lines: &[usize]| lines.iter().map(|&line| sizes[line].peak).fold(0.0, f64::max);
    for lines in places.chunk_by(|&one, &next| sizes[one].unit == sizes[next].unit) {
        let has_room = groups.len() + MOST_SCALES_OF_A_UNIT <= MOST_SCALES;
        let share = if sizes[lines[0]].unit.is_some() { LEAST_SHARE } else { LEAST_SHARE_IN_A_PLOT };
        let least = if has_room { share * peak(lines) } else { 0.0 };
        let (large, small) = lines.iter().partition(|&&line| sizes[line].peak >= least || sizes[line].peak == 0.0);
        groups.extend([large, small].into_iter().filter(|lines: &Vec<_>| !lines.is_empty()));
    }
    let top = |lines: &[usize]| Some(peak(lines)).filter(|peak| *peak > 0.0).unwrap_or(1.0);
    let first = groups.first().map_or(1.0, |lines| top(lines));
    groups.into_iter().map(|lines| Scale { factor: round_factor(top(&lines) / first), lines }).collect()
}

/// The least round number that is not much below `ratio`.
fn round_factor(ratio: f64) -> f64 {
    life_sim::source::round_up((ratio / 1.1).clamp(1e-300, 1e300), &[2.0, 2.5, 4.0, 5.0])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(agents: &[f64], cells: &[f64]) -> Vec<(Vec<usize>, f64)> {
        let sizes = |unit, peaks: &[f64]| Vec::from_iter(peaks.iter().map(|&peak| Size { unit: Some(unit), peak }));
        let all = scales(&[sizes("agents", agents), sizes("cells", cells)].concat());
        all.into_iter().map(|Scale { lines, factor }| (lines, factor)).collect()
    }

    #[test]
    fn grass_and_rare_tigers_get_axes_of_their_own() {
        assert_eq!(of(&[3600.0, 1400.0], &[8700.0]), [(vec![0, 1], 1.0), (vec![2], 2.5)]);
        let three = [(vec![0, 2], 1.0), (vec![1], 0.025), (vec![3, 4], 2.5)];
        assert_eq!(of(&[3600.0, 90.0, 1400.0], &[8700.0, 5.0]), three);
    }

    #[test]
    fn a_models_lines_part_only_when_one_would_be_flat() {
        let count = |small| scales(&[0.8, small].map(|peak| Size { unit: None, peak })).len();
        assert_eq!([0.15, 0.05].map(count), [1, 2]);
    }

    #[test]
    fn a_line_at_zero_needs_no_axis_and_divides_nothing() {
        assert_eq!(of(&[50.0, 0.0], &[]), [(vec![0, 1], 1.0)]);
        assert_eq!(of(&[0.0], &[400.0]), [(vec![0], 1.0), (vec![1], 400.0)]);
    }
}
