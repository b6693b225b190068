//! A canvas in a web page. The page sends input itself, since miniquad's loader knows keys only by their place, drops
//! the Command key and loses a drag that leaves the canvas.

mod input;
mod keys;
mod touch;
#[cfg(target_family = "wasm")]
pub(super) mod window;
