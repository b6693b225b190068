//! The pages of the manual, where their links lead, and where the reader is.

use std::fmt::Write;
use std::sync::{LazyLock, OnceLock};

use super::Example;
use crate::ui::markdown::{self, Block};

/// The name and the text of each file in `docs/`.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/pages.rs"));

/// The order of the contents. Any other page comes after these.
const FIRST: [&str; 12] = [
    "lesson", "gallery", "window", "editor", "charts", "models", "rules", "agents", "language", "netlogo", "lab",
    "sweeps",
];

/// The most places that a search lists, and the words that it shows of each.
const MOST_FOUND: usize = 60;
const EXCERPT_WORDS: usize = 24;

static PAGES: LazyLock<Vec<Page>> = LazyLock::new(|| {
    let mut pages: Vec<_> = FILES.iter().map(|&(name, text)| Page { name, text, parsed: OnceLock::new() }).collect();
    let place = |page: &Page| FIRST.iter().position(|first| page.name.strip_suffix(".md") == Some(first));
    pages.sort_by_key(|page| place(page).unwrap_or(FIRST.len()));
    pages
});

static CONTENTS: LazyLock<Vec<Block>> = LazyLock::new(|| {
    let mut text = String::from("# The manual\n");
    for page in &*PAGES {
        let sections: Vec<_> = page.sections().map(|(title, link)| format!("[{}]({link})", escaped(&title))).collect();
        write!(text, "### [{}]({})\n{}\n", escaped(&page.title()), page.name, sections.join(" · ")).ok();
    }
    markdown::parse(&text, |_| true)
});

pub(crate) struct Page {
    name: &'static str,
    text: &'static str,
    /// The blocks, and the text of each in lower case.
    parsed: OnceLock<(Vec<Block>, Vec<String>)>,
}

impl Page {
    fn parsed(&self) -> &(Vec<Block>, Vec<String>) {
        self.parsed.get_or_init(|| {
            let blocks = markdown::parse(self.text, |link| !link.contains("://") && !link.starts_with("../schemas/"));
            let texts = blocks.iter().map(|block| block.text().to_lowercase()).collect();
            (blocks, texts)
        })
    }

    fn blocks(&self) -> &[Block] {
        &self.parsed().0
    }

    /// The text after each `mark` that begins a line outside code. The contents are thus made without parsing a page.
    fn headings(&self, mark: &'static str) -> impl Iterator<Item = String> {
        let lines = self.text.split("\n```").step_by(2).flat_map(str::lines);
        lines.filter_map(move |line| Some(line.strip_prefix(mark)?.replace('`', "")))
    }

    fn title(&self) -> String {
        self.headings("# ").next().unwrap_or_default()
    }

    /// The title of each main section, and a link to it.
    pub(crate) fn sections(&self) -> impl Iterator<Item = (String, String)> {
        self.headings("## ").enumerate().map(|(index, title)| (title, format!("{}#section={index}", self.name)))
    }

    /// The block that the part of a link after `#` names: a heading as GitHub spells it, or a section or a block by
    /// its number.
    fn find(&self, anchor: &str) -> Option<usize> {
        let spelt =
            |text: &str| text.replace(' ', "-").replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "");
        let (blocks, texts) = self.parsed();
        let mut all = 0..blocks.len();
        match anchor.split_once('=') {
            _ if anchor.is_empty() => Some(0),
            Some(("block", number)) => all.nth(number.parse().ok()?),
            Some(("section", number)) => all.filter(|&it| blocks[it].heading() == Some(2)).nth(number.parse().ok()?),
            _ => all.find(|&it| blocks[it].heading().is_some() && spelt(&texts[it]) == anchor),
        }
    }
}

/// A block of a page. Without a page, it is the contents.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    pub(crate) page: Option<&'static Page>,
    pub(crate) block: usize,
}

impl Place {
    pub(crate) fn blocks(self) -> &'static [Block] {
        self.page.map_or_else(|| CONTENTS.as_slice(), Page::blocks)
    }

    /// Where a link on this page leads. The empty link leads to the contents.
    pub(crate) fn target(self, link: &str) -> Option<Target> {
        let (name, anchor) = link.split_once('#').unwrap_or((link, ""));
        let page = match name.strip_prefix("../") {
            _ if link.is_empty() => return Some(Target::Place(Self::default())),
            Some("models" | "rules") => return Some(Target::Gallery),
            Some(file) => return Example::of_file(file).map(Target::Example),
            None if name.is_empty() => self.page?,
            None => PAGES.iter().find(|page| page.name == name)?,
        };
        Some(Target::Place(Self { page: Some(page), block: page.find(anchor)? }))
    }
}

pub(crate) enum Target {
    Place(Place),
    /// A link to the file of an example runs it.
    Example(&'static Example),
    Gallery,
}

/// The places that the reader has come by, and last the present one.
#[derive(Default)]
pub(crate) struct ManualState {
    /// Each with a number that no other visit has.
    visits: Vec<(u64, Place)>,
    count: u64,
}

impl ManualState {
    /// The present place, and the number of this visit to it.
    pub(crate) fn visit(&self) -> (u64, Place) {
        self.visits.last().copied().unwrap_or_default()
    }

