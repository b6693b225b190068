//! Seeded random rules of each family, as text.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

pub(crate) struct Rules(Xoshiro256PlusPlus);

/// Each neighbourhood of a table, with its size and its symmetries.
pub(crate) const TABLE_KINDS: [(&str, usize, &str); 4] = [
    ("Moore", 8, "none reflect_horizontal rotate4 rotate4reflect rotate8 rotate8reflect permute"),
    ("vonNeumann", 4, "none reflect_horizontal rotate4 rotate4reflect permute"),
    ("hexagonal", 6, "none rotate2 rotate3 rotate6 rotate6reflect permute"),
    ("oneDimensional", 2, "none reflect permute"),
];

impl Rules {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    fn some_of(&mut self, letters: &str) -> String {
        letters.chars().filter(|_| self.0.random_bool(0.45)).collect()
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.0).unwrap()
    }

    /// Births, survivals and a suffix. Nothing is born from nothing.
    fn counts(&mut self) -> (String, String, &'static str) {
        let (digits, suffix) = self.pick(&[("012345678", ""), ("0123456", "H"), ("01234", "V")]);
        (self.some_of(&digits[1..]), self.some_of(digits), suffix)
    }

    fn letters(&mut self) -> String {
        let all = ["ce", "cekain", "cekainyqjr", "cekainyqjrtwz", "cekainyqjr", "cekain", "ce"];
        let count = |(digit, all)| match self.some_of(all) {
            letters if letters.is_empty() => letters,
            letters => format!("{digit}{}{letters}", self.pick(&["", "-"])),
        };
        (1..).zip(all).map(count).collect()
    }

    pub(crate) fn totalistic(&mut self) -> String {
        let (birth, survival, suffix) = self.counts();
        format!("B{birth}/S{survival}{suffix}")
    }

    pub(crate) fn generations(&mut self) -> String {
        let (birth, survival, suffix) = self.counts();
        format!("{survival}/{birth}/{}{suffix}", self.pick(&[3, 4, 9, 256]))
    }

    pub(crate) fn hensel(&mut self) -> String {
        format!("B{}/S{}", self.letters(), self.letters())
    }

    pub(crate) fn hensel_generations(&mut self) -> String {
        format!("{}/{}/4", self.letters(), self.letters())
    }

    pub(crate) fn map(&mut self) -> String {
        let digits: Vec<_> = ('A'..='Z').chain('a'..='z').chain('0'..='9').chain(['+', '/']).collect();
        let middle: String = (0..self.pick(&[84, 20, 4])).map(|_| self.pick(&digits)).collect();
        format!("MAP{}{middle}{}", self.pick(&digits[..32]), self.pick(&['A', 'Q', 'g', 'w']))
    }

    pub(crate) fn wolfram(&mut self) -> String {
        format!("W{}", 2 * self.0.random_range(0..128))
    }

    pub(crate) fn larger(&mut self) -> String {
        let range = self.0.random_range(2..=4);
        let [survival, birth] = [(); 2].map(|()| {
            let least = self.0.random_range(range..=range * range);
            format!("{least}..{}", least + self.0.random_range(range..=range * range))
        });
        let (states, middle, shape) = (self.pick(&[0, 3, 5]), self.pick(&[0, 1]), self.pick(&['M', 'N', 'C']));
        format!("R{range},C{states},M{middle},S{survival},B{birth},N{shape}")
    }

    /// A three-state table in which empty space stays empty.
    pub(crate) fn table(&mut self, neighbourhood: &str, size: usize, symmetry: &str) -> String {
        let mut text =
            format!("@RULE Random\n@TABLE\nn_states:3\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n");
        text += "var z={2,1}\nvar y={0,2}\nvar x={1,y}\n";
        text.extend((0..=size).map(|index| format!("var any{index}={{x}}\n")));
        text += &format!("{}\n", vec!["0"; size + 2].join(","));
        for _ in 0..12 {
            let input = |index| match self.0.random_bool(3.0 / (size + 2) as f64) {
                true => self.pick(&["0", "1", "2", "x", "y", "z"]).to_owned(),
                false => format!("any{index}"),
            };
            let inputs: Vec<_> = (0..=size).map(input).collect();
            let copied = inputs.choose(&mut self.0).unwrap();
            text += &format!("{},{}\n", inputs.join(","), self.pick(&["0", "1", "2", copied]));
        }
        text
    }
}
