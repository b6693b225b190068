//! A short name for some content that is the same on every machine and in every release.

use std::fmt::{self, Display, Write};

use life_sim::Compiled;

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

    pub(crate) fn add(&mut self, part: impl Display) -> &mut Self {
        write!(self, "{part}\0").expect("a checksum takes any text");
        self
    }
}

impl Write for Checksum {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = text.bytes().fold(self.0, |sum, byte| (sum ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
        Ok(())
    }
}

/// It starts with a letter, so no spreadsheet takes it for a number.
impl Display for Checksum {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "h{:016x}", self.0)
    }
}
