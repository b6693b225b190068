//! Golly reads what is written here, and the other way round.

use std::process::Command;

use life_core::{Cells, Rect};
use life_formats::{Format, Metadata, write};

use crate::file;

/// What bgolly makes of a file, as macrocell, which is the only output in which it keeps the position.
fn through_golly(algorithm: &str, bytes: &[u8]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in"), bytes).unwrap();
    let arguments = ["-a", algorithm, "-m", "0", "-o", "out.mc", "in"];
    let output = Command::new("bgolly").args(arguments).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    std::fs::read(folder.path().join("out.mc")).unwrap()
}

#[test]
#[ignore = "needs bgolly"]
fn golly_reads_the_same_cells_rule_and_position() {
    let all = [Format::Rle, Format::Macrocell, Format::Life106];
    for (algorithm, rule, highest, formats) in [
        ("HashLife", "B3/S23", 1, &all[..]),
        ("HashLife", "B36/S23:T900,700", 1, &all[..2]),
        ("Generations", "345/2/4", 1, &all[..2]),
        ("Generations", "345/2/256", 255, &all[..2]),
    ] {
        let soup = Cells::random(Rect::new(-301, 17, 150, 40), &[(1, 0.2), (highest, 0.2)], 1).into();
        let mut metadata = Metadata::default();
        (metadata.name, metadata.rule) = (Some("A soup".into()), Some(rule.into()));
        metadata.many_states = algorithm == "Generations";
        for &format in formats {
            let back = file(through_golly(algorithm, &write(format, &soup, &metadata).unwrap().bytes));
            assert_eq!((back.metadata.rule.as_deref(), &back.pattern), (Some(rule), &soup), "{format}");
        }
    }
}
