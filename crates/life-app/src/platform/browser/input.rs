//! From the page's events to egui's.

use egui::{Event, Modifiers, MouseWheelUnit, PointerButton, Pos2, Vec2};
use serde::Deserialize;

use super::keys::key_of;
use super::touch::{Phase, Touches};
use crate::platform::queue::{Queue, key_event};

/// A trackpad's pinch comes as a wheel with Ctrl, in steps below this many pixels. A real wheel's are larger.
const LARGEST_PINCH_STEP: f32 = 40.0;

/// Places and distances are in CSS pixels.
#[derive(Deserialize)]
pub(super) enum PageEvent {
    Modifiers {
        shift: bool,
        ctrl: bool,
        alt: bool,
        meta: bool,
    },
    Move([f32; 2]),
    /// The buttons that are down from now on, as the DOM's bits.
    Buttons([f32; 2], u8),
    Leave,
    Wheel([f32; 2]),
    Touch(Phase, i64, [f32; 2]),
    /// With the DOM's `key` and `code`.
    Key {
        key: String,
        code: String,
        pressed: bool,
        repeat: bool,
    },
    Text(String),
    Copy,
    Cut,
    Paste(String),
    Focus(bool),
}

#[derive(Default)]
pub(super) struct Input {
    pub(super) queue: Queue,
    touches: Touches,
    buttons: u8,
    /// By their codes, the keys that are down and what each meant then. Shift may be up by the time of the release.
    keys: Vec<(String, egui::Key)>,
    is_mac: bool,
}

impl Input {
    pub(super) fn new(is_mac: bool) -> Self {
        Self { is_mac, ..Self::default() }
    }

    /// `scale` is the points in a CSS pixel.
    pub(super) fn take(&mut self, event: PageEvent, scale: f32) {
        let (queue, point) = (&mut self.queue, |at: [f32; 2]| Pos2::from(at) * scale);
        match event {
            PageEvent::Modifiers { shift, ctrl, alt, meta } => {
                let (mac_cmd, command) = (self.is_mac && meta, if self.is_mac { meta } else { ctrl });
                // On a Mac no key's release comes while Command is down.
                if queue.modifiers().mac_cmd && !mac_cmd {
                    self.keys.drain(..).for_each(|(_, key)| queue.push(key_event(key, false, Modifiers::NONE)));
                }
                queue.set_modifiers(Modifiers { alt, ctrl, shift, mac_cmd, command });
            }
            PageEvent::Move(at) => queue.push(Event::PointerMoved(point(at))),
            PageEvent::Buttons(at, buttons) => {
                let changed = std::mem::replace(&mut self.buttons, buttons) ^ buttons;
                for (bit, button) in
                    [(1, PointerButton::Primary), (2, PointerButton::Secondary), (4, PointerButton::Middle)]
                {
                    if changed & bit != 0 {
                        queue.button(button, buttons & bit != 0, point(at));
                    }
                }
            }
            PageEvent::Leave => queue.push(Event::PointerGone),
            PageEvent::Wheel([_, y]) if queue.modifiers().ctrl && y.abs() < LARGEST_PINCH_STEP => {
                queue.push(Event::Zoom((-y / 100.0).exp()));
            }
            PageEvent::Wheel(delta) => queue.wheel(MouseWheelUnit::Point, -Vec2::from(delta) * scale),
            PageEvent::Touch(phase, id, at) => self.touches.take(phase, id, point(at), queue),
            PageEvent::Key { key, code, pressed, repeat } => self.key(&key, code, pressed, repeat),
            PageEvent::Text(text) => queue.push(Event::Text(text)),
            PageEvent::Copy => queue.push(Event::Copy),
            PageEvent::Cut => queue.push(Event::Cut),
            PageEvent::Paste(text) => queue.push(Event::Paste(text)),
            PageEvent::Focus(has_focus) => queue.set_focus(has_focus),
        }
    }

    fn key(&mut self, name: &str, code: String, pressed: bool, repeat: bool) {
        // A new press stands for a release that never came.
        for (_, key) in self.keys.extract_if(.., |(down, _)| *down == code && !repeat) {
            self.queue.push(key_event(key, false, self.queue.modifiers()));
        }
        if let Some((key, modifiers)) = key_of(name, &code, self.queue.modifiers()).filter(|_| pressed) {
            self.queue.push(key_event(key, true, modifiers));
            self.keys.extend((!repeat).then_some((code, key)));
        }
    }
}

#[cfg(test)]
mod tests {
    use egui::{Key, pos2};

    use super::*;

    fn events(json: &str) -> Vec<Event> {
        let mut input = Input::new(true);
        serde_json::from_str::<Vec<PageEvent>>(json).unwrap().into_iter().for_each(|event| input.take(event, 2.0));
        input.queue.events.into()
    }

    #[test]
    fn a_second_button_during_a_drag_is_its_own_press_and_release() {
        let changes = events(r#"[{"Buttons":[[1,2],1]}, {"Buttons":[[1,2],3]}, {"Buttons":[[1,2],0]}]"#);
        let expected = [(0, true), (1, true), (0, false), (1, false)].map(|(button, pressed)| Event::PointerButton {
            pos: pos2(2.0, 4.0),
            button: [PointerButton::Primary, PointerButton::Secondary][button],
            pressed,
            modifiers: Modifiers::NONE,
        });
        assert_eq!(changes, expected);
    }

    #[test]
    fn on_a_mac_command_is_the_command_key_and_a_key_whose_release_never_came_can_be_pressed_again() {
        let press = r#"{"Key":{"key":"s","code":"KeyS","pressed":true,"repeat":false}}"#;
        let command = r#"{"Modifiers":{"shift":false,"ctrl":false,"alt":false,"meta":true}}"#;
        let is_pressed = |event: &Event| match *event {
            Event::Key { key: Key::S, pressed, modifiers, .. } if modifiers.command => Some(pressed),
            _ => None,
        };
        let all = events(&format!("[{command},{press},{press},{}]", command.replace("true", "false")));
        assert_eq!(all.iter().filter_map(is_pressed).collect::<Vec<_>>(), [true, false, true]);
        assert!(all.contains(&key_event(Key::S, false, Modifiers::NONE)), "it goes up with Command");
    }
}
