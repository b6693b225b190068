//! What the system draws round the window: its title bar, or nothing when it fills the screen.

use macroquad::miniquad::window;

use super::native;

pub(super) struct Chrome {
    native: Option<native::Window>,
    pub(super) is_full_screen: bool,
    /// In physical pixels, the size to go back to.
    windowed_size: [u32; 2],
}

impl Chrome {
    pub(super) fn new() -> Self {
        Self { native: native::Window::current(), is_full_screen: false, windowed_size: size() }
    }

    /// X11 and Windows have taken the size that was asked for as pixels, and it was meant as points.
    pub(super) fn fit(&self, points: [u32; 2]) {
        let Some(room) = self.native.as_ref().and_then(native::Window::room) else { return };
        let [width, height] = [0, 1].map(|axis| pixels(points[axis], window::dpi_scale()).min(room[axis]));
        if [width, height] != points {
            window::set_window_size(width, height);
            #[cfg(windows)]
            self.native.as_ref().and_then(|window| window.keep_on_screen([width, height]));
        }
    }

    pub(super) fn set_title(&self, title: &str) {
        self.native.as_ref().and_then(|window| window.set_title(title));
    }

    pub(super) fn resized(&mut self) {
        let reported = self.native.as_ref().and_then(native::Window::is_full_screen);
        self.is_full_screen = reported.unwrap_or(self.is_full_screen);
    }

    pub(super) fn set_full_screen(&mut self, is_full: bool) {
        if !std::mem::replace(&mut self.is_full_screen, is_full) {
            self.windowed_size = size();
        }
        match &mut self.native {
            Some(window) => window.set_full_screen(is_full, self.windowed_size),
            None => window::set_fullscreen(is_full),
        }
    }
}

fn size() -> [u32; 2] {
    <[f32; 2]>::from(window::screen_size()).map(|side| side as u32)
}

/// miniquad must report these points rounded down to whole pixels. On Windows it first rounds down to whole points.
fn pixels(points: u32, scale: f32) -> u32 {
    let exact = points as f32 * scale;
    (if cfg!(windows) { exact.ceil() } else { exact.floor() }) as u32
}
