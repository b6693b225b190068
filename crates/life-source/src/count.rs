//! Large whole numbers as people type them.

/// A whole number: `1000`, `1_000`, `1e9`, `2.5e6` or `2^40`. It is exact or refused, never rounded.
/// The error says what was expected.
pub fn parse_count(text: &str) -> Result<u64, String> {
    let text = text.trim().replace('_', "").to_ascii_lowercase();
    let malformed = || "expected a whole number from 0 up, such as 1000, 1e9 or 2^40".to_owned();
    let too_large = || format!("the limit is 2^64 - 1, which is {}", u64::MAX);
    let digits = |text: &str| match text.strip_prefix('+').unwrap_or(text) {
        text if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) => Err(malformed()),
        text => text.parse::<u64>().map_err(|_| too_large()),
    };
    let power = |base: u64, exponent: u64| base.checked_pow(exponent.try_into().ok()?);
    if let Some((base, exponent)) = text.split_once('^') {
        return power(digits(base)?, digits(exponent)?).ok_or_else(too_large);
    }
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    // In much of the world `1.000` is a thousand.
    if mantissa.contains('.') && !text.contains('e') {
        return Err(malformed());
    }
    let fraction = fraction.trim_end_matches('0');
    let zeros = digits(exponent)?.checked_sub(fraction.len() as u64).ok_or_else(malformed)?;
    let mantissa = digits(&format!("{whole}{fraction}"))?;
    power(10, zeros).and_then(|scale| scale.checked_mul(mantissa)).ok_or_else(too_large)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_exact() {
        for (text, count) in [
            ("0", 0),
            (" 1_000 ", 1000),
            ("1e9", 1_000_000_000),
            ("1E+06", 1_000_000),
            ("2.50e3", 2500),
            ("2^40", 1 << 40),
            ("10^19", 10_000_000_000_000_000_000),
            ("9007199254740993", (1 << 53) + 1),
            ("9.007199254740993e15", (1 << 53) + 1),
            ("18446744073709551615", u64::MAX),
        ] {
            assert_eq!(parse_count(text), Ok(count), "{text}");
        }
    }

    #[test]
    fn other_counts_are_refused_for_the_right_reason() {
        for text in ["", "-1", "1.5", "1.000", "1,000", "1e-3", "1.25e1", "e3", "2^", "2^-1", "0x10", "ten", "inf"] {
            assert!(parse_count(text).unwrap_err().contains("whole number"), "{text}");
        }
        for text in ["2^64", "2e19", "18446744073709551616", "1e99999999999", "2^99999999999"] {
            assert!(parse_count(text).unwrap_err().contains("limit"), "{text}");
        }
    }
}
