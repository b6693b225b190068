//! From nodes to instructions: which to fuse, how wide each row must be, and where to keep it.

use super::chain::{MAX_STEPS, Step};
use super::forms::PAGE;
use super::graph::{Graph, Lane, Op, Operand, Property};
use super::lookup::Table;
use crate::Binary;

/// Where a row is kept.
#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    /// The world's states, so many rows down.
    States(i32),
    Field(usize, i32),
    Register(usize),
}

/// A row to read, from so many columns in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Input {
    pub(super) place: Place,
    pub(super) column: i32,
    pub(super) lane: Lane,
}

#[derive(Clone, Debug)]
pub(super) enum Work {
    /// Steps that start from the first input. Each has the index of its own first input.
    Chain(Vec<(Step, usize)>),
    /// An operation, and the table of bytes that it needs, if any.
    Single(Op, Table),
}

#[derive(Clone, Debug)]
pub(super) struct Instruction {
    pub(super) work: Work,
    pub(super) lane: Lane,
    pub(super) inputs: Vec<Input>,
    /// The first column that it computes, counted from the chunk's, and how many more it has than the chunk.
    pub(super) first: i32,
    pub(super) extra: usize,
    pub(super) register: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    pub(super) instructions: Vec<Instruction>,
    pub(super) outputs: Vec<Input>,
    pub(super) registers: usize,
    /// How far past a row's ends, and above and below it, the world is read.
    pub(super) reach: [usize; 2],
}

/// The lowest and the highest shift at which each node is read, for those that are.
type Extents = Vec<Option<(i32, i32)>>;

fn widen(extents: &mut Extents, operand: Operand, (low, high): (i32, i32)) {
    let extent = extents[operand.node].get_or_insert((i32::MAX, i32::MIN));
    *extent = (extent.0.min(low + operand.shift), extent.1.max(high + operand.shift));
}

impl Schedule {
    pub(super) fn new(graph: &Graph, outputs: &[Operand]) -> Self {
        let mut readers = vec![0; graph.nodes.len()];
        outputs.iter().for_each(|output| readers[output.node] += 2);
        for (index, node) in graph.nodes.iter().enumerate().rev() {
            if readers[index] > 0 {
                node.args.iter().for_each(|arg| readers[arg.node] += 1);
            }
        }
        let (fuser, mut extents) = (Fuser { graph, readers }, vec![None; graph.nodes.len()]);
        outputs.iter().for_each(|&output| widen(&mut extents, output, (0, 0)));
        // The last node that reads each, which is the first to be met from the end.
        let mut last_reader = vec![None; graph.nodes.len()];
        outputs.iter().for_each(|output| last_reader[output.node] = Some(usize::MAX));
        let (mut planned, mut schedule) = (Vec::new(), Self::default());
        for (index, node) in graph.nodes.iter().enumerate().rev() {
            let Some(extent) = extents[index] else { continue };
            if let Op::Cells(Property::State | Property::Field(_), dy) = node.op {
                let reach = [extent.0.abs().max(extent.1.abs()), dy.abs()];
                schedule.reach = [0, 1].map(|axis| schedule.reach[axis].max(reach[axis] as usize));
                continue;
            }
            let (work, operands) = fuser.work(index);
            for &operand in &operands {
                widen(&mut extents, operand, extent);
                last_reader[operand.node].get_or_insert(index);
            }
            planned.push((index, extent, work, operands));
        }
        let (mut registers, mut free) = (vec![0; graph.nodes.len()], Vec::new());
        let input = |registers: &[usize], operand: Operand, first: i32| {
            let (node, column) = (&graph.nodes[operand.node], first + operand.shift);
            let (place, start) = match node.op {
                Op::Cells(Property::State, dy) => (Place::States(dy), 0),
                Op::Cells(Property::Field(index), dy) => (Place::Field(index, dy), 0),
                _ => (Place::Register(registers[operand.node]), extents[operand.node].map_or(0, |extent| extent.0)),
            };
            Input { place, column: column - start, lane: node.lane }
        };
        for (index, (first, last), work, operands) in planned.into_iter().rev() {
            let register = free.pop().unwrap_or(schedule.registers);
            (registers[index], schedule.registers) = (register, schedule.registers.max(register + 1));
            let inputs: Vec<_> = operands.iter().map(|&operand| input(&registers, operand, first)).collect();
            for (operand, input) in operands.iter().zip(&inputs) {
                if let Place::Register(register) = input.place
                    && last_reader[operand.node].take_if(|reader| *reader == index).is_some()
                {
                    free.push(register);
                }
            }
            let (lane, extra) = (graph.nodes[index].lane, (last - first) as usize);
            schedule.instructions.push(Instruction { work, lane, inputs, first, extra, register });
        }
        schedule.outputs = outputs.iter().map(|&output| input(&registers, output, 0)).collect();
        schedule
    }
}

