//! The look of the window, and the widgets that its panels share.

mod icons;
pub(crate) mod text;
mod theme;
pub(crate) mod widgets;

pub(crate) use self::icons::Icon;
pub(crate) use self::theme::{Palette, install_styles};
