//! What comes from the clipboard or the Library: floating it, placing it, opening it, and taking its rule.

use std::path::PathBuf;

use egui::ViewportCommand;
use life_sim::rules::{is_rulestring, split_grid};
use life_sim::source::Source;
use life_sim::{Clip, Command, Compiled, Diagnostic, Library, PasteMode, PatternRule, Point, Preview};

use super::Controller;
use crate::edit::{Floating, OwnRule, PASTE_MODES};
use crate::state::Mismatch;
use crate::ui::text::shortened;

/// What a text or a file turns out to hold.
enum Arrival {
    Pattern(Floating, Vec<Diagnostic>),
    /// A rule and no cells.
    Rule(OwnRule),
    /// A text that is to be opened.
    World(Source),
}

/// The rule, if the text is just a rulestring or a rule's name.
fn rule_alone(library: &Library, text: &str) -> Option<Result<OwnRule, Diagnostic>> {
    let line = text.trim_matches(|letter: char| letter.is_whitespace() || "\u{feff}`".contains(letter));
    let labelled = line.split_once('=').filter(|(label, _)| label.trim().eq_ignore_ascii_case("rule"));
    let line = labelled.map_or(line, |(_, rule)| rule.trim());
    let name = line.split(':').next().filter(|_| !line.contains(['\n', '\r', '!', '$']))?;
    // A text from a web page is never taken for a file's path.
    let is_name = name.len() < 100 && !name.contains(['/', '\\', '.']);
    if !is_name && !is_rulestring(name) {
        return None;
    }
    match library.rule(line) {
        Ok((rule, _)) => Some(Ok(OwnRule { name: name.to_owned(), rule, switch: Command::SetRule(line.to_owned()) })),
        Err(error) => (is_rulestring(name) || labelled.is_some()).then_some(Err(error)),
    }
}

/// Whether the text is a `@RULE` with no pattern.
fn is_rule_file(library: &Library, text: &Source) -> bool {
    let has_no_pattern = |preview: Preview| preview.rule.is_none() && preview.pattern.bounds().is_none();
    text.text().contains("@RULE") && library.preview_text(text).is_ok_and(has_no_pattern)
}

/// Reads a text with `as_pattern`, unless it is a rule alone.
fn read_text(
    library: &Library,
    text: String,
    as_pattern: impl FnOnce(Source) -> Result<Arrival, Diagnostic>,
) -> Result<Arrival, Diagnostic> {
    let text = Source::new("clipboard", text);
    match rule_alone(library, text.text()) {
        Some(Ok(rule)) => Ok(Arrival::Rule(rule)),
        // A few cells can look like the start of a rulestring.
        Some(Err(error)) if library.preview_text(&text).is_err() => Err(error),
        _ => as_pattern(text),
    }
}

/// `present` is what the world's rule is called.
fn floating(library: &Library, preview: Preview, present: &str) -> Result<Arrival, Diagnostic> {
    let name = preview.rule.as_deref().map(|rule| split_grid(rule).map_or(rule, |(name, _)| name).to_owned());
    let own = |PatternRule { rule, switch, .. }| OwnRule {
        name: name.clone().unwrap_or_else(|| rule.header_name()),
        rule,
        switch,
    };
    let found = library.pattern_rule(&preview).map(|found| found.map(own));
    let Preview { pattern, frame, mut warnings, .. } = preview;
    let rule = found.iter().flatten().next().map(|own| own.rule.clone());
    let Some(mut floating) = Floating::new(Clip::new(pattern, frame, rule)) else {
        return found?.map(Arrival::Rule).ok_or_else(no_cells);
    };
    match found {
        Ok(own_rule) => floating.own_rule = own_rule,
        // The world's own rule may have come from a file that no name finds.
        Err(_) if name.as_deref() == Some(present) => {}
        Err(error) => warnings.push(error.into_warning()),
    }
    Ok(Arrival::Pattern(floating, warnings))
}

fn no_cells() -> Diagnostic {
    Diagnostic::error("the pattern has no live cells")
}

/// Whether a pattern that was made for `own` would gain nothing by leaving `present`.
fn is_at_home(own: &Compiled, present: &Compiled) -> bool {
    // Equal texts are one rule, whatever its sliders say.
    let is_same = own.rule() == present.rule() || own.source().text() == present.source().text();
    is_same || own.has_same_plain_rule(present) && own.states().len() == 2
}

