//! Pattern files and images, to and from cells.
//!
//! [`read`] recognises a file by its content. A rule is carried as text and never interpreted.
//!
//! ```
//! use life_formats::{Format, read, write};
//!
//! let file = read("glider.rle", b"#N Glider\r\nx = 3, y = 3, rule = B3/S23\r\nbo$2bo$3o!")?;
//! assert_eq!(file.pattern.population(), 5);
//!
//! let written = write(Format::Plaintext, &file.pattern, &file.metadata)?;
//! assert_eq!(written.bytes, b"!Name: Glider\n.O.\n..O\nOOO\n");
//! assert!(written.left_out.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agents;
mod animation;
mod apgcode;
mod archive;
mod bitmap;
mod board;
mod canvas;
mod dblife;
mod embedded;
mod encoder;
mod excerpt;
mod field;
mod file;
mod format;
mod gzip;
mod image;
mod input;
mod lif;
mod limits;
mod macrocell;
mod mcell;
mod metadata;
mod npy;
mod palette;
mod plaintext;
mod recognise;
mod rle;
mod stream;
mod table;
mod world;
mod write;

pub use agents::AgentList;
pub use animation::GifWriter;
pub use apgcode::{apgcode, apgcode_among};
pub use embedded::EmbeddedRule;
pub use encoder::Encoder;
pub use excerpt::{holds_excerpt, read_rule_first};
pub use field::{Grid, read_field, write_field};
pub use file::{Opened, PatternFile, open, open_any, read, read_from, read_within};
pub use format::Format;
pub use gzip::{compress_for, decompressing, load, load_file, open_file, write_for};
pub use image::{Framing, Image, ImageError};
pub use limits::{
    MAX_APGCODE_SIDE, MAX_ARCHIVE_FILES, MAX_COMMENT_LINES, MAX_EMBEDDED_RULES, MAX_FIELD_CELLS, MAX_FILE_BYTES,
    MAX_IMAGE_SIDE, MAX_LISTED_AGENTS, MAX_PATTERN_MEMORY, MAX_TEXT_FILE_BYTES, memory_for_files,
};
pub use metadata::Metadata;
pub use npy::{NPY_SIGNATURE, NpyType, write_npy_header};
pub use palette::Palette;
pub use table::{AgentRow, AgentTable};
pub use write::{LeftOut, WriteError, Written, clipboard_text, to_text, write};
