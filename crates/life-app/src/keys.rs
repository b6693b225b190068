//! From keys to actions.

use std::time::Duration;

use egui::text_selection::LabelSelectionState;
use egui::{Event, Id, Key, Modifiers, vec2};
use life_sim::Point;

use crate::action::{Action, Actions};
use crate::shortcut::{ARROWS, NUDGES, Shortcut};

/// Points that one press of an arrow key pans by.
const PAN_STEP: f32 = 48.0;

const HELD_UNTIL: &str = "input is held until";

const SPECIES_KEYS: [Key; 8] = [Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

#[derive(Default)]
pub(crate) struct Keys {
    /// Escape has taken the keyboard from a text box before the pass begins, but was meant for that box alone.
    was_typing: bool,
    /// A key that was a shortcut and is still down. Its letter must not be typed into what it has opened.
    spent: Option<Key>,
}

impl Keys {
    /// Takes the keys of this pass that mean something, so that no widget sees them.
    pub(crate) fn take(&mut self, ctx: &egui::Context, actions: &mut Actions) {
        let is_typing = ctx.text_edit_focused() || self.was_typing && ctx.input(|input| input.key_pressed(Key::Escape));
        let copies_text = ctx.plugin::<LabelSelectionState>().lock().has_selection();
        let is_free = |event: &Event| !(is_typing || copies_text && *event == Event::Copy) || works_while_typing(event);
        ctx.input_mut(|input| {
            input.events.retain(|event| {
                let is_taken = is_free(event) && take_event(event, actions);
                if is_taken && let Event::Key { key, .. } = *event {
                    self.spent = Some(key);
                }
                !is_taken
            });
            input.events.retain(|event| {
                self.spent.take_if(|spent| matches!(event, Event::Key { key, pressed: false, .. } if key == spent));
                let (Event::Text(text), Some(key)) = (event, self.spent) else { return true };
                // In a script other than Latin, the key types a letter that is not its name.
                !key.name().eq_ignore_ascii_case(text) && text.is_ascii()
            });
        });
    }

    pub(crate) fn end_pass(&mut self, ctx: &egui::Context) {
        self.was_typing = ctx.text_edit_focused();
        self.spent.take_if(|key| !ctx.input(|input| input.key_down(*key)));
    }
}

fn works_while_typing(event: &Event) -> bool {
    let &Event::Key { key, modifiers, .. } = event else { return false };
    Shortcut::for_key(key, modifiers).is_some_and(Shortcut::works_while_typing)
}

fn take_event(event: &Event, actions: &mut Actions) -> bool {
    let action = match event {
        Event::Copy => Some(Shortcut::Copy.into()),
        Event::Cut => Some(Shortcut::Cut.into()),
        Event::Paste(text) => Some(Action::Paste(text.clone())),
        &Event::Key { key, pressed: true, repeat, modifiers, .. } => match Shortcut::for_key(key, modifiers) {
            // With nothing to place, Enter presses the button that has the keyboard.
            Some(shortcut @ (Shortcut::Place | Shortcut::PlaceAndKeep)) if !actions.allows(shortcut) => None,
            Some(shortcut) if repeat && !shortcut.repeats() => return true,
            Some(shortcut) => Some(shortcut.into()),
            None => other_key(key, modifiers, actions.can_nudge()),
        },
        _ => None,
    };
    action.map(|action| actions.push(action)).is_some()
}

fn other_key(key: Key, modifiers: Modifiers, can_nudge: bool) -> Option<Action> {
    let Some(&(.., Point { x, y })) = ARROWS.iter().find(|arrow| arrow.0 == key) else {
        return SPECIES_KEYS.iter().position(|digit| *digit == key).map(Action::ChooseSpecies);
    };
    // Alt is what other programs nudge with.
    if can_nudge && (modifiers.command || modifiers.alt) {
        let (_, cells) = NUDGES[usize::from(modifiers.shift)];
        return Some(Action::Nudge(Point::new(x * cells, y * cells)));
    }
    Some(Action::Pan(-vec2(x as f32, y as f32) * PAN_STEP * if modifiers.shift { 4.0 } else { 1.0 }))
}

/// Takes the clipboard's text before any text box can, if it comes in this pass.
pub(crate) fn take_pasted(ctx: &egui::Context) -> Option<String> {
    ctx.input_mut(|input| match input.events.extract_if(.., |event| matches!(event, Event::Paste(_))).next() {
        Some(Event::Paste(text)) => Some(text),
        _ => None,
    })
}

/// Asks a browser's window to keep further input waiting until this time.
pub(crate) fn hold_input(ctx: &egui::Context, until: Duration) {
    ctx.data_mut(|data| data.insert_temp(Id::unique(HELD_UNTIL), until));
}

#[cfg(target_family = "wasm")]
pub(crate) fn input_is_held_until(ctx: &egui::Context) -> Duration {
    ctx.data(|data| data.get_temp(Id::unique(HELD_UNTIL))).unwrap_or_default()
}
