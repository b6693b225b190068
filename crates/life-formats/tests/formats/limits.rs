//! Input past a limit is refused, and the message names the limit.

use std::path::Path;

use life_core::{MAX_COORDINATE, Point};
use life_formats::{
    Format, MAX_COMMENT_LINES, MAX_FILE_BYTES, MAX_TEXT_FILE_BYTES, Metadata, WriteError, compress_for, load_file,
    read_within, write,
};

use crate::{cells, error, file, picture};

#[test]
fn huge_runs_and_coordinates_are_refused() {
    for (text, limit) in [
        ("x = 0, y = 0\n99999999999o!", "1024 MiB"),
        ("x = 0, y = 0\n99999999999999999999999999b!", "2^61"),
        ("x = 0, y = 0\n1152921504606846976bo!", "±2^60"),
        ("x = 0, y = 0\n2000000000000000000$2000000000000000000$2000000000000000000$o!", "±2^60"),
        ("#CXRLE Pos=1152921504606846975,0\nx = 2, y = 1\n2o!", "±2^60"),
        ("#Life 1.06\n0 -99999999999999999999", "±2^60"),
        ("#Life 1.05\n#P 0 1152921504606846975\n*\n*", "±2^60"),
        ("[M2]\n62 0 0 0 0", "±2^60"),
    ] {
        assert!(error(text).message().contains(limit), "{text:?}: {}", error(text));
    }
}

#[test]
fn the_last_coordinate_is_within_the_limit() {
    let corner = Point::new(MAX_COORDINATE - 1, -MAX_COORDINATE);
    assert_eq!(cells(format!("#CXRLE Pos={},{}\nx = 3, y = 1\no2b!", corner.x, corner.y)).get(corner), 1);
}

#[test]
fn memory_is_held_to_the_limit_in_every_format() {
    let scattered: String = (0..3000).map(|index| format!("{} 0\n", 64 * index)).collect();
    for text in [
        format!("x = 0, y = 0\n{}!", "o64$".repeat(3000)),
        format!("x = 0, y = 0\n{}B!", 64 * 1000),
        format!("#Life 1.06\n{scattered}"),
        format!("[M2]\n{}", "*$\n".repeat(120_000)),
        format!("xs1_{}", "1yzyz".repeat(3000)),
        "O".repeat(200_000),
        "1".repeat(200_000),
        "2;".repeat(64_000),
    ] {
        let error = read_within("test", text.as_bytes(), 1 << 20).unwrap_err();
        assert!(error.message().contains("limit of 1 MiB"), "{error}");
    }
}

#[test]
fn a_small_file_cannot_decompress_without_end() {
    let bomb = compress_for(Path::new("a.gz"), vec![b'0'; (1 << 20) + 1]).unwrap();
    let error = read_within("test", &bomb, 1 << 20).unwrap_err();
    assert_eq!(error.message(), "the file decompresses to more than the limit of 1 MiB");
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert_eq!(load_file(file.path()).unwrap_err().message(), "the file is more than the limit of 512 MiB");
    std::fs::write(file.path(), "bo".repeat(4096)).unwrap();
    file.as_file().set_len(MAX_TEXT_FILE_BYTES + 1).unwrap();
    assert_eq!(load_file(file.path()).unwrap_err().message(), "the file is more than the limit of 8192 MiB");
}

#[test]
fn endless_comments_are_cut_with_a_warning() {
    let file = file(format!("{}O", "!\n".repeat(MAX_COMMENT_LINES + 5)));
    assert_eq!((file.metadata.comments.len(), file.warnings.len()), (MAX_COMMENT_LINES, 1));
}

#[test]
fn a_format_that_would_be_vast_is_refused_before_it_is_written() {
    let mut corners = picture(0, 0, "1");
    corners.set(Point::new(1 << 40, 1 << 40), 1);
    for format in [Format::Plaintext, Format::Board, Format::World] {
        assert_eq!(write(format, &corners.clone().into(), &Metadata::default()), Err(WriteError::FileTooLarge(format)));
    }
    let levels: String = (4..=40).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    let vast = file(format!("[M2]\n*$\n{levels}")).pattern;
    assert_eq!(write(Format::Rle, &vast, &Metadata::default()), Err(WriteError::TooManyCells(Format::Rle)));
    assert_eq!(file(life_formats::to_text(&vast).unwrap()).pattern.population(), 1 << 74);
}
