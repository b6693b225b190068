//! Model files, and so the evaluators: what opens is set up, explained, run and measured in a small world.
#![no_main]

use life_fuzz::{GENERATIONS, Home, show};
use life_sim::{Interrupt, Point};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut simulation = match Home::get().open_at_size(bytes, Some((10, 6))) {
        Ok(simulation) => simulation,
        Err(error) => return show(error),
    };
    simulation.explain(Point::default());
    simulation.step(GENERATIONS, &Interrupt::new()).err().into_iter().for_each(show);
    simulation.measures(&Interrupt::new()).1.into_iter().for_each(show);
    simulation.take_notices().into_iter().for_each(show);
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    life_fuzz::mutate(buffer, size, max_size, seed)
});
