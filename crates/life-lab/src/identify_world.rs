//! Identifying all the cells of a simulation, and the answer as scripts read it.

use life_core::{Interrupt, WorldError};
use life_sim::Simulation;
use life_source::Diagnostic;
use serde_json::json;

use crate::{Doubt, Identity, Kind, Limits, identify_at};

/// Identifies the cells of a simulation under its rule and border.
pub fn identify_world(simulation: &Simulation, limits: Limits, interrupt: &Interrupt) -> Result<Identity, WorldError> {
    let universe = simulation.universe();
    let (rule, cells) = simulation.rule().without_marks(universe.pattern());
    identify_at(rule.rule(), universe.topology(), (&cells, universe.generation()), limits, interrupt)
}

/// A warning if the world has more to it than [`identify_world`] follows.
pub fn unidentified_parts(simulation: &Simulation) -> Option<Diagnostic> {
    let text = match simulation.population().is_empty() {
        false => "only the cells are identified, as if there were no agents",
        true => "only the rule is followed, without the model's `step`, schedule and globals",
    };
    (!simulation.has_only_cells()).then(|| Diagnostic::warning(text))
}

impl Identity {
    /// The fault that ended the search, marked in the rule of the simulation that was identified.
    pub fn fault(&self, simulation: &Simulation) -> Option<Diagnostic> {
        let Kind::Unknown(Doubt::Failed(WorldError::Fault(fault))) = &self.kind else { return None };
        Some(simulation.rule().scope().explain(fault))
    }

    /// One JSON object, which also names the rule. Scripts rely on its keys.
    pub fn to_json(&self, rule: &str) -> String {
        let motion = self.kind.motion();
        let mut json = json!({
            "kind": self.kind.label(),
            "period": motion.map(|motion| motion.period),
            "dx": motion.map(|motion| motion.shift.x),
            "dy": motion.map(|motion| motion.shift.y),
            "speed": motion.and_then(|motion| motion.speed()),
            "generation": self.generation,
            "population": self.population.as_ref().map(|range| json!({"min": range.start(), "max": range.end()})),
            "apgcode": self.apgcode,
            "name": self.name,
            "rule": rule,
        });
        match &self.kind {
            Kind::Disperses(objects) => {
                let objects = objects
                    .iter()
                    .map(|(object, count)| json!({"code": object.code, "name": object.name, "count": count}));
                json["objects"] = objects.collect();
            }
            Kind::Unknown(doubt) => {
                json["reason"] = doubt.to_string().into();
                if let Doubt::NoRepeat(_, Some(growth)) = doubt {
                    json["growth"] = json!({"cells": growth.cells, "period": growth.period});
                }
            }
            _ => {}
        }
        json.to_string()
    }
}
