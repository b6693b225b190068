//! Our own window on an X server. miniquad cannot give it a new title, and its request to leave full screen names no state.

use std::ffi::{CStr, c_char, c_int, c_long, c_uchar, c_ulong, c_void};
use std::ptr::{NonNull, null_mut};

use libloading::Library;
use macroquad::miniquad::window;

pub(super) use self::devices::Devices;
use super::display::Display;

type Connection = *mut c_void;
/// A window or an atom.
type Id = c_ulong;
type ErrorHandler = Option<unsafe extern "C" fn(Connection, *mut c_void) -> c_int>;

/// How many ids miniquad and the graphics driver may have taken between the window's and its drawable's.
const MOST_IDS_BETWEEN: Id = 256;
const CLIENT_MESSAGE: c_int = 33;
/// `SubstructureNotifyMask | SubstructureRedirectMask`, which a window manager listens for.
const TO_WINDOW_MANAGER: c_long = 3 << 19;

/// Xlib's `XClientMessageEvent`, padded to the size of an `XEvent`.
#[repr(C)]
struct ClientMessage {
    kind: c_int,
    serial: c_ulong,
    was_sent: c_int,
    connection: Connection,
    window: Id,
    subject: Id,
    format: c_int,
    data: [c_long; 5],
    padding: [c_long; 24],
}

pub(super) struct Window {
    connection: NonNull<c_void>,
    id: Id,
    xlib: Library,
}

/// Calls the function of Xlib that has this name and this signature, or leaves with `None`.
macro_rules! xlib {
    ($window:expr, $name:literal($($value:expr => $kind:ty),*) -> $result:ty) => {
        // SAFETY: each use gives the signature that is in Xlib.h, and pointers that outlive the call. The connection is
        // open for as long as frames are drawn, and a `Window` cannot leave the thread that draws them.
        unsafe { $window.xlib.get::<unsafe extern "C" fn($($kind),*) -> $result>($name).ok()?($($value),*) }
    };
}

// After the macro, which they use.
mod accents;
mod devices;

impl Window {
    /// GLX knows the connection, and the drawable that was made for the window just after it. So the window is the
    /// nearest id below that which has a class.
    pub(super) fn current() -> Option<Self> {
        extern "C" fn ignore(_: Connection, _: *mut c_void) -> c_int {
            0
        }
        // SAFETY: miniquad loads these same libraries, and the signatures are those of glx.h.
        let (connection, drawable, xlib) = unsafe {
            let gl = Library::new("libGL.so.1").ok()?;
            let connection = gl.get::<unsafe extern "C" fn() -> Connection>("glXGetCurrentDisplay").ok()?();
            let drawable = gl.get::<unsafe extern "C" fn() -> Id>("glXGetCurrentDrawable").ok()?();
            (NonNull::new(connection)?, drawable, Library::new("libX11.so.6").ok()?)
        };
        let unknown = Self { connection, id: 0, xlib };
        // To ask about an id that is not a window's is an error.
        let handler = xlib!(unknown, "XSetErrorHandler"(Some(ignore) => ErrorHandler) -> ErrorHandler);
        let mut ids = (drawable.saturating_sub(MOST_IDS_BETWEEN)..=drawable).rev();
        let id = ids.find(|&id| unknown.property(id, c"WM_CLASS").is_some());
        xlib!(unknown, "XSetErrorHandler"(handler => ErrorHandler) -> ErrorHandler);
        Some(Self { id: id?, ..unknown })
    }

    /// In pixels, the most that the window should take. X11 lets it be larger than the screen.
    pub(super) fn room(&self) -> Option<[u32; 2]> {
        Display::current().map(|display| display.screen_size())
    }

