//! Everything around the world: menus, tools, the side panel, charts, the timeline and the status bar.

mod agents;
mod charts;
mod inspect;
mod library;
mod menus;
pub(crate) mod notices;
mod rule;
mod status;
mod tools;
mod transport;
mod world;

use egui::{Frame, Margin, Panel, Response, ScrollArea, Ui};

use crate::bench::{Action, Bench, Tab};
use crate::ui::widgets::{icon_button, segments};
use crate::ui::{Icon, Palette};

const TABS: [(Tab, &str); 5] = [
    (Tab::World, "World"),
    (Tab::Rule, "Rule"),
    (Tab::Agents, "Agents"),
    (Tab::Library, "Library"),
    (Tab::Inspect, "Why?"),
];

/// Panels leave this much room, in points, between them and the centre of the window.
const CLEAR_OF_CENTRE: f32 = 40.0;

#[derive(Default)]
pub(crate) struct Panels {
    world: world::WorldPage,
    rule: rule::RulePage,
    agents: agents::AgentsPage,
    library: library::LibraryPage,
    charts: charts::Charts,
}

impl Panels {
    pub(crate) fn show(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let (palette, window) = (Palette::of(ui), ui.content_rect());
        let frame = |x, y| Frame::new().fill(palette.panel).inner_margin(Margin::symmetric(x, y));
        Panel::top("menus").resizable(false).exact_size(38.0).frame(frame(6, 0)).show(ui, |ui| menus::show(ui, bench));
        Panel::bottom("status")
            .resizable(false)
            .exact_size(26.0)
            .frame(frame(10, 0))
            .show(ui, |ui| status::show(ui, bench));
        Panel::bottom("transport")
            .resizable(false)
            .exact_size(42.0)
            .frame(frame(6, 0))
            .show(ui, |ui| transport::show(ui, bench));
        Panel::left("tools").resizable(false).exact_size(44.0).frame(frame(6, 6)).show(ui, |ui| tools::rail(ui, bench));
        if bench.side_panel {
            let widest = (window.width() / 2.0 - CLEAR_OF_CENTRE).max(280.0);
            let panel = Panel::right("side").default_size(300.0).size_range(280.0..=widest).frame(frame(0, 8));
            panel.show(ui, |ui| self.side_panel(ui, bench));
        }
        if bench.charts {
            let tallest = (ui.available_rect_before_wrap().bottom() - window.center().y - CLEAR_OF_CENTRE).max(120.0);
            let panel = Panel::bottom("charts").resizable(true).default_size(210.0).size_range(120.0..=tallest);
            panel.frame(frame(8, 6)).show(ui, |ui| self.charts.show(ui, bench));
        }
    }

    fn side_panel(&mut self, ui: &mut Ui, bench: &mut Bench) {
        let margin = Frame::new().inner_margin(Margin::symmetric(12, 0));
        bench.tab = margin.show(ui, |ui| segments(ui, Some(bench.tab), &TABS)).inner.unwrap_or(bench.tab);
        if bench.tab == Tab::Library {
            margin.show(ui, |ui| self.library.show(ui, bench));
            return;
        }
        ScrollArea::vertical().id_salt(bench.tab).auto_shrink(false).show(ui, |ui| {
            margin.show(ui, |ui| match bench.tab {
                Tab::World => self.world.show(ui, bench),
                Tab::Rule => self.rule.show(ui, bench),
                Tab::Agents => self.agents.show(ui, bench),
                Tab::Inspect | Tab::Library => inspect::show(ui, bench),
            });
        });
    }
}

/// Makes a widget perform `action`, and name its key in a tooltip.
fn bind(response: Response, bench: &mut Bench, action: Action) {
    let tooltip = action.tooltip(&response.ctx);
    if response.on_hover_text(&tooltip).on_disabled_hover_text(tooltip).clicked() {
        bench.act(action);
    }
}

fn action_icon(ui: &mut Ui, bench: &mut Bench, action: Action, icon: Icon, chosen: bool) {
    let response = ui.add_enabled_ui(bench.can(action), |ui| icon_button(ui, icon, 28.0, chosen)).inner;
    bind(response, bench, action);
}

fn action_button(ui: &mut Ui, bench: &mut Bench, action: Action, text: &str) {
    bind(ui.add_enabled(bench.can(action), egui::Button::new(text)), bench, action);
}
