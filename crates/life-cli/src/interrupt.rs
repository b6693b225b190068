//! Ctrl+C, the closing of the terminal, and on Unix the polite `kill`, as a request to stop and save.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use life_sim::Interrupt;

/// A second request ends the process at once, unless it comes this soon: `timeout` sends each signal twice.
const GRACE: Duration = Duration::from_millis(500);

struct Request {
    exit_code: u8,
    time: Instant,
    /// Whether the work that it was for has stopped, so that the next request is for other work.
    is_answered: bool,
}

static REQUEST: Mutex<Option<Request>> = Mutex::new(None);

fn request() -> MutexGuard<'static, Option<Request>> {
    REQUEST.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on Ctrl+C raises the flag that this gives, and no longer ends the process.
pub(crate) fn on_ctrl_c() -> Interrupt {
    static INTERRUPT: OnceLock<Interrupt> = OnceLock::new();
    let install = || {
        let interrupt = Interrupt::new();
        let flag = interrupt.clone();
        listen(move |exit_code, may_insist| {
            let mut request = request();
            match &*request {
                Some(earlier) if !may_insist || earlier.time.elapsed() <= GRACE => return,
                Some(earlier) if !earlier.is_answered => std::process::exit(exit_code.into()),
                _ => *request = Some(Request { exit_code, time: Instant::now(), is_answered: false }),
            }
            flag.raise();
        });
        interrupt
    };
    INTERRUPT.get_or_init(install).clone()
}

/// Lowers the flag for work that must still be done after a request. The next request raises it again.
pub(crate) fn carry_on() {
    if let Some(request) = &mut *request() {
        request.is_answered = true;
        on_ctrl_c().clear();
    }
}

/// Whether the user has asked to stop. Unlike the flag, this is never cleared.
pub(crate) fn requested() -> bool {
    request().is_some()
}

/// 128 plus the signal's number, as shells report it, if one came.
pub(crate) fn exit_code() -> Option<u8> {
    request().as_ref().map(|request| request.exit_code)
}

/// `handler` is given the exit code, and whether the signal can count as a second request. A hang-up cannot, since
/// closing a terminal must not cut a save short.
#[cfg(unix)]
fn listen(handler: impl Fn(u8, bool) + Send + 'static) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // `nohup` ignores hang-ups. SIGXFSZ is caught so that a save past `ulimit -f` fails with a message.
    let hang_up = Some(SIGHUP).filter(|&signal| !is_ignored(signal));
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ].into_iter().chain(hang_up))
    {
        let forward = move || {
            let requests = signals.forever().filter(|&signal| signal != SIGXFSZ);
            requests.for_each(|signal| handler(128 + signal as u8, signal != SIGHUP));
        };
        let _ = std::thread::Builder::new().name("life-signals".into()).stack_size(64 << 10).spawn(forward);
    }
}

#[cfg(unix)]
#[allow(unsafe_code, reason = "only the C library can say how a signal is handled")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(windows)]
#[allow(unsafe_code, reason = "only Windows can say that its console was interrupted or closed")]
fn listen(handler: impl Fn(u8, bool) + Send + Sync + 'static) {
    use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
    use windows_sys::core::BOOL;

    static HANDLER: OnceLock<Box<dyn Fn(u8, bool) + Send + Sync>> = OnceLock::new();

    /// Windows calls this on a new thread.
    extern "system" fn on_event(event: u32) -> BOOL {
        let handler = HANDLER.wait();
        if matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT) {
            handler(130, true);
            return true.into();
        }
        handler(129, false);
        // The console is closing. The process would end as soon as this returned, and otherwise has five seconds.
        loop {
            std::thread::park();
        }
    }

    HANDLER.get_or_init(|| Box::new(handler));
    // SAFETY: `on_event` has the signature of a handler, and may run on any thread.
    unsafe { SetConsoleCtrlHandler(Some(on_event), true.into()) };
}
