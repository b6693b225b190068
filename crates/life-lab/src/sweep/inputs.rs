//! Checksums of what a sweep's results depend on.

use life_sim::{Agent, Simulation, WorldOptions};

use super::axis::Value;
use super::{Sweep, command};
use crate::checksum::Checksum;

/// Of all that decides a run but its seed and its axes' values, so that those can be added to. `first` is a run under
/// the rule in question, and `rule` is that rule if rules are varied.
pub(super) fn shared(sweep: &Sweep, rule: Option<&Value>, first: &Simulation) -> Checksum {
    let mut checksum = Checksum::for_this_version();
    checksum.add(sweep.generations).add(format_args!("{:?}", sweep.burn_in)).add(sweep.every).add(definitions(first));
    sweep.axes.iter().for_each(|axis| _ = checksum.add(axis.name()));
    let mut common = sweep.world.clone();
    (common.seed, common.threads) = (Some(1), Some(1));
    checksum.add(command::line(&without_paths(&common)));
    // Files count by the world that they give. The agents might need a size that is only among the values.
    common.spawn.clear();
    rule.inspect(|rule| rule.apply(&mut common));
    add_start(&mut checksum, Simulation::open(&common).as_ref().unwrap_or(first));
    checksum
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
    checksum
        .add_rule(simulation.rule())
        .add(life_sim::rules::grid_suffix(&universe.topology()))
        .add(universe.generation());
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
