//! Whether cells repeat themselves enough for a tree, found without the memory that building one takes.

use life_core::{Cells, Run};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{CENTRE, LEAF_SIDE, Leaf};

/// Whether a macrocell file of the cells would have more than `limit` different leaves.
pub(super) fn has_more_leaves(cells: &Cells, limit: usize) -> bool {
    if cells.population() <= limit as u64 {
        return false;
    }
    let side = LEAF_SIDE as i64;
    let mut seen: FxHashSet<Leaf> = FxHashSet::default();
    // One row of leaves at a time, by column.
    let (mut band, mut band_row): (FxHashMap<i64, Leaf>, _) = Default::default();
    cells.for_each_run(|Run { start, length, state }| {
        if seen.len() > limit {
            return;
        }
        let start = start - CENTRE;
        if std::mem::replace(&mut band_row, start.y.div_euclid(side)) != band_row {
            seen.extend(band.drain().map(|(_, leaf)| leaf));
        }
        for x in start.x..start.x + length as i64 {
            let place = start.y.rem_euclid(side) * side + x.rem_euclid(side);
            band.entry(x.div_euclid(side)).or_insert([0; _])[place as usize] = state;
        }
    });
    seen.extend(band.into_values());
    seen.len() > limit
}

#[cfg(test)]
mod tests {
    use life_core::{Pattern, Rect};

    use crate::Metadata;
    use crate::macrocell::write;

    #[test]
    fn cells_and_trees_are_given_up_on_at_the_same_limit() {
        let cells = Pattern::from(life_core::Cells::random(Rect::new(-37, -21, 90, 70), &[(1, 0.02)], 1));
        let tree = Pattern::Tree(cells.to_tree().into_owned());
        let text = write(&cells, &Metadata::default(), usize::MAX).unwrap();
        let leaves = text.lines().filter(|line| line.ends_with('$')).count();
        for pattern in [&cells, &tree] {
            assert_eq!(write(pattern, &Metadata::default(), leaves).as_ref(), Some(&text));
            assert_eq!(write(pattern, &Metadata::default(), leaves - 1), None);
        }
        assert!(super::has_more_leaves(&cells.to_cells(usize::MAX).unwrap(), leaves - 1));
    }
}
