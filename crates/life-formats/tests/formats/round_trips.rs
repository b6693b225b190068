//! What is written reads back the same.

use life_core::{Border, Cells, Pattern, Point, Quadtree, Rect, State, Topology};
use life_formats::{Format, Metadata, to_text, write};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{cells, file, seeded};

const SIDE: i64 = 150;

/// A soup under some runs, within `SIDE` of the origin.
fn some_cells(highest: State) -> impl Strategy<Value = Cells> {
    let run = (-SIDE..0, -SIDE..SIDE, 1..SIDE as u64, 1..=highest);
    (0..90u64, 0..20u64, 0.0..1.0, any::<u64>(), vec(run, 0..8)).prop_map(move |(width, height, share, seed, runs)| {
        let mut cells = Cells::random(Rect::centred(width, height), &[(1, share / 2.0), (highest, share / 2.0)], seed);
        runs.into_iter().for_each(|(x, y, length, state)| cells.set_run(Point::new(x, y), length, state));
        cells
    })
}

fn offset() -> impl Strategy<Value = Point> {
    let coordinate = || prop_oneof![-20..20i64, -(1i64 << 59)..1 << 59];
    (coordinate(), coordinate()).prop_map(|(x, y)| Point::new(x, y))
}

/// Two groups of cells anywhere on the plane.
fn far_cells(highest: State) -> impl Strategy<Value = Cells> {
    (some_cells(highest), offset(), some_cells(highest), offset()).prop_map(|(mut a, by, mut b, other)| {
        a.translate(by);
        b.translate(other);
        a.paste(&b);
        a
    })
}

fn any_far_cells() -> impl Strategy<Value = Cells> {
    prop_oneof![far_cells(1), far_cells(3), far_cells(255)]
}

fn written(format: Format, pattern: impl Into<Pattern>, metadata: &Metadata) -> String {
    String::from_utf8(write(format, &pattern.into(), metadata).unwrap().bytes).unwrap()
}

fn metadata(generation: u64) -> Metadata {
    let mut metadata = file("#N A name\n#O Someone\n#C One\n#C\n#C   Two\nx = 0, y = 0, rule = B2/S/3\n!").metadata;
    (metadata.generation, metadata.many_states) = (generation, false);
    metadata
}

/// RLE read one character at a time.
fn plainly_decoded(body: &str) -> Cells {
    let (mut cells, mut at, mut count, mut lots) = (Cells::new(), Point::default(), 0, 0);
    for letter in body.bytes() {
        match letter {
            b'\n' => {}
            b'0'..=b'9' => count = 10 * count + i64::from(letter - b'0'),
            b'p'..=b'x' => lots = letter - b'o',
            b'$' => (at, count) = (Point::new(0, at.y + count.max(1)), 0),
            _ => {
                let state =
                    if letter.is_ascii_uppercase() { letter - b'@' + 24 * lots } else { State::from(letter == b'o') };
                (0..count.max(1)).for_each(|step| cells.set(Point::new(at.x + step, at.y), state));
                (at.x, count, lots) = (at.x + count.max(1), 0, 0);
            }
        }
    }
    cells
}

fn rle_run() -> impl Strategy<Value = String> {
    let count = prop_oneof![60 => Just(None), 60 => (1..10u32).prop_map(Some), 1 => (0..600u32).prop_map(Some)];
    let rare = prop::sample::select(vec!["$", "\no", "B", "X", "pA", "x\nX", "."]);
    let letters = prop_oneof![100 => Just("b"), 100 => Just("o"), 1 => rare];
    (count, letters).prop_map(|(count, letters)| count.map_or(String::new(), |count| count.to_string()) + letters)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_fast_decoder_agrees_with_a_plain_one(runs in vec(rle_run(), 0..2500)) {
        let body = runs.concat();
        prop_assert_eq!(cells(format!("x = 0, y = 0\n{body}!")), plainly_decoded(&body));
    }

    #[test]
    fn rle_and_macrocell_keep_everything(original in any_far_cells(), generation: u64) {
        for format in [Format::Rle, Format::Macrocell] {
            let text = written(format, original.clone(), &metadata(generation));
            prop_assert!(format != Format::Rle || text.lines().skip(7).all(|line| line.len() <= 70));
            prop_assert_eq!(&cells(&text), &original);
            let mut file = file(&text);
            file.metadata.many_states = false;
            prop_assert_eq!((file.format, file.metadata, file.warnings), (format, metadata(generation), vec![]));
        }
        prop_assert_eq!(cells(to_text(&original.clone().into()).unwrap()), original);
    }

    #[test]
    fn equal_cells_give_equal_bytes_however_they_are_stored(original in any_far_cells(), x in -999..999i64, y in -999..999i64) {
        let mut moved = original.clone();
        moved.translate(Point::new(x, y));
        let mut tree = Quadtree::from_cells(&moved);
        tree.translate(Point::new(-x, -y));
        for format in [Format::Rle, Format::Macrocell] {
            let metadata = Metadata::default();
            prop_assert_eq!(written(format, Pattern::Tree(tree.clone()), &metadata), written(format, original.clone(), &metadata));
        }
    }

    #[test]
    fn life_106_keeps_cells_and_position(original in far_cells(1)) {
        prop_assert_eq!(cells(written(Format::Life106, original.clone(), &metadata(0))), original);
    }

    #[test]
    fn plaintext_keeps_shape_and_description(mut original in some_cells(1)) {
        let text = written(Format::Plaintext, original.clone(), &metadata(0));
        original.translate(-original.bounds().map(Rect::origin).unwrap_or_default());
        prop_assert_eq!((cells(&text), file(&text).metadata), (original, metadata(0)));
    }

    #[test]
    fn boards_and_worlds_keep_cells_and_size(two in some_cells(1), many in some_cells(255), width in 1..200u32, height in 1..30u32) {
        for (format, border, original) in [(Format::Board, Border::Loop, two), (Format::World, Border::Closed, many)] {
            let topology = Topology::bounded(width, height, border).unwrap();
            let (original, mut metadata) = (original.cropped(topology.extent()), Metadata::default());
            metadata.topology = Some(topology);
            let text = written(format, original.clone(), &metadata);
            prop_assert_eq!((cells(&text), file(&text).metadata.topology), (original, Some(topology)));
        }
    }
}

#[test]
fn an_empty_pattern_is_written_and_read_in_every_format() {
    for &(_, format) in Format::EXTENSIONS {
        let file = file(written(format, Cells::new(), &Metadata::default()));
        assert_eq!((file.format, file.pattern.population()), (format, 0));
    }
}
