//! Golly's rule files: tables, trees and colours.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| life_fuzz::run_rule_file(bytes));

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    life_fuzz::mutate(buffer, size, max_size, seed)
});
