//! The pass in which every cell reads the world as it began.

use std::ops::Range;

use life_expr::{Agents, Cause, Cell, Context, Evaluator, Fault, Registers, Rows, RowsMut, Space, Span, Tape, Update};

use super::{Planes, seeing};
use crate::threads::Crew;
use crate::{MAX_FIELDS, State};

/// Rough nanoseconds for the tree-walking evaluator to take a term.
const TERM_COST: f64 = 8.0;

/// An update, and all that it needs but the cells.
#[derive(Clone, Copy)]
pub(super) struct Together<'a> {
    pub(super) update: &'a Update,
    pub(super) tape: Option<&'a Tape>,
    pub(super) context: Context<'a>,
}

/// Where the next values of some rows go. Each slice starts at the first row's first cell.
pub(super) struct Band<'a> {
    pub(super) rows: Range<usize>,
    pub(super) states: Option<&'a mut [State]>,
    pub(super) fields: Vec<&'a mut [f32]>,
}

impl Together<'_> {
    /// Rough nanoseconds for all the cells.
    pub(super) fn work(&self) -> u64 {
        (self.tape.map_or_else(|| self.walk_cost(), Tape::cost) * self.context.turns) as u64
    }

    /// Rough nanoseconds for one cell with no tape.
    fn walk_cost(&self) -> f64 {
        TERM_COST * self.update.expressions().map(|expr| expr.facts().work as f64).sum::<f64>()
    }

    /// Steps a whole world, whose margins are filled. A fault is that of the first cell in reading order.
    pub(super) fn step(
        &self,
        planes: &mut Planes,
        agents: Option<&dyn Agents>,
        crew: &mut Crew<Registers>,
    ) -> Result<(), Fault> {
        let mut states = (!self.update.clauses.is_empty()).then(|| planes.states.buffer());
        let mut fields: Vec<_> = self.update.fields.iter().map(|(index, _)| planes.fields[*index].buffer()).collect();
        let (world, frame) = (&*planes, planes.frame);
        let rows = world.rows().expect("planes have rows");
        let cuts = crew.cut(self.work(), rows.size[1], 1);
        let mut state_rows = states.as_mut().map(|states| frame.whole_rows(states));
        let mut field_rows: Vec<_> = fields.iter_mut().map(|field| frame.whole_rows(field)).collect();
        let mut outcomes = vec![Ok(()); cuts.len() - 1];
        let jobs = cuts.windows(2).zip(&mut outcomes).map(|(cut, outcome)| {
            let length = ..(cut[1] - cut[0]) * frame.stride;
            let states = state_rows.as_mut().and_then(|rows| rows.split_off_mut(length));
            let fields = field_rows.iter_mut().filter_map(|rows| rows.split_off_mut(length)).collect();
            (Band { rows: cut[0]..cut[1], states, fields }, outcome)
        });
        crew.each(jobs.collect(), |(mut whole, outcome), registers| {
            let states = whole.states.as_deref_mut().map(|rows| &mut rows[frame.margin[0]..]);
            let fields = whole.fields.iter_mut().map(|rows| &mut rows[frame.margin[0]..]).collect();
            let band = Band { rows: whole.rows, states, fields };
            *outcome = seeing(world, agents, |space| self.band(space, &rows, band, registers));
            // Were another thread to do this, both ends of every row would travel to its cache and back.
            whole.states.into_iter().for_each(|rows| frame.fill_sides(rows, world.state_edge()));
            for (rows, (index, _)) in whole.fields.into_iter().zip(&self.update.fields) {
                frame.fill_sides(rows, world.field_edge(*index));
            }
        });
        states.into_iter().for_each(|states| planes.states.replace(states));
        fields.into_iter().zip(&self.update.fields).for_each(|(next, (index, _))| planes.fields[*index].replace(next));
        planes.complete_margins(true);
        outcomes.into_iter().collect()
    }

    pub(super) fn band(
        &self,
        space: &dyn Space,
        rows: &Rows,
        band: Band,
        registers: &mut Registers,
    ) -> Result<(), Fault> {
        let (width, mut evaluator) = (rows.size[0], Evaluator::new(self.context));
        let mut state_rows = band.states.map(|states| states.chunks_mut(rows.stride));
        let mut field_rows: Vec<_> = band.fields.into_iter().map(|field| field.chunks_mut(rows.stride)).collect();
        let (mut fields, cell_work) = (Vec::new(), self.walk_cost() as u64);
        for row in band.rows {
            fields.clear();
            fields.extend(field_rows.iter_mut().filter_map(Iterator::next).map(|values| &mut values[..width]));
            let states = state_rows.as_mut().and_then(Iterator::next).map(|states| &mut states[..width]);
            let next = &mut RowsMut { states, fields: &mut fields };
            if self.tape.is_some_and(|tape| tape.run((space, rows), self.context, row, next, registers)) {
                continue;
            }
            for column in 0..width {
                if (self.context.is_interrupted)(cell_work) {
                    return Err(Fault::new(Cause::Interrupted, Span::default(), None));
                }
                let cell = Cell { x: rows.origin.x + column as i64, y: rows.origin.y + row as i64 };
                let mut values = [0.0; MAX_FIELDS];
                let state = evaluator.update(space, self.update, cell, &mut values)?;
                next.states.iter_mut().for_each(|states| states[column] = state);
                next.fields.iter_mut().zip(values).for_each(|(field, value)| field[column] = value);
            }
        }
        Ok(())
    }
}
