//! Every input event, in order. macroquad's polling functions lose events at low frame rates.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, Vec2, vec2};
use macroquad::input::is_mouse_button_pressed;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, window};

use super::clipboard::Clipboard;
use super::native::Devices;
use crate::platform::legend::{Legend, is_printable};
use crate::platform::queue::{Queue, key_event};

/// What miniquad reports for one notch of the wheel, to the left and up.
const WHEEL_NOTCH: Vec2 = match () {
    () if cfg!(target_os = "windows") => vec2(-120.0, 120.0),
    () if cfg!(target_os = "macos") => Vec2::splat(10.0),
    () => Vec2::ONE,
};

/// What the system knows of a key's press or release, and miniquad does not pass on.
#[derive(Debug, Default)]
pub(crate) struct Stroke {
    /// With miniquad's code for it, this tells the key from every other.
    pub(super) number: u16,
    /// What a US keyboard has there, if miniquad's code does not say.
    pub(super) place: Option<Key>,
    pub(super) legend: Legend,
    /// Whether AltGr is held, if miniquad does not report that as Alt.
    pub(super) has_alt_gr: bool,
    /// What to type, if miniquad's characters are not to be used.
    pub(super) text: String,
}

pub(super) struct Input {
    subscriber: usize,
    handler: Handler,
}

impl Input {
    pub(super) fn new() -> Self {
        Self {
            subscriber: register_input_subscriber(),
            handler: Handler { devices: Devices::new(), ..Handler::default() },
        }
    }

    pub(super) fn collect(&mut self, pixels_per_point: f32) {
        self.handler.pixels_per_point = pixels_per_point;
        self.handler.trackpad_scale = (self.handler.devices.as_ref().is_some_and(Devices::scrolls_by_points))
            .then(|| window::dpi_scale() / pixels_per_point);
        // Only X11 reports that the pointer has come in, and macroquad then counts a held button as pressed anew.
        self.handler.may_have_entered = cfg!(target_os = "linux")
            && [MouseButton::Left, MouseButton::Middle, MouseButton::Right].into_iter().any(is_mouse_button_pressed);
        repeat_all_miniquad_input(&mut self.handler, self.subscriber);
        macroquad::input::clear_input_queue();
    }

    pub(super) fn is_empty(&self) -> bool {
        self.handler.queue.is_empty()
    }

    pub(super) fn request_paste(&mut self) {
        self.handler.queue.events.push_front(Event::Paste(String::new()));
    }

    /// The events for one pass of egui.
    pub(super) fn next_batch(&mut self, clipboard: &Clipboard) -> Vec<Event> {
        let with_text = |event| match event {
            Event::Paste(_) => clipboard.read().map(Event::Paste),
            other => Some(other),
        };
        let late = clipboard.late_answer().map(Event::Paste);
        late.into_iter().chain(self.handler.queue.next_batch().into_iter().filter_map(with_text)).collect()
    }
}

#[derive(Default)]
struct Handler {
    queue: Queue,
    /// Without them, keys go by miniquad's codes alone.
    devices: Option<Devices>,
    /// The keys that are down, with what each meant when it went down. Its modifiers may have changed since.
    held: Vec<((KeyCode, u16), Key)>,
    pixels_per_point: f32,
    /// If scrolling comes in the system's points and not in notches, how many of egui's make one of those.
    trackpad_scale: Option<f32>,
    /// Where the pointer was at its last event, in pixels.
    pointer: (f32, f32),
    /// Whether the events being collected may include the pointer's return with a button held.
    may_have_entered: bool,
}

impl Handler {
    fn point(&self, x: f32, y: f32) -> Pos2 {
        // The middle of the pixel, which is what the picture shows there.
        Pos2::new(x + 0.5, y + 0.5) / self.pixels_per_point
    }

    fn set_modifiers(&mut self, KeyMods { shift, ctrl, alt, logo }: KeyMods) {
        // Windows reports AltGr as Ctrl with Alt.
        let ctrl = ctrl && !alt;
        let mac = cfg!(target_os = "macos");
        let modifiers = Modifiers { alt, ctrl, shift, mac_cmd: mac && logo, command: if mac { logo } else { ctrl } };
        self.queue.set_modifiers(modifiers);
    }

    fn key(&mut self, code: KeyCode, mods: KeyMods, pressed: bool) {
        let stroke = self.devices.as_mut().and_then(|devices| devices.stroke(egui_key(code), pressed));
        self.stroke(code, mods, pressed, stroke.unwrap_or_default());
    }

