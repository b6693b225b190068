//! Programs stepped in the plainest way, with none of the engines' code.

use std::collections::BTreeMap;

use life_expr::{Cell, Context, Evaluator, Fault, Shape, Space, SpaceMut, Update, Value};

use crate::engine::Clock;
use crate::formula::{cell, context, point, shape};
use crate::{Border, Corner, MAX_FIELDS, Outside, Pass, Point, Program, Rect, Rewrite, State, Topology, Universe};

/// The cells of an area, by row and column.
#[derive(Clone)]
pub(super) struct Naive<'a> {
    program: &'a Program,
    topology: Topology,
    area: Rect,
    pub(super) cells: BTreeMap<(i64, i64), (State, Vec<f32>)>,
}

impl<'a> Naive<'a> {
    pub(super) fn of(universe: &Universe, program: &'a Program, area: Rect) -> Self {
        let fields = |at| (0..program.fields.len()).map(|index| universe.field(index, at)).collect();
        let cells = area.points().map(|at| ((at.y, at.x), (universe.get(at), fields(at)))).collect();
        Self { program, topology: universe.topology(), area, cells }
    }

    pub(super) fn step(&self, clock: &Clock) -> Result<Self, Fault> {
        let mut world = self.clone();
        for (number, pass) in (0..).zip(&self.program.passes) {
            let mut context = context((&self.program.params, self.program.states), clock, number, &|_| false);
            context.turns = self.cells.len() as f64;
            match pass {
                Pass::Together(update) => world = world.together(update, context)?,
                Pass::Blocks(rewrites) => world = world.blocks(rewrites, context)?,
                Pass::OneByOne(statements) => {
                    for turn in 0..self.cells.len() as u64 {
                        let drawn = context.dice.turn(turn).cell([self.area.width as u32, self.area.height as u32]);
                        Evaluator::naive(context).run(&mut world, statements, Some(drawn), turn)?;
                    }
                }
            }
        }
        Ok(world)
    }

    fn together(&self, update: &Update, context: Context) -> Result<Self, Fault> {
        let (mut next, mut evaluator) = (self.clone(), Evaluator::naive(context));
        for (&(y, x), (state, fields)) in &mut next.cells {
            let mut values = [0.0; MAX_FIELDS];
            *state = evaluator.update(self, update, Cell { x, y }, &mut values)?;
            update.fields.iter().zip(values).for_each(|((index, _), value)| fields[*index] = value);
        }
        Ok(next)
    }

    fn blocks(&self, rewrites: &[Rewrite], context: Context) -> Result<Self, Fault> {
        let (mut next, mut evaluator) = (self.clone(), Evaluator::naive(context));
        let is_whole = |at: Point| self.topology.border() == Border::Loop || self.area.contains(at + Point::new(1, 1));
        let is_first = |at: Point| [at.x, at.y].iter().all(|at| at.rem_euclid(2) as u64 == context.generation % 2);
        for corner in self.area.points().filter(|&at| is_first(at) && is_whole(at)) {
            for rewrite in rewrites {
                let mut fitting = Vec::new();
                for way in (0..8).filter(|way| (rewrite.mirror || way / 4 == 0) && (rewrite.rotate || way % 4 == 0)) {
                    let cells = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| {
                        let (x, y) = (0..way % 4).fold((x ^ (way / 4), y), |(x, y), _| (1 - y, x));
                        cell(corner + Point::new(x, y))
                    });
                    let mut holds = |when| evaluator.evaluate(self, when, Some(cell(corner)), &cells.map(Value::Cell));
                    if rewrite.from.iter().zip(cells).all(|(from, at)| from.contains(self.state(at)))
                        && rewrite.when.as_ref().map_or(Ok(Value::Truth(true)), &mut holds)? == Value::Truth(true)
                    {
                        fitting.push(cells.map(|at| self.resolve(at).map(|Cell { x, y }| (y, x)).unwrap()));
                    }
                }
                if let Some(keys) = fitting.get(context.dice.lot(cell(corner), fitting.len())) {
                    for (key, to) in keys.iter().zip(rewrite.to) {
                        next.cells.insert(
                            *key,
                            match to {
                                Corner::Carry(from) => self.cells[&keys[from]].clone(),
                                Corner::State(state) => (state, self.cells[key].1.clone()),
                            },
                        );
                    }
                    break;
                }
            }
        }
        Ok(next)
    }
}

impl Space for Naive<'_> {
    fn shape(&self) -> Shape {
        shape(self.topology)
    }

    fn resolve(&self, at: Cell) -> Option<Cell> {
        self.topology.resolve(point(at)).map(cell)
    }

    fn state(&self, at: Cell) -> State {
        self.resolve(at).and_then(|at| self.cells.get(&(at.y, at.x))).map_or(0, |cell| cell.0)
    }

    fn field(&self, index: usize, at: Cell) -> f32 {
        let nearest = (at.y.clamp(self.area.y, self.area.bottom() - 1), at.x.clamp(self.area.x, self.area.right() - 1));
        match (self.resolve(at), self.program.fields[index].outside) {
            (Some(at), _) => self.cells[&(at.y, at.x)].1[index],
            (None, Outside::Value(value)) => value,
            (None, Outside::Nearest) => self.cells[&nearest].1[index],
        }
    }

    fn state_counts(&self) -> Vec<u128> {
        unreachable!("a naive evaluator does not ask this of a bounded world")
    }
}

impl SpaceMut for Naive<'_> {
    fn set_state(&mut self, at: Cell, state: State) -> bool {
        self.cells.get_mut(&(at.y, at.x)).unwrap().0 = state;
        true
    }

    fn set_field(&mut self, index: usize, at: Cell, value: f32) {
        self.cells.get_mut(&(at.y, at.x)).unwrap().1[index] = value;
    }

    fn fields(&self) -> usize {
        self.program.fields.len()
    }
}
