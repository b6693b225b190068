//! A field's values apart from any world.

use std::sync::Arc;

use crate::Rect;

/// The values of a field in a rectangle. Clones share them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldValues {
    /// The field's name.
    pub name: Arc<str>,
    /// The cells that have a value.
    pub area: Rect,
    /// A value for each of them, row by row.
    pub values: Arc<[f32]>,
}

impl FieldValues {
    /// # Panics
    /// Unless there is one value for each cell of the area.
    pub fn new(name: impl Into<Arc<str>>, area: Rect, values: impl Into<Arc<[f32]>>) -> Self {
        let values = values.into();
        assert_eq!(values.len() as u128, area.area(), "there is a value for each cell");
        Self { name: name.into(), area, values }
    }

    /// The values of a whole row.
    ///
    /// # Panics
    /// Unless the row is in the area.
    pub fn row(&self, y: i64) -> &[f32] {
        let width = self.area.width as usize;
        &self.values[(y - self.area.y) as usize * width..][..width]
    }
}
