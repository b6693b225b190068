//! Snapshots: what opens is run, saved and opened again.
#![no_main]

use life_fuzz::{GENERATIONS, Home, show};
use life_sim::Interrupt;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let home = Home::get();
    let mut simulation = match home.open(bytes) {
        Ok(simulation) => simulation,
        Err(error) => return show(error),
    };
    _ = simulation.step(GENERATIONS, &Interrupt::new());
    simulation.take_notices().into_iter().for_each(show);
    if simulation.universe().population() < 5000 {
        let saved = simulation.snapshot().unwrap();
        match home.open(saved.as_bytes()) {
            Ok(again) => assert_eq!(again.snapshot().unwrap(), saved),
            Err(error) => assert!(error.message().contains("memory"), "{error}"),
        }
    }
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    life_fuzz::mutate(buffer, size, max_size, seed)
});
