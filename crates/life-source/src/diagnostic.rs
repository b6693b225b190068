//! Errors and warnings that say where, why and what to do.

use std::fmt;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::{closest, terminal_safe};

/// Characters of a long line that are shown on each side of the start of the mark.
const CONTEXT: usize = 100;
/// Messages quote the user's text, which can be of any length.
const MAX_MESSAGE_CHARS: usize = 1000;
const MAX_CHOICES_LISTED: usize = 16;

/// Whether a [`Diagnostic`] stops the file from being used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The file cannot be used.
    Error,
    /// The file works, but probably not as meant.
    Warning,
}

/// A message about a file. All of its text is safe to print on a terminal.
///
/// It displays as rustc's messages do, with no final line feed:
///
/// ```text
/// error: unknown state `fier`
///  --> rules/forest.ron:7:25
///   |
/// 7 |       (when: Count(of: ["fier"], is: "1-8"), to: "fire"),
///   |                         ^^^^^^
///   = help: did you mean `fire`?
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    severity: Severity,
    message: String,
    help: Option<String>,
    file: Option<String>,
    mark: Option<Mark>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Mark {
    line: usize,
    column: usize,
    /// The line's text before, under and after the mark.
    parts: [String; 3],
}

impl Diagnostic {
    /// An error with no place yet.
    pub fn error(message: impl Into<String>) -> Self {
        let message = presentable(&message.into());
        Self(Box::new(Details { severity: Severity::Error, message, help: None, file: None, mark: None }))
    }

    /// A warning with no place yet.
    pub fn warning(message: impl Into<String>) -> Self {
        Self::error(message).into_warning()
    }

    /// The same, as a warning.
    #[must_use]
    pub fn into_warning(mut self) -> Self {
        self.0.severity = Severity::Warning;
        self
    }

    /// Names the file.
    #[must_use]
    pub fn in_file(mut self, name: impl AsRef<str>) -> Self {
        self.0.file = Some(presentable(name.as_ref()).replace('\n', " "));
        self
    }

    /// Marks bytes of the file's `text`, as far as the end of their first line.
    #[must_use]
    pub fn marking(mut self, text: &str, span: Range<usize>) -> Self {
        let (before, rest) = text.split_at(text.floor_char_boundary(span.start));
        let line = 1 + before.bytes().filter(|&byte| byte == b'\n').count();
        let before = before.rsplit('\n').next().unwrap_or_default();
        let rest = rest.split('\n').next().unwrap_or_default();
        let column = 1 + before.chars().count();
        let before = match before.char_indices().nth_back(CONTEXT) {
            Some((cut, _)) => format!("...{}", &before[cut..]),
            None => before.to_owned(),
        };
        let rest = shortened(rest, CONTEXT);
        let (marked, after) = rest.split_at(rest.ceil_char_boundary(span.len()));
        let parts = [&before, marked, after].map(|part| terminal_safe(part).replace('\t', "    "));
        self.0.mark = Some(Mark { line, column, parts });
        self
    }

    /// Moves the mark, if the text that was marked starts at this line and column of its file.
    #[must_use]
    pub fn counted_from(mut self, (line, column): (usize, usize)) -> Self {
        if let Some(mark) = &mut self.0.mark {
            if mark.line == 1 && column > 1 {
                mark.column += column - 1;
                mark.parts[0] = format!("...{}", mark.parts[0].trim_start_matches("..."));
            }
            mark.line += line.saturating_sub(1);
        }
        self
    }

    /// Says what to do.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(presentable(&help.into()));
        self
    }

    /// Helps with "did you mean" if `word` is near one of the choices, and otherwise lists them.
    #[must_use]
    pub fn suggest<S: AsRef<str>>(self, word: &str, choices: impl IntoIterator<Item = S>) -> Self {
        let choices: Vec<S> = choices.into_iter().collect();
        if let Some(near) = closest(word, &choices) {
            return self.with_help(format!("did you mean `{}`?", near.as_ref()));
        }
        let listed: Vec<_> =
            choices.iter().take(MAX_CHOICES_LISTED).map(|choice| format!("`{}`", choice.as_ref())).collect();
        match choices.len() {
            0 => self,
            1 => self.with_help(format!("the only choice is {}", listed[0])),
            2..=MAX_CHOICES_LISTED => self.with_help(format!("the choices are {}", listed.join(", "))),
            _ => self.with_help(format!("the choices include {}", listed.join(", "))),
        }
    }

    /// Error or warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The file's name.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.mark.as_ref().map(|mark| mark.line)
    }

    /// The column, counted in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.mark.as_ref().map(|mark| mark.column)
    }

    /// The source line before, under and after the mark. A long line is cut short.
    pub fn marked_line(&self) -> Option<[&str; 3]> {
        self.0.mark.as_ref().map(|mark| mark.parts.each_ref().map(String::as_str))
    }

    /// `file:line:column: cause`, for a status bar or a table.
    pub fn summary(&self) -> String {
        let cause = self.message().lines().next().unwrap_or_default();
        self.origin().map_or_else(|| cause.to_owned(), |origin| format!("{origin}: {cause}"))
    }

    fn origin(&self) -> Option<String> {
        match (self.file(), &self.0.mark) {
            (file, Some(mark)) => Some(format!("{}:{}:{}", file.unwrap_or("text"), mark.line, mark.column)),
            (file, None) => file.map(str::to_owned),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = match self.severity() {
            Severity::Error => "error",
            Severity::Warning => "warning",
        };
        write!(f, "{label}: {}", self.message())?;
        let gutter = " ".repeat(self.line().unwrap_or(1).to_string().len());
        if let Some(origin) = self.origin() {
            write!(f, "\n{gutter}--> {origin}")?;
        }
        if let Some(Mark { line, parts: [before, marked, after], .. }) = &self.0.mark {
            let (indent, carets) = (" ".repeat(before.width()), "^".repeat(marked.width().max(1)));
            write!(f, "\n{gutter} |\n{line} | {before}{marked}{after}\n{gutter} | {indent}{carets}")?;
        }
        match self.help() {
            Some(help) => write!(f, "\n{gutter} = help: {}", help.replace('\n', &format!("\n{gutter}         "))),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Diagnostic {}

fn presentable(text: &str) -> String {
    terminal_safe(&shortened(text, MAX_MESSAGE_CHARS)).into_owned()
}

fn shortened(text: &str, chars: usize) -> String {
    text.char_indices().nth(chars).map_or_else(|| text.to_owned(), |(cut, _)| format!("{}...", &text[..cut]))
}
