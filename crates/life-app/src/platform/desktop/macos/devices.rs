//! What AppKit says of keys and scrolling, noted before each event goes to miniquad.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ptr::NonNull;
use std::rc::Rc;

use block2::RcBlock;
use egui::Key;
use objc2::rc::Retained;
use objc2::runtime::AnyObject;
use objc2_app_kit::{NSEvent, NSEventMask, NSEventModifierFlags, NSEventType};

use crate::platform::desktop::input::Stroke;
use crate::platform::legend::{Legend, key_of};

/// What a US keyboard types with each key code. A `?` is a key that types nothing, or that miniquad does not name.
const US_KEYS: &str = "asdfhgzxcv?bqweryt123465=97-80]ou[ip?lj'k;\\,/nm.";

#[derive(Default)]
struct Notes {
    presses: RefCell<VecDeque<Stroke>>,
    scrolls_by_points: Cell<bool>,
}

pub(crate) struct Devices {
    notes: Rc<Notes>,
    has_text: bool,
    monitor: Retained<AnyObject>,
}

impl Devices {
    pub(crate) fn new() -> Option<Self> {
        let notes = Rc::new(Notes::default());
        let noted = Rc::clone(&notes);
        let block = RcBlock::new(move |pointer: NonNull<NSEvent>| {
            // SAFETY: AppKit lends the event for the length of this call.
            let event = unsafe { pointer.as_ref() };
            if event.r#type() == NSEventType::ScrollWheel {
                noted.scrolls_by_points.set(event.hasPreciseScrollingDeltas());
            } else {
                noted.presses.borrow_mut().extend(press(event));
            }
            pointer.as_ptr()
        });
        let kinds = NSEventMask::KeyDown | NSEventMask::ScrollWheel;
        // SAFETY: the block gives back the event that it was given. It is called on the main thread, which is this one.
        let monitor = unsafe { NSEvent::addLocalMonitorForEventsMatchingMask_handler(kinds, &block) }?;
        Some(Self { notes, has_text: false, monitor })
    }

    /// The note on a key event that miniquad reports at this place.
    pub(crate) fn stroke(&mut self, place: Option<Key>, is_press: bool) -> Option<Stroke> {
        let mut presses = self.notes.presses.borrow_mut();
        // Any before it went to the menu, and never reached miniquad.
        let index = presses.iter().position(|stroke| is_press && stroke.place == place);
        self.has_text = index.is_some();
        presses.drain(..=index?).next_back()
    }

    /// Whether the last stroke held the character that miniquad is reporting, which is only the first of its text.
    pub(crate) fn has_text(&mut self) -> bool {
        std::mem::take(&mut self.has_text)
    }

    /// Whether the last scroll came from a trackpad or the like, and not from a wheel with notches.
    pub(crate) fn scrolls_by_points(&self) -> bool {
        self.notes.scrolls_by_points.get()
    }
}

impl Drop for Devices {
    fn drop(&mut self) {
        // SAFETY: this is the monitor that AppKit gave, and it is removed once.
        unsafe { NSEvent::removeMonitor(&self.monitor) };
    }
}

fn press(event: &NSEvent) -> Option<Stroke> {
    let place = US_KEYS.chars().nth(event.keyCode().into()).filter(|place| *place != '?').and_then(key_of)?;
    let text = event.characters()?.to_string();
    // A layout has letters of its own for Cmd, which are Latin even where the others are not.
    let has_command = event.modifierFlags().contains(NSEventModifierFlags::Command);
    let plain = if has_command { text.clone() } else { event.charactersIgnoringModifiers()?.to_string() };
    // Only a dead key types nothing.
    let [plain, typed] = [&plain, &text].map(|text| text.chars().next_back().or(Some('´')));
    Some(Stroke { place: Some(place), legend: Legend { plain, typed }, text, ..Stroke::default() })
}
