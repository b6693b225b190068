//! Catagolue's names, both ways.

use std::sync::Arc;

use life_core::{Cells, EngineOptions, Interrupt, Point, Rect, Rule, Topology, Transform, Universe};
use life_formats::{MAX_APGCODE_SIDE, apgcode};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{cells, picture, seeded};

fn phases(text: &str, period: usize) -> Vec<Cells> {
    let mut universe = Universe::new(Arc::new(Rule::conway()), Topology::UNBOUNDED, EngineOptions::default()).unwrap();
    universe.paste(&cells(text)).unwrap();
    let phase = |_| {
        universe.step(1, &Interrupt::new()).unwrap();
        universe.copy(Rect::EVERYWHERE).unwrap()
    };
    (0..period).map(phase).collect()
}

#[test]
fn well_known_objects_get_their_catagolue_names() {
    for (text, period, travels, code) in [
        ("b2o$o2bo$b2o!", 1, false, "xs6_696"),
        ("2o$obo$2bo$2b2o!", 1, false, "xs7_178c"),
        ("3o!", 2, false, "xp2_7"),
        ("2bo4bo$2ob4ob2o$2bo4bo!", 15, false, "xp15_4r4z4r4"),
        ("bo$2bo$3o!", 4, true, "xq4_153"),
        ("bo2bo$o$o3bo$4o!", 4, true, "xq4_6frc"),
    ] {
        assert_eq!(apgcode(&phases(text, period), travels).as_deref(), Some(code));
    }
    let pulsar = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401";
    assert_eq!(apgcode(&phases(pulsar, 3), false).as_deref(), Some(pulsar));
}

#[test]
fn gaps_have_short_spellings() {
    for (gap, spelling) in [(1, "0"), (2, "w"), (3, "x"), (4, "y0"), (39, "yz"), (40, "yz0"), (43, "yzy0")] {
        let two = picture(0, 0, &format!("1{}1", "0".repeat(gap)));
        assert_eq!(cells(format!("xs2_1{spelling}1")), two);
    }
    assert_eq!(apgcode(&[cells("xs10_vyz0v")], false).as_deref(), Some("xs10_vyz0v"));
}

#[test]
fn some_objects_have_no_apgcode() {
    let mut wide = picture(0, 0, "1");
    wide.set(Point::new(MAX_APGCODE_SIDE as i64, 0), 1);
    assert_eq!(
        [apgcode(&[wide], false), apgcode(&[picture(0, 0, "12")], false), apgcode(&[], true)],
        [None, None, None]
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_code_spells_its_object_whichever_way_it_is_turned(points in vec((-50..50i64, -9..9i64), 0..30)) {
        let object: Cells = points.into_iter().map(|(x, y)| (Point::new(x, y), 1)).collect();
        let code = apgcode(std::slice::from_ref(&object), false).unwrap();
        let (mut turned, mut spelled) = (object, false);
        for step in 0..8 {
            turned = turned.transformed(if step == 4 { Transform::FlipVertical } else { Transform::RotateClockwise });
            turned.translate(-turned.bounds().map(Rect::origin).unwrap_or_default());
            prop_assert_eq!(apgcode(std::slice::from_ref(&turned), false), Some(code.clone()));
            spelled |= turned == cells(&code);
        }
        prop_assert!(spelled);
    }
}
