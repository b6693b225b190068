//! Frames in a browser, which are drawn only when there is something new. The other side is `site/input.js`.

use std::time::Duration;

use egui::os::OperatingSystem;
use egui::{Event, Rect};
use life_host::now;
use life_host::page::ask;
use macroquad::miniquad::conf::{Conf, Platform, WebGLVersion};
use serde::Deserialize;

use super::input::{Input, PageEvent};
use crate::WindowError;
use crate::keys::input_is_held_until;
use crate::platform::{Bridge, System};

pub(crate) fn run<Show: FnMut(&mut egui::Ui)>(
    _size: [u32; 2],
    start: impl AsyncFnOnce(&egui::Context) -> Show + 'static,
) -> Result<(), WindowError> {
    // WebGL 1 has no 32-bit indices.
    let platform = Platform { webgl_version: WebGLVersion::WebGL2, ..Platform::default() };
    // miniquad puts its own hook in place of the page's.
    let report_panic = std::panic::take_hook();
    macroquad::Window::from_config(Conf { high_dpi: true, platform, ..Conf::default() }, async move {
        let mut bridge = Bridge::new();
        let mut browser = Browser::new(&bridge.ctx);
        let mut show = start(&bridge.ctx).await;
        ask("ready", "");
        loop {
            browser.frame(&mut bridge, &mut show);
            macroquad::window::next_frame().await;
        }
    });
    std::panic::set_hook(report_panic);
    Ok(())
}

/// For the wait before the first frame.
pub(crate) async fn wait_a_moment() {
    draw_after(Duration::ZERO);
    macroquad::window::next_frame().await;
}

fn draw_after(delay: Duration) {
    ask("draw", &delay.as_millis().to_string());
}

/// What the page says at each frame.
#[derive(Deserialize)]
struct Report {
    scale: f32,
    is_full_screen: bool,
    events: Vec<PageEvent>,
}

struct Browser {
    ctx: egui::Context,
    input: Input,
    scale: f32,
    is_full_screen: bool,
    /// The text cursor, in points, while a text box has the keyboard.
    text_cursor: Option<Rect>,
}

impl Browser {
    fn new(ctx: &egui::Context) -> Self {
        let os = OperatingSystem::from_user_agent(&ask("userAgent", ""));
        ctx.set_os(os);
        ctx.set_request_repaint_callback(|request| draw_after(request.delay));
        Self { ctx: ctx.clone(), input: Input::new(os.is_mac()), scale: 1.0, is_full_screen: false, text_cursor: None }
    }

    fn frame(&mut self, bridge: &mut Bridge, show: &mut impl FnMut(&mut egui::Ui)) {
        let report: Report =
            serde_json::from_str(&ask("input", "")).expect("the page and the program are built together");
        (self.scale, self.is_full_screen) = (report.scale, report.is_full_screen);
        let points_per_css_pixel = self.scale / self.ctx.pixels_per_point();
        report.events.into_iter().for_each(|event| self.input.take(event, points_per_css_pixel));

        let frame = bridge.build(self, now(), false, show);
        let cursor = frame.output.platform_output.ime.map(|ime| ime.cursor_rect);
        if std::mem::replace(&mut self.text_cursor, cursor) != cursor {
            let place = cursor.map(|cursor| cursor.min / points_per_css_pixel);
            ask("typing", &place.map_or_else(String::new, |place| format!("{} {}", place.x, place.y)));
        }
        bridge.present(self, frame);
        if !self.input.queue.is_empty() {
            draw_after(self.hold());
        }
    }

    /// How much longer input must wait for a job that it may depend on.
    fn hold(&self) -> Duration {
        input_is_held_until(&self.ctx).saturating_sub(now())
    }
}

impl System for Browser {
    fn next_batch(&mut self) -> Vec<Event> {
        if self.hold().is_zero() { self.input.queue.next_batch() } else { Vec::new() }
    }

    fn has_input(&self) -> bool {
        !self.input.queue.is_empty() && self.hold().is_zero()
    }

    fn scale(&self) -> f32 {
        self.scale
    }

    fn copy(&mut self, text: String) {
        ask("copy", &text);
    }

    fn request_paste(&mut self) {
        ask("paste", "");
    }

    fn set_title(&mut self, title: &str) {
        ask("title", title);
    }

    fn is_full_screen(&self) -> bool {
        self.is_full_screen
    }

    fn set_full_screen(&mut self, is_full: bool) {
        ask(if is_full { "enterFullScreen" } else { "leaveFullScreen" }, "");
    }
}
