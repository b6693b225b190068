//! Measures: when asked for, and as the world runs.

use std::time::Duration;

use life_core::{Interrupt, Topology};
use life_model::Measure;
use life_source::{Diagnostic, Source};

use super::Simulation;
use crate::clock::Throttle;

/// The work, in rough nanoseconds, past which measures are not taken as the world runs.
const MAX_WORK_FOR_A_SAMPLE: u64 = 1_000_000_000;

/// Measures that take less than this are not thinned to save time.
const TRIFLING_TIME: Duration = Duration::from_micros(100);
/// Slower ones are thinned once they have taken this long in a row. One slow reading may just be a busy machine.
const PATIENCE: Duration = Duration::from_millis(100);
/// A long step in a small world stops for measures each time that the generation has grown by one part in this many.
const SAMPLES_PER_AGE: u64 = 500;

/// The measures as they were last taken.
#[derive(Default)]
pub(super) struct Readings {
    /// The revision and the generation.
    taken_at: Option<(u64, u64)>,
    measures: Vec<Measure>,
    /// The places of the faults that have been reported, so that one in every generation is told once.
    reported: Vec<(Option<usize>, Option<usize>)>,
    /// What was being measured when that proved too costly. It is not tried again until one of these changes.
    too_costly: Option<(Topology, Source, Option<Source>)>,
    /// The time that they have taken since they were last trifling.
    slow_for: Duration,
    throttle: Throttle,
}

impl Simulation {
    /// The names of the measures: the model's, then those that were added.
    pub fn measure_names(&self) -> Vec<String> {
        self.world().measure_names().map(str::to_owned).collect()
    }

    /// Evaluates the measures, and gives the faults of any that went wrong. One that `interrupt` cuts short has no
    /// value. If it is raised already, they get about a second, so that an interrupted run can still report.
    pub fn measures(&self, interrupt: &Interrupt) -> (Vec<Measure>, Vec<Diagnostic>) {
        let (mut faults, brief) = (Vec::new(), Interrupt::with_budget(MAX_WORK_FOR_A_SAMPLE));
        let interrupt = if interrupt.is_raised() { &brief } else { interrupt };
        (self.world().measures(interrupt, &mut faults), faults)
    }

    /// Whether the measures and the stop conditions say the same of equal worlds, in any generation.
    pub fn measures_are_time_invariant(&self) -> bool {
        self.world().measures_are_time_invariant()
    }

    /// The measures for a frame. While the world moves, they may be of an earlier generation.
    pub(crate) fn shown_measures(&mut self, is_moving: bool) -> Vec<Measure> {
        let has_names = self.world().measure_names().eq(self.readings.measures.iter().map(|it| it.name.as_str()));
        if !is_moving || !has_names || self.readings.throttle.is_rested(self.clock.now()) {
            self.measure_now();
        }
        self.readings.measures.clone()
    }

    /// A measure may cost as much as many generations, so a fast run takes few of them.
    pub(super) fn measure_if_affordable(&mut self) {
        if self.readings.slow_for < PATIENCE || self.readings.throttle.is_rested(self.clock.now()) {
            self.measure_now();
        }
    }

    /// The generation at which a long step should next stop for the chart's sake.
    pub(super) fn next_reading(&self) -> Option<u64> {
        let next = self.generation().saturating_add(1 + self.generation() / SAMPLES_PER_AGE);
        (self.is_small() && !self.readings.measures.is_empty() && self.recorder.measures.lacks(next)).then_some(next)
    }

    pub(super) fn measure_now(&mut self) {
        let (generation, start) = (self.generation(), self.clock.now());
        if self.readings.taken_at.replace((self.revision, generation)) == Some((self.revision, generation)) {
            return;
        }
        let subject = Some((self.world().topology(), self.rule().source().clone(), self.rule().model().cloned()));
        if self.readings.too_costly == subject {
            return;
        }
        let interrupt = Interrupt::with_budget(MAX_WORK_FOR_A_SAMPLE);
        let (mut measures, faults) = self.measures(&interrupt);
        let took = self.clock.since(start);
        self.readings.slow_for = if took < TRIFLING_TIME { Duration::ZERO } else { self.readings.slow_for + took };
        self.readings.throttle = Throttle::after(start, self.clock.now());
        self.readings.too_costly = subject.filter(|_| interrupt.is_raised());
        if interrupt.is_raised() {
            measures.iter_mut().for_each(|measure| measure.value = None);
            let warning = Diagnostic::warning("the measures take too long to be shown as the world runs");
            self.warnings.push(warning.with_help("simplify them, or use a smaller world or `life run`"));
        }
        self.report_new(faults);
        if !measures.is_empty() && self.recorder.measures.lacks(generation) {
            self.recorder.measures.record(generation, measures.iter().map(|measure| measure.value).collect());
        }
        self.readings.measures = measures;
    }

    fn report_new(&mut self, faults: Vec<Diagnostic>) {
        let place = |fault: &Diagnostic| (fault.line(), fault.column());
        let reported = std::mem::replace(&mut self.readings.reported, faults.iter().map(place).collect());
        let new = faults.into_iter().filter(|fault| !reported.contains(&place(fault)));
        self.warnings.extend(new.map(Diagnostic::into_warning));
    }
}
