//! Running a program's passes and start formulas on planes.

use std::sync::Arc;

use life_expr::{
    Cause, Clause, Context, Evaluator, Expr, Fault, MAX_WORK, Registers, Span, Statement, Tape, Target, Update,
};

use super::blocks::Blocks;
use super::frame::Frame;
use super::together::Together;
use super::{IsInterrupted, Planes, START, context, max_start_work};
use crate::engine::Clock;
use crate::threads::Crew;
use crate::{Pass, Program, StateSet, WorldError};

/// Rough nanoseconds for a turn of a pass that goes one by one.
const TURN_COST: u64 = 400;

/// What has been worked out for a pass.
enum Prepared {
    Nothing,
    /// `None` if no tape can run it.
    Tape(Option<Tape>),
    Blocks(Blocks),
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
        check_work(self.cell_work, planes.frame.area.area() as f64)?;
        planes.commit();
        let before = (!self.unproved.is_empty()).then(|| planes.counts());
        let stepped = (0..self.prepared.len()).try_for_each(|index| self.run(index, planes, clock, stop));
        let checked =
            stepped.and_then(|()| before.map_or(Ok(()), |before| conserve(&self.unproved, &before, &planes.counts())));
        if checked.is_err() {
            planes.take_back();
        }
        // Measures can use a tape only if the margins are filled.
        planes.fill_margins();
        checked
    }

    /// Runs one pass. After an error, the generation must be taken back.
    pub(super) fn run(
        &mut self,
        index: usize,
        planes: &mut Planes,
        clock: &Clock,
        stop: IsInterrupted,
    ) -> Result<(), WorldError> {
        let program = self.program.clone();
        let context = pass_context(&program, planes, clock, index as u64, stop);
        let prepared = std::mem::replace(&mut self.prepared[index], Prepared::Nothing);
        self.prepared[index] = match &program.passes[index] {
            Pass::Together(update) => {
                let tape = if let Prepared::Tape(tape) = prepared { tape } else { self.tape(update, context, planes) };
                self.together(Together { update, tape: tape.as_ref(), context }, planes)?;
                if tape.as_ref().is_some_and(Tape::is_for_now) { Prepared::Nothing } else { Prepared::Tape(tape) }
            }
            Pass::Blocks(rewrites) => {
                let blocks = if let Prepared::Blocks(blocks) = prepared { blocks } else { Blocks::new(rewrites) };
                self.work += 2 * context.turns as u64;
                blocks.step(rewrites, planes, context).map_err(WorldError::Fault)?;
                Prepared::Blocks(blocks)
            }
            Pass::OneByOne(statements) => {
                self.work += TURN_COST * context.turns as u64;
                one_by_one(statements, planes, context).map_err(WorldError::Fault)?;
                Prepared::Nothing
            }
        };
        Ok(())
    }

    /// A tape, if one can run the update and the margin that it needs fits the budget. That margin is then made.
    fn tape(&self, update: &Update, context: Context, planes: &mut Planes) -> Option<Tape> {
        planes.fill_margins();
        let (tape, margin) = (Tape::new(update, context, planes)?, planes.frame.margin);
        let frame = Frame::new(planes.frame.area, [0, 1].map(|axis| tape.reach()[axis].max(margin[axis])));
        if frame.margin != margin {
            (Planes::memory(&self.program, &frame) <= self.budget).then(|| planes.set_frame(frame))?;
        }
        Some(tape)
    }

    fn together(&mut self, pass: Together, planes: &mut Planes) -> Result<(), WorldError> {
        planes.fill_margins();
        self.work += pass.work();
        pass.step(planes, &mut self.crew).map_err(WorldError::Fault)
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
        let mut context = pass_context(&program, planes, &Clock { seed, generation: 0 }, START, &|_| false);
        context.max_work = max_start_work(planes.topology);
        let tape = self.tape(&update, context, planes);
        self.together(Together { update: &update, tape: tape.as_ref(), context }, planes)?;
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

/// Compares the numbers of cells in each state before and after a generation. State 0 may be counted as none.
pub(super) fn conserve(sets: &[(StateSet, Span)], before: &[u128; 256], after: &[u128; 256]) -> Result<(), WorldError> {
    let gain = |state: usize| after[state] as i64 - before[state] as i64;
    let gain = |state: usize| if state == 0 { -(1..256).map(gain).sum::<i64>() } else { gain(state) };
    sets.iter().try_for_each(|(set, span)| match set.iter().map(|state| gain(state.into())).sum() {
        0 => Ok(()),
        change => Err(WorldError::Fault(Fault::new(Cause::NotConserved(change), *span, None))),
    })
}

fn one_by_one(statements: &[Statement], planes: &mut Planes, context: Context) -> Result<(), Fault> {
    planes.preserve();
    let (size, mut evaluator) = (planes.frame.size().map(|side| side as u32), Evaluator::new(context));
    (0..context.turns as u64).try_for_each(|turn| {
        if turn.is_multiple_of(64) && (context.is_interrupted)(64 * TURN_COST) {
            return Err(Fault::new(Cause::Interrupted, Span::default(), None));
        }
        evaluator.run(planes, statements, Some(context.dice.turn(turn).cell(size)), turn)
    })
}
