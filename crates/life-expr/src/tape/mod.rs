//! The evaluator that works on rows of cells at a time.
//!
//! ```text
//! for each chunk of a row:
//!     for each instruction: compute it for every cell of the chunk
//!     store the results
//! ```
//!
//! [`lower`] turns expressions into a [`graph`] of operations on rows, in which nothing is computed twice and
//! [`forms`] has done all that can be done beforehand. [`fuse`] and [`schedule`] make those into instructions, and [`run`] carries
//! them out with the processor's vectors. Parameters are built in, so a slider makes a new tape, from the same tree.

mod aligned;
mod cells;
mod chain;
mod forms;
mod fuse;
mod graph;
mod lookup;
mod lower;
mod places;
mod run;
mod schedule;
mod sets;

pub use aligned::Aligned;
use fearless_simd::dispatch;
use graph::{Lane, Operand};
use lower::Lowering;
use run::{Chunk, Sources, store_finite};
use schedule::{Schedule, Work};

use crate::space::Filled;
use crate::{Context, Dice, Evaluator, Expr, Members, Rows, Space, Update};

/// The cells in a chunk of numbers, whose rows then stay in the fastest cache. Bytes take four times as many.
const CHUNK: usize = 512;
/// The most rows of values that a tape keeps at once.
const MAX_REGISTERS: usize = 512;

/// An [`Update`], compiled for one world and one set of parameters.
#[derive(Clone, Debug)]
pub struct Tape {
    schedule: Schedule,
    /// Whether the last output marks the cells that may fault.
    has_doubt: bool,
    is_for_now: bool,
    cost: f64,
    chunk: usize,
    /// The values that a register must have room for.
    room: usize,
}

/// The working memory of tapes, for one thread.
#[derive(Debug, Default)]
pub struct Registers(Vec<Aligned<u64>>);

/// Where one row's next values go. Each is as long as the row.
#[derive(Debug)]
pub struct RowsMut<'a, 'b> {
    /// The states, if they change.
    pub states: Option<&'a mut [u8]>,
    /// Each field of the update, in its order.
    pub fields: &'a mut [&'b mut [f32]],
}

impl Tape {
    /// `None` if only an [`Evaluator`] can run the update, as when it reads a cell at a varying offset.
    pub fn new(update: &Update, context: Context, space: &dyn Space) -> Option<Self> {
        let mut evaluator = Evaluator::new(context);
        let mut lowering = Lowering::new(space, &mut evaluator);
        let (state, fields) = lowering.update(update)?;
        let state = (!update.clauses.is_empty()).then(|| lowering.graph.encode(&state, |state| state as u8));
        Self::finish(lowering, state.into_iter().chain(fields).collect())
    }

    /// Whether an update is sure to leave a cell in state 0 if all that it sees are, in a world of any shape.
    pub fn keeps_background(update: &Update, context: Context) -> bool {
        let mut evaluator = Evaluator::new(context);
        let mut lowering = Lowering::new(&Filled(0), &mut evaluator);
        lowering.is_empty = true;
        lowering.update(update).is_some_and(|(state, _)| state.is_false())
    }

    /// A tape that gives whether each cell is a member of a set, and its value.
    pub(crate) fn of_members(
        members: &Members,
        value: Option<&Expr>,
        evaluator: &mut Evaluator,
        space: &dyn Space,
    ) -> Option<Self> {
        let mut lowering = Lowering::new(space, evaluator);
        lowering.set_member(members, (0, 0));
        let is_member = members.filter.as_ref().map_or(Some(forms::Form::TRUE), |filter| lowering.number(filter))?;
        let mut outputs = vec![lowering.graph.encode(&is_member, |truth| truth as u8)];
        if let Some(value) = value {
            let value = lowering.only_if(&is_member, |this| this.number(value))?;
            outputs.push(lowering.graph.real(&value, false));
        }
        Self::finish(lowering, outputs)
    }

    fn finish(mut lowering: Lowering, mut outputs: Vec<Operand>) -> Option<Self> {
        let has_doubt = !lowering.doubt.is_false();
        if has_doubt {
            outputs.push(lowering.graph.encode(&lowering.doubt, |truth| truth as u8));
        }
        let schedule = Some(Schedule::new(&lowering.graph, &outputs)).filter(|plan| plan.registers <= MAX_REGISTERS)?;
        let has_numbers = schedule.instructions.iter().any(|instruction| instruction.lane != Lane::Byte);
        let chunk = if has_numbers { CHUNK } else { 4 * CHUNK };
        let extra = schedule.instructions.iter().map(|instruction| instruction.extra).max().unwrap_or(0);
        let cost = |instruction: &schedule::Instruction| {
            let steps = if let Work::Chain(steps) = &instruction.work { 1 + steps.len() } else { 4 };
            steps as f64 * if instruction.lane == Lane::Byte { 0.02 } else { 0.08 }
        };
        let cost = 0.1 + schedule.instructions.iter().map(cost).sum::<f64>();
        Some(Self {
            schedule,
            has_doubt,
            is_for_now: lowering.is_for_now,
            cost,
            chunk,
            room: chunk + extra + Rows::SLACK,
        })
    }

