//! The exact text of each format, and what it leaves out.

use std::path::Path;

use life_core::{Border, Cells, Topology};
use life_formats::{Format, LeftOut, Metadata, WriteError, clipboard_text, write};

use crate::{cells, file, glider, picture};

fn text(format: Format, cells: Cells, metadata: &Metadata) -> String {
    String::from_utf8(write(format, &cells.into(), metadata).unwrap().bytes).unwrap()
}

fn described() -> Metadata {
    file("#CXRLE Gen=12\n#N Glider\n#O Guy\n#C It moves.\nx = 0, y = 0, rule = B36/S23\n!").metadata
}

#[test]
fn each_format_has_its_usual_text() {
    for (format, expected) in [
        (
            Format::Rle,
            "#CXRLE Pos=1,3 Gen=12\n#N Glider\n#O Guy\n#C It moves.\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n",
        ),
        (Format::Plaintext, "!Name: Glider\n!Author: Guy\n!It moves.\n!Rule: B36/S23\n.O.\n..O\nOOO\n"),
        (Format::Life106, "#Life 1.06\n2 3\n3 4\n1 5\n2 5\n3 5\n"),
        (
            Format::Macrocell,
            "[M2] (life)\n#R B36/S23\n#G 12\n#C Name: Glider\n#C Author: Guy\n#C It moves.\n$$..*$...*$.***$\n4 0 0 0 1\n",
        ),
        (Format::Board, "010\n001\n111\n"),
        (Format::World, "0;1;0;\n0;0;1;\n1;1;1;\n"),
    ] {
        assert_eq!(text(format, glider(1, 3), &described()), expected);
    }
    assert_eq!(clipboard_text(&glider(1, 3), Some("B3/S23")), "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
}

#[test]
fn a_rule_with_many_states_gets_the_macrocell_form_that_golly_needs() {
    let mut metadata = Metadata::default();
    metadata.many_states = true;
    let expected = "[M2] (life)\n1 1 0 0 0\n2 1 0 0 0\n3 2 0 0 0\n4 0 0 0 3\n";
    assert_eq!(text(Format::Macrocell, picture(0, 1, "1"), &metadata), expected);
}

#[test]
fn what_a_format_cannot_hold_is_listed() {
    use LeftOut::{Description, Generation, Position, Rule, States};
    let mut metadata = described();
    metadata.rule = Some("Forest fire:T8,8".into());
    metadata.topology = Topology::bounded(8, 8, Border::Loop).ok();
    for (format, expected) in [
        (Format::Rle, &[][..]),
        (Format::Macrocell, &[]),
        (Format::Plaintext, &[States, Rule, LeftOut::Border, Position, Generation]),
        (Format::Life106, &[States, Rule, LeftOut::Border, Generation, Description]),
        (Format::Board, &[States, Rule, Generation, Description]),
        (Format::World, &[Rule, LeftOut::Border, Generation, Description]),
    ] {
        assert_eq!(write(format, &picture(1, 1, "12").into(), &metadata).unwrap().left_out, expected, "{format}");
    }
}

#[test]
fn a_description_cannot_turn_into_cells() {
    let mut metadata = Metadata::default();
    metadata.name = Some("a\nx = 1, y = 1\no!".into());
    metadata.comments = vec!["b\rOOO\n***".into()];
    metadata.rule = Some("c\n5o$".into());
    for format in [Format::Rle, Format::Plaintext, Format::Macrocell] {
        assert_eq!(cells(text(format, glider(0, 0), &metadata)), glider(0, 0), "{format}");
    }
}

#[test]
fn a_rules_name_cannot_break_an_rle_header() {
    for (name, written) in [("a, y = 9, b", "a, y _ 9, b"), ("a, rule=b", "a, rule_b"), ("a 3o$o!", "a 3o_o!")] {
        let text = clipboard_text(&glider(0, 0), Some(name));
        assert_eq!((cells(&text), file(&text).metadata.rule.as_deref()), (glider(0, 0), Some(written)));
    }
}

#[test]
fn the_extension_picks_the_format() {
    let format = |path| Format::for_path(Path::new(path));
    assert_eq!(format("a.b/Gun.RLE"), Some(Format::Rle));
    assert_eq!(format("big.mc.gz"), Some(Format::Macrocell));
    assert_eq!([format("a.rle/board"), format("a.gz"), format("a.ron")], [None; 3]);
    let refused = write(Format::MCell, &glider(0, 0).into(), &Metadata::default());
    assert_eq!(refused, Err(WriteError::ReadOnly(Format::MCell)));
}
