//! Fingers. One is the pointer with its first button, and two pan and zoom.

use egui::{Event, PointerButton, Pos2, TouchDeviceId, TouchId, TouchPhase};
use serde::Deserialize;

use crate::platform::queue::Queue;

/// A finger presses only once it has moved this many points or is lifted, so that the start of a pinch draws nothing.
const SLACK: f32 = 8.0;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub(super) enum Phase {
    Start,
    Move,
    End,
    Cancel,
}

#[derive(Clone, Copy, Default)]
enum Gesture {
    /// Nothing more happens until all fingers have been lifted.
    #[default]
    Over,
    /// One finger has come down here.
    Undecided(Pos2),
    Drag,
    /// Two fingers, which were last so far apart.
    Pinch(f32),
}

#[derive(Default)]
pub(super) struct Touches {
    fingers: Vec<(i64, Pos2)>,
    gesture: Gesture,
}

impl Touches {
    pub(super) fn take(&mut self, phase: Phase, id: i64, at: Pos2, queue: &mut Queue) {
        let before = self.middle().unwrap_or(at);
        match phase {
            Phase::Start => self.fingers.push((id, at)),
            Phase::Move => self.fingers.iter_mut().filter(|finger| finger.0 == id).for_each(|finger| finger.1 = at),
            Phase::End | Phase::Cancel => self.fingers.retain(|finger| finger.0 != id),
        }
        self.gesture = match (phase, self.gesture, &self.fingers[..]) {
            (Phase::Start, _, [_]) => Gesture::Undecided(at),
            (Phase::Start, _, &[(_, one), (_, other)]) => {
                queue.release_all(before);
                press(PointerButton::Middle, one.lerp(other, 0.5), queue);
                Gesture::Pinch(one.distance(other))
            }
            (Phase::Move, Gesture::Undecided(from), _) if from.distance(at) > SLACK => {
                press(PointerButton::Primary, from, queue);
                queue.push(Event::PointerMoved(at));
                Gesture::Drag
            }
            (Phase::Move, Gesture::Drag, _) => {
                queue.push(Event::PointerMoved(at));
                Gesture::Drag
            }
            (Phase::Move, Gesture::Pinch(apart), &[(_, one), (_, other)]) => {
                queue.push(Event::PointerMoved(one.lerp(other, 0.5)));
                queue.push(Event::Zoom(one.distance(other).max(SLACK) / apart.max(SLACK)));
                Gesture::Pinch(one.distance(other))
            }
            (Phase::Move, gesture, _) => gesture,
            (Phase::End, Gesture::Undecided(from), _) => {
                press(PointerButton::Primary, from, queue);
                lift(from, queue)
            }
            _ => lift(before, queue),
        };
    }

    fn middle(&self) -> Option<Pos2> {
        Some(self.fingers.first()?.1.lerp(self.fingers.last()?.1, 0.5))
    }
}

/// egui scrolls a list by dragging only once it has heard of a touch.
fn touch(phase: TouchPhase, pos: Pos2) -> Event {
    Event::Touch { device_id: TouchDeviceId(0), id: TouchId(0), phase, pos, force: None }
}

fn press(button: PointerButton, at: Pos2, queue: &mut Queue) {
    queue.events.extend([touch(TouchPhase::Start, at), Event::PointerMoved(at)]);
    queue.button(button, true, at);
}

fn lift(at: Pos2, queue: &mut Queue) -> Gesture {
    queue.release_all(at);
    queue.events.extend([touch(TouchPhase::End, at), Event::PointerGone]);
    Gesture::Over
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::Phase::*;
    use super::*;

    /// The presses and releases with their x, and the whole zoom.
    fn outcome(touches: &[(Phase, i64, f32)]) -> (Vec<(PointerButton, bool, f32)>, f32) {
        let (mut fingers, mut queue, mut buttons, mut zoom) = (Touches::default(), Queue::default(), Vec::new(), 1.0);
        touches.iter().for_each(|&(phase, id, x)| fingers.take(phase, id, pos2(x, 0.0), &mut queue));
        for event in queue.events {
            match event {
                Event::PointerButton { pos, button, pressed, .. } => buttons.push((button, pressed, pos.x)),
                Event::Zoom(factor) => zoom *= factor,
                _ => {}
            }
        }
        (buttons, zoom)
    }

    #[test]
    fn a_tap_clicks_where_it_began_and_a_drag_starts_there() {
        let first = PointerButton::Primary;
        assert_eq!(
            outcome(&[(Start, 1, 10.0), (Move, 1, 13.0), (End, 1, 13.0)]).0,
            [(first, true, 10.0), (first, false, 10.0)]
        );
        assert_eq!(
            outcome(&[(Start, 1, 10.0), (Move, 1, 50.0), (End, 1, 50.0)]).0,
            [(first, true, 10.0), (first, false, 50.0)]
        );
        assert_eq!(outcome(&[(Start, 1, 10.0), (Cancel, 1, 10.0)]).0, []);
    }

    #[test]
    fn a_pinch_pans_and_zooms_and_neither_finger_draws_before_or_after_it() {
        let pinch = [(Start, 1, 100.0), (Move, 1, 102.0), (Start, 2, 202.0), (Move, 2, 302.0)];
        let (buttons, zoom) = outcome(&[&pinch[..], &[(End, 2, 302.0), (Move, 1, 0.0), (End, 1, 0.0)]].concat());
        assert_eq!(
            (buttons, zoom),
            (vec![(PointerButton::Middle, true, 152.0), (PointerButton::Middle, false, 202.0)], 2.0)
        );
    }
}
