//! Long work that lets other Python threads run, and still answers Ctrl+C.
//!
//! Python runs a signal's handler only when its main thread asks. So the work asks, now and then, from within its
//! looks at an [`Interrupt`]. That needs no other thread, and wastes no work unless a handler raises.

use std::cell::Cell;
use std::time::{Duration, Instant};

use life_sim::{Diagnostic, Interrupt};
use pyo3::prelude::*;

use crate::errors::exception;

/// Asking takes the GIL, for which a busy thread may keep us waiting 5 ms.
const ASK_EVERY: Duration = Duration::from_millis(50);
/// A look can come sooner than the clock is read. While they come in quick succession, only one in so many reads it.
const STRIDE: u32 = 16;
const QUICK: Duration = Duration::from_micros(100);

#[derive(Clone, Copy)]
struct Watch {
    asked: Instant,
    looked: Instant,
    looks_to_skip: u32,
}

thread_local! {
    /// `None` on the threads that only help with a generation, and once a handler has raised.
    static WATCH: Cell<Option<Watch>> = const { Cell::new(None) };
    static RAISED: Cell<Option<PyErr>> = const { Cell::new(None) };
}

/// Does `work` without the GIL. What a signal's handler raises interrupts it, and takes the place of its result.
pub(crate) fn detached<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Interrupt) -> Result<T, Diagnostic> + Send,
) -> PyResult<T> {
    let now = Instant::now();
    // A handler may itself step another simulation.
    let outer = WATCH.replace(Some(Watch { asked: now, looked: now, looks_to_skip: 0 }));
    let outcome = py.detach(|| work(&Interrupt::asking(has_handler_raised)));
    WATCH.set(outer);
    RAISED.take().map_or_else(|| outcome.map_err(|error| exception(py, &error)), Err)
}

fn has_handler_raised() -> bool {
    let Some(mut watch) = WATCH.get() else { return false };
    if watch.looks_to_skip > 0 {
        WATCH.set(Some(Watch { looks_to_skip: watch.looks_to_skip - 1, ..watch }));
        return false;
    }
    let now = Instant::now();
    watch.looks_to_skip = if now - watch.looked < QUICK { STRIDE - 1 } else { 0 };
    watch.looked = now;
    if now - watch.asked >= ASK_EVERY {
        if let Some(Err(raised)) = Python::try_attach(|py| py.check_signals()) {
            WATCH.set(None);
            RAISED.set(Some(raised));
            return true;
        }
        watch.asked = Instant::now();
    }
    WATCH.set(Some(watch));
    false
}
