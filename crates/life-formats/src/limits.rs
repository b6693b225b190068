//! The limits on what is read and written.

/// The largest pattern file, both as stored and once decompressed.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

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
