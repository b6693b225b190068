//! A short name for some content that is the same on every machine and in every release.

use std::fmt::{self, Display, Write};
use std::io::{self, BufRead, BufReader, Read};

use life_sim::Compiled;

const MARK: &[u8] = "\u{feff}".as_bytes();

/// FNV-1a over the text of each part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Checksum(u64);

impl Checksum {
    pub(crate) const fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    /// For results that another release might work out differently.
    pub(crate) fn for_this_version() -> Self {
        *Self::new().add(env!("CARGO_PKG_VERSION"))
    }

    /// Adds what a rule says, and nothing of where its file is.
    pub(crate) fn add_rule(&mut self, rule: &Compiled) -> &mut Self {
        rule.params().iter().fold(self.add(rule.source().text()), |sum, parameter| sum.add(parameter.value))
    }

    /// Adds a file, less what only depends on the system that saved it: carriage returns and a byte-order mark.
    pub(crate) fn add_content(&mut self, file: impl Read) -> io::Result<()> {
        let mut file = BufReader::new(file);
        if file.fill_buf()?.starts_with(MARK) {
            file.consume(MARK.len());
        }
        for byte in file.bytes().filter(|byte| !matches!(byte, Ok(b'\r'))) {
            self.add_byte(byte?);
        }
        self.add_byte(0);
        Ok(())
    }

    fn add_byte(&mut self, byte: u8) {
        self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    }

    pub(crate) fn add(&mut self, part: impl Display) -> &mut Self {
        write!(self, "{part}\0").expect("a checksum takes any text");
        self
    }
}

impl Write for Checksum {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(|byte| self.add_byte(byte));
        Ok(())
    }
}

/// It starts with a letter, so no spreadsheet takes it for a number.
impl Display for Checksum {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "h{:016x}", self.0)
    }
}
