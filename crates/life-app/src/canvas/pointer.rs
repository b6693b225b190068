//! From the pointer's events on the world to actions.

use egui::{CursorIcon, Event, MouseWheelUnit, PointerButton, Pos2, vec2};
use life_sim::{Level, Point};

use crate::action::{Action, Actions};
use crate::edit::{Camera, Editor, Tool};

/// How much one click of the wheel zooms.
const ZOOM_STEP: f64 = 1.25;
/// Trackpads and browsers scroll by points. So many count as one click.
const NOTCH_POINTS: f32 = 100.0;

/// With cells narrower than this many pixels, a slip of the hand would draw across miles of the world.
const NARROWEST_EDITABLE: f64 = 1.0 / 16.0;

/// A nudged pattern stays where it is until the pointer has moved this many points, so that a tremor does not count.
const SLACK: f32 = 16.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum DragMode {
    Pan,
    Tool,
}

#[derive(Default)]
pub(crate) struct Pointer {
    at: Pos2,
    /// Where it was when it last held the floating pattern, or panned.
    rested: Pos2,
    /// The button that went down on the world and is still held.
    held: Option<(PointerButton, DragMode)>,
    /// Whether it is over the world, with nothing in the way.
    hovering: bool,
    shift: bool,
}

impl Pointer {
    pub(crate) fn begin_pass(&mut self, hovering: bool, shift: bool) {
        (self.hovering, self.shift) = (hovering, shift);
    }

    pub(crate) fn handle(&mut self, event: &Event, camera: &Camera, editor: &Editor, actions: &mut Actions) {
        match *event {
            Event::PointerMoved(pos) => self.move_to(pos, actions),
            Event::Zoom(factor) if self.hovering => actions.push(Action::Zoom { at: self.at, factor: factor.into() }),
            Event::MouseWheel { unit, delta, .. } if self.hovering => {
                let delta = if unit == MouseWheelUnit::Point { delta / NOTCH_POINTS } else { delta };
                actions.push(Action::Zoom { at: self.at, factor: ZOOM_STEP.powf(delta.y.into()) });
                if delta.x != 0.0 {
                    actions.push(Action::Pan(vec2(delta.x * 24.0, 0.0)));
                }
            }
            Event::PointerButton { pos, button, pressed, modifiers } => {
                self.move_to(pos, actions);
                if pressed && self.hovering && self.held.is_none() {
                    actions.extend(self.press(button, modifiers.shift, camera, editor));
                } else if let Some((_, DragMode::Tool)) = self.held.take_if(|(held, _)| !pressed && *held == button) {
                    actions.push(Action::ReleaseTool);
                }
            }
            _ => {}
        }
        if self.held.is_some() || editor.floating.as_ref().is_none_or(|floating| floating.parked.is_none()) {
            self.rested = self.at;
        } else if self.hovering && self.at.distance(self.rested) > SLACK {
            actions.push(Action::FollowPointer);
        }
    }

    fn press(&mut self, button: PointerButton, shift: bool, camera: &Camera, editor: &Editor) -> Option<Action> {
        let tool = editor.floating.is_none().then(|| editor.tool());
        if button == PointerButton::Middle || tool == Some(&Tool::Pan) {
            self.held = Some((button, DragMode::Pan));
            None
        } else if tool.is_some_and(|tool| tool.paints() || matches!(tool, Tool::Agent(_)))
            && camera.cell_pixels() < NARROWEST_EDITABLE
        {
            Some(Action::Post(Level::Info, "Zoom in to draw".to_owned()))
        } else {
            self.held = Some((button, DragMode::Tool));
            Some(Action::PressTool { at: self.at, erase: button == PointerButton::Secondary, shift })
        }
    }

    fn move_to(&mut self, to: Pos2, actions: &mut Actions) {
        let moved = to - std::mem::replace(&mut self.at, to);
        actions.extend(self.held.map(|(_, mode)| match mode {
            DragMode::Pan => Action::Pan(moved),
            DragMode::Tool => Action::DragTool { to, shift: self.shift },
        }));
    }

    /// The cell under the pointer, if that is over the world or dragging from it.
    pub(crate) fn cell(&self, camera: &Camera) -> Option<Point> {
        (self.hovering || self.held.is_some()).then(|| camera.cell_at(self.at))
    }

    pub(crate) fn cursor(&self, editor: &Editor, cell: Point) -> CursorIcon {
        let on_selection = editor.selection.is_some_and(|area| area.contains(cell));
        match editor.tool() {
            _ if matches!(self.held, Some((_, DragMode::Pan))) => CursorIcon::Move,
            Tool::Pan => CursorIcon::Move,
            Tool::Select if on_selection && self.held.is_none() => CursorIcon::Move,
            Tool::Inspect | Tool::Agent(_) => CursorIcon::Default,
            _ => CursorIcon::Crosshair,
        }
    }
}
