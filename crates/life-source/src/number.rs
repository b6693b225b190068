//! Numbers as text: exactly for files, and rounded for people.

use std::fmt::{Display, LowerExp};

/// The shortest text that reads back as the same number, with an exponent if it is very large or very small.
pub fn number_text<T: Copy + Into<f64> + Display + LowerExp>(number: T) -> String {
    let size = number.into().abs();
    if size == 0.0 || (1e-6..1e16).contains(&size) { number.to_string() } else { format!("{number:e}") }
}

/// Four significant digits, but every digit before the point, so that a count stays exact.
pub fn rounded_text(number: f64) -> String {
    let is_count = (1e3..1e16).contains(&number.abs());
    let rounded = if is_count { number.round() } else { format!("{number:.3e}").parse().unwrap_or(number) };
    // Adding 0 drops the sign of a negative zero.
    number_text(rounded + 0.0)
}

/// The least number from `least` up that is a power of ten times 1 or one of `digits`, which rise and are below 10.
pub fn round_up(least: f64, digits: &[f64]) -> f64 {
    // By way of text, since `log10` and `powi` differ in their last bit between systems.
    let text = format!("{least:e}");
    let Some((_, exponent)) = text.split_once('e') else { return least };
    let digits = [1.0].iter().chain(digits).chain(&[10.0]);
    digits.filter_map(|digit| format!("{digit}e{exponent}").parse().ok()).find(|it| *it >= least).unwrap_or(least)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_keeps_whole_counts_and_four_digits_of_the_rest() {
        let numbers = [-0.0, 0.123_456, -0.012_34, -123_456.0, 71.987, 3.000_01e-9, 2.345_67e20];
        assert_eq!(numbers.map(rounded_text), ["0", "0.1235", "-0.01234", "-123456", "71.99", "3e-9", "2.346e20"]);
    }

    #[test]
    fn round_numbers_are_exact_at_any_size() {
        let numbers = [0.1, 0.021, 0.6, 1000.0, 1000.5, 2.4e-300, 5.1e22, f64::INFINITY];
        let round = [0.1, 0.025, 1.0, 1000.0, 2500.0, 2.5e-300, 1e23, f64::INFINITY];
        assert_eq!(numbers.map(|number| round_up(number, &[2.5, 5.0])), round);
    }
}
