//! One thing that a sweep varies, and its values.

use std::str::FromStr;

use life_sim::rules::Param;
use life_sim::{BorderChoice, Simulation, WorldOptions};
use life_source::Diagnostic;

use super::SEED;
use crate::table::rounded;

/// The most values on one axis.
const MAX_VALUES: usize = 10_000;

/// The names that mean something without being a parameter's.
const BUILT_IN: [&str; 7] = ["rule", "density", "random", "size", "border", SEED, "seeds"];

pub(super) const BORDERS: [(&str, BorderChoice); 3] =
    [("none", BorderChoice::None), ("closed", BorderChoice::Closed), ("loop", BorderChoice::Loop)];

/// What a sweep varies, written `NAME=A,B,C` or `NAME=FROM:TO:STEP`.
///
/// The name is `rule`, `density`, `size`, `border`, `spawn.SPECIES`, or a parameter as `--set` names
/// it. `random` is another name for `density`. A parameter that shares one of those names is `set.NAME`.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub(super) name: String,
    pub(super) values: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Rule(String),
    Density(f64),
    Size(u32, u32),
    Border(usize),
    Spawn(String, usize),
    Parameter(String, f64),
}

impl Axis {
    /// The name, which is also its column's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Like [`parse`](str::parse), but a parameter of the world's model is meant before a built-in name. What that name
    /// would have varied is then `world.NAME`.
    pub fn parse_for(text: &str, world: &WorldOptions) -> Result<Self, String> {
        let Some((name, list)) = text.split_once('=').map(|(name, list)| (name.trim(), list)) else {
            return text.parse();
        };
        let built_in = name.strip_prefix("world.").unwrap_or(name);
        let params = if BUILT_IN.contains(&built_in) { model_params(world) } else { Vec::new() };
        let has = |name: &str| params.iter().any(|param| param == name);
        let (meaning, column) = match name {
            // A table has that column already.
            SEED if has(name) => (format!("set.{name}"), "set.seed"),
            _ if has(name) => (format!("set.{name}"), name),
            _ if has(built_in) || name == "random" && has("density") => (built_in.to_owned(), name),
            _ => return text.parse(),
        };
        Ok(Self { name: column.to_owned(), ..format!("{meaning}={list}").parse()? })
    }

    /// Says so if it varies something of the world's, and one of the rule's parameters has the same name.
    pub(super) fn hidden_parameter(&self, simulation: &Simulation) -> Option<Diagnostic> {
        let what = match self.values.first()? {
            Value::Parameter(..) | Value::Spawn(..) => return None,
            Value::Density(_) => "the share of cells that start alive",
            Value::Rule(_) => "the rule",
            Value::Size(..) => "the world's size",
            Value::Border(_) => "the world's border",
        };
        let is_alias = |name: &str| name == "random" && self.name == "density" && simulation.model().is_none();
        let is_meant = |param: &&Param| param.name == self.name || is_alias(&param.name);
        let name = &simulation.rule().params().iter().find(is_meant)?.name;
        let warning = Diagnostic::warning(format!("`--vary {name}=` varies {what}, not the rule's parameter `{name}`"));
        Some(warning.with_help(format!("to vary the parameter, write `--vary set.{name}=`")))
    }
}

/// A world that does not open has none here, and its error is told when the sweep is planned.
fn model_params(world: &WorldOptions) -> Vec<String> {
    let simulation = super::check_files(world).ok().and(world.file.as_ref()).and_then(|_| {
        let mut plain = world.clone();
        plain.spawn.clear();
        Simulation::open(&plain).ok().filter(|simulation| simulation.model().is_some())
    });
    simulation.iter().flat_map(|simulation| simulation.rule().params()).map(|param| param.name.clone()).collect()
}

impl Value {
    pub(super) fn apply(&self, options: &mut WorldOptions) {
        fn replace<T>(list: &mut Vec<(String, T)>, name: &str, value: T) {
            let place = list.iter().position(|(listed, _)| listed.eq_ignore_ascii_case(name)).unwrap_or(list.len());
            list.retain(|(listed, _)| !listed.eq_ignore_ascii_case(name));
            list.insert(place, (name.to_owned(), value));
        }
        match self {
            Self::Rule(rule) => options.rule = Some(rule.clone()),
            Self::Density(density) => options.random = Some(*density),
            Self::Size(width, height) => options.size = Some((*width, *height)),
            Self::Border(index) => options.border = Some(BORDERS[*index].1),
            Self::Spawn(species, count) => replace(&mut options.spawn, species, *count),
            Self::Parameter(name, value) => replace(&mut options.set, name, *value),
        }
    }

    pub(super) fn field(&self) -> String {
        match self {
            Self::Rule(rule) => crate::table::text_field(rule),
            Self::Density(number) | Self::Parameter(_, number) => number.to_string(),
            Self::Size(width, height) => format!("{width}x{height}"),
            Self::Border(index) => BORDERS[*index].0.to_owned(),
            Self::Spawn(_, count) => count.to_string(),
        }
    }
}

