//! What each key is in the user's layout. miniquad passes on neither a key's number nor a dead key, so presses and
//! releases are noted as Xlib reads them from the server.

use std::collections::VecDeque;
use std::ffi::{c_int, c_long, c_uchar, c_uint, c_ulong, c_void};
use std::ptr::null_mut;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use egui::Key;
use xkeysym::Keysym;

use super::accents::{Accent, Typist};
use super::{Connection, Id, Window};
use crate::platform::desktop::input::Stroke;
use crate::platform::legend::{Legend, key_of};

const KEY_PRESS: c_int = 2;
const KEY_RELEASE: c_int = 3;
/// `KeyPressMask | KeyReleaseMask`.
const KEY_EVENTS: c_long = 3;
/// The bit of an event's state that is AltGr, and the two that number the layout in use.
const ALT_GR: c_uint = 1 << 7;
const GROUP: c_uint = 3 << 13;

/// The rows of a US keyboard, each with the number of its first key.
const US_ROWS: [(c_uchar, &str); 4] =
    [(10, "1234567890-="), (24, "qwertyuiop[]"), (38, "asdfghjkl;'"), (52, "zxcvbnm,./")];
/// The US key for F, which has a letter in every layout.
const LETTER_KEY: c_uchar = 41;

/// Xlib's `XKeyEvent`.
#[repr(C)]
#[derive(Default)]
struct KeyEvent {
    kind: c_int,
    serial: c_ulong,
    was_sent: c_int,
    connection: Connection,
    windows: [Id; 3],
    time: c_ulong,
    positions: [c_int; 4],
    state: c_uint,
    number: c_uint,
    is_on_same_screen: c_int,
}

/// Makes an event of what came from the server, and says whether to keep it.
type Reader = unsafe extern "C" fn(Connection, *mut KeyEvent, *mut c_void) -> c_int;

static XLIB_READER: OnceLock<Reader> = OnceLock::new();
/// The number and the state of each key event that has been read and not yet made a [stroke](Devices::stroke).
static NOTED: Mutex<VecDeque<(c_uchar, c_uint)>> = Mutex::new(VecDeque::new());

fn noted() -> MutexGuard<'static, VecDeque<(c_uchar, c_uint)>> {
    NOTED.lock().unwrap_or_else(PoisonError::into_inner)
}

unsafe extern "C" fn read_and_note(connection: Connection, event: *mut KeyEvent, wire: *mut c_void) -> c_int {
    // SAFETY: these are Xlib's own arguments for its own reader, which fills in the event if it keeps it.
    unsafe {
        let is_kept = XLIB_READER.get().map_or(0, |read| read(connection, event, wire));
        if is_kept != 0 {
            noted().push_back(((*event).number as c_uchar, (*event).state));
        }
        is_kept
    }
}

pub(crate) struct Devices {
    window: Window,
    typist: Typist,
}

impl Devices {
    pub(crate) fn new() -> Option<Self> {
        let window = Window::current()?;
        let (connection, mut event) = (window.connection.as_ptr(), [0; 24]);
        // Events that were read before now have no note, and would be given those of later ones.
        while xlib!(window, "XCheckMaskEvent"(
            connection => Connection, KEY_EVENTS => c_long, &raw mut event => *mut [c_long; 24]
        ) -> c_int)
            != 0
        {}
        for kind in [KEY_PRESS, KEY_RELEASE] {
            let earlier = xlib!(window, "XESetWireToEvent"(
                connection => Connection, kind => c_int, read_and_note => Reader
            ) -> Reader);
            // One function reads every kind of core event.
            XLIB_READER.get_or_init(|| earlier);
        }
        Some(Self { window, typist: Typist::default() })
    }

    /// Must be called once for each key event that miniquad reports.
    pub(crate) fn stroke(&mut self, _: Option<Key>, is_press: bool) -> Option<Stroke> {
        let (number, state) = noted().pop_front()?;
        let symbol = self.symbol(number, state)?;
        let place = US_ROWS.iter().find_map(|(first, row)| row.chars().nth(number.checked_sub(*first)?.into()));
        // With a layout of another script in use, the letters on the keys are those of a Latin one, or else the US ones.
        let is_latin = |group: &c_uint| self.character(LETTER_KEY, *group).is_some_and(|letter| letter.is_ascii());
        let latin = [state & GROUP, 0, 1 << 13, 2 << 13, 3 << 13].into_iter().find(is_latin);
        let own = self.character(number, state & GROUP);
        let plain = latin.map_or(place.or(own), |group| self.character(number, group));
        let types = own.is_some_and(|own| !own.is_control());
        Some(Stroke {
            number: number.into(),
            place: place.filter(|_| types).and_then(key_of),
            legend: Legend { plain: plain.filter(|_| types), typed: character(symbol) },
            has_alt_gr: types && state & ALT_GR != 0,
            text: if is_press { self.typist.press(symbol) } else { String::new() },
        })
    }

    /// Whether a stroke holds the character that miniquad is reporting.
    pub(crate) const fn has_text(&mut self) -> bool {
        true
    }

    pub(crate) const fn scrolls_by_points(&self) -> bool {
        false
    }

    fn character(&self, number: c_uchar, state: c_uint) -> Option<char> {
        character(self.symbol(number, state)?)
    }

    fn symbol(&self, number: c_uchar, state: c_uint) -> Option<Keysym> {
        let (connection, number, mut symbol) = (self.window.connection.as_ptr(), number.into(), 0);
        let mut event = KeyEvent { kind: KEY_PRESS, connection, state, number, ..KeyEvent::default() };
        xlib!(self.window, "XLookupString"(
            &raw mut event => *mut KeyEvent, null_mut() => *mut c_uchar, 0 => c_int, &raw mut symbol => *mut c_ulong,
            null_mut() => *mut c_void
        ) -> c_int);
        Some(Keysym::new(symbol as u32))
    }
}

fn character(symbol: Keysym) -> Option<char> {
    Accent::of(symbol).map(|accent| accent.alone).or_else(|| symbol.key_char())
}
