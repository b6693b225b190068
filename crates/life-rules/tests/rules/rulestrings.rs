use life_core::{Border, Cells, Kernel, Topology};
use life_rules::{Compiled, grid_suffix, is_rulestring, split_grid};

use crate::random::Rules;
use crate::*;

#[track_caller]
fn check_spelling(spellings: &[&str], canonical: &str) {
    for text in spellings.iter().chain([&canonical]) {
        assert!(is_rulestring(text), "{text}");
        assert_eq!(compile(text).rulestring(), Some(canonical), "{text}");
    }
}

#[track_caller]
fn check_fault(text: &str, marked: &str, says: &str) {
    check_says(&Compiled::from_rulestring(text).expect_err(text), marked, says);
}

#[test]
fn usual_spellings_have_one_canonical_form() {
    let conway = ["b3s23", "23/3", "S23/B3", "s23b3", "B3_S23", "Life", " B3 / S32 ", "B3/23", "23/3/2", "B3/S2-3"];
    check_spelling(&conway, "B3/S23");
    check_spelling(&["1,3,3,3,4", "R1,C0,M0,S2..3,B3..3,NM", "R1,C2,S2-3,B3", "B3/S23:T30,20"], "B3/S23");
    check_spelling(&["B2", "/2", "b2s"], "B2/S");
    check_spelling(&["B2/S/C3", "b2/s/3", "g3b2s", "B2/S/G3"], "/2/3");
    check_spelling(&["34/2h"], "B2/S34H");
    check_spelling(&["B2/S013V/C4", "013/2/4v"], "013/2/4V");
    check_spelling(&["B2cekin/S12", "b2-A_s21"], "B2-a/S12");
    check_spelling(&["B4-qjrtwz/S2-aceikn"], "B4aceikny/S");
    check_spelling(&["5,34,45,34,58", "r5, c2, m1, s34..58, b34..45, nm"], "R5,C0,M1,S34..58,B34..45,NM");
    check_spelling(&["R2,C0,S9,6-8,12,B7-8"], "R2,C2,S6-9,12,B7-8,NM");
    check_spelling(&["r3,c4,s,b3,n+"], "R3,C4,S,B3,N+");
    check_spelling(&["w030"], "W30");
}

#[test]
fn a_canonical_form_behaves_as_the_original_does() {
    let families =
        [Rules::totalistic, Rules::generations, Rules::hensel, Rules::hensel_generations, Rules::map, Rules::larger];
    for (family, seed) in families.into_iter().flat_map(|family| (0..10).map(move |seed| (family, seed))) {
        let rule = compile(&family(&mut Rules::new(seed)));
        let again = compile(rule.rulestring().unwrap());
        assert_eq!(again.rulestring(), rule.rulestring());
        check_same_behaviour(&rule, &again);
    }
}

#[test]
fn conway_in_every_notation_picks_the_same_kernel() {
    let cell_list = r#"[{"cell": {"value": 1, "conditionCountNear": [2, 3], "ifValue": 1, "elseValue": 0}},
                        {"cell": {"value": 0, "conditionCountNear": [3], "ifValue": 1, "elseValue": 0}}]"#;
    let table = "n_states:2\nneighborhood:Moore\nsymmetries:permute\n\
                 0111000001\n1110000001\n1111000001\nvar a={0,1}\nvar b={a}\nvar c={a}\nvar d={a}\n\
                 var e={a}\nvar f={a}\nvar g={a}\nvar h={a}\n1,a,b,c,d,e,f,g,h,0";
    for rule in [shipped("conway.ron"), compile(cell_list), compile("B3/S23"), compile(table)] {
        assert_eq!((rule.rule().kernel(), rule.header_name().as_str()), (Kernel::Conway, "B3/S23"));
    }
}

