//! Running a program's passes and start formulas on planes.

use std::ops::Range;
use std::sync::Arc;

use life_expr::{
    Agents, Cause, Clause, Context, Evaluator, Expr, Fault, MAX_WORK, Registers, SpaceMut, Span, Statement, Tape,
    Target, Update,
};

use super::blocks::Blocks;
use super::frame::Frame;
use super::together::Together;
use super::{Among, IsInterrupted, Planes, START, agents_of, changing, context, max_start_work, params_of, seeing};
use crate::engine::Clock;
use crate::threads::Crew;
use crate::{Interrupt, Pass, Program, StateSet, WorldError};

/// Rough nanoseconds for a turn of a pass that goes one by one.
const TURN_COST: u64 = 400;

/// What has been worked out for a pass.
enum Prepared {
    Nothing,
    /// `None` if no tape can run it.
    Tape(Option<Tape>),
    Blocks(Blocks),
}

/// What the passes of a generation have done so far. Agents may act between two, and what those change is not counted.
#[derive(Default)]
pub(crate) struct Gains {
    passes: usize,
    /// The cells that each unproved set of states has gained.
    cells: Vec<i64>,
}

/// A program, ready to run.
pub(super) struct Passes {
    pub(super) program: Arc<Program>,
    prepared: Vec<Prepared>,
    unproved: Vec<(StateSet, Span)>,
    cell_work: (f64, Span),
    crew: Crew<Registers>,
    /// The bytes that the planes may take.
    pub(super) budget: usize,
    /// Rough nanoseconds so far.
    pub(super) work: u64,
}

impl Passes {
    pub(super) fn new(program: Arc<Program>, threads: usize, budget: usize) -> Self {
        let prepared = program.passes.iter().map(|_| Prepared::Nothing).collect();
        let (unproved, cell_work) = (program.unproved(), program.work());
        Self { prepared, unproved, cell_work, program, crew: Crew::new(threads), budget, work: 0 }
    }

    /// Takes a generation, or leaves the planes as they were.
    pub(super) fn step(&mut self, planes: &mut Planes, clock: &Clock, stop: IsInterrupted) -> Result<(), WorldError> {
        planes.commit();
        let stepped = self.run_some(0..self.prepared.len(), planes, None, &mut Gains::default(), (clock, stop));
        if stepped.is_err() {
            planes.take_back();
        }
        // Measures can use a tape only if the margins are filled.
        planes.fill_margins();
        stepped
    }

    /// Runs some of a generation's passes. After an error, the generation must be taken back.
    pub(super) fn run_some(
        &mut self,
        passes: Range<usize>,
        planes: &mut Planes,
        mut among: Option<Among>,
        gains: &mut Gains,
        (clock, stop): (&Clock, IsInterrupted),
    ) -> Result<(), WorldError> {
        check_work(self.cell_work, planes.frame.area.area() as f64)?;
        let before = (!self.unproved.is_empty()).then(|| planes.counts());
        for index in passes.start..passes.end.min(self.prepared.len()) {
            self.run(index, planes, &mut among, clock, stop)?;
            gains.passes += 1;
        }
        let Some(before) = before else { return Ok(()) };
        gains.add(&self.unproved, &before, &planes.counts());
        if gains.passes < self.prepared.len() { Ok(()) } else { gains.check(&self.unproved) }
    }

    /// Runs one pass. After an error, the generation must be taken back.
    pub(super) fn run(
        &mut self,
        index: usize,
        planes: &mut Planes,
        among: &mut Option<Among>,
        clock: &Clock,
        stop: IsInterrupted,
    ) -> Result<(), WorldError> {
        let program = self.program.clone();
        let mut context = pass_context(&program, planes, clock, index as u64, stop);
        context.params = params_of(&program, among);
        let prepared = std::mem::replace(&mut self.prepared[index], Prepared::Nothing);
        self.prepared[index] = match &program.passes[index] {
            Pass::Together(update) => {
                let agents = agents_of(among);
                let tape =
                    if let Prepared::Tape(tape) = prepared { tape } else { self.tape(update, context, planes, agents) };
                self.together(Together { update, tape: tape.as_ref(), context }, planes, agents)?;
                if tape.as_ref().is_some_and(Tape::is_for_now) { Prepared::Nothing } else { Prepared::Tape(tape) }
            }
            Pass::Blocks(rewrites) => {
                let blocks = if let Prepared::Blocks(blocks) = prepared { blocks } else { Blocks::new(rewrites) };
                self.work += 2 * context.turns as u64;
                blocks.step(rewrites, planes, agents_of(among), context).map_err(WorldError::Fault)?;
                Prepared::Blocks(blocks)
            }
            Pass::OneByOne(statements) => {
                self.work += TURN_COST * context.turns as u64;
                let size = planes.frame.size().map(|side| side as u32);
                changing(planes, among, |space| one_by_one(statements, space, size, context))
                    .map_err(WorldError::Fault)?;
                Prepared::Nothing
            }
        };
        Ok(())
    }

