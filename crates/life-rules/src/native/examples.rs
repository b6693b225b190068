//! Running the examples in a file.

use life_core::{
    Border, Dice, EngineOptions, FieldValues, Interrupt, Point, Rect, Rule, Topology, Universe, WorldError,
};
use life_source::{Diagnostic, Place};

use super::choices::When;
use super::file::{BorderDef, Example, RuleFile, Test};
use super::formula_file::PassDef;
use super::picture::{Legend, Picture};
use super::{fields, placed, with_params};
use crate::compiled::Parts;
use crate::param;

/// Examples run on every reload, so together they may look at only so many cells.
const MAX_EXAMPLE_LOOKS: u64 = 100_000_000;
/// The same for formulas, whose cost only running them tells, in the units of an [`Interrupt`].
const MAX_EXAMPLE_WORK: u64 = 1_000_000_000;
const MAX_EXAMPLES: usize = 200;
/// How far a field may be from an example's value.
const TOLERANCE: f32 = 0.001;

/// An example that has been read.
struct Case {
    before: Picture,
    /// An example of fields need not say.
    after: Option<Picture>,
    /// Each field's index, and its values before and after.
    fields: Vec<(usize, FieldValues, FieldValues)>,
    steps: u32,
    loops: bool,
}

/// The states at the end, and the values of the fields that the example gives.
type Ending = (Picture, Vec<Vec<f32>>);

/// A warning for each example that fails. One that cannot be run is an error.
pub(super) fn check(file: &RuleFile, parts: &Parts, legend: &Legend) -> Result<Vec<Diagnostic>, Diagnostic> {
    let list = parts.origin.root().field("examples");
    if file.examples.len() > MAX_EXAMPLES {
        return Err(list.index(MAX_EXAMPLES).error(format!("more than the limit of {MAX_EXAMPLES} examples")));
    }
    let (mut failures, mut looks, budget) = (Vec::new(), 0_u64, Interrupt::with_budget(MAX_EXAMPLE_WORK));
    for (index, example) in file.examples.iter().enumerate() {
        let place = list.index(index);
        let case = Case::read(example, parts, legend, &place)?;
        let turns = case.before.cells.len() as u64 * u64::from(case.steps);
        looks = looks.saturating_add(looks_a_cell(file, parts).saturating_mul(turns));
        if looks > MAX_EXAMPLE_LOOKS {
            return Err(too_costly(&place, &format!("more than the limit of {MAX_EXAMPLE_LOOKS} looks at a cell")));
        }
        let parts = tuned(example, parts, &place.field("set"))?;
        let title = example.name.as_ref().map_or(format!("{}", index + 1), |name| format!("`{name}`"));
        let (result, wrong_field) = match case.run(&parts, &budget) {
            Ok(Some((result, values))) => (result, case.wrong_field(&title, &values, &place)),
            Ok(None) => return Err(too_costly(&place, "too long to run whenever the file is read")),
            Err(WorldError::Fault(fault)) => {
                let scope = parts.scope.get().expect("only formulas have faults, and they have a scope");
                failures.push(scope.explain(&fault).into_warning().with_help(format!("so example {title} fails")));
                continue;
            }
            Err(error) => return Err(place.field("before").error(error.to_string())),
        };
        let wrong = case.after.as_ref().filter(|&after| *after != result);
        let has_blocks = file.passes.iter().any(|pass| matches!(pass, PassDef::Blocks(_)));
        let wrong = wrong.map(|after| failure(&title, &result, after, legend, &place));
        failures.extend(wrong.map(|it| if has_blocks { with_blocks(it, case.area()) } else { it }).or(wrong_field));
    }
    Ok(failures)
}

impl Case {
    fn read(example: &Example, parts: &Parts, legend: &Legend, place: &Place) -> Result<Self, Diagnostic> {
        let mut before = legend.read(&example.before, &place.field("before"))?;
        let after = legend.read(&example.after, &place.field("after"))?;
        let mut fields = Vec::new();
        for (name, field) in &example.fields.0 {
            let place = place.field("fields").field(name);
            let mut read = |grid, key| {
                let values = fields::values(name, grid, &place.field(key))?;
                let (width, height) = (grid[0].len(), grid.len());
                if before.cells.is_empty() {
                    before = Picture { width, height, cells: vec![0; width * height] };
                }
                let wrong = || place.field(key).error(format!("this must be {} by {}", before.width, before.height));
                if (width, height) == (before.width, before.height) { Ok(values) } else { Err(wrong()) }
            };
            let index = fields::find(&parts.fields, name, &place.key())?;
            fields.push((index, read(&field.before, "before")?, read(&field.after, "after")?));
        }
        let after = Some(after).filter(|after| fields.is_empty() || !after.cells.is_empty());
        let (Picture { width, height, .. }, loops) = (&before, matches!(example.border, Some(BorderDef::Loop)));
        match example.border {
            Some(BorderDef::Endless) => Err(place.field("border").error("an example's world is `Closed` or a `Loop`")),
            _ if before.cells.is_empty() => Err(place.field("before").error("the example has no cells")),
            _ if after.as_ref().is_some_and(|after| (after.width, after.height) != (*width, *height)) => {
                Err(place.field("after").error(format!("`after` must be {width} by {height}, as `before` is")))
            }
            _ => Ok(Self { before, after, fields, steps: example.steps.unwrap_or(1), loops }),
        }
    }

