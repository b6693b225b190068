//! Measuring a world, and testing whether it should stop.

use std::sync::Arc;

use life_core::Interrupt;
use life_expr::{Cause, Context, Fault, Uses, Value};
use life_lang::{Scope, Text};
use life_script::Crowd;
use life_source::Diagnostic;

use crate::binding::Bound;
use crate::experiment::{Addition, Experiment};
use crate::world::World;

/// Chooses the dice with which a measure breaks ties.
const MEASURES_KEY: u64 = u64::MAX - 1;

/// What a measure gave.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measure {
    /// Its name.
    pub name: String,
    /// Its value, with 1 and 0 for true and false. There is none for the mean of nothing, for what is not finite,
    /// and after a fault or an interrupt.
    pub value: Option<f64>,
}

/// What the stop conditions say of the present generation.
pub(crate) enum Verdict {
    Holds,
    NotYet,
    /// None holds, and none can come to.
    Never,
    Interrupted,
}

impl World {
    /// Adds a measure, or replaces the one of this name. Messages call the formula `origin`.
    pub fn add_measure(&mut self, name: &str, formula: &str, origin: &str) -> Result<(), Diagnostic> {
        self.add(Addition::Measure { name: name.to_owned(), text: Text::alone(origin, formula) })
    }

    /// Adds a condition on which steps stop. Messages call it `origin`.
    pub fn add_stop(&mut self, formula: &str, origin: &str) -> Result<(), Diagnostic> {
        self.add(Addition::Stop(Text::alone(origin, formula)))
    }

    /// Takes over the measures and conditions that were added to another world, with a warning for each that makes
    /// no sense in this one.
    pub fn inherit_additions(&mut self, other: &Self, warnings: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
        let Some(other) = other.experiment.as_deref().filter(|other| other.has_additions()) else { return Ok(()) };
        let known = self.notices();
        self.edit_experiment(|experiment| {
            experiment.inherit(other);
            warnings.extend(experiment.notices().into_iter().filter(|notice| !known.contains(notice)));
            Ok(())
        })
    }

    fn add(&mut self, addition: Addition) -> Result<(), Diagnostic> {
        self.edit_experiment(|experiment| experiment.add(addition))
    }

    fn edit_experiment(
        &mut self,
        edit: impl FnOnce(&mut Experiment) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let (mut rule, mut population) = (self.rule.clone(), self.population.clone());
        let own = self.experiment.as_deref().cloned();
        let mut experiment = own.map_or_else(|| Experiment::new(&mut rule, &mut population, None), Ok)?;
        edit(&mut experiment)?;
        self.adopt(Bound { rule, population, experiment: Some(Arc::new(experiment)), has_starts: false })
    }

    /// The names of the measures, in order.
    pub fn measure_names(&self) -> impl Iterator<Item = &str> {
        self.experiment.iter().flat_map(|experiment| &experiment.measures).map(|(name, _)| name.as_str())
    }

    /// Evaluates every measure, and adds to `faults` for each that goes wrong.
    pub fn measures(&self, interrupt: &Interrupt, faults: &mut Vec<Diagnostic>) -> Vec<Measure> {
        let Some(experiment) = &self.experiment else { return Vec::new() };
        let values = self.measure(experiment, 0..experiment.measures.len(), interrupt);
        let measure = |((name, _), value): (&(String, _), Result<_, Fault>)| {
            let value = value.unwrap_or_else(|fault| {
                faults
                    .extend((fault.cause != Cause::Interrupted).then(|| self.explain_fault(&experiment.scope, &fault)));
                None
            });
            Measure { name: name.clone(), value }
        };
        experiment.measures.iter().zip(values).map(measure).collect()
    }

    /// The measures with these indices, which share one index of the agents.
    fn measure(
        &self,
        experiment: &Experiment,
        indices: impl ExactSizeIterator<Item = usize>,
        interrupt: &Interrupt,
    ) -> Vec<Result<Option<f64>, Fault>> {
        if indices.len() == 0 {
            return Vec::new();
        }
        self.observe(&experiment.scope, self.population.params(), interrupt, |crowd, context| {
            let value = |index: usize| {
                match crowd.evaluate(&experiment.measures[index].1.script, self.universe.space(), context) {
                    // Adding 0 takes the sign off -0.
                    Ok(Value::Number(number)) => Ok(number.is_finite().then_some(number + 0.0)),
                    Ok(Value::Truth(truth)) => Ok(Some(truth.into())),
                    Err(fault) if fault.cause != Cause::EmptySet => Err(fault),
                    _ => Ok(None),
                }
            };
            indices.map(value).collect()
        })
    }

    /// Lets formulas that were compiled in `scope` look at the world.
    pub(crate) fn observe<T>(
        &self,
        scope: &Scope,
        params: &[f64],
        interrupt: &Interrupt,
        look: impl FnOnce(&mut Crowd, Context) -> T,
    ) -> T {
        let is_interrupted = |work| interrupt.is_urgent_after(work);
        let context = self.universe.context(params, MEASURES_KEY, &is_interrupted);
        self.population.read(scope, &self.universe, |stage| look(stage.crowd(), context))
    }

    /// Whether the measures and the stop conditions say the same of equal worlds, in any generation.
    pub fn measures_are_time_invariant(&self) -> bool {
        self.experiment.iter().all(|experiment| {
            let measures = experiment.measures.iter().map(|(_, measure)| measure.uses);
            let mut uses = measures.chain(experiment.stops.iter().map(|stop| stop.condition.uses));
            !uses.any(|uses| uses.any(Uses::GENERATION | Uses::CHANCE))
        })
    }

    /// What makes it stop, as one formula on one line.
    pub fn stop_condition(&self) -> Option<String> {
        let texts: Vec<_> = self.experiment.iter().flat_map(|it| &it.stops).map(|stop| stop.text.as_str()).collect();
        (!texts.is_empty()).then(|| texts.join(" or "))
    }

    pub(crate) fn test_stop(&self, interrupt: &Interrupt) -> Result<Verdict, Diagnostic> {
        let Some(experiment) = self.experiment.as_ref().filter(|it| !it.stops.is_empty()) else {
            return Ok(Verdict::Never);
        };
        let mut uses = Uses::default();
        for stop in &experiment.stops {
            let mut params = self.population.params().to_vec();
            let values = self.measure(experiment, stop.measures.iter().copied(), interrupt);
            for (&index, value) in stop.measures.iter().zip(values) {
                uses = uses | experiment.measures[index].1.uses;
                match value {
                    Ok(value) => params.push(value.unwrap_or(f64::NAN)),
                    Err(fault) if fault.cause == Cause::Interrupted => return Ok(Verdict::Interrupted),
                    Err(fault) => return Err(self.explain_fault(&experiment.scope, &fault)),
                }
            }
            // Nothing is known of a measure that has no value.
            if params.iter().any(|value| value.is_nan()) {
                continue;
            }
            let holds = self.observe(&stop.scope, &params, interrupt, |crowd, context| {
                crowd.evaluate(&stop.condition.script, self.universe.space(), context)
            });
            match holds {
                Ok(Value::Truth(true)) => return Ok(Verdict::Holds),
                Ok(_) => uses = uses | stop.condition.uses,
                Err(fault) if fault.cause == Cause::Interrupted => return Ok(Verdict::Interrupted),
                Err(fault) => return Err(self.explain_fault(&stop.scope, &fault)),
            }
        }
        let is_settled = !uses.any(Uses::GENERATION | Uses::CHANCE) && self.is_still();
        Ok(if is_settled { Verdict::Never } else { Verdict::NotYet })
    }
}
