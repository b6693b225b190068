//! The progress bar.

use std::io::{self, IsTerminal};
use std::ops::Range;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use life_sim::Interrupt;

use crate::report;

/// Work shorter than this shows no bar.
const DELAY: Duration = Duration::from_millis(500);

const TICK: Duration = Duration::from_millis(100);

fn is_visible() -> bool {
    io::stderr().is_terminal() && !report::terminal_is_dumb()
}

/// A bar on standard error that counts `total` of `unit`, and is erased when dropped. Hidden unless on a terminal.
pub(crate) fn bar(total: u64, unit: &str) -> ProgressBar {
    if !is_visible() {
        return ProgressBar::hidden();
    }
    let template = format!("{{wide_bar}} {{human_pos}} of {{human_len}} {unit}, {{eta}} left {{msg}}");
    let style = ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Does `work`, which steps through `generations` with `interrupt`, and shows a bar if it takes long.
pub(crate) fn following<T>(interrupt: &Interrupt, generations: Range<u64>, work: impl FnOnce() -> T) -> T {
    if !is_visible() {
        return work();
    }
    let (working, finished) = mpsc::channel::<()>();
    let show = move || {
        let goes_on = |time| finished.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
        if goes_on(DELAY) {
            let bar = bar(generations.end - generations.start, "generations");
            while goes_on(TICK) {
                bar.set_position(interrupt.reached().saturating_sub(generations.start));
            }
        }
    };
    thread::scope(|scope| {
        let _working = working;
        // With no thread there is no bar, which is no reason to stop.
        let _ = thread::Builder::new().name("life-progress".into()).spawn_scoped(scope, show);
        work()
    })
}