    pub(super) fn set_title(&self, title: &str) -> Option<()> {
        let (utf8, length) = (c"UTF8_STRING", c_int::try_from(title.len()).ok()?);
        // Some of the programs that read the older two know only Latin-1.
        let old = if title.is_ascii() { c"STRING" } else { utf8 };
        for (name, kind) in
            [(c"WM_NAME", old), (c"WM_ICON_NAME", old), (c"_NET_WM_NAME", utf8), (c"_NET_WM_ICON_NAME", utf8)]
        {
            let (name, kind) = (self.atom(name)?, self.atom(kind)?);
            xlib!(self, "XChangeProperty"(
                self.connection.as_ptr() => Connection, self.id => Id, name => Id, kind => Id, 8 => c_int, 0 => c_int,
                title.as_ptr() => *const c_uchar, length => c_int
            ) -> c_int);
        }
        self.flush()
    }

    /// `windowed` is the size to go back to, in pixels.
    pub(super) fn set_full_screen(&mut self, is_full: bool, windowed: [u32; 2]) {
        if self.ask_for_full_screen(is_full).is_none() {
            let [width, height] = self.room().filter(|_| is_full).unwrap_or(windowed);
            window::set_window_position(0, 0);
            window::set_window_size(width, height);
        }
    }

    /// Asks the window manager, as the Extended Window Manager Hints say. `None` if there is none to ask.
    fn ask_for_full_screen(&self, is_full: bool) -> Option<()> {
        let root = self.managed_root()?;
        let mut message = ClientMessage {
            kind: CLIENT_MESSAGE,
            serial: 0,
            was_sent: 1,
            connection: self.connection.as_ptr(),
            window: self.id,
            subject: self.atom(c"_NET_WM_STATE")?,
            format: 32,
            // Add or remove this state and no second one, for an ordinary application.
            data: [is_full.into(), self.atom(c"_NET_WM_STATE_FULLSCREEN")? as c_long, 0, 1, 0],
            padding: [0; 24],
        };
        xlib!(self, "XSendEvent"(
            self.connection.as_ptr() => Connection, root => Id, 0 => c_int, TO_WINDOW_MANAGER => c_long,
            &raw mut message => *mut ClientMessage
        ) -> c_int);
        self.flush()
    }

    /// What the window manager says, if there is one. It may have keys of its own for this.
    pub(super) fn is_full_screen(&self) -> Option<bool> {
        self.managed_root()?;
        let states = self.property(self.id, c"_NET_WM_STATE").unwrap_or_default();
        Some(states.contains(&self.atom(c"_NET_WM_STATE_FULLSCREEN")?))
    }

    fn managed_root(&self) -> Option<Id> {
        let root = xlib!(self, "XDefaultRootWindow"(self.connection.as_ptr() => Connection) -> Id);
        self.property(root, c"_NET_SUPPORTING_WM_CHECK").map(|_| root)
    }

    fn atom(&self, name: &CStr) -> Option<Id> {
        let connection = self.connection.as_ptr();
        Some(xlib!(self, "XInternAtom"(connection => Connection, name.as_ptr() => *const c_char, 0 => c_int) -> Id))
    }

    /// The ids in a property, if the window has it. One of text has none.
    fn property(&self, window: Id, name: &CStr) -> Option<Vec<Id>> {
        let (name, mut kind, mut format, mut count, mut rest, mut data) = (self.atom(name)?, 0, 0, 0, 0, null_mut());
        let status = xlib!(self, "XGetWindowProperty"(
            self.connection.as_ptr() => Connection, window => Id, name => Id, 0 => c_long, 64 => c_long, 0 => c_int,
            0 => Id, &raw mut kind => *mut Id, &raw mut format => *mut c_int, &raw mut count => *mut c_ulong,
            &raw mut rest => *mut c_ulong, &raw mut data => *mut *mut Id
        ) -> c_int);
        if status != 0 || data.is_null() {
            return None;
        }
        // SAFETY: Xlib gives a property of format 32 as `count` longs, and any other in memory that is as well aligned.
        let ids = unsafe { std::slice::from_raw_parts(data, if format == 32 { count as usize } else { 0 }) }.to_vec();
        xlib!(self, "XFree"(data => *mut Id) -> c_int);
        Some(ids)
    }

    fn flush(&self) -> Option<()> {
        xlib!(self, "XFlush"(self.connection.as_ptr() => Connection) -> c_int);
        Some(())
    }
}
