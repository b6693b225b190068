//! A model's notes, which are Markdown.

use egui::text::LayoutJob;
use egui::{Align2, FontId, Label, Sense, TextFormat, Ui, vec2};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::Palette;
use super::widgets::well;

const TEXT_SIZE: f32 = 13.5;
/// How far each level of a list is indented, in points, and the deepest that is.
const INDENT: f32 = 16.0;
const DEEPEST: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Style {
    strong: bool,
    italic: bool,
    code: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Kind {
    #[default]
    Paragraph,
    Heading,
    Code,
}

#[derive(Debug, Default)]
struct Block {
    kind: Kind,
    /// The number of lists that it is in.
    depth: usize,
    /// The bullet or the number of the item that it begins.
    marker: Option<String>,
    spans: Vec<(String, Style)>,
}

fn blocks(text: &str) -> Vec<Block> {
    let (mut blocks, mut block, mut style) = (Vec::new(), Block::default(), Style::default());
    let (mut lists, mut link): (Vec<Option<u64>>, _) = (Vec::new(), None);
    for event in Parser::new(text) {
        let ends_block = matches!(
            event,
            Event::Start(Tag::List(_) | Tag::CodeBlock(_) | Tag::Heading { .. })
                | Event::End(
                    TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item | TagEnd::CodeBlock | TagEnd::HtmlBlock
                )
        );
        if ends_block && !block.spans.is_empty() {
            blocks.push(Block { depth: lists.len(), ..block });
            block = Block::default();
        }
        match event {
            Event::Start(Tag::Heading { .. }) => block.kind = Kind::Heading,
            Event::Start(Tag::CodeBlock(_)) => block.kind = Kind::Code,
            Event::End(TagEnd::Heading(_) | TagEnd::CodeBlock) => block.kind = Kind::Paragraph,
            Event::Start(Tag::List(first)) => lists.push(first),
            Event::End(TagEnd::List(_)) => drop(lists.pop()),
            Event::Start(Tag::Item) => {
                let number = lists.last_mut().and_then(Option::as_mut).map(|next| std::mem::replace(next, *next + 1));
                block.marker = Some(number.map_or_else(|| "•".to_owned(), |number| format!("{number}.")));
            }
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => style.strong ^= true,
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => style.italic ^= true,
            // The window opens no addresses, so it shows them, to be copied.
            Event::Start(Tag::Link { dest_url, .. }) => link = Some(dest_url),
            Event::End(TagEnd::Link) => {
                let address = link.take().filter(|address| block.spans.last().is_none_or(|last| last.0 != **address));
                block.spans.extend(address.map(|address| (format!(" ({address})"), style)));
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                block.spans.push((text.into_string(), style))
            }
            Event::Code(text) => block.spans.push((text.into_string(), Style { code: true, ..style })),
            Event::SoftBreak => block.spans.push((" ".to_owned(), style)),
            Event::HardBreak => block.spans.push(("\n".to_owned(), style)),
            _ => {}
        }
    }
    blocks
}

pub(crate) fn show(ui: &mut Ui, text: &str) {
    for block in blocks(text) {
        let label = Label::new(layout(&block, Palette::of(ui))).wrap().selectable(true);
        if block.kind == Kind::Heading {
            ui.add_space(2.0);
        }
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let (margin, _) =
                ui.allocate_exact_size(vec2(INDENT * block.depth.min(DEEPEST) as f32, 0.0), Sense::hover());
            if let Some(marker) = &block.marker {
                let (corner, font) = (margin.right_top() - vec2(5.0, 0.0), FontId::proportional(TEXT_SIZE));
                ui.painter().text(corner, Align2::RIGHT_TOP, marker, font, Palette::of(ui).weak);
            }
            ui.vertical(|ui| {
                if block.kind == Kind::Code { well(ui).show(ui, |ui| ui.add(label)).inner } else { ui.add(label) }
            });
        });
    }
}

fn layout(block: &Block, palette: &Palette) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (index, (text, style)) in block.spans.iter().enumerate() {
        let font = match block.kind {
            _ if style.code => FontId::monospace(12.0),
            Kind::Code => FontId::monospace(12.0),
            Kind::Heading => FontId::proportional(15.0),
            Kind::Paragraph => FontId::proportional(TEXT_SIZE),
        };
        let ink = match block.kind {
            _ if style.code => palette.accent,
            _ if style.strong => palette.strong,
            Kind::Heading => palette.strong,
            Kind::Paragraph | Kind::Code => palette.text,
        };
        let format = TextFormat { italics: style.italic, valign: egui::Align::Center, ..TextFormat::simple(font, ink) };
        job.append(if index + 1 == block.spans.len() { text.trim_end() } else { text }, 0.0, format);
    }
    job
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_become_blocks_and_lose_no_words() {
        let notes = "# Try\nRaise `feed`\nslowly.\n\n1. one\n   - [in](http://a.b)\n2. x <y> z\n\n```\nu + 1\n```\n";
        let outline = |block: &Block| {
            let text: String = block.spans.iter().map(|(text, _)| text.as_str()).collect();
            format!("{:?} {} {}{text}", block.kind, block.depth, block.marker.as_deref().unwrap_or_default())
        };
        let expected = [
            "Heading 0 Try",
            "Paragraph 0 Raise feed slowly.",
            "Paragraph 1 1.one",
            "Paragraph 2 •in (http://a.b)",
            "Paragraph 1 2.x <y> z",
            "Code 0 u + 1\n",
        ];
        assert_eq!(blocks(notes).iter().map(outline).collect::<Vec<_>>(), expected);
    }
}
