//! A mean and a standard deviation.

use twofloat::TwoFloat;

/// The sums have some 30 digits, so a value that is added once with a weight gives the same digits in a table as one
/// that is added that often. They are of distances from the first value, so a constant has a deviation of exactly 0.
#[derive(Clone, Copy, Default)]
pub(super) struct Moments {
    first: Option<f64>,
    weight: u128,
    sum: TwoFloat,
    squares: TwoFloat,
}

impl Moments {
    pub(super) fn add(&mut self, value: f64, weight: u64) {
        let distance = TwoFloat::new_sub(value, *self.first.get_or_insert(value));
        let weighted = distance * weight as f64;
        self.weight += u128::from(weight);
        self.sum += weighted;
        self.squares += weighted * distance;
    }

    pub(super) fn mean(&self) -> Option<f64> {
        let weight = self.weight as f64;
        let sum = TwoFloat::new_mul(self.first?, weight) + self.sum;
        // Adding 0 takes the sign off -0.
        Some((sum / weight).hi() + 0.0).filter(|mean| mean.is_finite())
    }

    /// Of these very values, so it divides by their number.
    pub(super) fn deviation(&self) -> Option<f64> {
        let weight = self.weight as f64;
        let variance = (self.squares - self.sum / weight * self.sum).hi() / weight;
        variance.is_finite().then(|| variance.max(0.0).sqrt())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(values: &[(f64, u64)]) -> (Option<f64>, Option<f64>) {
        let mut moments = Moments::default();
        values.iter().for_each(|&(value, weight)| moments.add(value, weight));
        (moments.mean(), moments.deviation())
    }

    #[test]
    fn large_offsets_and_weights_lose_nothing() {
        assert_eq!(of(&[(2.0, 1), (4.0, 3), (5.0, 2), (7.0, 1), (9.0, 1)]), (Some(5.0), Some(2.0)));
        assert_eq!(of(&[(1e15, 7), (1e15 + 1.0, 7)]), (Some(1e15 + 0.5), Some(0.5)));
        assert_eq!(of(&[(0.1, 1); 1000]), (Some(0.1), Some(0.0)));
        let deviation = of(&[(1e6, 1), (0.0, 10u64.pow(12) - 1)]).1.unwrap();
        assert!((deviation - (1.0 - 1e-12f64).sqrt()).abs() < 1e-15, "{deviation}");
    }

    #[test]
    fn nothing_has_no_mean_and_an_overflow_is_no_number() {
        assert_eq!(of(&[]), (None, None));
        assert_eq!(of(&[(1e200, 1), (-1e200, 1)]), (Some(0.0), None));
    }
}
