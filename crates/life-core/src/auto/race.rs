//! Stepping on whichever of tiles and HashLife is the quicker, and moving the cells between them.

use super::{Engines, InUse};
use crate::engine::Clock;
use crate::tiles::{self, BlockCost};
use crate::{Interrupt, WorldError};

/// Rough nanoseconds to move the cells of a 64×64 square from an engine to the other.
const MOVE_WORK: f64 = 3000.0;
/// While tiles are faster, a tree may keep one part in this many of the budget, and at most so many bytes.
const PARKED_PARTS: usize = 8;
const MOST_PARKED: usize = 32 << 20;
/// Tiles keep some awake beside those that change.
const AWAKE_PER_CHANGING: f64 = 1.25;

impl Engines {
    /// Steps to generation `until`, as part of a step that ends at `goal`.
    pub(super) fn advance_on_either(
        &mut self,
        clock: &mut Clock,
        (until, goal): (u64, u64),
        interrupt: &Interrupt,
    ) -> Result<(), WorldError> {
        let mut stuck_at = None;
        while clock.generation < until && !interrupt.is_raised() {
            self.review(goal - clock.generation, interrupt);
            match self.run_ration(clock, (until, goal), interrupt) {
                Err(error @ WorldError::Memory { .. }) => {
                    let again = stuck_at.replace(clock.generation) == Some(clock.generation);
                    if again || !self.move_for_room() {
                        return Err(error);
                    }
                }
                outcome => outcome?,
            }
        }
        Ok(())
    }

    /// Steps for as long as the ledger allows.
    fn run_ration(
        &mut self,
        clock: &mut Clock,
        (until, goal): (u64, u64),
        interrupt: &Interrupt,
    ) -> Result<(), WorldError> {
        let (ledger, start) = (&mut self.ledger, clock.generation);
        match &mut self.in_use {
            InUse::Tiles(tiles) if tiles.is_asleep() => tiles.advance(clock, until, interrupt)?,
            InUse::Tiles(tiles) => {
                let look = ledger.is_worth_looking().then(|| self.repetition.next_look(start));
                let end = look.unwrap_or(u64::MAX).min(start.saturating_add(ledger.tile_ration()));
                tiles.advance(clock, until.min(end), interrupt)?;
                ledger.record_tiles(tiles.work(), clock.generation - start);
                if look == Some(clock.generation) {
                    self.repetition.look(&**tiles, self.options.memory / 64);
                }
            }
            InUse::Tree(tree) => {
                let unfinished = tree.advance_within(clock, until, interrupt, ledger.tree_ration(goal - start))?;
                ledger.record_tree(tree.work(), clock.generation - start, unfinished);
            }
            _ => self.current_mut().advance(clock, until, interrupt)?,
        }
        Ok(())
    }

    /// Moves the cells if the ledger says so.
    fn review(&mut self, remaining: u64, interrupt: &Interrupt) {
        let budget = self.budget();
        match &mut self.in_use {
            InUse::Tiles(tiles) if self.ledger.are_tiles_due() => {
                let memory = tiles.memory();
                let most_parked = MOST_PARKED.min(budget / PARKED_PARTS).min(budget.saturating_sub(memory) / 2);
                self.parked.take_if(|tree| tree.memory() > most_parked);
                self.block_work = tiles.work_per_tile().or(self.block_work);
                let (novelty, move_work) = (self.repetition.take_novelty(), MOVE_WORK * tiles.count() as f64);
                // Cells that take more as tiles might not fit beside their tree, and so could not come back.
                let may_leave = memory <= budget / 2 || novelty.is_some_and(|novelty| novelty < 0.1);
                if self.ledger.review_tiles(remaining, novelty, move_work, may_leave) && !self.move_to_tree() {
                    self.ledger.give_up_on_tree();
                }
            }
            InUse::Tree(tree) if self.ledger.is_tree_due() => {
                let before = tree.work();
                if self.ledger.wants_tile_pace()
                    && let Some(changing) = tree.changing_blocks(interrupt)
                {
                    let each = self.block_work.unwrap_or_else(|| BlockCost::of(&self.rule, self.options).work as f64);
                    let pace = AWAKE_PER_CHANGING * changing as f64 * each;
                    self.ledger.set_tile_pace(pace, (tree.work() - before) as f64);
                }
                if self.ledger.review_tree(remaining, || MOVE_WORK * tree.blocks() as f64) {
                    self.move_to_tiles();
                }
            }
            _ => {}
        }
    }

    /// A world that is too large for one engine may fit the other.
    pub(super) fn move_for_room(&mut self) -> bool {
        let moved = match self.in_use {
            InUse::Tiles(_) => self.move_to_tree(),
            InUse::Tree(_) => self.move_to_tiles(),
            _ => false,
        };
        self.ledger.give_up_on_tree();
        self.parked = None;
        moved
    }

    fn move_to_tree(&mut self) -> bool {
        self.start_tree(|tree, tiles| tree.take_over(tiles)).is_ok()
    }

    /// Expands the tree if the budget holds both it and the tiles, and parks HashLife.
    fn move_to_tiles(&mut self) -> bool {
        let options = self.engine_options();
        let InUse::Tree(tree) = &mut self.in_use else { return false };
        let blocks = usize::try_from(tree.blocks()).unwrap_or(usize::MAX);
        let memory = blocks.saturating_mul(BlockCost::of(&self.rule, options).memory);
        if memory > options.memory {
            return false;
        }
        // The second generation of tiles is made only once they step.
        if memory / 2 + tree.memory() > options.memory {
            tree.forget();
        }
        if memory / 2 + tree.memory() > options.memory {
            return false;
        }
        let Ok(tiles) = tiles::new(&self.rule, self.topology, options, tree.layout()) else { return false };
        let is_worth_parking = tree.memory() <= MOST_PARKED.min((options.memory - memory) / PARKED_PARTS);
        if let InUse::Tree(tree) = self.switch_to(InUse::Tiles(tiles)) {
            self.parked = is_worth_parking.then_some(tree);
        }
        true
    }
}
