//! Changes to cells that stand only if their whole generation does.

use std::ops::Deref;

use crate::{Interrupt, Point, State, Universe, WorldError};

/// Writes to a universe, which reads as that universe. Dropped before it is committed, it takes them all back.
pub struct Transaction<'a> {
    universe: &'a mut Universe,
    is_budgeted: bool,
    is_out_of_memory: bool,
}

impl<'a> Transaction<'a> {
    /// A transaction that is held to the universe's memory budget.
    pub fn new(universe: &'a mut Universe) -> Self {
        Self { universe, is_budgeted: true, is_out_of_memory: false }
    }

    /// A transaction whose writes never fail, as those of [`Universe::set`] do not.
    pub fn unbudgeted(universe: &'a mut Universe) -> Self {
        Self { universe, is_budgeted: false, is_out_of_memory: false }
    }

    /// Sets one cell, unless the point is not in the world or the state not in the rule.
    #[inline]
    pub fn set(&mut self, at: Point, state: State) -> Result<(), WorldError> {
        let old = self.universe.get(at);
        if old == state {
            return Ok(());
        }
        self.universe.undo_log.push((at, old));
        if self.is_budgeted {
            self.universe.set_within_budget(at, state).inspect_err(|_| self.is_out_of_memory = true)
        } else {
            self.universe.set(at, state);
            Ok(())
        }
    }

    /// As [`Universe::reserve`].
    pub fn reserve(&mut self, bytes: usize) -> Result<(), WorldError> {
        if self.is_budgeted {
            self.universe.reserve(bytes).inspect_err(|_| self.is_out_of_memory = true)
        } else {
            Ok(())
        }
    }

    /// Keeps the writes.
    pub fn commit(self) {
        self.universe.undo_log.clear();
    }

    /// Advances one generation and keeps the writes, and says so; or, if it is interrupted, does neither.
    pub fn step(mut self, interrupt: &Interrupt) -> Result<bool, WorldError> {
        if interrupt.is_urgent() {
            return Ok(false);
        }
        let stepped = self.universe.finish_generation(interrupt);
        self.is_out_of_memory = matches!(stepped, Err(WorldError::Memory { .. }));
        Ok(stepped?.then(|| self.commit()).is_some())
    }
}

impl Deref for Transaction<'_> {
    type Target = Universe;

    #[inline]
    fn deref(&self) -> &Universe {
        self.universe
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        if self.universe.undo_log.is_empty() {
            return;
        }
        for (at, state) in std::mem::take(&mut self.universe.undo_log).into_iter().rev() {
            self.universe.set(at, state);
        }
        if self.is_out_of_memory {
            // The room that the writes took would otherwise stay taken. If this fails, the cells are still right.
            let _ = self.universe.restore(&self.universe.freeze());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::{Cells, EngineChoice, EngineOptions, Rect, Rule, Topology};

    fn soup(engine: EngineChoice, memory: usize) -> Universe {
        let options = EngineOptions { engine, memory, ..EngineOptions::default() };
        let mut universe = Universe::new(Arc::new(Rule::conway()), Topology::UNBOUNDED, options).unwrap();
        universe.paste(&Cells::random(Rect::centred(90, 90), &[(1, 0.4)], 5)).unwrap();
        universe.step(3, &Interrupt::new()).unwrap();
        universe
    }

    #[test]
    fn writes_that_are_taken_back_change_neither_the_present_nor_the_future() {
        for engine in [EngineChoice::Tiles, EngineChoice::HashLife] {
            let [mut touched, mut untouched] = [(); 2].map(|()| soup(engine, 64 << 20));
            let mut writes = Transaction::new(&mut touched);
            for (turn, at) in (0..3).flat_map(|_| Rect::centred(141, 3).points()).enumerate() {
                writes.set(at, (turn % 7 % 2) as State).unwrap();
            }
            assert!(!writes.holds(&untouched.freeze()));
            drop(writes);
            for generations in [0, 1, 20] {
                for universe in [&mut touched, &mut untouched] {
                    universe.step(generations, &Interrupt::new()).unwrap();
                }
                assert!(touched.holds(&untouched.freeze()), "{engine:?}, {generations} more");
            }
        }
    }

    #[test]
    fn writes_stop_at_the_budget_and_give_their_room_back() {
        let budget = 1 << 20;
        for engine in [EngineChoice::Tiles, EngineChoice::HashLife, EngineChoice::Auto] {
            let mut universe = soup(engine, budget);
            let before = universe.freeze();
            let mut writes = Transaction::new(&mut universe);
            let scattered = |index: i64| Point::new(index * 7919 % 100_003 * 997, index * index % 99_991 * 991);
            let refusal = (0..100_000).try_for_each(|index| writes.set(scattered(index), 1));
            assert_eq!(refusal, Err(WorldError::Memory { budget }), "{engine:?}");
            // A tree's tables may all double between two looks.
            let most = if engine == EngineChoice::Tiles { budget } else { 3 * budget };
            assert!(writes.memory() <= most, "{engine:?} took {}", writes.memory());
            drop(writes);
            assert!(universe.holds(&before), "{engine:?}");
            assert_eq!(universe.step(5, &Interrupt::new()), Ok(()), "{engine:?}");
        }
    }
}
