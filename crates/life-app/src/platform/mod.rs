//! The bridge between egui and macroquad. No other module knows of macroquad.

#[cfg(any(target_family = "wasm", test))]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod legend;
mod painter;
mod queue;

use std::time::Duration;

use egui::{CursorIcon, Event, FullOutput, OutputCommand, RawInput, ViewportCommand, ViewportEvent, ViewportId};
use macroquad::miniquad::{self, window};

#[cfg(target_family = "wasm")]
pub(crate) use self::browser::window::{run, wait_a_moment};
#[cfg(not(target_family = "wasm"))]
pub(crate) use self::desktop::run;
use self::painter::Painter;
use crate::ui::LEAST_ROOM;

/// In pixels a point. Below it, text cannot be read.
const SMALLEST_SCALE: f32 = 0.4;

/// What lies round the window: a desktop or a browser.
trait System {
    /// The events for one pass of egui.
    fn next_batch(&mut self) -> Vec<Event>;
    /// Whether the input so far needs another pass.
    fn has_input(&self) -> bool;
    /// Pixels a point.
    fn scale(&self) -> f32;
    fn copy(&mut self, text: String);
    /// Has the clipboard's text come as an event.
    fn request_paste(&mut self);
    fn set_title(&mut self, title: &str);
    fn is_full_screen(&self) -> bool;
    fn set_full_screen(&mut self, is_full: bool);
}

/// For the wait before the first frame. A desktop can simply sleep, so this is ready when it is first polled.
#[cfg(not(target_family = "wasm"))]
pub(crate) async fn wait_a_moment() {
    std::thread::sleep(Duration::from_millis(1));
}

struct Bridge {
    ctx: egui::Context,
    painter: Painter,
    cursor: CursorIcon,
}

/// A frame that is ready to be painted.
struct Built {
    output: FullOutput,
    primitives: Vec<egui::ClippedPrimitive>,
}

impl Bridge {
    fn new() -> Self {
        let ctx = egui::Context::default();
        // Events carry the time of their frame, so one slow frame would make a click look like a long press.
        ctx.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        Self { ctx, painter: Painter::new(), cursor: CursorIcon::Default }
    }

    /// Runs as many passes as the input needs.
    fn build(
        &self,
        system: &mut impl System,
        time: Duration,
        mut closing: bool,
        show: &mut impl FnMut(&mut egui::Ui),
    ) -> Built {
        let mut output = FullOutput::default();
        loop {
            let raw = self.raw_input(system, time, std::mem::take(&mut closing));
            let mut pass = self.ctx.run_ui(raw, &mut *show);
            for command in pass.platform_output.commands.drain(..) {
                if let OutputCommand::CopyText(text) = command {
                    system.copy(text);
                }
            }
            // The text comes before any key that was pressed after the one that asked for it.
            let mut commands = pass.viewport_output.values().flat_map(|viewport| &viewport.commands);
            if commands.any(|command| *command == ViewportCommand::RequestPaste) {
                system.request_paste();
            }
            output.append(pass);
            if !system.has_input() {
                break;
            }
        }
        let primitives = self.ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        Built { output, primitives }
    }

    fn raw_input(&self, system: &mut impl System, time: Duration, closing: bool) -> RawInput {
        let (pixels, zoom) = (egui::Vec2::from(window::screen_size()), self.ctx.zoom_factor());
        let largest = (pixels / LEAST_ROOM).min_elem().max(SMALLEST_SCALE);
        let scale = system.scale().min(largest / zoom);
        let points = pixels / (scale * zoom);
        let mut raw = RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points)),
            max_texture_side: Some(crate::view::MAX_TEXTURE_SIDE),
            time: Some(time.as_secs_f64()),
            events: system.next_batch(),
            ..RawInput::default()
        };
        let viewport = raw.viewports.entry(ViewportId::ROOT).or_default();
        viewport.native_pixels_per_point = Some(scale);
        viewport.fullscreen = Some(system.is_full_screen());
        viewport.events.extend(closing.then_some(ViewportEvent::Close));
        raw
    }

    /// Paints, and says whether the window stays open.
    fn present(&mut self, system: &mut impl System, Built { mut output, primitives }: Built) -> bool {
        self.painter.paint(&mut output.textures_delta, &primitives, output.pixels_per_point);
        let cursor = output.platform_output.cursor_icon;
        if std::mem::replace(&mut self.cursor, cursor) != cursor {
            window::set_mouse_cursor(native_cursor(cursor));
        }
        let mut stays_open = true;
        for command in output.viewport_output.values().flat_map(|viewport| &viewport.commands) {
            match command {
                ViewportCommand::Close => stays_open = false,
                ViewportCommand::Title(title) => system.set_title(title),
                ViewportCommand::Fullscreen(is_full) => system.set_full_screen(*is_full),
                _ => {}
            }
        }
        stays_open
    }
}

fn native_cursor(cursor: CursorIcon) -> miniquad::CursorIcon {
    use miniquad::CursorIcon as Native;
    match cursor {
        CursorIcon::PointingHand => Native::Pointer,
        CursorIcon::Help => Native::Help,
        CursorIcon::Text => Native::Text,
        CursorIcon::Crosshair => Native::Crosshair,
        CursorIcon::Move | CursorIcon::Grab | CursorIcon::Grabbing => Native::Move,
        CursorIcon::NotAllowed => Native::NotAllowed,
        CursorIcon::ResizeHorizontal | CursorIcon::ResizeEast | CursorIcon::ResizeWest => Native::EWResize,
        CursorIcon::ResizeVertical | CursorIcon::ResizeNorth | CursorIcon::ResizeSouth => Native::NSResize,
        _ => Native::Default,
    }
}
