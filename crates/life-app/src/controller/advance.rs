//! Going some generations on at the start, for whoever opened the window.

use life_sim::{Command, Simulation, Status};

use super::Controller;
use crate::Advance;

pub(super) struct Advancing {
    request: u64,
    report: fn(&Simulation),
}

impl Controller {
    pub(crate) fn advance(&mut self, (generations, report): Advance) {
        self.send(Command::Step(generations));
        self.advancing = Some(Advancing { request: self.connection.request_frame(), report });
    }

    pub(super) fn report_arrival(&mut self) {
        let is_moving = matches!(self.frame.status, Status::GoingTo(_));
        if let Some(advancing) = self.advancing.take_if(|it| self.frame.answered >= it.request && !is_moving) {
            self.connection.ask(advancing.report);
            self.fit_when_answered();
        }
    }
}