impl FromStr for Axis {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, list) =
            text.split_once('=').ok_or("expected NAME=VALUES, such as density=0.1,0.3 or growth=0:0.1:0.02")?;
        let name = name.trim();
        let values: Result<Vec<Value>, String> = match name.split_once('.').unwrap_or((name, "")) {
            ("", _) => Err("expected a name before `=`".into()),
            ("seed" | "seeds", "") => {
                Err("seeds have options of their own: --seeds COUNT, and --seed for the first".into())
            }
            ("rule", "") => Ok(rules(list).map(|rule| Value::Rule(rule.to_owned())).collect()),
            ("size", "") => items(list, ',').map(size).collect(),
            ("border", "") => items(list, ',').map(border).collect(),
            ("density" | "random", "") => numbers(list)?.into_iter().map(density).collect(),
            ("spawn", species) => numbers(list)?.into_iter().map(|count| spawn(species, count)).collect(),
            (prefix, rest) => {
                let parameter = if prefix == "set" { rest } else { name };
                Ok(numbers(list)?.into_iter().map(|value| Value::Parameter(parameter.to_owned(), value)).collect())
            }
        };
        let name = if name == "random" { "density" } else { name };
        match values? {
            values if values.is_empty() => Err("expected at least one value after `=`".into()),
            values => Ok(Self { name: name.to_owned(), values }),
        }
    }
}

fn items(list: &str, separator: char) -> impl Iterator<Item = &str> {
    list.split(separator).map(str::trim).filter(|item| !item.is_empty())
}

/// Larger than Life and grid suffixes have commas of their own, so those lists use semicolons.
fn rules(list: &str) -> impl Iterator<Item = &str> {
    let is_ranged = |item: &str| item.strip_prefix(['R', 'r']).unwrap_or(item).parse::<u32>().is_ok();
    let has_own_commas = list.contains([';', ':']) || items(list, ',').any(is_ranged);
    items(list, if has_own_commas { ';' } else { ',' })
}

fn numbers(list: &str) -> Result<Vec<f64>, String> {
    let mut all = Vec::new();
    for item in items(list, ',') {
        let bad = || format!("expected a number or FROM:TO:STEP, such as 0.3 or 0:1:0.25, found `{item}`");
        let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite()).ok_or_else(bad);
        match item.split(':').map(number).collect::<Result<Vec<_>, _>>()?[..] {
            [value] => all.push(value),
            [from, to, step] => all.extend(range(from, to, step)?.take(MAX_VALUES + 1)),
            _ => return Err(bad()),
        }
        if all.len() > MAX_VALUES {
            return Err(format!("that is more than the limit of {MAX_VALUES} values"));
        }
    }
    Ok(all)
}

/// Both ends are included, and 0.1 + 0.2 is 0.3.
fn range(from: f64, to: f64, step: f64) -> Result<impl Iterator<Item = f64>, String> {
    let steps = (to - from) / step;
    // FROM:STEP:TO, as some tools write it, would silently give one value.
    if !(steps.is_finite() && (from == to || steps > 1.0 - 1e-9)) {
        return Err(format!("steps of {step} do not lead from {from} to {to}; a range is FROM:TO:STEP"));
    }
    let tidy = move |value: f64| if value.abs() < step.abs() * 1e-9 { 0.0 } else { rounded(value, 12) };
    Ok((0..=(steps + 1e-9) as u64).map(move |index| tidy(from + index as f64 * step)))
}

fn size(text: &str) -> Result<Value, String> {
    let sides = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| width.trim().parse().ok().zip(height.trim().parse().ok()));
    sides
        .map(|(width, height)| Value::Size(width, height))
        .ok_or_else(|| format!("expected a size such as 200x100, found `{text}`"))
}

fn border(text: &str) -> Result<Value, String> {
    let index = BORDERS.iter().position(|(name, _)| name.eq_ignore_ascii_case(text));
    index.map(Value::Border).ok_or_else(|| format!("expected none, closed or loop, found `{text}`"))
}

fn density(value: f64) -> Result<Value, String> {
    (0.0..=1.0)
        .contains(&value)
        .then_some(Value::Density(value))
        .ok_or_else(|| format!("a density is from 0 to 1, not {value}"))
}

fn spawn(species: &str, count: f64) -> Result<Value, String> {
    match (species, count) {
        ("", _) => Err("name the species, as in spawn.NAME=100,200".into()),
        (_, 0.0..) if count.fract() == 0.0 => Ok(Value::Spawn(species.to_owned(), count as usize)),
        _ => Err(format!("a number of agents is whole and not negative, unlike {count}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fields(text: &str) -> String {
        text.parse::<Axis>()
            .map_or_else(|error| error, |axis| axis.values.iter().map(Value::field).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn lists_and_ranges_give_tidy_values() {
        assert_eq!(fields("density=0.1:0.7:0.2, 1"), "0.1 0.3 0.5 0.7 1");
        assert_eq!(fields("a.b=0.3:-0.1:-0.1"), "0.3 0.2 0.1 0 -0.1");
        assert_eq!(fields("spawn.a=0:1e3:400"), "0 400 800");
        assert_eq!(fields("rule=B3/S23, maze,23/36"), "B3/S23 maze 23/36");
        assert_eq!(fields("rule=R5,C0,M1,S34..58,B34..45,NM"), "R5,C0,M1,S34..58,B34..45,NM");
        assert_eq!(fields("rule=B3/S23:T30,20;B2/S"), "B3/S23:T30,20 B2/S");
        assert_eq!((fields("size=3X4,5x6"), fields("border=Loop,none")), ("3x4 5x6".into(), "loop none".into()));
    }

    #[test]
    fn faults_are_named() {
        for (text, words) in [
            ("a=0:0.1:1", "FROM:TO:STEP"),
            ("a=0:1:0", "do not lead"),
            ("a=0..1", "FROM:TO:STEP"),
            ("a=0:1e15:1", "limit of 10000"),
            ("a=", "at least one"),
            ("density=2", "from 0 to 1"),
            ("spawn.a=1.5", "whole"),
            ("seed=1,2", "--seeds"),
        ] {
            assert!(fields(text).contains(words), "{text}: {}", fields(text));
        }
    }
}
