//! The middle of the window: the pointer on the world, and what is drawn over the world for it.

mod overlay;
mod pointer;

pub(crate) use self::overlay::Overlay;
pub(crate) use self::pointer::Pointer;
