//! Measuring a world, and testing whether it should stop.

use std::sync::Arc;

use life_core::Interrupt;
use life_expr::{Cause, Expr, Fault, Uses, Value};
use life_lang::Text;
use life_source::Diagnostic;

use crate::experiment::{Addition, Experiment};
use crate::world::World;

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
        self.experiment = Experiment::for_rule(other.experiment.as_ref(), &self.rule, warnings)?;
        Ok(())
    }

    fn add(&mut self, addition: Addition) -> Result<(), Diagnostic> {
        let mut experiment = self.experiment.as_deref().cloned().map_or_else(|| Experiment::new(&self.rule), Ok)?;
        experiment.add(addition)?;
        self.experiment = Some(Arc::new(experiment));
        Ok(())
    }

    /// The names of the measures, in order.
    pub fn measure_names(&self) -> impl Iterator<Item = &str> {
        self.experiment.iter().flat_map(|experiment| &experiment.measures).map(|(name, _)| name.as_str())
    }

    /// Evaluates every measure, and adds to `faults` for each that goes wrong.
    pub fn measures(&self, interrupt: &Interrupt, faults: &mut Vec<Diagnostic>) -> Vec<Measure> {
        let Some(experiment) = &self.experiment else { return Vec::new() };
        let params = self.rule.param_values();
        let measure = |(name, formula): &(String, Expr)| {
            let value = self.measure(formula, &params, interrupt).unwrap_or_else(|fault| {
                faults.extend((fault.cause != Cause::Interrupted).then(|| experiment.scope.explain(&fault)));
                None
            });
            Measure { name: name.clone(), value }
        };
        experiment.measures.iter().map(measure).collect()
    }

    fn measure(&self, formula: &Expr, params: &[f64], interrupt: &Interrupt) -> Result<Option<f64>, Fault> {
        match self.universe.evaluate(formula, params, None, interrupt) {
            // Adding 0 takes the sign off -0.
            Ok(Value::Number(number)) => Ok(number.is_finite().then_some(number + 0.0)),
            Ok(Value::Truth(truth)) => Ok(Some(truth.into())),
            Err(fault) if fault.cause != Cause::EmptySet => Err(fault),
            _ => Ok(None),
        }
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
            let mut params = self.rule.param_values();
            for (_, formula) in stop.measures.iter().map(|&index| &experiment.measures[index]) {
                uses = uses | formula.facts().uses;
                match self.measure(formula, &params, interrupt) {
                    Ok(value) => params.push(value.unwrap_or(f64::NAN)),
                    Err(fault) if fault.cause == Cause::Interrupted => return Ok(Verdict::Interrupted),
                    Err(fault) => return Err(experiment.scope.explain(&fault)),
                }
            }
            // Nothing is known of a measure that has no value.
            if params.iter().any(|value| value.is_nan()) {
                continue;
            }
            match self.universe.evaluate(&stop.condition, &params, None, interrupt) {
                Ok(Value::Truth(true)) => return Ok(Verdict::Holds),
                Ok(_) => uses = uses | stop.condition.facts().uses,
                Err(fault) if fault.cause == Cause::Interrupted => return Ok(Verdict::Interrupted),
                Err(fault) => return Err(stop.scope.explain(&fault)),
            }
        }
        let is_settled = !uses.any(Uses::GENERATION | Uses::CHANCE) && self.is_still();
        Ok(if is_settled { Verdict::Never } else { Verdict::NotYet })
    }
}
