//! What the window has told the user.

use std::collections::VecDeque;
use std::time::Duration;

use life_sim::source::Severity;
use life_sim::{Diagnostic, Frame, Level, Notice, Status};

const MOST_KEPT: usize = 200;
const MOST_SHOWN: usize = 3;

pub(crate) struct Message {
    pub(crate) level: Level,
    pub(crate) text: String,
    /// The same in full, if it has a place in a file.
    pub(crate) diagnostic: Option<Diagnostic>,
    /// When it goes. An error waits for a sign that the user is there.
    pub(crate) until: Option<Duration>,
}

impl Message {
    fn start_clock(&mut self) {
        let seconds = if self.level == Level::Info { 3 } else { 8 } + self.text.len().min(400) as u64 / 40;
        self.until.get_or_insert_with(|| life_host::now() + Duration::from_secs(seconds));
    }
}

#[derive(Default)]
pub(crate) struct Messages {
    log: VecDeque<Message>,
    /// The standing warnings that have been posted.
    warned: Vec<Diagnostic>,
}

impl Messages {
    fn add(&mut self, level: Level, text: String, diagnostic: Option<Diagnostic>) {
        let mut message = Message { level, text, diagnostic, until: None };
        if level != Level::Error {
            message.start_clock();
        }
        self.log.retain(|earlier| earlier.text != message.text);
        self.log.push_front(message);
        self.log.truncate(MOST_KEPT);
    }

    pub(crate) fn post(&mut self, level: Level, text: impl Into<String>) {
        self.add(level, text.into(), None);
    }

    pub(crate) fn info(&mut self, text: impl Into<String>) {
        self.post(Level::Info, text);
    }

    pub(crate) fn notify(&mut self, notice: Notice) {
        self.add(notice.level, notice.text, notice.diagnostic.filter(|diagnostic| diagnostic.line().is_some()));
    }

    pub(crate) fn report(&mut self, diagnostic: &Diagnostic) {
        self.notify(diagnostic.clone().into());
    }

    /// Errors stay in view until they are mended. Warnings can stand for good, so each is shown once, in passing.
    pub(crate) fn report_new_warnings(&mut self, problems: &[Diagnostic]) {
        let standing: Vec<_> =
            problems.iter().filter(|problem| problem.severity() == Severity::Warning).cloned().collect();
        let earlier = std::mem::take(&mut self.warned);
        standing.iter().filter(|warning| !earlier.contains(warning)).for_each(|warning| self.report(warning));
        self.warned = standing;
    }

    pub(crate) fn user_is_present(&mut self) {
        self.log.iter_mut().for_each(Message::start_clock);
    }

    pub(crate) fn dismiss_all(&mut self) {
        self.log.iter_mut().for_each(|message| message.until = Some(life_host::now()));
    }

    /// A fault or a met stop condition stands over the world for as long as it holds, so its message can go.
    pub(crate) fn dismiss_standing(&mut self, frame: &Frame) {
        let stop = frame.stop.as_deref().filter(|_| frame.status == Status::Stopped);
        let is_standing = |message: &&mut Message| {
            frame.fault.as_ref().is_some_and(|fault| message.diagnostic.as_ref() == Some(&fault.error))
                || stop.is_some_and(|stop| message.level == Level::Info && message.text.contains(stop))
        };
        self.log.iter_mut().filter(is_standing).for_each(|message| message.until = Some(life_host::now()));
    }

    /// The newest first.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Message> {
        self.log.iter()
    }

    pub(crate) fn current(&self) -> impl Iterator<Item = &Message> {
        self.all().filter(|message| message.until.is_none_or(|until| until > life_host::now())).take(MOST_SHOWN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_stays_until_the_user_is_there_to_read_it() {
        let mut messages = Messages::default();
        messages.post(Level::Error, "out of memory");
        assert_eq!(messages.current().next().unwrap().until, None);
        messages.user_is_present();
        assert!(messages.all().next().unwrap().until.is_some());
    }

    #[test]
    fn a_repeated_message_shows_once_and_a_dismissed_one_stays_in_the_log() {
        let mut messages = Messages::default();
        ["saved", "reloaded", "saved"].into_iter().for_each(|text| messages.info(text));
        assert_eq!(messages.current().map(|message| &*message.text).collect::<Vec<_>>(), ["saved", "reloaded"]);
        messages.dismiss_all();
        assert_eq!((messages.current().count(), messages.all().count()), (0, 2));
    }
}
