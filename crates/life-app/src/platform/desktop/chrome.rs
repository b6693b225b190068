//! What the system draws round the window: its title bar, or nothing when it fills the screen.

use macroquad::miniquad::window;

use super::display::Display;
#[cfg(target_os = "linux")]
use super::x11;

#[cfg(not(target_os = "linux"))]
mod x11 {
    pub(super) enum Window {}

    impl Window {
        pub(super) fn current() -> Option<Self> {
            None
        }

        pub(super) fn set_title(&self, _: &str) -> Option<()> {
            match *self {}
        }

        pub(super) fn set_full_screen(&self, _: bool) -> Option<()> {
            match *self {}
        }

        pub(super) fn is_full_screen(&self) -> Option<bool> {
            match *self {}
        }
    }
}

pub(super) struct Chrome {
    x11: Option<x11::Window>,
    pub(super) is_full_screen: bool,
    /// In physical pixels, the size to go back to.
    windowed_size: [u32; 2],
}

impl Chrome {
    pub(super) fn new() -> Self {
        Self { x11: x11::Window::current(), is_full_screen: false, windowed_size: size() }
    }

    pub(super) fn set_title(&self, title: &str) {
        self.x11.as_ref().and_then(|window| window.set_title(title));
    }

    pub(super) fn resized(&mut self) {
        self.is_full_screen = self.x11.as_ref().and_then(x11::Window::is_full_screen).unwrap_or(self.is_full_screen);
    }

    pub(super) fn set_full_screen(&mut self, is_full: bool) {
        if !std::mem::replace(&mut self.is_full_screen, is_full) {
            self.windowed_size = size();
        }
        let needs_resizing = match &self.x11 {
            Some(window) => window.set_full_screen(is_full).is_none(),
            None => {
                window::set_fullscreen(is_full);
                // There, miniquad brings the title bar back and keeps the screen's size.
                cfg!(windows) && !is_full
            }
        };
        if needs_resizing {
            let screen = Display::current().filter(|_| is_full).map(|display| display.screen_size());
            let [width, height] = screen.unwrap_or(self.windowed_size);
            window::set_window_position(0, 0);
            window::set_window_size(width, height);
        }
    }
}

fn size() -> [u32; 2] {
    <[f32; 2]>::from(window::screen_size()).map(|side| side as u32)
}
