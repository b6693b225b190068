//! From nodes to instructions: how wide each row must be, and where to keep it.

use super::chain::Step;
use super::fuse::Fuser;
use super::graph::{Graph, Lane, Node, Op, Operand, Property};
use super::lookup::Table;

/// The numbers in a vector of a common width.
const ALIGNMENT: i32 = 8;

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
    /// Steps that start from the one input.
    Chain(Vec<Step<Input>>),
    /// The table of bytes that an operation needs, if any, and the operation.
    Single(Table, Op),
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
    /// The output that it is, if it is a chain of 32-bit numbers that nothing else reads. It then skips the register.
    pub(super) output: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    pub(super) instructions: Vec<Instruction>,
    /// Where each output is found; `None` if its instruction stores it.
    pub(super) outputs: Vec<Option<Input>>,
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
        let (fuser, mut extents) = (Fuser::new(graph, outputs), vec![None; graph.nodes.len()]);
        outputs.iter().for_each(|&output| widen(&mut extents, output, (0, 0)));
        // The last node that reads each, which is the first to be met from the end.
        let mut last_reader = vec![None; graph.nodes.len()];
        outputs.iter().for_each(|output| last_reader[output.node] = Some(usize::MAX));
        let (mut planned, mut schedule) = (Vec::new(), Self::default());
        for (index, node) in graph.nodes.iter().enumerate().rev() {
            let Some(mut extent) = extents[index] else { continue };
            if let Op::Cells(Property::State | Property::Field(_), dy) = node.op {
                let reach = [extent.0.abs().max(extent.1.abs()), dy.abs()];
                schedule.reach = [0, 1].map(|axis| schedule.reach[axis].max(reach[axis] as usize));
                continue;
            }
            let (operands, steps) = fuser.chain(index).unwrap_or_else(|| (node.args.clone(), Vec::new()));
            // A wide row of numbers starts at a whole vector, so that those who read it seldom straddle two.
            if node.lane != Lane::Byte && extent.1 - extent.0 >= ALIGNMENT {
                extent.0 -= extent.0.rem_euclid(ALIGNMENT);
                extents[index] = Some(extent);
            }
            for &operand in operands.iter().chain(steps.iter().flat_map(|step| &step.inputs)) {
                widen(&mut extents, operand, extent);
                last_reader[operand.node].get_or_insert(index);
            }
            planned.push((index, extent, operands, steps));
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
        for (index, (first, last), operands, steps) in planned.into_iter().rev() {
            let register = free.pop().unwrap_or(schedule.registers);
            (registers[index], schedule.registers) = (register, schedule.registers.max(register + 1));
            let mut read = |&operand: &Operand| {
                let input = input(&registers, operand, first);
                if let Place::Register(register) = input.place
                    && last_reader[operand.node].take_if(|reader| *reader == index).is_some()
                {
                    free.push(register);
                }
                input
            };
            let (Node { op, lane, .. }, inputs) =
                (graph.nodes[index].clone(), operands.iter().map(&mut read).collect());
            let placed = steps.iter().map(|step @ &Step { action, number, level, table, .. }| Step {
                action,
                number,
                level,
                table,
                inputs: step.inputs.iter().map(&mut read).collect(),
            });
            let work =
                if steps.is_empty() { Work::Single(Table::for_op(&op), op) } else { Work::Chain(placed.collect()) };
            let extra = (last - first) as usize;
            let is_direct = !steps.is_empty() && lane == Lane::Single && fuser.is_only_output(index);
            let output = outputs.iter().position(|output| is_direct && output.node == index);
            schedule.instructions.push(Instruction { work, lane, inputs, first, extra, register, output });
        }
        schedule.outputs = outputs.iter().map(|&output| Some(input(&registers, output, 0))).collect();
        schedule.instructions.iter().filter_map(|it| it.output).for_each(|output| schedule.outputs[output] = None);
        schedule
    }
}
