//! The parser and the type checker of formulas and statements, in every context.
#![no_main]

use std::sync::Arc;

use life_expr::{Stencil, Type, Value, evaluate_constant};
use life_fuzz::show;
use life_lang::{Context, Names, Scope, Text, Want};
use life_source::{Formula, Source};

/// The first line is a `let`, which the rest can use as `first`.
fn scope(first: Text) -> Result<Scope, life_source::Diagnostic> {
    let mut names = Names::default();
    names.states = ["ground", "tree", "fire", "burnt-out"].map(String::from).into();
    (names.params, names.fields) = (vec!["rate".into()], vec!["u".into(), "v".into()]);
    names.neighbourhoods = vec![("sides".into(), Arc::new(Stencil::new([(-1, 0, 1.0), (1, 0, 3.0)])))];
    names.lets = vec![("first".into(), first), ("heat".into(), Text::alone("heat", "count(fire)"))];
    Scope::new(names)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Source::from_bytes("fuzz", bytes);
    let (first, rest) = source.text().split_once('\n').unwrap_or(("1", source.text()));
    // An input that is a RON or JSON string has its errors traced through the escapes.
    let (first, text) = match source.parse::<Formula>() {
        Ok(formula) => ("1", Text::new("fuzz", &source.root(), formula.as_str())),
        Err(_) => (first, Text::alone("fuzz", rest)),
    };
    let mut scope = match scope(Text::alone("first", first)) {
        Ok(scope) => scope,
        Err(error) => return show(error),
    };
    for (context, want) in
        [(Context::Cell, Want::State), (Context::Cell, Want::Truth), (Context::Measure, Want::NumberOrTruth)]
    {
        match scope.formula(&text, context, want) {
            Ok(expr) => assert!(!scope.text_of(expr.span()).is_empty()),
            Err(error) => show(error),
        }
    }
    for context in [Context::Cell, Context::Setup] {
        scope.statements(&text, context).err().into_iter().for_each(show);
    }
    if let Ok(expr) = scope.formula_with(&text, Context::Constant, Want::Number, &[("d", 0, Type::Number)]) {
        evaluate_constant(&expr, &[0.5], &[Value::Number(2.0)])
            .err()
            .iter()
            .for_each(|fault| show(scope.explain(fault)));
    }
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    life_fuzz::mutate(buffer, size, max_size, seed)
});
