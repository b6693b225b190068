use life_source::Color;

use crate::random::{Rules, TABLE_KINDS};
use crate::*;

const HEAD: &str = "@RULE Test\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n";

#[test]
fn a_table_has_variables_symmetries_colours_and_names() {
    let rule = compile(
        "@RULE Echo\nCopies a pair.\n\nMore.\n@TABLE\nn_states : 3 # few\nneighborhood:vonNeumann\nsymmetries:rotate4\n\
         var a={1,2}\n0,a,0,a,0,a\n100000\n@COLORS\n0 0 255  255 0 0 blue to red\n0 1 2 3\n9 9 9 9\n@NAMES\n2 big one\n",
    );
    let start = cells("101 000 000 202 000 000 102");
    assert_eq!(run(&rule, Topology::UNBOUNDED, &start, 1), cells("010 000 000 222 000 000 002"));
    assert_eq!((rule.name(), rule.description()), ("Echo", "Copies a pair."));
    let colours: Vec<_> = rule.states().iter().map(|state| state.color).collect();
    assert_eq!(colours, [[1, 2, 3], [0, 0, 255], [255, 0, 0]].map(Color));
    let why = rule.explain(&universe(&rule, torus(9), &start), ORIGIN);
    assert_eq!(why.line, Some(10));
    assert!(why.text.starts_with("It changes from state 0 to big one") && why.text.contains("0,a,0,a,0,a"), "{why:?}");
}

/// The line comes from trying each transition in turn, and the next state from the compiled tree.
#[test]
fn the_tree_of_a_table_gives_what_its_first_matching_line_says() {
    for (neighbourhood, size, symmetries) in TABLE_KINDS {
        for (seed, symmetry) in (0..).zip(symmetries.split(' ')) {
            let text = Rules::new(seed).table(neighbourhood, size, symmetry);
            let literal = |line: &str| match line.rsplit_once(',') {
                Some((inputs, output)) if !line.starts_with("var") => {
                    format!("{inputs},{}\n", output.parse().unwrap_or(2))
                }
                _ => format!("{line}\n"),
            };
            let text: String = text.lines().map(literal).collect();
            let rule = compile(&text);
            let world = universe(&rule, torus(16), &soup(&rule, torus(16).extent(), seed));
            for at in torus(16).extent().points() {
                let why = rule.explain(&world, at);
                let written = why.line.map(|line| text.lines().nth(line - 1).unwrap().bytes().last().unwrap() - b'0');
                assert_eq!(why.next, written.unwrap_or(world.get(at)), "{text}");
            }
        }
    }
}

#[test]
fn a_tree_asks_about_north_first() {
    let rule = compile(
        "@RULE Fall\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=9\n\
         1 0 0\n2 0 0\n3 1 1\n4 2 2\n1 1 1\n2 4 4\n3 5 5\n4 6 6\n5 3 7\n",
    );
    assert_eq!(run(&rule, Topology::UNBOUNDED, &cells("1 0 0"), 2), cells("0 0 1"));
}

#[test]
fn a_file_named_after_a_rulestring_gives_it_colours() {
    let rule = compile("@RULE B36_S23\n@COLORS\n1 9 8 7\n");
    assert_eq!((rule.rulestring(), rule.states()[1].color), (Some("B36/S23"), Color([9, 8, 7])));
}

#[test]
fn mistakes_are_marked() {
    check_error(&format!("{HEAD}var wire={{1,2}}\n0,wier,0,0,0,1"), "wier", "did you mean `wire`?");
    check_error(&format!("{HEAD}0,3,0,0,0,1"), "3", "the highest is 2");
    check_error(&format!("{HEAD}0,1,0,0,1"), "0,1,0,0,1", "6 entries, not 5");
    check_error(&format!("{HEAD}var a={{1,2}}\n0,1,0,0,0,a"), "a", "one of the inputs");
    check_error(&HEAD.replace("rotate4", "rotate8"), "rotate8", "no symmetry");
    check_error(&HEAD.replace("vonNeumann", "vonNeuman"), "vonNeuman", "did you mean `vonNeumann`?");
    check_error("@RULE Bare\n@COLORS\n", "Bare", "neither");
    let tree = "@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n1 0 1\n";
    check_error(&format!("{tree}2 0 7"), "7", "earlier node");
    check_error(&format!("{tree}2 0 0"), "2 0 0", "root");
    check_error(tree, "2", "promises 2 nodes and has 1");
}

#[test]
fn a_table_that_expands_too_far_is_refused() {
    let states = (0..256).map(|state| state.to_string()).collect::<Vec<_>>().join(",");
    let variables = format!("var a={{{states}}}\nvar b={{a}}\nvar c={{a}}\n");
    let text = format!("{}{variables}a,a,b,b,c,c", HEAD.replace(":3", ":256"));
    check_error(&text, "a,a,b,b,c,c", "limit of 2000000 transitions");
}
