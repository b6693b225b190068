//! A window procedure in front of miniquad's, which reads the keyboard's layout, holds on to the mouse during a drag,
//! and refuses dropped files.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use egui::Key;
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    MAPVK_VK_TO_CHAR, MapVirtualKeyW, ReleaseCapture, SetCapture, VK_CONTROL,
};
use windows_sys::Win32::UI::Shell::{DefSubclassProc, DragAcceptFiles, SetWindowSubclass};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    MSG, PM_NOREMOVE, PeekMessageW, WM_CAPTURECHANGED, WM_CHAR, WM_DEADCHAR, WM_DROPFILES, WM_KEYDOWN, WM_KEYUP,
    WM_LBUTTONDOWN, WM_LBUTTONUP, WM_MBUTTONDOWN, WM_MBUTTONUP, WM_RBUTTONDOWN, WM_RBUTTONUP, WM_SYSKEYDOWN,
    WM_SYSKEYUP,
};

use super::Window;
use crate::platform::desktop::input::Stroke;
use crate::platform::legend::{Legend, key_of};

/// The messages for each button's press and release.
const BUTTONS: [(u32, u32); 3] =
    [(WM_LBUTTONDOWN, WM_LBUTTONUP), (WM_MBUTTONDOWN, WM_MBUTTONUP), (WM_RBUTTONDOWN, WM_RBUTTONUP)];

/// The bits of a key's message that say where on the keyboard it is.
const SCAN_CODE: LPARAM = 0x1ff << 16;

thread_local! {
    /// One for each key message that miniquad has had and we have not yet handled.
    static STROKES: RefCell<VecDeque<Stroke>> = const { RefCell::new(VecDeque::new()) };
    /// A bit for each of the [`BUTTONS`] that is down.
    static HELD: Cell<u8> = const { Cell::new(0) };
}

pub(crate) struct Devices(());

impl Devices {
    pub(crate) fn new() -> Option<Self> {
        Self::of(Window::current()?.handle)
    }

    fn of(window: HWND) -> Option<Self> {
        // SAFETY: the window is this thread's, and `procedure` has the signature of a subclass's.
        unsafe {
            DragAcceptFiles(window, false.into());
            (SetWindowSubclass(window, Some(procedure), 0, 0) != 0).then_some(Self(()))
        }
    }

    /// Must be called once for each key event that miniquad reports.
    pub(crate) fn stroke(&mut self, _: Option<Key>, _: bool) -> Option<Stroke> {
        STROKES.with_borrow_mut(VecDeque::pop_front)
    }

    /// Windows joins accents to letters itself, so miniquad's characters are right.
    pub(crate) const fn has_text(&mut self) -> bool {
        false
    }

    pub(crate) const fn scrolls_by_points(&self) -> bool {
        false
    }
}

extern "system" fn procedure(window: HWND, message: u32, word: WPARAM, long: LPARAM, _: usize, _: usize) -> LRESULT {
    // SAFETY: this is called from a subclass's procedure, with Windows' own arguments or with ones that hold no pointer.
    let pass_on = |message, word, long| unsafe { DefSubclassProc(window, message, word, long) };
    match message {
        // miniquad would read each file whole, and abort at a folder or at a file that it cannot read.
        WM_DROPFILES => 0,
        WM_KEYDOWN | WM_SYSKEYDOWN | WM_KEYUP | WM_SYSKEYUP => {
            let legend =
                if matches!(message, WM_KEYDOWN | WM_SYSKEYDOWN) { legend(window, word) } else { Legend::default() };
            let number = ((long & SCAN_CODE) >> 16) as u16;
            // The virtual key of a letter or a digit is that character, whatever the key types.
            let name = char::from_u32(word as u32).filter(|name| name.is_ascii_digit() || name.is_ascii_uppercase());
            let place = name.and_then(key_of);
            STROKES.with_borrow_mut(|strokes| strokes.push_back(Stroke { number, place, legend, ..Stroke::default() }));
            // macroquad's widgets empty the clipboard when they see Ctrl and C, or AltGr and C. Without its scan code
            // they do not know Ctrl, and it still counts as a modifier.
            pass_on(message, word, if word == WPARAM::from(VK_CONTROL) { long & !SCAN_CODE } else { long })
        }
        // Something else has taken the mouse, as Alt+Tab does, and will get the release.
        WM_CAPTURECHANGED if long != window as LPARAM => {
            let held = HELD.take();
            for (_, (_, release)) in BUTTONS.into_iter().enumerate().filter(|(index, _)| held & 1 << index != 0) {
                pass_on(release, 0, 0);
            }
            pass_on(message, word, long)
        }
        _ => {
            follow_buttons(window, message);
            pass_on(message, word, long)
        }
    }
}

