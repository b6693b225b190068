//! Finding out what the selection or the world is, while the run carries on.

use life_sim::{Diagnostic, Interrupt, Rect, Simulation, Topology};

use super::Controller;
use super::jobs::stop_if_stalling;
use super::selection::copy_of;
use crate::state::{Identification, Tab};
use crate::ui::text::grouped;

impl Controller {
    /// The answer names its generation, so it stays true while the world runs, but not once that has been edited.
    pub(super) fn forget_stale_identification(&mut self) {
        self.identification.take_if(|it| it.edits.is_some_and(|edits| edits < self.frame.edits));
    }

    pub(super) fn identify(&mut self) {
        self.layout.show_tab(Tab::Inspect);
        let (selection, interrupt) = (self.editor.selection, Interrupt::new());
        let what = if selection.is_some() { "selection" } else { "world" };
        let subject = format!("The {what} at generation {}", grouped(self.frame.generation));
        self.identification = Some(Identification { subject, answer: None, edits: None, interrupt: interrupt.clone() });
        let copy = |simulation: &Simulation| (simulation.fork(), simulation.edits());
        self.ask(copy, move |this, (copy, edits)| {
            let Some(identification) = this.identification.as_mut().filter(|_| !interrupt.is_raised()) else { return };
            identification.edits = Some(edits);
            if edits < this.frame.edits {
                this.identification = None;
                return;
            }
            let searching = interrupt.limited_to(u64::MAX);
            this.spawn(
                move || identity(&copy?, selection, &searching),
                move |this, answer| {
                    // Dropping an identification raises its interrupt, so this answer is for the present one.
                    if let Some(identification) = this.identification.as_mut().filter(|_| !interrupt.is_raised()) {
                        identification.answer = Some(answer);
                    }
                },
            );
        });
    }
}

/// A selection is followed on its own, on the endless plane if the rule allows one.
fn identity(simulation: &Simulation, selection: Option<Rect>, interrupt: &Interrupt) -> Result<String, Diagnostic> {
    stop_if_stalling(interrupt);
    let universe = simulation.universe();
    let (pattern, alone) = match selection {
        Some(area) => (copy_of(simulation, area)?.into(), universe.keeps_background()),
        None => (universe.pattern(), false),
    };
    let topology = if alone { Topology::UNBOUNDED } else { universe.topology() };
    let (rule, pattern) = simulation.rule().without_marks(pattern);
    let start = (&pattern, universe.generation());
    let identity = life_lab::identify_at(rule.rule(), topology, start, life_lab::Limits::default(), interrupt);
    identity.map(|identity| identity.to_string()).map_err(|error| Diagnostic::error(error.to_string()))
}
