//! Rule files in RON and JSON, cell lists, and the locator that marks their errors.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| life_fuzz::run_rule_file(bytes));

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    life_fuzz::mutate(buffer, size, max_size, seed)
});
