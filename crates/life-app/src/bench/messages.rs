//! What the window has told the user.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use life_sim::{Diagnostic, Level, Notice};

const MOST_KEPT: usize = 200;
const MOST_SHOWN: usize = 3;

pub(crate) struct Message {
    pub(crate) level: Level,
    pub(crate) text: String,
    pub(crate) until: Instant,
}

#[derive(Default)]
pub(crate) struct Messages(VecDeque<Message>);

impl Messages {
    pub(crate) fn post(&mut self, level: Level, text: impl Into<String>) {
        let text = text.into();
        let seconds = match level {
            Level::Info => 3,
            Level::Warning => 8,
            Level::Error => 12,
        };
        let until = Instant::now() + Duration::from_secs(seconds + text.len().min(400) as u64 / 40);
        self.0.retain(|earlier| earlier.text != text);
        self.0.push_front(Message { level, text, until });
        self.0.truncate(MOST_KEPT);
    }

    pub(crate) fn info(&mut self, text: impl Into<String>) {
        self.post(Level::Info, text);
    }

    pub(crate) fn report(&mut self, diagnostic: &Diagnostic) {
        let notice = Notice::from(diagnostic.clone());
        self.post(notice.level, notice.text);
    }

    pub(crate) fn dismiss_all(&mut self) {
        self.0.iter_mut().for_each(|message| message.until = Instant::now());
    }

    /// The newest first.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Message> {
        self.0.iter()
    }

    pub(crate) fn current(&self) -> impl Iterator<Item = &Message> {
        self.all().filter(|message| message.until > Instant::now()).take(MOST_SHOWN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_message_shows_once_and_a_dismissed_one_stays_in_the_log() {
        let mut messages = Messages::default();
        ["saved", "reloaded", "saved"].into_iter().for_each(|text| messages.info(text));
        assert_eq!(messages.current().map(|message| &*message.text).collect::<Vec<_>>(), ["saved", "reloaded"]);
        messages.dismiss_all();
        assert_eq!((messages.current().count(), messages.all().count()), (0, 2));
    }
}
