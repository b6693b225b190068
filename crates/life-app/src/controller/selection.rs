//! The selection, the clipboard and the other effects of gestures.

use std::path::PathBuf;

use life_sim::{
    AgentView, Cells, Command, Diagnostic, Level, Pattern, Point, Rect, Request, Simulation, Transform, formats,
};

use super::Bench;
use crate::edit::{Effect, Floating, Rearrangement};
use crate::ui::text::counted;

/// The most memory that a floating pattern may take, in bytes.
const MAX_FLOATING_MEMORY: usize = 256 << 20;

/// A click picks the nearest agent within this many points, or within its cell.
const PICKING_DISTANCE: f32 = 8.0;

pub(super) fn copy_of(simulation: &Simulation, area: Rect) -> Result<Cells, Diagnostic> {
    simulation.universe().copy(area).map_err(|error| Diagnostic::error(format!("cannot copy that much: {error}")))
}

fn floating(pattern: &Pattern) -> Result<Floating, Diagnostic> {
    let too_large = || {
        Diagnostic::error(format!("a pasted pattern may take at most {} MB", MAX_FLOATING_MEMORY >> 20))
            .with_help("open it as a file instead")
    };
    let cells = pattern.to_cells(MAX_FLOATING_MEMORY).ok_or_else(too_large)?.into_owned();
    Floating::new(cells).ok_or_else(|| Diagnostic::error("the pattern has no live cells"))
}

impl Bench {
    pub(crate) fn take_effects(&mut self, effects: Vec<Effect>) {
        for effect in effects {
            match effect {
                Effect::Apply(command) => self.send(Request::Apply(command)),
                Effect::Extend(command) => self.send(Request::Extend(command)),
                Effect::Lift(area) => self.ask(
                    move |simulation| copy_of(simulation, area).map(|cells| Floating::framed(cells, area)),
                    move |bench, lifted| lifted.into_iter().for_each(|cells| bench.editor.carry(area, cells)),
                ),
                Effect::Rearrange(area, how) => self.rearrange(area, how),
                Effect::Inspect(cell) => self.inspect(cell),
            }
        }
    }

    fn inspect(&mut self, cell: Point) {
        let agents = if let AgentView::Each(agents) = &self.frame.agents { agents.as_slice() } else { &[] };
        let distance = |at| self.camera.centre_of(at).distance(self.camera.centre_of(cell));
        let near = agents.iter().filter(|agent| distance(agent.at) < PICKING_DISTANCE);
        self.attention.agent = near.min_by(|a, b| distance(a.at).total_cmp(&distance(b.at))).map(|agent| agent.id);
        let pins = self.attention.agent.is_none() && self.attention.pinned != Some(cell);
        self.attention.pinned = pins.then_some(cell);
        self.show_tab(super::Tab::Inspect);
    }

    fn selected(&mut self) -> Option<Rect> {
        if self.editor.selection.is_none() {
            self.messages.info("Select an area first: press S and drag, or select all");
        }
        self.editor.selection
    }

    pub(super) fn change_selection(&mut self, command: impl FnOnce(Rect) -> Command) {
        if let Some(area) = self.selected() {
            self.send(command(area));
        }
    }

    pub(super) fn select_all(&mut self) {
        let world = self.world();
        self.ask(
            |simulation| simulation.universe().bounds(),
            move |bench, bounds| bench.editor.selection = bounds.or(world),
        );
        self.wait_briefly();
    }

    /// Copies the selection, or with none the whole world.
    pub(super) fn copy(&mut self) {
        self.copy_area(self.editor.selection.unwrap_or(Rect::EVERYWHERE), false);
    }

    pub(super) fn cut(&mut self) {
        if let Some(area) = self.selected() {
            self.send(Request::Pause);
            self.copy_area(area, true);
        }
    }

    fn copy_area(&mut self, area: Rect, then_clear: bool) {
        let as_text = move |simulation: &Simulation| {
            let cells = copy_of(simulation, area)?;
            Ok((cells.population(), formats::clipboard_text(&cells, Some(&simulation.rule().header_name()))))
        };
        self.ask(as_text, move |bench, copied: Result<_, Diagnostic>| match copied {
            Ok((0, _)) => bench.messages.info("There are no live cells to copy"),
            Ok((count, text)) => {
                bench.ctx.copy_text(text);
                bench.messages.info(format!("Copied {} as RLE", counted(count, "cell")));
                if then_clear {
                    bench.send(Command::Fill(area, 0));
                }
            }
            Err(error) => bench.messages.report(&error),
        });
        self.wait_briefly();
    }

    pub(super) fn paste(&mut self, text: String) {
        if text.trim().is_empty() {
            return self.messages.info("The clipboard holds no text");
        }
        self.float(move || formats::read("clipboard", text.as_bytes()).map(|file| (file.pattern, file.metadata.rule)));
    }

    /// Floats the pattern in a file.
    pub(crate) fn stamp(&mut self, path: PathBuf) {
        let library = self.library.clone();
        self.float(move || library.preview(&path).map(|preview| (preview.pattern, preview.rule)));
    }

    fn float(&mut self, read: impl FnOnce() -> Result<(Pattern, Option<String>), Diagnostic> + Send + 'static) {
        let (library, current) = (self.library.clone(), self.frame.rule.clone());
        let prepare = move || {
            let (pattern, rule) = read()?;
            let differs = |name: &String| library.rule(name).is_ok_and(|(rule, _)| rule.rule() != current.rule());
            Ok((floating(&pattern)?, rule.filter(differs)))
        };
        self.spawn(prepare, |bench, prepared: Result<_, Diagnostic>| match prepared {
            Ok((floating, other_rule)) => {
                bench.camera.make_room_for(floating.around(Point::default()));
                bench.editor.floating = Some(floating);
                if let Some(rule) = other_rule {
                    bench.messages.post(Level::Warning, format!("This pattern was made for the rule {rule}"));
                }
            }
            Err(error) => bench.messages.report(&error),
        });
        self.wait_briefly();
    }

    pub(super) fn transform(&mut self, transform: Transform) {
        if let Some(floating) = &mut self.editor.floating {
            *floating = floating.transformed(transform);
        } else if let Some(area) = self.selected() {
            self.rearrange(area, Rearrangement::Transform(transform));
        }
    }

    fn rearrange(&mut self, area: Rect, how: Rearrangement) {
        // A generation between lifting the cells and laying them down would leave some behind.
        self.send(Request::Pause);
        let rearranged = move |simulation: &Simulation| copy_of(simulation, area).map(|cells| how.apply(cells, area));
        self.ask(rearranged, move |bench, rearranged| match rearranged {
            Ok((cells, new_area)) if bench.editor.selection == Some(area) => {
                bench.send(Request::Apply(Command::Fill(area, 0)));
                bench.send(Request::Extend(Command::Paste(cells)));
                bench.editor.selection = Some(new_area);
            }
            Ok(_) => {}
            Err(error) => bench.messages.report(&error),
        });
        self.wait_briefly();
    }
}
