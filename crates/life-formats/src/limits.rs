//! The limits on what is read and written.

/// The largest pattern that is compressed, comes from a stream or is not UTF-8, before and after decompressing.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

/// The largest plain text file on disk. It leaves room for a world that was saved at its memory budget.
pub const MAX_TEXT_FILE_BYTES: u64 = 8 << 30;

/// The most memory that one file's cells may take, in bytes.
pub const MAX_PATTERN_MEMORY: usize = 1 << 30;

/// The most comment lines that are kept from one file.
pub const MAX_COMMENT_LINES: usize = 100_000;

/// The most agents in one list.
pub const MAX_LISTED_AGENTS: usize = 10_000_000;

/// The greatest width or height of an image, in pixels.
pub const MAX_IMAGE_SIDE: u32 = 16_384;

/// The greatest width or height of an object that is given an apgcode.
pub const MAX_APGCODE_SIDE: u64 = 1024;
