//! Input events on their way to egui, cut into passes.

use std::collections::VecDeque;

use egui::{Event, Modifiers, PointerButton, Pos2};

/// Passes without input after a press or a release. A dialog or a menu needs them to open or close fully, and would
/// swallow or miss what came sooner.
const SETTLING_PASSES: u8 = 2;

#[derive(Default)]
pub(super) struct Queue {
    pub(super) events: VecDeque<Event>,
    modifiers: Modifiers,
    held: Vec<PointerButton>,
    /// Passes that are still to go without input.
    settling: u8,
}

impl Queue {
    pub(super) fn is_empty(&self) -> bool {
        self.events.is_empty() && self.settling == 0
    }

    pub(super) fn push(&mut self, event: Event) {
        self.events.push_back(event);
    }

    /// Events up to the next press or release, because egui sees only one of those in a pass.
    pub(super) fn next_batch(&mut self) -> Vec<Event> {
        if self.settling > 0 {
            self.settling -= 1;
            return Vec::new();
        }
        let ends_batch = |event: &Event| {
            matches!(
                event,
                Event::PointerButton { .. }
                    | Event::Key { pressed: true, .. }
                    | Event::Copy
                    | Event::Cut
                    | Event::Paste(_)
            )
        };
        let last = self.events.iter().position(ends_batch);
        // The wheel acts on whatever is under the pointer at the end of its pass.
        let mut from_wheel =
            self.events.iter().enumerate().skip_while(|(_, event)| !matches!(event, Event::MouseWheel { .. }));
        let moved_on = from_wheel.find(|(_, event)| matches!(event, Event::PointerMoved(_))).map(|(index, _)| index);
        if let Some(length) = moved_on.filter(|moved_on| last.is_none_or(|last| *moved_on < last)) {
            return self.events.drain(..length).collect();
        }
        // Escape, Tab or a click takes the keyboard from a text box before the box has seen the text of that pass.
        let follows_text = |last: &usize| self.events.range(..*last).any(|event| matches!(event, Event::Text(_)));
        if let Some(length) = last.filter(follows_text) {
            return self.events.drain(..length).collect();
        }
        self.settling = last.map_or(0, |_| SETTLING_PASSES);
        let length = last.map_or(self.events.len(), |last| last + 1);
        self.events.drain(..length).collect()
    }

    pub(super) fn button(&mut self, button: PointerButton, pressed: bool, pos: Pos2) {
        let was_held = self.held.contains(&button);
        self.held.retain(|held| *held != button);
        self.held.extend(pressed.then_some(button));
        if pressed || was_held {
            self.events.push_back(Event::PointerButton { pos, button, pressed, modifiers: self.modifiers });
        }
    }

    pub(super) fn release_all(&mut self, pos: Pos2) {
        self.held.clone().into_iter().for_each(|button| self.button(button, false, pos));
    }

    pub(super) const fn modifiers(&self) -> Modifiers {
        self.modifiers
    }

    pub(super) fn set_modifiers(&mut self, modifiers: Modifiers) {
        if std::mem::replace(&mut self.modifiers, modifiers) != modifiers {
            self.push(Event::ModifiersChanged(modifiers));
        }
    }

    pub(super) fn wheel(&mut self, unit: egui::MouseWheelUnit, delta: egui::Vec2) {
        let (phase, source) = (egui::TouchPhase::Move, egui::MouseWheelSource::Unknown);
        self.push(Event::MouseWheel { unit, delta, phase, source, modifiers: self.modifiers });
    }

    /// When the window loses the keyboard, no key's release will come.
    pub(super) fn set_focus(&mut self, has_focus: bool) {
        if !has_focus {
            self.set_modifiers(Modifiers::NONE);
        }
        self.push(Event::WindowFocused(has_focus));
        self.events.extend((!has_focus).then_some(Event::PointerGone));
    }
}

/// egui itself finds out whether a press is a repeat.
pub(super) const fn key_event(key: egui::Key, pressed: bool, modifiers: Modifiers) -> Event {
    Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }
}

#[cfg(test)]
mod tests {
    use egui::{MouseWheelUnit, Vec2, pos2};

    use super::*;

    #[test]
    fn each_press_and_release_of_a_slow_frame_gets_its_own_pass() {
        let (mut queue, at) = (Queue::default(), pos2(10.0, 10.0));
        for _ in 0..3 {
            queue.push(Event::PointerMoved(at));
            queue.button(PointerButton::Primary, true, at);
            queue.button(PointerButton::Primary, false, at);
        }
        let lengths: Vec<_> = (0..20).map(|_| queue.next_batch().len()).filter(|length| *length > 0).collect();
        assert_eq!(lengths, [2, 1, 2, 1, 2, 1]);
    }

    #[test]
    fn text_gets_a_pass_before_the_next_press() {
        let (at, text) = (pos2(10.0, 10.0), Event::Text("0".into()));
        let click =
            Event::PointerButton { pos: at, button: PointerButton::Primary, pressed: true, modifiers: Modifiers::NONE };
        for press in [key_event(egui::Key::Escape, true, Modifiers::NONE), click, Event::Copy] {
            let mut queue = Queue::default();
            queue.events.extend([text.clone(), press.clone()]);
            assert_eq!([queue.next_batch(), queue.next_batch()], [[text.clone()], [press]]);
        }
    }

    #[test]
    fn the_wheel_gets_a_pass_before_the_pointer_moves_on() {
        let mut queue = Queue::default();
        queue.push(Event::PointerMoved(pos2(10.0, 10.0)));
        queue.wheel(MouseWheelUnit::Line, Vec2::Y);
        queue.wheel(MouseWheelUnit::Line, Vec2::Y);
        queue.push(Event::PointerMoved(pos2(500.0, 10.0)));
        assert_eq!([queue.next_batch().len(), queue.next_batch().len()], [3, 1]);
    }
}
