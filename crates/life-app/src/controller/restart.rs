//! Beginning a new run of the same world.

use life_sim::{Command, Request, Status};

use super::Controller;

impl Controller {
    pub(super) fn start_again(&mut self, seed: u64) {
        let command = if self.frame.has_own_start() {
            Command::Setup { seed: Some(seed) }
        } else {
            Command::Restart { density: self.settings.density, seed }
        };
        // Its id will be another's.
        self.let_go_of_agent();
        self.begin_run(command);
        // The world paused itself, and the user has not asked for that.
        if self.frame.status == Status::Stopped {
            self.send(Request::Run);
        }
    }

    pub(super) fn randomize(&mut self, seed: u64) {
        self.begin_run(Command::Randomize { density: self.settings.density, seed });
    }

    fn begin_run(&mut self, command: Command) {
        self.send(command);
        if !self.frame.topology.is_finite() {
            self.fit_when_answered();
        }
    }
}
