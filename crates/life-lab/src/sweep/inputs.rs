//! Checksums of what a sweep's results depend on.

use life_sim::rules::{grid_suffix, split_grid};
use life_sim::{Agent, Library, Simulation, WorldOptions};
use life_source::Diagnostic;

use super::{Sweep, command};
use crate::checksum::Checksum;

/// Of all that decides a run but its rule, its seed and its axes' values, so that those can be added to.
pub(super) fn shared(sweep: &Sweep, library: &Library) -> Result<Checksum, Diagnostic> {
    let (mut checksum, mut common) = (Checksum::for_this_version(), without_paths(&sweep.world));
    common.seed = None;
    checksum
        .add(sweep.generations)
        .add(format_args!("{:?}", sweep.burn_in))
        .add(sweep.every)
        .add(command::line(&common));
    sweep.axes.iter().for_each(|axis| _ = checksum.add(axis.name()));
    let WorldOptions { file, agents, fields, .. } = &sweep.world;
    let files =
        [("--file", file), ("--agents", agents)].into_iter().filter_map(|(role, path)| Some((role, path.as_ref()?)));
    for (role, path) in files.chain(fields.iter().map(|(name, path)| (name.as_str(), path))) {
        let unreadable =
            |error| Diagnostic::error(format!("cannot read the file: {error}")).in_file(path.to_string_lossy());
        checksum.add(role).add_content(library.input(path)?).map_err(unreadable)?;
    }
    Ok(checksum)
}

/// Adds to that the rule of these options, and the other definitions that come with it.
pub(super) fn under_rule(mut shared: Checksum, options: &WorldOptions, simulation: &Simulation) -> Checksum {
    let grid = options.rule.as_deref().and_then(|rule| split_grid(rule).ok()?.1);
    *shared.add(definitions(simulation)).add(grid.as_ref().map(grid_suffix).unwrap_or_default())
}

/// Machines may keep the same files in different places, so files count by their content.
pub(super) fn without_paths(options: &WorldOptions) -> WorldOptions {
    let mut options = options.clone();
    (options.file, options.rule, options.agents, options.home) = Default::default();
    (options.rule_dirs, options.species, options.fields) = Default::default();
    options
}

/// Of the model, rule and species files.
pub(super) fn definitions(simulation: &Simulation) -> Checksum {
    let mut checksum = Checksum::new();
    checksum.add(simulation.rule().source().text());
    simulation.model().iter().for_each(|model| _ = checksum.add(model.source().text()));
    *simulation.population().species().fold(&mut checksum, |sum, species| sum.add(species.source().text()))
}

pub(super) fn add_start(checksum: &mut Checksum, simulation: &Simulation) {
    let (universe, population) = (simulation.universe(), simulation.population());
    checksum.add_rule(simulation.rule()).add(grid_suffix(&universe.topology())).add(universe.generation());
    checksum.add(universe.population()).add(life_formats::to_text(&universe.pattern()).unwrap_or_default());
    let extent = universe.topology().extent();
    for field in 0..simulation.rule().fields().len() {
        let values = (extent.y..extent.bottom()).flat_map(|y| universe.field_row(field, y));
        values.for_each(|value| _ = checksum.add(value.to_bits()));
    }
    for parameter in population.species().flat_map(|species| species.params()) {
        checksum.add(parameter.value);
    }
    for (species, kind) in population.species().enumerate() {
        for (row, Agent { id, at, energy, age, heading, memory, pose, .. }) in population.agents_of(species).enumerate()
        {
            // Tables that are half done hold checksums of this very text.
            let place = format_args!("id: {id}, species: {species}, at: {at:?}, energy: {energy:?}");
            checksum.add(format_args!("Agent {{ {place}, age: {age}, heading: {heading:?}, memory: {memory} }}"));
            if kind.format() > 1 {
                checksum.add(pose.x).add(pose.y).add(pose.heading);
                population.values(species, row).for_each(|value| add_value(checksum, value));
            }
        }
    }
    population.globals().for_each(|(_, value)| add_value(checksum, value));
}

fn add_value(checksum: &mut Checksum, value: life_sim::Value) {
    match value {
        life_sim::Value::Agent(agent) => checksum.add(agent.id),
        _ => checksum.add(format_args!("{value:?}")),
    };
}
