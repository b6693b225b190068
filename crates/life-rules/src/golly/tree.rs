//! The `@TREE` section: numbered nodes, children first.

use life_core::{DecisionTree, TreeBuilder};
use life_source::{Diagnostic, Source};

use super::{Section, setting, state_count};

pub(super) const SETTINGS: [&str; 3] = ["num_states", "num_neighbors", "num_nodes"];

/// The order in which a tree asks about cells. With four neighbours, it skips the corners.
const ORDER: [(i32, i32); 9] = [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];

pub(super) fn parse(source: &Source, section: &Section) -> Result<DecisionTree, Diagnostic> {
    let mut lines = section.lines().peekable();
    let mut values = [None; 3];
    while let Some((index, value)) = lines.peek().and_then(|line| setting(line, &SETTINGS)) {
        values[index] = Some(value);
        lines.next();
    }
    let [Some(states), Some(neighbours), Some(promised)] = values else {
        let message = "a tree starts with num_states=, num_neighbors= and num_nodes=";
        return Err(source.error_at(lines.next().unwrap_or(section.heading), message));
    };
    let order = match neighbours {
        "4" => &ORDER[4..],
        "8" => &ORDER[..],
        _ => return Err(source.error_at(neighbours, "a tree has 4 or 8 neighbours")),
    };
    let states = state_count(source, states)?;
    let builder = TreeBuilder::new(states, order).map_err(|error| source.error_at(neighbours, error.to_string()))?;
    let mut reader = Reader { source, builder, states, levels: order.len(), nodes: Vec::new() };
    let mut last = section.heading;
    for line in lines {
        reader.read(line)?;
        last = line;
    }
    let Reader { builder, nodes, levels, .. } = reader;
    match nodes.last() {
        _ if promised.parse() != Ok(nodes.len()) => {
            Err(source.error_at(promised, format!("the tree promises {promised} nodes and has {}", nodes.len())))
        }
        Some(&(level, root)) if level == levels => {
            builder.finish(root).map_err(|error| source.error_at(last, error.to_string()))
        }
        _ => Err(source.error_at(last, format!("the last node must be the root, of level {levels}"))),
    }
}

struct Reader<'a> {
    source: &'a Source,
    builder: TreeBuilder,
    states: usize,
    levels: usize,
    /// The level and the builder's id of each of the file's nodes.
    nodes: Vec<(usize, u32)>,
}

impl Reader<'_> {
    fn read(&mut self, line: &str) -> Result<(), Diagnostic> {
        let Self { source, states, levels, .. } = *self;
        let mut words = line.split_whitespace();
        let first = words.next().unwrap_or(line);
        let level = first.parse().ok().filter(|level| (1..=levels).contains(level));
        let level: usize =
            level.ok_or_else(|| source.error_at(first, format!("expected a level from 1 to {levels}")))?;
        let child = |word: &str| match (word.parse::<usize>(), level) {
            (Ok(state), 1) if state < states => Ok(state as u32),
            (_, 1) => Err(source.error_at(word, format!("expected a state from 0 to {}", states - 1))),
            (number, _) => match number.ok().and_then(|number| self.nodes.get(number)) {
                Some(&(below, id)) if below + 1 == level => Ok(id),
                _ => Err(source.error_at(word, format!("expected an earlier node of level {}", level - 1))),
            },
        };
        let children: Vec<u32> = words.map(child).collect::<Result<_, _>>()?;
        if children.len() != states {
            return Err(source.error_at(line, format!("the node has {} children, not {states}", children.len())));
        }
        let id =
            self.builder.node(levels - level, &children).map_err(|error| source.error_at(line, error.to_string()))?;
        self.nodes.push((level, id));
        Ok(())
    }
}
