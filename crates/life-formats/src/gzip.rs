//! A file's bytes, held to the size limit and compressed or not.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use life_source::Diagnostic;

use crate::{MAX_FILE_BYTES, MAX_TEXT_FILE_BYTES};

/// How much of a very large file is looked at before the rest is read.
const HEAD_BYTES: u64 = 4096;
const SIGNATURE: [u8; 2] = [0x1f, 0x8b];

/// The bytes of a file, decompressed if they are gzip. At most [`MAX_FILE_BYTES`], or [`MAX_TEXT_FILE_BYTES`]
/// of plain text.
pub fn load_file(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let name = path.display().to_string();
    let failure = |error| unreadable(&name, error);
    let mut file = File::open(path).map_err(failure)?;
    let length = file.metadata().map_or(0, |metadata| metadata.len());
    if length <= MAX_FILE_BYTES {
        return load(&name, file);
    }
    let mut bytes = Vec::new();
    Read::by_ref(&mut file).take(HEAD_BYTES).read_to_end(&mut bytes).map_err(failure)?;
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
    read_all(name, plain(name, stream, MAX_FILE_BYTES, MAX_FILE_BYTES)?)
}

/// The bytes of a stream as they come, decompressed if it is gzip. The caller limits how many it reads.
pub fn decompressing<'a, R: Read + 'a>(name: &str, stream: R) -> Result<impl Read + use<'a, R>, Diagnostic> {
    plain(name, stream, u64::MAX, u64::MAX)
}

/// Like [`decompressing`], for a file.
pub fn open_file(path: &Path) -> Result<impl Read + use<>, Diagnostic> {
    let name = path.display().to_string();
    decompressing(&name, File::open(path).map_err(|error| unreadable(&name, error))?)
}

/// The bytes to store at a path: compressed if its name ends in `.gz`.
pub fn compress_for(path: &Path, bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    if !is_compressed(path) {
        return Ok(bytes);
    }
    let mut compressed = Vec::new();
    write_for(path, &mut compressed, |out| out.write_all(&bytes)).map(|()| compressed)
}

/// Passes on to `out` what `write` writes, as it is to be stored at a path: compressed if its name ends in `.gz`.
pub fn write_for(
    path: &Path,
    mut out: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if !is_compressed(path) {
        return write(&mut out);
    }
    let mut encoder = GzEncoder::new(out, Compression::default());
    write(&mut encoder)?;
    encoder.try_finish()
}

fn is_compressed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

pub(crate) fn decompress<'a>(name: &str, bytes: &'a [u8], limit: u64) -> Result<Cow<'a, [u8]>, Diagnostic> {
    if !bytes.starts_with(&SIGNATURE) {
        return Ok(bytes.into());
    }
    read_all(name, plain(name, bytes, u64::MAX, limit)?).map(Cow::Owned)
}

/// A stream of at most `limit` bytes; or, if it is gzip, what it decompresses to, up to `decompressed_limit`.
/// Errors in reading it hold a [`Diagnostic`].
pub(crate) fn plain<'a>(
    name: &str,
    stream: impl Read + 'a,
    limit: u64,
    decompressed_limit: u64,
) -> Result<Box<dyn Read + 'a>, Diagnostic> {
    let stream = peeked(name, Limited { name: name.to_owned(), stream, read: 0, limit, is_gzip: false })?;
    if !stream.get_ref().0.get_ref().starts_with(&SIGNATURE) {
        return Ok(Box::new(stream));
    }
    let stream = MultiGzDecoder::new(BufReader::new(stream));
    Ok(Box::new(Limited { name: name.to_owned(), stream, read: 0, limit: decompressed_limit, is_gzip: true }))
}

/// The same stream, as its first four bytes and the rest.
pub(crate) fn peeked<R: Read>(name: &str, mut stream: R) -> Result<io::Chain<Cursor<Vec<u8>>, R>, Diagnostic> {
    Ok(Cursor::new(read_all(name, stream.by_ref().take(4))?).chain(stream))
}

struct Limited<R> {
    name: String,
    stream: R,
    read: u64,
    limit: u64,
    is_gzip: bool,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.stream.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::Interrupted => error,
            _ if self.is_gzip => io::Error::other(error.downcast().unwrap_or_else(|error| damaged(&self.name, &error))),
            _ => io::Error::other(unreadable(&self.name, error)),
        })?;
        self.read += length as u64;
        if self.read > self.limit {
            let verb = if self.is_gzip { "decompresses to" } else { "is" };
            return Err(io::Error::other(too_large(&self.name, verb, self.limit)));
        }
        Ok(length)
    }
}

pub(crate) fn read_all(name: &str, mut stream: impl Read) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).map_err(|error| unreadable(name, error))?;
    Ok(bytes)
}

fn unreadable(name: &str, error: io::Error) -> Diagnostic {
    error.downcast().unwrap_or_else(|error| Diagnostic::error(format!("cannot read the file: {error}")).in_file(name))
}

fn damaged(name: &str, error: &io::Error) -> Diagnostic {
    let error = Diagnostic::error(format!("the compressed data is damaged or cut short: {error}"));
    error.in_file(name).with_help("download or copy the file again")
}

fn too_large(name: &str, verb: &str, limit: u64) -> Diagnostic {
    Diagnostic::error(format!("the file {verb} more than the limit of {} MiB", limit >> 20)).in_file(name)
}