    fn area(&self) -> Rect {
        Rect::centred(self.before.width as u64, self.before.height as u64)
    }

    /// `None` if the budget runs out.
    fn run(&self, parts: &Parts, budget: &Interrupt) -> Result<Option<Ending>, WorldError> {
        if parts.rule.program().is_none() {
            let next = |world, generation| step(&parts.rule, &world, self.loops, generation);
            return Ok(Some(((0..self.steps).fold(self.before.clone(), next), Vec::new())));
        }
        let border = if self.loops { Border::Loop } else { Border::Closed };
        let Ok(topology) = Topology::bounded(self.before.width as u32, self.before.height as u32, border) else {
            return Ok(None);
        };
        let mut universe = Universe::new(parts.rule.clone(), topology, EngineOptions::default())?;
        universe.paste(&self.area().points().zip(self.before.cells.iter().copied()).collect())?;
        // The fields that this leaves out take their start formulas.
        let given = self.fields.iter().map(|(_, before, _)| before.clone()).collect();
        universe.restore(&universe.freeze().with_fields(given))?;
        universe.step(self.steps.into(), budget)?;
        let states = Picture { cells: self.area().points().map(|at| universe.get(at)).collect(), ..self.before };
        let values = |index| self.area().points().map(|at| universe.field(index, at)).collect();
        let fields = self.fields.iter().map(|&(index, ..)| values(index)).collect();
        Ok((universe.generation() == u64::from(self.steps)).then_some((states, fields)))
    }

    fn wrong_field(&self, title: &str, results: &[Vec<f32>], place: &Place) -> Option<Diagnostic> {
        self.fields.iter().zip(results).find_map(|((_, _, after), result)| {
            let first = result.iter().zip(&*after.values).position(|(got, wanted)| (got - wanted).abs() > TOLERANCE)?;
            let (row, column) = (first / self.before.width, first % self.before.width);
            let place = place.field("fields").field(&after.name).field("after").index(row).index(column);
            Some(place.warning(format!("example {title} fails: the rule gives {} here", result[first])))
        })
    }
}

fn too_costly(place: &Place, amount: &str) -> Diagnostic {
    place.error(format!("the examples take {amount}")).with_help("use smaller worlds or fewer steps")
}

fn looks_a_cell(file: &RuleFile, parts: &Parts) -> u64 {
    fn tests(test: &Test) -> u64 {
        match test {
            Test::All(parts) | Test::Any(parts) => parts.iter().map(tests).sum(),
            Test::Not(inner) => tests(inner),
            _ => 1,
        }
    }
    let of_state = |state: &super::file::StateDef| {
        state.next.iter().map(|it| it.when.as_ref().and_then(When::test).map_or(1, tests)).sum()
    };
    let side = 2 * u64::from(parts.rule.neighbourhood().range().max(1)) + 1;
    side * side * file.states.list.iter().map(of_state).fold(1, u64::max)
}

fn tuned(example: &Example, parts: &Parts, place: &Place) -> Result<Parts, Diagnostic> {
    let mut params = parts.params.clone();
    for (name, value) in &example.set.0 {
        param::set(&mut params, name, *value).map_err(|error| placed(&error, &place.field(name).key()))?;
    }
    if params == parts.params { Ok(parts.clone()) } else { with_params(parts, params) }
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

/// An example's world is centred as any other is, so its first block need not be in its corner.
fn with_blocks(failure: Diagnostic, area: Rect) -> Diagnostic {
    let corner = area.points().next().unwrap_or_default();
    let (row, column) = (1 + corner.y.rem_euclid(2), 1 + corner.x.rem_euclid(2));
    let help = format!("{}\nthe first blocks start at row {row}, column {column}", failure.help().unwrap_or_default());
    failure.with_help(help)
}
