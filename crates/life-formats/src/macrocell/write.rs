//! A pattern to macrocell text that depends only on its cells.

use std::io::{self, Write};

use life_core::{Node, PatternRef, Quadtree, Rect, State};
use rustc_hash::FxHashMap;

use super::{CENTRE, LEAF_SIDE, Leaf, quarter_start};
use crate::Metadata;

/// What a square smaller than a leaf takes while the map of them grows.
const BYTES_PER_SMALL_SQUARE: usize = 40;

/// The squares of a file, found before any of it is written.
pub(crate) struct Squares {
    /// `None` if there are no cells.
    tree: Option<Quadtree>,
    many_states: bool,
    count: usize,
}

impl Squares {
    /// `None` if they need more than `memory` bytes, if there are more than `max_leaves` different leaves, or if the
    /// cells touch the very top row of the plane.
    pub(crate) fn of(cells: PatternRef, many_states: bool, memory: usize, max_leaves: usize) -> Option<Self> {
        let Some(bounds) = cells.bounds() else { return Some(Self { tree: None, many_states, count: 0 }) };
        let root = |level: u32| Rect::centred(1 << level, 1 << level).translated(CENTRE);
        let level = (Quadtree::LEAF_LEVEL + 1..=Quadtree::MAX_LEVEL).find(|&level| root(level).encloses(bounds))?;
        let tree = cells.to_tree_within(root(level).origin(), level, memory, max_leaves)?;
        let many_states = many_states || tree.highest_state() > 1;
        let max_small = memory.saturating_sub(tree.memory() / 2 * 3) / BYTES_PER_SMALL_SQUARE;
        let count = if many_states { write_tree(&tree, true, max_small, io::sink()).ok()? } else { tree.iter().len() };
        Some(Self { tree: Some(tree), many_states, count })
    }

    pub(crate) const fn count(&self) -> usize {
        self.count
    }

    pub(crate) fn write(&self, out: &mut impl Write, metadata: &Metadata) -> io::Result<()> {
        writeln!(out, "[M2] (life)")?;
        if let Some(rule) = metadata.rule_line() {
            writeln!(out, "#R {rule}")?;
        }
        if metadata.generation > 0 {
            writeln!(out, "#G {}", metadata.generation)?;
        }
        metadata.write_description(out, ["#C Name: ", "#C Author: ", "#C "])?;
        self.tree.iter().try_for_each(|tree| write_tree(tree, self.many_states, usize::MAX, &mut *out).map(drop))
    }
}

/// Gives the number of squares written. It fails if the map of small ones needs room for more than `max_small`.
fn write_tree(tree: &Quadtree, many_states: bool, max_small: usize, out: impl Write) -> io::Result<usize> {
    let mut lines = Lines { out, count: 0, small: FxHashMap::default() };
    // The level and the line number of each node, after the empty one.
    let (mut levels, mut numbers) = (vec![0_u8; tree.iter().len() + 1], vec![0; tree.iter().len() + 1]);
    for (index, node) in (1..).zip(tree.iter()) {
        (levels[index], numbers[index]) = match node {
            Node::Leaf(leaf) if many_states => (Quadtree::LEAF_LEVEL as u8, lines.states(Quadtree::LEAF_LEVEL, &leaf)?),
            Node::Leaf(leaf) => (Quadtree::LEAF_LEVEL as u8, lines.picture(&leaf)?),
            Node::Branch(quarters) => {
                let level = 1 + quarters.iter().fold(0, |highest, quarter| levels[quarter.index()].max(highest));
                (level, lines.branch(level.into(), quarters.map(|quarter| numbers[quarter.index()]))?)
            }
        };
        // A leaf adds at most 20, and a map that is full doubles.
        if lines.small.len() + 20 > lines.small.capacity() && 2 * lines.small.capacity() > max_small {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
    }
    Ok(lines.count as usize)
}

/// Each method writes a square and returns its number.
struct Lines<W> {
    out: W,
    count: u32,
    small: FxHashMap<(u32, [u32; 4]), u32>,
}

impl<W: Write> Lines<W> {
    fn picture(&mut self, leaf: &Leaf) -> io::Result<u32> {
        let used = |cells: &[State]| cells.iter().rposition(|&state| state != 0).map_or(0, |last| last + 1);
        let (mut line, mut length) = ([0; LEAF_SIDE * (LEAF_SIDE + 1) + 1], 0);
        for row in leaf.as_chunks::<LEAF_SIDE>().0.iter().take(used(leaf).div_ceil(LEAF_SIDE)) {
            line[length..][..LEAF_SIDE].copy_from_slice(&row.map(|state| if state == 0 { b'.' } else { b'*' }));
            length += used(row) + 1;
            line[length - 1] = b'$';
        }
        line[length] = b'\n';
        self.count += 1;
        self.out.write_all(&line[..=length]).map(|()| self.count)
    }

    /// Writes the square of level 1 to 3 whose top-left cell is the first of `cells`.
    fn states(&mut self, level: u32, cells: &[State]) -> io::Result<u32> {
        let mut quarters = [0; 4];
        for (index, quarter) in quarters.iter_mut().enumerate() {
            let cells = &cells[quarter_start(index, 1 << (level - 1))..];
            *quarter = if level == 1 { cells[0].into() } else { self.states(level - 1, cells)? };
        }
        if quarters == [0; 4] {
            return Ok(0);
        }
        if let Some(&number) = self.small.get(&(level, quarters)) {
            return Ok(number);
        }
        let number = self.branch(level, quarters)?;
        // The tree has each leaf once already.
        if level < Quadtree::LEAF_LEVEL {
            self.small.insert((level, quarters), number);
        }
        Ok(number)
    }

    fn branch(&mut self, level: u32, [a, b, c, d]: [u32; 4]) -> io::Result<u32> {
        self.count += 1;
        writeln!(self.out, "{level} {a} {b} {c} {d}").map(|()| self.count)
    }
}

#[cfg(test)]
mod tests {
    use life_core::{Cells, Pattern};

    use super::*;

    #[test]
    fn cells_and_trees_are_given_up_on_at_the_same_limit() {
        let cells = Pattern::from(Cells::random(Rect::new(-37, -21, 90, 70), &[(1, 0.02)], 1));
        let tree = Pattern::Tree(cells.to_tree().into_owned());
        let text = |pattern: &Pattern, max_leaves| {
            let mut text = Vec::new();
            Squares::of(pattern.into(), false, usize::MAX, max_leaves)?.write(&mut text, &Metadata::default()).ok()?;
            String::from_utf8(text).ok()
        };
        let whole = text(&cells, usize::MAX).unwrap();
        let leaves = whole.lines().filter(|line| line.ends_with('$')).count();
        for pattern in [&cells, &tree] {
            assert_eq!(text(pattern, leaves).as_ref(), Some(&whole));
            assert_eq!(text(pattern, leaves - 1), None);
        }
    }
}
