//! Ctrl+C, and on Unix the polite `kill`, as a request to stop and save.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use life_sim::Interrupt;

/// A second request ends the process at once, unless it comes this soon: `timeout` sends each signal twice.
const GRACE: Duration = Duration::from_millis(500);

/// The exit code that the first request calls for, and its time.
static REQUEST: OnceLock<(u8, Instant)> = OnceLock::new();

/// From now on Ctrl+C raises the flag that this gives, and no longer ends the process.
pub(crate) fn on_ctrl_c() -> Interrupt {
    static INTERRUPT: OnceLock<Interrupt> = OnceLock::new();
    let install = || {
        let interrupt = Interrupt::new();
        let flag = interrupt.clone();
        listen(move |code| {
            if REQUEST.get_or_init(|| (code, Instant::now())).1.elapsed() > GRACE {
                std::process::exit(code.into());
            }
            flag.raise();
        });
        interrupt
    };
    INTERRUPT.get_or_init(install).clone()
}

/// Whether the user has asked to stop. Unlike the flag, this is never cleared.
pub(crate) fn requested() -> bool {
    REQUEST.get().is_some()
}

/// 128 plus the signal's number, as shells report it, if one came.
pub(crate) fn exit_code() -> Option<u8> {
    REQUEST.get().map(|&(code, _)| code)
}

/// SIGHUP is left alone, so that `nohup` works. SIGXFSZ is caught so that a save past `ulimit -f` fails with a message.
#[cfg(unix)]
fn listen(handler: impl Fn(u8) + Send + 'static) {
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

    if let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ]) {
        let forward = move || {
            signals.forever().filter(|&signal| signal != SIGXFSZ).for_each(|signal| handler(128 + signal as u8))
        };
        let _ = std::thread::Builder::new().name("life-signals".into()).stack_size(64 << 10).spawn(forward);
    }
}

#[cfg(not(unix))]
fn listen(handler: impl Fn(u8) + Send + 'static) {
    let _ = ctrlc::set_handler(move || handler(130));
}
