//! e^x as 2^k e^r, with r at most half of ln 2 and e^r from its series. It has no branch, so it runs on vectors.
//!
//! Saved runs depend on these exact results: they may never change.

/// Results below e^-707, which are nearly subnormal, are 0.
#[inline(always)]
pub(crate) fn double(x: f64) -> f64 {
    // Adding this rounds to a whole number, and leaves that in the lowest bits.
    const SHIFT: f64 = (3u64 << 51) as f64;
    // The first 32 bits of ln 2, whose multiples are exact, and the rest.
    const LN_2: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
    const SERIES: [f64; 14] = {
        let (mut terms, mut factorial, mut index) = ([1.0; 14], 1.0, 1);
        while index < terms.len() {
            factorial *= index as f64;
            terms[index] = 1.0 / factorial;
            index += 1;
        }
        terms
    };
    let shifted = x * std::f64::consts::LOG2_E + SHIFT;
    let k = shifted - SHIFT;
    let r = x - k * LN_2[0] - k * LN_2[1];
    // In pairs and fours, so that few operations wait for each other.
    let square = r * r;
    let fourth = square * square;
    let pair = |index: usize| SERIES[index] + SERIES[index + 1] * r;
    let four = |index: usize| pair(index) + pair(index + 2) * square;
    let series = 1.0 + (r + square * (four(2) + fourth * (four(6) + fourth * four(10))));
    let half_scale = f64::from_bits(shifted.to_bits().wrapping_add(1022) << 52);
    let value = if x > 710.0 { f64::INFINITY } else { (series + series) * half_scale };
    if x < -707.0 { 0.0 } else { value }
}

/// Results below e^-60 are 0, so that their products with a field's values are seldom subnormal.
#[inline(always)]
pub(crate) fn single(x: f32) -> f32 {
    const SHIFT: f32 = (3 << 22) as f32;
    const LN_2: [f32; 2] = [355.0 / 512.0, -2.121_944_4e-4];
    // Below this, the arithmetic itself could be subnormal.
    let held = if x < -61.0 { -61.0 } else { x };
    let shifted = held * std::f32::consts::LOG2_E + SHIFT;
    let k = shifted - SHIFT;
    let r = held - k * LN_2[0] - k * LN_2[1];
    let square = r * r;
    let pair = |first: f32, second: f32| 1.0 / first + 1.0 / second * r;
    let series = 1.0 + (r + square * (pair(2.0, 6.0) + square * (pair(24.0, 120.0) + square * pair(720.0, 5040.0))));
    let half_scale = f32::from_bits(shifted.to_bits().wrapping_add(126) << 23);
    let value = if x > 89.0 { f32::INFINITY } else { (series + series) * half_scale };
    if x < -60.0 { 0.0 } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_64_bits_it_is_within_two_steps_of_the_truth() {
        for x in (-70_700..=70_978).map(|step| f64::from(step) / 100.0) {
            assert!(double(x).to_bits().abs_diff(libm::exp(x).to_bits()) <= 2, "{x}");
        }
        let edges = [0.0, -708.0, f64::NEG_INFINITY, 709.8, 1e300].map(double);
        assert_eq!(edges, [1.0, 0.0, 0.0, f64::INFINITY, f64::INFINITY]);
        assert!(double(f64::NAN).is_nan());
    }

    #[test]
    fn with_32_bits_it_is_within_two_steps_of_the_truth() {
        for x in (-60_000..=88_722).map(|step| step as f32 / 1000.0) {
            assert!(single(x).to_bits().abs_diff((libm::exp(x.into()) as f32).to_bits()) <= 2, "{x}");
        }
        let edges = [0.0, -60.1, f32::NEG_INFINITY, 88.8, 1e30].map(single);
        assert_eq!(edges, [1.0, 0.0, 0.0, f32::INFINITY, f32::INFINITY]);
        assert!(single(f32::NAN).is_nan());
    }
}