/// Makes chains of the nodes that only one other reads.
struct Fuser<'a> {
    graph: &'a Graph,
    readers: Vec<u32>,
}

/// A node as a step: the operand that the chain has reached before it, and the step's own.
type Link = (Operand, Step, Vec<Operand>);

impl Fuser<'_> {
    fn work(&self, node: usize) -> (Work, Vec<Operand>) {
        let (mut start, mut links) = (Operand { node, shift: 0 }, Vec::new());
        while links.len() < MAX_STEPS
            && (links.is_empty() || self.readers[start.node] == 1)
            && let Some((before, step, operands)) = self.link(start)
        {
            links.push((step, operands));
            start = before;
        }
        if links.is_empty() {
            let node = &self.graph.nodes[node];
            return (Work::Single(node.op.clone(), Table::for_op(&node.op)), node.args.clone());
        }
        let (mut steps, mut inputs) = (Vec::new(), vec![start]);
        for (step, operands) in links.into_iter().rev() {
            steps.push((step, inputs.len()));
            inputs.extend(operands);
        }
        (Work::Chain(steps), inputs)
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

    fn link(&self, operand: Operand) -> Option<Link> {
        let (node, arg) = (&self.graph.nodes[operand.node], |index| self.graph.arg(operand, index));
        // Whether the chain should come through the second of two.
        let prefers = |a, b| !self.continues(a) && (self.continues(b) || self.graph.constant(a).is_some());
        Some(match (&node.op, node.lane) {
            (Op::Times(times), _) => (arg(0), Step::Scale((*times).into()), Vec::new()),
            (Op::Lookup(table), _) if table.len() <= PAGE => (arg(0), Step::Lookup(Table::page(table)), Vec::new()),
            (Op::Select, Lane::Byte) if prefers(arg(1), arg(2)) => (arg(2), Step::ReplaceIf, vec![arg(0), arg(1)]),
            (Op::Select, Lane::Byte) => (arg(1), Step::KeepIf, vec![arg(0), arg(2)]),
            (&Op::Binary(function), lane) => {
                let is_swapped = prefers(arg(0), arg(1));
                let (before, other) = if is_swapped { (arg(1), arg(0)) } else { (arg(0), arg(1)) };
                let (step, operands) = match lane {
                    Lane::Byte => self.byte_step(function, other),
                    _ => self.real_step(function, is_swapped, other)?,
                };
                (before, step, operands)
            }
            _ => return None,
        })
    }

    fn byte_step(&self, function: Binary, other: Operand) -> (Step, Vec<Operand>) {
        match (function, self.parts(other, Binary::Add)) {
            (Binary::Add, Some(pair)) => (Step::AddPair, pair.into()),
            (Binary::Add, None) => (Step::Add, vec![other]),
            (Binary::Min, _) => (Step::Min, vec![other]),
            _ => (Step::Max, vec![other]),
        }
    }

    /// Each of these gives exactly the bits of the operations that it stands for.
    fn real_step(&self, function: Binary, is_swapped: bool, other: Operand) -> Option<(Step, Vec<Operand>)> {
        let sign = if function == Binary::Subtract { -1.0 } else { 1.0 };
        let step = match (function, is_swapped, self.graph.constant(other)) {
            (Binary::Subtract, true, Some(number)) => return Some((Step::SubtractFromNumber(number), Vec::new())),
            (Binary::Subtract, true, None) => Step::SubtractFrom,
            (Binary::Add | Binary::Subtract, _, Some(number)) => return Some((Step::Shift(sign * number), Vec::new())),
            (Binary::Add | Binary::Subtract, _, None) => {
                if let Some([a, b]) = self.parts(other, Binary::Multiply) {
                    return Some(match (self.graph.constant(a), self.graph.constant(b)) {
                        (Some(number), _) => (Step::AddScaled(sign * number), vec![b]),
                        (_, Some(number)) => (Step::AddScaled(sign * number), vec![a]),
                        _ => (if sign < 0.0 { Step::SubtractProduct } else { Step::AddProduct }, vec![a, b]),
                    });
                }
                match self.parts(other, Binary::Add) {
                    _ if sign < 0.0 => Step::Subtract,
                    Some(pair) => return Some((Step::AddPair, pair.into())),
                    None => Step::Add,
                }
            }
            (Binary::Multiply, _, Some(number)) => return Some((Step::Scale(number), Vec::new())),
            (Binary::Multiply, _, None) => Step::Multiply,
            (Binary::Divide, true, _) => Step::DivideInto,
            (Binary::Divide, false, _) => Step::Divide,
            _ => return None,
        };
        Some((step, vec![other]))
    }
}
