//! Taking the terminal over, and giving it back whatever happens.

use std::io::{self, Write};
use std::sync::Mutex;
use std::{panic, thread};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::style::{Attribute, Print, SetAttribute};
use crossterm::terminal::{
    self, BeginSynchronizedUpdate, DisableLineWrap, EnableLineWrap, EndSynchronizedUpdate, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{execute, queue};

use crate::report;

/// While the screen is ours, what other threads said as they panicked. Printed at once it would be wiped.
static HELD_BACK: Mutex<Option<Vec<String>>> = Mutex::new(None);

/// Columns and lines.
pub(super) fn size() -> (u16, u16) {
    terminal::size().ok().filter(|&(columns, lines)| columns > 0 && lines > 0).unwrap_or(super::DEFAULT_SIZE)
}

pub(super) struct Screen {
    shown: Vec<String>,
}

impl Screen {
    pub(super) fn take_over() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let screen = Self { shown: Vec::new() };
        with_held_back(|held| *held = Some(Vec::new()));
        let (owner, print_panic) = (thread::current().id(), panic::take_hook());
        panic::set_hook(Box::new(move |info| {
            if thread::current().id() == owner {
                restore();
            }
            if with_held_back(|held| held.as_mut().map(|held| held.push(info.to_string()))).is_none() {
                print_panic(info);
            }
        }));
        execute!(io::stdout(), EnterAlternateScreen, Hide, DisableLineWrap)?;
        Ok(screen)
    }

    /// Shows lines that each fill the width. Only those that changed are sent, in one write, and nothing is
    /// erased first, so nothing flickers.
    pub(super) fn show(&mut self, lines: Vec<String>) -> io::Result<()> {
        if lines == self.shown {
            return Ok(());
        }
        let mut bytes = Vec::new();
        queue!(bytes, BeginSynchronizedUpdate)?;
        for (row, line) in lines.iter().enumerate().filter(|&(row, line)| self.shown.get(row) != Some(line)) {
            queue!(bytes, MoveTo(0, row as u16), Print(line), SetAttribute(Attribute::Reset))?;
        }
        queue!(bytes, EndSynchronizedUpdate)?;
        self.shown = lines;
        io::stdout().write_all(&bytes)?;
        io::stdout().flush()
    }

    /// Makes the next [`show`](Self::show) send every line.
    pub(super) fn forget(&mut self) {
        self.shown.clear();
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

fn with_held_back<T>(change: impl FnOnce(&mut Option<Vec<String>>) -> T) -> T {
    change(&mut HELD_BACK.lock().unwrap_or_else(std::sync::PoisonError::into_inner))
}

fn restore() {
    let Some(panics) = with_held_back(Option::take) else { return };
    let _ = execute!(io::stdout(), SetAttribute(Attribute::Reset), EnableLineWrap, Show, LeaveAlternateScreen);
    let _ = terminal::disable_raw_mode();
    report::say_all(panics);
}

/// Runs itself again on a terminal of its own, to panic there.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs script, from util-linux"]
fn a_panic_restores_the_terminal_before_its_message() {
    if std::env::var_os("LIFE_TEST_BINARY").is_some() {
        let _screen = Screen::take_over().unwrap();
        panic!("on purpose");
    }
    let test = "\"$LIFE_TEST_BINARY\" --ignored --nocapture a_panic_restores";
    let commands = format!("before=$(stty -g); {test}; [ \"$(stty -g)\" = \"$before\" ] && echo modes restored");
    let mut script = std::process::Command::new("script");
    script.args(["-qc", &commands, "/dev/null"]).env("SHELL", "/bin/sh");
    let output = script.env("LIFE_TEST_BINARY", std::env::current_exe().unwrap()).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    let places =
        ["\x1b[?1049h", "\x1b[?25h", "\x1b[?1049l", "on purpose", "modes restored"].map(|mark| text.find(mark));
    assert!(places[0].is_some() && places.is_sorted(), "{text:?}");
}
