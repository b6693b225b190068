//! What a run prints at its end.

use std::collections::BTreeMap;
use std::io;

use life_sim::source::one_line;
use life_sim::{Measure, Rect, Simulation};
use serde::Serialize;
use serde_json::{Map, Value};

/// What a run has come to. Its fields are the JSON that scripts rely on.
#[derive(Serialize)]
pub struct Summary<'a> {
    generation: u64,
    population: u128,
    rule: String,
    seed: u64,
    bounds: Option<Bounds>,
    agents: BTreeMap<String, usize>,
    agent_steps: u128,
    #[serde(skip_serializing_if = "Map::is_empty")]
    measures: Map<String, Value>,
    /// Only if the run has a stop condition.
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<bool>,
    #[serde(skip)]
    simulation: &'a Simulation,
}

#[derive(Serialize)]
struct Bounds {
    x: i64,
    y: i64,
    width: u64,
    height: u64,
}

impl<'a> Summary<'a> {
    /// The present of a simulation, with the measures that have been taken of it.
    pub fn of(simulation: &'a Simulation, measures: &[Measure]) -> Self {
        let universe = simulation.universe();
        Self {
            generation: simulation.generation(),
            population: universe.population(),
            rule: simulation.rule_label(),
            seed: simulation.seed(),
            bounds: universe.bounds().map(|Rect { x, y, width, height }| Bounds { x, y, width, height }),
            agents: simulation
                .species()
                .iter()
                .map(|species| species.name().to_owned())
                .zip(simulation.agent_counts())
                .collect(),
            agent_steps: simulation.agent_steps(),
            measures: measures.iter().map(|it| (it.name.clone(), it.value.map_or(Value::Null, number))).collect(),
            stopped: simulation.stop_condition().map(|_| simulation.has_stopped()),
            simulation,
        }
    }

    /// One line of JSON, or else lines for people.
    pub fn text(&self, json: bool) -> io::Result<String> {
        Ok(if json { serde_json::to_string(self)? + "\n" } else { self.for_people() })
    }

    fn for_people(&self) -> String {
        let about = self.simulation.about();
        let bounds =
            self.bounds.as_ref().map(|Bounds { x, y, width, height }| format!("{width}x{height} at ({x}, {y})"));
        let facts = [
            ("name", about.name.clone()),
            ("author", about.author.clone()),
            ("rule", Some(self.rule.clone())),
            ("seed", Some(self.seed.to_string())),
            ("generation", Some(self.generation.to_string())),
            ("stopped", self.simulation.stop_condition().filter(|_| self.simulation.has_stopped())),
            ("population", self.simulation.rule().has_states().then(|| self.population.to_string())),
            ("bounds", bounds),
        ];
        let agents = self.agents.iter().map(|(name, count)| (name.as_str(), Some(count.to_string())));
        let text = |value: &Value| if value.is_null() { "none".to_owned() } else { value.to_string() };
        let measures = self.measures.iter().map(|(name, value)| (name.as_str(), Some(text(value))));
        let lines = facts.into_iter().chain(agents).chain(measures);
        lines.filter_map(|(label, value)| Some(format!("{:<11} {}\n", one_line(label), one_line(&value?)))).collect()
    }
}

/// A count is written as one, with no `.0`.
fn number(value: f64) -> Value {
    let is_count = value.fract() == 0.0 && value.abs() < (1_u64 << 53) as f64;
    if is_count { (value as i64).into() } else { value.into() }
}
