//! The window itself: its title, its size, and whether it fills the screen.

use egui::ViewportCommand;
use life_sim::source::one_line;

use super::Controller;
use crate::ui::text::file_name;

#[derive(Default)]
pub(super) struct Window {
    title: String,
    /// The size that it last had while it did not fill the screen.
    size: Option<(u32, u32)>,
}

impl Controller {
    /// The file that the world was saved to or opened from, or else its model's, or else the name of its rule.
    pub(super) fn world_name(&self) -> String {
        let file = self.files.current().or(self.frame.file.as_deref()).or(self.frame.model_file.as_deref());
        one_line(&file.map_or_else(|| self.frame.rule.name().to_owned(), file_name))
    }

    /// Keeps the title true, and notes the size.
    pub(super) fn update_window(&mut self) {
        let title = format!("{}{} - life", self.world_name(), if self.frame.unsaved { " (unsaved)" } else { "" });
        if title != self.window.title {
            self.window.title.clone_from(&title);
            self.ctx.send_viewport_cmd(ViewportCommand::Title(title));
        }
        if !self.is_full_screen() {
            let size = self.ctx.viewport_rect().size() * self.ctx.zoom_factor();
            // Windows gives a minimised window a size of nothing.
            if size.min_elem() >= 100.0 {
                // The size was rounded down to whole pixels, and must not lose a point by that at each launch.
                self.window.size = Some([size.x, size.y].map(|side| (side - 0.01).ceil() as u32).into());
            }
        }
    }

    /// Has the next window open at this one's size, and not at the screen's.
    pub(super) fn remember_window_size(&mut self) {
        self.settings.window_size = self.window.size.unwrap_or(self.settings.window_size);
    }

    fn is_full_screen(&self) -> bool {
        self.ctx.input(|input| input.viewport().fullscreen == Some(true))
    }

    pub(super) fn toggle_full_screen(&mut self) {
        self.ctx.send_viewport_cmd(ViewportCommand::Fullscreen(!self.is_full_screen()));
    }
}
