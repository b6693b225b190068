//! What floats at the top and the bottom of the world: broken files, offers, and passing messages.

use std::path::Path;

use egui::text::{CCursor, LayoutJob};
use egui::{Align2, Area, Color32, FontId, Frame, Id, Label, Margin, RichText, Stroke, TextFormat, Ui, vec2};
use life_sim::source::Severity;
use life_sim::{Definition, Diagnostic, Level, Status};

use super::legend;
use crate::action::{Action, Actions, TextAction};
use crate::edit::Camera;
use crate::shortcut::Shortcut;
use crate::state::{Buffer, Message, Messages, Mismatch};
use crate::ui::Palette;
use crate::ui::text::{capitalised, counted, grouped, shortened};
use crate::ui::widgets::{hint, primary_button, well};

const INSET: f32 = 10.0;

/// A notice covers the legend rather than be narrower than this.
const LEAST_WIDTH: f32 = 240.0;

pub(crate) struct Shown<'a> {
    pub(crate) frame: &'a life_sim::Frame,
    pub(crate) camera: &'a Camera,
    pub(crate) messages: &'a Messages,
    /// The text that the editor shows, which tells of its own errors.
    pub(crate) in_editor: Option<&'a Buffer>,
    /// Given while a pattern floats.
    pub(crate) mismatch: Option<&'a Mismatch>,
    pub(crate) can_recover: bool,
    pub(crate) recording: bool,
}

pub(crate) fn show(ctx: &egui::Context, shown: &Shown, actions: &mut Actions) {
    let (canvas, messages) = (shown.camera.canvas().shrink(INSET), shown.messages);
    // A fault is told in the half of the view that its agent or its cell is not in.
    let chosen = shown.frame.followed.as_ref().map(|agent| agent.at);
    let faulty_cell = shown.frame.fault.as_ref().and_then(|fault| fault.agent.and(chosen).or(fault.cell));
    let fault_goes_below = faulty_cell.is_some_and(|cell| shown.camera.centre_of(cell).y < canvas.center().y);
    let width = canvas.width().min(640.0);
    let beside_legend = canvas.width() - if shown.frame.field.is_some() { legend::WIDTH + INSET } else { 0.0 };
    let offers_rule = shown.mismatch.is_some_and(|mismatch| mismatch.own_rule.is_some());
    let has_buttons = offers_rule || shown.can_recover || shown.recording || shown.frame.status == Status::Stopped;
    let fault_has_link = shown.frame.fault.as_ref().is_some_and(|fault| is_editable(&fault.error));
    let links_above = errors(shown).next().is_some_and(is_editable) || fault_has_link && !fault_goes_below;
    let links_below = messages.current().filter_map(|message| message.diagnostic.as_ref()).any(is_editable)
        || fault_has_link && fault_goes_below;
    // Clicks go through notices without buttons or links to the world below. None strays over the controls around it.
    let area = |name: &str, pivot, pos| {
        Area::new(Id::unique(name)).pivot(pivot).fixed_pos(pos).constrain_to(canvas).fade_in(false)
    };
    let above = area("standing notices", Align2::LEFT_TOP, canvas.left_top());
    above.interactable(has_buttons || links_above).show(ctx, |ui| {
        ui.set_max_width(width.min(beside_legend.max(LEAST_WIDTH)));
        standing(ui, shown, actions);
        if !fault_goes_below {
            fault(ui, shown.frame, actions);
        }
    });
    if let Some(next_to_go) = messages.current().filter_map(|message| message.until).min() {
        ctx.request_repaint_after(next_to_go.saturating_sub(life_host::now()));
    }
    let last_size = ctx.memory(|memory| memory.area_rect(Id::unique("messages"))).map(|rect| rect.size());
    let below = area("messages", Align2::LEFT_BOTTOM, canvas.left_bottom()).interactable(links_below).show(ctx, |ui| {
        ui.set_max_width(width);
        for message in messages.current().collect::<Vec<_>>().into_iter().rev() {
            note(ui, level_colour(ui, message.level), |ui| actions.extend(message_text(ui, message)));
        }
        if fault_goes_below {
            fault(ui, shown.frame, actions);
        }
    });
    // It was placed by its last size, and a paused window would leave it there.
    if last_size.is_none_or(|size| (size.y - below.response.rect.height()).abs() > 1.0) {
        ctx.request_repaint();
    }
}