#[test]
fn each_hrot_neighbourhood_has_its_shape() {
    let shapes = [
        ("N", "00100 01110 11011 01110 00100"),
        ("C", "01110 11111 11011 11111 01110"),
        ("2", "00100 01110 11011 01110 00100"),
        ("H", "11100 11110 11011 01111 00111"),
        ("+", "00100 00100 11011 00100 00100"),
        ("X", "10001 01010 00000 01010 10001"),
        ("*", "10101 01110 11011 01110 10101"),
        ("#", "01010 11111 01010 11111 01010"),
        ("B", "01010 10101 01010 10101 01010"),
        ("D", "10101 01010 10001 01010 10101"),
        ("3", "00100 00100 11000 00010 00001"),
        ("A", "10100 01100 11011 00110 00101"),
        ("@c00801", "11000 00000 00010 00000 00001"),
        ("W1000000000002000000000003", "10000 00000 00200 00000 00003"),
    ];
    for (letter, picture) in shapes {
        let rule = compile(&format!("R2,C2,S1,B1,N{letter}"));
        let weights = rule.rule().neighbourhood().offsets();
        let shape: Cells = weights.map(|(x, y, weight)| (Point::new(x.into(), y.into()), weight as u8)).collect();
        assert_eq!(shape, cells(picture), "N{letter}");
    }
    assert_eq!(compile("R1,C2,S1,B1,NW900000002").rule().neighbourhood().count_limits(), (-1, 2));
    assert_eq!(compile("R500,C0,M1,S1..2,B1..2,NM").rule().range(), 500);
}

#[test]
fn mcell_tables_are_read() {
    let wireworld = compile("1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,0,3,1,1,3,3,3,3,3,3");
    assert_eq!(wireworld.header_name(), "WireWorld");
    check_same_behaviour(&wireworld, &shipped("wireworld.ron"));
    check_spelling(&["1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1", "1,1,0,0,0,0,1,0,0,0,0,0,0,0,0,0,1,1"], "B3/S23");
}

#[test]
fn a_rule_with_b0_has_true_states_and_needs_a_finite_world() {
    let rule = compile("B0/S");
    assert!(!rule.rule().keeps_background());
    assert_eq!(run(&rule, torus(4), &Cells::new(), 1).population(), 16);
}

#[test]
fn faults_are_marked() {
    check_fault("B39/S23", "9", "a count of 9 among 8 neighbours");
    check_fault("B5/S2V", "5", "among 4 neighbours");
    check_fault("B1a/S", "a", "its letters are ce");
    check_fault("B3/S23/B4", "4", "one list of births");
    check_fault("23/3/257", "257", "from 2 to 256");
    check_fault("MAPabc", "abc", "86, 22");
    check_fault("W31", "31", "even");
    check_fault("R501,C0,M0,S1..1,B1..1,NM", "501", "from 1 to 500");
    check_fault("R2,C0,M0,S1..26,B1..1,NM", "26", "among 24 neighbours");
    check_fault("R2,C0,S1,B1,NQ", "Q", "unknown neighbourhood");
    check_fault("B3/S23:S4,5", "S4,5", "must be equal");
    check_fault("Conway", "Conway", "B3/S23");
}

#[test]
fn names_and_paths_are_not_taken_for_rulestrings() {
    for text in
        ["Banks-I", "Seeds", "B", "2x2", "3-state", "Maple", "WireWorld", "/srv/r", "b3/x.ron", "B3_S23.rule", ""]
    {
        assert!(!is_rulestring(text), "{text}");
    }
    for text in ["B9/S23", "b3s29", "23/3/999", "R0,C0", "B3/S2x:T5,5", "B3/S23:T"] {
        assert!(is_rulestring(text), "{text}");
    }
}

#[test]
fn grid_suffixes_are_read_and_written() {
    for suffix in [":P30,0", ":T0,20", ":T30+5,20", ":T30,20-2", ":K30*,20", ":K30,20*+1", ":C30,20", ":S30"] {
        let text = format!("Name{suffix}");
        let (rule, topology) = split_grid(&text).unwrap();
        assert_eq!((rule, grid_suffix(&topology.unwrap()).as_str()), ("Name", suffix));
    }
    assert_eq!(split_grid("B3/S23 : t5"), Ok(("B3/S23", Topology::bounded(5, 5, Border::Loop).ok())));
    assert_eq!(split_grid(r"C:\rules\t1.ron"), Ok((r"C:\rules\t1.ron", None)));
    for text in ["a:T5+1,5+1", "a:P5*,5", "a:K5*,5*", "a:X5", "a:T99999999999,5", "a:C0,5", "a:T-5,5"] {
        assert!(split_grid(text).is_err(), "{text}");
    }
}
