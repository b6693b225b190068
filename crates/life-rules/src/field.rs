//! The names and colours of fields.

use life_source::ColorScale;

/// How one field is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldInfo {
    /// A name that nothing else in the rule has.
    pub name: String,
    /// The colours of its values.
    pub scale: ColorScale,
}