/// Only a window that has captured the mouse hears of it once it is outside.
fn follow_buttons(window: HWND, message: u32) {
    let Some(index) = BUTTONS.iter().position(|&(press, release)| message == press || message == release) else {
        return;
    };
    let others = HELD.get() & !(1 << index);
    HELD.set(others | u8::from(message == BUTTONS[index].0) << index);
    // SAFETY: neither call takes a pointer.
    unsafe {
        if HELD.get() == 0 {
            ReleaseCapture();
        } else if others == 0 {
            SetCapture(window);
        }
    }
}

fn legend(window: HWND, virtual_key: WPARAM) -> Legend {
    let mut next = MSG::default();
    // What a key types is already in the queue when its press is dispatched.
    // SAFETY: the only pointer is to a message to fill in.
    let (plain, has_typed) = unsafe {
        let plain = MapVirtualKeyW(virtual_key as u32, MAPVK_VK_TO_CHAR);
        (plain, PeekMessageW(&raw mut next, window, WM_CHAR, WM_DEADCHAR, PM_NOREMOVE) != 0)
    };
    // The top bit marks a dead key. A letter key gives its Latin capital, even in a layout of another script.
    let plain = char::from_u32(plain & 0xffff).map(|plain| plain.to_ascii_lowercase());
    Legend { plain, typed: char::from_u32(next.wParam as u32).filter(|_| has_typed) }
}

#[cfg(test)]
mod tests {
    use std::ptr::{null, null_mut};

    use windows_sys::Win32::UI::Input::KeyboardAndMouse::GetCapture;
    use windows_sys::Win32::UI::WindowsAndMessaging::{
        CreateWindowExW, GWL_EXSTYLE, GetWindowLongW, HWND_MESSAGE, SendMessageW, WS_EX_ACCEPTFILES,
    };
    use windows_sys::core::w;

    use super::*;

    thread_local! {
        static PASSED_ON: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
    }

    /// A window that takes files as miniquad's does, and notes what reaches it. It ends with its thread.
    fn window() -> HWND {
        extern "system" fn note(_: HWND, message: u32, _: WPARAM, _: LPARAM, _: usize, _: usize) -> LRESULT {
            PASSED_ON.with_borrow_mut(|messages| messages.push(message));
            0
        }
        // SAFETY: the class's name ends with a zero, and the other pointers may be null.
        let window = unsafe {
            let (class, style) = (w!("STATIC"), WS_EX_ACCEPTFILES);
            let window =
                CreateWindowExW(style, class, null(), 0, 0, 0, 9, 9, HWND_MESSAGE, null_mut(), null_mut(), null());
            SetWindowSubclass(window, Some(note), 0, 0);
            window
        };
        Devices::of(window).unwrap();
        window
    }

    fn send(window: HWND, message: u32) {
        // SAFETY: nothing that gets these messages takes their arguments for pointers.
        unsafe { SendMessageW(window, message, 0, 0) };
    }

    fn count(message: u32) -> usize {
        PASSED_ON.with_borrow(|messages| messages.iter().filter(|passed| **passed == message).count())
    }

    #[test]
    fn a_drop_is_not_invited_and_never_reaches_miniquad() {
        let window = window();
        // SAFETY: this takes no pointer.
        assert_eq!(unsafe { GetWindowLongW(window, GWL_EXSTYLE) } as u32 & WS_EX_ACCEPTFILES, 0);
        send(window, WM_DROPFILES);
        send(window, WM_KEYUP);
        assert_eq!([count(WM_DROPFILES), count(WM_KEYUP)], [0, 1]);
    }

    #[test]
    fn the_mouse_is_held_until_its_last_button_is_up_and_losing_it_ends_the_drag() {
        let window = window();
        let captures = [WM_LBUTTONDOWN, WM_RBUTTONDOWN, WM_LBUTTONUP, WM_RBUTTONUP, WM_MBUTTONDOWN].map(|message| {
            send(window, message);
            // SAFETY: this takes no arguments.
            window == unsafe { GetCapture() }
        });
        assert_eq!(captures, [true, true, true, false, true]);
        // SAFETY: this takes no arguments.
        unsafe { ReleaseCapture() };
        assert_eq!(BUTTONS.map(|(_, release)| count(release)), [1; 3]);
    }
}
