//! Macrocell text to a tree, with nothing expanded.

use life_core::{Node, NodeId, Pattern, Point, Quadtree, QuadtreeBuilder, Rect, State};

use super::{BYTES_PER_SQUARE, CENTRE, LEAF_SIDE, Leaf, quarter_start};
use crate::input::{Input, Outcome, after_keyword, strip_prefix_any_case};
use crate::{Format, Metadata, PatternFile};

const CUT_SHORT: &str = "the file may have been cut short";

#[derive(Clone, Copy)]
enum Content {
    /// A square that is smaller than a leaf: its quarters as states at level 1, and as numbers at level 2.
    Small([u32; 4]),
    Node(NodeId),
}

#[derive(Clone, Copy)]
struct Square {
    level: u32,
    content: Content,
    used: bool,
}

struct Reader<'a> {
    input: Input<'a>,
    builder: QuadtreeBuilder,
    squares: Vec<Square>,
}

pub(crate) fn read(input: Input) -> Outcome<PatternFile> {
    let (mut metadata, mut warnings) = (Metadata::default(), Vec::new());
    let mut reader = Reader { input, builder: QuadtreeBuilder::default(), squares: Vec::new() };
    let mut last = &input.text[..0];
    for line in input.lines().filter(|line| !line.is_empty()) {
        if !line.starts_with(['#', '[']) {
            reader.add(line)?;
            last = line;
        } else if let Some(rule) = after_keyword(line, "#R") {
            metadata.note_rule(rule);
        } else if let Some(generation) = after_keyword(line, "#G") {
            metadata.generation = input.generation(generation, &mut warnings);
        } else if line.starts_with('#') && strip_prefix_any_case(line, "#FRAME").is_none() {
            metadata.note_line(line);
        }
    }
    let (root, others) = reader.squares.split_last().unzip();
    let others = others.unwrap_or_default();
    if root.is_some_and(|root| others.iter().any(|square| square.level > root.level)) {
        return Err(input.error(last, "the last square is not the largest").with_help(CUT_SHORT));
    }
    if others.iter().any(|square| !square.used) {
        let message = "the last square is the pattern, but some others are no part of it";
        warnings.push(input.error(last, message).with_help(CUT_SHORT).into_warning());
    }
    metadata.many_states = others.iter().any(|square| square.level == 1);
    let file = PatternFile::new(Format::Macrocell, Pattern::Tree(reader.finish()), metadata);
    if !Rect::EVERYWHERE.encloses(file.frame) {
        return Err(input.out_of_range(last));
    }
    Ok(PatternFile { positioned: true, warnings, ..file })
}

impl Reader<'_> {
    fn add(&mut self, line: &str) -> Outcome<()> {
        if self.squares.len() >= self.input.memory / BYTES_PER_SQUARE {
            return Err(self.input.out_of_memory(line).with_help("the file has too many different squares"));
        }
        let (level, content) = if line.starts_with(['.', '*', '$']) {
            let leaf = self.picture(line)?;
            (Quadtree::LEAF_LEVEL, Content::Node(self.builder.add(Node::Leaf(leaf))))
        } else {
            let [level, quarters @ ..] = self.numbers(line)?;
            (level, self.join(line, level, quarters)?)
        };
        self.squares.push(Square { level, content, used: false });
        Ok(())
    }

    fn picture(&self, line: &str) -> Outcome<Leaf> {
        let mut leaf = [0; _];
        let (mut x, mut y) = (0, 0);
        for (at, letter) in line.bytes().enumerate() {
            // The letters of a soup are unpredictable, so only the check for errors branches.
            let (ends_row, is_live) = (letter == b'$', letter == b'*');
            let is_cell = is_live | (letter == b'.');
            if !(ends_row | is_cell & ((x | y) < LEAF_SIDE)) {
                return Err(match is_cell {
                    true => self.input.error(&line[at..=at], "this cell is outside its 8×8 square"),
                    false => self.input.unexpected(&line[at..], "a square of cells"),
                });
            }
            leaf[(y * LEAF_SIDE + x) % size_of::<Leaf>()] |= State::from(is_live);
            (x, y) = ((x + 1) * usize::from(is_cell), y + usize::from(ends_row));
        }
        Ok(leaf)
    }

    fn numbers(&self, line: &str) -> Outcome<[u32; 5]> {
        let mut words = line.split_ascii_whitespace();
        let mut numbers = [0; 5];
        let parsed = numbers.iter_mut().try_for_each(|number| words.next()?.parse().ok().map(|value| *number = value));
        match (parsed, words.next()) {
            (Some(()), None) => Ok(numbers),
            _ => Err(self.input.error(line, "expected five numbers: a square's level and its four quarters")),
        }
    }

    fn join(&mut self, line: &str, level: u32, quarters: [u32; 4]) -> Outcome<Content> {
        let input = self.input;
        match level {
            0 => return Err(input.error(line, "a square's level is at least 1")),
            1 if quarters.iter().all(|&state| state <= State::MAX.into()) => return Ok(Content::Small(quarters)),
            1 => return Err(input.error(line, "a state here is past the limit of 255")),
            _ if level > Quadtree::MAX_LEVEL => return Err(input.out_of_range(line)),
            _ => {}
        }
        let mut nodes = [NodeId::EMPTY; 4];
        for (node, number) in nodes.iter_mut().zip(quarters).filter(|(_, number)| *number != 0) {
            let missing = || input.error(line, format!("square {number} has not been defined yet"));
            let quarter = self.squares.get_mut(number as usize - 1).ok_or_else(missing)?;
            if quarter.level != level - 1 {
                let message = format!("square {number} has level {}, but {} is needed", quarter.level, level - 1);
                return Err(input.error(line, message));
            }
            quarter.used = true;
            if let Content::Node(id) = quarter.content {
                *node = id;
            }
        }
        Ok(match level {
            ..Quadtree::LEAF_LEVEL => Content::Small(quarters),
            Quadtree::LEAF_LEVEL => Content::Node(self.add_leaf(level, quarters)),
            _ => Content::Node(self.builder.add(Node::Branch(nodes))),
        })
    }

    /// Adds the leaf that has a square of level 1 to 3 in its top-left corner.
    fn add_leaf(&mut self, level: u32, quarters: [u32; 4]) -> NodeId {
        let mut leaf = [0; _];
        self.paint(&mut leaf, level, quarters);
        self.builder.add(Node::Leaf(leaf))
    }

    fn paint(&self, cells: &mut [State], level: u32, quarters: [u32; 4]) {
        for (index, quarter) in quarters.into_iter().enumerate().filter(|(_, quarter)| *quarter != 0) {
            let cells = &mut cells[quarter_start(index, 1 << (level - 1))..];
            if level == 1 {
                cells[0] = quarter as State;
            } else if let Content::Small(parts) = self.squares[quarter as usize - 1].content {
                self.paint(cells, level - 1, parts);
            }
        }
    }

    fn finish(mut self) -> Quadtree {
        let (root, level) = match self.squares.last().copied() {
            None => (NodeId::EMPTY, Quadtree::LEAF_LEVEL),
            Some(Square { level, content: Content::Node(id), .. }) => (id, level),
            Some(Square { level, content: Content::Small(quarters), .. }) => (self.add_leaf(level, quarters), level),
        };
        let half = 1 << (level - 1);
        self.builder.finish(root, level.max(Quadtree::LEAF_LEVEL), CENTRE - Point::new(half, half))
    }
}