fn errors<'a>(&Shown { frame, in_editor, .. }: &Shown<'a>) -> impl Iterator<Item = &'a Diagnostic> {
    let errors = frame.problems.iter().filter(|problem| problem.severity() == Severity::Error);
    errors
        .filter(move |error| !in_editor.is_some_and(|buffer| error.line().is_some() && buffer.is_called(error.file())))
}

fn standing(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    let (palette, Shown { frame, can_recover, recording, .. }) = (Palette::of(ui), shown);
    let errors: Vec<_> = errors(shown).collect();
    if let Some((first, others)) = errors.split_first() {
        note(ui, palette.error, |ui| {
            actions.extend(diagnostic(ui, first));
            let more = if others.is_empty() {
                String::new()
            } else {
                format!(" Also broken: {}.", counted(others.len(), "other file"))
            };
            hint(ui, format!("The last good version stays in use until the file is mended.{more}"));
        });
    }
    if frame.status == Status::Stopped {
        note(ui, palette.warning, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.label(format!("Stopped at generation {}, since", grouped(frame.generation)));
                ui.label(RichText::new(frame.stop.as_deref().unwrap_or_default()).monospace().color(palette.warning));
                super::bind(primary_button(ui, "Start again"), actions, Shortcut::Setup);
            });
        });
    }
    if let Some(mismatch) = shown.mismatch.filter(|it| it.own_rule.is_some() || it.loses_cells) {
        let colour = if mismatch.loses_cells { palette.warning } else { palette.accent };
        note(ui, colour, |ui| offer_rule(ui, mismatch, &frame.rule_label, actions));
    }
    if *can_recover {
        note(ui, palette.accent, |ui| offer_recovery(ui, actions));
    }
    if *recording {
        note(ui, palette.accent, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.label("Recording an animation");
                ui.spinner();
                if ui.button("Stop").clicked() {
                    actions.push(Action::StopRecording);
                }
            });
        });
    }
    if let Some(difference) = &frame.difference {
        let text = match difference.iter().filter(|differs| **differs).count() {
            0 => "Replayed: nothing in view differs from the previous version".to_owned(),
            count => format!("Replayed: pink marks {} places that differ from the previous version", grouped(count)),
        };
        note(ui, crate::view::GAINED, |ui| drop(ui.label(text)));
    }
}

fn fault(ui: &mut Ui, frame: &life_sim::Frame, actions: &mut Actions) {
    let Some(fault) = &frame.fault else { return };
    note(ui, Palette::of(ui).error, |ui| {
        actions.extend(diagnostic(ui, &fault.error));
        let generation = grouped(frame.generation);
        let contents = if fault.agent.is_some() { "a variable" } else { "the cells" };
        hint(ui, format!("The world waits at generation {generation}. Change the formula, a slider or {contents}."));
    });
}

fn offer_rule(ui: &mut Ui, mismatch: &Mismatch, present: &str, actions: &mut Actions) {
    let present = shortened(present);
    let Some(own) = &mismatch.own_rule else {
        return drop(ui.label(format!("Cells in states that {present} lacks will be left out")));
    };
    ui.horizontal_wrapped(|ui| {
        ui.label(format!("This pattern was made for {}", shortened(own)));
        super::bind(primary_button(ui, "Switch rule"), actions, Shortcut::UsePatternRule);
    });
    let loss = if mismatch.loses_cells { ", less the cells shown in red" } else { "" };
    hint(ui, format!("You can also place it under {present}{loss}."));
}

fn offer_recovery(ui: &mut Ui, actions: &mut Actions) {
    ui.horizontal_wrapped(|ui| {
        ui.label("Unsaved work from last time");
        super::bind(primary_button(ui, "Recover"), actions, Shortcut::Recover);
        if ui.button("Discard").clicked() {
            actions.push(Action::DiscardRecovery);
        }
        if ui.button("Later").on_hover_text("Ask again the next time that life starts").clicked() {
            actions.push(Action::PostponeRecovery);
        }
    });
}

/// A card with a stripe of `colour` down its left side.
fn note(ui: &mut Ui, colour: Color32, contents: impl FnOnce(&mut Ui)) {
    let palette = Palette::of(ui);
    let margin = Margin { left: 16, right: 12, top: 7, bottom: 7 };
    let frame =
        Frame::new().fill(palette.raised).stroke(Stroke::new(1.0, palette.line)).corner_radius(6).inner_margin(margin);
    let rect = frame.show(ui, contents).response.rect;
    let stripe = egui::Rect::from_min_size(rect.min + vec2(5.0, 6.0), vec2(4.0, rect.height() - 12.0));
    ui.painter().rect_filled(stripe, 2.0, colour);
}