impl Controller {
    pub(super) fn request_clipboard(&mut self, to_open: bool) {
        self.awaits_text_to_open = to_open;
        self.ctx.send_viewport_cmd(ViewportCommand::RequestPaste);
    }

    /// Pastes the clipboard's text, or opens it if that was asked for.
    pub(super) fn take_clipboard(&mut self, text: String) {
        let to_open = std::mem::take(&mut self.awaits_text_to_open);
        if text.trim().is_empty() {
            return self.messages.info("The clipboard holds no text");
        }
        if life_sim::is_link(&text) {
            return match to_open {
                true => self.send(Command::OpenLink(text)),
                false => self.messages.info("This is a link to a whole world. File, Open clipboard opens it."),
            };
        }
        self.receive(move |library, present| {
            read_text(library, text, |text| match to_open {
                true if !is_rule_file(library, &text) => Ok(Arrival::World(text)),
                _ => floating(library, library.preview_text(&text)?, present),
            })
        });
    }

    pub(super) fn stamp(&mut self, path: PathBuf) {
        self.receive(move |library, present| match floating(library, library.preview(&path)?, present)? {
            // A click in a list should not change the rule.
            Arrival::Rule(_) => Err(no_cells()),
            pattern => Ok(pattern),
        });
    }

    fn receive(&mut self, read: impl FnOnce(&Library, &str) -> Result<Arrival, Diagnostic> + Send + 'static) {
        let (library, present) = (self.catalogue.library.clone(), self.frame.rule_label.clone());
        self.spawn(
            move || read(&library, &present),
            |this, arrival| match arrival {
                Ok(Arrival::Pattern(floating, warnings)) => {
                    this.navigation.camera.make_room_for(floating.area(Point::default()));
                    this.editor.floating = Some(floating);
                    this.compare_rules();
                    warnings.iter().for_each(|warning| this.messages.report(warning));
                }
                Ok(Arrival::Rule(rule)) => this.switch_rule(rule),
                Ok(Arrival::World(text)) => {
                    this.editor.floating = None;
                    this.send(Command::OpenText(text));
                }
                Err(error) => this.messages.report(&error),
            },
        );
        self.wait_briefly();
    }

    /// Works out what to say of the floating pattern under the world's present rule.
    pub(super) fn compare_rules(&mut self) {
        let (Some(floating), present) = (&self.editor.floating, &self.frame.rule) else { return };
        let clip = floating.clip();
        self.mismatch = Mismatch {
            own_rule: floating
                .own_rule
                .as_ref()
                .filter(|own| !is_at_home(&own.rule, present))
                .map(|own| own.name.clone()),
            loses_cells: clip.states_under(present)[usize::from(clip.pattern.highest_state())].is_none(),
        };
    }

    pub(super) fn use_pattern_rule(&mut self) {
        match self.editor.floating.as_ref().map(|floating| floating.own_rule.clone()) {
            Some(Some(own)) if self.mismatch.own_rule.is_some() => self.switch_rule(own),
            Some(_) => self.messages.info("This pattern has no other rule to switch to"),
            None => self.messages.info("Paste a pattern first"),
        }
    }

    /// The worker tells of a switch that fails, and this of one that does not.
    fn switch_rule(&mut self, OwnRule { rule, switch, .. }: OwnRule) {
        self.send(switch);
        self.ask(
            move |simulation| (simulation.rule().rule() == rule.rule()).then(|| shortened(&simulation.rule_label())),
            |this, name| name.into_iter().for_each(|name| this.messages.info(format!("Switched to the rule {name}"))),
        );
    }

    pub(super) fn place(&mut self, keep: bool) {
        let effects = self.editor.place(self.pointed_cell(), keep);
        self.take_effects(effects);
    }

    pub(super) fn set_paste_mode(&mut self, mode: PasteMode) {
        self.editor.paste_mode = mode;
        // While a pattern floats, the top bar shows it.
        if let Some((_, name, meaning)) = PASTE_MODES.iter().find(|it| it.0 == mode && self.editor.floating.is_none()) {
            self.messages.info(format!("Paste as {name}. {meaning}"));
        }
    }

    pub(super) fn next_paste_mode(&mut self) {
        let present = PASTE_MODES.iter().position(|it| it.0 == self.editor.paste_mode).unwrap_or_default();
        self.set_paste_mode(PASTE_MODES[(present + 1) % PASTE_MODES.len()].0);
    }
}
