//! A file's bytes, held to the size limit and compressed or not.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::{GzEncoder, MultiGzDecoder};
use life_source::Diagnostic;

use crate::{MAX_FILE_BYTES, MAX_TEXT_FILE_BYTES};

/// How much of a very large file is looked at before the rest is read.
const HEAD_BYTES: u64 = 4096;

/// The bytes of a file, decompressed if they are gzip. At most [`MAX_FILE_BYTES`], or [`MAX_TEXT_FILE_BYTES`]
/// of plain text.
pub fn load_file(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let name = path.display().to_string();
    let failure = |error| unreadable(&name, &error);
    let mut file = File::open(path).map_err(failure)?;
    let length = file.metadata().map_or(0, |metadata| metadata.len());
    if length <= MAX_FILE_BYTES {
        return load(&name, file);
    }
    let mut bytes = Vec::new();
    file.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes).map_err(failure)?;
    let is_text = !bytes.contains(&0) && str::from_utf8(&bytes).err().is_none_or(|error| error.error_len().is_none());
    let limit = if is_text { MAX_TEXT_FILE_BYTES } else { MAX_FILE_BYTES };
    if length > limit {
        return Err(too_large(&name, "is", limit));
    }
    file.read_to_end(&mut bytes).map_err(failure)?;
    Ok(bytes)
}

/// Everything that a stream holds, decompressed if it is gzip. At most [`MAX_FILE_BYTES`].
pub fn load(name: &str, stream: impl Read) -> Result<Vec<u8>, Diagnostic> {
    let bytes = read_up_to(stream, MAX_FILE_BYTES).map_err(|error| unreadable(name, &error))?;
    let bytes = bytes.ok_or_else(|| too_large(name, "is", MAX_FILE_BYTES))?;
    Ok(match decompress(name, &bytes, MAX_FILE_BYTES)? {
        Cow::Owned(plain) => plain,
        Cow::Borrowed(_) => bytes,
    })
}

/// The bytes to store at a path: compressed if its name ends in `.gz`.
pub fn compress_for(path: &Path, bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
        return Ok(bytes);
    }
    let mut compressed = Vec::new();
    GzEncoder::new(bytes.as_slice(), Compression::default()).read_to_end(&mut compressed)?;
    Ok(compressed)
}

pub(crate) fn decompress<'a>(name: &str, bytes: &'a [u8], limit: u64) -> Result<Cow<'a, [u8]>, Diagnostic> {
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(bytes.into());
    }
    match read_up_to(MultiGzDecoder::new(bytes), limit) {
        Ok(Some(plain)) => Ok(plain.into()),
        Ok(None) => Err(too_large(name, "decompresses to", limit).with_help("a plain file may be larger: use gunzip")),
        Err(error) if error.kind() == io::ErrorKind::OutOfMemory => Err(unreadable(name, &error)),
        Err(error) => Err(Diagnostic::error(format!("the compressed data is damaged or cut short: {error}"))
            .in_file(name)
            .with_help("download or copy the file again")),
    }
}

fn read_up_to(mut stream: impl Read, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    stream.by_ref().take(limit).read_to_end(&mut bytes)?;
    // Probing apart keeps a full buffer from doubling for the sake of one byte.
    let more = bytes.len() as u64 == limit && stream.read(&mut [0])? > 0;
    Ok((!more).then_some(bytes))
}

fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot read the file: {error}")).in_file(name)
}

fn too_large(name: &str, verb: &str, limit: u64) -> Diagnostic {
    Diagnostic::error(format!("the file {verb} more than the limit of {} MiB", limit >> 20)).in_file(name)
}
