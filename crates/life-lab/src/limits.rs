//! Where a search gives up.

/// How far a pattern is followed before it is called unknown or unsettled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The generation by which it must have settled.
    pub generations: u64,
    /// The longest period that is looked for.
    pub period: u64,
    /// The most cells that it may gain.
    pub growth: u64,
}

impl Limits {
    /// The limits that suit a census, where thousands of soups may all explode.
    pub const CENSUS: Self = Self { generations: 50_000, period: 1024, growth: 20_000 };
}

impl Default for Limits {
    fn default() -> Self {
        Self { generations: 50_000, period: 10_000, growth: 200_000 }
    }
}
