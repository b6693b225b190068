//! Taking tiles through generations: one at a time, in rounds or in waves.

use super::format::Format;
use super::region::Region;
use super::{Tiles, wave};
use crate::engine::Clock;
use crate::{Dice, Interrupt, WorldError};

/// Rough nanoseconds that a round takes apart from its tiles, and a tile that has a region apart from its cells.
const ROUND_WORK: u64 = 30;
pub(super) const REGION_WORK: u64 = 100;
/// Rough nanoseconds that a tile takes to see across a seam.
const SEAM_WORK: u64 = 100;

impl<F: Format> Tiles<F> {
    pub(super) fn step_until(
        &mut self,
        clock: &mut Clock,
        until: u64,
        interrupt: &Interrupt,
    ) -> Result<(), WorldError> {
        let is_odd = clock.generation % 2 == 1;
        if std::mem::replace(&mut self.is_odd, is_odd) != is_odd && self.odd.is_some() {
            self.wake_all();
        }
        while clock.generation < until && !interrupt.is_raised() {
            match self.store.begin_generation() {
                // The cells that could not go on may have been erased since.
                Err(_) if !self.stepped => {
                    self.wake_all();
                    self.store.begin_generation()?;
                }
                outcome => outcome?,
            }
            let work = self.work;
            clock.generation += self.step(Dice::new(clock.seed, clock.generation), until - clock.generation);
            interrupt.spend(self.work - work);
            (self.stepped, self.is_odd) = (true, clock.generation % 2 == 1);
            interrupt.report(clock.generation);
        }
        Ok(())
    }

    /// Starts again from the present cells alone. What slept under one rule, for example, may not under another.
    pub(super) fn wake_all(&mut self) {
        self.store.forget_past();
        let grid = self.store.atlas.grid;
        for (index, _) in self.store.atlas.iter().collect::<Vec<_>>() {
            let mut watchers = 0;
            self.format.for_each_strip(self.store.cells(index), |column, row, strip| {
                watchers |= Region::of_row(column, row, strip.live()).watchers(&grid);
            });
            self.store.wake_whole(index, watchers);
        }
    }

    /// Takes from one to `most` generations, and says how many.
    fn step(&mut self, dice: Dice, most: u64) -> u64 {
        let depth = wave::DEPTH as u64;
        if F::OUTRUNS_MEMORY
            && most >= depth
            && let Some(awake) = self.store.awake_for_wave()
        {
            let (format, effort) = (&self.format, awake * self.format.cost());
            self.store.wave(self.next_round(awake), |band| band.run(format, &mut self.crew, dice, effort));
            (self.work, self.last) = (self.work + depth * effort, (awake, effort));
            return depth;
        }
        let generations = self.store.begin_round().min(most);
        if self.store.listed().is_empty() {
            self.store.idle(most);
            self.last = (0, 0);
            return most;
        }
        let (tiles, range) = (self.store.listed().len() as u64, self.store.atlas.grid.range as i16);
        // Whoever asks for one generation is likely to ask for one again.
        let next_round = if most > 1 { self.next_round(tiles) } else { 1 };
        let (format, crew) = match self.odd.as_deref_mut().filter(|_| dice.is_odd) {
            Some((format, crew)) => (&*format, crew),
            None => (&self.format, &mut self.crew),
        };
        let effort = if F::HAS_REGIONS {
            let cells: u64 = self.store.regions().iter().map(|region| region.grown(range).area()).sum();
            tiles * REGION_WORK + ((cells * format.cost()) >> (2 * format.shift()))
        } else {
            tiles * format.cost()
        };
        for left in (0..generations).rev() {
            self.store.step(dice, if left == 0 { next_round } else { 0 }, |batch| crew.step(format, batch, effort));
        }
        self.store.end_round();
        self.last = (tiles, effort);
        self.work += generations * effort + ROUND_WORK + self.store.listed_seams() * SEAM_WORK;
        generations
    }

    fn next_round(&self, awake: u64) -> u64 {
        if self.odd.is_none() { self.format.round(awake, self.store.atlas.count() as u64) } else { 1 }
    }
}
