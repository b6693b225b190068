//! Text files as people save them, and diagnostics that point into them.
//!
//! A [`Source`] is parsed as RON or JSON according to its content. A [`Place`] names a value in it
//! by its path, so that an error of meaning can be marked as exactly as an error of syntax.
//!
//! ```
//! use life_source::Source;
//!
//! #[derive(serde::Deserialize)]
//! struct Herd {
//!     animals: Vec<String>,
//! }
//!
//! let source = Source::from_bytes("herd.ron", b"(\r\n  animals: [\"sheep\", \"wlof\"],\r\n)");
//! let herd: Herd = source.parse()?;
//! let place = source.root().field("animals").index(1);
//! let error = place.error("unknown animal").suggest(&herd.animals[1], ["sheep", "wolf"]);
//! assert_eq!((error.line(), error.column()), (Some(2), Some(22)));
//! assert_eq!(error.help(), Some("did you mean `wolf`?"));
//! # Ok::<(), life_source::Diagnostic>(())
//! ```

mod atomic;
mod color;
mod count;
mod diagnostic;
mod formula;
mod gradient;
mod lexeme;
mod links;
mod literal;
mod number;
mod outline;
mod parse;
mod place;
mod skim;
mod source;
mod stream;
mod text;
mod token;
mod watch;

pub use self::color::Color;
pub use atomic::{AtomicFile, WriteError, write_atomically};
pub use count::parse_count;
pub use diagnostic::{Diagnostic, Severity};
pub use formula::Formula;
pub use gradient::{ColorScale, Gradient};
pub use lexeme::{Lexeme, lexemes};
pub use links::resolve_path;
pub use number::{number_text, round_up, rounded_text};
pub use parse::{MAX_NESTING, Syntax};
pub use place::{OwnedPlace, Place};
pub use skim::Skimmer;
pub use source::{MAX_SOURCE_BYTES, Source};
pub use stream::TextStream;
pub use text::{closest, decode, one_line, terminal_safe};
pub use watch::{Change, Watcher};
