//! Cutting a step into leaps, and telling whether it ended still.

use super::future::{Limits, Stop};
use super::leaf::Leaf;
use super::survey::Walk;
use super::{FIRST_LEAP, HashLife, Ration, border};
use crate::engine::Clock;
use crate::{Interrupt, Quadtree, Rect, WorldError};

/// The root of a longer leap would need more than 63 levels.
const LONGEST_LEAP: u64 = 1 << 59;

impl<L: Leaf> HashLife<L> {
    pub(super) fn leap_until(
        &mut self,
        clock: &mut Clock,
        until: u64,
        interrupt: &Interrupt,
        ration: Ration,
    ) -> Result<u64, WorldError> {
        let limits = Limits { interrupt, work: self.work.saturating_add(ration.work) };
        self.reported = self.work;
        while clock.generation < until && !interrupt.is_raised() {
            if self.still {
                clock.generation = until;
                interrupt.report(until);
                break;
            }
            self.is_odd = self.odd_kernel.is_some() && clock.generation % 2 == 1;
            let generations = if self.is_odd { 1 } else { self.next_leap(until - clock.generation) };
            let (generations, before) = (generations.min(self.room_to_leap()), self.work);
            let error = match self.check(&limits).and_then(|()| self.leap_from(|tree| tree.root, generations, &limits))
            {
                Err(Stop::Interrupted) => {
                    // A first leap that was long on trust must not keep a watched world at its start. A world that has
                    // come round to the same root starts short again too, which costs it little.
                    if interrupt.is_raised() && self.root == self.earlier {
                        self.leap = self.leap.min(FIRST_LEAP);
                    }
                    return Ok(generations);
                }
                Err(Stop::Memory) => WorldError::Memory { budget: self.budget },
                Ok(root) if root.level > Quadtree::MAX_LEVEL => WorldError::Coordinates,
                Ok(root) => {
                    (self.earlier, self.root) = (self.root, root);
                    clock.generation += generations;
                    interrupt.report(clock.generation);
                    let (work, leap) = (self.work - before, self.leap);
                    if work <= ration.leap_work {
                        self.leap = self.leap.max(2 << generations.ilog2()).min(LONGEST_LEAP);
                    }
                    self.is_leap_new = self.leap > leap || self.is_leap_new && self.is_odd;
                    let worth_asking = clock.generation == until || self.root == self.earlier;
                    self.still =
                        worth_asking && self.odd_kernel.is_none() && self.ended_still(generations, &limits) == Ok(true);
                    // The next leap would not be finished.
                    if ration.leap_work < u64::MAX && self.work.saturating_add(work) > limits.work {
                        break;
                    }
                    continue;
                }
            };
            if generations == 1 {
                return Err(error);
            }
            self.leap = 1 << (generations - 1).ilog2();
        }
        Ok(0)
    }

    /// A short leap goes over the whole pattern too, and is cheapest before the pattern has grown. So while leaps double,
    /// they also take what the longer ones would leave over at the end of the step.
    fn next_leap(&self, remaining: u64) -> u64 {
        let left_over = if self.odd_kernel.is_some() { remaining & !1 } else { remaining } % self.leap;
        // Any other length would put the later leaps out of step with the futures that are known.
        let is_in_step = self.leap <= FIRST_LEAP || left_over == self.leap / 2;
        if left_over > 0 && is_in_step && self.is_leap_new { left_over } else { self.leap.min(remaining) }
    }

    /// Whether the last generation of the leap that was just taken changed nothing.
    fn ended_still(&mut self, generations: u64, limits: &Limits) -> Result<bool, Stop> {
        if generations == 1 {
            return Ok(self.root == self.earlier);
        }
        // Each root is read after the leap beside it, which may renumber it.
        Ok(!self.sample_changes()
            && self.leap_from(|tree| tree.root, 1, limits)? == self.root
            && (self.root == self.earlier
                || self.leap_from(|tree| tree.earlier, generations - 1, limits)? == self.root))
    }

    /// Whether the next generation changes one of the first few squares: a quick proof of life.
    fn sample_changes(&mut self) -> bool {
        const SAMPLE: usize = 16;
        let (mut quads, mut seen) = (Vec::new(), 0);
        let world = border::inside(self.topology);
        self.forest.walk(self.root, Rect::EVERYWHERE, |square, corner| {
            if square.level > L::LEVEL + 1 {
                return Walk::Into;
            }
            quads.extend(world.encloses(square.area(corner)).then(|| self.forest.quad(square)));
            seen += 1;
            if seen < SAMPLE { Walk::Past } else { Walk::Stop }
        });
        let [now, next] = [0, 1].map(|generations| {
            let mut middles = [L::zeroed(); SAMPLE];
            L::step(&mut self.kernel, self.forest.leaves.entries(), &quads, generations, &mut middles);
            middles
        });
        now != next
    }
}
