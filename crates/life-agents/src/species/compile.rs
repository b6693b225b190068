//! From a species file to a species, marking each fault where it was written.

use std::sync::Arc;

use life_rules::Param;
use life_source::{Diagnostic, Place, Source};

use super::file::{SpeciesFile, TurnEntry};
use super::numbers::{self, Needs, SPECS, Spec};
use super::{Behaviour, Definition, Food, Look, Numbers, Parameter, Species, StateName, Turn, canonical_name};

const FORMAT_VERSION: u32 = 1;
const MAX_NAME_LENGTH: usize = 64;
const MAX_WORTH: f64 = 1000.0;

/// The most entries in any of a species' lists: a turmite's row for 16 memories of every state.
const MAX_LIST_LENGTH: usize = 4096;

pub(super) fn compile(source: &Source) -> Result<Species, Diagnostic> {
    source.check_version(FORMAT_VERSION)?;
    let file: SpeciesFile = source.parse()?;
    let root = source.root();
    check_lengths(&file, source)?;
    let behaviours = file.behaviours.clone().unwrap_or_else(|| default_behaviours(&file));
    let (numbers, params) = read_numbers(&file, &behaviours, &root)?;
    let definition = Definition {
        name: name(&file.name, &root.field("name"))?,
        description: life_source::terminal_safe(file.description.trim()).into_owned(),
        look: Look { color: file.color.map_or([255; 3], |color| color.0), figure: file.figure.unwrap_or_default() },
        eats: foods(&file, &root.field("eats"))?,
        hunts: names(&file.hunts, &root.field("hunts"))?,
        flees: names(&file.flees, &root.field("flees"))?,
        turns: file.turns.iter().map(turn).collect(),
        warnings: warnings(&file, &behaviours, source),
        blocked_by: file.blocked_by,
        behaviours,
        source: source.clone(),
    };
    Ok(Species {
        definition: Arc::new(definition),
        parameters: Parameter::all(&params),
        params: params.into(),
        numbers,
    })
}

/// The list of behaviours, under either spelling, if the file has one.
pub(super) fn behaviours_place(source: &Source) -> Option<Place<'_>> {
    ["behaviours", "behaviors"]
        .into_iter()
        .find(|field| source.peek(field).is_some())
        .map(|field| source.root().field(field))
}

fn check_lengths(file: &SpeciesFile, source: &Source) -> Result<(), Diagnostic> {
    let lists = [
        ("eats", file.eats.len()),
        ("hunts", file.hunts.len()),
        ("flees", file.flees.len()),
        ("blocked_by", file.blocked_by.len()),
        ("turns", file.turns.len()),
        ("behaviours", file.behaviours.as_ref().map_or(0, Vec::len)),
    ];
    match lists.into_iter().find(|&(_, length)| length > MAX_LIST_LENGTH) {
        Some((field, _)) => Err(source
            .root()
            .field(field)
            .key()
            .error(format!("`{field}` is longer than the limit of {MAX_LIST_LENGTH}"))),
        None => Ok(()),
    }
}

/// Each behaviour that acts on a list: the list's name, and whether it has entries.
fn lists_acted_on(file: &SpeciesFile) -> [(Behaviour, &'static str, bool); 4] {
    [
        (Behaviour::Flee, "flees", !file.flees.is_empty()),
        (Behaviour::Chase, "hunts", !file.hunts.is_empty()),
        (Behaviour::SeekFood, "eats", !file.eats.is_empty()),
        (Behaviour::Turn, "turns", !file.turns.is_empty()),
    ]
}

fn default_behaviours(file: &SpeciesFile) -> Vec<Behaviour> {
    let useful = lists_acted_on(file).into_iter().filter_map(|(behaviour, _, filled)| filled.then_some(behaviour));
    useful.chain([Behaviour::Wander]).collect()
}

fn name(text: &str, place: &Place) -> Result<String, Diagnostic> {
    let name = canonical_name(text);
    let plain = name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_'));
    if plain && name.starts_with(char::is_alphabetic) && name.chars().count() <= MAX_NAME_LENGTH {
        return Ok(name);
    }
    let rules = format!("start with a letter, and use at most {MAX_NAME_LENGTH} letters, digits, `-` and `_`");
    Err(place.error("this cannot be a species' name").with_help(rules))
}

fn names(texts: &[String], list: &Place) -> Result<Vec<String>, Diagnostic> {
    texts.iter().enumerate().map(|(index, text)| name(text, &list.index(index))).collect()
}

fn foods(file: &SpeciesFile, list: &Place) -> Result<Vec<Food>, Diagnostic> {
    let mut foods: Vec<Food> = Vec::new();
    for (index, entry) in file.eats.iter().enumerate() {
        let worth = entry.worth.unwrap_or(1.0);
        if !(-MAX_WORTH..=MAX_WORTH).contains(&worth) {
            return Err(list
                .index(index)
                .field("worth")
                .error(format!("worth must be from -{MAX_WORTH} to {MAX_WORTH}")));
        }
        if foods.iter().any(|food| food.state == entry.state) {
            return Err(list.index(index).field("state").error(format!("state {} is listed twice", entry.state)));
        }
        foods.push(Food {
            state: entry.state.clone(),
            becomes: entry.becomes.clone().unwrap_or(StateName::Number(0)),
            worth,
        });
    }
    Ok(foods)
}

fn turn(entry: &TurnEntry) -> Turn<StateName> {
    Turn {
        on: entry.on.clone(),
        memory: entry.memory,
        eighths: entry.turn as u8,
        write: entry.write.as_ref().unwrap_or(&entry.on).clone(),
        remember: entry.remember,
    }
}

/// What the species would need for a number to matter, if it lacks that.
fn lacking(spec: &Spec, file: &SpeciesFile, behaviours: &[Behaviour]) -> Option<&'static str> {
    let (present, part) = match spec.needs {
        Needs::Nothing => return None,
        Needs::Food => (!file.eats.is_empty(), "`eats`"),
        Needs::Prey => (!file.hunts.is_empty(), "`hunts`"),
        Needs::Seeking => (behaviours.contains(&Behaviour::SeekFood), "the behaviour SeekFood"),
        Needs::Chasing => (behaviours.contains(&Behaviour::Chase), "the behaviour Chase"),
        Needs::Fleeing => (behaviours.contains(&Behaviour::Flee), "the behaviour Flee"),
    };
    (!present).then_some(part)
}

