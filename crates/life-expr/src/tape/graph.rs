//! Operations on rows of values, each stored once.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::dice::Draw;
use crate::{Axis, Binary, Comparison, Unary};

/// What a row holds for each cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Lane {
    Byte,
    Single,
    Double,
}

/// A node's row, read so many columns to the right. So what a cell and its left neighbour both need is one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Operand {
    pub(super) node: usize,
    pub(super) shift: i32,
}

/// What a node computes. Numbers are kept as their bits, so that nodes can be compared.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Fill(u64),
    /// Something about each cell of the row so far below.
    Cells(Property, i32),
    Unary(Unary),
    Binary(Binary),
    Compare(Comparison),
    /// The second where the first is not 0, and otherwise the third.
    Select,
    Convert,
    /// A number for each byte.
    Gather(Arc<[u64]>),
    /// A byte for each byte.
    Lookup(Arc<[u8]>),
    Times(u8),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Property {
    State,
    Field(usize),
    Position(Axis),
    /// Whether it is not past a closed edge.
    IsInside,
    /// `(ax + by + c) mod m`, for `[a, b, c]` and `m`.
    Residue([i64; 3], u8),
    Unit(Draw),
    /// Whether its draw is below the probability that a byte looks up.
    Chance(Draw, Arc<[u64]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub(super) op: Op,
    pub(super) lane: Lane,
    pub(super) args: Vec<Operand>,
}

/// Each node comes after its arguments.
#[derive(Default)]
pub(super) struct Graph {
    pub(super) nodes: Vec<Node>,
    known: FxHashMap<Node, usize>,
    /// The entries of tables that have been worked out.
    pub(super) entries: usize,
}

impl Graph {
    pub(super) fn add(&mut self, op: Op, lane: Lane, args: &[Operand]) -> Operand {
        let shift = args.iter().find(|&&arg| self.constant(arg).is_none()).map_or(0, |arg| arg.shift);
        self.add_at(shift, op, lane, args)
    }

    /// Something about the cell at an offset.
    pub(super) fn cells(&mut self, property: Property, lane: Lane, (dx, dy): (i32, i32), args: &[Operand]) -> Operand {
        self.add_at(dx, Op::Cells(property, dy), lane, args)
    }

    pub(super) fn fill(&mut self, number: f64, lane: Lane) -> Operand {
        self.add(Op::Fill(number.to_bits()), lane, &[])
    }

    fn add_at(&mut self, shift: i32, op: Op, lane: Lane, args: &[Operand]) -> Operand {
        let relative = |&arg: &Operand| match self.constant(arg) {
            Some(_) => Operand { shift: 0, ..arg },
            None => Operand { shift: arg.shift - shift, ..arg },
        };
        let node = Node { op, lane, args: args.iter().map(relative).collect() };
        let index = *self.known.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.nodes.len() - 1
        });
        Operand { node: index, shift }
    }

    pub(super) fn constant(&self, operand: Operand) -> Option<f64> {
        if let Op::Fill(bits) = self.nodes[operand.node].op { Some(f64::from_bits(bits)) } else { None }
    }

    /// An argument of the operand's node, as seen by whoever reads the operand.
    pub(super) fn arg(&self, operand: Operand, index: usize) -> Operand {
        let arg = self.nodes[operand.node].args[index];
        if self.constant(arg).is_some() { arg } else { Operand { shift: arg.shift + operand.shift, ..arg } }
    }
}
