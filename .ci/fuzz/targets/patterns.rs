//! Pattern files of every format: what is read is written, read back and run.
#![no_main]

use std::sync::Arc;

use life_core::{Rule, Topology};
use life_formats::{Format, read, read_within, write};
use life_fuzz::{MEMORY, run, show, torus};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = match read_within("fuzz", bytes, MEMORY / 16) {
        Ok(file) => file,
        Err(error) => return show(error),
    };
    file.warnings.iter().for_each(show);
    file.metadata.comments.iter().chain(&file.metadata.name).chain(&file.metadata.rule).for_each(show);
    if file.pattern.population() > 2000 {
        return;
    }
    let cells = file.pattern.to_cells(usize::MAX).unwrap();
    let is_small = |width, height| u128::from(width) * u128::from(height) < 4000;
    let fits_a_picture = is_small(file.frame.width, file.frame.height)
        && file.metadata.topology.is_none_or(|world| is_small(world.extent().width, world.extent().height));
    let format = Format::EXTENSIONS[bytes.len() % Format::EXTENSIONS.len()].1;
    let keeps_all = matches!(format, Format::Rle | Format::Macrocell);
    if (keeps_all || fits_a_picture)
        && let Ok(written) = write(format, &file.pattern, &file.metadata)
    {
        let again = read("written", &written.bytes).unwrap();
        assert_eq!(again.pattern.population(), file.pattern.population());
        assert!(!keeps_all || again.pattern.to_cells(usize::MAX).unwrap() == cells);
    }
    if cells.memory() < 20_000 {
        let topology =
            file.metadata.topology.unwrap_or(if bytes.len() % 3 == 0 { torus() } else { Topology::UNBOUNDED });
        run(Arc::new(Rule::conway()), topology, &file.into_pattern(&topology).map_states(|_| 1));
    }
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    life_fuzz::mutate(buffer, size, max_size, seed)
});
