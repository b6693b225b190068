//! The reference stepper as an engine.

use std::sync::Arc;

use crate::engine::{Clock, Engine};
use crate::{Cells, Dice, Interrupt, Pattern, Point, Raster, Rect, Rule, State, Topology, WorldError};

pub(crate) struct Naive {
    pub(crate) rule: Arc<Rule>,
    pub(crate) topology: Topology,
    pub(crate) cells: Cells,
    pub(crate) still: bool,
}

impl Engine for Naive {
    fn get(&self, at: Point) -> State {
        self.cells.get(at)
    }
    fn set(&mut self, at: Point, state: State) {
        self.still = false;
        self.cells.set(at, state)
    }
    fn paste(&mut self, cells: &Cells) -> Result<(), WorldError> {
        self.still = false;
        self.cells.paste(&cells.cropped(self.topology.extent()));
        Ok(())
    }
    fn clear(&mut self, area: Rect) {
        self.still = false;
        self.cells = self.cells.iter().filter(|(at, _)| !area.contains(*at)).collect()
    }
    fn copy(&self, area: Rect) -> Result<Cells, WorldError> {
        Ok(self.cells.cropped(area))
    }
    fn pattern(&self) -> Pattern {
        self.cells.clone().into()
    }
    fn advance(&mut self, clock: &mut Clock, until: u64, interrupt: &Interrupt) -> Result<(), WorldError> {
        while clock.generation < until && !interrupt.is_raised() {
            let next = crate::reference::step(
                &self.rule,
                &self.topology,
                &self.cells,
                Dice::new(clock.seed, clock.generation),
            );
            self.still = next == self.cells;
            self.cells = next;
            clock.generation += 1;
        }
        Ok(())
    }
    fn is_still(&self) -> bool {
        self.still
    }
    fn population(&self) -> u128 {
        self.cells.population().into()
    }
    fn state_counts(&self) -> [u128; 256] {
        self.cells.state_counts()
    }
    fn bounds(&self) -> Option<Rect> {
        self.cells.bounds()
    }
    fn render(&self, raster: &mut Raster) {
        *raster = self.cells.render(raster.viewport())
    }
    fn memory(&self) -> usize {
        self.cells.memory()
    }
}