    fn stroke(&mut self, code: KeyCode, mut mods: KeyMods, pressed: bool, stroke: Stroke) {
        mods.alt |= stroke.has_alt_gr;
        self.text(&stroke.text, mods);
        // X11 reports the modifiers as they were before this event.
        match code {
            KeyCode::LeftShift | KeyCode::RightShift => mods.shift = pressed,
            KeyCode::LeftControl | KeyCode::RightControl => mods.ctrl = pressed,
            KeyCode::LeftAlt | KeyCode::RightAlt => mods.alt = pressed,
            KeyCode::LeftSuper | KeyCode::RightSuper => mods.logo = pressed,
            _ => {}
        }
        self.set_modifiers(mods);
        let (id, modifiers) = ((code, stroke.number), self.queue.modifiers());
        let meaning = stroke.legend.meaning(stroke.place.or(egui_key(code)), modifiers).filter(|_| pressed);
        let earlier = self.held.extract_if(.., |(held, _)| *held == id).next().map(|(_, key)| key);
        if let Some(earlier) = earlier.filter(|earlier| meaning.is_none_or(|(key, _)| key != *earlier)) {
            self.queue.push(key_event(earlier, false, modifiers));
        }
        let Some((key, modifiers)) = meaning else { return };
        self.held.push((id, key));
        self.queue.push(match key {
            Key::C if modifiers.command => Event::Copy,
            Key::X if modifiers.command => Event::Cut,
            Key::V if modifiers.command => Event::Paste(String::new()),
            _ => key_event(key, true, modifiers),
        });
    }

    fn text(&mut self, text: &str, mods: KeyMods) {
        // AltGr is no shortcut.
        let is_shortcut = mods.logo || (mods.ctrl && !mods.alt);
        let characters = text.chars().filter(|character| !is_shortcut && is_printable(*character));
        characters.for_each(|character| self.queue.push(Event::Text(character.into())));
    }
}

impl EventHandler for Handler {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.pointer = (x, y);
        self.queue.push(Event::PointerMoved(self.point(x, y)));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        match self.trackpad_scale {
            Some(scale) => self.queue.wheel(MouseWheelUnit::Point, vec2(x, y) * scale),
            None => self.queue.wheel(MouseWheelUnit::Line, vec2(x, y) / WHEEL_NOTCH),
        }
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.pointer = (x, y);
        if let Some(button) = egui_button(button) {
            self.queue.button(button, true, self.point(x, y));
        }
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        // The pointer's return comes as a release of the button that is still held. It is ahead of the motion that
        // caused it, whereas a true release is where the pointer already was.
        if self.may_have_entered && button != MouseButton::Unknown && self.pointer != (x, y) {
            return self.mouse_motion_event(x, y);
        }
        // An unknown button means that the pointer came back with none held: any release happened outside, and the drag
        // must not go on to where it came back.
        match egui_button(button) {
            Some(button) => self.queue.button(button, false, self.point(x, y)),
            None => self.queue.release_all(self.point(self.pointer.0, self.pointer.1)),
        }
    }

    fn char_event(&mut self, character: char, mods: KeyMods, _repeat: bool) {
        if !self.devices.as_mut().is_some_and(Devices::has_text) {
            self.text(character.encode_utf8(&mut [0; 4]), mods);
        }
    }

    fn key_down_event(&mut self, code: KeyCode, mods: KeyMods, _repeat: bool) {
        self.key(code, mods, true);
    }

    fn key_up_event(&mut self, code: KeyCode, mods: KeyMods) {
        self.key(code, mods, false);
    }

    /// Also sent when the window loses the keyboard.
    fn window_minimized_event(&mut self) {
        self.held.clear();
        self.queue.set_focus(false);
    }

    fn window_restored_event(&mut self) {
        self.queue.set_focus(true);
    }
}

fn egui_button(button: MouseButton) -> Option<PointerButton> {
    match button {
        MouseButton::Left => Some(PointerButton::Primary),
        MouseButton::Right => Some(PointerButton::Secondary),
        MouseButton::Middle => Some(PointerButton::Middle),
        MouseButton::Unknown => None,
    }
}

