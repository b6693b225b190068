//! The look of the window, and the widgets that its panels share.

mod icons;
pub(crate) mod markdown;
pub(crate) mod text;
mod theme;
pub(crate) mod widgets;

pub(crate) use self::icons::Icon;
pub(crate) use self::theme::{Palette, install_styles};

/// The least room, in points, in which everything can be laid out. A smaller window draws it all smaller.
pub(crate) const LEAST_ROOM: egui::Vec2 = egui::vec2(720.0, 480.0);