    pub(crate) const fn can_go_back(&self) -> bool {
        !self.visits.is_empty()
    }

    pub(crate) fn follow(&mut self, link: &str) {
        if let Some(Target::Place(place)) = self.visit().1.target(link) {
            self.count += 1;
            self.visits.push((self.count, place));
        }
    }

    pub(crate) fn go_back(&mut self) {
        self.visits.pop();
    }
}

/// A page of links to the blocks that have every word of `query`, headings first.
pub(crate) fn search_manual(query: &str) -> Vec<Block> {
    let (query, mut found) = (query.to_lowercase(), Vec::new());
    let words: Vec<_> = query.split_whitespace().collect();
    for page in &*PAGES {
        let (blocks, texts) = page.parsed();
        let has_all = |index: &usize| words.iter().all(|word| texts[*index].contains(word));
        found.extend((0..blocks.len()).filter(has_all).map(|index| (page, index)));
    }
    found.sort_by_key(|(page, index)| page.blocks()[*index].heading().is_none());
    let mut text = match found.len() {
        0 => "Nothing in the manual has all of those words.\n\n".to_owned(),
        count if count > MOST_FOUND => format!("The first {MOST_FOUND} of {count} places:\n\n"),
        _ => String::new(),
    };
    for (page, index) in found.into_iter().take(MOST_FOUND) {
        let blocks = page.blocks();
        let section = blocks[..=index].iter().rfind(|block| block.heading().is_some_and(|level| level > 1));
        let title = page.title() + &section.map(|heading| format!(": {}", heading.text())).unwrap_or_default();
        let body = blocks[index..].iter().find(|block| block.heading().is_none()).map(Block::text).unwrap_or_default();
        write!(text, "[{}]({}#block={index})\\\n{}\n\n", escaped(&title), page.name, escaped(&excerpt(&body, &words)))
            .ok();
    }
    markdown::parse(&text, |_| true)
}

/// The part of a text around the first of these words in it.
fn excerpt(text: &str, sought: &[&str]) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    let first = words.iter().position(|word| sought.iter().any(|sought| word.to_lowercase().contains(sought)));
    let start = first.unwrap_or(0).saturating_sub(EXCERPT_WORDS / 2);
    let end = words.len().min(start + EXCERPT_WORDS);
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    format!("{}{}{}", dots(start > 0), words[start..end].join(" "), dots(end < words.len()))
}

/// Markdown that shows just this text.
fn escaped(text: &str) -> String {
    text.chars().flat_map(|letter| letter.is_ascii_punctuation().then_some('\\').into_iter().chain([letter])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(from: Place, link: &str) -> Option<Place> {
        if let Target::Place(place) = from.target(link)? { Some(place) } else { None }
    }

    #[test]
    fn every_link_in_the_manual_leads_somewhere() {
        let (mut links, mut broken) = (0, Vec::new());
        for page in PAGES.iter().map(Some).chain([None]) {
            let from = Place { page, block: 0 };
            for link in from.blocks().iter().flat_map(Block::links) {
                links += 1;
                broken.extend(from.target(link).is_none().then(|| (page.map(|page| page.name), link)));
            }
        }
        assert_eq!(broken, []);
        assert!(links > 200, "{links}");
        for link in ["nowhere.md", "cli.md#nowhere", "cli.md#block=99999", "../models/nothing.ron"] {
            assert!(Place::default().target(link).is_none(), "{link}");
        }
    }

    #[test]
    fn a_link_leads_to_its_heading_on_another_page_or_on_its_own() {
        let there = place(Place::default(), "cli.md#life-run").unwrap();
        let here = place(there, "#world-options").unwrap();
        assert_eq!([there, here].map(|place| place.blocks()[place.block].text()), ["life run", "World options"]);
    }

    #[test]
    fn each_line_of_the_contents_leads_to_the_heading_that_it_names() {
        for page in &*PAGES {
            let reached = |(title, link): (String, String)| {
                assert_eq!(page.blocks()[place(Place::default(), &link).unwrap().block].text(), title);
            };
            page.sections().chain([(page.title(), page.name.to_owned())]).for_each(reached);
            assert_eq!(page.sections().count(), page.blocks().iter().filter(|it| it.heading() == Some(2)).count());
        }
    }

    #[test]
    fn a_search_links_to_the_blocks_that_have_every_word() {
        let found = search_manual("SHELL  elvish");
        let places: Vec<_> = found.iter().flat_map(Block::links).map(|link| place(Place::default(), link)).collect();
        let [Some(place)] = places[..] else { panic!("{found:?}") };
        assert!(place.blocks()[place.block].text().starts_with("life completions SHELL"));
        assert_eq!(search_manual("elvish quokka").iter().flat_map(Block::links).count(), 0);
    }
}
