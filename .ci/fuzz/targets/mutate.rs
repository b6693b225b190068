//! Mutations that keep a text's syntax, so that inputs get past the parser to the checks behind it.

const EDGES: &str = "0 1 2 3 7 8 9 63 64 65 100 255 256 257 500 501 4096 16384 65535 65536 1000000 2000000000 \
                     2147483647 4294967295 1152921504606846975 -1152921504606846976 9223372036854775807 \
                     -9223372036854775808 18446744073709551615 -1 -64 0.5 1e308 1e-320 NaN inf";

/// Changes a number to one at the edge of some range, repeats or drops a line, or leaves it to libFuzzer.
pub fn mutate(buffer: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let (text, seed) = (&buffer[..size], seed as usize);
    let (choice, place, value) = (seed % 8, seed / 8 % 8191, seed / 8 / 8191);
    let mut pieces: Vec<&[u8]> = match choice {
        0..3 => text.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect(),
        3 | 4 => text.split_inclusive(|&byte| byte == b'\n').collect(),
        _ => Vec::new(),
    };
    let candidates: Vec<usize> =
        (0..pieces.len()).filter(|&at| choice >= 3 || pieces[at][0].is_ascii_digit()).collect();
    if let Some(&at) = candidates.get(place % candidates.len().max(1)) {
        match choice {
            0..3 => pieces[at] = EDGES.split(' ').cycle().nth(value % 1000).unwrap().as_bytes(),
            3 => pieces.insert(at, pieces[value % pieces.len()]),
            _ => _ = pieces.remove(at),
        }
        let changed = pieces.concat();
        if changed.len() <= max_size {
            buffer[..changed.len()].copy_from_slice(&changed);
            return changed.len();
        }
    }
    libfuzzer_sys::fuzzer_mutate(buffer, size, max_size)
}
