//! Rulestrings of every notation, with a grid suffix.
#![no_main]

use life_fuzz::{run_rule, show};
use life_rules::{Compiled, grid_suffix, split_grid};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let parsed = split_grid(text).and_then(|(rule, topology)| Ok((Compiled::from_rulestring(rule)?, topology)));
    let (rule, topology) = match parsed {
        Ok(parsed) => parsed,
        Err(error) => return show(error),
    };
    if let Some(canonical) = rule.rulestring() {
        let topology = topology.unwrap_or(life_core::Topology::UNBOUNDED);
        let whole = format!("{canonical}{}", grid_suffix(&topology));
        let (again, grid) = split_grid(&whole).unwrap();
        assert_eq!(grid.unwrap_or(life_core::Topology::UNBOUNDED), topology);
        assert_eq!(Compiled::from_rulestring(again).unwrap().rulestring(), Some(canonical));
    }
    run_rule(&rule, topology);
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    life_fuzz::mutate(buffer, size, max_size, seed)
});
