//! Which field is shown, what the brush paints, and how the window greets a new world.

use life_sim::{Frame, Outside};

use super::Controller;
use crate::edit::{FieldInk, MAX_BRUSH};
use crate::state::Tab;

/// The widths of a first brush that go across a model's world. A thin line in a field mostly just fades.
const BRUSHES_ACROSS_STATES: u64 = 32;
const BRUSHES_ACROSS_FIELDS: u64 = 10;

/// Ink for the field that a frame shows, at the top of its range.
fn ink_for(frame: &Frame) -> Option<FieldInk> {
    let index = frame.field?;
    let field = &frame.rule.fields()[index];
    let blank = if let Outside::Value(value) = frame.rule.rule().fields()[index].outside { value } else { 0.0 };
    let (low, high) = field.scale.range();
    Some(FieldInk { name: field.name.clone(), value: if high == blank { low } else { high }, blank, rough: false })
}

impl Controller {
    /// Opens what there is to play with in a world that has just appeared, and picks a brush that suits it.
    pub(super) fn greet_world(&mut self) {
        let (frame, extent) = (&self.frame, self.frame.topology.extent());
        let is_model = frame.model.is_some() || !frame.rule.has_states();
        if is_model && self.layout.tab == Tab::World {
            self.layout.tab = Tab::Rule;
        }
        if is_model && frame.topology.is_finite() {
            let across = if frame.rule.has_states() { BRUSHES_ACROSS_STATES } else { BRUSHES_ACROSS_FIELDS };
            self.editor.brush = (extent.width.min(extent.height) / across).clamp(1, MAX_BRUSH.into()) as u32;
        } else if self.has_model_brush {
            self.editor.brush = 1;
        }
        (self.has_model_brush, self.editor.field) = (is_model, None);
        self.keep_ink_valid();
    }

    /// The rule, or the field that is shown, may have changed under the brush.
    pub(super) fn keep_ink_valid(&mut self) {
        let (rule, editor) = (&self.frame.rule, &mut self.editor);
        editor.state = editor.state.filter(|state| usize::from(*state) < rule.states().len());
        let fresh = ink_for(&self.frame).filter(|_| editor.field.is_some() || !rule.has_states());
        let chosen = editor.field.take();
        editor.field = fresh.map(|fresh| match chosen {
            Some(chosen) if chosen.name == fresh.name => FieldInk { blank: fresh.blank, ..chosen },
            _ => fresh,
        });
    }

    /// Makes the brush paint the field that is shown.
    pub(super) fn paint_field(&mut self) {
        self.editor.field = self.editor.field.take().or_else(|| ink_for(&self.frame));
    }

    pub(super) fn show_next_field(&mut self) {
        // The frame may not show the last choice yet.
        match self.frame.field_after(self.shown_field.as_deref()) {
            Some(next) => self.shown_field = Some(next.to_owned()),
            None => self.messages.info("This rule has no fields"),
        }
    }
}
