//! The `neighbourhood` field.

use life_core::{MAX_RANGE, Neighbourhood, RuleError};
use life_source::{Diagnostic, Place};

use super::file::Shape;
use crate::rulestring::circle;

pub(super) fn compile(shape: Option<&Shape>, place: &Place) -> Result<Neighbourhood, Diagnostic> {
    let neighbourhood = match *shape.unwrap_or(&Shape::Moore(1)) {
        Shape::Moore(range) => Neighbourhood::moore(range),
        Shape::VonNeumann(range) => Neighbourhood::von_neumann(range),
        Shape::Hexagonal(range) => Neighbourhood::hexagonal(range),
        Shape::Circle(range @ 1..=MAX_RANGE) => circle(range as i32),
        Shape::Circle(_) => Err(RuleError::Range),
        Shape::Offsets(ref offsets) => {
            Neighbourhood::custom(offsets.iter().map(|cell| (cell.pair.0, cell.pair.1, cell.third.unwrap_or(1))))
        }
        Shape::Weights(ref rows) => Neighbourhood::custom(weights(rows, &place.field("Weights"))?),
    };
    let neighbourhood = neighbourhood.map_err(|error| place.error(error.to_string()))?;
    if neighbourhood.count_limits() == (0, 0) {
        return Err(place.error("the neighbourhood has no cells"));
    }
    Ok(neighbourhood)
}

fn weights(rows: &[Vec<i32>], place: &Place) -> Result<Vec<(i32, i32, i32)>, Diagnostic> {
    let (width, height) = (rows.first().map_or(0, Vec::len), rows.len());
    if let Some(index) = rows.iter().position(|row| row.len() != width) {
        return Err(place.index(index).error(format!("this row has {} weights, not {width}", rows[index].len())));
    }
    if width % 2 == 0 || height % 2 == 0 {
        return Err(place.error(format!("{width} by {height} weights have no centre")).with_help("make both odd"));
    }
    let (left, top) = (-(width as i32 / 2), -(height as i32 / 2));
    Ok((top..).zip(rows).flat_map(|(dy, row)| (left..).zip(row).map(move |(dx, &weight)| (dx, dy, weight))).collect())
}
