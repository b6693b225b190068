//! Reading and writing random soups: `cargo bench -p life-formats`. Files named after `--` are timed too.

use std::hint::black_box;
use std::time::{Duration, Instant};

use life_core::{Cells, Pattern, Rect};
use life_formats::{Format, Metadata, read, write};

const TRIES: usize = 10;

fn best<T>(mut work: impl FnMut() -> T) -> Duration {
    let once = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    (0..TRIES).map(once).min().unwrap_or_default()
}

fn report(name: &str, bytes: &[u8]) {
    let file = read(name, bytes).unwrap_or_else(|error| panic!("{error}"));
    let reading = best(|| read(name, bytes));
    let writing = best(|| write(file.format, &file.pattern, &file.metadata));
    println!("{name:<32} {:>6.2} MB   read {reading:>8.2?}   write {writing:>8.2?}", bytes.len() as f64 / 1e6);
}

fn soup(format: Format, side: u64, shares: &[(u8, f64)]) -> Vec<u8> {
    let soup = Pattern::from(Cells::random(Rect::centred(side, side), shares, 1));
    write(format, &soup, &Metadata::default()).expect("a soup is within the limits").bytes
}

fn main() {
    let half = soup(Format::Rle, 2048, &[(1, 0.5)]);
    report("RLE 2048², half full", &half);
    report("RLE 2048², half full, CRLF", String::from_utf8_lossy(&half).replace('\n', "\r\n").as_bytes());
    report("RLE 4096², 3% full", &soup(Format::Rle, 4096, &[(1, 0.03)]));
    report("RLE 2048², four states", &soup(Format::Rle, 2048, &[(1, 0.25), (2, 0.25), (3, 0.25)]));
    report("macrocell 2048², half full", &soup(Format::Macrocell, 2048, &[(1, 0.5)]));
    for path in std::env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        report(&path, &std::fs::read(&path).unwrap_or_else(|error| panic!("{path}: {error}")));
    }
}