    /// A tape, if one can run the update and the margin that it needs fits the budget. That margin is then made.
    fn tape(
        &self,
        update: &Update,
        context: Context,
        planes: &mut Planes,
        agents: Option<&dyn Agents>,
    ) -> Option<Tape> {
        planes.fill_margins();
        let (tape, margin) = (seeing(planes, agents, |space| Tape::new(update, context, space))?, planes.frame.margin);
        let frame = Frame::new(planes.frame.area, [0, 1].map(|axis| tape.reach()[axis].max(margin[axis])));
        if frame.margin != margin {
            (Planes::memory(&self.program, &frame) <= self.budget).then(|| planes.set_frame(frame))?;
        }
        Some(tape)
    }

    fn together(&mut self, pass: Together, planes: &mut Planes, agents: Option<&dyn Agents>) -> Result<(), WorldError> {
        planes.fill_margins();
        self.work += pass.work();
        pass.step(planes, agents, &mut self.crew).map_err(WorldError::Fault)
    }

    /// Gives the states or a field their first values, as in generation 0.
    pub(super) fn start(
        &mut self,
        target: Target,
        start: &Expr,
        planes: &mut Planes,
        seed: u64,
    ) -> Result<(), WorldError> {
        let (program, mut update) = (self.program.clone(), Update::default());
        update.is_precise = true;
        match target {
            Target::Field(index) => update.fields.push((index, start.clone())),
            _ => update.clauses.push(Clause { when: None, to: start.clone() }),
        }
        let mut context = pass_context(&program, planes, &Clock { seed, generation: 0 }, START, &Interrupt::never);
        context.max_work = max_start_work(planes.topology);
        let tape = self.tape(&update, context, planes, None);
        self.together(Together { update: &update, tape: tape.as_ref(), context }, planes, None)?;
        planes.commit();
        Ok(())
    }
}

pub(super) fn pass_context<'a>(
    program: &'a Program,
    planes: &Planes,
    clock: &Clock,
    pass: u64,
    stop: IsInterrupted<'a>,
) -> Context<'a> {
    let mut context = context((&program.params, program.states), clock, pass, stop);
    context.turns = planes.frame.area.area() as f64;
    context
}

/// Refuses a generation that is sure to be too long, given [`Program::work`].
pub(super) fn check_work((terms, costliest): (f64, Span), cells: f64) -> Result<(), WorldError> {
    let fault = Fault::new(Cause::TooMuchWork(MAX_WORK.into()), costliest, None);
    if terms * cells > MAX_WORK { Err(WorldError::Fault(fault)) } else { Ok(()) }
}

impl Gains {
    /// Compares the numbers of cells in each state before and after some passes. State 0 may be counted as none.
    pub(super) fn add(&mut self, sets: &[(StateSet, Span)], before: &[u128; 256], after: &[u128; 256]) {
        let gain = |state: usize| after[state] as i64 - before[state] as i64;
        let gain = |state: usize| if state == 0 { -(1..256).map(gain).sum::<i64>() } else { gain(state) };
        self.cells.resize(sets.len(), 0);
        for (cells, (set, _)) in self.cells.iter_mut().zip(sets) {
            *cells += set.iter().map(|state| gain(state.into())).sum::<i64>();
        }
    }

    pub(super) fn check(&self, sets: &[(StateSet, Span)]) -> Result<(), WorldError> {
        match self.cells.iter().zip(sets).find(|(change, _)| **change != 0) {
            Some((&change, &(_, span))) => Err(WorldError::Fault(Fault::new(Cause::NotConserved(change), span, None))),
            None => Ok(()),
        }
    }
}

fn one_by_one(
    statements: &[Statement],
    space: &mut dyn SpaceMut,
    size: [u32; 2],
    context: Context,
) -> Result<(), Fault> {
    let mut evaluator = Evaluator::new(context);
    (0..context.turns as u64).try_for_each(|turn| {
        if turn.is_multiple_of(64) && (context.is_interrupted)(64 * TURN_COST) {
            return Err(Fault::new(Cause::Interrupted, Span::default(), None));
        }
        evaluator.run(space, statements, Some(context.dice.turn(turn).cell(size)), turn)
    })
}
