//! Painting fields.

use life_core::{Cells, FieldValues, Point, Rect, State, Universe, WorldError};
use life_rules::Compiled;
use life_source::Diagnostic;

use crate::messages::{failure, left_outside, world_failure};
use crate::world::World;

/// The number of different values in a random field.
const NOISE_LEVELS: State = 63;

impl World {
    /// The index of the field with this name.
    pub fn field_index(&self, name: &str) -> Result<usize, Diagnostic> {
        let names = || self.rule.fields().iter().map(|field| &field.name);
        let unknown = || failure(format!("the rule has no field `{name}`")).suggest(name, names());
        names().position(|other| other == name).ok_or_else(unknown)
    }

    /// Gives a field a value at each of these points. Those outside the world are skipped.
    pub fn set_field(&mut self, name: &str, values: &[(Point, f32)]) -> Result<(), Diagnostic> {
        let index = self.field_index(name)?;
        values.iter().try_for_each(|&(_, value)| finite(value).map(drop))?;
        values.iter().for_each(|&(at, value)| _ = self.universe.set_field(index, at, value));
        Ok(())
    }

    /// Gives a field one value in a rectangle.
    pub fn fill_field(&mut self, name: &str, area: Rect, value: f32) -> Result<(), Diagnostic> {
        self.paint_field(self.field_index(name)?, area, finite(value)?);
        Ok(())
    }

    /// Lays values over the field of their name, with a warning for those outside the world.
    pub fn paste_field(&mut self, values: &FieldValues, warnings: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
        let index = self.field_index(&values.name)?;
        values.values.iter().try_for_each(|&value| finite(value).map(drop))?;
        warnings.extend(left_outside(self.universe.paste_field(index, values).into(), "field value"));
        Ok(())
    }

    /// Gives each field, in a rectangle, the value that it has beyond a closed edge, or else 0.
    pub fn clear_fields(&mut self, area: Rect) {
        (0..self.rule.fields().len()).for_each(|index| self.paint_field(index, area, self.rule.blank(index)));
    }

    fn paint_field(&mut self, index: usize, area: Rect, value: f32) {
        let Some(area) = area.intersection(self.topology().extent()) else { return };
        let name = self.universe.rule().fields()[index].name.clone();
        let mut row = FieldValues::new(name, Rect { height: 1, ..area }, vec![value; area.width as usize]);
        for y in area.y..area.bottom() {
            row.area.y = y;
            self.universe.paste_field(index, &row);
        }
    }
}

fn finite(value: f32) -> Result<f32, Diagnostic> {
    if value.is_finite() { Ok(value) } else { Err(failure(format!("a field holds finite numbers, not {value}"))) }
}

/// The rule's first field, in which a share of the cells have random values within the range that it is shown in.
/// The others are blank, or keep the values that they have `under` it.
pub(crate) fn noise(
    rule: &Compiled,
    area: Rect,
    density: f64,
    seed: u64,
    under: Option<&Universe>,
    budget: usize,
) -> Result<FieldValues, Diagnostic> {
    if area.area().saturating_mul(2 * size_of::<f32>() as u128) > budget as u128 {
        return Err(world_failure(WorldError::Memory { budget }));
    }
    let shares: Vec<_> = (1..=NOISE_LEVELS).map(|level| (level, density / f64::from(NOISE_LEVELS))).collect();
    let (levels, (low, high)) = (Cells::random(area, &shares, seed), rule.fields()[0].scale.range());
    let value = |at| match f32::from(levels.get(at)) / f32::from(NOISE_LEVELS) {
        0.0 => under.map_or_else(|| rule.blank(0), |universe| universe.field(0, at)),
        share => low * (1.0 - share) + high * share,
    };
    Ok(FieldValues::new(rule.rule().fields()[0].name.clone(), area, area.points().map(value).collect::<Vec<_>>()))
}

/// Says so if a new rule lacks fields of the old one.
pub(crate) fn lost_fields(old: &Compiled, new: &Compiled) -> Option<Diagnostic> {
    let lost = old.fields().iter().filter(|field| new.fields().iter().all(|other| other.name != field.name));
    let names: Vec<_> = lost.map(|field| format!("`{}`", field.name)).collect();
    let (noun, whose) = if names.len() == 1 { ("field", "its") } else { ("fields", "their") };
    let text = || format!("the rule lacks the {noun} {}, so {whose} values were left out", names.join(", "));
    (!names.is_empty()).then(|| Diagnostic::warning(text()))
}
