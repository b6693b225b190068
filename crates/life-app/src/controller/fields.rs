//! Which field is shown, and so painted.

use life_sim::Frame;

use super::Controller;
use crate::edit::FieldInk;

/// Ink for the field that a frame shows, at the top of its range.
fn ink_for(frame: &Frame) -> Option<FieldInk> {
    let index = frame.field?;
    let field = &frame.rule.fields()[index];
    let blank = frame.rule.blank(index);
    let (low, high) = field.scale.range();
    Some(FieldInk { name: field.name.clone(), value: if high == blank { low } else { high }, blank, rough: false })
}

impl Controller {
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
