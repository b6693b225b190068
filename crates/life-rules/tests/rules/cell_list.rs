use life_core::{Cells, Rect};
use life_source::Color;

use crate::*;

fn entry(value: u8, sums: &str, highest: &str, then: u8, otherwise: u8) -> String {
    format!(
        r#"{{"cell": {{"value": {value}, "color": [{value}, 2, 3], "conditionCountNear": [{sums}],
           "conditionHighestNear": [{highest}], "ifValue": {then}, "elseValue": {otherwise}}}}}"#
    )
}

fn list(entries: &[String]) -> String {
    format!("[{}]", entries.join(",\n"))
}

#[test]
fn counts_are_sums_and_the_highest_leaves_the_cell_out() {
    let rule = compile(&list(&[entry(2, "", "0, 1", 0, 1), entry(0, "4, 5, 6", "2", 2, 0), entry(1, "", "", 2, 0)]));
    let start = soup(&rule, Rect::centred(30, 30), 5);
    let next = |at: Point| {
        let around = Rect::spanning(at, at).grown(1).points().filter(|&other| other != at);
        let states: Vec<u8> = around.map(|other| start.get(other)).collect();
        match (start.get(at), states.iter().sum::<u8>(), states.iter().max().unwrap()) {
            (0, 4..=6, 2) | (1, ..) => (at, 2),
            (0, ..) | (2, _, 0 | 1) => (at, 0),
            _ => (at, 1),
        }
    };
    assert_eq!(run(&rule, Topology::UNBOUNDED, &start, 1), Rect::centred(32, 32).points().map(next).collect::<Cells>());
    assert_eq!((rule.states()[2].color, rule.has_named_states()), (Color([2, 2, 3]), false));
    let why = rule.explain(&universe(&rule, torus(5), &cells("202")), ORIGIN);
    assert_eq!((why.next, why.line), (2, Some(4)));
}

#[test]
fn mistakes_are_marked() {
    let dead = entry(0, "3", "", 1, 0);
    check_error(&list(&[dead.clone(), entry(1, "", "", 7, 0)]), "7", "unknown state 7");
    check_error(&list(&[dead.clone(), entry(1, "", "", 1, 0), dead.clone()]), "0", "two entries");
    check_error(&list(&[dead.replace("ifValue", "ifvalue")]), "\"ifvalue\"", "did you mean `ifValue`?");
    check_error("[]", "[]", "state 0");
    check_says(&compile(&list(&[dead, entry(1, "2, 9", "", 1, 0)])).warnings()[0], "9", "from 0 to 8");
}