    /// The width and the height of the margin that it reads.
    pub const fn reach(&self) -> [usize; 2] {
        self.schedule.reach
    }

    /// Whether it holds only for the generation and the cells that it was made with.
    pub const fn is_for_now(&self) -> bool {
        self.is_for_now
    }

    /// Rough nanoseconds for a cell.
    pub const fn cost(&self) -> f64 {
        self.cost
    }

    /// Works out one of the rows, counted from their top, and says whether it could. If not, it was interrupted or a cell may
    /// fault, and an [`Evaluator`] must do the row. The rows need a margin of [`reach`](Self::reach).
    pub fn run(
        &self,
        (space, rows): (&dyn Space, &Rows),
        context: Context,
        row: usize,
        next: &mut RowsMut,
        registers: &mut Registers,
    ) -> bool {
        let first = usize::from(next.states.is_some());
        self.chunks(space, rows, context.dice, row).all(|chunk| {
            if (context.is_interrupted)((self.cost * chunk.length as f64) as u64) {
                return false;
            }
            let Some(sources) = self.compute(&chunk, registers, (first, next.fields)) else { return false };
            let (outputs, columns) = (&self.schedule.outputs, chunk.column..chunk.column + chunk.length);
            if let Some(states) = &mut next.states
                && let Some(output) = outputs[0]
            {
                states[columns.clone()].copy_from_slice(&sources.read(output)[..chunk.length]);
            }
            next.fields.iter_mut().zip(&outputs[first..]).all(|(field, output)| {
                let field = &mut field[columns.clone()];
                output.is_none_or(|output| dispatch!(rows.level, _simd => store_finite(sources.read(output), field)))
            })
        })
    }

    /// Gives `take` the outputs of [`Self::of_members`] in reading order, and says whether it took them all.
    pub(crate) fn survey(
        &self,
        space: &dyn Space,
        rows: &Rows,
        take: &mut impl FnMut(&[u8], Option<&[f64]>) -> bool,
    ) -> bool {
        let outputs = &self.schedule.outputs[..self.schedule.outputs.len() - usize::from(self.has_doubt)];
        let (registers, value) = (&mut Registers::default(), outputs.get(1).copied().flatten());
        let mut chunks = (0..rows.size[1]).flat_map(|row| self.chunks(space, rows, Dice::default(), row));
        (0..2).all(|axis| self.reach()[axis] <= rows.margin[axis])
            && chunks.all(|chunk| {
                self.compute(&chunk, registers, (0, &mut [])).zip(outputs[0]).is_some_and(|(sources, members)| {
                    take(&sources.read(members)[..chunk.length], value.map(|value| sources.read(value)))
                })
            })
    }

    fn chunks<'a>(
        &self,
        space: &'a dyn Space,
        rows: &'a Rows,
        dice: Dice,
        row: usize,
    ) -> impl Iterator<Item = Chunk<'a>> {
        let (width, most) = (rows.size[0], self.chunk);
        (0..width).step_by(most).map(move |column| Chunk {
            space,
            rows,
            dice,
            column,
            row,
            length: most.min(width - column),
        })
    }

    /// Runs the instructions, and gives where to find the outputs unless a cell may fault.
    fn compute<'a>(
        &self,
        chunk: &Chunk<'a>,
        Registers(registers): &'a mut Registers,
        fields: (usize, &mut [&mut [f32]]),
    ) -> Option<Sources<'a>> {
        let room = registers.first().map_or(0, |register| register.len());
        if room < self.room || registers.len() < self.schedule.registers {
            let count = registers.len().max(self.schedule.registers).max(1);
            *registers = (0..count).map(|_| Aligned::zeros(room.max(self.room))).collect();
        }
        let is_finite = chunk.run(&self.schedule.instructions, registers, fields);
        let (sources, doubt) = (chunk.sources(registers), self.schedule.outputs.last().filter(|_| self.has_doubt));
        let doubts = doubt.copied().flatten().map_or(&[][..], |doubt| &sources.read::<u8>(doubt)[..chunk.length]);
        (is_finite && doubts.iter().fold(0, |any, doubt| any | doubt) == 0).then_some(sources)
    }
}