fn egui_key(code: KeyCode) -> Option<Key> {
    match code {
        KeyCode::LeftBracket => Some(Key::OpenBracket),
        KeyCode::RightBracket => Some(Key::CloseBracket),
        KeyCode::Apostrophe => Some(Key::Quote),
        // Both libraries name every other key that we use alike.
        _ => Key::from_name(&format!("{code:?}").replace("Key", "").replace("Kp", "Numpad")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn handler() -> Handler {
        Handler { pixels_per_point: 2.0, ..Handler::default() }
    }

    #[test]
    fn a_release_outside_the_window_ends_the_drag_when_the_pointer_returns() {
        let mut handler = handler();
        handler.mouse_button_up_event(MouseButton::Unknown, 0.0, 0.0);
        assert!(handler.queue.events.is_empty());
        handler.mouse_button_down_event(MouseButton::Right, 0.0, 0.0);
        handler.mouse_button_up_event(MouseButton::Unknown, 0.0, 0.0);
        let last = handler.queue.events.back();
        assert!(matches!(last, Some(Event::PointerButton { button: PointerButton::Secondary, pressed: false, .. })));
    }

    #[test]
    fn a_drag_that_leaves_the_window_and_returns_ends_only_at_its_release() {
        let mut handler = Handler { may_have_entered: true, ..handler() };
        let releases = |handler: &Handler| {
            handler
                .queue
                .events
                .iter()
                .filter(|event| matches!(event, Event::PointerButton { pressed: false, .. }))
                .count()
        };
        handler.mouse_button_down_event(MouseButton::Left, 10.0, 10.0);
        handler.mouse_motion_event(-5.0, 10.0);
        handler.mouse_button_up_event(MouseButton::Left, 3.0, 20.0);
        handler.mouse_motion_event(3.0, 20.0);
        assert_eq!(releases(&handler), 0);
        handler.mouse_button_up_event(MouseButton::Left, 3.0, 20.0);
        assert_eq!(releases(&handler), 1);
    }

    #[test]
    fn a_letter_typed_with_alt_gr_is_no_command() {
        let (mut handler, alt_gr) = (handler(), KeyMods { ctrl: true, alt: true, ..KeyMods::default() });
        handler.key_down_event(KeyCode::V, alt_gr, false);
        handler.char_event('@', alt_gr, false);
        assert!(matches!(handler.queue.events[1], Event::Key { modifiers: Modifiers::ALT, .. }));
        assert_eq!(handler.queue.events[2], Event::Text("@".into()));
    }

    fn stroke(plain: char, typed: char) -> Stroke {
        Stroke { legend: Legend { plain: Some(plain), typed: Some(typed) }, ..Stroke::default() }
    }

    fn keys(handler: &Handler) -> Vec<(Key, bool)> {
        let key = |event: &Event| match *event {
            Event::Key { key, pressed, .. } => Some((key, pressed)),
            _ => None,
        };
        handler.queue.events.iter().filter_map(key).collect()
    }

    #[test]
    fn copying_follows_the_letter_and_not_the_place() {
        let mac = cfg!(target_os = "macos");
        let (mut handler, command) = (handler(), KeyMods { ctrl: !mac, logo: mac, ..KeyMods::default() });
        handler.stroke(KeyCode::C, command, true, stroke('j', 'j'));
        handler.stroke(KeyCode::I, command, true, stroke('c', 'c'));
        assert_eq!((keys(&handler), handler.queue.events.back()), (vec![(Key::J, true)], Some(&Event::Copy)));
    }

    #[test]
    fn a_key_comes_up_as_what_it_went_down_as() {
        let (mut handler, shift) = (handler(), KeyMods { shift: true, ..KeyMods::default() });
        handler.stroke(KeyCode::Key6, shift, true, stroke('-', '6'));
        handler.stroke(KeyCode::Key6, shift, true, stroke('-', '6'));
        handler.stroke(KeyCode::Key6, KeyMods::default(), true, stroke('-', '-'));
        handler.stroke(KeyCode::Key6, shift, false, Stroke::default());
        let (six, minus) = (Key::Num6, Key::Minus);
        assert_eq!(keys(&handler), [(six, true), (six, true), (six, false), (minus, true), (minus, false)]);
    }

    #[test]
    fn a_trackpad_scrolls_by_points_and_a_wheel_by_notches() {
        let scroll = |trackpad_scale, y| {
            let mut handler = Handler { trackpad_scale, ..handler() };
            handler.mouse_wheel_event(0.0, y);
            match handler.queue.events[0] {
                Event::MouseWheel { unit, delta, .. } => Some((unit, delta.y)),
                _ => None,
            }
        };
        assert_eq!(scroll(Some(0.5), 30.0), Some((MouseWheelUnit::Point, 15.0)));
        assert_eq!(scroll(None, 3.0 * WHEEL_NOTCH.y), Some((MouseWheelUnit::Line, 3.0)));
    }

    #[test]
    fn keys_keep_their_meaning() {
        for (code, key) in [
            (KeyCode::Key2, Key::Num2),
            (KeyCode::Kp2, Key::Num2),
            (KeyCode::KpEnter, Key::Enter),
            (KeyCode::KpAdd, Key::Plus),
            (KeyCode::Equal, Key::Equals),
            (KeyCode::Semicolon, Key::Semicolon),
            (KeyCode::Backslash, Key::Backslash),
            (KeyCode::Slash, Key::Slash),
            (KeyCode::Left, Key::ArrowLeft),
            (KeyCode::F5, Key::F5),
            (KeyCode::K, Key::K),
        ] {
            assert_eq!(egui_key(code), Some(key));
        }
    }
}
