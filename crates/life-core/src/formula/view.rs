//! Any engine's cells as expressions see them.

use std::ops::{Deref, DerefMut};

use life_expr::{Cell, Rows, Shape, Space, SpaceMut};

use super::{cell, point, shape};
use crate::engine::Engine;
use crate::{PatternRef, Point, State, Topology};

pub(crate) struct View<E> {
    pub(crate) engine: E,
    pub(crate) topology: Topology,
}

impl<E: Deref<Target = dyn Engine>> Space for View<E> {
    fn shape(&self) -> Shape {
        shape(self.topology)
    }

    fn resolve(&self, at: Cell) -> Option<Cell> {
        self.topology.resolve(point(at)).map(cell)
    }

    fn state(&self, at: Cell) -> State {
        self.topology.resolve(point(at)).map_or(0, |at| self.engine.get(at))
    }

    fn field(&self, index: usize, at: Cell) -> f32 {
        self.engine.planes().map_or(0.0, |planes| planes.field(index, at))
    }

    fn state_counts(&self) -> Vec<u128> {
        let mut counts = self.engine.state_counts();
        if self.topology.is_finite() {
            counts[0] = self.topology.extent().area() - counts.iter().sum::<u128>();
        }
        counts.into()
    }

    fn for_each_live(&self, visit: &mut dyn FnMut(Cell) -> bool) {
        _ = PatternRef::of(&*self.engine).try_for_each_run(|run| {
            (0..run.length as i64).all(|dx| visit(cell(run.start + Point::new(dx, 0)))).then_some(()).ok_or(())
        });
    }

    fn rows(&self) -> Option<Rows<'_>> {
        self.engine.planes()?.rows()
    }
}

impl<E: DerefMut<Target = dyn Engine>> SpaceMut for View<E> {
    fn set_state(&mut self, at: Cell, state: State) -> bool {
        self.engine.set_within_budget(point(at), state).is_ok()
    }

    fn set_field(&mut self, _: usize, _: Cell, _: f32) {}

    /// A world with fields is written through its planes.
    fn fields(&self) -> usize {
        0
    }
}

/// The endless plane, given by the state at each offset from one cell.
pub(crate) struct Around<'a>(pub(crate) Point, pub(crate) &'a dyn Fn(i32, i32) -> State);

impl Space for Around<'_> {
    fn shape(&self) -> Shape {
        shape(Topology::UNBOUNDED)
    }

    fn resolve(&self, at: Cell) -> Option<Cell> {
        Some(at)
    }

    fn state(&self, at: Cell) -> State {
        self.1((at.x - self.0.x) as i32, (at.y - self.0.y) as i32)
    }

    fn field(&self, _: usize, _: Cell) -> f32 {
        0.0
    }

    fn state_counts(&self) -> Vec<u128> {
        Vec::new()
    }
}
