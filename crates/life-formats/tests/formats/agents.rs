//! Lists of sheep and wolves.

use life_core::Point;
use life_formats::AgentList;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::seeded;

fn list(sheep: &[(i64, i64)], wolves: &[(i64, i64)]) -> AgentList {
    let points = |pairs: &[(i64, i64)]| pairs.iter().map(|&(x, y)| Point::new(x, y)).collect();
    AgentList { sheep: points(sheep), wolves: points(wolves) }
}

fn read(text: &str) -> AgentList {
    AgentList::read("test", text.as_bytes()).unwrap()
}

#[test]
fn lists_survive_editors_and_spreadsheets() {
    for text in [
        "1,2;3,4\n5,6",
        "\u{feff}1, 2; 3, 4;\r\n5,6;;\r\n\r\n",
        "1,2\t3,4\n5,6\t\n",
        "\"1,2\",\"3,4\"\n\"5,6\",\n",
        "sep=;\n1,2;3,4\n5,6,\n",
        "1,2;3,4\n\n5,6\n",
        "\n;;\n1,2;3,4\n \n\"\",\"\"\n5,6\n\n",
        "1.0,2.00;3.,4e0\n+5,0.6E+01",
        "\"1\",\"2\";\"3\",\"4\"\n\"5\",\"6\"",
        "'1','2';'3','4'\n'5','6'",
        "\"1\",\"2;3\",\"4\"\n\"5\",\"6\",\"\"",
        "1\t2;3\t4\n5\t6\t",
        "\"1\"\t\"2;3\"\t\"4\"\n\"5\"\t\"6\"",
        "1;\"2;3\";4\n5;6;",
        "1|2;3|4\n5|6",
        "1 2;3\u{a0}4\n5 6",
        ",1,2;3,4\n,5,6,",
    ] {
        assert_eq!(read(text), list(&[(1, 2), (3, 4)], &[(5, 6)]), "{text:?}");
        assert!(AgentList::recognises(text.as_bytes()), "{text:?}");
        let refusal = life_formats::read("test", text.as_bytes()).unwrap_err();
        assert_eq!(refusal.message(), "this is a list of agents, not a pattern", "{text:?}");
    }
}

#[test]
fn what_could_mean_two_things_is_refused() {
    for (text, place, message) in [
        ("\n\n1,2;3,4\n", (3, 1), "after several blank lines, these could be sheep or wolves"),
        ("1,2;3,52.000", (1, 7), "`52.000` could be 52 or 52000"),
        ("1,2,3,4", (1, 1), "expected two numbers, x and y"),
        ("1\t2\t3\t4", (1, 1), "expected two numbers, x and y"),
        ("1;2\n3;4", (1, 1), "expected two numbers, x and y"),
        ("1,2;3,4\n5;6", (2, 1), "expected two numbers, x and y"),
        ("1'000;2'000", (1, 1), "expected two numbers, x and y"),
        ("1\t2;3\t4.5", (1, 7), "expected a whole number, found `4.5`"),
        ("1,9007199254740993.0", (1, 3), "expected a whole number, found `9007199254740993.0`"),
    ] {
        let error = AgentList::read("test", text.as_bytes()).unwrap_err();
        assert_eq!((error.line().zip(error.column()), error.message()), (Some(place), message), "{text:?}");
    }
}

#[test]
fn either_line_may_be_empty() {
    assert_eq!(read("1,2"), list(&[(1, 2)], &[]));
    assert_eq!(read("\n1,2\n"), list(&[], &[(1, 2)]));
    assert_eq!(read("# none\n;;\n1,2\n\n"), list(&[], &[(1, 2)]));
    assert_eq!(read("1,2\n\n\n"), list(&[(1, 2)], &[]));
    assert_eq!(read(""), list(&[], &[]));
}

#[test]
fn worlds_are_not_lists() {
    for text in [
        "0;1;0\n1;0;0",
        "0,1,0\n1,0,0",
        "\"0\",\"1\"\n\"1\",\"0\"",
        "\n\n0.0;1.0;0.0;1.0\n1.0;0.0;0.0;0.0",
        "0\t1\t0\t1\n1\t0\t0\t0",
        "0,\t1,\t0,\t1\n1,\t0,\t0,\t0",
        "0,1,\"0\",1\n1,0,\"0\",0",
        "\"0;1;0;1\"\n\"1;0;0;0\"",
        "0 ; 1 ; 0 ; 1\n1 ; 0 ; 0 ; 0",
        "0 1\n1 0",
        "0;\"1;\"0;\"1",
    ] {
        assert!(!AgentList::recognises(text.as_bytes()), "{text:?}");
    }
}

#[test]
fn a_bad_list_is_refused_at_the_fault() {
    for (text, place) in
        [("#N/A;1,2", (1, 1)), ("1,2;3\n", (1, 5)), ("1,2\n3,x", (2, 3)), ("1,2\n3,4\n5,6", (3, 1)), ("0,1,0", (1, 1))]
    {
        let error = AgentList::read("test", text.as_bytes()).unwrap_err();
        assert_eq!(error.line().zip(error.column()), Some(place), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_written_list_reads_back(sheep in vec((-99..9999i64, -99..9999i64), 0..4), wolves in vec((0..99i64, 0..99i64), 0..4)) {
        let original = list(&sheep, &wolves);
        prop_assert_eq!(read(&original.to_text()), original);
    }
}
