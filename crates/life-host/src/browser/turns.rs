//! How long a task may hold the page's thread.

use std::cell::{Cell, RefCell};

use super::foreign::{self, milliseconds};

/// A turn this long leaves room for sixty frames a second.
const TURN_MILLISECONDS: f64 = 10.0;
/// Where a task cannot be set aside, it is asked to stop after this long.
const STALL_MILLISECONDS: f64 = 2000.0;
/// The clock is slow to read. While calls come faster than it ticks, up to this many go by without a look at it.
const MOST_SKIPPED: u32 = 31;

struct Turn {
    can_suspend: bool,
    began: f64,
    last_look: f64,
    skipped: u32,
    stop: Option<Box<dyn FnOnce()>>,
}

thread_local! {
    /// None while the page's own code runs, as in a frame.
    static TURN: RefCell<Option<Turn>> = const { RefCell::new(None) };
    static CALLS_TO_SKIP: Cell<u32> = const { Cell::new(0) };
}

pub(super) fn take(can_suspend: bool, work: impl FnOnce()) {
    begin(can_suspend);
    work();
    TURN.set(None);
}

fn begin(can_suspend: bool) {
    let began = milliseconds();
    TURN.set(Some(Turn { can_suspend, began, last_look: began, skipped: 0, stop: None }));
    CALLS_TO_SKIP.set(0);
}

pub(crate) fn when_stalling(stop: Box<dyn FnOnce()>) {
    TURN.with_borrow_mut(|turn| turn.as_mut().map(|turn| turn.stop.replace(stop)));
}

#[inline]
pub(crate) fn yield_now() {
    match CALLS_TO_SKIP.get().checked_sub(1) {
        Some(left) => CALLS_TO_SKIP.set(left),
        None => look_at_clock(),
    }
}

#[cold]
fn look_at_clock() {
    let Some(mut turn) = TURN.take() else { return };
    let now = milliseconds();
    let is_quick = now - std::mem::replace(&mut turn.last_look, now) < 0.25;
    turn.skipped = if is_quick { (2 * turn.skipped + 1).min(MOST_SKIPPED) } else { 0 };
    CALLS_TO_SKIP.set(turn.skipped);
    let took = now - turn.began;
    let stop = turn.stop.take_if(|_| took > STALL_MILLISECONDS && !turn.can_suspend);
    TURN.set(Some(turn));
    if let Some(stop) = stop {
        stop();
    } else if took > TURN_MILLISECONDS {
        suspend();
    }
}

/// Lets the page and the other tasks have a turn, and says whether that was possible.
pub(super) fn suspend() -> bool {
    let can_suspend = TURN.with_borrow_mut(|turn| turn.take_if(|turn| turn.can_suspend)).is_some();
    if can_suspend {
        foreign::suspend();
        foreign::resume();
        begin(true);
    }
    can_suspend
}
