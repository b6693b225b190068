//! Numbers as people type them in options.

use life_sim::source::parse_count;

/// A [count](parse_count) of at least 1.
pub fn parse_positive(text: &str) -> Result<u64, String> {
    parse_count(text).and_then(|count| if count == 0 { Err("it must be at least 1".into()) } else { Ok(count) })
}

/// A share from 0 to 1: `0.3` or `30%`.
pub fn parse_density(text: &str) -> Result<f64, String> {
    let density = match text.trim().strip_suffix('%') {
        Some(percent) => parse_real(&format!("{}e-2", percent.trim())),
        None => parse_real(text),
    };
    density.ok().filter(|density| (0.0..=1.0).contains(density)).ok_or("expected 0 to 1, such as 0.3 or 30%".into())
}

/// Any finite number.
pub fn parse_real(text: &str) -> Result<f64, String> {
    let number = text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    number.ok_or("expected a number, such as 3 or 0.25".into())
}

/// `WxH`.
pub fn parse_size(text: &str) -> Result<(u32, u32), String> {
    let (width, height) = text.split_once(['x', 'X', '×']).ok_or("expected a width and a height, such as 200x100")?;
    Ok((parse_side(width)?, parse_side(height)?))
}

/// A width or a height.
pub fn parse_side(text: &str) -> Result<u32, String> {
    let side = parse_count(text).ok().and_then(|side| u32::try_from(side).ok());
    let max = life_sim::MAX_SIDE;
    side.filter(|side| (1..=max).contains(side)).ok_or_else(|| format!("a side is a whole number from 1 to {max}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn densities_and_sizes() {
        assert_eq!((parse_density("33.3%"), parse_density(".5"), parse_density("1")), (Ok(0.333), Ok(0.5), Ok(1.0)));
        assert!(["50", "-0.1", "NaN", "101%", ""].iter().all(|text| parse_density(text).is_err()));
        assert_eq!((parse_size("200X100"), parse_size("2^10 × 1e3")), (Ok((200, 100)), Ok((1024, 1000))));
        assert!(["100", "0x5", "5x", "5x5x5", "3e9x1"].iter().all(|text| parse_size(text).is_err()));
    }
}
