//! The settings file: it is checked, and a glider is run under it.
#![no_main]

use life_fuzz::{GENERATIONS, Home, show};
use life_sim::{Interrupt, check};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let home = Home::get();
    let path = home.set_settings(bytes);
    match home.open(b"bo$2bo$3o!") {
        Ok(mut simulation) => {
            simulation.take_notices().into_iter().for_each(show);
            _ = simulation.step(GENERATIONS, &Interrupt::new());
            check(&path, simulation.library()).map_or_else(show, |checked| show(checked.summary));
        }
        Err(error) => show(error),
    }
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    life_fuzz::mutate(buffer, size, max_size, seed)
});
