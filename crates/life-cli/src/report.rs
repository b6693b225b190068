//! Messages on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use crossterm::style::{Color, Stylize};

/// Whether the user lets programs use colour.
pub(crate) fn color_allowed() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) && !terminal_is_dumb()
}

/// Whether the terminal says that it knows no escape codes.
pub(crate) fn terminal_is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

/// Prints a line. With nowhere to report to, the work still goes on.
pub(crate) fn say(message: impl Display) {
    let mut text = format!("{message}\n");
    if io::stderr().is_terminal() && color_allowed() {
        for (label, color) in [("error:", Color::Red), ("warning:", Color::Yellow)] {
            if let Some(rest) = text.strip_prefix(label) {
                text = format!("{}{rest}", label.with(color).bold());
            }
        }
    }
    let _ = io::stderr().write_all(text.as_bytes());
}

pub(crate) fn say_all(messages: impl IntoIterator<Item = impl Display>) {
    messages.into_iter().for_each(say);
}

/// Users' text, fit for one line of a terminal.
pub(crate) fn one_line(text: impl Display) -> String {
    life_sim::source::one_line(&text.to_string())
}
