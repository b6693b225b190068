//! Fields from tables and pictures, and back to tables.

use life_core::{Rect, Viewport};
use life_formats::{Palette, read_field, write_field};
use life_source::ColorScale;
use png::{BitDepth, ColorType};
use proptest::prelude::*;

use crate::{picture, seeded};

#[track_caller]
fn grid(bytes: impl AsRef<[u8]>) -> (u32, u32, Vec<f32>) {
    let grid = read_field("test", bytes.as_ref()).unwrap_or_else(|error| panic!("{error}"));
    (grid.width, grid.height, grid.values)
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read_field("test", bytes.as_ref()).expect_err("it should be refused").summary()
}

fn png(width: u32, color: ColorType, depth: BitDepth, samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    bytes
}

#[test]
fn a_table_reads_alike_however_it_was_saved() {
    for text in [
        "0,0.5\n-1,20\n",
        "\u{feff}0 , .5\r\n-1,2E1",
        "0;0.5;\r-1;+20;\r\r",
        "0,0.5\n-1,20\n,\r\n , \n",
        "0\t0.5\n-1\t20\n",
        "# saved by NumPy\n 0   5e-1\n\n-1  20 \n",
        "\"0\",\"0.5\"\n\"-1\",\"20\"\n",
    ] {
        assert_eq!(grid(text), (2, 2, vec![0.0, 0.5, -1.0, 20.0]), "{text:?}");
    }
}

#[test]
fn a_mistake_in_a_table_is_pointed_at() {
    for (text, expected) in [
        ("1,2\n3\n", "test:2:2: this row has fewer numbers than the first, which has 2"),
        ("1,2\r\n3,4,5\r\n", "test:2:5: this row has more numbers than the first, which has 2"),
        ("1,,2\n", "test:1:3: a number is missing here"),
        ("1, NaN\n", "test:1:4: `NaN` is not a finite number"),
        ("1\n1e39\n", "test:2:1: `1e39` is not a finite number"),
        ("1,2\n#N/A,3\n5,6\n", "test:2:1: expected a number, found `#N/A`"),
        ("1,2\n,\n5,6\n", "test:2:1: a number is missing here"),
        ("x,y\n1,2\n", "test:1:1: expected a number, found `x`"),
        ("0,5;1,5\n", "test:1:1: expected a number, found `0,5`"),
        ("\n# none\n", "test: the file holds no numbers"),
        ("GIF89a\0\0\x01", "test: this is neither a table of numbers nor a PNG picture"),
    ] {
        assert_eq!(refusal(text), expected);
    }
}

#[test]
fn a_picture_of_any_depth_gives_its_brightness() {
    for (color, depth, samples) in [
        (ColorType::Grayscale, BitDepth::Eight, &[0, 51, 255][..]),
        (ColorType::Grayscale, BitDepth::Four, &[0x03, 0xf0]),
        (ColorType::Grayscale, BitDepth::Sixteen, &[0, 0, 51, 51, 255, 255]),
        (ColorType::GrayscaleAlpha, BitDepth::Eight, &[255, 0, 255, 51, 255, 255]),
        (ColorType::Rgb, BitDepth::Eight, &[0, 0, 0, 51, 51, 51, 255, 255, 255]),
    ] {
        assert_eq!(grid(png(3, color, depth, samples)), (3, 1, vec![0.0, 0.2, 1.0]), "{color:?} {depth:?}");
    }
}

#[test]
fn a_picture_that_is_cut_short_or_too_large_is_refused() {
    let whole = png(3, ColorType::Grayscale, BitDepth::Eight, &[1, 2, 3]);
    assert!(refusal(&whole[..44]).contains("damaged or cut short"));
    let mut huge = Vec::new();
    drop(png::Encoder::new(&mut huge, 100_000, 100_000).write_header());
    assert!(refusal(huge).contains("larger than the limit"));
}

#[test]
fn empty_cells_have_the_fields_colour_and_other_states_lie_over_it() {
    let scale = ColorScale::new("grey".parse().unwrap(), 0.0, 2.0).unwrap();
    let palette = Palette::new([[9, 9, 9], [200, 0, 0]]).with_field(scale);
    let pixels = |shrink, values: &[f32]| {
        let raster = picture(0, 0, "0001").render(Viewport::covering(Rect::new(0, 0, 4, 1), shrink));
        palette.pixels(&raster.with_field(values.to_vec()), |[red, green, _, _]| [red, green])
    };
    assert_eq!(pixels(0, &[-5.0, 1.0, 7.0, 1.0]), [[0, 0], [128, 128], [255, 255], [200, 0]]);
    assert_eq!(pixels(1, &[1.0, 2.0]), [[128, 128], [208, 37]]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_written_field_reads_back_to_the_same_bits(bits: [u32; 12], width in 1..=4usize) {
        let values = bits.map(f32::from_bits).map(|value| if value.is_finite() { value } else { -0.0 });
        let mut bytes = Vec::new();
        write_field(&mut bytes, width, &values).unwrap();
        let (read_width, _, read) = grid(bytes);
        prop_assert_eq!(read_width as usize, width);
        prop_assert!(read.into_iter().map(f32::to_bits).eq(values.map(f32::to_bits)));
    }

    #[test]
    fn any_text_gives_a_whole_grid_or_an_error(text in "[0-9,;.e\"#é \t\r\n-]{0,16}") {
        if let Ok(grid) = read_field("test", text.as_bytes()) {
            prop_assert_eq!(grid.values.len() as u32, grid.width * grid.height);
            prop_assert!(!grid.values.is_empty());
        }
    }
}

fn npy(descr: &str, shape: &str, values: &[u8]) -> Vec<u8> {
    let line = format!("{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x02\x00", &(line.len() as u32).to_le_bytes()[..], line.as_bytes(), values].concat()
}

#[test]
fn an_array_is_read_whole_or_refused() {
    let sound = npy("'>i2'", "(1, 2)", &[0xff, 0xfe, 1, 0]);
    assert_eq!(grid(&sound), (2, 1, vec![-2.0, 256.0]));
    (6..sound.len()).for_each(|length| assert!(refusal(&sound[..length]).contains("cut short")));
    for (bytes, cause) in [
        (npy("'|u1'", "(1, 2)", &[1, 2, 3]), "damaged"),
        (npy("'|u1'", "(-1, 2)", &[]), "damaged"),
        (npy("'|u1'", "(2,)", &[1, 2]), "the shape [2]"),
        (npy("'|u1'", "(1, 1, 2)", &[1, 2]), "the shape [1, 1, 2]"),
        (npy("'|u1'", "(0, 2)", &[]), "the shape [0, 2]"),
        (npy("'|u1'", "(4294967296, 4294967296)", &[]), "limit"),
        (npy("'<c8'", "(1, 1)", &[0; 8]), "type is <c8"),
        (npy("[('a', '|u1')]", "(1, 1)", &[0]), "type is a record"),
        (npy("'<f8'", "(1, 1)", &1e39_f64.to_le_bytes()), "[0, 0] is not a finite number"),
    ] {
        assert!(refusal(&bytes).contains(cause), "{}", refusal(&bytes));
    }
}
