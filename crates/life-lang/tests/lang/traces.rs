//! The terms that explain a cell's next value.

use life_core::{Border, Pass, Point};
use life_expr::{Update, Value};
use life_lang::{Context, Text, Want};

use crate::world::{World, program, scope};

#[test]
fn a_function_that_is_made_of_other_terms_shows_its_own_value() {
    let text = "if all(u > 10) then laplacian(u) + left + distance(cell(2, 0)) + random(5, 5) else 0";
    let (mut scope, mut program, mut update) = (scope(), program(), Update::default());
    update.fields.push((0, scope.formula(&Text::alone("next", text), Context::Cell, Want::Number).unwrap()));
    program.passes = vec![Pass::Together(update)];
    let trace = World::under(program, Border::Loop).universe.trace(Point::default()).unwrap();
    let terms: Vec<_> = trace.steps[0].terms.iter().map(|&(span, value)| (scope.text_of(span), value)).collect();
    let expected = [
        ("all(u > 10)", Value::Truth(true)),
        ("laplacian(u)", Value::Number(0.0)),
        ("u", Value::Number(22.0)),
        ("left", Value::Number(-2.0)),
        ("distance(cell(2, 0))", Value::Number(2.0)),
        ("random(5, 5)", Value::Number(5.0)),
    ];
    assert_eq!(terms, expected.map(|(text, value)| (text.to_owned(), value)));
}
