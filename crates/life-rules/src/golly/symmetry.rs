//! The neighbourhoods of a table, and the symmetries that each can have.

/// The neighbours, in the order in which transitions list them, and the names of their symmetries.
#[derive(Debug)]
pub(super) struct Ring {
    pub(super) name: &'static str,
    pub(super) offsets: &'static [(i32, i32)],
    pub(super) symmetries: &'static [(&'static str, Symmetry)],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symmetry {
    /// This many rotations of the ring, and their mirror images if `true`.
    Turns(usize, bool),
    /// The neighbours in any order.
    Permute,
}

use Symmetry::{Permute, Turns};

pub(super) const RINGS: [Ring; 4] = [
    Ring {
        name: "Moore",
        offsets: &[(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
        symmetries: &[
            ("none", Turns(1, false)),
            ("reflect_horizontal", Turns(1, true)),
            ("rotate4", Turns(4, false)),
            ("rotate4reflect", Turns(4, true)),
            ("rotate8", Turns(8, false)),
            ("rotate8reflect", Turns(8, true)),
            ("permute", Permute),
        ],
    },
    Ring {
        name: "vonNeumann",
        offsets: &[(0, -1), (1, 0), (0, 1), (-1, 0)],
        symmetries: &[
            ("none", Turns(1, false)),
            ("reflect_horizontal", Turns(1, true)),
            ("rotate4", Turns(4, false)),
            ("rotate4reflect", Turns(4, true)),
            ("permute", Permute),
        ],
    },
    Ring {
        name: "hexagonal",
        offsets: &[(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)],
        symmetries: &[
            ("none", Turns(1, false)),
            ("rotate2", Turns(2, false)),
            ("rotate3", Turns(3, false)),
            ("rotate6", Turns(6, false)),
            ("rotate6reflect", Turns(6, true)),
            ("permute", Permute),
        ],
    },
    Ring {
        name: "oneDimensional",
        offsets: &[(-1, 0), (1, 0)],
        symmetries: &[("none", Turns(1, false)), ("reflect", Turns(2, false)), ("permute", Permute)],
    },
];

impl Symmetry {
    /// The distinct images of a ring. Under `Permute`, its sorted form stands for them all.
    pub(super) fn images<T: Copy + Ord>(self, ring: &[T]) -> Vec<Vec<T>> {
        let size = ring.len();
        let Turns(turns, mirrored) = self else {
            let mut sorted = ring.to_vec();
            sorted.sort_unstable();
            return vec![sorted];
        };
        let mut images: Vec<Vec<T>> = Vec::new();
        for shift in (0..size).step_by(size / turns) {
            images.push((0..size).map(|at| ring[(shift + at) % size]).collect());
            if mirrored {
                images.push((0..size).map(|at| ring[(shift + size - at) % size]).collect());
            }
        }
        images.sort_unstable();
        images.dedup();
        images
    }
}
