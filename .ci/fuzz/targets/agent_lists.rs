//! Lists of agents: what is read is written and read back.
#![no_main]

use life_formats::AgentList;
use life_fuzz::show;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    AgentList::recognises(bytes);
    match AgentList::read("fuzz", bytes) {
        Ok(list) => assert_eq!(AgentList::read("written", list.to_text().as_bytes()), Ok(list)),
        Err(error) => show(error),
    }
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    life_fuzz::mutate(buffer, size, max_size, seed)
});