fn level_colour(ui: &Ui, level: Level) -> Color32 {
    let palette = Palette::of(ui);
    match level {
        Level::Info => palette.accent,
        Level::Warning => palette.warning,
        Level::Error => palette.error,
    }
}

pub(crate) fn message_text(ui: &mut Ui, message: &Message) -> Option<TextAction> {
    if let Some(in_full) = &message.diagnostic {
        return diagnostic(ui, in_full);
    }
    let (level, text) = (message.level, message.text.as_str());
    let colour = if level == Level::Error { level_colour(ui, level) } else { Palette::of(ui).text };
    // A message that starts with a file's name keeps its spelling.
    let starts_with_word = text.split(' ').next().is_some_and(|word| word.chars().all(char::is_alphabetic));
    let text = if starts_with_word { capitalised(text) } else { text.to_owned() };
    ui.add(Label::new(RichText::new(text).color(colour)).wrap());
    None
}

/// The cause, the place, the source line with the place marked, and the advice. A click on the place asks to go there.
pub(super) fn diagnostic(ui: &mut Ui, diagnostic: &Diagnostic) -> Option<TextAction> {
    let palette = Palette::of(ui);
    let colour = if diagnostic.severity() == Severity::Error { palette.error } else { palette.warning };
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.add(Label::new(RichText::new(capitalised(diagnostic.message())).color(colour)).wrap());
    let place =
        diagnostic.line().zip(diagnostic.column()).map(|(line, column)| format!("line {line}, column {column}"));
    let origin: Vec<_> = diagnostic.file().into_iter().chain(place.as_deref()).collect();
    let mut jump = None;
    if let Some((file, line)) = diagnostic.file().zip(diagnostic.line()).filter(|_| is_editable(diagnostic)) {
        jump = line_link(ui, &origin.join(", "), file, (line, diagnostic.column().unwrap_or(1)));
    } else if !origin.is_empty() {
        hint(ui, origin.join(", "));
    }
    if let Some((line, parts)) = diagnostic.line().zip(diagnostic.marked_line()) {
        source_line(ui, line, parts, colour);
    }
    if let Some(help) = diagnostic.help() {
        ui.add(Label::new(capitalised(help)).wrap());
    }
    jump
}

fn is_editable(diagnostic: &Diagnostic) -> bool {
    diagnostic.line().is_some() && diagnostic.file().is_some_and(|file| Definition::has_extension(Path::new(file)))
}

/// A link that opens the editor at a line and a column of a file.
pub(super) fn line_link(ui: &mut Ui, text: &str, file: &str, (line, column): (usize, usize)) -> Option<TextAction> {
    let link = ui.link(RichText::new(text).small().underline()).on_hover_text("Go to this line in the editor");
    link.clicked().then(|| TextAction::ShowLine(file.to_owned(), line, column))
}

/// A numbered line of a file, whose middle part is marked in `colour`.
pub(super) fn source_line(ui: &mut Ui, number: usize, [before, marked, after]: [&str; 3], colour: Color32) {
    let palette = Palette::of(ui);
    let plain = |colour| TextFormat::simple(FontId::monospace(12.0), colour);
    let mark = TextFormat {
        background: colour.gamma_multiply(0.25),
        underline: Stroke::new(1.5, colour),
        ..plain(palette.text)
    };
    let mut job = LayoutJob::default();
    job.append(&format!("{number}  "), 0.0, plain(palette.weak));
    job.append(before.trim_start(), 0.0, plain(palette.text));
    let caret = CCursor::new(job.text.chars().count());
    job.append(if marked.is_empty() && colour != Color32::TRANSPARENT { " " } else { marked }, 0.0, mark);
    job.append(after, 0.0, plain(palette.text));
    well(ui).show(ui, |ui| {
        job.wrap.max_width = ui.available_width();
        let galley = ui.painter().layout_job(job);
        let foot = galley.pos_from_cursor(CCursor { prefer_next_row: true, ..caret }).left_bottom().to_vec2();
        let tip = ui.add(Label::new(galley)).rect.min + foot + vec2(3.5, -1.0);
        let corners = vec![tip, tip + vec2(4.0, 5.0), tip + vec2(-4.0, 5.0)];
        ui.painter().add(egui::Shape::convex_polygon(corners, colour, Stroke::NONE));
    });
}
