//! Running the examples in a file.

use life_core::{Dice, Point, Rule};
use life_source::{Diagnostic, Place};

use super::file::{BorderDef, Example, RuleFile, Test};
use super::picture::{Legend, Picture};
use super::{placed, with_params};
use crate::compiled::Parts;
use crate::param;

/// Examples run on every reload, so together they may look at only so many cells.
const MAX_EXAMPLE_LOOKS: u64 = 100_000_000;
const MAX_EXAMPLES: usize = 200;

/// A warning for each example that fails. One that cannot be run is an error.
pub(super) fn check(file: &RuleFile, parts: &Parts, legend: &Legend) -> Result<Vec<Diagnostic>, Diagnostic> {
    let list = parts.source.root().field("examples");
    if file.examples.len() > MAX_EXAMPLES {
        return Err(list.index(MAX_EXAMPLES).error(format!("more than the limit of {MAX_EXAMPLES} examples")));
    }
    let (mut failures, mut looks) = (Vec::new(), 0_u64);
    for (index, example) in file.examples.iter().enumerate() {
        let place = list.index(index);
        let (before, after) = pictures(example, legend, &place)?;
        let steps = example.steps.unwrap_or(1);
        looks = looks
            .saturating_add(looks_a_cell(file, parts).saturating_mul(before.cells.len() as u64 * u64::from(steps)));
        if looks > MAX_EXAMPLE_LOOKS {
            let message = format!("the examples take more than the limit of {MAX_EXAMPLE_LOOKS} looks at a cell");
            return Err(place.error(message).with_help("use smaller worlds or fewer steps"));
        }
        let rule = tuned(example, file, parts, &place.field("set"))?;
        let loops = matches!(example.border, Some(BorderDef::Loop));
        let result = (0..steps).fold(before, |world, generation| step(&rule, &world, loops, generation));
        if result != after {
            let title = example.name.as_ref().map_or(format!("{}", index + 1), |name| format!("`{name}`"));
            failures.push(failure(&title, &result, &after, legend, &place));
        }
    }
    Ok(failures)
}

fn pictures(example: &Example, legend: &Legend, place: &Place) -> Result<(Picture, Picture), Diagnostic> {
    let before = legend.read(&example.before, &place.field("before"))?;
    let after = legend.read(&example.after, &place.field("after"))?;
    let Picture { width, height, .. } = before;
    match example.border {
        Some(BorderDef::Endless) => Err(place.field("border").error("an example's world is `Closed` or a `Loop`")),
        _ if before.cells.is_empty() => Err(place.field("before").error("the example has no cells")),
        _ if (after.width, after.height) != (width, height) => {
            Err(place.field("after").error(format!("`after` must be {width} by {height}, as `before` is")))
        }
        _ => Ok((before, after)),
    }
}

fn looks_a_cell(file: &RuleFile, parts: &Parts) -> u64 {
    fn tests(test: &Test) -> u64 {
        match test {
            Test::All(parts) | Test::Any(parts) => parts.iter().map(tests).sum(),
            Test::Not(inner) => tests(inner),
            _ => 1,
        }
    }
    let of_state = |state: &super::file::StateDef| state.next.iter().map(|it| it.when.as_ref().map_or(1, tests)).sum();
    let side = 2 * u64::from(parts.rule.neighbourhood().range().max(1)) + 1;
    side * side * file.states.iter().map(of_state).fold(1, u64::max)
}

fn tuned(example: &Example, file: &RuleFile, parts: &Parts, place: &Place) -> Result<std::sync::Arc<Rule>, Diagnostic> {
    let mut params = parts.params.clone();
    for (name, value) in &example.set.0 {
        param::set(&mut params, name, *value).map_err(|error| placed(&error, &place.field(name).key()))?;
    }
    Ok(if params == parts.params { parts.rule.clone() } else { with_params(file, parts, params)?.rule })
}

fn step(rule: &Rule, world: &Picture, loops: bool, generation: u32) -> Picture {
    let (width, height) = (world.width as i64, world.height as i64);
    let next = |at: Point| {
        let cell = |dx: i32, dy: i32| {
            let (x, y) = (at.x + i64::from(dx), at.y + i64::from(dy));
            let seen = loops || ((0..width).contains(&x) && (0..height).contains(&y));
            if seen { world.cells[(y.rem_euclid(height) * width + x.rem_euclid(width)) as usize] } else { 0 }
        };
        rule.decide(at, Dice::new(0, generation.into()), cell).next
    };
    Picture { cells: (0..width * height).map(|at| next(Point::new(at % width, at / width))).collect(), ..*world }
}

fn failure(title: &str, result: &Picture, after: &Picture, legend: &Legend, place: &Place) -> Diagnostic {
    let first = result.cells.iter().zip(&after.cells).position(|(got, wanted)| got != wanted).unwrap_or_default();
    let (row, column) = (first / after.width, first % after.width);
    let message = format!("example {title} fails, first at row {}, column {}", row + 1, column + 1);
    place.field("after").index(row).warning(message).with_help(format!("the rule gives\n{}", legend.draw(result)))
}
