//! What statements do.

use life_core::{Border, Interrupt, Pass};
use life_lang::{Context, Text};

use crate::world::{World, program, scope};

#[track_caller]
fn leaves(setup: &str, truth: &str) {
    let mut world = World::new(Border::Closed);
    world.set_up(setup).unwrap_or_else(|error| panic!("{error}"));
    world.holds(None, &[truth]);
}

#[test]
fn assignments() {
    leaves("let a = 1; a += 5; a *= 4; a -= 3; a /= 7; a = a^2; cell(0, 0).u = a", "cell(0, 0).u == 9");
    leaves(
        "let c = cell(0, 0); c.u += 2; c.u /= 4; c.state += 1; c = c.east; c.state = burnt_out",
        "cell(0, 0).u == 6 and count(fire) == 5 and count(3) == 2",
    );
    leaves("cell(9, 9).u = 1000", "max(u) == 34");
    leaves(
        "cell(0, 0).swap(cell(-2, 1))",
        "cell(0, 0).u == 30 and cell(0, 0).state == burnt_out and cell(-2, 1).v == 0",
    );
}

#[test]
fn a_drawn_cell_is_read_and_written_as_one() {
    leaves("repeat 100 { pick(cells).u += 1 }", "sum(u) == 440");
}

#[test]
fn branches() {
    let setup = "for c in cells {
        if c.x < 0 { c.v = 1 }
        else if c.x == 0 {
            c.v = 10
        } else { c.v = 100 }
    }";
    leaves(setup, "sum(v) == 848");
}

#[test]
fn loops() {
    leaves(
        "let n = 0; repeat 2.9 { repeat birth_rate { n += 1 } }; repeat -1 { n = 0 }; cell(0, 0).v = n",
        "cell(0, 0).v == 6",
    );
    leaves("for c in cells if c.any(burnt_out) { c.state = burnt_out }", "count(burnt_out) == 4");
    leaves("for n in cell(-2, -2).neighbours { n.v = 100 }", "count(v == 100) == 3");
}

#[test]
fn a_variable_ends_with_its_block() {
    leaves(
        "let a = 1; if true { let a = 2; let b = a; a += b }; let c = 10; cell(0, 0).v = a + c",
        "cell(0, 0).v == 11",
    );
}

#[test]
fn a_line_may_break_beside_an_operator_or_inside_brackets() {
    let setup = "
        # Comments and empty lines are skipped.

        let a = 1 +
            2
            * 3   # seven
        let c = if a == 7
            then cell(0,
                      0)
            else nobody
        let b = a
        (c).v = b;;
    ";
    leaves(setup, "cell(0, 0).v == 7");
    leaves("# nothing", "sum(u) == 340");
}

#[test]
fn in_a_rule_bare_names_are_the_cells_own() {
    let text = Text::alone("pass", "v += 1\nhere.u = 0\nstate = fire\nswap(pick(neighbours))");
    let mut program = program();
    program.passes = vec![Pass::OneByOne(scope().statements(&text, Context::Cell).unwrap())];
    let mut world = World::under(program, Border::Loop);
    world.universe.step(1, &Interrupt::new()).unwrap();
    world.holds(
        None,
        &["sum(v) == 60", "all(c.state == fire for c in cells if c.u == 0 and c.v != 4)", "count(u == 0) > 5"],
    );
}
