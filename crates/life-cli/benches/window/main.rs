//! Times the window under Xvfb: `cargo bench -p life-cli --bench window -- [PATTERN...]`.
//!
//! Needs Linux, Xvfb and xdotool. Give each pattern by its absolute path.

#[cfg(target_os = "linux")]
#[allow(dead_code, reason = "shared with the window tests")]
#[path = "../../tests/window/desktop.rs"]
mod desktop;
#[cfg(target_os = "linux")]
mod measure;
#[cfg(target_os = "linux")]
#[allow(dead_code, reason = "shared with the window tests")]
#[path = "../../tests/window/screen.rs"]
mod screen;
#[cfg(target_os = "linux")]
#[path = "../../tests/window/system.rs"]
mod system;

fn main() {
    #[cfg(target_os = "linux")]
    if std::env::args().any(|argument| argument == "--bench") {
        measure::everything(std::env::args().skip(1).filter(|argument| !argument.starts_with("--")));
    }
}
