//! Our own window on macOS.

mod devices;

use macroquad::miniquad::window;
use objc2::rc::Retained;
use objc2_app_kit::{NSView, NSWindow, NSWindowStyleMask};
use objc2_foundation::NSString;

pub(super) use self::devices::Devices;

pub(super) struct Window(Retained<NSWindow>);

impl Window {
    pub(super) fn current() -> Option<Self> {
        // SAFETY: miniquad's view is an `NSView` that lives as long as frames are drawn, which is on the main thread.
        let view = unsafe { window::apple_view().cast::<NSView>().as_ref() }?;
        // miniquad would read each dropped file whole, and macroquad would keep it for ever.
        view.unregisterDraggedTypes();
        view.window().map(Self)
    }

    /// macOS takes a window's size in points, and keeps it on the screen itself.
    pub(super) const fn room(&self) -> Option<[u32; 2]> {
        None
    }

    pub(super) fn set_title(&self, title: &str) -> Option<()> {
        self.0.setTitle(&NSString::from_str(title));
        Some(())
    }

    pub(super) fn set_full_screen(&mut self, is_full: bool, _: [u32; 2]) {
        window::set_fullscreen(is_full);
    }

    /// The green button changes this too.
    pub(super) fn is_full_screen(&self) -> Option<bool> {
        Some(self.0.styleMask().contains(NSWindowStyleMask::FullScreen))
    }
}
