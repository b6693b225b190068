//! Making chains of the nodes that only one other reads. A step gives exactly the bits of the nodes that it stands for.

use super::chain::{Action, MAX_STEPS, Step};
use super::forms::PAGE;
use super::graph::{Graph, Lane, Op, Operand};
use super::lookup::Table;
use crate::Binary;

pub(super) struct Fuser<'a> {
    graph: &'a Graph,
    readers: Vec<u32>,
}

fn step(action: Action, number: f64, inputs: &[Operand]) -> Step<Operand> {
    Step { action, number, level: 0.0, inputs: inputs.iter().copied().collect(), table: [0; PAGE] }
}

impl<'a> Fuser<'a> {
    pub(super) fn new(graph: &'a Graph, outputs: &[Operand]) -> Self {
        let mut readers = vec![0; graph.nodes.len()];
        // An output must be stored, so it counts as shared.
        outputs.iter().for_each(|output| readers[output.node] += 2);
        for (index, node) in graph.nodes.iter().enumerate().rev() {
            if readers[index] > 0 {
                node.args.iter().for_each(|arg| readers[arg.node] += 1);
            }
        }
        Self { graph, readers }
    }

    /// Whether one output is all that reads a node.
    pub(super) fn is_only_output(&self, node: usize) -> bool {
        self.readers[node] == 2
    }

    /// The one operand that a chain starts from, and the steps that lead from it to the node, if there are any.
    pub(super) fn chain(&self, node: usize) -> Option<(Vec<Operand>, Vec<Step<Operand>>)> {
        let (mut start, mut steps) = (Operand { node, shift: 0 }, Vec::<Step<_>>::new());
        let is_real = self.graph.nodes[node].lane != Lane::Byte;
        while steps.len() < MAX_STEPS
            && (steps.is_empty() || self.readers[start.node] == 1)
            && let Some((before, step)) = self.last_step(start)
        {
            match steps.last_mut() {
                Some(after @ Step { action: Action::Add, .. }) if step.action == Action::Scale && is_real => {
                    (after.action, after.number) = (Action::ScaleAndAdd, step.number);
                }
                _ => steps.push(step),
            }
            start = before;
        }
        steps.reverse();
        (!steps.is_empty()).then(|| (vec![start], steps))
    }

    /// Whether a chain can go on through the operand.
    fn continues(&self, operand: Operand) -> bool {
        let node = &self.graph.nodes[operand.node];
        self.readers[operand.node] == 1
            && match &node.op {
                Op::Binary(Binary::Add | Binary::Subtract | Binary::Multiply | Binary::Divide) | Op::Times(_) => true,
                Op::Binary(_) | Op::Select => node.lane == Lane::Byte,
                Op::Lookup(table) => table.len() <= PAGE,
                _ => false,
            }
    }

    /// The two arguments of an operand that is this function and has no other reader.
    fn parts(&self, operand: Operand, function: Binary) -> Option<[Operand; 2]> {
        let is_it = self.readers[operand.node] == 1 && self.graph.nodes[operand.node].op == Op::Binary(function);
        is_it.then(|| [0, 1].map(|index| self.graph.arg(operand, index)))
    }

    /// An operand as the one that a chain reaches before it, and the step between them.
    fn last_step(&self, operand: Operand) -> Option<(Operand, Step<Operand>)> {
        let (node, arg) = (&self.graph.nodes[operand.node], |index| self.graph.arg(operand, index));
        // Whether the chain should come through the second of two.
        let prefers = |a, b| !self.continues(a) && (self.continues(b) || self.graph.constant(a).is_some());
        Some(match (&node.op, node.lane) {
            (Op::Times(times), _) => (arg(0), step(Action::Scale, (*times).into(), &[])),
            (Op::Lookup(table), _) if table.len() <= PAGE => {
                (arg(0), Step { table: Table::page(table), ..step(Action::Lookup, 0.0, &[]) })
            }
            (Op::Select, Lane::Byte) if prefers(arg(1), arg(2)) => {
                (arg(2), step(Action::ReplaceIf, 0.0, &[arg(0), arg(1)]))
            }
            (Op::Select, Lane::Byte) => (arg(1), step(Action::KeepIf, 0.0, &[arg(0), arg(2)])),
            (&Op::Binary(function), lane) => {
                let is_swapped = prefers(arg(0), arg(1));
                let (before, other) = if is_swapped { (arg(1), arg(0)) } else { (arg(0), arg(1)) };
                match (lane, self.graph.constant(other)) {
                    (Lane::Byte, _) => (before, self.with_bytes(function, other)),
                    (_, Some(number)) => (before, with_number(function, is_swapped, number, other)?),
                    _ => (before, self.with_row(function, is_swapped, other)?),
                }
            }
            _ => return None,
        })
    }

    fn with_bytes(&self, function: Binary, other: Operand) -> Step<Operand> {
        match (function, self.parts(other, Binary::Add)) {
            (Binary::Add, Some(pair)) => step(Action::AddPair, 0.0, &pair),
            (Binary::Add, None) => step(Action::Add, 0.0, &[other]),
            (Binary::Min, _) => step(Action::Min, 0.0, &[other]),
            _ => step(Action::Max, 0.0, &[other]),
        }
    }

    /// The step that adds a multiple of a row.
    fn adding(&self, times: f64, row: Operand) -> Step<Operand> {
        match self.parts(row, Binary::Subtract).map(|[level, below]| (self.graph.constant(level), below)) {
            Some((Some(level), below)) => Step { level, ..step(Action::AddScaledGap, times, &[below]) },
            _ => step(Action::AddScaled, times, &[row]),
        }
    }

    fn with_row(&self, function: Binary, is_swapped: bool, other: Operand) -> Option<Step<Operand>> {
        let only = |action| step(action, 0.0, &[other]);
        let (sign, product) =
            if function == Binary::Add { (1.0, Action::AddProduct) } else { (-1.0, Action::SubtractProduct) };
        Some(match (function, self.parts(other, Binary::Multiply)) {
            (Binary::Subtract, _) if is_swapped => only(Action::SubtractFrom),
            (Binary::Add | Binary::Subtract, Some([a, b])) => match (self.graph.constant(a), self.graph.constant(b)) {
                (Some(number), _) => self.adding(sign * number, b),
                (_, Some(number)) => self.adding(sign * number, a),
                _ => step(product, 0.0, &[a, b]),
            },
            (Binary::Add, None) => {
                self.parts(other, Binary::Add).map_or(only(Action::Add), |pair| step(Action::AddPair, 0.0, &pair))
            }
            (Binary::Subtract, None) => only(Action::Subtract),
            (Binary::Multiply, _) => only(Action::Multiply),
            (Binary::Divide, _) => only(if is_swapped { Action::DivideInto } else { Action::Divide }),
            _ => return None,
        })
    }
}

/// `filled` is a row of the number.
fn with_number(function: Binary, is_swapped: bool, number: f64, filled: Operand) -> Option<Step<Operand>> {
    let action = match (function, is_swapped) {
        (Binary::Add, _) => Action::Shift,
        (Binary::Subtract, true) => Action::SubtractFromNumber,
        (Binary::Subtract, false) => return Some(step(Action::Shift, -number, &[])),
        (Binary::Multiply, _) => Action::Scale,
        (Binary::Divide, true) => return Some(step(Action::DivideInto, 0.0, &[filled])),
        (Binary::Divide, false) => Action::Shrink,
        (Binary::Max, false) if !number.is_nan() => Action::AtLeast,
        (Binary::Min, false) if !number.is_nan() => Action::AtMost,
        _ => return None,
    };
    Some(step(action, number, &[]))
}
