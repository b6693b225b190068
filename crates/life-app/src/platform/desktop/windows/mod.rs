//! Our own window on Windows.

mod devices;

use std::ptr::NonNull;

use macroquad::miniquad::window;
use windows_sys::Win32::Foundation::{HWND, RECT};
use windows_sys::Win32::Graphics::Gdi::{
    GetMonitorInfoW, MONITOR_DEFAULTTONEAREST, MONITORINFO, MonitorFromWindow, WindowFromDC,
};
use windows_sys::Win32::Graphics::OpenGL::wglGetCurrentDC;
use windows_sys::Win32::UI::WindowsAndMessaging::{GetClientRect, GetWindowRect, SetWindowTextW};

pub(super) use self::devices::Devices;

pub(super) struct Window {
    handle: HWND,
    /// Where its corner was before it filled the screen.
    windowed_corner: [i32; 2],
}

/// Where a window and the part of its monitor that the task bar leaves are, in pixels.
struct Placement {
    outer: RECT,
    work_area: RECT,
    /// What the title bar and the borders add to the width and the height.
    frame: [i32; 2],
}

impl Window {
    /// miniquad does not expose its window, but OpenGL knows where it draws.
    pub(super) fn current() -> Option<Self> {
        // SAFETY: neither call takes a pointer, and each gives null for a handle that it does not know.
        let handle = NonNull::new(unsafe { WindowFromDC(wglGetCurrentDC()) })?.as_ptr();
        Some(Self { handle, windowed_corner: [0; 2] })
    }

    /// In pixels, the most that the inside of the window should take.
    pub(super) fn room(&self) -> Option<[u32; 2]> {
        let Placement { work_area, frame, .. } = self.placement()?;
        let [width, height] = size_of_rect(work_area);
        Some([(width - frame[0]).try_into().ok()?, (height - frame[1]).try_into().ok()?])
    }

    /// Windows chose the window's place for the size that it had at first.
    pub(super) fn keep_on_screen(&self, [width, height]: [u32; 2]) -> Option<()> {
        let Placement { outer, work_area, frame } = self.placement()?;
        let left = outer.left.min(work_area.right - frame[0] - width as i32).max(work_area.left);
        let top = outer.top.min(work_area.bottom - frame[1] - height as i32).max(work_area.top);
        move_to([left, top]);
        Some(())
    }

    pub(super) fn set_title(&self, title: &str) -> Option<()> {
        let title: Vec<_> = title.encode_utf16().chain([0]).collect();
        // SAFETY: the text ends with a zero, and outlives the call.
        (unsafe { SetWindowTextW(self.handle, title.as_ptr()) } != 0).then_some(())
    }

    /// `windowed` is the size to go back to, in pixels.
    pub(super) fn set_full_screen(&mut self, is_full: bool, [width, height]: [u32; 2]) {
        window::set_fullscreen(is_full);
        if !is_full {
            // miniquad brings the title bar back, but keeps the screen's size and corner.
            window::set_window_size(width, height);
            move_to(self.windowed_corner);
        } else if let Some(Placement { outer, .. }) = self.placement() {
            self.windowed_corner = [outer.left, outer.top];
        }
    }

    /// Windows has no such state of its own.
    pub(super) const fn is_full_screen(&self) -> Option<bool> {
        None
    }

    fn placement(&self) -> Option<Placement> {
        let (mut outer, mut inner) = (RECT::default(), RECT::default());
        let mut monitor = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..MONITORINFO::default() };
        // SAFETY: each call fills in a structure of the type that it asks for.
        let is_known = unsafe {
            GetWindowRect(self.handle, &raw mut outer) != 0
                && GetClientRect(self.handle, &raw mut inner) != 0
                && GetMonitorInfoW(MonitorFromWindow(self.handle, MONITOR_DEFAULTTONEAREST), &raw mut monitor) != 0
        };
        let frame = [0, 1].map(|axis| size_of_rect(outer)[axis] - size_of_rect(inner)[axis]);
        is_known.then_some(Placement { outer, work_area: monitor.rcWork, frame })
    }
}

const fn size_of_rect(rect: RECT) -> [i32; 2] {
    [rect.right - rect.left, rect.bottom - rect.top]
}

/// miniquad casts these back, so a monitor to the left of the first is within reach.
fn move_to([left, top]: [i32; 2]) {
    window::set_window_position(left.cast_unsigned(), top.cast_unsigned());
}
