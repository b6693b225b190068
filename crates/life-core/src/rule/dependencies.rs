//! What a rule looks at, and so which shortcuts are sound.

/// What a cell's next state depends on, besides the states around it.
///
/// A shortcut asks the methods here and never the fields, so that a new dependency is ruled out in one place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dependencies {
    /// The run's seed.
    pub seed: bool,
    /// Where the cell is.
    pub position: bool,
    /// The generation.
    pub generation: bool,
    /// Numbers that cells hold besides their states.
    pub fields: bool,
}

impl Dependencies {
    /// A chance is a hash of the seed, the position and the generation.
    pub(super) const CHANCE: Self = Self { seed: true, position: true, generation: true, fields: false };

    /// Whether equal worlds have equal futures in any generation. Only then does a world that repeats once go on
    /// repeating, so sleeping tiles, stillness and periods need it.
    pub const fn is_time_invariant(self) -> bool {
        !self.generation
    }

    /// Whether equal patches of states have equal futures anywhere, at any time and in any run. Look-up tables,
    /// HashLife and following an object apart from its world need it.
    pub const fn is_uniform(self) -> bool {
        !(self.seed || self.position || self.generation || self.fields)
    }
}
