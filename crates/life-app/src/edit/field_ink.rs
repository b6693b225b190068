//! What the brush lays down when it paints a field.

use std::hash::{BuildHasher, RandomState};

use life_sim::{Command, Point, Rect};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FieldInk {
    pub(crate) name: String,
    pub(crate) value: f32,
    /// What erasing leaves.
    pub(crate) blank: f32,
    /// Whether each cell under the brush gets a random value between the blank and the value.
    pub(crate) rough: bool,
}

impl FieldInk {
    pub(super) const fn amount(&self, erase: bool) -> f32 {
        if erase { self.blank } else { self.value }
    }

    pub(super) fn paint(&self, cells: Vec<Point>, erase: bool) -> Command {
        let noise = (self.rough && !erase).then(RandomState::new);
        let value = |cell: Point| match &noise {
            Some(noise) => egui::lerp(self.blank..=self.value, f32::from(noise.hash_one(cell) as u8) / 255.0),
            None => self.amount(erase),
        };
        let values = cells.into_iter().map(|cell| (cell, value(cell))).collect();
        Command::SetField { field: self.name.clone(), values }
    }

    pub(super) fn fill(&self, area: Rect, erase: bool) -> Command {
        Command::FillField { field: self.name.clone(), area, value: self.amount(erase) }
    }
}
