//! A browser, where tasks take turns on the page's one thread.

#[allow(unsafe_code, reason = "this is the interface to JavaScript")]
mod foreign;
mod tasks;
mod turns;

use std::time::Duration;

pub(crate) use foreign::call;
pub(crate) use tasks::{Task, Waker};
pub(crate) use turns::{when_stalling, yield_now};

pub(crate) fn now() -> Duration {
    Duration::from_secs_f64(foreign::milliseconds() / 1e3)
}

pub(crate) fn random() -> u64 {
    call("random", "", &[]).and_then(|bytes| bytes.try_into().ok()).map_or(0, u64::from_le_bytes)
}