fn read_numbers(
    file: &SpeciesFile,
    behaviours: &[Behaviour],
    root: &Place,
) -> Result<(Numbers, Vec<Param>), Diagnostic> {
    check_sliders(file, &root.field("sliders"))?;
    let (mut numbers, mut params) = (Numbers::default(), Vec::new());
    for spec in &SPECS {
        let (name, help, value) = (spec.name, spec.help, (spec.in_file)(file).unwrap_or(spec.default));
        spec.check(value).map_err(|fault| root.field(name).error(format!("{name} {fault}")))?;
        *(spec.slot)(&mut numbers) = value;
        if lacking(spec, file, behaviours).is_none() {
            let slider = file.sliders.get(name);
            let min = slider.map_or(0.0, |slider| slider.min.min(value));
            let max = slider.map_or_else(|| spec.kind.slider_max(value), |slider| slider.max.max(value));
            let mut param = Param::new(name, help, value, min..=max);
            param.whole = spec.kind.is_whole();
            params.push(param);
        }
    }
    Ok((numbers, params))
}

fn check_sliders(file: &SpeciesFile, sliders: &Place) -> Result<(), Diagnostic> {
    for (name, slider) in &file.sliders {
        let place = sliders.field(name);
        let unknown =
            || place.key().error(format!("unknown number `{name}`")).suggest(name, SPECS.iter().map(|spec| spec.name));
        let spec = numbers::spec(name).ok_or_else(unknown)?;
        for (end, value) in [("min", slider.min), ("max", slider.max)] {
            spec.check(value).map_err(|fault| place.field(end).error(format!("{name} {fault}")))?;
        }
        if slider.min >= slider.max {
            return Err(place.field("max").error("a slider's max must be above its min"));
        }
    }
    Ok(())
}

fn warnings(file: &SpeciesFile, behaviours: &[Behaviour], source: &Source) -> Vec<Diagnostic> {
    let root = source.root();
    let mut warnings = behaviour_warnings(file, behaviours, source);
    for spec in SPECS.iter().filter(|spec| (spec.in_file)(file).is_some()) {
        if let Some(part) = lacking(spec, file, behaviours) {
            warnings.push(root.field(spec.name).key().warning(format!("{} does nothing without {part}", spec.name)));
        }
    }
    let max_energy = file.max_energy.unwrap_or(numbers::spec("max_energy").expect("it is in the table").default);
    for (field, energy, outcome) in [
        ("start_energy", file.start_energy, "agents start with that"),
        ("birth_energy", file.birth_energy, "no agent can give birth"),
    ] {
        if energy.is_some_and(|energy| energy > max_energy) {
            warnings
                .push(root.field(field).warning(format!("{field} is above max_energy, {max_energy}, so {outcome}")));
        }
    }
    let shadowed = file.turns.iter().enumerate().position(|(index, row)| {
        let covers =
            |earlier: &TurnEntry| earlier.on == row.on && (earlier.memory.is_none() || earlier.memory == row.memory);
        file.turns[..index].iter().any(covers)
    });
    warnings.extend(shadowed.map(|index| root.field("turns").index(index).warning("an earlier row always fits first")));
    warnings
}

fn behaviour_warnings(file: &SpeciesFile, behaviours: &[Behaviour], source: &Source) -> Vec<Diagnostic> {
    let Some(list) = behaviours_place(source) else { return Vec::new() };
    let mut warnings = Vec::new();
    let rank = |wanted| behaviours.iter().position(|&behaviour| behaviour == wanted);
    if let Some(wander) = rank(Behaviour::Wander).filter(|wander| wander + 1 < behaviours.len()) {
        let unreachable = list.index(wander + 1).warning("this never happens, because Wander always applies");
        warnings.push(unreachable.with_help("put Wander last"));
    }
    for (behaviour, field, filled) in lists_acted_on(file) {
        match rank(behaviour) {
            Some(rank) if !filled => {
                warnings.push(list.index(rank).warning(format!("{behaviour:?} needs a `{field}` list")))
            }
            // An agent eats what it stumbles on, so `eats` and `hunts` work without their behaviours.
            None if filled && matches!(behaviour, Behaviour::Flee | Behaviour::Turn) => {
                let idle = source.root().field(field).key().warning(format!("`{field}` does nothing yet"));
                warnings.push(idle.with_help(format!("add {behaviour:?} to the behaviours")));
            }
            _ => {}
        }
    }
    warnings
}
