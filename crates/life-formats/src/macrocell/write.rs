//! A pattern to macrocell text that depends only on its cells.

use std::fmt::Write;

use life_core::{Node, Pattern, Quadtree, Rect, State};
use rustc_hash::FxHashMap;

use super::{CENTRE, LEAF_SIDE, Leaf, MAX_SQUARES, quarter_start, variety};
use crate::Metadata;

/// `None` if the pattern has more than `max_leaves` different leaves, has too many squares to be read back,
/// or touches the very top row of the plane.
pub(crate) fn write(pattern: &Pattern, metadata: &Metadata, max_leaves: usize) -> Option<String> {
    if matches!(pattern, Pattern::Cells(cells) if variety::has_more_leaves(cells, max_leaves)) {
        return None;
    }
    let mut text = String::from("[M2] (life)\n");
    if let Some(rule) = metadata.rule_line() {
        let _ = writeln!(text, "#R {rule}");
    }
    if metadata.generation > 0 {
        let _ = writeln!(text, "#G {}", metadata.generation);
    }
    metadata.write_description(&mut text, ["#C Name: ", "#C Author: ", "#C "]);
    let Some(bounds) = pattern.bounds() else { return Some(text) };

    let root = |level: u32| Rect::centred(1 << level, 1 << level).translated(CENTRE);
    let level = (Quadtree::LEAF_LEVEL + 1..=Quadtree::MAX_LEVEL).find(|&level| root(level).encloses(bounds))?;
    let tree = pattern.to_tree().reframed(root(level).origin(), level);
    if tree.nodes().iter().filter(|node| matches!(node, Node::Leaf(_))).count() > max_leaves {
        return None;
    }
    let many_states = metadata.many_states || tree.highest_state() > 1;
    let mut lines = Lines { text, count: 0, small: FxHashMap::default() };
    // The level and line number of each node, after the empty one.
    let mut written = vec![(0, 0)];
    for node in tree.nodes() {
        written.push(match node {
            Node::Leaf(leaf) if many_states => (Quadtree::LEAF_LEVEL, lines.states(Quadtree::LEAF_LEVEL, leaf)),
            Node::Leaf(leaf) => (Quadtree::LEAF_LEVEL, lines.picture(leaf)),
            Node::Branch(quarters) => {
                let quarters = quarters.map(|quarter| written[quarter.index()]);
                let level = 1 + quarters.iter().fold(0, |highest, &(level, _)| level.max(highest));
                (level, lines.branch(level, quarters.map(|(_, number)| number)))
            }
        });
    }
    (lines.count as usize <= MAX_SQUARES).then_some(lines.text)
}

/// Each method writes a square and returns its number.
struct Lines {
    text: String,
    count: u32,
    small: FxHashMap<(u32, [u32; 4]), u32>,
}

impl Lines {
    fn picture(&mut self, leaf: &Leaf) -> u32 {
        let used = |cells: &[State]| cells.iter().rposition(|&state| state != 0).map_or(0, |last| last + 1);
        for row in leaf[..used(leaf)].chunks(LEAF_SIDE) {
            self.text.extend(row[..used(row)].iter().map(|&state| if state == 0 { '.' } else { '*' }));
            self.text.push('$');
        }
        self.end_line()
    }

    /// Writes the square of level 1 to 3 whose top-left cell is the first of `cells`.
    fn states(&mut self, level: u32, cells: &[State]) -> u32 {
        let quarters = std::array::from_fn(|index| {
            let cells = &cells[quarter_start(index, 1 << (level - 1))..];
            if level == 1 { cells[0].into() } else { self.states(level - 1, cells) }
        });
        if quarters == [0; 4] {
            return 0;
        }
        self.small.get(&(level, quarters)).copied().unwrap_or_else(|| {
            let number = self.branch(level, quarters);
            self.small.insert((level, quarters), number);
            number
        })
    }

    fn branch(&mut self, level: u32, [a, b, c, d]: [u32; 4]) -> u32 {
        let _ = write!(self.text, "{level} {a} {b} {c} {d}");
        self.end_line()
    }

    fn end_line(&mut self) -> u32 {
        self.text.push('\n');
        self.count += 1;
        self.count
    }
}
