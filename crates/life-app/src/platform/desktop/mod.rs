//! A window on Linux, Windows or macOS.

mod chrome;
mod clipboard;
mod display;
mod idle;
mod input;
mod logo;
/// Each system has a `Window` and `Devices`, for what miniquad cannot do or does not tell.
#[cfg_attr(target_os = "linux", path = "x11/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
#[allow(unsafe_code)]
mod native;

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use egui::Event;
use macroquad::miniquad::{self, window};

use self::chrome::Chrome;
use self::clipboard::Clipboard;
use self::idle::Alarm;
use self::input::Input;
use super::{Bridge, System};
use crate::WindowError;

/// Displays without vertical sync would otherwise be drawn as fast as a core allows.
const SHORTEST_FRAME: Duration = Duration::from_millis(15);

/// When this variable is set, each frame's times go to standard error.
const TRACE_VARIABLE: &str = "LIFE_TRACE_FRAMES";

/// Opens a window and calls what `start` gives for every pass of egui, until that sends
/// [`egui::ViewportCommand::Close`].
pub(crate) fn run<Show: FnMut(&mut egui::Ui)>(
    [width, height]: [u32; 2],
    start: impl AsyncFnOnce(&egui::Context) -> Show + 'static,
) -> Result<(), WindowError> {
    let conf = miniquad::conf::Conf {
        window_title: "life".to_owned(),
        window_width: width as i32,
        window_height: height as i32,
        high_dpi: true,
        icon: Some(logo::icon()),
        platform: miniquad::conf::Platform { linux_wm_class: "life", ..Default::default() },
        ..Default::default()
    };
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    keep_freed_memory();
    // A panic is the only way in which miniquad reports that it cannot open a window.
    let opened = Arc::new(AtomicBool::new(false));
    hush_panics_until(Arc::clone(&opened));
    let opening = Arc::clone(&opened);
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        macroquad::Window::from_config(conf, async move {
            opening.store(true, Ordering::Relaxed);
            frames([width, height], start).await;
        });
    }));
    match (outcome, opened.swap(true, Ordering::Relaxed)) {
        (Ok(()), _) => Ok(()),
        (Err(panic), true) => panic::resume_unwind(panic),
        (Err(panic), false) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(WindowError::from_panic(text.unwrap_or_default()))
        }
    }
}

/// Each frame takes and frees a few megabytes. Left to itself, glibc hands them back to the system every time, and
/// faulting them in again takes a third of the frame.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn keep_freed_memory() {
    for (threshold, bytes) in [(libc::M_TRIM_THRESHOLD, 32 << 20), (libc::M_MMAP_THRESHOLD, 16 << 20)] {
        // SAFETY: this only sets a number, under the allocator's lock.
        unsafe { libc::mallopt(threshold, bytes) };
    }
}

fn hush_panics_until(opened: Arc<AtomicBool>) {
    let (report, window_thread) = (panic::take_hook(), std::thread::current().id());
    panic::set_hook(Box::new(move |panic| {
        if opened.load(Ordering::Relaxed) || std::thread::current().id() != window_thread {
            report(panic);
        }
    }));
}

async fn frames<Show: FnMut(&mut egui::Ui)>(size: [u32; 2], start: impl AsyncFnOnce(&egui::Context) -> Show) {
    macroquad::input::prevent_quit();
    let mut bridge = Bridge::new();
    let mut desktop = Desktop::new(&bridge.ctx);
    desktop.chrome.fit(size);
    let mut show = start(&bridge.ctx).await;
    while desktop.frame(&mut bridge, &mut show) {
        macroquad::window::next_frame().await;
    }
}

struct Desktop {
    input: Input,
    clipboard: Clipboard,
    chrome: Chrome,
    alarm: Alarm,
    /// In physical pixels.
    size: (f32, f32),
    opened: Instant,
    last_frame: Instant,
    trace: bool,
}

impl Desktop {
    fn new(ctx: &egui::Context) -> Self {
        Self {
            input: Input::new(),
            clipboard: Clipboard::new(ctx.clone()),
            chrome: Chrome::new(),
            alarm: Alarm::new(ctx),
            size: (0.0, 0.0),
            opened: Instant::now(),
            last_frame: Instant::now(),
            trace: std::env::var_os(TRACE_VARIABLE).is_some(),
        }
    }

    /// Draws one frame when there is a reason to, and says whether the window stays open.
    fn frame(&mut self, bridge: &mut Bridge, show: &mut impl FnMut(&mut egui::Ui)) -> bool {
        self.clipboard.follow_keys();
        self.input.collect(bridge.ctx.pixels_per_point());
        let closing = macroquad::input::is_quit_requested();
        let resized = std::mem::replace(&mut self.size, window::screen_size()) != self.size;
        if resized {
            self.chrome.resized();
        } else if !self.has_input() && !closing {
            self.alarm.wait();
        }
        std::thread::sleep(SHORTEST_FRAME.saturating_sub(self.last_frame.elapsed()));
        self.last_frame = Instant::now();
        self.alarm.reset();

        let frame = bridge.build(self, self.opened.elapsed(), closing, show);
        let built = self.last_frame.elapsed();
        let stays_open = bridge.present(self, frame);
        if self.trace {
            let [built, painted] = [built, self.last_frame.elapsed() - built].map(|time| time.as_secs_f64() * 1e3);
            eprintln!("frame: build {built:.2} ms, paint {painted:.2} ms");
        }
        stays_open
    }
}

impl System for Desktop {
    fn next_batch(&mut self) -> Vec<Event> {
        self.input.next_batch(&self.clipboard)
    }

    fn has_input(&self) -> bool {
        !self.input.is_empty()
    }

    fn scale(&self) -> f32 {
        window::dpi_scale()
    }

    fn copy(&mut self, text: String) {
        self.clipboard.write(text);
    }

    fn request_paste(&mut self) {
        self.input.request_paste();
    }

    fn set_title(&mut self, title: &str) {
        self.chrome.set_title(title);
    }

    fn is_full_screen(&self) -> bool {
        self.chrome.is_full_screen
    }

    fn set_full_screen(&mut self, is_full: bool) {
        self.chrome.set_full_screen(is_full);
    }
}
