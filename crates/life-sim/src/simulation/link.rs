//! A snapshot in the fragment of a web address: `#world=` or `#model=`, then zlib's bytes in base64url.

use std::io::{self, Read, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use life_source::{Diagnostic, Source};

use super::Simulation;
use crate::notice::failure;

/// The most characters after a link's `=`.
pub const MAX_LINK_CHARS: usize = 60_000;
/// The most that a link may unpack to.
const MAX_SNAPSHOT_BYTES: u64 = 16 << 20;
/// A model's link starts with this comment, and then how many of each species to scatter if no model brings them.
const COUNTS: &str = "// Agents at the start: ";

/// What a link opens on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkKind {
    /// The world as it stands.
    World,
    /// What [`Command::Setup`](crate::Command::Setup) makes of it. The link holds no cells and no agents.
    Model,
}

const KEYS: [(LinkKind, &str); 2] = [(LinkKind::World, "#world="), (LinkKind::Model, "#model=")];

fn split(link: &str) -> Option<(LinkKind, &str)> {
    let fragment = &link[link.find('#')?..];
    KEYS.iter().find_map(|&(kind, key)| Some((kind, fragment.strip_prefix(key)?)))
}

/// Whether a text is an address that is meant to hold a world, even if it is damaged.
pub fn is_link(text: &str) -> bool {
    let text = text.trim();
    (text.starts_with("http") || text.starts_with('#')) && split(text).is_some()
}

impl Simulation {
    /// The fragment, from its `#` on, of an address that opens this world on any copy of the site.
    pub fn link(&self, kind: LinkKind) -> Result<String, Diagnostic> {
        let mut packer = Packer(ZlibEncoder::new(Vec::new(), Compression::best()));
        let (written, _) = match kind {
            LinkKind::World => self.encode_to("ron", &mut packer)?,
            LinkKind::Model => {
                let mut empty = self.fork()?;
                empty.clear()?;
                empty.run.origins.about = self.shared_about();
                let counts = ron::to_string(&self.starting_counts()).map_err(failure)?;
                writeln!(packer, "{COUNTS}{counts}").map_err(failure)?;
                empty.encode_to("ron", &mut packer)?
            }
        };
        // Chat programs drop a last `-` or `_` from an address. After a zero byte the last letter is `A`.
        let packed =
            written.and_then(|()| packer.0.finish()).map(|bytes| URL_SAFE_NO_PAD.encode([bytes, vec![0]].concat()));
        let packed = packed.ok().filter(|packed| packed.len() <= MAX_LINK_CHARS).ok_or_else(|| {
            failure(format!("this is too large for a link, which holds {MAX_LINK_CHARS} characters"))
                .with_help("save a snapshot and send that file")
        })?;
        Ok(KEYS.iter().filter(|key| key.0 == kind).flat_map(|key| [key.1, &packed]).collect())
    }

    pub(super) fn open_link(&mut self, link: &str) -> Result<(), Diagnostic> {
        let (kind, packed) = split(link).ok_or_else(cut_short)?;
        let source = Source::from_bytes("the link", &unpack(packed)?);
        // A setup can fail after the world has been opened, and then nothing may have changed.
        let mut opened = Self::around(self.run_of_text(&source)?, self.library.clone(), self.store.clone(), self.clock);
        if kind == LinkKind::Model {
            let counts = source.text().lines().next().and_then(|line| line.strip_prefix(COUNTS));
            opened.run.origins.cleared = ron::from_str(counts.unwrap_or("{}")).map_err(|_| cut_short())?;
            let about = opened.shared_about();
            opened.set_up(None)?;
            opened.run.origins.about = about;
        }
        self.warnings.append(&mut opened.warnings);
        (self.run, self.is_restored) = (opened.run, true);
        Ok(())
    }
}

fn cut_short() -> Diagnostic {
    failure("the link is cut short or damaged").with_help("ask for it again, and copy all of it")
}

fn unpack(packed: &str) -> Result<Vec<u8>, Diagnostic> {
    let too_large = |what| failure(format!("the link {what}")).with_help("life does not make such links");
    // Mail wraps long lines, and a sentence may end just after the address.
    let mut packed: String = packed.split_whitespace().collect();
    packed.truncate(packed.trim_end_matches(['.', ',', ';', '!', '?', ')', ']', '"', '\'']).len());
    if packed.len() > MAX_LINK_CHARS {
        return Err(too_large(format!("passes the limit of {MAX_LINK_CHARS} characters")));
    }
    let (bytes, mut text) = (URL_SAFE_NO_PAD.decode(packed).map_err(|_| cut_short())?, Vec::new());
    match ZlibDecoder::new(&bytes[..]).take(MAX_SNAPSHOT_BYTES + 1).read_to_end(&mut text) {
        Ok(0) | Err(_) => Err(cut_short()),
        Ok(length) if length as u64 > MAX_SNAPSHOT_BYTES => {
            Err(too_large(format!("unpacks to more than {} MiB", MAX_SNAPSHOT_BYTES >> 20)))
        }
        Ok(_) => Ok(text),
    }
}

/// Gives up as soon as a limit is passed, so that a huge world is refused quickly.
struct Packer(ZlibEncoder<Vec<u8>>);

impl Write for Packer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        life_host::yield_now();
        let fits =
            self.0.get_ref().len() <= MAX_LINK_CHARS && self.0.total_in() + bytes.len() as u64 <= MAX_SNAPSHOT_BYTES;
        if fits { self.0.write(bytes) } else { Err(io::ErrorKind::FileTooLarge.into()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
